//! Along the rails: through corners and joins, by a hop, and off.

use glam::DVec3;

use super::catch::{LEAST_LEFT, left};
use super::{Candidate, Event, Grind, GrindSettings, Grinder, Release, Rider};
use crate::coaster::{Forces, Level, glide};
use crate::track::{BESIDE, Network, RiderUp, Stop, Track, TrackId};

/// A tick takes it through no more corners and joins than this.
const MOST_STOPS: usize = 256;
/// Steering of more than this chooses a branch.
const BRANCH_STEER: f64 = 0.3;
/// Branches are told apart by where each has got to after this many metres.
const BRANCH_LOOK_AHEAD: f64 = 4.0;
/// A hop is only to a rail that is within this cosine of parallel.
const PARALLEL_COSINE: f64 = 0.85;
/// A hop is only to a rail that is within this share of the hop's reach above or below.
const HOP_HEIGHT_SHARE: f64 = 0.4;
/// It rises by this share of its width.
const HOP_ARC: f64 = 0.2;

/// A rider on a rail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Riding {
    pub track: TrackId,
    pub distance: f64,
    /// 1 along the way that the rail was drawn, or −1; and the speed that way.
    pub way: f64,
    pub speed: f64,
    pub is_to_jump: bool,
    up: DVec3,
    slide: Slide,
}

/// The feet's way onto the rail, from `gap` off it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Slide {
    gap: DVec3,
    arc: DVec3,
    /// In seconds.
    spent: f64,
    time: f64,
}

impl Slide {
    fn over(time: f64, gap: DVec3) -> Self {
        Self { gap, arc: DVec3::ZERO, spent: 0.0, time }
    }

    fn offset(&self) -> DVec3 {
        let t = if self.spent < self.time { self.spent / self.time } else { 1.0 };
        self.gap * (1.0 - t * t * (3.0 - 2.0 * t)) + self.arc * (4.0 * t * (1.0 - t))
    }
}

/// The direction of a rail, going one `way` from a distance.
fn leaving(track: &Track, distance: f64, way: f64) -> DVec3 {
    track.line(distance + way * BESIDE).1.normalize_or(DVec3::NEG_Z) * way
}

/// The next stop one `way` from a distance, and its own distance, which on a circuit may be in another lap.
fn next_stop<'a>(stops: &'a [Stop], track: &Track, distance: f64, way: f64) -> Option<(f64, &'a Stop)> {
    let (found, round) = match way > 0.0 {
        true => (stops.get(stops.partition_point(|stop| stop.distance < distance)), stops.first()),
        false => (stops[..stops.partition_point(|stop| stop.distance <= distance)].last(), stops.last()),
    };
    let round = round.filter(|_| track.is_closed()).map(|stop| (stop.distance + way * track.length(), stop));
    found.map(|stop| (stop.distance, stop)).or(round)
}

impl Riding {
    pub fn new(candidate: &Candidate, rider: &Rider, track: &Track, settle_time: f64) -> Self {
        let &Candidate { distance, way, speed, gap, .. } = candidate;
        let frame = track.frame(distance);
        // A pole has no upright, so the rider is on the side of it that it came from.
        let sides = [rider.vertical(), -rider.velocity, gap]
            .map(|up| up.normalize_or_zero().reject_from_normalized(frame.forward));
        let up = sides.into_iter().find(|side| side.length() > 0.3).map_or(frame.up, DVec3::normalize);
        Self {
            track: candidate.track,
            distance: track.wrap(distance + way * BESIDE),
            way,
            speed,
            is_to_jump: false,
            up,
            slide: Slide::over(settle_time, gap),
        }
    }

    /// How much of a hop is done, if it is in one.
    pub fn hop(&self) -> Option<f64> {
        let Slide { arc, spent, time, .. } = self.slide;
        (arc != DVec3::ZERO && spent < time).then(|| spent / time)
    }

    /// Where it is now. This also carries its up along.
    fn propose(&mut self, rider: &Rider, track: &Track) -> Grind {
        let (frame, curvature) = track.turning(self.distance);
        let wanted = match track.rail().map(|rail| rail.up).unwrap_or_default() {
            RiderUp::Rail => frame.up,
            RiderUp::Upright => rider.vertical(),
            RiderUp::Lean => (curvature * (self.speed * self.speed) - rider.gravity).normalize_or_zero(),
            RiderUp::Keep => self.up,
        };
        let ups = [wanted, self.up].map(|up| up.reject_from_normalized(frame.forward));
        self.up = ups.into_iter().find(|up| up.length() > 0.1).map_or(frame.up, DVec3::normalize);
        let position = frame.position + self.slide.offset();
        let tangent = frame.forward * self.way;
        Grind {
            position,
            velocity: tangent * self.speed,
            tangent,
            up: self.up,
            curvature,
            track: self.track,
            distance: self.distance,
            hop: self.hop(),
        }
    }

