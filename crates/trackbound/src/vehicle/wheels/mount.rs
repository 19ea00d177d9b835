//! Four wheels' settings, side by side.

use crate::math::{Quad, QuadMask, Vector};
use crate::vehicle::Wheel;
use crate::vehicle::chassis::Mount;

/// What the step needs of four [`Wheel`]s and their [`Mount`]s. A lane with no wheel repeats the last that has one.
#[derive(Clone, Debug)]
pub(crate) struct Mounts {
    pub exists: QuadMask,
    pub anchor: Vector<Quad>,
    pub forward: Vector<Quad>,
    pub right: Vector<Quad>,
    pub up: Vector<Quad>,
    pub radius: Quad,
    pub travel: Quad,
    pub droop: Quad,
    pub share: Quad,
    pub preload: Quad,
    pub steer: Quad,
    pub grip: Quad,
    pub stiffness: [Quad; 2],
    pub drive: Quad,
    pub brake: Quad,
    pub handbrake: Quad,
    /// Which have a [`slip_grip`](Wheel::slip_grip).
    pub has_curve: QuadMask,
}

impl Mounts {
    pub fn in_fours(wheels: &[Wheel], mounts: &[Mount]) -> Vec<Self> {
        wheels.chunks(4).zip(mounts.chunks(4)).map(|(wheels, mounts)| Self::new(wheels, mounts)).collect()
    }

    fn new(wheels: &[Wheel], mounts: &[Mount]) -> Self {
        let wheel = |lane: usize| &wheels[lane.min(wheels.len() - 1)];
        let mount = |lane: usize| &mounts[lane.min(mounts.len() - 1)];
        Self {
            exists: QuadMask::from_fn(|lane| lane < wheels.len()),
            anchor: Vector::from_fn(|lane| mount(lane).anchor),
            forward: Vector::from_fn(|lane| mount(lane).forward),
            right: Vector::from_fn(|lane| mount(lane).right),
            up: Vector::from_fn(|lane| mount(lane).up),
            radius: Quad::from_fn(|lane| wheel(lane).radius),
            travel: Quad::from_fn(|lane| wheel(lane).travel),
            droop: Quad::from_fn(|lane| wheel(lane).droop),
            share: Quad::from_fn(|lane| mount(lane).share),
            preload: Quad::from_fn(|lane| mount(lane).preload),
            steer: Quad::from_fn(|lane| wheel(lane).steer),
            grip: Quad::from_fn(|lane| wheel(lane).grip),
            stiffness: [0, 1].map(|way| Quad::from_fn(|lane| mount(lane).stiffness[way])),
            drive: Quad::from_fn(|lane| mount(lane).drive),
            brake: Quad::from_fn(|lane| mount(lane).brake),
            handbrake: Quad::from_fn(|lane| mount(lane).handbrake),
            has_curve: QuadMask::from_fn(|lane| lane < wheels.len() && !wheels[lane].slip_grip.0.is_empty()),
        }
    }
}
