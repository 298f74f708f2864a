//! A scene that is edited at random. Two made from one seed get the same edits.

use std::ops::Range;

use glam::{DMat4, DQuat, DVec3, dvec3};
use umbrage::{
    Caster, CasterId, Config, Cutout, CutoutId, Filter, Hero, HostBuffer, Light, LightId,
    LightKind, Mesh, MeshId, Pose, Proxy, Quality, Shadows, Skin,
};

use crate::host::{Camera, Shape, Stage, gpu};

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn within(&mut self, range: Range<f64>) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        let share = ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64;
        range.start + share * (range.end - range.start)
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.within(0.0..end as f64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn vector(&mut self, reach: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.within(-reach..reach)))
    }

    fn rotation(&mut self) -> DQuat {
        DQuat::from_scaled_axis(self.vector(0.7))
    }

    /// Somewhere over the ground in view, sometimes mirrored.
    fn placement(&mut self) -> DMat4 {
        let place = self.vector(1.0) * dvec3(4.0, 0.7, 3.0) + 1.8 * DVec3::Y;
        let scale = self.within(0.6..1.4) * dvec3(self.pick(&[1.0, 1.0, -1.0]), 1.0, 1.0);
        DMat4::from_scale_rotation_translation(scale, self.rotation(), place)
    }

    fn shape(&mut self) -> Shape {
        match self.below(3) {
            0 => Shape::card(self.vector(0.3), self.within(1.0..2.0)),
            1 => Shape::cuboid(self.vector(0.3), self.vector(0.4) + 1.0),
            _ => Shape::sphere(self.vector(0.3), self.within(0.5..0.9), 8),
        }
    }

    fn sun(&mut self) -> Light {
        Light::directional(self.vector(0.6).with_y(-1.0))
    }

    fn lamp(&mut self) -> Light {
        let position = self.vector(3.0).with_y(self.within(4.0..7.0));
        let direction = self.vector(1.0) - position;
        let mut lamp = match self.below(5) {
            0 => Light::point(position),
            1 => Light::spot(position, direction, self.within(0.5..0.78)),
            2 => Light::spot(position, direction, self.within(0.8..2.5)),
            3 => Light::rectangle(position, direction, [1.0, 0.5]),
            _ => Light::disc(position, direction, 0.3),
        };
        lamp.range = self.pick(&[None, Some(9.0), Some(30.0)]);
        lamp
    }
}

#[derive(Clone, Copy)]
pub struct Edit {
    pub name: &'static str,
    pub apply: fn(&mut World),
}

macro_rules! edits {
    ($($method:ident),* $(,)?) => {
        &[$(Edit { name: stringify!($method), apply: World::$method }),*]
    };
}

/// Edits that can change a shadow.
pub const VISIBLE_EDITS: &[Edit] = edits![
    add_caster,
    remove_caster,
    move_caster,
    nudge_caster,
    teleport_caster,
    hide_or_show_caster,
    change_caster_layers,
    change_caster_bias,
    swap_mesh,
    replace_mesh,
    swap_cutout,
    replace_cutout,
    change_proxy,
    pose_skin,
    pose_morph,
    write_vertices,
    write_instances,
    change_sway,
    blow_wind,
    change_radius_cutoff,
    change_distance_cutoff,
    change_hero,
    add_or_remove_sun,
    add_or_remove_lamp,
    turn_sun,
    move_lamp,
    change_light_layers,
    switch_lamp,
    change_detail_bias,
    change_filter,
    change_sun_distance,
    change_budget,
    walk,
    cut_to_another_camera,
];

/// Edits that leave the shadows as they were, or all but.
pub const QUIET_EDITS: &[Edit] =
    edits![invalidate_region, invalidate_all, switch_off_for_a_frame, toggle_frozen_sway];

/// It compiles shaders, which takes too long to do often.
pub const SWAY_SHADER_EDITS: &[Edit] = edits![change_sway_shader];

/// The corners of the mesh that the host writes.
const SHEET_CORNERS: usize = 4;
const MOST_INSTANCES: usize = 5;

