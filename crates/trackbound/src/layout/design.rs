//! Solves force-designed pieces for one seat of a whole train: lay, ride, and lay again until the two agree.

use glam::DVec3;

use super::trace::{Node, STALL_SPEED, SpeedProfile};
use super::{Layout, Piece, Site};
use crate::coaster::{Device, Ride, RideSection, TrainEntrant, TrainId, TrainSettings};
use crate::error::{Allowed, at_most};
use crate::track::{Anchor, Kind, Network, Track, TrackId};
use crate::{Error, GRAVITY, STANDARD};

/// A design has converged only once the ride is within this many g of what was laid for.
const FORCE_TOLERANCE: f64 = 1e-3;
/// A design has converged only once the ride's speed squared is within this share of what was laid for.
const SPEED_TOLERANCE: f64 = 2e-3;
/// A draft that is within this many times those tolerances is likely to converge in one more round.
const NEARLY: f64 = 10.0;
/// Solving gives up after this many rounds with every piece laid.
const MAX_ROUNDS: usize = 40;
/// The tick of the design ride, in seconds.
const TICK: f64 = 1.0 / 120.0;
/// The longest that the design ride runs, in seconds.
const MAX_RIDE_TIME: f64 = 1800.0;
/// The most work that solving may take, counted in spans laid.
const MAX_WORK: f64 = 3e6;
/// The work of one car's tick, as a share of that of laying a span.
const TICK_COST: f64 = 0.02;

/// The seat of a train that feels just what a force-designed piece asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seat {
    /// A seat in the first car.
    Front,
    /// A seat at the train's very middle, whether or not a car is there.
    #[default]
    Middle,
    /// A seat in the last car.
    Back,
    /// A seat in this car, counted from 0 at the front.
    Car(u32),
}

/// The ride that force-designed pieces are shaped for. What rides them later does not change them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Design {
    /// The train to design for. Its `heartline` is not used: the line that is laid is the heartline.
    pub train: TrainSettings,
    /// The seat that feels the forces.
    pub seat: Seat,
    /// Where the train's middle starts. By default in the station if there is one, and otherwise at the start.
    pub start: Option<Anchor>,
    /// The train's speed at its start, in m/s.
    pub speed: f64,
    /// The lifts, launches and brakes on the way.
    pub sections: Vec<RideSection>,
    /// The gravity to design for, in m/s², in the frame that the pieces are laid in.
    pub gravity: DVec3,
}

impl Default for Design {
    fn default() -> Self {
        let (train, seat, start, speed, sections) = Default::default();
        Self { train, seat, start, speed, sections, gravity: GRAVITY }
    }
}

/// A ride of the design train that reached its goal.
struct DesignRide {
    /// The speed squared of the design seat, by its distance along the track.
    profile: SpeedProfile,
    ticks: usize,
}

/// Why the design train did not reach its goal.
enum RideFailure {
    /// The seat got no further than this distance, in metres.
    Stalled(f64),
    /// The ride could not be set up.
    Refused(Error),
}

/// The place where a ride differs most from what the pieces were laid for.
struct Worst {
    /// The difference, as a multiple of its tolerance.
    share: f64,
    piece: usize,
    /// The distance into the piece, in metres.
    distance: f64,
}

impl Design {
    /// A design for the middle of a `train` that starts at this `speed`, in m/s.
    pub fn new(train: TrainSettings, speed: f64) -> Self {
        Self { train, speed, ..Self::default() }
    }

    /// Sets the [seat](Self::seat).
    #[must_use]
    pub fn with_seat(self, seat: Seat) -> Self {
        Self { seat, ..self }
    }

    /// Sets the [sections](Self::sections).
    #[must_use]
    pub fn with_sections(self, sections: impl Into<Vec<RideSection>>) -> Self {
        Self { sections: sections.into(), ..self }
    }

    /// Checks the design, and gives how far the seat is ahead of the train's middle, in metres.
    fn lead(&self) -> Result<f64, Error> {
        self.train.check().map_err(|error| error.within("train"))?;
        Allowed(-1000.0..=1000.0, "m/s").check("speed", self.speed)?;
        Allowed::GRAVITY.check_all("gravity", self.gravity.to_array())?;
        let car = match self.seat {
            Seat::Middle => return Ok(0.0),
            Seat::Front => 0,
            Seat::Back => self.train.cars - 1,
            Seat::Car(car) if car < self.train.cars => car,
            Seat::Car(_) => {
                return Err(Error::invalid(format!("the train has only {} cars", self.train.cars)).within("seat"));
            }
        };
        Ok(self.train.car_offset(car))
    }

