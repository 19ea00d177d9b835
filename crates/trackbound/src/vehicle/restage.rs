//! A vehicle whose tracks are changed under it.

use super::spot::Spot;
use super::{Body, State, Vehicle, World};
use crate::track::{Fate, Network, Place, Track};

/// A reshaped road that still passes within this many metres has been edited there. Otherwise it has gone elsewhere.
const EDITED: f64 = 20.0;
/// A road that has moved by less than this many metres, or turned by less in radians, has not.
const STILL: f64 = 1e-4;

/// The place on a reshaped road that stands for one on the `old`, with room beside it for a `half` width.
fn heir_of(place: Place, old: &Track, new: &Track, half: f64) -> Place {
    let point = old.surface(Place { height: 0.0, ..place }).position;
    let nearest = new.project(point);
    let stretched = Place { distance: place.distance * new.length() / old.length(), ..place };
    let found = if nearest.surface.position.distance(point) < EDITED { nearest.place } else { stretched };
    if new.is_between_edges(found) || !old.is_between_edges(place) {
        return Place { height: place.height, ..found };
    }
    let section = new.section(found.distance);
    let offset = found.offset.min(section.right - half).max(half - section.left);
    Place::new(found.distance, offset, place.height)
}

impl Vehicle {
    /// Follows the `old` tracks into the `world`'s. On one that is kept it feels nothing, and from one that is gone it
    /// falls. On a road that is reshaped, its `body` is carried onto the new surface, at the speed that it has.
    pub fn follow_tracks(&mut self, body: &mut Body, old: &Network, world: &World, fates: &[Fate]) {
        self.zones.follow_tracks(fates);
        self.grinder.follow_tracks(fates);
        let Some(spot) = self.sensed.spot else { return };
        let fate = Fate::of(fates, spot.track);
        let heir = fate.heir().and_then(|id| Some((id, old.get(spot.track)?, world.tracks.get(id)?)));
        let Some((id, from, to)) = heir.filter(|_| fate.kept().is_some() || spot.above) else {
            self.sensed.spot = None;
            self.sensed.pose = None;
            return;
        };
        if fate.kept().is_some() {
            self.sensed.spot = Some(Spot { track: id, ..spot });
            return;
        }
        let place = heir_of(spot.foot.place, from, to, 0.5 * f64::from(self.size().x));
        let before = from.surface(spot.foot.place);
        let after = to.surface(place);
        let shift = after.position - before.position;
        let turn = after.rotation() * before.rotation().conjugate();
        let has_moved = shift.length().max(2.0 * turn.xyz().length()) > STILL;
        if has_moved && (self.state() != State::Air || place.height < EDITED) {
            body.position += shift.as_vec3();
            body.turn(turn.as_quat());
            self.expect(body.velocity);
            self.craft.forget();
            self.craft.lose_up();
        }
        self.sensed.spot = Some(Spot::near(id, to, body.position, place.distance));
        self.sensed.pose = None;
    }
}
