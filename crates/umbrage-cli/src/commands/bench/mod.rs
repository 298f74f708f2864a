//! `umbrage bench`.

mod measure;
mod rows;
mod scaling;
mod table;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use serde::Serialize;
use umbrage_renderer::{Gpu, Lookup, Renderer, Settings};
use umbrage_scene::Motion;

use self::{
    measure::{Lengths, Measurement},
    rows::{CameraPath, Row},
};
use crate::{
    options::{Options, scene_help, values},
    output::Output,
};

const DEFAULT_SIZE: [u32; 2] = [1920, 1080];
const DEFAULT_FRAMES: u32 = 60;

const EXAMPLES: &str = "\
Examples:
  umbrage bench --json times.json
  umbrage bench scene.glb --technique classic --frames 200";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    #[arg(value_name = "SCENE", help = scene_help() + " [default: the built-in rows]")]
    scenes: Vec<PathBuf>,
    /// Run only these of the built-in rows
    #[arg(long, value_name = "ROW,..", value_delimiter = ',', conflicts_with = "scenes", value_parser = row_names())]
    only: Vec<String>,
    /// Also write every figure
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Frames drawn before any is timed
    #[arg(long, value_name = "N", default_value_t = 8)]
    warm_up: u16,
    /// Frames shaded both with and without shadows, as a check; 0 leaves out that and the
    /// visibility error
    #[arg(long, value_name = "N", default_value_t = 5)]
    check_frames: u16,
    /// Cut to a distant camera this often
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(1..))]
    cut_every: Option<u32>,
    /// Let the shadows of cut-out meshes, such as leaves, sway by up to this distance
    #[arg(long, value_name = "DISTANCE", value_parser = values::non_negative, allow_negative_numbers = true)]
    wind: Option<f64>,
    /// Time start-up and edits instead, with ten times the casters, triangles or lamps in each row
    /// [default: up to 1000000]
    #[arg(long, value_name = "MOST", num_args = 0..=1, require_equals = true, default_missing_value = "1000000", value_parser = clap::value_parser!(u32).range(1..=1_000_000), conflicts_with_all = ["scenes", "only", "cut_every", "wind"])]
    scaling: Option<u32>,
    #[command(flatten)]
    options: Options,
}

#[derive(Serialize)]
struct Results {
    adapter: String,
    size: [u32; 2],
    lookup: Lookup,
    frames: u32,
    rows: Vec<Measurement>,
}

fn row_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Row::built_in().into_iter().map(|row| row.name))
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let settings = self.options.settings(DEFAULT_SIZE)?;
        let json = self.json.as_deref().map(Output::check_json).transpose()?;
        let gpu = Gpu::open(&settings.config)?;
        let has_timestamps = gpu.timestamp_period_ns().is_some();
        ensure!(has_timestamps, "cannot time {}: it has no timestamp queries", gpu.description());
        if let Some(most) = self.scaling {
            return scaling::run(&gpu, &settings, most, json.as_ref());
        }
        let frames = self.options.scene.frames.unwrap_or(DEFAULT_FRAMES);
        let lengths = Lengths {
            warm_up: self.warm_up.into(),
            timed: frames,
            checked: self.check_frames.into(),
        };

        let Settings { size, lookup, .. } = settings;
        let mut results =
            Results { adapter: gpu.description(), size, lookup, frames, rows: Vec::new() };
        let rows = self.rows();
        let name_width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
        for row in rows {
            let measurement = self.measure(&gpu, &row, settings.clone(), lengths)?;
            if results.rows.is_empty() {
                say!("{}; {}x{}, {frames} frames, times in ms", results.adapter, size[0], size[1])?;
                say!("{}", table::heading(name_width))?;
            }
            say!("{}", table::line(name_width, &measurement))?;
            results.rows.push(measurement);
            // After every row, so that a run that is cut short keeps what it measured.
            json.as_ref().map_or(Ok(()), |json| json.write_json(&results))?;
        }
        Ok(say!("\n{}", table::stages(name_width, &results.rows))?)
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows: Vec<_> = self.scenes.iter().map(Row::walking).collect();
        if rows.is_empty() {
            rows = Row::built_in();
            rows.retain(|row| self.only.is_empty() || self.only.contains(&row.name));
        }
        for row in &mut rows {
            row.frames_between_cuts = self.cut_every.or(row.frames_between_cuts);
            if let Some(motion) = self.options.scene.motion {
                (row.walks, row.sun_turns) = (motion == Motion::Walk, motion == Motion::Sun);
            }
        }
        rows
    }

    fn measure(
        &self,
        gpu: &Gpu,
        row: &Row,
        mut settings: Settings,
        lengths: Lengths,
    ) -> Result<Measurement> {
        settings.config.caching &= row.caching;

        let motion = if row.sun_turns { Motion::Sun } else { Motion::Still };
        let scene = self.options.scene.load(&row.scene, motion)?;
        crate::options::note_unmatched_lights(&settings.lights, &scene);
        let path = CameraPath::new(row, &scene);
        let mut renderer = Renderer::new(gpu, scene, settings)?;
        self.wind.map_or(Ok(()), |distance| renderer.start_wind(distance))?;
        measure::run(row.name.clone(), renderer, path, &self.options.scene, lengths)
    }
}
