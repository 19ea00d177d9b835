//! The ground that a vehicle last found. The stages in `sense` write it, and the others read it.

use glam::{Quat, Vec3};

use super::model::ThrusterLayout;
use super::nearby::Nearby;
use super::sense::track_point::TrackPoint;
use super::{Body, BodyId, Carrier, Settings, Surface};
use crate::math::cache::prefetch;
use crate::math::{Quad, QuadMask, Vector};
use crate::track::{Network, Place, SurfaceProjection, Track, TrackId};

/// What a vehicle has found of the ground at one pose.
#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    /// The position and rotation at which the ground was found. With `None`, the next step looks again.
    pub pose: Option<(Vec3, Quat)>,
    /// Where the centre of mass is on the stretch of road that the vehicle is on or near.
    pub track_point: Option<TrackPoint>,
    /// Where the centre of mass is on the stretch of guide that the vehicle is on or near.
    pub guide_point: Option<TrackPoint>,
    /// The magnetic ground that has hold of the vehicle.
    pub magnet: Option<MagnetPlane>,
    /// Whether a wheel or a thruster reaches a track.
    pub on_track: bool,
    /// Whether a wheel or a thruster reaches any ground.
    pub on_ground: bool,
    /// The furthest that the track under a wheel is from the tangent plane under the centre of mass, in metres.
    pub unevenness: f32,
    /// The mean velocity of the ground under the wheels or thrusters, in the vehicle's frame and in m/s.
    pub ground_velocity: Vec3,
    /// How the ground's normal under the vehicle turned in the last tick, in radians per second.
    pub road_turn: Vec3,
    /// The moving body that all the wheels or thrusters are on.
    pub carrier: Option<Carrier>,
    /// Whether a wheel has found the host's ground.
    pub is_over_host: bool,
    /// Whether a wheel keeps to firm ground under a loose body.
    pub is_astride_loose: bool,
    pub wheels: WheelContacts,
    pub thrusters: ThrusterContacts,
    /// The fixed scenery round the vehicle.
    pub nearby: Nearby,
    /// How far ahead and behind the wheels may smooth that scenery, in metres.
    pub smoothing_window: f32,
    /// For a bike, the position and rotation that the `pose` has once it leans.
    pub leaning_pose: Option<(Vec3, Quat)>,
}

impl Contacts {
    pub fn new(settings: &Settings) -> Self {
        let mut contacts = Self::default();
        contacts.resize(settings);
        contacts
    }

    /// Fits the contacts to new settings. Every wheel and thruster must then look for the ground again.
    pub fn resize(&mut self, settings: &Settings) {
        self.pose = None;
        self.wheels.count = settings.wheels.len();
        self.wheels.quads.resize(settings.wheels.len().div_ceil(4), QuadContacts::default());
        self.wheels.lose_ground();
        self.thrusters.hits = vec![None; settings.thrusters.len()];
    }

    /// Drops all that was found.
    pub fn reset(&mut self) {
        self.wheels.quads.fill(QuadContacts::default());
        self.thrusters.reset();
        self.road_turn = Vec3::ZERO;
        self.guide_point = None;
        self.nearby.clear();
        self.smoothing_window = 0.0;
        self.clear_summary();
    }

    /// Drops what was found of the vehicle as a whole, before it looks at a new pose.
    #[inline]
    pub fn clear_summary(&mut self) {
        let Self {
            pose,
            leaning_pose,
            track_point,
            magnet,
            on_track,
            on_ground,
            unevenness,
            ground_velocity,
            carrier,
            is_over_host,
            is_astride_loose,
            // The guide and the scenery serve for several poses.
            guide_point: _,
            nearby: _,
            smoothing_window: _,
            // The turn is measured between two poses, and each wheel and thruster overwrites its own ground.
            road_turn: _,
            wheels: _,
            thrusters: _,
        } = self;
        *pose = None;
        *leaning_pose = None;
        *track_point = None;
        *magnet = None;
        *on_track = false;
        *on_ground = false;
        *unevenness = 0.0;
        *ground_velocity = Vec3::ZERO;
        *carrier = None;
        *is_over_host = false;
        *is_astride_loose = false;
    }

    /// Whether the contacts were found at just this body's pose.
    #[inline]
    pub fn is_for(&self, body: &Body) -> bool {
        self.pose == Some((body.position, body.rotation))
    }

