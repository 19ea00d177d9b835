//! The settings of a vehicle that hovers.

use glam::Vec3;

use super::Spring;
use crate::STANDARD_GRAVITY;
use crate::setting::{settings, words};

words! {
    /// How thrusters answer the ground.
    pub enum Law {
        /// A soft [spring](Hover::spring) that only pushes. It bounces, and lets fast ripples pass beneath it.
        #[default]
        Spring = "spring",
        /// A stiff [controller](Hover::pid) that pushes and pulls. It hugs the ground's shape.
        Pid = "pid",
    }
}

settings! {
    /// One thruster. It carries its share of the weight at rest, so the craft floats level wherever its mass is.
    pub struct Thruster {
        /// The thruster's position, in the vehicle's frame.
        position / with_position: Vec3 = Vec3::ZERO, -100.0..=100.0, "m";
    }

    /// The gains of the `pid` law, whatever mass it carries and whatever the tick rate.
    pub struct Pid {
        /// Scales all three gains. It stands for a coil's turns times its current, over its area.
        coil / with_coil: f32 = 1.0, 0.0..=1000.0, "";
        /// The acceleration for each metre of error in the height.
        proportional / with_proportional: f32 = 1600.0, 0.0..=1e6, "1/s²";
        /// The acceleration for each unit of the height error's sum over time. It takes up an added load.
        integral / with_integral: f32 = 4000.0, 0.0..=1e7, "1/s³";
        /// The acceleration for each m/s at which the error in the height changes.
        derivative / with_derivative: f32 = 70.0, 0.0..=1e4, "1/s";
    }

    /// What holds up a vehicle that has thrusters.
    pub struct Hover {
        /// The mean height of the thrusters above the ground at rest.
        height / with_height: f32 = 1.0, 0.01..=100.0, "m";
        /// How far above their ride height the thrusters still work. Any higher, they are idle.
        reach / with_reach: f32 = 1.5, 0.0..=100.0, "m";
        /// How the thrusters hold their height. `spring` is soft, and bounces. `pid` is stiff, and hugs the ground.
        law / with_law: Law = Law::Spring;
        /// The `spring` law.
        spring / with_spring: Spring = Spring::new(1.2, 0.25);
        /// The `pid` law.
        pid / with_pid: Pid = Pid::default();
        /// What turns it to face the ground, in the air too.
        tilt / with_tilt: Spring = Spring::new(1.0, 0.7);
        /// The deceleration that ends a fall from any height, and the most that the thrusters give.
        cushion / with_cushion: f32 = 9.0 * STANDARD_GRAVITY, 1.0..=1e4, "m/s²";
        /// The room that a hovercraft always keeps under its hull.
        clearance / with_clearance: f32 = 0.12, 0.0..=100.0, "m";
        /// How far along its path a hovercraft looks, to rise in time and to skim rough ground.
        look_ahead / with_look_ahead: f32 = 0.4, 0.0..=5.0, "s";
        /// A hovercraft floats over colliders that rise this far above its belly, and runs into taller ones. It floats
        /// over a wall only if it meets that squarely and fast enough.
        climb / with_climb: f32 = 2.0, 0.0..=100.0, "m";
        /// The fastest that a hovercraft falls. 0 is no limit.
        fall_speed / with_fall_speed: f32 = 0.0, 0.0..=2000.0, "m/s";
        /// The pull towards ground in range, whichever way that faces, in place of gravity. 0 leaves gravity alone.
        ground_gravity / with_ground_gravity: f32 = STANDARD_GRAVITY, 0.0..=1000.0, "m/s²";
        /// How far above the ride height the ground's pull reaches. The pull fades over the outer half.
        ground_range / with_ground_range: f32 = 4.0, 0.0..=1000.0, "m";
    }

    /// How a hovering vehicle steers. The engine, the brakes and `steering.cornering` work as they do on wheels.
    pub struct Helm {
        /// How fast full steering turns a hovercraft, until `steering.cornering` allows less.
        turn_rate / with_turn_rate: f32 = 1.6, 0.0..=100.0, "rad/s";
        /// How quickly a hovercraft takes up a turn, and returns to its heading after a knock.
        frequency / with_frequency: f32 = 2.0, 0.0..=1000.0, "Hz";
        /// How fast a sideways slide dies away: 0.2 is ice, and 50 is rails. The handbrake lets go of it.
        grip / with_grip: f32 = 4.0, 0.0..=1000.0, "1/s";
        /// The sideways speed of full strafe.
        strafe_speed / with_strafe_speed: f32 = 10.0, 0.0..=1000.0, "m/s";
        /// The drag area that each air brake adds.
        air_brake_area / with_air_brake_area: f32 = 1.2, 0.0..=1e4, "m²";
        /// The cornering that one air brake adds, towards its own side.
        air_brake_cornering / with_air_brake_cornering: f32 = 15.0, 0.0..=1e4, "m/s²";
        /// How far a hovercraft leans into a full turn. Negative leans out.
        lean / with_lean: f32 = 14.0_f32.to_radians(), -45.0..=45.0, "degrees";
        /// How far full input pitches a hovercraft. In the air, the thrust follows the nose.
        pitch / with_pitch: f32 = 12.0_f32.to_radians(), 0.0..=45.0, "degrees";
        /// How hard a hovercraft keeps its place once it has stopped, with the brake off.
        hold / with_hold: f32 = 1.5, 0.0..=1000.0, "m/s²";
        /// The share of its weight that a hovercraft's wings carry in the air, at speed and with its nose full up.
        glide / with_glide: f32 = 0.6, 0.0..=1.0, "";
        /// How hard a hovercraft is pressed down in the air, at speed and with its nose full down, as a multiple of its weight.
        dive / with_dive: f32 = 2.0, 0.0..=100.0, "";
        /// The sideways acceleration of full strafe in the air.
        air_strafe / with_air_strafe: f32 = 12.0, 0.0..=1e4, "m/s²";
    }

    /// A hovercraft's side attack: a lunge that shoves a rival aside.
    pub struct Attack {
        /// The sideways speed of the lunge. 0 is no attack.
        speed / with_speed: f32 = 14.0, 0.0..=1000.0, "m/s";
        /// How long the lunge lasts.
        time / with_time: f32 = 0.2, 0.01..=100.0, "s";
        /// What `bumps.weight` is multiplied by during the lunge.
        weight / with_weight: f32 = 3.0, 0.01..=1000.0, "";
        /// How long after a lunge the next may begin.
        recovery / with_recovery: f32 = 0.6, 0.0..=1000.0, "s";
    }
}
