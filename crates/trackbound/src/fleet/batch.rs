//! Controls in and observations out, as flat slices with a row for each vehicle.

use rayon::prelude::*;

use super::buttons::{Button, Buttons};
use super::chunk::CHUNK_SIZE;
use super::lanes::Lanes;
use super::scalar::ScalarState;
use super::state::State;
use super::{Course, Fleet};
use crate::Error;
use crate::error::Allowed;
use crate::math::series::atan2;
use crate::math::{Lanewise, Vector};
use crate::track::{Place, Side};

/// A column of controls. Each has the range and the meaning of its namesake in [`Controls`](crate::vehicle::Controls).
///
/// A button is down while its value is over a half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "action")]
pub enum Control {
    /// The throttle, from −1 to 1. Against the motion it brakes, so with the steering it is all that a driver needs.
    Throttle,
    /// The brake, from 0 to 1.
    Brake,
    /// The steering, from −1 (left) to 1 (right).
    Steer,
    /// The handbrake, from 0 to 1.
    Handbrake,
    /// The boost, from 0 to 1.
    Boost,
    /// The pitch in the air, from −1 (nose down) to 1 (nose up).
    Pitch,
    /// The roll in the air, from −1 (left) to 1 (right).
    Roll,
    /// A hovercraft's strafe, from −1 (left) to 1 (right).
    Strafe,
    /// A hovercraft's left air brake, from 0 to 1.
    LeftBrake,
    /// A hovercraft's right air brake, from 0 to 1.
    RightBrake,
    /// The gear lever: over a half is up, and under minus a half is down. Until this is first set, a manual gearbox changes
    /// gear by itself.
    Shift,
    /// The jump button.
    Jump,
    /// The button that puts a vehicle on its wings.
    Fly,
    /// The button that puts a vehicle which has both wheels and thrusters on its thrusters.
    Hover,
    /// The button that catches a rail. A fleet has none to catch.
    Grind,
    /// The clutch pedal, from 0 to 1.
    Clutch,
    /// The button that holds the gearbox in neutral.
    Neutral,
    /// A hovercraft's side attack. A fleet's vehicles pass through each other, so it only lunges.
    Attack,
}

/// A column of observations. Those with a number are of the road that many metres ahead, up to 10 km either way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "observation")]
pub enum Reading {
    /// The distance along the centre line, in metres.
    Distance,
    /// The offset to the right of the centre line, in metres.
    Offset,
    /// The height of the centre of mass over the surface, in metres.
    Height,
    /// The angle of the nose from the way of the road, to the right, in radians from −π to π.
    Heading,
    /// The speed along the road, in m/s.
    ForwardSpeed,
    /// The speed across the road to the right, in m/s.
    SideSpeed,
    /// The speed away from the road, in m/s.
    UpSpeed,
    /// The rate of turn about the road's normal, to the right, in radians per second.
    YawRate,
    /// The metres of centre line that the vehicle has covered since it started. Going backwards takes from them.
    Progress,
    /// How many laps the vehicle has done.
    Laps,
    /// How often the vehicle has met a barrier.
    BarrierHits,
    /// How often the vehicle has been lost and put back.
    Respawns,
    /// How sharply the centre line turns to the right, in 1/m.
    Turn(f32),
    /// How sharply the centre line curves upwards, in 1/m.
    Dip(f32),
    /// How fast the road rolls, lowering its right edge, in radians per metre.
    Twist(f32),
    /// The part of gravity that pulls to the right, in m/s².
    Camber(f32),
    /// The distance from the centre line to the left edge, in metres.
    Left(f32),
    /// The distance from the centre line to the right edge, in metres.
    Right(f32),
    /// What scales the tyres' friction at the vehicle's own offset. It is 0 in a gap.
    Grip(f32),
}

impl Control {
    /// Sets this control to some `values`, each with its lane. A value out of range is clamped, and NaN counts as 0.
    #[inline]
    pub(super) fn work<R: Lanes>(self, state: &mut State<R>, values: impl Iterator<Item = (usize, f32)>) {
        let controls = &mut state.controls;
        let (axis, least) = match self {
            Self::Throttle => (&mut controls.throttle, -1.0),
            Self::Brake => (&mut controls.brake, 0.0),
            Self::Steer => (&mut controls.steer, -1.0),
            Self::Handbrake => (&mut controls.handbrake, 0.0),
            Self::Boost => (&mut controls.boost, 0.0),
            Self::Pitch => (&mut controls.pitch, -1.0),
            Self::Roll => (&mut controls.roll, -1.0),
            Self::Strafe => (&mut controls.strafe, -1.0),
            Self::LeftBrake => (&mut controls.left_brake, 0.0),
            Self::RightBrake => (&mut controls.right_brake, 0.0),
            Self::Clutch => (&mut controls.clutch, 0.0),
            Self::Neutral => return press(state, values, Button::Neutral, None),
            Self::Attack => return press(state, values, Button::Attack, None),
            Self::Shift => return press(state, values, Button::ShiftUp, Some(Button::ShiftDown)),
            Self::Jump => return press(state, values, Button::Jump, None),
            Self::Fly => return press(state, values, Button::Fly, None),
            Self::Hover => return press(state, values, Button::Hover, None),
            Self::Grind => return press(state, values, Button::Grind, None),
        };
        for (lane, value) in values {
            axis.set_lane(lane, &if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) });
        }
    }
}