pub struct World {
    pub stage: Stage,
    /// The first sun and the first lamp are never removed.
    pub suns: Vec<LightId>,
    pub lamps: Vec<LightId>,
    pub casters: Vec<CasterId>,
    random: Random,
    meshes: [MeshId; 3],
    proxy: MeshId,
    cutouts: [CutoutId; 2],
    puppet: CasterId,
    sheet: CasterId,
    sheet_vertices: wgpu::Buffer,
    flock: CasterId,
    flock_transforms: wgpu::Buffer,
    flag: CasterId,
    sway_shaders: u32,
}

/// Gives a shape texture coordinates, so that any caster can take a cutout.
fn textured<T>(shape: &Shape, with: impl FnOnce(Mesh) -> T) -> T {
    let positions = shape.positions();
    let uvs: Vec<_> = positions.iter().map(|[x, _, z]| [*x / 2.0, *z / 2.0]).collect();
    let mut mesh = Mesh::new(&positions, &shape.indices);
    mesh.uvs = Some(&uvs);
    with(mesh)
}

fn add_puppet_mesh(shadows: &mut Shadows) -> MeshId {
    let card = Shape::card(DVec3::ZERO, 1.5);
    let positions = card.positions();
    let mut mesh = Mesh::new(&positions, &card.indices);
    let weights = [0.0, 0.3, 0.7, 1.0].map(|second| [1.0 - second, second, 0.0, 0.0]);
    mesh.skin = Some(Skin { joints: &[[0, 1, 0, 0]; 4], weights: &weights });
    mesh.morph_targets = &[&[[-2.0, 0.0, 0.0], [0.0; 3], [0.0; 3], [1.0, 0.5, 2.0]]];
    shadows.add_mesh(mesh).unwrap()
}

impl World {
    pub fn new(seed: u64, config: Config) -> Self {
        let mut random = Random(seed);
        let (mut stage, sun) = Stage::sunlit(config);
        stage.camera = Camera { air_distance: Some(14.0), ..Camera::new([96, 72]) };
        stage.show(&Shape::cuboid([-2.0, 0.5, -1.0], [1.5, 1.0, 1.5]));

        let shadows = &mut stage.shadows;
        let lamp = shadows.add_light(Light::point([1.0, 6.0, 1.0])).unwrap();
        let [first, second, third, proxy] =
            [(); 4].map(|()| textured(&random.shape(), |mesh| shadows.add_mesh(mesh).unwrap()));
        let cutouts = [[255, 0, 0, 255], [0, 255, 255, 255]]
            .map(|alpha| shadows.add_cutout(Cutout::from_bytes([2, 2], &alpha)).unwrap());
        let puppet_mesh = add_puppet_mesh(shadows);
        let card = stage.add_mesh(&Shape::card(DVec3::ZERO, 1.5));
        let [puppet, sheet, flock, flag] =
            [puppet_mesh, card, card, card].map(|mesh| stage.place(mesh, random.placement()));
        stage.edit_caster(flag, |caster| (caster.sway, caster.sway_phase) = (0.5, 0.5));

        let mut world = Self {
            stage,
            suns: vec![sun],
            lamps: vec![lamp],
            casters: vec![],
            random,
            meshes: [first, second, third],
            proxy,
            cutouts,
            puppet,
            sheet,
            sheet_vertices: gpu().storage(&[[0f32; 3]; SHEET_CORNERS]),
            flock,
            flock_transforms: gpu().storage(&[glam::Mat4::IDENTITY; MOST_INSTANCES]),
            flag,
            sway_shaders: 0,
        };
        (0..6).for_each(|_| world.add_caster());
        world.change_sway_shader();
        world
    }

    fn edit_any_caster(&mut self, edit: impl FnOnce(&mut Caster, &mut Random)) {
        let special = [self.puppet, self.sheet, self.flock, self.flag];
        let id = self.random.pick(&[&self.casters[..], &special].concat());
        self.stage.edit_caster(id, |caster| edit(caster, &mut self.random));
    }

