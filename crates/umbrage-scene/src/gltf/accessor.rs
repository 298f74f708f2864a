//! Typed arrays out of buffers: packed or interleaved, quantized or not, dense or sparse.

use std::fmt::Display;

use super::document::Document;
use crate::Error;

/// One of glTF's number formats.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    decode: fn(&[u8]) -> f64,
}

impl Component {
    fn new(code: u32) -> Option<Self> {
        let (size, decode): (_, fn(&[u8]) -> f64) = match code {
            5120 => (1, |b| b[0].cast_signed().into()),
            5121 => (1, |b| b[0].into()),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => return None,
        };
        Some(Self { size, decode })
    }
}

/// What a normalized integer of that format stands for.
pub(super) fn normalized(stored: f64, component_type: u32) -> f64 {
    let full_scale = match component_type {
        5120 => 127.0,
        5121 => 255.0,
        5122 => 32767.0,
        5123 => 65535.0,
        _ => return stored,
    };
    (stored / full_scale).max(-1.0)
}

/// The elements to read, in rising order and all in range; `None` for every one.
pub(super) type Picked<'a> = Option<&'a [u32]>;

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

    pub fn count(&self, index: usize, place: impl Display) -> Result<usize, Error> {
        Ok(self.get(&self.root.accessors, index, place)?.count)
    }

    /// All components of an accessor in order, as `f64`, which holds every format exactly. Its
    /// elements must have `width` components, all finite.
    pub fn numbers(
        &self,
        index: usize,
        width: usize,
        place: impl Display,
    ) -> Result<Vec<f64>, Error> {
        let numbers = self.elements(index, width, None, &place)?;
        self.check_finite(&numbers, width, None, index, place)?;
        Ok(numbers)
    }

    /// Fails unless the numbers that were picked from an accessor are all finite.
    pub fn check_finite(
        &self,
        numbers: &[f64],
        width: usize,
        picked: Picked,
        accessor: usize,
        place: impl Display,
    ) -> Result<(), Error> {
        let Some(at) = numbers.iter().position(|number| !number.is_finite()) else { return Ok(()) };
        let element = picked.map_or(at / width, |picked| picked[at / width] as usize);
        let problem = format!("element {element} of accessor {accessor} is {}", numbers[at]);
        Err(self.invalid(place, problem))
    }

    pub fn check_width(
        &self,
        index: usize,
        width: usize,
        place: impl Display,
    ) -> Result<(), Error> {
        match self.width(index, &place)? {
            found if found == width => Ok(()),
            found => {
                let problem = format!("accessor {index} has {found} components, not {width}");
                Err(self.invalid(place, problem))
            }
        }
    }

    /// The components of some of an accessor's elements, which may not be finite.
    pub fn elements(
        &self,
        index: usize,
        width: usize,
        picked: Picked,
        place: impl Display,
    ) -> Result<Vec<f64>, Error> {
        self.check_width(index, width, place)?;
        let accessor = &self.root.accessors[index];
        let place = format!("accessors[{index}]");
        let run = |view, byte_offset, count| {
            let (component_type, normalized) = (accessor.component_type, accessor.normalized);
            Run { view, byte_offset, component_type, normalized, count, width }
        };
        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                self.read(run(view, accessor.byte_offset, accessor.count), picked, &place)?
            }
            None => {
                let count = picked.map_or(accessor.count, <[u32]>::len);
                self.reserve::<f64>(count.saturating_mul(width), &place)?;
                vec![0.0; count * width]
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
        let (targets, values) =
            (self.read(targets, None, &place)?, self.read(values, None, &place)?);
        for (&target, value) in targets.iter().zip(values.chunks_exact(width)) {
            let target = self.checked_index(target, accessor.count, "elements", &place)?;
            let slot = picked.map_or(Ok(target), |picked| picked.binary_search(&(target as u32)));
            if let Ok(slot) = slot {
                numbers[slot * width..][..width].copy_from_slice(value);
            }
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

    fn read(&self, run: Run, picked: Picked, place: &str) -> Result<Vec<f64>, Error> {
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
        let count = picked.map_or(run.count, <[u32]>::len);
        self.reserve::<f64>(count * run.width, place)?;

        let mut numbers = Vec::with_capacity(count * run.width);
        for slot in 0..count {
            let element = picked.map_or(slot, |picked| picked[slot] as usize);
            let components = bytes[element * stride..][..element_size].chunks_exact(component.size);
            numbers.extend(components.map(component.decode));
        }
        if run.normalized {
            numbers.iter_mut().for_each(|number| *number = normalized(*number, run.component_type));
        }
        Ok(numbers)
    }
}
