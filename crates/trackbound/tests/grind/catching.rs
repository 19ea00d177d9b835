//! What is caught, where, and at what speed.

use trackbound::glam::{DVec3, dvec3};
use trackbound::grind::{EntrySpeed, Event, GrindSettings};
use trackbound::track::{Rail, Side, Track};

use crate::park::*;
use crate::shapes::{Helix, assert_within, straight};

/// Where a straight path first comes nearest to a rail, within reach and `seconds`: by trying every millimetre of it.
fn first_nearest(track: &Track, (from, velocity): (DVec3, DVec3), seconds: f64) -> Option<DVec3> {
    let count = (track.length() * 1e3) as u32;
    let rail = (0..=count).map(|mm| track.position(track.length() * f64::from(mm) / f64::from(count)));
    // An end is a dip if the gap is still closing there.
    let points: Vec<_> = [DVec3::splat(1e9)].into_iter().chain(rail).chain([DVec3::splat(1e9)]).collect();
    let time = |point: &DVec3| ((*point - from).dot(velocity) / velocity.length_squared()).max(0.0);
    let gap = |point: DVec3| point.distance(from + velocity * time(&point));
    let dips =
        points.windows(3).filter(|three| gap(three[1]) <= gap(three[0]).min(gap(three[2]))).map(|three| three[1]);
    dips.filter(|point| gap(*point) <= lossless().reach && time(point) < seconds)
        .min_by(|a, b| time(a).total_cmp(&time(b)))
}

/// Each pass is a straight line that is square to the gap between it and the rail, so a nearest point is known. It goes
/// by on the outside of a bend, or over or under it: on the inside, a tangent comes nearer further on. A line over a bend
/// may cross it twice, and then the other crossing is searched for.
#[test]
fn every_pass_within_reach_is_caught_at_its_nearest_point_and_no_other() {
    let rails = [
        bar(&[[3.0, 1.0, -2.0], [-20.0, 4.0, 30.0]]),
        bar(&[[0.0, -10.0, 0.0], [0.0, 10.0, 0.0]]),
        rail(&Helix { radius: 5.0, rise: 0.0, turns: 1.0 }),
        rail(&Helix { radius: 3.0, rise: 6.0, turns: 2.0 }),
        rail(&s_bend(false)),
    ];
    let reach = lossless().reach;
    let mut roll = dice(8);
    let mut worst = 0.0_f64;
    let mut counts = [0; 2];
    for (hz, track) in TICK_RATES.into_iter().flat_map(|hz| rails.iter().map(move |track| (hz, track))) {
        let mut skater = Skater::new([track.clone()], lossless(), hz);
        for pass in 0..6_100 {
            let distance = track.length() * (0.5 + 0.49 * roll());
            let frame = track.frame(distance);
            let bend = track.curvature(distance);
            let side = frame.right * roll() + frame.up * roll();
            let side = (if side.dot(bend) > 0.0 { -side } else { side }).normalize();
            let (sin, cos) = (roll() * std::f64::consts::PI).sin_cos();
            let velocity = (frame.forward * cos + frame.forward.cross(side) * sin) * (31.0 + 29.0 * roll());
            // A line that is all but parallel to a straight rail has no one nearest point.
            if sin.abs() < 1e-3 {
                continue;
            }
            let is_in_reach = pass % 6 != 0;
            let gap = reach * if is_in_reach { 0.4999 * (1.0 + roll()) } else { 1.501 + 0.5 * roll() };
            let lead = (1.0 + 0.5 * roll()) / velocity.length();
            let path = (frame.position + side * gap - velocity * lead, velocity);
            skater.launch(path.0, velocity).catch(lead + 1e-4);
            let caught = skater.events.first().map(|event| match *event {
                Event::Caught { distance, .. } => track.position(distance),
                _ => unreachable!(),
            });
            let is_elsewhere = caught.is_some_and(|point| !is_in_reach || point.distance(frame.position) > 0.02);
            let known = is_in_reach.then_some(frame.position);
            let nearest = if is_elsewhere { first_nearest(track, path, lead + 1.0 / hz) } else { known };
            let what = format_args!("{gap} m off at {distance} m, at {velocity} m/s and {hz} Hz");
            assert_eq!(caught.is_some(), nearest.is_some(), "{what}");
            worst = worst.max(caught.zip(nearest).map_or(0.0, |(caught, nearest)| caught.distance(nearest)));
            assert!(worst < 0.02, "{worst} m out, {what}");
            counts[usize::from(is_in_reach)] += 1;
        }
    }
    println!("{counts:?} passes out of reach and within it; the worst is {worst} m out");
    assert!(counts[1] >= 100_000);
}

#[test]
fn a_crossing_past_the_greatest_angle_is_not_caught() {
    for hz in TICK_RATES {
        let mut skater = Skater::new([level(10.0)], lossless().with_angle(40_f64.to_radians()), hz);
        for degrees in [0.0, 39.0, 41.0, 90.0, 139.0, 141.0, -39.0, -41.0_f64] {
            let velocity = dvec3(degrees.to_radians().cos(), -0.8, degrees.to_radians().sin()) * 10.0;
            let caught = skater.launch(DVec3::X * 5.0 - velocity * 0.2, velocity).catch(1.0);
            assert_eq!(caught.is_some(), !(40.0..140.0).contains(&degrees.abs()), "{degrees}° at {hz} Hz");
        }
    }
}

