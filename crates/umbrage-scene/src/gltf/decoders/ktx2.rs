//! `KHR_texture_basisu`: the finest mip of a KTX2 image, in ETC1S or UASTC.

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
// Not its `Reader`, which panics on some damaged format descriptors.
use ktx2::{Header, LevelIndex};

use crate::{Image, gltf::images::Failure};

pub const MAGIC: &[u8] = b"\xABKTX 20\xBB";
/// Of both codecs: 16 bytes at most for 4 × 4 texels.
const BLOCK_BYTES: u64 = 16;
const NOT_BASIS: &str = "a KTX2 file must hold one 2D image, in ETC1S or UASTC";

/// Also checks the numbers that the transcoder trusts, and would allocate or index by.
pub fn dimensions(bytes: &[u8]) -> Result<(u32, u32), Failure> {
    let (header, rest) = bytes.split_first_chunk().ok_or("it is cut short")?;
    let Header { pixel_width, pixel_height, layer_count, face_count, format, index, .. } =
        Header::from_bytes(header)?;
    let finest = LevelIndex::from_bytes(rest.first_chunk().ok_or("it is cut short")?);
    if format.is_some() || layer_count > 1 || face_count > 1 {
        return Err(NOT_BASIS.into());
    }
    let is_inside = |offset: u64, length| offset.saturating_add(length) <= bytes.len() as u64;
    let blocks = u64::from(pixel_width.div_ceil(4)) * u64::from(pixel_height.div_ceil(4));
    let is_sound = is_inside(finest.byte_offset, finest.byte_length)
        && is_inside(index.sgd_byte_offset, index.sgd_byte_length)
        && (index.kvd_byte_offset | index.kvd_byte_length).is_multiple_of(4)
        && finest.uncompressed_byte_length / BLOCK_BYTES <= blocks;
    if is_sound { Ok((pixel_width, pixel_height)) } else { Err("its index is damaged".into()) }
}

pub fn decode(bytes: &[u8]) -> Result<Image, Failure> {
    let damaged = |error| format!("its Basis Universal data is damaged ({error:?})");
    let transcoder = Transcoder::new(bytes).map_err(damaged)?;
    if !matches!(transcoder.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr) {
        return Err(NOT_BASIS.into());
    }
    let texels =
        transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
    let (width, height) = transcoder.base_dimensions();
    Ok(Image::from_raw(width, height, texels).ok_or("it has too few texels")?)
}
