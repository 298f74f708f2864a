//! The runs behind one row: plain timing, timing by stage, and the whole frame on and off.

use anyhow::{Context, Result};
use serde::Serialize;
use umbrage::Report;
use umbrage_bench::{Spread, median};
use umbrage_renderer::{Frame, FrameTimes, Renderer, Show};

use super::rows::CameraPath;
use crate::options::SceneOptions;

/// Stage times need fewer frames than percentiles do.
const MAX_REPORTED_FRAMES: u32 = 20;

/// How many frames each run has.
#[derive(Clone, Copy)]
pub struct Lengths {
    pub warm_up: u32,
    pub timed: u32,
    pub checked: u32,
}

#[derive(Serialize)]
pub struct Measurement {
    pub name: String,
    pub shadow_gpu_ms: Spread,
    pub shadow_cpu_ms: Spread,
    pub prepass_gpu_ms: Spread,
    /// The median of what shadows add to a whole shaded frame.
    pub on_minus_off_gpu_ms: Option<f64>,
    /// Of the last frame of the run by stage.
    pub visibility_error: Option<f64>,
    pub stages: Vec<Stage>,
    pub mean_work: Work,
    pub mask_bytes: u64,
    /// The last frame of the run by stage.
    pub report: Report,
}

/// Medians over the frames, a frame without the stage counting as zero.
#[derive(Serialize)]
pub struct Stage {
    pub name: String,
    pub gpu_ms: f64,
    pub cpu_ms: f64,
}

/// Per frame, with maps in place of pages under the classic technique. These are means, because a walking camera draws pages in bursts.
#[derive(Serialize)]
pub struct Work {
    pub pages_requested: f64,
    pub pages_drawn: f64,
    pub triangles: f64,
    pub texels: f64,
}

/// The runs follow one another in time, so each starts with the cache that the last one left.
pub fn run(
    name: String,
    mut renderer: Renderer,
    mut path: Option<CameraPath>,
    options: &SceneOptions,
    lengths: Lengths,
) -> Result<Measurement> {
    let mut frames = (0..).map(|index| {
        let time_s = options.time_s(index);
        Frame {
            camera: path.as_mut().map(|path| path.camera(index, time_s)),
            ..Frame::at(time_s, None)
        }
    });
    let mut next =
        |count: u32| frames.by_ref().take(count as usize).collect::<Vec<_>>().into_iter();

    next(lengths.warm_up).try_for_each(|frame| renderer.draw(frame).map(drop))?;
    let times: Vec<_> =
        next(lengths.timed).map(|frame| renderer.draw(frame)).collect::<Result<_>>()?;
    let mut reports: Vec<_> = next(lengths.timed.min(MAX_REPORTED_FRAMES))
        .map(|frame| Ok(renderer.draw_reported(frame)?.1))
        .collect::<Result<_>>()?;
    let visibility_error =
        if lengths.checked > 0 { visibility_error(&mut renderer)? } else { None };
    // One more frame goes first and is not counted: drivers compile the shading pipelines in it.
    let checked = if lengths.checked > 0 { lengths.checked + 1 } else { 0 };
    let differences: Vec<_> =
        next(checked).map(|frame| on_minus_off_ms(&mut renderer, frame)).collect::<Result<_>>()?;

    let spread = |time_ms: fn(&FrameTimes) -> Option<f64>| {
        Spread::of(times.iter().filter_map(time_ms)).context("no frame was timed")
    };
    Ok(Measurement {
        name,
        shadow_gpu_ms: spread(|frame| frame.shadow_gpu_ms)?,
        shadow_cpu_ms: spread(|frame| Some(frame.shadow_cpu_ms))?,
        prepass_gpu_ms: spread(|frame| frame.prepass_gpu_ms)?,
        on_minus_off_gpu_ms: median(differences.into_iter().skip(1).flatten()),
        visibility_error,
        stages: stages(&reports),
        mean_work: mean_work(&reports),
        mask_bytes: renderer.mask_bytes(),
        report: reports.pop().context("no frame was reported")?,
    })
}

fn visibility_error(renderer: &mut Renderer) -> Result<Option<f64>> {
    umbrage_bench::visibility_error(&renderer.scene().clone(), renderer.size(), |light| {
        renderer.repaint(Show::Mask { light });
        renderer.read_mask()
    })
}

fn on_minus_off_ms(renderer: &mut Renderer, frame: Frame) -> Result<Option<f64>> {
    let frame = Frame { show: Some(Show::Lit), ..frame };
    let on = renderer.draw(frame)?.frame_gpu_ms();
    let off = renderer.draw(Frame { has_shadows: false, ..frame })?.frame_gpu_ms();
    Ok(on.zip(off).map(|(on, off)| on - off))
}

fn stages(reports: &[Report]) -> Vec<Stage> {
    let names = reports.iter().flat_map(|report| &report.stages).map(|stage| stage.name);
    let stage = |name| {
        let median_ms = |time_ms: fn(&umbrage::StageTime) -> f64| {
            let total = |report: &Report| {
                report.stages.iter().filter(|it| it.name == name).map(time_ms).sum()
            };
            // An empty sum is -0, which would print with its sign.
            median(reports.iter().map(total)).unwrap_or_default().abs()
        };
        Stage {
            name: String::from(name),
            gpu_ms: median_ms(|stage| stage.gpu_ms.unwrap_or_default()),
            cpu_ms: median_ms(|stage| stage.cpu_ms),
        }
    };
    distinct(names).into_iter().map(stage).collect()
}

fn mean_work(reports: &[Report]) -> Work {
    let mean =
        |count: fn(&Report) -> f64| reports.iter().map(count).sum::<f64>() / reports.len() as f64;
    Work {
        pages_requested: mean(|Report { pages, maps, .. }| {
            f64::from(pages.requested + maps.drawn + maps.cached + maps.pending)
        }),
        pages_drawn: mean(|report| f64::from(report.pages.drawn + report.maps.drawn)),
        triangles: mean(|Report { work, maps, .. }| {
            (if maps.drawn > 0 { work.kept_triangles } else { work.triangles }) as f64
        }),
        texels: mean(|report| report.work.texels as f64),
    }
}

/// Each name once, in the order of first appearance.
pub fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.into_iter().filter(|&name| seen.insert(name)).collect()
}
