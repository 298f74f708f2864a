//! The settings that apply to every light.

use bevy::prelude::*;

/// Repeats an enum of the library, which does not depend on Bevy's reflection.
macro_rules! reflected {
    ($name:ident for $source:ident { $($(#[$default:meta])? $variant:ident),* }) => {
        #[doc = concat!("See [`umbrage::", stringify!($source), "`].")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
        #[reflect(Default)]
        pub enum $name {
            $(
                #[doc = concat!("See [`umbrage::", stringify!($source), "::", stringify!($variant), "`].")]
                $(#[$default])?
                $variant
            ),*
        }

        impl From<$name> for umbrage::$source {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant => Self::$variant),*
                }
            }
        }
    };
}

reflected!(ShadowTechnique for Technique { #[default] Virtual, Classic, Traced });
reflected!(ShadowQuality for Quality { Off, Low, Medium, #[default] High, Ultra });
reflected!(ShadowFilter for Filter { Hard, Pcf, Poisson, #[default] Soft, Variance, Exponential });

/// Settings, which can all change at run time. Those that [`umbrage::Config`] has too mean the same and
/// have the same defaults. A value that it refuses is logged, and the settings before it stay in force.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct UmbrageSettings {
    /// False hands the shadows back to Bevy. Default: true.
    pub enabled: bool,
    /// Records no pass while the camera, the meshes, their assets and the lights stand still. Turn it off
    /// if anything else writes the depth prepass. Default: true.
    pub skips_still_frames: bool,
    /// Blended materials stop only their alpha's share of the light, by a dither that shows under narrow
    /// penumbrae. Default: false, which casts a full shadow wherever they can be seen, as Bevy does.
    pub partial_shadows: bool,
    /// Rounds off the facets where a coarse mesh turns away from a light. It gives every camera a
    /// `NormalPrepass`, and suits scenes without strong normal maps, which that includes. Default: false.
    pub smooth_terminators: bool,
    /// How shadows are computed.
    pub technique: ShadowTechnique,
    /// A preset for the budget, the detail bias and the filter.
    pub quality: ShadowQuality,
    /// `None` takes the quality level's.
    pub filter: Option<ShadowFilter>,
    /// Of the Poisson disc or the blur.
    pub filter_radius_texels: f32,
    /// Cheaper penumbrae, whose noise needs temporal antialiasing.
    pub temporal_noise: bool,
    /// Cap on depth storage. `None` takes the quality level's.
    pub budget_mib: Option<u32>,
    /// Levels coarser than one texel per pixel. `None` takes the quality level's.
    pub detail_bias: Option<f32>,
    /// World distance from the eye at which sun shadows have faded out.
    pub sun_distance: Option<f64>,
    /// Most pages drawn in one frame.
    pub max_pages_per_frame: Option<u32>,
    /// Keeps pages until something over them changes.
    pub caching: bool,
    /// Casters with a smaller radius on screen cast nothing.
    pub cutoff_radius_px: f32,
    /// Casters beyond this world distance from the eye cast nothing.
    pub cutoff_distance: Option<f64>,
    /// How far shadows may trail a turning sun, as a share of its diameter.
    pub sun_lag_diameters: f32,
}

impl Default for UmbrageSettings {
    fn default() -> Self {
        let config = umbrage::Config::default();
        Self {
            enabled: true,
            skips_still_frames: true,
            partial_shadows: false,
            smooth_terminators: false,
            technique: default(),
            quality: default(),
            filter: None,
            filter_radius_texels: config.filter_radius_texels,
            temporal_noise: config.temporal_noise,
            budget_mib: config.budget_mib,
            detail_bias: config.detail_bias,
            sun_distance: config.sun_distance,
            max_pages_per_frame: config.max_pages_per_frame,
            caching: config.caching,
            cutoff_radius_px: config.cutoff_radius_px,
            cutoff_distance: config.cutoff_distance,
            sun_lag_diameters: config.sun_lag_diameters,
        }
    }
}

impl UmbrageSettings {
    pub(crate) fn config(&self) -> umbrage::Config {
        umbrage::Config {
            technique: self.technique.into(),
            quality: if self.enabled { self.quality.into() } else { umbrage::Quality::Off },
            filter: self.filter.map(Into::into),
            filter_radius_texels: self.filter_radius_texels,
            temporal_noise: self.temporal_noise,
            budget_mib: self.budget_mib,
            detail_bias: self.detail_bias,
            sun_distance: self.sun_distance,
            max_pages_per_frame: self.max_pages_per_frame,
            caching: self.caching,
            cutoff_radius_px: self.cutoff_radius_px,
            cutoff_distance: self.cutoff_distance,
            sun_lag_diameters: self.sun_lag_diameters,
            ..default()
        }
    }
}