    /// Each round lays as far as the first piece whose entry speed is not yet known, and rides that. Once all are
    /// laid, rounds go on until the ride has the speeds that they were laid for: on a draft, and then on the whole.
    pub(super) fn solve(&self, site: Site, pieces: &[Piece]) -> Result<Layout, Error> {
        let lead = self.lead().map_err(|error| error.within("design"))?;
        let mut profiles = Vec::<SpeedProfile>::new();
        let mut work = 0.0;
        let mut rounds = 0;
        let mut is_draft = true;
        loop {
            let layout = Layout::lay(site, pieces, self, &profiles, is_draft)?;
            let Some(last) = layout.waiting.or(layout.traced.last().map(|traced| traced.piece)) else {
                return Ok(layout);
            };
            let in_last_piece = |error: Error| error.within_item("pieces", last);
            let (track, starts) = layout.bake_for_design()?;
            let ends = layout.traced.iter().zip(&starts).map(|(traced, start)| start + traced.length());
            let goal = if layout.waiting.is_some() { starts[starts.len() - 1] } else { ends.fold(0.0, f64::max) };
            let ridden = self.ride(track, layout.is_whole, lead, goal);
            // A draft lacks the sections that are placed from later pieces, and the train may need one.
            if ridden.is_err() && layout.waiting.is_none() && !layout.is_whole {
                is_draft = false;
                continue;
            }
            let ridden = match ridden {
                Ok(ridden) => ridden,
                Err(RideFailure::Refused(error)) => return Err(error),
                Err(RideFailure::Stalled(distance)) => {
                    let mut laid = layout.traced.iter().zip(&starts);
                    let unfinished = laid.find(|(traced, start)| *start + traced.length() > distance);
                    let piece = unfinished.map_or(last, |(traced, _)| traced.piece);
                    let cause = format!(
                        "the design train stalls {distance:.1} m along the track, and never gets through this piece: \
                         give `design` a `speed`, or the track a lift"
                    );
                    return Err(Error::invalid(cause).within_item("pieces", piece));
                }
            };
            work += layout.span_count() as f64 + TICK_COST * ridden.ticks as f64 * f64::from(self.train.cars + 4);
            at_most(MAX_WORK as usize, "steps in solving a track's forces", work as usize).map_err(in_last_piece)?;

            let mut worst = Worst { share: 0.0, piece: last, distance: 0.0 };
            let mut next = Vec::new();
            for (traced, start) in layout.traced.iter().zip(&starts) {
                let speed_squared = |node: &Node| ridden.profile.at(start + node.distance);
                for node in &traced.nodes {
                    let mismatch = (speed_squared(node) - node.speed_squared).abs();
                    let share = (mismatch * node.bend.truncate().length() / STANDARD / FORCE_TOLERANCE)
                        .max(mismatch / node.speed_squared / SPEED_TOLERANCE);
                    if share > worst.share {
                        worst = Worst { share, piece: traced.piece, distance: node.distance };
                    }
                }
                next.push(SpeedProfile(
                    traced.nodes.iter().map(|node| (node.distance, speed_squared(node) - node.gained)).collect(),
                ));
            }
            profiles = next;
            match layout.waiting {
                Some(_) => profiles.push(SpeedProfile(vec![(0.0, ridden.profile.at(goal))])),
                None if worst.share <= 1.0 && layout.is_whole => return Ok(layout),
                None if rounds < MAX_ROUNDS => {
                    is_draft = is_draft && worst.share > NEARLY && rounds < MAX_ROUNDS / 2;
                    rounds += 1;
                }
                None => {
                    let cause = format!(
                        "this does not converge, {:.1} m in: try a shorter design train, or more speed",
                        worst.distance
                    );
                    return Err(Error::invalid(cause).within_item("pieces", worst.piece));
                }
            }
        }
    }

