//! The times of the latest frames, stage by stage.

use std::collections::VecDeque;

use umbrage::StageTime;

pub const FRAMES: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    Gpu,
    Cpu,
}

#[derive(Default)]
pub struct History {
    /// Every stage so far. A stage keeps its place, and with it its colour.
    names: Vec<&'static str>,
    frames: VecDeque<Vec<StageTime>>,
}

pub struct Series {
    pub name: &'static str,
    pub place: usize,
    /// Oldest first, and 0 where the stage did not run.
    pub times_ms: Vec<f64>,
}

impl History {
    pub fn push(&mut self, stages: &[StageTime]) {
        for stage in stages {
            if !self.names.contains(&stage.name) {
                self.names.push(stage.name);
            }
        }
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(stages.to_vec());
    }

    /// The stages that took any time on that clock.
    pub fn series(&self, clock: Clock) -> Vec<Series> {
        let ms = |stage: &StageTime| match clock {
            Clock::Gpu => stage.gpu_ms.unwrap_or(0.0),
            Clock::Cpu => stage.cpu_ms,
        };
        let series = self.names.iter().enumerate().map(|(place, &name)| {
            let own_ms = |frame: &Vec<StageTime>| {
                frame
                    .iter()
                    .filter(|stage| stage.name == name)
                    .fold(0.0, |sum, stage| sum + ms(stage))
            };
            Series { name, place, times_ms: self.frames.iter().map(own_ms).collect() }
        });
        series.filter(|series| series.times_ms.iter().any(|&ms| ms > 0.0)).collect()
    }
}

/// The top of a plot of these totals, the latest first. A rare slow frame, such as one that compiled
/// shaders, runs off the plot and does not flatten the others.
pub fn ceiling_ms(totals_ms: &[f64]) -> f64 {
    let mut sorted = totals_ms.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let usual_most = sorted.get(sorted.len().div_ceil(10));
    1.2 * usual_most.into_iter().chain(totals_ms.first()).fold(0.01, |most, &ms| ms.max(most))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plot_holds_the_latest_frame_and_not_one_slow_one_before_it() {
        assert_eq!([ceiling_ms(&[1.0, 2.0, 900.0]), ceiling_ms(&[900.0, 2.0, 1.0])], [2.4, 1080.0]);
    }

    #[test]
    fn a_stage_leaves_with_its_last_frame_and_the_others_keep_their_place() {
        let stage = |name, gpu_ms| {
            let mut stage = StageTime::default();
            (stage.name, stage.gpu_ms) = (name, gpu_ms);
            stage
        };
        let mut history = History::default();
        history.push(&[stage("plan", None), stage("mark", Some(1.0))]);
        history.push(&[stage("maps", Some(2.0))]);
        let times: Vec<_> = history.series(Clock::Gpu).into_iter().map(|it| it.times_ms).collect();
        assert_eq!(times, [[1.0, 0.0], [0.0, 2.0]]);
        (1..FRAMES).for_each(|_| history.push(&[]));
        let [left] = &history.series(Clock::Gpu)[..] else { panic!("one stage is left") };
        assert_eq!((left.name, left.place, left.times_ms.len()), ("maps", 2, FRAMES));
    }
}
