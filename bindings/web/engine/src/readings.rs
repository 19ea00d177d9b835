//! What a game reads of a simulation, as plain data. The comments here become TypeScript's docs.

use serde::Serialize;
use trackbound::coaster::TrainId;
use trackbound::sim::{PropId, RacerId};
use trackbound::track::{Frame, Kind, Track, TrackId};
use trackbound::view::{Part, visit_parts};
use trackbound_rapier::Thing;
pub use trackbound_tools::state::{BodyState, TrainState, VehicleState};

use crate::game::Sim;

/// Declares plain data that is sent to TypeScript, where its type is generated from this description.
macro_rules! readings {
    ($($item:item)*) => {$(
        #[derive(serde::Serialize)]
        #[cfg_attr(feature = "tools", derive(schemars::JsonSchema))]
        $item
    )*};
}
#[cfg(feature = "tools")]
pub(crate) use readings;

readings! {
    /// A point on a track with its three unit axes, in world space.
    pub struct TrackFrame {
        /// The position, in metres.
        position: [f64; 3],
        /// The direction along the track.
        forward: [f64; 3],
        /// The direction across the track, to the right.
        right: [f64; 3],
        /// The direction away from the track's surface.
        up: [f64; 3],
        /// The quaternion that turns a model's −Z to `forward`, and its +Y to `up`.
        rotation: [f64; 4],
    }

    /// A zone of a track.
    pub struct ZoneInfo {
        /// The zone's tag.
        tag: Option<String>,
    }
}

impl From<Frame> for TrackFrame {
    fn from(frame: Frame) -> Self {
        Self {
            position: frame.position.into(),
            forward: frame.forward.into(),
            right: frame.right.into(),
            up: frame.up.into(),
            rotation: frame.rotation().into(),
        }
    }
}

/// The kind and the id of a [`Thing`].
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
pub enum ThingId {
    Track(TrackId),
    Vehicle(RacerId),
    Prop(PropId),
}

impl From<Thing> for ThingId {
    fn from(thing: Thing) -> Self {
        match thing {
            Thing::Track(id) => Self::Track(id),
            Thing::Racer(id) => Self::Vehicle(id),
            Thing::Prop(id) => Self::Prop(id),
        }
    }
}

/// All that a simulation holds. TypeScript reads it again after a change.
#[derive(Serialize)]
pub struct Roster<'a> {
    tracks: Vec<TrackInfo<'a>>,
    vehicles: Vec<(RacerId, &'a str)>,
    trains: Vec<(TrainId, &'a str)>,
    props: &'a [PropId],
    /// The props whose meshes change from tick to tick.
    shifting_props: Vec<PropId>,
    parts: Vec<Part>,
}

#[derive(Serialize)]
struct TrackInfo<'a> {
    name: &'a str,
    kind: Kind,
    length: f64,
    is_closed: bool,
    zones: Vec<ZoneInfo>,
}

impl<'a> Roster<'a> {
    pub fn of(sim: &'a Sim) -> Self {
        let track = |track: &'a Track| TrackInfo {
            name: track.name(),
            kind: track.kind(),
            length: track.length(),
            is_closed: track.is_closed(),
            zones: track.zones().iter().map(|zone| ZoneInfo { tag: zone.tag.clone() }).collect(),
        };
        let props = sim.prop_ids().iter().zip(sim.props());
        let mut parts = Vec::new();
        visit_parts(sim, 1.0, |part, _| parts.push(part));
        Self {
            tracks: sim.tracks().tracks().iter().map(track).collect(),
            vehicles: sim.racers().iter().map(|racer| (racer.id(), racer.name())).collect(),
            trains: sim.ride().trains().iter().map(|train| (train.id(), train.name())).collect(),
            props: sim.prop_ids(),
            shifting_props: props.filter(|(_, (_, prop))| prop.is_shifting()).map(|(&id, _)| id).collect(),
            parts,
        }
    }
}
