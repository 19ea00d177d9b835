//! One wheel's search for ground, on the tracks. `wheel_on_host.rs` adds the host's ground.

use glam::{Mat3, Vec3};

use super::track_point::TrackPoint;
use super::{STEEPEST_COSINE, TIE_MARGIN};
use crate::track::{Kind, Place, SurfaceProjection, Track, TrackId};
use crate::vehicle::contacts::WheelContact;
use crate::vehicle::model::WheelMount;
use crate::vehicle::{Body, Surface, Wheel, World};

/// A wheel still finds a road that it is this far past the end of, in metres.
pub(super) const SEAM_WIDTH: f32 = 0.01;
/// Up to this many m/s, an edge pushes a wheel along its own normal.
const SLOW_EDGE_SPEED: f32 = 1.0;
/// From this many m/s, an edge pushes only upwards. A fast wheel is past it within the tick, and the edge's own normal
/// would fling the vehicle into the air.
pub(super) const FAST_EDGE_SPEED: f32 = 3.0;

/// The grip and the surface at a `place`, if there is road there.
#[inline]
pub(super) fn road_surface(id: TrackId, track: &Track, place: Place) -> Option<(f32, Surface)> {
    let conditions = track.conditions(place);
    let surface = Surface::of_track(id, &conditions);
    (!conditions.gap && track.is_between_edges(place)).then_some((conditions.grip, surface))
}

/// What one wheel's search for ground reads.
pub(super) struct WheelCast<'a> {
    pub world: &'a World<'a>,
    pub body: &'a Body,
    /// The body's rotation.
    pub axes: &'a Mat3,
    pub wheel: &'a Wheel,
    pub mount: &'a WheelMount,
    /// The vector from the centre of mass to the wheel's anchor, in world space.
    pub arm: Vec3,
    /// How far below its anchor the wheel looks, in metres.
    pub reach: f32,
    /// On a magnet the wheels work as on a plane with this normal, and the magnet supplies the curve.
    pub magnet_normal: Option<Vec3>,
}

impl WheelCast<'_> {
    /// Replaces the `contact` by an `other`, if the wheel can stand on that and meets it first.
    pub fn offer(&self, contact: &mut Option<WheelContact>, other: Option<WheelContact>) {
        let Some(other) = other else { return };
        let is_first = contact.is_none_or(|contact| other.height < contact.height - TIE_MARGIN);
        if is_first && other.normal.dot(self.mount.up) > STEEPEST_COSINE {
            *contact = Some(other);
        }
    }

    /// The contact with a road that is not the vehicle's own. Such a road holds a wheel only from above.
    pub fn on_other_road(&self, id: TrackId, track: &Track, projection: &SurfaceProjection) -> Option<WheelContact> {
        let (grip, surface) = road_surface(id, track, projection.place)?;
        let normal = self.axes.mul_transpose_vec3(self.magnet_normal.unwrap_or(projection.normal.as_vec3()));
        let height = projection.place.height as f32;
        let is_above = height > 0.0 && projection.overrun.abs() < SEAM_WIDTH.into();
        let contact = WheelContact::on_road(height, normal, grip, surface);
        (is_above && normal.dot(self.mount.up) > STEEPEST_COSINE).then_some(contact)
    }

    /// The contact of a wheel that is off the road that the vehicle's `centre` is on. It may be on a road that has been
    /// laid against that one, and a rounded wheel may rest on the lip of either.
    #[cold]
    pub fn on_nearby_road(&self, centre: &TrackPoint) -> Option<WheelContact> {
        let tracks = self.world.tracks;
        let anchor = centre.point + self.arm.as_dvec3();
        let counts = |id, track: &Track| track.kind() == Kind::Road && (self.wheel.rounded || id != centre.track);
        let (id, nearest) = tracks.nearest_where(anchor, self.reach.into(), counts)?;
        let track = tracks.get(id)?;
        if let Some(contact) = self.on_other_road(id, track, &track.project_ground(anchor, nearest.place.distance)) {
            return Some(contact);
        }
        let lip = nearest.surface.position;
        let normal = self.axes.mul_transpose_vec3(nearest.surface.up.as_vec3());
        let conditions = track.conditions(nearest.place);
        let surface = Surface::Track { track: id, zone: None, strip: conditions.strip };
        let contact = WheelContact::on_road(0.0, normal, conditions.grip, surface);
        self.on_edge(contact, (lip - anchor).as_vec3()).filter(|_| self.wheel.rounded && nearest.place.height > 0.0)
    }

    /// The `contact`, with the height and the normal of a sphere that rests on a point `to_edge` from the anchor.
    pub fn on_edge(&self, contact: WheelContact, to_edge: Vec3) -> Option<WheelContact> {
        let to_edge = self.axes.mul_transpose_vec3(to_edge);
        let up = self.mount.up;
        let radius = self.wheel.radius;
        let aside = to_edge.reject_from_normalized(up);
        let under_hub = (radius * radius - aside.length_squared()).max(0.0).sqrt();
        let speed = self.axes.mul_transpose_vec3(self.body.velocity).distance(contact.velocity);
        let upward_share = ((speed - SLOW_EDGE_SPEED) / (FAST_EDGE_SPEED - SLOW_EDGE_SPEED)).clamp(0.0, 1.0);
        let normal = (up * under_hub - aside * (1.0 - upward_share)).normalize_or(up);
        let height = radius - (under_hub + to_edge.dot(up)) * normal.dot(up);
        let can_stand = under_hub > STEEPEST_COSINE * radius && contact.normal.dot(up) > STEEPEST_COSINE;
        can_stand.then_some(WheelContact { height, normal, ..contact })
    }
}