/// Holds a `button` down in each lane whose value is over a half, and any `opposite` where that is under minus a half.
fn press<R: Lanes>(
    state: &mut State<R>,
    values: impl Iterator<Item = (usize, f32)>,
    button: Button,
    opposite: Option<Button>,
) {
    for (lane, value) in values {
        let buttons = Buttons::from(state.buttons.lane(lane)).with(button, value > 0.5);
        let buttons = opposite.map_or(buttons, |opposite| buttons.with(opposite, value < -0.5));
        state.buttons.set_lane(lane, &buttons.into());
    }
}

impl Reading {
    fn ahead(self) -> Option<f32> {
        use Reading::{Camber, Dip, Grip, Left, Right, Turn, Twist};
        match self {
            Turn(metres) | Dip(metres) | Twist(metres) | Camber(metres) | Left(metres) | Right(metres)
            | Grip(metres) => Some(metres),
            _ => None,
        }
    }

    /// The reading's value in each lane of a group.
    #[inline(always)]
    pub(super) fn take<R: Lanes>(self, state: &State<R>, scalars: &[ScalarState], course: &Course) -> R {
        let road = &course.road;
        let mut spot = state.spot;
        if let Some(metres) = self.ahead() {
            road.shift(&mut spot, R::splat(metres));
        }
        match self {
            Self::Offset => spot.offset,
            Self::Height => spot.height,
            Self::ForwardSpeed => -state.velocity.z,
            Self::SideSpeed => state.velocity.x,
            Self::UpSpeed => state.velocity.y,
            Self::Heading => atan2(-state.heading.sin, state.heading.cos),
            Self::YawRate => -state.spin.y,
            Self::Turn(_) | Self::Dip(_) | Self::Twist(_) | Self::Camber(_) => {
                let cell = road.cell(&spot);
                let rates = cell.rates + cell.change * (spot.along / road.cells_per_metre());
                match self {
                    Self::Turn(_) => -rates.y,
                    Self::Dip(_) => rates.x,
                    Self::Twist(_) => -rates.z,
                    _ => cell.frame.inverse().turn(Vector::splat(course.gravity)).x,
                }
            }
            _ => {
                let mut values = R::default();
                for (lane, scalar) in scalars.iter().enumerate() {
                    let value = self.take_alone(scalar, road.place(&spot.lane(lane)), state.mode.lane(lane), course);
                    values.set_lane(lane, &value);
                }
                values
            }
        }
    }

    /// A reading that only the track or the laps know, for one vehicle in some `mode`, at the `place` that is asked of.
    fn take_alone(self, scalar: &ScalarState, place: Place, mode: f32, course: &Course) -> f32 {
        let track = course.track();
        let laps = &scalar.competitor.laps;
        match self {
            Self::Progress => scalar.travelled(place.distance, mode, course) as f32,
            Self::Laps => laps.timing().laps() as f32,
            Self::BarrierHits => scalar.competitor.tally.barrier_hits as f32,
            Self::Respawns => scalar.competitor.tally.respawns as f32,
            Self::Left(_) => track.side_width(track.wrap(place.distance), Side::Left).0 as f32,
            Self::Right(_) => track.side_width(track.wrap(place.distance), Side::Right).0 as f32,
            Self::Grip(_) => Some(track.conditions(place)).filter(|there| !there.gap).map_or(0.0, |there| there.grip),
            _ => place.distance as f32,
        }
    }
}

impl Fleet {
    /// Sets these controls of every vehicle whose driver is [`Player`](crate::race::Driver::Player), until they are set
    /// again. `values` has a row for each vehicle, whoever drives it, with a number for each column.
    ///
    /// # Errors
    /// If `values` has any other length.
    pub fn control(&mut self, columns: &[Control], values: &[f32]) -> Result<(), Error> {
        let size = self.check_table(columns.len(), values.len())?;
        match self.workers.is_idle(self.chunks.len()) {
            true => {
                self.chunks.iter_mut().zip(values.chunks(size)).for_each(|(chunk, rows)| chunk.control(columns, rows))
            }
            false => self.workers.work(|| {
                let rows = self.chunks.par_iter_mut().zip(values.par_chunks(size));
                rows.for_each(|(chunk, rows)| chunk.control(columns, rows));
            }),
        }
        Ok(())
    }

    /// Fills `values` with a row for each vehicle, and in that a number for each column. They are in the terms of the
    /// stretch that it was last near, also once it has left the road.
    ///
    /// # Errors
    /// If `values` has any other length, or a column looks too far.
    pub fn observe(&self, columns: &[Reading], values: &mut [f32]) -> Result<(), Error> {
        let size = self.check_table(columns.len(), values.len())?;
        let course = &self.course;
        Allowed(-10_000.0..=10_000.0, "m").check_all("columns", columns.iter().filter_map(|column| column.ahead()))?;
        match self.workers.is_idle(self.chunks.len()) {
            true => self
                .chunks
                .iter()
                .zip(values.chunks_mut(size))
                .for_each(|(chunk, rows)| chunk.observe(columns, rows, course)),
            false => self.workers.work(|| {
                let rows = self.chunks.par_iter().zip(values.par_chunks_mut(size));
                rows.for_each(|(chunk, rows)| chunk.observe(columns, rows, course));
            }),
        }
        Ok(())
    }

    /// How many of a table's numbers belong to each chunk.
    fn check_table(&self, columns: usize, numbers: usize) -> Result<usize, Error> {
        let rows = self.len();
        let wanted = self.len().saturating_mul(columns);
        if numbers != wanted {
            let cause = format!("{rows} vehicles and {columns} columns need {wanted} numbers, and not {numbers}");
            return Err(Error::invalid(cause).within("values"));
        }
        Ok(CHUNK_SIZE * columns.max(1))
    }
}
