//! The render passes of a frame: the depth prepass before the shadows, and the shading after them.

use umbrage_scene::AlphaMode;
use wgpu::Color;

use super::{
    Lookup, Overlay, Renderer, Show, Terminator,
    draws::Draw,
    pipelines::{self, Key, Program},
};
use crate::gpu::numbered;

impl Renderer {
    pub(super) fn record_prepass(&self, encoder: &mut wgpu::CommandEncoder) {
        let pass = &mut self.targets.depth_pass(encoder);
        pass.set_bind_group(pipelines::FRAME_GROUP, &self.frame_group, &[]);
        for draw in &self.draws.solid {
            let is_opaque =
                self.scene.materials[draw.batch.material].alpha_mode == AlphaMode::Opaque;
            let program = match (self.targets.normals.is_some(), is_opaque) {
                (false, true) => Program::Depth,
                (false, false) => Program::CutOut,
                (true, true) => Program::Normals,
                (true, false) => Program::CutOutNormals,
            };
            self.draw_mesh(pass, draw, program.into());
        }
    }

    pub(super) fn record_shading(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        show: Show,
        has_shadows: bool,
    ) {
        self.rebind_shadows();
        let reads_mask = self.settings.lookup == Lookup::Mask;
        let is_smooth = self.settings.terminator == Terminator::Smooth;
        let solid = |program: Program| Key { reads_mask, has_shadows, is_smooth, ..program.into() };
        // The mask knows only what is in the depth buffer.
        let blended = |program| Key { reads_mask: false, is_blended: true, ..solid(program) };
        let draw_meshes = |pass: &mut wgpu::RenderPass, draws: &[Draw], key: Key| {
            for draw in draws {
                let catches = show == Show::Catcher && draw.batch.is_catcher;
                let program = if catches { Program::Catch } else { key.program };
                self.draw_mesh(pass, draw, Key { program, ..key });
            }
        };

        let (target, program) = match show {
            Show::Lit | Show::Catcher | Show::Overlaid { .. } => {
                (&self.targets.radiance, Program::Lit)
            }
            Show::Mask { .. } => (&self.targets.picture, Program::MaskOnSurface),
            Show::Levels { .. } => (&self.targets.picture, Program::Levels),
            Show::Maps | Show::MapsPart { .. } => (&self.targets.picture, Program::Maps),
        };
        let background = if show.is_shaded() { Color::TRANSPARENT } else { Color::WHITE };
        let mut pass = self.color_pass(encoder, "shading", target, background);
        if program == Program::Maps {
            return self.draw_screen(&mut pass, program.into());
        }
        if matches!(show, Show::Lit | Show::Overlaid { .. }) {
            self.draw_screen(&mut pass, Program::Sky.into());
        }
        if program == Program::MaskOnSurface && reads_mask {
            self.draw_screen(&mut pass, Program::MaskOnScreen.into());
        } else {
            draw_meshes(&mut pass, &self.draws.solid, solid(program));
        }
        draw_meshes(&mut pass, &self.draws.blended, blended(program));
        if !show.is_shaded() {
            return;
        }
        if self.settings.haze_per_unit.is_some() {
            self.draw_screen(&mut pass, blended(Program::Haze));
        }
        drop(pass);

        let pass = &mut self.color_pass(encoder, "tone map", &self.targets.picture, Color::WHITE);
        pass.set_bind_group(pipelines::RADIANCE_GROUP, &self.radiance_group, &[]);
        self.draw_screen(pass, Program::ToneMap.into());
        if let Show::Overlaid { overlay, .. } = show {
            let program = match overlay {
                Overlay::Levels => Program::OverlayLevels,
                Overlay::Redrawn { .. } => Program::OverlayRedrawn,
            };
            self.draw_screen(pass, blended(program));
        }
    }

    /// Rebuilds the shading group if the shadow library has replaced anything in it.
    fn rebind_shadows(&mut self) {
        let generation = self.shadows.generation();
        if self.shading_group.as_ref().is_none_or(|(built_for, _)| *built_for != generation) {
            let mut entries = numbered([wgpu::BindingResource::TextureView(&self.targets.depth)]);
            entries.extend(self.shadows.bind_entries(pipelines::SHADOW_SLOTS));
            let group = self.gpu.bind_group("shading", &self.pipelines.shading_layout, &entries);
            self.shading_group = Some((generation, group));
        }
    }

    fn color_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        target: &wgpu::TextureView,
        background: Color,
    ) -> wgpu::RenderPass<'a> {
        let mut pass = self.targets.color_pass(encoder, label, target, background);
        pass.set_bind_group(pipelines::FRAME_GROUP, &self.frame_group, &[]);
        let shading_group = self.shading_group.as_ref().map(|(_, group)| group);
        pass.set_bind_group(pipelines::SHADING_GROUP, shading_group, &[]);
        pass
    }

    fn draw_mesh(&self, pass: &mut wgpu::RenderPass, draw: &Draw, key: Key) {
        let material = draw.batch.material;
        let culled_face = draw.batch.culled_face(&self.scene.materials[material]);
        pass.set_pipeline(&self.pipelines.get(Key { culled_face, ..key }));
        pass.set_bind_group(pipelines::MATERIAL_GROUP, &self.materials[material], &[]);
        self.draws.record(pass, &self.geometry, draw);
    }

    fn draw_screen(&self, pass: &mut wgpu::RenderPass, key: Key) {
        pass.set_pipeline(&self.pipelines.get(key));
        pass.draw(0..3, 0..1);
    }
}
