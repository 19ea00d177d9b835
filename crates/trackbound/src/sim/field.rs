//! All the racers as drivers see them: who is near whom, and who is winning.

use super::{Racer, RacerId, Simulation};
use crate::coaster::{Ride, Train};
use crate::race::rival::{MOMENTS, SECONDS, Signal, road_axes};
use crate::race::{Driver, Lead, Outlook, Rival};
use crate::track::{Network, Track};

/// A driver minds this many vehicles behind it.
const RIVALS_BEHIND: usize = 4;
/// A driver minds this many vehicles ahead of it.
const RIVALS_AHEAD: usize = 7;
/// A vehicle is also seen on a road that shares ground with its own within this many metres.
const JUNCTION_MARGIN: f64 = 30.0;
/// A train's car is taken to reach this far from its middle to either side, in metres.
const TRAIN_HALF_WIDTH: f32 = 1.2;
/// A train's car is in the way of a road if it is within this height of that, in metres.
const TRAIN_HEIGHT: f64 = 2.5;

/// The solid racers that are on roads, in order of place, and the trains that are near roads. It is made afresh in each
/// tick in which a driver thinks.
#[derive(Debug, Default)]
pub(super) struct Field {
    is_current: bool,
    /// Each racer's index, and how it is seen.
    racers: Vec<(usize, Rival)>,
    trains: Vec<Rival>,
    /// The progress and the speed of the last player and of the first.
    players: Option<[(f64, f32); 2]>,
    /// What the driver who last asked should mind.
    near: Vec<Rival>,
}

impl Field {
    /// Notes that a tick has passed.
    pub fn forget(&mut self) {
        self.is_current = false;
    }

    /// What the automatic driver of the racer at an `index` knows of the others.
    pub fn outlook(&mut self, racers: &[Racer], index: usize, ride: &Ride, tracks: &Network) -> Outlook<'_> {
        if !std::mem::replace(&mut self.is_current, true) {
            self.survey(racers, ride, tracks);
        }
        let racer = &racers[index];
        self.near.clear();
        if let Some(autopilot) = racer.autopilot().filter(|_| !racer.is_ghost()) {
            let id = autopilot.plan().track();
            let on_own_road = racer.vehicle.road_place().filter(|(track, _)| *track == id);
            let distance = on_own_road.map_or(autopilot.state.distance, |(_, place)| place.distance);
            let [first, end] = [0, 1].map(|next| self.racers.partition_point(|(_, rival)| rival.track.0 < id.0 + next));
            let on_road = &self.racers[first..end];
            let rank = on_road.partition_point(|(_, rival)| rival.distance < distance);
            // The racer itself is among these.
            let count = on_road.len().min(RIVALS_BEHIND + RIVALS_AHEAD + 1);
            let from = rank + on_road.len() - RIVALS_BEHIND.min(on_road.len());
            let sight = Rival::sight(racer.body.velocity.length());
            let is_in_sight = |rival: &Rival| tracks.tracks()[id.0].ahead(distance, rival.distance).abs() < sight;
            let others = (from..from + count).map(|rank| &on_road[rank % on_road.len()]);
            for (other, rival) in others.filter(|(other, rival)| *other != index && is_in_sight(rival)) {
                // A driver who has thought earlier in this tick has a newer signal.
                let autopilot = racers[*other]
                    .pilot()
                    .map(|pilot| &pilot.autopilot)
                    .filter(|autopilot| autopilot.plan().track() == id);
                self.near.push(Rival {
                    signal: autopilot.and_then(|autopilot| autopilot.signal()).unwrap_or(rival.signal),
                    ..*rival
                });
            }
            self.near.extend(
                self.trains.iter().filter(|train| racer.skill.is_some() && train.track == id && is_in_sight(train)),
            );
        }
        let lead = self.players.map(|[last, first]| {
            let progress = racer.competitor.laps.progress();
            let (theirs, player_speed) = if progress < last.0 { last } else { first };
            let is_between = (last.0..=first.0).contains(&progress);
            Lead { metres: if is_between { 0.0 } else { (progress - theirs) as f32 }, player_speed }
        });
        Outlook { rivals: &self.near, lead, ..Outlook::default() }
    }

    fn survey(&mut self, racers: &[Racer], ride: &Ride, tracks: &Network) {
        self.racers.clear();
        for (index, racer) in racers.iter().enumerate().filter(|(_, racer)| !racer.is_ghost()) {
            let Some(rival) = Rival::of(&racer.vehicle, &racer.body) else { continue };
            self.racers.push((index, rival));
            for (other, hint) in tracks.overlapping(rival.track, rival.distance, JUNCTION_MARGIN) {
                let foot = tracks.tracks()[other.0].project_surface(racer.body.position.as_dvec3(), hint);
                let seen = Rival::over(other, &foot, &racer.vehicle, &racer.body).filter(|_| foot.overrun == 0.0);
                self.racers.extend(seen.map(|rival| (index, rival)));
            }
        }
        self.racers.sort_unstable_by(|(i, a), (j, b)| {
            a.track.cmp(&b.track).then(a.distance.total_cmp(&b.distance)).then(i.cmp(j))
        });

        self.trains.clear();
        if !ride.trains().is_empty() && racers.iter().any(|racer| racer.skill.is_some()) {
            self.trains.extend(
                ride.trains().iter().filter(|train| !train.is_ghost()).filter_map(|train| as_rival(train, tracks)),
            );
        }

        let is_player =
            |racer: &&Racer| matches!(racer.driver, Driver::Player | Driver::Script) && racer.finish_time.is_none();
        let players = racers
            .iter()
            .filter(is_player)
            .filter_map(|racer| Some((racer.laps()?.1.progress(), racer.body.forward_speed())));
        let by_progress = |a: &(f64, f32), b: &(f64, f32)| a.0.total_cmp(&b.0);
        self.players = players.clone().min_by(by_progress).zip(players.max_by(by_progress)).map(<[_; 2]>::from);
    }
}

