//! Keeps the hull between a track's barriers.
//!
//! A barrier is a limit on the offset of the hull's points. It is applied after the host has moved the body, so it
//! holds at any speed, and also when another body does the pushing. The impulse goes through the centre of mass: a
//! graze costs some speed, and never the race.

use glam::{Mat3, Vec3};

use super::spot::Spot;
use super::{Body, Event, Vehicle};
use crate::math::rotation::{arc, exp};
use crate::track::{Network, Place, Side, Track};

/// A slower hit does not bounce, in m/s.
const LEAST_BOUNCE: f32 = 1.0;
/// A hit is a graze only if the nose is within this sine of the barrier's line.
const GRAZE_SINE: f32 = 0.8;
/// A hit is a graze only if the vehicle moves along the barrier at over this many m/s.
const GRAZE_SPEED: f32 = 3.0;
/// Two touches are one scrape only if the barrier has turned by less than this cosine between them.
const SAME_BARRIER: f32 = 0.9;
/// A vehicle that comes down on top of a barrier is eased off it at this speed, in m/s.
const EASE_OFF: f32 = 6.0;
/// How much nearer than at the centre's distance a curved barrier may be at the hull's ends, in metres.
const CURVE_MARGIN: f64 = 0.6;

/// What a vehicle remembers of the last barrier that it touched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Scrape {
    /// The barrier's normal where it was last touched.
    normal: Option<Vec3>,
    /// The yaw that would still bring the nose along the barrier, in radians.
    pub yaw_owed: f32,
}

impl Scrape {
    /// Where a wheel with this `heading` rolls. It has already turned by the yaw that is owed, or it would scrub.
    #[inline]
    pub fn aligned(&self, heading: Vec3) -> Vec3 {
        if self.yaw_owed == 0.0 { heading } else { exp(Vec3::Y * self.yaw_owed) * heading }
    }
}

/// The deepest that the hull is into one barrier.
struct Overlap {
    depth: f32,
    /// Towards the road, in world space.
    normal: Vec3,
}

impl Vehicle {
    /// Moves the body and its `spot` back between the barriers, and takes the hit. It was at `from` a tick ago.
    pub(super) fn contain(&mut self, body: &mut Body, spot: &mut Spot, from: &Spot, tracks: &Network, dt: f32) {
        self.pay_yaw(body, spot);
        let (Some(track), before) = (tracks.get(spot.track), body.position) else { return };
        self.contain_on(body, spot, from, track, dt);
        // Where two roads fork, the outer barrier may be the other one's.
        for (other_from, other) in from.neighbours(tracks, 0.0).filter(|(other_from, _)| other_from.over) {
            self.contain_on(body, &other_from.follow(other, body.position), &other_from, other, dt);
        }
        if body.position != before {
            *spot = from.follow(track, body.position);
        }
    }

    fn contain_on(&mut self, body: &mut Body, spot: &Spot, from: &Spot, track: &Track, dt: f32) {
        let room = |side: Side| track.narrowest(side) - side.sign() * spot.foot.place.offset;
        if room(Side::Left).min(room(Side::Right)) > f64::from(self.chassis.radius) + CURVE_MARGIN {
            return;
        }
        let axes = Mat3::from_quat(body.rotation);
        let (side, overlap) = match Side::BOTH.map(|side| self.overlap(spot, from, track, &axes, side)) {
            [None, None] => return,
            [Some(left), None] => (Side::Left, left),
            [None, Some(right)] => (Side::Right, right),
            // The road is narrower than the vehicle: keep to its middle.
            [Some(left), Some(right)] if left.depth > right.depth => {
                (Side::Left, Overlap { depth: 0.5 * (left.depth - right.depth), ..left })
            }
            [Some(left), Some(right)] => (Side::Right, Overlap { depth: 0.5 * (right.depth - left.depth), ..right }),
        };

        let swept =
            (spot.point - from.point).length() as f32 + body.angular_velocity.length() * self.chassis.radius * dt;
        let depth = f64::from(overlap.depth.min(swept + EASE_OFF * dt));
        let place = Place { offset: spot.foot.place.offset - side.sign() * depth, ..spot.foot.place };
        let frame = track.surface(place);
        body.position = (frame.position + frame.forward * spot.foot.overrun).as_vec3();
        let turn = arc(spot.normal(), frame.up.as_vec3());
        body.turn(turn);

        let normal = (turn * overlap.normal).reject_from_normalized(frame.up.as_vec3()).normalize_or(overlap.normal);
        // A hull that turns as it scrapes comes clear for a tick or two.
        let same_scrape = |last: &Vec3| self.barrier_quiet.is_recent() && last.dot(normal) > SAME_BARRIER;
        let speed = self.bounce(body, [normal, frame.up.as_vec3()], self.scrape.normal.filter(same_scrape));
        self.owe_yaw(body, normal, frame.up.as_vec3());
        self.scrape.normal = Some(normal);
        if self.barrier_quiet.touch() {
            self.events.push(Event::BarrierHit { side, speed });
        }
    }

