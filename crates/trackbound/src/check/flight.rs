//! One flight from the lip of a gap, through its landing, until the vehicle is under control again.

use glam::{DVec3, Vec3};

use super::cure::{MARGIN, rounded_up};
use crate::race::SpeedPlan;
use crate::track::{Network, Place, Track, TrackId};
use crate::vehicle::{Body, State, Vehicle};

/// A vehicle bounces for this many seconds after it lands, and can neither brake nor steer.
pub(super) const BOUNCING: f64 = 1.0;
/// The road is straight enough to land on while its radius is over this many metres.
const STRAIGHT: f64 = 1000.0;
/// The bend after a landing is looked for over this many metres.
const LOOK_AHEAD: u32 = 2000;
/// The lowest speed of that bend is looked for over this many metres of it.
const BEND_LENGTH: u32 = 150;
/// A vehicle is too low to roll onto a road under this share of its ride height.
const TOO_LOW: f64 = 0.85;
/// A gap should end this many metres before the vehicle is too low, so that all of it is past the edge.
const FOOTING: f64 = 4.0;
/// A shorter gap should be cleared at this share of the speed, since a driver may slow for the road that takes its place.
const SLOWER_SHARE: f64 = 0.9;
/// A cure counts on braking at this many m/s².
const BRAKING: f64 = 6.0;

/// A vehicle on its way over a gap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    /// The place where the vehicle left the road.
    pub lip: (TrackId, f64),
    /// The vehicle's speed as it left the road, in m/s.
    pub take_off_speed: f64,
    /// The vehicle's position as it left the road.
    take_off: DVec3,
    /// The vehicle's velocity as it left the road, in m/s.
    take_off_velocity: DVec3,
    /// The distance at which the vehicle was first above the gap, in metres.
    gap_start: Option<f64>,
    /// Whether the vehicle has been above the road beyond the gap.
    has_crossed: bool,
    /// The distance in the gap from which the vehicle has been too low to roll onto a road there.
    pub sinks_at: Option<f64>,
    /// The distance in the gap from which a slightly slower vehicle would have been too low.
    slower_sinks_at: Option<f64>,
    /// The last point of the road, or of its line through the gap, that the vehicle was above.
    ground: DVec3,
    /// How far the vehicle flew before it came down to the height of `ground`, in metres on the level.
    reach: f64,
    /// The vehicle's speed at the end of that reach, in m/s.
    speed: f64,
    pub landing: Option<Landing>,
}

/// Where a flight met the road.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    pub place: (TrackId, f64),
    /// The vehicle's speed as it landed, in m/s.
    pub speed: f64,
    /// The angle between the vehicle's path and the road, in radians.
    pub angle: f64,
}

impl Flight {
    pub fn new(lip: (TrackId, f64), body: &Body) -> Self {
        let take_off = body.position.as_dvec3();
        let speed = f64::from(body.velocity.length());
        Self {
            lip,
            take_off_speed: speed,
            take_off,
            take_off_velocity: body.velocity.as_dvec3(),
            gap_start: None,
            has_crossed: false,
            sinks_at: None,
            slower_sinks_at: None,
            ground: take_off,
            reach: 0.0,
            speed,
            landing: None,
        }
    }