    fn add_caster(&mut self) {
        let mut caster = Caster::new(self.random.pick(&self.meshes), self.random.placement());
        caster.cutout = self.random.one_in(2).then(|| self.random.pick(&self.cutouts));
        self.casters.push(self.stage.shadows.add_caster(caster).unwrap());
    }

    fn remove_caster(&mut self) {
        if self.casters.len() > 3 {
            let id = self.casters.swap_remove(self.random.below(self.casters.len()));
            self.stage.shadows.remove_caster(id).unwrap();
        }
    }

    pub fn move_caster(&mut self) {
        self.edit_any_caster(|caster, random| {
            caster.world_from_local = random.placement().to_cols_array_2d();
        });
    }

    fn nudge_caster(&mut self) {
        self.edit_any_caster(|caster, random| {
            caster.world_from_local[3][0] += random.within(-0.1..0.1);
        });
    }

    /// Far enough to change the bounds of the whole scene.
    fn teleport_caster(&mut self) {
        let away = DMat4::from_translation(self.random.vector(500.0));
        let id = self.random.pick(&self.casters);
        self.stage.shadows.set_transform(id, away).unwrap();
    }

    fn hide_or_show_caster(&mut self) {
        self.edit_any_caster(|caster, random| caster.casts = !caster.casts || random.one_in(2));
    }

    fn change_caster_layers(&mut self) {
        self.edit_any_caster(|caster, random| caster.layers = random.pick(&[0, 1, 2, 3, 3]));
    }

    fn change_caster_bias(&mut self) {
        self.edit_any_caster(|caster, random| {
            caster.bias_texels = random.pick(&[0.0, -4.0, 2.0, 64.0]);
        });
    }

    fn swap_mesh(&mut self) {
        let (id, mesh) = (self.random.pick(&self.casters), self.random.pick(&self.meshes));
        self.stage.edit_caster(id, |caster| caster.mesh = mesh);
    }

    fn replace_mesh(&mut self) {
        let id = if self.random.one_in(4) { self.proxy } else { self.random.pick(&self.meshes) };
        textured(&self.random.shape(), |mesh| self.stage.shadows.set_mesh(id, mesh).unwrap());
    }

    fn swap_cutout(&mut self) {
        let id = self.random.pick(&self.casters);
        let cutout = self.random.pick(&[None, Some(self.cutouts[0]), Some(self.cutouts[1])]);
        self.stage.edit_caster(id, |caster| caster.cutout = cutout);
    }

    fn replace_cutout(&mut self) {
        let alpha = [(); 16].map(|()| self.random.below(256) as u8);
        let image = gpu().image([4, 4], &alpha.map(|alpha| [0, 0, 0, alpha]));
        let mut cutout = match self.random.one_in(2) {
            true => Cutout::from_bytes([4, 4], &alpha),
            false => Cutout::from_texture(&image, 3),
        };
        cutout.cutoff = self.random.within(0.3..0.7) as f32;
        self.stage.shadows.set_cutout(self.random.pick(&self.cutouts), cutout).unwrap();
    }

    fn change_proxy(&mut self) {
        let proxy = Proxy { mesh: self.proxy, error: self.random.pick(&[0.0, 0.3]) };
        let proxy = self.random.one_in(2).then_some(proxy);
        self.stage.shadows.set_proxy(self.random.pick(&self.meshes), proxy).unwrap();
    }

    fn pose_skin(&mut self) {
        let joints = [(); 2].map(|()| {
            let joint =
                DMat4::from_rotation_translation(self.random.rotation(), self.random.vector(1.0));
            joint.as_mat4().to_cols_array_2d()
        });
        let pose = Pose { joints: &joints, morph_weights: self.random.pick(&[&[][..], &[0.5]]) };
        let pose = if self.random.one_in(5) { Pose::default() } else { pose };
        self.stage.shadows.set_pose(self.puppet, pose).unwrap();
    }

    fn pose_morph(&mut self) {
        let morph_weights = &[self.random.within(-0.5..1.0) as f32];
        self.stage.shadows.set_pose(self.puppet, Pose { joints: &[], morph_weights }).unwrap();
    }

