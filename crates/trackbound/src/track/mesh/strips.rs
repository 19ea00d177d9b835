//! The meshes of a road's kerbs, verges and run-off.

use std::collections::BTreeMap;

use super::rings::{Band, sag};
use super::{Detail, MAX_VERTICES, Mesh, Vertex, check_vertex_count};
use crate::Error;
use crate::curve::SAME_POINT;
use crate::track::strip::{Facet, Span};
use crate::track::{Place, Side, StripKind, Track};

/// The mesh of all a road's strips that have one tag.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StripMesh {
    /// The name of the mesh's material, which is the strips' [tag](crate::track::Strip::tag).
    pub material: String,
    /// The kind of the first strip that has this tag.
    pub kind: StripKind,
    /// The triangles. Their UVs run from 0 at a strip's inner border to 1 at its outer one, and along it in metres.
    pub mesh: Mesh,
}

/// One face of a strip, cut across at a ring.
#[derive(Clone, Copy)]
struct Row {
    distance: f64,
    side: Side,
    span: Span,
    facet: Facet,
    /// The least and the greatest offset of the part of the face that is not in a gap.
    offsets: [f64; 2],
}

/// The last row of vertices of one face, which the next band goes on from.
struct OpenEnd {
    row: Row,
    vertices: Vec<Vertex>,
}

impl Track {
    /// The meshes of the road's [strips](Self::strips): one for each tag, in the order that the tags were first given.
    /// They share their borders with the [road](Self::road_mesh) and the [barriers](Self::barrier_mesh).
    ///
    /// # Errors
    /// As for [`road_mesh`](Self::road_mesh).
    pub fn strip_meshes(&self, detail: impl Into<Detail>) -> Result<Vec<StripMesh>, Error> {
        if self.strips().is_empty() {
            return Ok(Vec::new());
        }
        self.strips_on(&self.road_bands(detail.into(), MAX_VERTICES)?, MAX_VERTICES)
    }

    /// How far any corner of a strip strays from its chord between two distances, in metres.
    pub(super) fn strip_sag(&self, from: f64, to: f64) -> f64 {
        let middle = from.midpoint(to);
        let side_sag = |side: Side| {
            let corners = |distance: f64| {
                self.spans_among(distance, middle, side).flat_map(Span::facets).map(|facet| facet.inner.at)
            };
            let line = |corner: usize, share: f64| {
                let distance = from + (to - from) * share;
                let at = corners(distance).nth(corner).unwrap_or_default();
                self.base_surface(Place::new(distance, side.sign() * at.x, at.y)).position
            };
            (0..corners(middle).count()).map(|corner| sag(|share| line(corner, share))).fold(0.0, f64::max)
        };
        side_sag(Side::Left).max(side_sag(Side::Right))
    }

    /// The meshes of the strips over these `bands`, unless they would take more than `limit` vertices.
    pub(super) fn strips_on(&self, bands: &[Band], limit: usize) -> Result<Vec<StripMesh>, Error> {
        let (mut meshes, mesh_of_strip) = self.empty_strip_meshes();
        if meshes.is_empty() {
            return Ok(meshes);
        }
        let mut open_ends: Vec<OpenEnd> = Vec::new();
        let mut vertex_count = 0;
        for (index, band) in bands.iter().enumerate() {
            // A ring has the vertices that the bands on both sides of it need.
            let columns = |step: usize| band.columns.max(bands[(index + step) % bands.len()].columns);
            let mut last_ends = std::mem::take(&mut open_ends);
            for [behind, ahead] in self.faces_over(band) {
                let mesh = &mut meshes[mesh_of_strip[behind.span.strip]].mesh;
                let before = mesh.positions.len();
                let first = match last_ends.iter().position(|end| end.row.is_same_as(&behind)) {
                    Some(kept) => last_ends.swap_remove(kept).vertices,
                    None => self.add_row(mesh, &behind, columns(bands.len() - 1)),
                };
                let vertices = self.add_row(mesh, &ahead, columns(1));
                mesh.stitch(&first, &vertices);
                open_ends.push(OpenEnd { row: ahead, vertices });
                vertex_count += mesh.positions.len() - before;
            }
            check_vertex_count(vertex_count, limit)?;
        }
        Ok(meshes)
    }

    /// A mesh with no triangles for each tag, and the index of each strip's mesh.
    fn empty_strip_meshes(&self) -> (Vec<StripMesh>, Vec<usize>) {
        let mut meshes = Vec::new();
        let mut known = BTreeMap::new();
        let mut mesh_of_strip = Vec::new();
        for strip in self.strips() {
            mesh_of_strip.push(*known.entry(&strip.tag).or_insert_with(|| {
                meshes.push(StripMesh { material: strip.tag.clone(), kind: strip.kind, mesh: Mesh::default() });
                meshes.len() - 1
            }));
        }
        (meshes, mesh_of_strip)
    }

    /// The two ends of each face of each strip over a `band`, without the gaps.
    fn faces_over(&self, band: &Band) -> Vec<[Row; 2]> {
        let mut faces = Vec::new();
        for (low, high) in self.zoning.solid(band.middle()) {
            for side in Side::BOTH {
                let rows = |distance: f64| {
                    self.spans_among(distance, band.middle(), side).flat_map(move |span| {
                        span.facets().map(move |facet| {
                            let [inner, outer] = [facet.inner, facet.outer].map(|corner| side.sign() * corner.at.x);
                            let offsets = [low, high].map(|offset| offset.max(inner.min(outer)).min(inner.max(outer)));
                            Row { distance, side, span, facet, offsets }
                        })
                    })
                };
                let ends = rows(band.from).zip(rows(band.to)).map(<[Row; 2]>::from);
                faces.extend(ends.filter(|ends| ends.iter().any(Row::has_width)));
            }
        }
        faces
    }

    /// Adds the vertices of a `row` from left to right, as far apart as are `columns` across the whole track.
    fn add_row(&self, mesh: &mut Mesh, row: &Row, columns: usize) -> Vec<Vertex> {
        let [left, right] = row.offsets;
        let share_of_track = (right - left) / self.outer_section(row.distance).width();
        let count = if row.has_width() { (columns as f64 * share_of_track).ceil() as usize } else { 0 };
        let Span { inner, outer, .. } = row.span;
        let vertex = |column: usize| {
            let share = column as f64 / count.max(1) as f64;
            let offset = left * (1.0 - share) + right * share;
            let frame = self.facet_frame(&row.facet, row.side, Place::new(row.distance, offset, 0.0));
            let across = (offset.abs() - inner.reach) / (outer.reach - inner.reach).max(SAME_POINT);
            Vertex { share, index: mesh.add_vertex(frame.position, frame.up, [across, row.distance]) }
        };
        (0..=count).map(vertex).collect()
    }
}

impl Row {
    fn has_width(&self) -> bool {
        self.offsets[1] - self.offsets[0] > SAME_POINT
    }

    /// Whether an `other` row at the same ring can share this one's vertices.
    fn is_same_as(&self, other: &Self) -> bool {
        self.has_width() && self.span.strip == other.span.strip && self.offsets == other.offsets
    }
}
