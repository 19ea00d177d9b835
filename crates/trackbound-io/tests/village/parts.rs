//! The village's triangles, by material, and their text in a scene.

use std::collections::BTreeMap;

use trackbound::glam::DVec3;

/// What a triangle is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    Road,
    Loop,
    KerbRed,
    KerbWhite,
    Grass,
    Wall,
    Tunnel,
    House,
    Roof,
    Tree,
}

impl Material {
    /// The material's colour, in linear RGB.
    fn colour(self) -> [f32; 3] {
        match self {
            Self::Road => [0.09, 0.09, 0.1],
            Self::Loop => [0.2, 0.12, 0.5],
            Self::KerbRed => [0.7, 0.05, 0.04],
            Self::KerbWhite => [0.9, 0.9, 0.9],
            Self::Grass => [0.14, 0.36, 0.09],
            Self::Wall => [0.55, 0.5, 0.42],
            Self::Tunnel => [0.3, 0.27, 0.24],
            Self::House => [0.9, 0.8, 0.6],
            Self::Roof => [0.5, 0.13, 0.07],
            Self::Tree => [0.04, 0.2, 0.06],
        }
    }
}

/// What the scene says of the materials.
const SURFACES: &str = r#"{ Grass = { grip = 0.6, rolling_drag = 0.08, tag = "grass" }, "Kerb*" = { grip = 0.9, tag = "kerb" }, Loop = { magnet = true, tag = "loop" } }"#;
/// Positions are kept in whole multiples of one over this many metres.
const STEPS_PER_METRE: f64 = 1000.0;
/// A line of the scene has this many positions or triangles.
const PER_LINE: usize = 8;

/// The triangles of one material.
#[derive(Default)]
struct Part {
    positions: Vec<[i32; 3]>,
    indices: BTreeMap<[i32; 3], usize>,
    triangles: Vec<[usize; 3]>,
}

#[derive(Default)]
pub struct Parts(BTreeMap<Material, Part>);

impl Parts {
    /// Adds a convex polygon, whose `corners` run anticlockwise seen from the front.
    pub fn add(&mut self, material: Material, corners: &[DVec3]) {
        let part = self.0.entry(material).or_default();
        let mut index_of = |corner: &DVec3| {
            let position = corner.to_array().map(|metres| (metres * STEPS_PER_METRE).round() as i32);
            *part.indices.entry(position).or_insert_with(|| {
                part.positions.push(position);
                part.positions.len() - 1
            })
        };
        let indices: Vec<usize> = corners.iter().map(&mut index_of).collect();
        let fan = indices[1..].windows(2).map(|edge| [indices[0], edge[0], edge[1]]);
        part.triangles.extend(fan.filter(|[a, b, c]| a != b && b != c && c != a));
    }

    /// The level, as a scene's prop.
    pub fn to_toml(&self) -> String {
        let mut text = format!("\n[[prop]]\nkind = \"mesh\"\nsurfaces = {SURFACES}\n");
        for (material, part) in &self.0 {
            let positions =
                part.positions.iter().map(|position| position.map(|steps| f64::from(steps) / STEPS_PER_METRE));
            text += &format!("\n[[prop.parts]]\nmaterial = \"{material:?}\"\ncolour = {:?}\n", material.colour());
            text += &format!("positions = [\n{}]\n", lines(&positions.collect::<Vec<_>>()));
            text += &format!("triangles = [\n{}]\n", lines(&part.triangles));
        }
        text
    }
}

fn lines<T: std::fmt::Display>(items: &[[T; 3]]) -> String {
    let line = |items: &[[T; 3]]| items.iter().map(|[a, b, c]| format!("[{a},{b},{c}],")).collect::<String>() + "\n";
    items.chunks(PER_LINE).map(line).collect()
}
