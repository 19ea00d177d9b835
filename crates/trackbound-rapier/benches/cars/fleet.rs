//! The car in a fleet.

use trackbound::Error;
use trackbound::fleet::{Control, Fleet, Options, Reading};
use trackbound::race::Driver;

use crate::course::HZ;
use crate::heat::{Heat, LOOK_AHEAD, Runner, pursue};
use crate::hosted::{entrants, per_radian};
use crate::timing::nanoseconds;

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
