//! Finds room to put a racer back: on real ground, and clear of props and of other vehicles.

use glam::{Vec3, vec3};

use super::Racer;
use crate::track::{Kind, Place, Track};
use crate::vehicle::{Body, Start, Vehicle, World};

/// A respawn needs this many metres free along the road.
const RESPAWN_LENGTH: f32 = 8.0;
/// A respawn needs this many metres free across the road, and above it.
const RESPAWN_WIDTH: f32 = 3.0;
/// Large vehicles are put at least this many metres apart.
const LEAST_GAP: f32 = 0.5;
/// The search for room goes back by this many rows.
const MOST_ROWS: u8 = 24;
/// In each row, the search tries these multiples of the width to the right.
const COLUMNS: [f32; 7] = [0.0, -1.0, 1.0, -1.5, 1.5, -2.0, 2.0];
/// Ground that is this much higher over a guide than is usual there is the top of an obstacle, in metres.
const OBSTACLE_HEIGHT: f64 = 0.5;

/// A place that a racer might be put.
struct Candidate {
    start: Start,
    body: Body,
    /// How far the body is above the track, in metres.
    height: f64,
}

/// A `start` for the racer at an `index`. If that is taken, it is the nearest free one beside it or behind.
pub(super) fn make_room(racers: &[Racer], index: usize, start: Start, world: &World) -> Start {
    let Start::OnTrack { track: id, place, speed } = start else { return start };
    let Some(track) = world.tracks.get(id).filter(|track| track.kind().is_driven()) else { return start };
    let racer = &racers[index];
    let rows = (0..MOST_ROWS).map(|row| track.wrap(place.distance - f64::from(f32::from(row) * RESPAWN_LENGTH)));
    let places = rows.flat_map(|distance| {
        COLUMNS.map(|column| Place::new(distance, place.offset + f64::from(column * RESPAWN_WIDTH), place.height))
    });
    let mut candidates = places.filter(|&other| other == place || has_road(track, other, place)).filter_map(|place| {
        let body = racer.vehicle.body_on_track(id, place, speed, world)?;
        let frame = track.surface(place);
        let height = (body.position.as_dvec3() - frame.position).dot(frame.up);
        Some(Candidate { start: Start::OnTrack { track: id, place, speed }, body, height })
    });

    let highest =
        if track.kind() == Kind::Guide { usual_height(candidates.clone()) + OBSTACLE_HEIGHT } else { f64::MAX };
    let is_free = |candidate: &Candidate| {
        let mut others = racers.iter().filter(|other| other.id != racer.id);
        candidate.height <= highest
            && !others.any(|other| is_in_way(other, racer, &candidate.body))
            && racer.vehicle.has_room(&candidate.body, world)
    };
    candidates.find(is_free).map_or(start, |candidate| candidate.start)
}

/// Whether a `place` has road all across a respawn's width. In line with the place that was `asked` for, it need only have
/// road under its middle.
fn has_road(track: &Track, place: Place, asked: Place) -> bool {
    let half_width = if place.offset == asked.offset { 0.0 } else { f64::from(0.5 * RESPAWN_WIDTH) };
    let edges = [-half_width, half_width].map(|aside| Place { offset: place.offset + aside, ..place });
    edges.into_iter().all(|edge| track.is_on_road_proper(edge) && !track.conditions(edge).gap)
}

/// The median height of the first few `candidates`, in metres.
fn usual_height(candidates: impl Iterator<Item = Candidate>) -> f64 {
    /// So many candidates are compared.
    const SAMPLE: usize = 9;

    let mut heights: Vec<f64> = candidates.take(SAMPLE).map(|candidate| candidate.height).collect();
    heights.sort_by(f64::total_cmp);
    heights.get(heights.len().saturating_sub(1) / 2).copied().unwrap_or_default()
}

/// Whether an `other` racer is too near to where a `racer` would have this `body`. Ghosts are in nobody's way.
fn is_in_way(other: &Racer, racer: &Racer, body: &Body) -> bool {
    /// A vehicle that is just a width away is not in the way, for all rounding. This is in metres.
    const TOLERANCE: f32 = 0.01;

    if other.is_ghost() || racer.is_ghost() {
        return false;
    }
    let to_own_frame = body.rotation.conjugate();
    let size = racer.vehicle.size();
    let towed = (racer.vehicle.settings().towed_length() - 0.5 * size.z).max(0.0);
    let is_too_near = |vehicle: &Vehicle, other: &Body| {
        let other_size = glam::Mat3::from_quat(to_own_frame * other.rotation).abs() * vehicle.size();
        let touching: Vec3 = 0.5 * (size + other_size) + LEAST_GAP;
        let needed = touching.max(vec3(RESPAWN_WIDTH, RESPAWN_WIDTH, RESPAWN_LENGTH) - TOLERANCE);
        let to_middle = Vec3::Z * (0.5 * towed);
        (to_own_frame * (other.position - body.position) - to_middle).abs().cmplt(needed + to_middle).all()
    };
    is_too_near(&other.vehicle, &other.body)
        || other.trailers().iter().any(|unit| is_too_near(unit.vehicle(), unit.body()))
}
