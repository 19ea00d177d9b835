//! A row of CSV for each vehicle at each tick.

use std::io::{self, Write};

use serde::Serialize;
use trackbound::GForce;
use trackbound::coaster::Train;
use trackbound::fleet::Fleet;
use trackbound::race::Timing;
use trackbound::sim::{Racer, Simulation, Towed};
use trackbound::track::Network;
use trackbound::vehicle::{Body, State, Surface};

use crate::Error;

/// The columns that every file has.
const COLUMNS: &str = "time,vehicle,x,y,z,qx,qy,qz,qw,speed,distance,offset,height,g_vertical,g_lateral,g_longitudinal,\
                       state,ride_error,vx,vy,vz,throttle,brake,steer,handbrake,slip_angle,gear,rpm,wheels_down,tag";
/// How many of the last of those columns a train leaves blank, from the throttle on.
const VEHICLE_ONLY_COLUMNS: usize = 9;
/// The columns that a scene with trains has after those.
const TRAIN_COLUMNS: [&str; 3] = ["velocity", "acceleration", "track"];
/// The columns that then come for each car.
const CAR_COLUMNS: [&str; 3] = ["g_vertical", "g_lateral", "g_longitudinal"];
/// The columns that every file has after all those.
const LAP_COLUMNS: [&str; 2] = ["laps", "progress"];
/// The columns that come last, for each trailer.
const TRAILER_COLUMNS: [&str; 7] = ["x", "y", "z", "qx", "qy", "qz", "qw"];

/// The columns that hold words.
pub(super) const TEXT_COLUMNS: [&str; 3] = ["state", "tag", "track"];
/// The columns that hold a whole number in every row.
pub(super) const INDEX_COLUMNS: [&str; 1] = ["vehicle"];
/// A spreadsheet takes a cell that starts with this for text.
const TEXT_MARK: char = '\'';

/// Writes a row of CSV for each vehicle and train at each tick.
///
/// Numbers get the fewest digits that read back exactly. What a vehicle does not have, such as a place in a world with no
/// track, is left blank.
#[doc(alias = "CSV", alias = "log")]
pub struct Telemetry<W: Write> {
    writer: csv::Writer<W>,
    /// How many cars the longest train has.
    cars: usize,
    /// The most seat places that the cars of any train have.
    places: usize,
    /// Whether the cars of any train swing or spin.
    has_angles: bool,
    /// The most trailers that any vehicle had at the start.
    trailers: usize,
}

impl<W: Write> Telemetry<W> {
    /// Writes the header, with the columns that a `sim` needs.
    ///
    /// # Errors
    /// If the `writer` fails.
    pub fn new<H>(writer: W, sim: &Simulation<H>) -> Result<Self, Error> {
        let trailers = sim.racers().iter().map(|racer| racer.trailers().len()).max().unwrap_or(0);
        Self::with_header(writer, sim.ride().trains(), trailers)
    }

    /// Writes the header, with the columns that a fleet needs.
    ///
    /// # Errors
    /// If the `writer` fails.
    pub fn for_fleet(writer: W) -> Result<Self, Error> {
        Self::with_header(writer, &[], 0)
    }

    fn with_header(writer: W, trains: &[Train], trailers: usize) -> Result<Self, Error> {
        let settings = || trains.iter().map(Train::settings);
        let cars = settings().map(|train| train.cars as usize).max().unwrap_or(0);
        let places = settings().map(|train| train.seat_places.len()).max().unwrap_or(0);
        let has_angles = settings().any(|train| train.swings() || train.spins());
        let mut names: Vec<String> = COLUMNS.split(',').map(str::to_owned).collect();
        if cars > 0 {
            names.extend(TRAIN_COLUMNS.map(str::to_owned));
            names.extend((1..=cars).flat_map(|car| CAR_COLUMNS.map(|name| format!("car{car}_{name}"))));
            let seats = (1..=cars).flat_map(|car| (1..=places).map(move |place| format!("car{car}_seat{place}")));
            names.extend(seats.flat_map(|seat| CAR_COLUMNS.map(|name| format!("{seat}_{name}"))));
            names.extend((1..=cars).filter(|_| has_angles).map(|car| format!("car{car}_angle")));
        }
        names.extend(LAP_COLUMNS.map(str::to_owned));
        names.extend((1..=trailers).flat_map(|trailer| TRAILER_COLUMNS.map(|name| format!("trailer{trailer}_{name}"))));
        let writer = csv::WriterBuilder::new().has_headers(false).from_writer(writer);
        let mut telemetry = Self { writer, cars, places, has_angles, trailers };
        telemetry.write_row(names)?;
        Ok(telemetry)
    }

