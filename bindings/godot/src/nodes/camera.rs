//! A camera that follows a vehicle, a train or a character.

use godot::classes::notify::Node3DNotification;
use godot::classes::{
    Camera3D, CharacterBody3D, ICamera3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, RigidBody3D,
};
use godot::prelude::*;
use trackbound::glam::{Quat, Vec3};
use trackbound::host::{Hit, Probe};
use trackbound::view::{CameraTarget, ChaseCamera, ChaseSettings, view_from_seat, view_from_vehicle};

use super::train::TrackboundTrain3D;
use super::vehicle::TrackboundVehicle3D;
use super::{node_or_parent, warning_unless};
use crate::convert::{Split, ToCore, ToEngine};
use crate::log;
use crate::mirror::OWN_BODY;

/// The camera moves after the scripts that have a lower physics priority than this, and so after its target.
const PHYSICS_PRIORITY: i32 = 1000;
/// The camera looks past up to this many bodies that are no walls.
const MOST_BODIES_PASSED: usize = 4;
/// A camera that moves by more than this many metres in a tick has cut to a new view.
const CUT_DISTANCE: f32 = 10.0;

/// A camera that chases a [TrackboundVehicle3D], a [TrackboundTrain3D] or any other node, round loops and upside down.
///
/// It moves on each physics tick, so turn on physics interpolation in the project's settings.
#[derive(GodotClass)]
#[class(tool, init, base = Camera3D)]
pub struct TrackboundCamera3D {
    /// The node to follow. With none, it is the camera's parent.
    #[export(node_path = ("Node3D"))]
    target: NodePath,
    /// Whether the view is the driver's or a rider's, and not from behind.
    #[export]
    on_board: bool,
    /// The car of a train that the view on board is from. The front car is 0.
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    car: u32,
    /// How far behind its target the camera is. With 0, that goes by the target's length.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m"))]
    distance: f32,
    /// The camera's height over its target, as a share of its distance.
    #[export(range = (-1.0, 2.0, 0.01))]
    #[init(val = ChaseSettings::default().rise)]
    rise: f32,
    /// How long the camera takes to swing most of the way into line.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = ChaseSettings::default().lag)]
    lag: f32,
    /// The layers of the static bodies that the camera stays in front of.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,

    chase: ChaseCamera,
    /// The node that was followed in the last tick.
    followed: Option<InstanceId>,
    base: Base<Camera3D>,
}

#[godot_api]
impl ICamera3D for TrackboundCamera3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY if !log::is_in_editor() => {
                let mut camera = self.base_mut();
                camera.set_as_top_level(true);
                camera.set_physics_process(true);
                if camera.get_physics_process_priority() == 0 {
                    camera.set_physics_process_priority(PHYSICS_PRIORITY);
                }
            }
            Node3DNotification::PHYSICS_PROCESS if !log::is_in_editor() => _ = self.follow(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warning_unless(self.target_node().is_some(), "Choose a target, or put this under the node to follow.")
    }
}

impl TrackboundCamera3D {
    fn target_node(&self) -> Option<Gd<Node3D>> {
        node_or_parent(&self.base(), &self.target)?.try_cast().ok()
    }

    fn follow(&mut self) -> Option<()> {
        let target = self.target_node().filter(|target| target.is_inside_tree())?;
        if self.followed.replace(target.instance_id()) != Some(target.instance_id()) {
            self.chase.cut();
        }
        let dt = self.base().get_physics_process_delta_time() as f32;
        let (eye, rotation) =
            self.view_of(&target, dt).filter(|(eye, rotation)| eye.is_finite() && rotation.is_finite())?;
        let before = self.base().get_global_position().to_core();
        let mut camera = self.base_mut();
        camera.set_global_transform((eye, rotation).to_engine());
        if eye.distance(before) > CUT_DISTANCE {
            camera.reset_physics_interpolation();
        }
        Some(())
    }

    /// The camera's pose after `dt` more seconds of following a `target`.
    fn view_of(&mut self, target: &Gd<Node3D>, dt: f32) -> Option<(Vec3, Quat)> {
        let mut settings = ChaseSettings::default();
        settings.distance = (self.distance > 0.0).then_some(self.distance);
        settings.rise = self.rise;
        settings.lag = self.lag;
        settings.layers = self.collision_mask;
        let space = self.base().get_world_3d().and_then(|world| world.get_direct_space_state());
        let probe = |probe: &Probe| first_wall(space.clone()?, target, probe);
        let Self { on_board, car, chase, .. } = self;
        let mut chase = |target: &CameraTarget| chase.follow_among(target, &settings, dt, probe);

        if let Some(vehicle) = running_vehicle(target) {
            vehicle.bind().read(|racer, state| match *on_board {
                true => Some(Some(view_from_vehicle(racer, 1.0))),
                false => Some(Some(chase(&CameraTarget::of_racer(racer, state.sim.tracks(), 1.0)))),
            })
        } else if let Ok(train) = target.clone().try_cast::<TrackboundTrain3D>() {
            train.bind().read(|train, state| match *on_board {
                true => Some(view_from_seat(train, state.sim.tracks(), *car as usize, 0, 0.0)),
                false => Some(CameraTarget::of_train(train, state.sim.tracks(), 0.0).map(|target| chase(&target))),
            })
        } else {
            let Split { position, rotation, .. } = Split::of(target.get_global_transform())?;
            if *on_board {
                Some((position, rotation))
            } else {
                Some(chase(&CameraTarget::new(position, rotation, velocity_of(target))))
            }
        }
    }
}

/// The first body in a `space` that a `probe`'s ray hits, but for the camera's `target`, tracks, and bodies that move.
fn first_wall(mut space: Gd<PhysicsDirectSpaceState3D>, target: &Gd<Node3D>, probe: &Probe) -> Option<Hit> {
    let end = probe.origin + probe.direction * probe.reach;
    let mut ray = PhysicsRayQueryParameters3D::create(probe.origin.to_engine(), end.to_engine())?;
    ray.set_collision_mask(probe.layers);
    let mut passed = Array::<Rid>::new();
    for _ in 0..=MOST_BODIES_PASSED {
        let hit = space.intersect_ray(&ray);
        let vector = |key: &str| Some(hit.get(key)?.try_to::<Vector3>().ok()?.to_core());
        let body = hit.get("collider")?.try_to::<Gd<Node>>().ok();
        let moves = |body: &Gd<Node>| body.is_class("RigidBody3D") || body.is_class("CharacterBody3D");
        let is_of_target = |body: &Gd<Node>| body.instance_id() == target.instance_id() || target.is_ancestor_of(body);
        if !body.is_some_and(|body| body.has_meta(OWN_BODY) || moves(&body) || is_of_target(&body)) {
            return Some(Hit::new(vector("position")?, vector("normal")?));
        }
        passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
        ray.set_exclude(&passed);
    }
    None
}

/// The velocity of a `node`, if it is a body that has one.
fn velocity_of(node: &Gd<Node3D>) -> Vec3 {
    let of_character = node.clone().try_cast::<CharacterBody3D>().map(|character| character.get_velocity());
    let velocity = of_character.or_else(|node| node.try_cast::<RigidBody3D>().map(|rigid| rigid.get_linear_velocity()));
    velocity.unwrap_or_default().to_core()
}

/// A `node` as a vehicle that the simulation moves. One that is frozen is moved by the game, as any other node is.
fn running_vehicle(node: &Gd<Node3D>) -> Option<Gd<TrackboundVehicle3D>> {
    node.clone().try_cast::<TrackboundVehicle3D>().ok().filter(|vehicle| !vehicle.is_freeze_enabled())
}
