//! The boundary between Trackbound and a physics engine.

use glam::Vec3;

use crate::Error;
use crate::scene::{Prop, Solid};
use crate::track::Mesh;
#[cfg(doc)]
use crate::vehicle::Surroundings;
use crate::vehicle::{Body, BodyId, Facets, Hit, Knock, LooseBody, Probe, Push, Request, Settings};

/// A physics engine, as a [`Simulation`](super::Simulation) needs it. It integrates and collides, and has no vehicle
/// physics of its own.
#[doc(alias = "backend", alias = "physics engine")]
pub trait Host {
    /// Says whether the engine is set up in a way that vehicles can run in. It is asked when a simulation is made, and
    /// before a vehicle is added.
    ///
    /// # Errors
    /// If it is not, with the name of the engine's setting. See [`check_length_unit`].
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Adds a track's mesh as a fixed collider, for other bodies to land on. Probes must not meet it.
    fn add_track(&mut self, mesh: &Mesh);

    /// Takes away every track's mesh.
    fn clear_tracks(&mut self);

    /// Adds a vehicle's body, with its origin at the centre of mass, the [hull](Settings::hull_shape) for a collider and the
    /// settings' mass and [inertia](Settings::inertia). It must have no gravity, damping, gyroscopic force or limit on
    /// its spin, and must not sleep. Unless it is a `ghost`, it meets other vehicles by its
    /// [bumper](Settings::bumper), and by nothing else. The simulation bumps vehicles itself, so the host has only what is
    /// left of a pile-up to do. A trailer is added as a ghost. A body starts with the default [`Filter`].
    fn add_vehicle(&mut self, settings: &Settings, body: &Body, ghost: bool) -> BodyId;

    /// Gives a vehicle's body the mass, inertia, hull and bumper of new settings. A `ghost` has no bumper.
    fn reshape_vehicle(&mut self, vehicle: BodyId, settings: &Settings, ghost: bool);

    /// Takes away a vehicle's or a prop's body.
    fn remove(&mut self, body: BodyId);

    /// Adds a prop, whose [hits](Hit::tag) must carry `tag`. [`GroundMap::of_prop`](crate::host::GroundMap::of_prop)
    /// gives all that they must say, for each triangle of a level. A platform moves by the velocities that are written to it.
    fn add_prop(&mut self, prop: &Prop, tag: u64) -> BodyId;

    /// Gives a prop a new shape.
    fn reshape_prop(&mut self, prop: BodyId, solid: &Solid);

    /// Gives a prop the pose and the velocities of a `body`, and wakes it and whatever rests on it.
    fn place_prop(&mut self, prop: BodyId, body: &Body) {
        self.write(prop, body);
    }

    /// The body that a loose prop would have after a `push`, for [`Simulation::push_prop`](super::Simulation::push_prop).
    /// By default the host cannot tell.
    fn body_after(&self, _push: &Push) -> Option<Body> {
        None
    }

    /// A vehicle's or a prop's body, or `None` if the game has removed it.
    fn read(&self, vehicle: BodyId) -> Option<Body>;

    /// Calls `visit` with each body that the game itself has put into the engine, for
    /// [`Simulation::hash`](super::Simulation::hash). Vehicles and props are left out. The order must be the same on
    /// every run. By default there are none.
    fn visit_game_bodies(&self, _visit: &mut dyn FnMut(&Body)) {}

    /// Sets a body's velocities, and its pose if that has changed.
    fn write(&mut self, vehicle: BodyId, body: &Body);

    /// Sets how a vehicle collides.
    fn filter(&mut self, vehicle: BodyId, filter: Filter);

    /// Gives an impulse to a body that a probe met.
    fn push(&mut self, push: &Push);

    /// The first ground that a `vehicle`'s probe meets, as for [`Surroundings::probe`].
    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit>;

    /// Whether a probe could meet anything at all, as for [`Surroundings::has_ground`].
    fn has_ground(&self) -> bool {
        true
    }

    /// Whether any of the ground is magnetic, as for [`Surroundings::has_magnet`].
    fn has_magnet(&self) -> bool {
        self.has_ground()
    }

    /// Whether the last step found a `vehicle`'s hull on the ground, as for [`Surroundings::is_hull_down`].
    fn is_hull_down(&self, vehicle: BodyId) -> bool;

