//! Finds the ground under any point of a hovering vehicle.

use glam::{Mat3, Vec3};

use crate::math::rotation::{arc, exp, log};
use crate::track::{Kind, Part, Track};
use crate::vehicle::adhesion::Plane;
use crate::vehicle::sense::Sensed;
use crate::vehicle::spot::Spot;
use crate::vehicle::wheels::{TIE, UPRIGHT};
use crate::vehicle::{Body, Carrier, Hit, Probe, Surface, Vehicle, World};

/// It looks for ground that is this many seconds of falling beyond where it must brake, to turn to meet it.
const FORESIGHT: f32 = 2.0;

/// The ground under one point, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sounding {
    /// Of the point: along a road's normal near it, and otherwise along the craft's up.
    pub height: f32,
    pub normal: Vec3,
    pub velocity: Vec3,
    pub grip: f32,
    pub surface: Surface,
    pub carrier: Option<Carrier>,
}

impl Sounding {
    pub fn is_on_track(&self) -> bool {
        matches!(self.surface, Surface::Track { .. })
    }
}

/// Sounds the ground at arms from the centre of mass.
pub(super) struct Sounder<'a> {
    world: &'a World<'a>,
    position: Vec3,
    up: Vec3,
    /// The road that it is near enough to measure from.
    road: Option<(Spot, &'a Track)>,
    layers: u32,
    /// How far above and below a point it looks, and how far above the centre of mass the hull reaches.
    climb: f32,
    depth: f32,
    roof: f32,
}

impl Sounder<'_> {
    /// The higher of the road and the host's ground.
    pub fn under(&self, arm: Vec3) -> Option<Sounding> {
        self.or_host(self.on_road(arm), arm)
    }

    /// The same, on any track at all.
    fn anywhere(&self, arm: Vec3) -> Option<Sounding> {
        self.or_host(self.on_road(arm).or_else(|| self.on_any_track(arm)), arm)
    }

    fn or_host(&self, track: Option<Sounding>, arm: Vec3) -> Option<Sounding> {
        let host = self.world.surroundings.has_ground().then(|| self.on_host(arm)).flatten();
        host.filter(|host| track.is_none_or(|track| host.height < track.height - TIE)).or(track)
    }

    fn on_road(&self, arm: Vec3) -> Option<Sounding> {
        let (spot, track) = self.road.as_ref()?;
        let foot = spot.beside(track, arm);
        let conditions = track.conditions(foot.place);
        let is_past_end = foot.overrun.abs() > arm.length().min(self.climb + self.roof).into();
        (!conditions.gap && !is_past_end && track.is_between_edges(foot.place)).then_some(Sounding {
            height: foot.place.height as f32,
            normal: foot.normal.as_vec3(),
            velocity: Vec3::ZERO,
            grip: conditions.grip,
            surface: Surface::Track { track: spot.track, zone: conditions.tagged },
            carrier: None,
        })
    }

    fn on_any_track(&self, arm: Vec3) -> Option<Sounding> {
        let origin = self.position.as_dvec3() + arm.as_dvec3();
        let impact = self.world.tracks.cast_ray(origin, -self.up.as_dvec3(), self.depth.into())?;
        let track = self.world.tracks.get(impact.track).filter(|track| track.kind() == Kind::Road)?;
        let conditions = track.conditions(impact.place);
        let normal = impact.normal.as_vec3();
        (impact.part == Part::Surface && normal.dot(self.up) > UPRIGHT).then_some(Sounding {
            height: impact.travel as f32,
            normal,
            velocity: Vec3::ZERO,
            grip: conditions.grip,
            surface: Surface::Track { track: impact.track, zone: conditions.tagged },
            carrier: None,
        })
    }

    fn probe(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        self.world.surroundings.probe(&Probe { origin, direction, reach, radius: 0.0, layers: self.layers })
    }

    /// How far a point can go along `path` before it meets the host's ground, in metres.
    pub fn room(&self, arm: Vec3, path: Vec3) -> Option<f32> {
        let origin = self.position + arm;
        Some(self.probe(origin, path.try_normalize()?, path.length())?.point.distance(origin))
    }

    fn on_host(&self, arm: Vec3) -> Option<Sounding> {
        let point = self.position + arm;
        let level = arm.dot(self.up);
        let down_from = |above: f32| self.probe(point + self.up * above, -self.up, above + self.depth);
        // What stands above the hull with nothing in the way is a bridge. A probe may also have begun inside one.
        let is_open = || self.room(Vec3::ZERO, arm - self.up * level).is_none();
        let high = down_from(self.climb);
        let is_low = high.is_some_and(|hit| (hit.point - self.position).dot(self.up) < self.roof);
        let hit = if !is_low && is_open() { down_from(-level) } else { high };
        hit.filter(|hit| hit.normal.dot(self.up) > UPRIGHT).map(|hit| Sounding {
            height: (point - hit.point).dot(self.up),
            normal: hit.normal,
            velocity: hit.velocity,
            grip: hit.grip,
            surface: Surface::Host { tag: hit.tag },
            carrier: hit.carrier,
        })
    }
}

