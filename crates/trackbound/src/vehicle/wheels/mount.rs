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
        let (wheel, mount) =
            (|lane: usize| &wheels[lane.min(wheels.len() - 1)], |lane: usize| &mounts[lane.min(mounts.len() - 1)]);
        Self {
            exists: QuadMask::of(|lane| lane < wheels.len()),
            anchor: Vector::of(|lane| mount(lane).anchor),
            forward: Vector::of(|lane| mount(lane).forward),
            right: Vector::of(|lane| mount(lane).right),
            up: Vector::of(|lane| mount(lane).up),
            radius: Quad::of(|lane| wheel(lane).radius),
            travel: Quad::of(|lane| wheel(lane).travel),
            droop: Quad::of(|lane| wheel(lane).droop),
            share: Quad::of(|lane| mount(lane).share),
            preload: Quad::of(|lane| mount(lane).preload),
            steer: Quad::of(|lane| wheel(lane).steer),
            grip: Quad::of(|lane| wheel(lane).grip),
            stiffness: [0, 1].map(|way| Quad::of(|lane| mount(lane).stiffness[way])),
            drive: Quad::of(|lane| mount(lane).drive),
            brake: Quad::of(|lane| mount(lane).brake),
            handbrake: Quad::of(|lane| mount(lane).handbrake),
            has_curve: QuadMask::of(|lane| lane < wheels.len() && !wheels[lane].slip_grip.0.is_empty()),
        }
    }
}
