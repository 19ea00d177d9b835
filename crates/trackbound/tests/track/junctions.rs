//! Splits and merges, and following them.

use trackbound::glam::DVec3;
use trackbound::layout::{Layout, Piece, Site};
use trackbound::track::{AtEnd, Follower, Junction, Network, Side, Track, TrackId};

use crate::shapes::*;

const MAIN: TrackId = TrackId(0);
const LANE: TrackId = TrackId(1);

/// A straight of 500 m, and a lane that leaves it to the right at 100 m and is back at 400 m.
fn lay_by() -> Network {
    let main = straight(500.0, []);
    let site = Site::default().with_start(main.frame(100.0)).with_goal(main.frame(400.0));
    let lane = Layout::on(site, &[Piece::straight(100.0).with_shift(30.0), Piece::close(60.0)])
        .unwrap()
        .builder()
        .build()
        .unwrap();
    let junctions = [Junction::new((MAIN, 100.0), (LANE, 0.0)), Junction::new((LANE, lane.length()), (MAIN, 400.0))];
    Network::new([main, lane]).with_junctions(junctions).unwrap()
}

#[test]
fn only_the_barriers_that_stand_on_the_other_road_are_taken_away() {
    let tracks = lay_by();
    let main = &tracks.tracks()[0];
    let lane = &tracks.tracks()[1];
    let stands = |track: &Track, at: f64| [Side::Left, Side::Right].map(|side| track.barrier(at, side) > 0.0);
    assert_eq!([90.0, 130.0, 250.0, 375.0, 410.0].map(|at| stands(main, at)[1]), [true, false, true, false, true]);
    assert_eq!([30.0, 150.0].map(|at| stands(lane, at)), [[false, true], [true, true]]);
    assert!(along(main, 500).all(|at| stands(main, at)[0]) && main.zones().is_empty());
    // From anywhere on either road, a look to each side still ends at a barrier.
    for frame in [main, lane].into_iter().flat_map(|track| along(track, 997).map(|at| track.frame(at))) {
        for way in [DVec3::X, DVec3::NEG_X] {
            assert!(tracks.cast_ray(frame.position + 0.5 * frame.up, way, 30.0).is_some(), "{frame:?}");
        }
    }
}

#[test]
fn a_junction_between_tracks_that_do_not_meet_is_refused() {
    let tracks = || Network::new([straight(100.0, []), straight(100.0, [])]);
    let refusal = |junction| tracks().with_junctions([junction]).unwrap_err().to_string();
    assert_eq!(refusal(Junction::new((MAIN, 10.0), (LANE, 50.0))), "junctions[0]: the tracks are 40.0 m apart here");
    assert!(refusal(Junction::new((MAIN, 10.0), (TrackId(7), 10.0))).contains("no such track"));
}

#[test]
fn a_follower_covers_the_same_way_through_junctions_at_any_tick_rate() {
    let tracks = lay_by();
    let detour = tracks.tracks()[1].length() - 300.0;
    for hz in [0.05, 30.0, 60.0, 120.0, 240.0] {
        for takes in [true, false] {
            let mut follower = Follower::new(MAIN, 24.0);
            let go = |follower: &mut Follower| {
                (0..(20.0 * hz) as u32).for_each(|_| follower.advance_choosing(&tracks, 1.0 / hz, |_| takes))
            };
            go(&mut follower);
            assert_eq!(follower.track, MAIN);
            assert_within(follower.place.distance, 480.0 - if takes { detour } else { 0.0 }, 1e-6);
            follower.speed = -24.0;
            go(&mut follower);
            assert_within(follower.place.distance, 0.0, 1e-6);
        }
    }
}

#[test]
fn a_follower_stops_restarts_or_bounces_at_an_end_and_laps_a_circuit() {
    let tracks = Network::new([straight(100.0, []), road(&saddle(), 10.0)]);
    for (at_end, distance, speed) in
        [(AtEnd::Stop, 100.0, 10.0), (AtEnd::Restart, 30.0, 10.0), (AtEnd::Bounce, 70.0, -10.0)]
    {
        let mut follower = Follower::new(MAIN, 10.0);
        follower.at_end = at_end;
        follower.advance(&tracks, 13.0);
        assert!((follower.place.distance - distance).abs() < 1e-9 && follower.speed == speed, "{follower:?}");
    }
    let mut follower = Follower::new(LANE, -1.0);
    follower.advance(&tracks, 2.25 * tracks.tracks()[1].length());
    assert_within(follower.place.distance, 0.75 * tracks.tracks()[1].length(), 1e-9);
}

#[test]
fn an_upright_follower_ignores_the_bank() {
    let tracks = Network::new([laid(&[Piece::roll(2.0, 100.0)])]);
    let mut camera = Follower::new(MAIN, 60.0);
    camera.upright = true;
    camera.advance(&tracks, 1.0);
    assert!(camera.frame(&tracks).unwrap().up.abs_diff_eq(DVec3::Y, 1e-9));
}
