//! A Bevy app without a window, stepped by hand. The tests use it too.

use std::time::Instant;

use bevy::app::{PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::asset::{AssetMetaCheck, UnapprovedPathMode};
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::settings::WgpuSettings;
use bevy::render::texture::GpuImage;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;

pub struct Headless {
    pub app: App,
    target: Handle<Image>,
}

impl Headless {
    /// `configure` adds the plugins beyond Bevy's own.
    pub fn new(size: UVec2, wgpu: WgpuSettings, configure: impl FnOnce(&mut App)) -> Self {
        static FIRST_APP: std::sync::Once = std::sync::Once::new();
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin {
                render_creation: wgpu.into(),
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .set(AssetPlugin {
                meta_check: AssetMetaCheck::Never,
                unapproved_path_mode: UnapprovedPathMode::Allow,
                ..default()
            })
            // So that a step is one whole frame.
            .disable::<PipelinedRenderingPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>()
            .disable::<LogPlugin>();
        let mut app = App::new();
        // A process has one logger.
        FIRST_APP.call_once(|| {
            app.add_plugins(LogPlugin { level: Level::WARN, ..default() });
        });
        app.add_plugins(plugins);
        configure(&mut app);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let mut image = Image::new_target_texture(size.x, size.y, format, None);
        image.texture_descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        Self { app, target }
    }

    /// A camera that draws into the picture, with no antialiasing, tone mapping or dither.
    pub fn spawn_camera(&mut self) -> EntityWorldMut<'_> {
        let target = RenderTarget::from(self.target.clone());
        let plain = (Msaa::Off, Tonemapping::None, DebandDither::Disabled);
        self.app.world_mut().spawn((Camera3d::default(), target, plain))
    }

    pub fn device(&self) -> &wgpu::Device {
        self.app.world().resource::<RenderDevice>().wgpu_device()
    }

    /// Waits until the GPU has finished the last update.
    pub fn finish(&self) {
        self.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device is lost");
        assert!(self.app.should_exit().is_none(), "Bevy met a render error");
    }

    /// Draws a frame.
    pub fn step(&mut self) {
        self.app.update();
        self.finish();
    }

    /// Draws frames until no shader is loading and no pipeline is new.
    pub fn settle(&mut self) {
        let start = Instant::now();
        let (mut calm_frames, mut known) = (0, 0);
        while calm_frames < 4 {
            self.step();
            let cache = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
            let count = cache.pipelines().count();
            let is_calm = count == known && count > 0 && cache.waiting_pipelines().count() == 0;
            (calm_frames, known) = (if is_calm { calm_frames + 1 } else { 0 }, count);
            let is_built = |state: &_| matches!(state, &CachedPipelineState::Ok(_));
            assert!(!is_calm || cache.pipelines().all(|it| is_built(&it.state)), "a shader failed");
            assert!(start.elapsed().as_secs() < 600, "pipelines keep waiting");
        }
    }

    /// The bytes that `copy` puts in a buffer of that size.
    pub fn read_back(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<u8> {
        let buffer = self.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.device().create_command_encoder(&default());
        copy(&mut encoder, &buffer);
        self.app.world().resource::<RenderQueue>().submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |result| result.expect("the device is lost"));
        self.finish();
        buffer.get_mapped_range(..).to_vec()
    }

    /// The last frame.
    pub fn picture(&self) -> image::RgbaImage {
        let world = self.app.sub_app(RenderApp).world();
        let images = world.resource::<RenderAssets<GpuImage>>();
        let texture = &images.get(&self.target).expect("no frame was drawn").texture;
        let row_bytes = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = self.read_back((row_bytes * texture.height()).into(), |encoder, buffer| {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        });
        image::RgbaImage::from_fn(texture.width(), texture.height(), |x, y| {
            image::Rgba(std::array::from_fn(|channel| {
                bytes[(y * row_bytes + 4 * x) as usize + channel]
            }))
        })
    }
}
