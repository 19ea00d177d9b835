//! One tick of a racer that has trailers.

use arrayvec::ArrayVec;

use super::bumps::unit_number;
use super::host::obey;
use super::props::Props;
use super::state::Terrain;
use super::surroundings::{Answers, HostSurroundings};
use super::trailers::MAX_UNITS;
use super::{Host, Racer};
use crate::vehicle::{Body, BodyId, Controls, Pairs, Vehicle, World};

/// All that is round a tractor and its trailers, besides the host.
pub(super) struct Around<'a, A> {
    pub answers: &'a A,
    pub terrain: &'a Terrain,
    pub props: &'a Props,
    /// The simulation's time, in seconds.
    pub time: f64,
}

impl<A> Around<'_, A> {
    /// Lends the world as one `vehicle` of a `host` sees it.
    fn lend<H: Host, T>(&self, host: &H, vehicle: BodyId, borrow: impl FnOnce(&World) -> T) -> T
    where
        A: Answers<H>,
    {
        let &Self { answers, terrain, props, time } = self;
        borrow(&HostSurroundings { host, answers, vehicle, props, time }.within(terrain.world()))
    }
}

impl Racer {
    /// Steps the racer at an `index` and its trailers, holds them together, and gives the host their velocities.
    #[inline(never)]
    pub(super) fn step_with_trailers<H: Host>(
        &mut self,
        index: usize,
        controls: Controls,
        around: &Around<impl Answers<H>>,
        host: &mut H,
        pairs: &mut Pairs,
        dt: f32,
    ) {
        self.trailers.read(&self.body, host);
        self.trailers.warm_start(&mut self.vehicle, &self.body, dt);
        let mut bodies: ArrayVec<Body, MAX_UNITS> = self.bodies().collect();
        let request =
            around.lend(host, self.body_id, |world| self.vehicle.step(&mut bodies[0], controls, world, dt).clone());
        obey(&request, self.body_id, &mut self.filter, host);
        let controls = passed_on(controls, &self.vehicle);
        for (unit, body) in self.trailers.units.iter_mut().zip(&mut bodies[1..]) {
            unit.vehicle.set_scales(self.vehicle.scales());
            let request = around.lend(host, unit.body_id, |world| unit.vehicle.step(body, controls, world, dt).clone());
            obey(&request, unit.body_id, &mut unit.filter, host);
        }

        self.trailers.join(&mut self.vehicle, &mut bodies, dt);
        for (id, body) in self.body_ids().zip(&bodies) {
            host.write(id, body);
        }
        if let Some(bumper) = &self.bumper {
            let bumpers = [bumper].into_iter().chain(self.trailers().iter().map(|unit| &unit.bumper));
            for (unit, (bumper, body)) in bumpers.zip(&bodies).enumerate() {
                pairs.add(unit_number(index, unit), bumper, body, dt);
            }
        }
    }

    /// Settles each trailer where the host has moved it.
    #[inline(never)]
    pub(super) fn settle_trailers<H: Host>(&mut self, around: &Around<impl Answers<H>>, host: &mut H) {
        for unit in &mut self.trailers.units {
            let Some(mut body) = host.read(unit.body_id) else { continue };
            around.lend(host, unit.body_id, |world| unit.vehicle.settle(&mut body, world));
            host.write(unit.body_id, &body);
            unit.finish_tick(body);
        }
    }
}

/// What a trailer gets of its `tractor`'s `controls`. It has no engine, but the throttle works its brakes against the motion.
fn passed_on(controls: Controls, tractor: &Vehicle) -> Controls {
    if tractor.is_spinning_out() || tractor.has_fallen() {
        return Controls::default();
    }
    let handbrake = if tractor.is_drifting() { 0.0 } else { controls.handbrake };
    let Controls { throttle, brake, steer, jump, .. } = controls;
    Controls { throttle, brake, steer, handbrake, jump, ..Controls::default() }
}
