//! Finds the ground under any point of a hovering vehicle.

use glam::Vec3;

use super::track_point::TrackPoint;
use super::{STEEPEST_COSINE, TIE_MARGIN};
use crate::math::Vector;
use crate::track::{Kind, Part, Place, Track};
use crate::vehicle::collide::stance::{HOVER_HEM, SQUARE_SINE};
use crate::vehicle::contacts::{Contacts, GroundHit};
use crate::vehicle::model::Model;
use crate::vehicle::nearby::Nearby;
use crate::vehicle::{Body, Hit, Probe, Surface, World};

/// A face is a wall to hop over, and no slope, if it is steeper than this cosine, which is 66°.
const WALL_COSINE: f32 = 0.4;

/// Casts rays down from points of a hovering vehicle. Each point is an `arm` from the centre of mass, in world space.
pub(super) struct GroundCaster<'a> {
    world: &'a World<'a>,
    nearby: &'a Nearby,
    /// The position of the centre of mass.
    position: Vec3,
    velocity: Vec3,
    up: Vec3,
    /// The road that the vehicle is near enough to measure from.
    road: Option<(TrackPoint, &'a Track)>,
    layers: u32,
    /// How far above a point a ray starts, in metres.
    climb: f32,
    /// How far below a point a ray reaches, in metres.
    depth: f32,
    /// How far above the centre of mass the hull reaches, in metres.
    roof: f32,
    /// How far below the centre of mass the hull reaches, in metres.
    belly: f32,
    /// How far below the centre of mass the ground is at rest, in metres.
    ride_height: f32,
    /// How much further down the thrusters reach, in metres.
    reach: f32,
    /// How many seconds ahead the craft looks, which is the time that it has to rise in.
    look_ahead: f32,
}

impl<'a> GroundCaster<'a> {
    /// A caster whose rays go against `up`, to `depth` metres beyond the ride height.
    pub fn new(model: &Model, contacts: &'a Contacts, world: &'a World<'a>, body: &Body, up: Vec3, depth: f32) -> Self {
        let ride_height = model.chassis.thrusters.ride_height;
        let is_near = |point: &TrackPoint| point.is_above && point.height() < ride_height + model.hover_near_range();
        Self {
            world,
            nearby: &contacts.nearby,
            position: body.position,
            velocity: body.velocity,
            up,
            road: contacts.track_point.filter(is_near).and_then(|point| Some((point, world.tracks.get(point.track)?))),
            layers: model.settings.ground_layers,
            climb: model.settings.hover.climb,
            depth: ride_height + depth,
            roof: model.chassis.hull.extent(body.rotation.conjugate() * up),
            belly: model.chassis.hull.extent(Vec3::NEG_Y),
            ride_height,
            reach: model.settings.hover.reach,
            look_ahead: model.settings.hover.look_ahead,
        }
    }

    /// The normal of the road under the centre of mass, if the vehicle is near one.
    pub fn road_normal(&self) -> Option<Vec3> {
        self.road.as_ref().map(|(point, _)| point.normal())
    }

    /// The higher of the vehicle's own road and the host's ground, under a point.
    pub fn cast(&self, arm: Vec3) -> Option<GroundHit> {
        self.higher_of_host(self.on_own_road(arm), arm)
    }

    /// As [`cast`](Self::cast), for `arms` that are all near the hull. Each result goes to `take`, with its arm's index.
    /// With `is_any_road`, a point that is off the vehicle's own road looks for another, which is slow.
    #[inline]
    pub fn cast_each(&self, arms: &[Vec3], is_any_road: bool, mut take: impl FnMut(usize, Option<GroundHit>)) {
        for (quad, arms) in arms.chunks(4).enumerate() {
            let projections = self.road.as_ref().filter(|(_, track)| arms.len() > 1 && track.strips().is_empty()).map(
                |(centre, track)| {
                    let arms = Vector::from_fn(|lane| arms[lane.min(arms.len() - 1)]);
                    track.project_quad(centre.point, &centre.projection, arms, Vec3::ZERO)
                },
            );
            for (lane, &arm) in arms.iter().enumerate() {
                let road = match &projections {
                    Some(found) => self.road_at(found.place(lane), found.overrun[lane], found.normal.get(lane), arm),
                    None => self.on_own_road(arm),
                };
                let road = if road.is_none() && is_any_road { self.on_any_road(arm) } else { road };
                take(4 * quad + lane, self.higher_of_host(road, arm));
            }
        }
    }

