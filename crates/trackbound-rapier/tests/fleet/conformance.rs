//! The conformance scenes that need only one road.

use std::cell::OnceCell;

use trackbound::fleet::{Fleet, Options};
use trackbound::scene::Stage;
use trackbound::sim::Racer;
use trackbound::track::Network;
use trackbound_conformance::Bench;

struct FleetBench {
    fleet: Fleet,
    racers: Vec<OnceCell<Racer>>,
}

impl Bench for FleetBench {
    const HAS_PROPS: bool = false;

    fn new(stage: Stage, hz: f64) -> Self {
        let mut fleet = Fleet::new(stage.tracks.tracks()[0].clone(), Options::default().with_hz(hz)).unwrap();
        for entrant in &stage.entrants {
            fleet.add(entrant).unwrap();
        }
        Self { racers: vec![OnceCell::new(); fleet.len()], fleet }
    }

    fn tick(&mut self) {
        self.fleet.tick();
        self.racers.fill(OnceCell::new());
    }

    fn racer(&self, index: usize) -> &Racer {
        self.racers[index].get_or_init(|| self.fleet.racer(index).unwrap())
    }

    fn tracks(&self) -> &Network {
        self.fleet.tracks()
    }
}

trackbound_conformance::tests! { FleetBench:
    a_car_parks_on_a_slope
    a_car_holds_both_sides_of_a_loop
    a_wall_catches_a_car
    a_hovercraft_takes_a_drop_of_400_metres
    a_graze_with_no_friction_keeps_its_speed
}
