//! Samples the ground under a hovering hull and along its path, and learns from that which way is up and how rough the
//! ground is.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, vec2};

use super::ground_cast::GroundCaster;
use crate::math::rotation::{arc, exp, log};
use crate::math::{FittedPlane, PlaneFitter, decayed_share};
use crate::vehicle::contacts::GroundHit;
use crate::vehicle::forces::hover::HoverMemory;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, MAX_HULL_POINTS, MAX_THRUSTERS};

/// How many points of its path a craft samples in a tick, over the host's ground.
const SAMPLES_OVER_GROUND: usize = 8;
/// How many points of its path a craft samples in a tick over a road, which is smooth.
const SAMPLES_OVER_ROAD: usize = 3;
/// With this many samples of its path, a craft can learn the ground's slope without any under its hull.
const SAMPLES_FOR_SLOPE: usize = 3;
/// How many rays a craft's [`Scout`] casts in turn.
pub(super) const SCOUT_TURNS: u8 = 3;
/// Each tick moves the samples on by this share of their spacing, the golden ratio, so that no point is missed for long.
const STAGGER: f32 = 0.618_034;
/// A path that is shorter than this share of the vehicle's radius is not sampled.
const SHORTEST_PATH: f32 = 0.25;
/// Where a craft looks for the top of an obstacle, in metres beyond the obstacle's face.
const OBSTACLE_SAMPLES: [f32; 3] = [-1.0, 0.02, 1.0];
/// The time constant with which a craft learns the ground's slope and level, in seconds.
const SLOPE_SECONDS: f32 = 0.2;
/// The time constant with which a craft learns how fast the ground rises, in seconds.
const GROUND_RISE_SECONDS: f32 = 0.5;
/// The time constant with which a craft learns that the ground is rough, in seconds.
const ROUGHNESS_RISE_SECONDS: f32 = 0.1;
/// The time constant with which a craft forgets that the ground was rough, in seconds.
const ROUGHNESS_FALL_SECONDS: f32 = 0.8;

/// One point of the ground.
#[derive(Clone, Copy)]
pub(in crate::vehicle) struct Sample {
    /// The vector from the centre of mass to where the hull will be over this point.
    pub arm: Vec3,
    /// How many seconds from now the hull will be there.
    pub time: f32,
    pub ground: GroundHit,
}

/// The samples of one tick.
#[derive(Default)]
pub(in crate::vehicle) struct Survey {
    /// The ground along the path.
    pub ahead: ArrayVec<Sample, SAMPLES_OVER_GROUND>,
    /// The first things that stand in the way of the belly's sides and its middle.
    pub obstacles: ArrayVec<Sample, 3>,
    /// The ground under the hull, where this tick will leave it.
    pub under: ArrayVec<Sample, { MAX_HULL_POINTS + 1 }>,
    /// Whether the hull is surely too far from the ground for that to matter, so that nothing under it was sampled.
    pub is_hull_clear: bool,
}

/// Watches the path of a craft with one ray in each tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scout {
    /// Which ray was cast last.
    turn: u8,
    /// How many rays in a row have found nothing.
    clear_turns: u8,
}

impl Scout {
    /// Says whether the craft is near the ground, and its `path` is clear of the host's ground from each of the `starts`.
    ///
    /// Each tick casts from only one of them, but so much further that the answer holds until its next turn.
    fn finds_clear(
        &mut self,
        tick: &Tick,
        caster: &GroundCaster,
        starts: [Vec3; SCOUT_TURNS as usize],
        path: Vec3,
    ) -> bool {
        self.turn = (self.turn + 1) % SCOUT_TURNS;
        let further = path.normalize_or_zero() * (tick.start_velocity.length() * tick.dt * f32::from(SCOUT_TURNS));
        let start = starts[usize::from(self.turn)];
        let is_clear = tick.contacts.on_ground && caster.free_distance(start, path + further).is_none();
        self.clear_turns = if is_clear { self.clear_turns.saturating_add(1) } else { 0 };
        self.clear_turns >= SCOUT_TURNS
    }
}

