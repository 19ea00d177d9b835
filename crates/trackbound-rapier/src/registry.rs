//! Which bodies and colliders are Trackbound's, and keeping them apart from the game's.

use std::sync::atomic::{AtomicBool, Ordering};

use fnv::{FnvHashMap as HashMap, FnvHashSet as HashSet};
use rapier3d::prelude::*;
use trackbound::host::{GroundMap, GroundMaterial};

use crate::changes::{Stillness, changed_colliders};
use crate::layers::{ALL as OURS, BUMPER, HULL, TRACK};
use crate::reserve::Reservation;
use crate::scenery;

/// What one of Trackbound's own colliders is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Track,
    Bumper,
    Hull { meets_tracks: bool },
}

impl Role {
    /// The groups that a collider has in this role, given those that the game has left it with.
    ///
    /// Its memberships are Trackbound's to set, and so are Trackbound's three bits in a hull's filter.
    pub fn groups(self, current: InteractionGroups) -> InteractionGroups {
        let games_filter = current.filter - OURS;
        match self {
            Self::Track => current.with_memberships(TRACK),
            Self::Bumper => current.with_memberships(BUMPER),
            Self::Hull { meets_tracks: true } => current.with_memberships(HULL).with_filter(games_filter | TRACK),
            Self::Hull { meets_tracks: false } => current.with_memberships(HULL).with_filter(games_filter),
        }
    }
}

/// A flag that a query can raise, though it only borrows the host.
#[derive(Default)]
pub(crate) struct Flag(AtomicBool);

impl Flag {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lowers the flag, and says whether it was raised.
    fn take(&mut self) -> bool {
        std::mem::take(self.0.get_mut())
    }
}

impl Clone for Flag {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

/// What a host knows of its world's bodies and colliders.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    /// Whether the game may have changed the world since the last tick.
    pub is_stale: bool,
    /// Whether Rapier's list of changes may have missed one, so that every collider must be looked at.
    pub needs_scan: Flag,
    pub stillness: Stillness,
    /// The bodies of vehicles and props. All others are the game's.
    pub bodies: HashSet<RigidBodyHandle>,
    /// The role of each collider that is not the game's or a prop's.
    pub roles: HashMap<ColliderHandle, Role>,
    /// How many colliders are the game's or a prop's. With none, a probe has nothing to find.
    pub foreign: usize,
    /// How many hulls meet the tracks' meshes.
    pub off_road: usize,
    /// The vehicles that keep their own hulls out of all that is in their way, and need no sweep of Rapier's.
    pub self_sweeping: HashSet<RigidBodyHandle>,
    /// The room that each vehicle has in Rapier's broad phase.
    pub reservations: Vec<Reservation>,
    /// Whether any track has a mesh.
    pub has_track_mesh: bool,
    /// Whether the game has a collider that Rapier must sweep vehicles against or for: a sensor, or a part of a vehicle.
    pub has_swept_collider: bool,
    /// Whether the game may have woken or added a body since the last step.
    pub may_have_woken: bool,
    /// What tyres find on the colliders that have been described.
    pub grounds: HashMap<ColliderHandle, GroundMap>,
    /// The colliders that have any magnetic ground.
    pub magnets: HashSet<ColliderHandle>,
}

impl Registry {
    /// Whether a hull has anything to hit.
    pub fn has_obstacles(&self) -> bool {
        self.foreign + self.off_road > 0
    }

    /// Whether Rapier's sweeps of fast bodies could find anything in the `world`'s next step.
    pub fn needs_sweeps(&self, world: &PhysicsWorld) -> bool {
        let is_other_awake = self.may_have_woken || world.islands.num_active_bodies() > self.self_sweeping.len();
        self.has_obstacles() && (self.has_swept_collider || is_other_awake)
    }

    /// Says what tyres find on a collider.
    pub fn set_ground(&mut self, handle: ColliderHandle, ground: GroundMap) {
        if ground.has_magnet() {
            self.magnets.insert(handle);
        } else {
            self.magnets.remove(&handle);
        }
        self.grounds.insert(handle, ground);
    }

    /// What tyres find on a `triangle` of a `collider`. Any index will do for a shape that is not a mesh.
    pub fn material(&self, handle: ColliderHandle, collider: &Collider, triangle: u32) -> GroundMaterial {
        match self.grounds.get(&handle) {
            Some(ground) => ground.at(triangle as usize),
            None => GroundMaterial::default()
                .with_tag(collider.user_data as u64)
                .with_magnet(self.magnets.contains(&handle)),
        }
    }

    /// Catches up with whatever the game has done to the `world`.
    pub fn refresh(&mut self, world: &mut PhysicsWorld) {
        let mut needs_scan = self.needs_scan.take();
        if !std::mem::take(&mut self.is_stale) && !needs_scan {
            return;
        }
        self.may_have_woken = true;
        self.roles.retain(|&handle, _| world.colliders.contains(handle));
        let is_awake = |body: &RigidBody| body.is_enabled() && body.is_dynamic() && !body.is_sleeping();
        self.self_sweeping.retain(|&vehicle| world.bodies.get(vehicle).is_some_and(is_awake));
        self.reservations.retain(|reservation| world.bodies.contains(reservation.vehicle));
        self.off_road = self.roles.values().filter(|&&role| role == Role::Hull { meets_tracks: true }).count();

        let mut changed = changed_colliders(&mut world.colliders);
        let foreign = world.colliders.len() - self.roles.len();
        needs_scan |= foreign > self.foreign + changed.len();
        self.foreign = foreign;
        for &handle in changed.iter().filter(|handle| !self.roles.contains_key(handle)) {
            show_to_queries(world, handle);
        }
        if needs_scan {
            self.stillness.note_change();
            self.has_swept_collider = false;
            changed = world.colliders.iter().map(|(handle, _)| handle).collect();
        }
        for handle in changed {
            match self.roles.get(&handle) {
                Some(&role) => restore_own_collider(world, handle, role),
                None => self.adopt(world, handle),
            }
        }
    }

