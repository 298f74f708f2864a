use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;

use crate::stage::*;

/// An extension that changes nothing.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct Plain {}

impl MaterialExtension for Plain {}

/// The same, in a bind group that materials share where the device allows.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
#[bindless(index_table(range(50..52), binding(100)))]
struct Bindless {
    #[texture(50)]
    #[sampler(51)]
    image: Option<Handle<Image>>,
}

impl MaterialExtension for Bindless {}

pub type Extended<E> = ExtendedMaterial<StandardMaterial, E>;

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
        app.add_plugins(MaterialPlugin::<Extended<Plain>>::default());
    });
    let Stage { slab, floor, .. } = stage;
    stage.paint(floor, Extended { base: matte(), extension: Plain {} });
    stage.paint(slab, Extended { base: matte(), extension: Plain {} });
    stage.entity(slab).insert(Transform::from_translation(10.0 * SLAB));
    stage.expect_settled(true, "an opaque extension, out of view");
    stage.entity(slab).remove::<MeshMaterial3d<Extended<Plain>>>();
    stage.expect(false, "without it");
    assert!(stage.status().is_active());
}

/// Gives the slab second coordinates, all of which lie at `u`.
fn shape_with_second_uvs(stage: &mut Stage, u: f32) {
    let mesh = square(1.0).with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, vec![[u, 0.5]; 4]);
    stage.shape(stage.slab, mesh);
}

#[test]
fn an_alpha_mask_can_take_the_second_coordinates() {
    let mut stage = Stage::new();
    let image = stage.world().add_asset(strip([255, 0, 0]));
    for (channel, u, is_shaded) in
        [(UvChannel::Uv1, 0.1, true), (UvChannel::Uv1, 0.9, false), (UvChannel::Uv0, 0.1, false)]
    {
        shape_with_second_uvs(&mut stage, u);
        let base = masked(Some(image.clone()));
        stage.paint(stage.slab, StandardMaterial { base_color_channel: channel, ..base });
        stage.expect_settled(is_shaded, &format!("at {u}"));
        assert!(stage.status().is_active());
    }
}

#[test]
fn extensions_cast_through_the_alpha_of_their_base() {
    follow_the_base_of(Plain {}, &[AlphaMode::Blend]);
}

#[test]
fn bindless_extensions_cast_through_the_alpha_of_their_base() {
    // A blended material's shader takes a software adapter a minute to compile.
    follow_the_base_of(Bindless { image: None }, &[]);
}

fn follow_the_base_of<E: MaterialExtension<Data = ()>>(extension: E, blended_modes: &[AlphaMode]) {
    let mut stage = Stage::with(default(), |app| {
        app.add_plugins(MaterialPlugin::<Extended<E>>::default());
    });
    shape_with_second_uvs(&mut stage, 0.1);
    // It takes the first slot of the bind group.
    let _neighbour: Handle<Extended<E>> =
        stage.world().add_asset(Extended { base: matte(), extension: extension.clone() });
    let material = stage.paint(stage.slab, Extended { base: masked(None), extension });
    let edit = |stage: &mut Stage, is_shaded, when, edit: &dyn Fn(&mut StandardMaterial)| {
        let mut materials = stage.world().resource_mut::<Assets<Extended<E>>>();
        edit(&mut materials.get_mut(&material).unwrap().base);
        stage.expect_settled(is_shaded, when);
        assert!(stage.status().is_active());
    };
    edit(&mut stage, true, "without an image", &|_| {});
    // Beyond the strip, each sampler alone finds its solid end.
    for (mode, alphas) in [
        (ImageAddressMode::Repeat, [255, 0, 0]),
        (ImageAddressMode::MirrorRepeat, [255, 0, 0]),
        (ImageAddressMode::ClampToEdge, [0, 0, 255]),
    ] {
        let sampler = ImageSamplerDescriptor { address_mode_u: mode, ..default() };
        let image = Image { sampler: ImageSampler::Descriptor(sampler), ..strip(alphas) };
        let image = stage.world().add_asset(image);
        edit(&mut stage, false, "in the hole", &|it| *it = masked(Some(image.clone())));
        let shift = if mode == ImageAddressMode::MirrorRepeat { 1.35 } else { 0.65 };
        let shift = Affine2::from_translation(Vec2::X * shift);
        edit(&mut stage, true, "beyond the image", &|it| it.uv_transform = shift);
    }
    let image = stage.world().add_asset(strip([255, 0, 0]));
    edit(&mut stage, false, "with another image", &|it| *it = masked(Some(image.clone())));
    edit(&mut stage, true, "by the second coordinates", &|it| {
        it.base_color_channel = UvChannel::Uv1
    });
    edit(&mut stage, false, "faded", &|it| it.base_color.set_alpha(0.2));
    for &mode in blended_modes {
        edit(&mut stage, true, "blended", &|it| it.alpha_mode = mode);
        edit(&mut stage, false, "in the hole", &|it| it.base_color_channel = UvChannel::Uv0);
    }
    edit(&mut stage, true, "opaque", &|it| it.alpha_mode = AlphaMode::Opaque);
}

#[test]
fn an_alpha_mask_follows_a_render_target() {
    let mut stage = Stage::with(default(), |app| {
        app.add_plugins(MaterialPlugin::<Extended<Plain>>::default());
    });
    let image = Image::new_target_texture(64, 64, wgpu::TextureFormat::Rgba8UnormSrgb, None);
    let image = stage.world().add_asset(image);
    let target = RenderTarget::from(image.clone());
    let painter = stage
        .bevy
        .spawn_camera()
        .insert((target, Camera { order: -1, ..default() }, RenderLayers::none()))
        .id();
    stage.paint(stage.slab, masked(Some(image.clone())));
    for is_extension in [false, true] {
        if is_extension {
            stage.paint(
                stage.slab,
                Extended { base: masked(Some(image.clone())), extension: Plain {} },
            );
        }
        for (colour, is_shaded) in [(Color::WHITE, true), (Color::NONE, false)] {
            stage.entity(painter).get_mut::<Camera>().unwrap().clear_color = colour.into();
            stage.bevy.settle();
            stage.expect_settled(is_shaded, "after the target was drawn");
        }
    }
}
