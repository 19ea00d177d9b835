//! The rigid body of a vehicle or a trailer, and what passes between it and the simulation.

mod fields;
mod mask;
mod shape;

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use parry3d::math::Pose;
use trackbound::glam::{Quat, Vec3};
use trackbound::host::{BodyId, HullContacts, Knock};
use trackbound::vehicle::{Body, Settings};
use trackbound_parry::queries::HullSweep;

pub use self::fields::Fields;
use self::mask::MaskReader;
use self::shape::HullShape;
pub use self::shape::{fit_body, set_hull_shape};
use super::engine::Defaults;
use super::exceptions::Exceptions;
use crate::convert::{ToCore, ToEngine};
use crate::mirror::{Mask, Mirror, Mobility, body_id};

/// A body that the game moves by more than this many metres starts afresh, and has not cut the course.
pub const TELEPORT_DISTANCE: f32 = 2.0;
/// The engine's sums change a velocity by less than this share of it and of the gravity's part.
const ROUNDING: f32 = 1e-6;
/// The engine reports at least this many of a hull's contacts.
const CONTACTS_REPORTED: i32 = 4;

type BodyState = Gd<PhysicsDirectBodyState3D>;

/// A body just as the engine gives it.
#[derive(Clone, Copy, PartialEq)]
struct Reading {
    transform: Transform3D,
    velocity: Vec3,
    angular_velocity: Vec3,
}

impl Reading {
    fn of(state: &BodyState) -> Self {
        Self {
            transform: state.get_transform(),
            velocity: state.get_linear_velocity().to_core(),
            angular_velocity: state.get_angular_velocity().to_core(),
        }
    }
}

/// What a step of the engine's has done to a hull.
pub struct Moved {
    pub body: Body,
    pub contacts: HullContacts,
}

/// A vehicle's or a trailer's rigid body. Its origin is that of the settings, and the simulation's is the centre of mass.
pub struct Hull {
    pub node: Gd<RigidBody3D>,
    pub rid: Rid,
    /// The engine's state of the body, as it was fetched for this half of the tick. There is none if the body has been freed,
    /// or is out of the space.
    pub engine: Option<BodyState>,
    shape: HullShape,
    centre_of_mass: Vec3,
    mask: MaskReader,
    /// The simulation's body when the two last agreed, and the transform that the engine then had.
    agreed: Option<(Body, Option<Transform3D>)>,
    /// The body that the step which is under way began with, and the part of its velocity that the engine was not given.
    given: Option<(Body, Vec3)>,
    /// Whether the engine has stepped the body, and so has worked out its gravity and its damping.
    has_stepped: bool,
}

impl Hull {
    pub fn new(mut node: Gd<RigidBody3D>, settings: &Settings, has_own_shapes: bool) -> Self {
        node.set_can_sleep(false);
        node.set_use_custom_integrator(false);
        if node.get_max_contacts_reported() < CONTACTS_REPORTED {
            node.set_max_contacts_reported(CONTACTS_REPORTED);
        }
        Self {
            rid: node.get_rid(),
            engine: PhysicsServer3D::singleton().body_get_direct_state(node.get_rid()),
            shape: fit_body(&mut node, settings, has_own_shapes),
            node,
            centre_of_mass: settings.centre_of_mass,
            mask: MaskReader::default(),
            agreed: None,
            given: None,
            has_stepped: false,
        }
    }

    pub fn id(&self) -> BodyId {
        body_id(self.rid)
    }

    /// Gives the body the mass and the shape of new `settings`.
    pub fn reshape(&mut self, settings: &Settings, has_own_shapes: bool) {
        self.shape = fit_body(&mut self.node, settings, has_own_shapes);
        self.centre_of_mass = settings.centre_of_mass;
        self.agreed = None;
    }

