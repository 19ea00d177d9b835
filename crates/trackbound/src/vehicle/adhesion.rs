//! When a magnet has hold of a vehicle, and what gravity it then feels.

use glam::Vec3;

use super::spot::Spot;
use super::step::Tick;
use super::{Body, Event, Hit, Probe, Vehicle, World};
use crate::math::rotation::exp;
use crate::track::Track;

/// With no assist, a magnet takes a vehicle that is within this many metres of its ride height.
const UNAIDED_REACH: f32 = 0.15;
/// With no assist, a magnet takes a vehicle only if that is within this cosine of upright.
const UNAIDED_COSINE: f32 = 0.8;

/// Magnetic ground under a point, as a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plane {
    /// Of the point, along the normal.
    pub height: f64,
    pub normal: Vec3,
    /// Whether it is a collider of the host's, and not a track.
    pub is_probed: bool,
}

impl Plane {
    pub fn under(spot: &Spot) -> Self {
        Self { height: spot.foot.place.height, normal: spot.normal(), is_probed: false }
    }
}

/// What a magnet remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Adhesion {
    /// Whether it held in the last step. `None` before the first.
    pub held: Option<bool>,
    /// How much of the gravity is its own, and the normal that that is along.
    pub share: f32,
    pub normal: Vec3,
    /// Seconds until it may take hold again, and seconds for which it has been helping a landing.
    pub stunned: f32,
    pub assisted: f32,
    /// Whether that landing began on its side or its roof.
    pub is_flipping: bool,
    /// The velocity that the vehicle was last left with, to tell a blow by.
    pub velocity: Option<Vec3>,
}

impl Adhesion {
    pub fn is_held(&self) -> bool {
        self.held == Some(true)
    }
}

impl Vehicle {
    /// Whether the magnet can take or keep hold of ground that is `height` below along `normal`.
    fn is_in_reach(&self, body: &Body, height: f32, normal: Vec3) -> bool {
        let magnet = &self.settings.magnet;
        let gap = height - self.ride_height();
        let is_working = magnet.enabled && !self.flying && self.adhesion.stunned == 0.0;
        is_working
            && match self.sensed.plane {
                // It keeps hold through a jump of its own.
                Some(_) => gap <= magnet.reach.max(UNAIDED_REACH) + self.settings.jump_height,
                None if magnet.assist > 0.0 => gap <= magnet.reach.max(UNAIDED_REACH),
                None => gap <= UNAIDED_REACH && body.up().dot(normal) > UNAIDED_COSINE,
            }
    }

    /// The magnetic ground that has hold of the body: the `road` that it is over, or else a collider.
    pub(super) fn find_plane(
        &self,
        body: &Body,
        road: Option<(&Spot, &Track)>,
        world: &World,
        dt: f32,
    ) -> Option<Plane> {
        let road = road.filter(|(spot, track)| spot.over && track.conditions(spot.foot.place).magnet);
        let is_held = |plane: &Plane| self.is_in_reach(body, plane.height as f32, plane.normal);
        road.map(|(spot, _)| Plane::under(spot)).filter(is_held).or_else(|| {
            if !world.surroundings.has_magnet() {
                return None;
            }
            let reach = self.ride_height() + self.settings.magnet.reach + self.settings.jump_height;
            let look = |direction: Vec3| Some(self.magnetic_hit(body.position, direction, reach, world)?.normal);
            let known = self.sensed.plane.map(|plane| exp(self.road_turn * dt) * plane.normal);
            let normal = known.or_else(|| look(-body.up())).or_else(|| look(body.velocity.try_normalize()?))?;
            self.probe_plane(body, body.position, normal, world).filter(is_held)
        })
    }

    /// What a ray meets, if that is a magnetic collider.
    fn magnetic_hit(&self, origin: Vec3, direction: Vec3, reach: f32, world: &World) -> Option<Hit> {
        let probe = Probe { origin, direction, reach, radius: 0.0, layers: self.settings.ground_layers };
        world.surroundings.probe(&probe).filter(|hit| hit.magnet)
    }

    /// The plane through four points of magnetic collider round `point`, as far apart as the wheels. Unlike any one
    /// triangle's, its normal turns smoothly from facet to facet.
    pub(super) fn probe_plane(&self, body: &Body, point: Vec3, normal: Vec3, world: &World) -> Option<Plane> {
        let ahead = body.forward().reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        let span = 0.5 * self.chassis.radius;
        let magnet = &self.settings.magnet;
        let reach = 2.0 * span + self.ride_height() + magnet.reach + self.settings.jump_height;
        let hit =
            |arm: Vec3| Some(self.magnetic_hit(point + (arm + normal) * span, -normal, reach, world)?.point - point);
        let right = ahead.cross(normal);
        let [front, back, right, left] = [hit(ahead)?, hit(-ahead)?, hit(right)?, hit(-right)?];
        let normal = (right - left).cross(front - back).try_normalize()?;
        Some(Plane { height: (-0.25 * (front + back + right + left).dot(normal)).into(), normal, is_probed: true })
    }

