//! Keyframes, interpolated as the glTF specification defines.

use glam::DQuat;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

impl Interpolation {
    /// A spline key is an in-tangent, a value and an out-tangent.
    pub fn elements_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

/// The keys of one property. There is at least one, and their times never decrease.
#[derive(Debug)]
pub(crate) struct Track {
    pub interpolation: Interpolation,
    pub times_s: Vec<f64>,
    pub values: Vec<f64>,
}

impl Track {
    pub fn end_s(&self) -> f64 {
        self.times_s[self.times_s.len() - 1]
    }

    /// The components of the value at a time. The first and last keys hold outside the track.
    pub fn sample(&self, time_s: f64) -> impl Iterator<Item = f64> {
        let (from, to, t) = self.span(time_s);
        let span_s = self.times_s[to] - self.times_s[from];
        let element = |key, part| self.element(key, part);
        (0..element(from, 0).len()).map(move |i| match self.interpolation {
            Interpolation::Step => element(from, 0)[i],
            Interpolation::Linear => element(from, 0)[i] * (1.0 - t) + element(to, 0)[i] * t,
            Interpolation::CubicSpline => {
                let ease = t * t * (3.0 - 2.0 * t);
                let tangents = element(from, 2)[i] * (1.0 - t) - element(to, 0)[i] * t;
                element(from, 1)[i] * (1.0 - ease)
                    + element(to, 1)[i] * ease
                    + tangents * span_s * t * (1.0 - t)
            }
        })
    }

    pub fn sample_array<const N: usize>(&self, time_s: f64) -> [f64; N] {
        let mut components = self.sample(time_s);
        std::array::from_fn(|_| components.next().unwrap_or_default())
    }

    pub fn sample_rotation(&self, time_s: f64) -> DQuat {
        if self.interpolation != Interpolation::Linear {
            return unit_rotation(&self.sample_array::<4>(time_s));
        }
        let (from, to, t) = self.span(time_s);
        unit_rotation(self.element(from, 0)).slerp(unit_rotation(self.element(to, 0)), t)
    }

    /// The keys on either side of a time, and how far it is from the one to the other.
    fn span(&self, time_s: f64) -> (usize, usize, f64) {
        let next = self.times_s.partition_point(|&key_s| key_s <= time_s);
        let (from, to) = (next.saturating_sub(1), next.min(self.times_s.len() - 1));
        let (from_s, to_s) = (self.times_s[from], self.times_s[to]);
        (from, to, if from == to { 0.0 } else { (time_s - from_s) / (to_s - from_s) })
    }

    fn element(&self, key: usize, part: usize) -> &[f64] {
        let parts = self.interpolation.elements_per_key();
        let width = self.values.len() / (self.times_s.len() * parts);
        &self.values[(key * parts + part) * width..][..width]
    }
}

/// The rotation with these four components, which files store rounded or even as zeros.
pub(crate) fn unit_rotation(xyzw: &[f64]) -> DQuat {
    glam::DVec4::from_slice(xyzw).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn track(interpolation: Interpolation, values: &[f64]) -> Track {
        Track { interpolation, times_s: vec![1.0, 3.0], values: values.to_vec() }
    }

    #[test]
    fn step_and_linear_hold_their_ends() {
        let at = |interpolation| {
            let track = track(interpolation, &[10.0, 20.0]);
            [0.0, 1.5, 3.0, 9.0].map(|time_s| track.sample_array::<1>(time_s)[0])
        };
        assert_eq!(at(Interpolation::Step), [10.0, 10.0, 20.0, 20.0]);
        assert_eq!(at(Interpolation::Linear), [10.0, 12.5, 20.0, 20.0]);
    }

    #[test]
    fn a_spline_reproduces_a_cubic() {
        // The values and slopes of t³ at 1 and 3; the outer tangents must not be read.
        let track = track(Interpolation::CubicSpline, &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
        for time_s in [1.0, 1.5, 2.25, 3.0_f64] {
            assert!((track.sample_array::<1>(time_s)[0] - time_s.powi(3)).abs() < 1e-12);
        }
    }

    #[test]
    fn rotations_take_the_short_way_at_even_speed() {
        let keys = [DQuat::IDENTITY.to_array(), (-DQuat::from_rotation_y(2.0)).to_array()];
        let rotation = track(Interpolation::Linear, keys.as_flattened()).sample_rotation(1.5);
        assert!(rotation.angle_between(DQuat::from_rotation_y(0.5)) < 1e-6);
    }
}
