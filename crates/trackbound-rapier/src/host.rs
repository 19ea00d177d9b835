//! A Rapier world as a host.

use rapier3d::prelude::*;
use trackbound::Error;
use trackbound::glam::Vec3;
use trackbound::host::{
    BodyId, Facets, Filter, GroundMap, GroundMaterial, Hit, Host, Knock, LooseBody, Probe, Push, check_length_unit,
};
use trackbound::scene::{Movement, Prop, Solid};
use trackbound::track::Mesh;
use trackbound::vehicle::{Body, Settings};
use trackbound_parry::shapes;

use crate::layers::BUMPER;
use crate::registry::{Registry, Role};
use crate::reserve::Reservation;
use crate::scenery;

/// The least limit on speed that a world with vehicles has, in m/s. Rapier's own is 400.
const SPEED_LIMIT: f32 = 1e4;

/// A Rapier world, as the host of a [`Simulation`](trackbound::sim::Simulation).
pub struct RapierHost {
    pub(crate) world: PhysicsWorld,
    pub(crate) registry: Registry,
    /// What wheels give to other bodies in this tick.
    pub(crate) pushes: Vec<Push>,
}

impl Default for RapierHost {
    fn default() -> Self {
        Self::new()
    }
}

impl From<PhysicsWorld> for RapierHost {
    /// Hosts vehicles in a world that you have made. Its gravity and time step will follow the simulation's, and its
    /// limit on speed, 400 m/s by default, is lifted by the first vehicle. Its `length_unit` must be 1.
    fn from(world: PhysicsWorld) -> Self {
        let registry = Registry::default();
        registry.needs_scan.raise();
        Self { world, registry, pushes: Vec::new() }
    }
}

impl RapierHost {
    /// A host with an empty world.
    pub fn new() -> Self {
        PhysicsWorld::new().into()
    }

    /// The Rapier world.
    pub fn world(&self) -> &PhysicsWorld {
        &self.world
    }

    /// The Rapier world, to change. Wheels take every collider that you add for ground, unless it is a sensor. One that
    /// you put on a vehicle is made weightless. Each tick sets the world's gravity, time step and length unit.
    pub fn world_mut(&mut self) -> &mut PhysicsWorld {
        self.registry.is_stale = true;
        self.registry.stillness.note_change();
        &mut self.world
    }

    /// Scales the friction of tyres on a collider by `grip`, and gives it the `tag` that they report. Without this,
    /// its grip is 1 and its tag is its `user_data`.
    pub fn set_surface(&mut self, collider: ColliderHandle, grip: f32, tag: u64) {
        let magnet = self.registry.magnets.contains(&collider);
        let plain = || GroundMaterial::default().with_magnet(magnet).into();
        let ground = self.registry.grounds.remove(&collider).unwrap_or_else(plain);
        self.set_ground(collider, ground.map(|material| material.with_grip(grip).with_tag(tag)));
    }

    /// Gives a collider its grip, rolling drag, magnet and tag: one [`GroundMaterial`] for all of it, or a
    /// [`GroundMap`] with one for each triangle of a mesh.
    pub fn set_ground(&mut self, collider: ColliderHandle, ground: impl Into<GroundMap>) {
        self.registry.set_ground(collider, ground.into());
    }

    /// Makes a collider magnetic ground, or ordinary again.
    pub fn set_magnet(&mut self, collider: ColliderHandle, magnet: bool) {
        if let Some(ground) = self.registry.grounds.get_mut(&collider) {
            *ground = ground.map(|material| material.with_magnet(magnet));
        }
        if magnet {
            self.registry.magnets.insert(collider);
        } else {
            self.registry.magnets.remove(&collider);
        }
    }

    /// Rapier's handle for a body.
    pub fn handle(body: BodyId) -> RigidBodyHandle {
        RigidBodyHandle::from_raw_parts(body.0 as u32, (body.0 >> 32) as u32)
    }

