//! Anti-roll bars, which tie each wheel's suspension to that of the wheel opposite.

use super::patch::{QuadConstraints, QuadPatch};
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::kernel::wheel::AntiRollBar;
use crate::vehicle::tick::Tick;

/// Where the solver keeps one wheel.
#[derive(Clone, Copy)]
struct Slot {
    quad: usize,
    lane: usize,
}

/// Adds a bar to the suspension of each wheel of a `quad`, if that and the wheel opposite are both on the ground.
pub(super) fn prepare_bars(
    tick: &Tick,
    quad: usize,
    constraints: &mut [QuadConstraints],
) -> AntiRollBar<Quad, QuadPatch> {
    let mount = |lane: usize| tick.chassis.wheels.get(4 * quad + lane);
    let opposites = [0, 1, 2, 3].map(|lane| mount(lane).and_then(|mount| mount.opposite));
    // A wheel with no bar reads the first of its own quad, and that is masked out.
    let far =
        opposites.map(|wheel| wheel.map_or(Slot { quad, lane: 0 }, |wheel| Slot { quad: wheel / 4, lane: wheel % 4 }));
    let far_touches =
        |lane: usize| opposites[lane].is_some() && constraints[far[lane].quad].touches.has(far[lane].lane);
    let is_joined = constraints[quad].touches & QuadMask::from_fn(far_touches);

    let compression = |quad: usize| tick.chassis.quads[quad].radius - tick.contacts.wheels.quads[quad].height;
    let far_compression = Quad::from_fn(|lane| compression(far[lane].quad)[far[lane].lane]);
    let twist = (compression(quad) - far_compression).masked(is_joined);
    let stiffness = Quad::from_fn(|lane| mount(lane).map_or(0.0, |mount| mount.anti_roll)).masked(is_joined);

    let far_end = |lane: usize| &constraints[far[lane].quad];
    let far_patch = QuadPatch {
        arm: Vector::from_fn(|lane| far_end(lane).patch.arm.get(far[lane].lane)),
        normal: Vector::from_fn(|lane| far_end(lane).patch.normal.get(far[lane].lane)),
        ..QuadPatch::default()
    };
    let rising = Quad::from_fn(|lane| far_end(lane).rising[far[lane].lane]).masked(is_joined);
    constraints[quad].add_bar(&tick.model.tuning.springs[quad], stiffness, twist, far_patch, rising)
}
