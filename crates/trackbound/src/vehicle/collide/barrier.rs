//! Keeps the hull between a track's barriers.
//!
//! A barrier is a limit on the offset of the hull's points. It is applied after the host has moved the body, so it
//! holds at any speed, and also when another body does the pushing.

use glam::{Mat3, Vec3};

use crate::math::rotation::{arc, exp};
use crate::track::{Network, Place, Side, Track};
use crate::vehicle::event::Events;
use crate::vehicle::kernel::barrier::{BarrierScrape, EASE_OFF_SPEED, Touch};
use crate::vehicle::model::Model;
use crate::vehicle::sense::track_point::TrackPoint;
use crate::vehicle::state::Mode;
use crate::vehicle::{Body, Event};

/// How much nearer than at the centre's distance a curved barrier may be at the hull's ends, in metres.
const CURVE_MARGIN: f64 = 0.6;

/// The deepest that the hull is into one barrier.
struct Penetration {
    depth: f32,
    /// The barrier's normal, which points towards the road, in world space.
    normal: Vec3,
}

/// What the collision with the barriers reads and writes, besides the body.
pub(in crate::vehicle) struct BarrierStage<'a> {
    pub model: &'a Model,
    pub mode: Mode,
    pub scrape: &'a mut BarrierScrape<f32>,
    /// A barrier that kicks the vehicle into the air sets this.
    pub is_jumping: &'a mut bool,
    pub events: &'a mut Events,
}

impl BarrierStage<'_> {
    /// Takes a body that has moved `from` one point `to` another, and puts both back between the barriers.
    #[inline]
    pub fn collide(&mut self, tracks: &Network, from: &TrackPoint, to: &mut TrackPoint, body: &mut Body) {
        if !from.is_above {
            return;
        }
        let Some(track) = tracks.get(to.track) else { return };
        let before = body.position;
        self.collide_on(track, from, to, body);
        // Where two roads fork, the outer barrier may be the other one's.
        for (other_from, other) in from.neighbours(tracks, 0.0).filter(|(other_from, _)| other_from.is_over_road) {
            self.collide_on(other, &other_from, &other_from.follow(other, body.position), body);
        }
        if body.position != before {
            *to = from.follow(track, body.position);
        }
    }

    /// Collides the body with the barriers of one `track`.
    fn collide_on(&mut self, track: &Track, from: &TrackPoint, to: &TrackPoint, body: &mut Body) {
        let Some((side, penetration)) = self.deepest(track, from, to, body) else { return };
        let dt = self.model.tuning.dt;

        // The body is pushed out no further than it can have come in, and eased out of the rest.
        let swept =
            (to.point - from.point).length() as f32 + body.angular_velocity.length() * self.model.chassis.radius * dt;
        let depth = f64::from(penetration.depth.min(swept + EASE_OFF_SPEED * dt));
        let place = Place { offset: to.projection.place.offset - side.sign() * depth, ..to.projection.place };
        let frame = track.base_surface(place);
        let up = frame.up.as_vec3();
        let turn = arc(to.normal(), up);
        body.position = (frame.position + frame.forward * to.projection.overrun).as_vec3();
        body.turn(turn);

        let normal = (turn * penetration.normal).reject_from_normalized(up).normalize_or(penetration.normal);
        self.hit(side, normal, up, body);
    }

    /// Lets the body meet a barrier or a wall on one `side`, which has this `normal` and stands along `up`.
    pub(super) fn hit(&mut self, side: Side, normal: Vec3, up: Vec3, body: &mut Body) {
        let touch = Touch { lanes: true, normal: normal.into(), up: up.into(), nose: body.forward().into() };
        let mut velocity = body.velocity.into();
        let impact = self.scrape.hit(&self.model.tuning.dynamics.barrier, &touch, &mut velocity);
        body.velocity = velocity.into();
        *self.is_jumping |= impact.is_kicked;
        if impact.is_new {
            self.events.push(Event::BarrierHit { side, speed: impact.speed });
        }
    }

    /// The barrier that the hull is furthest into, if it is in either.
    #[inline]
    fn deepest(&self, track: &Track, from: &TrackPoint, to: &TrackPoint, body: &Body) -> Option<(Side, Penetration)> {
        let room = |side: Side| track.narrowest(side) - side.sign() * to.projection.place.offset;
        if room(Side::Left).min(room(Side::Right)) > f64::from(self.model.chassis.radius) + CURVE_MARGIN {
            return None;
        }
        let axes = Mat3::from_quat(body.rotation);
        match Side::BOTH.map(|side| self.penetration(track, from, to, &axes, side)) {
            [None, None] => None,
            [Some(left), None] => Some((Side::Left, left)),
            [None, Some(right)] => Some((Side::Right, right)),
            // A vehicle that is wider than the road keeps to its middle.
            [Some(left), Some(right)] if left.depth > right.depth => {
                Some((Side::Left, Penetration { depth: 0.5 * (left.depth - right.depth), ..left }))
            }
            [Some(left), Some(right)] => {
                Some((Side::Right, Penetration { depth: 0.5 * (right.depth - left.depth), ..right }))
            }
        }
    }

    /// How far the hull is into the barrier on one `side`.
    #[inline]
    fn penetration(
        &self,
        track: &Track,
        from: &TrackPoint,
        to: &TrackPoint,
        axes: &Mat3,
        side: Side,
    ) -> Option<Penetration> {
        let hull = &self.model.chassis.hull;
        let place = to.projection.place;
        let outwards = axes.mul_transpose_vec3((to.projection.across * side.sign()).as_vec3());
        let (edge, widening) = track.outer_width(place.distance, side);
        let margin = CURVE_MARGIN + widening.abs() * f64::from(self.model.chassis.radius);
        if side.sign() * place.offset + f64::from(hull.extent(outwards)) + margin < edge {
            return None;
        }
        // What was low enough at either end of the tick met the barrier, and so did the cushion that a craft hovers on.
        let cushion = if self.mode == Mode::Hover { self.model.settings.hover.height.into() } else { 0.0 };
        let lowered = (place.height - from.projection.place.height).max(0.0) + cushion;
        let rounding = f64::from(hull.rounding);
        let penetration_of = |arm: Vec3| {
            let point = to.project_arm(track, *axes * arm);
            let (edge, widening) = track.outer_width(point.place.distance, side);
            let depth = side.sign() * point.place.offset + rounding - edge;
            let top = track.barrier(point.place.distance, side);
            let is_inside =
                depth > 0.0 && top > 0.0 && point.place.height - rounding - lowered < top && point.overrun == 0.0;
            is_inside.then(|| Penetration {
                depth: depth as f32,
                normal: (point.distance_gradient * widening - point.across * side.sign()).as_vec3(),
            })
        };
        let facing = hull.points().filter(|arm| (*arm - hull.centre).dot(outwards) >= 0.0);
        facing.filter_map(penetration_of).max_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// Makes one tick's share of the yaw along a barrier.
    #[inline]
    pub fn turn_along_barrier(&mut self, up: Vec3, body: &mut Body) {
        let yaw = self.scrape.take_yaw(&self.model.tuning.dynamics.barrier);
        if yaw != 0.0 {
            body.rotation = (exp(up * yaw) * body.rotation).normalize();
        }
    }
}
