//! What shadows cost in one Bevy app, with the plugin and with Bevy's own: the whole frame with them,
//! minus the whole frame without.

mod chart;
mod clock;
mod contestant;
mod mosaic;
mod results;
#[path = "../support/mod.rs"]
mod support;
mod work;

use std::time::Instant;

use bevy_umbrage::UmbrageSettings;
use umbrage_scene::Motion;

use self::contestant::{Contestant, SETUPS, Setup};
use self::results::{Results, Row, Table};
use self::support::{Arguments, fail};

const USAGE: &str = "bench SCENE... [--height PIXELS] [--frames N] [--warm-up N] [--motion walk|still] \
    [--rows NAME,..] [--settings FILE.toml] [--json FILE] [--chart FILE.svg] [--pictures PREFIX]";
/// Counting slows a frame, so work is counted in further ones.
const COUNTED_FRAMES: u32 = 20;

fn main() {
    let arguments = Arguments::parse(USAGE, usize::MAX);
    let setups = setups(&arguments);
    let frames = arguments.get("--frames").unwrap_or(60u32).max(1);
    let mut results = Results { size: arguments.size().into(), frames, ..Default::default() };
    for scene in &arguments.scenes {
        let table = measure(&arguments, scene, &setups, &mut results);
        if results.tables.is_empty() {
            println!("{}", results.heading());
        }
        println!("\n{table}");
        results.tables.push(table);
        // After every scene, so that a run that is cut short keeps what it measured.
        let json = serde_json::to_string_pretty(&results).expect("its keys are strings");
        for (option, text) in [("--json", json), ("--chart", chart::svg(&results))] {
            if let Some(path) = arguments.get::<String>(option) {
                std::fs::write(&path, text)
                    .unwrap_or_else(|error| fail(format!("{path}: {error}")));
            }
        }
    }
}

fn setups(arguments: &Arguments) -> Vec<Setup> {
    let Some(names) = arguments.get::<String>("--rows") else { return SETUPS.into() };
    let all = SETUPS.map(|setup| setup.name).join(", ");
    let find = |name| SETUPS.into_iter().find(|setup| setup.name == name);
    let setup = |name| find(name).unwrap_or_else(|| fail(format!("the rows are {all}")));
    names.split(',').map(setup).collect()
}

fn measure(arguments: &Arguments, name: &str, setups: &[Setup], results: &mut Results) -> Table {
    let mut scene = support::load(name);
    scene.set_motion(match arguments.get::<String>("--motion").as_deref() {
        None | Some("walk") => Motion::Walk,
        Some("still") => Motion::Still,
        Some(other) => fail(format!("--motion cannot be {other}")),
    });
    let read = |path: String| {
        umbrage::Settings::read(&path).unwrap_or_else(|error| fail(format!("{path}: {error}")))
    };
    let settings = UmbrageSettings::from(arguments.get("--settings").map(read).unwrap_or_default());
    let start =
        |setup, casts| Contestant::new(name, &scene, arguments.size(), setup, &settings, casts);
    let began = Instant::now();
    let say = |doing: &str, row: &str| {
        eprintln!("{:5.0} s  {name}: {doing} {row}", began.elapsed().as_secs_f64())
    };
    let pair = |setup: &Setup| {
        say("starting", setup.name);
        let pair = start(*setup, true).and_then(|on| Some([on, start(*setup, false)?]));
        pair.or_else(|| {
            eprintln!("note: {} is left out of {name}, as Bevy met a render error", setup.name);
            None
        })
    };
    let mut pairs: Vec<_> = setups.iter().filter_map(pair).collect();
    let [first, _] = pairs.first().unwrap_or_else(|| fail("no row is left"));
    (results.adapter, results.counts_threads) = first.adapter();

    say("timing", "all rows");
    // The apps take turns, so that whatever else loads the machine falls on all of them alike.
    let warm_up = arguments.get("--warm-up").unwrap_or(10);
    let timed = warm_up..warm_up + results.frames;
    let mut times = vec![vec![]; pairs.len()];
    for frame in 0..timed.end {
        scene.set_time(f64::from(frame) / 60.0);
        for (pair, times) in pairs.iter_mut().zip(&mut times) {
            let on_and_off = pair.each_mut().map(|contestant| contestant.draw(&scene));
            times.extend(timed.contains(&frame).then_some(on_and_off));
        }
    }

    // The plugin holds its pool even when no light casts, so its memory is counted from stock Bevy's.
    let stock_off_mib =
        pairs.iter().find(|[on, _]| !on.setup.has_plugin).and_then(|[_, off]| off.memory_mib());
    let row = |([mut on, off], times): ([Contestant; 2], Vec<_>)| {
        say("judging", on.setup.name);
        if let Some(prefix) = arguments.get::<String>("--pictures") {
            let path = format!("{prefix}{}-{}.png", results::short_name(name), on.setup.name);
            on.bevy.picture().save(path).unwrap_or_else(|error| fail(error));
        }
        let off_mib = if on.setup.has_plugin { stock_off_mib } else { off.memory_mib() };
        let memory_mib = [on.memory_mib(), off_mib];
        let mut scene = scene.clone();
        let counted = timed.end..timed.end + results.frames.min(COUNTED_FRAMES);
        let work = work::mean(&mut on, &mut scene, counted);
        Row::new(on.setup, &times, memory_mib, work, mosaic::visibility_error(&mut on.bevy, &scene))
    };
    Table::new(name, pairs.into_iter().zip(times).map(row).collect())
}
