//! What a driver sees as it thinks: the road for the next few seconds, and all that is on it, measured from the driver.

use arrayvec::ArrayVec;

use super::Moment;
use super::path::Path;
use super::reflex::CRAWL;
use super::rival::{MOMENTS, Rival, SECONDS};
use super::spot::PlacedSpot;
use crate::race::plan::Pace;
use crate::race::plan::corridor::COLUMNS;
use crate::race::plan::course::Course;
use crate::race::plan::line::Effort;
use crate::track::Track;

/// A driver minds this many things at once.
const MOST_NEIGHBOURS: usize = 16;
/// A driver minds this many spots at once.
const MOST_SPOTS: usize = 6;
/// A mild driver leaves this many metres beside another vehicle at full scale, and the boldest leaves half of that.
const SIDE_GAP: f32 = 0.55;
/// The driver also leaves beside another vehicle the metres that it covers in this many seconds.
const SIDE_GAP_SECONDS: f32 = 0.005;
/// The driver leaves this many metres behind another vehicle, at full scale.
const FOLLOWING_GAP: f32 = 1.2;
/// The driver also leaves behind another vehicle the metres that it covers in this many seconds.
const FOLLOWING_SECONDS: f32 = 0.06;
/// Behind something that has stopped, the driver leaves this many metres at full scale, to steer round it in.
const STOPPED_GAP: f32 = 6.0;
/// The driver counts on this share of its engine.
const ENGINE_SHARE: f32 = 0.8;
/// The driver counts on this share of its brakes, to slow for what is in its way.
const BRAKING_SHARE: f32 = 0.6;
/// Over this many m/s, a driver who passes keeps further from the edges.
const EDGE_SPEED: f32 = 50.0;
/// It keeps further by the metres that its extra speed covers in this many seconds.
const EDGE_SECONDS: f32 = 0.025;
/// A vehicle is close behind or ahead within this many seconds.
const CLOSE_SECONDS: f32 = 0.7;
/// A vehicle is also close within this many metres more, at full scale.
const CLOSE_METRES: f32 = 5.0;
/// A pack is all that is within this many times the gap that counts as close.
const PACK_REACH: f32 = 1.5;
/// To squeeze past something that has stopped, a driver comes this near to the road's edge, in metres at full scale.
const LEAST_EDGE_GAP: f32 = 0.15;
/// A driver begins to squeeze past something only under this many times the speed at which it creeps.
const SQUEEZING_SPEED: f32 = 3.0;
/// A squeeze aims for this many times the gap that the driver leaves beside another vehicle.
const SQUEEZE_GAP: f32 = 1.1;
/// Something has stopped under this share of the speed at which a driver creeps.
pub(super) const STOPPED_SHARE: f32 = 0.5;
/// One driver is quicker than another if its pace is this many times as great.
const QUICKER: f32 = 1.001;

/// Something on the driver's road.
pub(super) struct Neighbour {
    /// How far its middle will be ahead of where the driver's is now, at each moment, in metres.
    pub along: [f32; MOMENTS],
    /// Its offset at each moment, in metres.
    pub offsets: [f32; MOMENTS],
    /// Its speed along the road, in m/s.
    pub speed: f32,
    /// How far apart the two middles are along the road when their ends touch, in metres.
    pub reach: f32,
    /// How far apart the two middles are across the road when their sides touch, in metres.
    pub clear: f32,
    /// What `clear` would be if the driver pointed along the road, in metres.
    pub clear_if_straight: f32,
    /// The room to leave behind it, in metres.
    pub gap: f32,
    /// The [pace](super::rival::Signal::pace) that it signals.
    pub pace: f32,
    pub is_held_up: bool,
    /// Whether it may be pushed aside, if there is no way round.
    pub is_loose: bool,
}

/// A spot that is ahead.
pub(super) struct SpotAhead {
    /// How far ahead it is, in metres.
    pub ahead: f32,
    pub offset: f32,
    /// The vehicle touches the spot if its middle passes within this many metres.
    pub reach: f32,
    pub worth: f32,
}

