//! The part of `umbrage compare` that judges against a light of real size.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use image::{GrayAlphaImage, GrayImage, RgbImage};
use umbrage_reference::{MeanError, Receivers, SoftScore, soft_difference};

use super::read_truth;
use crate::{options::values, output::Output, progress::spinning};

#[derive(clap::Args, Default, PartialEq)]
#[group(conflicts_with_all = ["truth", "all_lights"])]
#[command(next_help_heading = "Soft shadows; errors are mean differences in visibility, 0 to 1")]
pub struct SoftOptions {
    /// Also judge against the whole light, not only its centre [default: with any filter but hard,
    /// or any option below]
    #[arg(long)]
    soft: bool,
    /// The true soft shadows: grey is visibility, and alpha 0 not judged [default: trace them]
    #[arg(long, value_name = "PNG")]
    soft_truth: Option<PathBuf>,
    /// Write the true soft shadows, for --soft-truth
    #[arg(long, value_name = "OUT.png")]
    save_soft_truth: Option<PathBuf>,
    /// Fail if the error over all judged pixels is greater
    #[arg(long, value_name = "ERROR", value_parser = values::share)]
    max_error: Option<f64>,
    /// Fail if its part from leaked light is greater
    #[arg(long, value_name = "ERROR", value_parser = values::share)]
    max_leaked: Option<f64>,
    /// Fail if its part from false shadow is greater
    #[arg(long, value_name = "ERROR", value_parser = values::share)]
    max_false_shadow: Option<f64>,
    /// Fail if the error inside true penumbrae is greater, or if there are none
    #[arg(long, value_name = "ERROR", value_parser = values::share)]
    max_penumbra_error: Option<f64>,
}

/// The options, with their files read or tried out.
pub struct SoftJudge<'a> {
    options: &'a SoftOptions,
    given: Option<GrayAlphaImage>,
    truth_output: Option<Output>,
}

impl SoftOptions {
    pub fn is_asked_for(&self) -> bool {
        *self != Self::default()
    }

    pub fn open(&self) -> Result<SoftJudge<'_>> {
        let read = |path: &PathBuf| {
            let truth = read_truth(path)?;
            ensure!(truth.has_alpha(), "{} has no alpha, so it is no soft truth", path.display());
            Ok(truth.into_luma_alpha8())
        };
        Ok(SoftJudge {
            options: self,
            given: self.soft_truth.as_ref().map(read).transpose()?,
            truth_output: self.save_soft_truth.as_deref().map(Output::check_picture).transpose()?,
        })
    }
}

impl SoftJudge<'_> {
    pub fn given_size(&self) -> Option<[u32; 2]> {
        self.given.as_ref().map(|truth| truth.dimensions().into())
    }

    /// Prints the scores, and returns the difference picture and the limits that were passed.
    pub fn judge(
        self,
        receivers: &Receivers,
        light: usize,
        mask: &GrayImage,
    ) -> Result<(RgbImage, Vec<String>)> {
        let trace = || spinning("tracing the whole light", || receivers.soft_truth(light));
        let truth = self.given.map_or_else(trace, Ok)?;
        let SoftScore { judged, penumbra } = SoftScore::new(&truth, mask)?;
        ensure!(judged.pixels > 0, "nothing to compare: the soft truth judges no pixel");
        let picture = soft_difference(&truth, mask)?;
        self.truth_output.map_or(Ok(()), |output| output.write_picture(truth))?;
        say!("error {}", describe(judged))?;
        say!("penumbra error {}", describe(penumbra))?;

        let options = self.options;
        let limits = [
            ("error", judged.total(), options.max_error),
            ("leaked light", judged.leaked(), options.max_leaked),
            ("false shadow", judged.false_shadow(), options.max_false_shadow),
            ("penumbra error", penumbra.total(), options.max_penumbra_error),
        ];
        let over = limits.into_iter().filter_map(|(name, value, limit)| {
            let limit = limit.filter(|&limit| value > limit)?;
            Some(format!("{name} is {value:.4}, over the limit of {limit}"))
        });
        let is_vacuous = options.max_penumbra_error.is_some() && penumbra.pixels == 0;
        let vacuous = is_vacuous.then(|| "there is no penumbra to judge".to_owned());
        Ok((picture, over.chain(vacuous).collect()))
    }
}

fn describe(error: MeanError) -> String {
    let (total, leaked, false_shadow) = (error.total(), error.leaked(), error.false_shadow());
    let pixels = error.pixels;
    format!("{total:.4}  leaked {leaked:.4}  false shadow {false_shadow:.4}  pixels {pixels}")
}
