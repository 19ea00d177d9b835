//! The levels as a report's map draws them: a grid of coloured tiles, seen from above.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use trackbound::glam::{Vec2, Vec3, Vec3Swizzles};
use trackbound::scene::{LevelPlan, Prop, Solid};
use trackbound::view::Colour;

use super::numbers::{point, shortened};

/// The longer side of the grid has this many tiles, so a page is as small for a million triangles as for ten.
const TILES_PER_SIDE: f32 = 128.0;
/// The least side of a tile, in metres.
const LEAST_TILE: f32 = 0.05;

/// The side of a tile, and the highest point and the colour of the `props`' levels in each tile that they reach.
pub fn terrain<'a>(props: impl Iterator<Item = &'a Prop>) -> Value {
    let plans: Vec<(&Prop, LevelPlan)> = props.filter_map(|prop| Some((prop, LevelPlan::of(prop)?))).collect();
    let corners = || plans.iter().flat_map(|(_, plan)| plan.bounds()).map(|corner| corner.xz());
    let origin = corners().reduce(Vec2::min).unwrap_or_default();
    let extent = corners().reduce(Vec2::max).unwrap_or_default() - origin;
    let side = (extent.max_element() / TILES_PER_SIDE).max(LEAST_TILE);

    let mut tiles = BTreeMap::<[u32; 2], (Vec3, Colour)>::new();
    for (prop, plan) in &plans {
        let Solid::Mesh(level) = &prop.solid else { continue };
        let [first, last] = plan.bounds().map(|corner| ((corner.xz() - origin) / side).as_uvec2());
        for tile in (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |z| [x, z])) {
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
