//! Gathering a still's rays, with a bar on standard error if that is a terminal.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use umbrage::Report;
use umbrage_renderer::{Frame, Renderer};

pub struct Progress {
    bar: ProgressBar,
    stills: u32,
}

impl Progress {
    /// For a picture that is the mean of this many stills. Nothing shows until rays are gathered.
    pub fn new(stills: u32) -> Self {
        let style = ProgressStyle::with_template("tracing {wide_bar} {pos}/{len} rays, {eta} left");
        let bar = ProgressBar::no_length()
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, stills }
    }

    /// Repeats `drawn`, which was the last frame, until its shadows have all their rays.
    pub fn gather(
        &self,
        renderer: &mut Renderer,
        drawn: Frame,
        mut report: Report,
    ) -> Result<Report> {
        // Without caching, every frame starts anew.
        if report.rays.gathered == report.rays.wanted || !renderer.config().caching {
            return Ok(report);
        }
        self.bar.set_length(u64::from(self.stills * report.rays.wanted));
        let before = self.bar.position();
        while report.rays.gathered < report.rays.wanted {
            self.bar.set_position(before + u64::from(report.rays.gathered));
            (_, report) = renderer.draw_reported(Frame { show: None, ..drawn })?;
        }
        self.bar.set_position(before + u64::from(report.rays.gathered));
        drawn.show.into_iter().for_each(|show| renderer.repaint(show));
        Ok(report)
    }
}
