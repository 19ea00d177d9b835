//! Fits an arc across a ribbon that is several faces wide, such as a half-pipe or a crowned road.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use trackbound::glam::{DVec2, DVec3, dvec2};

use super::Flaw;
use super::rungs::Rung;
use super::sheet::{Sheet, edges_of};

/// A rung is flat if its arc is less deep than this share of its chord.
const FLAT: f64 = 1e-3;
/// No vertex may be further from its rung's arc than this share of the chord.
const MOST_MISFIT: f64 = 0.05;

/// The angle through which the road curls at each rung in radians, and the furthest that a vertex is from that arc in
/// metres. Each arc passes through its rung's ends, and the vertex that is most nearly midway between them.
pub(super) fn fit(sheet: &Sheet, rungs: &[Rung]) -> Result<(Vec<f64>, f64), Flaw> {
    let mut rows: Vec<Vec<DVec3>> = vec![Vec::new(); rungs.len()];
    for (rung, &position) in nearest_rungs(sheet, rungs).into_iter().zip(&sheet.positions) {
        rows[rung].push(position);
    }
    let mut curls = Vec::new();
    let mut worst = 0.0_f64;
    for (rung, row) in rungs.iter().zip(rows) {
        let across = (rung.right - rung.left) / rung.chord();
        // In these terms the rung runs from (−1, 0) to (1, 0).
        let in_section = |position: DVec3| {
            let from_middle = (position - rung.middle()) / (0.5 * rung.chord());
            dvec2(from_middle.dot(across), from_middle.dot(rung.up))
        };
        let middle = row.iter().map(|&position| in_section(position)).min_by(|a, b| a.x.abs().total_cmp(&b.x.abs()));
        let curl =
            middle.filter(|middle| middle.x.abs() < 0.5 && middle.y.abs() > 2.0 * FLAT).map_or(0.0, curl_through);
        for position in row {
            let misfit = off_arc(in_section(position), curl) * 0.5 * rung.chord();
            if misfit > MOST_MISFIT * rung.chord() {
                return Err(Flaw::Uneven(position));
            }
            worst = worst.max(misfit);
        }
        curls.push(curl);
    }
    Ok((curls, worst))
}

/// The curl of the arc from (−1, 0) to (1, 0) through a `point`. The chords to the point turn by half of it.
fn curl_through(point: DVec2) -> f64 {
    let first = point - DVec2::NEG_X;
    let second = DVec2::X - point;
    2.0 * libm::atan2(first.perp_dot(second), first.dot(second))
}

/// How far a `point` is from the arc from (−1, 0) to (1, 0) that has this `curl`.
fn off_arc(point: DVec2, curl: f64) -> f64 {
    if curl == 0.0 {
        return point.y.abs();
    }
    let (sin, cos) = libm::sincos(0.5 * curl);
    (point.distance(dvec2(0.0, cos / sin)) - 1.0 / sin.abs()).abs()
}

/// How far below a `rung`'s middle the road's centre line is, if the road has this `curl`, in metres.
pub(super) fn depth(rung: &Rung, curl: f64) -> f64 {
    0.5 * rung.chord() * libm::tan(0.25 * curl)
}

/// The road's width over its surface at a `rung`, if it has this `curl`, in metres.
pub(super) fn arc_length(rung: &Rung, curl: f64) -> f64 {
    if curl == 0.0 { rung.chord() } else { rung.chord() * 0.5 * curl / libm::sin(0.5 * curl) }
}

/// For each vertex, the index of the rung whose own vertex is nearest along the sheet's edges (Dijkstra's search).
fn nearest_rungs(sheet: &Sheet, rungs: &[Rung]) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); sheet.positions.len()];
    for [a, b] in sheet.triangles.iter().copied().flat_map(edges_of) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut nearest = vec![None; sheet.positions.len()];
    // The bits of numbers that are not negative are in the same order as the numbers.
    let mut waiting: BinaryHeap<_> =
        rungs.iter().zip(0..).map(|(rung, index)| Reverse((0, rung.vertex, index))).collect();
    while let Some(Reverse((bits, vertex, rung))) = waiting.pop() {
        if nearest[vertex].is_some() {
            continue;
        }
        nearest[vertex] = Some(rung);
        for &next in neighbours[vertex].iter().filter(|&&next| nearest[next].is_none()) {
            let distance = f64::from_bits(bits) + sheet.positions[vertex].distance(sheet.positions[next]);
            waiting.push(Reverse((distance.to_bits(), next, rung)));
        }
    }
    nearest.into_iter().map(Option::unwrap_or_default).collect()
}
