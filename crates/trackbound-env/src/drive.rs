//! Lets an agent drive in a whole simulation, which can be recorded and reported.

use std::collections::BTreeMap;

use trackbound::check::check;
use trackbound::fleet::Fleet;
use trackbound::host::Host;
use trackbound::race::Driver;
use trackbound::scene::{Model, Scene};
use trackbound::sim::{RacerId, Simulation};
use trackbound::vehicle::Start;
use trackbound_tools::Error;
use trackbound_tools::run::{Finished, Goal, Outputs, Run};

use crate::{Columns, Course, Lineup, Options, RaceEnv};

/// The agent has the scene's only vehicle.
const AGENT: RacerId = RacerId(0);

/// What an environment's agent has learnt with: its observations and actions, and the environment's first vehicle.
#[derive(Clone, Debug)]
pub struct Agent {
    options: Options,
    lineup: Lineup,
    /// The first course, whose own vehicle the agent has if the lineup names none.
    home: Course,
}

impl RaceEnv {
    /// The environment's agent, for a [`Drive`].
    pub fn agent(&self) -> Agent {
        Agent { options: self.options.clone(), lineup: self.lineup.clone(), home: self.courses()[0].clone() }
    }
}

/// One run of a course's scene in a host, with an environment's observations and actions.
///
/// The vehicle starts where the scene says, among its props, and is put back if it is lost. The scene's other vehicles
/// are left out, since an agent cannot see them. The run has telemetry, a report, an animation and a recording.
pub struct Drive<H> {
    run: Run<H>,
    /// A fleet of one, which is never stepped. It is put where the real vehicle is, to be observed as in training.
    twin: Fleet,
    columns: Columns,
    options: Options,
}

impl<H: Host + Default> Drive<H> {
    /// Starts a run of a `course` to a `goal`, for an `agent`. The course need not be one that it has learnt on.
    ///
    /// # Errors
    /// If the vehicle cannot run on this course.
    pub fn new(agent: Agent, course: &Course, goal: Goal) -> Result<Self, Error> {
        goal.check()?;
        let Agent { options, lineup, home } = agent;
        let settings = lineup.settings(0, &home)?;
        let mut twin = course.fleet(&options)?;
        twin.add(&course.entrant(settings.clone()))?;

        let mut scene = Scene::clone(&course.scene);
        scene.vehicle.retain(|entry| matches!(entry.model(), Ok(Model::Vehicle(_))));
        scene.vehicle.truncate(1);
        for entry in &mut scene.vehicle {
            entry.name = Some("policy".to_owned());
            entry.base = Some(Model::Vehicle(settings.clone().into()));
            entry.set = BTreeMap::new();
            entry.driver = Some(Driver::Player);
            entry.respawn = Some(true);
            entry.twin = false;
        }
        let mut stage = scene.build()?;
        goal.set_race_length(&mut scene, &mut stage);

        let faults = check(&stage, H::default(), options.hz)?;
        let mut outputs = Outputs::default().with_telemetry(Vec::new()).with_report(faults);
        outputs.recording = true;
        outputs.animation = true;
        let run = Run::new(&scene, Simulation::new(H::default(), stage, options.hz)?, goal, outputs)?;
        Ok(Self { run, twin, columns: Columns::of(&options), options })
    }

    /// Whether the run has reached its goal, or the vehicle is getting nowhere.
    pub fn is_over(&self) -> bool {
        self.run.is_over()
    }

    /// What the agent sees now.
    ///
    /// # Errors
    /// If the vehicle has left the range of a world's coordinates.
    pub fn observe(&mut self) -> Result<Vec<f32>, Error> {
        let body = *self.run.sim().racers()[AGENT.0].body();
        self.twin.reset(0, &Start::Free(body))?;
        let mut observation = vec![0.0; self.columns.count()];
        self.columns.observe(&self.twin, &mut observation)?;
        Ok(observation)
    }

    /// Holds an `action` for one step.
    ///
    /// # Errors
    /// If it has not one number for each of the environment's controls.
    pub fn step(&mut self, action: &[f32]) -> Result<(), Error> {
        self.twin.control(&self.options.actions, action)?;
        self.run.set_controls(AGENT, self.twin.controls(0).unwrap_or_default());
        (0..self.options.ticks_per_step).try_for_each(|_| self.run.advance())
    }

    /// Runs whatever is left with the last action, and gives all that the run has made.
    ///
    /// # Errors
    /// If the run is too long for a recording.
    pub fn finish(self) -> Result<Finished<Vec<u8>>, Error> {
        self.run.finish()
    }
}