/// How drivers see a `train` that is on a road or coming to one: as the box that holds its cars there.
fn as_rival(train: &Train, tracks: &Network) -> Option<Rival> {
    let horizon = SECONDS[MOMENTS - 1];
    let middle = train.frame(tracks)?;
    let reach = 0.5 * train.settings().length() + train.speed().abs() * f64::from(horizon) + TRAIN_HEIGHT;
    let (id, nearest) = tracks.nearest_where(middle.position, reach, |_, track: &Track| track.kind().is_driven())?;
    let road = &tracks.tracks()[id.0];
    let mut bounds: Option<[glam::DVec2; 2]> = None;
    for pose in train.poses(tracks, 0.0) {
        let place = road.place_near(pose.position, nearest.place.distance);
        if place.height.abs() < TRAIN_HEIGHT {
            let point = glam::dvec2(road.ahead(nearest.place.distance, place.distance), place.offset);
            bounds = Some(bounds.map_or([point; 2], |[least, most]| [least.min(point), most.max(point)]));
        }
    }
    let [least, most] = bounds?;
    let half_size = (0.5 * (most - least)).as_vec2() + TRAIN_HALF_WIDTH.max(0.5 * train.settings().car_spacing as f32);
    let velocity = (middle.forward * train.speed()).as_vec3();
    let [speed, side_speed] =
        road_axes(&road.project_surface(middle.position, nearest.place.distance)).map(|axis| velocity.dot(axis));
    Some(Rival {
        track: id,
        distance: road.wrap(nearest.place.distance + 0.5 * (least.x + most.x)),
        offset: (0.5 * (least.y + most.y)) as f32,
        speed,
        half_length: half_size.x,
        half_width: half_size.y,
        signal: Signal::steady(speed, side_speed, horizon),
    })
}

impl<H> Simulation<H> {
    /// The racers from first to last: those that have finished in the order that they did, and then the rest by how far they have got.
    pub fn standings(&self) -> Vec<RacerId> {
        let key = |racer: &Racer| {
            let by_gates = racer.checkpoints.as_ref().and_then(|checkpoints| {
                let timing = checkpoints.timing();
                let gates = &self.state.rules.gates;
                let left = gates.get(timing.sector())?.position.distance(racer.body.position.as_dvec3());
                Some(f64::from(timing.laps()) * gates.len() as f64 + timing.sector() as f64 + 1.0 / (2.0 + left))
            });
            let progress = by_gates.or(racer.laps().map(|(_, laps)| laps.progress()));
            (
                racer.finish_time().map_or(f64::INFINITY, |time| racer.late_start + time),
                -progress.unwrap_or(f64::NEG_INFINITY),
            )
        };
        let mut order: Vec<_> = self.state.racers.iter().map(|racer| (key(racer), racer.id)).collect();
        order.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        order.into_iter().map(|(_, id)| id).collect()
    }

    /// Where a racer is in the [standings](Self::standings), from 1.
    pub fn standing(&self, racer: RacerId) -> Option<usize> {
        self.standings().iter().position(|&id| id == racer).map(|index| index + 1)
    }

    /// Whether there are racers, and all of them have [finished](Racer::finish_time).
    pub fn is_race_over(&self) -> bool {
        !self.state.racers.is_empty() && self.state.racers.iter().all(|racer| racer.finish_time().is_some())
    }
}