    /// How far a point can go along `path` before it meets the host's firm ground, in metres, if it does meet that.
    pub fn free_distance(&self, arm: Vec3, path: Vec3) -> Option<f32> {
        Some(self.first_in_way(arm, path)?.point.distance(self.position + arm))
    }

    /// The firm ground that a point meets first along a `path`.
    fn first_in_way(&self, arm: Vec3, path: Vec3) -> Option<Hit> {
        let ray = Probe::ray(self.position + arm, path.try_normalize()?, path.length(), self.layers);
        self.nearby.probe(self.world.surroundings, &Probe { skips_loose: true, ..ray })
    }

    /// What the craft may hover over at a point, where a ray from above has hit a `top`.
    ///
    /// A high top may be that of a ceiling with ground under it, or of a wall that is to stop the craft.
    #[inline]
    fn ground_at(&self, arm: Vec3, top: Hit) -> Option<Hit> {
        let depth = (self.position - top.point).dot(self.up);
        let path = arm.reject_from_normalized(self.up);
        let hem = (1.0 - HOVER_HEM) * self.ride_height;
        if depth < hem && self.first_in_way(self.up * -hem, path).is_some_and(|face| self.is_grazed(face.normal)) {
            return None;
        }
        if depth >= self.belly {
            return Some(top);
        }
        let belly = self.up * -self.belly;
        match self.first_in_way(belly, path) {
            Some(face) => (!self.is_barrier(face.normal, self.belly - depth)).then_some(top),
            None if top.loose().is_some() => Some(top),
            None => self.cast_down(self.position + belly + path, self.depth).or(Some(top)),
        }
    }

    /// Whether a face with this `normal` is a wall that the craft does not meet squarely.
    fn is_grazed(&self, normal: Vec3) -> bool {
        let [course, facing] =
            [self.velocity, normal].map(|way| way.reject_from_normalized(self.up).normalize_or_zero());
        normal.dot(self.up).abs() < WALL_COSINE && -course.dot(facing) < SQUARE_SINE
    }

    /// Whether a face with this `normal` stops the craft, which would have to `rise` by so many metres to clear it.
    ///
    /// A craft hops over a wall only if it meets that squarely, and has the speed to pay for the hop.
    fn is_barrier(&self, normal: Vec3, rise: f32) -> bool {
        /// A craft must have this many times the energy that a hop takes.
        const SPARE_ENERGY: f32 = 1.5;

        let cosine = normal.dot(self.up);
        if cosine.abs() >= WALL_COSINE {
            return cosine < 0.0;
        }
        let rising = 2.0 * rise / self.look_ahead;
        let for_hop = 2.0 * self.world.gravity.length() * rise + rising * rising;
        self.is_grazed(normal) || self.velocity.length_squared() < SPARE_ENERGY * for_hop
    }

    /// The host's ground under a point if that is higher than the `road`, and otherwise the road.
    #[inline(always)]
    fn higher_of_host(&self, road: Option<GroundHit>, arm: Vec3) -> Option<GroundHit> {
        if !self.world.surroundings.has_ground() || road.is_some_and(|road| self.is_clear_down_to(&road, arm)) {
            return road;
        }
        self.on_host(arm).filter(|host| road.is_none_or(|road| host.height < road.height - TIE_MARGIN)).or(road)
    }

    /// Whether none of the host's ground lies between the hull's roof and the `road` under a point.
    #[inline]
    fn is_clear_down_to(&self, road: &GroundHit, arm: Vec3) -> bool {
        let roof = self.position + self.up * self.roof;
        let foot = self.position + arm - self.up * (road.height - 0.5 * TIE_MARGIN);
        self.nearby.is_clear([roof, foot], 0.0, None)
    }

    /// The vehicle's own road under a point.
    pub fn on_own_road(&self, arm: Vec3) -> Option<GroundHit> {
        let (centre, track) = self.road.as_ref()?;
        let projection = centre.project_arm(track, arm);
        self.road_at(projection.place, projection.overrun as f32, projection.normal.as_vec3(), arm)
    }

    /// The vehicle's own road at a `place`, which is `overrun` metres past its end and has this `normal`, if it has any.
    #[inline(always)]
    fn road_at(&self, place: Place, overrun: f32, normal: Vec3, arm: Vec3) -> Option<GroundHit> {
        let (centre, track) = self.road.as_ref()?;
        let conditions = track.conditions(place);
        let is_past_end = overrun != 0.0 && overrun.abs() > arm.length().min(self.climb + self.roof);
        (!conditions.gap && !is_past_end && track.is_between_edges(place)).then_some(GroundHit {
            height: place.height as f32,
            normal,
            velocity: Vec3::ZERO,
            grip: conditions.grip,
            surface: Surface::of_track(centre.track, &conditions),
            carrier: None,
        })
    }

