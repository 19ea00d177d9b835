//! Zones that lie off their tracks.

use super::{Fault, FaultKind};
use crate::track::{Side, Track, TrackId};

/// A zone is compared with the road's edges in this many steps.
const STEPS: u32 = 64;

/// The faults of the zones that lie off a `track`. A zone that sets a barrier does that from any offset on its side,
/// and has none.
pub(super) fn faults(id: TrackId, track: &Track) -> Vec<Fault> {
    let fault = |(index, zone): (usize, &crate::track::Zone)| {
        let range = track.zone_range(index).filter(|_| zone.barriers == [None; 2])?;
        let widest = |side: Side| {
            let distances =
                (0..=STEPS).map(|step| range.start + (range.end - range.start) * f64::from(step) / f64::from(STEPS));
            distances.map(|distance| track.outer_width(track.wrap(distance), side).0).fold(0.0, f64::max)
        };
        let left = -widest(Side::Left);
        let right = widest(Side::Right);
        let least = *zone.offsets.start();
        let most = *zone.offsets.end();
        let is_off = if left < right { most <= left || least >= right } else { !zone.offsets.contains(&0.0) };
        if !is_off {
            return None;
        }
        let message = format!(
            "zone {} lies off the road, and does nothing: its offsets are {least} to {most} m, and the edges are at \
             {:.1} and {right:.1} m",
            index + 1,
            left + 0.0
        );
        let cure = "widen the road to take it in, or move its `offsets` between the edges; beside a road, use a strip or a prop";
        Some(Fault::new(FaultKind::Zone, (id, range.start), message, cure))
    };
    track.zones().iter().enumerate().filter_map(fault).collect()
}
