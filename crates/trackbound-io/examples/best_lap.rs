//! Searches the `fast` car's wing, gearing and brake balance for the best lap of a track, with a fleet.
//!
//! `cargo run --release --example best_lap [FILE]` takes any file with a road in it, and by default the scene `inversion`.
//! Each round, every car drives one lap with settings of its own, and the next round is drawn round the best.

use std::error::Error;

use trackbound::fleet::{Fleet, Options, Reading};
use trackbound::race::Entrant;
use trackbound::track::{Track, TrackId};
use trackbound::vehicle::{Settings, Start};
use trackbound_io::Document;

/// What is searched, as a multiple of the preset's own value: each is between the inverse of this and this.
const KNOBS: [(&str, f32); 3] = [("downforce", 4.0), ("final drive", 1.6), ("front brakes", 2.0)];
/// The drag area that each square metre of downforce costs.
const WING_DRAG: f32 = 0.25;
const START: Start = Start::at(TrackId(0), 5.0);

/// A power of each knob's range, from −1 to 1.
type Tuning = [f32; 3];

fn multiples(tuning: Tuning) -> [f32; 3] {
    [0, 1, 2].map(|knob| KNOBS[knob].1.powf(tuning[knob]))
}

fn car(tuning: Tuning) -> Result<Settings, trackbound::Error> {
    let mut car = Settings::fast();
    let [wing, drive, front] = multiples(tuning);
    car.drag_area += WING_DRAG * car.downforce_area * (wing - 1.0);
    car.downforce_area *= wing;
    for ratio in &mut car.gears.ratios {
        *ratio *= drive;
    }
    for wheel in car.wheels.iter_mut().filter(|wheel| wheel.steer > 0.0) {
        wheel.brake *= front;
    }
    Ok(car)
}

/// The seconds of each tuning's lap. One that hits a barrier or is lost has none.
fn race(fleet: &mut Fleet, tunings: &[Tuning]) -> Result<Vec<f64>, trackbound::Error> {
    for (index, &tuning) in tunings.iter().enumerate() {
        fleet.set_settings(index, &car(tuning)?).and(fleet.reset(index, &START))?;
    }
    let mut seen = vec![[0.0; 2]; tunings.len()];
    let mut times = vec![None; tunings.len()];
    // One that averages under 5 m/s is given up.
    let deadline = fleet.time() + fleet.track().length() / 5.0;
    while times.contains(&None) && fleet.time() < deadline {
        fleet.run(30);
        fleet.observe(&[Reading::BarrierHits, Reading::Respawns], seen.as_flattened_mut())?;
        for (index, &[hits, respawns]) in seen.iter().enumerate() {
            let spoilt = (hits + respawns > 0.0).then_some(f64::INFINITY);
            times[index] = times[index].or(spoilt).or(fleet.timing(index).and_then(|timing| timing.best()));
        }
    }
    Ok(times.into_iter().map(|time| time.unwrap_or(f64::INFINITY)).collect())
}

/// The preset's own lap, and the best lap with its tuning.
fn search(track: Track, cars: usize, rounds: usize) -> Result<(f64, (f64, Tuning)), trackbound::Error> {
    let mut fleet = Fleet::new(track, Options::default())?;
    let entrant = Entrant::new(car([0.0; 3])?, START);
    (0..cars).try_for_each(|_| fleet.add(&entrant).map(drop))?;
    let mut own = None;
    let mut best = (f64::INFINITY, [0.0; 3]);
    let mut reach = 1.0;
    for round in 0..rounds {
        // Steps of unrelated sizes fill a cube evenly. The first car keeps the best so far.
        let draw = |index: usize, knob: usize| {
            let step = ((index * (round + 1)) as f32 * [2.0_f32, 3.0, 5.0][knob].sqrt() + 0.5).fract() * 2.0 - 1.0;
            (best.1[knob] + reach * step).clamp(-1.0, 1.0)
        };
        let tunings: Vec<Tuning> = (0..cars).map(|index| [0, 1, 2].map(|knob| draw(index, knob))).collect();
        let times = race(&mut fleet, &tunings)?;
        own.get_or_insert(times[0]);
        best = times.into_iter().zip(tunings).fold(best, |best, lap| if lap.0 < best.0 { lap } else { best });
        reach *= 0.5;
        println!("round {}: {:.3} s", round + 1, best.0);
    }
    Ok((own.unwrap_or(f64::INFINITY), best))
}

fn road(name: &str) -> Result<Track, Box<dyn Error>> {
    let stage = Document::built_in(name).map_or_else(|| Document::read(name), Ok)?.build()?;
    Ok(stage.tracks.tracks().first().ok_or("there is no track in that file")?.clone())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (own, (best, tuning)) = search(road(&std::env::args().nth(1).unwrap_or("inversion".into()))?, 256, 5)?;
    match (own.is_finite(), best.is_finite()) {
        (true, _) => println!(
            "the preset takes {own:.3} s, so that gains {:.3} s, or {:.1}%",
            own - best,
            100.0 * (1.0 - best / own)
        ),
        (false, true) => println!("the preset itself does no clean lap"),
        (false, false) => return Err("no car did a clean lap".into()),
    }
    for ((name, _), times) in KNOBS.iter().zip(multiples(tuning)) {
        println!("  {name}: {times:.2} times the preset's");
    }
    Ok(())
}

#[test]
fn a_short_search_beats_the_preset() {
    let (own, (best, _)) = search(road("inversion").unwrap(), 16, 4).unwrap();
    assert!(own.is_finite() && best < own, "{best} against {own}");
}
