//! What is in a level: its size and its surfaces.

use serde_json::{Value, json};
use trackbound::scene::{Level, LevelPlan, Prop, Solid};

use crate::wording::{count, printable, widened};

/// A person is shown this many of a level's surfaces.
const MOST_SURFACES_SHOWN: usize = 24;

/// A prop that is a level.
pub(super) struct LevelInfo<'a> {
    /// The prop's place in its stage's list, counted from 1.
    number: usize,
    prop: &'a Prop,
    level: &'a Level,
    plan: LevelPlan<'a>,
}

/// One surface of a level, with the prop's own values for those that it does not give.
struct SurfaceInfo<'a> {
    name: &'a str,
    triangles: usize,
    grip: f32,
    rolling_drag: f32,
    magnet: bool,
    tag: Option<&'a str>,
}

impl<'a> LevelInfo<'a> {
    /// Each of the `props` that is a level.
    pub fn of_each(props: &'a [Prop]) -> impl Iterator<Item = Self> {
        props.iter().zip(1..).filter_map(|(prop, number)| {
            let Solid::Mesh(level) = &prop.solid else { return None };
            Some(Self { number, prop, level, plan: LevelPlan::of(prop)? })
        })
    }

    fn surfaces(&self) -> impl Iterator<Item = SurfaceInfo<'a>> {
        let Self { prop, level, .. } = *self;
        let mut counts = vec![0; level.surfaces().len()];
        for &surface in level.surface_indices().iter() {
            counts[usize::from(surface)] += 1;
        }
        level.surfaces().iter().zip(counts).map(|(surface, triangles)| SurfaceInfo {
            name: &surface.name,
            triangles,
            grip: surface.grip.unwrap_or(prop.grip),
            rolling_drag: surface.rolling_drag.unwrap_or(prop.rolling_drag),
            magnet: surface.magnet.unwrap_or(prop.magnet),
            tag: surface.tag.as_deref().or(prop.tag.as_deref()),
        })
    }

    pub fn to_json(&self) -> Value {
        let surface = |surface: SurfaceInfo| {
            json!({
                "name": surface.name,
                "triangles": surface.triangles,
                "grip": widened(surface.grip),
                "rolling_drag": widened(surface.rolling_drag),
                "magnet": surface.magnet,
                "tag": surface.tag,
            })
        };
        let [min, max] = self.plan.bounds().map(|corner| corner.to_array().map(widened));
        json!({
            "prop": self.number,
            "triangles": self.level.mesh().triangles.len(),
            "min": min,
            "max": max,
            "surfaces": self.surfaces().map(surface).collect::<Vec<_>>(),
        })
    }

    pub fn describe(&self) -> String {
        let [min, max] = self.plan.bounds();
        let [width, height, length] = (max - min).to_array();
        let triangles = count(self.level.mesh().triangles.len(), "triangle");
        let size = format!("{width:.1} m wide, {height:.1} m high and {length:.1} m long");
        let mut lines = vec![format!("prop {}: a level of {triangles}, {size}", self.number)];
        lines.extend(self.surfaces().take(MOST_SURFACES_SHOWN).map(|surface| surface.describe()));
        if let Some(rest @ 1..) = self.level.surfaces().len().checked_sub(MOST_SURFACES_SHOWN) {
            lines.push(format!("  and {}", count(rest, "other surface")));
        }
        lines.join("\n")
    }
}

impl SurfaceInfo<'_> {
    fn describe(&self) -> String {
        let name = if self.name.is_empty() { "no material".to_owned() } else { printable(self.name) };
        let mut line = format!("  {name}: {}, grip {}", count(self.triangles, "triangle"), self.grip);
        if self.rolling_drag > 0.0 {
            line += &format!(", rolling drag {}", self.rolling_drag);
        }
        if self.magnet {
            line += ", a magnet";
        }
        if let Some(tag) = self.tag {
            line += &format!(", tag {}", printable(tag));
        }
        line
    }
}
