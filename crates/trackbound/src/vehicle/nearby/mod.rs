//! The host's fixed scenery near a vehicle, as triangles.
//!
//! A vehicle asks its host for the facets along the next few metres of its way, and keeps them until it has used that way
//! up. It casts its rays at them itself. So on most ticks it asks the host nothing, and its cost does not grow with the
//! level. While the host cannot promise that nothing near has changed, it is asked on each tick only to name its colliders.

pub(crate) mod facet;
pub(crate) mod facets;
pub(super) mod groups;
mod queries;
pub(crate) mod region;
mod solids;

use glam::Vec3;

use super::{Body, Surroundings};
use facet::Facet;
use facets::{Facets, Findings};
use groups::FacetGroups;
pub(super) use queries::{Plane, RayCast};
use region::Region;

/// Facets are gathered for no more of the way ahead than this, in metres.
const MOST_DISTANCE: f32 = 12.0;
/// Facets are gathered for no more of the way ahead than this, in seconds.
const MOST_SECONDS: f32 = 0.5;
/// Facets are gathered for no more of the way ahead than it takes to turn by this many radians.
const MOST_TURN: f32 = 0.15;
/// Facets are gathered for no more of the way ahead than holds about this many of them.
const MOST_FACETS: f32 = 160.0;
/// The way ahead has this much room on every side for the vehicle to stray in, in metres and in its own frame.
const STRAYING_ROOM: Vec3 = Vec3::new(0.15, 0.4, 0.15);
/// Where the facets could not be kept, only what is needed at once is gathered, this many times.
const GATHERS_AFTER_CHANGE: u8 = 16;

/// The space that matters to a vehicle in one tick.
pub(super) struct Outlook {
    /// All that the vehicle may touch, cast a ray in or smooth.
    pub needed: Region,
    /// The middle of the hull before its last move.
    pub hull_centre: Vec3,
}

/// What a vehicle knows of the fixed scenery round it.
#[derive(Clone, Debug, Default)]
pub(super) struct Nearby {
    /// What the host has said of the region that is needed now.
    findings: Findings,
    has_facets: bool,
    /// No facet is nearer than this to the way of the hull, in metres. It is 0 or less beside a wall.
    hull_gap: f32,
    /// A vehicle with no scenery never reads the rest, so that is kept out of its way.
    patch: Box<Patch>,
}

/// The facets along a vehicle's way.
#[derive(Clone, Debug, Default)]
struct Patch {
    /// The part of the facets' region that is needed now, and is surely up to date.
    needed: Region,
    /// The body for which that was worked out, unless a tick has passed since.
    body: Option<Body>,
    /// The velocity with which the hull was taken to make its next move, in m/s.
    velocity: Vec3,
    /// Whether the facets may serve for another pose.
    is_kept: bool,
    /// The host's version of the scenery when the facets were gathered, unless something there may have changed since.
    version: Option<u64>,
    /// How many more times only what is needed at once is to be gathered.
    short_gathers: u8,
    groups: FacetGroups,
    facets: Facets,
}

impl Nearby {
    /// Drops the facets, as when the game has moved the vehicle. It may do so on every tick, so few are gathered next.
    pub fn clear(&mut self) {
        self.findings = Findings::default();
        self.has_facets = false;
        self.patch.body = None;
        self.patch.is_kept = false;
        self.patch.short_gathers = 1;
    }

    /// Notes that the host has stepped, so that nothing is known until the next [update](Self::update).
    #[inline]
    pub fn expire(&mut self) {
        self.findings = Findings::default();
        self.has_facets = false;
    }

    /// Whether the last update was for just this `body`, and still holds.
    #[inline]
    pub fn is_for(&self, body: &Body) -> bool {
        self.findings.is_complete && self.patch.body.as_ref() == Some(body)
    }

