//! The settings of a vehicle that is off its wheels. Every default is that of the `grip` preset.

use crate::setting::settings;

settings! {
    /// What it does in a jump.
    pub struct Air {
        /// How quickly the vehicle turns to face the ground that it will land on, while the player neither pitches nor
        /// rolls it. 0 is never.
        levelling / with_levelling: f32 = 0.5, 0.0..=1000.0, "Hz";
        /// How fast full input pitches the vehicle in the air.
        pitch_rate / with_pitch_rate: f32 = 3.0, 0.0..=100.0, "rad/s";
        /// How fast full input rolls the vehicle in the air.
        roll_rate / with_roll_rate: f32 = 4.0, 0.0..=100.0, "rad/s";
        /// How fast full steering yaws the vehicle in the air.
        yaw_rate / with_yaw_rate: f32 = 1.0, 0.0..=100.0, "rad/s";
        /// How quickly a vehicle in the air takes up the rates of turn that the player asks for.
        response / with_response: f32 = 6.0, 0.0..=1000.0, "1/s";
        /// A vehicle that leaves a ramp within this angle of straight up is sent straight up, so that it comes back down on
        /// the lip. 0 is no help.
        vert / with_vert: f32 = 10.0_f32.to_radians(), 0.0..=45.0, "degrees";
        /// Within this height of the ground, a fall is slowed to land softly. 0 is no help.
        assist_range / with_assist_range: f32 = 0.0, 0.0..=100.0, "m";
    }

    /// Puts a vehicle that is on its side or its roof back on its wheels.
    pub struct Righting {
        /// How quickly an overturned vehicle turns back onto its wheels. 0 leaves it lying.
        frequency / with_frequency: f32 = 2.5, 0.0..=1000.0, "Hz";
        /// How far from the ground's normal the vehicle must lean before it is righted.
        tilt / with_tilt: f32 = 45.0_f32.to_radians(), 10.0..=180.0, "degrees";
        /// How long the vehicle must have leant that far before it is righted. With 0, it never topples: it
        /// tips only until its inner wheels are just off the ground.
        delay / with_delay: f32 = 2.0, 0.0..=1000.0, "s";
    }

    /// Simple wings, for plane mode. With no input they hold the flight path, for as long as there is speed to.
    pub struct Wings {
        /// The area of the wings. With none, the vehicle cannot fly.
        area / with_area: f32 = 0.0, 0.0..=1e4, "m²";
        /// The wings' angle of attack when the nose points along the flight path.
        incidence / with_incidence: f32 = 6.0_f32.to_radians(), -30.0..=30.0, "degrees";
        /// The angle of attack past which the lift falls away.
        stall / with_stall: f32 = 16.0_f32.to_radians(), 1.0..=60.0, "degrees";
        /// The drag coefficient that lift costs, over the lift coefficient squared.
        induced_drag / with_induced_drag: f32 = 0.06, 0.0..=10.0, "";
        /// The push of full throttle, in flight.
        thrust / with_thrust: f32 = 6000.0, 0.0..=1e9, "N";
        /// How fast full input bends the flight path, if the wings can.
        pitch_rate / with_pitch_rate: f32 = 0.8, 0.0..=100.0, "rad/s";
        /// How fast full input rolls the vehicle in the air.
        roll_rate / with_roll_rate: f32 = 2.5, 0.0..=100.0, "rad/s";
        /// The bank that full steering holds, to turn.
        bank / with_bank: f32 = 55.0_f32.to_radians(), 0.0..=85.0, "degrees";
    }
}