    /// The road that the vehicle is over, and where it is on that.
    #[inline]
    pub fn road<'a>(&self, tracks: &'a Network) -> Option<(&TrackPoint, &'a Track)> {
        let point = self.track_point.as_ref().filter(|point| point.is_over_road)?;
        Some((point, tracks.get(point.track)?))
    }

    /// The projection of the centre of mass, if that is over a road or a gap in one, or else on or near a guide.
    #[inline]
    pub fn road_projection(&self) -> Option<(TrackId, &SurfaceProjection)> {
        let point = self.track_point.as_ref().filter(|point| point.is_above).or(self.guide_point.as_ref())?;
        Some((point.track, &point.projection))
    }

    /// Whether a wheel or a thruster is on a road, or on the ground that a guide stands for.
    #[inline]
    pub fn is_on_course(&self) -> bool {
        self.on_track || (self.on_ground && self.guide_point.is_some_and(|point| point.is_over_road))
    }

    /// Whether the vehicle is on the ground, with its middle on no road or guide. A verge or run-off is no road.
    pub fn is_off_road(&self, tracks: &Network) -> bool {
        let is_on_road_proper = |point: &TrackPoint| {
            point.is_above
                && tracks.get(point.track).is_some_and(|track| track.is_on_road_proper(point.projection.place))
        };
        self.on_ground && !self.track_point.iter().chain(&self.guide_point).any(is_on_road_proper)
    }

    /// The place of the centre of mass, if it has a [projection](Self::road_projection).
    #[inline]
    pub fn road_place(&self) -> Option<(TrackId, Place)> {
        self.road_projection().map(|(track, projection)| (track, projection.place))
    }

    /// Whether the ground is a road or a magnet, whose normal needs no smoothing.
    #[inline]
    pub fn is_smooth(&self) -> bool {
        self.on_track || self.magnet.is_some()
    }

    /// The acceleration along the `normal` that following the ground at a `velocity` takes, in m/s². It is positive in
    /// a dip.
    #[inline]
    pub fn centripetal_acceleration(&self, velocity: Vec3, normal: Vec3) -> f32 {
        self.road_turn.cross(velocity).dot(normal)
    }
}

/// Magnetic ground under a point, as a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MagnetPlane {
    /// The height of the point along the normal, in metres.
    pub height: f64,
    pub normal: Vec3,
    /// Whether the ground is a collider of the host's, and not a track.
    pub is_collider: bool,
}

impl MagnetPlane {
    /// The tangent plane of a track, at the `projection` of a point.
    pub fn of_track(projection: &SurfaceProjection) -> Self {
        Self { height: projection.place.height, normal: projection.normal.as_vec3(), is_collider: false }
    }
}

/// The ground under one wheel. Vectors are in the vehicle's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WheelContact {
    /// The height of the wheel's anchor along the normal, in metres.
    pub height: f32,
    pub normal: Vec3,
    /// The velocity of the ground, in m/s.
    pub velocity: Vec3,
    /// What the ground multiplies the tyre's friction by.
    pub grip: f32,
    /// What the ground adds to the tyre's rolling friction.
    pub rolling_drag: f32,
    /// The speed along the normal that just follows the curve of the host's ground over a tick, in m/s.
    pub rise: f32,
    pub owner: Owner,
    /// The speed that the ground gains from each N·s, or 0 if the wheel's solver is to take it as immovable.
    pub mobility: f32,
}

impl WheelContact {
    /// The contact with a road that has this `grip` and `surface`.
    pub fn on_road(height: f32, normal: Vec3, grip: f32, surface: Surface) -> Self {
        let owner = Owner::fixed(surface);
        Self { height, normal, velocity: Vec3::ZERO, grip, rolling_drag: 0.0, rise: 0.0, owner, mobility: 0.0 }
    }
}

/// Whose ground a wheel is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Owner {
    pub surface: Surface,
    /// The moving body that the ground is part of.
    pub body: Option<BodyId>,
    /// Where the wheel touches that body in world space, if it is to [give way](super::forces::loose) there.
    pub loose_point: Option<Vec3>,
}

impl Owner {
    /// A `surface` that is no part of a moving body.
    pub fn fixed(surface: Surface) -> Self {
        Self { surface, body: None, loose_point: None }
    }
}

/// Whose ground each of four wheels is on.
#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "a step allocates nothing")]
pub(super) enum Owners {
    /// All four are on this road, in no zone. This is the usual case, and is quick to write.
    Road(TrackId),
    Several([Owner; 4]),
}

impl Default for Owners {
    fn default() -> Self {
        Self::Road(TrackId(0))
    }
}

impl Owners {
    #[inline]
    pub fn get(&self, lane: usize) -> Owner {
        match self {
            &Self::Road(track) => Owner::fixed(Surface::Track { track, zone: None, strip: None }),
            Self::Several(owners) => owners[lane],
        }
    }

    pub fn set(&mut self, lane: usize, owner: Owner) {
        if let Self::Road(_) = self {
            *self = Self::Several([self.get(0); 4]);
        }
        if let Self::Several(owners) = self {
            owners[lane] = owner;
        }
    }
}

