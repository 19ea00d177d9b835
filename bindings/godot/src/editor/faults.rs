//! Checks a track in the background while it is edited.

use std::sync::Arc;
use std::thread::JoinHandle;

use godot::prelude::*;
use trackbound::check::{Fault, check, check_tracks};
use trackbound::coaster::{Ride, TrainEntrant};
use trackbound::host::BufferedHost;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::Stage;
use trackbound::track::{Kind, TrackId};
use trackbound::vehicle::{Settings, Start};

use crate::nodes::train::TrackboundTrain3D;
use crate::nodes::vehicle::TrackboundVehicle3D;

/// The tick rate of a test ride, in Hz.
const HZ: f64 = 60.0;
/// A node's warnings list no more faults than this.
const MOST_WARNINGS: usize = 8;
/// A vehicle starts its test drive this many metres along the road.
const START_DISTANCE: f64 = 10.0;
const TRACK: TrackId = TrackId(0);

/// A track, and what is to ride it.
#[derive(Clone)]
pub struct Subject {
    stage: Arc<Stage>,
    /// Each kind of vehicle in the track's scene, by the name of the first.
    vehicles: Vec<(String, Settings)>,
    trains: Vec<TrainEntrant>,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stage, &other.stage) && self.vehicles == other.vehicles && self.trains == other.trains
    }
}

impl Subject {
    /// The `stage` of a `track`'s node, with the vehicles of the scene that it is in and the trains that are on it.
    pub fn new(track: &Gd<Node>, stage: Arc<Stage>) -> Self {
        let scene = track.get_owner().or_else(|| track.get_parent()).unwrap_or_else(|| track.clone());
        let nodes = |class: &str| scene.find_children_ex("*").type_(class).owned(false).done();
        let mut subject = Self { stage, vehicles: Vec::new(), trains: Vec::new() };
        // A guide's ground is the game's, which a test drive does not have.
        if subject.stage.tracks.get(TRACK).is_some_and(|track| track.kind() == Kind::Road) {
            for node in nodes("TrackboundVehicle3D").iter_shared().filter_map(|node| node.try_cast().ok()) {
                subject.add_vehicle(&node);
            }
        }
        let Stage { tracks, sections, gravity, .. } = &*subject.stage;
        let Ok(mut ride) = Ride::new(tracks, sections, *gravity) else { return subject };
        for node in
            nodes("TrackboundTrain3D").iter_shared().filter_map(|node| node.try_cast::<TrackboundTrain3D>().ok())
        {
            let train = node.bind();
            if train.track_owner().is_ok_and(|owner| owner.node().instance_id() == track.instance_id())
                && let Ok(entrant) = train.entrant(tracks, &ride, TRACK)
                && ride.add(tracks, entrant.clone()).is_ok()
            {
                subject.trains.push(entrant);
            }
        }
        subject
    }

    fn add_vehicle(&mut self, node: &Gd<TrackboundVehicle3D>) {
        let vehicle = node.bind();
        if let Some(settings) = vehicle.built_settings().filter(|new| self.vehicles.iter().all(|(_, old)| old != *new))
        {
            self.vehicles.push((node.get_name().to_string(), settings.clone()));
        }
    }
}

/// The faults of a `subject`. If it cannot be ridden at all, they are those of its shape.
pub fn find(subject: &Subject) -> Vec<Fault> {
    let mut stage = (*subject.stage).clone();
    let entrant = |(name, settings): &(String, Settings)| {
        Entrant::new(settings.clone(), Start::at(TRACK, START_DISTANCE))
            .with_name(name)
            .with_driver(Driver::Auto)
            .with_ghost(true)
    };
    stage.entrants = subject.vehicles.iter().map(entrant).collect();
    stage.trains.clone_from(&subject.trains);
    check(&stage, BufferedHost::new(), HZ).unwrap_or_else(|_| check_tracks(&stage.tracks))
}

pub fn to_dictionary(fault: &Fault) -> VarDictionary {
    vdict! {
        "kind" => fault.kind.name(),
        "distance" => fault.distance,
        "message" => fault.message.as_str(),
        "cure" => fault.cure.as_str(),
    }
}

/// Some `faults` as a node's configuration warnings.
pub fn warnings(faults: &[Fault]) -> impl Iterator<Item = GString> {
    let warning = |fault: &Fault| format!("At {:.0} m, {}. To mend it, {}.", fault.distance, fault.message, fault.cure);
    let more = faults.len().checked_sub(MOST_WARNINGS + 1).map(|more| format!("There are {} more faults.", more + 1));
    faults.iter().take(MOST_WARNINGS).map(warning).chain(more).map(|text| GString::from(&text))
}

/// The faults of a track that is being edited.
#[derive(Default)]
pub struct FaultWatch {
    pub faults: Vec<Fault>,
    /// What the last check that was started is of.
    subject: Option<Subject>,
    job: Option<JoinHandle<Vec<Fault>>>,
}

impl FaultWatch {
    /// Starts a check of a `subject` that is new, unless one is running. It says whether the faults have changed.
    pub fn follow(&mut self, subject: Option<Subject>) -> bool {
        let found = self.job.take_if(|job| job.is_finished()).map(|job| job.join().unwrap_or_default());
        if self.job.is_none() && subject != self.subject {
            self.job =
                subject.clone().and_then(|subject| std::thread::Builder::new().spawn(move || find(&subject)).ok());
            self.subject = subject;
        }
        let found = if self.subject.is_none() { Some(Vec::new()) } else { found };
        found.is_some_and(|found| std::mem::replace(&mut self.faults, found) != self.faults)
    }

    pub fn warnings(&self) -> impl Iterator<Item = GString> {
        warnings(&self.faults)
    }
}

impl Drop for FaultWatch {
    /// Waits for a check that is running, since Godot may be about to unload its code.
    fn drop(&mut self) {
        self.job.take().map(JoinHandle::join);
    }
}