    /// Notes a tick, from the `velocity` that the vehicle had before it.
    pub fn watch(&mut self, vehicle: &Vehicle, body: &Body, velocity: Vec3, tracks: &Network, up: DVec3) {
        if self.landing.is_some() {
            return;
        }
        let over = vehicle.place().filter(|(_, place)| place.height > 0.0);
        if let Some((id, place)) = over {
            let track = &tracks.tracks()[id.0];
            let surface = track.surface(Place { height: 0.0, ..place });
            let is_solid = !track.conditions(place).gap;
            if !is_solid && self.gap_start.is_none() {
                self.gap_start = Some(place.distance);
            }
            let is_beyond = self.gap_start.is_some_and(|start| track.ahead(start, place.distance) > 0.0);
            self.has_crossed |= is_solid && (id != self.lip.0 || is_beyond);
            if is_solid || !self.has_crossed {
                self.ground = surface.position;
            }
            if !is_solid && !self.has_crossed {
                let spare_height = place.height - TOO_LOW * f64::from(vehicle.ride_height());
                let is_low_if_slower = spare_height < self.extra_fall_if_slower(body.position.as_dvec3(), up);
                self.sinks_at = self.sinks_at.or(Some(place.distance)).filter(|_| spare_height < 0.0);
                self.slower_sinks_at = self.slower_sinks_at.or(Some(place.distance)).filter(|_| is_low_if_slower);
            }
            if self.has_crossed && is_solid && vehicle.state() != State::Air {
                let sine = -velocity.normalize_or_zero().as_dvec3().dot(surface.up);
                let angle = libm::asin(sine.clamp(-1.0, 1.0));
                self.landing = Some(Landing { place: (id, place.distance), speed: velocity.length().into(), angle });
            }
        }
        let position = body.position.as_dvec3();
        if (position - self.ground).dot(up) > 0.0 {
            self.reach = (position - self.take_off).reject_from_normalized(up).length();
            self.speed = velocity.length().into();
        }
    }

    /// How many metres lower than at this `position` a slightly slower vehicle would be. The fall from the line of its
    /// take-off goes with the inverse square of its speed.
    fn extra_fall_if_slower(&self, position: DVec3, up: DVec3) -> f64 {
        let flown = position - self.take_off;
        let slope = self.take_off_velocity.dot(up) / self.take_off_velocity.reject_from_normalized(up).length();
        let fall = slope * flown.reject_from_normalized(up).length() - flown.dot(up);
        fall.max(0.0) * ((SLOWER_SHARE * SLOWER_SHARE).recip() - 1.0)
    }

    /// Whether the vehicle has got as far as the road beyond the gap.
    pub fn has_crossed(&self) -> bool {
        self.has_crossed
    }

    /// The cure for a flight that comes down before the end of its gap.
    pub fn shorten(&self, track: &Track) -> String {
        let (_, lip) = self.lip;
        let mut ends = [self.slower_sinks_at, self.sinks_at].into_iter().flatten().map(|distance| distance - FOOTING);
        let end = ends.find(|&end| track.ahead(lip, end) > FOOTING);
        let shorten =
            end.map_or("shorten the gap".to_owned(), |end| format!("end the gap at {:.0} m", track.wrap(end).floor()));
        format!("{shorten}, steepen the ramp, or put a `boost` before it")
    }

    /// What to say of a flight that crossed its gap, and came down too late or too fast for the road that follows: what
    /// happens, to follow the vehicle's name, and the cure. The `plan` says how fast that road can be taken.
    pub fn lack_of_room(&self, track: &Track, plan: Option<&SpeedPlan>) -> (String, String) {
        let (_, lip) = self.lip;
        let bends = |distance: f64| {
            let is_past_the_end = !track.is_closed() && distance >= track.length();
            let turn = track.curvature(distance).dot(track.frame(distance).right);
            is_past_the_end || turn.abs() * STRAIGHT > 1.0
        };
        let straight = f64::from((0..LOOK_AHEAD).find(|&metres| bends(lip + f64::from(metres))).unwrap_or(LOOK_AHEAD));
        let limits =
            (0..BEND_LENGTH).filter_map(|metres| Some(plan?.speed(track.wrap(lip + straight + f64::from(metres)))));
        let limit = limits.map(f64::from).fold(self.speed, f64::min);
        let braking = (self.speed * self.speed - limit * limit) / (2.0 * BRAKING);
        let needed = MARGIN * (self.reach + BOUNCING * self.speed + braking);
        let flight = format!("takes off at {:.1} m/s and flies {:.0} m", self.take_off_speed, self.reach);
        let what = match self.landing {
            Some(Landing { place: (_, distance), speed, .. }) => {
                format!("{flight}, and its landing at {distance:.0} m and {speed:.1} m/s leaves no room to brake")
            }
            None => format!("{flight}, and overshoots the landing, which leaves no room to come down and brake"),
        };
        let cure = format!(
            "add {} m of straight before the road bends or ends at {:.0} m, or lower the ramp",
            rounded_up((needed - straight).max(BOUNCING * self.speed)),
            track.wrap(lip + straight)
        );
        (what, cure)
    }
}
