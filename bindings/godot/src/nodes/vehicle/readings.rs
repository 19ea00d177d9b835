//! What a script may read of a vehicle. Each is as of the last tick, and is 0 or empty before the first.

use godot::prelude::*;
use trackbound::sim::Racer;
use trackbound::track::Side;
use trackbound::vehicle::Surface;

use super::*;
use crate::resources::ground::ground_of;
use crate::world::State;

/// The tag of a `surface`: its zone's, its prop's or its ground's.
pub fn tag_of(surface: Surface, state: &State) -> Option<GString> {
    let of_ground = || Some(ground_of(&state.surface_node(surface)?.upcast())?.bind().tag.clone());
    state.sim.tag(surface).map(GString::from).or_else(of_ground)
}

impl TrackboundVehicle3D {
    /// Answers a `question` about the vehicle's racer, or gives the default if it is not running.
    pub fn read<T: Default>(&self, question: impl FnOnce(&Racer, &State) -> Option<T>) -> T {
        let answer = || self.membership.as_ref()?.read(|state| question(state.sim.racer(self.racer?)?, state));
        answer().unwrap_or_default()
    }

    fn of_racer<T: Default>(&self, question: impl FnOnce(&Racer) -> T) -> T {
        self.read(|racer, _| Some(question(racer)))
    }
}

#[godot_api(secondary)]
impl TrackboundVehicle3D {
    /// Returns the speed along the vehicle's nose, in m/s. It is negative in reverse.
    #[func]
    fn get_speed(&self) -> f32 {
        self.of_racer(|racer| racer.body().forward_speed())
    }

    /// Returns the throttle that the vehicle had in the last tick, from you or from its [TrackboundDriver].
    #[func]
    fn get_applied_throttle(&self) -> f32 {
        self.of_racer(|racer| racer.controls().throttle)
    }

    /// Returns the brake that the vehicle had in the last tick, from you or from its [TrackboundDriver].
    #[func]
    fn get_applied_brake(&self) -> f32 {
        self.of_racer(|racer| racer.controls().brake)
    }

    /// Returns the steering that the vehicle had in the last tick, from you or from its [TrackboundDriver].
    #[func]
    fn get_applied_steer(&self) -> f32 {
        self.of_racer(|racer| racer.controls().steer)
    }

    /// Returns what holds the vehicle up: `ground`, `magnet`, `air`, `fly` or `grind`.
    #[func]
    fn get_support(&self) -> GString {
        self.of_racer(|racer| racer.vehicle().state().name().into())
    }

    /// Returns the gear: −1 is reverse, and 1 is first. It is 0 in neutral, and with no gearbox.
    #[func]
    fn get_gear(&self) -> i32 {
        self.read(|racer, _| racer.vehicle().gear())
    }

    /// Returns the engine's turns in a minute. It is 0 with no gearbox.
    #[func]
    fn get_rpm(&self) -> f32 {
        self.read(|racer, _| racer.vehicle().rpm())
    }

    /// Returns the angle from the vehicle's nose to its course, in radians.
    #[func]
    fn get_slip_angle(&self) -> f32 {
        self.of_racer(|racer| racer.vehicle().slip_angle(racer.body()))
    }

    /// Returns what the driver feels, in g: lateral as X, vertical as Y and longitudinal as Z.
    #[func]
    fn get_g_force(&self) -> Vector3 {
        self.of_racer(|racer| racer.g_force().to_engine())
    }

    /// Returns whether the vehicle is in a drift.
    #[func]
    fn is_drifting(&self) -> bool {
        self.of_racer(|racer| racer.vehicle().is_drifting())
    }

    /// Returns the way that the drift goes: 1 to the right, −1 to the left, and 0 with no drift.
    #[func]
    fn get_drift_side(&self) -> i32 {
        self.read(|racer, _| Some(if racer.vehicle().drift_side()? == Side::Right { 1 } else { -1 }))
    }

    /// Returns the seconds for which the drift has been charging.
    #[func]
    fn get_drift_charge(&self) -> f32 {
        self.of_racer(|racer| racer.vehicle().drift_charge())
    }

    /// Returns whether the vehicle is spinning out, and so ignores its controls.
    #[func]
    fn is_spinning_out(&self) -> bool {
        self.of_racer(|racer| racer.vehicle().is_spinning_out())
    }

    /// Returns the tier of boost that the drift has earned, or 0.
    #[func]
    fn get_drift_tier(&self) -> u32 {
        self.of_racer(|racer| racer.vehicle().drift_tier())
    }

    /// Returns the seconds that are left of a timed boost.
    #[func]
    fn get_boost_left(&self) -> f32 {
        self.of_racer(|racer| racer.vehicle().boost_left())
    }

    /// Returns the tag of the zone or of the [TrackboundGround] under the first wheel or thruster that has one.
    #[func]
    fn get_ground_tag(&self) -> GString {
        self.read(|racer, state| {
            let under_thrusters = racer.vehicle().thrusters().filter_map(|thruster| Some(thruster.ground?.1));
            let surfaces = racer.vehicle().wheels().filter_map(|wheel| wheel.surface).chain(under_thrusters);
            surfaces.filter_map(|surface| tag_of(surface, state)).find(|tag| !tag.is_empty())
        })
    }

    /// Returns the node of the track that the vehicle is on, or `null`.
    #[func]
    fn get_track(&self) -> Option<Gd<Node3D>> {
        self.read(|racer, state| Some(Gd::try_from_instance_id(state.tracks.owner(racer.vehicle().place()?.0)?).ok()))
    }

    /// Returns how far the vehicle is along the road that it races on, in metres.
    #[func]
    fn get_distance(&self) -> f64 {
        self.read(|racer, _| Some(racer.laps()?.1.distance()))
    }

    /// Returns the time in which the vehicle did the race, in seconds. It is 0 until it has finished.
    #[func]
    fn get_finish_time(&self) -> f64 {
        self.read(|racer, _| racer.finish_time())
    }

    /// Returns how many laps the vehicle has finished. They go on counting after the end of a race.
    #[func]
    fn get_laps(&self) -> u32 {
        self.read(|racer, _| Some(racer.timing()?.laps()))
    }

    /// Returns the seconds since this lap began.
    #[func]
    fn get_lap_time(&self) -> f64 {
        self.read(|racer, _| Some(racer.timing()?.running()))
    }

    /// Returns the time of the quickest lap, in seconds. It is 0 until there is one.
    #[func]
    fn get_best_lap_time(&self) -> f64 {
        self.read(|racer, _| racer.timing()?.best())
    }
}