    /// Writes the rows for the tick that a `sim` has just run.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write<H>(&mut self, sim: &Simulation<H>) -> Result<(), Error> {
        for (index, racer) in sim.racers().iter().enumerate() {
            self.write_racer(sim.time(), index, racer, sim.tracks(), |surface| sim.tag(surface))?;
        }
        for (train, index) in sim.ride().trains().iter().zip(sim.racers().len()..) {
            self.write_train(sim.time(), index, train, sim.tracks())?;
        }
        Ok(())
    }

    /// Writes the rows for the tick that a `fleet` has just run.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_fleet(&mut self, fleet: &Fleet) -> Result<(), Error> {
        let tag = |surface: Surface| surface.track_tag(fleet.tracks());
        for (index, racer) in (0..fleet.len()).filter_map(|index| fleet.racer(index)).enumerate() {
            self.write_racer(fleet.time(), index, &racer, fleet.tracks(), tag)?;
        }
        Ok(())
    }

    /// Flushes every row, and gives the writer back.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn finish(self) -> Result<W, Error> {
        self.writer.into_inner().map_err(|error| Error::Telemetry(error.into_error()))
    }

    /// Writes a vehicle's row. `tag_of` gives the tag of a surface that it stands on.
    fn write_racer<'a>(
        &mut self,
        time: f64,
        index: usize,
        racer: &Racer,
        tracks: &'a Network,
        tag_of: impl Fn(Surface) -> Option<&'a str>,
    ) -> Result<(), Error> {
        let body = racer.body();
        let g = racer.g_force();
        let controls = racer.controls();
        let place = racer.place(tracks);
        let vehicle = racer.vehicle();
        let surfaces = || {
            let under_thrusters =
                vehicle.thrusters().filter_map(|thruster| thruster.ground).map(|(_, surface)| surface);
            vehicle.wheels().filter_map(|wheel| wheel.surface).chain(under_thrusters)
        };
        let rail = match vehicle.place() {
            Some((track, _)) if vehicle.state() == State::Grind => tracks.get(track).and_then(|track| track.rail()),
            _ => None,
        };
        let tag = rail.and_then(|rail| rail.tag.as_deref()).or_else(|| surfaces().find_map(&tag_of));
        let train_columns = if self.cars > 0 { TRAIN_COLUMNS.len() + self.car_columns() } else { 0 };
        self.write_row((
            (time, index, body.position.to_array(), body.rotation.to_array(), body.velocity.length()),
            (place.map(|at| at.distance), place.map(|at| at.offset), place.map(|at| at.height)),
            (g.vertical, g.lateral, g.longitudinal),
            (vehicle.state().name(), vehicle.ride_error(body, tracks)),
            (body.velocity.to_array(), controls.throttle, controls.brake, controls.steer, controls.handbrake),
            (vehicle.slip_angle(body).to_degrees(), vehicle.gear(), vehicle.rpm(), surfaces().count()),
            tag.map(as_text),
            vec![""; train_columns],
            (racer.timing().map(Timing::laps), racer.laps().map(|(_, laps)| laps.progress())),
            self.trailer_cells(racer.trailers()),
        ))
    }

    /// The pose of each of some `trailers`, with blanks for as many more as the file has columns for.
    fn trailer_cells(&self, trailers: &[Towed]) -> Vec<Option<f32>> {
        let pose = |body: &Body| body.position.to_array().into_iter().chain(body.rotation.to_array());
        let mut cells: Vec<_> = trailers.iter().map(Towed::body).flat_map(pose).map(Some).collect();
        cells.resize(TRAILER_COLUMNS.len() * self.trailers, None);
        cells
    }

    /// How many columns there are for cars and their seats.
    fn car_columns(&self) -> usize {
        self.cars * (CAR_COLUMNS.len() * (1 + self.places) + usize::from(self.has_angles))
    }

    fn write_train(&mut self, time: f64, index: usize, train: &Train, tracks: &Network) -> Result<(), Error> {
        let parts = |g: GForce<f64>| [g.vertical, g.lateral, g.longitudinal];
        let (id, distance) = train.place();
        let speed = train.speed();
        let (Some(frame), Some(middle), Some(track)) = (train.frame(tracks), train.middle(tracks), tracks.get(id))
        else {
            return Ok(());
        };
        let mut cars: Vec<Option<f64>> = train.cars(tracks).flat_map(|car| parts(car.g_force)).map(Some).collect();
        cars.resize(CAR_COLUMNS.len() * self.cars, None);
        let mut seats = vec![[None; 3]; self.cars * self.places];
        for rider in train.riders(tracks).filter(|rider| (rider.place as usize) < self.places) {
            if let Some(seat) = seats.get_mut(rider.car as usize * self.places + rider.place as usize) {
                *seat = parts(rider.g_force).map(Some);
            }
        }
        cars.extend(seats.into_iter().flatten());
        if self.has_angles {
            cars.extend(train.cars(tracks).map(|car| Some(car.angle.to_degrees())));
        }
        cars.resize(self.car_columns(), None);
        // A train is on its track's line, so its offset, its height and its ride error are all 0.
        self.write_row((
            (time, index, frame.position.to_array(), frame.rotation().to_array(), speed.abs()),
            (distance, 0, 0, parts(middle.g_force), "rail", 0),
            ((frame.forward * speed).to_array(), [""; VEHICLE_ONLY_COLUMNS]),
            (speed, train.acceleration(), as_text(track.name()), cars),
            (train.tally().laps, "", self.trailer_cells(&[])),
        ))
    }

    fn write_row(&mut self, row: impl Serialize) -> Result<(), Error> {
        self.writer.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(cause) => Error::Telemetry(cause),
            other => Error::Telemetry(io::Error::other(format!("{other:?}"))),
        })
    }
}

/// Whether a spreadsheet would take a `word` for a formula, or that is such a word with marks before it.
fn needs_mark(word: &str) -> bool {
    word.trim_start_matches(TEXT_MARK).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// A user's `word`, marked as text if a spreadsheet would take it for a formula.
fn as_text(word: &str) -> String {
    if needs_mark(word) { format!("{TEXT_MARK}{word}") } else { word.to_owned() }
}

/// The user's own word that a `cell` holds.
pub(super) fn unmarked(cell: &str) -> &str {
    cell.strip_prefix(TEXT_MARK).filter(|word| needs_mark(word)).unwrap_or(cell)
}