    #[cold]
    fn on_any_road(&self, arm: Vec3) -> Option<GroundHit> {
        let origin = self.position.as_dvec3() + arm.as_dvec3();
        let impact = self.world.tracks.cast_ray(origin, -self.up.as_dvec3(), self.depth.into())?;
        let track = self.world.tracks.get(impact.track).filter(|track| track.kind() == Kind::Road)?;
        let conditions = track.conditions(impact.place);
        let normal = impact.normal.as_vec3();
        (impact.part == Part::Surface && normal.dot(self.up) > STEEPEST_COSINE).then_some(GroundHit {
            height: impact.travel as f32,
            normal,
            velocity: Vec3::ZERO,
            grip: conditions.grip,
            surface: Surface::of_track(impact.track, &conditions),
            carrier: None,
        })
    }

    #[inline(never)]
    fn on_host(&self, arm: Vec3) -> Option<GroundHit> {
        let point = self.position + arm;
        let level = arm.dot(self.up);
        let cast_from = |above: f32| self.cast_down(point + self.up * above, above + self.depth);
        let from_above = cast_from(self.climb);
        let ends = [point + self.up * self.climb, point - self.up * self.depth];
        if from_above.is_none() && self.nearby.is_clear(ends, 0.0, None) {
            return None;
        }
        // What stands above the hull with nothing in the way is a bridge. The ray may also have begun inside one.
        let is_below_roof = from_above.is_some_and(|hit| (hit.point - self.position).dot(self.up) < self.roof);
        let is_under_bridge = !is_below_roof && self.free_distance(Vec3::ZERO, arm - self.up * level).is_none();
        let hit = if is_under_bridge { cast_from(-level)? } else { from_above? };
        let hit = self.ground_at(arm, hit)?;
        (hit.normal.dot(self.up) > STEEPEST_COSINE).then(|| GroundHit {
            height: (point - hit.point).dot(self.up),
            normal: hit.normal,
            velocity: if is_swell(&hit) { Vec3::ZERO } else { hit.velocity },
            grip: hit.grip,
            surface: Surface::Host { tag: hit.tag },
            carrier: hit.carrier,
        })
    }

    /// What a ray finds for the craft to hover over.
    fn cast_down(&self, origin: Vec3, reach: f32) -> Option<Hit> {
        let ray = Probe::ray(origin, -self.up, reach, self.layers);
        let hit = self.nearby.probe(self.world.surroundings, &ray)?;
        if hit.loose().is_some() { self.loose_or_firm(hit, &ray) } else { Some(hit) }
    }

    /// The `loose` body that a `ray` has hit, or else the firm ground that it lies on.
    ///
    /// A craft passes over a low loose body and pushes a tall one, so it takes no lift from either. It hovers on one only
    /// if it has come down on a tall one, or no firm ground is in reach.
    #[cold]
    fn loose_or_firm(&self, loose: Hit, ray: &Probe) -> Option<Hit> {
        /// A body is tall if it is this many times the room under the hull at rest.
        const TALL: f32 = 1.1;

        let depth_of = |hit: &Hit| (self.position - hit.point).dot(self.up);
        let firm = self.world.surroundings.probe(&Probe { skips_loose: true, ..*ray });
        let of_road = self.road.as_ref().filter(|(point, _)| point.is_over_road).map(|(point, _)| point.height());
        let firm_depth = firm.as_ref().map(depth_of).into_iter().chain(of_road).fold(f32::INFINITY, f32::min);
        let is_tall = firm_depth - depth_of(&loose) > TALL * (self.ride_height - self.belly);
        let is_deck = firm_depth > self.ride_height + self.reach || (is_tall && depth_of(&loose) > self.belly);
        if is_deck { Some(loose) } else { firm }
    }
}

/// Whether a `hit` is on ground that rises and falls in its place, as waves do. A craft rides over those as over rough
/// ground, and is not carried by them.
fn is_swell(hit: &Hit) -> bool {
    /// A conveyor belt moves along its surface to within this sine.
    const BELT_SINE: f32 = 0.1;

    hit.carrier.is_none() && hit.velocity.dot(hit.normal).abs() > BELT_SINE * hit.velocity.length()
}
