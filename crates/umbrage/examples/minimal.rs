//! A plain forward renderer with shadows, which writes one frame to a PNG.
//!
//! ```text
//! cargo run -p umbrage --example minimal -- minimal.png
//! ```
//!
//! All that the shadows need lies between `// Shadows {` and `// }`, here and in the shader.

use std::error::Error;

use glam::dcamera::rh::{proj::directx, view::look_at_mat4};
use glam::{DMat4, DVec3, Vec3, dvec3, vec3};
use umbrage::{Caster, Config, Depth, Light, Mesh, Shadows, Slots, View};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, CompareFunction, ShaderStages, TextureFormat, TextureUsages};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 960, height: 540, depth_or_array_layers: 1 };
const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// The way that sunlight travels.
const SUNLIGHT: DVec3 = dvec3(0.7, -0.6, -0.3);

const SHADER: &str = "
struct Frame { clip_from_world: mat4x4f, to_sun: vec3f, sun: u32 }
@group(0) @binding(0) var<uniform> frame: Frame;

struct Corner { @builtin(position) @invariant clip: vec4f, @location(0) position: vec3f }

@vertex
fn place(@location(0) position: vec3f) -> Corner {
    return Corner(frame.clip_from_world * vec4f(position, 1.0), position);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(corner.position), dpdx(corner.position)));
    var sunlight = max(dot(normal, frame.to_sun), 0.0);
    // Shadows {
    sunlight *= umbrage_visibility(frame.sun, corner.position, normal, 0u);
    // }
    let skylight = vec3f(0.07, 0.1, 0.16) * (1.0 + 0.5 * normal.y);
    return vec4f(skylight + vec3f(0.9, 0.75, 0.55) * sunlight, 1.0);
}
";

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Frame {
    clip_from_world: glam::Mat4,
    to_sun: Vec3,
    sun: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or("minimal.png".into());
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let (positions, indices) = pergola();
    let view_from_world = look_at_mat4(dvec3(7.0, 4.5, 9.0), dvec3(0.8, 0.8, 0.0), DVec3::Y);
    let aspect = f64::from(SIZE.width) / f64::from(SIZE.height);
    let clip_from_view = directx::perspective_infinite_reverse(0.65, aspect, 0.1);

    // Shadows { Describe the scene once.
    let mut shadows = Shadows::new(&device, Config::default())?;
    let mesh = shadows.add_mesh(Mesh::new(&positions, &indices))?;
    shadows.add_caster(Caster::new(mesh, DMat4::IDENTITY))?;
    let sun = shadows.add_light(Light::directional(SUNLIGHT))?.index();
    // }

    let buffer = |label, contents, usage| {
        let descriptor = wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage };
        device.create_buffer_init(&descriptor)
    };
    let clip_from_world = (clip_from_view * view_from_world).as_mat4();
    let frame = Frame { clip_from_world, to_sun: -SUNLIGHT.normalize().as_vec3(), sun };
    let frame = buffer("frame", bytemuck::bytes_of(&frame), BufferUsages::UNIFORM);
    let vertex_buffer = buffer("vertices", bytemuck::cast_slice(&positions), BufferUsages::VERTEX);
    let index_buffer = buffer("indices", bytemuck::cast_slice(&indices), BufferUsages::INDEX);
    let color = target(&device, "color", COLOR_FORMAT, TextureUsages::COPY_SRC);
    let depth = target(&device, "depth", DEPTH_FORMAT, TextureUsages::TEXTURE_BINDING);

    let mut source = SHADER.to_owned();
    let mut entries =
        vec![wgpu::BindGroupEntry { binding: 0, resource: frame.as_entire_binding() }];
    let mut layout_entries = vec![wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: ShaderStages::VERTEX_FRAGMENT,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    }];

    // Shadows { Add the lookup to the shader and to its bind group.
    let slots = Slots { group: 0, first_binding: 1 };
    source += &shadows.wgsl(slots);
    layout_entries.extend(shadows.layout_entries(slots, ShaderStages::FRAGMENT));
    entries.extend(shadows.bind_entries(slots));
    // }

    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("frame"),
        entries: &layout_entries,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("frame"),
        layout: &layout,
        entries: &entries,
    });
    let [prepass, forward] = pipelines(&device, &source, &layout);
    let draw = |mut pass: wgpu::RenderPass, pipeline| {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, vertex_buffer.slice(..));
        pass.set_index_buffer(index_buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..indices.len() as u32, 0, 0..1);
    };

    let mut encoder = device.create_command_encoder(&Default::default());
    draw(begin_pass(&mut encoder, None, &depth), &prepass);

    // Shadows { In each frame, between the depth prepass and the shading.
    let view = View::new(view_from_world.inverse(), clip_from_view, Depth::Reversed(&depth));
    shadows.encode(&mut encoder, &[view])?;
    // }

    draw(begin_pass(&mut encoder, Some(&color), &depth), &forward);
    queue.submit([encoder.finish()]);
    save(&device, &queue, color.texture(), &path)?;
    println!("wrote {path}");
    Ok(())
}

