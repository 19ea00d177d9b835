//! Names, zones, and crossing them.

use trackbound::layout::{Layout, Piece};
use trackbound::track::{Crossing, Network, Place, Side, Track, TrackId, Zone, ZoneWatch};

use crate::shapes::*;

/// What a watch tells along a path of (distance, offset): `+2` enters zone 2 and `-2` leaves it.
fn told(track: Track, path: &[(f64, f64)]) -> String {
    let tracks = Network::new([track]);
    let mut watch = ZoneWatch::default();
    let mut words = Vec::new();
    for &(distance, offset) in path {
        watch.advance(&tracks, Some((TrackId(0), Place::new(distance, offset, 0.0))), |crossing| match crossing {
            Crossing::Entered(zone) => words.push(format!("+{}", zone.index)),
            Crossing::Exited(zone) => words.push(format!("-{}", zone.index)),
        });
    }
    words.join(" ")
}

#[test]
fn a_name_keeps_its_zone_when_an_earlier_piece_changes() {
    for lead in [50.0, 80.0] {
        let pieces = [Piece::straight(lead), Piece::straight(40.0).with_name("pit-1"), Piece::straight(30.0)];
        let zone = Zone::new("pit-1 + 5", "pit-1.end-2.5");
        let track = Layout::new(&pieces).unwrap().builder().with_zones([zone]).build().unwrap();
        let range = track.zone_range(0).unwrap();
        assert!((range.start - lead - 5.0).abs() < 1e-9 && (range.end - lead - 37.5).abs() < 1e-9, "{range:?}");
        assert_within(track.locate("pit-1").unwrap(), lead, 1e-9);
        assert_within(track.locate("end - 1e1").unwrap(), lead + 60.0, 1e-9);
        assert!(track.locate("pit-2 + 5").unwrap_err().to_string().contains("the nearest is \"pit-1\""));
        assert!(track.locate("end + 1").is_err() && track.locate("start + nan").is_err());
    }
}

#[test]
fn the_later_zone_wins_in_what_it_says() {
    let ice = Zone::new(10.0, 50.0).with_grip(0.1).with_magnet(true).with_tag("ice");
    let grit = Zone::new(30.0, "end").with_offsets(0.0..=2.0).with_grip(0.7);
    let track = straight(100.0, [ice, grit]);
    let at = |distance, offset| {
        let conditions = track.conditions(Place::new(distance, offset, 0.0));
        (conditions.grip, conditions.magnet, conditions.tagged)
    };
    assert_eq!(
        [at(9.9, 0.0), at(10.0, 1.0), at(40.0, -1.0)],
        [(1.0, false, None), (0.1, true, Some(0)), (0.1, true, Some(0))]
    );
    assert_eq!(
        [at(40.0, 1.0), at(50.0, 1.0), at(100.0, 1.0)],
        [(0.7, true, Some(0)), (0.7, false, None), (0.7, false, None)]
    );
}

#[test]
fn barriers_go_with_a_gap_and_on_the_side_that_a_zone_reaches() {
    let open =
        Zone::new(10.0, 20.0).with_offsets(3.0..=9.0).with_barrier(Side::Left, 0.0).with_barrier(Side::Right, 3.0);
    let hole = Zone::new(50.0, 60.0).with_offsets(-1.0..=1.0).with_gap();
    let track = straight(100.0, [open, Zone::new(30.0, 40.0).with_gap(), hole]);
    let heights =
        [5.0, 15.0, 35.0, 55.0].map(|distance| [Side::Left, Side::Right].map(|side| track.barrier(distance, side)));
    assert_eq!(heights, [[1.2, 1.2], [1.2, 3.0], [0.0, 0.0], [1.2, 1.2]]);
}

#[test]
fn crossings_are_told_once_and_in_order_at_any_speed() {
    let zones = [
        Zone::new(40.0, 60.0),
        Zone::new(20.0, 20.0),
        Zone::new(50.0, 51.0),
        Zone::new(0.0, 99.0).with_offsets(4.0..=6.0),
    ];
    for step in [0.25, 1.0, 7.0, 90.0] {
        let path: Vec<_> = (0..=(90.0 / step) as u32).map(|i| (f64::from(i) * step, 0.0)).collect();
        assert_eq!(told(straight(100.0, zones.clone()), &path), "+1 -1 +0 +2 -2 -0", "in steps of {step} m");
        let back: Vec<_> = path.into_iter().rev().collect();
        assert_eq!(told(straight(100.0, zones.clone()), &back), "+0 +2 -2 -0 +1 -1", "back in steps of {step} m");
    }
    assert_eq!(told(straight(100.0, zones), &[(5.0, 0.0), (5.0, 5.0), (5.0, 5.0), (6.0, 0.0)]), "+3 -3");
}

#[test]
fn a_zone_may_run_over_the_start_of_a_circuit_or_all_the_way_round() {
    let zones = [Zone::new("end - 10", 10.0), Zone::new("start", "end"), Zone::new(0.0, 0.0)];
    let track = Track::builder(&saddle()).with_zones(zones).build().unwrap();
    let lap = track.length();
    assert_eq!(told(track.clone(), &[(lap - 20.0, 0.0), (lap - 5.0, 0.0), (5.0, 0.0), (20.0, 0.0)]), "+1 +0 +2 -2 -0");
    assert_eq!(told(track.clone(), &[(20.0, 0.0), (lap - 20.0, 0.0)]), "+1 +0 +2 -2 -0");
    assert_eq!(told(track, &[(lap - 1.0, 0.0), (0.0, 0.0), (0.0, 0.0), (1.0, 0.0)]), "+0 +1 +2 -2");
}

#[test]
fn wrong_zones_are_refused_by_number() {
    let refusal = |zones: Vec<Zone>| {
        Layout::new(&[Piece::straight(99.0)]).unwrap().builder().with_zones(zones).build().unwrap_err().to_string()
    };
    assert!(refusal(vec![Zone::new(9.0, 5.0)]).starts_with("zones[0].to: the zone ends"));
    assert!(refusal(vec![Zone::new(0.0, 5.0), Zone::new("pit", 5.0)]).starts_with("zones[1].from: there is no"));
    assert!(refusal(vec![Zone::new(0.0, 5.0).with_offsets(f64::NAN..=1.0)]).starts_with("zones[0].offsets"));
    assert!(refusal(vec![Zone::new(0.0, 5.0); 17]).contains("limit of 16 zones"));
}
