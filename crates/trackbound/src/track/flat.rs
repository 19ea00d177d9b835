//! One step of a projection onto a road with no curl: the case that every wheel meets on every tick.

use super::project::{TOLERANCE, newton_step};
use crate::math::{Number, Vector};

/// The greatest error that a long last step may leave, in metres.
const MAX_ERROR: f32 = 5e-4;

/// One Newton step towards the projection of a point, or of four at once. It is worked out in the axes of a slice
/// across a flat road.
pub(super) struct FlatStep<R> {
    /// The slice's forward, right and up directions.
    axes: [Vector<R>; 3],
    /// The point's coordinate along the forward axis, in metres.
    ahead: R,
    /// The point's coordinate along the right axis, in metres.
    offset: R,
    /// The point's coordinate along the up axis, in metres.
    above: R,
    /// How sharply the centre line turns to the right, in 1/m.
    turn: R,
    /// How fast the right vector tilts upwards, in radians per metre.
    twist: R,
    /// How sharply the surface bends upwards at the point's offset, in 1/m.
    vertical_bend: R,
    /// How far the surface goes forwards at the point's offset, for each metre of distance.
    run: R,
    /// How far the surface goes up at the point's offset, for each metre of distance.
    rise: R,
    /// The step in distance to the projection, in metres.
    pub step: R,
}

/// The fields of a [`SurfaceProjection`](super::SurfaceProjection), but for its distance.
pub(super) struct StepResult<R> {
    pub offset: R,
    pub height: R,
    pub normal: Vector<R>,
    pub across: Vector<R>,
    pub distance_gradient: Vector<R>,
}

impl<R: Number> FlatStep<R> {
    /// The step for a point that is `from_centre` away from the centre line. `centre` holds that line's first two
    /// derivatives by distance, and `right` the right vector with its own first two.
    #[inline(always)]
    pub fn new(from_centre: Vector<R>, centre: [Vector<R>; 2], right: [Vector<R>; 3]) -> Self {
        let [forward, bend] = centre;
        let [right, right_rate, right_bend] = right;
        let up = right.cross(forward);
        let offset = from_centre.dot(right) * (R::splat(2.0) - right.dot(right));
        let ahead = from_centre.dot(forward) - offset * right.dot(forward);
        let above = from_centre.dot(up);
        let turn = bend.dot(right);
        let twist = right_rate.dot(up);
        let vertical_bend = bend.dot(up) + offset * right_bend.dot(up);
        let run = R::splat(1.0) - turn * offset;
        let rise = twist * offset;
        let step = newton_step(
            ahead * run + above * rise,
            run * run + rise * rise,
            above * vertical_bend,
            twist * above - turn * ahead,
        );
        Self { axes: [forward, right, up], ahead, offset, above, turn, twist, vertical_bend, run, rise, step }
    }

    /// Whether the step ends within [`MAX_ERROR`] of the true projection. It starts `x` into a segment of some
    /// `length`, and must stay in that. What Newton's method leaves out grows with the step's square, the point's
    /// distance from the centre line, and the segment's `curvature_rate`.
    #[inline(always)]
    pub fn has_converged(&self, x: R, length: R, curvature_rate: R) -> R::Mask {
        let Self { step, turn, twist, vertical_bend, run, .. } = *self;
        let roughness = curvature_rate + turn * turn + twist * twist + vertical_bend * vertical_bend;
        let lever = self.offset.abs() + self.above.abs() + step.abs();
        let is_near = (step * step * lever * roughness).less_than(R::splat(2.0 * MAX_ERROR) * run * run);
        (is_near | step.abs().is_under(TOLERANCE as f32)) & !(x + step).is_under(0.0) & (x + step).less_than(length)
    }

    /// The projection at the end of the step.
    #[inline(always)]
    pub fn result(&self) -> StepResult<R> {
        let Self { axes: [forward, right, up], ahead, offset, above, turn, twist, vertical_bend, run, rise, step } =
            *self;
        let inv_length_squared = (run * run + rise * rise + R::splat(1e-24)).recip();
        let half = R::splat(0.5);
        let inv_length = inv_length_squared.sqrt() * (R::splat(1.5) - half * up.dot(up));
        let cos = run * inv_length;
        let sin = rise * inv_length;
        let pitch = vertical_bend * cos * inv_length_squared * step;
        let roll = (twist * cos + turn * sin) * step;
        StepResult {
            offset: offset + (twist * above - half * turn * ahead) * step,
            height: above * cos - ahead * sin - half * vertical_bend * cos * step * step,
            normal: up * (cos - pitch * rise) - forward * (sin + pitch * run) - right * roll,
            across: right + up * (twist * step) - forward * (turn * step),
            distance_gradient: (forward * run + up * rise) * inv_length_squared,
        }
    }
}
