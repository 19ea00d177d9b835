//! How the automatic driver keeps to its line and its speed, written over [`Real`] so that vector lanes can run it too.

use crate::STANDARD_GRAVITY;
use crate::math::{Planar, Real, lanewise};
use crate::vehicle::Vehicle;
use crate::vehicle::laws::axle::FrontAxle;
use crate::vehicle::laws::steering::Rack;

/// How far ahead the driver reads the bend, in seconds: about the time that a car's steering takes to respond.
const STEER_AHEAD: f32 = 0.03;
/// How far ahead the driver reads the speed, in seconds: about the time that a car's pedals take to respond.
pub(crate) const BRAKE_AHEAD: f32 = 0.2;
/// The share of the tyres' own lag that the driver also steers ahead by.
const SLIP_LAG: f32 = 0.7;
/// The driver closes on its lane over the distance that it covers in this many seconds.
const CLOSING_SECONDS: f32 = 0.3;
/// The driver of a hovercraft, which must turn its nose before its course, takes this many seconds instead.
const HOVER_CLOSING_SECONDS: f32 = 0.4;
/// The driver closes on its lane over no less than this many metres, at full scale.
const LEAST_CLOSING_DISTANCE: f32 = 4.0;
/// The greatest sine of the angle at which the driver heads back to its lane.
const STEEPEST_RETURN: f32 = 0.5;
/// To get back to its lane, the driver corners at no more than this share of what would tip the vehicle.
const CORRECTION_TIPPING: f32 = 0.65;
/// Where the lane itself takes that much, the driver may still add this share of it.
const LEAST_CORRECTION: f32 = 0.25;
/// The g of front grip that the driver asks for, for each radian a second that the car turns too slowly.
const YAW_GAIN: f32 = 3.5;
/// The driver corrects a rate of yaw no faster than this, in 1/s, which a tick of 30 Hz can follow.
const FASTEST_YAW_CORRECTION: f32 = 22.0;
/// How far ahead the driver of a hovercraft reads the bend, in seconds.
const HELM_AHEAD: f32 = 0.2;
/// How fast the driver of a hovercraft builds a slip angle, in 1/s.
const SLIP_GAIN: f32 = 5.0;
/// The greatest slip angle that the driver of a hovercraft asks for, in radians.
const MOST_SLIP: f32 = 0.6;
/// Under this forward speed, in m/s, the driver steers by where the nose points and not by where the car is going.
pub(crate) const CRAWL: f32 = 3.0;
/// The driver always keeps this share of the grip for the engine, or it would slow down in a long bend.
const LEAST_TRACTION: f32 = 0.25;
/// The driver gives the engine what it would if the tyres had this share of their grip.
const TRACTION_SHARE: f32 = 0.95;
/// When the steering runs out, the driver slows by this share of its speed for each whole lock that it lacks.
const UNDERSTEER_SLOWING: f32 = 0.1;
/// A vehicle that cannot tip is taken to do so at this many g.
const NEVER_TIPS: f32 = 1e6;
/// The driver backs away after this many seconds of getting nowhere.
const BACK_UP_AFTER: f32 = 0.8;
/// The driver backs away for this many seconds.
const BACK_UP_FOR: f32 = 1.4;

/// One point of a plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint<R = f32> {
    /// The speed to hold, in m/s.
    pub speed: R,
    /// How far right of the centre line the lane is, in metres.
    pub offset: R,
    /// How much the offset grows for each metre along the road.
    pub offset_slope: R,
    /// How sharply the lane turns to the right, in 1/m.
    pub turn: R,
    /// How much more sharply a lane turns for each metre further right, on a road that twists, in 1/m².
    pub twist_squared: R,
    /// The part of gravity that pulls to the right, in m/s².
    pub camber: R,
}

impl<R: Real> Waypoint<R> {
    #[inline(always)]
    pub fn lerp(&self, other: &Self, share: R) -> Self {
        Self {
            speed: self.speed.lerp(other.speed, share),
            offset: self.offset.lerp(other.offset, share),
            offset_slope: self.offset_slope.lerp(other.offset_slope, share),
            turn: self.turn.lerp(other.turn, share),
            twist_squared: self.twist_squared.lerp(other.twist_squared, share),
            camber: self.camber.lerp(other.camber, share),
        }
    }

    /// The sideways acceleration that holding the lane takes at a `speed`, in m/s² to the right.
    #[inline(always)]
    pub fn cornering(&self, speed: R) -> R {
        speed * speed * self.turn - self.camber
    }

