//! What a host says about each camera.

use glam::{DMat4, DVec3};

use crate::error::{Error, positive, usable};
use crate::plan::camera::Camera;
use crate::sample::ScreenMask;

/// The most views that one `encode` takes.
pub const MAX_VIEWS: usize = 8;

/// A filled depth buffer, and which way it runs. Pixels at the far value are sky.
///
/// The view is 2D, of the depth aspect alone (or of an `R32Float` copy), multisampled or not,
/// and its texture has `TEXTURE_BINDING` usage.
#[derive(Clone, Copy, Debug)]
pub enum Depth<'a> {
    /// Near is 0 and far is 1.
    Forward(&'a wgpu::TextureView),
    /// Near is 1 and far is 0.
    Reversed(&'a wgpu::TextureView),
}

impl<'a> Depth<'a> {
    pub(crate) fn texture_view(self) -> &'a wgpu::TextureView {
        let (Self::Forward(view) | Self::Reversed(view)) = self;
        view
    }
}

/// One camera of a frame. Its place in the slice given to `encode` is its `view` number in WGSL.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The camera's transform, by columns.
    pub world_from_view: [[f64; 4]; 4],
    /// The projection that drew `depth`, by columns, jitter included.
    pub clip_from_view: [[f64; 4]; 4],
    /// The receivers.
    pub depth: Depth<'a>,
    /// `[x, y, width, height]` in pixels of `depth`. Default: all of it.
    pub viewport: [u32; 4],
    /// The world point that positions passed to the WGSL lookup are relative to. Default: zero.
    /// A camera-relative renderer gives its eye.
    pub origin: [f64; 3],
    /// Whether `depth` may differ from the previous frame's. Default: true. False lets a frame
    /// in which nothing else changed record no pass.
    pub receivers_changed: bool,
    /// Where to resolve every light's visibility at every pixel. Default: nowhere.
    pub mask: Option<&'a ScreenMask>,
    /// Keep pages for `umbrage_visibility_in_air` throughout the frustum, out to this world distance.
    pub air_distance: Option<f64>,
}

impl<'a> View<'a> {
    /// A view of all of `depth`.
    pub fn new(
        world_from_view: impl Into<mint::ColumnMatrix4<f64>>,
        clip_from_view: impl Into<mint::ColumnMatrix4<f64>>,
        depth: Depth<'a>,
    ) -> Self {
        let texture = depth.texture_view().texture();
        Self {
            world_from_view: world_from_view.into().into(),
            clip_from_view: clip_from_view.into().into(),
            depth,
            viewport: [0, 0, texture.width(), texture.height()],
            origin: [0.0; 3],
            receivers_changed: true,
            mask: None,
            air_distance: None,
        }
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.viewport[2], self.viewport[3]]
    }

    pub(crate) fn texture(&self) -> &'a wgpu::Texture {
        self.depth.texture_view().texture()
    }

    /// Checks the view and reduces it to geometry.
    pub(crate) fn camera(&self) -> Result<Camera, Error> {
        let texture = self.texture();
        let [x, y, width, height] = self.viewport;
        let inside = width > 0
            && height > 0
            && x.saturating_add(width) <= texture.width()
            && y.saturating_add(height) <= texture.height();
        usable(inside, "the viewport", "it is empty or leaves the depth texture")?;
        let bindable = texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING);
        usable(bindable, "the depth texture", "it lacks TEXTURE_BINDING usage")?;
        let format = texture.format();
        let holds_depth = format.has_depth_aspect() || format == wgpu::TextureFormat::R32Float;
        usable(
            holds_depth,
            "the depth texture",
            "its format is neither a depth format nor R32Float",
        )?;
        positive("air_distance", self.air_distance)?;
        crate::plan::position::check("the view's origin", DVec3::from(self.origin))?;
        Camera::new(
            DMat4::from_cols_array_2d(&self.world_from_view),
            DMat4::from_cols_array_2d(&self.clip_from_view),
            matches!(self.depth, Depth::Reversed(_)),
            [width, height],
        )
    }
}