    /// Fetches the engine's state of the body, and reads that.
    fn fetch(&mut self) -> Option<Reading> {
        self.engine = PhysicsServer3D::singleton().body_get_direct_state(self.rid);
        self.engine.as_ref().map(Reading::of)
    }

    /// What the body can meet.
    pub fn mask(&mut self, exceptions: &Exceptions) -> Mask {
        self.mask.read(&self.node, |other| exceptions.has(self.rid, other))
    }

    /// The body that a node is, if its centre of mass is at this place in it.
    pub fn body_of(node: &Gd<RigidBody3D>, centre_of_mass: Vec3) -> Body {
        let reading = match PhysicsServer3D::singleton().body_get_direct_state(node.get_rid()) {
            Some(state) => Reading { transform: node.get_global_transform(), ..Reading::of(&state) },
            None => {
                Reading { transform: node.get_global_transform(), velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO }
            }
        };
        to_body(&reading, centre_of_mass)
    }

    /// The body as the game's scripts have left it, which the simulation had as `before`. All that they have not touched
    /// is the simulation's own, to the bit.
    pub fn read(&mut self, before: &Body) -> Option<Body> {
        // A script's change of the transform would otherwise reach the engine only after this.
        if self.node.is_instance_valid() {
            self.node.force_update_transform();
        }
        let Some(reading) = self.fetch() else {
            self.agreed = Some((*before, None));
            return None;
        };
        let body = match self.agreed {
            Some((agreed, Some(transform))) if transform == reading.transform => {
                Body { velocity: reading.velocity, angular_velocity: reading.angular_velocity, ..agreed }
            }
            _ => to_body(&reading, self.centre_of_mass),
        };
        self.agreed = Some((body, Some(reading.transform)));
        Some(body)
    }

    /// The gravity and the damping that the engine will give the body.
    pub fn fields(&self, defaults: &Defaults) -> Fields {
        Fields::of(&self.node, self.engine.as_ref().filter(|_| self.has_stepped), defaults)
    }

