//! The settings of each part of a vehicle. Every default is that of the `grip` preset.

use glam::{Vec3, vec3};

use crate::Graph;
use crate::STANDARD_GRAVITY;
use crate::setting::settings;

settings! {
    /// The shape that collides. It also sets how hard the vehicle is to turn, as if the mass filled the box round it.
    pub struct Hull {
        /// Its width, height and length.
        size / with_size: Vec3 = vec3(1.8, 0.6, 3.6), 0.01..=100.0, "m";
        /// Its middle, in the vehicle's frame.
        centre / with_centre: Vec3 = vec3(0.0, 0.5, 0.0), -100.0..=100.0, "m";
        /// The radius of its edges. Enough of it makes a box a capsule or a ball; round `points`, it is added.
        rounding / with_rounding: f32 = 0.0, 0.0..=100.0, "m";
        /// The corners of a convex shape to use in place of the box: none, or from 4 to 24.
        points / with_points: Vec<Vec3> = Vec::new(), -100.0..=100.0, "m";
        /// Its coefficient of friction when it scrapes the ground.
        friction / with_friction: f32 = 0.5, 0.0..=10.0, "";
    }

    /// How a spring feels, whatever mass it carries and whatever the tick rate.
    #[derive(Copy)]
    pub struct Spring {
        /// Undamped bounces per second. A road car is near 1.5, a racer near 3.
        frequency / with_frequency: f32 = 2.0, 0.0..=1000.0, "Hz";
        /// 0 bounces for ever; 1 settles as fast as it can without overshoot.
        damping_ratio / with_damping_ratio: f32 = 0.5, 0.0..=10.0, "";
    }

    /// One wheel. Its spring is preloaded with its share of the weight, so it rests where it is put.
    pub struct Wheel {
        /// Its hub at rest, in the vehicle's frame.
        position / with_position: Vec3 = vec3(0.0, 0.35, 0.0), -100.0..=100.0, "m";
        /// The way that it rolls, before any steering.
        forward / with_forward: Vec3 = Vec3::NEG_Z, -1.0..=1.0, "";
        /// The way that it rises. One that points more sideways or down than up carries no weight at rest.
        up / with_up: Vec3 = Vec3::Y, -1.0..=1.0, "";
        /// From the hub to the ground.
        radius / with_radius: f32 = 0.35, 0.001..=20.0, "m";
        /// Whether it feels for the ground with a ball, which rolls over kerbs and cracks, as well as with a ray.
        rounded / with_rounded: bool = true;
        /// Its suspension.
        spring / with_spring: Spring = Spring::default();
        /// How much stiffer a bar to the wheel opposite makes the axle in roll, as a multiple of its springs.
        anti_roll / with_anti_roll: f32 = 0.0, 0.0..=100.0, "";
        /// How far it rises from rest before it meets a hard stop.
        travel / with_travel: f32 = 0.13, 0.0..=20.0, "m";
        /// How far it can hang below rest and still touch the ground.
        droop / with_droop: f32 = 0.15, 0.0..=20.0, "m";
        /// Scales its tyre's friction and stiffness. More at the rear than at the front makes a car stable.
        grip / with_grip: f32 = 1.0, 0.0..=100.0, "";
        /// Scales its sideways friction by its slip angle, as in `[[10, 1], [40, 0.7]]`. Less keeps a slide going.
        slip_grip / with_slip_grip: Graph = Graph::default(), 0.0..=90.0, "degrees";
        /// How much of the steering it follows. Negative steers the other way, for a rear wheel.
        steer / with_steer: f32 = 0.0, -1.0..=1.0, "";
        /// Its part of the engine's force, in proportion to the other wheels' parts.
        drive / with_drive: f32 = 1.0, 0.0..=100.0, "";
        /// Its part of the brakes' force, in proportion to the other wheels' parts.
        brake / with_brake: f32 = 1.0, 0.0..=100.0, "";
        /// Its part of the handbrake's force, in proportion to the other wheels' parts.
        handbrake / with_handbrake: f32 = 0.0, 0.0..=100.0, "";
    }

    /// What all the tyres have in common.
    pub struct Tyres {
        /// The greatest force along the ground, as a multiple of the load. On the flat, that is the cornering in g.
        friction / with_friction: f32 = 1.5, 0.0..=1000.0, "";
        /// Sideways force as a multiple of the load at rest, for each radian of slip. Higher feels sharper.
        stiffness / with_stiffness: f32 = 20.0, 0.1..=10_000.0, "";
        /// The force that resists rolling, as a multiple of the load.
        rolling_friction / with_rolling_friction: f32 = 0.015, 0.0..=10.0, "";
    }

    /// What a track's barriers do to this vehicle.
    pub struct Barriers {
        /// The share of the speed into a barrier that comes back out.
        restitution / with_restitution: f32 = 0.2, 0.0..=1.0, "";
        /// The coefficient of friction along a barrier.
        friction / with_friction: f32 = 0.15, 0.0..=10.0, "";
        /// The share of the speed into a barrier that throws it upwards.
        kick / with_kick: f32 = 0.0, 0.0..=1.0, "";
        /// How fast a graze turns the nose along the barrier, so that the tyres do not scrub. 0 leaves it alone.
        alignment / with_alignment: f32 = 15.0, 0.0..=1000.0, "1/s";
    }

    /// What holds the vehicle to a magnetic road.
    pub struct Magnet {
        /// Whether it has one. Without it, a magnetic road is like any other.
        enabled / with_enabled: bool = true;
        /// The pull into the road, which takes the place of gravity.
        gravity / with_gravity: f32 = STANDARD_GRAVITY, 0.0..=1000.0, "m/s²";
        /// It takes hold when the vehicle is within this much of its ride height.
        reach / with_reach: f32 = 3.0, 0.0..=100.0, "m";
        /// How quickly it turns a landing vehicle to the surface and draws it in. With 0 there is no help and no reach.
        assist / with_assist: f32 = 5.0, 0.0..=1000.0, "Hz";
        /// How long that help lasts.
        assist_time / with_assist_time: f32 = 2.0, 0.0..=1000.0, "s";
        /// How long its gravity and the world's take to change places.
        release_time / with_release_time: f32 = 0.1, 0.0..=100.0, "s";
        /// How much of a dip's load the springs feel. With 0, every road feels flat.
        dip_load / with_dip_load: f32 = 0.0, 0.0..=1.0, "";
        /// It lets go where holding on would take more than this. 0 is no limit.
        greatest_pull / with_greatest_pull: f32 = 0.0, 0.0..=1e6, "m/s²";
        /// It lets go after a blow that changes the velocity by this much. 0 is never.
        knock_off / with_knock_off: f32 = 0.0, 0.0..=2000.0, "m/s";
        /// How long after letting go it stays off.
        recovery / with_recovery: f32 = 1.0, 0.0..=1000.0, "s";
    }
}
