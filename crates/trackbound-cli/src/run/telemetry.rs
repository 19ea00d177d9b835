//! A row for each vehicle at each tick.

use std::io;

use trackbound::GForce;
use trackbound::sim::Racer;
use trackbound::track::Network;
use trackbound::vehicle::{State, Surface};
use trackbound_io::Output;

use super::Sim;
use crate::failure::Failure;
use crate::files;

const HEADER: &str = "time,vehicle,x,y,z,qx,qy,qz,qw,speed,distance,offset,height,g_vertical,g_lateral,g_longitudinal,\
                      state,ride_error,vx,vy,vz,throttle,brake,steer,handbrake,slip_angle,gear,rpm,wheels_down,tag";
/// A scene with trains also has these, and then the g of each car.
const OF_TRAINS: [&str; 3] = ["velocity", "acceleration", "track"];
const OF_A_CAR: [&str; 3] = ["g_vertical", "g_lateral", "g_longitudinal"];

pub struct Telemetry {
    writer: csv::Writer<Output>,
    /// The cars of the longest train.
    cars: usize,
}

impl Telemetry {
    pub fn new(output: Output, sim: &Sim) -> Result<Self, Failure> {
        Self::with_cars(
            output,
            sim.ride().trains().iter().map(|train| train.settings().cars as usize).max().unwrap_or(0),
        )
    }

    /// With columns for trains of so many `cars`.
    pub fn with_cars(output: Output, cars: usize) -> Result<Self, Failure> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(output);
        let of_cars = (1..=cars).flat_map(|car| OF_A_CAR.map(|name| format!("car{car}_{name}")));
        let names = HEADER.split(',').chain(OF_TRAINS.into_iter().filter(|_| cars > 0));
        writer.write_record(names.map(str::to_owned).chain(of_cars)).map_err(|cause| failure(&writer, cause))?;
        Ok(Self { writer, cars })
    }

    /// Numbers get the fewest digits that read back exactly. In a world with no track, a place is left blank.
    pub fn write(&mut self, sim: &Sim) -> Result<(), Failure> {
        for (index, racer) in sim.racers().iter().enumerate() {
            self.write_racer((sim.time(), index), racer, sim.tracks(), |surface| sim.tag(surface))?;
        }
        self.write_trains(sim)
    }

    pub fn write_racer<'a>(
        &mut self,
        (time, index): (f64, usize),
        racer: &Racer,
        tracks: &'a Network,
        tag: impl Fn(Surface) -> Option<&'a str>,
    ) -> Result<(), Failure> {
        let body = racer.body();
        let g = racer.g_force();
        let controls = racer.controls();
        let place = racer.place(tracks);
        let vehicle = racer.vehicle();
        let thrusters = || vehicle.thrusters().filter_map(|thruster| Some(thruster.ground?.1));
        let surfaces = || vehicle.wheels().filter_map(|wheel| wheel.surface).chain(thrusters());
        let rail =
            vehicle.place().filter(|_| vehicle.state() == State::Grind).and_then(|(id, _)| tracks.get(id)?.rail());
        let on_rail = rail.and_then(|rail| rail.tag.as_deref());
        let row = (
            (time, index, body.position.to_array(), body.rotation.to_array(), body.velocity.length()),
            (place.map(|at| at.distance), place.map(|at| at.offset), place.map(|at| at.height)),
            (g.vertical, g.lateral, g.longitudinal),
            (vehicle.state().name(), vehicle.ride_error(body, tracks)),
            (body.velocity.to_array(), controls.throttle, controls.brake, controls.steer, controls.handbrake),
            (vehicle.slip_angle(body).to_degrees(), vehicle.gear(), vehicle.rpm(), surfaces().count()),
            on_rail.or_else(|| surfaces().find_map(&tag)).map(as_text),
            vec![""; if self.cars > 0 { OF_TRAINS.len() + OF_A_CAR.len() * self.cars } else { 0 }],
        );
        self.writer.serialize(row).map_err(|cause| failure(&self.writer, cause))
    }

    fn write_trains(&mut self, sim: &Sim) -> Result<(), Failure> {
        let tracks = sim.tracks();
        let parts = |g: GForce<f64>| [g.vertical, g.lateral, g.longitudinal];
        for (train, index) in sim.ride().trains().iter().zip(sim.racers().len()..) {
            let (id, distance) = train.place();
            let speed = train.speed();
            let (Some(frame), Some(middle), Some(track)) = (train.frame(tracks), train.middle(tracks), tracks.get(id))
            else {
                continue;
            };
            let mut cars: Vec<Option<f64>> = train.cars(tracks).flat_map(|car| parts(car.g_force)).map(Some).collect();
            cars.resize(OF_A_CAR.len() * self.cars, None);
            let row = (
                (sim.time(), index, frame.position.to_array(), frame.rotation().to_array(), speed.abs()),
                (distance, 0, 0, parts(middle.g_force), "rail", 0),
                ((frame.forward * speed).to_array(), [""; 9]),
                (speed, train.acceleration(), as_text(track.name()), cars),
            );
            self.writer.serialize(row).map_err(|cause| failure(&self.writer, cause))?;
        }
        Ok(())
    }

    /// Puts the file in its place, if it is a command's only one.
    pub fn finish(self) -> Result<(), Failure> {
        files::finish([(self.into_output()?, Vec::new())])
    }

    /// The file with every row in it, which is not yet in its place.
    pub fn into_output(self) -> Result<Output, Failure> {
        self.writer.into_inner().map_err(|error| {
            let cause = io::Error::other(error.error().to_string());
            failure(&error.into_inner(), cause)
        })
    }
}

/// A user's word, marked as text if a spreadsheet would take it for a formula.
fn as_text(word: &str) -> String {
    format!("{}{word}", if word.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" })
}

fn failure(writer: &csv::Writer<Output>, cause: impl Into<io::Error>) -> Failure {
    writer.get_ref().failure(&cause.into()).into()
}
