//! Drawing the frames that lead up to a picture, and what `--stats` says about them.

use anyhow::Result;
use serde::Serialize;
use umbrage::Report;

use crate::{
    options::SceneOptions,
    renderer::{Frame, Renderer, Show},
    statistics::median,
};

/// Times are medians over the frames; the rest describes the last frame.
#[derive(Serialize)]
pub struct Stats {
    frames: u32,
    shadow_gpu_ms: Option<f64>,
    shadow_cpu_ms: Option<f64>,
    prepass_gpu_ms: Option<f64>,
    pages_drawn: u32,
    depth_mib: f64,
    mask_bytes: u64,
    pub report: Report,
}

/// Draws every frame's shadows, and shades the last one, which it returns.
pub fn play(renderer: &mut Renderer, options: &SceneOptions, show: Show) -> Result<(Frame, Stats)> {
    let frames = options.frames.unwrap_or(1);
    let before_last =
        (0..frames - 1).map(|frame| renderer.draw(Frame::at(options.time_s(frame), None)));
    let mut times = before_last.collect::<Result<Vec<_>>>()?;
    let last = Frame::at(options.time_s(frames - 1), Some(show));
    let (last_times, report) = renderer.draw_reported(last)?;
    times.push(last_times);
    let stats = Stats {
        frames,
        shadow_gpu_ms: median(times.iter().filter_map(|frame| frame.shadow_gpu_ms)),
        shadow_cpu_ms: median(times.iter().map(|frame| frame.shadow_cpu_ms)),
        prepass_gpu_ms: median(times.iter().filter_map(|frame| frame.prepass_gpu_ms)),
        pages_drawn: report.pages.drawn,
        depth_mib: report.sizing.depth_mib,
        mask_bytes: renderer.mask_bytes(),
        report,
    };
    Ok((last, stats))
}
