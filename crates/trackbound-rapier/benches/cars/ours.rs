//! The car in Trackbound: hosted in Rapier, and in a fleet.

use trackbound::Error;
use trackbound::fleet::{Control, Fleet, Options, Reading};
use trackbound::glam::Vec3;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Level, Prop, Solid, Stage};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Kind, Network};
use trackbound::vehicle::{Controls, Settings};
use trackbound_rapier::RapierHost;

use crate::course::{HZ, SPEED, circuit, spread_out, start};
use crate::heat::{Heat, LOOK_AHEAD, Pursuer, Runner, WHEELBASE, pursue};
use crate::timing::nanoseconds;
use crate::world::{BOX_SIZE, FIELD_SIZE, Scenery};

/// Our steering is a share of what the tyres can give, and the pursuer's is an angle.
fn per_radian(car: &Settings) -> f32 {
    1.0 / (WHEELBASE * car.steering.cornering / (SPEED * SPEED) + car.steering.slip)
}

fn entrants(heat: &Heat, count: usize, settings: &Settings, driver: Driver) -> impl Iterator<Item = Entrant> {
    let is_ghost = !heat.world.is_solid;
    let entrant =
        move |distance| Entrant::new(settings.clone(), start(distance)).with_driver(driver).with_ghost(is_ghost);
    spread_out(&heat.track, count).map(entrant)
}

/// The world of a `heat`, with no vehicles.
fn stage(heat: &Heat) -> Result<Stage, Error> {
    let Scenery { plane, field, boxes } = &heat.scenery;
    let mut props: Vec<Prop> =
        boxes.iter().map(|&(at, rotation)| Prop::new(Solid::Box(BOX_SIZE), at).with_rotation(rotation)).collect();
    props.extend(plane.map(|height| Prop::new(Solid::Plane, Vec3::Y * height)));
    if !field.is_empty() {
        props.push(Prop::new(Solid::HeightField(FIELD_SIZE, field.clone()), Vec3::ZERO));
    }
    if heat.world.is_mesh {
        props.push(Prop::new(Level::from_mesh(&heat.mesh)?.into(), Vec3::ZERO));
    }
    let track = circuit(if heat.world.is_mesh { Kind::Guide } else { Kind::Road })?;
    Ok(props.into_iter().fold(Stage::new(Network::new([track])), Stage::with_prop))
}

pub struct Hosted<'a> {
    heat: &'a Heat,
    sim: Simulation<RapierHost>,
    /// There are none under the automatic driver.
    pursuers: Vec<Pursuer>,
}

impl<'a> Hosted<'a> {
    pub fn new(heat: &'a Heat, count: usize, settings: &Settings, driver: Driver) -> Result<Self, Error> {
        let stage = entrants(heat, count, settings, driver).fold(stage(heat)?, Stage::with_entrant);
        let pursuers = spread_out(&heat.track, count).filter(|_| driver == Driver::Player).map(|at| heat.start(at).2);
        Ok(Self { heat, sim: Simulation::new(RapierHost::new(), stage, HZ)?, pursuers: pursuers.collect() })
    }

    fn tick(&mut self) {
        let per_radian = per_radian(&self.heat.car);
        for (index, pursuer) in self.pursuers.iter_mut().enumerate() {
            let body = self.sim.racers()[index].body();
            let (angle, pedal) = pursuer.drive(&self.heat.line, (body.position, body.rotation), body.velocity.length());
            self.sim
                .set_controls(RacerId(index), Controls::default().with_steer(angle * per_radian).with_throttle(pedal));
        }
        self.sim.tick();
    }
}

impl Runner for Hosted<'_> {
    fn run(&mut self, ticks: u32) -> f64 {
        nanoseconds(|| (0..ticks).for_each(|_| self.tick()))
    }

    fn least_travelled(&self) -> f64 {
        self.sim.racers().iter().filter_map(|racer| Some(racer.laps()?.1.travelled())).fold(f64::MAX, f64::min)
    }
}

pub struct InFleet {
    fleet: Fleet,
    /// What the pursuer sees and does, or nothing under the automatic driver.
    seen: Vec<[f32; 4]>,
    done: Vec<[f32; 2]>,
    per_radian: f32,
}

impl InFleet {
    pub fn new(heat: &Heat, count: usize, driver: Driver) -> Result<Self, Error> {
        let mut fleet = Fleet::new(heat.track.clone(), Options::default().with_hz(HZ).with_threads(1))?;
        entrants(heat, count, &heat.car, driver).try_for_each(|entrant| fleet.add(&entrant).map(drop))?;
        let rows = if driver == Driver::Player { count } else { 0 };
        Ok(Self { fleet, seen: vec![[0.0; 4]; rows], done: vec![[0.0; 2]; rows], per_radian: per_radian(&heat.car) })
    }

    fn tick(&mut self) -> Result<(), Error> {
        const AHEAD: f32 = LOOK_AHEAD as f32;
        const SEEN: [Reading; 4] =
            [Reading::Offset, Reading::SideSpeed, Reading::ForwardSpeed, Reading::Turn(AHEAD / 3.0)];

        if !self.seen.is_empty() {
            self.fleet.observe(&SEEN, self.seen.as_flattened_mut())?;
            for (&[offset, across, speed, turn], done) in self.seen.iter().zip(&mut self.done) {
                let (angle, pedal) =
                    pursue((0.5 * turn * AHEAD - across / speed) * AHEAD - offset, AHEAD * AHEAD, speed);
                *done = [angle * self.per_radian, pedal];
            }
            self.fleet.control(&[Control::Steer, Control::Throttle], self.done.as_flattened())?;
        }
        self.fleet.tick();
        Ok(())
    }
}

impl Runner for InFleet {
    fn run(&mut self, ticks: u32) -> f64 {
        nanoseconds(|| (0..ticks).try_for_each(|_| self.tick()).expect("the tables have a row for each car"))
    }

    fn least_travelled(&self) -> f64 {
        let racers = (0..self.fleet.len()).filter_map(|index| self.fleet.racer(index));
        racers.filter_map(|racer| Some(racer.laps()?.1.travelled())).fold(f64::MAX, f64::min)
    }
}
