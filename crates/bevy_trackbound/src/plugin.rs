//! The plugins, and the order of their systems.

use bevy::asset::AssetPlugin;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_transform_interpolation::prelude::{TransformEasingPlugin, TransformInterpolationPlugin};
use bevy_transform_interpolation::reset_easing_states_on_transform_change;

use crate::host::{self, HostSystems};
use crate::parts::{Cars, Chassis, Supplied, clear_with, supply_parts};
use crate::{
    GrindEvent, Trackbound, TrainEvent, VehicleEvent, asset, camera, ghost, grinder, prop, scale, scene, track, train,
    vehicle,
};

/// The stages of a tick, in order. All but the first and the last are in the physics engine's own fixed schedule, or in
/// `FixedPostUpdate` if there is no engine.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TrackboundSystems {
    /// In `FixedPreUpdate`: grinders catch and leave rails, before your controller runs.
    Grind,
    /// Tracks, vehicles and trains that are new, changed or gone are taken in. This also runs in `PostUpdate`, so that it
    /// happens while the game is paused.
    Prepare,
    /// Controls become velocities. The engine's own step comes next.
    Step,
    /// Poses that the engine pushed into a road or a barrier are corrected.
    Settle,
    /// Readouts, laps and parts are brought up to date, and events are sent.
    Publish,
    /// In `PostUpdate`: ghosts and cameras are moved, and looks are made.
    Draw,
}

/// The systems of [`TrackboundSystems::Prepare`]. As a schedule of their own, they see each change once from either place.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Upkeep;

/// The parts of a tick. Each is a schedule, so that it can also be run round a step that the game has the engine take.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TickStage {
    /// Finds how long the engine's next step will be, if it takes one.
    Pace,
    /// The systems of [`TrackboundSystems::Step`].
    Step,
    /// The systems of [`TrackboundSystems::Settle`].
    Settle,
    /// The systems of [`TrackboundSystems::Publish`].
    Publish,
}

impl TickStage {
    /// A system that runs this stage.
    fn runner(self) -> impl FnMut(&mut World) {
        move |world| world.run_schedule(self)
    }
}

/// Runs tracks, vehicles, trains and grinders, in Avian or bevy_rapier if the app has one and its feature is on. With no
/// engine, vehicles meet nothing but the tracks. Add it after Bevy's own plugins.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrackboundPlugin;

impl Plugin for TrackboundPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<TrackboundDrawPlugin>() {
            app.add_plugins(TrackboundDrawPlugin);
        }
        app.init_resource::<Trackbound>()
            .add_message::<VehicleEvent>()
            .add_message::<TrainEvent>()
            .add_message::<GrindEvent>()
            .add_observer(grinder::stop_grinding);
        let tracks = (track::bake_rails, track::lay_tracks, grinder::follow_rails, scene::spawn_scenes);
        let vehicles = (
            vehicle::remove_vehicles,
            scale::refuse_scaled,
            scale::suspend_vehicles,
            vehicle::enter_vehicles,
            vehicle::brief_drivers,
            vehicle::show_moves,
        );
        let trains = (train::remove_trains, train::enter_trains, supply_parts, train::place_trains);
        app.configure_sets(Upkeep, HostSystems::Settings.before(HostSystems::Outfit)).add_systems(
            Upkeep,
            (
                tracks.chain().before(HostSystems::Settings),
                (prop::shape_props, vehicles.chain(), trains.chain())
                    .chain()
                    .after(HostSystems::Settings)
                    .before(HostSystems::Outfit),
            ),
        );
        let stages = [TickStage::Pace, TickStage::Step, TickStage::Settle, TickStage::Publish];
        for label in stages.map(|stage| stage.intern()).into_iter().chain([Upkeep.intern()]) {
            app.edit_schedule(label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        }
        app.add_systems(PostUpdate, upkeep.in_set(TrackboundSystems::Prepare).before(TrackboundSystems::Draw));
        // The easing would otherwise undo a move that the game made since the last frame's.
        let before_ticks = (vehicle::sample_controls, reset_easing_states_on_transform_change);
        app.add_systems(RunFixedMainLoop, before_ticks.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
        app.configure_sets(
            FixedPreUpdate,
            (TrackboundSystems::Grind.run_if(is_running), HostSystems::Grinders.in_set(TrackboundSystems::Grind)),
        );
        app.add_systems(
            FixedPreUpdate,
            (
                TickStage::Pace.runner().before(TrackboundSystems::Grind),
                grinder::step_grinders.in_set(TrackboundSystems::Grind).after(HostSystems::Grinders),
            ),
        );
    }

    /// The engine's plugin may have been added after this one.
    fn finish(&self, app: &mut App) {
        use TrackboundSystems::{Prepare, Publish, Settle, Step};

        if !app.is_plugin_added::<TransformInterpolationPlugin>() {
            app.add_plugins(TransformInterpolationPlugin::default());
        }
        if !app.is_plugin_added::<TransformEasingPlugin>() {
            app.add_plugins(TransformEasingPlugin);
        }
        let schedule = host::connect(app);
        app.configure_sets(schedule, (Prepare, (Step, Settle, Publish).chain().run_if(is_running)).chain());
        app.add_systems(
            schedule,
            (
                (upkeep, TickStage::Pace.runner()).chain().in_set(Prepare),
                TickStage::Step.runner().in_set(Step),
                TickStage::Settle.runner().in_set(Settle),
                TickStage::Publish.runner().in_set(Publish),
            ),
        );
        let guides = (prop::age_props, train::guide_trains, grinder::guide_grinders);
        app.configure_sets(TickStage::Step, (HostSystems::Read, HostSystems::Begin, HostSystems::Write).chain());
        app.add_systems(
            TickStage::Step,
            (
                prop::guide_platforms.before(HostSystems::Read),
                vehicle::take_input.after(HostSystems::Read).before(HostSystems::Begin),
                guides.chain().after(HostSystems::Begin).before(HostSystems::Write),
            ),
        );
        let publish =
            (vehicle::publish_vehicles, train::publish_trains, grinder::publish_grinders, ghost::record_ghosts);
        app.add_systems(TickStage::Publish, publish.chain());
    }
}

fn upkeep(world: &mut World) {
    world.run_schedule(Upkeep);
}

fn is_running(world: Res<Trackbound>) -> bool {
    world.is_running
}

/// Only the assets, the looks, the cameras and the ghosts: all that [`Show`](crate::Show) needs to draw a simulation that runs
/// elsewhere. [`TrackboundPlugin`] includes it.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrackboundDrawPlugin;

impl Plugin for TrackboundDrawPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(AssetPlugin::default());
        }
        let unticked = supply_parts.run_if(not(resource_exists::<Trackbound>));
        app.add_plugins(asset::plugin)
            .add_observer(clear_with::<Chassis, Supplied>)
            .add_observer(clear_with::<Cars, Supplied>)
            .configure_sets(PostUpdate, TrackboundSystems::Draw.before(TransformSystems::Propagate))
            .add_systems(
                PostUpdate,
                (ghost::play_ghosts, unticked, camera::chase, camera::ride).chain().in_set(TrackboundSystems::Draw),
            );
        #[cfg(feature = "render")]
        app.add_plugins(crate::render::plugin);
    }
}
