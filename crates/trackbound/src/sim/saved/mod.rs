//! A game in progress, in a form that outlives the process and the release.
//!
//! The types of this module are a file format. A field may be added with a default, and none may be changed or taken away.

mod changes;
mod laps;
mod racer;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Quat, Vec3};

pub(super) use self::changes::{Changes, Original, Subject};
use self::racer::SavedRacer;
use super::state::SimulationState;
use super::{Act, Host, Scratch, Simulation};
use crate::Error;
use crate::coaster::{SavedRide, SavedTrain};
use crate::error::{Allowed, refuse_unknown_format};
use crate::host::BufferedHost;
use crate::race::Spot;
use crate::scene::{Movement, Prop};
use crate::track::Track;
use crate::vehicle::Body;

/// Where everything is, how it moves, the score, and what the game has changed. It holds nothing of the host's, and
/// nothing of the scene that is still as it was.
///
/// A game resumes from the same poses and velocities, but not bit for bit: springs and contacts find themselves again.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedGame {
    format: u32,
    /// The simulated time, in seconds.
    time: f64,
    ride: Option<SavedRide>,
    #[cfg_attr(feature = "serde", serde(default))]
    racer: Vec<SavedRacer>,
    #[cfg_attr(feature = "serde", serde(default))]
    train: Vec<SavedTrain>,
    #[cfg_attr(feature = "serde", serde(default))]
    prop: Vec<SavedBody>,
    /// The indices in `prop` of the fixed props that the game had moved. Other fixed props stand where the scene has them.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    moved_props: Vec<usize>,
    /// The places that automatic drivers seek or avoid.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    spot: Vec<Spot>,
    /// What the game had changed of its scene.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    change: Vec<Act>,
    /// The length of each track in metres, if a change is of a route. By those, the route fits tracks that have been reshaped.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    track_lengths: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedBody {
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    angular_velocity: [f32; 3],
}

const SECONDS: Allowed = Allowed(0.0..=1e10, "s");

impl SavedGame {
    /// The newest version of the format of a saved game.
    pub const FORMAT: u32 = 1;

    /// Refuses a version of the format that this release cannot read.
    ///
    /// # Errors
    /// If it is not from 1 to [`FORMAT`](Self::FORMAT).
    pub fn check_format(format: u32) -> Result<(), Error> {
        refuse_unknown_format(format, Self::FORMAT)
    }
}

impl SavedBody {
    fn of(body: &Body) -> Self {
        let [position, velocity, angular_velocity] =
            [body.position, body.velocity, body.angular_velocity].map(Vec3::into);
        Self { position, rotation: body.rotation.into(), velocity, angular_velocity }
    }

    fn body(&self) -> Result<Body, Error> {
        let [position, velocity, angular_velocity] =
            [self.position, self.velocity, self.angular_velocity].map(Vec3::from);
        let body = Body { position, rotation: Quat::from_array(self.rotation), velocity, angular_velocity };
        let is_sound = body.is_sound() && body.rotation.is_normalized();
        is_sound
            .then_some(body)
            .ok_or_else(|| Error::invalid("this is not a pose and velocities that a body could have"))
    }
}

impl<H: Host> Simulation<H> {
    /// The game as it is now, to store. Bodies that the game itself has put into the host are the game's to keep.
    pub fn save(&self) -> SavedGame {
        let SimulationState {
            racers,
            ride,
            props,
            spots,
            // These are saved together, as the time.
            hz: _,
            ticks: _,
            time_remainder: _,
            // These are saved as far as the game has changed them.
            terrain,
            rules: _,
            changes,
            // These come from the scene.
            animated_props: _,
            comfort_limits: _,
            spawned: _,
            // These begin afresh.
            is_counting_down: _,
            comfort: _,
            touches: _,
            events: _,
            untold: _,
            journal: _,
        } = &self.state;
        let prop = |(id, prop): &(_, Prop)| SavedBody::of(&self.host.read(*id).unwrap_or_else(|| as_added(prop)));
        let ids = self.prop_ids();
        let has_route = changes.has_route();
        SavedGame {
            format: SavedGame::FORMAT,
            time: self.time(),
            racer: racers.iter().map(|racer| SavedRacer::of(racer, &terrain.tracks, self.dt())).collect(),
            ride: ride.save(),
            train: ride.trains().iter().map(SavedTrain::of).collect(),
            prop: props.iter().map(prop).collect(),
            moved_props: (0..ids.len()).filter(|&index| props.moved.contains(&ids[index])).collect(),
            spot: spots.iter().map(|placed| placed.spot).collect(),
            change: self.saved_changes(),
            track_lengths: terrain.tracks.tracks().iter().filter(|_| has_route).map(Track::length).collect(),
        }
    }

