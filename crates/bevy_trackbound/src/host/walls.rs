//! The colliders that a chase camera stays in front of.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::host::{Hit, Probe, Queries};

use crate::world::body_id;

/// The colliders of whichever engine the app has.
#[derive(SystemParam)]
pub(crate) struct Walls<'w, 's> {
    #[cfg(feature = "avian")]
    avian: Option<super::avian::Colliders<'w, 's>>,
    #[cfg(feature = "rapier")]
    rapier: Option<super::rapier::Colliders<'w, 's>>,
    #[cfg(not(any(feature = "avian", feature = "rapier")))]
    _no_engine: std::marker::PhantomData<(&'w (), &'s ())>,
}

impl Walls<'_, '_> {
    /// The first of the game's colliders that a `probe` hits, but for those of the camera's `target`.
    pub fn first_hit(&self, target: Entity, probe: &Probe) -> Option<Hit> {
        let engines: &[Option<&dyn Queries>] = &[
            #[cfg(feature = "avian")]
            self.avian.as_ref().map(|colliders| colliders as _),
            #[cfg(feature = "rapier")]
            self.rapier.as_ref().map(|colliders| colliders as _),
        ];
        engines.iter().flatten().find_map(|colliders| colliders.probe(body_id(target), probe))
    }
}
