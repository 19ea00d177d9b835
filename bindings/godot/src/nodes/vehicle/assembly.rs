//! A vehicle's settings, from its preset, its resource and its children.

use godot::prelude::*;
use trackbound::glam::Vec3;
use trackbound::vehicle::{Settings, Thruster, Vehicle, Wheel};
use trackbound::{Error, Value};

use super::own_shapes::OwnShapes;
use super::parts::{TrackboundThruster3D, TrackboundTrailer3D, TrackboundWheel3D};
use crate::convert::ToCore;
use crate::nodes::children_of;
use crate::resources::settings::TrackboundSettings;
use crate::resources::tuning::Table;

/// A vehicle's settings before its children have had their say.
pub struct Recipe {
    settings: Settings,
    /// What the vehicle's resource has changed of its preset. The children leave that as it is.
    changes: Table,
}

/// A vehicle's settings, with the nodes of its parts.
#[derive(Clone, PartialEq)]
pub struct Assembly {
    pub settings: Settings,
    /// Whether the vehicle's own collision shapes are its hull.
    pub has_own_shapes: bool,
    pub shapes: OwnShapes,
    /// The vehicle itself, and then each trailer that has a node.
    pub units: Vec<Unit>,
    pub thrusters: Vec<InstanceId>,
}

/// The nodes of a vehicle or of one trailer.
#[derive(Clone, PartialEq)]
pub struct Unit {
    pub node: InstanceId,
    /// Whether the game has given the hull a mesh.
    pub has_mesh: bool,
    /// Each wheel's node, and whether the game has given that a mesh.
    pub wheels: Vec<(InstanceId, bool)>,
}

impl Unit {
    fn of(node: &Gd<Node3D>) -> Self {
        let wheels = children_of::<TrackboundWheel3D>(node);
        let wheels = wheels.iter().map(|wheel| (wheel.instance_id(), has_mesh(wheel))).collect();
        Self { node: node.instance_id(), has_mesh: has_mesh(node), wheels }
    }
}

impl Recipe {
    /// The recipe of a `resource`, or else of a `preset`.
    pub fn of(preset: &GString, resource: Option<&Gd<TrackboundSettings>>) -> Result<Self, Error> {
        let Some(resource) = resource.map(Gd::bind) else {
            let settings = Settings::preset(&preset.to_string()).map_err(|error| error.within("preset"))?;
            return Ok(Self { settings, changes: Table::new() });
        };
        let settings = resource.build().map_err(|error| error.within("settings"))?;
        Ok(Self { settings, changes: resource.tuning.changes.clone() })
    }

    /// The recipe's mass, in kg.
    pub fn mass(&self) -> f32 {
        self.settings.mass
    }

    /// Gives the recipe another `mass`, in kg.
    pub fn with_mass(mut self, mass: f32) -> Self {
        self.settings.mass = mass;
        self
    }

    /// Whether the resource has changed the setting that has this `key`, or any part of it.
    fn has_changed(&self, key: &str) -> bool {
        self.changes.keys().any(|changed| changed.starts_with(key) || key.starts_with(&format!("{changed}.")))
    }

    /// Lays the children of a `vehicle`'s node over the recipe.
    pub fn assemble(mut self, vehicle: &Gd<Node3D>) -> Result<Assembly, Error> {
        let thrusters = children_of::<TrackboundThruster3D>(vehicle);
        let trailers = children_of::<TrackboundTrailer3D>(vehicle);
        let old_footing = footing(&self.settings.wheels);
        self.place_parts(vehicle, &thrusters, &trailers);
        self.tune_parts(vehicle, &trailers)?;
        if let Some((old, new)) = old_footing.zip(footing(&self.settings.wheels)) {
            self.shift_body(new - old);
        }
        let shapes = OwnShapes::of(vehicle);
        let has_own_shapes = self.fit_hull(&shapes);
        Vehicle::new(self.settings.clone())?;

        let of_trailers = trailers.iter().map(|trailer| Unit::of(&trailer.clone().upcast()));
        Ok(Assembly {
            settings: self.settings,
            has_own_shapes,
            shapes,
            units: [Unit::of(vehicle)].into_iter().chain(of_trailers).collect(),
            thrusters: thrusters.iter().map(Gd::instance_id).collect(),
        })
    }

    /// Replaces each kind of part that a `vehicle` has nodes for.
    fn place_parts(
        &mut self,
        vehicle: &Node,
        thrusters: &[Gd<TrackboundThruster3D>],
        trailers: &[Gd<TrackboundTrailer3D>],
    ) {
        fit_wheels(&mut self.settings.wheels, &children_of(vehicle));
        if !thrusters.is_empty() {
            let thruster =
                |node: &Gd<TrackboundThruster3D>| Thruster::default().with_position(node.get_position().to_core());
            self.settings.thrusters = thrusters.iter().map(thruster).collect();
        }
        if !trailers.is_empty() {
            let last = self.settings.trailers.last().cloned().unwrap_or_default();
            self.settings.trailers.resize(trailers.len(), last);
        }
        for (trailer, node) in self.settings.trailers.iter_mut().zip(trailers) {
            fit_wheels(&mut trailer.wheels, &children_of(node));
        }
    }

