//! What an editor's panels show, as plain data. The comments here become TypeScript's docs.

use trackbound::layout::PieceEnd;
use trackbound::track::{LaidPiece, Track, TrackId};
use trackbound::{Error, Setting, Value};
use trackbound_tools::edit::{
    Field, NEW_PIECES, Reading, RideProfile, STRETCH_TOOLS, SettingCurve, SettingGroup, SettingShape, TableValue,
};
use wasm_bindgen::prelude::*;

use super::editor::EditorSession;
use crate::failure::{Outcome, to_json};
use crate::readings::readings;
use crate::world::World;

readings! {
    /// An editor's switches and choices.
    pub struct EditorStatus {
        /// The scene's name.
        name: String,
        /// The file or the built-in scene that was opened.
        source: String,
        /// The preset or the vehicle file that has taken the place of the scene's own vehicle.
        vehicle: Option<String>,
        /// Whether a tuning overrules the settings in the scene's text.
        is_tuned: bool,
        /// How many copies of the player's vehicle race it.
        opponents: u32,
        /// Whether a twin with no losses runs beside each train.
        has_train_twins: bool,
        /// Whether the automatic driver has the player's vehicle.
        is_automatic: bool,
        /// Whether time stands still.
        is_paused: bool,
        /// Whether time runs at a quarter of its speed.
        is_slow: bool,
        /// Whether there is a step to undo.
        can_undo: bool,
        /// Whether there is a step to redo.
        can_redo: bool,
        /// How far the player is behind its rival, in seconds.
        gap: Option<f64>,
    }

    /// One track of a scene's text, as an editor's panel shows it.
    pub struct TrackOutline {
        /// The track's own plain values, such as its width.
        own: Item,
        /// The track's points, if they are in the scene's own text.
        points: Vec<PointOutline>,
        /// The track's pieces.
        pieces: Vec<PieceOutline>,
        /// The track's zones, strips and ride sections.
        stretches: Vec<Item>,
        /// The names of the tools that can lay a stretch on this track.
        tools: Vec<&'static str>,
        /// The names of the pieces that can be added to this track.
        new_pieces: Vec<&'static str>,
    }

    /// One table of a scene's text.
    pub struct Item {
        /// The path of the list that the table is in, such as `track.0.zones`.
        list: String,
        /// The table's index in that list.
        index: usize,
        /// The table's plain values in the order that they are written in, its aims, and the numbers that it is often given.
        fields: Vec<ItemField>,
    }

    /// One value of a table.
    pub struct ItemField {
        /// The path from the table to the value, such as `radius` or `aim.height`.
        key: String,
        /// What a panel calls the value.
        label: String,
        /// The unit of the value. It is empty for a word or a pure number.
        unit: &'static str,
        /// The value. It is `null` for a number that the table leaves to its default.
        value: Option<PlainValue>,
        /// Whether the number is only a first guess, from which an aim is solved.
        is_solved: bool,
    }

    /// A number, or a word.
    #[serde(untagged)]
    pub enum PlainValue {
        Number(f64),
        Word(String),
    }

    /// One point of a track.
    pub struct PointOutline {
        #[serde(flatten)]
        item: Item,
        /// Where the point is in the world, in metres.
        position: [f64; 3],
    }

    /// One piece of a track.
    pub struct PieceOutline {
        #[serde(flatten)]
        item: Item,
        /// The graphs of a piece that is designed by forces.
        channels: Vec<ChannelOutline>,
        /// The distances at which the piece begins and ends, in metres.
        span: [f64; 2],
        /// The height of the piece's end, in metres.
        height: f64,
        /// The slope at the piece's end, in radians.
        pitch: f64,
        /// The bank at the piece's end, in radians.
        roll: f64,
        /// The direction at the piece's end, in radians to the right of −Z.
        heading: f64,
    }

    /// One graph of a piece that is designed by forces. Each point is a time or a distance, and a value.
    pub struct ChannelOutline {
        /// The channel's key in its piece, such as `vertical`.
        name: &'static str,
        /// The curve that the channel follows.
        line: Vec<[f64; 2]>,
        /// For each transition, when it ends and the value that it leads to.
        handles: Vec<[f64; 2]>,
    }

    /// The settings of one part of a vehicle, such as its engine.
    pub struct SettingsGroup {
        /// What a panel calls the group.
        title: String,
        /// The settings, in the order of the manual.
        settings: Vec<SettingInfo>,
    }

    /// One setting, described for a person.
    pub struct SettingInfo {
        /// The setting's dotted name, such as `engine.power`.
        key: String,
        /// What a panel calls the setting.
        label: String,
        /// The setting's present value.
        value: Value,
        /// The unit of the value. It is empty for a pure number.
        unit: &'static str,
        /// The least and the greatest number that the setting accepts.
        range: [f64; 2],
        /// The words that the setting accepts, if it is a word.
        choices: &'static [&'static str],
        /// What the setting does.
        meaning: &'static str,
        /// Whether the value must be a whole number.
        is_whole: bool,
        /// The points of a setting that is a curve, with a far corner that its graph should show.
        curve: Option<(Vec<[f64; 2]>, [f64; 2])>,
    }

    /// One lap of a coaster, worked out ahead.
    pub struct Profile {
        /// The samples of the train itself.
        train: Vec<Sample>,
        /// The samples of its twin, which has no losses.
        lossless: Vec<Sample>,
    }

    /// What a train's middle does and feels at one place.
    pub struct Sample {
        /// The distance along the train's track, in metres. On a lap of several tracks, it counts on from the start.
        distance: f64,
        /// The speed, in m/s.
        speed: f64,
        /// The vertical, the lateral and the longitudinal load, in g.
        g_force: [f64; 3],
    }
}

