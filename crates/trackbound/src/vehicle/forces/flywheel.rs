//! An engine that revs: a flywheel, which the clutch and the driven tyres tie to the vehicle.
//!
//! In each tick, the clutch passes the impulse that would bring the two to one speed, or as much of that as it and the
//! tyres can. Where the tyres give out first, the wheels spin at the engine's speed. Momentum is kept exactly, so the
//! tick's length matters little.
//!
//! The engine is reckoned as it is felt at the tyres: its speed is that of their tread in m/s, and its torque is an
//! impulse per unit of the vehicle's mass.

/// While the wheels spin, the tyres are asked for this many times their grip, so that each gives all that it has.
const SPIN_DEMAND: f32 = 2.0;
/// Traction control lets the tread run ahead of the ground by this share of the speed.
const ALLOWED_SLIP_SHARE: f32 = 0.05;
/// The torque is read at the engine's speed half a tick on, which is guessed so many times.
const GUESSES: usize = 2;

/// An engine in one gear for one tick. All speeds are in the way that it drives.
pub(super) struct Flywheel {
    /// The engine's speed.
    pub speed: f32,
    /// The engine's idling speed.
    pub idle: f32,
    /// The speed past which the engine gets no fuel.
    pub limit: f32,
    /// The engine's inertia, as a share of the vehicle's mass.
    pub inertia: f32,
    /// The impulse that slows the engine with the throttle shut, for each m/s of its speed.
    pub drag: f32,
    /// The throttle, from 0 to 1.
    pub throttle: f32,
}

/// What an engine drives, in one tick.
pub(super) struct Load {
    /// The vehicle's speed.
    pub speed: f32,
    /// The speed that the vehicle gains from a unit impulse.
    pub inv_mass: f32,
    /// The most impulse that the clutch passes.
    pub clutch: f32,
    /// The most impulse that the driven tyres take.
    pub traction: f32,
    pub has_traction_control: bool,
}

/// What a tick of an engine comes to.
pub(super) struct Turn {
    /// The engine's new speed.
    pub speed: f32,
    /// The impulse to ask of the tyres.
    pub impulse: f32,
    /// How much faster than the ground the tread moves, in m/s.
    pub wheelspin: f32,
}

impl Flywheel {
    /// Runs the engine against a `load`. `full_impulse` gives the impulse of full throttle at a speed of the engine.
    pub fn turn(&self, load: &Load, full_impulse: impl Fn(f32) -> f32) -> Turn {
        let mut turn = Turn { speed: self.speed, impulse: 0.0, wheelspin: 0.0 };
        for _ in 0..GUESSES {
            let midway = 0.5 * (self.speed + turn.speed);
            turn = self.turn_with(load, self.throttle * full_impulse(midway), self.drag * midway);
        }
        turn
    }

    /// Runs the engine with the impulse of its `combustion`, and the `drag` that it would have with the throttle shut.
    fn turn_with(&self, load: &Load, combustion: f32, drag: f32) -> Turn {
        // Under the idling speed, the clutch opens by itself unless the throttle does.
        let clutch = if load.speed < self.idle && self.throttle == 0.0 { 0.0 } else { load.clutch };
        let most = clutch.min(load.traction);
        let can_spin = load.traction < clutch;

        let mut limit = self.limit;
        if load.has_traction_control && can_spin && load.traction > 0.0 {
            limit = limit.min((load.speed + most * load.inv_mass) * (1.0 + ALLOWED_SLIP_SHARE)).max(self.idle);
        }
        let at_limit = (limit - self.speed) * self.inertia + ((limit - load.speed) / load.inv_mass).clamp(-most, most);
        let own = (combustion - (1.0 - self.throttle) * drag).min(at_limit.max(-drag));

        let unloaded = (self.speed + own / self.inertia).max(self.idle);
        let to_lock = (unloaded - load.speed) / (self.inertia.recip() + load.inv_mass);
        let without_stalling = ((self.speed - self.idle) * self.inertia + combustion).max(0.0);
        let wanted = to_lock.min(without_stalling).clamp(-clutch, clutch);
        let passed = wanted.clamp(-most, most);
        let speed = (self.speed + (own - passed) / self.inertia).max(self.idle);
        let is_spinning = passed != wanted;
        Turn {
            speed,
            impulse: wanted.clamp(-SPIN_DEMAND * most, SPIN_DEMAND * most),
            wheelspin: if is_spinning { speed - load.speed - passed * load.inv_mass } else { 0.0 },
        }
    }
}
