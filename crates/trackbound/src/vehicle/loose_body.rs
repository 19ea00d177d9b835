//! A body that a wheel or a thruster can push, and how it answers.

use arrayvec::ArrayVec;
use glam::{DVec3, Mat3, Vec3};

use super::BodyId;

/// A loose body keeps no more of its supports than this.
const MOST_SUPPORTS: usize = 12;
/// The solver's sweeps end once none changes the speed of a support by more than this, in m/s.
const TOLERANCE: f64 = 1e-4;
/// The solver makes no more sweeps over the supports than this.
const MOST_SWEEPS: usize = 400;

/// A dynamic body of the host's, such as a crate, with what it rests on. All is in world space.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "dynamic body", alias = "debris")]
pub struct LooseBody {
    centre: Vec3,
    velocity: Vec3,
    angular_velocity: Vec3,
    inv_mass: Vec3,
    inv_inertia: Mat3,
    supports: ArrayVec<Support, MOST_SUPPORTS>,
}

/// One point at which a [`LooseBody`] touches something other than the vehicle, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// Where the two touch, in metres.
    pub point: Vec3,
    /// The way that the loose body is pushed there, as a unit vector.
    pub normal: Vec3,
    /// The coefficient of friction between the two.
    pub friction: f32,
    /// The velocity of the other thing at the point, in m/s.
    pub velocity: Vec3,
    /// The other thing's body, if that is loose too.
    pub body: Option<BodyId>,
}

impl Support {
    /// A body rests on what is within this many metres of it.
    pub const GAP: f32 = 0.01;

    /// A support that stands still.
    pub const fn new(point: Vec3, normal: Vec3, friction: f32) -> Self {
        Self { point, normal, friction, velocity: Vec3::ZERO, body: None }
    }
}

/// An impulse in N·s, with its moment about a body's centre of mass in N·m·s.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wrench {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl std::ops::Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl std::ops::Sub for Wrench {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

/// What a body's supports make of a push.
pub(super) struct Response {
    /// The push together with the supports' reactions. This is all that changes the body's motion.
    pub net: Wrench,
    /// Each support's impulse on the body, in N·s.
    pub reactions: ArrayVec<DVec3, MOST_SUPPORTS>,
}

impl LooseBody {
    /// A body with no supports, whose `centre` of mass has a `velocity`, and which spins at an `angular_velocity`.
    ///
    /// `inv_mass` is the inverse of its mass along each of the world's axes, which is 0 along one that is locked.
    /// `inv_inertia` is the inverse of its inertia tensor.
    pub fn new(centre: Vec3, velocity: Vec3, angular_velocity: Vec3, inv_mass: Vec3, inv_inertia: Mat3) -> Self {
        Self { centre, velocity, angular_velocity, inv_mass, inv_inertia, supports: ArrayVec::new() }
    }

    /// Adds a point at which the body touches something. It keeps the first twelve.
    pub fn add_support(&mut self, support: Support) {
        _ = self.supports.try_push(support);
    }

    /// The points at which the body touches something.
    pub fn supports_mut(&mut self) -> &mut [Support] {
        &mut self.supports
    }

    pub(super) fn supports(&self) -> &[Support] {
        &self.supports
    }

    /// Whether any support holds the body up against `gravity`.
    pub(super) fn is_resting(&self, gravity: Vec3) -> bool {
        /// A support holds a body up if it is within this cosine of doing so squarely.
        const HOLDING_COSINE: f32 = 0.3;

        let up = -gravity.normalize_or_zero();
        self.supports.iter().any(|support| support.normal.dot(up) > HOLDING_COSINE)
    }

    pub(super) fn centre(&self) -> Vec3 {
        self.centre
    }

    /// The body's mass, in kg.
    pub(super) fn mass(&self) -> f32 {
        self.inv_mass.max_element().recip()
    }

    /// An `impulse` at a `point`, as a wrench.
    pub(super) fn wrench(&self, point: Vec3, impulse: DVec3) -> Wrench {
        Wrench { linear: impulse, angular: (point - self.centre).as_dvec3().cross(impulse) }
    }

    /// The velocity that a `point` of the body gains from a `wrench`, in m/s.
    pub(super) fn gain_at(&self, point: Vec3, wrench: Wrench) -> DVec3 {
        let spin = self.inv_inertia.as_dmat3() * wrench.angular;
        self.inv_mass.as_dvec3() * wrench.linear + spin.cross((point - self.centre).as_dvec3())
    }

    /// Solves the supports against a `push`, in a tick in which gravity adds the velocity `fall`.
    pub(super) fn respond(&self, push: Wrench, fall: Vec3) -> Response {
        let mut net = push;
        let mut reactions: ArrayVec<DVec3, MOST_SUPPORTS> = self.supports.iter().map(|_| DVec3::ZERO).collect();
        let rows: ArrayVec<SupportRow, MOST_SUPPORTS> =
            self.supports.iter().map(|support| self.row(support, fall)).collect();
        for _ in 0..MOST_SWEEPS {
            let mut largest_change = 0.0_f64;
            for (row, reaction) in rows.iter().zip(&mut reactions) {
                let change = row.solve(self, net, *reaction) - *reaction;
                net = net + self.wrench(row.point, change);
                *reaction += change;
                largest_change = largest_change.max(change.length() * row.inv_mass_along);
            }
            if largest_change < TOLERANCE {
                break;
            }
        }
        Response { net, reactions }
    }

    fn row(&self, support: &Support, fall: Vec3) -> SupportRow {
        /// A body that is locked along a support counts as having this inverse mass, in 1/kg.
        const LEAST_INV_MASS: f64 = 1e-12;

        let point = support.point;
        let normal = support.normal.as_dvec3();
        let inv_mass = |way: DVec3| self.gain_at(point, self.wrench(point, way)).dot(way).max(LEAST_INV_MASS);
        let (first, second) = normal.any_orthonormal_pair();
        let own_velocity = self.velocity + fall + self.angular_velocity.cross(point - self.centre);
        SupportRow {
            point,
            normal,
            friction: support.friction.into(),
            start_velocity: (own_velocity - support.velocity).as_dvec3(),
            inv_mass: inv_mass(normal),
            inv_mass_along: inv_mass(first) + inv_mass(second),
        }
    }
}

/// One support, as the solver sees it.
struct SupportRow {
    point: Vec3,
    normal: DVec3,
    friction: f64,
    /// The body's velocity over the support before any impulse.
    start_velocity: DVec3,
    /// The speed that a unit impulse gives along the normal.
    inv_mass: f64,
    /// No less than the speed that a unit impulse gives in any direction along the support.
    inv_mass_along: f64,
}

impl SupportRow {
    /// A better `reaction`, given the `net` wrench on the `body` with that one applied.
    fn solve(&self, body: &LooseBody, net: Wrench, reaction: DVec3) -> DVec3 {
        let velocity = |net: Wrench| self.start_velocity + body.gain_at(self.point, net);
        let old_load = reaction.dot(self.normal);
        let load = (old_load - velocity(net).dot(self.normal) / self.inv_mass).max(0.0);
        let slide = velocity(net + body.wrench(self.point, self.normal * (load - old_load)));
        let to_stop = (reaction - slide / self.inv_mass_along).reject_from_normalized(self.normal);
        self.normal * load + to_stop.clamp_length_max(self.friction * load)
    }
}
