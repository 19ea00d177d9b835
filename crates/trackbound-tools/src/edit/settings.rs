//! A vehicle's settings, arranged for a tuning panel.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use trackbound::scene::Model;
use trackbound::{Setting, Value};

use super::track::HAND_DECIMALS;
use crate::wording::rounded;

/// The ends of the keys of the settings that are a [`trackbound::Graph`]. An empty one looks like any other list.
const CURVE_KEYS: [&str; 4] = ["gears.torque", "slip_grip", "engine.curve", "drift.tiers"];
/// The keys of the settings that take only whole numbers.
const WHOLE_KEYS: [&str; 3] = ["cars", "seats", "ground_layers"];
/// A point of a curve cannot be dragged nearer than this to its neighbours, along the curve.
const LEAST_POINT_GAP: f64 = 0.01;
/// The far corner of a graph of torque that has no points yet, in rpm and N·m.
const EMPTY_TORQUE_CORNER: [f64; 2] = [7000.0, 400.0];
/// The far corner of any other graph that has no points yet.
const EMPTY_CURVE_CORNER: [f64; 2] = [60.0, 1.0];

/// The settings of one part of a vehicle, such as its engine or one of its wheels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SettingGroup {
    /// The start of each setting's key, such as `engine` or `wheels.2`. It is empty for the vehicle as a whole.
    pub prefix: String,
    /// The settings, in the order of the manual.
    pub settings: Vec<Setting>,
}

impl SettingGroup {
    /// The groups of those of a `model`'s settings that have the `search` in their key or their meaning.
    ///
    /// For each setting of a wheel or a thruster, there is also one that sets it on them all.
    pub fn list(model: &Model, search: &str) -> Vec<Self> {
        let mut settings = model.list();
        settings.extend(settings.iter().filter_map(for_all_parts).collect::<Vec<_>>());
        let search = search.to_lowercase();
        settings.retain(|setting| setting.key.contains(&search) || setting.meaning.to_lowercase().contains(&search));

        let mut groups = BTreeMap::<String, Vec<Setting>>::new();
        for setting in settings {
            groups.entry(prefix_of(&setting.key).to_owned()).or_default().push(setting);
        }
        groups.into_iter().map(|(prefix, settings)| Self { prefix, settings }).collect()
    }

    /// What a panel calls the group.
    pub fn title(&self) -> String {
        match self.prefix.as_str() {
            "" => "whole vehicle".to_owned(),
            "wheels" | "thrusters" | "trailers" => format!("all {}", self.prefix),
            prefix => prefix.replace("s.", " "),
        }
    }

    /// What a panel calls one of the group's settings.
    pub fn label(&self, setting: &Setting) -> String {
        let rest = setting.key.strip_prefix(&self.prefix).unwrap_or(&setting.key);
        rest.trim_start_matches('.').replace(['_', '.'], " ")
    }
}

/// For a `setting` of the first wheel or thruster, the one that sets it on them all.
fn for_all_parts(setting: &Setting) -> Option<Setting> {
    if !setting.key.contains(".0.") || setting.key.ends_with("position") {
        return None;
    }
    let mut for_all = setting.clone();
    for_all.key = setting.key.replace(".0.", ".");
    Some(for_all)
}

/// The first part of a `key` that has more parts, with any index that follows it.
fn prefix_of(key: &str) -> &str {
    let Some((part, rest)) = key.split_once('.') else { return "" };
    match rest.split_once('.') {
        Some((index, _)) if index.parse::<usize>().is_ok() => &key[..part.len() + 1 + index.len()],
        _ => part,
    }
}

/// What a panel needs to know of a setting, beyond what its value shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingShape {
    /// The value says it all.
    Plain,
    /// A number that must be whole.
    Whole,
    /// A list of numbers that may be made longer or shorter, such as a gearbox's ratios.
    GrowableList,
    /// A list of points, which is best edited as a [`SettingCurve`].
    Curve,
}

impl SettingShape {
    /// The shape of a `setting`.
    pub fn of(setting: &Setting) -> Self {
        match setting.key.as_str() {
            key if CURVE_KEYS.iter().any(|ending| key.ends_with(ending)) => Self::Curve,
            key if WHOLE_KEYS.contains(&key) => Self::Whole,
            key if key.ends_with("ratios") => Self::GrowableList,
            _ => Self::Plain,
        }
    }
}

/// What a user did to the handles of a curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CurveEdit {
    /// Moved the handle of this index to this point.
    Move(usize, [f64; 2]),
    /// Added a handle at this point.
    Add([f64; 2]),
    /// Took away the handle of this index.
    Remove(usize),
}

/// A setting that is a curve, such as an engine's torque against its speed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SettingCurve {
    /// The curve's points, from left to right.
    pub points: Vec<[f64; 2]>,
    /// A point that its graph should show, so that a curve with few points has a useful scale.
    pub far_corner: [f64; 2],
    /// The values that a point may have on the horizontal axis.
    range: RangeInclusive<f64>,
}

impl SettingCurve {
    /// The curve that a `setting` holds.
    pub fn of(setting: &Setting) -> Self {
        let point = |item: &Value| match items_of(item) {
            &[Value::Number(x), Value::Number(y)] => Some([x, y]),
            _ => None,
        };
        let points: Vec<[f64; 2]> = items_of(&setting.value).iter().filter_map(point).collect();
        let far_corner = match points.len() {
            2.. => [0.0, 0.0],
            _ if setting.key.contains("torque") => EMPTY_TORQUE_CORNER,
            _ => EMPTY_CURVE_CORNER,
        };
        Self { points, far_corner, range: setting.range.clone() }
    }

    /// The setting's value after an `edit`. The points stay in order, within their range and not below zero.
    pub fn edited(&self, edit: CurveEdit) -> Value {
        let mut points = self.points.clone();
        match edit {
            CurveEdit::Move(index, to) if index < points.len() => {
                let [x, y] = to.map(|part| rounded(part, HAND_DECIMALS));
                let least = index.checked_sub(1).map_or(f64::MIN, |before| points[before][0] + LEAST_POINT_GAP);
                let most = points.get(index + 1).map_or(f64::MAX, |next| next[0] - LEAST_POINT_GAP);
                points[index] = self.within_range([x.max(least).min(most), y]);
            }
            CurveEdit::Add(at) => {
                let point = self.within_range(at.map(|part| rounded(part, HAND_DECIMALS)));
                points.insert(points.partition_point(|other| other[0] < point[0]), point);
            }
            CurveEdit::Remove(index) if index < points.len() => _ = points.remove(index),
            _ => {}
        }
        Value::List(points.into_iter().map(|point| Value::List(point.map(Value::from).into())).collect())
    }

    fn within_range(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x.clamp(*self.range.start(), *self.range.end()), y.max(0.0)]
    }
}

/// The items of a `value` that is a list. Any other value has none.
fn items_of(value: &Value) -> &[Value] {
    if let Value::List(items) = value { items } else { &[] }
}
