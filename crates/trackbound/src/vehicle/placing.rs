//! Puts a vehicle at a start, or carries it onto tracks that have changed under it.

use glam::Vec3;

use super::sense::ride_height;
use super::sense::track_point::TrackPoint;
use super::{Body, Start, State, Vehicle, World, standing};
use crate::Error;
use crate::track::{Fate, Kind, Network, Place, Track, TrackId};

/// A reshaped road that still passes within this many metres has been edited there. Otherwise it has gone elsewhere.
const EDIT_DISTANCE: f64 = 20.0;
/// A road that has moved by less than this many metres, or turned by less in radians, counts as unchanged.
const LEAST_CHANGE: f64 = 1e-4;

impl Vehicle {
    /// Forgets where the vehicle was, and returns its body at `start`.
    ///
    /// # Errors
    /// If the start fails its [check](Start::check), or is on a track that the vehicle cannot ride.
    #[doc(alias = "spawn", alias = "reset", alias = "teleport")]
    pub fn start(&mut self, start: &Start, world: &World) -> Result<Body, Error> {
        start.check(world)?;
        start.suits(self.settings(), world)?;
        self.reset();
        let (body, track_point) = match *start {
            Start::OnTrack { track: id, place, speed } => {
                let track = &world.tracks.tracks()[id.0];
                let body = self
                    .body_on_track(id, place, speed, world)
                    .unwrap_or_else(|| self.resting_body(id, track, place, speed));
                let point = TrackPoint::near(id, track, body.position, track.wrap(place.distance));
                self.contacts.guide_point = Some(point).filter(|_| track.kind() == Kind::Guide);
                (body, Some(point).filter(|_| track.kind() == Kind::Road))
            }
            Start::Free(body) => (Body { rotation: body.rotation.normalize(), ..body }, None),
        };
        // The length of the next tick is not known, so the first step looks for the ground again.
        self.sense(&body, track_point, world, 0.0);
        self.contacts.pose = None;
        self.state.transient.hover.up = None;
        self.state.gearbox = self.drivetrain().gearbox_at(body.forward_speed());
        Ok(body)
    }

    /// The body that a start at a `place` on a track gives. It is `None` on a guide that has no ground there.
    pub(crate) fn body_on_track(&self, id: TrackId, place: Place, speed: f32, world: &World) -> Option<Body> {
        let track = world.tracks.get(id)?;
        if track.kind() != Kind::Guide {
            return Some(self.resting_body(id, track, place, speed));
        }
        let frame = track.surface(Place { height: 0.0, ..place });
        let body = standing::on_ground(&self.model, self.state.mode, world, &frame)?;
        Some(Body {
            position: body.position + body.up() * place.height as f32,
            velocity: body.forward() * speed,
            ..body
        })
    }

    /// Whether a vehicle with this `body` would be clear of all the host's colliders but the ground under it.
    pub(crate) fn has_room(&self, body: &Body, world: &World) -> bool {
        standing::has_room(&self.model, world, body)
    }

    /// The body at a `place` on a track, with its springs at rest and a `speed` along the track.
    fn resting_body(&self, id: TrackId, track: &Track, place: Place, speed: f32) -> Body {
        let frame = track.base_surface(Place { height: self.ride_height().into(), ..place });
        let mut body = Body {
            position: frame.position.as_vec3(),
            rotation: frame.rotation().as_quat().normalize(),
            velocity: frame.forward.as_vec3() * speed,
            angular_velocity: Vec3::ZERO,
        };
        // On a curved surface the wheels are not on the plane under the middle.
        let point = TrackPoint::near(id, track, body.position, track.wrap(place.distance));
        let error = ride_height::error_over_track(&self.model, self.state.mode, &point, track, &body);
        body.position = (frame.position + frame.up * (place.height - f64::from(error))).as_vec3();
        body
    }

    /// Takes the vehicle from the `old` tracks to the `world`'s. On a track that is kept it feels nothing, and from one
    /// that is gone it falls. On a road that is reshaped, its `body` is carried onto the new surface, at the speed that
    /// it has.
    pub fn follow_tracks(&mut self, body: &mut Body, old: &Network, world: &World, fates: &[Fate]) {
        self.state.zones.follow_tracks(fates);
        self.state.grinder.follow_tracks(fates);
        self.contacts.guide_point = self
            .contacts
            .guide_point
            .and_then(|point| Some(TrackPoint { track: Fate::of(fates, point.track).kept()?, ..point }));
        let Some(point) = self.contacts.track_point else { return };
        let fate = Fate::of(fates, point.track);
        let tracks = fate.heir().and_then(|id| Some((id, old.get(point.track)?, world.tracks.get(id)?)));
        match tracks {
            Some((id, ..)) if fate.kept().is_some() => {
                self.contacts.track_point = Some(TrackPoint { track: id, ..point });
            }
            Some((id, from, to)) if point.is_above => {
                let place = self.carry_onto(from, to, point.projection.place, body);
                self.contacts.track_point = Some(TrackPoint::near(id, to, body.position, place.distance));
                self.contacts.pose = None;
            }
            _ => {
                self.contacts.track_point = None;
                self.contacts.pose = None;
            }
        }
    }

    /// Carries the `body` from a `place` on an `old` road onto the reshaped road, and returns its place there.
    fn carry_onto(&mut self, old: &Track, new: &Track, place: Place, body: &mut Body) -> Place {
        let new_place = matching_place(place, old, new, 0.5 * f64::from(self.size().x));
        let before = old.surface(place);
        let after = new.surface(new_place);
        let shift = after.position - before.position;
        let turn = after.rotation() * before.rotation().conjugate();
        let has_moved = shift.length().max(2.0 * turn.xyz().length()) > LEAST_CHANGE;
        if has_moved && (self.state() != State::Air || new_place.height < EDIT_DISTANCE) {
            body.position += shift.as_vec3();
            body.turn(turn.as_quat());
            self.state.transient.adhesion.expected_velocity = Some(body.velocity);
            self.reset_hover();
        }
        new_place
    }
}

/// The place on a reshaped road that stands for a `place` on the `old`, with room for a vehicle's `half_width`.
fn matching_place(place: Place, old: &Track, new: &Track, half_width: f64) -> Place {
    let point = old.surface(Place { height: 0.0, ..place }).position;
    let nearest = new.project(point);
    let stretched = Place { distance: place.distance * new.length() / old.length(), ..place };
    let found = if nearest.surface.position.distance(point) < EDIT_DISTANCE { nearest.place } else { stretched };
    if new.is_between_edges(found) || !old.is_between_edges(place) {
        return Place { height: place.height, ..found };
    }
    let section = new.section(found.distance);
    let offset = found.offset.min(section.right - half_width).max(half_width - section.left);
    Place::new(found.distance, offset, place.height)
}
