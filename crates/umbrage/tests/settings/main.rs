//! Settings files. No test here needs a GPU.

mod mistakes;
mod saving;

/// A file as the first release saves it. Users keep such files, so never edit it: add another.
const SAVED: &str = include_str!("first-release.toml");
/// The keys that the classic technique, and so `SAVED`, cannot have.
const SAVED_VIRTUAL: &str = "budget_mib = 48\ndetail_bias = -0.3\nmax_pages_per_frame = 200\n";
const SAVED_TRACED: &str = "rays_per_frame = 2\nrays_per_still = 64\ntechnique = \"traced\"\n";

fn read(text: &str) -> umbrage::Settings {
    umbrage::Settings::from_toml(text).unwrap()
}