    fn write_vertices(&mut self) {
        let sheet = Shape::card(self.random.vector(1.0), 1.5);
        let sheet = sheet.mapped(|point| point + self.random.vector(0.4));
        let buffer = &self.sheet_vertices;
        gpu().queue.write_buffer(buffer, 0, bytemuck::cast_slice(&sheet.positions()));
        let host = HostBuffer { buffer, offset_bytes: 0, stride_bytes: 12, bounds: sheet.bounds() };
        self.stage.shadows.set_vertices(self.sheet, host).unwrap();
    }

    /// Moves one instance, and may change how many there are.
    fn write_instances(&mut self) {
        let count = 1 + self.random.below(MOST_INSTANCES);
        let transform = DMat4::from_translation(self.random.vector(2.0) * dvec3(1.0, 0.2, 1.0));
        let (buffer, offset) = (&self.flock_transforms, 64 * self.random.below(count) as u64);
        gpu().queue.write_buffer(buffer, offset, bytemuck::bytes_of(&transform.as_mat4()));
        let bounds = [[-3.0, -0.5, -3.0], [3.0, 0.5, 3.0]];
        let host = HostBuffer { buffer, offset_bytes: 0, stride_bytes: 64, bounds };
        self.stage.shadows.set_instances(self.flock, host, count as u32).unwrap();
    }

    /// The smaller sways are frozen on some levels.
    fn change_sway(&mut self) {
        self.edit_any_caster(|caster, random| {
            caster.sway = random.pick(&[0.0, 0.02, 0.1, 0.5]);
            caster.sway_phase = caster.sway;
        });
    }

    fn blow_wind(&mut self) {
        let time = self.random.within(0.0..6.0) as f32;
        self.stage.shadows.set_sway_parameters([[time; 4]; 4]).unwrap();
    }

