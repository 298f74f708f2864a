//! Edits of Bevy's shader text. Each must match exactly as often as it does in Bevy 0.19.

use bevy::shader::{Shader, ShaderImport};

/// Begins a patched shader.
const MARK: &str = "// Patched by bevy_umbrage.";

enum Edit {
    /// Replaces text that occurs so many times.
    Replace(&'static str, usize, &'static str),
    /// Puts a statement first in a function, which has to name these parameters.
    Begin(&'static str, &'static [&'static str], &'static str),
}

pub struct Patch {
    pub file: &'static str,
    /// By which an app's own shader can replace it.
    module: Option<&'static str>,
    imports: &'static str,
    edits: &'static [Edit],
}

const SURFACE_IMPORTS: &str =
    "#import bevy_umbrage::{surface as umbrage_surface, tag as umbrage_tag}";
const FETCH_PARAMETERS: &[&str] = &["light_id", "frag_position", "surface_normal", "frag_coord_xy"];
const FETCH_LAMP: &str = "let tag = view_bindings::clustered_lights.data[light_id].shadow_depth_bias; \
    if umbrage_tag::IS_ACTIVE { \
        return umbrage_surface::visibility(tag, frag_position.xyz, surface_normal, frag_coord_xy); }";
const FETCH_LAMP_IN_AIR: &str = "let tag = clustered_lights.data[light_id].shadow_depth_bias; \
    if umbrage_tag::IS_ACTIVE { return umbrage_air::visibility(\
        tag, clustered_lights.data[light_id].shadow_normal_bias, frag_position.xyz); }";

pub const PATCHES: [Patch; 3] = [
    Patch {
        file: "bevy_pbr/render/shadows.wgsl",
        module: Some("bevy_pbr::shadows"),
        imports: SURFACE_IMPORTS,
        edits: &[
            Edit::Begin("fetch_point_shadow", FETCH_PARAMETERS, FETCH_LAMP),
            Edit::Begin("fetch_spot_shadow", FETCH_PARAMETERS, FETCH_LAMP),
            Edit::Begin(
                "fetch_directional_shadow",
                FETCH_PARAMETERS,
                "let tag = view_bindings::lights.directional_lights[light_id].shadow_depth_bias; \
                if umbrage_tag::IS_ACTIVE { return umbrage_surface::visibility(\
                    tag, frag_position.xyz, surface_normal, frag_coord_xy); }",
            ),
        ],
    },
    Patch {
        file: "bevy_pbr/render/pbr_functions.wgsl",
        module: Some("bevy_pbr::pbr_functions"),
        imports: SURFACE_IMPORTS,
        edits: &[
            Edit::Begin(
                "apply_pbr_lighting",
                &["in"],
                "umbrage_surface::begin(in.frag_coord.xyz, in.world_position.xyz);",
            ),
            Edit::Replace(
                "(view_bindings::clustered_lights.data[light_id].flags &",
                8,
                "(umbrage_tag::flags(view_bindings::clustered_lights.data[light_id].flags, \
                    view_bindings::clustered_lights.data[light_id].shadow_depth_bias, \
                    mesh_view_types::POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) &",
            ),
            Edit::Replace(
                "(view_bindings::lights.directional_lights[i].flags &",
                3,
                "(umbrage_tag::flags(view_bindings::lights.directional_lights[i].flags, \
                    view_bindings::lights.directional_lights[i].shadow_depth_bias, \
                    mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) &",
            ),
            Edit::Replace(
                "lighting::rect_light(i, &lighting_input, enable_diffuse)",
                1,
                "lighting::rect_light(i, &lighting_input, enable_diffuse) \
                    * umbrage_surface::of_rectangle(i, (in.flags & MESH_FLAGS_SHADOW_RECEIVER_BIT) != 0u, \
                        in.world_position.xyz, in.world_normal, in.frag_coord.xy)",
            ),
            Edit::Replace(
                "lighting::rect_light(i, &transmissive_lighting_input, enable_diffuse)",
                1,
                "lighting::rect_light(i, &transmissive_lighting_input, enable_diffuse) \
                    * umbrage_surface::of_rectangle(i, (~in.flags & (MESH_FLAGS_SHADOW_RECEIVER_BIT \
                        | MESH_FLAGS_TRANSMITTED_SHADOW_RECEIVER_BIT)) == 0u, \
                        diffuse_transmissive_lobe_world_position.xyz, -in.world_normal, in.frag_coord.xy)",
            ),
        ],
    },
    Patch {
        file: "bevy_pbr/volumetric_fog/volumetric_fog.wgsl",
        module: None,
        imports: "#import bevy_umbrage::{air as umbrage_air, tag as umbrage_tag}",
        edits: &[
            // Bevy stops at the first light that is not volumetric, and calls none so without a map.
            Edit::Replace(
                "if (((*light).flags & DIRECTIONAL_LIGHT_FLAGS_VOLUMETRIC_BIT) == 0) {",
                1,
                "let tag = (*light).shadow_depth_bias; \
                if umbrage_tag::IS_ACTIVE && !umbrage_tag::is_in_fog(tag) { continue; } \
                if !umbrage_tag::IS_ACTIVE && ((*light).flags & DIRECTIONAL_LIGHT_FLAGS_VOLUMETRIC_BIT) == 0 {",
            ),
            Edit::Replace(
                "(*light).shadow_depth_bias * L;",
                1,
                "select(tag, 0.0, umbrage_tag::IS_ACTIVE) * L;",
            ),
            Edit::Replace(
                "var local_light_attenuation = f32(light_local.w != 0.0);",
                1,
                "var local_light_attenuation = f32(light_local.w != 0.0); \
                if umbrage_tag::IS_ACTIVE { local_light_attenuation = \
                    umbrage_air::visibility(tag, (*light).shadow_normal_bias, P_world); }",
            ),
            Edit::Replace(
                "let cascade = &(*light).cascades[cascade_index];",
                1,
                "if !umbrage_tag::IS_ACTIVE {",
            ),
            Edit::Replace(
                "sample_shadow_map_hardware(light_local.xy, light_local.z, array_index);",
                1,
                "sample_shadow_map_hardware(light_local.xy, light_local.z, array_index); }",
            ),
            Edit::Replace(
                "((*light).flags & POINT_LIGHT_FLAGS_VOLUMETRIC_BIT) == 0",
                1,
                "!umbrage_tag::is_in_fog((*light).shadow_depth_bias) \
                    && ((*light).flags & POINT_LIGHT_FLAGS_VOLUMETRIC_BIT) == 0",
            ),
            Edit::Replace(
                "((*light).flags & POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u",
                2,
                "umbrage_tag::is_set((*light).shadow_depth_bias) \
                    || ((*light).flags & POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u",
            ),
            Edit::Begin(
                "fetch_point_shadow_without_normal",
                &["light_id", "frag_position"],
                FETCH_LAMP_IN_AIR,
            ),
            Edit::Begin(
                "fetch_spot_shadow_without_normal",
                &["light_id", "frag_position"],
                FETCH_LAMP_IN_AIR,
            ),
        ],
    },
];

impl Patch {
    pub fn is_for(&self, shader: &Shader) -> bool {
        shader.path.ends_with(self.file)
            || matches!(&shader.import_path, ShaderImport::Custom(name) if Some(&**name) == self.module)
    }

    /// The patched text, or `None` if `source` is patched already.
    pub fn apply(&self, source: &str) -> Result<Option<String>, String> {
        if source.starts_with(MARK) {
            return Ok(None);
        }
        let body = self.edits.iter().try_fold(source.to_owned(), |text, edit| edit.apply(text))?;
        Ok(Some(format!("{MARK}\n{}\n{body}", self.imports)))
    }
}

impl Edit {
    fn apply(&self, mut text: String) -> Result<String, String> {
        match *self {
            Self::Replace(old, count, new) => match text.matches(old).count() {
                found if found == count => Ok(text.replace(old, new)),
                found => Err(format!("`{old}` occurs {found} times instead of {count}")),
            },
            Self::Begin(function, parameters, statement) => {
                let body = text.find(&format!("fn {function}(")).and_then(|start| {
                    let signature = &text[start..=start + text[start..].find('{')?];
                    let names = |name: &&str| signature.contains(&format!("{name}:"));
                    parameters.iter().all(names).then_some(start + signature.len())
                });
                let missing = || format!("it has no `{function}` that takes {parameters:?}");
                text.insert_str(body.ok_or_else(missing)?, &format!(" {{ {statement} }}"));
                Ok(text)
            }
        }
    }
}
