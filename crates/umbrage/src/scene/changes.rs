//! Which things must still be sent to the GPU.

use crate::gpu::Serial;

/// A set of indices, each kept until the GPU has finished the frame of its last change.
#[derive(Default)]
pub struct Changes {
    /// By index; 0 for those not listed.
    serials: Vec<Serial>,
    listed: Vec<u32>,
}

impl Changes {
    #[inline]
    pub fn mark(&mut self, index: u32, serial: Serial) {
        if self.serials.len() <= index as usize {
            self.serials.resize(index as usize + 1, 0);
        }
        if std::mem::replace(&mut self.serials[index as usize], serial) == 0 {
            self.listed.push(index);
        }
    }

    pub fn acknowledge(&mut self, acknowledged: Serial) {
        self.listed.retain(|&index| {
            let serial = &mut self.serials[index as usize];
            if *serial <= acknowledged {
                *serial = 0;
            }
            *serial != 0
        });
    }

    pub fn contains(&self, index: u32) -> bool {
        self.serials.get(index as usize).is_some_and(|serial| *serial != 0)
    }

    pub fn is_after(&self, index: u32, serial: Serial) -> bool {
        self.serials[index as usize] > serial
    }

    pub fn listed(&self) -> &[u32] {
        &self.listed
    }
}
