//! What can be observed of a fleet's vehicles, as columns of numbers.

use std::f64::consts::TAU;

use super::Course;
use super::bends::Bend;
use super::lanes::Lanes;
use super::range::range_to_edge;
use super::road::{LanePlace, Road};
use super::scalar::ScalarState;
use super::state::State;
use crate::Error;
use crate::error::Allowed;
use crate::math::series::atan2;
use crate::math::{Lanewise, Vector};
use crate::track::{Place, Track};

/// A column of observations. Those with one number are of the road that many metres ahead, up to 10 km either way.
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
    /// The angle by which the centre line turns to the right between here and there, in radians. No bend can hide from it,
    /// as one can between two readings of [`Turn`](Self::Turn).
    TotalTurn(f32),
    /// The angle by which the centre line curves upwards between here and there, in radians.
    TotalDip(f32),
    /// The distance from the centre of mass to the road's edge in metres, along a straight line over the surface. It is 0
    /// off the road.
    #[doc(alias = "range finder", alias = "lidar")]
    Range {
        /// The line's angle to the right of the nose, in radians.
        angle: f32,
        /// The greatest distance to give, in metres. It may be up to 1 km.
        reach: f32,
    },
}

impl Reading {
    fn ahead(self) -> Option<f32> {
        use Reading::{Camber, Dip, Grip, Left, Right, TotalDip, TotalTurn, Turn, Twist};
        match self {
            Turn(metres) | Dip(metres) | Twist(metres) | Camber(metres) | Left(metres) | Right(metres)
            | Grip(metres) | TotalTurn(metres) | TotalDip(metres) => Some(metres),
            _ => None,
        }
    }

    /// Refuses a reading that looks too far.
    pub(super) fn check(self) -> Result<(), Error> {
        if let Self::Range { angle, reach } = self {
            Allowed(-2.0 * TAU..=2.0 * TAU, "rad").check("columns", angle)?;
            Allowed(0.0..=1000.0, "m").check("columns", reach)?;
        }
        Allowed(-10_000.0..=10_000.0, "m").check_all("columns", self.ahead())
    }
}

/// Takes readings of one group of lanes.
pub(super) struct Reader<'a, R> {
    state: &'a State<R>,
    scalars: &'a [ScalarState],
    course: &'a Course,
    /// How far the road has bent from its start to each vehicle, once that has been needed.
    bend_so_far: Option<Bend<R>>,
    /// The last distance ahead that a bend was asked for, and that bend. Its turn and its dip are usually neighbours.
    last_bend: Option<(f32, Bend<R>)>,
}

impl<'a, R: Lanes> Reader<'a, R> {
    #[inline(always)]
    pub fn new(state: &'a State<R>, scalars: &'a [ScalarState], course: &'a Course) -> Self {
        Self { state, scalars, course, bend_so_far: None, last_bend: None }
    }

    /// Puts each vehicle's value of a `reading` into its own one of the `cells`.
    #[inline(always)]
    pub fn take<'b>(&mut self, reading: Reading, cells: impl Iterator<Item = &'b mut f32>) {
        let Self { state, scalars, course, .. } = *self;
        let road = &course.road;
        let mut spot = state.spot;
        if let Some(metres) = reading.ahead() {
            road.shift(&mut spot, R::splat(metres));
        }
        let place = |lane: usize| road.place(&spot.lane(lane));
        let lanes = match reading {
            Reading::Offset => spot.offset,
            Reading::Height => spot.height,
            Reading::ForwardSpeed => -state.velocity.z,
            Reading::SideSpeed => state.velocity.x,
            Reading::UpSpeed => state.velocity.y,
            Reading::Heading => atan2(-state.heading.sin, state.heading.cos),
            Reading::YawRate => -state.spin.y,
            Reading::Left(_) => road.edge(&spot, R::splat(0.0).is_set()).width,
            Reading::Right(_) => road.edge(&spot, R::splat(1.0).is_set()).width,
            Reading::TotalTurn(metres) => self.bend_ahead(&spot, metres).turn,
            Reading::TotalDip(metres) => self.bend_ahead(&spot, metres).dip,
            Reading::Range { angle, reach } => range_to_edge(state, angle, reach, road),
            Reading::Turn(_) => -rates_at(&spot, road).y,
            Reading::Dip(_) => rates_at(&spot, road).x,
            Reading::Twist(_) => -rates_at(&spot, road).z,
            Reading::Camber(_) => road.cell(&spot).frame.inverse().turn(Vector::splat(course.gravity)).x,
            // Only the track or the laps know the rest, so those are taken one vehicle at a time.
            Reading::Distance => return fill(cells, |lane| place(lane).distance as f32),
            Reading::Progress => {
                return fill(cells, |lane| {
                    scalars[lane].travelled(place(lane).distance, state.mode.lane(lane), course) as f32
                });
            }
            Reading::Laps => return fill(cells, |lane| scalars[lane].competitor.laps.timing().laps() as f32),
            Reading::BarrierHits => return fill(cells, |lane| scalars[lane].competitor.tally.barrier_hits as f32),
            Reading::Respawns => return fill(cells, |lane| scalars[lane].competitor.tally.respawns as f32),
            Reading::Grip(_) => return fill(cells, |lane| grip_at(place(lane), course.track())),
        };
        fill(cells, |lane| lanes.lane(lane));
    }

    /// The road's bend from each vehicle to its own `spot`, which is so many `metres` ahead.
    #[inline(always)]
    fn bend_ahead(&mut self, spot: &LanePlace<R>, metres: f32) -> Bend<R> {
        if let Some((last_metres, bend)) = self.last_bend
            && last_metres == metres
        {
            return bend;
        }
        let road = &self.course.road;
        let here = &self.state.spot;
        let start = match self.bend_so_far {
            Some(start) => start,
            None => *self.bend_so_far.insert(road.bend_up_to(here, R::splat(0.0))),
        };
        let end = road.bend_up_to(spot, road.laps_between(here, spot, metres));
        let bend = Bend { turn: end.turn - start.turn, dip: end.dip - start.dip };
        self.last_bend = Some((metres, bend));
        bend
    }
}

/// Gives each of some `cells` the `value` of its lane.
#[inline(always)]
fn fill<'a>(cells: impl Iterator<Item = &'a mut f32>, value: impl Fn(usize) -> f32) {
    for (lane, cell) in cells.enumerate() {
        *cell = value(lane);
    }
}

/// How the centre line's frame turns at a `spot`, in its own axes, in radians per metre.
#[inline(always)]
fn rates_at<R: Lanes>(spot: &LanePlace<R>, road: &Road) -> Vector<R> {
    let cell = road.cell(spot);
    cell.rates + cell.change * (spot.along / road.cells_per_metre())
}

fn grip_at(place: Place, track: &Track) -> f32 {
    let conditions = track.conditions(place);
    if conditions.gap { 0.0 } else { conditions.grip }
}
