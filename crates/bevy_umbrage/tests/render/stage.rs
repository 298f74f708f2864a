//! A white floor seen from above, a light, and a slab between them.

use bevy::diagnostic::{DiagnosticPath, DiagnosticsStore};
use bevy::pbr::ShadowView;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{PipelineCache, PipelineDescriptor};
use bevy::render::settings::WgpuSettings;
use bevy::shader::{ShaderCache, ShaderDefVal};
use bevy_umbrage::{UmbrageDiagnosticsPlugin, UmbragePlugin, UmbrageSettings, UmbrageStatus};

use crate::headless::Headless;

pub const SIZE: UVec2 = UVec2::splat(96);
/// The slab's centre. It is 1 wide.
pub const SLAB: Vec3 = vec3(-2.0, 2.0, 0.0);
/// A lamp here, like the sun, puts the slab's shadow on the origin.
pub const LAMP: Vec3 = vec3(-4.0, 4.0, 0.0);
/// On the floor, under the slab's shadow and beside it.
pub const SHADED: Vec3 = Vec3::ZERO;
pub const BESIDE: Vec3 = vec3(0.0, 0.0, 2.0);

pub struct Stage {
    pub bevy: Headless,
    pub camera: Entity,
    pub floor: Entity,
    pub slab: Entity,
    pub sun: Entity,
}

impl Stage {
    pub fn new() -> Self {
        Self::with(default(), |_| {})
    }

    pub fn with(wgpu: WgpuSettings, configure: impl FnOnce(&mut App)) -> Self {
        let mut bevy = Headless::new(SIZE, wgpu, |app| {
            app.add_plugins((UmbragePlugin::default(), UmbrageDiagnosticsPlugin))
                .insert_resource(GlobalAmbientLight::NONE)
                .insert_resource(ClearColor(Color::BLACK));
            configure(app);
        });
        let above = Transform::from_xyz(0.0, 9.0, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z);
        let camera = bevy.spawn_camera().insert(above).id();
        let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
        let sun = bevy.app.world_mut().spawn((sun, at_lamp())).id();
        let unset = Entity::PLACEHOLDER;
        let mut stage = Self { bevy, camera, floor: unset, slab: unset, sun };
        stage.floor = stage.spawn(square(20.0), Vec3::ZERO);
        stage.slab = stage.spawn(square(1.0), SLAB);
        stage.bevy.settle();
        stage
    }

    pub fn world(&mut self) -> &mut World {
        self.bevy.app.world_mut()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    pub fn settings(&mut self) -> Mut<'_, UmbrageSettings> {
        self.world().resource_mut()
    }

    pub fn spawn(&mut self, mesh: Mesh, position: Vec3) -> Entity {
        let entity = self.world().spawn(Transform::from_translation(position)).id();
        self.shape(entity, mesh);
        self.paint(entity, matte());
        entity
    }

    pub fn shape(&mut self, entity: Entity, mesh: Mesh) -> Handle<Mesh> {
        let mesh = self.world().add_asset(mesh);
        self.entity(entity).insert(Mesh3d(mesh.clone()));
        mesh
    }

    pub fn paint<M: Material>(&mut self, entity: Entity, material: M) -> Handle<M> {
        let material = self.world().add_asset(material);
        let mut entity = self.entity(entity);
        entity
            .remove::<MeshMaterial3d<StandardMaterial>>()
            .insert(MeshMaterial3d(material.clone()));
        material
    }

    /// The last frame's linear red where a camera sees a point.
    pub fn seen_by(&self, camera: Entity, point: Vec3) -> f32 {
        let camera = self.bevy.app.world().entity(camera);
        let (camera, eye) = camera.components::<(&Camera, &GlobalTransform)>();
        let pixel = camera.world_to_viewport(eye, point).expect("it is in view").as_uvec2();
        let [red, ..] = self.bevy.picture()[(pixel.x, pixel.y)].0;
        Color::srgb_u8(red, 0, 0).to_linear().red
    }

    pub fn light_at(&self, point: Vec3) -> f32 {
        self.seen_by(self.camera, point)
    }

    /// Draws one frame, and checks it as `check` does.
    #[track_caller]
    pub fn expect(&mut self, is_shaded: bool, when: &str) {
        self.bevy.step();
        self.check(is_shaded, when);
    }

    /// The same once Bevy has built the pipelines that a change needs.
    #[track_caller]
    pub fn expect_settled(&mut self, is_shaded: bool, when: &str) {
        self.bevy.settle();
        self.check(is_shaded, when);
    }

    /// Checks that the floor is lit beside the shadow's place, and whether it is dark there.
    #[track_caller]
    fn check(&mut self, is_shaded: bool, when: &str) {
        let (under, beside) = (self.light_at(SHADED), self.light_at(BESIDE));
        assert!(beside > 0.05, "{when}: the floor is dark ({beside})");
        let is_right = if is_shaded { under < 0.05 * beside } else { under > 0.8 * beside };
        assert!(is_right, "{when}: {under} under the slab and {beside} beside it");
        let draws_maps = self.bevy_maps() > 0;
        assert!(!(self.status().is_active() && draws_maps), "{when}: Bevy draws maps too");
    }

    /// Composes every fragment shader again with the checks that Bevy makes only in debug builds.
    pub fn validate_shaders(&self) {
        let world = self.bevy.app.sub_app(RenderApp).world();
        let (features, limits) = (self.bevy.device().features(), self.bevy.device().limits());
        let mut cache =
            ShaderCache::new((), features, wgpu::DownlevelFlags::all(), |_, _, _| Ok(()));
        cache.composer.validate = true;
        let name = "AVAILABLE_STORAGE_BUFFER_BINDINGS".into();
        let bindings = ShaderDefVal::UInt(name, limits.max_storage_buffers_per_shader_stage);
        for (id, shader) in self.bevy.app.world().resource::<Assets<Shader>>().iter() {
            let mut shader = shader.clone();
            shader.shader_defs.push(bindings.clone());
            cache.set_shader(id, shader);
        }
        for pipeline in world.resource::<PipelineCache>().pipelines() {
            if let PipelineDescriptor::RenderPipelineDescriptor(pipeline) = &pipeline.descriptor
                && let Some(fragment) = &pipeline.fragment
                && let Err(error) = cache.get(0, fragment.shader.id(), &fragment.shader_defs)
            {
                panic!("{:?}: {error:?}", pipeline.label);
            }
        }
    }

    pub fn status(&self) -> UmbrageStatus {
        self.bevy.app.world().resource::<UmbrageStatus>().clone()
    }

    /// How many maps Bevy draws.
    pub fn bevy_maps(&mut self) -> usize {
        let world = self.bevy.app.sub_app_mut(RenderApp).world_mut();
        world.query::<&ShadowView>().iter(world).count()
    }

    pub fn diagnostic(&self, path: &DiagnosticPath) -> f64 {
        let store = self.bevy.app.world().resource::<DiagnosticsStore>();
        store.get_measurement(path).expect("it has been measured").value
    }
}

pub fn at_lamp() -> Transform {
    Transform::from_translation(LAMP).looking_at(Vec3::ZERO, Vec3::Y)
}

pub fn square(side: f32) -> Mesh {
    Plane3d::default().mesh().size(side, side).into()
}

pub fn matte() -> StandardMaterial {
    StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() }
}
