//! A race: the grid, the countdown, the laps and the standings.

use godot::classes::Marker3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use trackbound::Error;
use trackbound::race::{Gate, Route, Rules};
use trackbound::track::{Kind, TrackId};

use super::children_of;
use super::vehicle::TrackboundVehicle3D;
use crate::convert::ToCore;
use crate::log;
use crate::world::{Arrival, Membership, Sim, State};

/// How far a race has got.
#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    /// The race is to start at the next tick.
    Asked,
    CountingDown,
    Running,
}

/// A race among all the vehicles of its world. It lines them up, counts down, and keeps their laps and their standings.
///
/// Laps are counted along a road or a guide. If the node has `Marker3D` children, those are gates to pass in order, towards
/// their −Z. The last one is the finish.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TrackboundRace3D {
    /// The road or the guide to race along. With none, it is the first in the world.
    #[export(node_path = ("TrackboundTrack3D", "TrackboundScene3D"))]
    track: NodePath,
    /// How many laps finish the race. With 0, it has no end.
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    #[init(val = 3)]
    laps: u32,
    /// How long the vehicles are held before the start.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = 3.0)]
    countdown: f64,
    /// Whether the race starts by itself, at the first tick.
    #[export]
    #[init(val = true)]
    autostart: bool,
    /// Whether the vehicles are put on a grid behind the line, in the order in which they entered the tree.
    #[export]
    #[init(val = true)]
    grid: bool,
    /// How far along the track the line is. With 0, that of an open road is just ahead of the grid.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "m"))]
    line: f64,
    /// How far along the track each sector but the last ends, in metres.
    #[export]
    sectors: PackedFloat64Array,
    /// The radius of each gate.
    #[export(range = (0.1, 50.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 10.0)]
    gate_radius: f64,
    /// Whether a vehicle may leave out part of the track between two gates, or else between the ends of two sectors.
    #[export]
    #[init(val = Rules::default().short_cuts)]
    short_cuts: bool,

    phase: Phase,
    membership: Option<Membership>,
    base: Base<Node3D>,
}

#[godot_api]
impl TrackboundRace3D {
    /// The countdown is over.
    #[signal]
    fn started();

    /// A `vehicle` finished a lap, in a `time` in seconds.
    #[signal]
    fn lap_completed(vehicle: Gd<Node3D>, time: f64);

    /// A `vehicle` finished the race, a `time` in seconds after the start.
    #[signal]
    fn vehicle_finished(vehicle: Gd<Node3D>, time: f64);

    /// Every vehicle has finished.
    #[signal]
    fn finished();

    /// Starts the race at the next tick, or starts it again.
    #[func]
    fn start(&mut self) {
        self.phase = Phase::Asked;
    }

    /// Returns the seconds until the vehicles are let go, or 0.
    #[func]
    fn get_countdown_left(&self) -> f64 {
        if self.phase == Phase::Asked { self.countdown } else { self.read(|state| state.sim.countdown()) }
    }

    /// Returns the seconds since the vehicles were let go, or 0 until then.
    #[func]
    fn get_race_time(&self) -> f64 {
        if self.phase == Phase::Asked { 0.0 } else { self.read(|state| state.sim.race_time()) }
    }

    /// Returns the vehicles, from first to last.
    #[func]
    fn get_standings(&self) -> Array<Gd<TrackboundVehicle3D>> {
        self.read(|state| state.sim.standings().into_iter().filter_map(|id| state.vehicle_node(id)).collect())
    }
}

#[godot_api]
impl INode3D for TrackboundRace3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.membership = Membership::join(&self.to_gd().upcast(), Arrival::Race(self.to_gd()));
            }
            Node3DNotification::READY if self.autostart => self.start(),
            Node3DNotification::EXIT_TREE => self.membership = None,
            _ => {}
        }
    }
}

impl TrackboundRace3D {
    fn read<T: Default>(&self, question: impl FnOnce(&State) -> T) -> T {
        self.membership
            .as_ref()
            .and_then(|membership| membership.read(|state| Some(question(state))))
            .unwrap_or_default()
    }

    /// Follows a `sim` through a tick, and names the signal if the race has started or ended in that.
    pub fn follow(&mut self, sim: &Sim) -> Option<&'static str> {
        let (phase, signal) = match self.phase {
            Phase::CountingDown if sim.countdown() == 0.0 => (Phase::Running, "started"),
            Phase::Running if sim.is_race_over() => (Phase::Idle, "finished"),
            _ => return None,
        };
        self.phase = phase;
        Some(signal)
    }

    fn rules(&self) -> Rules {
        let gate = |marker: Gd<Marker3D>| {
            let transform = marker.get_global_transform();
            Gate::new(
                transform.origin.to_core().as_dvec3(),
                -transform.basis.col_c().to_core().as_dvec3(),
                self.gate_radius,
            )
        };
        let gates: Vec<Gate> = children_of(&self.base()).into_iter().map(gate).collect();
        let mut rules = Rules::default().with_countdown(self.countdown).with_sectors(self.sectors.to_vec());
        rules.laps = (self.laps > 0).then_some(self.laps);
        rules.line = (self.line != 0.0).then_some(self.line);
        rules.with_gates(gates).with_short_cuts(self.short_cuts)
    }

    /// The route of the race, if there is a road.
    fn route(&self, state: &State) -> Result<Option<Route>, Error> {
        let tracks = state.sim.tracks();
        let id = if self.track.is_empty() {
            tracks.tracks().iter().position(|track| track.kind().is_driven()).map(TrackId)
        } else {
            let missing = || Error::invalid(format!("there is no node at {}", self.track)).within("track");
            Some(state.tracks.first_of(
                self.base().get_node_or_null(&self.track).ok_or_else(missing)?.instance_id(),
                Kind::is_driven,
            )?)
        };
        Ok(id.and_then(|id| Some(Route::along(id, tracks.get(id)?))))
    }

    fn begin(&self, state: &mut State) -> Result<(), Error> {
        let mut rules = self.rules();
        let route = self.route(state)?;
        let sim = &mut state.sim;
        if let Some(route) = route {
            if self.grid {
                return sim.start_from_grid(&route, rules);
            }
            rules.line = Some(self.line);
            for id in sim.racers().iter().map(|racer| racer.id()).collect::<Vec<_>>() {
                sim.set_route(id, Some(route.clone()))?;
            }
        } else if rules.gates.is_empty() {
            return Err(Error::invalid("a race needs a road, a guide or gates"));
        }
        sim.set_rules(rules)
    }
}

/// Starts a `race` in a world, if that has been asked for.
pub fn start_if_asked(mut race: Gd<TrackboundRace3D>, state: &mut State) {
    if race.bind().phase == Phase::Asked {
        let outcome = race.bind().begin(state);
        let has_begun = log::report(&race.clone().upcast(), outcome).is_some();
        race.bind_mut().phase = if has_begun { Phase::CountingDown } else { Phase::Idle };
    }
}
