//! The levels as a report's map draws them: a grid of coloured tiles, seen from above.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use trackbound::glam::{Vec2, Vec3, Vec3Swizzles};
use trackbound::scene::{LevelPlan, Prop, Solid};
use trackbound::track::Network;
use trackbound::view::Colour;

use super::numbers::{point, shortened};

/// The longer side of the grid has this many tiles, so a page is as small for a million triangles as for ten.
const TILES_PER_SIDE: f32 = 128.0;
/// The least side of a tile, in metres.
const LEAST_TILE: f32 = 0.05;
/// Each track is looked at in this many steps, to find the ground that it covers.
const TRACK_STEPS: u32 = 200;
/// The grid reaches past the tracks by this share of their extent.
const MARGIN: f32 = 0.25;

/// The least and the greatest x and z of some `points`, if there are any.
fn span(points: impl Iterator<Item = Vec3>) -> Option<[Vec2; 2]> {
    points.map(|point| [point.xz(); 2]).reduce(|[min, max], [point, _]| [min.min(point), max.max(point)])
}

/// The least and the greatest x and z of the ground round the `tracks`, if there are any.
fn surroundings(tracks: &Network) -> Option<[Vec2; 2]> {
    let shares = || (0..=TRACK_STEPS).map(|step| f64::from(step) / f64::from(TRACK_STEPS));
    let points = tracks.tracks().iter().flat_map(|track| shares().map(|share| track.position(share * track.length())));
    let [min, max] = span(points.map(|point| point.as_vec3()))?;
    let margin = MARGIN * (max - min).max_element();
    Some([min - margin, max + margin])
}

/// The side of a tile, and the highest point and the colour of the `props`' levels in each tile that they reach. A
/// level may stretch to the horizon, so if there are `tracks` the grid keeps near them.
pub fn terrain<'a>(props: impl Iterator<Item = &'a Prop>, tracks: &Network) -> Value {
    let plans: Vec<(&Prop, LevelPlan)> = props.filter_map(|prop| Some((prop, LevelPlan::of(prop)?))).collect();
    let whole = || span(plans.iter().flat_map(|(_, plan)| plan.bounds()));
    let [origin, end] = surroundings(tracks).or_else(whole).unwrap_or_default();
    let side = ((end - origin).max_element() / TILES_PER_SIDE).max(LEAST_TILE);
    let tile_of = |point: Vec3| ((point.xz().min(end) - origin) / side).to_array().map(|steps| steps as u32);

    let mut tiles = BTreeMap::<[u32; 2], (Vec3, Colour)>::new();
    for (prop, plan) in &plans {
        let Solid::Mesh(level) = &prop.solid else { continue };
        let [[first_x, first_z], [last_x, last_z]] = plan.bounds().map(tile_of);
        for tile in (first_x..=last_x).flat_map(|x| (first_z..=last_z).map(move |z| [x, z])) {
            let middle = origin + (Vec2::from(tile.map(|step| step as f32)) + 0.5) * side;
            let Some((top, triangle)) = plan.top_at(middle) else { continue };
            if tiles.get(&tile).is_none_or(|(known, _)| top.y > known.y) {
                tiles.insert(tile, (top, Colour::of_surface(prop, level.surface(triangle))));
            }
        }
    }
    let tile = |(top, colour): &(Vec3, Colour)| json!([point(top.as_dvec3()), format!("#{:06x}", colour.to_hex())]);
    json!({ "side": shortened(side.into()), "tiles": tiles.values().map(tile).collect::<Vec<_>>() })
}
