//! Runs the library's shaders on the chosen wgpu, and checks a shadow under each technique.
//! Any validation error is a panic.

mod scene;

use umbrage::{ScreenMask, Shadows, Slots, wgpu};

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

fn probe(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    shadows: &Shadows,
    mask: &ScreenMask,
) -> wgpu::Buffer {
    let (label, visibility, answers) =
        (Some("probe"), wgpu::ShaderStages::COMPUTE, scene::storage(device, 32));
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
    for case @ (technique, _) in scene::CASES {
        let mut encoder = device.create_command_encoder(&Default::default());
        let (shadows, mask) = scene::encode(&device, &mut encoder, case)?;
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
