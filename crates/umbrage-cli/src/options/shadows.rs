//! Options that configure the shadow library.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, de::IntoDeserializer};
use umbrage::{Config, ContactShadows};
use umbrage_renderer::LightStyle;

use super::values;

/// The page pool is one storage binding.
const MAX_POOL_MIB: u64 = wgpu::Limits::defaults().max_storage_buffer_binding_size >> 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Shadows")]
pub struct ShadowOptions {
    /// How shadows are made
    #[arg(long, ignore_case = true, value_parser = ["virtual", "classic", "traced"])]
    technique: Option<String>,
    /// The level that sets every default
    #[arg(long, ignore_case = true, value_parser = ["off", "low", "medium", "high", "ultra"])]
    quality: Option<String>,
    /// How shadow edges are filtered [default: the quality level's, or hard in compare]
    #[arg(long, ignore_case = true, value_parser = ["hard", "pcf", "poisson", "soft", "variance", "exponential"])]
    filter: Option<String>,
    /// The most memory that shadow depth may take
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    budget_mib: Option<u32>,
    /// Draw every shadow again in every frame
    #[arg(long)]
    no_cache: bool,
    /// Give every light contact shadows, which reach this share of the picture's height [default: 0.03]
    #[arg(long, value_name = "LENGTH", num_args = 0..=1, require_equals = true, value_parser = values::number)]
    contact_shadows: Option<Option<f64>>,
    /// The share of every light that a full shadow takes away
    #[arg(long, value_name = "0..1", value_parser = values::number, allow_negative_numbers = true, default_value_t = 1.0)]
    shadow_strength: f64,
    /// The library's configuration; other options override it
    #[arg(long, value_name = "FILE.toml")]
    settings: Option<PathBuf>,
}

impl ShadowOptions {
    pub fn light_style(&self) -> LightStyle {
        let contact = self.contact_shadows.map(|length_heights| {
            let mut contact = ContactShadows::default();
            contact.length_heights = length_heights.map_or(contact.length_heights, |it| it as f32);
            contact
        });
        LightStyle { strength: self.shadow_strength as f32, contact }
    }

    pub fn config(&self) -> Result<Config> {
        let mut config =
            self.settings.as_deref().map(read_settings).transpose()?.unwrap_or_default();
        config.technique = choice(&self.technique)?.unwrap_or(config.technique);
        config.quality = choice(&self.quality)?.unwrap_or(config.quality);
        config.filter = choice(&self.filter)?.or(config.filter);
        config.budget_mib = self.budget_mib.or(config.budget_mib);
        config.caching &= !self.no_cache;
        if u64::from(config.effective_budget_mib()) > MAX_POOL_MIB {
            eprintln!(
                "note: at WebGPU's default limits, shadow depth takes at most {MAX_POOL_MIB} MiB"
            );
        }
        Ok(config)
    }
}

/// The library's variant of that name, spelt as in a settings file.
fn choice<T: for<'de> Deserialize<'de>>(name: &Option<String>) -> Result<Option<T>> {
    let Some(name) = name else { return Ok(None) };
    let variant: Result<T, serde::de::value::Error> =
        T::deserialize(name.to_lowercase().into_deserializer());
    Ok(Some(variant?))
}

fn read_settings(path: &Path) -> Result<Config> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    toml::from_str(&text).map_err(|error: toml::de::Error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
        anyhow!("{}, line {line}: {}", path.display(), error.message())
    })
}
