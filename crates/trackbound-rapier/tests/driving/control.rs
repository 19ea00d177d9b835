//! The game stays in charge, and a script repeats a manoeuvre.

use trackbound::glam::vec3;
use trackbound::race::{Cue, Entrant, Script};
use trackbound::track::Section;
use trackbound::vehicle::{Controls, Scales};

use crate::rig::*;
use crate::roads;

/// A car that has stood for a while on the flat, and one upside down on a magnet.
fn parked(hz: f64) -> [Rig; 2] {
    [roads::zoned([]), roads::hoop(100.0, false, Section::default(), true)].map(|track| {
        let mut rig = Rig::new(&track, &car(&[]), on_road(5.0, 0.0, 0.0), hz);
        rig.run(1.0);
        rig
    })
}

#[test]
fn a_push_gives_its_momentum() {
    for (hz, mut rig) in TICK_RATES.into_iter().flat_map(|hz| parked(hz).map(|rig| (hz, rig))) {
        let body = rig.body();
        rig.sim.push(CAR, body.forward() * 120.0, body.position);
        assert_near(rig.run(2.0).speed(), 0.1, 0.01, format_args!("the speed at {hz} Hz"));
        let body = rig.body();
        rig.sim.push(CAR, body.up() * 100.0, body.position + body.forward());
        assert_near(
            rig.body().angular_velocity.length(),
            100.0 / rig.vehicle().settings().inertia().x,
            0.01,
            "the spin",
        );
    }
}

#[test]
fn a_teleport_sticks_however_short_it_is() {
    for (hz, rig) in TICK_RATES.into_iter().flat_map(|hz| parked(hz).map(|rig| (hz, rig))) {
        let mut rig = rig.braked();
        rig.run(0.5).nudge(|body| body.position.x += 0.05);
        assert!(rig.drift_over(2.0) < 1e-3, "it was pulled back at {hz} Hz");
        rig.sim.teleport(CAR, on_road(300.0, 2.0, 40.0)).unwrap();
        assert!(rig.drive(Controls::default()).peak(1.0, Rig::ride_error) < 1e-3);
        assert_near(rig.place().distance as f32, 340.0, 0.001, "the distance");
    }
}

#[test]
fn grip_and_power_are_scaled_from_the_next_tick() {
    for (hz, mut rig) in TICK_RATES.into_iter().flat_map(|hz| parked(hz).map(|rig| (hz, rig))) {
        rig.sim.set_scales(CAR, Scales::default().with_power(0.3));
        assert_near(rig.drive(throttle(1.0)).run(1.0).speed(), 3.0, 0.005, format_args!("the speed at {hz} Hz"));
        rig.sim.set_scales(CAR, Scales::default().with_grip(0.0));
        assert_near(rig.braked().run(1.0).speed(), 3.0, 0.01, format_args!("the speed on oil at {hz} Hz"));
    }
}

#[test]
fn settings_change_in_motion() {
    for (hz, mut rig) in TICK_RATES.into_iter().flat_map(|hz| parked(hz).map(|rig| (hz, rig))) {
        rig.drive(throttle(0.5)).run(1.0);
        let mut laden = on_wheels(6).lossless().with_mass(2400.0).with_centre_of_mass(vec3(0.0, 0.5, 0.2));
        for wheel in &mut laden.wheels {
            wheel.radius = 0.4;
        }
        rig.sim.set_settings(CAR, laden).unwrap();
        assert_near(rig.run(2.0).speed(), 10.0, 0.01, format_args!("the speed at {hz} Hz"));
        assert!(
            rig.wheels_down() == 6
                && (rig.vehicle().ride_height() - 0.55).abs() < 1e-6
                && rig.ride_error().abs() < 0.005,
            "{:?} at {hz} Hz",
            rig.place()
        );
        let handle = trackbound_rapier::RapierHost::handle(rig.racer().body_id());
        assert_near(rig.world().bodies[handle].mass(), 2400.0, 1e-6, "the host's mass");
        assert!(
            rig.sim.set_settings(CAR, car(&[]).with_mass(f32::NAN)).is_err() && rig.vehicle().settings().mass == 2400.0
        );
    }
}

#[test]
fn a_script_ramps_holds_and_presses_at_any_tick_rate() {
    let mut cues = [Cue::at(0.5), Cue::at(3.0), Cue::at(3.5)];
    cues[0].throttle = Some(0.4);
    cues[0].over = Some(2.0);
    cues[1].throttle = Some(0.0);
    cues[2].jump = Some(true);
    for hz in TICK_RATES {
        let entrant = Entrant::new(car(&[]), on_road(5.0, 0.0, 0.0)).with_script(Script::new(&cues).unwrap());
        let mut rig = Rig::of([roads::zoned([])], [entrant], hz);
        assert_near(rig.run(3.4).speed(), 4.0 * 1.5, 0.002, format_args!("the speed at {hz} Hz"));
        let mut presses = 0;
        rig.watch(3.0, |rig| presses += u32::from(rig.racer().controls().jump));
        assert_eq!(presses, 1);
    }
    cues[1].at = 0.2;
    assert!(Script::new(&cues).unwrap_err().to_string().starts_with("script[1].at"));
}
