//! The looks of roads, rails and coasters.

use std::ops::Range;

use bevy::prelude::*;
use trackbound::coaster::{Device, RideSection};
use trackbound::glam::DVec3;
use trackbound::track::{self, CoasterRails, Kind, Network, Place, Side, Track, TrackId};

use super::Studio;
use super::sculpt::{Sculpture, bright, hex, tinted};
use crate::ToBevy;
use crate::track::Laid;

/// Paint lies this many metres over the true surface, which is more than the mesh strays from it.
const PAINT: f64 = 0.03;
/// No track gets more markings or supports of a kind than this, however long it is.
const MOST: f64 = 20_000.0;

pub fn draw_tracks(mut studio: Studio, tracks: Query<(Entity, &Laid), Changed<Laid>>) {
    for (entity, stage) in &tracks {
        if !studio.strip(entity) {
            continue;
        }
        let [mut painted, mut glowing]: [Sculpture; 2] = default();
        let floor = lowest(&stage.tracks).min(0.0);
        for track in stage.tracks.tracks() {
            let mesh = |make: &dyn Fn(f64) -> Result<track::Mesh, trackbound::Error>, colour| {
                let tolerances = [0.02, 0.2, 2.0].into_iter().skip_while(|tolerance| track.length() > 2e6 * tolerance);
                tinted(tolerances.map(make).find_map(Result::ok).unwrap_or_default(), colour)
            };
            match track.kind() {
                Kind::Road => {
                    let barrier = if track.is_magnetic() { 0x6f86b8 } else { 0xffffff };
                    studio.add(entity, mesh(&|detail| track.road_mesh(detail), LinearRgba::WHITE), |it| &it.road);
                    studio.add(entity, mesh(&|detail| track.barrier_mesh(detail), hex(barrier)), |it| &it.barrier);
                    paint_zones(track, &mut painted, &mut glowing);
                    light_magnets(track, &mut glowing);
                }
                kind => {
                    let colour = hex(if kind == Kind::Rail { 0xffc53d } else { 0xe0452f });
                    studio.add(entity, mesh(&|detail| track.mesh(detail), colour), |it| &it.paint);
                    prop_up(track, &stage.tracks, floor, &mut painted);
                }
            }
        }
        for (TrackId(id), section) in &stage.sections {
            if let Some(track) = stage.tracks.tracks().get(*id) {
                mark_section(track, section, &mut painted);
            }
        }
        studio.dress(entity, [painted, glowing], false);
    }
}

/// Even steps of about `step` metres, with both ends.
fn steps(range: Range<f64>, step: f64) -> impl Iterator<Item = f64> + Clone {
    let count = ((range.end - range.start) / step).ceil().clamp(1.0, MOST);
    (0..=count as usize).map(move |index| range.start + (range.end - range.start) * index as f64 / count)
}

fn spans(range: Range<f64>, step: f64) -> impl Iterator<Item = (f64, f64)> {
    steps(range.clone(), step).zip(steps(range, step).skip(1))
}

fn at(track: &Track, distance: f64, offset: f64, height: f64) -> Vec3 {
    track.surface(Place::new(distance, offset, height)).position.to_bevy()
}

/// The height of the lowest point of any line, less room for a coaster's spine.
fn lowest(tracks: &Network) -> f64 {
    let depth = |track: &Track| if track.kind() == Kind::Coaster { 1.0 + track.heartline().height } else { 0.0 };
    let low = |track: &Track| {
        steps(0.0..track.length(), 5.0).map(|at| track.position(at).y).fold(f64::MAX, f64::min) - depth(track)
    };
    tracks.tracks().iter().map(low).fold(f64::MAX, f64::min)
}

