//! The nodes that have tracks, and their tracks in the simulation.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::StaticBody3D;
use godot::prelude::*;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use trackbound::Error;
use trackbound::scene::{PlacedStage, Stage};
use trackbound::track::{Kind, TrackId, ZoneId};

use super::props::PropBody;
use super::{Member, State};
use crate::convert::Split;
use crate::log;
use crate::nodes::ride_section::TrackboundRideSection3D;
use crate::nodes::scene::TrackboundScene3D;
use crate::nodes::track::TrackboundTrack3D;

/// A node that has tracks.
#[derive(Clone)]
pub enum TrackOwner {
    Track(Gd<TrackboundTrack3D>),
    Scene(Gd<TrackboundScene3D>),
}

impl TrackOwner {
    /// A `node` as one that has tracks, if it is one.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Self::Track).or_else(|node| node.try_cast().map(Self::Scene)).ok()
    }

    pub fn node(&self) -> Gd<Node3D> {
        match self {
            Self::Track(track) => track.clone().upcast(),
            Self::Scene(scene) => scene.clone().upcast(),
        }
    }

    /// The node's tracks as they now are, unless they are wrong.
    pub fn baked(&self) -> Option<Rc<Baked>> {
        match self {
            Self::Track(track) => track.clone().bind_mut().baked(),
            Self::Scene(scene) => scene.bind().baked(),
        }
    }
}

/// What a node has made of its tracks.
pub struct Baked {
    /// The tracks, in the node's own space without its scale.
    pub stage: Arc<Stage>,
    /// The tracks' collider, and the box round that in the same space.
    pub collider: Option<(Gd<StaticBody3D>, Aabb)>,
    /// The node of each zone, track by track.
    pub zones: Vec<Vec<InstanceId>>,
    /// The node of each ride section.
    pub sections: Vec<InstanceId>,
    /// The body of each of the stage's props.
    pub props: Vec<PropBody>,
    /// Whether the stage's own rules are those of the race.
    pub has_race: bool,
}

/// A node that has tracks, as the world last saw it.
struct Source {
    member: Member<TrackOwner>,
    id: InstanceId,
    baked: Option<Rc<Baked>>,
    transform: Transform3D,
    /// The id of the node's collider, and its box in the world.
    collider: Option<(Rid, Aabb)>,
}

/// The tracks of all of a world's nodes.
#[derive(Default)]
pub struct Tracks {
    sources: Vec<Source>,
    placed: Vec<PlacedStage<InstanceId>>,
}

impl Tracks {
    pub(super) fn add(&mut self, member: Member<TrackOwner>) {
        if let Some(id) = member.get().map(|owner| owner.node().instance_id()) {
            self.sources.push(Source { member, id, baked: None, transform: Transform3D::IDENTITY, collider: None });
        }
    }

    /// The tracks of the node that has this `id`.
    pub fn placed(&self, id: InstanceId) -> Option<&PlacedStage<InstanceId>> {
        self.placed.iter().find(|placed| placed.owner == id)
    }

    fn baked(&self, id: InstanceId) -> Option<&Baked> {
        self.sources.iter().find(|source| source.id == id)?.baked.as_deref()
    }

    /// The first track of the node that has this `id`, of those whose kind `suits`.
    ///
    /// # Errors
    /// If the node has no such track in this world.
    pub fn first_of(&self, id: InstanceId, suits: fn(Kind) -> bool) -> Result<TrackId, Error> {
        let of_placed = |placed: &PlacedStage<InstanceId>| {
            let index = placed.source.tracks.tracks().iter().position(|track| suits(track.kind()))?;
            Some(placed.track_id(TrackId(index)))
        };
        let missing = || Error::invalid("that node has no track of the right kind in this world").within("track");
        self.placed(id).and_then(of_placed).ok_or_else(missing)
    }

    /// The node that a `track` belongs to.
    pub fn owner(&self, track: TrackId) -> Option<InstanceId> {
        self.placed.iter().find(|placed| placed.ids().any(|id| id == track)).map(|placed| placed.owner)
    }

    /// The node of a `zone`.
    pub fn zone_node(&self, zone: ZoneId) -> Option<InstanceId> {
        let placed = self.placed(self.owner(zone.track)?)?;
        let track = placed.ids().position(|id| id == zone.track)?;
        self.baked(placed.owner)?.zones.get(track)?.get(zone.index).copied()
    }

    /// The node of the ride section that has this `number` in the world.
    pub fn section_node(&self, number: usize) -> Option<InstanceId> {
        let placed = self.placed.iter().find(|placed| placed.sections().contains(&number))?;
        self.baked(placed.owner)?.sections.get(number - placed.sections().start).copied()
    }

    /// The tracks' colliders whose boxes meet some `bounds`.
    pub fn colliders_near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = (Rid, &'a Gd<StaticBody3D>)> {
        self.sources.iter().filter_map(|source| {
            let (rid, _) = source.collider.filter(|(_, own)| own.intersects(bounds))?;
            Some((rid, &source.baked.as_ref()?.collider.as_ref()?.0))
        })
    }

