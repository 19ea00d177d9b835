//! Volumes that say what has entered them and what has left.

use std::collections::BTreeSet;

use rapier3d::parry::query::{ShapeCastOptions, cast_shapes, intersection_test};
use rapier3d::prelude::*;
use trackbound::Error;
use trackbound::glam::Vec3;
use trackbound::host::{BodyId, Host};
use trackbound::scene::{Movement, Prop, Solid};
use trackbound::sim::Simulation;
use trackbound::vehicle::Body;

use trackbound_parry::shapes;

use crate::{RapierHost, Thing};

/// A vehicle or a loose prop has crossed the border of a [`Sensor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sensed {
    /// This has come in.
    Entered(Thing),
    /// This has gone out, or has been removed.
    Exited(Thing),
}

/// A volume that notices vehicles and loose props, even those that pass right through it within one tick.
///
/// It only looks, so it changes no hash and no recording.
#[doc(alias = "trigger", alias = "area")]
#[derive(Clone)]
pub struct Sensor {
    shape: SharedShape,
    pose: Pose,
    inside: BTreeSet<Thing>,
}

impl Sensor {
    /// A sensor with the shape and the pose of a `prop`.
    ///
    /// # Errors
    /// If the prop is wrong, or is not a box, a ball or a ramp.
    pub fn new(prop: &Prop) -> Result<Self, Error> {
        prop.check()?;
        let has_volume = matches!(prop.solid, Solid::Box(_) | Solid::Ball(_) | Solid::Ramp(_));
        let shape = shapes::solid(&prop.solid).filter(|_| has_volume);
        let shape = shape.ok_or_else(|| Error::invalid("a sensor is a box, a ball or a ramp").within("kind"))?;
        let pose = Pose::from_parts(prop.position, prop.rotation);
        Ok(Self { shape, pose, inside: BTreeSet::new() })
    }

    /// What was inside at the last [update](Self::update).
    pub fn inside(&self) -> impl Iterator<Item = Thing> {
        self.inside.iter().copied()
    }

    /// Looks at a simulation after a tick, and calls `report` for each crossing.
    pub fn update(&mut self, sim: &Simulation<RapierHost>, mut report: impl FnMut(Sensed)) {
        let host = sim.host();
        let racers = sim.racers().iter().map(|racer| {
            let shift = racer.body().position - racer.pose(0.0).0;
            (Thing::Racer(racer.id()), racer.body_id(), *racer.body(), shift)
        });
        let props = sim.prop_ids().iter().zip(sim.props());
        let loose_props = props.filter(|(_, (_, prop))| matches!(prop.movement, Movement::Free { .. }));
        let loose_props = loose_props.filter_map(|(&id, &(body_id, _))| {
            let body = host.read(body_id)?;
            Some((Thing::Prop(id), body_id, body, body.velocity * sim.dt() as f32))
        });

        let mut left = std::mem::take(&mut self.inside);
        for (thing, id, body, shift) in racers.chain(loose_props) {
            match self.meet(host, id, &body, shift) {
                Some(Meeting::Inside) => {
                    self.inside.insert(thing);
                    if !left.remove(&thing) {
                        report(Sensed::Entered(thing));
                    }
                }
                Some(Meeting::PassedThrough) if left.insert(thing) => report(Sensed::Entered(thing)),
                _ => {}
            }
        }
        for thing in left {
            report(Sensed::Exited(thing));
        }
    }

    /// How a `body` has met the sensor, in a tick that moved it by a `shift`.
    fn meet(&self, host: &RapierHost, id: BodyId, body: &Body, shift: Vec3) -> Option<Meeting> {
        let (shape, pose) = host.shape_at(id, body)?;
        let own = &*self.shape;
        let radius = |shape: &dyn Shape| {
            let sphere = shape.compute_local_bounding_sphere();
            sphere.center.length() + sphere.radius
        };
        if pose.translation.distance(self.pose.translation) > radius(own) + radius(shape) + shift.length() {
            return None;
        }
        if intersection_test(&self.pose, own, &pose, shape).ok()?.intersecting {
            return Some(Meeting::Inside);
        }
        let before = Pose::from_parts(pose.translation - shift, pose.rotation);
        let whole_tick = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = cast_shapes(&self.pose, Vec3::ZERO, own, &before, shift, shape, whole_tick).ok()??;
        (hit.time_of_impact > 0.0).then_some(Meeting::PassedThrough)
    }
}

enum Meeting {
    Inside,
    PassedThrough,
}
