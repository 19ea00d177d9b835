//! One step of a projection onto a road with no curl: the case that every wheel meets on every tick.

use glam::DVec3;

use super::Place;
use super::project::{Foot, newton};
use super::table::Segment;

/// The most that a long last step may miss by, in metres.
const SLIP: f64 = 5e-4;

/// A point as seen from one cut across a flat road, in that cut's own axes.
pub(super) struct Sight {
    /// Forward, right and up.
    axes: [DVec3; 3],
    /// The point's coordinates along them.
    ahead: f64,
    offset: f64,
    above: f64,
    /// How the cut turns to the right and twists, and how the surface bends upwards at that offset, per metre.
    turn: f64,
    twist: f64,
    dip: f64,
    /// How far the surface goes forwards and up at that offset, for each metre of distance.
    run: f64,
    rise: f64,
    /// To the foot, in metres of distance.
    pub step: f64,
}

impl Sight {
    #[inline(always)]
    pub fn of(segment: &Segment, x: f64, point: DVec3) -> Self {
        let ([centre, forward, bend], [right, swing, whirl]) =
            (segment.centre.derivatives(x), segment.right.derivatives(x));
        let (from_centre, up) = (point - centre, right.cross(forward));
        let offset = from_centre.dot(right) * (2.0 - right.length_squared());
        let (ahead, above) = (from_centre.dot(forward) - offset * right.dot(forward), from_centre.dot(up));
        let (turn, twist, dip) = (bend.dot(right), swing.dot(up), bend.dot(up) + offset * whirl.dot(up));
        let (run, rise) = (1.0 - turn * offset, twist * offset);
        let step =
            newton(ahead * run + above * rise, run * run + rise * rise, above * dip, twist * above - turn * ahead);
        Self { axes: [forward, right, up], ahead, offset, above, turn, twist, dip, run, rise, step }
    }

    /// Whether the step is within [`SLIP`] of the foot, if it stays in the `segment`. What Newton's method leaves
    /// out grows with the step's square, the point's distance from the centre line, and the change in curvature.
    #[inline(always)]
    pub fn is_near_enough(&self, segment: &Segment) -> bool {
        let change = 6.0 * (segment.centre.0[3].abs().element_sum() + 0.34 * segment.right.0[2].abs().element_sum());
        let roughness = change + self.turn * self.turn + self.twist * self.twist + self.dip * self.dip;
        let lever = self.offset.abs() + self.above.abs() + self.step.abs();
        self.step * self.step * lever * roughness < 2.0 * SLIP * self.run * self.run
    }

    /// The foot at the end of the step from the cut at `distance`.
    #[inline(always)]
    pub fn foot(&self, distance: f64) -> Foot {
        let Self { axes: [forward, right, up], ahead, offset, above, turn, twist, dip, run, rise, step } = *self;
        let per_square = 1.0 / (run * run + rise * rise + 1e-24);
        let per_length = per_square.sqrt() * (1.5 - 0.5 * up.length_squared());
        let (cos, sin, path) = (run * per_length, rise * per_length, forward * run + up * rise);
        let (pitch, roll) = (dip * cos * per_square * step, (twist * cos + turn * sin) * step);
        let normal = up * (cos - pitch * rise) - forward * (sin + pitch * run) - right * roll;
        let place = Place::new(
            distance + step,
            offset + (twist * above - 0.5 * turn * ahead) * step,
            above * cos - ahead * sin - 0.5 * dip * cos * step * step,
        );
        let across = right + up * (twist * step) - forward * (turn * step);
        Foot { place, overrun: 0.0, normal, across, pace: path * per_square }
    }
}