/// A [`WheelContact`] for each of four wheels, in SIMD lanes. A lane that has found nothing holds stale numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct QuadContacts {
    pub is_found: QuadMask,
    pub is_on_track: QuadMask,
    pub height: Quad,
    /// How much of the height a spring is to ignore, because the ground under the wheels is not one plane.
    pub warp: Quad,
    pub normal: Vector<Quad>,
    pub velocity: Vector<Quad>,
    pub grip: Quad,
    pub rolling_drag: Quad,
    pub rise: Quad,
    pub mobility: Quad,
    pub owners: Owners,
}

impl QuadContacts {
    #[inline]
    pub fn get(&self, lane: usize) -> Option<WheelContact> {
        self.is_found.has(lane).then(|| WheelContact {
            height: self.height[lane],
            normal: self.normal.get(lane),
            velocity: self.velocity.get(lane),
            grip: self.grip[lane],
            rolling_drag: self.rolling_drag[lane],
            rise: self.rise[lane],
            owner: self.owners.get(lane),
            mobility: self.mobility[lane],
        })
    }

    pub fn set(&mut self, lane: usize, contact: &WheelContact) {
        let this = QuadMask::from_fn(|other| other == lane);
        let is_track = matches!(contact.owner.surface, Surface::Track { .. });
        self.is_found = self.is_found | this;
        self.is_on_track = if is_track { self.is_on_track | this } else { self.is_on_track & !this };
        self.height[lane] = contact.height;
        self.grip[lane] = contact.grip;
        self.rolling_drag[lane] = contact.rolling_drag;
        self.rise[lane] = contact.rise;
        self.mobility[lane] = contact.mobility;
        self.normal.set(lane, contact.normal);
        self.velocity.set(lane, contact.velocity);
        self.owners.set(lane, contact.owner);
    }
}

/// The ground under all the wheels. Wheel `n` is in lane `n % 4` of quad `n / 4`.
#[derive(Clone, Debug, Default)]
pub(super) struct WheelContacts {
    pub quads: Vec<QuadContacts>,
    count: usize,
}

impl WheelContacts {
    #[inline]
    pub fn get(&self, wheel: usize) -> Option<WheelContact> {
        self.quads[wheel / 4].get(wheel % 4)
    }

    /// Each wheel's contact, in the order of the settings.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Option<WheelContact>> + Clone {
        (0..self.count).map(|wheel| self.get(wheel))
    }

    /// The sum of the normals under the wheels, in the vehicle's frame.
    pub fn summed_normal(&self) -> Vec3 {
        self.iter().flatten().map(|contact| contact.normal).sum()
    }

    /// Notes that no wheel has found ground.
    pub fn lose_ground(&mut self) {
        for quad in &mut self.quads {
            quad.is_found = QuadMask::default();
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        if let Some(first) = self.quads.first() {
            prefetch(first, size_of::<QuadContacts>());
        }
    }
}

/// The ground under one point of a hovering vehicle, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GroundHit {
    /// The height of the point, in metres: along the normal of a road that is near, and otherwise along the craft's up.
    pub height: f32,
    pub normal: Vec3,
    /// The velocity of the ground, in m/s.
    pub velocity: Vec3,
    /// What the ground multiplies the craft's sideways grip by.
    pub grip: f32,
    pub surface: Surface,
    /// The moving body that the ground is part of.
    pub carrier: Option<Carrier>,
}

impl GroundHit {
    pub fn is_on_track(&self) -> bool {
        matches!(self.surface, Surface::Track { .. })
    }
}

/// The ground under all the thrusters.
#[derive(Clone, Debug, Default)]
pub(super) struct ThrusterContacts {
    /// The ground under each thruster, which may be beyond its reach.
    pub hits: Vec<Option<GroundHit>>,
    /// The moving body that the craft was over when it last looked, at its pose then.
    pub last_carrier: Option<Carrier>,
}

/// The thruster that is lowest, for its height at rest.
pub(super) struct LowestThruster<'a> {
    /// How much higher the thruster is than at rest, in metres.
    pub gap: f32,
    /// Where the thruster is, from the centre of mass and in the vehicle's frame.
    pub anchor: Vec3,
    pub ground: &'a GroundHit,
}

impl ThrusterContacts {
    pub fn reset(&mut self) {
        self.hits.fill(None);
        self.last_carrier = None;
    }

    /// The lowest of the thrusters that have ground under them.
    pub fn lowest(&self, layout: &ThrusterLayout) -> Option<LowestThruster<'_>> {
        let thrusters = layout.mounts.iter().zip(&self.hits).filter_map(|(mount, hit)| {
            let ground = hit.as_ref()?;
            Some(LowestThruster { gap: ground.height - mount.rest_height, anchor: mount.anchor, ground })
        });
        thrusters.min_by(|a, b| a.gap.total_cmp(&b.gap))
    }
}
