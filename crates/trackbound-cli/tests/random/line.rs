//! A track as a table of points, to confirm by brute force the faults that no run can show.
//!
//! Vehicles pass through a road that crosses their own, trains pass through everything, and a car can drive round a box that
//! stands in the other lane. Such a scene runs well, and is still faulty.

use toml::Table;
use trackbound::glam::{DVec3, Vec3Swizzles};

use crate::desk::Desk;

/// The width of a train, and the headroom of a car or a truck, in metres.
const TRAIN_WIDTH: f64 = 1.6;
const HEADROOM: f64 = 4.0;

/// One row of the table.
pub struct Row {
    pub distance: f64,
    position: DVec3,
    pub right: DVec3,
    width: f64,
}

impl Row {
    /// Points across the track, from edge to edge.
    fn across(&self) -> impl Iterator<Item = DVec3> {
        (-20..=20).map(|step| self.position + self.right * (self.width * f64::from(step) / 40.0))
    }
}

/// The rows of the scene `a.toml`.
pub fn rows(desk: &Desk) -> Vec<Row> {
    desk.json("convert a.toml line.csv");
    let text = desk.read("line.csv");
    let cells: Vec<Vec<f64>> =
        text.lines().skip(1).map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
    let mut distance = 0.0;
    let row = |pair: &[Vec<f64>]| {
        let position = DVec3::from_slice(&pair[0]);
        let step = DVec3::from_slice(&pair[1]) - position;
        let right = step.cross(DVec3::from_slice(&pair[0][3..])).normalize();
        let row = Row { distance, position, right, width: pair[0].get(6).copied().unwrap_or(TRAIN_WIDTH) };
        distance += step.length();
        row
    };
    cells.windows(2).map(row).collect()
}

pub fn vector(value: &toml::Value) -> DVec3 {
    DVec3::from_array(value.clone().try_into().unwrap())
}

/// Whether a fault of this `kind` is really there at a `distance`. It is `None` for the kinds that a run can show.
pub fn confirms(rows: &[Row], scene: &Table, kind: &str, distance: f64) -> Option<bool> {
    let length = rows.last()?.distance;
    let apart = |a: f64, b: f64| (a - b).abs().min(length - (a - b).abs());
    let here: Vec<&Row> = rows.iter().filter(|row| apart(row.distance, distance) < row.width + 3.0).collect();
    let points = || here.iter().flat_map(|row| row.across());
    let props = || scene.get("prop").and_then(|props| props.as_array()).into_iter().flatten();
    Some(match kind {
        "overlap" | "headroom" => {
            rows.iter().filter(|row| apart(row.distance, distance) > 2.0 * row.width + 10.0).any(|row| {
                let is_near = here.iter().any(|own| own.position.distance(row.position) < own.width + HEADROOM);
                let is_over = |a: DVec3, b: DVec3| a.xz().distance(b.xz()) < 1.0 && (a.y - b.y).abs() < HEADROOM;
                is_near && row.across().any(|other| points().any(|own| is_over(own, other)))
            })
        }
        "underground" => props()
            .filter(|prop| prop["kind"].as_str() == Some("ground"))
            .any(|ground| points().any(|point| point.y < vector(&ground["position"]).y)),
        "obstacle" => props().filter(|prop| prop.get("size").is_some()).any(|prop| {
            let centre = vector(&prop["position"]);
            let half = 0.5 * vector(&prop["size"]);
            // The rows are up to a metre apart.
            points().any(|point| (point - centre).abs().cmplt(half + DVec3::new(0.5, HEADROOM, 0.5)).all())
        }),
        _ => return None,
    })
}
