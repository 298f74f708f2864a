//! `KHR_texture_basisu`: the finest mip of a KTX2 image, in ETC1S or UASTC.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use crate::{Image, gltf::images::Failure};

pub const MAGIC: &[u8] = b"\xABKTX 20\xBB";
/// Of both codecs: 16 bytes at most for 4 × 4 texels.
const BLOCK_BYTES: u64 = 16;

/// Also checks the numbers that the transcoder would allocate by.
pub fn dimensions(bytes: &[u8]) -> Result<(u32, u32), Failure> {
    let reader = ktx2::Reader::new(bytes)?;
    let ktx2::Header { pixel_width, pixel_height, layer_count, face_count, format, .. } =
        reader.header();
    let is_basis =
        matches!(reader.color_model(), Some(ktx2::ColorModel::ETC1S | ktx2::ColorModel::UASTC));
    if !is_basis || format.is_some() || layer_count > 1 || face_count > 1 {
        return Err("a KTX2 file must hold one 2D image, in ETC1S or UASTC".into());
    }
    let blocks = u64::from(pixel_width.div_ceil(4)) * u64::from(pixel_height.div_ceil(4));
    if reader.levels().any(|level| level.uncompressed_byte_length / BLOCK_BYTES > blocks) {
        return Err("a mip is larger than the image".into());
    }
    Ok((pixel_width, pixel_height))
}

pub fn decode(bytes: &[u8]) -> Result<Image, Failure> {
    let damaged = |error| format!("its Basis Universal data is damaged ({error:?})");
    let transcoder = Transcoder::new(bytes).map_err(damaged)?;
    let texels =
        transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
    let (width, height) = transcoder.base_dimensions();
    Ok(Image::from_raw(width, height, texels).ok_or("it has too few texels")?)
}
