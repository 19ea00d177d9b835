//! Where a flight comes down, and the speeds from which a jump lands well.

use glam::DVec3;

use super::limits::{FASTEST, Limits};
use super::line::Blend;
use crate::track::{Frame, SurfaceProjection, Track};

/// A flight is followed in steps of this many seconds, at full scale.
const FLIGHT_STEP: f64 = 0.05;
/// A flight is followed for no more than this many steps.
const MOST_STEPS: usize = 200;
/// A vehicle that comes to a road under this share of its ride height hits the end of that road.
const TOO_LOW: f64 = 0.7;
/// A flight has ended once it falls this many ride heights under the line of its road.
const LOST_DEPTH: f64 = 30.0;
/// Speeds are tried from this many m/s, at full scale.
const SLOWEST_TRIAL: f64 = 3.0;
/// Each speed that is tried is this many times the last.
const TRIAL_RATIO: f64 = 1.04;
/// No take-off is tried that is faster than this many m/s.
const FASTEST_TRIAL: f64 = 400.0;
/// A jump is taken at least this many times as fast as the slowest speed that clears it.
const CLEARING_MARGIN: f64 = 1.1;
/// A vehicle bounces for this many seconds after it lands, and can neither brake nor steer.
const BOUNCING: f64 = 0.6;
/// Wheels at full scale land softly at up to this many m/s into the road.
const SOFT_LANDING: f64 = 4.0;
/// A plan counts on this share of a hovercraft's dive.
const DIVE_SHARE: f64 = 0.6;

/// The last station before a gap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lip {
    pub station: usize,
    /// The least and the greatest speed at which to take off, in m/s.
    pub speeds: [f64; 2],
}

/// A point mass in the air.
#[derive(Clone, Copy)]
pub(crate) struct Flight {
    pub position: DVec3,
    pub velocity: DVec3,
    /// What gravity is multiplied by, as a dive or a glide does.
    pub weight: f64,
}

/// Where a [`Flight`] comes down on a road.
#[derive(Clone, Copy)]
pub(crate) struct Touchdown {
    pub foot: SurfaceProjection,
    pub velocity: DVec3,
    /// How long the flight lasts, in seconds.
    pub seconds: f64,
    /// Whether the flight has been over a gap, or beyond an end of the road.
    has_crossed: bool,
}

impl Flight {
    /// Where the flight comes down to the level of a `track`, perhaps beside it. It is `None` if that is in a gap or past an
    /// end. The flight begins near a `distance` along the track.
    pub fn touchdown(mut self, track: &Track, mut distance: f64, limits: &Limits) -> Option<Touchdown> {
        let dt = FLIGHT_STEP * limits.scale.sqrt();
        let mut was_over_road = false;
        let mut has_crossed = false;
        for step in 1..=MOST_STEPS {
            let change = (limits.gravity * self.weight - self.velocity * (limits.drag * self.velocity.length())) * dt;
            self.position += (self.velocity + 0.5 * change) * dt;
            self.velocity += change;
            let foot = track.project_surface(self.position, distance);
            distance = foot.place.distance;
            let is_over_road = foot.overrun == 0.0 && !track.conditions(foot.place).gap;
            let height = foot.place.height / limits.ride_height.max(1e-3);
            let is_falling = self.velocity.dot(foot.normal) < 0.0;
            if is_over_road && !was_over_road && height < TOO_LOW && step > 1 {
                return None;
            } else if is_over_road && height <= 1.0 && is_falling {
                return Some(Touchdown { foot, velocity: self.velocity, seconds: dt * step as f64, has_crossed });
            } else if height < -LOST_DEPTH && self.velocity.dot(limits.gravity) > 0.0 && foot.overrun >= 0.0 {
                return None;
            }
            was_over_road = is_over_road;
            has_crossed |= !is_over_road;
        }
        None
    }
}

/// The least and the greatest speed at which to leave a `lip`, for a `track` that is driven along some `line` from near a
/// `distance`. It is `None` if no speed lands.
pub(crate) fn take_off_speeds(
    lip: &Frame,
    track: &Track,
    distance: f64,
    line: &Blend,
    limits: &Limits,
) -> Option<[f64; 2]> {
    let fly = |speed: f64, weight: f64| {
        let flight = Flight { position: lip.point_above(limits.ride_height), velocity: lip.forward * speed, weight };
        flight.touchdown(track, distance, limits).filter(|touchdown| touchdown.has_crossed)
    };
    let is_on_road = |foot: &SurfaceProjection| {
        let section = track.section(foot.place.distance);
        (limits.half_width - section.left..=section.right - limits.half_width).contains(&foot.place.offset)
    };
    let is_good = |touchdown: Touchdown| {
        let Touchdown { foot, velocity, .. } = touchdown;
        let sinking = -velocity.dot(foot.normal);
        let onwards = velocity + foot.normal * sinking;
        let landed = track.surface(foot.place).position;
        let settled = track.project_surface(landed + onwards * BOUNCING, foot.place.distance);
        (limits.hover.is_some() || sinking <= SOFT_LANDING * limits.scale.sqrt())
            && is_on_road(&foot)
            && is_on_road(&settled)
            && onwards.length() <= line.at(settled.place.distance).speed.into()
    };
    let trials = |first: f64| {
        std::iter::successors(Some(first), |speed| Some(speed * TRIAL_RATIO)).take_while(|&speed| speed < FASTEST_TRIAL)
    };
    let clears = |&speed: &f64| fly(speed, 1.0).is_some_and(|touchdown| is_on_road(&touchdown.foot));
    let least = CLEARING_MARGIN * trials(SLOWEST_TRIAL * limits.scale.sqrt()).find(clears)?;
    let diving = 1.0 + limits.hover.map_or(0.0, |hover| DIVE_SHARE * hover.dive);
    // A dive that would fall short is not made, and the craft then lands soon after the gap.
    let lands_well = |&speed: &f64| fly(speed, diving).or_else(|| fly(speed, 1.0)).is_some_and(is_good);
    let most = trials(least).skip_while(|speed| !lands_well(speed)).take_while(lands_well).last().unwrap_or(least);
    Some([least, if most * TRIAL_RATIO < FASTEST_TRIAL { most } else { FASTEST }])
}
