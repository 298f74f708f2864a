//! A renderer with no depth prepass that draws its own casters: tumbling debris by instancing, and a
//! skinned tail. It plays half a second and writes the last frame to a PNG.
//!
//! ```text
//! cargo run -p umbrage --example host_batches -- batches.png
//! ```

mod support;

use std::error::Error;

use glam::dcamera::rh::{proj::directx, view::look_at_mat4};
use glam::{DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use umbrage::{Batch, Config, Depth, Light, MapKind, Shadows, Slots, Technique, View};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, ShaderStages, TextureUsages};

use self::support::{
    COLOR_FORMAT, DEPTH_FORMAT, SIZE, add_cuboid, begin_pass, save, target, vertex_state,
};

const SUNLIGHT: DVec3 = dvec3(0.7, -0.8, 0.35);
const DEBRIS: u32 = 40;
const JOINTS: u32 = 8;

/// The main pass and the shadow passes place vertices with the same functions, from the same uniform.
const PLACING: &str = "
struct Frame { clip_from_world: mat4x4f, to_sun: vec3f, sun: u32, debris: array<mat4x4f, 40>, joints: array<mat4x4f, 8> }
@group(1) @binding(0) var<uniform> frame: Frame;

fn tumbled(position: vec3f, instance: u32) -> vec3f {
    return (frame.debris[instance] * vec4f(position, 1.0)).xyz;
}

// A vertex follows the two joints between which it lies.
fn skinned(position: vec3f) -> vec3f {
    let along = clamp(position.y * 2.0, 0.0, 6.999);
    let point = vec4f(position, 1.0);
    return mix(frame.joints[u32(along)] * point, frame.joints[u32(along) + 1u] * point, fract(along)).xyz;
}
";

const CASTING: &str = "
@vertex
fn debris(@location(0) position: vec3f, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    return umbrage_clip_position(tumbled(position, instance));
}

@vertex
fn tail(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return umbrage_clip_position(skinned(position));
}
";

const SHADING: &str = "
struct Corner { @builtin(position) clip: vec4f, @location(0) position: vec3f }

fn corner_at(position: vec3f) -> Corner {
    return Corner(frame.clip_from_world * vec4f(position, 1.0), position);
}

@vertex
fn debris(@location(0) position: vec3f, @builtin(instance_index) instance: u32) -> Corner {
    return corner_at(tumbled(position, instance));
}

@vertex
fn tail(@location(0) position: vec3f) -> Corner {
    return corner_at(skinned(position));
}

@vertex
fn ground(@location(0) position: vec3f) -> Corner {
    return corner_at(position);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(corner.position), dpdx(corner.position)));
    let sunlight = max(dot(normal, frame.to_sun), 0.0) * umbrage_visibility(frame.sun, corner.position, normal, 0u);
    return vec4f(vec3f(0.08, 0.11, 0.17) + vec3f(0.8, 0.65, 0.45) * sunlight, 1.0);
}
";

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Frame {
    clip_from_world: Mat4,
    to_sun: Vec3,
    sun: u32,
    debris: [Mat4; DEBRIS as usize],
    joints: [Mat4; JOINTS as usize],
}

impl Frame {
    fn animate(&mut self, time_s: f32) {
        for (world_from_local, number) in self.debris.iter_mut().zip(0..) {
            let (turn, height) = (2.4 * number as f32 + time_s, 0.4 + 0.06 * number as f32);
            let place = vec3(2.5 * turn.cos(), height, 2.5 * turn.sin());
            *world_from_local =
                Mat4::from_rotation_translation(Quat::from_scaled_axis(place + time_s), place);
        }
        let mut world_from_joint = Mat4::IDENTITY;
        for (world_from_rest, number) in self.joints.iter_mut().zip(0..) {
            world_from_joint *=
                Mat4::from_rotation_x(0.35 * (3.0 * time_s - 0.6 * number as f32).sin());
            *world_from_rest =
                world_from_joint * Mat4::from_translation(-0.5 * number as f32 * Vec3::Y);
            world_from_joint *= Mat4::from_translation(0.5 * Vec3::Y);
        }
    }
}

/// Indices, then instances.
type Draw = [std::ops::Range<u32>; 2];

