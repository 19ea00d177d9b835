//! The nodes that follow a vehicle's wheels, thrusters and trailers, and their default looks.

use godot::prelude::*;
use trackbound::glam::Vec3;
use trackbound::sim::Racer;
use trackbound::vehicle::{Settings, Vehicle};
use trackbound::view::{Colour, Drawing, Look, Material, hull_mesh, jet_mesh, jet_stretch, wheel_mesh};

use super::assembly::{Assembly, Unit};
use super::parts::TrackboundWheel3D;
use crate::convert::ToEngine;
use crate::look;

/// How a vehicle's default look is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub is_drawn: bool,
    pub colour: Colour,
    pub is_ghost: bool,
}

impl Style {
    /// The drawings of a `look`, unless the part `has_mesh` of the game's.
    fn drawings(&self, has_mesh: bool, look: impl FnOnce() -> Look) -> Vec<Drawing> {
        if self.is_drawn && !has_mesh { look().drawings(self.is_ghost) } else { Vec::new() }
    }
}

/// The nodes that follow a vehicle or one trailer.
struct UnitRig {
    node: Gd<Node3D>,
    /// Each wheel's node, with its own turn and scale. There are none if the wheels are not drawn.
    wheels: Vec<(Gd<Node3D>, Basis)>,
}

/// The nodes that follow a vehicle's parts. The game may free any of them.
pub struct Rig {
    /// The vehicle, and then each trailer.
    units: Vec<UnitRig>,
    jets: Vec<Gd<Node3D>>,
}

impl Rig {
    /// Gives a `vehicle`'s node the default look of each part of an `assembly` that has none of the game's.
    pub fn new(mut vehicle: Gd<Node3D>, assembly: &Assembly, style: &Style) -> Self {
        let settings = &assembly.settings;
        let mut holder = look::new_holder(&mut vehicle, "TrackboundParts");
        let mut units = vec![UnitRig::new(vehicle, assembly.units.first(), settings, style)];
        let trailers = (0..).map_while(|index| settings.trailer(index));
        for (index, (trailer, origin)) in trailers.zip(trailer_origins(settings)).enumerate() {
            let unit = assembly.units.get(1 + index);
            let node = node_of(unit.map(|unit| unit.node)).unwrap_or_else(|| add_node(&mut holder, origin));
            units.push(UnitRig::new(node, unit, &trailer, style));
        }

        let is_drawn = style.is_drawn && !style.is_ghost && !assembly.units.first().is_some_and(|unit| unit.has_mesh);
        let jet = [Drawing::flat(jet_mesh(settings), Material::Translucent)];
        let add_jet = |thruster: &trackbound::vehicle::Thruster| {
            let mut node = add_node(&mut holder, thruster.position);
            look::show(&mut node, &jet);
            node
        };
        Self { units, jets: settings.thrusters.iter().filter(|_| is_drawn).map(add_jet).collect() }
    }

    /// Moves the nodes to where a `racer`'s parts are.
    pub fn pose(&mut self, racer: &Racer) {
        self.units[0].pose_wheels(racer.vehicle());
        for (unit, trailer) in self.units[1..].iter_mut().zip(racer.trailers()) {
            if unit.node.is_instance_valid() && unit.node.is_inside_tree() {
                unit.node.set_global_transform(trailer.hull_pose(1.0).to_engine());
                unit.pose_wheels(trailer.vehicle());
            }
        }
        for (jet, thruster) in self.jets.iter_mut().zip(racer.vehicle().thrusters()) {
            if jet.is_instance_valid() {
                jet.set_scale(Vector3::new(1.0, jet_stretch(racer.vehicle().settings(), thruster.force), 1.0));
            }
        }
    }
}

impl UnitRig {
    /// The rig of a `node` that has these `settings`, and that has the game's own parts if it is a `unit`.
    fn new(mut node: Gd<Node3D>, unit: Option<&Unit>, settings: &Settings, style: &Style) -> Self {
        let hull = style.drawings(unit.is_some_and(|unit| unit.has_mesh), || hull_mesh(settings, style.colour));
        let mut holder = look::new_holder(&mut node, "TrackboundHull");
        look::show(&mut holder, &hull);
        let own_wheels = unit.map_or(&[][..], |unit| &unit.wheels);
        let mut wheels = Vec::new();
        for (index, wheel) in settings.wheels.iter().enumerate() {
            let own =
                own_wheels.get(index).and_then(|&(id, has_mesh)| Some((Gd::try_from_instance_id(id).ok()?, has_mesh)));
            let (mut node, basis, has_mesh) = match own {
                Some((node, has_mesh)) => {
                    let rest = Gd::<TrackboundWheel3D>::bind(&node).rest();
                    (node.upcast(), rest.basis, has_mesh)
                }
                None if hull.is_empty() => continue,
                None => (add_node(&mut holder, wheel.position), Basis::IDENTITY, false),
            };
            look::show(&mut node, &style.drawings(has_mesh, || wheel_mesh(wheel.radius)));
            wheels.push((node, basis));
        }
        Self { node, wheels }
    }

    fn pose_wheels(&mut self, vehicle: &Vehicle) {
        let centre_of_mass = vehicle.settings().centre_of_mass;
        for ((node, rest), wheel) in self.wheels.iter_mut().zip(vehicle.wheels()) {
            if node.is_instance_valid() {
                let hub = (centre_of_mass + wheel.position, wheel.rotation).to_engine();
                node.set_transform(Transform3D::new(hub.basis * *rest, hub.origin));
            }
        }
    }
}

/// The origin of each trailer of some `settings` in the vehicle's frame, when they stand in line.
pub fn trailer_origins(settings: &Settings) -> impl Iterator<Item = Vec3> {
    settings.trailers.iter().scan(settings.hitch, |hitch, trailer| {
        let origin = *hitch - trailer.coupling;
        *hitch = origin + trailer.hitch;
        Some(origin)
    })
}

fn node_of(id: Option<InstanceId>) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(id?).ok()
}

fn add_node(holder: &mut Gd<Node3D>, position: Vec3) -> Gd<Node3D> {
    let mut node = Node3D::new_alloc();
    node.set_position(position.to_engine());
    holder.add_child(&node);
    node
}