impl Vehicle {
    /// The height under which the hull's shape matters, and a road is measured along its normal.
    pub(in crate::vehicle) fn near(&self) -> f32 {
        self.range().max(self.settings.magnet.reach + self.settings.jump_height) + self.chassis.radius
    }

    pub(super) fn sounder<'a>(&self, body: &Body, up: Vec3, depth: f32, world: &'a World<'a>) -> Sounder<'a> {
        let spot = self.sensed.spot.filter(|spot| spot.above && spot.height() < self.craft.ride_height + self.near());
        Sounder {
            world,
            position: body.position,
            up,
            road: spot.and_then(|spot| Some((spot, world.tracks.get(spot.track)?))),
            layers: self.settings.ground_layers,
            climb: self.settings.hover.climb,
            depth: self.craft.ride_height + depth,
            roof: self.chassis.hull.extent(body.rotation.conjugate() * up),
        }
    }

    /// Has each thruster look for ground, as far down as a fall must know of it.
    #[inline(never)]
    pub(in crate::vehicle) fn sense_pads(
        &mut self,
        body: &Body,
        spot: Option<Spot>,
        plane: Option<Plane>,
        world: &World,
        dt: f32,
    ) {
        self.sensed = Sensed { pose: Some((body.position, body.rotation)), spot, plane, ..Sensed::default() };
        let known = plane.map(|plane| plane.normal).or(self.craft.memory.up);
        let up = known.unwrap_or_else(|| self.first_up(body, world));
        let falling = (-body.velocity.dot(up)).max(0.0);
        let to_stop = falling * (0.5 * falling / self.settings.hover.cushion + FORESIGHT.max(2.0 * dt));
        let sounder = self.sounder(body, up, self.near() + to_stop, world);
        let axes = Mat3::from_quat(body.rotation);
        for pad in self.craft.pads.iter_mut() {
            pad.ground = sounder.anywhere(axes * pad.anchor);
        }

        // A road is smooth, so its normal needs no smoothing.
        let is_on_road = self.craft.nearest().is_some_and(|(gap, _, on)| gap < self.range() && on.is_on_track());
        let of_road = sounder.road.filter(|_| is_on_road && plane.is_none()).map(|(spot, _)| spot.normal());
        self.craft.memory.up = of_road.or(Some(up));
        let mut count = 0.0;
        let mut velocity = Vec3::ZERO;
        let mut carrier = None;
        for pad in &self.craft.pads {
            let Some(ground) = self.in_reach(pad) else { continue };
            carrier = if count == 0.0 { ground.carrier } else { carrier.filter(|_| carrier == ground.carrier) };
            count = count + 1.0;
            velocity = velocity + ground.velocity;
            self.sensed.on_track |= ground.is_on_track();
        }
        self.sensed.on_ground = count > 0.0;
        self.sensed.carrier = carrier;
        // It rides a body that turns as if it stood on it, but keeps its own heading.
        let last = std::mem::replace(&mut self.craft.passing.carrier, carrier);
        let both = last.zip(carrier).filter(|(last, now)| last.body == now.body && dt > 0.0);
        let tilt = both.map(|(last, now)| log(arc(up, now.rotation * (last.rotation.conjugate() * up))));
        let carried = tilt.map_or(Vec3::ZERO, |tilt| tilt.cross(up) * (self.craft.ride_height / dt));
        self.sensed.ground_velocity = axes.mul_transpose_vec3(velocity / f32::max(count, 1.0) + carried);
        if let Some(tilt) = tilt.filter(|_| plane.is_none()) {
            self.craft.memory.up = Some((exp(tilt) * up).normalize());
        }
        // A hull that is held clear of the road needs no floor, unless something forces it down.
        self.sensed.unevenness = self.craft.margin;
    }

    /// A craft that starts over a wall or under a ceiling takes that for its ground. Otherwise up is against gravity.
    fn first_up(&self, body: &Body, world: &World) -> Vec3 {
        let against_gravity = (-world.gravity).normalize_or(body.up());
        let look = |up: Vec3| self.sounder(body, up, self.range(), world).under(Vec3::ZERO);
        let is_far_over = |ground: &Sounding| ground.normal.dot(against_gravity) < super::UPRIGHT;
        look(body.up()).filter(is_far_over).map_or(against_gravity, |ground| ground.normal)
    }
}