    #[inline]
    fn overlap(&self, spot: &Spot, from: &Spot, track: &Track, axes: &Mat3, side: Side) -> Option<Overlap> {
        let outwards = axes.mul_transpose_vec3((spot.foot.across * side.sign()).as_vec3());
        let (edge, widening) = track.edge(spot.foot.place.distance, side);
        let doubt = CURVE_MARGIN + widening.abs() * f64::from(self.chassis.radius);
        if side.sign() * spot.foot.place.offset + f64::from(self.chassis.hull.extent(outwards)) + doubt < edge {
            return None;
        }
        // What was low enough at either end of the tick met the barrier.
        let climb = (spot.foot.place.height - from.foot.place.height).max(0.0);
        // So did the cushion that it hovers on.
        let climb = climb + if self.hovering { self.settings.hover.height.into() } else { 0.0 };
        let rounding = f64::from(self.chassis.hull.rounding);
        let overlap_of = |arm: Vec3| {
            let foot = spot.beside(track, *axes * arm);
            let (edge, widening) = track.edge(foot.place.distance, side);
            let depth = side.sign() * foot.place.offset + rounding - edge;
            let top = track.barrier(foot.place.distance, side);
            (depth > 0.0 && top > 0.0 && foot.place.height - rounding - climb < top && foot.overrun == 0.0).then(|| {
                Overlap { depth: depth as f32, normal: (foot.pace * widening - foot.across * side.sign()).as_vec3() }
            })
        };
        let facing = self.chassis.hull.points().filter(|arm| (*arm - self.chassis.hull.centre).dot(outwards) >= 0.0);
        facing.filter_map(overlap_of).max_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// Takes away the velocity into a barrier, and returns it.
    fn bounce(&mut self, body: &mut Body, [normal, up]: [Vec3; 2], last_normal: Option<Vec3>) -> f32 {
        let barriers = &self.settings.barriers;
        let into = (-body.velocity.dot(normal)).max(0.0);
        let along = body.velocity + normal * into;
        // Where the barrier has curved since the last touch, that part is a turn, which keeps the speed. As an impact it
        // would cost more, the longer the tick.
        let hit = last_normal.map_or(into, |last| (-body.velocity.dot(last)).clamp(0.0, into));
        let turned = into - hit;
        let rebound = if hit > LEAST_BOUNCE { barriers.restitution * hit } else { 0.0 };
        let speed = (along.length_squared() + turned * turned).sqrt() - barriers.friction * (into + rebound);
        body.velocity = along.normalize_or_zero() * speed.max(0.0) + normal * rebound;
        if hit > LEAST_BOUNCE && barriers.kick > 0.0 {
            // The kick takes no more energy than the hit has left.
            let rising = body.velocity.dot(up).max(0.0);
            let spare = hit * hit - rebound * rebound;
            body.velocity += up * (barriers.kick * hit).min((rising * rising + spare).sqrt() - rising);
            self.leaping = true;
        }
        into
    }

    /// After a graze the nose still points into the barrier, and the tyres would scrub off half the speed.
    fn owe_yaw(&mut self, body: &Body, normal: Vec3, up: Vec3) {
        let line = up.cross(normal);
        let speed = body.velocity.dot(line);
        let nose = body.forward();
        let leading = nose * (speed * nose.dot(line)).signum();
        let sine = -leading.dot(normal);
        if self.tuned.alignment > 0.0 && speed.abs() > GRAZE_SPEED && (0.0..GRAZE_SINE).contains(&sine) {
            self.scrape.yaw_owed = -speed.signum() * libm::asinf(sine);
        }
    }

    /// Turns the pose and not the motion, so that it adds no energy.
    fn pay_yaw(&mut self, body: &mut Body, spot: &Spot) {
        /// In radians.
        const NOTHING: f32 = 1e-4;

        if self.scrape.yaw_owed.abs() > NOTHING {
            let paid = self.scrape.yaw_owed * self.tuned.alignment;
            body.rotation = (exp(spot.normal() * paid) * body.rotation).normalize();
            self.scrape.yaw_owed -= paid;
        } else {
            self.scrape.yaw_owed = 0.0;
        }
    }
}
