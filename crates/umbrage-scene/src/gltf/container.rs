//! Files on disk, and the two chunks of a GLB file.

use std::{fs, io, path::Path};

use crate::{Error, Limits};

const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// Reads a regular file. A pipe or a device might never end.
pub(super) fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, Error> {
    let read = || match fs::metadata(path)? {
        file if !file.is_file() => Err(io::Error::other("it is not a regular file")),
        file if file.len() > limits.file_bytes => {
            let limit_mib = limits.file_bytes >> 20;
            Err(io::Error::other(format!("it is over the limit of {limit_mib} MiB for a file")))
        }
        _ => fs::read(path),
    };
    read().map_err(|cause| Error::Read { path: path.into(), cause })
}

/// The JSON chunk and the binary chunk of a GLB file.
pub(super) fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut_short = || format!("the file is cut short, at {} bytes", bytes.len());
    let word = |bytes: &[u8], at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short);
        word.map(|&word| u32::from_le_bytes(word) as usize)
    };
    let version = word(bytes, 4)?;
    if version != 2 {
        return Err(format!("version {version} is not supported, only 2"));
    }
    let mut rest =
        bytes.get(HEADER_BYTES..word(bytes, 8)?.max(HEADER_BYTES)).ok_or_else(cut_short)?;
    let (mut json, mut binary) = (None, None);
    // Anything shorter is padding that the last chunk does not count.
    while rest.len() >= CHUNK_HEADER_BYTES {
        let (chunk, after) = rest
            .split_at_checked(word(rest, 0)?.saturating_add(CHUNK_HEADER_BYTES))
            .ok_or_else(cut_short)?;
        match chunk.split_at(CHUNK_HEADER_BYTES) {
            ([.., b'J', b'S', b'O', b'N'], data) => json = json.or(Some(data)),
            ([.., b'B', b'I', b'N', 0], data) => binary = binary.or(Some(data)),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or("there is no JSON chunk")?, binary))
}
