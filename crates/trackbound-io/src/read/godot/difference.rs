//! Measures a built track against the curve that Godot bakes, and says where and why they differ.

use std::path::Path;

use trackbound::glam::{DAffine3, DVec3};
use trackbound::scene::{Scene, TrackEntry};
use trackbound::track::{Drawn, Roll, Track, Warning};

use super::world_curve::{BakedCurve, WorldCurve};
use crate::Error;

/// A track is warned of if it is this many metres from Godot's curve. That leaves a margin under a centimetre, since it
/// is measured only at the baked points.
const POSITION_LIMIT: f64 = 0.009;
/// A track is warned of if its up is this many radians from Godot's, which leaves a margin under a degree.
const UP_LIMIT: f64 = 0.9_f64.to_radians();
/// No more than this many tracks have their differences spelt out.
const MAX_DIFFERING: usize = 20;
/// A warning names a cause if that alone accounts for this share of a limit.
const NOTABLE_SHARE: f64 = 0.5;
/// A step of Godot's own is no longer than this many times its `bake_interval`.
const MAX_STEP_RATIO: f64 = 1.1;

/// The curve that a track was read from, and what reading it had to change.
#[derive(Debug)]
pub(crate) struct GodotOriginal {
    /// The curve as Godot has it.
    pub(super) world_curve: WorldCurve,
    /// The `roll` that the track was given.
    pub(super) roll: Option<Roll>,
    /// Whether the track was made a circuit.
    pub(super) is_circuit: bool,
    /// The distance by which the curve's end was moved to close it, in metres.
    pub(super) gap: f64,
    /// The angle by which the curve's end was rolled to close it, in radians.
    pub(super) turn: f64,
    /// Whether Godot's up flips over where it passes the vertical.
    pub(super) flips: bool,
}

/// The greatest of some differences, and its place on the track.
#[derive(Clone, Copy, Default)]
struct Peak {
    /// The size of the difference, in metres or in radians.
    size: f64,
    /// The distance along the track at which the difference is, in metres.
    distance: f64,
}

impl Peak {
    /// Keeps a difference of this `size`, at this `distance` along the track, if it is the greatest so far.
    fn update(&mut self, size: f64, distance: f64) {
        if size > self.size {
            *self = Self { size, distance };
        }
    }
}

/// The greatest differences between a track and its curve in Godot.
#[derive(Default)]
struct Deviations {
    /// The distance from Godot's baked points to the centre line, in metres.
    position: Peak,
    /// The angle between Godot's up and the track's at the baked points, in radians.
    up: Peak,
    /// The angle by which Godot's up leans along its own line, in radians.
    lean: Peak,
    /// The distance from the middle of Godot's straight steps to its own curve, in metres.
    sag: Peak,
}

/// Builds the tracks of the `scene` at `path`, and warns of those that differ from their `originals`.
pub(crate) fn differences_from_godot(scene: &Scene, originals: &[Option<&GodotOriginal>], path: &Path) -> Vec<Error> {
    let mut tracks_only = Scene::default();
    tracks_only.gravity = scene.gravity;
    tracks_only.track = scene.track.clone();
    let Ok(stage) = tracks_only.build() else { return Vec::new() };

    let mut warnings = Vec::new();
    let mut differing = 0;
    for ((original, entry), track) in originals.iter().zip(&scene.track).zip(stage.tracks.tracks()) {
        let Some(original) = original else { continue };
        let differences = original.differences(entry, track);
        if !differences.is_empty() {
            differing += 1;
        }
        if differing <= MAX_DIFFERING {
            let location = &original.world_curve.curve.location;
            warnings.extend(differences.iter().map(|cause| location.error(format!("{}: {cause}", track.name()))));
        }
    }
    if differing > MAX_DIFFERING {
        let more = differing - MAX_DIFFERING;
        warnings.push(Error::of_file(path, format!("and {more} more of its tracks differ from Godot's curves")));
    }
    warnings
}

impl GodotOriginal {
    /// Describes each way in which a `track`, built from `entry`, is not as it is in Godot. What the entry itself asks
    /// to change is no difference.
    fn differences(&self, entry: &TrackEntry, track: &Track) -> Vec<String> {
        let is_redrawn = entry.split.is_some()
            || entry.merge.is_some()
            || entry.smooth.is_some()
            || entry.line.is_some()
            || entry.drawn == Some(Drawn::Heartline)
            || entry.closed != Some(self.is_circuit);
        if is_redrawn {
            return Vec::new();
        }
        let Ok(placement) = entry.placement() else { return Vec::new() };
        let is_rerolled = entry.roll != self.roll || entry.banked == Some(false) || entry.design_speed.is_some();
        let Deviations { position, up, lean, sag } = self.measure(track, placement);
        let is_rounded = track.warnings().iter().any(|warning| matches!(warning, Warning::Rounded { .. }));
        let gap = self.gap * entry.scale.unwrap_or(1.0);

        let mut causes = Vec::new();
        if position.size > POSITION_LIMIT {
            let Peak { size, distance } = position;
            let why = position_causes(position.size, gap, is_rounded);
            let what = format!("the line differs from Godot's by up to {size:.2} m");
            causes.push(format!("{what}, at {distance:.0} m, because {why}"));
        }
        if up.size > UP_LIMIT && !is_rerolled {
            let degrees = up.size.to_degrees();
            let why = self.up_causes(lean.size, is_rounded || position.size > POSITION_LIMIT + gap);
            let what = format!("the up vector differs from Godot's by up to {degrees:.1}°");
            causes.push(format!("{what}, at {:.0} m, because {why}", up.distance));
        }
        if sag.size > POSITION_LIMIT {
            let Peak { size, distance } = sag;
            let interval = self.world_curve.curve.bake_interval;
            causes.push(format!(
                "Godot's baked line cuts the curve by up to {size:.2} m, at {distance:.0} m, because its \
                 `bake_interval` is {interval}; the track follows the curve itself"
            ));
        }
        causes
    }

