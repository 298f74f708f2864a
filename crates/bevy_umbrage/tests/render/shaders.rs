//! Materials whose own shaders do what the library cannot see.

use bevy::asset::uuid::Uuid;
use bevy::light::NotShadowCaster;
use bevy::pbr::MaterialExtension;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{AsBindGroup, PipelineCache, PipelineDescriptor};
use bevy::shader::ShaderRef;

use crate::assets::{Extended, masked};
use crate::fallback::{expect_fallback, expect_umbrage};
use crate::stage::*;

const VERTEX: u8 = 1;
const FRAGMENT: u8 = 2;
const PREPASS_VERTEX: u8 = 4;
const PREPASS_FRAGMENT: u8 = 8;

/// An extension with shaders of its own for the stages in `STAGES`.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Custom<const STAGES: u8> {}

fn handle(stage: u8) -> Handle<Shader> {
    Uuid::from_u128(0x7e57 << 64 | u128::from(stage)).into()
}

fn shader(stages: u8, stage: u8) -> ShaderRef {
    if stages & stage != 0 { handle(stage).into() } else { ShaderRef::Default }
}

impl<const STAGES: u8> MaterialExtension for Custom<STAGES> {
    fn vertex_shader() -> ShaderRef {
        shader(STAGES, VERTEX)
    }

    fn fragment_shader() -> ShaderRef {
        shader(STAGES, FRAGMENT)
    }

    fn prepass_vertex_shader() -> ShaderRef {
        shader(STAGES, PREPASS_VERTEX)
    }

    fn prepass_fragment_shader() -> ShaderRef {
        shader(STAGES, PREPASS_FRAGMENT)
    }
}

/// Gives the slab such an extension of `base`.
fn stage_with<const STAGES: u8>(base: StandardMaterial, sources: &[(u8, &str)]) -> Stage {
    let mut stage = Stage::with(default(), |app| {
        app.add_plugins(MaterialPlugin::<Extended<Custom<STAGES>>>::default());
    });
    for &(which, source) in sources {
        let shader = Shader::from_wgsl(source.to_owned(), format!("custom_{which}.wgsl"));
        stage.world().resource_mut::<Assets<Shader>>().insert(&handle(which), shader).unwrap();
    }
    stage.paint(stage.slab, Extended { base, extension: Custom::<STAGES> {} });
    stage
}

/// A vertex shader that moves its mesh 2 along z. `io` is the module of its pass.
fn shifting(io: &str) -> String {
    format!(
        "#import bevy_pbr::{{mesh_functions, view_transformations, {io}::{{Vertex, VertexOutput}}}}
        @vertex fn vertex(in: Vertex) -> VertexOutput {{
            var out: VertexOutput;
            out.world_position = mesh_functions::get_world_from_local(in.instance_index)
                * vec4f(in.position + vec3f(0.0, 0.0, 2.0), 1.0);
            out.position = view_transformations::position_world_to_clip(out.world_position.xyz);
        #ifdef VERTEX_OUTPUT_INSTANCE_INDEX
            out.instance_index = in.instance_index;
        #endif
            return out;
        }}"
    )
}

#[test]
fn a_mesh_that_a_prepass_shader_moves_casts_where_it_is_drawn() {
    let [main, prepass] = ["forward_io", "prepass_io"].map(shifting);
    let sources = [(VERTEX, &*main), (PREPASS_VERTEX, &*prepass)];
    let mut stage = stage_with::<{ VERTEX | PREPASS_VERTEX }>(matte(), &sources);
    let slab = stage.slab;
    stage.entity(slab).insert(Transform::from_translation(SLAB - 2.0 * Vec3::Z));
    expect_fallback(&mut stage, "moves vertices");
    stage.settings().yields_to_shaders = false;
    stage.expect_settled(false, "at rest");
    assert!(stage.status().is_active());

    stage.settings().yields_to_shaders = true;
    stage.entity(slab).insert(NotShadowCaster);
    stage.spawn(square(1.0), SLAB);
    expect_umbrage(&mut stage);
}

#[test]
fn a_hole_that_a_prepass_shader_cuts_lets_light_through() {
    let cut = "@fragment fn fragment() { discard; }";
    let mut stage = stage_with::<PREPASS_FRAGMENT>(masked(None), &[(PREPASS_FRAGMENT, cut)]);
    stage.expect_settled(false, "cut away");
    stage.settings().yields_to_shaders = false;
    expect_umbrage(&mut stage);
}

#[test]
fn the_added_prepass_hides_nothing_behind_a_mesh_that_only_the_main_pass_moves_or_cuts() {
    let cut =
        "@fragment fn fragment() -> @location(0) vec4f { if true { discard; } return vec4f(); }";
    let moved = stage_with::<VERTEX>(matte(), &[(VERTEX, &shifting("forward_io"))]);
    for mut stage in [moved, stage_with::<FRAGMENT>(matte(), &[(FRAGMENT, cut)])] {
        // Bevy too casts them whole and at rest.
        expect_umbrage(&mut stage);
        let behind = stage.light_at(SLAB);
        assert!(behind > 0.8 * stage.light_at(BESIDE), "the floor is {behind} behind the slab");
    }
}

#[test]
fn a_shader_that_reads_the_lights_flags_keeps_bevys_shadows() {
    let reading = "#import bevy_pbr::{mesh_view_bindings::lights, mesh_view_types}
        @fragment fn fragment() -> @location(0) vec4f {
            let flags = lights.directional_lights[0].flags;
            return vec4f(f32(flags & mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT));
        }";
    let mut stage = stage_with::<FRAGMENT>(matte(), &[(FRAGMENT, reading)]);
    expect_fallback(&mut stage, "maps or flags");
    assert!(stage.light_at(SLAB) > 0.9);
}

#[test]
fn a_lit_pipeline_that_is_no_materials_keeps_bevys_shadows() {
    let mut stage = Stage::new();
    let cache = stage.bevy.app.sub_app(RenderApp).world().resource::<PipelineCache>();
    let hooked = cache.pipelines().find_map(|pipeline| match &pipeline.descriptor {
        PipelineDescriptor::RenderPipelineDescriptor(it) if it.layout.len() == 5 => Some(it),
        _ => None,
    });
    let mut stock = (**hooked.unwrap()).clone();
    stock.layout.pop();
    let defs = &mut stock.fragment.as_mut().unwrap().shader_defs;
    defs.retain(|def| *def != "UMBRAGE_READS_MASK".into());
    cache.queue_render_pipeline(stock);
    expect_fallback(&mut stage, "is not a `Material`'s");
}
