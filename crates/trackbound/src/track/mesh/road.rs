//! The meshes of a road and its barriers.

use super::rings::{Band, sag};
use super::{Detail, MAX_VERTICES, Mesh, Vertex};
use crate::Error;
use crate::track::{Frame, Place, Section, Side, Track};

/// The share of the tolerance that a triangle's edges may use. Its middle strays by up to a third more, and the
/// shape is only sampled.
const EDGE_SHARE: f64 = 0.65;

impl Track {
    /// The mesh of the road's surface, without its gaps or its [strips](Self::strip_meshes).
    ///
    /// # Errors
    /// If the detail is out of range, or would take more than [`MAX_VERTICES`].
    pub fn road_mesh(&self, detail: impl Into<Detail>) -> Result<Mesh, Error> {
        Ok(self.road_on(&self.road_bands(detail.into(), MAX_VERTICES)?))
    }

    /// The mesh of the barriers, facing the road, with their feet on the vertices of the [road](Self::road_mesh), or of
    /// its outermost strips.
    ///
    /// # Errors
    /// As for [`road_mesh`](Self::road_mesh).
    pub fn barrier_mesh(&self, detail: impl Into<Detail>) -> Result<Mesh, Error> {
        Ok(self.barriers_on(&self.road_bands(detail.into(), MAX_VERTICES)?))
    }

    /// Divides a road into bands that meet the `detail`, with at most `limit` vertices in all.
    pub(super) fn road_bands(&self, detail: Detail, limit: usize) -> Result<Vec<Band>, Error> {
        let allowed = EDGE_SHARE * detail.tolerance()?;
        self.bands(detail, limit, |from, to| {
            let at = |share: f64| from + (to - from) * share;
            // A chord of width w misses a curl of curvature k by k·w²/8, and a quad that twists by a misses by a·w/4.
            let columns_at = |share: f64| {
                let section = self.outer_section(at(share));
                let twist = self.twist(at(share)).abs() * (to - from);
                let for_curl = (section.width() * section.curl.abs() / (4.0 * allowed)).sqrt();
                for_curl.max((section.width() * twist / (2.0 * allowed)).min(section.width() / (to - from)))
            };
            let columns = [0.0, 0.5, 1.0].map(columns_at).into_iter().fold(1.0, f64::max).ceil();
            let edge_sags = Side::BOTH.map(|side| {
                let across = f64::from(side as u8);
                let top = self.barrier(at(0.5), side);
                let line = |height: f64| sag(|share| self.ground_across(at(share), across).point_above(height));
                if top > 0.0 { line(0.0).max(line(top)) } else { line(0.0) }
            });
            let diagonal = |left: f64, right: f64| {
                let chord = self.ground_across(from, left).position.midpoint(self.ground_across(to, right).position);
                let surface = self.ground_across(at(0.5), 0.5 * (left + right));
                (chord - surface.position).dot(surface.up).abs()
            };
            let quad_fits = |share: f64| {
                let left = (share * (columns - 1.0)).round() / columns;
                diagonal(left, left + 1.0 / columns).max(diagonal(left + 1.0 / columns, left)) <= allowed
            };
            let fits = edge_sags.iter().all(|&sag| sag <= allowed)
                && [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().all(quad_fits)
                && self.strip_sag(from, to) <= allowed;
            (columns.min(MAX_VERTICES as f64) as usize, fits)
        })
    }

    /// The mesh of the road's surface over these `bands`.
    pub(super) fn road_on(&self, bands: &[Band]) -> Mesh {
        let mut mesh = Mesh::default();
        // A ring has the vertices that the bands on both sides of it need, so that no vertex lies along an edge.
        let beside = |index: Option<usize>, lapped: usize| {
            index.and_then(|index| bands.get(index)).or(self.is_closed().then(|| &bands[lapped]))
        };
        let mut ring = |index: usize, distance: f64| {
            let sides = [beside(index.checked_sub(1), bands.len() - 1), beside(Some(index), 0)];
            self.add_ring(&mut mesh, distance, sides.into_iter().flatten())
        };
        let rings: Vec<_> =
            bands.iter().map(|band| band.from).chain([self.length()]).enumerate().map(|(i, at)| ring(i, at)).collect();
        for (band, rows) in bands.iter().zip(rings.windows(2)) {
            for (low, high) in self.zoning.solid(band.middle()) {
                let [behind, ahead] = [(&rows[0], band.from), (&rows[1], band.to)].map(|(row, distance)| {
                    let [low, high] = [low, high].map(|offset| self.share_across(distance, offset));
                    &row[row.partition_point(|vertex| vertex.share < low)
                        ..row.partition_point(|vertex| vertex.share <= high)]
                });
                mesh.stitch(behind, ahead);
            }
        }
        mesh
    }

    /// Adds a row of vertices from edge to edge, and returns each with its share of the way across.
    fn add_ring<'a>(
        &self,
        mesh: &mut Mesh,
        distance: f64,
        bands: impl Iterator<Item = &'a Band> + Clone,
    ) -> Vec<Vertex> {
        let columns = bands.clone().map(|band| band.columns).max().unwrap_or(1);
        let gap_edges = bands.flat_map(|band| self.zoning.solid(band.middle())).flat_map(|(low, high)| [low, high]);
        let mut shares: Vec<f64> = gap_edges.map(|offset| self.share_across(distance, offset)).collect();
        shares.extend((0..=columns).map(|column| column as f64 / columns as f64));
        shares.sort_by(f64::total_cmp);
        shares.dedup();
        let is_pipe = self.profile.is_pipe(self.wrap(distance));
        let vertex = |share: f64| {
            let frame = self.surface_across(distance, if is_pipe && share == 1.0 { 0.0 } else { share });
            Vertex { share, index: mesh.add_vertex(frame.position, frame.up, [share, distance]) }
        };
        shares.into_iter().map(vertex).collect()
    }

