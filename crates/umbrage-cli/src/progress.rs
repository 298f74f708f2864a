//! A bar on standard error, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// So that a step which gathers rays moves the bar as it goes.
const TICKS_PER_STEP: u64 = 1000;
const REDRAW_EVERY: Duration = Duration::from_millis(200);

/// Shows a spinner during work that cannot tell how far it is.
pub fn spinning<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(REDRAW_EVERY);
    let result = work();
    spinner.finish_and_clear();
    result
}

/// It is wiped when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    steps_done: u64,
}

impl Progress {
    pub fn new(steps: u64) -> Self {
        let template = "{spinner} {msg} {wide_bar} {percent:>3} %, {eta} left";
        let bar = ProgressBar::new(steps * TICKS_PER_STEP)
            .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        // The first step compiles pipelines, and the spinner shows that the tool is alive.
        bar.enable_steady_tick(REDRAW_EVERY);
        Self { bar, steps_done: 0 }
    }

    pub fn say(&self, message: String) {
        self.bar.set_message(message);
    }

    /// Shows that `done` of the present step's `parts` are done.
    pub fn within_step(&self, done: u32, parts: u32) {
        let ticks = TICKS_PER_STEP * u64::from(done) / u64::from(parts.max(1));
        self.bar.set_position(self.steps_done * TICKS_PER_STEP + ticks);
    }

    pub fn finish_step(&mut self) {
        self.steps_done += 1;
        self.within_step(0, 1);
    }
}
