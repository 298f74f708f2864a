//! Drawing the frames that lead up to a picture, and what `--stats` says about them.

use anyhow::Result;
use image::DynamicImage;
use serde::Serialize;
use umbrage::Report;
use umbrage_bench::median;
use umbrage_renderer::{Frame, Gpu, Renderer, Room, Settings, Show};
use umbrage_scene::Scene;

use crate::{
    options::SceneOptions,
    progress::{Progress, spinning},
};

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

/// Opens a device with room for the scene, and hands the scene to the shadows.
pub fn prepare(scene: Scene, settings: Settings) -> Result<Renderer> {
    let gpu = Gpu::open_with(&settings.config, Room::for_scene(&scene))?;
    spinning("preparing meshes", || Renderer::new(&gpu, scene, settings))
}

/// Which frames are drawn, and which of them become pictures.
pub struct Playback<'a> {
    pub options: &'a SceneOptions,
    pub show: Show,
    /// The jittered frames that each picture averages.
    pub samples: u32,
    /// Otherwise only the last frame is shaded.
    pub shows_every_frame: bool,
}

impl Playback<'_> {
    /// Draws every frame's shadows, and hands each picture to `keep` with its frame's number.
    pub fn run(
        &self,
        renderer: &mut Renderer,
        mut keep: impl FnMut(u32, DynamicImage) -> Result<()>,
    ) -> Result<Stats> {
        let frames = self.options.frames.unwrap_or(1);
        let first_shown = if self.shows_every_frame { 0 } else { frames - 1 };
        let shown_steps = u64::from(frames - first_shown) * u64::from(self.samples);
        let progress = &mut Progress::new(u64::from(first_shown) + shown_steps);
        let (mut times, mut last) = (Vec::new(), None);
        for index in 0..frames {
            progress.say(format!("frame {} of {frames}", index + 1));
            let time_s = self.options.time_s(index);
            if index < first_shown {
                times.push(renderer.draw(Frame::at(time_s, None))?);
                progress.finish_step();
                continue;
            }
            let frame = Frame::at(time_s, Some(self.show));
            let (frame_times, report) = renderer.draw_reported(frame)?;
            times.push(frame_times);
            last = Some((report.maps.drawn, complete(renderer, frame, report, progress)?));
            keep(index, self.picture(renderer, frame, progress)?)?;
        }
        let (maps_drawn, (pages_drawn, report)) = last.expect("the last frame is shown");
        Ok(Stats {
            frames,
            shadow_gpu_ms: median(times.iter().filter_map(|frame| frame.shadow_gpu_ms)),
            shadow_cpu_ms: median(times.iter().map(|frame| frame.shadow_cpu_ms)),
            prepass_gpu_ms: median(times.iter().filter_map(|frame| frame.prepass_gpu_ms)),
            pages_drawn,
            maps_drawn,
            depth_mib: report.sizing.depth_mib,
            mask_bytes: renderer.mask_bytes(),
            report,
        })
    }

    fn picture(
        &self,
        renderer: &mut Renderer,
        drawn: Frame,
        progress: &mut Progress,
    ) -> Result<DynamicImage> {
        if let Show::Mask { .. } = self.show {
            return Ok(renderer.read_mask()?.into());
        }
        let picture = renderer.read_averaged(drawn, self.samples, |renderer, frame, report| {
            complete(renderer, frame, report, progress).map(drop)
        })?;
        let picture = DynamicImage::from(picture);
        Ok(if self.show == Show::Catcher { picture } else { picture.into_rgb8().into() })
    }
}

/// Repeats `drawn`, which was the last frame, until its shadows have all their pages and all their
/// rays. Returns how many pages that took, and the last report.
fn complete(
    renderer: &mut Renderer,
    drawn: Frame,
    mut report: Report,
    progress: &mut Progress,
) -> Result<(u32, Report)> {
    let mut pages_drawn = report.pages.drawn;
    // Pages that overflowed the library's work lists wait for them to grow, and a picture must not.
    for _ in 0..MAX_REPEATS {
        if report.pages.pending == 0 || renderer.config().max_pages_per_frame.is_some() {
            break;
        }
        (_, report) = renderer.draw_reported(drawn)?;
        pages_drawn += report.pages.drawn;
    }
    // Without caching, every frame starts anew.
    if report.rays.gathered < report.rays.wanted && renderer.config().caching {
        while report.rays.gathered < report.rays.wanted {
            progress.within_step(report.rays.gathered, report.rays.wanted);
            (_, report) = renderer.draw_reported(Frame { show: None, ..drawn })?;
        }
        drawn.show.into_iter().for_each(|show| renderer.repaint(show));
    }
    progress.finish_step();
    Ok((pages_drawn, report))
}
