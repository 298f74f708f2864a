//! What an app's own shaders do, as far as their words tell.

use bevy::material::MaterialProperties;
use bevy::material::labels::ShaderLabel;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResource;
use bevy::shader::{ShaderImport, Source};

/// The plugin knows what these crates' modules do, and has patched those that need it.
const KNOWN_CRATES: [&str; 4] = ["bevy_pbr", "bevy_render", "bevy_core_pipeline", "bevy_umbrage"];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Habits {
    /// It discards fragments or writes their depth.
    pub shapes_depth: bool,
    /// It calls a function that the plugin has patched to read Umbrage's shadows.
    pub calls_shadows: bool,
    /// It reads Bevy's maps, or the flags that the plugin turns off.
    pub reads_maps: bool,
}

impl Habits {
    fn note(&mut self, word: &str) {
        match word {
            "discard" | "frag_depth" => self.shapes_depth = true,
            "apply_pbr_lighting"
            | "fetch_point_shadow"
            | "fetch_spot_shadow"
            | "fetch_directional_shadow" => self.calls_shadows = true,
            "point_shadow_textures" | "directional_shadow_textures" => self.reads_maps = true,
            _ => {
                self.reads_maps |= word.ends_with("_LIGHT_FLAGS_SHADOWS_ENABLED_BIT")
                    || ["sample_shadow_", "sample_directional_cascade"]
                        .iter()
                        .any(|start| word.starts_with(start));
            }
        }
    }
}

/// Of the shaders that have any, with what they import.
#[derive(Resource, ExtractResource, Clone, Default, PartialEq)]
pub struct ShaderHabits(HashMap<AssetId<Shader>, Habits>);

impl ShaderHabits {
    pub fn of(&self, shader: AssetId<Shader>) -> Habits {
        self.0.get(&shader).copied().unwrap_or_default()
    }
}

/// A material's shader for one stage, unless it is Bevy's.
pub fn own_shader(
    material: &MaterialProperties,
    stage: impl ShaderLabel,
) -> Option<AssetId<Shader>> {
    let is_own = |shader: &Handle<Shader>| {
        shader.path().is_none_or(|path| !path.path().starts_with(KNOWN_CRATES[0]))
    };
    material.get_shader(stage).filter(is_own).map(|shader| shader.id())
}

fn is_known_module(shader: &Shader) -> bool {
    matches!(&shader.import_path, ShaderImport::Custom(name)
        if name.split("::").next().is_some_and(|name| KNOWN_CRATES.contains(&name)))
}

pub fn read(shaders: Res<Assets<Shader>>, mut all: ResMut<ShaderHabits>) {
    let unknown = || shaders.iter().filter(|(_, shader)| !is_known_module(shader));
    let modules: HashMap<_, _> = unknown().map(|(_, it)| (&it.import_path, it)).collect();
    let habits_of = |root: &Shader| {
        let (mut habits, mut seen, mut unread) = (Habits::default(), HashSet::new(), vec![root]);
        while let Some(shader) = unread.pop() {
            let imports = shader.imports.iter().filter(|import| seen.insert(*import));
            unread.extend(imports.filter_map(|import| modules.get(import).copied()));
            let (Source::Wgsl(text) | Source::Wesl(text) | Source::Glsl(text, _)) = &shader.source
            else {
                continue;
            };
            let code = text.lines().filter_map(|line| line.split("//").next());
            code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
                .for_each(|word| habits.note(word));
        }
        // Of Bevy's whole shaders only the fog's reads the maps, and that is patched.
        habits.reads_maps &= !root.path.contains("bevy_pbr/");
        habits
    };
    let found = unknown().map(|(id, shader)| (id, habits_of(shader)));
    all.set_if_neq(ShaderHabits(found.filter(|(_, it)| *it != Habits::default()).collect()));
}