    /// The mesh of both barriers over these `bands`.
    pub(super) fn barriers_on(&self, bands: &[Band]) -> Mesh {
        let mut mesh = Mesh::default();
        for side in Side::BOTH {
            let mut last: Option<(f64, f64, [Vertex; 2])> = None;
            for band in bands.iter().filter(|band| self.barrier(band.middle(), side) > 0.0) {
                let [behind, ahead] = [band.from, band.to].map(|distance| {
                    // A zone may change the height in a step, exactly at the ring.
                    let top = self.barrier_beside(distance, band.middle(), side);
                    let kept = match last {
                        Some((last_distance, last_top, row)) if last_distance == distance && last_top == top => {
                            Some(row)
                        }
                        _ => None,
                    };
                    let row = kept.unwrap_or_else(|| {
                        let frame = self.ground_across(distance, f64::from(side as u8));
                        let rises = if side == Side::Left { [1.0, 0.0] } else { [0.0, 1.0] };
                        let mut vertex = |rise: f64| {
                            mesh.add_vertex(frame.point_above(rise * top), frame.right * -side.sign(), [rise, distance])
                        };
                        [Vertex { share: 0.0, index: vertex(rises[0]) }, Vertex { share: 1.0, index: vertex(rises[1]) }]
                    });
                    last = Some((distance, top, row));
                    row
                });
                mesh.stitch(&behind, &ahead);
            }
        }
        mesh
    }

    /// The surface at a share of the way from the left edge to the right.
    fn surface_across(&self, distance: f64, share: f64) -> Frame {
        self.section_across(&self.section(distance), distance, share)
    }

    /// The base surface at a share of the way from the left barrier to the right, over the strips and the road.
    fn ground_across(&self, distance: f64, share: f64) -> Frame {
        self.section_across(&self.outer_section(distance), distance, share)
    }

    /// The base surface at a share of the way across a `section`, from the left.
    fn section_across(&self, section: &Section, distance: f64, share: f64) -> Frame {
        self.base_surface(Place::new(distance, section.width() * share - section.left, 0.0))
    }

    /// The share of the way from the left edge to the right at which `offset` lies, from 0 to 1.
    fn share_across(&self, distance: f64, offset: f64) -> f64 {
        let section = self.section(distance);
        ((offset + section.left) / section.width().max(1e-9)).clamp(0.0, 1.0)
    }
}
