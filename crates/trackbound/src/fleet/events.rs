//! What a fleet tells of its vehicles.

use super::lanes::Lanes;
use super::state::State;
use super::{Course, Fleet};
use crate::math::lanewise;
use crate::sim::Event;
use crate::track::{Place, Side, TrackId, ZoneWatch};
use crate::vehicle::Event as VehicleEvent;

/// Something that happened to one vehicle of a fleet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FleetEvent {
    /// The vehicle's index.
    pub vehicle: usize,
    /// What [`Fleet::ticks`] was at the end of the tick in which it happened.
    pub tick: u64,
    /// What happened. It is an event of the [vehicle](Event::Vehicle), a [lap](Event::Lap) or a [respawn](Event::Respawn).
    pub kind: Event,
}

impl Fleet {
    /// What happened in the last call of [`tick`](Self::tick) or [`run`](Self::run). Each vehicle's events are in order.
    ///
    /// There are none unless the fleet's options [ask for them](super::Options::events).
    pub fn events(&self) -> impl Iterator<Item = &FleetEvent> {
        self.chunks.iter().flat_map(|chunk| chunk.events())
    }
}

/// Where one vehicle's events of one tick go.
#[derive(Default)]
pub(super) struct Log<'a> {
    /// The list, if the fleet keeps events.
    pub events: Option<&'a mut Vec<FleetEvent>>,
    pub vehicle: usize,
    pub tick: u64,
}

impl Log<'_> {
    pub fn tell(&mut self, kind: Event) {
        if let Some(events) = &mut self.events {
            events.push(FleetEvent { vehicle: self.vehicle, tick: self.tick, kind });
        }
    }

    /// Tells of each zone that a vehicle has entered or left, `from` one place `to` another. Either may be off the road. If
    /// the vehicle `has_leapt`, it has passed through nothing.
    pub fn tell_of_zones(&mut self, from: Option<Place>, to: Option<Place>, has_leapt: bool, course: &Course) {
        if self.events.is_none() {
            return;
        }
        let on_road = |place: Option<Place>| place.map(|place| (TrackId(0), place));
        let mut watch = ZoneWatch::default();
        watch.advance(&course.tracks, on_road(from), drop);
        if has_leapt {
            watch.teleport();
        }
        watch.advance(&course.tracks, on_road(to), |crossing| self.tell(Event::Vehicle(VehicleEvent::Zone(crossing))));
    }
}

lanewise! {
    /// What has happened in the lanes in one tick, besides what their state shows.
    pub(super) struct News<R> {
        has_jumped: R,
        /// How long a flight that has ended lasted, in seconds, or 0.
        flight_time: R,
        /// The speed into the ground at the end of that, in m/s.
        landing_speed: R,
        /// The side of a barrier that has been hit: 1 for the right, −1 for the left, and 0 for none.
        barrier_side: R,
        /// The speed into that barrier, in m/s.
        barrier_speed: R,
        /// Whether the move may have crossed a zone's border.
        is_near_zone: R,
    }
}

impl<R: Lanes> News<R> {
    #[inline(always)]
    pub fn has_hit_barrier(&self) -> R::Mask {
        self.barrier_side.abs().is_set()
    }

    /// The lanes that may have any other event, given their states `before` the tick and `after` it.
    #[inline(always)]
    pub fn has_more(&self, before: &State<R>, after: &State<R>) -> R::Mask {
        let changes = (after.gear - before.gear).abs() + (after.drifting.direction - before.drifting.direction).abs();
        (changes + self.has_jumped + self.flight_time + self.is_near_zone).is_over(0.0)
    }
}

impl News<f32> {
    /// Tells of all that happened to a vehicle that had these states `before` the tick and `after` it. The order is that of
    /// the vehicle's own step.
    pub fn tell(&self, before: &State<f32>, after: &State<f32>, course: &Course, log: &mut Log) {
        let drift = if after.drifting.is_on() { VehicleEvent::DriftStarted {} } else { VehicleEvent::DriftEnded {} };
        let side = Side::of(self.barrier_side.into());
        let possible = [
            (self.has_jumped.is_set(), VehicleEvent::Jumped {}),
            (after.drifting.is_on() != before.drifting.is_on(), drift),
            (after.gear != before.gear, VehicleEvent::Shift { gear: after.gear as i32 + 1 }),
            (self.flight_time > 0.0, VehicleEvent::Landed { speed: self.landing_speed, air_time: self.flight_time }),
            (self.has_hit_barrier(), VehicleEvent::BarrierHit { side, speed: self.barrier_speed }),
        ];
        for (_, event) in possible.into_iter().filter(|(has_happened, _)| *has_happened) {
            log.tell(Event::Vehicle(event));
        }
        if self.is_near_zone.is_set() {
            let [from, to] = [before, after].map(|state| Some(course.road.place(&state.spot)));
            log.tell_of_zones(from, to, false, course);
        }
    }
}
