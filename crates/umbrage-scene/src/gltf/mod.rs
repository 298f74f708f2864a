//! Reads glTF 2.0 files.

use std::path::Path;

use crate::{Error, Scene};

pub(crate) fn load(path: &Path) -> Result<Scene, Error> {
    Err(Error::Read { path: path.into(), cause: std::io::ErrorKind::Unsupported.into() })
}
