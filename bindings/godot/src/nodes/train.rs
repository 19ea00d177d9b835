//! A coaster's train.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use trackbound::Error;
use trackbound::coaster::{Ride, Train, TrainEntrant, TrainId, TrainSettings};
use trackbound::scene::Stage;
use trackbound::track::{Kind, Network, TrackId};
use trackbound::view::{Colour, train_car_mesh_for};

use super::node_or_parent;
use crate::convert::{ToCore, ToEngine};
use crate::log::{self, Problem};
use crate::look;
use crate::resources::revision::Watch;
use crate::resources::settings::TrackboundTrainSettings;
use crate::world::{Arrival, Membership, Sim, State, TrackOwner, Tracks};

/// All that the cars' nodes are made from.
#[derive(PartialEq)]
struct CarStyle {
    settings: TrainSettings,
    heartline: f64,
    colour: Color,
    scene: Option<Gd<PackedScene>>,
    is_ghost: bool,
}

train_class! {
    /// A train on a coaster's track. Gravity, friction and the track's [TrackboundRideSection3D] nodes move it.
    ///
    /// In a game, the node follows the front car. It has no collider unless its [member car_scene] has one.
    #[derive(GodotClass)]
    #[class(tool, init, base = Node3D)]
    pub struct TrackboundTrain3D {
        /// The track to run on. With none, it is the node's parent.
        #[export(node_path = ("TrackboundTrack3D", "TrackboundScene3D"))]
        track: NodePath,
        /// The train's cars, seats and friction.
        #[export]
        #[var(set)]
        settings: Option<Gd<TrackboundTrainSettings>>,
        /// Whether the train starts in the station, or behind the trains that are there. With no station it starts at
        /// [member start_distance].
        #[export]
        #[init(val = true)]
        starts_in_station: bool,
        /// How far along the track the train's middle starts.
        #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "m"))]
        #[init(val = 10.0)]
        start_distance: f64,
        /// The speed that the train starts with. Negative is backwards.
        #[export(range = (-60.0, 60.0, 0.1, or_less, or_greater, suffix = "m/s"))]
        start_speed: f64,
        /// Whether the train passes through other trains, and leaves the blocks to them. It counts when the train starts.
        #[export]
        ghost: bool,
        /// The scene that each car is an instance of, with its origin on the rails. With none, the cars have a default look.
        #[export]
        car_scene: Option<Gd<PackedScene>>,
        /// The colour of the default look.
        #[export(color_no_alpha)]
        #[init(val = Colour::livery(1).to_engine())]
        color: Color,
        /// The train's own push forwards, in m/s²: a mine cart's lever, or a powered coaster's motor.
        #[var]
        push: f64,
        /// The train's own brake, in m/s².
        #[var]
        brake: f64,

        membership: Option<Membership>,
        id: Option<TrainId>,
        /// The scene's node and the entrant of its file that the train starts as.
        start: Option<(InstanceId, TrainEntrant)>,
        must_restart: bool,
        new_speed: Option<f64>,
        /// The watch on the settings, once they have been taken up.
        watch: Option<Watch>,
        /// The node of each car. The game may free any of them.
        cars: Vec<InstanceId>,
        style: Option<CarStyle>,
        problem: Problem,
        base: Base<Node3D>,
    }

    set_settings(settings: Option<Gd<TrackboundTrainSettings>>),
}

#[godot_api(secondary)]
impl TrackboundTrain3D {
    /// Returns the train's speed along its track, in m/s. Negative is backwards.
    #[func]
    fn get_speed(&self) -> f64 {
        self.read(|train, _| Some(train.speed()))
    }

    /// Gives the train a `speed` in m/s, at the next tick.
    #[func]
    fn set_speed(&mut self, speed: f64) {
        self.new_speed = Some(speed);
    }

    /// Returns how far the train's middle is along its track, in metres.
    #[func]
    fn get_distance(&self) -> f64 {
        self.read(|train, _| Some(train.place().1))
    }

    /// Returns what the riders of a `car` feel, in g: lateral as X, vertical as Y and longitudinal as Z. The front car is 0.
    #[func]
    fn get_g_force(&self, #[opt(default = 0)] car: i32) -> Vector3 {
        self.read(|train, state| Some(train.cars(state.sim.tracks()).nth(car.try_into().ok()?)?.g_force.to_engine()))
    }

