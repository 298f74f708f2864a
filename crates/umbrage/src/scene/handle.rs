//! Handles, and the arena that issues them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::Error;

/// Shared by every arena, so that a handle from another `Shadows` is stale too.
static NEXT_GENERATION: AtomicU32 = AtomicU32::new(0);

pub trait Handle: Copy {
    const KIND: &'static str;
    fn new(index: u32, generation: u32) -> Self;
    fn parts(self) -> (u32, u32);
}

macro_rules! handles {
    ($($name:ident $kind:literal),*) => {$(
        #[doc = concat!("Names a ", $kind, " until it is removed.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            index: u32,
            generation: u32,
        }

        impl Handle for $name {
            const KIND: &'static str = $kind;

            fn new(index: u32, generation: u32) -> Self {
                Self { index, generation }
            }

            fn parts(self) -> (u32, u32) {
                (self.index, self.generation)
            }
        }
    )*};
}
handles!(MeshId "mesh", CutoutId "cutout", CasterId "caster", LightId "light", BatchId "batch");

impl LightId {
    /// The `light` argument of the WGSL functions. A new light takes the lowest free number.
    pub fn index(self) -> u32 {
        self.index
    }
}

pub struct Arena<Id, T> {
    entries: Vec<Option<(u32, T)>>,
    free: BinaryHeap<Reverse<u32>>,
    id: PhantomData<Id>,
}

impl<Id, T> Default for Arena<Id, T> {
    fn default() -> Self {
        Self { entries: vec![], free: BinaryHeap::new(), id: PhantomData }
    }
}

impl<Id: Handle, T> Arena<Id, T> {
    const STALE: Error = Error::StaleHandle { kind: Id::KIND };

    pub fn insert(&mut self, value: T) -> Id {
        let Reverse(index) = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            Reverse(self.entries.len() as u32 - 1)
        });
        let generation = NEXT_GENERATION.fetch_add(1, Ordering::Relaxed);
        self.entries[index as usize] = Some((generation, value));
        Id::new(index, generation)
    }

    pub fn get(&self, id: Id) -> Result<&T, Error> {
        let (index, generation) = id.parts();
        match self.entries.get(index as usize) {
            Some(Some((held, value))) if *held == generation => Ok(value),
            _ => Err(Self::STALE),
        }
    }

    pub fn get_mut(&mut self, id: Id) -> Result<&mut T, Error> {
        self.get(id)?;
        self.at_mut(id.parts().0).ok_or(Self::STALE)
    }

    pub fn remove(&mut self, id: Id) -> Result<T, Error> {
        self.get(id)?;
        let (index, _) = id.parts();
        self.free.push(Reverse(index));
        self.entries[index as usize].take().map(|(_, value)| value).ok_or(Self::STALE)
    }

    pub fn at(&self, index: u32) -> Option<&T> {
        self.entries.get(index as usize)?.as_ref().map(|(_, value)| value)
    }

    pub fn id_at(&self, index: u32) -> Option<Id> {
        self.entries
            .get(index as usize)?
            .as_ref()
            .map(|(generation, _)| Id::new(index, *generation))
    }

    pub fn at_mut(&mut self, index: u32) -> Option<&mut T> {
        self.entries.get_mut(index as usize)?.as_mut().map(|(_, value)| value)
    }

    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// One past the highest index ever used.
    pub fn end(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> + Clone {
        self.entries.iter().zip(0..).filter_map(|(entry, index)| Some((index, &entry.as_ref()?.1)))
    }
}

/// For handles that the scene itself keeps alive by counting their users.
impl<Id: Handle, T> std::ops::Index<Id> for Arena<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        self.get(id).expect("what is in use cannot be removed")
    }
}

impl<Id: Handle, T> std::ops::IndexMut<Id> for Arena<Id, T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        self.get_mut(id).expect("what is in use cannot be removed")
    }
}
