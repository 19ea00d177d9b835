//! The settings of each part of a vehicle. Every default is that of the `grip` preset.

use glam::{Vec3, vec3};

use crate::Graph;
use crate::STANDARD_GRAVITY;
use crate::setting::settings;

settings! {
    /// The shape that collides. It also sets how hard the vehicle is to turn, as if the mass filled the box round it.
    pub struct Hull {
        /// The hull's width, height and length.
        size / with_size: Vec3 = vec3(1.8, 0.6, 3.6), 0.01..=100.0, "m";
        /// The middle of the hull, in the vehicle's frame.
        centre / with_centre: Vec3 = vec3(0.0, 0.5, 0.0), -100.0..=100.0, "m";
        /// The radius of the hull's edges. Enough makes a box a capsule or a ball. With `points`, it is added round
        /// them.
        rounding / with_rounding: f32 = 0.0, 0.0..=100.0, "m";
        /// The corners of a convex shape to use in place of the box: none, or from 4 to 24.
        points / with_points: Vec<Vec3> = Vec::new(), -100.0..=100.0, "m";
        /// The hull's coefficient of friction when it scrapes the ground.
        friction / with_friction: f32 = 0.5, 0.0..=10.0, "";
        /// How level the vehicle stays when it hits a loose body or another vehicle, while it is on the ground. With 1
        /// the blow neither lifts nor tips it, and only a vehicle can spin it. With 0 the physics engine has its way.
        steadiness / with_steadiness: f32 = 1.0, 0.0..=1.0, "";
    }

    /// How a spring feels, whatever mass it carries and whatever the tick rate.
    #[derive(Copy)]
    pub struct Spring {
        /// The spring's undamped bounces per second. Higher is stiffer: a road car's suspension is near 1.5, a racer's
        /// near 3.
        frequency / with_frequency: f32 = 2.0, 0.0..=1000.0, "Hz";
        /// The spring's damping. 0 bounces for ever, and 1 settles as fast as it can without overshoot.
        damping_ratio / with_damping_ratio: f32 = 0.5, 0.0..=10.0, "";
    }

    /// One wheel. Its spring is preloaded with its share of the weight, so it rests where it is put.
    pub struct Wheel {
        /// The wheel's hub at rest, in the vehicle's frame.
        position / with_position: Vec3 = vec3(0.0, 0.35, 0.0), -100.0..=100.0, "m";
        /// The way that the wheel rolls, before any steering.
        forward / with_forward: Vec3 = Vec3::NEG_Z, -1.0..=1.0, "";
        /// The way that the wheel rises. If that points more sideways or down than up, the wheel carries no weight at
        /// rest.
        up / with_up: Vec3 = Vec3::Y, -1.0..=1.0, "";
        /// The wheel's radius, from its hub to the ground.
        radius / with_radius: f32 = 0.35, 0.001..=20.0, "m";
        /// Whether the wheel finds the ground with a sphere cast, which rolls over kerbs and cracks, as well as with a
        /// ray.
        rounded / with_rounded: bool = true;
        /// Its suspension.
        spring / with_spring: Spring = Spring::default();
        /// How much stiffer an anti-roll bar to the wheel opposite makes the axle in roll, as a multiple of its
        /// springs.
        anti_roll / with_anti_roll: f32 = 0.0, 0.0..=100.0, "";
        /// How far the wheel rises from rest before it meets a hard stop.
        travel / with_travel: f32 = 0.13, 0.0..=20.0, "m";
        /// How far the wheel can hang below rest and still touch the ground.
        droop / with_droop: f32 = 0.15, 0.0..=20.0, "m";
        /// Scales the friction and the stiffness of the wheel's tyre. More at the rear than at the front makes a car
        /// stable.
        grip / with_grip: f32 = 1.0, 0.0..=100.0, "";
        /// Scales the tyre's sideways friction by its slip angle, as in `[[10, 1], [40, 0.7]]`. Less keeps a slide
        /// going.
        slip_grip / with_slip_grip: Graph = Graph::default(), 0.0..=90.0, "degrees";
        /// How much of the steering the wheel follows. Negative steers the other way, for a rear wheel.
        steer / with_steer: f32 = 0.0, -1.0..=1.0, "";
        /// The wheel's part of the engine's force, in proportion to the other wheels' parts.
        drive / with_drive: f32 = 1.0, 0.0..=100.0, "";
        /// The wheel's part of the brakes' force, in proportion to the other wheels' parts.
        brake / with_brake: f32 = 1.0, 0.0..=100.0, "";
        /// The wheel's part of the handbrake's force, in proportion to the other wheels' parts.
        handbrake / with_handbrake: f32 = 0.0, 0.0..=100.0, "";
    }

    /// What all the tyres have in common.
    pub struct Tyres {
        /// A tyre's greatest force along the ground, as a multiple of its load. On the flat, that is the cornering in
        /// g.
        friction / with_friction: f32 = 1.5, 0.0..=1000.0, "";
        /// A tyre's sideways force as a multiple of its load at rest, for each radian of slip. Higher feels sharper.
        stiffness / with_stiffness: f32 = 20.0, 0.1..=10_000.0, "";
        /// The force that resists rolling, as a multiple of the load.
        rolling_friction / with_rolling_friction: f32 = 0.015, 0.0..=10.0, "";
    }

    /// What a track's barriers and a level's walls do to this vehicle.
    pub struct Barriers {
        /// The share of the speed into a barrier that comes back out.
        restitution / with_restitution: f32 = 0.2, 0.0..=1.0, "";
        /// The coefficient of friction along a barrier.
        friction / with_friction: f32 = 0.15, 0.0..=10.0, "";
        /// What that friction is multiplied by while a curved barrier steers the vehicle round a bend. With 1, riding the
        /// barriers is quicker than steering.
        riding / with_riding: f32 = 7.0, 0.0..=100.0, "";
        /// The share of the speed into a barrier that throws the vehicle upwards.
        kick / with_kick: f32 = 0.0, 0.0..=1.0, "";
        /// How fast a graze turns the nose along the barrier, so that the tyres do not scrub. 0 leaves it alone.
        alignment / with_alignment: f32 = 15.0, 0.0..=1000.0, "1/s";
        /// The tallest kerb that is no wall, as a share of a wheel's radius. The hull passes over it, and the wheels step
        /// up. With 0, whatever reaches the hull stops it.
        step_up / with_step_up: f32 = 0.7, 0.0..=1.0, "";
    }

    /// What happens when this vehicle meets another.
    pub struct Bumps {
        /// The share of the closing speed that comes back out. Two vehicles take the mean of theirs.
        bounce / with_bounce: f32 = 0.0, 0.0..=1.0, "";
        /// What the mass is multiplied by in a bump, and nowhere else. A heavier vehicle shoves a lighter one aside.
        weight / with_weight: f32 = 1.0, 0.001..=1000.0, "";
    }

    /// What holds the vehicle to a magnetic road.
    pub struct Magnet {
        /// Whether the vehicle has a magnet. Without one, a magnetic road is like any other.
        enabled / with_enabled: bool = true;
        /// The pull into the road, which takes the place of gravity.
        gravity / with_gravity: f32 = STANDARD_GRAVITY, 0.0..=1000.0, "m/s²";
        /// The magnet takes hold when the vehicle is within this much of its ride height.
        reach / with_reach: f32 = 3.0, 0.0..=100.0, "m";
        /// How quickly the magnet turns a landing vehicle to the surface and draws it in. With 0 there is no help and
        /// no reach.
        assist / with_assist: f32 = 5.0, 0.0..=1000.0, "Hz";
        /// How long the magnet helps a vehicle to land.
        assist_time / with_assist_time: f32 = 2.0, 0.0..=1000.0, "s";
        /// How long the magnet's gravity and the world's take to change places.
        release_time / with_release_time: f32 = 0.1, 0.0..=100.0, "s";
        /// How much of a dip's load the springs feel. With 0, every road feels flat.
        dip_load / with_dip_load: f32 = 0.0, 0.0..=1.0, "";
        /// The magnet lets go where holding on would take more than this. 0 is no limit.
        greatest_pull / with_greatest_pull: f32 = 0.0, 0.0..=1e6, "m/s²";
        /// The magnet lets go after a blow that changes the velocity by this much. 0 is never.
        knock_off / with_knock_off: f32 = 0.0, 0.0..=2000.0, "m/s";
        /// How long the magnet stays off after letting go.
        recovery / with_recovery: f32 = 1.0, 0.0..=1000.0, "s";
    }
}
