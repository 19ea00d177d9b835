//! Anti-roll bars, which tie each wheel's suspension to that of the wheel opposite.
//!
//! A bar's stiffness is worked out in `model/mount.rs`, and its formula is `Gains::add_anti_roll_bar` in
//! `laws/spring.rs`. A fleet's lanes use both of those, but join the wheels themselves, in `fleet/wheels.rs`.

use super::constraints::{QuadMotion, WheelConstraints};
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::tick::Tick;

/// The far ends of four wheels' bars, which may be in other quads.
pub(super) struct AntiRollBars {
    arm: Vector<Quad>,
    normal: Vector<Quad>,
    /// The speed of the far end along its normal, before any impulse.
    normal_speed: Quad,
    /// The impulse for each m/s at which the far end rises.
    damping: Quad,
}

impl AntiRollBars {
    /// The impulse that the motion of each bar's far end adds to the near wheel, after a `change` of the body's motion.
    #[inline]
    pub fn impulse(&self, change: &QuadMotion) -> Quad {
        self.damping * (self.normal_speed + change.at(self.arm).dot(self.normal))
    }
}

/// Where the solver keeps one wheel.
#[derive(Clone, Copy)]
struct Slot {
    quad: usize,
    lane: usize,
}

/// Adds a bar to the suspension of each wheel of a `quad`, if that and the wheel opposite are both on the ground.
pub(super) fn prepare_bars(tick: &Tick, quad: usize, constraints: &mut [WheelConstraints]) -> AntiRollBars {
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

    let near = &mut constraints[quad];
    let spring = &tick.model.tuning.springs[quad];
    let damping = spring.add_anti_roll_bar(&mut near.suspension, stiffness, twist, near.inv_effective_mass);
    // A bar acts through both its ends.
    near.rigidity = near.rigidity + damping * near.inv_effective_mass * 2.0;

    let far_end = |lane: usize| &constraints[far[lane].quad];
    AntiRollBars {
        arm: Vector::from_fn(|lane| far_end(lane).arm.get(far[lane].lane)),
        normal: Vector::from_fn(|lane| far_end(lane).normal.get(far[lane].lane)),
        normal_speed: Quad::from_fn(|lane| far_end(lane).normal_speed[far[lane].lane]).masked(is_joined),
        damping,
    }
}
