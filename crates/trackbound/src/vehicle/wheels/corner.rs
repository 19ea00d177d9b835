//! What wheels remember between ticks, four to a group.

use glam::Vec3;

use crate::math::cache::prefetch;
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::track::TrackId;
use crate::vehicle::laws::spring::Gains;
use crate::vehicle::laws::tyre::Planar;
use crate::vehicle::{BodyId, Surface};

/// The ground under one wheel. Vectors are in the vehicle's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::vehicle) struct Contact {
    /// Of the wheel's anchor, along the normal.
    pub height: f32,
    pub normal: Vec3,
    pub velocity: Vec3,
    pub grip: f32,
    pub surface: Surface,
    /// The moving body that it is part of, and the speed that it gains from each N·s.
    pub body: Option<BodyId>,
    pub mobility: f32,
}

/// The same for four. A lane that has found nothing holds stale numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contacts {
    pub is_found: QuadMask,
    pub is_on_track: QuadMask,
    pub height: Quad,
    /// How much of that a spring is to ignore.
    pub warp: Quad,
    pub normal: Vector<Quad>,
    pub velocity: Vector<Quad>,
    pub grip: Quad,
    pub mobility: Quad,
    pub owners: Owners,
}

/// Whose ground it is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Owners {
    /// All are on this road, in no zone.
    Road(TrackId),
    Several([(Surface, Option<BodyId>); 4]),
}

impl Default for Owners {
    fn default() -> Self {
        Self::Road(TrackId(0))
    }
}

impl Owners {
    #[inline]
    pub fn get(&self, lane: usize) -> (Surface, Option<BodyId>) {
        match self {
            &Self::Road(track) => (Surface::Track { track, zone: None }, None),
            Self::Several(owners) => owners[lane],
        }
    }

    pub fn set(&mut self, lane: usize, owner: (Surface, Option<BodyId>)) {
        if let Self::Road(_) = self {
            *self = Self::Several([self.get(0); 4]);
        }
        if let Self::Several(owners) = self {
            owners[lane] = owner;
        }
    }
}

impl Contacts {
    #[inline]
    pub fn get(&self, lane: usize) -> Option<Contact> {
        let (surface, body) = self.owners.get(lane);
        self.is_found.has(lane).then(|| Contact {
            height: self.height[lane],
            normal: self.normal.get(lane),
            velocity: self.velocity.get(lane),
            grip: self.grip[lane],
            surface,
            body,
            mobility: self.mobility[lane],
        })
    }

    pub fn set(&mut self, lane: usize, contact: &Contact) {
        let this = QuadMask::from_fn(|other| other == lane);
        let is_track = matches!(contact.surface, Surface::Track { .. });
        self.is_found = self.is_found | this;
        self.is_on_track = if is_track { self.is_on_track | this } else { self.is_on_track & !this };
        self.height[lane] = contact.height;
        self.grip[lane] = contact.grip;
        self.mobility[lane] = contact.mobility;
        self.normal.set(lane, contact.normal);
        self.velocity.set(lane, contact.velocity);
        self.owners.set(lane, (contact.surface, contact.body));
    }
}

/// Four wheels. Forces are per unit of the vehicle's mass.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Four {
    pub gains: Gains<Quad>,
    pub load: Quad,
    pub traction: Planar<Quad>,
    /// Over the ground, and of the tread: in m/s.
    pub speed: Planar<Quad>,
    pub tread: Quad,
    pub skid: Quad,
    pub spin: [f64; 4],
    pub ground: Contacts,
}

/// All of a vehicle's wheels.
#[derive(Debug, Default)]
pub(in crate::vehicle) struct Corners {
    pub(super) fours: Vec<Four>,
    count: usize,
}

impl Clone for Corners {
    fn clone(&self) -> Self {
        Self { fours: self.fours.clone(), count: self.count }
    }

    /// It allocates nothing.
    fn clone_from(&mut self, other: &Self) {
        self.fours.clone_from(&other.fours);
        self.count = other.count;
    }
}

impl Corners {
    pub fn new(count: usize) -> Self {
        Self { fours: vec![Four::default(); count.div_ceil(4)], count }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        self.fours.first().inspect(|&four| prefetch(four, size_of::<Four>()));
    }

    /// The wheels that stay keep their loads. All must feel for the ground again.
    pub fn resize(&mut self, count: usize) {
        for wheel in count..self.count {
            self.set_warm_start(wheel, Default::default());
        }
        self.fours.resize(count.div_ceil(4), Four::default());
        self.count = count;
        self.lose_ground();
    }

    pub fn tune(&mut self, wheel: usize, Gains { stiffness, damping, dt }: Gains<f32>) {
        let gains = &mut self.fours[wheel / 4].gains;
        gains.stiffness[wheel % 4] = stiffness;
        gains.damping[wheel % 4] = damping;
        gains.dt = Quad::splat(dt);
    }

    #[inline]
    pub fn contact(&self, wheel: usize) -> Option<Contact> {
        self.fours[wheel / 4].ground.get(wheel % 4)
    }

    #[inline]
    pub fn contacts(&self) -> impl Iterator<Item = Option<Contact>> + Clone {
        (0..self.count).map(|wheel| self.contact(wheel))
    }

    /// A wheel's load and traction.
    #[inline]
    pub fn warm_start(&self, wheel: usize) -> (f32, Planar<f32>) {
        let four = &self.fours[wheel / 4];
        (four.load[wheel % 4], four.traction.get(wheel % 4))
    }

    pub fn set_warm_start(&mut self, wheel: usize, (load, Planar { side, along }): (f32, Planar<f32>)) {
        let four = &mut self.fours[wheel / 4];
        let lane = wheel % 4;
        four.load[lane] = load;
        four.traction.side[lane] = side;
        four.traction.along[lane] = along;
    }

    /// How many carry a load.
    #[inline]
    pub fn loaded(&self) -> usize {
        self.fours.iter().map(|four| four.load.is_over(0.0).count()).sum()
    }

    pub fn unload(&mut self) {
        for four in self.fours.iter_mut() {
            (four.load, four.traction, four.skid) = Default::default();
        }
    }

    pub fn lose_ground(&mut self) {
        for four in self.fours.iter_mut() {
            four.ground.is_found = QuadMask::default();
        }
    }

    /// Keeps only the tuning, and how far each has turned.
    pub fn forget(&mut self) {
        for four in self.fours.iter_mut() {
            *four = Four { gains: four.gains, spin: four.spin, ..Four::default() };
        }
    }
}

impl Planar<Quad> {
    #[inline]
    pub(super) fn get(&self, lane: usize) -> Planar<f32> {
        Planar { side: self.side[lane], along: self.along[lane] }
    }

    #[inline]
    pub(super) fn times(self, scale: f32, kept: QuadMask) -> Self {
        Self { side: (self.side * scale).masked(kept), along: (self.along * scale).masked(kept) }
    }
}
