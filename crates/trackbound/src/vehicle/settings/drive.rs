//! The settings of what drives, stops and steers a vehicle. Every default is that of the `grip` preset.

use crate::Graph;
use crate::setting::settings;

settings! {
    /// What drives the wheels. With [gears](Gears::ratios), their torque takes the place of the force, the power and
    /// the curve.
    pub struct Engine {
        /// The force that the engine drives the vehicle with at low speed.
        force / with_force: f32 = 12_000.0, 0.0..=1e9, "N";
        /// The engine's greatest force times speed. With the drag, it sets the top speed.
        power / with_power: f32 = 300_000.0, 0.0..=1e11, "W";
        /// Scales the engine's force by the vehicle's speed, as in `[[0, 1], [40, 0.5], [50, 0]]`.
        curve / with_curve: Graph = Graph::default(), 0.0..=2000.0, "m/s";
        /// The force that resists rolling with the throttle shut.
        braking / with_braking: f32 = 600.0, 0.0..=1e9, "N";
        /// The top speed backwards.
        reverse_speed / with_reverse_speed: f32 = 15.0, 0.0..=1000.0, "m/s";
    }

    /// An engine curve and a gearbox. Reverse needs no gear of its own: it pushes as first does.
    pub struct Gears {
        /// Turns of the engine for each turn of the wheels, from first gear up. With none, there is no gearbox.
        ratios / with_ratios: Vec<f32> = Vec::new(), 0.01..=1000.0, "";
        /// The engine's torque in N·m by its speed.
        torque / with_torque: Graph = Graph(vec![[1000.0, 300.0], [5000.0, 450.0], [7000.0, 380.0]]), 0.0..=1e5, "rpm";
        /// The clutch slips to keep the engine at least this fast.
        idle / with_idle: f32 = 1000.0, 0.0..=1e5, "rpm";
        /// The engine drives no faster than this.
        limiter / with_limiter: f32 = 7000.0, 1.0..=1e5, "rpm";
        /// How long a shift cuts the drive.
        shift_time / with_shift_time: f32 = 0.2, 0.0..=10.0, "s";
        /// Whether the gearbox shifts by itself, to the gear that pulls hardest.
        automatic / with_automatic: bool = true;
    }

    /// What stops the wheels.
    pub struct Brakes {
        /// The force of the full brake, on all wheels together. It never locks a wheel, so the car still steers.
        force / with_force: f32 = 20_000.0, 0.0..=1e9, "N";
        /// The force of the full handbrake. It locks a wheel that has less grip than that, which then slides.
        handbrake / with_handbrake: f32 = 20_000.0, 0.0..=1e9, "N";
    }

    /// How far the wheels turn. Full input asks for what the tyres can give, at any speed.
    pub struct Steering {
        /// The angle that full steering turns the wheels by at a crawl.
        lock / with_lock: f32 = 35.0_f32.to_radians(), 0.0..=80.0, "degrees";
        /// The sideways acceleration that full input asks for at speed.
        cornering / with_cornering: f32 = 15.0, 0.0..=1e6, "m/s²";
        /// The angle that is added to the steering at speed, because front tyres slip.
        slip / with_slip: f32 = 3.0_f32.to_radians(), 0.0..=80.0, "degrees";
    }

    /// An aid that keeps the tail from coming round. The handbrake turns it off.
    pub struct Stability {
        /// How far the unsteered wheels may point from where they are going.
        slip_limit / with_slip_limit: f32 = 7.0_f32.to_radians(), 0.0..=90.0, "degrees";
        /// How quickly a slide that is past the slip limit is caught. 0 turns the aid off.
        frequency / with_frequency: f32 = 1.5, 0.0..=1000.0, "Hz";
    }

    /// A slide that holds itself. Steer and tap the handbrake to start it, keep the throttle down to hold it, and lift
    /// or steer the other way to leave it. Meanwhile the steering tightens and widens the line.
    pub struct Drift {
        /// The slip angle with the steering full into the turn. 0 is no drift: the handbrake only locks wheels.
        angle / with_angle: f32 = 0.0, 0.0..=70.0, "degrees";
        /// How quickly the tail swings out to the drift's angle.
        frequency / with_frequency: f32 = 1.5, 0.0..=1000.0, "Hz";
        /// A drift starts only above this speed, and ends below half of it.
        speed / with_speed: f32 = 8.0, 1.0..=1000.0, "m/s";
        /// How long the throttle may be up, or the steering the other way, before a drift ends.
        grace / with_grace: f32 = 0.25, 0.0..=100.0, "s";
    }
}
