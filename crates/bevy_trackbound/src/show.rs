//! Drawing a simulation that runs elsewhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::coaster::TrainId;
use trackbound::host::Host;
use trackbound::scene::Stage;
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::Network;

use crate::convert::ToBevy;
use crate::laps::Laps;
use crate::motion::Motion;
use crate::parts::{Cars, Chassis, TowedBy};
use crate::prop::{CurrentShape, Prop};
use crate::readout::{Readout, Readouts};
use crate::track::BakedTracks;

/// What an entity that [`Show`] has spawned stands for.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub enum Shown {
    /// All the tracks.
    Tracks,
    /// A vehicle.
    Racer(RacerId),
    /// The trailer that has this place behind a vehicle, from 0.
    Trailer(RacerId, usize),
    /// A train.
    Train(TrainId),
    /// The prop that has this place in the simulation's list.
    Prop(usize),
}

/// What a shown entity was made from.
#[derive(Component)]
pub(crate) enum Source {
    Tracks(Arc<Network>),
    Prop(trackbound::scene::Prop),
}

/// A shown entity, with what it was last made from.
type ShownData = (Entity, &'static Shown, Option<&'static Chassis>, Option<&'static Cars>, Option<&'static Source>);

/// Draws a [`Simulation`] that you run yourself: in its own host, for rollback, or from a recording. Its entities have the
/// same [`Part`](crate::Part)s, [`Readout`]s, looks and gizmos as any other, and cameras follow them.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_trackbound::prelude::*;
/// # use trackbound::sim::{Clock, Simulation};
/// # use trackbound_rapier::RapierHost;
/// #[derive(Resource)]
/// struct Game(Simulation<RapierHost>, Clock);
///
/// fn play(mut game: ResMut<Game>, time: Res<Time>, mut show: Show) {
///     for _ in 0..game.1.advance(time.delta_secs_f64()) {
///         game.0.tick();
///     }
///     show.simulation(&game.0, game.1.blend());
/// }
/// # App::new().add_plugins((MinimalPlugins, TrackboundDrawPlugin)).add_systems(Update, play);
/// ```
#[derive(SystemParam)]
pub struct Show<'w, 's> {
    commands: Commands<'w, 's>,
    shown: Query<'w, 's, ShownData>,
    readouts: Readouts<'w, 's>,
}

impl Show<'_, '_> {
    /// Spawns, moves and despawns [`Shown`] entities to match `sim`, a `blend` of the way from its tick before last to its
    /// last. Call it once a frame.
    pub fn simulation<H: Host>(&mut self, sim: &Simulation<H>, blend: f32) {
        let mut old: BTreeMap<Shown, _> = self.shown.iter().map(|data @ (_, &shown, ..)| (shown, data)).collect();
        let commands = &mut self.commands;
        let tracks = sim.shared_tracks();
        let lag = trackbound::view::lag_of(sim, blend);
        let mut find_or_spawn = |commands: &mut Commands, shown, pose: Transform| match old.remove(&shown) {
            Some((entity, _, chassis, cars, source)) => (entity, chassis, cars, source),
            None => (commands.spawn((shown, pose)).id(), None, None, None),
        };

        let (entity, .., source) = find_or_spawn(commands, Shown::Tracks, default());
        if !matches!(source, Some(Source::Tracks(old)) if Arc::ptr_eq(old, tracks)) {
            let mut stage = Stage::new((**tracks).clone());
            stage.sections = sim.ride().sections().map(|(section, track, ..)| (track, section.clone())).collect();
            commands.entity(entity).try_insert((BakedTracks(stage.into()), Source::Tracks(tracks.clone())));
        }
        for racer in sim.racers() {
            let pose = racer.pose(blend).to_bevy();
            let settings = racer.vehicle().settings();
            let (entity, chassis, ..) = find_or_spawn(commands, Shown::Racer(racer.id()), pose);
            if chassis.is_none_or(|old| old.settings != *settings || old.is_ghost != racer.is_ghost()) {
                let chassis = Chassis::of(racer);
                commands.entity(entity).try_insert((chassis, Name::new(racer.name().to_owned())));
                commands.entity(entity).try_insert_if_new((Readout::default(), Motion::default(), Laps::default()));
            }
            self.readouts.poses.set(entity, pose);
            self.readouts.show_racer(entity, racer, tracks, Some(lag));
            for (index, towed) in racer.trailers().iter().enumerate() {
                let pose = towed.pose(blend).to_bevy();
                let (trailer, chassis, ..) = find_or_spawn(commands, Shown::Trailer(racer.id(), index), pose);
                if chassis
                    .is_none_or(|old| old.settings != *towed.vehicle().settings() || old.is_ghost != racer.is_ghost())
                {
                    commands.entity(trailer).try_insert((Chassis::of_trailer(racer, towed), TowedBy(entity)));
                }
                self.readouts.poses.set(trailer, pose);
                self.readouts.show_trailer(trailer, towed);
            }
        }
        for train in sim.ride().trains() {
            let pose = train.middle(tracks).map(|middle| middle.pose.to_bevy()).unwrap_or_default();
            let (entity, _, cars, _) = find_or_spawn(commands, Shown::Train(train.id()), pose);
            let new = Cars::of(train, tracks);
            if cars != Some(&new) {
                commands.entity(entity).try_insert((new, Name::new(train.name().to_owned())));
                commands.entity(entity).try_insert_if_new((Readout::default(), Motion::default()));
            }
            self.readouts.show_train(entity, train, tracks, lag);
        }
        for (index, (body, prop)) in sim.props().iter().enumerate() {
            let Some(pose) = sim.host().read(*body).map(|body| body.advanced(-lag as f32).to_bevy()) else { continue };
            let (entity, .., source) = find_or_spawn(commands, Shown::Prop(index), pose);
            if prop.is_shifting() || !matches!(source, Some(Source::Prop(old)) if old == prop) {
                let (_, ground, _) = Prop::bundle(prop);
                commands.entity(entity).try_insert((
                    CurrentShape::of(prop, sim.time()),
                    ground,
                    Source::Prop(prop.clone()),
                ));
            }
            self.readouts.poses.set(entity, pose);
        }
        for (entity, ..) in old.into_values() {
            commands.entity(entity).try_despawn();
        }
    }
}
