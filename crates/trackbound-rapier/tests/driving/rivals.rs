//! Races: the grid, standings, passing, and getting going again.

use trackbound::curve::{Bezier, Knot, Spline};
use trackbound::glam::{Quat, Vec3, dvec3};
use trackbound::race::{Driver, Entrant, Gate, Grid, Route, Rules};
use trackbound::scene::{Prop, Solid, Stage};
use trackbound::sim::{Event, Input, RacerId, Simulation};
use trackbound::track::{Junction, Network, Place, Section, Track, TrackId};
use trackbound::vehicle::{Body, Controls, Scales, Settings, State};
use trackbound_rapier::RapierHost;

use crate::rig::*;
use crate::roads;

/// About 1.3 km, with bends both ways.
fn circuit() -> Track {
    let points = [
        (0, 0),
        (0, -150),
        (40, -260),
        (140, -250),
        (160, -160),
        (260, -140),
        (330, -40),
        (280, 90),
        (150, 60),
        (50, 100),
    ];
    Track::builder(&Spline::new(&points.map(|(x, z)| dvec3(x.into(), 0.0, z.into())), true).unwrap()).build().unwrap()
}

fn race(tracks: Network, rules: Rules, entrants: impl IntoIterator<Item = Entrant>, hz: f64) -> Rig {
    let stage = entrants.into_iter().fold(Stage::new(tracks).with_rules(rules), Stage::with_entrant);
    Rig { sim: Simulation::new(RapierHost::new(), stage, hz).unwrap() }
}

/// Runs, and gives the first racer's events but for its vehicle's own.
fn events(rig: &mut Rig, seconds: f64) -> Vec<Event> {
    let mut all = Vec::new();
    let is_told = |(id, event): &&(RacerId, Event)| *id == CAR && !matches!(event, Event::Vehicle(_));
    rig.watch(seconds, |rig| all.extend(rig.sim.events().iter().filter(is_told).map(|told| told.1)));
    all
}

#[test]
fn eight_wait_for_the_countdown_and_then_race_to_the_finish() {
    for (name, hz) in ["grip", "hover"].into_iter().flat_map(|name| TICK_RATES.map(|hz| (name, hz))) {
        let tracks = Network::new([circuit()]);
        let settings = preset(name);
        let grid = Grid::new([&settings]);
        let route = Route::along(TrackId(0), &tracks.tracks()[0]);
        let entrant = |slot: u8| {
            Entrant::new(settings.clone(), grid.start(&tracks, &route, 0.0, slot.into()))
                .with_skill(f32::from(slot) / 7.0)
        };
        let rules = Rules::default().with_line(0.0).with_countdown(2.0).with_laps(3);
        let mut rig = race(tracks.clone(), rules, (0..8).map(entrant), hz);
        assert_eq!(rig.sim.standings(), (0..8).map(RacerId).collect::<Vec<_>>());
        let start = rig.body().position;
        assert!(
            matches!(events(&mut rig, 2.0)[..], [Event::Start { .. }]) && rig.body().position.distance(start) < 0.01
        );

        let clock = rig.until(250.0, |rig| rig.sim.racers().iter().all(|racer| racer.finish_time().is_some()));
        let times: Vec<f64> =
            rig.sim.standings().iter().map(|id| rig.sim.racers()[id.0].finish_time().unwrap()).collect();
        assert!(times.is_sorted() && (times[7] - f64::from(clock)).abs() < 1.0 / hz, "{times:?}");
        assert!(rig.sim.standings()[0] != CAR, "{name} at {hz} Hz: nobody passed the slowest");
        assert!(rig.sim.racers().iter().all(|racer| racer.tally().respawns == 0), "{name} at {hz} Hz");
    }
}

