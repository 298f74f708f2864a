use bevy::asset::RenderAssetUsages;
use bevy::math::Affine2;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy_umbrage::ExtensionAlphaPlugin;

use crate::stage::*;

/// An extension that changes nothing. `N` makes several types of it.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct Plain<const N: u8> {}

impl<const N: u8> MaterialExtension for Plain<N> {}

pub type Extended<const N: u8> = ExtendedMaterial<StandardMaterial, Plain<N>>;

pub fn masked(base_color_texture: Option<Handle<Image>>) -> StandardMaterial {
    StandardMaterial { base_color_texture, alpha_mode: AlphaMode::Mask(0.5), ..matte() }
}

/// White, with these alphas from left to right.
fn strip(alphas: [u8; 3]) -> Image {
    Image::new(
        wgpu::Extent3d { width: 3, ..default() },
        wgpu::TextureDimension::D2,
        alphas.map(|alpha| [255, 255, 255, alpha]).concat(),
        wgpu::TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    )
}

#[test]
fn meshes_cast_once_they_load_and_follow_their_changes() {
    let mut stage = Stage::new();
    let slab = stage.slab;
    let late = stage.world().resource::<Assets<Mesh>>().reserve_handle();
    stage.entity(slab).insert(Mesh3d(late.clone()));
    stage.expect(false, "before the mesh has loaded");
    for (offset, is_shaded) in [(0.0, true), (-2.0, false), (0.0, true)] {
        let mut mesh = square(1.0).translated_by(Vec3::Z * offset);
        // The main world loses such a mesh's vertices.
        mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
        stage.world().resource_mut::<Assets<Mesh>>().insert(&late, mesh).unwrap();
        stage.expect(is_shaded, "after the mesh has changed");
    }
    stage.entity(slab).remove::<MeshMaterial3d<StandardMaterial>>();
    stage.expect(false, "without a material");
}

#[test]
fn alpha_masks_follow_their_images_and_materials() {
    let mut stage = Stage::new();
    let image = stage.world().resource::<Assets<Image>>().reserve_handle();
    let material = stage.paint(stage.slab, masked(Some(image.clone())));
    stage.expect(false, "before the image has loaded");
    for (alphas, is_shaded) in [([0, 255, 0], true), ([255, 0, 255], false)] {
        stage.world().resource_mut::<Assets<Image>>().insert(&image, strip(alphas)).unwrap();
        stage.expect_settled(is_shaded, "after the image has changed");
    }
    let mut edit = |is_shaded, when, edit: fn(&mut StandardMaterial)| {
        let mut materials = stage.world().resource_mut::<Assets<StandardMaterial>>();
        edit(&mut materials.get_mut(&material).unwrap());
        stage.expect_settled(is_shaded, when);
    };
    edit(true, "shifted", |it| it.uv_transform = Affine2::from_translation(Vec2::X * 0.4));
    edit(false, "faded", |it| it.base_color.set_alpha(0.2));
    edit(true, "opaque", |it| it.alpha_mode = AlphaMode::Opaque);
    edit(true, "blended", |it| it.alpha_mode = AlphaMode::Blend);
    stage.settings().partial_shadows = true;
    stage.bevy.settle();
    let passed =
        (-2..=2i8).map(|step| stage.light_at(Vec3::Z * 0.1 * f32::from(step))).sum::<f32>();
    let share = passed / 5.0 / stage.light_at(BESIDE);
    assert!((0.6..0.95).contains(&share), "{share} of the light passes an alpha of 0.2");
    assert!(stage.status().is_active());
}

#[test]
fn extensions_cast_and_receive() {
    let mut stage = Stage::with(default(), |app| {
        app.add_plugins(MaterialPlugin::<Extended<0>>::default());
        app.add_plugins(MaterialPlugin::<Extended<1>>::default());
        app.add_plugins(ExtensionAlphaPlugin::<Plain<1>>::default());
    });
    let Stage { slab, floor, .. } = stage;
    stage.paint(floor, Extended::<0> { base: matte(), extension: Plain {} });
    stage.paint(slab, Extended::<0> { base: matte(), extension: Plain {} });
    stage.entity(slab).insert(Transform::from_translation(10.0 * SLAB));
    stage.expect_settled(true, "an opaque extension, out of view");
    stage.entity(slab).remove::<MeshMaterial3d<Extended<0>>>();
    stage.expect(false, "without it");

    for (alphas, is_shaded) in [([255, 0, 255], false), ([0, 255, 0], true)] {
        let image = stage.world().add_asset(strip(alphas));
        stage.paint(slab, Extended::<1> { base: masked(Some(image)), extension: Plain {} });
        stage.entity(slab).insert(Transform::from_translation(SLAB));
        stage.expect_settled(is_shaded, "a masked extension");
    }
    assert!(stage.status().is_active());
}