    /// Adds the capsule by which a `vehicle` meets other vehicles.
    fn add_bumper(&mut self, vehicle: RigidBodyHandle, settings: &Settings) {
        let capsule = ColliderBuilder::new(shapes::bumper(settings));
        let capsule = capsule.density(0.0).friction(0.0).collision_groups(groups(BUMPER, BUMPER));
        self.add_own(capsule, Role::Bumper, Some(vehicle));
    }

    /// Adds one of Trackbound's own colliders, in the groups of its `role`.
    fn add_own(&mut self, collider: ColliderBuilder, role: Role, parent: Option<RigidBodyHandle>) {
        let groups = role.groups(collider.collision_groups);
        let handle = self.world.insert_collider(collider.collision_groups(groups), parent);
        self.registry.roles.insert(handle, role);
    }

    fn remove_own(&mut self, collider: ColliderHandle) {
        self.registry.roles.remove(&collider);
        self.world.remove_collider(collider);
    }

    /// A vehicle's hull, or a prop's shape.
    pub(crate) fn first_collider(&self, body: BodyId) -> Option<ColliderHandle> {
        self.world.bodies.get(Self::handle(body))?.colliders().first().copied()
    }
}

/// Trackbound's id for a Rapier body.
pub(crate) fn id_of(handle: RigidBodyHandle) -> BodyId {
    let (index, generation) = handle.into_raw_parts();
    BodyId(u64::from(generation) << 32 | u64::from(index))
}

fn groups(memberships: Group, filter: Group) -> InteractionGroups {
    InteractionGroups::new(memberships, filter, InteractionTestMode::And)
}

/// A vehicle's mass and inertia, about its body's origin.
fn mass_of(settings: &Settings) -> MassProperties {
    MassProperties::new(Vec3::ZERO, settings.mass, settings.inertia())
}

fn body_of(rigid: &RigidBody) -> Body {
    let pose = rigid.position();
    Body {
        position: pose.translation,
        rotation: pose.rotation,
        velocity: rigid.linvel(),
        angular_velocity: rigid.angvel(),
    }
}

