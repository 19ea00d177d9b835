//! What a game may tell its automatic drivers. Each call is cheap enough to make on every tick.

use std::sync::Arc;

use super::control::{find, no_such_racer};
use super::{Act, RacerId, Simulation};
use crate::Error;
use crate::error::{Allowed, at_most};
use crate::race::{PlacedSpot, Spot, Temperament};

/// A simulation may have this many spots.
const MOST_SPOTS: usize = 1000;

impl<H> Simulation<H> {
    /// Changes a racer's [skill](crate::race::Entrant::skill). Only a change to or from `None` needs a new plan.
    ///
    /// # Errors
    /// If there is no such racer, or the skill is not from 0 to 1.
    pub fn set_skill(&mut self, id: RacerId, skill: Option<f32>) -> Result<(), Error> {
        Allowed(0.0..=1.0, "").check_all("skill", skill)?;
        let racer = find(&mut self.state.racers, id).ok_or_else(no_such_racer)?;
        if racer.skill != skill {
            racer.set_skill(skill, &self.state.terrain.world(), &mut self.scratch.plans);
            self.note(|| Act::SetSkill { racer: id, skill });
        }
        Ok(())
    }

    /// Changes a racer's [temperament](crate::race::Entrant::temperament).
    ///
    /// # Errors
    /// If there is no such racer, or a value is out of range.
    #[doc(alias = "aggression", alias = "rubber band")]
    pub fn set_temperament(&mut self, id: RacerId, temperament: Temperament) -> Result<(), Error> {
        temperament.check()?;
        let racer = find(&mut self.state.racers, id).ok_or_else(no_such_racer)?;
        if racer.temperament != temperament {
            racer.set_temperament(temperament);
            self.note(|| Act::SetTemperament { racer: id, temperament });
        }
        Ok(())
    }

    /// Gives the automatic drivers these `spots` to seek or avoid, in place of any others. A spot that is on no road has no
    /// effect.
    ///
    /// # Errors
    /// If there are more than 1,000, or a value is out of range. Nothing is then changed.
    pub fn set_spots(&mut self, spots: &[Spot]) -> Result<(), Error> {
        if !self.spots().eq(spots.iter().copied()) {
            self.state.spots = self.placed(spots)?;
            self.note(|| Act::SetSpots { spots: spots.to_vec() });
        }
        Ok(())
    }

    /// The spots that were last [set](Self::set_spots).
    pub fn spots(&self) -> impl ExactSizeIterator<Item = Spot> {
        self.state.spots.iter().map(|placed| placed.spot)
    }

    /// Checks some `spots`, and finds the place of each that is new.
    pub(super) fn placed(&self, spots: &[Spot]) -> Result<Arc<[PlacedSpot]>, Error> {
        at_most(MOST_SPOTS, "spots", spots.len()).map_err(|error| error.within("spots"))?;
        let place = |(index, spot): (usize, &Spot)| {
            spot.check().map_err(|error| error.within_item("spots", index))?;
            let mut old = self.state.spots.iter().skip(index).take(2);
            Ok(old
                .find(|old| old.spot == *spot)
                .copied()
                .unwrap_or_else(|| PlacedSpot::new(*spot, &self.state.terrain.tracks)))
        };
        spots.iter().enumerate().map(place).collect()
    }
}