/// Chevrons on a boost, and a wash of colour where the grip differs.
fn paint_zones(track: &Track, painted: &mut Sculpture, glowing: &mut Sculpture) {
    for (zone, range) in
        track.zones().iter().enumerate().filter_map(|(index, zone)| Some((zone, track.zone_range(index)?)))
    {
        for (from, to) in spans(range, if zone.boost.is_some() { 3.0 } else { 1.5 }).filter(|_| !zone.gap) {
            let section = track.section(from);
            let across = zone.offsets.start().max(0.6 - section.left)..zone.offsets.end().min(section.right - 0.6);
            let middle = across.start.midpoint(across.end);
            let half = 0.5 * (across.end - across.start);
            let strips = [across.start..middle, middle..across.end].into_iter().flat_map(|side| spans(side, 1.5));
            for (left, right) in strips.filter(|_| half > 0.0) {
                if let Some(boost) = zone.boost.filter(|&boost| boost != 0.0) {
                    let sweep = |offset: f64| (0.5 - (offset - middle).abs() / half) * 1.6 * f64::from(boost.signum());
                    let corners = [(0.0, left), (0.0, right), (0.8, right), (0.8, left)];
                    let corners = corners.map(|(on, offset)| at(track, from + 1.0 + on + sweep(offset), offset, PAINT));
                    glowing.face(&corners, bright(0xff8a1f));
                } else if let Some(grip) = zone.grip.filter(|&grip| grip != 1.0) {
                    let corners = [(from, left), (from, right), (to, right), (to, left)];
                    let colour = if grip < 0.4 {
                        0xa9d6ea
                    } else if grip < 1.0 {
                        0x8a7048
                    } else {
                        0x7d3b3b
                    };
                    painted.face(&corners.map(|(distance, offset)| at(track, distance, offset, PAINT)), hex(colour));
                }
            }
        }
    }
}

/// A glowing line along each edge, wherever the magnet is on.
fn light_magnets(track: &Track, glowing: &mut Sculpture) {
    let has_magnet = track.is_magnetic() || track.zones().iter().any(|zone| zone.magnet == Some(true));
    for (from, to) in spans(0.0..track.length(), 1.0).filter(|_| has_magnet) {
        for side in [Side::Left, Side::Right] {
            let edge = |distance: f64, inset: f64| {
                let section = track.section(distance);
                side.sign() * (if side == Side::Left { section.left } else { section.right } - inset)
            };
            let conditions = track.conditions(Place::new(from.midpoint(to), edge(from, 0.2), 0.0));
            if conditions.magnet && !conditions.gap {
                let corners = [(from, 0.05), (from, 0.3), (to, 0.3), (to, 0.05)];
                glowing.face(
                    &corners.map(|(distance, inset)| at(track, distance, edge(distance, inset), PAINT)),
                    bright(0x2fd8ff),
                );
            }
        }
    }
}

/// Columns down to the `floor`, where the track is over them and no other is in their way.
fn prop_up(track: &Track, tracks: &Network, floor: f64, painted: &mut Sculpture) {
    let (spacing, radius, depth) = match track.kind() {
        Kind::Coaster => {
            let heartline = track.heartline();
            (8.0, 0.2, CoasterRails::default().spine_depth + heartline.height - heartline.over_line())
        }
        _ => (3.0, 0.03, 0.06),
    };
    for frame in
        steps(0.0..track.length(), spacing).map(|distance| track.frame(distance)).filter(|frame| frame.up.y > 0.25)
    {
        let top = frame.position - frame.up * depth;
        let is_blocked = |down: f64| tracks.nearest(top - DVec3::Y * down, 8.0 * radius).is_some();
        if top.y > floor && (top.y - floor < 3.0 || !steps(3.0..top.y - floor, 2.0).any(is_blocked)) {
            let foot = top.with_y(floor).to_bevy();
            let girth = radius as f32;
            painted.rod::<6>(
                [(top.to_bevy(), girth), (foot, girth * (1.0 + 0.02 * (top.y - floor) as f32))],
                hex(0xdfe3e8),
            );
            painted.rod::<6>([(foot + Vec3::Y * girth * 2.0, 2.5 * girth), (foot, 3.0 * girth)], hex(0x9a9a94));
        }
    }
}

/// A coloured strip between the rails for each piece of machinery, and platforms for a station.
fn mark_section(track: &Track, section: &RideSection, painted: &mut Sculpture) {
    let Ok((start, end)) = section.locate(track) else { return };
    let rails = track.heartline().over_line() - track.heartline().height;
    let (strips, colour): (&[_], _) = match section.kind {
        Device::Station => (&[(-3.5, -1.0), (1.0, 3.5)], 0xc9b79a),
        Device::Lift => (&[(-0.15, 0.15), (0.9, 1.6)], 0x555b66),
        Device::Launch | Device::Tyres => (&[(-0.3, 0.3)], 0x2fb8ff),
        _ => (&[(-0.3, 0.3)], 0xffd23d),
    };
    for ((from, to), &(left, right)) in
        spans(start..end, 1.5).flat_map(|span| strips.iter().map(move |strip| (span, strip)))
    {
        let ring = |distance: f64| {
            let frame = track.frame(distance);
            [(left, 0.05), (right, 0.05), (right, -0.1), (left, -0.1)]
                .map(|(offset, height)| (frame.position + frame.right * offset + frame.up * (rails + height)).to_bevy())
        };
        painted.skin(&[ring(from), ring(to)], hex(colour));
    }
}
