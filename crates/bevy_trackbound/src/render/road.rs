//! The looks of roads, rails and coasters.

use bevy::prelude::*;
use trackbound::track::{self, Kind, Track};
use trackbound::view::{Colour, track_markings};

use super::mesh::{hex, linear, tinted};
use super::painter::{Material, Painter};
use crate::track::BakedTracks;

/// How far a mesh may stray from its track, in metres. The finest that a track can be meshed with is used.
const TOLERANCES: [f64; 3] = [0.02, 0.2, 2.0];
/// A tolerance is not tried on a track that is more than this many times as long.
const MOST_LENGTH_PER_TOLERANCE: f64 = 2e6;

const WHITE: u32 = 0xffffff;
const MAGNETIC_BARRIER: u32 = 0x6f86b8;
const RAIL: u32 = 0xffc53d;
const COASTER: u32 = 0xe0452f;

/// One of a track's methods that makes a mesh to a tolerance.
type Mesher<T = track::Mesh> = fn(&Track, f64) -> Result<T, trackbound::Error>;

pub(super) fn draw_tracks(mut painter: Painter, tracks: Query<(Entity, &BakedTracks), Changed<BakedTracks>>) {
    for (entity, stage) in &tracks {
        if !painter.clear(entity) {
            continue;
        }
        for track in stage.tracks.tracks() {
            let mut add = |mesher: Mesher, colour: u32, material: Material| {
                painter.add_mesh(entity, tinted(finest_mesh(track, mesher), hex(colour)), material);
            };
            match track.kind() {
                Kind::Road => {
                    let barrier = if track.is_magnetic() { MAGNETIC_BARRIER } else { WHITE };
                    add(Track::road_mesh, WHITE, Material::Road);
                    add(Track::barrier_mesh, barrier, Material::Barrier);
                }
                Kind::Rail => add(Track::mesh, RAIL, Material::Paint),
                Kind::Guide => {}
                _ => add(Track::mesh, COASTER, Material::Paint),
            }
            draw_strips(&mut painter, entity, track);
        }
        painter.add_look(entity, track_markings(stage), false);
    }
}

/// Draws a road's kerbs, verges and run-off. Each child is named by its tag, so that a game can replace its material.
fn draw_strips(painter: &mut Painter, entity: Entity, track: &Track) {
    for strip in finest_mesh(track, |track, tolerance| track.strip_meshes(tolerance)) {
        let mesh = tinted(strip.mesh, linear(Colour::of_strip(strip.kind)));
        if let Some(child) = painter.add_mesh(entity, mesh, Material::Ground) {
            painter.commands.entity(child).insert(Name::new(strip.material));
        }
    }
}

/// The finest mesh of a `track` that is within the limit on a mesh's size.
fn finest_mesh<T: Default>(track: &Track, mesher: Mesher<T>) -> T {
    let suits_length = |tolerance: &f64| track.length() <= MOST_LENGTH_PER_TOLERANCE * tolerance;
    TOLERANCES.into_iter().filter(suits_length).find_map(|tolerance| mesher(track, tolerance).ok()).unwrap_or_default()
}
