//! Finds the vehicles that are about to hit each other.
//!
//! Flat boxes pass through each other at 60 m/s of closing speed, and a host's look-ahead, if always on, kicks cars
//! that merely pass close by. So vehicles meet as capsules, and look ahead only when a hit is coming.

use glam::Vec3;

use crate::vehicle::{Body, Settings};

/// How many ticks ahead a hit is looked for.
const TICKS_AHEAD: f32 = 2.0;

/// The shape in which a vehicle meets other vehicles: massless, frictionless, and level with its centre of mass, so
/// that a hit neither lifts nor rolls it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "capsule")]
pub struct Bumper {
    /// The ends of the capsule's axis, in metres from the centre of mass in the vehicle's frame.
    pub ends: [Vec3; 2],
    /// The capsule's radius, in metres.
    pub radius: f32,
}

impl Settings {
    /// The capsule that is as wide and as long as the hull.
    pub fn bumper(&self) -> Bumper {
        let hull = self.hull_shape();
        let centre = hull.centre.with_y(0.0);
        let half = 0.5 * hull.size();
        let radius = half.x.min(half.z);
        let axis = half.with_y(0.0) - Vec3::new(radius, 0.0, radius);
        Bumper { ends: [centre - axis, centre + axis], radius }
    }
}

/// One bumper's path over the next ticks, in world space.
#[derive(Clone, Copy, Debug)]
struct Sweep {
    id: usize,
    ends: [Vec3; 2],
    radius: f32,
    /// How far the bumper goes in those ticks.
    travel: Vec3,
    /// The least corner of the box round its path.
    min: Vec3,
    /// The greatest corner of the box round its path.
    max: Vec3,
}

/// The pair phase of a tick. Keep one and reuse it: it then allocates nothing.
#[derive(Clone, Debug, Default)]
#[doc(alias = "broad phase", alias = "sweep and prune")]
pub struct Pairs {
    sweeps: Vec<Sweep>,
}

impl Pairs {
    /// Adds a vehicle, with the velocity that its step gave it for a tick of `dt` seconds.
    pub fn add(&mut self, id: usize, bumper: &Bumper, body: &Body, dt: f32) {
        let ends = bumper.ends.map(|end| body.position + body.rotation * end);
        let travel = body.velocity * (TICKS_AHEAD * dt);
        let min = ends[0].min(ends[1]) + travel.min(Vec3::ZERO) - bumper.radius;
        let max = ends[0].max(ends[1]) + travel.max(Vec3::ZERO) + bumper.radius;
        self.sweeps.push(Sweep { id, ends, radius: bumper.radius, travel, min, max });
    }

    /// Calls `closing` with the ids of each two that will touch within two ticks, and how many metres they close in
    /// that time. Then it forgets them all.
    pub fn drain(&mut self, mut closing: impl FnMut([usize; 2], f32)) {
        let (low, high) =
            self.sweeps.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), s| (low.min(s.min), high.max(s.min)));
        let axis = (high - low).max_position();
        self.sweeps.sort_unstable_by(|a, b| a.min[axis].total_cmp(&b.min[axis]).then(a.id.cmp(&b.id)));
        for (index, first) in self.sweeps.iter().enumerate() {
            for second in self.sweeps[index + 1..].iter().take_while(|second| second.min[axis] <= first.max[axis]) {
                if first.min.cmple(second.max).all() && second.min.cmple(first.max).all() && will_touch(first, second) {
                    closing([first.id, second.id], first.travel.distance(second.travel));
                }
            }
        }
        self.sweeps.clear();
    }
}

/// Whether two bumpers touch on their paths, by conservative advancement: time moves on by the gap over the speed at
/// which it closes, until the gap shuts or opens.
fn will_touch(first: &Sweep, second: &Sweep) -> bool {
    /// A gap that is narrower than this is shut, in metres.
    const SHUT: f32 = 0.01;
    const MOST_ADVANCES: usize = 16;

    let travel = second.travel - first.travel;
    let mut time = 0.0;
    for _ in 0..MOST_ADVANCES {
        let between = between(first.ends, second.ends.map(|end| end + travel * time));
        let gap = between.length() - first.radius - second.radius;
        if gap < SHUT {
            return true;
        }
        let closing = -travel.dot(between.normalize());
        if gap > closing * (1.0 - time) {
            return false;
        }
        time += gap / closing;
    }
    true
}

/// The shortest vector from one segment to another.
fn between([a, a_end]: [Vec3; 2], [b, b_end]: [Vec3; 2]) -> Vec3 {
    let u = a_end - a;
    let v = b_end - b;
    let w = b - a;
    let share = |part: f32, whole: f32| if whole > 1e-9 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
    let on_first = share(w.cross(v).dot(u.cross(v)), u.cross(v).length_squared());
    let on_second = share((u * on_first - w).dot(v), v.length_squared());
    let on_first = share((w + v * on_second).dot(u), u.length_squared());
    w + v * on_second - u * on_first
}
