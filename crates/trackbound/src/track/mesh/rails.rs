//! The meshes of grind rails and coaster track.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::rings::{Band, sag};
use super::{Detail, MAX_VERTICES, Mesh, Vertex, check_vertex_count};
use crate::Error;
use crate::error::Allowed;
use crate::track::{Frame, Place, Track};

const SIZE: Allowed = Allowed(0.001..=100.0, "m");

/// The sizes of a coaster's track: two running rails and a spine beneath them, joined by ties.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoasterRails {
    /// The distance from the middle of one rail to the middle of the other, in metres.
    pub gauge: f64,
    /// The radius of each running rail, in metres.
    pub rail_radius: f64,
    /// The radius of the spine, in metres. With 0 there is no spine.
    pub spine_radius: f64,
    /// The distance from the rails down to the middle of the spine, in metres.
    pub spine_depth: f64,
    /// The distance from tie to tie, in metres. It is stretched a little, to fit a whole number of ties.
    pub tie_spacing: f64,
}

impl Default for CoasterRails {
    fn default() -> Self {
        Self { gauge: 1.2, rail_radius: 0.07, spine_radius: 0.18, spine_depth: 0.5, tie_spacing: 1.0 }
    }
}

/// A round tube that runs along a track.
#[derive(Clone, Copy)]
pub(super) struct Tube {
    /// How far the tube's centre is to the right of the track's line, in metres.
    offset: f64,
    /// How far the tube's centre is above the track's line, in metres.
    height: f64,
    radius: f64,
}

impl Tube {
    /// A tube of `radius` metres whose top is the track's line.
    pub fn under_line(radius: f64) -> Self {
        Self { offset: 0.0, height: -radius, radius }
    }
}

/// Where the centre of a `tube` is at one `frame` of the track.
fn tube_centre(frame: &Frame, tube: Tube) -> DVec3 {
    frame.point_above(tube.height) + frame.right * tube.offset
}

impl Track {
    /// The mesh of a round rail of `radius` metres, whose top is the track's line.
    ///
    /// # Errors
    /// If the radius or the detail is out of range, or it would take more than [`MAX_VERTICES`].
    pub fn rail_mesh(&self, radius: f64, detail: impl Into<Detail>) -> Result<Mesh, Error> {
        SIZE.check("radius", radius)?;
        self.tube_mesh(&[Tube::under_line(radius)], detail.into(), MAX_VERTICES)
    }

    /// The mesh of a coaster's rails, spine and ties.
    ///
    /// # Errors
    /// If a size or the detail is out of range, or it would take more than [`MAX_VERTICES`].
    pub fn coaster_mesh(&self, rails: &CoasterRails, detail: impl Into<Detail>) -> Result<Mesh, Error> {
        self.coaster_mesh_within(rails, detail.into(), MAX_VERTICES)
    }

    /// A coaster's mesh, whose tubes may have at most `limit` vertices.
    pub(super) fn coaster_mesh_within(
        &self,
        rails: &CoasterRails,
        detail: Detail,
        limit: usize,
    ) -> Result<Mesh, Error> {
        /// A tie is a bar with this many sides.
        const TIE_SIDES: usize = 4;
        /// From its middle to its corners, a tie is this share of a rail's radius.
        const TIE_RADIUS_SHARE: f64 = 0.8;

        let &CoasterRails { gauge, rail_radius, spine_radius, spine_depth, tie_spacing } = rails;
        let heartline = self.heartline().height - self.heartline().over_line();
        let sizes = [("gauge", gauge), ("rail_radius", rail_radius), ("tie_spacing", tie_spacing)];
        sizes.into_iter().try_for_each(|(name, size)| SIZE.check(name, size))?;
        Allowed(0.0..=100.0, "m").check("spine_radius", spine_radius)?;
        Allowed(-100.0..=100.0, "m").check("spine_depth", spine_depth)?;
        let mut tubes =
            [-0.5, 0.5].map(|side| Tube { offset: side * gauge, height: -heartline, radius: rail_radius }).to_vec();
        if spine_radius > 0.0 {
            tubes.push(Tube { offset: 0.0, height: -heartline - spine_depth, radius: spine_radius });
        }
        let bars: &[[usize; 2]] = if spine_radius > 0.0 { &[[0, 1], [0, 2], [1, 2]] } else { &[[0, 1]] };
        let count = (self.length() / tie_spacing).round().max(1.0);
        // Ties do not get fewer with less detail, so only the limit on any mesh applies to them.
        check_vertex_count(count as usize * bars.len() * 2 * (TIE_SIDES + 1), MAX_VERTICES)?;

        let mut mesh = self.tube_mesh(&tubes, detail, limit)?;
        for tie in 0..count as u32 {
            let distance = self.length() * (f64::from(tie) + 0.5) / count;
            if !self.is_solid(distance) {
                continue;
            }
            let frame = self.frame(distance);
            for bar in bars {
                let [from, to] = bar.map(|tube| tube_centre(&frame, tubes[tube]));
                let across = (to - from).normalize_or(frame.right).cross(frame.forward);
                let axes = [frame.forward, across];
                let [behind, ahead] = [from, to].map(|end| {
                    mesh.add_circle(end, axes, TIE_RADIUS_SHARE * rail_radius, TIE_SIDES, end.distance(from))
                });
                mesh.stitch(&behind, &ahead);
            }
        }
        Ok(mesh)
    }

