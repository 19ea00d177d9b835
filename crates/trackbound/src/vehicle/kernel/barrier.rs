//! What a barrier or a wall does to a vehicle that has met it.
//!
//! The impulse goes through the centre of mass: a graze costs some speed, and never the race.

use crate::math::series::angle_ahead;
use crate::math::{Planar, Real, Vector, decayed_share, lanewise};
use crate::vehicle::Barriers;
use crate::vehicle::collide::ContactTimer;

/// A hit that is slower than this does not bounce, in m/s.
const LEAST_BOUNCE_SPEED: f32 = 1.0;
/// A hit is a graze only if the nose is within this sine of the barrier's line.
const GRAZE_SINE: f32 = 0.8;
/// A hit is a graze only if the vehicle moves along the barrier at over this many m/s.
const GRAZE_SPEED: f32 = 3.0;
/// Two touches are one scrape only if the barrier has turned by less than this cosine between them.
const SAME_BARRIER_COSINE: f32 = 0.9;
/// A nose that is within this many radians of a barrier's line is along it.
const ALIGNED_ANGLE: f32 = 1e-4;
/// A vehicle that comes down on top of a barrier is eased off it at this speed, in m/s.
pub(crate) const EASE_OFF_SPEED: f32 = 6.0;

lanewise! {
    /// The settings of [`Barriers`], for one length of tick.
    pub(crate) struct BarrierResponse<R> {
        restitution: R,
        friction: R,
        /// The friction of the part of a touch in which a curved barrier steers the vehicle.
        riding_friction: R,
        kick: R,
        /// The share of the yaw towards a barrier's line that one tick makes.
        alignment: R,
    }

    /// What a vehicle remembers of the last barrier that it touched.
    pub(crate) struct BarrierScrape<R> {
        contact: ContactTimer<R>,
        /// The barrier's normal where it was touched.
        normal: Vector<R>,
        /// The yaw that would still bring the nose along the barrier, in radians.
        yaw_error: R,
    }
}

/// Where a hull meets a barrier. The vectors are of unit length, and may be in any one frame.
pub(crate) struct Touch<R: Real> {
    /// The lanes that have met one.
    pub lanes: R::Mask,
    /// The barrier's normal, which points towards the road.
    pub normal: Vector<R>,
    /// The way that the barrier stands.
    pub up: Vector<R>,
    /// The way that the vehicle points.
    pub nose: Vector<R>,
}

/// What a [`Touch`] came to.
pub(crate) struct Impact<R: Real> {
    /// The speed into the barrier, in m/s.
    pub speed: R,
    /// Whether the touch began a scrape.
    pub is_new: R::Mask,
    /// Whether the barrier has kicked the vehicle into the air.
    pub is_kicked: R::Mask,
}

impl BarrierResponse<f32> {
    pub fn new(&Barriers { restitution, friction, riding, kick, alignment, .. }: &Barriers, dt: f32) -> Self {
        Self {
            restitution,
            friction,
            riding_friction: riding * friction,
            kick,
            alignment: decayed_share(alignment * dt),
        }
    }
}

impl<R: Real> BarrierScrape<R> {
    /// The way that a wheel with this `heading` rolls. The wheel makes the whole yaw at once, or it would scrub.
    #[inline(always)]
    pub fn aligned(&self, heading: Planar<R>) -> Planar<R> {
        let is_turning = self.yaw_error.abs().is_over(0.0);
        if R::any(is_turning) {
            Planar::select(is_turning, heading.turned_left(self.yaw_error), heading)
        } else {
            heading
        }
    }

    /// Takes one tick's share of the yaw along a barrier, and returns it. It is for the pose and not the motion, so it
    /// adds no energy.
    #[inline(always)]
    pub fn take_yaw(&mut self, response: &BarrierResponse<R>) -> R {
        let error = self.yaw_error.masked(self.yaw_error.abs().is_over(ALIGNED_ANGLE));
        let yaw = error * response.alignment;
        self.yaw_error = error - yaw;
        yaw
    }

    /// Lets a body that has this `velocity` meet a barrier.
    #[inline(always)]
    pub fn hit(&mut self, response: &BarrierResponse<R>, touch: &Touch<R>, velocity: &mut Vector<R>) -> Impact<R> {
        let (speed, is_kicked) = self.bounce(response, touch, velocity);
        self.note_graze(response, touch, *velocity);
        self.normal = Vector::select(touch.lanes, touch.normal, self.normal);
        Impact { speed, is_new: self.contact.touch_where(touch.lanes), is_kicked }
    }

    /// Takes away the speed into the barrier. It returns that speed, and whether there was a kick.
    #[inline(always)]
    fn bounce(&self, response: &BarrierResponse<R>, touch: &Touch<R>, velocity: &mut Vector<R>) -> (R, R::Mask) {
        let &Touch { normal, up, .. } = touch;
        let into = (-velocity.dot(normal)).max_scalar(0.0);
        let along = *velocity + normal * into;
        // A hull that turns as it scrapes comes clear for a tick or two.
        let is_same_scrape = self.contact.is_recent() & self.normal.dot(normal).is_over(SAME_BARRIER_COSINE);
        // Where the barrier has curved since the last touch, that part is a turn, which only friction slows. As an impact it
        // would cost more, the longer the tick.
        let impact = R::select(is_same_scrape, (-velocity.dot(self.normal)).max_scalar(0.0).min(into), into);
        let turned = into - impact;
        let bounces = impact.is_over(LEAST_BOUNCE_SPEED);
        let rebound = (response.restitution * impact).masked(bounces);
        let lost = response.friction * (impact + rebound) + response.riding_friction * turned;
        let speed = (along.dot(along) + turned * turned).sqrt() - lost;
        let mut after = along * (speed.max_scalar(0.0) / along.length().max_scalar(1e-12)) + normal * rebound;

        let is_kicked = touch.lanes & bounces & response.kick.is_over(0.0);
        if R::any(is_kicked) {
            // The kick takes no more energy than the impact has left.
            let rising = after.dot(up).max_scalar(0.0);
            let spare = impact * impact - rebound * rebound;
            let kick = (response.kick * impact).min((rising * rising + spare).sqrt() - rising);
            after = Vector::select(is_kicked, after + up * kick, after);
        }
        *velocity = Vector::select(touch.lanes, after, *velocity);
        (into, is_kicked)
    }

    /// Notes the yaw that would bring the nose along a barrier that it has grazed. If the nose went on pointing into the
    /// barrier, the tyres would scrub off half the speed.
    #[inline(always)]
    fn note_graze(&mut self, response: &BarrierResponse<R>, touch: &Touch<R>, velocity: Vector<R>) {
        let line = touch.up.cross(touch.normal);
        let speed = velocity.dot(line);
        let leading_end = (speed * touch.nose.dot(line)).sign();
        let sine = -leading_end * touch.nose.dot(touch.normal);
        let is_shallow = !sine.is_under(0.0) & sine.is_under(GRAZE_SINE);
        let is_graze = touch.lanes & response.alignment.is_over(0.0) & speed.abs().is_over(GRAZE_SPEED) & is_shallow;
        if R::any(is_graze) {
            let angle = angle_ahead(sine, (R::splat(1.0) - sine * sine).sqrt());
            self.yaw_error = R::select(is_graze, -speed.sign() * angle, self.yaw_error);
        }
    }
}
