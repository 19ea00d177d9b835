//! How fast a vehicle comes to each place on a road, if it keeps to the surface whatever that does.

use super::stations;
use super::trial::AccelerationTable;
use crate::race::SpeedPlan;
use crate::track::TrackId;
use crate::vehicle::{Vehicle, World};

/// The road is looked at this often, in metres.
const STEP: f64 = 1.0;

/// One place on a lane. Accelerations are in m/s².
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    /// The distance from the track's start, in metres. On a circuit it runs on past the end.
    pub distance: f64,
    /// The lane's offset, in metres right of the centre line.
    pub offset: f64,
    /// The vehicle's speed, in m/s. It is 0 where the vehicle cannot get up.
    pub speed: f64,
    /// The part of gravity that is into the road, in m/s².
    pub weight: f64,
    /// The part of gravity that is against the motion, in m/s².
    pub climb: f64,
    /// The load that the road's shape adds, over the speed squared, in 1/m.
    pub dip: f64,
    /// The load that downforce adds, over the speed squared, in 1/m.
    pub downforce: f64,
    /// Whether a magnet holds the vehicle there, so that the shape does not matter.
    pub is_held: bool,
    pub is_gap: bool,
}

impl Station {
    /// The acceleration that presses the vehicle onto the road, in m/s².
    pub fn load(&self) -> f64 {
        self.weight + self.speed * self.speed * (self.dip + self.downforce)
    }
}

/// A vehicle on its way along one road.
pub(super) struct Pace<'a> {
    pub world: &'a World<'a>,
    pub vehicle: &'a Vehicle,
    pub acceleration: &'a mut AccelerationTable,
    /// Whether the vehicle is flat out, and brakes for corners. Otherwise it coasts.
    pub is_driven: bool,
}

impl Pace<'_> {
    /// The stations from a `start`, an `offset` and a `speed` to the end of the road, or for one lap. A driven lap is a
    /// flying one. It also gives the plan of how fast the corners can be taken.
    pub fn along(&mut self, id: TrackId, start: f64, offset: f64, speed: f64) -> Option<(Vec<Station>, SpeedPlan)> {
        let track = self.world.tracks.get(id)?;
        let (plan, lane) = SpeedPlan::ignoring_crests(self.world, id, self.vehicle, offset)?;
        let settings = self.vehicle.settings();
        let gravity = self.world.gravity.as_dvec3();
        let all = stations(track, STEP);
        let step = all.clone().nth(1).unwrap_or(STEP);
        let round = all.clone().filter(|&at| track.is_closed() && at < start).map(|at| at + track.length());
        let points: Vec<_> =
            all.filter(|&at| at >= start).chain(round).map(|at| (at, lane.at(track, at, step))).collect();
        let ground_gravity = f64::from(settings.hover.ground_gravity);
        let own_gravity = (self.vehicle.is_hovering() && ground_gravity > 0.0).then_some(ground_gravity);
        let mut square = speed * speed;
        let mut stations = Vec::new();
        for _ in 0..=usize::from(track.is_closed() && self.is_driven) {
            let standing = std::mem::take(&mut stations);
            for (index, (distance, point)) in points.iter().enumerate() {
                let is_held = settings.magnet.enabled && point.conditions.magnet;
                let pull = is_held.then_some(settings.magnet.gravity.into()).or(own_gravity);
                let gravity = pull.map_or(gravity, |pull| point.frame.up * -pull);
                let limit = if self.is_driven { plan.speed(track.wrap(*distance)).into() } else { f64::INFINITY };
                let station = Station {
                    distance: *distance,
                    offset: point.offset,
                    speed: square.sqrt().min(limit),
                    weight: -gravity.dot(point.frame.up),
                    climb: -gravity.dot(point.frame.forward),
                    dip: if is_held { 0.0 } else { point.dip },
                    downforce: self.vehicle.chassis().downforce.into(),
                    is_held,
                    is_gap: point.conditions.gap,
                };
                let grip = f64::from(settings.tyres.friction * point.conditions.grip) * station.load().max(0.0);
                let drive =
                    self.acceleration.at(station.speed).min(if self.vehicle.is_hovering() { f64::MAX } else { grip });
                let gain = if station.is_gap { 0.0 } else { drive + f64::from(point.conditions.boost) - station.climb };
                square = (station.speed * station.speed + 2.0 * gain * step * point.stretch).max(0.0);
                // The vehicle never gets a flying run at what it cannot climb from a standing start.
                let has_stalled = index > 0 && standing.get(index).is_some_and(|first: &Station| first.speed == 0.0);
                stations.push(if has_stalled { Station { speed: 0.0, ..station } } else { station });
                if !self.is_driven && square == 0.0 && station.climb <= 0.0 && station.weight > 0.0 {
                    break;
                }
            }
        }
        if track.is_closed() && self.is_driven {
            cut_where_calm(&mut stations, track.length());
        }
        Some((stations, plan))
    }
}

/// Starts a flying lap in the middle of its longest plain stretch, so that no crest, loop or gap is cut in two.
fn cut_where_calm(stations: &mut [Station], lap: f64) {
    /// A stretch is plain while its shape changes the load by under this many m/s².
    const CALM: f64 = 1.0;

    let is_calm =
        |at: &Station| (at.dip * at.speed * at.speed).abs() < CALM && at.weight > 0.0 && at.speed > 0.0 && !at.is_gap;
    let runs = stations.chunk_by(|a, b| is_calm(a) == is_calm(b)).filter(|run| is_calm(&run[0]));
    let Some(middle) = runs.max_by_key(|run| run.len()).map(|run| run[run.len() / 2].distance) else { return };
    let cut = stations.partition_point(|station| station.distance < middle);
    for station in &mut stations[..cut] {
        station.distance += lap;
    }
    stations.rotate_left(cut);
}