    /// The hull over a step of `dt` seconds, in which it moves as a `body` does.
    pub fn sweep(&self, body: &Body, dt: f32) -> HullSweep<'_> {
        let pose = Pose::from_parts(body.position + body.rotation * self.shape.offset, body.rotation);
        HullSweep::new(&self.shape.solid, pose, body.velocity, dt)
    }

    /// Has the engine move the hull as a `body` does for `dt` seconds, less a velocity that is `held_back`.
    pub fn launch(&mut self, body: &Body, held_back: Vec3, fields: &Fields, dt: f32) {
        self.place(body);
        self.give_velocities(fields.undo(body.velocity - held_back, body.angular_velocity, dt));
        self.given = Some((*body, held_back));
    }

    /// Keeps the hull at a `body`'s pose for a step of `dt` seconds that the simulation does not take.
    pub fn hold(&mut self, body: &Body, fields: &Fields, dt: f32) {
        self.place(body);
        self.give_velocities(fields.undo(Vec3::ZERO, Vec3::ZERO, dt));
    }

    /// Gives the engine some velocities that scripts are not to see.
    fn give_velocities(&mut self, (velocity, angular_velocity): (Vec3, Vec3)) {
        if let Some(state) = &mut self.engine {
            state.set_linear_velocity(velocity.to_engine());
            state.set_angular_velocity(angular_velocity.to_engine());
        }
    }

    /// Where the engine's step of `dt` seconds has left the hull, if it was [launched](Self::launch).
    ///
    /// If the game has since taken the hull away or put it elsewhere, this is where it would have been. The next tick then
    /// takes up the change.
    pub fn land(&mut self, mirror: &Mirror, gravity: Vec3, dt: f32) -> Option<Moved> {
        let (given, held_back) = self.given.take()?;
        self.agreed = None;
        let undisturbed = || Some(Moved { body: given.advanced(dt), contacts: HullContacts::default() });
        let Some(reading) = self.fetch() else { return undisturbed() };
        self.has_stepped = true;
        let mut body = to_body(&reading, self.centre_of_mass);
        let is_on_its_way = body.position.distance(given.position) <= given.velocity.length() * dt + TELEPORT_DISTANCE;
        if !is_on_its_way || !body.is_sound() {
            return undisturbed();
        }

        let velocity = given.velocity - held_back;
        let is_same =
            |found: Vec3, wanted: Vec3, more: f32| found.distance(wanted) <= ROUNDING * (wanted.length() + more);
        let mut contacts = HullContacts::default();
        if is_same(body.velocity, velocity, gravity.length() * dt)
            && is_same(body.angular_velocity, given.angular_velocity, 0.0)
        {
            body.velocity = given.velocity;
            body.angular_velocity = given.angular_velocity;
        } else {
            body.velocity += held_back;
            contacts = self.engine.as_ref().map(|state| read_contacts(state, mirror, gravity)).unwrap_or_default();
        }
        self.agreed = Some((body, Some(reading.transform)));
        Some(Moved { body, contacts })
    }

    /// Gives the node a `body` that has [landed](Self::land) and settled, for the game's scripts to read.
    pub fn show(&mut self, body: &Body) {
        if self.agreed.is_some() {
            self.put(body);
        }
    }

    /// Gives the node a `body`'s pose and velocities.
    pub fn put(&mut self, body: &Body) {
        self.place(body);
        self.node.set_linear_velocity(body.velocity.to_engine());
        self.node.set_angular_velocity(body.angular_velocity.to_engine());
    }

    /// Puts a node that is frozen or disabled at a `body`, if the simulation has moved that.
    pub fn follow_while_stopped(&mut self, body: &Body) {
        if self.node.is_instance_valid() && !self.is_at(body) {
            self.put(body);
        }
    }

    fn is_at(&self, body: &Body) -> bool {
        self.agreed.is_some_and(|(agreed, _)| agreed.position == body.position && agreed.rotation == body.rotation)
    }

    /// Whether the game has stopped the engine from moving the body.
    pub fn is_frozen(&self) -> bool {
        matches!(PhysicsServer3D::singleton().body_get_mode(self.rid), BodyMode::STATIC | BodyMode::KINEMATIC)
    }

    /// Moves the node to a `body`'s pose, unless it is there.
    fn place(&mut self, body: &Body) {
        if self.is_at(body) {
            return;
        }
        let before = self.agreed.map(|(agreed, _)| agreed);
        let origin = body.position - body.rotation * self.centre_of_mass;
        self.node.set_global_transform((origin, body.rotation).to_engine());
        self.node.force_update_transform();
        if !before.is_some_and(|before| before.position.distance(body.position) <= TELEPORT_DISTANCE) {
            self.node.reset_physics_interpolation();
        }
        self.agreed = Some((*body, self.engine.as_ref().map(|state| state.get_transform())));
    }
}

fn to_body(&Reading { transform, velocity, angular_velocity }: &Reading, centre_of_mass: Vec3) -> Body {
    let axes = transform.basis.to_core();
    let rotation = Quat::from_rotation_axes(axes.x_axis.normalize(), axes.y_axis.normalize(), axes.z_axis.normalize());
    let rotation = rotation.normalize();
    Body { position: transform.origin.to_core() + rotation * centre_of_mass, rotation, velocity, angular_velocity }
}

/// What the engine's last step found pushing a hull that has this `state`.
fn read_contacts(state: &BodyState, mirror: &Mirror, gravity: Vec3) -> HullContacts {
    let mut contacts = HullContacts::default();
    for index in 0..state.get_contact_count() {
        let other = mirror.collider(state.get_contact_collider(index));
        let is_loose = other.is_some_and(|other| other.mobility == Mobility::Loose);
        contacts.add(state.get_contact_local_normal(index).to_core(), is_loose.then_some(Knock::Loose), gravity);
    }
    contacts
}
