//! The prepasses that the plugin adds to cameras, and the materials that must stay out of them.

use std::marker::PhantomData;

use bevy::core_pipeline::prepass::{
    DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass,
};
use bevy::light::SimulationLightSystems;
use bevy::material::MaterialProperties;
use bevy::pbr::{
    MaterialFragmentShader, MaterialVertexShader, PrepassFragmentShader, PrepassVertexShader,
};
use bevy::prelude::*;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};

use crate::UmbrageSettings;
use crate::shaders::{ShaderHabits, own_shader};
use crate::status::{self, UmbrageStatus};

/// Whether the app asked for a prepass itself. If so, its materials were written with one in mind.
#[derive(Resource, ExtractResource, Clone, Copy, Default, PartialEq)]
pub struct AppPrepass(bool);

/// Marks a camera whose prepass `P` is the plugin's.
#[derive(Component, Default)]
struct Lent<P>(PhantomData<P>);

pub fn plugin(app: &mut App) {
    let is_active = |status: Res<UmbrageStatus>| status.is_active();
    let wants_normals = |settings: Res<UmbrageSettings>| settings.smooth_terminators;
    let has_news = resource_changed::<AppPrepass>.or_eager(resource_changed::<ShaderHabits>);
    app.init_resource::<AppPrepass>()
        .add_plugins(ExtractResourcePlugin::<AppPrepass>::default())
        // Bevy then chooses each mesh's passes and pipelines again.
        .add_systems(PreUpdate, (survey, status::touch::<Mesh3d>.run_if(has_news)).chain())
        .add_systems(
            PostUpdate,
            (lend::<DepthPrepass>, lend::<NormalPrepass>.run_if(wants_normals))
                .run_if(is_active)
                .after(status::decide)
                .before(SimulationLightSystems::CheckLightVisibility),
        );
}

fn lend<P: Component + Default>(
    mut commands: Commands,
    cameras: Query<Entity, (With<Camera3d>, Without<P>)>,
) {
    for camera in &cameras {
        commands.entity(camera).try_insert((P::default(), Lent::<P>::default()));
    }
}

type Own<P> = (With<P>, Without<Lent<P>>);
type HasOwn =
    Or<(Own<DepthPrepass>, Own<NormalPrepass>, With<MotionVectorPrepass>, With<DeferredPrepass>)>;

fn survey(cameras: Query<(), (With<Camera3d>, HasOwn)>, mut prepass: ResMut<AppPrepass>) {
    prepass.set_if_neq(AppPrepass(!cameras.is_empty()));
}

impl AppPrepass {
    /// Whether the plugin's prepass might draw a surface that the material's main pass does not, and so
    /// hide what lies behind it.
    pub fn would_misdraw(self, material: &MaterialProperties, habits: &ShaderHabits) -> bool {
        let moves = own_shader(material, MaterialVertexShader).is_some()
            && own_shader(material, PrepassVertexShader).is_none();
        let cuts = own_shader(material, MaterialFragmentShader).is_some_and(|shader| {
            material.alpha_mode != AlphaMode::Opaque || habits.of(shader).shapes_depth
        });
        // Bevy runs a prepass's fragment shader only for a material that is not opaque.
        let cuts_alike = material.alpha_mode != AlphaMode::Opaque
            && own_shader(material, PrepassFragmentShader).is_some();
        !self.0 && (moves || cuts && !cuts_alike)
    }
}
