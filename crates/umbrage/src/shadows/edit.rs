//! Editing the scene. Every edit takes effect in the next `encode`, and dirties only the pages under it.

use super::Shadows;
use crate::error::Error;
use crate::pages::{RASTER_KERNELS, around_sway_shader};
use crate::traced;
use crate::{
    Caster, CasterId, Cutout, CutoutId, Hero, HeroBox, HeroDecline, HostBuffer, Light, LightId,
    MapOptions, Mesh, MeshId, Pose, Proxy, ProxyDecline, Technique,
};

impl Shadows {
    /// Cuts a mesh into clusters and levels of detail.
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<MeshId, Error> {
        self.scene.add_mesh(&mesh)
    }

    /// Replaces a mesh under its casters. Those that had a pose or vertices of their own return to rest.
    pub fn set_mesh(&mut self, id: MeshId, mesh: Mesh) -> Result<(), Error> {
        self.scene.set_mesh(id, &mesh)
    }

    /// Frees a mesh that no caster uses and that is no other mesh's proxy.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        self.scene.remove_mesh(id)
    }

    /// Sets or clears the stand-in for every caster of a mesh.
    pub fn set_proxy(&mut self, id: MeshId, proxy: Option<Proxy>) -> Result<(), Error> {
        self.scene.set_proxy(id, proxy)
    }

    /// Clears the proxy of every mesh.
    pub fn clear_proxies(&mut self) {
        self.scene.clear_proxies();
    }

    /// Why a caster does not use its mesh's proxy; `None` if it does, or there is none.
    pub fn proxy_decline(&self, id: CasterId) -> Result<Option<ProxyDecline>, Error> {
        self.scene.proxy_decline(id)
    }

    /// Copies an alpha image.
    pub fn add_cutout(&mut self, cutout: Cutout) -> Result<CutoutId, Error> {
        self.scene.add_cutout(&cutout)
    }

    /// Replaces a cutout under its casters.
    pub fn set_cutout(&mut self, id: CutoutId, cutout: Cutout) -> Result<(), Error> {
        self.scene.set_cutout(id, &cutout)
    }

    /// Frees a cutout that no caster uses.
    pub fn remove_cutout(&mut self, id: CutoutId) -> Result<(), Error> {
        self.scene.remove_cutout(id)
    }

    /// Places a mesh in the world.
    pub fn add_caster(&mut self, caster: Caster) -> Result<CasterId, Error> {
        self.scene.add_caster(caster)
    }

    /// A caster as it was last set.
    pub fn caster(&self, id: CasterId) -> Result<Caster, Error> {
        self.scene.caster(id).copied()
    }

    /// Changes anything about a caster. Setting what it already has costs nothing.
    pub fn set_caster(&mut self, id: CasterId, caster: Caster) -> Result<(), Error> {
        self.scene.set_caster(id, caster)
    }

    /// Moves a caster.
    pub fn set_transform(
        &mut self,
        id: CasterId,
        world_from_local: impl Into<mint::ColumnMatrix4<f64>>,
    ) -> Result<(), Error> {
        self.scene.set_transform(id, world_from_local.into().into())
    }

    /// Skins and morphs a caster, once for all lights. The default pose returns it to rest.
    pub fn set_pose(&mut self, id: CasterId, pose: Pose) -> Result<(), Error> {
        self.scene.set_pose(id, pose)
    }

    /// Takes a caster's vertices from the host: three `f32` in local space for each vertex of its mesh.
    /// Call it again whenever they have changed.
    pub fn set_vertices(&mut self, id: CasterId, positions: HostBuffer) -> Result<(), Error> {
        self.scene.set_vertices(id, &positions)
    }

    /// Replaces a caster by `count` copies, each placed in its local space by a `mat4x4<f32>` of the
    /// host's. Call it again whenever they have changed; only the copies that moved dirty pages.
    pub fn set_instances(
        &mut self,
        id: CasterId,
        transforms: HostBuffer,
        count: u32,
    ) -> Result<(), Error> {
        self.scene.set_instances(id, &transforms, count)
    }

    /// Removes a caster.
    pub fn remove_caster(&mut self, id: CasterId) -> Result<(), Error> {
        self.scene.remove_caster(id)
    }

    fn put_light(&mut self, id: Option<LightId>, light: Light) -> Result<LightId, Error> {
        self.config.technique.require(
            Technique::Classic,
            "`Light::maps`",
            light.maps != MapOptions::default(),
        )?;
        let old_texels = id.map_or(0, |id| self.lamp_texels_of(id));
        let fits =
            |demand| super::check_room(self.pages.budget, &self.config, self.maps.limits, demand);
        let id = self.scene.lights.put(id, light, self.scene.serial, fits)?;
        self.maps.replace_lamp_texels(old_texels, self.lamp_texels_of(id));
        self.fit_maps();
        Ok(id)
    }

    fn lamp_texels_of(&self, id: LightId) -> u64 {
        self.scene.lights.entries.get(id).map_or(0, |entry| self.maps.lamp_texels_of(entry))
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) -> Result<LightId, Error> {
        self.put_light(None, light)
    }

    /// A light as it was last set.
    pub fn light(&self, id: LightId) -> Result<Light, Error> {
        Ok(self.scene.lights.entries.get(id)?.light)
    }

    /// Changes anything about a light. Setting what it already has costs nothing.
    pub fn set_light(&mut self, id: LightId, light: Light) -> Result<(), Error> {
        self.put_light(Some(id), light).map(drop)
    }

    /// Removes a light, and frees its number.
    pub fn remove_light(&mut self, id: LightId) -> Result<(), Error> {
        self.maps.replace_lamp_texels(self.lamp_texels_of(id), 0);
        self.scene.lights.remove(id, self.scene.serial)?;
        self.fit_maps();
        Ok(())
    }

    /// Sets or clears the hero.
    pub fn set_hero(&mut self, hero: Option<Hero>) -> Result<(), Error> {
        self.config.technique.require(Technique::Virtual, "a hero", hero.is_some())?;
        self.scene.set_hero(hero)
    }

    /// The box that the next frame will use, or why there is none; `None` without a hero.
    pub fn hero_box(&self) -> Option<Result<HeroBox, HeroDecline>> {
        self.scene.hero_box(self.has_shadows())
    }

    /// Sets or clears the WGSL that moves the vertices of casters with a [`sway`](Caster::sway). It defines
    ///
    /// ```wgsl
    /// fn umbrage_displace(vertex: UmbrageVertex) -> vec3f
    /// ```
    ///
    /// which returns an offset in the caster's local space. The vertex has `position` (local),
    /// `world_position`, `world_from_local` (3×3), `index`, `phase` and `parameters`.
    pub fn set_sway_shader(&mut self, wgsl: Option<&str>) -> Result<(), Error> {
        let surroundings = [
            around_sway_shader(&self.kernels, &self.common, &self.scene),
            traced::around_sway_shader(&self.kernels, &self.common, &self.scene, &self.jobs),
        ];
        self.scene.sway.set_shader(wgsl, &surroundings)?;
        RASTER_KERNELS
            .iter()
            .chain(&traced::TRACE_KERNELS)
            .for_each(|name| self.kernels.forget(name));
        self.maps.pipelines.forget();
        self.invalidate_all();
        Ok(())
    }

    /// Sets what the sway shader reads as `parameters`, such as time and wind.
    pub fn set_sway_parameters(&mut self, parameters: [[f32; 4]; 4]) -> Result<(), Error> {
        if self.scene.sway.set_parameters(parameters)? {
            self.changed_in = self.scene.serial;
        }
        Ok(())
    }
}
