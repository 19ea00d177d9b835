//! What a fleet's step costs as its lanes, its threads, its size and its vehicles change. Each is timed in turns with
//! 4,096 `grip` cars on one thread, under the automatic driver.

mod course;
mod timing;

use peak_alloc::PeakAlloc;
use trackbound::Error;
use trackbound::fleet::{Control, Episode, Fleet, Options};
use trackbound::race::{Driver, Entrant};
use trackbound::track::{Kind, Section};
use trackbound::vehicle::Settings;

use course::{HZ, spread_out, start};
use timing::{nanoseconds, spread};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const ROUNDS: usize = 16;
/// About so many car-steps in a round.
const STEPS: usize = 600_000;

/// The controls that an agent with two actions has.
const PEDAL_AND_WHEEL: &[Control] = &[Control::Throttle, Control::Steer];
const EVERY_CONTROL: &[Control] = &[
    Control::Throttle,
    Control::Brake,
    Control::Steer,
    Control::Handbrake,
    Control::Boost,
    Control::Pitch,
    Control::Roll,
    Control::Strafe,
    Control::LeftBrake,
    Control::RightBrake,
    Control::Shift,
    Control::Jump,
    Control::Fly,
    Control::Hover,
    Control::Grind,
];

#[derive(Clone, Copy)]
struct Case {
    count: usize,
    /// The height of the road's barriers, in metres.
    barrier: f64,
    options: Options,
    /// The settings of each vehicle.
    settings: fn(usize) -> Settings,
    /// The controls that are set at random, from −1 to 1. With none, the automatic driver has the vehicles.
    random: &'static [Control],
    /// How many ticks are run at once. Random controls are held for that long.
    burst: u32,
}

impl Case {
    fn fleet(&self) -> Result<Fleet, Error> {
        let track = &course::circuit(Kind::Road, self.barrier)?;
        let mut fleet = Fleet::new(track.clone(), self.options)?;
        let driver = if self.random.is_empty() { Driver::Auto } else { Driver::Player };
        for (index, distance) in spread_out(track, self.count).enumerate() {
            fleet.add(&Entrant::new((self.settings)(index), start(distance)).with_driver(driver).with_respawn(true))?;
        }
        fleet.run(60);
        Ok(fleet)
    }

    /// The nanoseconds of a car-step. They include setting the controls and starting new episodes, but not throwing the dice.
    fn round(&self, fleet: &mut Fleet, dice: &mut fastrand::Rng) -> Result<f64, Error> {
        let bursts = (STEPS / self.count / self.burst as usize).max(1);
        let mut actions = vec![0.0; self.count * self.random.len()];
        let mut done = vec![false; self.count];
        let mut total = 0.0;
        for _ in 0..bursts {
            actions.fill_with(|| 2.0 * dice.f32() - 1.0);
            let mut outcome = Ok(());
            total += nanoseconds(|| outcome = self.burst(fleet, &actions, &mut done));
            outcome?;
        }
        Ok(total / (bursts * self.burst as usize * self.count) as f64)
    }

    fn burst(&self, fleet: &mut Fleet, actions: &[f32], done: &mut [bool]) -> Result<(), Error> {
        if !self.random.is_empty() {
            fleet.control(self.random, actions)?;
        }
        fleet.run(self.burst);
        if self.options.episode != Episode::default() {
            fleet.done(done)?;
            fleet.reset_where(done)?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let barrier = Section::default().left_barrier;
    let one = Options::default().with_hz(HZ).with_threads(1);
    let plain = Case { count: 4096, barrier, options: one, settings: |_| Settings::grip(), random: &[], burst: 1 };
    let wild = Case { random: PEDAL_AND_WHEEL, ..plain };
    let episode = Episode::default().with_seconds(10.0).with_ends_at_barrier(true).with_ends_off_road(true);
    let episodes = Case { burst: 4, options: one.with_episode(episode), ..wild };
    let cases = [
        ("8 lanes", Case { options: one.with_lanes(8), ..plain }),
        ("4 lanes", Case { options: one.with_lanes(4), ..plain }),
        ("1 lane", Case { options: one.with_lanes(1), ..plain }),
        ("2 threads, tick by tick", Case { options: one.with_threads(2), ..plain }),
        ("2 threads, 60 ticks at once", Case { options: one.with_threads(2), burst: 60, ..plain }),
        ("10,000 cars", Case { count: 10_000, ..plain }),
        ("100,000 cars", Case { count: 100_000, ..plain }),
        ("each with its own power", Case { settings: with_own_power, ..plain }),
        ("`hover`", Case { settings: |_| preset("hover"), ..plain }),
        ("`fast`, with gears and bars", Case { settings: |_| preset("fast"), ..plain }),
        ("keeping events", Case { options: one.with_events(true), ..plain }),
        ("random, on every tick", wild),
        ("random, for 4 ticks", Case { burst: 4, ..wild }),
        ("random, for 146 ticks", Case { burst: 146, ..wild }),
        ("random, for 4 ticks, episodes", episodes),
        ("random, for 4 ticks, `hover`", Case { burst: 4, settings: |_| preset("hover"), ..wild }),
        ("random, for 4 ticks, all 15", Case { burst: 4, random: EVERY_CONTROL, ..wild }),
        ("open edges, for 4 ticks, episodes", Case { barrier: 0.0, ..episodes }),
        ("open edges, for 146 ticks", Case { barrier: 0.0, burst: 146, ..wild }),
    ];
    let mut dice = fastrand::Rng::with_seed(1);
    let mut base = plain.fleet()?;
    println!(
        "With {} lanes: ns for each car-step, speed against the plain case, bytes a car, and steps taken alone",
        base.lanes()
    );
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, case) in cases.iter().filter(|case| chosen.iter().all(|word| case.0.contains(word))) {
        let before = MEMORY.current_usage();
        let mut fleet = case.fleet()?;
        let bytes = (MEMORY.current_usage() - before) / case.count;
        let alone = fleet.steps_alone();
        let ticks = fleet.ticks();
        let rounds: Vec<_> = (0..ROUNDS)
            .map(|_| Ok([plain.round(&mut base, &mut dice)?, case.round(&mut fleet, &mut dice)?]))
            .collect::<Result<_, Error>>()?;
        let alone = (fleet.steps_alone() - alone) as f64 / ((fleet.ticks() - ticks) as f64 * case.count as f64);
        let times = spread(rounds[1..].iter().map(|round| round[1]), 0);
        let ratios = spread(rounds[1..].iter().map(|round| round[0] / round[1]), 2);
        println!("{name:36}{times:24}{ratios:26}{bytes:7}{:7.1}%", 100.0 * alone);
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
