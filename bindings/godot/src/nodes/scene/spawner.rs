//! Makes the nodes of a stage.

use std::sync::Arc;

use godot::prelude::*;
use trackbound::scene::Stage;
use trackbound::view::Colour;

use crate::log;
use crate::nodes::fittings::Fittings;
use crate::nodes::ride_section::TrackboundRideSection3D;
use crate::nodes::train::TrackboundTrain3D;
use crate::nodes::vehicle::TrackboundVehicle3D;
use crate::nodes::zone::TrackboundZone3D;
use crate::world::{Baked, PropBody};

/// The name of the metadata that marks a child which stands for something of the file. A duplicate's children have it too.
const SPAWNED: &str = "_trackbound_spawned";

pub struct Spawner {
    pub node: Gd<Node3D>,
    /// The hidden child that has the meshes and the colliders.
    pub holder: Gd<Node3D>,
}

impl Spawner {
    /// Frees the children that stand for what a file had.
    pub fn remove_spawned(&mut self) {
        for mut child in self.node.get_children().iter_shared().filter(|child| child.has_meta(SPAWNED)) {
            self.node.remove_child(&child);
            child.queue_free();
        }
    }

    /// Makes a `stage`'s meshes and bodies. It adds the children that a game can see, unless they are `kept` from before.
    pub fn spawn(&mut self, stage: Arc<Stage>, fittings: &Fittings, has_riders: bool, kept: Option<&Baked>) -> Baked {
        let collider = fittings.add(&mut self.holder, &stage);
        let mut props = Vec::new();
        for prop in &stage.props {
            let mut made = PropBody::new(prop, fittings.is_drawn);
            made.body.set_collision_layer(fittings.collision_layer);
            made.body.set_collision_mask(fittings.collision_layer);
            self.holder.add_child(&made.body);
            props.push(made);
        }
        let mut baked = Baked {
            stage: stage.clone(),
            collider,
            zones: Vec::new(),
            sections: Vec::new(),
            props,
            has_race: has_riders,
        };
        if let Some(kept) = kept {
            return Baked { zones: kept.zones.clone(), sections: kept.sections.clone(), ..baked };
        }
        if log::is_in_editor() {
            return baked;
        }
        for track in stage.tracks.tracks() {
            let zones = track.zones().iter().enumerate();
            baked
                .zones
                .push(zones.map(|(index, zone)| self.add(TrackboundZone3D::of_zone(track, index, zone), "")).collect());
        }
        for (track, section) in
            stage.sections.iter().filter_map(|(id, section)| Some((stage.tracks.get(*id)?, section)))
        {
            baked.sections.push(self.add(TrackboundRideSection3D::of_section(track, section), ""));
        }
        if has_riders {
            self.add_riders(&stage, fittings.is_drawn);
        }
        baked
    }

    fn add_riders(&mut self, stage: &Stage, is_drawn: bool) {
        let scene = self.node.instance_id();
        for (index, entrant) in stage.entrants.iter().enumerate() {
            self.add(TrackboundVehicle3D::of_entrant(scene, entrant, Colour::livery(index), is_drawn), &entrant.name);
        }
        for (index, train) in stage.trains.iter().enumerate() {
            // The first livery is red, and a train must stand out from its red rails.
            self.add(TrackboundTrain3D::of_entrant(scene, train, Colour::livery(1 + index)), &train.name);
        }
    }

    /// Adds a `child`, under a `name` if that is not empty.
    fn add(&mut self, child: Gd<impl Inherits<Node>>, name: &str) -> InstanceId {
        let mut child = child.upcast::<Node>();
        if !name.is_empty() {
            child.set_name(name);
        }
        child.set_meta(SPAWNED, &true.to_variant());
        self.node.add_child_ex(&child).force_readable_name(true).done();
        child.instance_id()
    }
}
