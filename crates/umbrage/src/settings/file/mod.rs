//! Settings as a TOML file.

mod read;
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Settings;

/// The largest settings file. It has room for every key of every light.
pub const MAX_SETTINGS_BYTES: usize = 4 << 20;

/// Why a settings file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum SettingsError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {} MiB, the limit for settings", MAX_SETTINGS_BYTES >> 20)]
    TooLarge,
    #[error("line {line}: {message}")]
    Mistake { line: usize, message: String },
}

impl Settings {
    /// Reads a file as [`from_toml`](Self::from_toml) does.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SettingsError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_SETTINGS_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_toml(bytes)
    }

    /// Parses and checks TOML in UTF-8, or in UTF-16 with a byte-order mark. Letter case does not count.
    pub fn from_toml(bytes: impl AsRef<[u8]>) -> Result<Self, SettingsError> {
        if bytes.as_ref().len() > MAX_SETTINGS_BYTES {
            return Err(SettingsError::TooLarge);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes.as_ref());
        read::settings(&text).map_err(|read::Mistake { span, message }| {
            let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
            SettingsError::Mistake { line, message }
        })
    }

    /// TOML with only the keys that differ from the defaults.
    pub fn to_toml(&self) -> String {
        write::settings(self)
    }
}
