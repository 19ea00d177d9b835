//! All that a vehicle can learn of what is around it, and all that it can do to it.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};

use super::MAX_WHEELS;
use crate::STANDARD_GRAVITY;
use crate::track::{Crossing, Network, Side, TrackId, Zone, ZoneId};

/// What one vehicle is in.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct World<'a> {
    /// The tracks, which answer with no help from the host.
    pub tracks: &'a Network,
    /// In m/s². The step applies it, so the host must not: a host with substeps would move the body by another amount.
    pub gravity: Vec3,
    /// Everything else.
    pub surroundings: &'a dyn Surroundings,
}

impl<'a> World<'a> {
    /// A world of nothing but `tracks`, with standard gravity down −Y.
    pub fn new(tracks: &'a Network) -> Self {
        Self { tracks, gravity: Vec3::NEG_Y * STANDARD_GRAVITY, surroundings: &() }
    }

    /// Sets the [gravity](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// Sets the [surroundings](Self::surroundings).
    #[must_use]
    pub fn with_surroundings(self, surroundings: &'a dyn Surroundings) -> Self {
        Self { surroundings, ..self }
    }
}

/// What the host holds besides the tracks, as one vehicle sees it: terrain, ramps, platforms. `()` is nothing at all.
pub trait Surroundings {
    /// The first ground that `probe` meets. Tracks' meshes, sensors and vehicles are not ground.
    fn probe(&self, probe: &Probe) -> Option<Hit>;

    /// Whether a probe could meet anything at all. If not, none is made.
    fn has_ground(&self) -> bool {
        true
    }

    /// Whether any of that ground is [magnetic](Hit::magnet). If not, none is looked for.
    fn has_magnet(&self) -> bool {
        self.has_ground()
    }

    /// Whether the host's last step found this vehicle's hull on the ground.
    fn is_hull_down(&self) -> bool {
        false
    }
}

impl Surroundings for () {
    fn probe(&self, _: &Probe) -> Option<Hit> {
        None
    }
}

/// A search for ground along a line, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// Where it starts, in metres.
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    /// How far it goes, in metres.
    pub reach: f32,
    /// Of the ball that it sweeps, in metres. 0 is a ray.
    pub radius: f32,
    /// A bit for each of the host's collision layers that counts as ground.
    pub layers: u32,
}

impl Probe {
    /// What it hits if it goes `travel` metres, and meets ground whose outward normal is `normal`. This is more exact
    /// than a shape cast's own witness point, which can be a centimetre out. A probe that starts inside a solid has no
    /// normal, and hits nothing.
    pub fn hit(&self, travel: f32, normal: Vec3) -> Option<Hit> {
        Some(Hit::new(self.origin + self.direction * travel - normal * self.radius, normal.try_normalize()?))
    }
}

/// A host's name for one of its bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(pub u64);

/// Ground that a [`Probe`] met, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// In metres.
    pub point: Vec3,
    /// Out of the ground, of unit length.
    pub normal: Vec3,
    /// Of the ground at the point, in m/s.
    pub velocity: Vec3,
    /// Scales the tyres' friction.
    pub grip: f32,
    /// Whether down is into it, for a vehicle with a magnet.
    pub magnet: bool,
    /// The game's own number for this ground.
    pub tag: u64,
    /// The body that it is part of, if that can move.
    pub carrier: Option<Carrier>,
}

/// A moving body that a wheel stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Carrier {
    /// Which one.
    pub body: BodyId,
    /// Of any one point of it, in metres.
    pub position: Vec3,
    /// From its own frame to the world's.
    pub rotation: Quat,
    /// About how much speed the point that was hit gains from each N·s. It is 0 if wheels cannot push it.
    pub mobility: f32,
}

impl Carrier {
    /// A body at a pose. `mass` is in kg, or `None` if no push can move it.
    pub fn new(body: BodyId, position: Vec3, rotation: Quat, mass: Option<f32>) -> Self {
        /// A push near a body's edge turns it too, and moves that point about this many times as much as its middle.
        const LEVERAGE: f32 = 3.0;

        let mobility = mass.filter(|&mass| mass > 0.0).map_or(0.0, |mass| LEVERAGE / mass);
        Self { body, position, rotation, mobility }
    }
}

/// What a wheel stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    /// A road.
    #[non_exhaustive]
    Track {
        /// Which one.
        track: TrackId,
        /// The index of the last of its zones there that has a tag.
        zone: Option<usize>,
    },
    /// Something of the host's.
    #[non_exhaustive]
    Host {
        /// The [tag](Hit::tag) that the host gave it.
        tag: u64,
    },
}

impl Surface {
    /// The zone that gives a road its tag there.
    pub fn zone(self, tracks: &Network) -> Option<&Zone> {
        match self {
            Self::Track { track, zone } => tracks.zone(ZoneId { track, index: zone? }),
            Self::Host { .. } => None,
        }
    }
}

impl Hit {
    /// Ground that stands still and has full grip.
    pub const fn new(point: Vec3, normal: Vec3) -> Self {
        Self { point, normal, velocity: Vec3::ZERO, grip: 1.0, magnet: false, tag: 0, carrier: None }
    }
}

/// An impulse that a wheel gives to what it stands on, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// What it stands on.
    pub body: BodyId,
    /// In metres.
    pub point: Vec3,
    /// In N·s.
    pub impulse: Vec3,
}

/// What a step asks of the host, besides the new velocities.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(C)] // `Vehicle::prefetch` counts on the order.
pub struct Request {
    pub(super) meets_track_mesh: bool,
    pub(super) pushes: ArrayVec<Push, MAX_WHEELS>,
}

impl Request {
    /// Whether the hull should collide with the tracks' meshes in this tick. Over a road it does not: the true
    /// surface holds it up, with no facets to catch on.
    pub fn meets_track_mesh(&self) -> bool {
        self.meets_track_mesh
    }

    /// The impulses to apply to other bodies.
    pub fn pushes(&self) -> &[Push] {
        &self.pushes
    }
}

/// Something that happened to a vehicle in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The hull reached the ground. A scrape counts once.
    #[non_exhaustive]
    HullStrike {},
    /// It met a barrier. A scrape counts once.
    #[non_exhaustive]
    BarrierHit {
        /// Which one.
        side: Side,
        /// The speed into the barrier, in m/s.
        speed: f32,
    },
    /// Its centre of mass entered or left a zone, at any height over the track.
    Zone(Crossing),
    /// A magnet took hold of it.
    #[non_exhaustive]
    Attached {
        /// Towards the surface, in m/s, before any assist.
        speed: f32,
    },
    /// The magnet let go.
    #[non_exhaustive]
    Detached {},
    /// A wheel touched down, on any ground.
    #[non_exhaustive]
    Landed {
        /// Into the ground, in m/s.
        speed: f32,
        /// In seconds.
        air_time: f32,
    },
    /// It caught a rail, went on to another, or left one.
    Grind(crate::grind::Event),
    /// It changed gear.
    #[non_exhaustive]
    Shift {
        /// The new one, from 1.
        gear: i32,
    },
    /// The jump control threw it off the ground.
    #[non_exhaustive]
    Jumped {},
    /// A [drift](super::Drift) began.
    #[non_exhaustive]
    DriftStarted {},
    /// It ended.
    #[non_exhaustive]
    DriftEnded {},
}