    /// Returns the node of each car, from the front. There are none before the first tick.
    #[func]
    fn get_cars(&self) -> Array<Gd<Node3D>> {
        self.cars.iter().filter_map(|&car| Gd::try_from_instance_id(car).ok()).collect()
    }

    /// Puts the train back at its start, at the next tick.
    #[func]
    fn restart(&mut self) {
        self.must_restart = true;
    }
}

#[godot_api]
impl INode3D for TrackboundTrain3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.membership = Membership::join(&self.to_gd().upcast(), Arrival::Train(self.to_gd()));
                self.base_mut().set_process_internal(log::is_in_editor());
            }
            Node3DNotification::EXIT_TREE => {
                self.membership = None;
                self.id = None;
            }
            Node3DNotification::INTERNAL_PROCESS if super::is_time_to_look() => {
                let outcome = self.show_in_editor();
                self.problem.note(&self.to_gd().upcast(), outcome);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.problem.warning().into_iter().collect()
    }
}

impl TrackboundTrain3D {
    /// A train that starts as an `entrant` of the file that the node with the id `scene` has.
    pub fn of_entrant(scene: InstanceId, entrant: &TrainEntrant, colour: Colour) -> Gd<Self> {
        let mut node = Self::new_alloc();
        let mut train = node.bind_mut();
        train.settings = Some(TrackboundTrainSettings::of(entrant.settings));
        train.ghost = entrant.ghost;
        train.brake = entrant.brake;
        train.color = colour.to_engine();
        train.start = Some((scene, entrant.clone()));
        drop(train);
        node
    }

    fn invalidate(&mut self) {
        self.watch = None;
    }

    /// Answers a `question` about the train, or gives the default if it is not running.
    pub fn read<T: Default>(&self, question: impl FnOnce(&Train, &State) -> Option<T>) -> T {
        let answer = || self.membership.as_ref()?.read(|state| question(state.sim.ride().train(self.id?)?, state));
        answer().unwrap_or_default()
    }

    /// The node whose track the train runs on.
    pub fn track_owner(&self) -> Result<TrackOwner, Error> {
        let missing = || Error::invalid("put this under a track, or choose one").within("track");
        node_or_parent(&self.base(), &self.track).and_then(TrackOwner::of).ok_or_else(missing)
    }

    fn built_settings(&self) -> Result<TrainSettings, Error> {
        let settings = self.settings.as_ref().map(|settings| settings.bind().build()).transpose();
        settings.map(Option::unwrap_or_default).map_err(|error| error.within("settings"))
    }

    /// The train as it starts on a `track` of a `ride`.
    pub fn entrant(&self, tracks: &Network, ride: &Ride, track: TrackId) -> Result<TrainEntrant, Error> {
        let settings = self.built_settings()?;
        let ahead =
            ride.trains().iter().filter(|train| !train.is_ghost() && !self.ghost && train.place().0 == track).count();
        let berth =
            ride.berths(tracks, track, settings.length()).get(ahead).copied().filter(|_| self.starts_in_station);
        let mut entrant = TrainEntrant::new(settings, track, berth.unwrap_or(self.start_distance));
        entrant.name = self.base().get_name().to_string();
        Ok(entrant.with_speed(self.start_speed).with_ghost(self.ghost))
    }

    /// Gives a simulation all that has changed, and says which of its trains this is.
    pub fn apply_wishes(&mut self, sim: &mut Sim, tracks: &Tracks) -> Option<TrainId> {
        if let Some(id) = self.id.filter(|_| self.must_restart) {
            sim.ride_mut().remove(id);
        }
        self.must_restart = false;
        self.id = self.id.filter(|&id| sim.ride().train(id).is_some());

        let is_tuned = self.watch.as_ref().is_none_or(Watch::is_out_of_date);
        if is_tuned {
            self.watch = Some(TrackboundTrainSettings::watch(self.settings.as_ref()));
        }
        let outcome = match self.id {
            None => Some(self.add_to(sim, tracks)),
            Some(id) if is_tuned => {
                Some(self.built_settings().and_then(|settings| sim.set_train_settings(id, settings)))
            }
            Some(_) => None,
        };
        if let Some(outcome) = outcome {
            self.problem.note(&self.to_gd().upcast(), outcome);
        }
        let id = self.id?;
        sim.ride_mut().set_effort(id, self.push, self.brake);
        if let Some(speed) = self.new_speed.take() {
            sim.ride_mut().set_speed(id, speed);
        }
        self.dress(sim.ride().train(id)?, sim.tracks(), Transform3D::IDENTITY);
        self.id
    }

