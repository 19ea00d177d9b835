//! The looks of vehicles and trains.

use bevy::prelude::*;
use trackbound::vehicle::Settings;
use trackbound::view::{Colour, Material, hull_mesh, jet_mesh, jet_stretch, train_car_mesh_for, wheel_mesh};

use super::mesh::{flat, linear};
use super::painter::Painter;
use crate::parts::{Cars, Chassis, Part, PartReadout, TowedBy};

/// The colour of a vehicle's or a train's generated look. Without it, each gets one in turn.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[type_path = "bevy_trackbound::render"]
pub struct Livery(pub Color);

/// The entities with a `C` that need a new look.
type Outdated<'w, 's, C> =
    Query<'w, 's, (Entity, &'static C, Option<&'static Livery>, &'static Children), Or<(Changed<C>, Changed<Livery>)>>;

/// An entity's `own` colour. If it has none, it is given the livery of the `next_index`, and keeps that.
fn colour_of(painter: &mut Painter, entity: Entity, own: Option<&Livery>, next_index: &mut usize) -> Colour {
    if let Some(Livery(colour)) = own {
        return Colour(colour.to_linear().to_f32_array_no_alpha());
    }
    let colour = Colour::livery(*next_index);
    *next_index += 1;
    painter.commands.entity(entity).try_insert(Livery(linear(colour).into()));
    colour
}

/// Gives each trailer that has no livery that of its tractor.
pub(super) fn paint_trailers(
    mut commands: Commands,
    trailers: Query<(Entity, &TowedBy), Without<Livery>>,
    liveries: Query<&Livery>,
) {
    for (entity, &TowedBy(tractor)) in &trailers {
        if let Ok(&livery) = liveries.get(tractor) {
            commands.entity(entity).try_insert(livery);
        }
    }
}

/// The mesh of a thruster's jet.
#[derive(Component)]
pub(super) struct Jet;

pub(super) fn draw_vehicles(
    mut painter: Painter,
    vehicles: Outdated<Chassis>,
    parts: Query<(Entity, &Part)>,
    mut next_livery: Local<usize>,
) {
    for (entity, Chassis { settings, is_ghost, is_trailer }, livery, children) in &vehicles {
        if *is_trailer && livery.is_none() {
            // It is drawn once it has its tractor's livery.
            continue;
        }
        let colour = colour_of(&mut painter, entity, livery, &mut next_livery);
        let is_wanted = painter.clear(entity);
        for (child, part) in parts.iter_many(children) {
            if !painter.clear(child) || !is_wanted {
                continue;
            }
            match *part {
                Part::Hull => painter.add_look(child, hull_mesh(settings, colour), *is_ghost),
                Part::Wheel(index) if index < settings.wheels.len() => {
                    painter.add_look(child, wheel_mesh(settings.wheels[index].radius), *is_ghost);
                }
                Part::Thruster(_) if !is_ghost => add_jet(&mut painter, child, settings),
                _ => {}
            }
        }
    }
}

fn add_jet(painter: &mut Painter, thruster: Entity, settings: &Settings) {
    if let Some(jet) = painter.add_mesh(thruster, flat(jet_mesh(settings)), Material::Translucent) {
        painter.commands.entity(jet).insert(Jet);
    }
}

/// Makes each jet longer as its thruster pushes harder.
pub(super) fn stretch_jets(
    mut jets: Query<(&ChildOf, &mut Transform), With<Jet>>,
    thrusters: Query<(&PartReadout, &ChildOf)>,
    vehicles: Query<&Chassis>,
) {
    for (thruster, mut transform) in &mut jets {
        if let Ok((readout, vehicle)) = thrusters.get(thruster.parent())
            && let Ok(chassis) = vehicles.get(vehicle.parent())
        {
            transform.scale.y = jet_stretch(&chassis.settings, readout.force);
        }
    }
}

pub(super) fn draw_trains(
    mut painter: Painter,
    trains: Outdated<Cars>,
    parts: Query<(Entity, &Part)>,
    mut next_livery: Local<usize>,
) {
    for (entity, cars, livery, children) in &trains {
        // The first livery is red, and a train must stand out from its red rails.
        *next_livery = (*next_livery).max(1);
        let colour = colour_of(&mut painter, entity, livery, &mut next_livery);
        let is_wanted = painter.clear(entity);
        for (child, part) in parts.iter_many(children) {
            if painter.clear(child)
                && is_wanted
                && let Part::Car(index) = *part
            {
                painter.add_look(
                    child,
                    train_car_mesh_for(cars.heartline, &cars.settings, index, colour),
                    cars.is_ghost,
                );
            }
        }
    }
}
