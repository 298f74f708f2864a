//! A plain forward renderer with shadows, which writes one frame to a PNG.
//!
//! ```text
//! cargo run -p umbrage --example minimal -- minimal.png
//! ```
//!
//! All that the shadows need lies between `// Shadows {` and `// }`, here and in the shader.

mod support;

use std::error::Error;

use glam::dcamera::rh::{proj::directx, view::look_at_mat4};
use glam::{DMat4, DVec3, Vec3, dvec3, vec3};
use umbrage::{Caster, Config, Depth, Light, Mesh, Shadows, Slots, View};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, ShaderStages, TextureUsages};

use self::support::{
    COLOR_FORMAT, DEPTH_FORMAT, SIZE, add_cuboid, begin_pass, save, target, vertex_state,
};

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
    let (device, queue) = support::open_device()?;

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
    let mut layout_entries = vec![support::UNIFORM_ENTRY];

    // Shadows { Add the lookup to the shader and to its bind group.
    let slots = Slots { group: 0, first_binding: 1 };
    source += &shadows.wgsl(slots);
    layout_entries.extend(shadows.layout_entries(slots, ShaderStages::FRAGMENT));
    entries.extend(shadows.bind_entries(slots));
    // }

    let (layout, group) = support::group(&device, &layout_entries, &entries);
    let (module, layout) =
        (support::module(&device, &source), support::pipeline_layout(&device, &[Some(&layout)]));
    let [prepass, forward] = [false, true]
        .map(|shades| support::pipeline(&device, &layout, vertex_state(&module, "place"), shades));
    let draw = |mut pass: wgpu::RenderPass, pipeline| {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, vertex_buffer.slice(..));
        pass.set_index_buffer(index_buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..indices.len() as u32, 0, 0..1);
    };

    let mut encoder = device.create_command_encoder(&Default::default());
    draw(begin_pass(&mut encoder, None, &depth, wgpu::LoadOp::Clear(0.0)), &prepass);

    // Shadows { In each frame, between the depth prepass and the shading.
    let view = View::new(view_from_world.inverse(), clip_from_view, Depth::Reversed(&depth));
    shadows.encode(&mut encoder, &[view])?;
    // }

    draw(begin_pass(&mut encoder, Some(&color), &depth, wgpu::LoadOp::Load), &forward);
    queue.submit([encoder.finish()]);
    save(&device, &queue, color.texture(), &path)?;
    println!("wrote {path}");
    Ok(())
}

/// Posts, beams and slats on a floor, as one mesh in world space.
fn pergola() -> (Vec<[f32; 3]>, Vec<u32>) {
    let (mut positions, mut indices) = (vec![], vec![]);
    let mut add_box = |centre, size| add_cuboid(&mut positions, &mut indices, centre, size);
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
