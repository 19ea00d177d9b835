//! One wheel on the ground, for one tick.

use glam::Vec3;

use super::laws::spring::Strut;
use super::laws::tyre::{Planar, Tyre};
use super::row::{Motion, Row};
use crate::math::Real;

/// Impulses are per unit of the vehicle's mass.
pub(super) struct Patch {
    pub wheel: usize,
    pub arm: Vec3,
    pub normal: Row,
    pub side: Row,
    pub along: Row,
    /// `None` while the wheel hangs free, and only its stop can act.
    pub strut: Option<Strut<f32>>,
    /// The patch at the other end of its anti-roll bar, and the impulse for each m/s at which that one rises.
    pub bar: Option<(u8, f32)>,
    /// The least speed along the normal that keeps it off its stop.
    pub stop: f32,
    /// The impulse that takes away a unit of speed along the normal.
    pub firmness: f32,
    pub tyre: Tyre<f32>,
    pub ground: Option<Yield>,
    pub load: f32,
    pub traction: Planar<f32>,
}

/// Ground that a wheel can move. Whatever held it in place last tick is taken to go on doing so, so it gives only to the
/// change since then. Taken as fixed, a light crate would be flung away.
#[derive(Clone, Copy)]
pub(super) struct Yield {
    pub give: f32,
    pub traction: Planar<f32>,
}

impl Patch {
    /// Applies last tick's impulses.
    #[inline]
    pub fn warm(&self, change: &mut Motion) {
        self.normal.push(change, self.load);
        self.side.push(change, self.traction.side);
        self.along.push(change, self.traction.along);
    }

    /// Over the ground.
    #[inline(always)]
    pub fn speed(&self, change: &Motion) -> Planar<f32> {
        let mut speed = Planar { side: self.side.speed(change), along: self.along.speed(change) };
        if let Some(Yield { give, traction }) = self.ground {
            speed.side += give * (self.traction.side - traction.side);
            speed.along += give * (self.traction.along - traction.along);
        }
        speed
    }

    /// Solves this wheel with the others held as they are, and says how much its impulses changed.
    #[inline(always)]
    pub fn improve(&mut self, change: &mut Motion, from_bar: f32) -> f32 {
        let rising = self.normal.speed(change);
        let sprung = self.strut.map_or(0.0, |strut| strut.improve(self.load, rising, from_bar));
        let load = sprung.at_least(self.load + (self.stop - rising) * self.firmness);
        let more_load = load - self.load;
        self.normal.push(change, more_load);

        let traction = self.tyre.improve(self.traction, self.speed(change), load);
        let more = Planar { side: traction.side - self.traction.side, along: traction.along - self.traction.along };
        self.side.push(change, more.side);
        self.along.push(change, more.along);
        (self.load, self.traction) = (load, traction);
        more_load.abs() + more.side.abs() + more.along.abs()
    }

    pub fn impulse(&self) -> Vec3 {
        let Planar { side, along } = self.traction;
        self.normal.direction * self.load + self.side.direction * side + self.along.direction * along
    }
}
