//! Every control and every scale does in a fleet what it does in a host.

use trackbound::race::{Driver, Entrant};
use trackbound::sim::RacerId;
use trackbound::vehicle::{Controls, Scales, Settings};
use trackbound_conformance::roads;

use crate::twins::Twins;
use crate::yard::*;

#[test]
fn a_hovercraft_strafes_leans_and_turns_by_its_air_brakes_alike() {
    let idle = Controls::default();
    for hz in TICK_RATES {
        for controls in [
            idle.with_strafe(1.0),
            idle.with_left_brake(1.0),
            idle.with_right_brake(0.5),
            idle.with_pitch(0.5).with_roll(0.5),
        ] {
            let craft = || entrant("hover", start(1000.0, 0.0, 30.0), Driver::Player);
            let mut twins = Twins::new(&roads::field(), craft(), hz);
            twins.hold(3.0, controls).agree("a hovercraft", 0.3, 0.02);
            twins.face_alike("a hovercraft", 1.0);
            let [worked, left] =
                [&twins, Twins::new(&roads::field(), craft(), hz).run(3.0)].map(|twins| twins.1.body(0).unwrap());
            let change =
                worked.position.distance(left.position) + worked.rotation.angle_between(left.rotation).to_degrees();
            assert!(change > 3.0, "{controls:?} did nothing at {hz} Hz");
        }
    }
}

#[test]
fn a_manual_gearbox_changes_by_itself_until_the_lever_is_set() {
    let mut fleet = fleet(&roads::street(), at_hz(60.0), [entrant("fast", start(10.0, 0.0, 0.0), Driver::Player)]);
    fleet.control(&EVERY_CONTROL[..1], &[1.0]).unwrap();
    fleet.run(300);
    assert!(fleet.racer(0).unwrap().vehicle().gear() > Some(1));

    fleet.reset(0, &start(10.0, 0.0, 0.0)).unwrap();
    fleet.control(&[EVERY_CONTROL[0], EVERY_CONTROL[10]], &[1.0, 0.0]).unwrap();
    fleet.run(300);
    assert_eq!(fleet.racer(0).unwrap().vehicle().gear(), Some(1));
}

#[test]
fn a_plane_takes_off_and_a_car_rises_onto_its_thrusters_alike() {
    let both = Settings::grip().with_thrusters(Settings::hover().thrusters);
    let flat_out = Controls::default().with_throttle(1.0);
    for hz in TICK_RATES {
        for (settings, controls) in
            [(Settings::plane(), flat_out.with_fly(true).with_pitch(0.3)), (both.clone(), flat_out.with_hover(true))]
        {
            let vehicle = Entrant::new(settings, start(200.0, 0.0, 40.0)).with_driver(Driver::Player);
            let mut twins = Twins::new(&roads::field(), vehicle, hz);
            let on_wheels = twins.hold(1.0, flat_out).1.body(0).unwrap().position.y;
            twins.agree("on wheels", 0.05, 0.05);
            twins.hold(2.0, controls).agree("off its wheels", 0.3, 1.0);
            assert!(twins.1.body(0).unwrap().position.y > on_wheels + 0.3, "{controls:?} at {hz} Hz");
        }
    }
}

#[test]
fn each_scale_acts_alike() {
    let plain = Scales::default();
    for (preset, hz) in ["grip", "hover"].into_iter().flat_map(|preset| TICK_RATES.map(|hz| (preset, hz))) {
        let ends = [plain, plain.with_grip(0.3), plain.with_power(0.4), plain.with_drag(8.0)].map(|scales| {
            let mut twins = Twins::new(&roads::field(), entrant(preset, start(1000.0, 0.0, 30.0), Driver::Player), hz);
            twins.0.set_scales(RacerId(0), scales);
            twins.1.set_scales(0, scales).unwrap();
            twins.play(3.0, [0.6, 0.0, 0.5, 0.0, 0.0]).agree(preset, 0.5, 0.02);
            assert_eq!(twins.1.racer(0).unwrap().vehicle().scales(), scales);
            twins.1.body(0).unwrap().position
        });
        assert!(ends[1..].iter().all(|end| end.distance(ends[0]) > 2.0), "{preset} at {hz} Hz: {ends:?}");
    }
}
