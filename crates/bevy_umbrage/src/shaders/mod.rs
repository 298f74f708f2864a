//! The plugin's shader modules, and the patches that make Bevy's call them.

mod habits;
mod patches;

use bevy::asset::{AssetEventSystems, uuid_handle};
use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy::render::{MainWorld, RenderApp};
use bevy::shader::Source;
use umbrage::{MAX_LIGHTS, ScreenMask};

pub use self::habits::{ShaderHabits, own_shader};
use self::patches::PATCHES;
use crate::render::{MASK_SLOTS, SLOTS};
use crate::scene::Mirror;
use crate::status::{self, Link, UmbrageStatus};

/// The least magnitude of a tag, far beyond any bias or alpha.
pub const TAG_BASE: u32 = 1024;
/// A layer of baked fog is this many depth slices wide and high.
pub const FOG_SLICES_ACROSS: u32 = 8;

pub const BAKE_FOG: Handle<Shader> = uuid_handle!("8d0e4f0a-5b0b-4a55-9d53-7c1f6a3e2b01");
pub const PROBE: Handle<Shader> = uuid_handle!("8d0e4f0a-5b0b-4a55-9d53-7c1f6a3e2b07");
const TAG: Handle<Shader> = uuid_handle!("8d0e4f0a-5b0b-4a55-9d53-7c1f6a3e2b02");
const SURFACE: Handle<Shader> = uuid_handle!("8d0e4f0a-5b0b-4a55-9d53-7c1f6a3e2b03");
const AIR: Handle<Shader> = uuid_handle!("8d0e4f0a-5b0b-4a55-9d53-7c1f6a3e2b04");
const MASK: Handle<Shader> = uuid_handle!("8d0e4f0a-5b0b-4a55-9d53-7c1f6a3e2b05");
const LOOKUP: Handle<Shader> = uuid_handle!("8d0e4f0a-5b0b-4a55-9d53-7c1f6a3e2b06");

pub fn plugin(app: &mut App) {
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, name, source) in [
        (SURFACE, "surface", include_str!("surface.wgsl")),
        (AIR, "air", include_str!("air.wgsl")),
        (BAKE_FOG, "bake_fog", include_str!("bake_fog.wgsl")),
        (PROBE, "probe", include_str!("probe.wgsl")),
        (MASK, "mask", &ScreenMask::wgsl(MASK_SLOTS)),
    ] {
        add_module(&mut shaders, &handle, name, source);
    }
    let add_tag = add_tag.run_if(resource_changed::<UmbrageStatus>).after(status::decide);
    app.add_systems(PostUpdate, (patch.before(status::decide), add_tag).before(AssetEventSystems));
    app.init_resource::<ShaderHabits>()
        .add_plugins(ExtractResourcePlugin::<ShaderHabits>::default())
        .add_systems(First, habits::read.run_if(on_message::<AssetEvent<Shader>>));
    app.sub_app_mut(RenderApp).add_systems(
        ExtractSchedule,
        add_lookup.run_if(run_once.or_eager(resource_added::<Mirror>)),
    );
}

fn add_module(shaders: &mut Assets<Shader>, handle: &Handle<Shader>, name: &str, source: &str) {
    // Bevy's composer refuses names that end in a digit, as the library's padding does.
    let source = (0..10).fold(source.to_owned(), |source, digit| {
        source.replace(&format!("_pad_{digit}:"), &format!("pad_{digit}_word:"))
    });
    let source = format!("#define_import_path bevy_umbrage::{name}\n{source}");
    let shader = Shader::from_wgsl(source, format!("bevy_umbrage/{name}.wgsl"));
    shaders.insert(handle, shader).expect("a UUID handle is always valid");
}

/// Who draws the shadows is a constant, so that shaders carry only one side's code. A change makes Bevy
/// compile them again.
fn add_tag(
    status: Res<UmbrageStatus>,
    mut shaders: ResMut<Assets<Shader>>,
    mut was_active: Local<Option<bool>>,
) {
    let is_active = status.is_active();
    if was_active.replace(is_active) != Some(is_active) {
        let source = format!(
            "const IS_ACTIVE: bool = {is_active};\nconst TAG_BASE = {TAG_BASE}u;\n\
            const MAX_LIGHTS = {MAX_LIGHTS}u;\nconst FOG_SLICES_ACROSS = {FOG_SLICES_ACROSS}u;\n{}",
            include_str!("tag.wgsl")
        );
        add_module(&mut shaders, &TAG, "tag", &source);
    }
}

/// Its text needs a device that suits the library. Without one it is empty, since Bevy compiles no shader
/// that names a missing module.
fn add_lookup(mirror: Option<Res<Mirror>>, mut world: ResMut<MainWorld>) {
    let source = mirror.map_or(String::new(), |mirror| mirror.shadows.wgsl(SLOTS));
    add_module(&mut world.resource_mut(), &LOOKUP, "lookup", &source);
}

/// Patches each of Bevy's shaders in the frame that it is loaded or replaced, before the render world
/// sees it. A patch changes nothing while Bevy draws the shadows, so one that fails harms no other.
fn patch(
    mut shaders: ResMut<Assets<Shader>>,
    link: Res<Link>,
    mut problems: Local<[Option<String>; PATCHES.len()]>,
    mut events: MessageReader<AssetEvent<Shader>>,
    mut known_count: Local<usize>,
) {
    // The event of a shader that has just loaded is not sent yet.
    let has_news = std::mem::replace(&mut *known_count, shaders.len()) != shaders.len();
    if events.read().count() == 0 && !has_news {
        return;
    }
    for (patch, problem) in PATCHES.iter().zip(problems.iter_mut()) {
        let found = shaders.iter().find(|(_, shader)| patch.is_for(shader));
        let Some((id, stock)) = found else { continue };
        let result = match &stock.source {
            Source::Wgsl(source) => patch.apply(source),
            _ => Err("it is not WGSL".into()),
        };
        *problem = (result.as_ref().err())
            .map(|why| format!("Bevy's {} is not the shader that it expects: {why}", patch.file));
        if let Ok(Some(source)) = result {
            let parsed = Shader::from_wgsl(source, stock.path.clone());
            let patched =
                Shader { source: parsed.source, imports: parsed.imports, ..stock.clone() };
            shaders.insert(id, patched).expect("it was just found");
        }
    }
    link.lock().shader_problem = problems.iter().flatten().next().cloned();
}
