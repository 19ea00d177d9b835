//! Times the fleet's own tick under random actions, with no Python, for `steps.py`.
//!
//! It takes a track, a count of vehicles and the ticks for which an action is held. For each count of ticks on its standard
//! input, it runs those and prints the seconds that they took. Setting the controls and starting episodes are not timed.

use std::error::Error;
use std::time::{Duration, Instant};

use trackbound::fleet::Fleet;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::Overrides;
use trackbound::track::{Place, TrackId};
use trackbound::vehicle::{Settings, Start};
use trackbound_env::Options;
use trackbound_tools::{Disk, load};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [track, count, ticks_held] = arguments.as_slice() else { return Err("give a track and two counts".into()) };
    let count: usize = count.parse()?;
    let ticks_held: u64 = ticks_held.parse()?;
    let stage = load::build(&mut load::open(&Disk, track.as_ref(), None)?, &Overrides::default())?;
    let road = stage.tracks.tracks().first().ok_or("there is no track")?;

    let options = Options::default();
    let mut fleet = Fleet::new(road.clone(), options.of_fleet())?;
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..count {
        let distance = road.length() * (0.01 + 0.98 * random.f64());
        // As in the environment, a start is within the middle half of the room that the car has.
        let room = road.section(distance).width() - f64::from(Settings::grip().hull.size.x);
        let place = Place::new(distance, 0.5 * room * (random.f64() - 0.5), 0.0);
        let start = Start::OnTrack { track: TrackId(0), place, speed: options.start_speed * random.f32() };
        fleet.add(&Entrant::new(Settings::grip(), start).with_driver(Driver::Player))?;
    }

    let mut actions = vec![0.0; count * options.actions.len()];
    let mut is_done = vec![false; count];
    for line in std::io::stdin().lines() {
        let mut spent = Duration::ZERO;
        for _ in 0..line?.parse()? {
            if fleet.ticks().is_multiple_of(ticks_held) {
                actions.fill_with(|| 2.0 * random.f32() - 1.0);
                fleet.control(&options.actions, &actions)?;
            }
            let start = Instant::now();
            fleet.tick();
            spent += start.elapsed();
            fleet.done(&mut is_done)?;
            fleet.reset_where(&is_done)?;
        }
        println!("{}", spent.as_secs_f64());
    }
    Ok(())
}