    /// Glides for `time` seconds, or as far as the next stop. If it gets there, it returns that and the time left.
    fn run<'a>(
        &mut self,
        rider: &Rider,
        (track, stops): (&Track, &'a [Stop]),
        settings: &GrindSettings,
        time: f64,
    ) -> Option<(Option<&'a Stop>, f64)> {
        let gravity = rider.gravity * settings.gravity;
        let push = rider.push.clamp(-1.0, 1.0) * settings.push;
        let forces = Forces {
            push: self.way * push.max(0.0),
            friction: settings.friction * rider.gravity.length() - push.min(0.0),
            drag: settings.drag,
            ratchet: track.rail().is_some_and(|rail| rail.one_way),
        };
        let level_at = |at: f64| {
            let (position, slope) = track.line(at);
            Level { at, potential: -position.dot(gravity), gradient: -slope.dot(gravity) }
        };
        let start = (level_at(self.distance), self.way * self.speed);
        let after = |time: f64| glide(level_at, start, &forces, time);
        let mut end = after(time);
        let mut spent = time;
        let way = if end.0.at == self.distance { 0.0 } else { (end.0.at - self.distance).signum() };
        let own_end = (!track.is_closed()).then_some((if way > 0.0 { track.length() } else { 0.0 }, None));
        let stop = next_stop(stops, track, self.distance, way).map(|(at, stop)| (at, Some(stop))).or(own_end);
        let stop = stop.filter(|stop| way != 0.0 && way * (end.0.at - stop.0) >= 0.0);
        if let Some((at, _)) = stop {
            // Newton's method for the time that it gets there, kept within what is known.
            let mut known = [0.0, time];
            for _ in 0..60 {
                let past = way * (end.0.at - at);
                known[usize::from(past > 0.0)] = spent;
                if past.abs() < 0.1 * BESIDE {
                    break;
                }
                let better = spent - past / (way * end.1);
                spent = if better >= known[0] && better < known[1] { better } else { 0.5 * (known[0] + known[1]) };
                end = after(spent);
            }
            end = (Level { at: at - way * BESIDE, ..end.0 }, way * end.1.abs());
        }
        self.distance = track.wrap(end.0.at);
        self.speed = end.1.abs().min(settings.greatest_speed);
        self.way = if end.1 != 0.0 {
            end.1.signum()
        } else if stop.is_some() {
            way
        } else {
            self.way
        };
        self.slide.spent += spent;
        stop.map(|stop| (stop.1, time - spent))
    }

    /// Where to go on from a stop: the rail that the steering asks for, or else its own, or else the straightest.
    fn choose(
        &self,
        rider: &Rider,
        tracks: &Network,
        stop: &Stop,
        corner: f64,
    ) -> Result<(TrackId, f64, f64), Release> {
        let own = &tracks.tracks()[self.track.0];
        let arriving = -leaving(own, stop.distance, -self.way);
        let right = arriving.cross(self.up);
        let others = stop.others.iter().flat_map(|&(id, distance)| [1.0, -1.0].map(|way| (id, distance, way)));
        let is_open = |&(id, distance, way): &(TrackId, f64, f64)| {
            let track = &tracks.tracks()[id.0];
            left(track, distance, way) > LEAST_LEFT && (way > 0.0 || !track.rail().is_some_and(|rail| rail.one_way))
        };
        let ways = [(self.track, stop.distance, self.way)].into_iter().chain(others).filter(is_open);
        let straightness =
            |&(id, distance, way): &(TrackId, f64, f64)| leaving(&tracks.tracks()[id.0], distance, way).dot(arriving);
        let merit = |way: &(TrackId, f64, f64)| {
            let on = (tracks.tracks()[way.0.0].line(way.1 + way.2 * BRANCH_LOOK_AHEAD).0 - own.position(stop.distance))
                .normalize_or_zero();
            match rider.steer.abs() > BRANCH_STEER {
                true => rider.steer * on.dot(right),
                false => on.dot(arriving) + 2.0 * f64::from((way.0, way.1) == (self.track, stop.distance)),
            }
        };
        let gentle = ways.clone().filter(|way| straightness(way) >= libm::cos(corner) - 1e-9);
        let cause = if ways.clone().any(|way| straightness(&way) > -0.99) { Release::Corner } else { Release::End };
        gentle.max_by(|a, b| merit(a).total_cmp(&merit(b))).ok_or(cause)
    }

