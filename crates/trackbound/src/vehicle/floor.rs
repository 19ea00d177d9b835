//! Holds the hull out of the road.
//!
//! The host's mesh could do that, but it has facets, and a host's continuous collision detection stalls a hull that
//! scrapes along one. So over a road, a wreck slides on the true surface too.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3, vec3};

use super::row::{Motion, Row};
use super::spot::Spot;
use super::step::Tick;
use super::{Body, MAX_HULL_POINTS, Vehicle};
use crate::track::{Side, Track};

const SWEEPS: usize = 8;
/// A hull may be this far into the road before it is lifted out, in metres.
const SLOP: f32 = 0.005;

/// A point of the hull that is over the road, in the vehicle's frame.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub arm: Vec3,
    pub normal: Vec3,
    pub height: f32,
}

pub(super) type Touches = ArrayVec<Touch, MAX_HULL_POINTS>;

impl Vehicle {
    /// Whether all of the hull is surely more than `clearance` metres above the road.
    #[inline]
    pub(super) fn is_clear(&self, spot: &Spot, rotation: Quat, clearance: f32) -> bool {
        let doubt = self.sensed.unevenness * self.chassis.overhang;
        spot.height() - self.chassis.hull.extent(rotation.conjugate() * -spot.normal()) - doubt > clearance
    }

    /// The hull's points that are over the road.
    #[inline(never)]
    pub(super) fn touches(&self, spot: &Spot, track: &Track, axes: &Mat3) -> Touches {
        let normal = axes.mul_transpose_vec3(spot.normal());
        let rounding = self.chassis.hull.rounding;
        let touch = |arm: Vec3| {
            let mut foot = spot.beside(track, *axes * arm);
            let mut arm = arm;
            if !track.is_between_edges(foot.place) {
                // The belly rests on the edge, somewhere between this point and the middle of its face.
                let side = Side::of(foot.place.offset);
                let room = side.sign() * track.edge(foot.place.distance, side).0 - spot.foot.place.offset;
                let share = (room / (foot.place.offset - spot.foot.place.offset)) as f32;
                arm = vec3(0.0, arm.y, 0.0).lerp(arm, if share > 0.0 { share.min(1.0) } else { 0.0 });
                foot = spot.beside(track, *axes * arm);
            }
            let normal =
                if self.sensed.plane.is_some() { normal } else { axes.mul_transpose_vec3(foot.normal.as_vec3()) };
            (!track.conditions(foot.place).gap).then_some(Touch {
                arm: arm - normal * rounding,
                normal,
                height: foot.place.height as f32 - rounding,
            })
        };
        self.chassis.hull.points().filter_map(touch).collect()
    }

    /// Stops each point where it would meet the road, with friction. Says whether any did.
    pub(super) fn scrape(&self, body: &mut Body, touches: &Touches, tick: &Tick) -> bool {
        let motion = Motion::of(body, &tick.axes);
        let rows_of = |touch: &Touch| {
            let velocity = motion.at(touch.arm);
            let row = |direction: Vec3, target: f32| {
                Row::new(touch.arm, direction, self.chassis.inv_inertia, velocity.dot(direction) - target)
            };
            let (first, second) = touch.normal.any_orthonormal_pair();
            let least = tick.rise - touch.height.max(0.0) / tick.dt;
            ([row(touch.normal, least), row(first, 0.0), row(second, 0.0)], Vec3::ZERO)
        };
        let mut points: ArrayVec<([Row; 3], Vec3), MAX_HULL_POINTS> = touches.iter().map(rows_of).collect();
        if points.iter().all(|(rows, _)| rows[0].start >= 0.0) {
            return false;
        }
        let mut change = Motion::default();
        for _ in 0..SWEEPS {
            for ([normal, first, second], impulse) in &mut points {
                let load = (impulse.x - normal.speed(&change) / normal.give).max(0.0);
                normal.push(&mut change, load - impulse.x);
                let slide = vec3(0.0, first.speed(&change), second.speed(&change));
                let wanted = impulse.with_x(0.0) - slide / first.give.max(second.give);
                let friction = wanted.clamp_length_max(self.settings.hull.friction * load);
                first.push(&mut change, friction.y - impulse.y);
                second.push(&mut change, friction.z - impulse.z);
                *impulse = friction.with_x(load);
            }
            points.reverse();
        }
        change.add_to(body, &tick.axes);
        true
    }

    /// Lifts a hull that the host has pushed into the road. Says whether it had to.
    #[inline]
    pub(super) fn lift(&self, body: &mut Body, spot: &Spot, track: &Track) -> bool {
        if self.is_clear(spot, body.rotation, 0.0) {
            return false;
        }
        let touches = self.touches(spot, track, &Mat3::from_quat(body.rotation));
        let depth = touches.iter().map(|touch| -touch.height).fold(0.0, f32::max);
        if depth > SLOP {
            body.position += spot.normal() * depth;
        }
        depth > SLOP
    }
}
