//! A parsed file with the bytes that it refers to, and the wording of its errors.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell, RefCell},
    collections::BTreeMap,
    fmt::Display,
    path::Path,
};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{container, json, schema::Root};
use crate::{Error, Limits};

pub(super) struct Document<'a> {
    pub path: &'a Path,
    pub root: Root,
    pub limits: Limits,
    binary_chunk: Option<&'a [u8]>,
    /// Read on first use, so that a buffer that only an ignored extension needs may be absent.
    buffers: Vec<OnceCell<Vec<u8>>>,
    #[cfg(feature = "decoders")]
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    decoded_bytes: Cell<u64>,
    notes: RefCell<BTreeMap<&'static str, String>>,
}

impl<'a> Document<'a> {
    pub fn parse(path: &'a Path, bytes: &'a [u8], limits: Limits) -> Result<Self, Error> {
        let mut document = Self {
            path,
            root: Root::default(),
            limits,
            binary_chunk: None,
            buffers: Vec::new(),
            #[cfg(feature = "decoders")]
            unpacked_views: Vec::new(),
            decoded_bytes: Cell::new(0),
            notes: RefCell::default(),
        };
        let mut json = bytes;
        if bytes.starts_with(b"glTF") {
            (json, document.binary_chunk) = container::split_glb(bytes)
                .map_err(|problem| document.invalid("GLB container", problem))?;
        }
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        if !json.trim_ascii_start().starts_with(b"{") {
            let problem = "this is neither glTF JSON nor a GLB file (the JSON has to be in UTF-8)";
            return Err(document.invalid("first bytes", problem));
        }
        document.reserve::<u8>(json::parsed_bytes(json), "JSON")?;
        let root =
            json::parse(json).map_err(|(place, problem)| document.invalid(place, problem))?;
        document.buffers.resize(root.buffers.len(), OnceCell::new());
        #[cfg(feature = "decoders")]
        document.unpacked_views.resize(root.buffer_views.len(), OnceCell::new());
        Ok(Self { root, ..document })
    }

    pub fn invalid(&self, place: impl Display, problem: impl Display) -> Error {
        let (place, problem) = (place.to_string(), problem.to_string());
        Error::Invalid { path: self.path.into(), place, problem }
    }

    /// Keeps a note for the user, if it is the first on its topic.
    pub fn note(&self, topic: &'static str, sentence: impl FnOnce() -> String) {
        self.notes.borrow_mut().entry(topic).or_insert_with(sentence);
    }

    pub fn take_notes(&self) -> impl Iterator<Item = String> {
        self.notes.take().into_values()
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

    /// Fails if there are more `things` than one of the limits allows.
    pub fn check(
        &self,
        count: u64,
        limit: u64,
        things: &str,
        place: impl Display,
    ) -> Result<(), Error> {
        if count <= limit {
            return Ok(());
        }
        Err(self.invalid(place, format!("{count} {things} are over the limit of {limit}")))
    }

    /// Counts `count` values against the limit, before they are allocated.
    pub fn reserve<T>(&self, count: usize, place: impl Display) -> Result<(), Error> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        if bytes > self.room_bytes() {
            let limit_mib = self.limits.decoded_bytes >> 20;
            let problem = format!("the scene decodes to more than the limit of {limit_mib} MiB");
            return Err(self.invalid(place, problem));
        }
        self.decoded_bytes.set(self.decoded_bytes.get() + bytes);
        Ok(())
    }

    /// How much more may be decoded.
    pub fn room_bytes(&self) -> u64 {
        self.limits.decoded_bytes - self.decoded_bytes.get()
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize, place: impl Display) -> Result<(&[u8], Option<usize>), Error> {
        let view = self.get(&self.root.buffer_views, index, format_args!("{place}.bufferView"))?;
        let place = format!("bufferViews[{index}]");
        let stride = view.byte_stride.filter(|&stride| stride > 0);
        #[cfg(feature = "decoders")]
        if let Some(packed) = &view.extensions.meshopt {
            let decode = || super::decoders::meshopt::decode(self, packed, &place);
            return Ok((kept(&self.unpacked_views[index], decode)?, stride));
        }
        Ok((self.slice(view.buffer, view.byte_offset, view.byte_length, &place)?, stride))
    }

    pub fn slice(
        &self,
        buffer: usize,
        offset: usize,
        length: usize,
        place: &str,
    ) -> Result<&[u8], Error> {
        let buffer = self.buffer(buffer, format_args!("{place}.buffer"))?;
        buffer.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let size = buffer.len();
            self.invalid(place, format!("{length} bytes at {offset} overrun a buffer of {size}"))
        })
    }

    fn buffer(&self, index: usize, place: impl Display) -> Result<&[u8], Error> {
        let buffer = self.get(&self.root.buffers, index, place)?;
        let place = format!("buffers[{index}]");
        let Some(uri) = &buffer.uri else {
            let chunk = self.binary_chunk.filter(|_| index == 0);
            return chunk.ok_or_else(|| self.invalid(place, "has no URI and no binary chunk"));
        };
        kept(&self.buffers[index], || self.fetch(uri, &place))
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
            container::read_file(&self.path.parent().unwrap_or(self.path).join(name), &self.limits)?
        };
        self.reserve::<u8>(bytes.len(), place)?;
        Ok(bytes)
    }
}

/// The bytes in a cell, which `make` fills on first use.
fn kept(
    cell: &OnceCell<Vec<u8>>,
    make: impl FnOnce() -> Result<Vec<u8>, Error>,
) -> Result<&[u8], Error> {
    if let Some(bytes) = cell.get() {
        return Ok(bytes);
    }
    make().map(|bytes| cell.get_or_init(|| bytes).as_slice())
}
