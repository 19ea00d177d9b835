//! How a driver who races steers in the air: it lands pointing the right way, and a hovercraft also aims.

use glam::Vec3;

use super::rival::road_axes;
use crate::race::SpeedPlan;
use crate::race::plan::jump::{Flight, Touchdown};
use crate::track::Network;
use crate::vehicle::{Body, Controls, Vehicle};

/// The driver does nothing in the first this many seconds of a flight, which may be only a bump.
const BUMP_SECONDS: f32 = 0.15;
/// The nose is turned to its heading at this rate, in 1/s.
const TURNING_RATE: f32 = 3.0;
/// A dive is made only if one that is this many times as steep would still reach the road.
const DIVE_MARGIN: f64 = 1.3;
/// A hovercraft strafes as if it had this share of the flight to do it in.
const STRAFE_SHARE: f32 = 0.6;

/// How a driver means to end its flight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Aim {
    /// The way that the nose should point. It is zero if there is nothing to aim at.
    pub heading: Vec3,
    pub pitch: f32,
    pub strafe: f32,
    pub throttle: f32,
}

impl Aim {
    /// Aims at the first of some `roads` that the flight can reach. Each is a plan, and a distance that is near the vehicle.
    pub fn new<'a>(
        vehicle: &Vehicle,
        body: &Body,
        tracks: &Network,
        roads: impl Iterator<Item = (&'a SpeedPlan, f64)> + Clone,
    ) -> Self {
        let helm = &vehicle.settings().helm;
        let landing = |weight: f64| {
            let flight = Flight { position: body.position.as_dvec3(), velocity: body.velocity.as_dvec3(), weight };
            let on = |(plan, distance): (&'a SpeedPlan, f64)| {
                Some((plan, flight.touchdown(tracks.get(plan.track())?, distance, &plan.course.brief.limits)?))
            };
            roads.clone().find_map(on)
        };
        if !vehicle.is_hovering() {
            return Self { heading: body.velocity, ..Self::default() };
        }
        // It comes down as soon as it can, since only the road lets it steer and brake.
        let dive = f64::from(helm.dive);
        let diving = |pitch: f32| {
            let pressed = dive * f64::from(-pitch);
            landing(1.0 + DIVE_MARGIN * pressed + (DIVE_MARGIN - 1.0))
                .and(landing(1.0 + pressed))
                .map(|found| (pitch, found))
        };
        let gliding = || landing(1.0).or_else(|| landing(1.0 - f64::from(helm.glide))).map(|found| (1.0, found));
        let Some((pitch, (plan, touchdown))) = [-1.0, -0.5, 0.0].into_iter().find_map(diving).or_else(gliding) else {
            return Self { heading: body.velocity, pitch: 1.0, strafe: 0.0, throttle: 1.0 };
        };
        let Touchdown { foot, seconds, .. } = touchdown;
        let [along, across] = road_axes(&foot);
        let target = plan.line(vehicle.scales().grip).at(foot.place.distance);
        let miss = target.offset - foot.place.offset as f32;
        let right = body.forward().cross(foot.normal.as_vec3());
        let side_speed = body.velocity.dot(right) + miss / (STRAFE_SHARE * seconds as f32).max(0.2);
        let is_worth_it = miss.abs() > vehicle.size().x && side_speed * miss > 0.0;
        let course = body.velocity.normalize_or(along);
        Self {
            heading: course + along + across * target.offset_slope,
            pitch,
            strafe: if is_worth_it { (side_speed / helm.strafe_speed.max(1e-3)).clamp(-1.0, 1.0) } else { 0.0 },
            throttle: f32::from(pitch > 0.0 || body.velocity.length() < target.speed),
        }
    }

    /// Adds the aim to some `idle` controls.
    pub fn controls(&self, vehicle: &Vehicle, body: &Body, idle: Controls) -> Controls {
        if vehicle.air_time() < BUMP_SECONDS {
            return idle;
        }
        let full_turn = match vehicle.is_hovering() {
            true => vehicle.chassis().rack.full_turn(body.velocity.length()),
            false => vehicle.settings().air.yaw_rate,
        };
        let to_right = self.heading.normalize_or_zero().dot(body.rotation * Vec3::X);
        let steer = (TURNING_RATE * to_right / full_turn.max(1e-3)).clamp(-1.0, 1.0);
        idle.with_steer(steer).with_pitch(self.pitch).with_strafe(self.strafe).with_throttle(self.throttle)
    }
}
