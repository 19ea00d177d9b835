//! Finds the vehicles that are about to hit each other.
//!
//! Flat boxes pass through each other at 60 m/s of closing speed, and a host's look-ahead kicks cars that merely pass
//! close by. So vehicles meet as capsules, which are swept along their paths.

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

/// Where two bumpers first touch on their paths.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub ids: [usize; 2],
    /// How many metres the two close in two ticks.
    closing: f32,
    /// The point of the first that will touch, where that is now.
    pub first_point: Vec3,
    /// The point of the second that will touch, where that is now.
    pub second_point: Vec3,
    /// The unit normal at the touch, from the first to the second.
    pub normal: Vec3,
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
        self.drain_meetings(|meeting| closing(meeting.ids, meeting.closing));
    }

    /// Calls `meet` for each two that will touch within two ticks. Then it forgets them all.
    pub(crate) fn drain_meetings(&mut self, mut meet: impl FnMut(Meeting)) {
        let (low, high) =
            self.sweeps.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), s| (low.min(s.min), high.max(s.min)));
        let axis = (high - low).max_position();
        self.sweeps.sort_unstable_by(|a, b| a.min[axis].total_cmp(&b.min[axis]).then(a.id.cmp(&b.id)));
        for (index, first) in self.sweeps.iter().enumerate() {
            for second in self.sweeps[index + 1..].iter().take_while(|second| second.min[axis] <= first.max[axis]) {
                if first.min.cmple(second.max).all()
                    && second.min.cmple(first.max).all()
                    && let Some(meeting) = meeting(first, second)
                {
                    meet(meeting);
                }
            }
        }
        self.sweeps.clear();
    }
}

/// Where two bumpers touch on their paths, if they do. It goes by conservative advancement: time moves on by the gap over
/// the speed at which that closes, until the gap shuts or opens.
fn meeting(first: &Sweep, second: &Sweep) -> Option<Meeting> {
    /// A gap that is narrower than this is shut, in metres.
    const SHUT: f32 = 0.01;
    const MOST_ADVANCES: usize = 16;

    let travel = second.travel - first.travel;
    let mut time = 0.0;
    let mut advances = 0;
    loop {
        let (on_first, between) = nearest(first.ends, second.ends.map(|end| end + travel * time));
        let normal = between.try_normalize().unwrap_or((-travel).normalize_or(Vec3::X));
        let gap = between.length() - first.radius - second.radius;
        if gap < SHUT || advances == MOST_ADVANCES {
            return Some(Meeting {
                ids: [first.id, second.id],
                closing: travel.length(),
                first_point: on_first + normal * first.radius,
                second_point: on_first + between - travel * time - normal * second.radius,
                normal,
            });
        }
        let closing = -travel.dot(normal);
        if gap > closing * (1.0 - time) {
            return None;
        }
        time += gap / closing;
        advances += 1;
    }
}

/// The point of one segment that is nearest to another, and the vector from there to the other. Of two that lie side by
/// side, it is the middle of their overlap.
fn nearest([a, a_end]: [Vec3; 2], [b, b_end]: [Vec3; 2]) -> (Vec3, Vec3) {
    /// Segments are side by side if the square of the sine of their angle is under this.
    const PARALLEL: f32 = 1e-4;

    let u = a_end - a;
    let v = b_end - b;
    let w = b - a;
    let share = |part: f32, whole: f32| if whole > 1e-9 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
    let on_first = if u.cross(v).length_squared() <= PARALLEL * u.length_squared() * v.length_squared() {
        0.5 * (share(w.dot(u), u.length_squared()) + share((w + v).dot(u), u.length_squared()))
    } else {
        share(w.cross(v).dot(u.cross(v)), u.cross(v).length_squared())
    };
    let on_second = share((u * on_first - w).dot(v), v.length_squared());
    let on_first = share((w + v * on_second).dot(u), u.length_squared());
    (a + u * on_first, w + v * on_second - u * on_first)
}
