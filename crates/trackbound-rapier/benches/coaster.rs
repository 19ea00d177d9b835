//! A whole ride of an 8-car train over 1 km at 240 Hz, with the g at every seat on every tick.

mod timing;

use std::hint::black_box;

use trackbound::GRAVITY;
use trackbound::coaster::{Ride, TrainEntrant, TrainSettings};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{Drawn, Heartline, Kind, Network, TrackId};

const ROUNDS: usize = 15;

fn main() -> Result<(), trackbound::Error> {
    let pieces = [
        Piece::straight(20.0),
        Piece::pitch(-1.0, 20.0),
        Piece::straight(15.0),
        Piece::pitch(1.0, 40.0),
        Piece::hill(30.0, 150.0),
        Piece::vertical_loop(10.0),
        Piece::turn(3.0, 35.0).with_bank(1.0),
        Piece::corkscrew(1.0, 90.0, 3.0),
        Piece::hill(12.0, 120.0),
        Piece::helix(-1.0, 25.0, -8.0).with_bank(-0.9),
        Piece::hill(6.0, 105.0),
    ];
    let layout = Layout::new(&pieces)?;
    for (drawn, label) in [(Drawn::Heartline, "seats on the line"), (Drawn::Rails, "seats 1.1 m over it")] {
        let track = layout.builder().with_kind(Kind::Coaster).with_heartline(Heartline::new(1.1, drawn)).build()?;
        let length = track.length();
        let tracks = Network::new([track]);
        let mut start = Ride::new(&tracks, &[], GRAVITY)?;
        start
            .add(&tracks, TrainEntrant::new(TrainSettings::default().with_cars(8), TrackId(0), 0.0).with_speed(5.0))?;
        let mut ticks = 0;
        let times = (0..ROUNDS).map(|_| {
            let mut ride = start.clone();
            ticks = 0;
            let time = timing::nanoseconds(|| {
                while !ride.trains()[0].has_run_off() && ticks < 1_000_000 {
                    ride.tick(&tracks, 1.0 / 240.0);
                    for car in ride.trains()[0].cars(&tracks) {
                        black_box(car);
                    }
                    ticks += 1;
                }
            });
            time / 1e6
        });
        let times = timing::spread(times, 1);
        println!("{label:20} {times} ms for {length:.0} m in {ticks} ticks: median and range of {ROUNDS} rounds");
    }
    Ok(())
}
