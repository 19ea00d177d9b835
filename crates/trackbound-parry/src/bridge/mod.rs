//! Runs a simulation beside an engine that a game owns.

mod answers;
mod command;
mod engine;
mod ledger;
mod survey;

use std::cell::RefCell;
use std::fmt;

use fnv::FnvHashMap;
use parry3d::math::Pose;
use trackbound::Error;
use trackbound::glam::Vec3;
use trackbound::host::{BodyId, BufferedHost, HullContacts, Knock};
use trackbound::scene::Stage;
use trackbound::sim::{Simulation, Snapshot};
use trackbound::vehicle::Body;

use crate::queries::HullSweep;
use answers::Answers;
pub use command::{BodyDefinition, Command, Role};
pub use engine::{Collider, Contact, Dynamics, Engine, Mobility};
use ledger::Ledger;
use survey::Survey;

/// A simulation whose bodies are in an engine that a game owns. A tick goes like this:
///
/// 1. Obey the [commands](Self::commands).
/// 2. Call [`begin_tick`](Self::begin_tick), and obey the commands.
/// 3. Step the engine by the simulation's [`dt`](Simulation::dt).
/// 4. Call [`end_tick`](Self::end_tick), and obey the commands.
pub struct Bridge {
    sim: Simulation<BufferedHost>,
    ledger: Ledger,
    survey: Survey,
    /// Whether a tick has begun, and has yet to end.
    is_under_way: bool,
    /// The engine's bodies, while they are copied in.
    bodies: FnvHashMap<BodyId, Body>,
    /// What touches each vehicle, while that is copied in.
    contacts: FnvHashMap<BodyId, HullContacts>,
}

/// A [`Bridge`] between two ticks. It has none of the game's own bodies.
pub struct BridgeSnapshot {
    sim: Snapshot<BufferedHost>,
    ledger: Ledger,
}

/// Why a [`Bridge`] cannot do something just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutOfOrder {
    /// Some commands have not been taken.
    CommandsWait,
    /// A tick has begun, and has not ended.
    TickUnderWay,
    /// No tick has begun.
    NoTick,
}

impl fmt::Display for OutOfOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CommandsWait => "the engine has commands to take and obey first",
            Self::TickUnderWay => "a tick has begun, and must be ended first",
            Self::NoTick => "no tick has begun",
        })
    }
}

impl std::error::Error for OutOfOrder {}

impl Bridge {
    /// Starts a `stage`, to run at `hz` ticks a second.
    ///
    /// # Errors
    /// As for [`Simulation::new`].
    pub fn new(stage: Stage, hz: f64) -> Result<Self, Error> {
        Ok(Self {
            sim: Simulation::new(BufferedHost::new(), stage, hz)?,
            ledger: Ledger::default(),
            survey: Survey::default(),
            is_under_way: false,
            bodies: FnvHashMap::default(),
            contacts: FnvHashMap::default(),
        })
    }

    /// The simulation.
    pub fn sim(&self) -> &Simulation<BufferedHost> {
        &self.sim
    }

    /// The simulation, to change. While a tick is [under way](Self::check_between_ticks), only controls may be set.
    pub fn sim_mut(&mut self) -> &mut Simulation<BufferedHost> {
        &mut self.sim
    }

    /// Refuses while a tick is under way.
    ///
    /// # Errors
    /// If a tick has begun, and has not ended.
    pub fn check_between_ticks(&self) -> Result<(), OutOfOrder> {
        if self.is_under_way { Err(OutOfOrder::TickUnderWay) } else { Ok(()) }
    }

    /// The commands that the engine has yet to obey. Take them all out of the list.
    pub fn commands(&mut self) -> &mut Vec<Command> {
        self.follow_sim(!self.is_under_way);
        &mut self.ledger.commands
    }

    /// Runs the part of a tick that comes before the `engine`'s step.
    ///
    /// `bodies` has each vehicle and each prop that can move, as the engine now has it. That is how a game's own pushes reach
    /// a vehicle. One that is left out, or that is not [sound](Body::is_sound), is put where the simulation would have it.
    ///
    /// # Errors
    /// If a tick is under way, or commands wait. Nothing is then changed.
    pub fn begin_tick(
        &mut self,
        engine: &impl Engine,
        bodies: impl IntoIterator<Item = (BodyId, Body)>,
    ) -> Result<(), OutOfOrder> {
        self.check_between_ticks()?;
        self.check_obeyed()?;
        self.read_bodies(bodies);
        self.sim.begin_tick_with(&Answers { engine, ledger: &self.ledger, survey: RefCell::new(&mut self.survey) });
        self.hold_back_hulls(engine);
        self.survey.clear();
        self.is_under_way = true;
        Ok(())
    }

