//! What a script may ask of a vehicle. Each is done at the start of the next tick, and any error is logged then.

use godot::classes::EditorInterface;
use godot::prelude::*;
use trackbound::race::Route;
use trackbound::track::{Kind, Place};
use trackbound::vehicle::{Scales, Start, Wheel};

use super::parts::{TrackboundThruster3D, TrackboundTrailer3D, TrackboundWheel3D};
use super::*;

#[godot_api(secondary)]
impl TrackboundVehicle3D {
    /// Puts the vehicle on a `track`, a `distance` along it and an `offset` to the right of its middle, in metres. It starts
    /// at a `speed` in m/s, and races along that track from then on. On the track that it already races along, it keeps
    /// its laps.
    #[func]
    fn place_on_track(
        &mut self,
        track: Gd<Node3D>,
        distance: f64,
        #[opt(default = 0.0)] offset: f64,
        #[opt(default = 0.0)] speed: f32,
    ) {
        let owner = track.instance_id();
        self.ask(move |sim, id, tracks| {
            let track = tracks.first_of(owner, Kind::is_driven)?;
            sim.teleport(id, Start::OnTrack { track, place: Place::new(distance, offset, 0.0), speed })?;
            let route = sim.tracks().get(track).map(|road| Route::along(track, road));
            let is_racing = sim.rules().line.is_some();
            let under_way = sim
                .racer(id)
                .and_then(|racer| racer.laps())
                .filter(|(_, laps)| is_racing || laps.timing().total() > 0.0);
            let old_route = under_way.map(|(route, _)| route);
            if old_route == route.as_ref() { Ok(()) } else { sim.set_route(id, route) }
        });
    }

    /// Puts the vehicle back at the last place on its road where it could stand, as for a reset button.
    #[func]
    fn respawn(&mut self) {
        self.ask(|sim, id, _| sim.respawn(id));
    }

    /// Puts the vehicle back at its last gate, or where its sector began. Its clocks run on.
    #[func]
    fn restart_from_checkpoint(&mut self) {
        self.ask(|sim, id, _| sim.restart_from_checkpoint(id));
    }

    /// Gives the vehicle full boost for so many `seconds`, unless it has longer left of another.
    #[func]
    fn start_boost(&mut self, seconds: f32) {
        self.ask(move |sim, id, _| sim.boost(id, seconds));
    }

    /// Spins the vehicle out, through so many `turns` to the right in so many `seconds`.
    #[func]
    fn spin_out(&mut self, turns: f32, seconds: f32) {
        self.ask(move |sim, id, _| sim.spin_out(id, turns, seconds));
    }

    /// Scales the vehicle's `grip`, `power`, `drag` and top `speed` until this is called again, as for rain or a power-up.
    /// Beyond the edges of its road or guide, the top speed is also scaled by `off_road`, unless the vehicle is boosting.
    #[func]
    fn set_scales(
        &mut self,
        #[opt(default = 1.0)] grip: f32,
        #[opt(default = 1.0)] power: f32,
        #[opt(default = 1.0)] drag: f32,
        #[opt(default = 1.0)] speed: f32,
        #[opt(default = 1.0)] off_road: f32,
    ) {
        let scales = Scales::default()
            .with_grip(grip)
            .with_power(power)
            .with_drag(drag)
            .with_speed(speed)
            .with_off_road(off_road);
        self.ask(move |sim, id, _| {
            sim.set_scales(id, scales);
            Ok(())
        });
    }

    /// Adds a node for each of the preset's wheels, thrusters and trailers, to move, to tune or to put meshes under. A kind
    /// of part that has nodes already is left as it is.
    #[func]
    pub(super) fn add_part_nodes(&mut self) {
        let Some(Build { settings, .. }) = self.build() else { return };
        let mut vehicle = self.to_gd().upcast::<Node3D>();
        let _lent = self.base_mut();
        add_wheels(&mut vehicle, &settings.wheels);
        if children_of::<TrackboundThruster3D>(&vehicle).is_empty() {
            for thruster in &settings.thrusters {
                add_part(&mut vehicle, TrackboundThruster3D::new_alloc().upcast(), "Thruster", thruster.position);
            }
        }
        if children_of::<TrackboundTrailer3D>(&vehicle).is_empty() {
            for (trailer, origin) in settings.trailers.iter().zip(rig::trailer_origins(&settings)) {
                let mut node = add_part(&mut vehicle, TrackboundTrailer3D::new_alloc().upcast(), "Trailer", origin);
                add_wheels(&mut node, &trailer.wheels);
            }
        }
    }
}

fn add_wheels(unit: &mut Gd<Node3D>, wheels: &[Wheel]) {
    if children_of::<TrackboundWheel3D>(unit).is_empty() {
        for wheel in wheels {
            add_part(unit, TrackboundWheel3D::new_alloc().upcast(), "Wheel", wheel.position);
        }
    }
}

/// Adds a `part` to a `unit`. In the editor, it is saved with the scene.
fn add_part(unit: &mut Gd<Node3D>, mut part: Gd<Node3D>, name: &str, position: trackbound::glam::Vec3) -> Gd<Node3D> {
    part.set_name(name);
    part.set_position(position.to_engine());
    unit.add_child_ex(&part).force_readable_name(true).done();
    if log::is_in_editor() && unit.is_inside_tree() {
        part.set_owner(unit.get_tree().get_edited_scene_root().as_ref());
        EditorInterface::singleton().mark_scene_as_unsaved();
    }
    part
}
