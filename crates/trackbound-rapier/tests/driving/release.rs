//! Where a magnet begins and ends, how it feels, and what breaks its hold.

use std::f32::consts::{PI, TAU};

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::layout::{Layout, Piece};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid};
use trackbound::track::{Section, Side, Track, Zone};
use trackbound::vehicle::{Body, State};

use crate::rig::*;
use crate::roads;

fn ceiling() -> Track {
    roads::magnetic(Section::default(), &[Piece::roll(PI.into(), 100.0), Piece::straight(600.0)])
}

/// How far the hull is into the road or a barrier.
fn depth(track: &Track, body: &Body) -> f64 {
    let corner = |i: usize| vec3([-0.9, 0.9][i % 2], [-0.15, 0.45][i / 2 % 2], [-1.8, 1.8][i / 4]);
    let places = (0..8).map(|i| track.project((body.position + body.rotation * corner(i)).as_dvec3()).place);
    let into = |place: trackbound::track::Place| {
        let is_low = place.height < track.barrier(place.distance, Side::of(place.offset));
        (-place.height).max(if is_low { place.offset.abs() - 6.0 } else { 0.0 })
    };
    places.map(into).fold(0.0, f64::max)
}

#[test]
fn a_magnet_zone_on_a_hill_is_entered_and_left_with_no_jolt() {
    let hill = Layout::new(&[Piece::straight(20.0), Piece::pitch(-0.6, 400.0).with_ease(40.0), Piece::straight(300.0)])
        .unwrap();
    for hz in TICK_RATES {
        let track = hill.builder().with_zones([Zone::new(100.0, 180.0).with_magnet(true)]).build().unwrap();
        let mut rig = Rig::new(&track, &car(&[]), on_road(5.0, 0.0, 30.0), hz);
        let mut states = Vec::new();
        rig.run(2.0).watch(4.5, |rig| {
            let g = rig.racer().g_force().vertical;
            let pitch = rig.body().forward().dot(track.frame(rig.place().distance).up.as_vec3());
            assert!((0.4..1.0).contains(&g) && pitch.abs() < 0.002, "{g} g and {pitch} at {:?}, {hz} Hz", rig.place());
            states.push(rig.vehicle().state());
        });
        states.dedup();
        assert_eq!(states, [State::Ground, State::Magnet, State::Ground]);
    }
}

#[test]
fn world_gravity_is_back_within_the_release_time() {
    for hz in TICK_RATES {
        let mut rig = Rig::new(&ceiling(), &car(&[("magnet.release_time", 0.5)]), on_road(690.0, 0.0, 40.0), hz);
        rig.until(1.0, |rig| rig.vehicle().state() != State::Magnet);
        assert!(
            rig.run(0.25).racer().g_force().vertical.abs() > 0.7
                && rig.run(0.3).racer().g_force().vertical.abs() < 1e-3,
            "{hz} Hz"
        );
    }
}

#[test]
fn the_magnets_gravity_loads_the_wheels_and_dip_load_sags_them() {
    let inside = roads::hoop(100.0, false, Section::default(), true);
    for (hz, share) in TICK_RATES.into_iter().zip([0.2, 0.12, 0.07, 0.04]) {
        let mut rig =
            Rig::new(&inside, &car(&[("magnet.gravity", 25.0), ("magnet.dip_load", 0.5)]), on_road(0.0, 0.0, 40.0), hz);
        let felt = 0.5 * 40.0 * 40.0 / (100.0 - RIDE_HEIGHT);
        assert_near(
            rig.run(3.0).vehicle().wheels().map(|wheel| wheel.load).sum(),
            1200.0 * (25.0 + felt),
            0.01,
            "the load",
        );
        assert_near(-rig.ride_error(), felt / (TAU * 2.0).powi(2), share, format_args!("the sag at {hz} Hz"));
    }
}

/// Under a loop, the magnet must supply v²/r and the weight too.
#[test]
fn a_magnet_lets_go_past_its_greatest_pull() {
    let outside = roads::hoop(50.0, true, Section::default(), true);
    let limit = ((60.0 - G) * (50.0 + RIDE_HEIGHT)).sqrt();
    for hz in TICK_RATES {
        for (share, state) in [(0.98, State::Magnet), (1.02, State::Air)] {
            let mut rig =
                Rig::new(&outside, &car(&[("magnet.greatest_pull", 60.0)]), on_road(0.0, 0.0, share * limit), hz);
            assert_eq!(rig.run(4.5).vehicle().state(), state, "{share} of the limit at {hz} Hz");
        }
    }
}

