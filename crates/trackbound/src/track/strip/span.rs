//! The cross-section of one strip at one distance.

use glam::{DVec2, DVec3, dvec2};

/// The share of a kerb's width that each of its two ramps takes.
pub(super) const RAMP_SHARE: f64 = 0.25;
/// A kerb's corners from the road outwards, each as a share of its width and a share of its height.
const KERB: [DVec2; 4] = [dvec2(0.0, 0.0), dvec2(RAMP_SHARE, 1.0), dvec2(1.0 - RAMP_SHARE, 1.0), dvec2(1.0, 0.0)];
/// The corners of a level strip, in the same terms.
const LEVEL: [DVec2; 2] = [dvec2(0.0, 0.0), dvec2(1.0, 0.0)];

/// A line along the road at which a strip begins or ends.
#[derive(Clone, Copy, Debug)]
pub(in crate::track) struct Border {
    /// How far the line is from the centre line, in metres. It is positive on both sides.
    pub reach: f64,
    /// How much that grows for each metre along the track.
    pub rate: f64,
}

/// One strip, cut across on one side of the road.
#[derive(Clone, Copy, Debug)]
pub(in crate::track) struct Span {
    /// The strip's index among the track's strips.
    pub strip: usize,
    pub inner: Border,
    pub outer: Border,
    /// The strip's height for each metre of its width. A kerb that tapers keeps its shape.
    pub aspect: f64,
}

/// A corner of a span. In both vectors, x is away from the centre line and y is up from the base surface.
#[derive(Clone, Copy, Debug)]
pub(in crate::track) struct Corner {
    /// Where the corner is, in metres.
    pub at: DVec2,
    /// How the corner moves for each metre along the track.
    pub rate: DVec2,
}

/// One flat face of a span.
#[derive(Clone, Copy, Debug)]
pub(in crate::track) struct Facet {
    pub inner: Corner,
    pub outer: Corner,
    /// How much the face rises for each metre away from the centre line.
    slope: f64,
}

impl Span {
    /// The span's faces, from the road outwards.
    pub fn facets(self) -> impl Iterator<Item = Facet> {
        let outline: &[DVec2] = if self.aspect > 0.0 { &KERB } else { &LEVEL };
        let corner = move |share: DVec2| {
            let between = |inner: f64, outer: f64| {
                dvec2(inner * (1.0 - share.x) + outer * share.x, (outer - inner) * self.aspect * share.y)
            };
            Corner { at: between(self.inner.reach, self.outer.reach), rate: between(self.inner.rate, self.outer.rate) }
        };
        outline.windows(2).map(move |ends| {
            let step = ends[1] - ends[0];
            Facet { inner: corner(ends[0]), outer: corner(ends[1]), slope: self.aspect * step.y / step.x }
        })
    }
}

impl Facet {
    /// The face's height over the base surface at `reach` metres from the centre line, in metres.
    pub fn height(&self, reach: f64) -> f64 {
        self.inner.at.y + self.slope * (reach - self.inner.at.x)
    }

    /// The gradient of the face's height over the base surface, given that surface's direction `outwards` from the
    /// centre line and the gradient of distance over it.
    pub fn gradient(&self, outwards: DVec3, distance_gradient: DVec3) -> DVec3 {
        outwards * self.slope + distance_gradient * (self.inner.rate.y - self.slope * self.inner.rate.x)
    }
}
