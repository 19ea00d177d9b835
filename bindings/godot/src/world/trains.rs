//! The trains' nodes, and their trains in the simulation.

use godot::prelude::*;
use trackbound::coaster::TrainId;

use super::{Member, State};
use crate::nodes::train::{self, TrackboundTrain3D};

/// A train's node, as the world has it.
pub struct Train {
    member: Member<Gd<TrackboundTrain3D>>,
    /// The train in the simulation, once it has a track.
    id: Option<TrainId>,
}

impl Train {
    pub fn new(member: Member<Gd<TrackboundTrain3D>>) -> Self {
        Self { member, id: None }
    }
}

impl State {
    /// The node of the train that has this `id`.
    pub fn train_node(&self, id: TrainId) -> Option<Gd<TrackboundTrain3D>> {
        self.trains.iter().find(|train| train.id == Some(id))?.member.get().cloned()
    }

    pub(super) fn follow_train_nodes(&mut self) {
        for gone in self.trains.extract_if(.., |train| train.member.get().is_none()) {
            if let Some(id) = gone.id {
                self.sim.ride_mut().remove(id);
            }
        }
        for Train { member, id } in &mut self.trains {
            if let Some(node) = member.get() {
                *id = node.clone().bind_mut().apply_wishes(&mut self.sim, &self.tracks);
            }
        }
    }

    /// Moves each train's nodes to where the tick has left them.
    pub(super) fn show_trains(&mut self) {
        for Train { member, id } in &self.trains {
            if let Some((node, found)) = member.get().zip(id.and_then(|id| self.sim.ride().train(id))) {
                train::pose(node.clone(), found, self.sim.tracks());
            }
        }
    }
}
