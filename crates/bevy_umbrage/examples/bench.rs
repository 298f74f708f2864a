//! What shadows cost in one Bevy app, with the plugin and with Bevy's own: the whole frame with them,
//! minus the whole frame without. The camera walks.

mod support;

use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::prelude::*;
use bevy::reflect::enums::DynamicEnum;
use bevy_umbrage::{ShadowFilter, UmbragePlugin, UmbrageSettings, UmbrageStatus};
use support::headless::Headless;
use support::{Arguments, fail};
use umbrage_scene::Motion;

const USAGE: &str = "bench grid|lamps-64|FILE.glb [--height PIXELS] [--frames N] [--warm-up N] \
    [--filter Hard|Pcf|Poisson|Soft] [--pictures PREFIX]";
/// From the tool's units of light to what Bevy's default exposure shows.
const GAIN: f32 = 1000.0;

/// Median frame ms, median ms until the frame was submitted, mean ms of all threads, and GPU MiB.
type Figures = [f64; 4];

#[derive(Clone, Copy)]
struct Setup {
    name: &'static str,
    has_plugin: bool,
    has_prepass: bool,
    casts: bool,
}

fn main() {
    let arguments = Arguments::parse(USAGE);
    let print = |name: &str, figures: Figures| {
        println!("{name:<32}{}", figures.map(|figure| format!("{figure:12.3}")).concat());
        figures
    };
    let row = |name, has_plugin, has_prepass, casts| {
        print(name, measure(&arguments, Setup { name, has_plugin, has_prepass, casts }))
    };
    println!("{:<32}    frame ms      CPU ms  threads ms     GPU MiB", arguments.scene);
    let ours_off = row("umbrage-off", true, true, false);
    let ours = row("umbrage", true, true, true);
    let stock_off = row("bevy-off", false, true, false);
    let stock = row("bevy", false, true, true);
    // Bevy's shaders keep their shadow code while no light casts, and a software adapter runs it. So
    // the plugin's cost is given over its own idle frame as well as over Bevy's.
    for (name, off) in
        [("ratio of costs, over bevy-off", stock_off), ("  Umbrage's over umbrage-off", ours_off)]
    {
        print(name, std::array::from_fn(|at| (ours[at] - off[at]) / (stock[at] - stock_off[at])));
    }
    row("bevy-off-no-prepass", false, false, false);
    row("bevy-no-prepass", false, false, true);
}

fn measure(arguments: &Arguments, setup: Setup) -> Figures {
    let mut scene = arguments.load();
    scene.set_motion(Motion::Walk);
    let mut bevy = Headless::new(arguments.size(), default(), |app| {
        if setup.has_plugin {
            let filter = arguments.get::<String>("--filter").map(|name| {
                let filter = ShadowFilter::from_reflect(&DynamicEnum::new(&name, ()));
                filter.unwrap_or_else(|| fail(format!("there is no filter {name}")))
            });
            app.add_plugins(UmbragePlugin { settings: UmbrageSettings { filter, ..default() } });
        }
    });
    if umbrage_scene::builtin_names().any(|name| name == arguments.scene) {
        support::spawn_instances(bevy.app.world_mut(), &scene, &scene.instances);
    } else {
        support::spawn_gltf(&mut bevy, &arguments.scene);
    }
    for light in &scene.lights {
        support::spawn_light(bevy.app.world_mut(), light, GAIN, setup.casts);
    }
    let mut camera = support::spawn_camera(&mut bevy, &scene);
    camera.insert(bevy::camera::ShadowLodOrigin);
    if setup.has_prepass {
        camera.insert(DepthPrepass);
    }
    let camera = camera.id();
    bevy.settle();

    let mut step = |frame: u32| {
        scene.set_time(f64::from(frame) / 60.0);
        let pose =
            support::transform(scene.camera.position.into(), scene.camera.orientation.into());
        bevy.app.world_mut().entity_mut(camera).insert(pose);
        bevy.step()
    };
    let warm_up = arguments.get("--warm-up").unwrap_or(10);
    let frames = arguments.get("--frames").unwrap_or(60u32).max(1);
    for frame in 0..warm_up {
        step(frame);
    }
    let start_ms = threads_ms();
    let mut times: Vec<_> = (warm_up..warm_up + frames).map(step).collect();
    let mean_threads_ms = (threads_ms() - start_ms) / f64::from(frames);

    if bevy.app.world().get_resource::<UmbrageStatus>().is_some_and(|status| !status.is_active()) {
        fail("Bevy drew the plugin's shadows");
    }
    if let Some(prefix) = arguments.get::<String>("--pictures") {
        let path = format!("{prefix}{}.png", setup.name);
        bevy.picture().save(path).unwrap_or_else(|error| fail(error));
    }
    let [cpu_ms, frame_ms] = [0, 1].map(|end| {
        times.sort_by_key(|time| time[end]);
        times[times.len() / 2][end].as_secs_f64() * 1e3
    });
    let report = bevy.device().generate_allocator_report();
    let bytes = report.map_or(f64::NAN, |report| report.total_allocated_bytes as f64);
    [frame_ms, cpu_ms, mean_threads_ms, bytes / f64::from(1 << 20)]
}

/// The time that this process's threads have run, on Linux. For a software adapter it is the frame's
/// whole work, and unlike the clock it does not count other processes.
fn threads_ms() -> f64 {
    let Ok(threads) = std::fs::read_dir("/proc/self/task") else { return f64::NAN };
    let nanoseconds = threads.flatten().filter_map(|thread| {
        let statistics = std::fs::read_to_string(thread.path().join("schedstat")).ok()?;
        statistics.split(' ').next()?.parse::<f64>().ok()
    });
    nanoseconds.sum::<f64>() / 1e6
}
