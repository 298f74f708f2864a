//! What the examples need that has nothing to do with shadows.

use std::error::Error;

use glam::Vec3;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub const SIZE: wgpu::Extent3d =
    wgpu::Extent3d { width: 960, height: 540, depth_or_array_layers: 1 };
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub const UNIFORM_ENTRY: wgpu::BindGroupLayoutEntry = wgpu::BindGroupLayoutEntry {
    binding: 0,
    visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
    ty: wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    },
    count: None,
};
const LABEL: Option<&str> = Some("example");

pub fn open_device() -> Result<(wgpu::Device, wgpu::Queue), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    Ok(pollster::block_on(adapter.request_device(&Default::default()))?)
}

pub fn group(
    device: &wgpu::Device,
    layout_entries: &[wgpu::BindGroupLayoutEntry],
    entries: &[wgpu::BindGroupEntry],
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: LABEL,
        entries: layout_entries,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: LABEL,
        layout: &layout,
        entries,
    });
    (layout, group)
}

pub fn module(device: &wgpu::Device, wgsl: &str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: LABEL,
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    })
}

pub fn pipeline_layout(
    device: &wgpu::Device,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: LABEL,
        bind_group_layouts,
        immediate_size: 0,
    })
}

/// For vertices that are a position each.
pub fn vertex_state<'a>(
    module: &'a wgpu::ShaderModule,
    entry_point: &'a str,
) -> wgpu::VertexState<'a> {
    const BUFFERS: &[wgpu::VertexBufferLayout] = &[wgpu::VertexBufferLayout {
        array_stride: size_of::<Vec3>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3],
    }];
    wgpu::VertexState {
        module,
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        buffers: BUFFERS,
    }
}

/// It draws reversed depth and, if it `shades`, the colour from the same module's `shade`.
pub fn pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    vertex: wgpu::VertexState,
    shades: bool,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: LABEL,
        layout: Some(layout),
        fragment: shades.then_some(wgpu::FragmentState {
            module: vertex.module,
            entry_point: Some("shade"),
            compilation_options: Default::default(),
            targets: &[Some(COLOR_FORMAT.into())],
        }),
        vertex,
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

pub fn add_cuboid(positions: &mut Vec<[f32; 3]>, indices: &mut Vec<u32>, centre: Vec3, size: Vec3) {
    const FACES: [[u32; 4]; 6] =
        [[0, 2, 1, 3], [4, 5, 6, 7], [0, 1, 4, 5], [2, 6, 3, 7], [0, 4, 2, 6], [1, 3, 5, 7]];
    let first = positions.len() as u32;
    let corner = |i: u32| Vec3::from([i, i >> 1, i >> 2].map(|bit| (bit & 1) as f32 - 0.5));
    positions.extend((0..8).map(|i| (centre + size * corner(i)).to_array()));
    indices.extend(FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, c, b, d].map(|i| first + i)));
}

pub fn target(
    device: &wgpu::Device,
    label: &str,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// `load` is for the depth.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<&wgpu::TextureView>,
    depth: &wgpu::TextureView,
    load: wgpu::LoadOp<f32>,
) -> wgpu::RenderPass<'a> {
    let sky = wgpu::Color { r: 0.35, g: 0.5, b: 0.75, a: 1.0 };
    let store = wgpu::StoreOp::Store;
    let color_attachment = color.map(|view| {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("scene"),
        color_attachments: color_attachment.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub fn save(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    path: &str,
) -> Result<(), Box<dyn Error>> {
    // The width makes this a multiple of 256, as copies require.
    let row_bytes = 4 * SIZE.width;
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("picture"),
        size: u64::from(row_bytes * SIZE.height),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, SIZE);
    queue.submit([encoder.finish()]);

    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    mapped.recv()??;
    let pixels = buffer.get_mapped_range(..);
    Ok(image::save_buffer(path, &pixels, SIZE.width, SIZE.height, image::ColorType::Rgba8)?)
}
