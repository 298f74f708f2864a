//! The host's displacement shader.

use glam::Vec4;

use crate::error::{Error, finite};
use crate::gpu::kernel::check_wgsl;

const VERTEX: &str = include_str!("sway_vertex.wgsl");
const AT_REST: &str = "fn umbrage_displace(vertex: UmbrageVertex) -> vec3f { return vec3f(); }\n";

#[derive(Default)]
pub struct Sway {
    shader: Option<String>,
    pub parameters: [Vec4; 4],
    /// Differs whenever the parameters do.
    pub version: u32,
}

impl Sway {
    /// `surroundings` are the rest of each kind of kernel that calls the shader, with whose names it must not clash.
    pub fn set_shader(
        &mut self,
        shader: Option<&str>,
        surroundings: &[String],
    ) -> Result<(), Error> {
        for (shader, surroundings) in
            shader.iter().flat_map(|it| std::iter::repeat(*it).zip(surroundings))
        {
            // The host's text goes first, so that messages give its own line numbers.
            check_wgsl(&[shader, "\n", VERTEX, surroundings].concat())
                .map_err(Error::SwayShader)?;
        }
        self.shader = shader.map(|shader| format!("{shader}\n"));
        Ok(())
    }

    /// Returns whether they changed.
    pub fn set_parameters(&mut self, parameters: [[f32; 4]; 4]) -> Result<bool, Error> {
        finite("the sway parameters", &parameters)?;
        let parameters = parameters.map(Vec4::from);
        let changed = std::mem::replace(&mut self.parameters, parameters) != parameters;
        self.version = self.version.wrapping_add(changed.into());
        Ok(changed)
    }

    pub fn is_on(&self) -> bool {
        self.shader.is_some()
    }

    pub fn sources(&self) -> [&str; 2] {
        [self.shader.as_deref().unwrap_or(AT_REST), VERTEX]
    }
}
