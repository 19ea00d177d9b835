//! Which bodies and colliders are Trackbound's, and keeping them apart from the game's.

use std::collections::{HashMap, HashSet};

use rapier3d::prelude::*;
use trackbound::host::{GroundMap, GroundMaterial};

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

/// What a host knows of its world's bodies and colliders.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    /// Whether the game may have changed the world since the last tick.
    pub is_stale: bool,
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
        let mut foreign = Vec::new();
        let mut regrouped = Vec::new();
        let mut vehicles = Vec::new();
        self.off_road = 0;
        self.may_have_woken = true;
        self.has_swept_collider = false;
        for (handle, collider) in world.colliders.iter() {
            let Some(role) = self.role_of(handle, collider) else {
                let is_on_vehicle =
                    |body: RigidBodyHandle| world.bodies[body].colliders().len() > 1 && self.bodies.contains(&body);
                self.has_swept_collider |= collider.is_sensor() || collider.parent().is_some_and(is_on_vehicle);
                foreign.push(handle);
                continue;
            };
            let groups = role.groups(collider.collision_groups());
            if groups != collider.collision_groups() {
                regrouped.push((handle, groups));
            }
            if let Role::Hull { meets_tracks } = role {
                self.off_road += usize::from(meets_tracks);
                vehicles.extend(collider.parent());
            }
        }
        for (handle, groups) in regrouped {
            world.colliders[handle].set_collision_groups(groups);
        }

        self.self_sweeping.retain(|&vehicle| world.bodies.get(vehicle).is_some_and(RigidBody::is_enabled));
        self.reservations.retain(|reservation| world.bodies.contains(reservation.vehicle));
        let has_grown = foreign.len() > self.foreign;
        self.foreign = foreign.len();
        for handle in foreign {
            adopt_game_collider(world, handle, has_grown);
        }
        for vehicle in vehicles {
            remove_added_mass(world, vehicle);
        }
    }

    /// The role of a collider, if it is one of Trackbound's own.
    fn role_of(&self, handle: ColliderHandle, collider: &Collider) -> Option<Role> {
        // Most colliders in a large world are scenery with none of our layers left, and need not be looked up.
        let is_scenery = collider.parent().is_none() && !collider.collision_groups().memberships.intersects(OURS);
        if is_scenery { None } else { self.roles.get(&handle).copied() }
    }
}

/// Takes one of the game's colliders out of Trackbound's layers, and shows it to queries if it may be new.
fn adopt_game_collider(world: &mut PhysicsWorld, handle: ColliderHandle, may_be_new: bool) {
    let groups = world.colliders[handle].collision_groups();
    let is_unsorted = groups.memberships.intersects(OURS);
    if is_unsorted {
        world.colliders[handle].set_collision_groups(groups.with_memberships(groups.memberships - OURS));
    }
    let collider = &world.colliders[handle];
    let solver_groups =
        scenery::collider_solver_groups(collider.solver_groups(), scenery::is_scenery(collider, &world.bodies));
    if solver_groups != collider.solver_groups() {
        world.colliders[handle].set_solver_groups(solver_groups);
    }
    // Rapier's queries do not see a collider until its first step. `detect_collisions` would show it to them,
    // but a body that was new then never starts to move.
    let collider = &world.colliders[handle];
    if (is_unsorted || may_be_new) && collider.is_enabled() {
        let aabb = collider.compute_broad_phase_aabb(&world.integration_parameters, &world.bodies);
        world.broad_phase.set_aabb(&world.integration_parameters, handle, aabb);
    }
}

/// Makes the colliders that the game has put on a vehicle weightless.
///
/// Rapier adds the mass of every collider to its body, even a sensor's. A vehicle's step relies on the mass, the
/// inertia and the centre of mass in its settings.
fn remove_added_mass(world: &mut PhysicsWorld, vehicle: RigidBodyHandle) {
    for &handle in world.bodies[vehicle].colliders() {
        let collider = &world.colliders[handle];
        let is_games = !collider.collision_groups().memberships.intersects(OURS);
        if is_games && collider.mass() != 0.0 {
            world.colliders[handle].set_density(0.0);
        }
    }
}
