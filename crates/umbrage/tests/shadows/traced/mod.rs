//! The traced technique. The `ray_queries` tests run all of this again on hardware rays.

mod casters;
mod deformation;
mod gathering;
mod hierarchy;
mod settings;
mod shading;
mod surfaces;

use umbrage::{Config, Filter, LightId, Report, Technique};

use crate::edits::{Edit, QUIET_EDITS, VISIBLE_EDITS};
use crate::host::{Picture, Shape, Stage, Truth};

/// The rasterizer that draws the depth buffer rounds too, which turns a pixel here and there.
const MOST_WRONG_PIXELS: usize = 6;

pub fn hard() -> Config {
    Config { technique: Technique::Traced, filter: Some(Filter::Hard), ..Config::default() }
}

pub fn soft(rays: u32) -> Config {
    let (rays_per_frame, rays_per_still) = (Some(rays), Some(rays));
    Config { filter: None, rays_per_frame, rays_per_still, ..hard() }
}

/// All but that of the filter, which rays refuse.
pub fn edits() -> Vec<Edit> {
    let all = VISIBLE_EDITS.iter().chain(QUIET_EDITS).copied();
    all.filter(|edit| edit.name != "change_filter").collect()
}

/// Far stricter than any map can be: edges have to be in the right pixel.
#[track_caller]
fn assert_exact(truth: &Truth, picture: &Picture, case: &str) {
    truth.assert_shown_by(picture, case);
    let pixels = truth.is_lit.iter().zip(&picture.0);
    let wrong = pixels.filter(|(is_lit, seen)| is_lit.is_some_and(|lit| f32::from(lit) != **seen));
    let wrong = wrong.count();
    assert!(wrong <= MOST_WRONG_PIXELS, "{case}: {wrong} pixels are wrong");
}

/// Follows a shadow through edits. Each picture is the control for the next.
struct Sequence {
    stage: Stage,
    light: LightId,
    last: Option<Picture>,
}

impl Sequence {
    fn sunlit() -> Self {
        let (stage, light) = Stage::sunlit(hard());
        Self { stage, light, last: None }
    }

    #[track_caller]
    fn shows(&mut self, truth: Truth, case: &str) -> Report {
        let report = self.stage.frame();
        let picture = self.stage.mask(0, self.light);
        assert_exact(&truth, &picture, case);
        if let Some(last) = self.last.replace(picture) {
            truth.assert_not_shown_by(&last, case);
        }
        report
    }

    #[track_caller]
    fn casts(&mut self, unseen: &Shape, case: &str) -> Report {
        self.shows(self.stage.truth(self.light, unseen), case)
    }
}
