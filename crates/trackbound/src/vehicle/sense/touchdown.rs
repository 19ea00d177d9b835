//! Looks along a flight for the ground that it will end on.

use glam::Vec3;

use crate::track::{Kind, Part};
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Probe};

/// A vehicle in the air looks again after this many seconds.
const LOOK_INTERVAL: f32 = 0.1;
/// The first chord of the flight that is cast lasts this many seconds.
const FIRST_CHORD: f32 = 0.12;
/// Each chord lasts this many times as long as the one before.
const CHORD_GROWTH: f32 = 1.3;
/// So many chords are cast, which is nine seconds of flight.
const CHORDS: usize = 12;
/// The sphere that is cast has this share of the ride height for its radius, so it touches about where the wheels will.
const SPHERE_SHARE: f32 = 0.8;
/// Ground is a floor if it is within this cosine of level.
const FLOOR_COSINE: f32 = 0.6;
/// Steeper ground is a ramp to come back down, and no wall, if it is within this cosine of the way that the roof faces.
const RAMP_COSINE: f32 = 0.7;

/// What a vehicle in the air knows of where it will land.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Touchdown {
    /// The normal of the ground there, or zero if it has found none that it could land on.
    normal: Vec3,
    /// How long it is until it looks again, in seconds.
    seconds_left: f32,
}

/// A surface that a flight meets.
struct Meeting {
    /// How far along the chord it is, in metres.
    travel: f32,
    normal: Vec3,
    /// Whether it is ground at all, and not a barrier, an edge or a rail.
    is_ground: bool,
    is_magnetic: bool,
}

/// The normal of the ground that a `body` in free flight will land on, if it will land on any.
#[inline(never)]
pub(in crate::vehicle) fn landing_normal(tick: &Tick, body: &Body, touchdown: &mut Touchdown) -> Option<Vec3> {
    // Half a tick's margin makes the looks fall at the same times at any tick rate.
    if touchdown.seconds_left < 0.5 * tick.dt {
        *touchdown = Touchdown { normal: look(tick, body).unwrap_or_default(), seconds_left: LOOK_INTERVAL };
    }
    touchdown.seconds_left -= tick.dt;
    Some(touchdown.normal).filter(|&normal| normal != Vec3::ZERO)
}

/// Casts the flight chord by chord, and gives the normal of the first surface that it meets if that is one to land on.
fn look(tick: &Tick, body: &Body) -> Option<Vec3> {
    let mut position = body.position;
    let mut velocity = tick.start_velocity;
    let mut seconds = FIRST_CHORD;
    for _ in 0..CHORDS {
        let chord = (velocity + 0.5 * seconds * tick.gravity) * seconds;
        if let Some(met) = cast(tick, position, chord) {
            let is_floor = -met.normal.dot(tick.gravity) > FLOOR_COSINE * tick.weight;
            let is_held = met.is_magnetic && tick.settings.magnet.enabled;
            let is_ramp = met.normal.dot(body.up()) > RAMP_COSINE;
            return (met.is_ground && (is_floor || is_held || is_ramp)).then_some(met.normal);
        }
        position += chord;
        velocity += tick.gravity * seconds;
        seconds *= CHORD_GROWTH;
    }
    None
}

/// The first surface of a track or of the host that a `chord` from an `origin` runs into.
fn cast(tick: &Tick, origin: Vec3, chord: Vec3) -> Option<Meeting> {
    let direction = chord.try_normalize()?;
    let radius = SPHERE_SHARE * tick.model.ride_height(tick.mode).max(0.0);
    let probe = Probe {
        radius,
        skips_loose: true,
        ..Probe::ray(origin, direction, chord.length(), tick.settings.ground_layers)
    };
    let meetings = [on_tracks(tick, &probe), on_host(tick, &probe)].into_iter().flatten();
    meetings.filter(|met| met.normal.dot(direction) < 0.0).min_by(|a, b| a.travel.total_cmp(&b.travel))
}

fn on_tracks(tick: &Tick, probe: &Probe) -> Option<Meeting> {
    let tracks = tick.world.tracks;
    let hit = tracks.cast_sphere(
        probe.origin.as_dvec3(),
        probe.direction.as_dvec3(),
        probe.reach.into(),
        probe.radius.into(),
    )?;
    let track = tracks.get(hit.track)?;
    let is_from_above = hit.normal.dot(track.surface(hit.place).up) > 0.0;
    Some(Meeting {
        travel: hit.travel as f32,
        normal: hit.normal.as_vec3(),
        is_ground: hit.part == Part::Surface && track.kind() == Kind::Road && is_from_above,
        is_magnetic: track.conditions(hit.place).magnet,
    })
}

fn on_host(tick: &Tick, probe: &Probe) -> Option<Meeting> {
    let surroundings = tick.world.surroundings;
    let hit = if surroundings.has_ground() { surroundings.probe(probe)? } else { return None };
    let travel = (hit.point + hit.normal * probe.radius - probe.origin).dot(probe.direction);
    Some(Meeting { travel, normal: hit.normal, is_ground: true, is_magnetic: hit.magnet })
}
