//! Runs the library's shaders on the chosen wgpu, and checks a shadow under each technique.
//! Any validation error is a panic.

use umbrage::{
    Caster, Config, ContactShadows, Cutout, Depth, Filter, HostBuffer, Light, Mesh, Pose, Quality,
    ScreenMask, Shadows, Slots, Technique, View, wgpu,
};

const SIDE: u32 = 64;
const IDENTITY: [[f64; 4]; 4] =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
/// Orthographic and reversed, from z = 0 to z = -10. A depth of a half is a wall at z = -5.
const CLIP_FROM_VIEW: [[f64; 4]; 4] =
    [[0.25, 0.0, 0.0, 0.0], [0.0, 0.25, 0.0, 0.0], [0.0, 0.0, 0.1, 0.0], [0.0, 0.0, 1.0, 1.0]];
const CARD: [[f32; 3]; 4] =
    [[-1.0, -1.0, -4.0], [1.0, -1.0, -4.0], [-1.0, 1.0, -4.0], [1.0, 1.0, -4.0]];
const SLOTS: Slots = Slots { group: 0, first_binding: 1 };
const MASK_SLOTS: Slots = Slots { group: 0, first_binding: 1 + Slots::BINDINGS };

/// For each light: the lookup and the mask behind the card, then beside it.
const PROBE: &str = "
@group(0) @binding(0) var<storage, read_write> answers: array<vec4f, 2>;

@compute @workgroup_size(2)
fn probe(@builtin(local_invocation_index) light: u32) {
    answers[light] = vec4f(
        umbrage_visibility(light, vec3f(0.1, 0.1, -5.0), vec3f(0.0, 0.0, 1.0), 0u),
        umbrage_mask(light, vec2u(32u, 31u)),
        umbrage_visibility(light, vec3f(3.0, 0.1, -5.0), vec3f(0.0, 0.0, 1.0), 0u),
        umbrage_mask(light, vec2u(56u, 31u)),
    );
}";

fn storage(device: &wgpu::Device, bytes: u64) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("host"),
        size: bytes,
        usage,
        mapped_at_creation: false,
    })
}

/// The card, and casters of every other kind that add nothing to its shadow.
fn describe(shadows: &mut Shadows, device: &wgpu::Device) -> Result<(), umbrage::Error> {
    let mut card = Mesh::new(&CARD, &[0, 1, 2, 2, 1, 3]);
    card.morph_targets = &[&[[0.0; 3]; 4]];
    let mut caster = Caster::new(shadows.add_mesh(card)?, IDENTITY);
    let [posed, written, repeated] = [(); 3].map(|()| shadows.add_caster(caster));
    shadows.set_pose(posed?, Pose { joints: &[], morph_weights: &[1.0] })?;
    let zeros = HostBuffer {
        buffer: &storage(device, 64),
        offset_bytes: 0,
        stride_bytes: 12,
        bounds: [[0.0; 3]; 2],
    };
    shadows.set_vertices(written?, zeros)?;
    shadows.set_instances(repeated?, HostBuffer { stride_bytes: 64, ..zeros }, 1)?;
    (caster.cutout, caster.sway) =
        (Some(shadows.add_cutout(Cutout::from_bytes([1, 1], &[255]))?), 0.2);
    shadows.add_caster(caster)?;
    shadows.set_sway_shader(Some(
        "fn umbrage_displace(vertex: UmbrageVertex) -> vec3f { return vec3f(); }",
    ))?;
    for mut light in [Light::directional([0.0, 0.1, -1.0]), Light::point([0.0; 3])] {
        (light.radius, light.contact) = (0.05, Some(ContactShadows::default()));
        light.maps.resolution = (shadows.config().technique == Technique::Classic).then_some(128);
        shadows.add_light(light)?;
    }
    Ok(())
}

fn wall(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> wgpu::TextureView {
    let depth = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("depth"),
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Depth32Float,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        #[cfg(feature = "wgpu-31")]
        texture_binding_view_dimension: None,
    });
    let view = depth.create_view(&Default::default());
    let depth_ops =
        Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.5), store: wgpu::StoreOp::Store });
    let depth_stencil_attachment =
        Some(wgpu::RenderPassDepthStencilAttachment { view: &view, depth_ops, stencil_ops: None });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        depth_stencil_attachment,
        ..Default::default()
    });
    view
}

fn probe(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    shadows: &Shadows,
    mask: &ScreenMask,
) -> wgpu::Buffer {
    let (label, visibility, answers) =
        (Some("probe"), wgpu::ShaderStages::COMPUTE, storage(device, 32));
    let ty = wgpu::BufferBindingType::Storage { read_only: false };
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let mut entries = shadows.layout_entries(SLOTS, visibility);
    entries.extend([
        ScreenMask::layout_entry(MASK_SLOTS, visibility),
        wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None },
    ]);
    let layout = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let mut entries = shadows.bind_entries(SLOTS);
    entries.extend([
        mask.bind_entry(MASK_SLOTS),
        wgpu::BindGroupEntry { binding: 0, resource: answers.as_entire_binding() },
    ]);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label,
        layout: &layout,
        entries: &entries,
    });

    let source =
        shadows.wgsl(SLOTS) + shadows.picture_wgsl() + &ScreenMask::wgsl(MASK_SLOTS) + PROBE;
    let layout = wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&layout)],
        immediate_size: 0,
    };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&layout)),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    answers
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    for (technique, filter) in [
        (Technique::Virtual, Filter::Soft),
        (Technique::Classic, Filter::Variance),
        (Technique::Traced, Filter::Hard),
    ] {
        let config = Config {
            technique,
            quality: Quality::High,
            filter: Some(filter),
            cutoff_distance: Some(99.0),
            ..Config::default()
        };
        let mut shadows = Shadows::new(&device, config)?;
        describe(&mut shadows, &device)?;
        let mut encoder = device.create_command_encoder(&Default::default());
        let (depth, mask) = (wall(&device, &mut encoder), shadows.create_mask([SIDE; 2])?);
        let mut view = View::new(IDENTITY, CLIP_FROM_VIEW, Depth::Reversed(&depth));
        (view.mask, view.air_distance) = (Some(&mask), Some(5.0));
        shadows.encode(&mut encoder, &[view])?;
        let answers = probe(&device, &mut encoder, &shadows, &mask);
        queue.submit([encoder.finish()]);

        let (sender, arrived) = std::sync::mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(
            &device,
            &queue,
            &answers.slice(..),
            move |bytes| _ = sender.send(bytes.map(|bytes| bytes.to_vec())),
        );
        device.poll(wgpu::PollType::wait_indefinitely())?;
        let visibilities: Vec<_> =
            arrived.recv()??.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
        assert_eq!(visibilities, [0.0, 0.0, 1.0, 1.0].repeat(2), "{technique:?}");
        println!("{technique:?}: the shadows are right");
    }
    Ok(())
}
