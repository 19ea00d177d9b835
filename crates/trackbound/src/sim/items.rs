//! What a game's items do to a racer for a time.

use super::control::{find, no_such_racer};
use super::{Act, RacerId, Simulation};
use crate::Error;

impl<H> Simulation<H> {
    /// Gives a racer full [boost](crate::vehicle::Controls::boost) for so many `seconds`, unless it has longer left of
    /// another. A boost that is given during the countdown begins at the start.
    ///
    /// # Errors
    /// If there is no such racer, or the time is not from 0 to 1,000 seconds.
    #[doc(alias = "turbo", alias = "power-up")]
    pub fn boost(&mut self, id: RacerId, seconds: f32) -> Result<(), Error> {
        find(&mut self.state.racers, id).ok_or_else(no_such_racer)?.vehicle.boost(seconds)?;
        self.note(|| Act::Boost { racer: id, seconds });
        Ok(())
    }

    /// [Spins a racer out](crate::vehicle::Vehicle::spin_out), through so many `turns` to the right in so many `seconds`.
    ///
    /// # Errors
    /// If there is no such racer, the turns are not from −100 to 100, or the time is not from 0.1 to 1,000 seconds.
    pub fn spin_out(&mut self, id: RacerId, turns: f32, seconds: f32) -> Result<(), Error> {
        find(&mut self.state.racers, id).ok_or_else(no_such_racer)?.vehicle.spin_out(turns, seconds)?;
        self.note(|| Act::SpinOut { racer: id, turns, seconds });
        Ok(())
    }
}
