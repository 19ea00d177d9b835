//! Looks down on the levels of a scene, for a place to stand or for a map.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::scene::{Prop, Solid};

/// A start is looked for at this many places along each side of a level.
const PLACES_PER_SIDE: u8 = 33;
/// A start needs level ground this many metres to each side of it.
const ROOM: f32 = 2.5;
/// Ground is level enough to start on if its height changes by less than this many metres in that room.
const MOST_RISE: f32 = 0.25;
/// A ray starts and ends this many metres outside a level's box.
const MARGIN: f32 = 1.0;

/// A level as it is seen from above.
#[derive(Clone, Copy, Debug)]
pub struct LevelPlan<'a> {
    prop: &'a Prop,
    level: &'a super::Level,
    bounds: [Vec3; 2],
}

impl<'a> LevelPlan<'a> {
    /// The plan of a `prop`, if it is a level.
    pub fn of(prop: &'a Prop) -> Option<Self> {
        let Solid::Mesh(level) = &prop.solid else { return None };
        let [min, max] = level.bounds();
        let middle = prop.position + prop.rotation * min.midpoint(max);
        let half = glam::Mat3::from_quat(prop.rotation).abs() * (0.5 * (max - min));
        Some(Self { prop, level, bounds: [middle - half, middle + half] })
    }

    /// The least and the greatest corner of a box round the level, in world space and in metres.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// The highest point of the level at an x and a z of the world, and the index of its triangle.
    pub fn top_at(&self, place: Vec2) -> Option<(Vec3, usize)> {
        let [min, max] = self.bounds;
        let above = Vec3::new(place.x, max.y + MARGIN, place.y);
        let to_own = self.prop.rotation.conjugate();
        let reach = max.y - min.y + 2.0 * MARGIN;
        let (depth, triangle) =
            self.level.cast_ray(to_own * (above - self.prop.position), to_own * Vec3::NEG_Y, reach)?;
        Some((above - Vec3::Y * depth, triangle))
    }

    /// A point of open, level ground near the middle of the level. Failing that, it is any point of the level there.
    pub(in crate::scene) fn open_ground(&self) -> Option<Vec3> {
        let [min, max] = self.bounds.map(|corner| corner.xz());
        let share = |step: u8| (f32::from(step) + 0.5) / f32::from(PLACES_PER_SIDE);
        let steps = (0..PLACES_PER_SIDE).flat_map(|x| (0..PLACES_PER_SIDE).map(move |z| Vec2::new(share(x), share(z))));
        let mut places: Vec<Vec2> = steps.map(|shares| min + (max - min) * shares).collect();
        let middle = min.midpoint(max);
        places.sort_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
        let mut tops = places.iter().filter_map(|&place| self.top_at(place)).map(|(top, _)| top);
        let is_level = |top: &Vec3| {
            let around = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|side| self.top_at(top.xz() + side * ROOM));
            around.iter().all(|beside| beside.is_some_and(|(beside, _)| (beside.y - top.y).abs() < MOST_RISE))
        };
        tops.clone().find(is_level).or_else(|| tops.next())
    }
}
