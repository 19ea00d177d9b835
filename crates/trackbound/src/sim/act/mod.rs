//! Each thing that a game can do to a simulation, as plain data.
//!
//! To add one, give [`Act`] a variant and [`Simulation::apply`] an arm, and have the method call `self.note` once it has
//! succeeded. Recordings then hold it, replay it and list it.
//!
//! The names of the variants and of their fields are a file format. A field may be added with a default, and none may be
//! changed or taken away.

#[cfg(feature = "serde")]
mod stored;

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::{Host, PropId, RacerId, SavedGame, Simulation};
use crate::coaster::RideAct;
use crate::race::{Driver, Entrant, Route, Rules, Script, Spot, Temperament};
use crate::scene::Prop;
use crate::vehicle::{Body, Controls, Scales, Start};
use crate::{Error, Value};

/// One call by which a game changed a [`Simulation`]. Each variant stands for the method that has its name.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(tag = "act", rename_all = "snake_case")
)]
#[non_exhaustive]
#[doc(alias = "command", alias = "input log")]
#[expect(missing_docs, reason = "the fields are the parameters of the method that each variant links to")]
pub enum Act {
    /// The game called [`Simulation::set_controls`] with controls that the racer did not have.
    #[non_exhaustive]
    SetControls { racer: RacerId, controls: Controls },
    /// The game called [`Simulation::set_driver`].
    #[non_exhaustive]
    SetDriver { racer: RacerId, driver: Driver },
    /// The game called [`Simulation::set_skill`].
    #[non_exhaustive]
    SetSkill { racer: RacerId, skill: Option<f32> },
    /// The game called [`Simulation::set_temperament`] with one that the racer did not have.
    #[non_exhaustive]
    SetTemperament { racer: RacerId, temperament: Temperament },
    /// The game called [`Simulation::set_spots`] with spots that it did not have.
    #[non_exhaustive]
    SetSpots { spots: Vec<Spot> },
    /// The game called [`Simulation::set_script`].
    #[non_exhaustive]
    SetScript {
        racer: RacerId,
        #[cfg_attr(feature = "serde", serde(with = "stored::script"))]
        script: Box<Script>,
    },
    /// The game called [`Simulation::set_respawn`].
    #[non_exhaustive]
    SetRespawn { racer: RacerId, respawn: bool },
    /// The game called [`Simulation::set_ghost`].
    #[non_exhaustive]
    SetGhost { racer: RacerId, ghost: bool },
    /// The game called [`Simulation::set_route`].
    #[non_exhaustive]
    SetRoute {
        racer: RacerId,
        #[cfg_attr(feature = "serde", serde(default, with = "stored::route"))]
        route: Option<Route>,
    },
    /// The game called [`Simulation::set_body`].
    #[non_exhaustive]
    SetBody {
        racer: RacerId,
        #[cfg_attr(feature = "serde", serde(with = "stored::StoredBody"))]
        body: Body,
    },
    /// The game called [`Simulation::push`].
    #[non_exhaustive]
    Push { racer: RacerId, impulse: Vec3, point: Vec3 },
    /// The game called [`Simulation::set_scales`] with scales that the racer did not have.
    #[non_exhaustive]
    SetScales {
        racer: RacerId,
        #[cfg_attr(feature = "serde", serde(with = "stored::scales"))]
        scales: Scales,
    },
    /// The game called [`Simulation::boost`].
    #[non_exhaustive]
    Boost { racer: RacerId, seconds: f32 },
    /// The game called [`Simulation::spin_out`].
    #[non_exhaustive]
    SpinOut { racer: RacerId, turns: f32, seconds: f32 },
    /// The game called [`Simulation::set_settings`]. The `changes` are the settings that differ, by their keys in a
    /// vehicle file.
    #[non_exhaustive]
    SetSettings { racer: RacerId, changes: BTreeMap<String, Value> },
    /// The game called [`Simulation::teleport`].
    #[non_exhaustive]
    Teleport {
        racer: RacerId,
        #[cfg_attr(feature = "serde", serde(with = "stored::StoredStart"))]
        start: Start,
    },
    /// The game called [`Simulation::respawn`].
    #[non_exhaustive]
    Respawn { racer: RacerId },
    /// The game called [`Simulation::restart_from_checkpoint`].
    #[non_exhaustive]
    RestartFromCheckpoint { racer: RacerId },
    /// The game called [`Simulation::add_racer`].
    #[non_exhaustive]
    AddRacer {
        #[cfg_attr(feature = "serde", serde(with = "stored::entrant"))]
        entrant: Box<Entrant>,
    },
    /// The game called [`Simulation::remove_racer`].
    #[non_exhaustive]
    RemoveRacer { racer: RacerId },
    /// The game called [`Simulation::add_prop`].
    #[non_exhaustive]
    AddProp {
        #[cfg_attr(feature = "serde", serde(with = "stored::prop"))]
        prop: Box<Prop>,
    },
    /// The game called [`Simulation::set_prop_body`].
    #[non_exhaustive]
    SetPropBody {
        prop: PropId,
        #[cfg_attr(feature = "serde", serde(with = "stored::StoredBody"))]
        body: Body,
    },
    /// The game called [`Simulation::push_prop`].
    #[non_exhaustive]
    PushProp { prop: PropId, impulse: Vec3, point: Vec3 },
    /// The game called [`Simulation::remove_prop`].
    #[non_exhaustive]
    RemoveProp { prop: PropId },
    /// The game called [`Simulation::set_gravity`].
    #[non_exhaustive]
    SetGravity { gravity: DVec3 },
    /// The game called [`Simulation::set_hz`].
    #[non_exhaustive]
    SetHz { hz: f64 },
    /// The game called [`Simulation::set_rules`].
    #[non_exhaustive]
    SetRules {
        #[cfg_attr(feature = "serde", serde(with = "stored::StoredRules"))]
        rules: Rules,
    },
    /// The game called [`Simulation::load`].
    #[non_exhaustive]
    Load { game: Box<SavedGame> },
    /// The game changed the trains or a switch, through the simulation or its [ride](Simulation::ride_mut).
    Ride(Box<RideAct>),
}

