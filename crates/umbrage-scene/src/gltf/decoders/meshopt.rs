//! `EXT_meshopt_compression`, and `KHR_meshopt_compression`, which adds a filter for colours.

use meshopt::ffi;

use crate::{
    Error,
    gltf::{
        document::Document,
        schema::{Meshopt, MeshoptFilter as Filter, MeshoptMode as Mode},
    },
};

/// The bytes of a compressed buffer view.
#[allow(unsafe_code, reason = "the safe wrappers lack the filters, and strides that vary")]
pub fn decode(document: &Document, view: &Meshopt, place: &str) -> Result<Vec<u8>, Error> {
    let Meshopt { count, byte_stride: stride, mode, filter, .. } = *view;
    let fits_mode = match mode {
        Mode::Attributes => (4..=256).contains(&stride) && stride.is_multiple_of(4),
        Mode::Triangles => matches!(stride, 2 | 4) && count.is_multiple_of(3),
        Mode::Indices => matches!(stride, 2 | 4),
    };
    let fits_filter = match filter {
        Filter::None => true,
        _ if mode != Mode::Attributes => false,
        Filter::Octahedral | Filter::Color => matches!(stride, 4 | 8),
        Filter::Quaternion => stride == 8,
        Filter::Exponential => true,
    };
    if !fits_mode || !fits_filter {
        let problem = format!(
            "{count} elements of {stride} bytes do not suit the meshopt mode {mode:?} with the filter {filter:?}"
        );
        return Err(document.invalid(place, problem));
    }
    let source = document.slice(view.buffer, view.byte_offset, view.byte_length, place)?;
    let length = count.saturating_mul(stride);
    document.reserve::<[u8; 2]>(length, place)?;

    // Words, because the decoders write aligned integers.
    let mut words = vec![0_u32; length.div_ceil(4)];
    let decoder = match mode {
        Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
        Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
        Mode::Indices => ffi::meshopt_decodeIndexSequence,
    };
    let target = words.as_mut_ptr().cast();
    // SAFETY: the target holds `count` elements of a stride that the mode allows, and the decoders
    // check the source, which they do not trust, against its length.
    if unsafe { decoder(target, count, stride, source.as_ptr(), source.len()) } != 0 {
        return Err(document.invalid(place, "its meshopt data is damaged"));
    }
    // SAFETY: the same elements, of a stride that the filter allows.
    unsafe {
        match filter {
            Filter::None => {}
            Filter::Octahedral => ffi::meshopt_decodeFilterOct(target, count, stride),
            Filter::Quaternion => ffi::meshopt_decodeFilterQuat(target, count, stride),
            Filter::Exponential => ffi::meshopt_decodeFilterExp(target, count, stride),
            Filter::Color => ffi::meshopt_decodeFilterColor(target, count, stride),
        }
    }
    Ok(bytemuck::cast_slice(&words)[..length].to_vec())
}