/// Posts, beams and slats on a floor, as one mesh in world space.
fn pergola() -> (Vec<[f32; 3]>, Vec<u32>) {
    const FACES: [[u32; 4]; 6] =
        [[0, 2, 1, 3], [4, 5, 6, 7], [0, 1, 4, 5], [2, 6, 3, 7], [0, 4, 2, 6], [1, 3, 5, 7]];
    let (mut positions, mut indices) = (vec![], vec![]);
    let mut add_box = |centre: Vec3, size: Vec3| {
        let first = positions.len() as u32;
        let corner = |i: u32| Vec3::from([i, i >> 1, i >> 2].map(|bit| (bit & 1) as f32 - 0.5));
        positions.extend((0..8).map(|i| (centre + size * corner(i)).to_array()));
        indices
            .extend(FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, c, b, d].map(|i| first + i)));
    };
    add_box(vec3(0.0, -0.1, 0.0), vec3(200.0, 0.2, 200.0));
    add_box(vec3(2.0, 0.5, 0.5), Vec3::ONE);
    for x in [-2.5, 0.5] {
        add_box(vec3(x, 2.6, 0.0), vec3(0.2, 0.2, 6.0));
        for z in [-2.5, 0.0, 2.5] {
            add_box(vec3(x, 1.25, z), vec3(0.2, 2.5, 0.2));
        }
    }
    for slat in -7..=7 {
        add_box(vec3(-1.0, 2.75, 0.4 * slat as f32), vec3(4.0, 0.1, 0.1));
    }
    (positions, indices)
}

fn target(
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

/// The depth prepass and the forward pass.
fn pipelines(
    device: &wgpu::Device,
    source: &str,
    layout: &wgpu::BindGroupLayout,
) -> [wgpu::RenderPipeline; 2] {
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("scene"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("scene"),
        bind_group_layouts: &[Some(layout)],
        immediate_size: 0,
    });
    [("prepass", false), ("forward", true)].map(|(label, shades)| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("place"),
                compilation_options: Default::default(),
                buffers: &[wgpu::VertexBufferLayout {
                    array_stride: size_of::<Vec3>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3],
                }],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!shades),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: shades.then_some(wgpu::FragmentState {
                module,
                entry_point: Some("shade"),
                compilation_options: Default::default(),
                targets: &[Some(COLOR_FORMAT.into())],
            }),
            multiview_mask: None,
            cache: None,
        })
    })
}

/// Without a colour target it is the prepass, which clears the depth.
fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<&wgpu::TextureView>,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let sky = wgpu::Color { r: 0.35, g: 0.5, b: 0.75, a: 1.0 };
    let store = wgpu::StoreOp::Store;
    let color_attachment = color.map(|view| {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    });
    let load = if color.is_some() { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(0.0) };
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

fn save(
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
