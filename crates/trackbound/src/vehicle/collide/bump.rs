//! What two vehicles do to each other when their bumpers meet.
//!
//! It is solved here, before the host's move, so that it is the same in every host. The whole impulse goes into the
//! velocities. The move is then corrected for the part of the tick that comes before the touch.

use glam::Vec3;

use super::pair::Meeting;
use crate::vehicle::Body;
use crate::vehicle::mobility::Mobility;

/// A bump that is slower than this does not bounce, in m/s.
const LEAST_BOUNCE_SPEED: f32 = 1.0;
/// Bumpers may overlap by this many metres before they are parted.
const SLACK: f32 = 0.005;
/// An overlap is taken away at this rate, in 1/s.
const PARTING_RATE: f32 = 10.0;
/// An overlap is taken away no faster than this, in m/s.
const FASTEST_PARTING: f32 = 4.0;

/// A vehicle's body, as bumps move it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bumped {
    pub body: Body,
    pub mobility: Mobility,
    /// The share of a closing speed that the vehicle gives back.
    pub bounce: f32,
    /// The velocity that the body is to have for the host's move only.
    pub displacement: Vec3,
}

/// The contact of two bumpers in one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bump {
    /// The unit normal, from the first to the second.
    pub normal: Vec3,
    /// The vector from each centre of mass to the point that touches.
    arms: [Vec3; 2],
    /// The gap along the normal, in metres.
    gap: f32,
    /// The speed at which the gap closes before any impulse, in m/s.
    pub speed: f32,
    /// The least speed at which the two must part, in m/s.
    parting: f32,
    /// How long it is until they touch, in seconds, if that is in this tick.
    wait: Option<f32>,
    /// The impulse that parts them by one m/s.
    effective_mass: f32,
    /// The impulse on the second so far, in N·s.
    pub impulse: f32,
}

impl Bump {
    /// The contact that a `meeting` makes for a `pair`, in a tick of `dt` seconds.
    pub fn new(meeting: &Meeting, pair: [&Bumped; 2], dt: f32) -> Self {
        let normal = meeting.normal;
        let arms = [meeting.first_point - pair[0].body.position, meeting.second_point - pair[1].body.position];
        let gap = (meeting.second_point - meeting.first_point).dot(normal);
        let speed = closing_speed(pair, arms, normal);
        let wait = (speed > 0.0 && gap < speed * dt).then(|| gap.max(0.0) / speed);
        let bounce = if speed > LEAST_BOUNCE_SPEED { 0.5 * (pair[0].bounce + pair[1].bounce) } else { 0.0 };
        let parting = if wait.is_some() { bounce * speed } else { -gap.max(0.0) / dt };
        let inv_effective_mass: f32 = (0..2).map(|side| normal.dot(pair[side].mobility.at(arms[side]) * normal)).sum();
        Self { normal, arms, gap, speed, parting, wait, effective_mass: inv_effective_mass.recip(), impulse: 0.0 }
    }

    /// Improves the impulse between a `pair`.
    pub fn solve(&mut self, [first, second]: [&mut Bumped; 2]) {
        let shortfall = self.parting + closing_speed([first, second], self.arms, self.normal);
        let more = (shortfall * self.effective_mass).max(-self.impulse);
        self.impulse += more;
        first.body.gain(first.mobility.response(self.arms[0], self.normal * -more));
        second.body.gain(second.mobility.response(self.arms[1], self.normal * more));
    }

    /// Corrects the move of a solved `pair`: the impulse acts only from the touch on, and any overlap is taken away.
    pub fn displace(&self, [first, second]: [&mut Bumped; 2], dt: f32) {
        let gained = self.speed - closing_speed([first, second], self.arms, self.normal);
        let too_soon = if self.impulse > 0.0 { gained * self.wait.unwrap_or(0.0) / dt } else { 0.0 };
        let parting = ((-self.gap - SLACK) * PARTING_RATE).clamp(0.0, FASTEST_PARTING);
        let ways = [&first, &second].map(|one| one.mobility.response(Vec3::ZERO, self.normal).linear);
        let impulse = (parting - too_soon) / self.normal.dot(ways[0] + ways[1]);
        first.displacement -= ways[0] * impulse;
        second.displacement += ways[1] * impulse;
    }

    /// Where the bumpers touch, given the `first` one's body before the bump.
    pub fn point(&self, first: &Body) -> Vec3 {
        first.position + self.arms[0] + first.velocity * self.wait.unwrap_or(0.0)
    }
}

/// The speed at which the points at two `arms` of a `pair` close along a `normal`.
fn closing_speed(pair: [&Bumped; 2], arms: [Vec3; 2], normal: Vec3) -> f32 {
    (pair[0].body.velocity_at(arms[0]) - pair[1].body.velocity_at(arms[1])).dot(normal)
}