    fn add_to(&mut self, sim: &mut Sim, tracks: &Tracks) -> Result<(), Error> {
        let of_scene = self.start.as_ref().and_then(|(scene, entrant)| Some(tracks.placed(*scene)?.train(entrant)));
        let mut entrant = match of_scene {
            Some(entrant) => entrant,
            None => {
                let owner = self.track_owner()?.node().instance_id();
                let placed =
                    tracks.placed(owner).ok_or_else(|| Error::invalid("that node has no track").within("track"))?;
                let track = placed.track_id(track_to_ride(&placed.source.tracks));
                self.entrant(sim.tracks(), sim.ride(), track)?
            }
        };
        entrant.settings = self.built_settings()?;
        self.id = Some(sim.add_train(entrant)?);
        // The cars are made anew, so that they do not sweep across from where they were.
        self.style = None;
        Ok(())
    }

    /// Shows the cars at the train's start.
    fn show_in_editor(&mut self) -> Result<(), Error> {
        let owner = self.track_owner()?;
        let Some(baked) = owner.baked() else { return Ok(()) };
        let Stage { tracks, sections, gravity, .. } = &*baked.stage;
        let track = track_to_ride(tracks);
        let mut ride = Ride::new(tracks, sections, *gravity)?;
        let id = ride.add(tracks, self.entrant(tracks, &ride, track)?)?;
        let placement = crate::convert::Split::of(owner.node().get_global_transform()).map(|split| split.rigid());
        if let Some((train, placement)) = ride.train(id).zip(placement) {
            self.dress(train, tracks, placement);
            pose_cars(&self.cars, train, tracks, placement);
        }
        Ok(())
    }

    /// Gives each car of a `train` a node, unless they have the right ones.
    fn dress(&mut self, train: &Train, tracks: &Network, placement: Transform3D) {
        let style = CarStyle {
            settings: *train.settings(),
            heartline: tracks.get(train.place().0).map_or(0.0, |track| track.heartline().height),
            colour: self.color,
            scene: self.car_scene.clone(),
            is_ghost: train.is_ghost(),
        };
        if self.style.as_ref() == Some(&style) {
            return;
        }
        let mut node = self.to_gd().upcast();
        // A car's own script may read this node, so it must not be borrowed.
        let lent = self.base_mut();
        let mut holder = look::new_holder(&mut node, "TrackboundCars");
        holder.set_as_top_level(true);
        holder.set_transform(Transform3D::IDENTITY);
        let mut cars = Vec::new();
        for (index, pose) in train.poses(tracks, 0.0).enumerate() {
            let mut car = style.scene.as_ref().and_then(|scene| scene.try_instantiate_as()).unwrap_or_else(|| {
                let look = train_car_mesh_for(style.heartline, &style.settings, index, style.colour.to_core());
                let mut car = Node3D::new_alloc();
                look::show(&mut car, &look.drawings(style.is_ghost));
                car
            });
            car.set_transform(placement * pose.to_engine());
            cars.push(car.instance_id());
            holder.add_child(&car);
        }
        drop(lent);
        self.cars = cars;
        self.style = Some(style);
    }
}

/// Moves a train's `node` and its cars to where its `train` is.
pub fn pose(mut node: Gd<TrackboundTrain3D>, train: &Train, tracks: &Network) {
    let cars = node.bind().cars.clone();
    pose_cars(&cars, train, tracks, Transform3D::IDENTITY);
    if let Some(front) = train.poses(tracks, 0.0).next() {
        node.set_global_transform(front.to_engine());
    }
}

fn pose_cars(cars: &[InstanceId], train: &Train, tracks: &Network, placement: Transform3D) {
    for (&car, pose) in cars.iter().zip(train.poses(tracks, 0.0)) {
        let Ok(mut car) = Gd::<Node3D>::try_from_instance_id(car) else { continue };
        let transform = placement * pose.to_engine();
        if car.get_transform() != transform {
            car.set_transform(transform);
        }
    }
}

/// The first of some `tracks` that is a coaster's, or else the first of all.
fn track_to_ride(tracks: &Network) -> TrackId {
    TrackId(tracks.tracks().iter().position(|track| track.kind() == Kind::Coaster).unwrap_or(0))
}
