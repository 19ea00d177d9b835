//! An engine in a program of its own, which is told the heat and then asked to run, all as numbers in plain text. It
//! times itself, so the pipe costs it nothing.

use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::course::{HZ, SPEED, spread_out};
use crate::heat::{Heat, Runner};
use crate::world::{BOX_SIZE, FIELD_SIZE};

pub struct Outside {
    child: Child,
    to: BufWriter<ChildStdin>,
    from: BufReader<ChildStdout>,
    travelled: f64,
}

impl Outside {
    pub fn new(program: &str, heat: &Heat, count: usize) -> io::Result<Self> {
        let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (to, from) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let mut to = BufWriter::new(to);
        let car = &heat.car;
        let wheel = &heat.car.wheels[0];
        let sizes = [car.inertia(), 0.5 * car.hull.size].map(|vector| vector.to_array());
        let hubs = car.wheels.iter().map(|wheel| (wheel.position - car.centre_of_mass).extend(wheel.steer));
        let start = |distance| {
            let (position, rotation, driver) = heat.start(distance);
            position.to_array().into_iter().chain(rotation.to_array()).chain([driver.point as f32])
        };
        let lists: [Vec<f32>; 11] = [
            vec![
                HZ as f32,
                SPEED,
                car.mass,
                car.engine.force,
                car.tyres.friction,
                wheel.radius,
                wheel.spring.frequency,
                wheel.spring.damping_ratio,
            ],
            sizes.concat(),
            hubs.flat_map(|hub| hub.to_array()).collect(),
            heat.mesh.positions.concat(),
            heat.mesh.triangles.as_flattened().iter().map(|&corner| corner as f32).collect(),
            heat.line.iter().flat_map(|point| point.to_array()).collect(),
            spread_out(&heat.track, count).flat_map(start).collect(),
            [[f32::from(heat.world.is_solid), FIELD_SIZE.x].as_slice(), &(0.5 * BOX_SIZE).to_array()].concat(),
            heat.scenery.plane.into_iter().collect(),
            heat.scenery.field.concat(),
            heat.scenery.boxes.iter().flat_map(|(at, turn)| at.to_array().into_iter().chain(turn.to_array())).collect(),
        ];
        for list in lists {
            writeln!(to, "{}", list.len())?;
            list.iter().try_for_each(|number| writeln!(to, "{number}"))?;
        }
        Ok(Self { child, to, from: BufReader::new(from), travelled: 0.0 })
    }

    fn ask(&mut self, ticks: u32) -> Option<(f64, f64)> {
        let mut answer = String::new();
        writeln!(self.to, "{ticks}")
            .and_then(|()| self.to.flush())
            .and_then(|()| self.from.read_line(&mut answer))
            .ok()?;
        let (time, travelled) = answer.trim().split_once(' ')?;
        time.parse().ok().zip(travelled.parse().ok())
    }
}

impl Runner for Outside {
    fn run(&mut self, ticks: u32) -> f64 {
        let time;
        (time, self.travelled) = self.ask(ticks).expect("the peer should answer with a time and a distance");
        time
    }

    fn least_travelled(&self) -> f64 {
        self.travelled
    }
}

impl Drop for Outside {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