    /// Tells each of a `vehicle`'s wheels and `trailers` its defaults, and makes the changes that it has to those.
    fn tune_parts(&mut self, vehicle: &Gd<Node3D>, trailers: &[Gd<TrackboundTrailer3D>]) -> Result<(), Error> {
        let defaults = self.settings.list();
        let mut changes = Table::new();
        let tune_wheels = |changes: &mut Table, unit: usize, node: &Node, prefix: &str| {
            for (index, mut wheel) in children_of::<TrackboundWheel3D>(node).into_iter().enumerate() {
                let mut wheel = wheel.bind_mut();
                wheel.mount = Some((vehicle.instance_id(), unit, index));
                changes.extend(wheel.take_defaults(&defaults, &format!("{prefix}wheels.{index}.")));
            }
        };
        tune_wheels(&mut changes, 0, vehicle, "");
        for (index, trailer) in trailers.iter().enumerate() {
            let prefix = format!("trailers.{index}.");
            changes.extend(trailer.clone().bind_mut().take_defaults(&defaults, &prefix));
            tune_wheels(&mut changes, 1 + index, trailer, &prefix);
        }
        self.settings.set("", Value::Table(changes))
    }

    /// Moves the points of the body by a `shift`, so that they keep their places over wheels that have moved by that.
    fn shift_body(&mut self, shift: Vec3) {
        let shift_of = |key| if self.has_changed(key) { Vec3::ZERO } else { shift };
        let [centre_of_mass, hull, feet, hitch] = ["centre_of_mass", "hull.centre", "feet", "hitch"].map(shift_of);
        self.settings.centre_of_mass += centre_of_mass;
        self.settings.hull.centre += hull;
        self.settings.feet += feet;
        self.settings.hitch += hitch;
    }

    /// Makes the hull the box round a vehicle's own collision `shapes`, and says whether it did.
    fn fit_hull(&mut self, shapes: &OwnShapes) -> bool {
        let Some(bounds) = shapes.bounds.filter(|_| !self.has_changed("hull.size") && !self.has_changed("hull.points"))
        else {
            return false;
        };
        self.settings.hull.size = bounds.size.to_core();
        self.settings.hull.centre = bounds.center().to_core();
        self.settings.hull.points = Default::default();
        true
    }
}

/// The point on the ground under the middle of some `wheels`.
fn footing(wheels: &[Wheel]) -> Option<Vec3> {
    let sum: Vec3 = wheels.iter().map(|wheel| wheel.position - Vec3::Y * wheel.radius).sum();
    (!wheels.is_empty()).then(|| sum / wheels.len() as f32)
}

/// Replaces some `wheels` by those of their `nodes`, if there are any. Each starts as the old one that stood most like it,
/// so a front wheel steers.
fn fit_wheels(wheels: &mut Vec<Wheel>, nodes: &[Gd<TrackboundWheel3D>]) {
    if nodes.is_empty() {
        return;
    }
    let positions: Vec<Vec3> = nodes.iter().map(|node| node.bind().rest().origin.to_core()).collect();
    let old_places = in_layout(&wheels.iter().map(|wheel| wheel.position).collect::<Vec<_>>());
    let fitted = |(position, place): (&Vec3, Vec3)| {
        let distance = |index: &usize| old_places[*index].distance_squared(place);
        let like = (0..wheels.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        like.map_or_else(Wheel::default, |index| wheels[index].clone()).with_position(*position)
    };
    *wheels = positions.iter().zip(in_layout(&positions)).map(fitted).collect();
}

/// Where each of some `positions` is among them all, as seen from above. Each axis runs from −1 to 1.
fn in_layout(positions: &[Vec3]) -> Vec<Vec3> {
    /// Positions that differ by less than this many metres are in line.
    const IN_LINE: f32 = 0.01;

    let least = positions.iter().fold(Vec3::MAX, |least, position| least.min(*position));
    let most = positions.iter().fold(Vec3::MIN, |most, position| most.max(*position));
    let half = (0.5 * (most - least)).max(Vec3::splat(IN_LINE));
    positions.iter().map(|&position| ((position - least.midpoint(most)) / half).with_y(0.0)).collect()
}

/// Whether the game has put a mesh under a `node`, other than on one of its parts.
fn has_mesh(node: &Node) -> bool {
    node.get_children().iter_shared().any(|child| {
        let is = |class: &str| child.is_class(class);
        let is_part = is("TrackboundWheel3D") || is("TrackboundThruster3D") || is("TrackboundTrailer3D");
        is("MeshInstance3D") || is("CSGShape3D") || !is_part && has_mesh(&child)
    })
}