impl Host for RapierHost {
    fn name(&self) -> &'static str {
        "rapier"
    }

    fn check(&self) -> Result<(), Error> {
        check_length_unit(self.world.integration_parameters.length_unit)
            .map_err(|error| error.within("length_unit").within("integration_parameters"))
    }

    fn add_track(&mut self, mesh: &Mesh) {
        let vertices = mesh.positions.iter().copied().map(Vec3::from_array).collect();
        // Rapier sweeps a fast body against every edge of a mesh that is not oriented.
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED
            | TriMeshFlags::ORIENTED
            | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
        // Rapier refuses only a mesh with no triangles, and that has nothing to collide with.
        if let Ok(collider) = ColliderBuilder::trimesh_with_flags(vertices, mesh.triangles.clone(), flags) {
            self.add_own(collider, Role::Track, None);
            self.registry.has_track_mesh = true;
            // A hull that met no mesh before may meet this one.
            self.registry.self_sweeping.clear();
        }
    }

    fn clear_tracks(&mut self) {
        // The meshes go in the world's order and not the map's, so that handles are reused alike on every run.
        let handles = self.world.colliders.iter().map(|(handle, _)| handle);
        let meshes: Vec<_> = handles.filter(|handle| self.registry.roles.get(handle) == Some(&Role::Track)).collect();
        self.registry.has_track_mesh = false;
        for mesh in meshes {
            self.remove_own(mesh);
        }
    }

    fn add_vehicle(&mut self, settings: &Settings, body: &Body, ghost: bool) -> BodyId {
        let limit = &mut self.world.integration_parameters.normalized_max_linear_velocity;
        *limit = limit.max(SPEED_LIMIT);
        let rigid = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(body.position, body.rotation))
            .linvel(body.velocity)
            .angvel(body.angular_velocity)
            .additional_mass_properties(mass_of(settings))
            .gravity_scale(0.0)
            .gyroscopic_forces_enabled(false)
            .allow_fast_rotation(true)
            .can_sleep(false);
        let (shape, centre) = shapes::hull(settings);
        let hull = ColliderBuilder::new(shape).translation(centre).density(0.0).friction(settings.hull.friction);
        let handle = self.world.insert_body(rigid);
        self.registry.bodies.insert(handle);
        self.registry.may_have_woken = true;
        self.registry.reservations.push(Reservation::new(handle));
        self.add_own(hull, Role::Hull { meets_tracks: false }, Some(handle));
        if !ghost {
            self.add_bumper(handle, settings);
        }
        id_of(handle)
    }

    fn reshape_vehicle(&mut self, vehicle: BodyId, settings: &Settings, ghost: bool) {
        let Some(rigid) = self.world.bodies.get_mut(Self::handle(vehicle)) else { return };
        rigid.set_additional_mass_properties(mass_of(settings), true);
        let (shape, centre) = shapes::hull(settings);
        for handle in rigid.colliders().to_vec() {
            match self.registry.roles.get(&handle) {
                Some(Role::Bumper) => self.remove_own(handle),
                Some(Role::Hull { .. }) => {
                    let hull = &mut self.world.colliders[handle];
                    hull.set_shape(shape.clone());
                    hull.set_translation_wrt_parent(centre);
                    hull.set_friction(settings.hull.friction);
                }
                _ => {}
            }
        }
        if !ghost {
            self.add_bumper(Self::handle(vehicle), settings);
        }
    }

    fn remove(&mut self, body: BodyId) {
        self.registry.bodies.remove(&Self::handle(body));
        for collider in self.world.bodies.get(Self::handle(body)).map_or(&[][..], RigidBody::colliders) {
            self.registry.roles.remove(collider);
            self.registry.grounds.remove(collider);
            self.registry.magnets.remove(collider);
        }
        self.world_mut().remove_body(Self::handle(body));
    }

    fn add_prop(&mut self, prop: &Prop, tag: u64) -> BodyId {
        let (rigid, mass) = match prop.movement {
            Movement::Free { mass } => (RigidBodyBuilder::dynamic(), mass),
            Movement::Platform { .. } => (RigidBodyBuilder::kinematic_velocity_based().can_sleep(false), 0.0),
            _ => (RigidBodyBuilder::fixed(), 0.0),
        };
        let body = self.world_mut().insert_body(rigid.pose(Pose::from_parts(prop.position, prop.rotation)));
        self.registry.bodies.insert(body);
        if let Some(collider) = shapes::solid(&prop.solid).map(ColliderBuilder::new) {
            let collider = if mass > 0.0 { collider.mass(mass) } else { collider.density(0.0) };
            let collider = self.world.insert_collider(collider, Some(body));
            self.set_ground(collider, GroundMap::of_prop(prop, tag));
        }
        id_of(body)
    }

    fn reshape_prop(&mut self, prop: BodyId, solid: &Solid) {
        if let Some((handle, shape)) = self.first_collider(prop).zip(shapes::solid(solid)) {
            self.world.colliders[handle].set_shape(shape);
            self.registry.stillness.note_change();
        }
    }

    fn place_prop(&mut self, prop: BodyId, body: &Body) {
        self.write(prop, body);
        if let Some(rigid) = self.world_mut().bodies.get_mut(Self::handle(prop)) {
            rigid.wake_up(true);
        }
    }

    fn body_after(&self, push: &Push) -> Option<Body> {
        let mut rigid = self.world.bodies.get(Self::handle(push.body))?.clone();
        // A body that Rapier has not stepped yet has no mass.
        rigid.recompute_mass_properties_from_colliders(&self.world.colliders);
        rigid.apply_impulse_at_point(push.impulse, push.point, false);
        Some(body_of(&rigid))
    }

    #[inline]
    fn read(&self, vehicle: BodyId) -> Option<Body> {
        self.world.bodies.get(Self::handle(vehicle)).map(body_of)
    }

    fn visit_game_bodies(&self, visit: &mut dyn FnMut(&Body)) {
        for (handle, rigid) in self.world.bodies.iter() {
            if !self.registry.bodies.contains(&handle) {
                visit(&body_of(rigid));
            }
        }
        for particle in self.world.soft_bodies.iter().flat_map(|(_, soft)| soft.particles()) {
            visit(&Body {
                position: particle.position(),
                rotation: Rotation::IDENTITY,
                velocity: particle.velocity(),
                angular_velocity: Vec3::ZERO,
            });
        }
    }

    #[inline]
    fn write(&mut self, vehicle: BodyId, body: &Body) {
        if let Some(rigid) = self.world.bodies.get_mut(Self::handle(vehicle)) {
            rigid.set_position(Pose::from_parts(body.position, body.rotation), false);
            rigid.set_linvel(body.velocity, false);
            rigid.set_angvel(body.angular_velocity, false);
        }
    }

    fn filter(&mut self, vehicle: BodyId, filter: Filter) {
        if let Some(rigid) = self.world.bodies.get_mut(Self::handle(vehicle)) {
            rigid.set_soft_ccd_prediction(filter.look_ahead);
            // Looking ahead can miss a box's corner, and the sweep then stops the hull there.
            rigid.enable_ccd(filter.look_ahead > 0.0);
        }
        let Some(handle) = self.first_collider(vehicle) else { return };
        if filter.skips_scenery && !(filter.track_mesh && self.registry.has_track_mesh) && filter.look_ahead == 0.0 {
            self.registry.self_sweeping.insert(Self::handle(vehicle));
        } else {
            self.registry.self_sweeping.remove(&Self::handle(vehicle));
        }
        if filter.look_ahead > 0.0 {
            // Rapier's broad phase takes up a new look-ahead only for a collider that has been moved.
            let hull = &mut self.world.colliders[handle];
            hull.set_position(*hull.position());
        }
        let Some(Role::Hull { meets_tracks }) = self.registry.roles.get_mut(&handle) else { return };
        let solver_groups =
            scenery::hull_solver_groups(self.world.colliders[handle].solver_groups(), filter.skips_scenery);
        if solver_groups != self.world.colliders[handle].solver_groups() {
            self.world.colliders[handle].set_solver_groups(solver_groups);
            scenery::set_quiet(&mut self.world.colliders, handle, filter.skips_scenery);
        }
        if *meets_tracks == filter.track_mesh {
            return;
        }
        *meets_tracks = filter.track_mesh;
        let hull = &mut self.world.colliders[handle];
        hull.set_collision_groups(Role::Hull { meets_tracks: filter.track_mesh }.groups(hull.collision_groups()));
        self.registry.off_road = self.registry.off_road.saturating_add_signed(if filter.track_mesh { 1 } else { -1 });
    }

    fn push(&mut self, push: &Push) {
        self.pushes.push(*push);
    }

    #[inline]
    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        self.find_ground(Some(vehicle), probe)
    }

    #[inline]
    fn has_ground(&self) -> bool {
        self.registry.foreign > 0
    }

    #[inline]
    fn has_magnet(&self) -> bool {
        !self.registry.magnets.is_empty()
    }

    #[inline]
    fn is_hull_down(&self, vehicle: BodyId) -> bool {
        self.registry.has_obstacles() && self.hull_contacts(vehicle).is_down
    }

    fn knock(&self, vehicle: BodyId) -> Option<Knock> {
        self.hull_contacts(vehicle).knock
    }

    fn gather_facets(&self, vehicle: BodyId, facets: &mut Facets) {
        self.describe_scenery(vehicle, facets);
    }

    #[inline]
    fn scenery_version(&self, [min, max]: [Vec3; 2]) -> Option<u64> {
        self.registry.stillness.version(&Aabb::new(min, max))
    }

    #[inline]
    fn describe_hit(&self, collider: u64, triangle: u32, hit: Hit) -> Option<Hit> {
        self.describe_scenery_hit(collider, triangle, hit)
    }

    fn loose_body(&self, body: BodyId) -> Option<LooseBody> {
        self.describe_loose_body(body)
    }

    fn prepare(&mut self) {
        self.registry.refresh(&mut self.world);
    }

    fn advance(&mut self, gravity: Vec3, dt: f32) {
        self.world.gravity = gravity;
        self.world.integration_parameters.dt = dt;
        self.world.integration_parameters.length_unit = 1.0;
        self.step_with(PhysicsWorld::step);
    }
}
