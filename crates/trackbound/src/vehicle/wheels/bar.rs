//! Anti-roll bars.

use super::patch::{Patches, Shared};
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::Vehicle;

/// The far ends of four wheels' bars, which may be in other fours.
pub(super) struct Bars {
    arm: Vector<Quad>,
    normal: Vector<Quad>,
    rising: Quad,
    /// The impulse for each m/s at which a far end rises.
    damping: Quad,
}

impl Bars {
    #[inline]
    pub fn impulse(&self, change: &Shared) -> Quad {
        self.damping * (self.rising + change.at(self.arm).dot(self.normal))
    }
}

impl Vehicle {
    /// Ties each wheel of one four to the wheel opposite, if both are on the ground.
    pub(super) fn join_bars(&self, four: usize, patches: &mut [Patches]) -> Bars {
        let mount = |lane: usize| self.chassis.mounts.get(4 * four + lane);
        let partners = [0, 1, 2, 3].map(|lane| mount(lane).and_then(|mount| mount.partner));
        let far = partners.map(|partner| partner.map_or((four, 0), |wheel| (wheel / 4, wheel % 4)));
        let is_joined = patches[four].touches
            & QuadMask::from_fn(|lane| partners[lane].is_some() && patches[far[lane].0].touches.has(far[lane].1));
        let compression = |four: usize| self.chassis.fours[four].radius - self.corners.fours[four].ground.height;
        let twist = (compression(four) - Quad::from_fn(|lane| compression(far[lane].0)[far[lane].1])).masked(is_joined);
        let share = Quad::from_fn(|lane| mount(lane).map_or(0.0, |mount| mount.bar)).masked(is_joined);

        let own = &mut patches[four];
        let damping = self.corners.fours[four].gains.add_bar(&mut own.suspension, share, twist, own.give);
        // It acts through both its ends.
        own.hold = own.hold + damping * own.give * 2.0;
        Bars {
            arm: Vector::from_fn(|lane| patches[far[lane].0].arm.get(far[lane].1)),
            normal: Vector::from_fn(|lane| patches[far[lane].0].normal.get(far[lane].1)),
            rising: Quad::from_fn(|lane| patches[far[lane].0].rising[far[lane].1]).masked(is_joined),
            damping,
        }
    }
}