#[test]
fn a_hard_enough_blow_knocks_a_car_off_whatever_gives_it() {
    for hz in TICK_RATES {
        for (blow, falls) in [(7.0, false), (14.0, true)] {
            let rig = || {
                Rig::new(
                    &ceiling(),
                    &car(&[("magnet.knock_off", 10.0), ("tyres.friction", 0.0)]),
                    on_road(300.0, 0.0, 0.0),
                    hz,
                )
            };
            let mut pushed = rig();
            let mut rammed = rig();
            let mut walled = rig();
            let body = pushed.run(0.1).body();
            pushed.sim.push(CAR, body.forward() * 1200.0 * blow, body.position);
            rammed
                .sim
                .add_racer(Entrant::new(car(&[]), on_road(290.0, 0.0, 2.0 * blow)).with_driver(Driver::Coast))
                .unwrap();
            walled.sim.teleport(CAR, free(body.position, body.rotation, Vec3::X * blow / 1.2)).unwrap();
            for (index, rig) in [pushed, rammed, walled].iter_mut().enumerate() {
                assert_eq!(rig.run(3.0).body().position.y < -5.0, falls, "way {index}, {blow} m/s at {hz} Hz");
            }
        }
    }
}

#[test]
fn a_barrier_kicks_upwards_with_no_gain_in_energy() {
    let settings = car(&[("barriers.kick", 0.5), ("tyres.friction", 0.0)]);
    for hz in TICK_RATES {
        let mut rig =
            Rig::new(&roads::street(), &settings, free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::X * 8.0), hz);
        assert_near(
            rig.peak(1.5, |rig| rig.body().position.y - RIDE_HEIGHT),
            4.0 * 4.0 / (2.0 * G),
            0.02,
            format_args!("the height at {hz} Hz"),
        );
        assert!(rig.tally().top_speed <= 8.001);
    }
}

#[test]
fn cars_that_collide_upside_down_stay_on_and_out_of_the_road_and_the_barriers() {
    let track = ceiling();
    for hz in TICK_RATES {
        // Head on; askew; and a squeeze of one car into the barrier by another.
        for (offsets, gap, speeds) in
            [([0.0, 0.0], 30.0, [30.0, -30.0]), ([4.0, 5.0], 30.0, [30.0, -30.0]), ([3.9, 5.0], 12.0, [60.0, 0.0])]
        {
            let entrant = |i: usize| {
                Entrant::new(car(&[]), on_road(300.0 + gap * i as f64, offsets[i], speeds[i]))
                    .with_driver(Driver::Coast)
            };
            let mut rig = Rig::of([track.clone()], [entrant(0), entrant(1)], hz);
            rig.watch(3.0, |rig| {
                for racer in rig.sim.racers() {
                    assert!(
                        racer.vehicle().state() == State::Magnet && depth(&track, racer.body()) < 0.05,
                        "{offsets:?} at {hz} Hz: {}",
                        depth(&track, racer.body())
                    );
                }
            });
            assert!(rig.tally().peak_g > 20.0, "they missed");
        }
    }
}

#[test]
fn a_car_that_is_rammed_against_a_barrier_or_hits_a_block_is_never_left_inside() {
    let track = roads::street();
    for (hz, speed) in TICK_RATES.into_iter().flat_map(|hz| [20.0, 60.0].map(|speed| (hz, speed))) {
        let side = Quat::from_rotation_y(-0.5 * PI);
        let rammer = Entrant::new(car(&[]), free(vec3(-3.0, RIDE_HEIGHT, 0.0), side, Vec3::X * speed))
            .with_driver(Driver::Coast);
        let mut squeezed = Rig::new(&track, &car(&[]), on_road(1000.0, 5.05, 0.0), hz);
        squeezed.sim.add_racer(rammer).unwrap();
        let block = Prop::new(Solid::Box(vec3(4.0, 1.0, 2.0)), vec3(0.0, 1.15, -20.0));
        for mut rig in [squeezed, Rig::new(&track, &car(&[]), on_road(1000.0, 0.0, speed), hz).with_prop(block)] {
            let deepest = rig.peak(2.0, |rig| depth(&track, &rig.body()) as f32);
            assert!(
                deepest < 0.05 && rig.tally().peak_g > 3.0,
                "{deepest} m at {speed} m/s and {hz} Hz: {:?}",
                rig.tally()
            );
        }
    }
}
