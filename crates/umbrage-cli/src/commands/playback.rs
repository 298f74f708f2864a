//! Drawing the frames that lead up to a picture, and what `--stats` says about them.

use anyhow::Result;
use serde::Serialize;
use umbrage::Report;
use umbrage_bench::median;
use umbrage_renderer::{Frame, Renderer, Show};

use crate::{options::SceneOptions, progress::Progress};

const MAX_REPEATS: u32 = 16;

/// Times are medians over the frames; the rest describes the last frame.
#[derive(Serialize)]
pub struct Stats {
    frames: u32,
    shadow_gpu_ms: Option<f64>,
    shadow_cpu_ms: Option<f64>,
    prepass_gpu_ms: Option<f64>,
    pages_drawn: u32,
    maps_drawn: u32,
    depth_mib: f64,
    mask_bytes: u64,
    pub report: Report,
}

/// Draws every frame's shadows, and shades the last one, which it returns.
pub fn play(
    renderer: &mut Renderer,
    options: &SceneOptions,
    show: Show,
    progress: &Progress,
) -> Result<(Frame, Stats)> {
    let frames = options.frames.unwrap_or(1);
    let before_last =
        (0..frames - 1).map(|frame| renderer.draw(Frame::at(options.time_s(frame), None)));
    let mut times = before_last.collect::<Result<Vec<_>>>()?;
    let last = Frame::at(options.time_s(frames - 1), Some(show));
    let (last_times, mut report) = renderer.draw_reported(last)?;
    times.push(last_times);
    let (mut pages_drawn, maps_drawn) = (report.pages.drawn, report.maps.drawn);
    // Pages that overflowed the library's work lists wait for them to grow, and a picture must not.
    for _ in 0..MAX_REPEATS {
        if report.pages.pending == 0 || renderer.config().max_pages_per_frame.is_some() {
            break;
        }
        (_, report) = renderer.draw_reported(last)?;
        pages_drawn += report.pages.drawn;
    }
    let report = progress.gather(renderer, last, report)?;
    let stats = Stats {
        frames,
        shadow_gpu_ms: median(times.iter().filter_map(|frame| frame.shadow_gpu_ms)),
        shadow_cpu_ms: median(times.iter().map(|frame| frame.shadow_cpu_ms)),
        prepass_gpu_ms: median(times.iter().filter_map(|frame| frame.prepass_gpu_ms)),
        pages_drawn,
        maps_drawn,
        depth_mib: report.sizing.depth_mib,
        mask_bytes: renderer.mask_bytes(),
        report,
    };
    Ok((last, stats))
}