/// All that a driver weighs in choosing its path.
pub(super) struct View<'a> {
    pub track: &'a Track,
    pub course: &'a Course,
    pub pace: Pace,
    /// The effort past which the vehicle would not hold a line.
    pub utmost: Effort,
    pub scale: f32,
    /// The vehicle's distance along the track, in metres.
    pub distance: f64,
    /// The path that the driver is on now.
    pub path: Path,
    /// The offset of the driver's path now, in metres.
    pub offset: f32,
    /// How far right of that path the vehicle really is, in metres.
    pub stray: f32,
    /// How fast that path crosses the road, in m/s.
    pub side_speed: f32,
    pub speed: f32,
    /// The speed by which metres are turned into seconds, in m/s.
    pub reference_speed: f32,
    /// The least speed at which the vehicle can steer round something, in m/s.
    pub creep: f32,
    /// The sideways acceleration that a swerve may use, in m/s².
    pub agility: f32,
    acceleration: f32,
    top_speed: f32,
    braking: f32,
    pub half_width: f32,
    /// The room to leave beside a neighbour, in metres.
    pub side_gap: f32,
    /// The station that the vehicle is expected at, at each moment.
    pub stations: [usize; MOMENTS],
    /// The offsets between which the vehicle fits there, in metres.
    pub room: [[f32; 2]; MOMENTS],
    /// The columns that are closed anywhere on the way there from the moment before.
    closed: [u32; MOMENTS],
    pub neighbours: ArrayVec<Neighbour, MOST_NEIGHBOURS>,
    pub spots: ArrayVec<SpotAhead, MOST_SPOTS>,
}

impl<'a> View<'a> {
    /// The empty road ahead of a driver who is on a `path`, and has some `aggression`.
    pub fn new(now: &Moment<'a>, course: &'a Course, pace: Pace, path: &Path, aggression: f32) -> Self {
        let vehicle = now.vehicle;
        let scale = vehicle.scale();
        let line = path.line(course, now.track, pace);
        let here = line.at(now.foot.place.distance);
        let speed = now.speed.max(0.0);
        let (push, loss) = vehicle.best_acceleration(speed);
        let grip = now.response.grip(speed);
        let mut view = Self {
            track: now.track,
            course,
            pace,
            utmost: Pace::new(Some(1.0), vehicle.scales().grip).effort,
            scale,
            distance: now.foot.place.distance,
            path: *path,
            offset: here.offset + path.aside,
            stray: now.foot.place.offset as f32 - here.offset - path.aside,
            side_speed: here.offset_slope * speed + path.swerving,
            speed,
            reference_speed: speed.max(3.0 * CRAWL * scale),
            creep: 0.7 * CRAWL * scale.sqrt(),
            agility: now.agility(&here),
            acceleration: (ENGINE_SHARE * push.min(grip) - loss).max(0.0),
            top_speed: speed.max(vehicle.chassis().top_speed * vehicle.scales().speed),
            braking: BRAKING_SHARE * grip.min(vehicle.whole_brakes() / vehicle.whole_mass()),
            half_width: 0.5 * vehicle.size().x,
            side_gap: (SIDE_GAP * scale + SIDE_GAP_SECONDS * speed) * (1.0 - 0.5 * aggression),
            stations: [course.station_at(now.foot.place.distance); MOMENTS],
            room: [[0.0; 2]; MOMENTS],
            closed: [0; MOMENTS],
            neighbours: ArrayVec::new(),
            spots: ArrayVec::new(),
        };
        let corridor = &course.lanes(now.track).corridor;
        let mut advance = 0.0;
        let mut speed = speed;
        for moment in 1..MOMENTS {
            let dt = SECONDS[moment] - SECONDS[moment - 1];
            let limit = line.glimpse(course.station_at(now.distance_after(advance + speed * dt))).speed;
            let next_speed = view.speed_after(speed, dt).min(limit);
            advance += 0.5 * (speed + next_speed) * dt;
            speed = next_speed;
            view.stations[moment] = course.station_at(now.distance_after(advance));
            view.closed[moment] = corridor.closed_between(view.stations[moment - 1], view.stations[moment]);
        }
        view.room = view.stations.map(|station| corridor.room[station].map(|offset| offset as f32));
        view
    }

