//! What a vehicle is, as plain data.

mod air;
mod drive;
mod hover;
mod parts;
mod presets;
mod trailer;

use glam::{Vec3, vec3};

pub use air::{Air, Righting, Wings};
pub use drive::{Bike, Brakes, Drift, Engine, Gears, Stability, Steering};
pub use hover::{Attack, Helm, Hover, Law, Pid, Thruster};
pub use parts::{Barriers, Bumps, Hull, Magnet, Spring, Tyres, Wheel};
pub use presets::PRESETS;
pub use trailer::{MAX_TRAILERS, Trailer};

use super::MAX_HULL_POINTS;
use crate::error::{Allowed, at_most};
use crate::grind::GrindSettings;
use crate::setting::{Rule, Tunable, change, list, settings};
use crate::{Error, Setting, Value};

/// The most wheels that a vehicle may have. A step keeps them all on the stack.
pub const MAX_WHEELS: usize = 16;
/// The most thrusters that a vehicle may have.
pub const MAX_THRUSTERS: usize = MAX_WHEELS;
const MAX_GEARS: usize = 32;

settings! {
    /// Everything that makes one vehicle differ from another. The default is the `grip` preset.
    ///
    /// Positions are in the vehicle's own frame: +X is right, +Y is up and −Z is forward. The presets put its origin
    /// on the ground, under the middle.
    pub struct Settings {
        /// The vehicle's mass. Springs and tyres scale themselves to it.
        mass / with_mass: f32 = 1200.0, 0.001..=1e7, "kg";
        /// The centre of mass, in the vehicle's frame. The higher it is, the more the vehicle leans.
        centre_of_mass / with_centre_of_mass: Vec3 = vec3(0.0, 0.35, 0.0), -100.0..=100.0, "m";
        /// The frontal area times the drag coefficient.
        drag_area / with_drag_area: f32 = 0.9, 0.0..=1e4, "m²";
        /// The area times the coefficient of downforce, which presses the vehicle onto the ground at speed.
        downforce_area / with_downforce_area: f32 = 0.0, 0.0..=1e4, "m²";
        /// The push of full boost, along the nose, on the ground or off it.
        boost_force / with_boost_force: f32 = 12_000.0, 0.0..=1e9, "N";
        /// The speed past which a boost pushes no further. 0 is no limit.
        boost_speed / with_boost_speed: f32 = 0.0, 0.0..=2000.0, "m/s";
        /// How high the jump control throws the vehicle. 0 is no jump.
        jump_height / with_jump_height: f32 = 1.0, 0.0..=100.0, "m";
        /// A bit for each of the host's collision layers that the vehicle takes for ground. Tracks always are.
        ground_layers / with_ground_layers: u32 = u32::MAX, 0.0..=4_294_967_295.0, "";
        /// The shape that collides.
        hull / with_hull: Hull = Hull::default();
        /// The vehicle's wheels, of which it may have up to [`MAX_WHEELS`].
        wheels / with_wheels: Vec<Wheel> = four_wheels();
        /// What all the tyres have in common.
        tyres / with_tyres: Tyres = Tyres::default();
        /// What drives the wheels.
        engine / with_engine: Engine = Engine::default();
        /// A torque curve and a gearbox, if the vehicle has them.
        gears / with_gears: Gears = Gears::default();
        /// What stops the wheels.
        brakes / with_brakes: Brakes = Brakes::default();
        /// How far the steering turns the wheels.
        steering / with_steering: Steering = Steering::default();
        /// An aid against spinning.
        stability / with_stability: Stability = Stability::default();
        /// A slide that holds itself.
        drift / with_drift: Drift = Drift::default();
        /// How the vehicle is ridden, if its wheels are all in line.
        bike / with_bike: Bike = Bike::default();
        /// How the vehicle turns and falls in a jump.
        air / with_air: Air = Air::default();
        /// An aid that turns the vehicle back off its side or its roof.
        righting / with_righting: Righting = Righting::default();
        /// The wings that the vehicle flies with.
        wings / with_wings: Wings = Wings::default();
        /// The vehicle's thrusters, up to [`MAX_THRUSTERS`]. If it has wheels too, the `hover` control chooses.
        thrusters / with_thrusters: Vec<Thruster> = Vec::new();
        /// How the thrusters hold the vehicle up.
        hover / with_hover: Hover = Hover::default();
        /// How the vehicle steers on its thrusters.
        helm / with_helm: Helm = Helm::default();
        /// The side attack that the vehicle has on its thrusters.
        attack / with_attack: Attack = Attack::default();
        /// Whether the vehicle catches rails.
        grinder / with_grinder: bool = false;
        /// The point of the vehicle that rides on a rail.
        feet / with_feet: Vec3 = Vec3::ZERO, -100.0..=100.0, "m";
        /// How the vehicle catches, rides and leaves rails.
        grind / with_grind: GrindSettings = GrindSettings::default();
        /// What a track's barriers and a level's walls do to the vehicle.
        barriers / with_barriers: Barriers = Barriers::default();
        /// What other vehicles do to the vehicle.
        bumps / with_bumps: Bumps = Bumps::default();
        /// What holds the vehicle to a magnetic road.
        magnet / with_magnet: Magnet = Magnet::default();
        /// The point of the vehicle that its first trailer is joined to.
        hitch / with_hitch: Vec3 = vec3(0.0, 0.4, 2.0), -100.0..=100.0, "m";
        /// The trailers that the vehicle tows in a simulation, from the first to the last, up to [`MAX_TRAILERS`].
        trailers / with_trailers: Vec<Trailer> = Vec::new();
    }
}

