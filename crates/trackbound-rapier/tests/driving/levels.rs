//! Vehicles on meshes and guides, and among a game's own plain colliders.

use std::f64::consts::{PI, TAU};
use std::sync::mpsc;

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use trackbound::layout::{Layout, Piece};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid, Stage, Wave};
use trackbound::sim::Simulation;
use trackbound::track::{Detail, Kind, Mark, Network, Section, Track, TrackBuilder, Zone};
use trackbound::vehicle::{Event, Settings, State};
use trackbound_rapier::rapier3d::prelude::*;
use trackbound_rapier::{Guest, RapierHost};

use crate::rig::*;
use crate::roads;

/// A circuit of 1.5 km with bends and hills, banked into its bends.
fn circuit(kind: Kind) -> Track {
    let point = |index: u8| {
        let angle = TAU * f64::from(index) / 60.0;
        let radius = 220.0 + 35.0 * (3.0 * angle).sin() + 10.0 * (5.0 * angle).cos();
        dvec3(radius * angle.cos(), 4.5 * (4.0 * angle).sin(), radius * angle.sin())
    };
    let curve = Spline::new(&(0..60).map(point).collect::<Vec<DVec3>>(), true).unwrap();
    let bank = |index: u8| {
        let [before, here, after] = [59, 0, 1].map(|on| point((index + on) % 60));
        -(here - before).normalize().cross((after - here).normalize()).y
    };
    let marks = (0..60).map(|index| Mark::at(index.into()).with_bank(bank(index)));
    Track::builder(&curve).with_kind(kind).with_marks(marks).build().unwrap()
}

/// The automatic driver's time for a lap, and its shake: the rms of the vertical acceleration about its mean over 0.2 s.
fn lap(stage: Stage, settings: &Settings, hz: f64) -> (f32, f32) {
    let entrant = Entrant::new(settings.clone(), on_road(0.0, 0.0, 0.0)).with_driver(Driver::Auto);
    let mut rig = Rig { sim: Simulation::new(RapierHost::new(), stage.with_entrant(entrant), hz).unwrap() };
    let mut felt = Vec::new();
    while rig.racer().timing().unwrap().laps() == 0 {
        assert!(rig.sim.time() < 200.0 && rig.tally().respawns == 0, "{:?} at {hz} Hz", rig.body());
        rig.sim.tick();
        felt.push(rig.racer().g_force().vertical * G);
    }
    let span = 2 * (0.1 * hz) as usize + 1;
    let squares = felt.windows(span).map(|near| (near[span / 2] - near.iter().sum::<f32>() / span as f32).powi(2));
    (rig.racer().timing().unwrap().total() as f32, (squares.sum::<f32>() / felt.len() as f32).sqrt())
}

