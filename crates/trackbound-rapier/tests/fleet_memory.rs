//! What a fleet asks of the allocator. It is alone in its program, so that no other test is counted.

use peak_alloc::PeakAlloc;
use trackbound::fleet::{Control, Fleet, Options, Reading};
use trackbound::race::{Driver, Entrant};
use trackbound::track::{TrackId, Zone};
use trackbound::vehicle::{Settings, Start};
use trackbound_conformance::roads;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

#[test]
fn a_vehicle_takes_under_a_kilobyte_and_a_step_takes_nothing() {
    const COUNT: usize = 1024;

    let track = roads::zoned([Zone::new(100.0, 110.0).with_boost(5.0), Zone::new(300.0, 340.0).with_gap()]);
    let mut fleet = Fleet::new(track, Options::default().with_hz(30.0).with_threads(1)).unwrap();
    let add = |fleet: &mut Fleet, index: usize| {
        let settings = Settings::preset(if index < 8 { "fast" } else { "grip" }).unwrap();
        let entrant = Entrant::new(settings, Start::at(TrackId(0), (index % 200 * 10) as f64)).with_respawn(true);
        fleet.add(&entrant.with_driver(if index.is_multiple_of(16) { Driver::Player } else { Driver::Auto })).unwrap();
    };
    for index in 0..256 {
        add(&mut fleet, index);
    }
    let before = MEMORY.current_usage();
    for index in 256..COUNT {
        add(&mut fleet, index);
    }
    let each = (MEMORY.current_usage() - before) / (COUNT - 256);
    assert!(each < 1000, "{each} bytes each");

    let levers = vec![0.8; 2 * COUNT];
    let mut seen = vec![0.0; 3 * COUNT];
    MEMORY.reset_peak_usage();
    let before = MEMORY.current_usage();
    for _ in 0..300 {
        fleet.control(&[Control::Throttle, Control::Steer], &levers).unwrap();
        fleet.tick();
        fleet.observe(&[Reading::BarrierHits, Reading::Respawns, Reading::Laps], &mut seen).unwrap();
    }
    assert_eq!(MEMORY.peak_usage(), before);
    assert!(
        (0..3).all(|column| seen.iter().skip(column).step_by(3).any(|&count| count > 0.0)),
        "a rare case was not met"
    );
}