    /// Each caster has its sway as its phase, which keeps the shader within what was declared.
    fn change_sway_shader(&mut self) {
        self.sway_shaders += 1;
        let direction = ["vec3f(1, 0, 0)", "vec3f(0, 0.6, 0.8)"][self.sway_shaders as usize % 2];
        let wgsl = format!(
            "fn umbrage_displace(vertex: UmbrageVertex) -> vec3f {{
                let wave = sin(vertex.parameters[0].x + vertex.position.z + vertex.world_position.x);
                return {direction} * vertex.phase * wave;
            }}"
        );
        self.stage.shadows.set_sway_shader(Some(&wgsl)).unwrap();
    }

    fn change_radius_cutoff(&mut self) {
        let radius_px = self.random.pick(&[0.0, 0.0, 7.0, 10.0]);
        self.stage.configure(|config| config.cutoff_radius_px = radius_px);
    }

    fn change_distance_cutoff(&mut self) {
        let distance = self.random.pick(&[None, None, Some(8.0), Some(10.0)]);
        self.stage.configure(|config| config.cutoff_distance = distance);
    }

    fn change_hero(&mut self) {
        let mut hero = Hero::new(self.random.pick(&self.casters));
        (hero.padding, hero.level_bias) = (1.0, self.random.pick(&[1, 2]));
        self.stage.shadows.set_hero((!self.random.one_in(3)).then_some(hero)).unwrap();
    }

    fn add_or_remove_sun(&mut self) {
        let shadows = &mut self.stage.shadows;
        match self.suns.len() {
            1 => self.suns.push(shadows.add_light(self.random.sun()).unwrap()),
            _ => shadows.remove_light(self.suns.remove(1)).unwrap(),
        }
    }

    fn add_or_remove_lamp(&mut self) {
        let shadows = &mut self.stage.shadows;
        if self.lamps.len() > 1 + self.random.below(2) {
            shadows.remove_light(self.lamps.remove(1)).unwrap();
        } else {
            self.lamps.push(shadows.add_light(self.random.lamp()).unwrap());
        }
    }

    fn turn_sun(&mut self) {
        let turn = self.random.pick(&[0.0003, 0.1]);
        let turn = self.random.vector(turn).with_y(0.0);
        self.stage.edit_light(self.random.pick(&self.suns), |sun| {
            if let LightKind::Directional { direction } = &mut sun.kind {
                *direction = (DVec3::from(*direction) + turn).into();
            }
        });
    }

    fn move_lamp(&mut self) {
        let id = self.random.pick(&self.lamps);
        self.stage.shadows.set_light(id, self.random.lamp()).unwrap();
    }

    fn change_light_layers(&mut self) {
        let id = self.random.pick(&self.lights());
        self.stage.edit_light(id, |light| light.layers = self.random.pick(&[0, 1, 2, 3, 3, 3]));
    }

    fn switch_lamp(&mut self) {
        self.stage.edit_light(self.random.pick(&self.lamps), |lamp| {
            lamp.casts = !lamp.casts || self.random.one_in(2);
        });
    }

    fn change_detail_bias(&mut self) {
        let bias = self.random.pick(&[-1.0, 0.0, 0.0, 0.5, 1.0]);
        self.stage.configure(|config| config.detail_bias = Some(bias));
    }

    fn change_filter(&mut self) {
        let filter = self.random.pick(&[Filter::Hard, Filter::Poisson, Filter::Poisson]);
        let radius = self.random.pick(&[1.0, 1.5, 1.5, 4.0]);
        self.stage.configure(|config| {
            (config.filter, config.filter_radius_texels) = (Some(filter), radius);
        });
    }

    fn change_sun_distance(&mut self) {
        let distance = self.random.pick(&[None, None, Some(10.0)]);
        self.stage.configure(|config| config.sun_distance = distance);
    }

    /// These give pages of 32, 64 and 128 texels, and the smallest overflows.
    fn change_budget(&mut self) {
        let mib = self.random.pick(&[1, 1, 2, 8]);
        self.stage.configure(|config| config.budget_mib = Some(mib));
    }

    pub fn walk(&mut self) {
        self.stage.camera = self.stage.camera.moved(self.random.vector(0.3));
    }

    fn cut_to_another_camera(&mut self) {
        let turn = DQuat::from_rotation_y(self.random.within(0.0..6.3));
        let eye = turn * dvec3(0.0, self.random.within(4.0..9.0), self.random.within(4.0..8.0));
        self.stage.camera = self.stage.camera.looking(eye, self.random.vector(2.0).with_y(0.0));
    }

    fn invalidate_region(&mut self) {
        let centre = self.random.vector(3.0);
        self.stage.shadows.invalidate_region(centre - 1.0, centre + 1.0).unwrap();
    }

    fn invalidate_all(&mut self) {
        self.stage.shadows.invalidate_all();
    }

    fn switch_off_for_a_frame(&mut self) {
        self.stage.configure(|config| config.quality = Quality::Off);
        self.move_caster();
        self.stage.frame();
        self.stage.configure(|config| config.quality = Quality::High);
    }

    fn toggle_frozen_sway(&mut self) {
        self.stage.configure(|config| config.freeze_small_sway ^= true);
    }

    pub fn lights(&self) -> Vec<LightId> {
        [&self.suns[..], &self.lamps].concat()
    }

    /// Undoes the edits that hide casters or lights, so that the next ones have something to change.
    pub fn reveal(&mut self) {
        let special = [self.puppet, self.sheet, self.flock, self.flag];
        for &id in self.casters.iter().chain(&special) {
            self.stage.edit_caster(id, |caster| {
                (caster.casts, caster.layers, caster.bias_texels) = (true, u32::MAX, 0.0);
                if caster.world_from_local[3][..3].iter().any(|place| place.abs() > 10.0) {
                    caster.world_from_local = self.random.placement().to_cols_array_2d();
                }
            });
        }
        for id in self.lights() {
            self.stage.edit_light(id, |light| (light.casts, light.layers) = (true, u32::MAX));
        }
        self.stage.edit_caster(self.flag, |flag| (flag.sway, flag.sway_phase) = (0.5, 0.5));
        self.stage.configure(|config| {
            (config.cutoff_radius_px, config.cutoff_distance) = (0.0, None);
        });
    }
}
