//! The stretches of a guide that have no real ground.

use super::{Fault, FaultKind, all_tracks, stations};
use crate::sim::{Host, Simulation};
use crate::track::{Kind, Place};
use crate::vehicle::standing::GUIDE_SLACK;

/// The ground is looked for at every so many metres.
const STEP: f64 = 2.0;
/// Ground that is missing from fewer places in a row than this is only a crack.
const LEAST_PLACES: usize = 2;
const CURE: &str = "move or scale the guide or the level until they meet, or mark a jump as a `gap` zone";

/// Finds each stretch of guide on which the first racer of a `sim` would have nothing to stand.
pub(super) fn faults<H: Host>(sim: &mut Simulation<H>) -> Vec<Fault> {
    let tracks = sim.shared_tracks().clone();
    let mut faults = Vec::new();
    for (id, guide) in all_tracks(&tracks).filter(|(_, track)| track.kind() == Kind::Guide) {
        let judge = |distance: f64| {
            let middle = Place::new(distance, 0.0, 0.0);
            (distance, !guide.conditions(middle).gap && sim.lacks_ground_at(&guide.surface(middle)))
        };
        let places: Vec<(f64, bool)> = stations(guide, STEP).map(judge).collect();
        for stretch in places.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 && run.len() >= LEAST_PLACES) {
            let start = stretch[0].0;
            let length = stretch[stretch.len() - 1].0 - start;
            let message = format!("for {length:.0} m, there is no ground within {GUIDE_SLACK} m of the guide");
            faults.push(Fault::new(FaultKind::NoGround, (id, start), message, CURE));
        }
    }
    faults
}
