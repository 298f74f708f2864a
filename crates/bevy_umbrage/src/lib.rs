//! Umbrage's shadows for Bevy. Adding the plugin is the whole integration:
//!
//! ```text
//! App::new().add_plugins((DefaultPlugins, UmbragePlugin::default())).run();
//! ```
//!
//! Directional, point, spot and rectangle lights then cast through Umbrage, and Bevy's own maps are
//! neither drawn nor allocated. If the plugin cannot do that, it logs why, says so in [`UmbrageStatus`],
//! and leaves Bevy's shadows on.

#![allow(clippy::type_complexity, reason = "Bevy's queries are spelled as types")]

mod diagnostics;
mod options;
mod prepass;
mod render;
mod scene;
mod settings;
mod shaders;
mod status;

use bevy::prelude::*;
use bevy::render::RenderApp;

pub use diagnostics::UmbrageDiagnosticsPlugin;
pub use options::{LightShadows, ShadowHero, ShadowProxies, ShadowProxy};
pub use settings::UmbrageSettings;
pub use status::UmbrageStatus;
pub use umbrage;

/// Replaces Bevy's shadows by Umbrage's. Add it after `DefaultPlugins`.
#[derive(Debug, Default)]
pub struct UmbragePlugin {
    /// The first value of the [`UmbrageSettings`] resource.
    pub settings: UmbrageSettings,
}

impl Plugin for UmbragePlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<UmbrageSettings>()
            .register_type::<UmbrageStatus>()
            .register_type::<LightShadows>()
            .register_type::<ShadowHero>()
            .register_type::<ShadowProxies>()
            .insert_resource(self.settings.clone())
            .init_resource::<ShadowProxies>();
        if app.get_sub_app(RenderApp).is_none() {
            let reason = "there is no renderer, or it was added after `UmbragePlugin`";
            app.insert_resource(UmbrageStatus::fall_back(reason.into()));
            return;
        }
        app.add_plugins((
            status::plugin,
            shaders::plugin,
            prepass::plugin,
            scene::plugin,
            render::plugin,
        ));
    }

    fn finish(&self, app: &mut App) {
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render::wrap_draw_functions(render_app.world_mut());
        }
    }
}
