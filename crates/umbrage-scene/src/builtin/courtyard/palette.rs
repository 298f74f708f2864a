//! The courtyard's materials, and the textures that are painted for them.

use glam::{IVec2, Vec2, Vec3, Vec4, vec2, vec3};

use crate::{
    AlphaMode, Image, Material, Scene, Texture,
    builtin::{paint, random::Random},
};

/// Indices into the scene's materials.
#[derive(Clone, Copy)]
pub(super) struct Palette {
    pub paving: usize,
    pub stone: usize,
    pub stucco: usize,
    pub ochre: usize,
    pub terracotta: usize,
    pub glaze: usize,
    pub wood: usize,
    pub shutter: usize,
    pub iron: usize,
    pub dark: usize,
    pub water: usize,
    pub grass: usize,
    pub leaves: usize,
    pub blossom: usize,
    pub orange: usize,
    pub cloth: usize,
}

impl Palette {
    pub fn new(scene: &mut Scene) -> Self {
        let mut texture =
            |image| Some(Texture { image: scene.add_image(image), ..Texture::default() });
        let mottle = texture(picture(128, |uv| Vec3::splat(0.86 + 0.14 * clouds(uv)).extend(1.0)));
        let tiles = texture(picture(512, paving));
        let leaves = texture(sprig(|_, shade| vec3(0.45, 0.56, 0.27) * shade));
        let blossom = texture(sprig(|leaf, shade| match leaf % 4 {
            0 => vec3(0.4, 0.52, 0.22) * shade,
            _ => vec3(0.85, 0.36, 0.5) * shade,
        }));

        let mottled = |srgb| Material { base_color_texture: mottle, ..paint(srgb) };
        let glossy = |srgb, roughness| Material { roughness, ..paint(srgb) };
        let two_sided = Material { double_sided: true, ..Material::default() };
        // The glow stands in for the light that comes through a leaf.
        let foliage = |base_color_texture, emissive| Material {
            base_color_texture,
            emissive,
            alpha_mode: AlphaMode::Mask { cutoff: 0.5 },
            roughness: 0.7,
            ..two_sided
        };
        let mut add = |material| scene.add_material(material);
        Self {
            paving: add(Material { base_color_texture: tiles, ..Material::default() }),
            stone: add(mottled([0.93, 0.87, 0.76])),
            stucco: add(mottled([0.96, 0.86, 0.7])),
            ochre: add(mottled([0.9, 0.62, 0.4])),
            terracotta: add(mottled([0.78, 0.44, 0.29])),
            glaze: add(glossy([0.24, 0.42, 0.56], 0.3)),
            wood: add(mottled([0.5, 0.36, 0.25])),
            shutter: add(paint([0.27, 0.47, 0.47])),
            iron: add(glossy([0.14, 0.13, 0.13], 0.5)),
            dark: add(paint([0.2, 0.16, 0.14])),
            water: add(glossy([0.36, 0.58, 0.58], 0.15)),
            grass: add(mottled([0.5, 0.56, 0.3])),
            leaves: add(foliage(leaves, vec3(0.012, 0.02, 0.003))),
            blossom: add(foliage(blossom, vec3(0.03, 0.005, 0.012))),
            orange: add(glossy([0.98, 0.56, 0.1], 0.5)),
            cloth: add(two_sided),
        }
    }
}

/// A square image from sRGB colour and alpha at each texel's centre.
fn picture(size: u32, color_at: impl Fn(Vec2) -> Vec4) -> Image {
    Image::from_fn(size, size, |x, y| {
        let color = color_at((vec2(x as f32, y as f32) + 0.5) / size as f32);
        image::Rgba((color * 255.0).round().to_array().map(|channel| channel as u8))
    })
}

/// A value from 0 to 1 for each cell of a lattice that repeats.
fn cell_value(cell: IVec2, period: i32) -> f32 {
    let cell = cell.rem_euclid(IVec2::splat(period));
    Random::new((cell.x + period * (cell.y + period)) as u32).between(0.0, 1.0)
}

/// Value noise from 0 to 1 that tiles the unit square.
fn clouds(uv: Vec2) -> f32 {
    let octave = |period: i32| {
        let (cell, within) = ((uv * period as f32).as_ivec2(), (uv * period as f32).fract());
        let ease = within * within * (3.0 - 2.0 * within);
        let row = |cell| {
            cell_value(cell, period) * (1.0 - ease.x) + cell_value(cell + IVec2::X, period) * ease.x
        };
        row(cell) * (1.0 - ease.y) + row(cell + IVec2::Y) * ease.y
    };
    0.4 * octave(4) + 0.35 * octave(13) + 0.25 * octave(47)
}

/// Pale octagonal flags, with a small terracotta tile where four of them meet.
fn paving(uv: Vec2) -> Vec4 {
    const FLAGS: i32 = 4;
    const INSET_REACH: f32 = 0.15;
    let at = uv * FLAGS as f32;
    let to_edges = (at - at.round()).abs();
    let past_inset = (to_edges.element_sum() - INSET_REACH) / 2_f32.sqrt();
    let (color, to_joint) = if past_inset < 0.0 {
        (vec3(0.78, 0.6, 0.47), -past_inset)
    } else {
        let shade = cell_value(at.as_ivec2(), FLAGS);
        let flag = vec3(0.86, 0.79, 0.69).lerp(vec3(0.8, 0.7, 0.59), shade);
        (flag, to_edges.min_element().min(past_inset))
    };
    let jointed = vec3(0.64, 0.57, 0.49).lerp(color, (to_joint / 0.014).min(1.0));
    (jointed * (0.92 + 0.08 * clouds(uv))).extend(1.0)
}

/// A stalk that rises from the bottom edge with pointed leaves along it, and holes in between.
/// Colour fills the holes too, so that filtering leaves no dark fringe.
fn sprig(color_of: impl Fn(usize, f32) -> Vec3) -> Image {
    const SIZE: u32 = 128;
    const LEAF_LENGTH: f32 = 0.4;
    const LEAF_HALF_WIDTH: f32 = 0.075;
    let mut random = Random::new(7);
    let leaves: [(Vec2, Vec2, f32); 9] = std::array::from_fn(|leaf| {
        let side = if leaf == 8 { 0.0 } else { [-1.0, 1.0][leaf % 2] };
        let lean_rad = side * (1.25 - 0.08 * leaf as f32) + random.between(-0.12, 0.12);
        let root = vec2(0.5, 0.93 - 0.063 * leaf as f32);
        (root, vec2(lean_rad.sin(), -lean_rad.cos()), random.between(0.8, 1.1))
    });
    picture(SIZE, |uv| {
        let stalk = (0.008 - (uv.x - 0.5).abs()).min(uv.y - 0.4);
        let (mut inside, mut color) = (stalk, color_of(0, 0.8));
        for (leaf, &(root, heading, shade)) in leaves.iter().enumerate() {
            let along = (uv - root).dot(heading) / LEAF_LENGTH;
            let across = (uv - root).perp_dot(heading);
            let in_leaf = 4.0 * LEAF_HALF_WIDTH * along * (1.0 - along) - across.abs();
            if in_leaf > inside {
                let fold = if across > 0.0 { 1.0 } else { 0.9 };
                (inside, color) = (in_leaf, color_of(leaf, shade * fold));
            }
        }
        color.extend(0.5 + inside * SIZE as f32)
    })
}
