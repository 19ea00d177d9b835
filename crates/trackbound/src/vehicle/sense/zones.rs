//! Notices the zones that a vehicle crosses.

use crate::track::{Network, Place, TrackId, ZoneWatch};
use crate::vehicle::Event;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::event::Events;

/// Tells of each zone that the vehicle has entered or left since it was at the place `before`. It returns the mean
/// acceleration of the boost zones on the way, in m/s².
#[inline]
pub(in crate::vehicle) fn cross_zones(
    contacts: &Contacts,
    before: Option<(TrackId, Place)>,
    tracks: &Network,
    zones: &mut ZoneWatch,
    events: &mut Events,
) -> f32 {
    let now = contacts.road_place();
    zones.advance(tracks, now, |crossing| events.push(Event::Zone(crossing)));
    match before.zip(now) {
        Some(((from_track, from), (to_track, to))) if contacts.is_on_course() && from_track == to_track => {
            tracks.get(from_track).map_or(0.0, |track| track.mean_boost(from, to))
        }
        _ => 0.0,
    }
}