#[test]
fn a_button_is_needed_only_when_catching_is_not_automatic() {
    let mut skater = Skater::new([level(10.0)], lossless().with_automatic(false), 60.0);
    for grind in [false, true] {
        skater.rider.grind = grind;
        assert_eq!(skater.launch([1.0, 1.0, 0.0], [3.0, -4.0, 0.0]).catch(1.0).is_some(), grind);
    }
}

/// At half a degree it would come nearest 34 m on.
#[test]
fn a_rider_that_runs_alongside_is_caught_by_a_press_or_if_the_rail_would_end_first() {
    let start = dvec3(1.0, 0.0, 0.3);
    let velocity = dvec3(10.0, 0.0, -0.087);
    for hz in TICK_RATES {
        assert!(Skater::new([level(20.0)], lossless(), hz).launch(start, velocity).catch(0.05).is_some());
        let mut skater = Skater::new([level(90.0)], lossless(), hz);
        assert_eq!(skater.launch(start, velocity).catch(0.5), None);
        skater.rider.grind = true;
        assert!(skater.tick().grind.is_some());
        assert_eq!(skater.launch([88.2, 1.0, 0.0], [8.0, -4.0, 0.0]).catch(1.0), None, "an overshoot falls on");
    }
}

#[test]
fn the_first_rail_on_its_path_is_the_one_caught() {
    let rails = [1.5, 0.5, 1.0].map(|z| bar(&[[-9.0, 0.0, z], [9.0, 0.0, z]]));
    assert_eq!(Skater::new(rails, lossless(), 30.0).launch([0.0; 3], [5.0, 0.0, 59.0]).tick().story(), "catch 1");
}

#[test]
fn the_entry_speed_follows_its_rule_and_its_bounds() {
    let entry = |entry| lossless().with_entry(entry);
    let cases = [
        (entry(EntrySpeed::Whole), 13.0),
        (entry(EntrySpeed::Along), 5.0),
        (entry(EntrySpeed::Constant).with_speed(7.0), 7.0),
        (entry(EntrySpeed::Along).with_least_speed(6.0), 6.0),
        (entry(EntrySpeed::Whole).with_greatest_speed(9.0), 9.0),
        (entry(EntrySpeed::Constant).with_speed(7.0).with_greatest_speed(4.0), 4.0),
    ];
    for (hz, (settings, speed)) in TICK_RATES.into_iter().flat_map(|hz| cases.map(|case| (hz, case))) {
        let mut skater = Skater::new([level(20.0)], settings, hz);
        skater.launch([1.0, 1.2, 0.0], [5.0, -12.0, 0.0]).run(1.0);
        assert_within(skater.rider.velocity.x, speed, 1e-9);
        assert_within(skater.rider.position.x, 1.5 + 0.9 * speed, 1e-6);
    }
}

#[test]
fn a_rail_overrides_its_riders_settings() {
    let mut wide = Rail::default();
    for (key, value) in [("reach", 2.0), ("least_speed", 20.0)] {
        wide.set(key, value).unwrap();
    }
    let rails = [rail_with(&polyline(&[[0.0; 3], [50.0, 0.0, 0.0]]), wide), bar(&[[0.0, 0.0, 9.0], [50.0, 0.0, 9.0]])];
    let mut skater = Skater::new(rails, lossless(), 60.0);
    assert_within(skater.launch([1.0, 3.0, 1.9], [3.0, -4.0, 0.0]).catch(1.0).unwrap().velocity.x, 20.0, 1e-9);
    assert_eq!(skater.launch([1.0, 3.0, 7.1], [3.0, -4.0, 0.0]).catch(1.0), None);

    let refusal = |key, value: f64| Rail::default().set(key, value).unwrap_err().to_string();
    assert!(refusal("raech", 1.0).contains("reach") && refusal("reach", -1.0).contains("20"));
}

#[test]
fn the_feet_slide_onto_the_rail_without_a_jump() {
    let GrindSettings { settle_time, .. } = lossless();
    for hz in TICK_RATES {
        let mut skater = Skater::new([level(20.0)], lossless(), hz);
        let mut last = skater.launch([1.0, 0.5, 0.39], [8.0, -2.0, 0.0]).rider.position;
        skater.watch(0.25 + settle_time + 1.0 / hz, |skater| {
            let step = skater.rider.position - std::mem::replace(&mut last, skater.rider.position);
            assert!(step.z.abs() * hz <= 1.5 * 0.39 / settle_time && step.length() * hz < 9.2, "{step} at {hz} Hz");
        });
        assert_eq!((last.y, last.z), (0.0, 0.0));
    }
}

#[test]
fn a_roads_edge_and_its_barriers_top_are_rails() {
    let road = straight(100.0, []);
    let edge = |side, on_barrier| road.edge_line(side, on_barrier, 20.0..60.0).unwrap().builder().build().unwrap();
    let tracks: [Track; 3] = [road.clone(), edge(Side::Left, false), edge(Side::Right, true)];
    let mut skater = Skater::new(tracks, lossless(), 60.0);
    for (x, y, story) in [(-6.0, 0.0, "catch 1, end"), (6.0, 1.2, "catch 2, end"), (0.0, 0.0, "")] {
        skater.launch([x, y + 3.0, -26.0], [0.0, -6.0, -8.0]).run(4.0);
        assert_eq!(skater.story(), story);
        assert!(story.is_empty() || skater.rider.position.abs_diff_eq(dvec3(x, y, -65.0), 1e-4));
    }
}