    /// The acceleration along the normal that following the ground takes: positive in a dip.
    fn dip(&self, body: &Body, normal: Vec3) -> f32 {
        self.road_turn.cross(body.velocity).dot(normal)
    }

    /// How much of that the springs are to feel. As the magnet takes hold, they hand it over gradually.
    pub(super) fn felt_curve(&self, body: &Body, normal: Vec3) -> f32 {
        let dip = self.dip(body, normal);
        let share = self.adhesion.share;
        let is_rolling_on = self.adhesion.assisted == 0.0;
        dip * (1.0 - share) * f32::from(is_rolling_on) + dip.max(0.0) * share * self.settings.magnet.dip_load
    }

    /// Takes hold or lets go, and returns what is to take the place of `gravity` in this tick.
    pub(super) fn adhere(&mut self, body: &mut Body, gravity: Vec3, dt: f32) -> Vec3 {
        self.feel_blow(body);
        let greatest = self.settings.magnet.greatest_pull;
        let is_too_hard = |plane: Plane| gravity.dot(plane.normal) - self.dip(body, plane.normal) > greatest;
        if greatest > 0.0 && self.sensed.plane.is_some_and(is_too_hard) {
            self.let_go();
        }
        let plane = self.sensed.plane;
        let magnet = &self.settings.magnet;
        let was_held = self.adhesion.held.replace(plane.is_some());
        // On a magnet, the body's spin leaves out the turn that follows the road, and its velocity is not a chord.
        match (was_held, plane) {
            (Some(false), Some(plane)) => {
                if self.sensed.on_ground && self.aloft == 0.0 {
                    body.angular_velocity -= self.road_turn;
                    body.velocity = exp(self.road_turn * (0.5 * dt)) * body.velocity;
                }
                self.events.push(Event::Attached { speed: (-body.velocity.dot(plane.normal)).max(0.0) });
            }
            (Some(true), None) => {
                body.angular_velocity += self.road_turn;
                self.adhesion.assisted = 0.0;
                self.adhesion.is_flipping = false;
                self.events.push(Event::Detached {});
            }
            _ => {}
        }
        let step = if was_held.is_some() { dt / magnet.release_time.max(dt) } else { 1.0 };
        let adhesion = &mut self.adhesion;
        adhesion.share = (adhesion.share + if plane.is_some() { step } else { -step }).clamp(0.0, 1.0);
        adhesion.normal = plane.map_or(adhesion.normal, |plane| plane.normal);
        adhesion.stunned = (adhesion.stunned - dt).max(0.0);
        gravity * (1.0 - adhesion.share) - adhesion.normal * (magnet.gravity * adhesion.share)
    }

    /// Lets go if the velocity has changed by a hard enough blow since it was last noted, and notes it.
    pub(super) fn feel_blow(&mut self, body: &Body) {
        let least = self.settings.magnet.knock_off;
        let before = self.adhesion.velocity.replace(body.velocity);
        if least > 0.0
            && self.sensed.plane.is_some()
            && before.is_some_and(|before| before.distance(body.velocity) > least)
        {
            self.let_go();
        }
    }

    /// Notes a velocity that is the vehicle's own doing.
    pub(super) fn expect(&mut self, velocity: Vec3) {
        self.adhesion.velocity = Some(velocity);
    }

    fn let_go(&mut self) {
        self.sensed.plane = None;
        self.adhesion.stunned = self.settings.magnet.recovery.max(f32::MIN_POSITIVE);
    }

    /// Tells of the first wheel to touch after a time in the air.
    pub(super) fn watch_landing(&mut self, is_borne: bool, tick: &Tick) {
        /// A shorter hop is only a bump, in seconds.
        const SHORTEST: f32 = 0.1;

        if self.aloft == 0.0 && is_borne && self.sensed.on_ground {
            return;
        }
        let loaded = (0..self.corners.len()).find(|&wheel| self.corners.warm_start(wheel).0 > 0.0);
        let contact = loaded.and_then(|wheel| self.corners.contact(wheel));
        let impact = match contact {
            Some(contact) => Some((contact.velocity - tick.axes.mul_transpose_vec3(tick.velocity)).dot(contact.normal)),
            None => (self.hovering && self.sensed.on_ground)
                .then(|| (tick.axes * self.sensed.ground_velocity - tick.velocity).dot(self.craft.up())),
        };
        if let Some(speed) = impact.filter(|_| self.aloft >= SHORTEST) {
            self.events.push(Event::Landed { speed: speed.max(0.0), air_time: self.aloft });
        }
        self.aloft = if impact.is_some() || (is_borne && self.sensed.on_ground) { 0.0 } else { self.aloft + tick.dt };
    }
}