    /// Adds a `rival` of the driver's `own` vehicle, unless the two cannot come near each other.
    pub fn add(&mut self, own: &Rival, rival: &Rival, is_loose: bool) {
        let lead = self.track.ahead(own.distance, rival.distance) as f32;
        let reach = own.half_length + rival.half_length;
        let horizon = SECONDS[MOMENTS - 1];
        let gained =
            rival.signal.advance[MOMENTS - 1] - 0.5 * (self.speed + self.speed_after(self.speed, horizon)) * horizon;
        let nearest =
            if lead > 0.0 { lead + gained.min(0.0) } else { -lead - (rival.speed - self.speed).max(0.0) * horizon };
        if rival.track != own.track || nearest > reach + self.close() {
            return;
        }
        let gap = (FOLLOWING_GAP * self.scale + FOLLOWING_SECONDS * self.speed)
            .max(STOPPED_GAP * self.scale - rival.signal.advance[MOMENTS / 2].abs());
        _ = self.neighbours.try_push(Neighbour {
            along: rival.signal.advance.map(|advance| lead + advance),
            offsets: rival.signal.drift.map(|drift| rival.offset + drift),
            speed: rival.speed,
            reach,
            clear: own.half_width + rival.half_width,
            clear_if_straight: self.half_width + rival.half_width,
            gap,
            pace: rival.signal.pace,
            is_held_up: rival.signal.is_held_up,
            is_loose,
        });
    }

    /// Adds the nearest of some `spots` that are on the road ahead.
    pub fn add_spots(&mut self, spots: &[PlacedSpot]) {
        let horizon = self.reference_speed * SECONDS[MOMENTS - 1];
        for placed in spots.iter().filter(|placed| placed.track == Some(self.course.brief.track)) {
            let ahead = self.track.ahead(self.distance, placed.distance) as f32;
            let &crate::race::Spot { radius, worth, .. } = &placed.spot;
            let reach = if worth > 0.0 { 0.7 * radius } else { radius + self.half_width + self.side_gap };
            let rank = self.spots.partition_point(|other| other.ahead <= ahead);
            let behind = if worth > 0.0 { 0.0 } else { -reach };
            if (behind..horizon).contains(&ahead) && rank < MOST_SPOTS {
                self.spots.truncate(MOST_SPOTS - 1);
                self.spots.insert(rank, SpotAhead { ahead, offset: placed.offset, reach, worth });
            }
        }
    }

    /// The gap within which a vehicle is close behind or ahead, in metres.
    fn close(&self) -> f32 {
        CLOSE_METRES * self.scale + CLOSE_SECONDS * self.speed
    }

    /// The nearest driver who is quicker than a `pace`, and close behind or alongside.
    pub fn chaser(&self, pace: f32) -> Option<&Neighbour> {
        let is_chasing = |other: &&Neighbour| {
            pace > 0.0
                && other.pace > QUICKER * pace
                && (-other.reach - self.close()..other.reach).contains(&other.along[0])
        };
        self.neighbours.iter().filter(is_chasing).max_by(|a, b| a.along[0].total_cmp(&b.along[0]))
    }

    /// The nearest vehicle that is slower than a `pace` or has none, and is close ahead or alongside.
    pub fn quarry(&self, pace: f32) -> Option<&Neighbour> {
        let is_chased = |other: &&Neighbour| {
            QUICKER * other.pace < pace
                && other.speed > self.creep
                && (-other.reach..other.reach + self.close()).contains(&other.along[0])
        };
        self.neighbours.iter().filter(is_chased).min_by(|a, b| a.along[0].total_cmp(&b.along[0]))
    }

    /// The nearest vehicle or train that has stopped, and is close ahead or alongside.
    pub fn blockage(&self) -> Option<&Neighbour> {
        let is_blocking = |other: &&Neighbour| {
            !other.is_loose
                && other.speed.abs() < STOPPED_SHARE * self.creep
                && (-other.reach..other.reach + other.gap + self.close()).contains(&other.along[0])
        };
        self.neighbours.iter().filter(is_blocking).min_by(|a, b| a.along[0].total_cmp(&b.along[0]))
    }