/// Samples the path of the belly's two sides. A craft on a magnet needs no warning of what is coming.
pub(in crate::vehicle) fn sample_path(
    tick: &Tick,
    body: &Body,
    hover: &mut HoverMemory,
    scout: &mut Scout,
    survey: &mut Survey,
) {
    let up = hover.up();
    let look_ahead = tick.settings.hover.look_ahead;
    let path = tick.along_ground(tick.start_velocity, up) * look_ahead;
    if tick.contacts.magnet.is_some() || path.length() < SHORTEST_PATH * tick.chassis.radius {
        return;
    }
    hover.stagger = (hover.stagger + STAGGER).fract();
    let falling = (-tick.start_velocity.dot(up)).max(0.0);
    let depth = tick.model.hover_range() + falling * look_ahead;
    let caster = GroundCaster::new(tick.model, tick.contacts, tick.world, body, up, depth);

    // These vectors go from the centre of mass to the hull's outside.
    let rim = |way: Vec3| way * tick.chassis.hull.extent(tick.to_local(way));
    let way = path.normalize();
    let front = rim(way);
    let belly = rim(-up);
    let sides = [rim(way.cross(up)), rim(up.cross(way))];

    // Rays go along the path from the belly's two sides and its middle.
    let margin = up * tick.chassis.thrusters.margin;
    let ray_starts = [sides[0], Vec3::ZERO, sides[1]].map(|side| belly - margin + side);
    let has_ground = tick.world.surroundings.has_ground();
    let may_have_obstacle = has_ground && !scout.finds_clear(tick, &caster, ray_starts, front + path);
    let is_over_ground = may_have_obstacle || (has_ground && !tick.contacts.on_track);

    let count = if is_over_ground { SAMPLES_OVER_GROUND } else { SAMPLES_OVER_ROAD };
    for index in 0..count {
        let share = (index as f32 + 1.0 - hover.stagger) / count as f32;
        let side = sides[(index + usize::from(hover.stagger < 0.5)) % 2];
        // By the time that it is there, the hull will have turned with a road, so only the belly counts.
        let corner = if tick.contacts.on_track { belly } else { front + belly + side };
        let arm = corner + path * share;
        let ground = if is_over_ground { caster.cast(arm) } else { caster.on_own_road(arm) };
        survey.ahead.extend(ground.map(|ground| Sample { arm, time: share * look_ahead, ground }));
    }

    // A thin obstacle could lie between those samples, but not between rays along the path.
    let highest_point_of_obstacle = |from: Vec3| {
        let distance = caster.free_distance(from, front + path)?;
        let sample = |beyond: f32| {
            let arm = from + margin + way * (distance + beyond);
            let time = (distance + beyond.min(0.0) - front.length()) / path.length() * look_ahead;
            Some(Sample { arm, time, ground: caster.cast(arm)? })
        };
        OBSTACLE_SAMPLES.into_iter().filter_map(sample).min_by(|a, b| a.ground.height.total_cmp(&b.ground.height))
    };
    if may_have_obstacle {
        survey.obstacles.extend(ray_starts.into_iter().filter_map(highest_point_of_obstacle));
    }
}

/// Whether all the ground is surely more than `room` metres from the hull, where this tick will leave that.
fn is_hull_clear(tick: &Tick, body: &Body, up: Vec3, room: f32) -> bool {
    let Tick { chassis, contacts, .. } = tick;
    let room = room + body.angular_velocity.length() * chassis.radius * tick.dt;
    let belly = chassis.hull.extent(tick.to_local(-up));
    let is_clear_of_road = contacts.track_point.as_ref().is_none_or(|centre| {
        let has_no_kerbs = tick.world.tracks.get(centre.track).is_some_and(|track| track.strips().is_empty());
        // A road strays from its tangent plane by the square of the distance.
        let reach = 1.0 + body.velocity.length() * tick.dt / chassis.radius;
        let unseen_curve = contacts.unevenness * chassis.overhang * reach * reach;
        let is_curve_known = contacts.unevenness < chassis.thrusters.margin && has_no_kerbs;
        is_curve_known && centre.height() - belly - unseen_curve > room
    });
    let is_clear_of_host = || {
        contacts.nearby.has_all_ground()
            && room < chassis.thrusters.ride_height - belly
            && !contacts.nearby.may_meet_hull(room, body.velocity, tick.dt)
    };
    let are_thrusters_on_still_ground = contacts.on_ground && contacts.ground_velocity == Vec3::ZERO;
    are_thrusters_on_still_ground && is_clear_of_road && (!tick.world.surroundings.has_ground() || is_clear_of_host())
}

