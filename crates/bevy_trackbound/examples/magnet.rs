//! A magnetic road from a Bevy curve, in bevy_rapier. The computer drives it upside down, with gizmos on.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_rapier3d::prelude::{NoUserData, RapierPhysicsPlugin};
use bevy_trackbound::prelude::*;
use bevy_trackbound::trackbound::track::Mark;

fn main() -> AppExit {
    let rapier = RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule();
    App::new()
        .add_plugins((DefaultPlugins, rapier, TrackboundPlugin, TrackboundGizmosPlugin))
        .add_systems(Startup, setup)
        .add_observer(|event: On<VehicleEvent>| info!("{:?}", event.kind))
        .run()
}

fn setup(mut commands: Commands, mut tracks: ResMut<Assets<TrackAsset>>) -> Result {
    // A trefoil knot, on which the road rolls right over twice.
    let knot = FunctionCurve::new(Interval::new(0.0, TAU)?, |t| {
        vec3(t.sin() + 2.0 * (2.0 * t).sin(), -0.8 * (3.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos()) * 40.0
    });
    let roll = [(5.0, 0.0), (45.0, 360.0), (55.0, 360.0), (95.0, 0.0)];
    let marks = roll.map(|(sample, degrees)| Mark::at(sample).with_bank(f64::to_radians(degrees)));
    let track = TrackAsset::from_curve(&knot, 101, |road| road.with_magnet(true).with_marks(marks))?;

    commands.spawn(Track(tracks.add(track)));
    commands.spawn((Vehicle::default(), OnTrack::at(0.0), AutoDriver::default()));
    commands.spawn((Camera3d::default(), ChaseCamera::default(), AmbientLight { brightness: 1500.0, ..default() }));
    commands.spawn((DirectionalLight::default(), Transform::default().looking_to(vec3(1., -2., 1.), Dir3::Y)));
    Ok(())
}