    /// Runs the part of a tick that comes after the `engine`'s step, which has left these `bodies` and found these `contacts`.
    ///
    /// # Errors
    /// If no tick is under way, or commands wait. Nothing is then changed.
    pub fn end_tick(
        &mut self,
        engine: &impl Engine,
        bodies: impl IntoIterator<Item = (BodyId, Body)>,
        contacts: impl IntoIterator<Item = Contact>,
    ) -> Result<(), OutOfOrder> {
        if !self.is_under_way {
            return Err(OutOfOrder::NoTick);
        }
        self.check_obeyed()?;
        self.read_bodies(bodies);
        self.read_contacts(contacts);
        self.sim.end_tick_with(&Answers { engine, ledger: &self.ledger, survey: RefCell::new(&mut self.survey) });
        self.survey.clear();
        self.follow_sim(false);
        self.is_under_way = false;
        Ok(())
    }

    /// A copy of the simulation as it is now, to [restore](Self::restore) later.
    ///
    /// # Errors
    /// If a tick is under way.
    pub fn snapshot(&mut self) -> Result<BridgeSnapshot, OutOfOrder> {
        self.check_between_ticks()?;
        self.commands();
        let mut ledger = self.ledger.clone();
        ledger.commands.clear();
        Ok(BridgeSnapshot { sim: self.sim.snapshot(), ledger })
    }

    /// Goes back, or on, to a `snapshot`. The commands then put the simulation's bodies back. The game must roll back its own.
    ///
    /// # Errors
    /// If a tick is under way.
    pub fn restore(&mut self, snapshot: &BridgeSnapshot) -> Result<(), OutOfOrder> {
        self.check_between_ticks()?;
        self.commands();
        self.sim.restore(&snapshot.sim);
        self.ledger.restore(&snapshot.ledger);
        Ok(())
    }

    fn follow_sim(&mut self, is_by_game: bool) {
        let dt = self.sim.dt() as f32;
        self.ledger.follow(self.sim.host_mut(), dt, is_by_game);
    }

    fn check_obeyed(&mut self) -> Result<(), OutOfOrder> {
        if self.commands().is_empty() { Ok(()) } else { Err(OutOfOrder::CommandsWait) }
    }

    /// Copies the engine's `bodies` in. One that can move and is not among them goes on as if nothing had touched it.
    fn read_bodies(&mut self, bodies: impl IntoIterator<Item = (BodyId, Body)>) {
        self.bodies.clear();
        self.bodies.extend(bodies.into_iter().filter(|(_, body)| body.is_sound()));
        let seconds = if self.is_under_way { self.sim.dt() as f32 } else { 0.0 };
        self.sim.host_mut().read_bodies(|id, _| {
            let entry = self.ledger.entries.get_mut(&id.0)?;
            if let Some(&body) = self.bodies.get(&id) {
                return Some(entry.read(body));
            }
            if entry.definition.mobility == Mobility::Fixed {
                return None;
            }
            let body = entry.body.advanced(seconds);
            self.ledger.commands.extend([Command::Place(id, body), Command::Move(id, body)]);
            Some(entry.read(body))
        });
    }

    fn read_contacts(&mut self, contacts: impl IntoIterator<Item = Contact>) {
        self.contacts.clear();
        for Contact { body, other_mobility, normal } in contacts {
            let knock = (other_mobility == Mobility::Dynamic).then_some(Knock::Loose);
            self.contacts.entry(body).or_default().add(normal, knock, self.sim.gravity());
        }
        self.sim.host_mut().read_hull_contacts(|id| self.contacts.get(&id).copied().unwrap_or_default());
    }

    /// Finds the velocity by which to hold back each hull that would go deep into something in the engine's step.
    fn hold_back_hulls(&mut self, engine: &impl Engine) {
        let dt = self.sim.dt() as f32;
        for (id, copy) in self.sim.host().bodies() {
            let vehicle = self.ledger.entries.get(&id.0).filter(|entry| entry.definition.role == Role::Vehicle);
            let Some((entry, hull)) = vehicle.and_then(|entry| Some((entry, entry.shape.solid.as_ref()?))) else {
                continue;
            };
            let Body { position, rotation, velocity, .. } = copy.body;
            let pose = Pose::from_parts(position + rotation * entry.definition.offset, rotation);
            let mut sweep = HullSweep::new(hull, pose, velocity, dt);
            let bounds = sweep.bounds();
            let answer = self.survey.ask(engine, &self.ledger, id, &bounds);
            for listed in self.survey.within(answer, bounds) {
                let is_met = match listed.collider.mobility {
                    Mobility::Fixed if listed.is_track => copy.filter.track_mesh,
                    Mobility::Fixed => !copy.filter.skips_scenery,
                    _ => true,
                };
                if let Some(solid) = listed.shape.solid.as_ref().filter(|_| is_met) {
                    sweep.meet(solid, &listed.pose, listed.collider.dynamics.velocity_at(listed.pose.translation));
                }
            }
            let held_back = sweep.held_back();
            if held_back != Vec3::ZERO {
                self.ledger.entries.entry(id.0).and_modify(|entry| entry.held_back = held_back);
            }
        }
    }
}