    /// The ids of all the tracks' colliders.
    pub fn collider_rids(&self) -> impl Iterator<Item = Rid> {
        self.sources.iter().filter_map(|source| Some(source.collider?.0))
    }
}

impl Source {
    /// Reads the node again, and says whether its tracks have changed or moved.
    fn follow(&mut self, owner: &TrackOwner) -> bool {
        let baked = if self.member.take_news() { owner.baked() } else { self.baked.clone() };
        let transform = owner.node().get_global_transform();
        let is_same =
            baked.as_ref().map(Rc::as_ptr) == self.baked.as_ref().map(Rc::as_ptr) && transform == self.transform;
        self.baked = baked;
        self.transform = transform;
        !is_same
    }

    /// The node's tracks in the world.
    fn place(&mut self, owner: &TrackOwner) -> Option<PlacedStage<InstanceId>> {
        self.collider = None;
        let baked = self.baked.as_ref()?;
        let Split { position, rotation, .. } = Split::of(self.transform)?;
        let pose = parry3d::math::Pose::from_parts(position, rotation);
        let collider = baked.collider.as_ref().filter(|(body, _)| body.is_instance_valid());
        self.collider = collider.map(|(body, bounds)| (body.get_rid(), bounds.transform_by(&pose)));
        let placed =
            PlacedStage::new(self.id, baked.stage.clone(), position.as_dvec3(), rotation.as_dquat().normalize());
        log::report(&owner.node().upcast(), placed)
    }
}

impl State {
    /// Gives the simulation the tracks of all the nodes, whenever those change.
    pub(super) fn follow_track_nodes(&mut self) {
        let Tracks { sources, placed } = &mut self.tracks;
        let gone = sources.extract_if(.., |source| source.member.get().is_none());
        let mut changes: Vec<_> = gone.map(|source| (source.id, None)).collect();
        let mut race = None;
        for source in sources.iter_mut() {
            let Some(owner) = source.member.get().cloned() else { continue };
            let old = source.baked.as_ref().map(|baked| baked.stage.clone());
            if source.follow(&owner) {
                changes.push((source.id, source.place(&owner).zip(source.baked.clone())));
                let is_new = |baked: &Baked| !old.is_some_and(|old| Arc::ptr_eq(&old, &baked.stage));
                if source.baked.as_ref().is_some_and(|baked| baked.has_race && is_new(baked)) {
                    race = Some(source.id);
                }
            }
        }
        if !changes.is_empty() {
            let mut all = placed.clone();
            for (id, change) in changes {
                self.props.remove_all(id, &mut self.sim, &mut self.mirror);
                let index = all.iter().position(|old| old.owner == id);
                all.retain(|old| old.owner != id);
                if let Some((new, baked)) = change {
                    self.props.add_all(&new, &baked.props, &mut self.sim, &mut self.mirror);
                    all.insert(index.unwrap_or(all.len()), new);
                }
            }
            self.set_tracks(all).unwrap_or_else(|error| log::error_of("Trackbound", error));
        }
        if let Some(rules) = race.and_then(|id| self.tracks.placed(id)).map(PlacedStage::rules) {
            self.sim.set_rules(rules).unwrap_or_else(|error| log::error_of("Trackbound", error));
        }
        self.set_switches();
    }

    fn set_tracks(&mut self, mut all: Vec<PlacedStage<InstanceId>>) -> Result<(), Error> {
        let fates = self.sim.set_placed_stages(&self.tracks.placed, &mut all)?;
        self.tracks.placed = all;
        for grinder in self.grinders.iter().filter_map(Member::get) {
            grinder.clone().bind_mut().follow_tracks(&fates);
        }
        if !self.sim.tracks().tracks().iter().any(|track| track.kind().is_driven()) {
            return Ok(());
        }
        // A vehicle that had no road to race along may have one now.
        let unrouted = self.sim.racers().iter().filter(|racer| racer.laps().is_none()).map(|racer| racer.id());
        unrouted.collect::<Vec<_>>().into_iter().try_for_each(|id| self.sim.set_route(id, None))
    }

    /// Sets each switch that has no pattern of its own as its node says.
    fn set_switches(&mut self) {
        let ride = self.sim.ride();
        let by_hand = ride
            .sections()
            .enumerate()
            .filter(|(number, (section, ..))| section.pattern.is_none() && ride.check_switch(*number).is_ok());
        for number in by_hand.map(|(number, _)| number).collect::<Vec<_>>() {
            let node = self.tracks.section_node(number).map(Gd::<TrackboundRideSection3D>::try_from_instance_id);
            if let Some(Ok(node)) = node {
                self.sim.ride_mut().set_switch(number, node.bind().thrown);
            }
        }
    }
}
