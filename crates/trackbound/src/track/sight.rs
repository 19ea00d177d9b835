//! One step of a projection onto a road with no curl: the case that every wheel meets on every tick.

use super::project::{EXACT, newton};
use crate::math::{Number, Vector};

/// The most that a long last step may miss by, in metres.
const SLIP: f32 = 5e-4;

/// A point, or four, as seen from a cut across a flat road, in that cut's own axes.
pub(super) struct Sight<R> {
    /// Forward, right and up.
    axes: [Vector<R>; 3],
    /// The point's coordinates along them.
    ahead: R,
    offset: R,
    above: R,
    /// How the cut turns to the right and twists, and how the surface bends upwards at that offset, per metre.
    turn: R,
    twist: R,
    dip: R,
    /// How far the surface goes forwards and up at that offset, for each metre of distance.
    run: R,
    rise: R,
    /// To the foot, in metres of distance.
    pub step: R,
}

/// What a [`SurfaceProjection`](super::SurfaceProjection) has, but for its distance.
pub(super) struct Found<R> {
    pub offset: R,
    pub height: R,
    pub normal: Vector<R>,
    pub across: Vector<R>,
    pub pace: Vector<R>,
}

impl<R: Number> Sight<R> {
    /// Of a point that is `from_centre`. The rest are the centre line's derivatives, and the right vector with its own.
    #[inline(always)]
    pub fn of([from_centre, forward, bend]: [Vector<R>; 3], [right, swing, whirl]: [Vector<R>; 3]) -> Self {
        let up = right.cross(forward);
        let offset = from_centre.dot(right) * (R::splat(2.0) - right.dot(right));
        let ahead = from_centre.dot(forward) - offset * right.dot(forward);
        let above = from_centre.dot(up);
        let turn = bend.dot(right);
        let twist = swing.dot(up);
        let dip = bend.dot(up) + offset * whirl.dot(up);
        let run = R::splat(1.0) - turn * offset;
        let rise = twist * offset;
        let step =
            newton(ahead * run + above * rise, run * run + rise * rise, above * dip, twist * above - turn * ahead);
        Self { axes: [forward, right, up], ahead, offset, above, turn, twist, dip, run, rise, step }
    }

    /// Whether the step ends within [`SLIP`] of the foot. It starts `x` into a segment of some `length`, and must stay
    /// in that. What Newton's method leaves out grows with the step's square, the point's distance from the centre line,
    /// and the segment's `change` in curvature.
    #[inline(always)]
    pub fn is_near_enough(&self, [x, length, change]: [R; 3]) -> R::Mask {
        let Self { step, turn, twist, dip, run, .. } = *self;
        let roughness = change + turn * turn + twist * twist + dip * dip;
        let lever = self.offset.abs() + self.above.abs() + step.abs();
        let is_near = (step * step * lever * roughness).less_than(R::splat(2.0 * SLIP) * run * run);
        (is_near | step.abs().is_under(EXACT as f32)) & !(x + step).is_under(0.0) & (x + step).less_than(length)
    }

    /// What is at the end of the step.
    #[inline(always)]
    pub fn found(&self) -> Found<R> {
        let Self { axes: [forward, right, up], ahead, offset, above, turn, twist, dip, run, rise, step } = *self;
        let per_square = (run * run + rise * rise + R::splat(1e-24)).recip();
        let half = R::splat(0.5);
        let per_length = per_square.sqrt() * (R::splat(1.5) - half * up.dot(up));
        let cos = run * per_length;
        let sin = rise * per_length;
        let pitch = dip * cos * per_square * step;
        let roll = (twist * cos + turn * sin) * step;
        Found {
            offset: offset + (twist * above - half * turn * ahead) * step,
            height: above * cos - ahead * sin - half * dip * cos * step * step,
            normal: up * (cos - pitch * rise) - forward * (sin + pitch * run) - right * roll,
            across: right + up * (twist * step) - forward * (turn * step),
            pace: (forward * run + up * rise) * per_square,
        }
    }
}
