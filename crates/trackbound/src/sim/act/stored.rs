//! The parts of an [`Act`](super::Act), as files hold them.
//!
//! These types are a file format. Each names every field of the type that it stands for, so a new field does not compile
//! until it is added here, with a default.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::race::{Driver, Entrant, Gate, Route, Rules, Script, Temperament};
use crate::scene::{Movement, Prop, Solid, Wave};
use crate::track::{Place, TrackId};
use crate::vehicle::{Body, Scales, Settings, Start};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Body")]
pub(super) struct StoredBody {
    position: Vec3,
    rotation: Quat,
    velocity: Vec3,
    angular_velocity: Vec3,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Place")]
struct StoredPlace {
    distance: f64,
    offset: f64,
    height: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Start", rename_all = "snake_case")]
pub(super) enum StoredStart {
    OnTrack {
        track: TrackId,
        #[serde(with = "StoredPlace")]
        place: Place,
        speed: f32,
    },
    Free(#[serde(with = "StoredBody")] Body),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rules")]
pub(super) struct StoredRules {
    countdown: f64,
    laps: Option<u32>,
    line: Option<f64>,
    sectors: Vec<f64>,
    gates: Vec<Gate>,
    #[serde(default)]
    short_cuts: bool,
}

/// Scales are a list. A new one goes at its end, and one that a file lacks is 1.
pub(super) mod scales {
    use super::*;

    fn parts(scales: &mut Scales) -> impl Iterator<Item = &mut f32> {
        let Scales { grip, power, drag, speed, off_road } = scales;
        [grip, power, drag, speed, off_road].into_iter()
    }

    pub fn serialize<S: Serializer>(scales: &Scales, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(parts(&mut { *scales }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Scales, D::Error> {
        let mut scales = Scales::default();
        for (part, value) in parts(&mut scales).zip(Vec::deserialize(from)?) {
            *part = value;
        }
        Ok(scales)
    }
}

/// A script is its list of cues.
pub(super) mod script {
    use std::borrow::Borrow;

    use super::*;

    pub fn serialize<S: Serializer>(script: &impl Borrow<Script>, to: S) -> Result<S::Ok, S::Error> {
        script.borrow().cues().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: From<Script>>(from: D) -> Result<T, D::Error> {
        Script::new(&Vec::deserialize(from)?).map(T::from).map_err(de::Error::custom)
    }
}

/// A route is its legs, as they were measured.
pub(super) mod route {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct StoredRoute {
        closed: bool,
        legs: Vec<StoredLeg>,
    }

    #[derive(Serialize, Deserialize)]
    struct StoredLeg {
        track: TrackId,
        from: f64,
        length: f64,
        speed: Option<f32>,
    }

    pub fn serialize<S: Serializer>(route: &Option<Route>, to: S) -> Result<S::Ok, S::Error> {
        let stored = |route: &Route| {
            let legs = route.measured_legs().iter();
            let legs =
                legs.map(|leg| StoredLeg { track: leg.track, from: leg.from, length: leg.length, speed: leg.speed });
            StoredRoute { closed: route.is_closed(), legs: legs.collect() }
        };
        route.as_ref().map(stored).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Route>, D::Error> {
        let Some(StoredRoute { closed, legs }) = Option::deserialize(from)? else { return Ok(None) };
        let legs = legs.into_iter().map(|StoredLeg { track, from, length, speed }| crate::race::route::MeasuredLeg {
            track,
            from,
            start: 0.0,
            length,
            speed,
        });
        Route::of_measured(legs.collect(), closed).map(Some).map_err(de::Error::custom)
    }
}

/// Settings are the keys of a vehicle file, with every one spelt out.
mod settings {
    use super::*;
    use crate::Value;

    pub fn serialize<S: Serializer>(settings: &Settings, to: S) -> Result<S::Ok, S::Error> {
        crate::scene::Model::Vehicle(settings.clone().into()).to_table().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Settings, D::Error> {
        let mut settings = Settings::grip();
        settings.set("", Value::deserialize(from)?).map_err(de::Error::custom)?;
        Ok(settings)
    }
}

pub(super) mod entrant {
    use super::*;

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Entrant")]
    struct StoredEntrant {
        name: String,
        driver: Driver,
        ghost: bool,
        skill: Option<f32>,
        #[serde(default)]
        temperament: Temperament,
        respawn: Option<bool>,
        #[serde(with = "script")]
        script: Script,
        #[serde(with = "StoredStart")]
        start: Start,
        #[serde(default, with = "route")]
        route: Option<Route>,
        #[serde(with = "settings")]
        settings: Settings,
    }

    pub fn serialize<S: Serializer>(entrant: &Entrant, to: S) -> Result<S::Ok, S::Error> {
        StoredEntrant::serialize(entrant, to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Box<Entrant>, D::Error> {
        StoredEntrant::deserialize(from).map(Box::new)
    }
}

pub(super) mod prop {
    use super::*;

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Prop")]
    struct StoredProp {
        position: Vec3,
        rotation: Quat,
        grip: f32,
        rolling_drag: f32,
        magnet: bool,
        tag: Option<String>,
        #[serde(with = "StoredSolid")]
        solid: Solid,
        #[serde(with = "StoredMovement")]
        movement: Movement,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Solid", rename_all = "snake_case")]
    enum StoredSolid {
        Plane,
        Box(Vec3),
        Ball(f32),
        Ramp(Vec3),
        HeightField(Vec2, Vec<Vec<f32>>),
        Waves(Vec2, Vec<Wave>),
        #[serde(skip)]
        Mesh(std::sync::Arc<crate::scene::Level>),
    }

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Movement", rename_all = "snake_case")]
    enum StoredMovement {
        Fixed,
        Free { mass: f32 },
        Platform { travel: Vec3, period: f64, spin: f64 },
    }

    pub fn serialize<S: Serializer>(prop: &Prop, to: S) -> Result<S::Ok, S::Error> {
        if matches!(prop.solid, Solid::Mesh(_)) {
            return Err(ser::Error::custom("a recording holds only the levels that are in its scene"));
        }
        StoredProp::serialize(prop, to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Box<Prop>, D::Error> {
        StoredProp::deserialize(from).map(Box::new)
    }
}