#[test]
fn it_goes_round_one_that_has_stopped_and_waits_behind_where_there_is_no_room() {
    for (hz, width) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 12.0), (hz, 4.0)]) {
        let parked = Entrant::new(Settings::grip(), on_road(300.0, 0.0, 0.0)).with_driver(Driver::Brake);
        let driven = Entrant::new(Settings::grip(), on_road(0.0, 0.0, 30.0)).with_respawn(false);
        let mut rig =
            Rig::of([roads::line(dvec3(0.0, 0.0, -2000.0), Section::flat(width), false)], [driven, parked], hz);
        let has_passed = rig.run(20.0).place().distance > 300.0;
        assert!(has_passed == (width > 5.0) && rig.sim.racers()[1].tally().top_speed < 0.1, "{width} m at {hz} Hz");
    }
}

#[test]
fn after_a_spin_into_the_barrier_it_backs_out_and_needs_no_respawn() {
    for (hz, heading) in TICK_RATES.into_iter().flat_map(|hz| [1.4, 2.2, 3.1, -1.7].map(|heading| (hz, heading))) {
        let frame = circuit().surface(Place::new(60.0, (-3.5_f32.copysign(heading)).into(), RIDE_HEIGHT.into()));
        let start =
            free(frame.position.as_vec3(), frame.rotation().as_quat() * Quat::from_rotation_y(heading), Vec3::ZERO);
        let mut rig = Rig::of([circuit()], [Entrant::new(Settings::grip(), start)], hz);
        rig.until(20.0, |rig| rig.racer().laps().unwrap().1.travelled() > 60.0);
        assert_eq!(rig.tally().respawns, 0, "{heading} at {hz} Hz");
    }
}

#[test]
fn a_player_may_park_but_is_put_back_upside_down_after_a_fall_and_beside_whoever_is_there() {
    for hz in TICK_RATES {
        let hoop = roads::hoop(40.0, false, Section::flat(12.0), true);
        let top = (0..250).map(f64::from).min_by(|&a, &b| hoop.frame(a).up.y.total_cmp(&hoop.frame(b).up.y)).unwrap();
        let entrant = |offset| {
            Entrant::new(Settings::grip(), on_road(top, offset, 0.0)).with_driver(Driver::Brake).with_respawn(true)
        };
        let mut rig = Rig::of([hoop], [entrant(4.0), entrant(0.0)], hz);
        assert_eq!(events(&mut rig, 10.0), []);
        rig.nudge(|body| body.position.x += 30.0);
        assert!(matches!(events(&mut rig, 5.0)[..], [Event::Respawn { .. }]));
        let place = rig.place();
        let other = rig.sim.racers()[1].tally().top_speed;
        assert!(
            rig.vehicle().state() == State::Magnet
                && rig.body().up().y < -0.99
                && place.offset.abs() > 2.9
                && other < 0.1,
            "{place:?}"
        );
        rig.sim.respawn(CAR).unwrap();
        assert_eq!(rig.tally().respawns, 2);
    }
}

#[test]
fn a_branch_counts_for_the_road_that_it_leaves_out() {
    let knot = |at: &[f64; 2]| Knot::smooth(dvec3(at[0], 0.0, -at[1]), dvec3(0.0, 0.0, -20.0));
    let line = |points: &[[f64; 2]]| {
        Track::builder(&Bezier::new(&points.iter().map(knot).collect::<Vec<_>>(), false).unwrap()).build().unwrap()
    };
    let main = line(&[[0.0, 0.0], [0.0, 50.0], [0.0, 100.0], [200.0, 250.0], [0.0, 400.0], [0.0, 450.0], [0.0, 600.0]]);
    let [from, to] = [50.0, 450.0].map(|z| main.project(dvec3(0.0, 0.0, -z)).place.distance);
    let junctions =
        [Junction::new((TrackId(0), from), (TrackId(1), 0.0)), Junction::new((TrackId(1), 400.0), (TrackId(0), to))];
    let tracks = Network::new([main, line(&[[0.0, 50.0], [0.0, 450.0]])]).with_junctions(junctions).unwrap();
    for hz in TICK_RATES {
        let start = free(Vec3::new(0.0, RIDE_HEIGHT, -60.0), Quat::IDENTITY, Vec3::NEG_Z * 40.0);
        let entrant = Entrant::new(car(&[]), start)
            .with_driver(Driver::Coast)
            .with_route(Route::along(TrackId(0), &tracks.tracks()[0]));
        let mut rig = race(tracks.clone(), Rules::default(), [entrant], hz);
        let told = events(&mut rig, 14.0);
        assert!(matches!(told[..], [Event::Lap { .. }, Event::Finish { .. }]), "{told:?} at {hz} Hz");
    }
}

