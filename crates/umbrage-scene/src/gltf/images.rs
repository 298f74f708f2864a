//! The images that materials use, decoded on all cores.

use std::{borrow::Cow, collections::BTreeMap, error, io::Cursor};

use glam::{U64Vec4, Vec4};
use image::ImageReader;
use rayon::prelude::*;

#[cfg(feature = "decoders")]
use super::decoders::ktx2;
use super::document::Document;
use crate::{Error, Image};

/// Room for a decoder's own tables, besides the 16-bit channels that a PNG may have.
const DECODER_SCRATCH_BYTES: u64 = 16 << 20;

pub(super) type Failure = Box<dyn error::Error + Send + Sync>;

/// How much of an image is needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Mean,
    Texels,
}

pub(super) struct Decoded {
    /// Of the stored values, from 0 to 1.
    pub mean: Vec4,
    pub texels: Option<Image>,
}

/// Decodes images by their indices in the file. Every size is checked before any is decoded.
pub(super) fn decode(
    document: &Document,
    needs: BTreeMap<usize, Need>,
) -> Result<BTreeMap<usize, Decoded>, Error> {
    let place = |index: usize| format!("images[{index}]");
    let refusal = |index: usize, failure: Failure| {
        let uri = document.root.images[index].uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        let name = uri.map(|uri| format!("{uri} ")).unwrap_or_default();
        document.invalid(place(index), format!("{name}cannot be decoded: {failure}"))
    };
    let mut jobs = Vec::new();
    for (index, need) in needs {
        let (stored, place) = (&document.root.images[index], place(index));
        let bytes = match (stored.buffer_view, &stored.uri) {
            (Some(view), _) => Cow::Borrowed(document.view(view, &place)?.0),
            (None, Some(uri)) => Cow::Owned(document.fetch(uri, &place)?),
            (None, None) => return Err(document.invalid(place, "has no URI and no buffer view")),
        };
        let (width, height) = dimensions(&bytes).map_err(|failure| refusal(index, failure))?;
        let limit = document.limits.image_side_texels;
        document.check(width.max(height).into(), limit, "texels along a side", &place)?;
        if width.min(height) == 0 {
            return Err(document.invalid(place, "has no pixels"));
        }
        let texels = u64::from(width) * u64::from(height);
        document.reserve::<[u8; 4]>(texels as usize, &place)?;
        document.reserve::<u8>(bytes.len(), &place)?;
        jobs.push((index, need, bytes, texels));
    }
    let results: Vec<_> = (jobs.into_par_iter())
        .map(|(index, need, bytes, texels)| {
            let decoded = texels_of(&bytes, texels).map(|image| Decoded {
                mean: mean(&image),
                texels: (need == Need::Texels).then_some(image),
            });
            (index, decoded)
        })
        .collect();
    (results.into_iter())
        .map(|(index, decoded)| Ok((index, decoded.map_err(|failure| refusal(index, failure))?)))
        .collect()
}

/// The first bytes tell the format: exporters often write the wrong MIME type.
fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, Failure> {
    Ok(ImageReader::new(Cursor::new(bytes)).with_guessed_format()?)
}

fn dimensions(bytes: &[u8]) -> Result<(u32, u32), Failure> {
    #[cfg(feature = "decoders")]
    if bytes.starts_with(ktx2::MAGIC) {
        return ktx2::dimensions(bytes);
    }
    Ok(reader(bytes)?.into_dimensions()?)
}

fn texels_of(bytes: &[u8], texels: u64) -> Result<Image, Failure> {
    #[cfg(feature = "decoders")]
    if bytes.starts_with(ktx2::MAGIC) {
        return ktx2::decode(bytes);
    }
    let (mut reader, mut limits) = (reader(bytes)?, image::Limits::default());
    limits.max_alloc = Some(8 * texels + DECODER_SCRATCH_BYTES);
    reader.limits(limits);
    Ok(reader.decode()?.into_rgba8())
}

fn mean(image: &Image) -> Vec4 {
    let texels = image.as_raw().as_chunks::<4>().0;
    let sum: U64Vec4 = texels.iter().map(|texel| U64Vec4::from(texel.map(u64::from))).sum();
    (sum.as_dvec4() / (255.0 * texels.len() as f64)).as_vec4()
}
