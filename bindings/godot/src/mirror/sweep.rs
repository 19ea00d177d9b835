//! Finds what a hull will meet in the engine's next step.

use trackbound::host::BodyId;
use trackbound_parry::queries::HullSweep;

use super::{Collider, Mirror, Mobility};

impl Mirror {
    /// Runs the `sweep` of a `vehicle`'s hull against the bodies that move. It tells `note_fixed` of each static body near
    /// the hull's path that the hull can meet.
    pub fn sweep(&mut self, vehicle: BodyId, sweep: &mut HullSweep, mut note_fixed: impl FnMut(&Collider)) {
        let bounds = sweep.bounds();
        let found = self.survey(&bounds);
        let can_meet = self.can_meet(vehicle);
        for (_, collider, piece) in self.within(found, bounds).filter(|(_, collider, _)| can_meet(collider)) {
            let Some(solid) = &piece.solid else { continue };
            if collider.mobility == Mobility::Fixed {
                note_fixed(collider);
            } else {
                sweep.meet(solid, &piece.pose, collider.velocity_at(piece.bounds.center()));
            }
        }
    }
}