    /// The speed to hold here, given the plan's a little `ahead`. Facing the wrong way, it turns round at a crawl.
    #[inline(always)]
    pub fn wanted_speed(&self, ahead: R, course: Planar<R>) -> R {
        R::select(course.along.is_over(0.5), ahead.min(self.speed + 1.0), R::splat(2.0 * CRAWL))
    }
}

/// How a vehicle is going, in the road's terms.
#[derive(Clone, Copy)]
pub(crate) struct RoadMotion<R> {
    pub offset: R,
    /// The direction of travel, as a unit vector.
    pub course: Planar<R>,
    /// The velocity along the nose and to the right of that, in m/s.
    pub velocity: Planar<R>,
    /// The size of the whole velocity, in m/s.
    pub pace: R,
    /// The rate of yaw to the left, in radians a second.
    pub yaw: R,
}

impl<R: Real> RoadMotion<R> {
    /// The seconds for which the vehicle has got nowhere, after one more tick. While they are negative, it backs away.
    #[inline(always)]
    pub fn stalled(&self, waited: R, wanted: R, dt: f32) -> R {
        let least = R::select(self.course.along.is_under(0.95), R::splat(0.5), R::splat(0.1));
        let goes_on = waited.is_under(0.0) | (wanted.is_over(1.0) & self.pace.less_than(least));
        R::select(waited.is_over(BACK_UP_AFTER), R::splat(-BACK_UP_FOR), (waited + dt).masked(goes_on))
    }
}

lanewise! {
    /// What a driver knows of its vehicle.
    pub(crate) struct VehicleResponse<R> {
        /// The steering angle that the driver adds for each radian a second that the vehicle turns too slowly, in seconds.
        yaw_gain: R,
        /// The least distance over which the driver closes on its lane, in metres.
        least_closing: R,
        /// The driver closes on its lane over the distance that it covers in this many seconds.
        closing_seconds: R,
        /// How much more slip each g takes of the steered tyres than of the others, in radians.
        understeer: R,
        /// The seconds that the tyres take to build up their slip, for each m/s.
        lag: R,
        /// The cornering at which the vehicle slides, in g.
        friction: R,
        /// The cornering at which the vehicle tips, in g.
        tipping: R,
        /// The acceleration from downforce, over the speed squared, in 1/m.
        downforce: R,
        mass: R,
        /// The force of the brakes, in newtons.
        brakes: R,
        /// The rate at which a hovercraft loses a sideways slide, in 1/s.
        helm_grip: R,
        /// The most cornering with which the driver gets back to its lane, in m/s².
        correction_limit: R,
        front_axle: FrontAxle<R>,
        /// How much of an air brake it takes to turn a hovercraft as full steering does.
        air_brake_per_steer: R,
    }
}

impl VehicleResponse<f32> {
    #[inline]
    pub fn of(vehicle: &Vehicle) -> Self {
        let settings = vehicle.settings();
        let chassis = vehicle.chassis();
        let friction = if vehicle.is_hovering() {
            settings.steering.cornering / STANDARD_GRAVITY
        } else {
            settings.tyres.friction
        };
        let tipping = if vehicle.is_hovering() { NEVER_TIPS } else { chassis.tipping.min(NEVER_TIPS) };
        let tips_first = tipping < friction;
        // The steered tyres carry about half the weight, at half the wheelbase from its middle.
        let yaw_per_g = 0.25 * STANDARD_GRAVITY * chassis.rack.wheelbase.abs() * chassis.inv_inertia.y;
        Self {
            yaw_gain: chassis.steered_slip_per_g * YAW_GAIN.min(FASTEST_YAW_CORRECTION / yaw_per_g),
            correction_limit: if tips_first { CORRECTION_TIPPING * tipping } else { NEVER_TIPS } * STANDARD_GRAVITY,
            front_axle: chassis.front_axle,
            closing_seconds: if vehicle.is_hovering() { HOVER_CLOSING_SECONDS } else { CLOSING_SECONDS },
            least_closing: LEAST_CLOSING_DISTANCE * vehicle.scale(),
            understeer: chassis.steered_slip_per_g - chassis.unsteered_slip_per_g,
            lag: SLIP_LAG / (settings.tyres.stiffness * STANDARD_GRAVITY),
            friction: friction * vehicle.scales().grip,
            tipping,
            downforce: chassis.downforce,
            mass: vehicle.whole_mass(),
            brakes: vehicle.whole_brakes().max(1e-3),
            helm_grip: settings.helm.grip.max(1e-3),
            air_brake_per_steer: settings.steering.cornering / settings.helm.air_brake_cornering.max(1e-3),
        }
    }
}

impl<R: Real> VehicleResponse<R> {
    /// How many seconds ahead the driver reads the bend.
    #[inline(always)]
    pub fn lead(&self, speed: R, hovers: bool) -> R {
        if hovers { R::splat(HELM_AHEAD) } else { self.lag * speed + STEER_AHEAD }
    }

