//! The plugins, and the order of their systems.

use bevy::asset::AssetPlugin;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy_transform_interpolation::prelude::{TransformEasingPlugin, TransformInterpolationPlugin};
use bevy_transform_interpolation::reset_easing_states_on_transform_change;

use crate::children::despawn_children_with;
use crate::grinder::GrindEvent;
use crate::parts::{Cars, Chassis, GeneratedPart, spawn_missing_parts};
use crate::schedule::{HostSystems, PrepareSchedule, TickStage, TrackboundSystems};
use crate::train::{Train, TrainEvent};
use crate::vehicle::component::{Vehicle, VehicleEvent};
use crate::world::Trackbound;
use crate::{
    asset, camera, controls, ghost, grinder, ground, host, prop, recording, scale, scene, track, train, vehicle, world,
};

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
            .add_observer(grinder::stop_grinding)
            .add_observer(despawn_children_with::<prop::Prop, ground::LevelSurface>);
        let tracks = (track::bake_rails, track::sync_tracks, grinder::follow_rails, scene::spawn_scenes);
        let props = (prop::shape_props, ground::describe_levels, ground::apply_ground_by_name, ground::check_patterns);
        let vehicles = (
            vehicle::lifecycle::remove_vehicles,
            scale::refuse_scaled::<Vehicle>,
            scale::refuse_scaled::<Train>,
            scale::suspend_vehicles,
            (
                vehicle::trailer::unhitch_despawned,
                vehicle::lifecycle::add_and_update_vehicles,
                vehicle::trailer::update_trailers,
            )
                .chain(),
            vehicle::race::apply_drivers,
            vehicle::lifecycle::snap_moved_vehicles,
        );
        let trains = (train::remove_trains, train::add_and_update_trains, spawn_missing_parts, train::place_trains);
        app.configure_sets(PrepareSchedule, HostSystems::Settings.before(HostSystems::Bodies)).add_systems(
            PrepareSchedule,
            (
                tracks.chain().before(HostSystems::Settings),
                (props.chain(), vehicles.chain(), trains.chain(), world::discard_commands)
                    .chain()
                    .after(HostSystems::Settings)
                    .before(HostSystems::Bodies),
            ),
        );
        let stages = [TickStage::Timestep, TickStage::Step, TickStage::Settle, TickStage::Publish];
        for label in stages.map(|stage| stage.intern()).into_iter().chain([PrepareSchedule.intern()]) {
            app.edit_schedule(label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        }
        app.add_systems(PostUpdate, prepare.in_set(TrackboundSystems::Prepare).before(TrackboundSystems::Draw));
        // The easing would otherwise undo a move that the game made since the last frame's.
        let before_ticks = (controls::sample_controls, reset_easing_states_on_transform_change);
        app.add_systems(RunFixedMainLoop, before_ticks.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
        app.configure_sets(
            FixedPreUpdate,
            (TrackboundSystems::Grind.run_if(is_running), HostSystems::Grinders.in_set(TrackboundSystems::Grind)),
        );
        app.add_systems(
            FixedPreUpdate,
            (
                TickStage::Timestep.runner().before(TrackboundSystems::Grind),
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
                (prepare, TickStage::Timestep.runner()).chain().in_set(Prepare),
                TickStage::Step.runner().in_set(Step),
                TickStage::Settle.runner().in_set(Settle),
                TickStage::Publish.runner().in_set(Publish),
            ),
        );
        let kinematics = (prop::age_props, train::aim_trains, grinder::aim_grinders);
        app.configure_sets(TickStage::Step, (HostSystems::Read, HostSystems::Begin, HostSystems::Write).chain());
        app.add_systems(
            TickStage::Step,
            (
                prop::aim_platforms.before(HostSystems::Read),
                vehicle::tick::take_input.after(HostSystems::Read).before(HostSystems::Begin),
                kinematics.chain().after(HostSystems::Begin).before(HostSystems::Write),
            ),
        );
        let publish = (
            vehicle::tick::publish_vehicles,
            train::publish_trains,
            grinder::publish_grinders,
            ghost::record_ghosts,
            recording::record_tick,
        );
        app.add_systems(TickStage::Publish, publish.chain());
    }
}

fn prepare(world: &mut World) {
    world.run_schedule(PrepareSchedule);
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
        let parts_of_shown = spawn_missing_parts.run_if(not(resource_exists::<Trackbound>));
        app.add_plugins(asset::plugin)
            .add_observer(despawn_children_with::<Chassis, GeneratedPart>)
            .add_observer(despawn_children_with::<Cars, GeneratedPart>)
            .configure_sets(PostUpdate, TrackboundSystems::Draw.before(TransformSystems::Propagate))
            .add_systems(
                PostUpdate,
                (ghost::play_ghosts, parts_of_shown, camera::move_chase_cameras, camera::move_ride_cameras)
                    .chain()
                    .in_set(TrackboundSystems::Draw),
            );
        #[cfg(feature = "render")]
        app.add_plugins(crate::render::plugin);
    }
}
