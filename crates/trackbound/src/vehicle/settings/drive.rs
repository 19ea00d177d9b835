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
        /// The force that resists rolling with the throttle shut. With gears, that is in top gear at the limiter: it is
        /// more in a lower gear, and less at lower revs.
        braking / with_braking: f32 = 600.0, 0.0..=1e9, "N";
        /// The top speed backwards.
        reverse_speed / with_reverse_speed: f32 = 15.0, 0.0..=1000.0, "m/s";
        /// How fast any speed over the top speed dies away on the ground, once a boost is over. With 0, only drag takes it.
        overspeed_decay / with_overspeed_decay: f32 = 0.0, 0.0..=1000.0, "1/s";
    }

    /// An engine that revs, a clutch and a gearbox. Reverse needs no gear of its own: it pushes as first does.
    pub struct Gears {
        /// Turns of the engine for each turn of the wheels, from first gear up. With none, there is no gearbox.
        ratios / with_ratios: Vec<f32> = Vec::new(), 0.01..=1000.0, "";
        /// The engine's torque in N·m by its speed.
        torque / with_torque: Graph = Graph(vec![[1000.0, 300.0], [5000.0, 450.0], [7000.0, 380.0]]), 0.0..=1e5, "rpm";
        /// The clutch slips to keep the engine at least this fast.
        idle / with_idle: f32 = 1000.0, 0.0..=1e5, "rpm";
        /// The engine drives no faster than this. A change down that would take it past this is refused.
        limiter / with_limiter: f32 = 7000.0, 1.0..=1e5, "rpm";
        /// How long a shift cuts the drive.
        shift_time / with_shift_time: f32 = 0.2, 0.0..=10.0, "s";
        /// Whether the gearbox shifts by itself, to the gear that pulls hardest.
        automatic / with_automatic: bool = true;
        /// The engine's moment of inertia. With 0, it is such that the peak torque would rev it from rest to the limiter in
        /// a quarter of a second.
        inertia / with_inertia: f32 = 0.0, 0.0..=1e6, "kg·m²";
        /// The most torque that the clutch passes, as a multiple of the engine's peak.
        clutch / with_clutch: f32 = 1.5, 0.1..=100.0, "";
        /// Whether a shift brings the engine to the speed of the new gear. If not, the clutch does that with a jolt.
        rev_match / with_rev_match: bool = true;
        /// Whether the engine is held back when the driven wheels begin to spin.
        traction_control / with_traction_control: bool = false;
    }

    /// What stops the wheels.
    pub struct Brakes {
        /// The force of the full brake, on all wheels together.
        force / with_force: f32 = 20_000.0, 0.0..=1e9, "N";
        /// The force of the full handbrake. It locks a wheel that has less grip than that, which then slides.
        handbrake / with_handbrake: f32 = 20_000.0, 0.0..=1e9, "N";
        /// Whether the brake is kept from locking a wheel. A locked wheel does not steer.
        anti_lock / with_anti_lock: bool = true;
        /// The share of its friction that a tyre keeps once the brake has locked it.
        locked_grip / with_locked_grip: f32 = 0.8, 0.01..=1.0, "";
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

    /// A slide that holds itself. Steer and pull the handbrake to start it. While that is held, the drift keeps its side,
    /// and the steering sets its arc.
    pub struct Drift {
        /// The slip angle with the steering full into the turn. 0 is no drift: the handbrake only locks wheels.
        angle / with_angle: f32 = 0.0, 0.0..=70.0, "degrees";
        /// How quickly the tail swings out to the drift's angle.
        frequency / with_frequency: f32 = 1.5, 0.0..=1000.0, "Hz";
        /// A drift starts only above this speed, and ends below half of it.
        speed / with_speed: f32 = 8.0, 1.0..=1000.0, "m/s";
        /// How long a drift outlasts the controls that hold it.
        grace / with_grace: f32 = 0.25, 0.0..=100.0, "s";
        /// Whether the throttle holds a drift once the handbrake is let go, until the steering is turned the other way.
        latch / with_latch: bool = true;
        /// The cornering while the handbrake is held and the steering is full into the turn, as a multiple of
        /// `steering.cornering`. Such an arc costs no speed. With 0, the tyres make the arc, and scrub.
        tightest / with_tightest: f32 = 1.0, 0.0..=100.0, "";
        /// The cornering while the handbrake is held and the steering is full out of the turn, as a multiple of
        /// `steering.cornering`.
        widest / with_widest: f32 = 0.3, 0.0..=100.0, "";
        /// The fastest that the tightest arc turns the vehicle. It widens the arcs at low speed.
        turn_rate / with_turn_rate: f32 = 1.8, 0.0..=100.0, "rad/s";
        /// How high a pull on the handbrake hops the vehicle. 0 is no hop.
        hop / with_hop: f32 = 0.0, 0.0..=100.0, "m";
        /// For each tier of charge, the seconds of drifting that earn it and the seconds of boost that it gives when the
        /// drift is let go, as in `[[0.8, 0.5], [1.6, 1]]`.
        tiers / with_tiers: Graph = Graph::default(), 0.0..=1000.0, "s";
    }

    /// How a vehicle whose wheels are all in line is ridden. It stays up by itself, and leans as far as its cornering needs.
    pub struct Bike {
        /// The furthest that a bike leans. With 0, nothing holds it up.
        lean / with_lean: f32 = 60.0_f32.to_radians(), 0.0..=70.0, "degrees";
        /// How quickly a bike takes up its lean.
        frequency / with_frequency: f32 = 2.5, 0.1..=1000.0, "Hz";
        /// How far full pitch lifts a bike's nose, while the throttle is open. 0 is no wheelie.
        wheelie / with_wheelie: f32 = 25.0_f32.to_radians(), 0.0..=45.0, "degrees";
        /// A bike falls after a blow that changes its velocity by this much, or a landing at twice this speed. 0 is never.
        crash_speed / with_crash_speed: f32 = 9.0, 0.0..=2000.0, "m/s";
    }
}