    /// Makes sure of the facets for the `outlook` of a `body`.
    pub fn update(&mut self, outlook: &Outlook, body: &Body, surroundings: &dyn Surroundings) {
        let patch = &mut *self.patch;
        if !patch.is_kept || !patch.facets.region().covers(&outlook.needed) {
            patch.renew(outlook, body, surroundings);
        } else if !patch.is_still_true(outlook, surroundings) {
            patch.short_gathers = GATHERS_AFTER_CHANGE;
            patch.gather(outlook.needed, outlook, surroundings);
        }
        patch.needed = outlook.needed;
        patch.body = Some(*body);
        patch.velocity = body.velocity;
        self.findings = patch.facets.findings();
        self.has_facets = !patch.facets.list().is_empty();
        self.hull_gap = 0.0;
    }

    /// Whether the facets tell the vehicle all that it needs, so that the host need not collide its hull.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.findings.is_complete
    }

    /// Whether the facets are all the host's ground that is near.
    #[inline]
    pub fn has_all_ground(&self) -> bool {
        self.findings.is_complete && !self.findings.has_other_ground
    }

    #[inline]
    pub fn has_loose_body(&self) -> bool {
        self.findings.has_loose_body
    }

    /// All the facets, some of which are far from the vehicle.
    #[inline]
    pub fn list(&self) -> &[Facet] {
        if self.has_facets { self.patch.facets.list() } else { &[] }
    }

    /// Whether any facet could come within `reach` metres of the hull on its last move, or be a wall to its skirt.
    #[inline]
    pub fn may_have_met_hull(&self, reach: f32) -> bool {
        self.has_facets && self.hull_gap <= reach
    }

    /// Whether any facet could come within `reach` metres of the hull, as it goes on at a `velocity` for `dt` seconds.
    #[inline]
    pub fn may_meet_hull(&self, reach: f32, velocity: Vec3, dt: f32) -> bool {
        self.has_facets && self.hull_gap <= reach + velocity.distance(self.patch.velocity) * dt
    }
}

impl Patch {
    /// Gathers the facets for an `outlook`, and for the way ahead of the `body` if those are likely to last.
    fn renew(&mut self, outlook: &Outlook, body: &Body, surroundings: &dyn Surroundings) {
        if self.short_gathers > 0 {
            self.short_gathers -= 1;
        } else {
            self.gather(self.way_ahead(outlook, body), outlook, surroundings);
            // What moves on the way ahead matters only once it is near.
            if self.is_kept && (!self.facets.findings().has_other_ground || self.review(outlook, surroundings)) {
                return;
            }
        }
        self.gather(outlook.needed, outlook, surroundings);
    }

    /// The region that a `body` is likely to need in the next moments.
    fn way_ahead(&self, outlook: &Outlook, body: &Body) -> Region {
        let facets_per_metre = self.facets.list().len() as f32 / self.facets.region().length();
        let distance = MOST_DISTANCE.min(MOST_FACETS / facets_per_metre.abs());
        let seconds =
            MOST_SECONDS.min(distance / body.velocity.length()).min(MOST_TURN / body.angular_velocity.length());
        outlook.needed.swept(body.velocity * seconds, body.angular_velocity * seconds, STRAYING_ROOM)
    }

    fn gather(&mut self, region: Region, outlook: &Outlook, surroundings: &dyn Surroundings) {
        self.facets.fill(region, outlook.hull_centre, |facets| surroundings.gather_facets(facets));
        self.groups.rebuild(self.facets.list(), &region);
        let findings = self.facets.findings();
        self.version = if findings.has_other_ground { None } else { surroundings.scenery_version(region.bounds()) };
        self.is_kept = findings.is_complete && self.facets.can_be_reviewed();
        if !self.is_kept {
            self.short_gathers = GATHERS_AFTER_CHANGE;
        }
    }

    /// Whether the facets are still those that the `outlook` needs.
    #[inline]
    fn is_still_true(&mut self, outlook: &Outlook, surroundings: &dyn Surroundings) -> bool {
        if self.version.is_some() && self.version != surroundings.scenery_version(self.facets.bounds()) {
            self.version = None;
        }
        self.version.is_some() || self.review(outlook, surroundings)
    }

    fn review(&mut self, outlook: &Outlook, surroundings: &dyn Surroundings) -> bool {
        self.facets.review(outlook.needed, outlook.hull_centre, |facets| surroundings.gather_facets(facets))
    }
}