impl Act {
    /// The act that gives a `racer` these `controls`.
    pub const fn set_controls(racer: RacerId, controls: Controls) -> Self {
        Self::SetControls { racer, controls }
    }

    /// The act that hands a `racer` to a `driver`.
    pub const fn set_driver(racer: RacerId, driver: Driver) -> Self {
        Self::SetDriver { racer, driver }
    }
}

impl<H: Host> Simulation<H> {
    /// Makes the call that an `act` stands for.
    ///
    /// # Errors
    /// As for that call.
    pub fn apply(&mut self, act: Act) -> Result<(), Error> {
        match act {
            Act::SetControls { racer, controls } => self.set_controls(racer, controls),
            Act::SetDriver { racer, driver } => self.set_driver(racer, driver),
            Act::SetSkill { racer, skill } => self.set_skill(racer, skill)?,
            Act::SetTemperament { racer, temperament } => self.set_temperament(racer, temperament)?,
            Act::SetSpots { spots } => self.set_spots(&spots)?,
            Act::SetScript { racer, script } => self.set_script(racer, *script),
            Act::SetRespawn { racer, respawn } => self.set_respawn(racer, respawn),
            Act::SetGhost { racer, ghost } => self.set_ghost(racer, ghost),
            Act::SetRoute { racer, route } => {
                self.check_stored_route(route.as_ref())?;
                self.set_route(racer, route)?;
            }
            Act::SetBody { racer, body } => self.set_body(racer, body),
            Act::Push { racer, impulse, point } => self.push(racer, impulse, point),
            Act::SetScales { racer, scales } => self.set_scales(racer, scales),
            Act::Boost { racer, seconds } => self.boost(racer, seconds)?,
            Act::SpinOut { racer, turns, seconds } => self.spin_out(racer, turns, seconds)?,
            Act::SetSettings { racer, changes } => self.change_settings(racer, changes)?,
            Act::Teleport { racer, start } => self.teleport(racer, start)?,
            Act::Respawn { racer } => self.respawn(racer)?,
            Act::RestartFromCheckpoint { racer } => self.restart_from_checkpoint(racer)?,
            Act::AddRacer { entrant } => {
                self.check_stored_route(entrant.route.as_ref())?;
                self.add_racer(*entrant)?;
            }
            Act::RemoveRacer { racer } => self.remove_racer(racer),
            Act::AddProp { prop } => _ = self.add_prop(*prop)?,
            Act::SetPropBody { prop, body } => self.set_prop_body(prop, body)?,
            Act::PushProp { prop, impulse, point } => self.push_prop(prop, impulse, point)?,
            Act::RemoveProp { prop } => self.remove_prop(prop),
            Act::SetGravity { gravity } => self.set_gravity(gravity)?,
            Act::SetHz { hz } => self.set_hz(hz)?,
            Act::SetRules { rules } => self.set_rules(rules)?,
            Act::Load { game } => self.load(&game)?,
            Act::Ride(act) => self.apply_to_ride(*act)?,
        }
        Ok(())
    }

    /// Refuses a `route` that may have come from a file, if a leg is longer than its track.
    fn check_stored_route(&self, route: Option<&Route>) -> Result<(), Error> {
        route.map_or(Ok(()), |route| route.check_lengths(self.tracks()))
    }
}