/// The debris, the tail and the ground in one pair of buffers.
fn geometry() -> (Vec<[f32; 3]>, Vec<u32>, [Draw; 3]) {
    let (mut positions, mut indices) = (vec![], vec![]);
    let mut add = |boxes: &[[Vec3; 2]], instances: u32| {
        let first = indices.len() as u32;
        boxes
            .iter()
            .for_each(|&[centre, size]| add_cuboid(&mut positions, &mut indices, centre, size));
        [first..indices.len() as u32, 0..instances]
    };
    let tail: Vec<_> =
        (0..28).map(|ring| [Vec3::Y * (ring as f32 + 0.5) / 8.0, vec3(0.4, 0.125, 0.4)]).collect();
    let ground = [[Vec3::Y * -0.1, vec3(200.0, 0.2, 200.0)]];
    let draws = [add(&[[Vec3::ZERO, vec3(0.5, 0.1, 0.3)]], DEBRIS), add(&tail, 1), add(&ground, 1)];
    (positions, indices, draws)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or("batches.png".into());
    let (device, queue) = support::open_device()?;
    let view_from_world = look_at_mat4(dvec3(2.0, 6.0, 11.0), dvec3(1.0, 1.0, 0.0), DVec3::Y);
    let clip_from_view = directx::perspective_infinite_reverse(
        0.65,
        f64::from(SIZE.width) / f64::from(SIZE.height),
        0.1,
    );

    let mut shadows =
        Shadows::new(&device, Config { technique: Technique::Classic, ..Config::default() })?;
    let sun = shadows.add_light(Light::directional(SUNLIGHT))?.index();
    let bounds = Batch::new(Some([[-3.5, -0.5, -3.5], [3.5, 4.0, 3.5]]));
    let batches = [shadows.add_batch(bounds)?, shadows.add_batch(bounds)?];

    let buffer = |label, contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents,
            usage,
        })
    };
    let (positions, indices, draws) = geometry();
    let vertex_buffer = buffer("vertices", bytemuck::cast_slice(&positions), BufferUsages::VERTEX);
    let index_buffer = buffer("indices", bytemuck::cast_slice(&indices), BufferUsages::INDEX);
    let clip_from_world = (clip_from_view * view_from_world).as_mat4();
    let mut frame = Frame {
        clip_from_world,
        to_sun: -SUNLIGHT.normalize().as_vec3(),
        sun,
        ..bytemuck::Zeroable::zeroed()
    };
    let frame_buffer =
        buffer("frame", bytemuck::bytes_of(&frame), BufferUsages::UNIFORM | BufferUsages::COPY_DST);

    // Group 0 is the library's in both passes: the map while casting, and the lookup while shading.
    let slots = Slots { group: 0, first_binding: 0 };
    let lookup_entries = shadows.layout_entries(slots, ShaderStages::FRAGMENT);
    let (lookup_layout, lookup_group) =
        support::group(&device, &lookup_entries, &shadows.bind_entries(slots));
    let frame_entry =
        wgpu::BindGroupEntry { binding: 0, resource: frame_buffer.as_entire_binding() };
    let (frame_layout, frame_group) =
        support::group(&device, &[support::UNIFORM_ENTRY], &[frame_entry]);

    let module = support::module(&device, &(shadows.batch_wgsl() + PLACING + CASTING));
    let layout = support::pipeline_layout(
        &device,
        &[Some(shadows.batch_group_layout()), Some(&frame_layout)],
    );
    let casting = ["debris", "tail"].map(|name| {
        device.create_render_pipeline(&shadows.batch_pipeline(
            MapKind::Sun,
            &layout,
            vertex_state(&module, name),
        ))
    });
    let module = support::module(&device, &(shadows.wgsl(slots) + PLACING + SHADING));
    let layout = support::pipeline_layout(&device, &[Some(&lookup_layout), Some(&frame_layout)]);
    let shading = ["debris", "tail", "ground"]
        .map(|name| support::pipeline(&device, &layout, vertex_state(&module, name), true));
    let draw = |pass: &mut wgpu::RenderPass, pipelines: &[wgpu::RenderPipeline], object: usize| {
        let [indices, instances] = draws[object].clone();
        pass.set_pipeline(&pipelines[object]);
        pass.set_bind_group(1, &frame_group, &[]);
        pass.set_vertex_buffer(0, vertex_buffer.slice(..));
        pass.set_index_buffer(index_buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices, 0, instances);
    };

    let color = target(&device, "color", COLOR_FORMAT, TextureUsages::COPY_SRC);
    let depth = target(&device, "depth", DEPTH_FORMAT, TextureUsages::empty());
    for number in 0..8 {
        // Written before the shadows are recorded, so that they show this frame's pose.
        frame.animate(number as f32 / 16.0);
        queue.write_buffer(&frame_buffer, 0, bytemuck::bytes_of(&frame));
        batches.iter().try_for_each(|&batch| shadows.update_batch(batch, bounds))?;

        let mut encoder = device.create_command_encoder(&Default::default());
        let no_depth = Depth::Absent { size: [SIZE.width, SIZE.height], is_reversed: true };
        let view = View::new(view_from_world.inverse(), clip_from_view, no_depth);
        shadows.encode_with(&mut encoder, &[view], |pass, map| {
            draw(pass, &casting, usize::from(map.batch == batches[1]))
        })?;

        let mut pass = begin_pass(&mut encoder, Some(&color), &depth, wgpu::LoadOp::Clear(0.0));
        pass.set_bind_group(0, &lookup_group, &[]);
        (0..shading.len()).for_each(|object| draw(&mut pass, &shading, object));
        drop(pass);
        queue.submit([encoder.finish()]);
    }
    save(&device, &queue, color.texture(), &path)?;
    println!("wrote {path}");
    Ok(())
}
