//! Godot 4's `Curve3D`, with the tilts that give our frames under Godot's own rule for up.
//!
//! A circuit repeats its first point, and does not use `closed`: with that, the last span would undo the whole turns of
//! every corkscrew.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use trackbound::Error;
use trackbound::glam::{DQuat, DVec3};
use trackbound::track::{Frame, Track};

use super::{describe_line, joined, one_line, parts, stations};
use crate::read::{BAKE_INTERVAL, first_up, is_smooth_loop};

/// A written span is no longer than this many metres.
const LONGEST: f64 = 32.0;
/// A written span stays within this many metres of the track.
const POSITION_TOLERANCE: f64 = 0.001;
/// A written span's roll stays within this many radians of the track's.
const ROLL_TOLERANCE: f64 = 0.002;
/// A span is compared with the track, and the up is carried along it, in this many steps.
const STEPS: u32 = 16;
/// Godot bakes a curve into straight steps, which may cut its bends by this many metres.
const MOST_SAG: f64 = 0.002;
/// The least `bake_interval` that is written, in metres.
const FINEST_BAKE: f64 = 0.01;

/// The text of a `track`'s `.tres` file.
pub(super) fn resource(track: &Track) -> Result<String, Error> {
    Ok(format!("[gd_resource type=\"Curve3D\" format=3]\n\n[resource]\n{}", curve(track)?))
}

/// The text of a `.tscn` file with a `Path3D` for each of the `tracks`.
pub(super) fn scene(tracks: &[Track]) -> Result<String, Error> {
    let mut text = "[gd_scene format=3]\n".to_owned();
    let mut taken = BTreeSet::new();
    for (index, track) in tracks.iter().enumerate() {
        text += &format!("\n[sub_resource type=\"Curve3D\" id=\"Curve3D_{index}\"]\n{}", curve(track)?);
    }
    text += "\n[node name=\"Tracks\" type=\"Node3D\"]\n";
    for (index, track) in tracks.iter().enumerate() {
        // Godot allows none of these in a node's name.
        let mut name = one_line(track.name()).replace(['.', ':', '@', '/', '"', '%', '\\'], "_");
        while name.trim().is_empty() || !taken.insert(name.clone()) {
            name += &format!("_{}", index + 1);
        }
        text += &format!(
            "\n[node name=\"{name}\" type=\"Path3D\" parent=\".\"]\ncurve = SubResource(\"Curve3D_{index}\")\n"
        );
    }
    Ok(text)
}

/// The properties of a `track`'s `Curve3D`.
fn curve(track: &Track) -> Result<String, Error> {
    let stations = stations::fitted(track, LONGEST, |from, to| fits(track, from, to))?;
    let last = stations.len() - 1;
    let point = |index: usize| {
        let frame = track.frame(stations[index]);
        let handle = |other: usize| frame.forward * ((stations[other] - stations[index]) / 3.0);
        parts([handle(index.saturating_sub(1)), handle(last.min(index + 1)), frame.position])
    };
    let points = joined((0..=last).flat_map(point), 6, ", ");
    let tilts = joined(tilts(track, &stations), 6, ", ");
    let note = describe_line(track).map(|line| format!("metadata/line = \"{line}\"\n")).unwrap_or_default();
    let interval = bake_interval(track, &stations);
    let bake = if interval < BAKE_INTERVAL { format!("bake_interval = {interval:.3}\n") } else { String::new() };
    Ok(format!(
        "{bake}_data = {{\n\"points\": PackedVector3Array({points}),\n\"tilts\": PackedFloat32Array({tilts})\n}}\n\
         point_count = {}\n{note}",
        stations.len()
    ))
}

/// The longest step, in metres, in which Godot may bake the spans between these `stations`.
fn bake_interval(track: &Track, stations: &[f64]) -> f64 {
    let mut interval = BAKE_INTERVAL;
    for pair in stations.windows(2) {
        let length = pair[1] - pair[0];
        let turn = track.frame(pair[0]).forward.distance(track.frame(pair[1]).forward);
        // A chord of an arc sags by an eighth of its length times its turn, and so by the square of its length.
        let sag = length * turn / 8.0;
        if sag > MOST_SAG {
            interval = interval.min(length * (MOST_SAG / sag).sqrt());
        }
    }
    interval.max(FINEST_BAKE)
}

/// A frame part of the way along a span.
#[derive(Clone, Copy)]
struct RolledFrame {
    /// Its share of the way along the span, from 0 to 1.
    share: f64,
    frame: Frame,
    /// How far the track has rolled since the span began, in radians.
    roll: f64,
}

/// The frames over a span, each with how far it has rolled since the first.
fn rolled(track: &Track, from: f64, to: f64) -> impl Iterator<Item = RolledFrame> {
    (1..=STEPS).scan((track.frame(from), 0.0), move |(before, roll), step| {
        let share = f64::from(step) / f64::from(STEPS);
        let frame = track.frame(from + (to - from) * share);
        *roll += tilt(DQuat::from_rotation_arc(before.forward, frame.forward) * before.up, &frame);
        *before = frame;
        Some(RolledFrame { share, frame, roll: *roll })
    })
}

/// The right-handed turn about a frame's forward that takes `up` to its own.
fn tilt(up: DVec3, frame: &Frame) -> f64 {
    libm::atan2(-up.dot(frame.right), up.dot(frame.up))
}

/// Whether one Bézier span, with a tilt that is linear, will do.
fn fits(track: &Track, from: f64, to: f64) -> bool {
    let start = track.frame(from);
    let end = track.frame(to);
    let steps = rolled(track, from, to).collect::<Vec<_>>();
    let whole = steps[steps.len() - 1].roll;
    let chord = end.position - start.position;
    let [out, home] = [start, end].map(|frame| frame.forward * (to - from) - chord);
    steps.iter().all(|&RolledFrame { share: t, frame, roll }| {
        let on_span = start.position + chord * t + (out * (1.0 - t) - home * t) * (t * (1.0 - t));
        on_span.distance(frame.position) <= POSITION_TOLERANCE && (roll - whole * t).abs() <= ROLL_TOLERANCE
    })
}

/// Godot's tilt at each of the `stations`, in radians.
fn tilts(track: &Track, stations: &[f64]) -> Vec<f64> {
    let first = track.frame(0.0);
    let mut tilts = vec![tilt(first_up(first.forward), &first)];
    for pair in stations.windows(2) {
        tilts.push(tilts[tilts.len() - 1] + rolled(track, pair[0], pair[1]).last().map_or(0.0, |step| step.roll));
    }
    let last = track.frame(track.length());
    if !is_smooth_loop([first.position, last.position], [first.forward, last.forward]) {
        return tilts;
    }
    // Round a smooth loop, Godot itself makes up the twist that is left over, evenly by distance.
    let gained = tilts[tilts.len() - 1] - tilts[0];
    let twist = gained + tilt(last.up, &first);
    let made_up = twist - TAU * (twist / TAU).round();
    tilts.iter().zip(stations).map(|(tilt, distance)| tilt - made_up * distance / track.length()).collect()
}
