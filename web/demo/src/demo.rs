//! Draws the courtyard to the canvas.

use anyhow::{Context, Result};
use umbrage::{Config, LightRules};
use umbrage_renderer::{Frame, Gpu, Lookup, Renderer, Settings, Show, Terminator};
use web_sys::{HtmlCanvasElement, HtmlSelectElement};
use wgpu::util::TextureBlitter;

use crate::controls::Controls;
use crate::page;

pub fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle())
}

pub fn settings(size: [u32; 2], config: Config, terminator: Terminator) -> Settings {
    Settings {
        size,
        lookup: Lookup::Mask,
        haze_per_unit: None,
        terminator,
        lights: LightRules::default(),
        config,
    }
}

pub struct Demo {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    blitter: TextureBlitter,
    controls: Controls,
    pub renderer: Renderer,
}

impl Demo {
    pub async fn new() -> Result<Self> {
        let (instance, canvas) = (instance(), page::element::<HtmlCanvasElement>("picture"));
        let gpu = Gpu::request(&instance, &Config::default()).await?;
        let size @ [width, height] = [canvas.width(), canvas.height()];
        let surface = instance
            .create_surface(wgpu::SurfaceTarget::Canvas(canvas))
            .map_err(|error| anyhow::anyhow!("{error}"))?;
        let configuration = surface
            .get_default_config(gpu.adapter(), width, height)
            .context("the canvas cannot be drawn to")?;
        surface.configure(&gpu.device, &configuration);

        let scene = umbrage_scene::load("courtyard")?;
        let sun = scene.first_sun().context("the courtyard has no sun")?;
        Ok(Self {
            controls: Controls::new(scene.camera, scene.lights[sun].direction())?,
            renderer: Renderer::new(
                &gpu,
                scene,
                settings(size, Config::default(), Terminator::Smooth),
            )?,
            blitter: TextureBlitter::new(&gpu.device, configuration.format),
            surface,
            gpu,
        })
    }

    pub fn draw(&mut self) -> Result<()> {
        let technique = page::element::<HtmlSelectElement>("technique").value();
        let technique = toml::Value::String(technique).try_into()?;
        self.renderer.set_config(Config { technique, ..Config::default() })?;
        self.renderer.turn_sun(self.controls.sunlight())?;
        self.renderer.submit(Frame {
            camera: Some(self.controls.camera()),
            ..Frame::at(0.0, Some(Show::Lit))
        })?;

        if let wgpu::CurrentSurfaceTexture::Success(target) = self.surface.get_current_texture() {
            let (mut encoder, view) =
                (self.gpu.encoder("present"), target.texture.create_view(&Default::default()));
            self.blitter.copy(&self.gpu.device, &mut encoder, self.renderer.picture(), &view);
            self.gpu.queue.submit([encoder.finish()]);
            target.present();
        }
        Ok(())
    }
}

pub async fn run() -> Result<()> {
    let mut demo = Demo::new().await?;
    page::say("Drag the sun, or drag the picture to orbit.");
    loop {
        demo.draw()?;
        page::next_frame().await?;
    }
}
