//! These scenes have a tractor and its trailer, which are two bodies of the host's.

use trackbound::glam::{Vec3, vec3};
use trackbound::race::{Cue, Script};
use trackbound::scene::{Prop, Solid};
use trackbound::sim::Racer;
use trackbound::vehicle::{Body, Settings};

use crate::trial::*;
use crate::{Bench, roads};

/// Returns the distance between a tractor's hitch and its first trailer's coupling, in metres.
fn hitch_gap(racer: &Racer) -> f32 {
    let settings = racer.vehicle().settings();
    let trailer = &settings.trailers[0];
    let at = |body: &Body, arm: Vec3| body.position + body.rotation * arm;
    let hitch = at(racer.body(), settings.hitch - settings.centre_of_mass);
    hitch.distance(at(racer.trailers()[0].body(), trailer.coupling - trailer.centre_of_mass))
}

/// Checks that a trailer on one axle swings by the angle whose sine is its length over the radius of its hitch's circle.
pub fn a_trailer_follows_its_tractor_round_a_circle<B: Bench>() {
    let mut settings = lossless_car(&[]).with_trailers(vec![Default::default()]).lossless();
    settings.engine.curve.0 = vec![[0.0, 0.2], [2.0, 0.0]];
    let length = settings.trailers[0].wheels[0].position.z - settings.trailers[0].coupling.z;
    let mut cue = Cue::at(0.0);
    cue.throttle = Some(1.0);
    cue.steer = Some(0.5);
    let mut error = Maximum::default();
    let mut gap = Maximum::default();
    for hz in TICK_RATES {
        let entrant = rolling(&settings, 2.0).with_script(Script::new(&[cue]).unwrap());
        let mut trial = Trial::<B>::new(stage_with_track(&roads::field()), [entrant], hz);
        trial.watch(12.0, |_, racer| gap.record(hitch_gap(racer), hz));
        let tractor = trial.body(0);
        let arm = tractor.rotation * (settings.hitch - settings.centre_of_mass);
        let course = tractor.velocity + tractor.angular_velocity.cross(arm);
        let swing = course.angle_between(trial.bench.racer(0).trailers()[0].body().forward());
        error.record((swing.sin() * course.length() / tractor.angular_velocity.y.abs() / length - 1.0).abs(), hz);
    }
    assert_within_limits([("share of error in the swing", error, 0.02), ("gap at the hitch, m", gap, 0.005)]);
}

/// Checks that a semi that runs into a wall at 15 m/s stays in front of it, and in one piece.
pub fn a_wall_stops_a_tractor_and_its_trailer<B: Bench>() {
    let wall = Prop::new(Solid::Box(vec3(60.0, 10.0, 1.0)), vec3(0.0, 5.0, -15.5));
    let mut past = Maximum::default();
    let mut speed = Maximum::default();
    let mut gap = Maximum::default();
    for hz in TICK_RATES {
        let mut trial =
            Trial::<B>::new(stage_with_props([ground(), wall.clone()]), [rolling(&Settings::semi(), 15.0)], hz);
        trial.watch(4.0, |_, racer| past.record(-15.0 - racer.body().position.z, hz));
        speed.record(trial.bench.racer(0).trailers()[0].body().velocity.length(), hz);
        gap.record(hitch_gap(trial.bench.racer(0)), hz);
    }
    assert_within_limits([
        ("past the wall, m", past, -2.0),
        ("speed after, m/s", speed, 3.0),
        ("gap at the hitch, m", gap, 0.005),
    ]);
}