    /// Moves it to another place, and leaves its feet where they are, to follow over `time` seconds.
    fn move_to(&mut self, tracks: &Network, (id, distance, way): (TrackId, f64, f64), time: f64) {
        let from = &tracks.tracks()[self.track.0];
        let to = &tracks.tracks()[id.0];
        let distance = to.wrap(distance + way * BESIDE);
        let step = from.position(self.distance) - to.position(distance);
        if step.length() > 1e3 * BESIDE {
            self.slide = Slide::over(time, self.slide.offset() + step);
        }
        self.track = id;
        self.distance = distance;
        self.way = way;
    }
}

impl Grinder {
    /// Rides for `time` seconds. What is left of them when it leaves is spent going straight on, but a jump
    /// falls from its first tick, so that it is as high at any tick rate.
    pub(super) fn ride(&mut self, rider: &Rider, tracks: &Network, mut time: f64, jumps: bool) -> Option<Grind> {
        let mut riding = self.riding.take().filter(|riding| tracks.get(riding.track).is_some())?;
        let mut release = jumps.then_some(Release::Jump);
        let was_hopping = riding.hop().is_some();
        for _ in 0..if jumps { 0 } else { MOST_STOPS } {
            let track = &tracks.tracks()[riding.track.0];
            let settings = self.settings.on(track.rail());
            let Some((stop, left)) = riding.run(rider, (track, tracks.rails().stops(riding.track)), &settings, time)
            else {
                break;
            };
            time = left;
            match stop.map_or(Err(Release::End), |stop| riding.choose(rider, tracks, stop, settings.corner)) {
                Ok(onward) => {
                    if onward.0 != riding.track {
                        self.tell(Event::Transferred { track: onward.0, hop: false });
                    }
                    riding.move_to(tracks, onward, settings.settle_time);
                }
                Err(cause) => {
                    release = Some(cause);
                    break;
                }
            }
        }
        let track = &tracks.tracks()[riding.track.0];
        let mut grind = riding.propose(rider, track);
        self.riding = Some(riding);
        if was_hopping && grind.hop.is_none() {
            self.tell(Event::Landed { track: riding.track });
        }
        if let Some(cause) = release {
            let leap = grind.up * self.settings.on(track.rail()).jump_speed;
            let fall = rider.gravity * time;
            let (leap, fall) = if jumps { (leap, fall) } else { Default::default() };
            grind.position += (grind.velocity + leap + 0.5 * fall) * time;
            grind.velocity += leap + fall;
            self.leave(tracks, cause);
        }
        Some(grind)
    }

    /// Moves to the nearest parallel rail on the side that the rider asks for, if there is one.
    pub(super) fn hop(&mut self, rider: &Rider, tracks: &Network) {
        let Some((mut riding, track)) = self.riding.and_then(|riding| Some((riding, tracks.get(riding.track)?))) else {
            return;
        };
        let settings = self.settings.on(track.rail());
        let here = riding.propose(rider, track);
        let from = track.position(riding.distance);
        let reach = HOP_HEIGHT_SHARE * settings.hop_reach;
        let across = here.tangent.cross(here.up) * (f64::from(rider.hop.signum()) * settings.hop_reach);
        let mut nearest: Option<(f64, (TrackId, f64, f64))> = None;
        tracks.rails().sweep(tracks.tracks(), from, across, reach, |pass| {
            let other = &tracks.tracks()[pass.track.0];
            let along = leaving(other, pass.distance, 1.0).dot(here.tangent);
            let is_open = left(other, pass.distance, along) > LEAST_LEFT
                && (along > 0.0 || !other.rail().is_some_and(|rail| rail.one_way));
            let is_beside =
                (0.02..1.0).contains(&pass.share) && pass.gap.length() <= reach && along.abs() > PARALLEL_COSINE;
            if is_open && is_beside && nearest.is_none_or(|nearest| pass.share < nearest.0) {
                nearest = Some((pass.share, (pass.track, pass.distance, along.signum())));
            }
            true
        });
        if let Some((share, onto)) = nearest {
            riding.move_to(tracks, onto, settings.hop_time);
            riding.slide.arc = here.up * (HOP_ARC * share * settings.hop_reach);
            self.riding = Some(riding);
            self.tell(Event::Transferred { track: onto.0, hop: true });
        }
    }
}
