//! What a fleet's step costs as its lanes, its threads, its size and its vehicles change. Each is timed in turns with
//! 4,096 `grip` cars on one thread, under the automatic driver.

mod course;
mod timing;

use peak_alloc::PeakAlloc;
use trackbound::Error;
use trackbound::fleet::{Control, Fleet, Options};
use trackbound::race::{Driver, Entrant};
use trackbound::track::Track;
use trackbound::vehicle::Settings;

use course::{HZ, spread_out, start};
use timing::{nanoseconds, spread};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const ROUNDS: usize = 16;
/// About so many car-steps in a round.
const STEPS: usize = 600_000;

struct Case {
    count: usize,
    options: Options,
    /// The settings of each vehicle.
    settings: fn(usize) -> Settings,
    /// Whether the controls are worked at random, and how many ticks are run at once.
    is_wild: bool,
    burst: u32,
}

impl Case {
    fn fleet(&self, track: &Track) -> Result<Fleet, Error> {
        let mut fleet = Fleet::new(track.clone(), self.options)?;
        let driver = if self.is_wild { Driver::Player } else { Driver::Auto };
        for (index, distance) in spread_out(track, self.count).enumerate() {
            fleet.add(&Entrant::new((self.settings)(index), start(distance)).with_driver(driver).with_respawn(true))?;
        }
        fleet.run(60);
        Ok(fleet)
    }

    /// The nanoseconds of a car-step.
    fn round(&self, fleet: &mut Fleet) -> Result<f64, Error> {
        let dice = |index: usize| ((index as f64 + 0.37 * fleet.ticks() as f64) * 0.618_034).fract() as f32 * 2.0 - 1.0;
        fleet.control(&[Control::Throttle, Control::Steer], &(0..2 * self.count).map(dice).collect::<Vec<_>>())?;
        let bursts = (STEPS / self.count / self.burst as usize).max(1);
        Ok(nanoseconds(|| (0..bursts).for_each(|_| fleet.run(self.burst)))
            / (bursts * self.burst as usize * self.count) as f64)
    }
}

fn main() -> Result<(), Error> {
    let track = course::circuit(trackbound::track::Kind::Road)?;
    let one = Options::default().with_hz(HZ).with_threads(1);
    let plain = Case { count: 4096, options: one, settings: |_| Settings::grip(), is_wild: false, burst: 1 };
    let cases = [
        ("8 lanes", Case { options: one.with_lanes(8), ..plain }),
        ("1 lane", Case { options: one.with_lanes(1), ..plain }),
        ("2 threads, tick by tick", Case { options: one.with_threads(2), ..plain }),
        ("2 threads, 60 ticks at once", Case { options: one.with_threads(2), burst: 60, ..plain }),
        ("10,000 cars", Case { count: 10_000, ..plain }),
        ("100,000 cars", Case { count: 100_000, ..plain }),
        ("each with its own power", Case { settings: with_own_power, ..plain }),
        ("`hover`", Case { settings: |_| preset("hover"), ..plain }),
        ("`fast`, with gears and bars", Case { settings: |_| preset("fast"), ..plain }),
        ("random controls", Case { is_wild: true, ..plain }),
    ];
    let mut base = plain.fleet(&track)?;
    println!(
        "With {} lanes: ns for each car-step, speed against the plain case, bytes a car, and steps taken alone",
        base.lanes()
    );
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, case) in cases.iter().filter(|case| chosen.iter().all(|word| case.0.contains(word))) {
        let before = MEMORY.current_usage();
        let mut fleet = case.fleet(&track)?;
        let bytes = (MEMORY.current_usage() - before) / case.count;
        let alone = fleet.steps_alone();
        let ticks = fleet.ticks();
        let rounds: Vec<_> = (0..ROUNDS)
            .map(|_| Ok([plain.round(&mut base)?, case.round(&mut fleet)?]))
            .collect::<Result<_, Error>>()?;
        let alone = (fleet.steps_alone() - alone) as f64 / ((fleet.ticks() - ticks) as f64 * case.count as f64);
        let times = spread(rounds[1..].iter().map(|round| round[1]), 0);
        let ratios = spread(rounds[1..].iter().map(|round| round[0] / round[1]), 2);
        println!("{name:30}{times:24}{ratios:26}{bytes:7}{:7.1}%", 100.0 * alone);
    }
    Ok(())
}

fn preset(name: &str) -> Settings {
    Settings::preset(name).expect("it is one of the presets")
}

fn with_own_power(index: usize) -> Settings {
    let mut settings = Settings::grip();
    settings.engine.power += 10.0 * index as f32;
    settings
}
