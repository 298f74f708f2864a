//! Typed arrays out of buffers: packed or interleaved, quantized or not, dense or sparse.

use std::fmt::Display;

use super::document::Document;
use crate::Error;

/// One of glTF's number formats.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    decode: fn(&[u8]) -> f64,
    /// What a normalized integer is divided by.
    full_scale: Option<f64>,
}

impl Component {
    fn new(code: u32) -> Option<Self> {
        let (size, decode, full_scale): (_, fn(&[u8]) -> f64, _) = match code {
            5120 => (1, |b| b[0].cast_signed().into(), Some(127.0)),
            5121 => (1, |b| b[0].into(), Some(255.0)),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into(), Some(32767.0)),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into(), Some(65535.0)),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), None),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), None),
            _ => return None,
        };
        Some(Self { size, decode, full_scale })
    }
}

/// A run of elements in a buffer view.
struct Run {
    view: usize,
    byte_offset: usize,
    component_type: u32,
    normalized: bool,
    count: usize,
    width: usize,
}

impl Document<'_> {
    /// The number of components in each element of an accessor.
    pub fn width(&self, index: usize, place: impl Display) -> Result<usize, Error> {
        match self.get(&self.root.accessors, index, &place)?.r#type.as_str() {
            "SCALAR" => Ok(1),
            "VEC2" => Ok(2),
            "VEC3" => Ok(3),
            "VEC4" => Ok(4),
            "MAT4" => Ok(16),
            other => Err(self.invalid(place, format!("accessor {index} has the type {other}"))),
        }
    }

    /// An accessor's elements as `f32`, which must each have `N` components.
    pub fn vectors<const N: usize>(
        &self,
        index: usize,
        place: impl Display,
    ) -> Result<Vec<[f32; N]>, Error> {
        let numbers = self.numbers(index, N, place)?;
        Ok(numbers.as_chunks().0.iter().map(|element| element.map(|x| x as f32)).collect())
    }

    /// All components of an accessor in order, as `f64`, which holds every format exactly. Its
    /// elements must have `width` components, all finite.
    pub fn numbers(
        &self,
        index: usize,
        width: usize,
        place: impl Display,
    ) -> Result<Vec<f64>, Error> {
        let numbers = self.unchecked_numbers(index, width, &place)?;
        match numbers.iter().position(|number| !number.is_finite()) {
            Some(at) => {
                let problem =
                    format!("element {} of accessor {index} is {}", at / width, numbers[at]);
                Err(self.invalid(place, problem))
            }
            None => Ok(numbers),
        }
    }

    fn unchecked_numbers(
        &self,
        index: usize,
        width: usize,
        place: impl Display,
    ) -> Result<Vec<f64>, Error> {
        let found = self.width(index, &place)?;
        if found != width {
            let problem = format!("accessor {index} has {found} components, not {width}");
            return Err(self.invalid(place, problem));
        }
        let accessor = &self.root.accessors[index];
        let place = format!("accessors[{index}]");
        let run = |view, byte_offset, count| {
            let (component_type, normalized) = (accessor.component_type, accessor.normalized);
            Run { view, byte_offset, component_type, normalized, count, width }
        };
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.read(run(view, accessor.byte_offset, accessor.count), &place)?,
            None => {
                self.reserve::<f64>(accessor.count.saturating_mul(width), &place)?;
                vec![0.0; accessor.count * width]
            }
        };
        let Some(sparse) = &accessor.sparse else { return Ok(numbers) };

        let place = format!("{place}.sparse");
        let targets = Run {
            component_type: sparse.indices.component_type,
            normalized: false,
            width: 1,
            ..run(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count)
        };
        let values = run(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count);
        let (targets, values) = (self.read(targets, &place)?, self.read(values, &place)?);
        for (&target, value) in targets.iter().zip(values.chunks_exact(width)) {
            let target = self.checked_index(target, accessor.count, "elements", &place)?;
            numbers[target * width..][..width].copy_from_slice(value);
        }
        Ok(numbers)
    }

    /// A number from an accessor as an index among `count` `things`.
    pub fn checked_index(
        &self,
        number: f64,
        count: usize,
        things: &str,
        place: impl Display,
    ) -> Result<usize, Error> {
        if number >= 0.0 && number < count as f64 {
            return Ok(number as usize);
        }
        Err(self
            .invalid(place, format!("index {number} is out of range: there are {count} {things}")))
    }

    fn read(&self, run: Run, place: &str) -> Result<Vec<f64>, Error> {
        let component = Component::new(run.component_type).ok_or_else(|| {
            self.invalid(place, format!("unknown component type {}", run.component_type))
        })?;
        let (view, stride) = self.view(run.view, place)?;
        let element_size = component.size * run.width;
        let stride = stride.unwrap_or(element_size);
        if stride < element_size {
            let problem =
                format!("elements of {element_size} bytes overlap at a stride of {stride}");
            return Err(self.invalid(place, problem));
        }
        let length = (run.count.checked_sub(1))
            .map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(element_size));
        let end = run.byte_offset.saturating_add(length);
        let bytes = view.get(run.byte_offset..end).ok_or_else(|| {
            let size = view.len();
            self.invalid(place, format!("it ends at byte {end}, outside its buffer view of {size}"))
        })?;
        self.reserve::<f64>(run.count * run.width, place)?;

        let full_scale = component.full_scale.filter(|_| run.normalized);
        let mut numbers = Vec::with_capacity(run.count * run.width);
        for element in bytes.chunks(stride) {
            for bytes in element[..element_size].chunks_exact(component.size) {
                let number = (component.decode)(bytes);
                numbers.push(full_scale.map_or(number, |scale| (number / scale).max(-1.0)));
            }
        }
        Ok(numbers)
    }
}