    /// What the last step found knocking a `vehicle`, as for [`Surroundings::knock`]. [`HullContacts`] works that out.
    fn knock(&self, _vehicle: BodyId) -> Option<Knock> {
        None
    }

    /// The gravity where a `vehicle` is, in m/s², if the engine has one for it that is not the simulation's: on a small
    /// planet, say. It must be finite.
    fn gravity(&self, _vehicle: BodyId) -> Option<Vec3> {
        None
    }

    /// Describes the fixed scenery that a `vehicle`'s hull can hit, as for [`Surroundings::gather_facets`]. A host that
    /// does so must obey [`Filter::skips_scenery`].
    fn gather_facets(&self, _vehicle: BodyId, facets: &mut Facets) {
        facets.leave_to_host();
    }

    /// The version of the ground within these `bounds`, as for [`Surroundings::scenery_version`].
    fn scenery_version(&self, _bounds: [Vec3; 2]) -> Option<u64> {
        None
    }

    /// Fills in a `hit` on a `triangle` of a `collider`, as for [`Surroundings::describe_hit`].
    fn describe_hit(&self, _collider: u64, _triangle: u32, _hit: Hit) -> Option<Hit> {
        None
    }

    /// Describes a dynamic `body` with all that it rests on but vehicles, as for [`Surroundings::loose_body`].
    fn loose_body(&self, _body: BodyId) -> Option<LooseBody> {
        None
    }

    /// Whether two vehicles' bodies that are about to touch may bump, by the engine's collision layers, say.
    fn can_bump(&self, _vehicles: [BodyId; 2]) -> bool {
        true
    }

    /// Called before each tick, to let probes see what the game has added since the last.
    fn prepare(&mut self) {}

    /// Integrates and collides for `dt` seconds. `gravity` is for the bodies that are not vehicles. Only
    /// [`Simulation::tick`](super::Simulation::tick) calls it.
    fn advance(&mut self, gravity: Vec3, dt: f32);

    /// A short name for this kind of host. A recording keeps it, since a run only repeats in the same kind.
    fn name(&self) -> &'static str {
        ""
    }
}

/// Has a `host` do what a `vehicle`'s step has asked in a `request`. The host has this `filter` for it so far.
#[inline]
pub(super) fn obey(request: &Request, vehicle: BodyId, filter: &mut Filter, host: &mut impl Host) {
    for push in request.pushes() {
        host.push(push);
    }
    let wanted = Filter {
        track_mesh: request.meets_track_mesh(),
        skips_scenery: request.skips_scenery(),
        look_ahead: request.look_ahead(),
    };
    if *filter != wanted {
        *filter = wanted;
        host.filter(vehicle, wanted);
    }
}

/// Checks that an engine which has so many `units_per_metre` measures in metres, as Trackbound does.
///
/// # Errors
/// If the number is not 1.
pub fn check_length_unit(units_per_metre: f32) -> Result<(), Error> {
    if units_per_metre == 1.0 {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "it is {units_per_metre}, and must be 1: tracks and vehicles are in metres, so the world must be too"
    )))
}

/// Whether a contact that pushes a hull along a unit `direction` counts for [`Host::is_hull_down`].
pub fn holds_up(direction: Vec3, gravity: Vec3) -> bool {
    /// The cosine of the steepest ground.
    const STEEPEST: f32 = 0.5;

    direction.dot(-gravity.normalize_or_zero()) > STEEPEST
}

/// What an engine's last step found touching a vehicle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HullContacts {
    /// Whether a contact [holds up](holds_up) the hull.
    pub is_down: bool,
    /// What has knocked the hull or the bumper.
    pub knock: Option<Knock>,
}

impl HullContacts {
    /// Notes a contact that pushes the vehicle along a unit `direction`. `other` says what it is with, unless that is
    /// fixed or kinematic.
    pub fn add(&mut self, direction: Vec3, other: Option<Knock>, gravity: Vec3) {
        self.is_down |= holds_up(direction, gravity);
        self.knock = self.knock.max(other.map(|other| if holds_up(-direction, gravity) { Knock::Load } else { other }));
    }
}

/// How a vehicle collides in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// Whether the vehicle's hull meets the tracks' meshes.
    pub track_mesh: bool,
    /// Whether the vehicle's hull [passes through the fixed scenery](crate::host::Request::skips_scenery).
    pub skips_scenery: bool,
    /// How far ahead to look for a loose body, in metres. It is 0 unless a hit is coming.
    pub look_ahead: f32,
}