    /// Resumes a game that was saved from the same scene, in any host and at any tick rate.
    ///
    /// Each racer takes the place of the one that had its name. Those with the same name, and trains and props, go by
    /// order. The gravity, the rules, and any settings, routes and scripts that the game had changed are changed again,
    /// but for those that it has itself changed in this simulation.
    ///
    /// # Errors
    /// If it does not fit this scene, or a value is out of range. Nothing is then changed.
    pub fn load(&mut self, saved: &SavedGame) -> Result<(), Error> {
        SavedGame::check_format(saved.format)?;
        SECONDS.check("time", saved.time)?;
        Allowed(1e-6..=1e13, "m").check_all("track_lengths", saved.track_lengths.iter().copied())?;
        let counts = [
            ("racer", saved.racer.len(), self.state.racers.len()),
            ("train", saved.train.len(), self.state.ride.trains().len()),
            ("prop", saved.prop.len(), self.state.props.len()),
        ];
        if let Some((list, then, now)) = counts.into_iter().find(|(_, then, now)| then != now) {
            let cause =
                format!("the game was saved with {then} of these and there are now {now}; add or remove some first");
            return Err(Error::invalid(cause).within(list));
        }
        let indices = self.match_racers(&saved.racer)?;
        if !saved.change.is_empty() || self.state.changes.has_loaded() {
            // A change cannot be taken back, so the whole is first tried on a copy.
            let state = self.state.clone();
            Simulation { host: BufferedHost::new(), state, scratch: Scratch::default() }.resume(saved, &indices)?;
        }
        self.as_one_act(|sim| sim.resume(saved, &indices))?;
        self.note(|| Act::Load { game: saved.clone().into() });
        Ok(())
    }

    /// The index of the racer that each `saved` one is to take the place of.
    fn match_racers(&self, saved: &[SavedRacer]) -> Result<Vec<usize>, Error> {
        let mut namesakes = BTreeMap::<&str, Vec<usize>>::new();
        for (index, racer) in self.state.racers.iter().enumerate().rev() {
            namesakes.entry(racer.name()).or_default().push(index);
        }
        let find = |(index, saved): (usize, &SavedRacer)| {
            let found = namesakes.get_mut(saved.name.as_str()).and_then(Vec::pop);
            found.ok_or_else(|| {
                let left = namesakes.iter().filter(|(_, left)| !left.is_empty()).map(|(name, _)| *name);
                Error::unknown("racer left", &saved.name, left).within("name").within_item("racer", index)
            })
        };
        saved.iter().enumerate().map(find).collect()
    }

    /// Takes on a `saved` game whose racers have these `indices` here. If that fails, some of its `change`s may have been
    /// made, but nothing else.
    fn resume(&mut self, saved: &SavedGame, indices: &[usize]) -> Result<(), Error> {
        self.undo_loaded_changes()?;
        self.load_changes(&saved.change, indices, &saved.track_lengths)?;
        let world = self.state.terrain.world();
        let mut racers = self.state.racers.clone();
        for (index, (saved, &found)) in saved.racer.iter().zip(indices).enumerate() {
            saved
                .load_into(&mut racers[found], &world, &self.state.rules, &mut self.scratch.plans, 1.0 / self.state.hz)
                .map_err(|error| error.within_item("racer", index))?;
        }
        let body = |(index, saved): (usize, &SavedBody)| saved.body().map_err(|error| error.within_item("prop", index));
        let bodies: Vec<Body> = saved.prop.iter().enumerate().map(body).collect::<Result<_, _>>()?;
        if let Some(index) = saved.moved_props.iter().find(|&&index| index >= bodies.len()) {
            return Err(Error::invalid(format!("no prop has the index {index}")).within("moved_props"));
        }
        let spots = self.placed(&saved.spot)?;
        self.state.ride =
            self.state.ride.resumed(&self.state.terrain.tracks, saved.time, saved.ride.as_ref(), &saved.train)?;

        for (old, new) in self.state.racers.iter().zip(&racers) {
            if new.is_ghost() != old.is_ghost() {
                self.host.reshape_vehicle(new.body_id, new.vehicle.settings(), new.is_ghost());
            }
        }
        self.state.racers = racers;
        self.state.spots = spots;
        self.state.ticks = (saved.time * self.state.hz).round() as u64;
        self.state.time_remainder = 0.0;
        for racer in &self.state.racers {
            self.host.write(racer.body_id, &racer.body);
        }
        self.load_props(&bodies, &saved.moved_props);
        self.reshape_waves();
        Ok(())
    }

    /// Gives the props their saved `bodies`. A fixed prop takes its own only if its index is among the `moved`.
    fn load_props(&mut self, bodies: &[Body], moved: &[usize]) {
        let ids = self.prop_ids().to_vec();
        let moved: BTreeSet<_> = moved.iter().map(|&index| ids[index]).collect();
        for (((body_id, prop), id), body) in self.state.props.iter().zip(&ids).zip(bodies) {
            if prop.movement != Movement::Fixed || moved.contains(id) {
                self.host.place_prop(*body_id, body);
            } else if self.state.props.moved.contains(id) {
                self.host.place_prop(*body_id, &as_added(prop));
            }
        }
        if moved != self.state.props.moved {
            Arc::make_mut(&mut self.state.props).moved = moved;
        }
    }
}

/// The body that a `prop` had when it was added.
fn as_added(prop: &Prop) -> Body {
    Body { position: prop.position, rotation: prop.rotation, ..Body::default() }
}
