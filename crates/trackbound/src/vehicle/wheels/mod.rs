//! Solves the springs and tyres of all the wheels together, four at a time in vector lanes.
//!
//! It starts from last tick's impulses. In steady driving that start is nearly right, and when parked it is exactly
//! right, which is why nothing creeps. Wheels that act softly are improved all at once. Those that are nearly rigid,
//! as at a crawl or on their stops, take turns, in alternating order.

mod bar;
mod cast;
mod corner;
mod feel;
mod mount;
mod patch;
mod pose;
mod prepare;

use arrayvec::ArrayVec;

pub(super) use cast::{TIE, UPRIGHT};
pub(super) use corner::Corners;
pub(crate) use mount::Mounts;
use patch::{Patches, Shared};
pub use pose::WheelState;

use super::step::Tick;
use super::{Body, Controls, MAX_WHEELS, Push, Vehicle};
use crate::STANDARD_GRAVITY;
use crate::math::{Number, Quad, QuadMask, Vector};

/// While a vehicle rolls, the solver's sweeps end once none changes a wheel's force by more than this share of the
/// standard weight. What is left over is next tick's start, so it delays a force and does not lose it.
pub(crate) const ROLLING_TOLERANCE: f32 = 0.01;
/// While a vehicle is parked, the solver's sweeps end once none changes a wheel's force by more than this share of the
/// standard weight.
pub(crate) const PARKED_TOLERANCE: f32 = 0.001;
pub(crate) const MOST_SWEEPS: usize = 8;
/// How much faster than the ground a wheel spins when the drive is twice its grip, in m/s. It is only for show.
const WHEELSPIN: f32 = 10.0;
const MOST_FOURS: usize = MAX_WHEELS / 4;

impl Vehicle {
    /// Applies the springs, tyres, engine and brakes. It says whether any wheel carries a load.
    pub(super) fn roll(&mut self, body: &mut Body, controls: &Controls, tick: &Tick) -> bool {
        let demand = self.demand(body, controls, tick);
        let settled =
            if demand.strain.is_some() { PARKED_TOLERANCE } else { ROLLING_TOLERANCE } * STANDARD_GRAVITY * tick.dt;
        // With one four, as is usual, the compiler can keep much of this in registers.
        let slip = if self.corners.fours.len() == 1 && !self.chassis.has_bars {
            self.solve(&mut [self.patches(0, &demand, tick)], &[], (body, settled), tick)
        } else {
            self.solve_many(&demand, (body, settled), tick)
        };
        for (four, mounts) in self.corners.fours.iter_mut().zip(&self.chassis.fours) {
            // A wheel in the air spins on, until it is braked.
            four.tread = four.tread.masked(four.load.is_over(0.0) | QuadMask::splat(demand.effort.brake == 0.0));
            let turn = four.tread * tick.dt / mounts.radius;
            four.spin = std::array::from_fn(|lane| four.spin[lane] + f64::from(turn[lane]));
        }
        self.update_hold(body, slip);
        slip.is_some()
    }

    #[inline(never)]
    fn solve_many(&mut self, demand: &prepare::Demand, (body, settled): (&mut Body, f32), tick: &Tick) -> Option<f32> {
        let fours = 0..self.corners.fours.len();
        let mut patches: ArrayVec<_, MOST_FOURS> = fours.clone().map(|four| self.patches(four, demand, tick)).collect();
        let bars = fours.filter(|_| self.chassis.has_bars).map(|four| self.join_bars(four, &mut patches));
        let bars: ArrayVec<_, MOST_FOURS> = bars.collect();
        // A bar that is stiffer than a tick can show ties its wheels so closely that a sweep gains little, however far off.
        let is_tied = patches.iter().any(|four| four.hold.is_over(1.0).any());
        self.solve(&mut patches, &bars, (body, if is_tied { 0.0 } else { settled }), tick)
    }

    /// Sweeps until the impulses have `settled`, and gives them to the `body`. It returns the fastest slip of a loaded tyre.
    #[inline(always)]
    fn solve(
        &mut self,
        patches: &mut [Patches],
        bars: &[bar::Bars],
        (body, settled): (&mut Body, f32),
        tick: &Tick,
    ) -> Option<f32> {
        let mut change = Shared::default();
        let inv_inertia = Vector::splat(self.chassis.inv_inertia);
        for four in patches.iter() {
            four.push(&mut change, four.impulse(four.load, four.traction), inv_inertia);
        }
        for sweep in 0..MOST_SWEEPS {
            let in_order = |step: usize, count: usize| if sweep % 2 == 0 { step } else { count - 1 - step };
            let mut most = Quad::splat(0.0);
            for step in 0..patches.len() {
                let index = in_order(step, patches.len());
                let four = &mut patches[index];
                let bars = bars.get(index);
                let are_soft = four.are_soft();
                for step in 0..if are_soft { 1 } else { 4 } {
                    let one = Quad::from_fn(|lane| lane as f32) - in_order(step, 4) as f32;
                    let turn = if are_soft { four.may_touch } else { four.may_touch & one.abs().is_under(0.5) };
                    let from_bars = bars.map_or(Quad::splat(0.0), |bars| bars.impulse(&change));
                    most = most.max(four.improve(turn, &mut change, from_bars, inv_inertia));
                }
            }
            if !most.is_over(settled).any() {
                break;
            }
        }
        change.motion().add_to(body, &tick.axes);

        let mut slip = -1.0;
        for (index, four) in patches.iter().enumerate() {
            slip = self.remember(index, four, &change, tick.dt).max(slip);
            let is_pushed = four.load.is_over(0.0) & four.yielding.0.is_over(0.0);
            if is_pushed.any() {
                self.push_ground((index, is_pushed), [four.arm, four.impulse(four.load, four.traction)], body, tick);
            }
        }
        (slip >= 0.0).then_some(slip)
    }

    /// Keeps the result for the next tick and for the game. It returns the fastest slip of a loaded tyre, or else −1.
    #[inline(always)]
    fn remember(&mut self, index: usize, patches: &Patches, change: &Shared, dt: f32) -> f32 {
        let four = &mut self.corners.fours[index];
        let is_loaded = patches.load.is_over(0.0);
        let speed = patches.speed(change.at(patches.arm)).times(1.0, is_loaded);
        four.load = patches.load * dt.recip();
        four.traction = patches.traction.times(dt.recip(), is_loaded);
        four.speed = speed;
        four.tread = Quad::select(is_loaded, speed.along, four.tread);
        four.skid = Quad::splat(0.0);
        let slides = is_loaded & patches.tyre.slides(patches.traction, patches.load);
        if slides.any() {
            let tread = patches.tyre.tread(speed.along, patches.load, Quad::splat(WHEELSPIN));
            four.tread = Quad::select(slides, tread, four.tread);
            four.skid = (speed.side * speed.side + (speed.along - tread) * (speed.along - tread)).sqrt().masked(slides);
        }
        Quad::select(is_loaded, speed.side.abs() + speed.along.abs(), Quad::splat(-1.0)).max_element()
    }

    #[cold]
    fn push_ground(
        &mut self,
        (four, which): (usize, QuadMask),
        [arm, impulse]: [Vector<Quad>; 2],
        body: &Body,
        tick: &Tick,
    ) {
        let pushes = which.lanes().filter_map(|lane| {
            Some(Push {
                body: self.corners.fours[four].ground.owners.get(lane).1?,
                point: body.position + tick.axes * arm.get(lane),
                impulse: tick.axes * impulse.get(lane) * -self.settings.mass,
            })
        });
        self.request.pushes.extend(pushes);
    }
}