#[test]
fn gates_make_a_race_with_no_track() {
    for hz in TICK_RATES {
        let rules = Rules::default()
            .with_laps(1)
            .with_gates([25.0, 70.0].map(|z| Gate::new(dvec3(0.0, 0.0, -z), dvec3(0.0, 0.0, -1.0), 6.0)));
        let entrant = |(x, speed): (f32, f32)| {
            Entrant::new(car(&[]), free(Vec3::new(x, RIDE_HEIGHT, 0.0), Quat::IDENTITY, Vec3::NEG_Z * speed))
        };
        let mut rig = race(Network::default(), rules, [(0.0, 20.0), (9.0, 40.0), (4.0, 10.0)].map(entrant), hz)
            .with_prop(Prop::new(Solid::Plane, Vec3::ZERO));
        let told = events(&mut rig, 4.0);
        let [
            Event::Sector { index: 0, time: first, .. },
            Event::Sector { .. },
            Event::Lap { .. },
            Event::Finish { time, .. },
        ] = told[..]
        else {
            panic!("{told:?}")
        };
        assert!((first - 1.25).abs() < 1e-3 && (time - 3.5).abs() < 1e-3, "{told:?}");
        assert_eq!(rig.sim.standings(), [0, 2, 1].map(RacerId));
    }
}

#[test]
fn what_is_not_finite_is_refused_with_an_event_and_touches_nobody() {
    let pair = || {
        Rig::of(
            [circuit()],
            [0.0, 5.0].map(|at| Entrant::new(Settings::grip(), on_road(at, 0.0, 9.0)).with_driver(Driver::Coast)),
            60.0,
        )
    };
    let expected = pair().run(1.0).sim.hash();
    type Spoil = fn(&mut Rig, f32);
    let spoilers: [(Input, Spoil); 5] = [
        (Input::Controls, |rig, bad| _ = rig.drive(Controls::default().with_steer(bad))),
        (Input::Body, |rig, bad| rig.nudge(|body: &mut Body| body.velocity.x = bad)),
        (Input::Body, |rig, bad| rig.nudge(|body: &mut Body| body.rotation = Quat::from_xyzw(bad, 0.0, 0.0, 1.0))),
        (Input::Body, |rig, bad| rig.sim.push(CAR, Vec3::X * bad.min(1e30), Vec3::ZERO)),
        (Input::Body, |rig, bad| {
            let handle = RapierHost::handle(rig.racer().body_id());
            rig.world().bodies[handle].set_linvel(Vec3::X * bad, true);
        }),
    ];
    for ((input, spoil), bad) in
        spoilers.into_iter().flat_map(|spoiler| [f32::NAN, f32::INFINITY].map(|bad| (spoiler, bad)))
    {
        let mut rig = pair();
        spoil(rig.run(0.5), bad);
        assert_eq!((events(&mut rig, 0.5), rig.sim.hash()), (vec![Event::Refused(input)], expected), "{bad}");
    }
    let mut rig = pair();
    rig.sim.set_scales(CAR, Scales::default().with_grip(f32::NAN));
    assert_eq!((events(&mut rig, 1.0), rig.sim.hash()), (vec![Event::Refused(Input::Scales)], expected));
}

#[test]
fn a_pose_is_drawn_between_two_ticks_but_not_across_a_teleport() {
    let mut rig = Rig::new(&roads::field(), &car(&[]), on_road(100.0, 0.0, 30.0), 30.0);
    let ahead = rig.run(1.0).body().position - rig.racer().pose(0.25).0;
    assert!(ahead.abs_diff_eq(Vec3::NEG_Z * 0.75, 1e-3), "{ahead}");
    rig.sim.teleport(CAR, on_road(900.0, 0.0, 0.0)).unwrap();
    assert_eq!(rig.racer().pose(0.25).0, rig.body().position);
}
