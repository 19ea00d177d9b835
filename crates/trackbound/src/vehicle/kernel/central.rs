//! The forces that act at the centre of mass: gravity, drag, downforce and boost.

use super::Dynamics;
use crate::math::{Real, Vector};
use crate::vehicle::laws::engine::lost_to_drag;

/// What acts on a body as a whole. The vectors may be in any one frame.
pub(crate) struct CentralForces<R: Real> {
    pub velocity: Vector<R>,
    /// The body's own Y axis.
    pub up: Vector<R>,
    /// The body's own Z axis.
    pub back: Vector<R>,
    /// The acceleration from outside: gravity, a magnet and boost zones, in m/s².
    pub field: Vector<R>,
    /// The boost control.
    pub boost: R,
    /// What the game multiplies the drag by.
    pub drag_scale: R,
    /// Whether the body is near enough to the ground for its downforce.
    pub has_downforce: R::Mask,
}

impl<R: Real> CentralForces<R> {
    /// The change of velocity in a tick of `dt` seconds.
    #[inline(always)]
    pub fn impulse(&self, dynamics: &Dynamics<R>, dt: f32) -> Vector<R> {
        let speed = self.velocity.dot(self.back);
        let downforce = (dynamics.downforce * speed * speed).masked(self.has_downforce);
        let acceleration = self.field - self.back * (self.boost * dynamics.boost) - self.up * downforce;
        let lost = lost_to_drag(self.velocity.length(), dynamics.drag * self.drag_scale, dt);
        acceleration * R::splat(dt) - self.velocity * lost
    }
}
