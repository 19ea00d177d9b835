//! The car in Trackbound, hosted in Rapier.

use trackbound::Error;
use trackbound::glam::Vec3;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Level, Prop, Solid, Stage};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Kind, Network};
use trackbound::vehicle::{Controls, Settings};
use trackbound_rapier::RapierHost;

use crate::course::{HZ, SPEED, circuit, spread_out, start};
use crate::heat::{Heat, Pursuer, Runner, WHEELBASE};
use crate::timing::nanoseconds;
use crate::world::{BOX_SIZE, FIELD_SIZE, Scenery};

/// Our steering is a share of what the tyres can give, and the pursuer's is an angle.
pub fn per_radian(car: &Settings) -> f32 {
    1.0 / (WHEELBASE * car.steering.cornering / (SPEED * SPEED) + car.steering.slip)
}

pub fn entrants(heat: &Heat, count: usize, settings: &Settings, driver: Driver) -> impl Iterator<Item = Entrant> {
    let is_ghost = !heat.world.is_solid;
    let entrant =
        move |distance| Entrant::new(settings.clone(), start(distance)).with_driver(driver).with_ghost(is_ghost);
    spread_out(&heat.track, count).map(entrant)
}

/// The world of a `heat`, with no vehicles.
pub fn stage(heat: &Heat) -> Result<Stage, Error> {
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
    let track = circuit(if heat.world.is_mesh { Kind::Guide } else { Kind::Road }, 0.0)?;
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
