//! Puts racers at starts that depend on the host's colliders: on a guide's real ground, or where a respawn has room.
//!
//! A game that owns its engine lends its colliders only during a tick. A start that is given between ticks is then
//! finished at the beginning of the next.

use super::room::make_room;
use super::state::SimulationState;
use super::surroundings::{HostSurroundings, OwnAnswers};
use super::{Host, Racer, Simulation};
use crate::track::{Frame, Kind};
use crate::vehicle::standing::nearest_ground;
use crate::vehicle::{Start, World};

/// A start that has yet to be fitted to the host's colliders.
#[derive(Clone, Copy, Debug)]
pub(super) struct UnfinishedStart {
    start: Start,
    /// Whether the racer is to move aside if the place is taken.
    needs_room: bool,
}

impl<H: Host> Simulation<H> {
    /// Fits the `start` that the racer at an `index` has just been given to the host's colliders, now or in the next tick.
    pub(super) fn fit_start(&mut self, index: usize, start: Start, needs_room: bool) {
        let Start::OnTrack { track, .. } = start else { return };
        let is_on_guide = self.tracks().get(track).is_some_and(|track| track.kind() == Kind::Guide);
        if !is_on_guide && !needs_room {
            return;
        }
        self.state.racers[index].unfinished_start = Some(UnfinishedStart { start, needs_room }.into());
        self.host.prepare();
        if self.host.has_ground() {
            let time = self.time();
            let SimulationState { terrain, racers, props, .. } = &mut self.state;
            let vehicle = racers[index].body_id;
            let surroundings = HostSurroundings { host: &self.host, answers: &OwnAnswers, vehicle, props, time };
            finish_start(racers, index, &terrain.world().with_surroundings(&surroundings));
            self.host.write(vehicle, &racers[index].body);
        }
    }

    /// Whether the first racer would find nothing to stand on at a `frame` of a guide.
    pub(crate) fn lacks_ground_at(&mut self, frame: &Frame) -> bool {
        self.host.prepare();
        let Some(racer) = self.state.racers.first() else { return false };
        let props = &self.state.props;
        let surroundings = HostSurroundings {
            host: &self.host,
            answers: &OwnAnswers,
            vehicle: racer.body_id,
            props,
            time: self.time(),
        };
        let world = self.state.terrain.world().with_surroundings(&surroundings);
        nearest_ground(&world, racer.vehicle.settings().ground_layers, frame).is_none()
    }
}

/// Finishes any unfinished start of the racer at an `index`, in a `world` that has the host's colliders.
///
/// On a guide with no ground under it, the racer is held where it is until some comes. A game's level may still be loading.
#[inline]
pub(super) fn finish_start(racers: &mut [Racer], index: usize, world: &World) {
    let racer = &mut racers[index];
    let Some(&UnfinishedStart { start, needs_room }) = racer.unfinished_start.as_deref() else { return };
    if let Start::OnTrack { track, place, speed } = start
        && racer.vehicle.body_on_track(track, place, speed, world).is_none()
        && let Ok(body) = racer.vehicle.start(&start, world)
    {
        racer.body = body;
        _ = racer.trailers.line_up(&body, &start, world);
        return;
    }
    racer.unfinished_start = None;
    if world.surroundings.has_ground() {
        let start = if needs_room { make_room(racers, index, start, world) } else { start };
        let racer = &mut racers[index];
        let boost_given_since = racer.vehicle.boost_left();
        // The start has been checked. If its track has gone since, the racer stays where it is.
        _ = racer.teleport(&start, world);
        _ = racer.vehicle.boost(boost_given_since);
    }
}