#[test]
fn a_tracks_own_mesh_with_a_guide_laps_as_its_true_surface_does_with_no_shake() {
    let road = circuit(Kind::Road);
    let level = roads::mesh_prop(&road.mesh(Detail::Rings(road.length() as u32)).unwrap());
    let mut failures = Vec::new();
    for name in ["grip", "fast", "heavy", "hover", "maglev"] {
        for hz in TICK_RATES {
            let (true_time, true_shake) = lap(Stage::new(Network::new([road.clone()])), &preset(name), hz);
            let (time, shake) =
                lap(Stage::new(Network::new([circuit(Kind::Guide)])).with_prop(level.clone()), &preset(name), hz);
            let figures = format!("{name} at {hz} Hz: {time} s against {true_time}, {shake} m/s² against {true_shake}");
            println!("{figures}");
            if (time / true_time - 1.0).abs() > 0.01 || shake > 0.5 {
                failures.push(figures);
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// A wall of plain triangles, with none of Rapier's flags, whose face is at x = 3.
fn plain_wall() -> ColliderBuilder {
    let mesh = roads::grid_mesh(100, 2, |along, up| vec3(3.0, up as f32, 10.0 - 2.0 * along as f32));
    ColliderBuilder::trimesh(mesh.positions.into_iter().map(Vec3::from_array).collect(), mesh.triangles).unwrap()
}

fn grazing() -> trackbound::vehicle::Start {
    let yaw = Quat::from_rotation_y(-5.0_f32.to_radians());
    free(Vec3::Y * RIDE_HEIGHT, yaw, yaw * Vec3::NEG_Z * 25.0)
}

/// The wall takes the speed into it, and friction takes its share of that impulse from the speed along it.
#[test]
fn a_games_plain_trimesh_wall_is_grazed_as_a_barrier_is() {
    let settings = car(&[]);
    let (sin, cos) = 5.0_f32.to_radians().sin_cos();
    let expected = 25.0 * (cos - settings.barriers.friction * (1.0 + settings.barriers.restitution) * sin);
    for hz in TICK_RATES {
        let mut rig = Rig::off_road(&settings, grazing(), hz).with_slab(Vec3::ZERO, Quat::IDENTITY);
        rig.world().insert_collider(plain_wall(), None);
        let mut hits = Vec::new();
        rig.watch(3.0, |rig| hits.extend(rig.vehicle().events().iter().copied()));
        assert_near(rig.speed(), expected, 0.01, format_args!("the speed at {hz} Hz"));
        let [Event::BarrierHit { side: trackbound::track::Side::Right, speed, .. }] = hits[..] else {
            panic!("{hits:?}")
        };
        assert_near(speed, 25.0 * sin, 0.01, "the speed into the wall");
    }
}

#[test]
fn a_game_still_gets_rapiers_event_for_a_hull_on_a_wall() {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(500.0, 1.0, 500.0).translation(Vec3::NEG_Y), None);
    let wall = world.insert_collider(plain_wall().active_events(ActiveEvents::COLLISION_EVENTS), None);
    let stage = Stage::new(Network::default()).with_entrant(Entrant::new(car(&[]), grazing()));
    let mut guest = Guest::new(&mut world, stage).unwrap();
    let (collisions, heard) = mpsc::channel();
    let events = ChannelEventCollector::new(collisions, mpsc::channel().0, mpsc::channel().0);
    for _ in 0..120 {
        guest.tick(&mut world, |world| world.step_with_events(&(), &events)).unwrap();
    }
    assert!(heard.try_iter().any(|event| event.started() && [event.collider1(), event.collider2()].contains(&wall)));
}

#[test]
fn every_kind_of_fixed_collider_stops_a_fast_car_at_its_surface() {
    let voxels: Vec<Vec3> =
        (0..32).map(|index| vec3((index % 8) as f32 - 3.5, (index / 8) as f32 - 1.5, 0.5)).collect();
    let corners: Vec<Vec3> =
        (0..8).map(|i| vec3([-3.0, 3.0][i % 2], [-3.0, 3.0][i / 2 % 2], [-1.0, 1.0][i / 4])).collect();
    // Each reaches 1 m towards the car, at the height of its hull.
    let shapes = [
        ColliderBuilder::ball(1.0),
        ColliderBuilder::capsule_y(2.0, 1.0),
        ColliderBuilder::cylinder(2.0, 1.0),
        ColliderBuilder::round_cuboid(3.0, 3.0, 0.7, 0.3),
        ColliderBuilder::convex_hull(&corners).unwrap(),
        ColliderBuilder::compound(vec![(Pose::from_translation(Vec3::Z * 0.5), SharedShape::cuboid(3.0, 3.0, 0.5))]),
        ColliderBuilder::voxels_from_points(Vec3::ONE, &voxels),
    ];
    for (index, shape) in shapes.into_iter().enumerate() {
        for hz in TICK_RATES {
            let mut rig = Rig::on_plane(&car(&[]), 80.0, hz);
            rig.world().insert_collider(shape.clone().translation(vec3(0.0, 0.5, -21.0)), None);
            let furthest = rig.peak(0.5, |rig| rig.body().position.z.min(0.0)) + 1.8;
            assert!((19.99..20.01).contains(&furthest), "shape {index} stopped the nose at {furthest} m at {hz} Hz");
            assert_near(
                rig.body().velocity.z,
                0.2 * 80.0,
                0.05,
                format_args!("the rebound from shape {index} at {hz} Hz"),
            );
        }
    }
}

#[test]
fn a_car_that_starts_inside_the_ground_comes_out_on_top() {
    for hz in TICK_RATES {
        let start = free(Vec3::NEG_Y * 0.6, Quat::IDENTITY, Vec3::ZERO);
        let mut rig = Rig::off_road(&car(&[]), start, hz).with_slab(Vec3::ZERO, Quat::IDENTITY);
        assert_near(rig.run(4.0).body().position.y, RIDE_HEIGHT, 0.01, format_args!("the height at {hz} Hz"));
    }
}

/// A jump from a sharp lip leaves along the ramp. If the lip were rounded off, the flight would be flatter.
#[test]
fn the_lip_of_a_mesh_ramp_is_kept() {
    let slope = 15.0_f32.to_radians();
    let profile = [(0.0, 0.0), (10.0, 0.0), (30.0, 20.0 * slope.tan()), (90.0, 20.0 * slope.tan())];
    let table_top = roads::mesh_prop(&roads::grid_mesh(3, 1, |along, across| {
        vec3(12.0 * across as f32 - 6.0, profile[along].1, 5.0 - profile[along].0)
    }));
    for hz in TICK_RATES {
        let start = free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::NEG_Z * 22.0);
        let mut rig = Rig::off_road(&car(&[]), start, hz).with_prop(table_top.clone());
        rig.until(3.0, |rig| rig.body().position.z < -27.0);
        let Vec3 { y, z, .. } = rig.body().velocity;
        let flown = (-25.0 - rig.body().position.z) / -z;
        assert_near((y + G * flown).atan2(-z), slope, 0.1, format_args!("the angle of the jump at {hz} Hz"));
    }
}

/// The hull of this car bottoms out in so tight a loop. It must lose only what its climb takes.
#[test]
fn a_loop_does_not_brake_a_car_whose_hull_bottoms_out() {
    let pieces = [Piece::straight(30.0), Piece::pitch(PI, 12.0), Piece::straight(30.0)];
    let track = Layout::new(&pieces).unwrap().builder().build().unwrap();
    for hz in TICK_RATES {
        let mut rig = Rig::new(&track, &preset("fast").lossless(), on_road(5.0, 0.0, 60.0), hz);
        rig.until(3.0, |rig| rig.body().up().y < -0.99);
        let expected = (60.0 * 60.0 - 2.0 * G * rig.body().position.y).sqrt();
        assert_near(rig.speed(), expected, 0.03, format_args!("the speed at the top at {hz} Hz"));
    }
}

/// The craft starts on a crest, so it has no height that it could turn into energy.
#[test]
fn a_hovercraft_takes_no_energy_from_hills() {
    let cases = [(0.5, 12.0), (2.0, 30.0), (5.0, 50.0), (10.0, 120.0)]
        .into_iter()
        .flat_map(|hill| [10.0, 25.0, 60.0].map(|speed| (hill, speed)));
    let mut most_gain = 0.0_f32;
    for ((height, length), speed) in cases {
        let waves = vec![Wave::new(height, length, 0.0, 0.0)];
        let hills = Prop::new(Solid::Waves([30.0, 1600.0].into(), waves), Vec3::ZERO);
        for (name, hz) in ["maglev", "hover"].into_iter().flat_map(|name| TICK_RATES.map(|hz| (name, hz))) {
            let settings = preset(name).lossless();
            let crest = vec3(0.0, height as f32 + ride_height(&settings), -0.25 * length as f32);
            let start = free(crest, Quat::IDENTITY, Vec3::NEG_Z * speed);
            let mut rig = Rig::off_road(&settings, start, hz).with_prop(hills.clone());
            let energy_share =
                |rig: &Rig| (rig.speed().powi(2) + 2.0 * G * (rig.body().position.y - crest.y)) / speed.powi(2);
            let gain = rig.peak(12.0, |rig| (energy_share(rig) - 1.0).max(0.0));
            most_gain = most_gain.max(gain);
            assert!(gain < 0.01, "{name} gained {gain} on hills of {height} m, at {speed} m/s and {hz} Hz");
        }
    }
    println!("the most energy gained is a share of {most_gain}");
}

/// A straight guide, 1 m above level ground.
fn guide_over_ground(change: impl FnOnce(TrackBuilder) -> TrackBuilder) -> Stage {
    let line = Spline::new(&[DVec3::Y, dvec3(0.0, 1.0, -600.0)], false).unwrap();
    let guide = change(Track::builder(&line).with_kind(Kind::Guide).with_section(Section::flat(14.0)));
    Stage::new(Network::new([guide.build().unwrap()])).with_prop(Prop::new(Solid::Plane, Vec3::ZERO))
}

fn rig_on(stage: Stage, entrants: impl IntoIterator<Item = Entrant>, hz: f64) -> Rig {
    Rig { sim: Simulation::new(RapierHost::new(), entrants.into_iter().fold(stage, Stage::with_entrant), hz).unwrap() }
}

#[test]
fn a_guides_zones_boost_grip_and_hold_on_the_real_ground() {
    let zones = [
        Zone::new(20.0, 60.0).with_boost(10.0),
        Zone::new(100.0, 200.0).with_magnet(true),
        Zone::new(200.0, 600.0).with_grip(0.2),
    ];
    for hz in TICK_RATES {
        let entrant = Entrant::new(car(&[]), on_road(5.0, 0.0, 10.0)).with_driver(Driver::Coast);
        let mut rig = rig_on(guide_over_ground(|guide| guide.with_zones(zones.clone())), [entrant], hz);
        assert_near(rig.body().position.y, RIDE_HEIGHT, 1e-3, "the height at the start");
        rig.until(10.0, |rig| rig.place().distance > 150.0);
        assert_near(
            rig.speed(),
            (100.0_f32 + 2.0 * 10.0 * 40.0).sqrt(),
            0.02,
            format_args!("the boosted speed at {hz} Hz"),
        );
        assert_eq!(rig.vehicle().state(), State::Magnet);
        rig.until(10.0, |rig| rig.place().distance > 210.0);
        let before = rig.speed();
        let mut rig = rig.braked();
        // All four tyres slide, and the rear ones have a quarter more grip.
        let slowing = before - rig.run(1.0).speed();
        assert!((1.0..=1.25).contains(&(slowing / (0.2 * 1.5 * G))), "{slowing} m/s² at {hz} Hz");
    }
}

/// The guide claims a steep bank and full grip. The driver must go by the level ground that is really there.
#[test]
fn the_automatic_driver_plans_for_the_bank_and_the_grip_of_the_real_ground() {
    let radius = 30.0;
    let point = |index: u8| DVec3::new(radius, 0.0, 0.0).rotate_y(TAU * f64::from(index) / 24.0);
    let ring = Spline::new(&(0..24).map(point).collect::<Vec<DVec3>>(), true).unwrap();
    let guide = |bank: f64| {
        let builder = Track::builder(&ring).with_kind(Kind::Guide).with_section(Section::flat(6.0));
        Stage::new(Network::new([builder.with_marks([Mark::at(0.0).with_bank(bank)]).build().unwrap()]))
    };
    for hz in TICK_RATES {
        let lap_time = |bank: f64, grip: f32| {
            let mut ground = Prop::new(Solid::Plane, Vec3::ZERO);
            ground.grip = grip;
            lap(guide(bank).with_prop(ground), &car(&[]), hz).0
        };
        for grip in [1.0, 0.3] {
            let on_level_guide = lap_time(0.0, grip);
            for bank in [-0.5, 0.5] {
                assert_near(lap_time(bank, grip), on_level_guide, 0.02, format_args!("a lap at {hz} Hz"));
            }
        }
    }
}

#[test]
fn a_guide_has_nothing_to_hit_or_stand_on() {
    let across = Entrant::new(
        car(&[]),
        free(vec3(-20.0, RIDE_HEIGHT, -50.0), Quat::from_rotation_y(-PI as f32 / 2.0), Vec3::X * 20.0),
    );
    let mut rig = rig_on(guide_over_ground(|guide| guide), [across.with_driver(Driver::Coast)], 60.0);
    assert!(rig.peak(2.0, |rig| rig.body().velocity.distance(Vec3::X * 20.0)) < 0.01);
    assert_eq!(rig.sim.tracks().cast_ray(dvec3(0.0, 5.0, -50.0), DVec3::NEG_Y, 10.0), None);
}

#[test]
fn a_respawn_is_clear_of_fixed_and_loose_props_on_a_road_and_on_a_guide() {
    let long_box = Prop::new(Solid::Box(vec3(3.0, 3.0, 60.0)), vec3(0.0, 1.5, -110.0));
    let low_box = Prop::new(Solid::Box(vec3(3.0, 0.9, 9.0)), vec3(0.0, 0.45, -110.0));
    let loose = Prop::new(Solid::Box(Vec3::splat(1.5)), vec3(0.0, 0.75, -110.0))
        .with_movement(trackbound::scene::Movement::Free { mass: 50.0 });
    let road = Stage::new(Network::new([roads::zoned([])]));
    for stage in [road, guide_over_ground(|guide| guide)] {
        for obstacle in [&long_box, &low_box, &loose] {
            for hz in TICK_RATES {
                let beside = Entrant::new(car(&[]), on_road(110.0, 4.5, 0.0)).with_driver(Driver::Brake);
                let mut rig = rig_on(stage.clone().with_prop(obstacle.clone()), [beside], hz);
                rig.run(0.5).sim.respawn(CAR).unwrap();
                let put = rig.body().position;
                assert!(put.x.abs() > 2.4 && (put.z + 110.0).abs() < 1.0, "{put} beside {obstacle:?} at {hz} Hz");
                assert!((put.y - RIDE_HEIGHT).abs() < 1e-3 && rig.drift_over(1.0) < 1e-3, "{put} at {hz} Hz");
            }
        }
    }
}

#[test]
fn two_cars_that_respawn_on_one_tick_stand_side_by_side() {
    let track = roads::zoned([Zone::new(100.0, 160.0).with_gap()]);
    for hz in TICK_RATES {
        let falling =
            |offset| Entrant::new(car(&[]), on_road(90.0, offset, 10.0)).with_driver(Driver::Coast).with_respawn(true);
        let mut rig = Rig::of([track.clone()], [falling(-2.0), falling(2.0)], hz);
        rig.until(15.0, |rig| rig.tally().respawns == 1);
        let [first, second] = [0, 1].map(|index| rig.sim.racers()[index].body().position);
        assert_eq!(rig.sim.racers()[1].tally().respawns, 1);
        assert!(
            (first.x - second.x).abs() > 2.9 && (first.z - second.z).abs() < 0.1,
            "{first} and {second} at {hz} Hz"
        );
        assert!(rig.drift_over(1.0) < 1e-3);
    }
}

#[test]
fn rolling_drag_adds_to_the_tyres_own_rolling_friction() {
    let mut sand = Prop::new(Solid::Plane, Vec3::ZERO);
    sand.rolling_drag = 0.2;
    for hz in TICK_RATES {
        let start = free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::NEG_Z * 20.0);
        let mut rig = Rig::off_road(&car(&[("tyres.rolling_friction", 0.05)]), start, hz).with_prop(sand.clone());
        assert_near(20.0 - rig.run(2.0).speed(), 2.0 * 0.25 * G, 0.01, format_args!("the speed lost at {hz} Hz"));
    }
}