    /// The mesh of `tubes` along the track, broken and capped at gaps, with at most `limit` vertices.
    pub(super) fn tube_mesh(&self, tubes: &[Tube], detail: Detail, limit: usize) -> Result<Mesh, Error> {
        /// The way round a tube and the way along it may each use this share of the tolerance.
        const TOLERANCE_SHARE: f64 = 0.45;

        let allowed = TOLERANCE_SHARE * detail.tolerance()?;
        let sides_of = |tube: &Tube| (PI / libm::acos((1.0 - allowed / tube.radius).max(0.5))).ceil().max(4.0) as usize;
        let vertices: usize = tubes.iter().map(|tube| sides_of(tube) + 1).sum();
        let bands = self.bands(detail, limit, |from, to| {
            let frame = |share: f64| self.frame(from + (to - from) * share);
            // A tube that twists between two rings is pinched in the middle.
            let pinch = 1.0 - frame(0.0).up.midpoint(frame(1.0).up).length();
            let fits = |&tube: &Tube| sag(|share| tube_centre(&frame(share), tube)) + tube.radius * pinch <= allowed;
            (vertices - 1, tubes.iter().all(fits))
        })?;
        let mut mesh = Mesh::default();
        let is_solid = |band: &Band| self.is_solid(band.middle());
        for run in bands.chunk_by(|a, b| is_solid(a) == is_solid(b)).filter(|run| is_solid(&run[0])) {
            let is_ring = self.is_closed() && run.len() == bands.len();
            for &tube in tubes {
                let ring = |mesh: &mut Mesh, distance: f64| {
                    let frame = self.frame(distance);
                    mesh.add_circle(
                        tube_centre(&frame, tube),
                        [frame.up, frame.right],
                        tube.radius,
                        sides_of(&tube),
                        distance,
                    )
                };
                let first = ring(&mut mesh, run[0].from);
                let mut last = first.clone();
                for band in run {
                    let ahead = ring(&mut mesh, band.to);
                    mesh.stitch(&last, &ahead);
                    last = ahead;
                }
                if !is_ring {
                    mesh.add_cap(first.iter(), -self.frame(run[0].from).forward);
                    mesh.add_cap(last.iter().rev(), self.frame(run[run.len() - 1].to).forward);
                }
            }
        }
        Ok(mesh)
    }

    /// Whether the centre line is outside every gap at `distance` metres.
    fn is_solid(&self, distance: f64) -> bool {
        !self.conditions(Place::new(distance, 0.0, 0.0)).gap
    }
}

impl Mesh {
    /// Adds a ring that starts along the first of the `axes` and turns towards the second. Its last vertex repeats
    /// its first.
    fn add_circle(&mut self, middle: DVec3, axes: [DVec3; 2], radius: f64, sides: usize, along: f64) -> Vec<Vertex> {
        let vertex = |side: usize| {
            let share = side as f64 / sides as f64;
            let (sin, cos) = libm::sincos(TAU * (side % sides) as f64 / sides as f64);
            let normal = axes[0] * cos + axes[1] * sin;
            Vertex { share, index: self.add_vertex(middle + normal * radius, normal, [share, along]) }
        };
        (0..=sides).map(vertex).collect()
    }

    /// Closes the end of a tube with a fan, on vertices of its own so that the rim stays sharp.
    fn add_cap<'a>(&mut self, ring: impl Iterator<Item = &'a Vertex>, normal: DVec3) {
        let first = self.positions.len() as u32;
        for vertex in ring.skip(1) {
            let position = self.positions[vertex.index as usize];
            let uv = self.uvs[vertex.index as usize];
            self.add_vertex(position.map(f64::from).into(), normal, uv.map(f64::from));
        }
        self.triangles.extend((first + 2..self.positions.len() as u32).map(|vertex| [first, vertex, vertex - 1]));
    }
}