/// Samples the ground under the lower half of the hull, where this tick will leave it, unless that is surely more than
/// `room` metres away.
pub(in crate::vehicle) fn sample_under_hull(tick: &Tick, body: &Body, up: Vec3, room: f32, survey: &mut Survey) {
    let can_learn_slope = tick.contacts.is_smooth() || survey.ahead.len() >= SAMPLES_FOR_SLOPE;
    survey.is_hull_clear = can_learn_slope && is_hull_clear(tick, body, up, room);
    if survey.is_hull_clear {
        return;
    }
    let near_range = tick.model.hover_near_range();
    if tick.contacts.thrusters.lowest(&tick.chassis.thrusters).is_some_and(|lowest| lowest.gap > near_range) {
        return;
    }
    let hull = &tick.chassis.hull;
    let rotation = exp(body.angular_velocity * tick.dt) * body.rotation;
    let shift =
        if tick.contacts.magnet.is_some() { Vec3::ZERO } else { tick.along_ground(body.velocity, up) * tick.dt };
    let down = rotation.conjugate() * -up;
    let belly = hull.centre + Vec3::Y * (hull.half.y * down.y.signum());
    let lower_points = hull.points().filter(|point| (*point - hull.centre).dot(down) >= 0.0 || point.y == belly.y);
    let middle_of_box = hull.corners.is_empty().then_some(belly);
    let caster = GroundCaster::new(tick.model, tick.contacts, tick.world, body, up, near_range);
    let mut arms = ArrayVec::<Vec3, { MAX_HULL_POINTS + 1 }>::new();
    arms.extend(lower_points.chain(middle_of_box).map(|point| rotation * point - up * hull.rounding + shift));
    caster.cast_each(&arms, false, |index, ground| {
        if let Some(ground) = ground {
            survey.under.push(Sample { arm: arms[index], time: tick.dt, ground });
        }
    });
}

/// Turns the craft's up towards the plane that best fits the ground in range, and notes how far the ground strays from
/// that plane.
pub(in crate::vehicle) fn learn_ground(tick: &Tick, survey: &Survey, body: &Body, hover: &mut HoverMemory) {
    let up = hover.up();
    let is_smooth = tick.contacts.is_smooth();
    let share_learnt = |time_constant: f32| decayed_share(tick.dt / time_constant);

    // Each sample becomes a place across `up`, and the ground's level there from the centre of mass.
    let (x, z) = up.any_orthonormal_pair();
    let point = |Sample { arm, ground, .. }: &Sample| (vec2(arm.dot(x), arm.dot(z)), arm.dot(up) - ground.height);
    let deepest = -(tick.chassis.thrusters.ride_height + tick.model.hover_range());
    let mut points = ArrayVec::<(Vec2, f32), { SAMPLES_OVER_GROUND + MAX_HULL_POINTS + MAX_THRUSTERS }>::new();
    let mut plane = FittedPlane::default();
    let mut roughness = 0.0;
    if !is_smooth {
        let thrusters = tick.chassis.thrusters.mounts.iter().zip(&tick.contacts.thrusters.hits);
        let under_thrusters = thrusters.filter(|_| survey.is_hull_clear).filter_map(|(mount, hit)| {
            Some(point(&Sample { arm: tick.axes * mount.anchor, time: 0.0, ground: (*hit)? }))
        });
        let all = survey.ahead.iter().chain(&survey.under).map(point).chain(under_thrusters);
        points.extend(all.filter(|&(_, level)| level > deepest));
        plane = PlaneFitter::new(points.iter().map(|&(at, _)| at)).fit(points.iter().copied());
        let squared_error = |&(at, level): &(Vec2, f32)| (level - plane.at(at)) * (level - plane.at(at));
        roughness = points.iter().map(squared_error).sum::<f32>() / points.len().max(1) as f32;
    }
    let seconds = if roughness > hover.roughness { ROUGHNESS_RISE_SECONDS } else { ROUGHNESS_FALL_SECONDS };
    hover.roughness += (roughness - hover.roughness) * share_learnt(seconds);
    hover.ground_rise += (tick.ground_velocity().dot(up) - hover.ground_rise) * share_learnt(GROUND_RISE_SECONDS);

    let slope_share = share_learnt(SLOPE_SECONDS);
    let levels_ahead = survey.ahead.iter().map(point).map(|(_, level)| level).filter(|&level| level > deepest);
    let height = -levels_ahead.clone().sum::<f32>() / levels_ahead.count() as f32;
    let climb = (body.velocity.dot(up) - hover.ground_rise) * tick.dt;
    let smoothed = hover.height_over_mean.map_or(height, |old| old + (height - old) * slope_share);
    hover.height_over_mean = height.is_finite().then_some(smoothed + climb);

    if !is_smooth {
        let normal = if points.is_empty() { -tick.world.gravity } else { up - x * plane.slope.x - z * plane.slope.y };
        hover.up = Some((exp(log(arc(up, normal.normalize_or(up))) * slope_share) * up).normalize());
    }
}
