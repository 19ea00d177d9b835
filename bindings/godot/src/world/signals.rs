//! The simulation's events as signals.

use godot::prelude::*;
use serde::Serialize;
use serde_json::Value;
use trackbound::coaster::TrainId;
use trackbound::sim::{Event, RacerId};
use trackbound::track::{Crossing, TrackId, ZoneId};
use trackbound::vehicle;

use super::{Member, State};
use crate::generated::{TRAIN_SIGNALS, VEHICLE_SIGNALS};
use crate::nodes::train::TrackboundTrain3D;

/// The signal that one kind of event is.
pub struct Signal {
    /// The type that the event is tagged with.
    pub event: &'static str,
    pub name: &'static str,
    /// The field of the event that each argument is made from.
    pub arguments: &'static [(&'static str, Kind)],
}

/// What one of an event's fields becomes.
#[derive(Clone, Copy)]
pub enum Kind {
    Flag,
    Integer,
    Number,
    Word,
    Vector,
    /// Another vehicle or train, of the kind that emits the signal.
    Other,
    Track,
    Section,
    Zone,
}

/// A signal that is yet to be emitted. Its node, or any among its arguments, may be freed before then.
pub struct Emission {
    node: InstanceId,
    signal: &'static str,
    arguments: Vec<Variant>,
}

impl Emission {
    pub fn emit(mut self) {
        for argument in &mut self.arguments {
            if argument.get_type() == VariantType::OBJECT && argument.try_to::<Gd<Object>>().is_err() {
                *argument = Variant::nil();
            }
        }
        if let Ok(mut node) = Gd::<Object>::try_from_instance_id(self.node) {
            node.emit_signal(self.signal, &self.arguments);
        }
    }
}

impl State {
    /// The signals of the tick that has just ended.
    pub(super) fn emissions(&self) -> Vec<Emission> {
        let mut emissions = Vec::new();
        for (id, event) in self.sim.events() {
            let Some(node) = self.vehicle_node(*id) else { continue };
            emissions.extend(self.emission(node.instance_id(), event, VEHICLE_SIGNALS));
            if !self.is_lap_of_honour(*id, event) {
                self.relay(&node.to_variant(), event, &mut emissions);
            }
        }
        for (id, event) in self.sim.ride().events() {
            emissions
                .extend(self.train_node(*id).and_then(|node| self.emission(node.instance_id(), event, TRAIN_SIGNALS)));
        }
        self.tell_races(&mut emissions);
        emissions
    }

    /// The emission of an `event` by a `node` that has these `signals`.
    pub fn emission(&self, node: InstanceId, event: &impl Serialize, signals: &[Signal]) -> Option<Emission> {
        let event = serde_json::to_value(event).ok()?;
        let signal = signals.iter().find(|signal| event["type"] == signal.event)?;
        let arguments =
            signal.arguments.iter().map(|&(field, kind)| self.argument(node, &event, field, kind)).collect();
        Some(Emission { node, signal: signal.name, arguments })
    }

    /// The argument that a `field` of an `emitter`'s `event` becomes.
    fn argument(&self, emitter: InstanceId, event: &Value, field: &str, kind: Kind) -> Variant {
        let value = &event[field];
        let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
        let index = |value: &Value| value.as_u64().map_or(usize::MAX, |index| index as usize);
        let node = |id: Option<InstanceId>| id.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok()).to_variant();
        match kind {
            Kind::Flag => (value == true).to_variant(),
            Kind::Integer => value.as_i64().unwrap_or_default().to_variant(),
            Kind::Number => number(value).to_variant(),
            Kind::Word => value.as_str().unwrap_or_default().to_variant(),
            Kind::Vector => Vector3::from_array([0, 1, 2].map(|axis| number(&value[axis]) as f32)).to_variant(),
            Kind::Other if Gd::<TrackboundTrain3D>::try_from_instance_id(emitter).is_ok() => {
                self.train_node(TrainId(index(value))).to_variant()
            }
            Kind::Other => self.vehicle_node(RacerId(index(value))).to_variant(),
            Kind::Track => node(self.tracks.owner(TrackId(index(value)))),
            Kind::Section => node(self.tracks.section_node(index(value))),
            Kind::Zone => node(
                self.tracks.zone_node(ZoneId { track: TrackId(index(&event["track"])), index: index(&event["index"]) }),
            ),
        }
    }

    /// Whether an `event` is a lap that the racer with this `id` has driven after it finished, which is no part of the race.
    fn is_lap_of_honour(&self, id: RacerId, event: &Event) -> bool {
        let laps = self.sim.racer(id).and_then(|racer| racer.timing()).map(|timing| timing.laps());
        matches!(event, Event::Lap { .. }) && self.sim.rules().laps.is_some_and(|most| laps > Some(most))
    }

    /// Has the zone or the races that a `vehicle`'s `event` concerns tell of it too.
    fn relay(&self, vehicle: &Variant, event: &Event, emissions: &mut Vec<Emission>) {
        let (signal, zone, time) = match *event {
            Event::Vehicle(vehicle::Event::Zone(Crossing::Entered(zone))) => ("vehicle_entered", Some(zone), None),
            Event::Vehicle(vehicle::Event::Zone(Crossing::Exited(zone))) => ("vehicle_exited", Some(zone), None),
            Event::Lap { time, .. } => ("lap_completed", None, Some(time)),
            Event::Finish { time, .. } => ("vehicle_finished", None, Some(time)),
            _ => return,
        };
        let arguments: Vec<Variant> = [vehicle.clone()].into_iter().chain(time.map(Variant::from)).collect();
        let nodes: Vec<InstanceId> = match zone {
            Some(zone) => self.tracks.zone_node(zone).into_iter().collect(),
            None => self.races.iter().filter_map(Member::get).map(Gd::instance_id).collect(),
        };
        emissions.extend(nodes.into_iter().map(|node| Emission { node, signal, arguments: arguments.clone() }));
    }

    /// Has each race tell of its start or its end, if that was in this tick.
    fn tell_races(&self, emissions: &mut Vec<Emission>) {
        for race in self.races.iter().filter_map(Member::get) {
            let signal = race.clone().bind_mut().follow(&self.sim);
            emissions.extend(signal.map(|signal| Emission { node: race.instance_id(), signal, arguments: Vec::new() }));
        }
    }
}
