//! One wheel's search for ground, on tracks and in the host.

use glam::{Mat3, Vec3};

use super::corner::Contact;
use crate::track::{Kind, Place, SurfaceProjection, Track, TrackId};
use crate::vehicle::chassis::Mount;
use crate::vehicle::spot::Spot;
use crate::vehicle::{Body, Carrier, Hit, Probe, Surface, Wheel, World};

/// A wheel does not stand on ground that it is tilted further from than this cosine.
pub(in crate::vehicle) const UPRIGHT: f32 = 0.3;
/// A wheel still finds a road that it is this far past the end of, in metres.
pub(super) const SEAM: f32 = 0.01;
/// Of two grounds, the second must be this much higher to win, in metres. So a road that is laid on level ground wins
/// over it, and a ray's exact answer over a ball's.
pub(in crate::vehicle) const TIE: f32 = 0.002;
/// Up to this many m/s, an edge pushes a wheel along its own normal.
const SLOW_EDGE_SPEED: f32 = 1.0;
/// From this many m/s, an edge pushes only upwards. A fast wheel is past it within the tick, and the edge's own normal
/// would fling the vehicle into the air.
const FAST_EDGE_SPEED: f32 = 3.0;

/// The grip and the surface at a `place`, if there is road there.
#[inline]
pub(super) fn footing(id: TrackId, track: &Track, place: Place) -> Option<(f32, Surface)> {
    let conditions = track.conditions(place);
    let surface = Surface::Track { track: id, zone: conditions.tagged };
    (!conditions.gap && track.is_between_edges(place)).then_some((conditions.grip, surface))
}

pub(super) struct WheelCast<'a> {
    pub world: &'a World<'a>,
    pub body: &'a Body,
    pub axes: &'a Mat3,
    pub wheel: &'a Wheel,
    pub mount: &'a Mount,
    /// Of its anchor from the centre of mass, in world space.
    pub arm: Vec3,
    /// How far below its anchor it looks.
    pub reach: f32,
    /// On a magnet the wheels work as on a plane with this normal, and the magnet supplies the curve.
    pub plane: Option<Vec3>,
}

impl WheelCast<'_> {
    /// Takes another contact, if the wheel meets it first.
    pub fn offer(&self, contact: &mut Option<Contact>, other: Option<Contact>) {
        let is_first = |other: &Contact| contact.is_none_or(|contact| other.height < contact.height - TIE);
        *contact = other.filter(|other| other.normal.dot(self.mount.up) > UPRIGHT && is_first(other)).or(*contact);
    }

    /// A road that is not the vehicle's own, which holds a wheel only from above.
    pub fn above(&self, id: TrackId, track: &Track, foot: &SurfaceProjection) -> Option<Contact> {
        let (grip, surface) = footing(id, track, foot.place)?;
        let normal = self.axes.mul_transpose_vec3(self.plane.unwrap_or(foot.normal.as_vec3()));
        let height = foot.place.height as f32;
        let velocity = Vec3::ZERO;
        let holds = normal.dot(self.mount.up) > UPRIGHT && height > 0.0 && foot.overrun.abs() < SEAM.into();
        holds.then_some(Contact { height, normal, velocity, grip, surface, body: None, mobility: 0.0 })
    }

    /// Off its own road, a wheel may be on one that has been laid against it. A rounded one may rest on a lip.
    #[cold]
    pub fn nearby(&self, spot: &Spot) -> Option<Contact> {
        let tracks = self.world.tracks;
        let point = spot.point + self.arm.as_dvec3();
        let counts = |id, track: &Track| track.kind() == Kind::Road && (self.wheel.rounded || id != spot.track);
        let (id, nearest) = tracks.nearest_where(point, self.reach.into(), counts)?;
        let track = tracks.get(id)?;
        let lip = nearest.surface.position;
        self.above(id, track, &track.project_surface(point, nearest.place.distance)).or_else(|| {
            let mut hit = Hit::new(lip.as_vec3(), nearest.surface.up.as_vec3());
            hit.grip = track.conditions(nearest.place).grip;
            let contact = Contact { surface: Surface::Track { track: id, zone: None }, ..self.of_hit(&hit) };
            self.on_edge(contact, (lip - point).as_vec3()).filter(|_| self.wheel.rounded && nearest.place.height > 0.0)
        })
    }

    /// Offers what the host has under the wheel. Off a magnet, a rounded wheel also meets what stands above the
    /// plane that its ray found.
    pub fn on_host(&self, contact: &mut Option<Contact>, layers: u32, carrier: &mut Option<Carrier>) {
        let anchor = self.body.position + self.arm;
        let up = *self.axes * self.mount.up;
        let travel = self.wheel.travel;
        let probe = |radius: f32| {
            let origin = anchor + up * travel;
            let reach = travel + self.reach - radius;
            self.world.surroundings.probe(&Probe { origin, direction: -up, reach, radius, layers })
        };
        let ray = probe(0.0);
        let plane = self.plane.filter(|_| ray.is_some_and(|ray| ray.magnet));
        let stands_out = |ball: &Hit| ray.is_none_or(|ray| (ball.point - ray.point).dot(ray.normal) > TIE);
        let ball =
            (self.wheel.rounded && plane.is_none()).then(|| probe(self.wheel.radius)).flatten().filter(stands_out);
        *carrier = carrier.or(ray.or(ball).and_then(|hit| hit.carrier));
        let flattened = |ray: Hit| {
            let normal = plane.unwrap_or(ray.normal);
            Contact { normal: self.axes.mul_transpose_vec3(normal), ..self.of_hit(&ray) }
        };
        self.offer(contact, ray.map(flattened));
        self.offer(contact, ball.and_then(|ball| self.on_edge(self.of_hit(&ball), ball.point - anchor)));
    }

    fn of_hit(&self, hit: &Hit) -> Contact {
        Contact {
            height: (self.body.position + self.arm - hit.point).dot(hit.normal),
            normal: self.axes.mul_transpose_vec3(hit.normal),
            velocity: self.axes.mul_transpose_vec3(hit.velocity),
            grip: hit.grip,
            surface: Surface::Host { tag: hit.tag },
            body: hit.carrier.map(|carrier| carrier.body),
            mobility: hit.carrier.map_or(0.0, |carrier| carrier.mobility),
        }
    }

    /// The `contact`, with the height and the normal of a ball that rests on a point `to_edge` from its anchor.
    fn on_edge(&self, contact: Contact, to_edge: Vec3) -> Option<Contact> {
        let to_edge = self.axes.mul_transpose_vec3(to_edge);
        let up = self.mount.up;
        let radius = self.wheel.radius;
        let aside = to_edge.reject_from_normalized(up);
        let under_hub = (radius * radius - aside.length_squared()).max(0.0).sqrt();
        let speed = self.axes.mul_transpose_vec3(self.body.velocity).distance(contact.velocity);
        let haste = ((speed - SLOW_EDGE_SPEED) / (FAST_EDGE_SPEED - SLOW_EDGE_SPEED)).clamp(0.0, 1.0);
        let normal = (up * under_hub - aside * (1.0 - haste)).normalize_or(up);
        let height = radius - (under_hub + to_edge.dot(up)) * normal.dot(up);
        (under_hub > UPRIGHT * radius && contact.normal.dot(up) > UPRIGHT).then_some(Contact {
            height,
            normal,
            ..contact
        })
    }
}
