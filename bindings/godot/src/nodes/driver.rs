//! The automatic driver.

use godot::prelude::*;
use trackbound::race::{Entrant, Temperament};

use super::vehicle::TrackboundVehicle3D;
use super::vehicle::parts::invalidate_vehicle;
use super::{parent_of, warning_unless};

/// Drives the [TrackboundVehicle3D] that is its parent, along the nearest road or guide, and past other vehicles.
///
/// While it is [member enabled], the vehicle's own controls do nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TrackboundDriver {
    /// Whether the driver has the vehicle. Turn it on when a player finishes, and off to hand the vehicle back.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub enabled: bool,
    /// Whether the driver races. If not, it keeps to its lane at a safe speed, as traffic does.
    #[export]
    #[var(set)]
    #[init(val = true)]
    races: bool,
    /// How near to the vehicle's limit the driver races.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.8)]
    skill: f32,
    /// How hard the driver fights for a place. With 0 it lets a quicker driver by at once, and with 1 it never gives way.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = Temperament::default().aggression)]
    aggression: f32,
    /// How many mistakes the driver makes in a minute, on average.
    #[export(range = (0.0, 30.0, 0.1))]
    #[var(set)]
    #[init(val = Temperament::default().mistakes)]
    mistakes: f32,
    /// What decides when the mistakes come. Drivers who have the same seed still make different ones.
    #[export]
    #[var(set)]
    #[init(val = Temperament::default().seed)]
    seed: u32,
    /// The seconds of boost that the driver earns in a minute, and spends on passing. Make it 0 if the players have no such boost.
    #[export(range = (0.0, 60.0, 0.1, suffix = "s"))]
    #[var(set)]
    #[init(val = Temperament::default().boost)]
    boost: f32,
    /// The driver tries to stay within this many metres of the players. 0 is no rubber band.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "m"))]
    #[var(set)]
    rubber_band: f32,
    /// Whether the vehicle is put back on its road when it is lost, stuck or overturned.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub auto_respawn: bool,
    base: Base<Node>,
}

accessors! {
    TrackboundDriver {}

    set_enabled(enabled: bool),
    set_races(races: bool),
    set_skill(skill: f32),
    set_aggression(aggression: f32),
    set_mistakes(mistakes: f32),
    set_rubber_band(rubber_band: f32),
    set_boost(boost: f32),
    set_seed(seed: u32),
    set_auto_respawn(auto_respawn: bool),
}

#[godot_api]
impl INode for TrackboundDriver {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_right = parent_of::<TrackboundVehicle3D>(&self.base()).is_some();
        warning_unless(is_right, "This must be a child of a TrackboundVehicle3D.")
    }
}

impl TrackboundDriver {
    /// The driver of an `entrant` of a scene's file.
    pub fn of_entrant(entrant: &Entrant) -> Gd<Self> {
        let mut node = Self::new_alloc();
        node.set_name("Driver");
        let mut driver = node.bind_mut();
        driver.races = entrant.skill.is_some();
        driver.skill = entrant.skill.unwrap_or(driver.skill);
        driver.aggression = entrant.temperament.aggression;
        driver.mistakes = entrant.temperament.mistakes;
        driver.rubber_band = entrant.temperament.rubber_band.unwrap_or_default();
        driver.auto_respawn = entrant.respawn != Some(false);
        driver.seed = entrant.temperament.seed;
        driver.boost = entrant.temperament.boost;
        drop(driver);
        node
    }

    /// The driver's skill, if it races, and its temperament.
    pub fn autopilot(&self) -> (Option<f32>, Temperament) {
        let mut temperament = Temperament::default()
            .with_aggression(self.aggression)
            .with_mistakes(self.mistakes)
            .with_seed(self.seed)
            .with_boost(self.boost);
        temperament.rubber_band = (self.rubber_band != 0.0).then_some(self.rubber_band);
        (self.races.then_some(self.skill), temperament)
    }

    fn invalidate(&mut self) {
        invalidate_vehicle(&self.base());
    }
}
