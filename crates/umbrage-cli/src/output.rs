//! Files that are written whole or not at all.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use image::{
    DynamicImage, ImageFormat,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};
use serde::Serialize;
use tempfile::NamedTempFile;

const JPEG_QUALITY: u8 = 78;

/// A path that could be written when it was checked.
pub struct Output(PathBuf);

impl Output {
    /// Tries the path out, so that a mistake in it is reported before any long work.
    pub fn check(path: &Path) -> Result<Self> {
        let output = Self(path.to_owned());
        output.explain(if path.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else if path.metadata().is_ok_and(|older| older.permissions().readonly()) {
            // A rename would replace it all the same, behind the back of version control.
            Err(io::Error::other("it is read-only"))
        } else if output.is_stream() {
            Ok(())
        } else {
            temporary_beside(&output.destination()).map(drop)
        })?;
        Ok(output)
    }

    /// The same for a picture. A name such as `scene.glb` or `out.exr` is a slip, and must not get a PNG.
    pub fn check_picture(path: &Path) -> Result<Self> {
        let output = Self::check(path)?;
        let is_png = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
        let problem = "a picture's name must end in .png, .jpg or .jpeg";
        ensure!(is_png || output.is_jpeg(), "cannot write {}: {problem}", path.display());
        Ok(output)
    }

    /// The same for JSON, which must not replace a scene or a picture either.
    pub fn check_json(path: &Path) -> Result<Self> {
        let is_json =
            path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("json"));
        ensure!(is_json, "cannot write {}: the name must end in .json", path.display());
        Self::check(path)
    }

    pub fn is_jpeg(&self) -> bool {
        ImageFormat::from_path(&self.0).is_ok_and(|format| format == ImageFormat::Jpeg)
    }

    /// As a JPEG if the path's extension asks for one, or else as a PNG.
    pub fn write_picture(&self, picture: impl Into<DynamicImage>) -> Result<()> {
        let (picture, mut bytes) = (picture.into(), Vec::new());
        if self.is_jpeg() {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
        } else {
            picture.write_with_encoder(PngEncoder::new(&mut bytes))?;
        }
        self.explain(self.write(&bytes))
    }

    pub fn write_json(&self, value: &impl Serialize) -> Result<()> {
        self.write_text(&(serde_json::to_string_pretty(value)? + "\n"))
    }

    pub fn write_text(&self, text: &str) -> Result<()> {
        self.explain(self.write(text.as_bytes()))
    }

    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        if self.is_stream() {
            return fs::write(&self.0, bytes);
        }
        let destination = self.destination();
        let mut file = temporary_beside(&destination)?;
        if let Ok(older) = destination.metadata() {
            file.as_file().set_permissions(older.permissions())?;
        }
        file.write_all(bytes)?;
        // Otherwise a power cut could keep the new name and lose what it names.
        file.as_file().sync_all()?;
        file.persist(destination)?;
        Ok(())
    }

    /// A device or a pipe, such as `/dev/null`, which a rename would replace.
    fn is_stream(&self) -> bool {
        self.0.exists() && !self.0.is_file()
    }

    /// The path with links followed, so that they survive the rename.
    fn destination(&self) -> PathBuf {
        self.0.canonicalize().unwrap_or_else(|_| self.0.clone())
    }

    fn explain(&self, result: io::Result<()>) -> Result<()> {
        result.with_context(|| format!("cannot write {}", self.0.display()))
    }
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    // Created by hand to get an ordinary file's permissions, not a temporary file's private ones.
    tempfile::Builder::new().prefix(".umbrage-").make_in(folder, |path| fs::File::create_new(path))
}