impl Item {
    fn of(session: &EditorSession, list: String, index: usize) -> Self {
        let plain = |value: TableValue| match value {
            TableValue::Number(number) => PlainValue::Number(number),
            TableValue::Word(word) => PlainValue::Word(word),
        };
        let field = |Field { key, label, unit, value, is_solved, .. }| ItemField {
            key,
            label,
            unit,
            value: value.map(plain),
            is_solved,
        };
        let fields = session.draft().text().fields(&format!("{list}.{index}")).into_iter().map(field).collect();
        Self { list, index, fields }
    }
}

impl TrackOutline {
    fn of(session: &EditorSession, track: TrackId, baked: &Track) -> Self {
        let kind = baked.kind();
        let items = |key: &str| {
            let list = format!("track.{}.{key}", track.0);
            (0..session.draft().text().count(&list)).map(move |index| Item::of(session, list.clone(), index))
        };
        let piece = |((item, laid), end): ((Item, &LaidPiece), PieceEnd)| {
            let channels = session.channels(track, item.index).into_iter();
            let channels = channels.map(|channel| ChannelOutline {
                name: channel.name,
                line: channel.line,
                handles: channel.handles,
            });
            let PieceEnd { position, pitch, roll, heading, .. } = end;
            let span = [laid.from, laid.to];
            PieceOutline { channels: channels.collect(), item, span, height: position.y, pitch, roll, heading }
        };
        let points = items("points").zip(session.world_points(track));
        Self {
            own: Item::of(session, "track".to_owned(), track.0),
            points: points.map(|(item, position)| PointOutline { item, position: position.into() }).collect(),
            pieces: items("pieces").zip(baked.pieces()).zip(baked.piece_ends(None)).map(piece).collect(),
            stretches: ["zones", "strips", "ride"].into_iter().flat_map(items).collect(),
            tools: STRETCH_TOOLS.iter().filter(|tool| tool.kind == kind).map(|tool| tool.name).collect(),
            new_pieces: NEW_PIECES.iter().filter(|piece| piece.suits(kind)).map(|piece| piece.name).collect(),
        }
    }
}

impl SettingsGroup {
    fn of(group: &SettingGroup) -> Self {
        let info = |setting: &Setting| {
            let shape = SettingShape::of(setting);
            let curve = (shape == SettingShape::Curve).then(|| SettingCurve::of(setting));
            SettingInfo {
                key: setting.key.clone(),
                label: group.label(setting),
                value: setting.value.clone(),
                unit: setting.unit,
                range: [*setting.range.start(), *setting.range.end()],
                choices: setting.choices,
                meaning: setting.meaning,
                is_whole: shape == SettingShape::Whole,
                curve: curve.map(|curve| (curve.points, curve.far_corner)),
            }
        };
        Self { title: group.title(), settings: group.settings.iter().map(info).collect() }
    }
}

#[wasm_bindgen]
impl World {
    pub fn status(&mut self) -> Outcome<String> {
        let session = self.session()?;
        Ok(to_json(&EditorStatus {
            name: session.document().scene().name.clone(),
            source: session.draft().source().to_string_lossy().into_owned(),
            vehicle: session.lineup().vehicle.clone(),
            is_tuned: session.is_tuned(),
            opponents: session.lineup().opponents,
            has_train_twins: session.lineup().train_twins,
            is_automatic: session.playback.is_automatic,
            is_paused: session.playback.is_paused,
            is_slow: session.playback.is_slow,
            can_undo: session.draft().can_undo(),
            can_redo: session.draft().can_redo(),
            gap: session.rival().and_then(|rival| rival.gap()),
        }))
    }

    pub fn outline(&mut self) -> Outcome<String> {
        let session = &*self.session()?;
        let tracks = session.stage().tracks.tracks().iter().enumerate();
        let in_text = tracks.filter(|&(index, _)| session.track_entry(TrackId(index)).is_some());
        let outlines = in_text.map(|(index, track)| TrackOutline::of(session, TrackId(index), track));
        Ok(to_json(&outlines.collect::<Vec<_>>()))
    }

    pub fn settings(&mut self, search: &str) -> Outcome<String> {
        let groups = self.session()?.model().map(|model| SettingGroup::list(&model, search)).unwrap_or_default();
        Ok(to_json(&groups.iter().map(SettingsGroup::of).collect::<Vec<_>>()))
    }

    pub fn profile(&self) -> String {
        let sample =
            |(distance, reading): (f64, Reading)| Sample { distance, speed: reading.speed, g_force: reading.g_force };
        let samples = |ride: Vec<(f64, Reading)>| ride.into_iter().map(sample).collect();
        let profile = RideProfile::of(self.stage());
        to_json(&profile.map(|profile| Profile { train: samples(profile.train), lossless: samples(profile.lossless) }))
    }

    pub fn warnings(&mut self) -> Outcome<String> {
        Ok(to_json(&self.session()?.warnings()))
    }

    pub fn files_in_use(&mut self) -> Outcome<String> {
        Ok(to_json(&self.session()?.document().paths().collect::<Vec<_>>()))
    }

    /// The line of the scene's text on which an item of a `track`'s `list` starts.
    pub fn line_of(&mut self, track: usize, list: &str, index: usize) -> Outcome<Option<usize>> {
        let place = Error::invalid("").within_item(list, index).within_item("track", track);
        Ok(self.session()?.document().locate(&place).line())
    }
}