    /// The sections that can be placed on a track, which if it is not `whole` is only the first part.
    fn sections_on(&self, track: &Track, whole: bool) -> Result<Vec<(TrackId, RideSection)>, Error> {
        let is_from_end = |anchor: &Anchor| match anchor {
            Anchor::Named(name) => name.split(['+', '-']).next().map(str::trim) == Some("end"),
            Anchor::Distance(_) => false,
        };
        let mut placed = Vec::new();
        for (index, section) in self.sections.iter().enumerate().filter(|(_, section)| section.kind != Device::Switch) {
            // The design train does not wait anywhere.
            let has_dwell = section.dwell.is_some() || section.kind == Device::Station;
            let section = RideSection { dwell: has_dwell.then_some(0.0), dwell_spread: None, ..section.clone() };
            if whole {
                section.locate(track).map_err(|error| error.within_item("ride", index))?;
            }
            let to_end = RideSection { to: Some("end".into()), ..section.clone() };
            let fits = |section: &RideSection| whole || (!is_from_end(&section.from) && section.locate(track).is_ok());
            placed.extend([section, to_end].into_iter().find(fits).map(|section| (TrackId(0), section)));
        }
        Ok(placed)
    }

    /// Rides until the seat, which is `lead` metres ahead of the middle, reaches the distance `goal`.
    fn ride(&self, track: Track, whole: bool, lead: f64, goal: f64) -> Result<DesignRide, RideFailure> {
        let sections = self.sections_on(&track, whole).map_err(RideFailure::Refused)?;
        let start = self.start.as_ref().map(|start| track.locate(start)).transpose();
        let start = start.map_err(|error| RideFailure::Refused(error.within("start").within("design")))?;
        let tracks = Network::new([track]);
        let mut ride = Ride::new(&tracks, &sections, self.gravity).map_err(RideFailure::Refused)?;
        let start = start.or(ride.berths(&tracks, TrackId(0), self.train.length()).first().copied()).unwrap_or(0.0);
        // A station at a circuit's end is just behind its start.
        let lap = tracks.tracks()[0].length()
            * f64::from(tracks.tracks()[0].is_closed() && self.start.is_none() && start > goal);
        let entrant = TrainEntrant::new(self.train, TrackId(0), start - lap).with_speed(self.speed).with_ghost(true);
        let TrainId(id) = ride.add(&tracks, entrant).map_err(RideFailure::Refused)?;
        ride.ignore_track_ends();
        let mut points = vec![(start - lap + lead, self.speed * self.speed)];
        let mut furthest = start - lap + lead;
        let mut still = 0;
        for ticks in 0..(MAX_RIDE_TIME / TICK) as usize {
            if furthest >= goal {
                return Ok(DesignRide { profile: SpeedProfile(points), ticks });
            }
            ride.tick(&tracks, TICK);
            let train = &ride.trains()[id];
            let at = start - lap + lead + train.travelled();
            // If the train rolls back, only its last pass over a place counts.
            points.truncate(points.partition_point(|point| point.0 < at));
            points.push((at, train.speed() * train.speed()));
            furthest = furthest.max(at);
            still = if train.speed().abs() < 1e-3 * STALL_SPEED { still + 1 } else { 0 };
            if f64::from(still) * TICK > 1.0 {
                break;
            }
        }
        Err(RideFailure::Stalled(furthest))
    }
}

impl Layout {
    /// The track so far, and the distance at which each traced piece begins, and then the one that is waiting.
    fn bake_for_design(&self) -> Result<(Track, Vec<f64>), Error> {
        // No name that a person gives has a control character in it.
        let name = |index: usize| format!("\0{index}");
        let spans =
            self.traced.iter().map(|traced| traced.first_span).chain(self.waiting.map(|_| self.span_count() - 1));
        let marks: Vec<_> =
            spans.enumerate().map(|(i, span)| crate::track::Mark::at(span as f64).with_name(name(i))).collect();
        let count = marks.len();
        let builder = self.builder().with_kind(Kind::Coaster).with_corner_radius(0.0).with_marks(marks);
        let track = builder.build().map_err(|error| self.attribute_to_piece(error))?;
        let starts = (0..count).map(|index| track.locate(name(index).as_str())).collect::<Result<_, _>>()?;
        Ok((track, starts))
    }
}
