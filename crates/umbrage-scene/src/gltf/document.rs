//! A parsed file with the bytes that it refers to, and the wording of its errors.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
    fmt::Display,
    fs, io,
    path::Path,
};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::schema::Root;
use crate::Error;

/// How much a file may expand to. A few bytes of JSON can otherwise ask for any amount.
const MAX_DECODED_BYTES: usize = u32::MAX as usize;

pub(super) struct Document<'a> {
    pub path: &'a Path,
    pub root: Root,
    binary_chunk: Option<&'a [u8]>,
    /// Read on first use, so that a buffer that only an ignored extension needs may be absent.
    buffers: Vec<OnceCell<Vec<u8>>>,
    decoded_bytes: Cell<usize>,
}

impl<'a> Document<'a> {
    pub fn parse(path: &'a Path, bytes: &'a [u8]) -> Result<Self, Error> {
        let (json, binary_chunk) = if bytes.starts_with(b"glTF") {
            split_glb(bytes).map_err(|problem| invalid(path, "GLB container", problem))?
        } else {
            (bytes, None)
        };
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        if !json.trim_ascii_start().starts_with(b"{") {
            return Err(invalid(path, "first bytes", "this is neither glTF JSON nor a GLB file"));
        }
        let root: Root =
            serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json))
                .map_err(|error| match error.path().to_string().as_str() {
                    "." | "?" => invalid(path, "JSON", error.inner()),
                    place => invalid(path, place, error.inner()),
                })?;
        if !root.asset.version.starts_with("2.") {
            let problem = format!("glTF {} is not supported, only 2.0", root.asset.version);
            return Err(invalid(path, "asset.version", problem));
        }
        let buffers = vec![OnceCell::new(); root.buffers.len()];
        Ok(Self { path, root, binary_chunk, buffers, decoded_bytes: Cell::new(0) })
    }

    pub fn invalid(&self, place: impl Display, problem: impl Display) -> Error {
        invalid(self.path, place, problem)
    }

    /// Follows an index that was found at `place`.
    pub fn get<'list, T>(
        &self,
        list: &'list [T],
        index: usize,
        place: impl Display,
    ) -> Result<&'list T, Error> {
        let problem = || format!("index {index} is out of range: there are {}", list.len());
        list.get(index).ok_or_else(|| self.invalid(place, problem()))
    }

    /// Counts `count` values against the limit, before they are allocated.
    pub fn reserve<T>(&self, count: usize, place: impl Display) -> Result<(), Error> {
        let total = count.saturating_mul(size_of::<T>()).saturating_add(self.decoded_bytes.get());
        self.decoded_bytes.set(total);
        if total >= MAX_DECODED_BYTES {
            return Err(self.invalid(place, "the scene decodes to more than the limit of 4 GiB"));
        }
        Ok(())
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize, place: impl Display) -> Result<(&[u8], Option<usize>), Error> {
        let view = self.get(&self.root.buffer_views, index, format_args!("{place}.bufferView"))?;
        let place = format!("bufferViews[{index}]");
        let buffer = self.buffer(view.buffer, format_args!("{place}.buffer"))?;
        let (offset, length) = (view.byte_offset, view.byte_length);
        let bytes = buffer.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let size = buffer.len();
            self.invalid(place, format!("{length} bytes at {offset} overrun a buffer of {size}"))
        })?;
        Ok((bytes, view.byte_stride.filter(|&stride| stride > 0)))
    }

    fn buffer(&self, index: usize, place: impl Display) -> Result<&[u8], Error> {
        let buffer = self.get(&self.root.buffers, index, place)?;
        let place = format!("buffers[{index}]");
        let Some(uri) = &buffer.uri else {
            let chunk = self.binary_chunk.filter(|_| index == 0);
            return chunk.ok_or_else(|| self.invalid(place, "has no URI and no binary chunk"));
        };
        if let Some(bytes) = self.buffers[index].get() {
            return Ok(bytes);
        }
        let bytes = self.fetch(uri, &place)?;
        Ok(self.buffers[index].get_or_init(|| bytes))
    }

    /// The bytes of a data URI, or of a file named relative to the scene.
    pub fn fetch(&self, uri: &str, place: &str) -> Result<Vec<u8>, Error> {
        let unescaped = |text| Cow::from(percent_encoding::percent_decode_str(text));
        let bytes = if let Some(data) = uri.strip_prefix("data:") {
            let (header, payload) = (data.split_once(','))
                .ok_or_else(|| self.invalid(place, "its data URI has no comma"))?;
            if header.ends_with(";base64") {
                (STANDARD_NO_PAD.decode(payload.trim_end_matches('=')))
                    .map_err(|error| self.invalid(place, format!("bad base64: {error}")))?
            } else {
                unescaped(payload).into_owned()
            }
        } else {
            let name = String::from_utf8_lossy(&unescaped(uri)).replace('\\', "/");
            // Windows opens a path with two leading slashes over the network.
            if name.contains("://") || name.starts_with("//") {
                return Err(self.invalid(place, format!("`{uri}` is not a local file")));
            }
            read_file(&self.path.parent().unwrap_or(self.path).join(name))?
        };
        self.reserve::<u8>(bytes.len(), place)?;
        Ok(bytes)
    }
}

/// Reads a regular file. A pipe or a device might never end.
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || match fs::metadata(path)? {
        file if !file.is_file() => Err(io::Error::other("it is not a regular file")),
        file if file.len() > MAX_DECODED_BYTES as u64 => Err(io::Error::other("it is over 4 GiB")),
        _ => fs::read(path),
    };
    read().map_err(|cause| Error::Read { path: path.into(), cause })
}

fn invalid(path: &Path, place: impl Display, problem: impl Display) -> Error {
    Error::Invalid { path: path.into(), place: place.to_string(), problem: problem.to_string() }
}

/// The JSON chunk and the binary chunk of a GLB file.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut_short = || format!("the file is cut short, at {} bytes", bytes.len());
    let word = |bytes: &[u8], at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short);
        word.map(|&word| u32::from_le_bytes(word) as usize)
    };
    let version = word(bytes, 4)?;
    if version != 2 {
        return Err(format!("version {version} is not supported, only 2"));
    }
    let mut rest = bytes.get(12..word(bytes, 8)?.max(12)).ok_or_else(cut_short)?;
    let (mut json, mut binary) = (None, None);
    while !rest.is_empty() {
        let (chunk, after) =
            rest.split_at_checked(word(rest, 0)?.saturating_add(8)).ok_or_else(cut_short)?;
        match chunk.split_at(8) {
            ([.., b'J', b'S', b'O', b'N'], data) => json = json.or(Some(data)),
            ([.., b'B', b'I', b'N', 0], data) => binary = binary.or(Some(data)),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or("there is no JSON chunk")?, binary))
}
