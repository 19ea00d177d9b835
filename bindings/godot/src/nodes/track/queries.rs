//! What a script may ask of a track. The answers are in global space, and are 0 or empty if there is no track.

use godot::prelude::*;
use trackbound::track::{Place, Track};

use super::*;
use crate::convert::{ToCore, ToEngine};
use crate::editor::faults;

#[godot_api(secondary)]
impl TrackboundTrack3D {
    /// Returns the length of the track's centre line, in metres.
    #[func]
    fn get_length(&mut self) -> f64 {
        self.of_track(|track, _| track.length())
    }

    /// Returns the width of the road a `distance` along it, in metres.
    #[func]
    fn get_width_at(&mut self, distance: f64) -> f64 {
        self.of_track(|track, _| track.section(distance).width())
    }

    /// Returns the global transform of the surface, a `distance` along the track and an `offset` to the right of its middle.
    /// It is `height` metres above the surface, with −Z along the track and Y up.
    #[func]
    fn sample_surface(
        &mut self,
        distance: f64,
        #[opt(default = 0.0)] offset: f64,
        #[opt(default = 0.0)] height: f64,
    ) -> Transform3D {
        self.of_track(|track, placement| placement * track.surface(Place::new(distance, offset, height)).to_engine())
    }

    /// Returns where a global `point` is by the nearest place on the track, in metres: X is its offset to the right, Y its
    /// height above the surface, and Z its distance along the track.
    #[func]
    fn project(&mut self, point: Vector3) -> Vector3 {
        let point = (self.placement().affine_inverse() * point).to_core().as_dvec3();
        let place = self.drawn().and_then(|drawn| Some(drawn.stage.tracks.nearest(point, f64::INFINITY)?.1.place));
        place.map_or(Vector3::ZERO, |place| {
            Vector3::new(place.offset as f32, place.height as f32, place.distance as f32)
        })
    }

    /// Checks the track's shape, and then drives or rides it with the scene's vehicles or trains. That may take seconds.
    ///
    /// Returns a dictionary for each fault, with its `kind`, its `distance` along the track, a `message` and a `cure`.
    #[func]
    fn check(&mut self) -> Array<VarDictionary> {
        let faults = self.stage_to_check().map(|stage| faults::find(&stage)).unwrap_or_default();
        faults.iter().map(faults::to_dictionary).collect()
    }
}

impl TrackboundTrack3D {
    /// The node's global transform without its scale, which the track has baked in.
    pub fn placement(&self) -> Transform3D {
        let transform =
            if self.base().is_inside_tree() { self.base().get_global_transform() } else { self.base().get_transform() };
        Split::of(transform).map_or(Transform3D::IDENTITY, |split| split.rigid())
    }

    /// Answers a `question` about the track and its placement.
    fn of_track<T: Default>(&mut self, question: impl FnOnce(&Track, Transform3D) -> T) -> T {
        let placement = self.placement();
        self.drawn()
            .and_then(|drawn| Some(question(drawn.stage.tracks.tracks().first()?, placement)))
            .unwrap_or_default()
    }

    /// The track, with the vehicles and the trains of its scene that would ride it.
    pub(super) fn stage_to_check(&mut self) -> Option<faults::Subject> {
        let drawn = self.drawn()?;
        Some(faults::Subject::new(&self.to_gd().upcast(), drawn.stage.clone()))
    }
}