/// The default wheels, in this order: front left, front right, rear left, rear right.
fn four_wheels() -> Vec<Wheel> {
    let front = Wheel::default().with_steer(1.0).with_drive(0.35).with_brake(0.68);
    let rear = Wheel::default().with_grip(1.25).with_drive(0.65).with_brake(0.32).with_handbrake(1.0);
    let axle = |wheel: Wheel, z: f32| [-0.8, 0.8].map(|x| wheel.clone().with_position(vec3(x, wheel.radius, z)));
    [axle(front, -1.3), axle(rear, 1.3)].concat()
}

impl Settings {
    /// This vehicle with no drag, rolling friction, engine braking or rail friction.
    #[must_use]
    pub fn lossless(mut self) -> Self {
        self.drag_area = 0.0;
        for trailer in &mut self.trailers {
            trailer.drag_area = 0.0;
        }
        self.tyres.rolling_friction = 0.0;
        self.engine.braking = 0.0;
        self.grind = self.grind.lossless();
        self
    }

    /// Changes a setting by its dotted key, as a file or a flag does. An empty key takes a table of settings.
    ///
    /// ```
    /// # use trackbound::vehicle::Settings;
    /// let mut car = Settings::grip();
    /// car.set("steering.lock", 40.0)?; // degrees, as in files
    /// car.set("wheels.spring.frequency", 3.0)?; // every wheel
    /// car.set("wheels.0.grip", 0.5)?; // one wheel
    /// assert!(car.set("engine.pwoer", 1.0).unwrap_err().to_string().contains("power"));
    /// # Ok::<(), trackbound::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such key, or the value is of the wrong kind or out of range. Nothing is then changed.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Error> {
        change(self, key, &value.into(), Self::check)
    }

    /// Every setting, with its key, value, unit, range and meaning.
    pub fn list(&self) -> Vec<Setting> {
        list(self)
    }

    /// The key of each list of parts, and how many parts it has.
    pub(crate) fn part_counts(&self) -> Vec<(String, usize)> {
        let own =
            [("wheels", self.wheels.len()), ("thrusters", self.thrusters.len()), ("trailers", self.trailers.len())];
        let of_trailers = self.trailers.iter().enumerate();
        let of_trailers =
            of_trailers.map(|(index, trailer)| (format!("trailers.{index}.wheels"), trailer.wheels.len()));
        own.into_iter().map(|(key, count)| (key.to_owned(), count)).chain(of_trailers).collect()
    }

    /// Refuses settings that a step could not use.
    pub(crate) fn check(&self) -> Result<(), Error> {
        at_most(MAX_WHEELS, "wheels", self.wheels.len()).map_err(|error| error.within("wheels"))?;
        at_most(MAX_THRUSTERS, "thrusters", self.thrusters.len()).map_err(|error| error.within("thrusters"))?;
        if self.wheels.is_empty() && self.thrusters.is_empty() {
            return Err(Error::invalid("a vehicle needs at least one wheel or thruster").within("wheels"));
        }
        at_most(MAX_TRAILERS, "trailers", self.trailers.len()).map_err(|error| error.within("trailers"))?;
        self.verify(&Rule::NONE)?;
        for (index, trailer) in (0..).map_while(|index| self.trailer(index)).enumerate() {
            trailer.check().map_err(|error| error.within_item("trailers", index))?;
        }
        if !matches!(self.hull.points.len(), 0 | 4..=MAX_HULL_POINTS) {
            return Err(Error::invalid(format!("give from 4 to {MAX_HULL_POINTS} points, or none"))
                .within("points")
                .within("hull"));
        }
        if let Some(index) = self.wheels.iter().position(|wheel| wheel.forward.cross(wheel.up).length() < 1e-3) {
            return Err(Error::invalid("this is zero, or lies along `up`")
                .within("forward")
                .within_item("wheels", index));
        }
        if !self.gears.ratios.is_empty() && self.gears.torque.0.is_empty() {
            return Err(Error::invalid("gears need a torque curve").within("torque").within("gears"));
        }
        Allowed(0.0..=1000.0, "s")
            .check_all("tiers", self.drift.tiers.0.iter().map(|&[_, boost]| boost))
            .map_err(|error| error.within("drift"))?;
        at_most(MAX_GEARS, "gears", self.gears.ratios.len()).map_err(|error| error.within("ratios").within("gears"))
    }
}