    /// The paths that squeeze past a [blockage](Self::blockage), in the margin that a driver otherwise leaves at the road's edges.
    pub fn squeezes(&self) -> impl Iterator<Item = Path> {
        let blockage =
            self.blockage().filter(|_| self.speed < SQUEEZING_SPEED * self.creep || self.path.squeeze != 0.0);
        [(0, -1.0), (1, 1.0)].into_iter().filter_map(move |(edge, side)| {
            let blockage = blockage?;
            let section = self.track.section(self.track.wrap(self.distance + f64::from(blockage.along[0])));
            let widest = [section.left, section.right][edge] as f32 - self.half_width - LEAST_EDGE_GAP * self.scale;
            let needed = side * blockage.offsets[0] + blockage.clear_if_straight + SQUEEZE_GAP * self.side_gap;
            let beyond_room = needed.min(widest) - side * self.room[0][edge];
            // A driver who has moved out stays out until it is past.
            let beyond_room = beyond_room.max(side * self.path.squeeze);
            (beyond_room > 0.0).then(|| Path {
                lane: Some(edge as f32),
                squeeze: side * beyond_room,
                ..Path::default()
            })
        })
    }

    /// The side of the road for a driver with a `pace` to take in a pack, from −1 for the left to 1 for the right.
    ///
    /// One who has more slower drivers ahead than quicker ones behind goes to the left, so that a pack on a narrow road
    /// sorts itself into a quick file and a slow one.
    pub fn side_in_pack(&self, pace: f32) -> f32 {
        let near = || {
            self.neighbours.iter().filter(|other| {
                pace > 0.0 && other.pace > 0.0 && other.along[0].abs() < other.reach + PACK_REACH * self.close()
            })
        };
        let to_let_by = near().filter(|other| other.along[0] < other.reach && other.pace > QUICKER * pace).count();
        let to_pass = near().filter(|other| other.along[0] > -other.reach && QUICKER * other.pace < pace).count();
        if to_let_by + to_pass < 2 { 0.0 } else { (to_let_by as f32 - to_pass as f32).clamp(-1.0, 1.0) }
    }

    /// What full throttle makes of a `speed` in `dt` seconds.
    #[inline]
    pub fn speed_after(&self, speed: f32, dt: f32) -> f32 {
        (speed + self.acceleration * dt).min(self.top_speed)
    }

    /// The greatest speed from which braking keeps the vehicle within so many `metres` for so many `seconds`.
    pub fn speed_to_cover(&self, metres: f32, seconds: f32) -> f32 {
        let to_stop = (2.0 * self.braking * metres.max(0.0)).sqrt();
        if to_stop < self.braking * seconds { to_stop } else { metres / seconds + 0.5 * self.braking * seconds }
    }

    /// The lane that is at an `offset` at a `moment`, or the nearest that is safe at the vehicle's speed.
    pub fn lane_at(&self, moment: usize, offset: f32) -> f32 {
        let [left, right] = self.room[moment];
        let inset = (EDGE_SECONDS * (self.speed - EDGE_SPEED)).min(0.4 * (right - left)).max(0.0);
        self.share_across(moment, offset.min(right - inset).max(left + inset))
    }

    /// What being `aside` from a line that is at an `offset` adds to its turn, in 1/m. It is most in a pipe.
    pub fn turn_aside(&self, offset: f32, aside: f32) -> f32 {
        let lanes = self.course.lanes(self.track);
        let turn =
            |offset: f32| lanes.at(self.share_across(1, offset), self.pace.effort).glimpse(self.stations[1]).turn;
        turn(offset + aside) - turn(offset)
    }

    /// How far across the room an `offset` is at a `moment`, from 0 to 1.
    pub fn share_across(&self, moment: usize, offset: f32) -> f32 {
        let [left, right] = self.room[moment];
        ((offset - left) / (right - left).max(1e-3)).clamp(0.0, 1.0)
    }

    /// Whether the way between two `offsets`, up to a `moment` from the one before, may meet a hazard or miss a gate.
    #[inline]
    pub fn is_closed(&self, moment: usize, offsets: [f32; 2]) -> bool {
        self.closed[moment] != 0 && {
            let [from, to] =
                offsets.map(|offset| (self.share_across(moment, offset) * (COLUMNS - 1) as f32).round() as u32);
            let crossed = (u32::MAX >> (u32::BITS - 1 - from.max(to))) & (u32::MAX << from.min(to));
            self.closed[moment] & crossed != 0
        }
    }
}
