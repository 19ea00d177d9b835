//! The handles for a track's width and its bank, and what a drag of each comes to.

use godot::prelude::*;
use trackbound::glam::DVec3;
use trackbound::track::{Frame, Place, Track};

use crate::convert::ToCore;
use crate::nodes::track::TrackboundTrack3D;

/// The handle for the bank is this many metres past the road's left edge.
const BANK_REACH: f64 = 1.5;
/// A drag leaves a road at least this wide, in metres.
const LEAST_WIDTH: f64 = 0.5;
/// A drag sets the width in steps of this many metres.
const WIDTH_STEP: f64 = 0.05;

/// What a handle sets.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Width,
    Bank,
}

/// One handle, at one of the curve's points.
#[derive(Clone, Copy)]
pub struct Handle {
    pub point: usize,
    pub purpose: Purpose,
}

impl Handle {
    pub fn of(id: i32) -> Self {
        Self { point: id as usize / 2, purpose: if id % 2 == 0 { Purpose::Width } else { Purpose::Bank } }
    }

    pub fn id(self) -> i32 {
        2 * self.point as i32 + i32::from(self.purpose == Purpose::Bank)
    }
}

/// The track at one of its curve's points, in the track's own space.
pub struct Station {
    pub frame: Frame,
    half_width: f64,
}

impl Station {
    /// The station of each point of a `node`'s curve.
    pub fn all_of(node: &mut Gd<TrackboundTrack3D>) -> Vec<Self> {
        let Some((drawn, curve)) = { node.bind_mut().drawn() }.zip(node.get_curve()) else { return Vec::new() };
        let to_track = node.bind().placement().affine_inverse() * node.get_global_transform();
        let has_width = node.bind().has("width");
        let station = |index: i32| {
            let point = (to_track * curve.get_point_position(index)).to_core().as_dvec3();
            let track: &Track = drawn.stage.tracks.tracks().first()?;
            let distance = drawn.stage.tracks.nearest(point, f64::INFINITY)?.1.place.distance;
            let half_width = if has_width { 0.5 * node.bind().width_at_point(index as usize) } else { 0.0 };
            Some(Self { frame: track.surface(Place::new(distance, 0.0, 0.0)), half_width })
        };
        (0..curve.get_point_count()).map_while(station).collect()
    }

    /// Where the handle that has this `purpose` is.
    pub fn position(&self, purpose: Purpose) -> DVec3 {
        let offset = match purpose {
            Purpose::Width => self.half_width,
            Purpose::Bank => -self.half_width - BANK_REACH,
        };
        self.frame.position + self.frame.right * offset
    }

    /// The width that puts the right edge nearest to a ray from an `origin` in a unit `direction`.
    pub fn width_towards(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let across = self.frame.right.reject_from_normalized(direction);
        let offset = (origin - self.frame.position).dot(across) / across.length_squared();
        offset.is_finite().then(|| ((2.0 * offset / WIDTH_STEP).round() * WIDTH_STEP).max(LEAST_WIDTH))
    }

    /// The turn about the track, in radians, that puts the handle for the bank nearest to a ray.
    pub fn turn_towards(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        // The ray is met in the plane that faces it, which works from any side. The handle's own plane may be edge on.
        let handle = self.position(Purpose::Bank);
        let shift = (origin - handle).reject_from_normalized(direction);
        let rise = self.frame.up.reject_from_normalized(direction);
        let height = shift.dot(rise) / rise.length_squared();
        height.is_finite().then(|| height.atan2(self.half_width + BANK_REACH))
    }
}
