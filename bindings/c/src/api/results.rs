//! Results that take time to make
//!
//! Each is a handle that owns a list. What it points to lasts until the handle is freed.

use trackbound::scene::Model;
use trackbound::{Value, check};

use super::math::{NONE, TrackId, Vec3};
use crate::boundary::*;

/// The bytes of a file.
#[apply(handle)]
pub struct Bytes(Listed<u8>);

/// A list of a scene's faults.
#[apply(handle)]
pub struct Faults(Listed<Fault>);

/// A list of the settings of a vehicle or a train.
#[apply(handle)]
pub struct Settings(Listed<Setting>);

/// Something in a scene that will go wrong.
#[apply(flat)]
pub struct Fault {
    /// The kind of fault, such as "sudden_curvature".
    pub kind: Text,
    /// What will happen, for a person.
    pub message: Text,
    /// What would put it right, for a person.
    pub cure: Text,
    /// The distance along the track, in metres.
    pub distance: f64,
    /// The position of the centre line there, in metres.
    pub position: Vec3,
    /// The track that the fault is on, or -1.
    pub track: TrackId,
    pub reserved: Reserved<8>,
}

/// One setting of a vehicle or a train, as an editor needs to show it.
#[apply(flat)]
pub struct Setting {
    /// The setting's dotted key, such as "engine.power".
    pub key: Text,
    /// The setting's value, as TOML.
    pub value: Text,
    /// The setting's unit, which is empty for a pure number.
    pub unit: Text,
    /// What the setting does.
    pub meaning: Text,
    /// The value, if that is a number.
    pub number: f64,
    /// The least number that the setting accepts.
    pub min: f64,
    /// The greatest number that the setting accepts.
    pub max: f64,
    pub reserved: Reserved<8>,
}

/// A list, with the owner of all that its items point to.
pub struct Listed<T> {
    list: List<T>,
    _keep: Keep,
}

impl<T: Flat> Listed<T> {
    /// A list that has an item for each of some `sources`, as `convert` makes it.
    pub fn new<S>(sources: impl IntoIterator<Item = S>, mut convert: impl FnMut(S, &mut Keep) -> T) -> Self {
        let mut keep = Keep::new();
        let items: Vec<T> = sources.into_iter().map(|source| convert(source, &mut keep)).collect();
        Self { list: keep.list(items), _keep: keep }
    }

    pub fn lend(&self, items: Out<Ref<T>>, count: Out<usize>) -> Outcome {
        let (first, length) = self.list.parts();
        items.write(first).and(count.write(length))
    }
}

impl Bytes {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Listed::new(bytes.into(), |byte, _| byte))
    }
}

impl Faults {
    pub fn new(faults: &[check::Fault], tracks: &trackbound::track::Network) -> Self {
        Self(Listed::new(faults, |fault, keep| {
            let track = tracks.get(fault.track);
            Fault {
                kind: keep.text(fault.kind.name()),
                message: keep.text(&fault.message),
                cure: keep.text(&fault.cure),
                distance: fault.distance,
                position: track.map_or(Vec3::ZERO, |track| track.position(fault.distance).into()),
                track: track.map_or(NONE, |_| fault.track.0 as TrackId),
                ..Flat::ZERO
            }
        }))
    }
}

impl Settings {
    pub fn new(settings: Vec<trackbound::Setting>) -> Self {
        Self(Listed::new(settings, |setting, keep| Setting {
            key: keep.text(&setting.key),
            value: keep.text(&setting.value.to_string()),
            unit: keep.text(setting.unit),
            meaning: keep.text(setting.meaning),
            number: if let Value::Number(number) = setting.value { number } else { 0.0 },
            min: *setting.range.start(),
            max: *setting.range.end(),
            ..Flat::ZERO
        }))
    }
}

/// Lists every setting of a `preset`, with its value, its unit, its range and its meaning.
#[apply(export)]
fn tb_library_list_settings(preset: &str, settings: New<Settings>) -> Outcome {
    settings.write(Settings::new(Model::preset(preset)?.list()))
}

/// Points to the bytes.
#[apply(export)]
fn tb_bytes_get(bytes: Handle<Bytes>, items: Out<Ref<u8>>, count: Out<usize>) -> Outcome {
    bytes.0.lend(items, count)
}

/// Frees the bytes.
#[apply(export)]
fn tb_bytes_free(bytes: Handle<Bytes>) -> Outcome {
    bytes.free()
}

/// Points to the faults.
#[apply(export)]
fn tb_faults_get(faults: Handle<Faults>, items: Out<Ref<Fault>>, count: Out<usize>) -> Outcome {
    faults.0.lend(items, count)
}

/// Frees the faults.
#[apply(export)]
fn tb_faults_free(faults: Handle<Faults>) -> Outcome {
    faults.free()
}

/// Points to the settings.
#[apply(export)]
fn tb_settings_get(settings: Handle<Settings>, items: Out<Ref<Setting>>, count: Out<usize>) -> Outcome {
    settings.0.lend(items, count)
}

/// Frees the list of settings.
#[apply(export)]
fn tb_settings_free(settings: Handle<Settings>) -> Outcome {
    settings.free()
}
