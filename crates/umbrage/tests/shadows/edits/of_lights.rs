//! Edits of lights.

use glam::DVec3;
use umbrage::{Filter, LightKind, Splits};

use super::World;

impl World {
    pub fn add_or_remove_sun(&mut self) {
        let shadows = &mut self.stage.shadows;
        match self.suns.len() {
            1 => self.suns.push(shadows.add_light(self.random.sun()).unwrap()),
            _ => shadows.remove_light(self.suns.remove(1)).unwrap(),
        }
    }

    pub fn add_or_remove_lamp(&mut self) {
        let shadows = &mut self.stage.shadows;
        if self.lamps.len() > 1 + self.random.below(2) {
            shadows.remove_light(self.lamps.remove(1)).unwrap();
        } else {
            self.lamps.push(shadows.add_light(self.random.lamp()).unwrap());
        }
    }

    pub fn turn_sun(&mut self) {
        let turn = self.random.pick(&[0.0003, 0.1]);
        let turn = self.random.vector(turn).with_y(0.0);
        self.stage.edit_light(self.random.pick(&self.suns), |sun| {
            if let LightKind::Directional { direction } = &mut sun.kind {
                *direction = (DVec3::from(*direction) + turn).into();
            }
        });
    }

    pub fn move_lamp(&mut self) {
        let id = self.random.pick(&self.lamps);
        self.stage.shadows.set_light(id, self.random.lamp()).unwrap();
    }

    pub fn change_light_layers(&mut self) {
        let id = self.random.pick(&self.lights());
        self.stage.edit_light(id, |light| light.layers = self.random.pick(&[0, 1, 2, 3, 3, 3]));
    }

    pub fn resize_light(&mut self) {
        let (id, size) = (self.random.pick(&self.lights()), self.random.pick(&[0.01, 0.2, 0.6]));
        self.stage.configure(|config| config.filter = Some(Filter::Soft));
        self.stage
            .edit_light(id, |light| (light.radius, light.angular_diameter_rad) = (size, size));
    }

    pub fn change_resolution(&mut self) {
        let id = self.random.pick(&self.lights());
        self.stage.edit_light(id, |light| {
            light.maps.resolution = Some(self.random.pick(&[64, 128, 256]))
        });
    }

    pub fn change_cascades(&mut self) {
        self.stage.edit_light(self.random.pick(&self.suns), |sun| {
            sun.maps.splits = self.random.pick(&[Splits::Auto, Splits::Practical { lambda: 0.5 }]);
            sun.maps.distance = self.random.pick(&[None, Some(9.0), Some(20.0)]);
            sun.maps.coarse_cascades = self.random.pick(&[0, 1]);
        });
    }

    pub fn switch_lamp(&mut self) {
        self.stage.edit_light(self.random.pick(&self.lamps), |lamp| {
            lamp.casts = !lamp.casts || self.random.one_in(2);
        });
    }
}