    /// The role of a collider, if it is one of Trackbound's own.
    pub fn role_of(&self, handle: ColliderHandle, collider: &Collider) -> Option<Role> {
        let is_adopted = !collider.collision_groups().memberships.intersects(OURS);
        if is_adopted { None } else { self.roles.get(&handle).copied() }
    }

    /// Has every collider looked at before the next tick, if this one of the game's has changed unseen. Rapier does not
    /// list the colliders of a body that becomes fixed, or stops being so.
    pub fn check_adopted(&self, collider: &Collider, bodies: &RigidBodySet) {
        let groups = collider.solver_groups();
        let has_right_groups = groups == scenery::collider_solver_groups(groups, scenery::is_scenery(collider, bodies));
        if !has_right_groups || collider.collision_groups().memberships.intersects(OURS) {
            self.needs_scan.raise();
        }
    }

    /// Notes what the `world`'s last step has moved, besides the vehicles.
    pub fn note_step(&mut self, world: &PhysicsWorld) {
        let has_others = self.foreign > 0
            && (self.has_swept_collider || world.islands.num_active_bodies() > self.self_sweeping.len());
        let is_foreign = |collider: &&Collider| !collider.collision_groups().memberships.intersects(HULL | BUMPER);
        let awake = || {
            let bodies =
                world.islands.active_bodies().take_while(|_| has_others).filter_map(|body| world.bodies.get(body));
            bodies.flat_map(RigidBody::colliders).map(|&handle| &world.colliders[handle]).filter(is_foreign)
        };
        self.stillness.note_step(awake().filter(|collider| !collider.is_sensor()));
        for collider in awake() {
            self.check_adopted(collider, &world.bodies);
        }
        if !world.soft_bodies.is_empty() {
            self.stillness.note_change();
        }
    }

    /// Fits one of the game's colliders, or a prop's, to Trackbound's groups.
    fn adopt(&mut self, world: &mut PhysicsWorld, handle: ColliderHandle) {
        let collider = &world.colliders[handle];
        let own_body = collider.parent().filter(|body| self.bodies.contains(body));
        let is_hull = |part: &ColliderHandle| matches!(self.roles.get(part), Some(Role::Hull { .. }));
        let is_on_vehicle = own_body.is_some_and(|body| world.bodies[body].colliders().iter().any(is_hull));
        let is_scenery = scenery::is_scenery(collider, &world.bodies);
        // A quiet body that the game sets loose sinks into other quiet scenery for one tick, until that has been noticed.
        let stays_fixed = is_scenery && (collider.parent().is_none() || is_level(collider));
        self.has_swept_collider |= collider.is_sensor() || is_on_vehicle;
        // Rapier adds the mass of every collider to its body, even a sensor's. A vehicle's step relies on the mass, the
        // inertia and the centre of mass in its settings.
        if is_on_vehicle && collider.mass() != 0.0 {
            world.colliders[handle].set_density(0.0);
        }
        set_foreign_groups(world, handle, is_scenery);
        scenery::set_quiet(&mut world.colliders, handle, stays_fixed);
    }
}

/// Whether a collider has a shape that a game seldom sets loose: a plane, a height field or a mesh.
fn is_level(collider: &Collider) -> bool {
    matches!(collider.shape().shape_type(), ShapeType::HalfSpace | ShapeType::HeightField | ShapeType::TriMesh)
}

/// Undoes what the game may not do to one of Trackbound's own colliders, which has this `role`.
fn restore_own_collider(world: &mut PhysicsWorld, handle: ColliderHandle, role: Role) {
    let collider = &world.colliders[handle];
    let skips_scenery = collider.solver_groups().memberships == HULL;
    let groups = role.groups(collider.collision_groups());
    if groups != collider.collision_groups() {
        world.colliders[handle].set_collision_groups(groups);
    }
    if matches!(role, Role::Hull { .. }) {
        scenery::set_quiet(&mut world.colliders, handle, skips_scenery);
    }
}

/// Takes one of the game's colliders out of Trackbound's layers, and keeps hulls from being solved against it if it
/// `is_scenery`.
fn set_foreign_groups(world: &mut PhysicsWorld, handle: ColliderHandle, is_scenery: bool) {
    let groups = world.colliders[handle].collision_groups();
    if groups.memberships.intersects(OURS) {
        world.colliders[handle].set_collision_groups(groups.with_memberships(groups.memberships - OURS));
    }
    let groups = world.colliders[handle].solver_groups();
    let wanted = scenery::collider_solver_groups(groups, is_scenery);
    if wanted != groups {
        world.colliders[handle].set_solver_groups(wanted);
    }
}

/// Shows a collider that is new or has moved to Rapier's queries, which would not see it until the next step.
///
/// `detect_collisions` would do that too, but a body that was new then never starts to move.
fn show_to_queries(world: &mut PhysicsWorld, handle: ColliderHandle) {
    let collider = &world.colliders[handle];
    let aabb = collider.compute_broad_phase_aabb(&world.integration_parameters, &world.bodies);
    if collider.is_enabled() && aabb.mins.is_finite() && aabb.maxs.is_finite() {
        world.broad_phase.set_aabb(&world.integration_parameters, handle, aabb);
    }
}
