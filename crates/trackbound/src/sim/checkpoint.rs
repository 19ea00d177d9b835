//! Puts a racer back at its last checkpoint, while its clocks run on.

use glam::Vec3;

use super::control::no_such_racer;
use super::{Act, Event, Host, Racer, RacerId, Simulation};
use crate::Error;
use crate::race::respawn::Footing;
use crate::vehicle::{Body, Start, State};

impl<H: Host> Simulation<H> {
    /// Puts a racer back at its last checkpoint, as for the restart button of a time trial. The clocks of its sector, its
    /// lap and its race run on, and its [tally](Racer::tally) counts a respawn.
    ///
    /// In a race with [gates](crate::race::Rules::gates), the racer is put as it was when it went through the last. It is
    /// at rest if it could stand there, and otherwise has the speed that it had. In any other race it is put at rest where
    /// its sector began, or behind that if the place is taken or is a gap. Before the first of either, it goes back to
    /// where it began the race.
    ///
    /// # Errors
    /// If there is no such racer, it has neither gates nor a road, or it has finished an open route that has no gates.
    /// Nothing is then changed.
    #[doc(alias = "checkpoint", alias = "time trial", alias = "retry")]
    pub fn restart_from_checkpoint(&mut self, id: RacerId) -> Result<(), Error> {
        let index = self.index_of(id).ok_or_else(no_such_racer)?;
        if self.state.racers[index].checkpoints.is_some() {
            self.restart_from_gate(index)?;
        } else {
            self.restart_sector(index)?;
        }
        self.note(|| Act::RestartFromCheckpoint { racer: id });
        Ok(())
    }

    /// Puts the racer at an `index` as it was at its last gate.
    fn restart_from_gate(&mut self, index: usize) -> Result<(), Error> {
        let racer = &mut self.state.racers[index];
        let start = racer.at_last_gate.map_or(racer.start, Start::Free);
        let endings = racer.endings();
        racer.teleport(&start, &self.state.terrain.world())?;
        self.state.untold.extend(endings.chain([(racer.id, Event::Respawn {})]));
        racer.competitor.tally.respawns += 1;
        self.host.write(racer.body_id, &racer.body);
        self.fit_start(index, start, true);
        Ok(())
    }

    /// Puts the racer at an `index` where its sector began.
    fn restart_sector(&mut self, index: usize) -> Result<(), Error> {
        let racer = &self.state.racers[index];
        if racer.competitor.laps.is_finished() {
            return Err(Error::invalid("it has finished its route, so it has no checkpoint to go back to"));
        }
        let mut competitor = racer.competitor.clone();
        if let Some(navigator) = &racer.navigator {
            competitor.go_back_to_sector_start(&navigator.route);
        }
        self.respawn_as(index, competitor)
    }
}

impl Racer {
    /// Remembers how the racer is now, for a restart from a gate. It is to be at rest if it could stand here.
    pub(super) fn remember_gate(&mut self, gravity: Vec3) {
        let state = self.vehicle.state();
        let body = self.vehicle.upright(&self.body);
        let footing = Footing::on_road(body.up(), state == State::Magnet, gravity, 0.0, 0.0);
        let can_stand = footing.if_down(matches!(state, State::Ground | State::Magnet)).is_safe();
        let at_rest = Body { velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO, ..body };
        self.at_last_gate = Some(if can_stand { at_rest } else { body });
    }
}
