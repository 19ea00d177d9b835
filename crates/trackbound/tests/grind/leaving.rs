//! Ends, corners, joins, branches, hops and jumps.

use trackbound::glam::{DVec3, dvec3};
use trackbound::track::Rail;

use crate::park::*;
use crate::shapes::{assert_within, spline};

#[test]
fn a_catch_just_before_the_end_is_one_catch_and_one_release() {
    for hz in TICK_RATES {
        let mut skater = Skater::new([level(10.0)], lossless().with_automatic(false), hz);
        let velocity = dvec3(0.96, -0.28, 0.0) * 12.0;
        skater.rider.grind = true;
        skater.launch(DVec3::X * 9.95 - velocity * 0.1, velocity).run(0.5);
        assert_eq!(skater.story(), "catch 0, end");
        assert!(skater.rider.velocity.abs_diff_eq(DVec3::X * 12.0, 1e-9));
    }
}

#[test]
fn a_join_in_the_middle_of_a_tick_loses_no_distance() {
    for (hz, is_reversed) in [20.0].into_iter().chain(TICK_RATES).flat_map(|hz| [(hz, false), (hz, true)]) {
        let ends = [[5.01, 0.0, 0.0], [10.01, 0.0, 0.0]];
        let second = if is_reversed { bar(&[ends[1], ends[0]]) } else { bar(&ends) };
        let mut skater = Skater::new([level(5.01), second], lossless(), hz);
        let mut last = 0.0;
        skater.launch([0.0; 3], [8.0, 0.0, 0.0]).watch(2.0, |skater| {
            assert_within(
                skater.rider.position.x - std::mem::replace(&mut last, skater.rider.position.x),
                8.0 / hz,
                1e-6,
            );
            assert_within(skater.speed(), 8.0, 1e-9);
        });
        assert_eq!(skater.story(), "catch 0, join 1, end");
    }
}

#[test]
fn catching_transferring_and_leaving_keep_the_whole_speed() {
    let rails = [
        rail(&spline(&[[0.0; 3], [10.0, 0.0, 1.0], [20.0, 0.0, 0.0]], false)),
        bar(&[[20.04, 0.0, 0.03], [30.0, 0.0, 3.0], [60.0, 0.0, 3.0]]),
        bar(&[[25.0, 0.0, 5.0], [80.0, 0.0, 5.0]]),
    ];
    let mut roll = dice(2);
    for hz in TICK_RATES {
        let mut skater = Skater::new(rails.clone(), lossless(), hz);
        for speed in [3.0, 12.0, 60.0] {
            let velocity = dvec3(1.0, -1.0 + 0.5 * roll(), roll()).normalize() * speed;
            skater.launch(dvec3(10.0, 0.1, 1.1) - velocity * 0.1, velocity);
            while skater.rider.position.x < 85.0 {
                skater.rider.hop = i8::from(skater.rider.position.x > 40.0);
                assert_within(skater.tick().speed(), speed, 1e-9 * speed);
            }
            assert_eq!(skater.story(), "catch 0, join 1, hop 2, land, end");
        }
    }
}

#[test]
fn a_gentle_corner_is_turned_and_a_sharp_one_is_flown_off() {
    for (hz, turn) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 59.0_f64), (hz, 61.0), (hz, 120.0)]) {
        let on = dvec3(turn.to_radians().cos(), 0.0, turn.to_radians().sin());
        let corners = [[0.0; 3], [5.0, 0.0, 0.0], (DVec3::X * 5.0 + on * 20.0).to_array()];
        for rails in [vec![bar(&corners)], vec![bar(&corners[..2]), bar(&corners[1..])]] {
            let mut skater = Skater::new(rails, lossless(), hz);
            let end = skater.launch([0.0; 3], [7.0, 0.0, 0.0]).run(2.0).rider.position;
            assert!(end.abs_diff_eq(DVec3::X * 5.0 + if turn < 60.0 { on } else { DVec3::X } * 9.0, 1e-6), "{end}");
            assert_eq!(skater.story() == "catch 0, corner", turn > 60.0, "{}", skater.story());
        }
    }
}

