//! A track's properties, its curve and its children, as one of the core's tracks.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use trackbound::curve::Knot;
use trackbound::scene::{Scene, Stage, TrackEntry};
use trackbound::track::Roll;
use trackbound::{Error, Key};
use trackbound_io::{GodotCurve, GodotPoint};

use super::TrackboundTrack3D;
use crate::convert::ToCore;
use crate::nodes::children_of;
use crate::nodes::ride_section::TrackboundRideSection3D;
use crate::nodes::zone::TrackboundZone3D;
use crate::variant::Keys;

/// A track that has been built, in its node's own space without its scale.
pub struct Drawn {
    pub stage: Arc<Stage>,
    /// The node of each zone.
    pub zones: Vec<InstanceId>,
    /// The node of each ride section.
    pub sections: Vec<InstanceId>,
}

impl TrackboundTrack3D {
    /// The track that the node now describes, unless it has no line or is wrong.
    pub fn drawn(&mut self) -> Option<Rc<Drawn>> {
        // A path that is out of the tree does not tell of a change to its curve.
        let is_reshaped = !self.base().is_inside_tree() && self.curve() != self.last_curve;
        if self.drawn.is_none() || is_reshaped {
            self.last_curve = self.curve();
            let outcome = self.last_curve.as_ref().map(|curve| self.draw(curve)).transpose();
            let node = self.to_gd().upcast();
            self.drawn = Some(self.problem.note(&node, outcome).flatten().map(Rc::new));
        }
        self.drawn.clone().flatten()
    }

    /// The width at the curve's point that has this `index`, in metres.
    pub fn width_at_point(&self, index: usize) -> f64 {
        self.point_widths.get(index).filter(|width| *width != 0.0).map_or(self.width, f64::from)
    }

    pub(super) fn points(&self) -> Vec<Vector3> {
        let Some(curve) = self.base().get_curve() else { return Vec::new() };
        (0..curve.get_point_count()).map(|index| curve.get_point_position(index)).collect()
    }

    /// Whether the node's zones and ride sections are other than those that it was drawn with.
    pub(super) fn has_other_children(&self) -> bool {
        let Some(Some(drawn)) = &self.drawn else { return self.problem.warning().is_some() };
        let zones = children_of::<TrackboundZone3D>(&self.base());
        let sections = children_of::<TrackboundRideSection3D>(&self.base());
        ids(&zones) != drawn.zones || ids(&sections) != drawn.sections
    }

    /// The node's curve, if that has two points or more.
    fn curve(&self) -> Option<GodotCurve> {
        let curve = self.base().get_curve().filter(|curve| curve.get_point_count() > 1)?;
        let point = |index: i32| {
            let [at, handle_in, handle_out] =
                [curve.get_point_position(index), curve.get_point_in(index), curve.get_point_out(index)]
                    .map(|vector| vector.to_core().as_dvec3());
            let width = if self.has("width") { self.width_at_point(index as usize) } else { self.width };
            GodotPoint { knot: Knot::new(at, handle_in, handle_out), tilt: curve.get_point_tilt(index).into(), width }
        };
        let points = (0..curve.get_point_count()).map(point).collect();
        Some(GodotCurve { points, closed: curve.is_closed(), up_vector_enabled: curve.is_up_vector_enabled() })
    }

    fn draw(&self, curve: &GodotCurve) -> Result<Drawn, String> {
        let zones = children_of::<TrackboundZone3D>(&self.base());
        let sections = children_of::<TrackboundRideSection3D>(&self.base());
        let names = |list: &str, index: usize| match list {
            "zones" => zones.get(index).map(|zone| zone.get_name()),
            "ride" => sections.get(index).map(|section| section.get_name()),
            _ => None,
        };
        let build = || {
            let mut entry = self.entry(curve)?;
            for (index, zone) in zones.iter().enumerate() {
                entry.zones.insert(index, zone.bind().entry().map_err(|error| error.within_item("zones", index))?);
            }
            for (index, section) in sections.iter().enumerate() {
                entry.ride.insert(index, section.bind().entry().map_err(|error| error.within_item("ride", index))?);
            }
            let mut scene = Scene::default();
            scene.track.push(entry);
            scene.build()
        };
        let stage = build().map_err(|error| describe(&error, names))?;
        Ok(Drawn { stage: stage.into(), zones: ids(&zones), sections: ids(&sections) })
    }

    /// The node's own properties and its `curve`, as a track of a scene.
    fn entry(&self, curve: &GodotCurve) -> Result<TrackEntry, Error> {
        let mut keys = Keys::default();
        keys.set("kind", self.kind.clone());
        keys.set_if(self.has("barrier_height"), "barriers", self.barrier_height);
        keys.set_if(self.has("curl") && self.curl != 0.0, "section", vdict! { "curl" => self.curl });
        keys.set_if(self.has("magnet"), "magnet", self.magnet);
        keys.set_if(self.has("design_speed") && self.design_speed != 0.0, "design_speed", self.design_speed);
        keys.set_if(self.has("heartline"), "heartline", self.heartline);
        keys.set_if(self.has("one_way"), "rail", vdict! { "one_way" => self.one_way });
        let mut entry: TrackEntry = keys.into_entry(&self.keys)?;

        let stretch = self.stretch.as_dmat3();
        let line = if self.spline { curve.to_spline_track(stretch)? } else { curve.to_track(stretch)? };
        let roll = entry.roll.or(self.keep_level.then_some(Roll::Level));
        entry.points = line.points;
        entry.closed = line.closed;
        entry.roll = line.roll;
        entry.width = entry.width.or(line.width.filter(|_| self.has("width")));
        if let Some(roll) = roll {
            entry.set_roll(roll);
        }
        Ok(entry)
    }
}

fn ids<T: GodotClass>(nodes: &[Gd<T>]) -> Vec<InstanceId> {
    nodes.iter().map(Gd::instance_id).collect()
}

/// An `error` in the node's own terms. `name_of` gives the name of the child that an item of a list came from.
fn describe(error: &Error, name_of: impl Fn(&str, usize) -> Option<StringName>) -> String {
    let mut path = match error.path() {
        [Key::Name(name), Key::Index(_), rest @ ..] if name == "track" => rest,
        whole => whole,
    };
    let mut words = Vec::new();
    while let Some((first, rest)) = path.split_first() {
        path = rest;
        match (first, rest.first()) {
            // The track has more points than its curve, so the number of one would mislead.
            (Key::Name(list), Some(Key::Index(_))) if list == "points" => {
                words.push("curve".to_owned());
                path = &rest[1..];
            }
            (Key::Name(list), Some(&Key::Index(index))) if let Some(name) = name_of(list, index) => {
                words.push(name.to_string());
                path = &rest[1..];
            }
            (Key::Name(name), _) => words.push(name.clone()),
            (Key::Index(index), _) => words.push(index.to_string()),
        }
    }
    if words.is_empty() { error.cause().to_string() } else { format!("{}: {}", words.join("."), error.cause()) }
}