    /// The acceleration that the vehicle's grip can give at a `speed` on level ground, in m/s².
    #[inline(always)]
    pub fn grip(&self, speed: R) -> R {
        self.friction.min(self.tipping) * (self.downforce * speed * speed + STANDARD_GRAVITY)
    }

    /// The turn to the right that follows the lane, and closes on it like a critically damped spring, in 1/m.
    #[inline(always)]
    pub fn turn(&self, lane: &Waypoint<R>, going: &RoadMotion<R>) -> R {
        let to_lane = lane.offset - going.offset;
        let per_reach = (going.velocity.along * self.closing_seconds).max(self.least_closing).recip();
        let back = (to_lane * per_reach * 0.5).clamp(-STEEPEST_RETURN, STEEPEST_RETURN);
        let of_lane = lane.turn + lane.twist_squared * to_lane;
        let speed_squared = (going.velocity.along * going.velocity.along).max_scalar(1e-3);
        let tipping_turn = self.correction_limit / speed_squared;
        let most = tipping_turn.max(of_lane.abs() + tipping_turn * LEAST_CORRECTION);
        (of_lane + (lane.offset_slope + back - going.course.side) * per_reach * 2.0).min(most).max(-most)
    }

    /// The steering that gives that [`turn`](Self::turn). Past 1 either way, it is more than the vehicle has.
    #[inline(always)]
    pub fn steer(&self, rack: &Rack<R>, lane: &Waypoint<R>, going: &RoadMotion<R>, hovers: bool) -> R {
        let speed = going.velocity.along;
        let turn = self.turn(lane, going);
        let steer = if hovers {
            // A craft corners by sliding, so its nose must lead its course by the slip that the turn takes.
            let slip = -going.velocity.side / going.pace.max_scalar(CRAWL);
            let wanted = (speed * turn / self.helm_grip).clamp(-MOST_SLIP, MOST_SLIP);
            (speed.max_scalar(CRAWL) * turn + (wanted - slip) * SLIP_GAIN) / rack.full_turn(speed).max_scalar(1e-6)
        } else {
            let understeer = self.understeer * (speed * speed * turn - lane.camber) * STANDARD_GRAVITY.recip();
            let for_yaw = self.yaw_gain * (speed * turn + going.yaw);
            (rack.wheelbase * turn + understeer + for_yaw) / rack.full_steer(speed).max_scalar(1e-6)
        };
        R::select(going.course.along.is_under(0.0), -going.course.side.sign(), steer)
    }

    /// The speed that is `wanted`, or less if the `steering` that is needed at a `speed` is more than the wheels have.
    #[inline(always)]
    pub fn steerable_speed(&self, wanted: R, speed: R, steering: R, hovers: bool) -> R {
        let lack = (steering.abs() - 1.0).min(R::splat(1.0));
        let slower = (speed - speed * lack * UNDERSTEER_SLOWING).max_scalar(2.0 * CRAWL);
        if hovers { wanted } else { R::select(lack.is_over(0.0), wanted.min(slower), wanted) }
    }

    /// The (throttle, braking) that bring a forward `speed` to the one that is `wanted`, if full throttle pushes with
    /// `most` newtons. It asks of tyres only what they can take on top of cornering. Past 1, the braking is more than the
    /// brakes have.
    #[inline(always)]
    pub fn pedals(&self, lane: &Waypoint<R>, speed: R, wanted: R, most: R, hovers: bool) -> (R, R) {
        let force = self.mass * (wanted - speed) * BRAKE_AHEAD.recip();
        let grip = self.grip(speed);
        let cornering = lane.cornering(speed) * TRACTION_SHARE.recip();
        let spare = self.front_axle.spare(self.friction.min(self.tipping), grip, cornering).max(grip * LEAST_TRACTION);
        let push = if hovers { force } else { force.min(self.mass * spare) };
        ((push / most.max_scalar(1e-3)).clamp(0.0, 1.0), (-force / self.brakes).max_scalar(0.0))
    }

    /// The left and the right air brake that make up what a hovercraft lacks of some `steering` and `braking`.
    #[inline(always)]
    pub fn air_brakes(&self, steering: R, braking: R) -> [R; 2] {
        let turning = ((steering - steering.clamp(-1.0, 1.0)) * self.air_brake_per_steer).clamp(-1.0, 1.0);
        let slowing = (braking - 1.0).clamp(0.0, 1.0) * (R::splat(1.0) - turning.abs());
        [slowing + (-turning).max_scalar(0.0), slowing + turning.max_scalar(0.0)]
    }
}
