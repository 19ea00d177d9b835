//! What each kind of section does to a train that is on it.
//!
//! Each moves the speed that the train would have after the tick towards the one that it wants. What they add up to
//! becomes a steady push or a brake, so the step still accounts for every joule.

use super::glide::Forces;
use super::{Device, RideSection};

/// A stop is planned with this share of a brake's strength, which leaves the rest for a slope.
const PLANNED: f64 = 0.7;
/// A train is to stop this many metres short of a section's end.
pub(super) const STOP_MARGIN: f64 = 0.1;
/// A train has arrived once it is within this many metres of where it is to stop.
pub(super) const STOP_TOLERANCE: f64 = 0.02;
/// A station or a block brake moves a train up to its stop at this speed, in m/s, unless its own `speed` is less.
const CREEP: f64 = 2.0;

/// A section that a train is on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Engaged {
    pub section: usize,
    /// Along the train's path.
    pub from: f64,
    pub to: f64,
    /// The way that the train came onto it.
    pub way: f64,
    pub stage: Stage,
}

/// How far a train is through a section that can hold it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// It is to stop at a station.
    Arriving,
    /// It has, until this time.
    Dwelling(f64),
    /// Its dwell is over, and it leaves once the next block is clear.
    Due,
    /// It may go on once the next block is clear.
    Held,
    /// It has been sent off from a station.
    Leaving,
    /// It may go on.
    Clear,
    /// It has gone on, although it may not.
    Overrun,
}

impl Engaged {
    pub fn is_dwelling(&self) -> bool {
        matches!(self.stage, Stage::Dwelling(_))
    }

    /// How far a train that reaches `half` its length each way from `at` is from where it is to stop.
    pub fn room(&self, at: f64, half: f64) -> f64 {
        (if self.way > 0.0 { self.to - at } else { at - self.from }) - half - STOP_MARGIN
    }
}

/// One tick of a train, as the sections see it.
pub(super) struct Drive {
    /// Of the train's middle, and from there to either end.
    pub at: f64,
    pub half: f64,
    pub speed: f64,
    pub dt: f64,
    /// The speed that it would have after the tick with no section, and that which they have given it so far.
    pub free: f64,
    pub wanted: f64,
    /// A brake that is to stop it, or keep it still, in m/s².
    pub clamp: f64,
    pub ratchet: bool,
}

impl Drive {
    /// The share of this tick's move for which the train is on a section.
    fn share(&self, engaged: &Engaged) -> f64 {
        let moved = 0.5 * (self.speed + self.free) * self.dt;
        let low = self.at + moved.min(0.0);
        let high = self.at + moved.max(0.0);
        let inside = high.min(engaged.to + self.half) - low.max(engaged.from - self.half);
        if high > low { (inside / (high - low)).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// Tyres and chains set the speed whatever the slope: they bring it up to `speed` one `way`, and never slow it.
    fn haul(&mut self, way: f64, speed: f64, acceleration: f64, share: f64) {
        let goal = speed.min(way * self.speed + acceleration * self.dt);
        self.wanted += way * share * (goal - way * self.wanted).max(0.0);
    }

    /// Brakes have only so much force.
    fn limit(&mut self, speed: f64, deceleration: f64, share: f64) {
        self.wanted -= self.wanted.signum() * (self.wanted.abs() - speed).clamp(0.0, deceleration * share * self.dt);
    }

    /// The greatest speed after this tick from which it can still stop in time. `None` if it must stop now.
    fn approach(&self, engaged: &Engaged, section: &RideSection) -> Option<f64> {
        match engaged.stage {
            Stage::Leaving | Stage::Clear => return Some(f64::MAX),
            Stage::Dwelling(_) | Stage::Due => return None,
            Stage::Arriving | Stage::Held | Stage::Overrun => {}
        }
        let room = engaged.room(self.at, self.half);
        let braking = PLANNED * section.brake();
        let left = room - 0.5 * self.speed.abs() * self.dt;
        let step = 0.5 * braking * self.dt;
        (left > 0.0 && (room > STOP_TOLERANCE || self.speed != 0.0))
            .then(|| (step * step + 2.0 * braking * left).sqrt() - step)
    }

    /// Applies a section's motors. `passes` is how often the train has been over it.
    pub fn push(&mut self, engaged: &Engaged, section: &RideSection, passes: u32) {
        let share = self.share(engaged);
        let speed = section.drive_speed();
        let strength = section.drive();
        self.ratchet |= section.kind == Device::Lift;
        let Some(most) = self.approach(engaged, section) else { return };
        match (section.kind, engaged.stage) {
            (Device::Launch, _) => {
                let goal = section.launch_speed(passes);
                let way = if goal == 0.0 { -self.wanted.signum() } else { goal.signum() };
                self.wanted += way * (way * (goal - self.wanted)).clamp(0.0, strength * share * self.dt);
            }
            (Device::Tyres, _) => self.haul(speed.signum(), speed.abs(), strength, share),
            (Device::Lift, _) => {
                self.speed = self.speed.max(0.0);
                self.haul(1.0, speed.min(most), strength, share);
            }
            (Device::BlockBrake, _) => {
                self.haul(engaged.way, section.speed.unwrap_or(CREEP).min(CREEP).min(most), strength, share)
            }
            (Device::Station, Stage::Leaving) => self.haul(speed.signum(), speed.abs(), strength, share),
            (Device::Station, Stage::Clear) => self.haul(engaged.way, speed.abs(), strength, share),
            (Device::Station, _) => self.haul(engaged.way, speed.abs().min(CREEP).min(most), strength, share),
            _ => {}
        }
    }

    /// Applies its brakes, which have the last word.
    pub fn brake(&mut self, engaged: &Engaged, section: &RideSection) {
        let trims = matches!(section.kind, Device::Trim | Device::BlockBrake | Device::Tyres);
        let trim = section.speed.filter(|_| trims).map_or(f64::MAX, f64::abs);
        match self.approach(engaged, section).map(|most| most.min(trim)).filter(|&most| most > 0.0) {
            Some(most) => self.limit(most, section.brake(), self.share(engaged)),
            None => (self.wanted, self.clamp) = (self.free, self.clamp + section.brake()),
        }
    }

    /// Adds what the sections want to the `forces` that the train has anyway.
    pub fn add_to(&self, forces: Forces, gradient: f64) -> Forces {
        let push = match self.wanted {
            _ if self.clamp > 0.0 || self.wanted == self.free => 0.0,
            // A train that stands still has friction to overcome, which its free acceleration does not show.
            wanted => {
                let way = if self.speed != 0.0 { self.speed.signum() } else { wanted.signum() };
                let mean = 0.5 * (self.speed + wanted);
                (wanted - self.speed) / self.dt + gradient - forces.push
                    + way * (forces.friction + forces.drag * mean * mean)
            }
        };
        Forces { push: forces.push + push, friction: forces.friction + self.clamp, ratchet: self.ratchet, ..forces }
    }
}
