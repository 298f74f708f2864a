//! What `extras` say about shadows.

use std::ops::Range;

use glam::DVec2;
use serde_json::Value;

use super::document::Document;
use crate::Appearance;

const LENGTHS: Range<f64> = 0.0..1e9;

/// The `extras` of one object. They may hold anything, for any program, so a value that cannot be
/// used earns a note and not an error.
#[derive(Clone, Copy)]
pub(super) struct Extras<'a> {
    pub document: &'a Document<'a>,
    pub value: &'a Value,
    /// The list that the object is in, and its index there.
    pub place: (&'static str, usize),
}

/// What a node or a mesh says about its instances; `None` leaves it to the node above.
#[derive(Clone, Copy, Default)]
pub(super) struct MeshFlags {
    casts: Option<bool>,
    is_shadow_only: Option<bool>,
    is_catcher: Option<bool>,
}

impl MeshFlags {
    pub fn or(self, outer: Self) -> Self {
        Self {
            casts: self.casts.or(outer.casts),
            is_shadow_only: self.is_shadow_only.or(outer.is_shadow_only),
            is_catcher: self.is_catcher.or(outer.is_catcher),
        }
    }

    pub fn casts(self) -> bool {
        self.casts.unwrap_or(true)
    }

    pub fn appearance(self) -> Appearance {
        match (self.is_shadow_only, self.is_catcher) {
            (Some(true), _) => Appearance::Hidden,
            (_, Some(true)) => Appearance::Catcher,
            _ => Appearance::Shown,
        }
    }
}

impl<'a> Extras<'a> {
    pub fn of_node(document: &'a Document<'a>, index: usize) -> Self {
        Self { document, value: &document.root.nodes[index].extras, place: ("nodes", index) }
    }

    pub fn mesh_flags(self) -> MeshFlags {
        MeshFlags {
            casts: self.casts(),
            is_shadow_only: self.flag("shadowOnly"),
            is_catcher: self.flag("shadowCatcher"),
        }
    }

    pub fn casts(self) -> Option<bool> {
        self.flag("castShadow")
    }

    pub fn light_radius(self) -> Option<f64> {
        self.read("lightRadius", "a length that is not negative", |it| number(it, LENGTHS))
    }

    pub fn light_size(self) -> Option<DVec2> {
        self.read("lightSize", "[width, height], both above 0", |value| {
            let [width, height] = value.as_array()?.as_slice() else { return None };
            let size = DVec2::new(number(width, LENGTHS)?, number(height, LENGTHS)?);
            (size.min_element() > 0.0).then_some(size)
        })
    }

    pub fn sun_angle_rad(self) -> Option<f64> {
        let degrees = |value: &Value| number(value, 0.0..180.0);
        self.read("sunAngle", "at least 0 and under 180 degrees", degrees).map(f64::to_radians)
    }

    /// Editors without a type for it store a flag as a number or as text.
    fn flag(self, key: &'static str) -> Option<bool> {
        self.read(key, "true or false", |value| match text(value).to_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        })
    }

    fn read<T>(
        self,
        key: &'static str,
        expected: &str,
        parse: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let is_key = |name: &str| {
            // So `cast_shadows` and `Cast Shadow` are both `castShadow`.
            let letters = name.replace(['_', '-', ' '], "");
            let singular = letters.strip_suffix(['s', 'S']).unwrap_or(&letters);
            letters.eq_ignore_ascii_case(key) || singular.eq_ignore_ascii_case(key)
        };
        let (name, value) = self.value.as_object()?.iter().find(|(name, _)| is_key(name))?;
        let parsed = parse(value);
        if parsed.is_none() {
            let (list, index) = self.place;
            self.document.note(key, || {
                format!("ignored {list}[{index}].extras.{name}: expected {expected}, not {value}")
            });
        }
        parsed
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

fn number(value: &Value, range: Range<f64>) -> Option<f64> {
    text(value).parse().ok().filter(|number| range.contains(number))
}
