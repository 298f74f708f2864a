//! One view's depth prepass and screen mask.

use glam::DVec3;
use umbrage::{Depth, ScreenMask, Shadows, View};

use super::{Camera, Shape, gpu};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Vertices arrive transformed, so that a pass needs no uniform and an encoder can hold several frames.
pub const VERTEX_WGSL: &str = "
struct Corner {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) instance: u32,
}

@vertex
fn place(
    @location(0) clip: vec4f,
    @location(1) position: vec4f,
    @location(2) normal: vec4f,
    @builtin(instance_index) instance: u32,
) -> Corner {
    return Corner(clip, position.xyz, normal.xyz, instance);
}
";

pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<[glam::Vec4; 3]>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
};

pub struct Screen {
    pub camera: Camera,
    pub depth: wgpu::TextureView,
    /// What the library reads.
    pub depth_aspect: wgpu::TextureView,
    pub mask: ScreenMask,
    pub normals: Option<wgpu::TextureView>,
    pipeline: wgpu::RenderPipeline,
}

impl Screen {
    pub fn new(shadows: &Shadows, camera: Camera) -> Self {
        let size = [0, 1].map(|axis| camera.size[axis] + 2 * camera.margin[axis]);
        let nearer = match camera.is_reversed {
            true => wgpu::CompareFunction::Greater,
            false => wgpu::CompareFunction::Less,
        };
        let pipeline = gpu().device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("prepass"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &gpu().module(VERTEX_WGSL),
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[VERTEX_LAYOUT],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: camera.depth_format,
                depth_write_enabled: Some(true),
                depth_compare: Some(nearer),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: camera.samples, ..Default::default() },
            fragment: None,
            multiview_mask: None,
            cache: None,
        });
        let depth = gpu().target(size, camera.depth_format, camera.samples);
        let depth_aspect = depth.texture().create_view(&wgpu::TextureViewDescriptor {
            aspect: wgpu::TextureAspect::DepthOnly,
            ..Default::default()
        });
        Self {
            camera,
            depth,
            depth_aspect,
            mask: shadows.create_mask(camera.size).unwrap(),
            normals: None,
            pipeline,
        }
    }

    /// Keeps the depth texture and the mask if they suit the camera.
    pub fn aim(&mut self, shadows: &Shadows, camera: Camera) {
        let kind = |camera: Camera| {
            (camera.viewport(), camera.samples, camera.is_reversed, camera.depth_format)
        };
        if kind(camera) != kind(self.camera) {
            *self = Self::new(shadows, camera);
        }
        self.camera = camera;
        shadows.fit_mask(&mut self.mask, camera.size).unwrap();
    }

    pub fn prepass(&self, encoder: &mut wgpu::CommandEncoder, receivers: &Shape) {
        let far = if self.camera.is_reversed { 0.0 } else { 1.0 };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("prepass"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(far),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        self.draw(&mut pass, receivers, 0);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, receivers: &Shape, instance: u32) {
        let camera = &self.camera;
        let clip_from_world = camera.clip_from_view * camera.world_from_view.inverse();
        let corners = receivers.triangles().flat_map(|[a, b, c]| {
            let normal = (b - a).cross(c - a).normalize();
            let normal = normal * normal.dot(camera.eye() - a).signum();
            [a, b, c].map(|point: DVec3| {
                let clip = clip_from_world * point.extend(1.0);
                [clip, (point - camera.origin).extend(1.0), normal.extend(0.0)].map(|v| v.as_vec4())
            })
        });
        let corners: Vec<_> = corners.collect();
        let [x, y, width, height] = camera.viewport().map(|pixels| pixels as f32);
        pass.set_viewport(x, y, width, height, 0.0, 1.0);
        pass.set_vertex_buffer(0, gpu().buffer(&corners, wgpu::BufferUsages::VERTEX).slice(..));
        pass.draw(0..corners.len() as u32, instance..instance + 1);
    }

    pub fn view(&self) -> View<'_> {
        let camera = &self.camera;
        let depth = if camera.is_reversed { Depth::Reversed } else { Depth::Forward };
        let mut view =
            View::new(camera.world_from_view, camera.clip_from_view, depth(&self.depth_aspect));
        view.viewport = camera.viewport();
        view.origin = camera.origin.into();
        view.air_distance = camera.air_distance;
        view.receivers_changed = camera.receivers_changed;
        view.normals = self.normals.as_ref();
        view.mask = Some(&self.mask);
        view
    }
}