    /// Explains why a track's up differs from Godot's, whose own up leans along the line by `lean` radians.
    fn up_causes(&self, lean: f64, is_rounded: bool) -> String {
        let mut causes = Vec::new();
        if self.flips {
            causes.push("Godot's flips over at the vertical, with `up_vector_enabled` off".to_owned());
        } else if self.turn.abs() > NOTABLE_SHARE * UP_LIMIT {
            let degrees = self.turn.abs().to_degrees();
            causes.push(format!("a circuit must close, so its end is turned by {degrees:.1}° to meet its start"));
        }
        if lean > NOTABLE_SHARE * UP_LIMIT {
            causes.push(format!("an uneven scale leans Godot's {:.1}° along the line", lean.to_degrees()));
        }
        if is_rounded {
            causes.push("sharp corners are rounded".to_owned());
        }
        if causes.is_empty() {
            causes.push("Godot's turns abruptly there, and a track rolls smoothly".to_owned());
        }
        causes.join(", and ")
    }

    /// Compares a `track` with Godot's baked curve, which the scene has moved by `placement`.
    fn measure(&self, track: &Track, placement: DAffine3) -> Deviations {
        let baked = self.world_curve.bake();
        let mut measured = Deviations::default();
        let mut distance = 0.0;
        let mut before = None;
        for (index, sample) in baked.samples.iter().enumerate() {
            let theirs = baked.frame(sample.span, sample.t);
            let position = placement.transform_point3(theirs.position);
            let step = before.map_or(0.0, |before| position.distance(before));
            before = Some(position);
            distance = nearest(track, position, distance + step);

            measured.position.update(track.position(distance).distance(position), distance);
            measured.lean.update(libm::asin(theirs.up.dot(theirs.forward).abs().min(1.0)), distance);
            measured.sag.update(placement.transform_vector3(self.sag(&baked, index)).length(), distance);
            let up = placement.transform_vector3(baked.up_at(index));
            measured.up.update(angle_to(track, distance, up), distance);
        }
        measured
    }

    /// The vector from the straight step that ends on the baked point at `index` to the middle of the curve that the
    /// step stands for.
    fn sag(&self, baked: &BakedCurve, index: usize) -> DVec3 {
        let curve = &self.world_curve.curve;
        let from = &baked.samples[index.saturating_sub(1)];
        let to = &baked.samples[index];
        let step = to.position - from.position;
        // A longer step than the curve asks for is ours, taken to save time.
        if step.length() > MAX_STEP_RATIO * curve.bake_interval {
            return DVec3::ZERO;
        }
        let start = if from.span == to.span { from.t } else { 0.0 };
        let offset = curve.span(to.span).position(start.midpoint(to.t)) - from.position;
        let along = step.normalize_or_zero();
        self.world_curve.transform.transform_vector3(offset - along * offset.dot(along))
    }
}

/// Explains why a track is `size` metres from Godot's line, if a `gap` of so many metres was closed.
fn position_causes(size: f64, gap: f64, is_rounded: bool) -> String {
    let mut causes = Vec::new();
    if gap > NOTABLE_SHARE * POSITION_LIMIT {
        causes.push(format!("its ends are {gap:.2} m apart there and are joined"));
    }
    if is_rounded || size > gap + NOTABLE_SHARE * POSITION_LIMIT {
        causes.push("sharp corners are rounded; `corner_radius = 0` in a scene keeps them".to_owned());
    }
    causes.join(", and ")
}

/// The angle between an `up` and the track's at a `distance`, in radians. On a corner, either leg's may be meant.
fn angle_to(track: &Track, distance: f64, up: DVec3) -> f64 {
    /// A place that is this many metres from a corner is on one of its legs.
    const NUDGE: f64 = 0.002;

    let angle = |distance: f64| {
        let ours = track.frame(distance).up;
        libm::atan2(ours.cross(up).length(), ours.dot(up))
    };
    angle(distance).min(angle(distance - NUDGE)).min(angle(distance + NUDGE))
}

/// The distance along a `track` at which its centre line is nearest to a `point`, which is likely to be near `hint`.
fn nearest(track: &Track, point: DVec3, hint: f64) -> f64 {
    let miss = |distance: f64| track.position(distance).distance(point);
    let better = |a: f64, b: f64| if miss(b) < miss(a) { b } else { a };
    let hint = track.wrap(hint);
    let near = better(hint, track.place_near(point, hint).distance);
    // Past a corner, the nearest place may be on the next leg.
    if miss(near) > POSITION_LIMIT { better(near, track.project(point).place.distance) } else { near }
}