#[test]
fn steering_chooses_a_branch() {
    let branch = |z: f64| bar(&[[10.0, 0.0, 0.0], [30.0, 0.0, z]]);
    for hz in TICK_RATES {
        let mut skater = Skater::new([level(30.0), branch(-6.0), branch(6.0)], lossless(), hz);
        for (steer, story) in [(0.0, "catch 0"), (0.2, "catch 0"), (-1.0, "catch 0, join 1"), (1.0, "catch 0, join 2")]
        {
            skater.rider.steer = steer;
            assert_eq!(skater.launch([0.0; 3], [8.0, 0.0, 0.0]).run(2.0).story(), story);
        }
        skater.rider.steer = 0.0;
        assert_eq!(skater.launch([20.0, 0.0, 3.0], [-8.0, 0.0, -2.4]).run(2.0).story(), "catch 2, join 0");
    }
}

#[test]
fn a_one_way_rail_is_not_joined_against_its_way() {
    let oncoming = rail_with(&polyline(&[[20.0, 0.0, 0.0], [10.0, 0.0, 0.0]]), Rail::default().with_one_way(true));
    let mut skater = Skater::new([level(10.0), oncoming], lossless(), 60.0);
    assert_eq!(skater.launch([0.0; 3], [8.0, 0.0, 0.0]).run(3.0).story(), "catch 0, end");
}

#[test]
fn each_press_hops_to_the_next_parallel_rail_in_reach() {
    let beside = |z: f64| bar(&[[90.0, 0.0, z], [0.0, 0.0, z]]);
    let rails = [level(90.0), beside(2.5), beside(1.5), beside(-4.0), bar(&[[7.0, 0.0, -1.0], [9.0, 0.0, -3.0]])];
    for hz in TICK_RATES {
        let mut skater = Skater::new(rails.clone(), lossless(), hz);
        skater.launch([0.0; 3], [8.0, 0.0, 0.0]).run(1.0);
        let mut last = skater.rider.position;
        for (hop, z) in [(-1, 0.0), (1, 1.5), (1, 1.5), (0, 1.5), (1, 2.5), (-1, 1.5)] {
            skater.rider.hop = hop;
            skater.watch(0.5, |skater| {
                let step = skater.rider.position - std::mem::replace(&mut last, skater.rider.position);
                assert!((step.x * hz - 8.0).abs() < 1e-4 && step.length() * hz < 12.0, "{step} at {hz} Hz");
            });
            assert_within(last.z, z, 1e-9);
        }
        assert_eq!(skater.story(), "catch 0, hop 2, land, hop 1, land, hop 2, land");
    }
}

#[test]
fn a_jump_adds_to_the_speed_and_may_land_on_the_same_rail() {
    for hz in TICK_RATES {
        let mut skater = Skater::new([level(90.0)], lossless(), hz);
        skater.launch([0.0; 3], [8.0, 0.0, 0.0]).run(1.0).rider.jump = true;
        assert!(skater.tick().rider.velocity.abs_diff_eq(dvec3(8.0, lossless().jump_speed - G / hz, 0.0), 1e-9));
        for _ in 0..hz as u32 {
            skater.rider.velocity.y -= G / hz;
            skater.tick();
        }
        assert_eq!(skater.story(), "catch 0, jump, catch 0", "a held button is one jump");
    }
}

#[test]
fn the_rail_just_left_is_not_caught_until_the_rider_has_been_clear_of_it() {
    for hz in TICK_RATES {
        let mut skater = Skater::new([level(90.0)], lossless(), hz);
        skater.launch([0.0; 3], [8.0, 0.0, 0.0]).run(1.0);
        skater.grinder.release(&skater.tracks);
        assert_eq!(skater.run(1.0).story(), "catch 0, game");
        for climb in [2.0, -2.0] {
            skater.rider.velocity.y = climb;
            skater.run(0.6);
        }
        assert_eq!(skater.run(0.1).story(), "catch 0, game, catch 0");
    }
}

#[test]
fn a_jump_in_a_hop_waits_for_it_to_land() {
    for hz in TICK_RATES {
        let mut skater = Skater::new([level(90.0), bar(&[[0.0, 0.0, 2.0], [90.0, 0.0, 2.0]])], lossless(), hz);
        skater.launch([0.0; 3], [8.0, 0.0, 0.0]).run(1.0).rider.hop = 1;
        skater.run(0.1).rider.jump = true;
        let grind = skater.tick().grind.unwrap();
        assert_within(grind.hop.unwrap(), (0.1 + 1.0 / hz) / lossless().hop_time, 1e-9);
        assert!((grind.rotation() * dvec3(0.0, 1.0, -1.0)).abs_diff_eq(dvec3(1.0, 1.0, 0.0), 1e-9));
        skater.rider.jump = false;
        assert_eq!(skater.run(0.4).story(), "catch 0, hop 1, land, jump");
        assert_within(skater.rider.position.z, 2.0, 1e-9);
    }
}
