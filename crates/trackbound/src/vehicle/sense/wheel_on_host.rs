//! One wheel's search for the host's ground, by a ray and a sphere.

use glam::Vec3;

use super::slice::{CREASE_COSINE, Slice};
use super::smoothing::SmoothGround;
use super::wheel_cast::{FAST_EDGE_SPEED, WheelCast};
use super::{STEEPEST_COSINE, TIE_MARGIN};
use crate::vehicle::collide::stance::{STANDING_DROOP, Uprights, tallest_ridden};
use crate::vehicle::contacts::{Owner, WheelContact};
use crate::vehicle::forces::loose;
use crate::vehicle::nearby::facet::{BEFORE_RISER, Facet};
use crate::vehicle::nearby::{Nearby, Plane, RayCast};
use crate::vehicle::{Carrier, Hit, Probe, Settings, Surface};

/// What one wheel's search in the host reads.
pub(super) struct HostCast<'a> {
    pub wheel: &'a WheelCast<'a>,
    pub settings: &'a Settings,
    pub uprights: Uprights,
    /// The fixed scenery round the vehicle.
    pub nearby: &'a Nearby,
    /// Whether the hull has lately run into a loose body.
    pub is_ploughing: bool,
    /// The length of the next tick, in seconds.
    pub dt: f32,
}

/// What a wheel has learnt of the host's ground, besides its contact.
#[derive(Default)]
pub(super) struct HostGround {
    /// The moving body that the ground is part of.
    pub carrier: Option<Carrier>,
    /// Whether the wheel has passed through a loose body, to keep to the firm ground under that.
    pub is_under_loose: bool,
    /// How far ahead and behind the ground is smoothed, in metres.
    pub smoothing_window: f32,
}

impl HostCast<'_> {
    /// Offers the wheel what the host has under it. Off a magnet, a rounded wheel also casts a sphere, to meet what stands
    /// above the plane that its ray found.
    pub fn offer(&self, contact: &mut Option<WheelContact>) -> HostGround {
        let cast = self.wheel;
        let on_road = *contact;
        let mut ground = HostGround::default();
        let (ray, facet) = match self.nearby.cast_ray(cast.world.surroundings, &self.ray()) {
            RayCast::Hit(hit, facet) => (Some(hit), Some(facet)),
            RayCast::Miss => (None, None),
            RayCast::Unknown => {
                let hit = self.cast(0.0, on_road.as_ref(), &mut ground);
                let firm = hit.filter(|hit| hit.carrier.is_none());
                (hit, firm.and_then(|hit| self.nearby.facet_at(hit.point, hit.normal)))
            }
        };
        let ray = ray.filter(|ray| !self.is_atop_wall(ray));
        let magnet_normal = cast.magnet_normal.filter(|_| ray.is_some_and(|ray| ray.magnet));
        let slice =
            ray.zip(facet).and_then(|(ray, facet)| Slice::new(facet, ray.point, ray.normal, cast.body.velocity));
        let smooth = slice.as_ref().and_then(|slice| slice.smooth(self.nearby));
        let normal = |ray: &Hit| smooth.map_or(ray.normal, |smooth| smooth.normal);
        let on_kerb = ray.filter(|ray| magnet_normal.is_none() && self.is_on_kerb(ray, normal(ray)));
        let ray = on_kerb.map(|ray| Hit { normal: self.up(), ..ray }).or(ray);
        let smooth = smooth.filter(|_| on_kerb.is_none());
        if let Some(ray) = &ray {
            cast.offer(contact, Some(self.under_ray(ray, smooth, magnet_normal)));
        }

        let stands_out = |sphere: &Hit| {
            let Some(ray) = ray else { return true };
            let is_next_facet = smooth.is_some() && sphere.normal.dot(ray.normal) > CREASE_COSINE;
            (sphere.point - ray.point).dot(ray.normal) > TIE_MARGIN && !is_next_facet
        };
        let has_sphere = cast.wheel.rounded
            && magnet_normal.is_none()
            && !ray.is_some_and(|ray| self.is_ray_enough(&ray, smooth.is_some()));
        let sphere = if has_sphere { self.cast(cast.wheel.radius, on_road.as_ref(), &mut ground) } else { None };
        let sphere =
            sphere.filter(|sphere| stands_out(sphere) && !self.is_on_wall(sphere) && !self.is_atop_wall(sphere));
        if let Some(sphere) = &sphere {
            let on_face = self.contact_at(sphere);
            let is_face = ray.is_none() && self.is_tipped_over(sphere);
            cast.offer(
                contact,
                if is_face { Some(on_face) } else { cast.on_edge(on_face, sphere.point - self.anchor()) },
            );
        }
        HostGround {
            carrier: ray.or(sphere).and_then(|hit| hit.carrier),
            smoothing_window: slice.map_or(0.0, |slice| slice.window),
            ..ground
        }
    }

    /// Whether a `sphere` has hit level ground that the wheel is tipped far over on. Taken for an edge, that ground would seem
    /// square to the wheel, and the vehicle would not know that it is down.
    fn is_tipped_over(&self, sphere: &Hit) -> bool {
        /// A wheel is tipped over if it is further than this cosine from the sky. It is 37°.
        const TIPPED_COSINE: f32 = 0.8;
        /// Ground is level if it is within this cosine of facing the sky. It is 26°.
        const LEVEL_COSINE: f32 = 0.9;

        self.up().dot(self.uprights.sky) < TIPPED_COSINE && sphere.normal.dot(self.uprights.sky) > LEVEL_COSINE
    }

    /// Whether the wheel's sphere would surely find nothing that stands out from the ground that its `ray` has hit. On
    /// ground that `is_smooth`, only what is high enough to make a crease would count.
    #[inline]
    fn is_ray_enough(&self, ray: &Hit, is_smooth: bool) -> bool {
        let wheel = self.wheel.wheel;
        let up = self.up();
        let top = self.anchor() + up * wheel.travel;
        let hub = ray.point + up * (wheel.radius / ray.normal.dot(up).max(STEEPEST_COSINE));
        let least_height = if is_smooth { (1.0 - CREASE_COSINE) * wheel.radius } else { TIE_MARGIN };
        let floor = Plane { point: ray.point + ray.normal * least_height, normal: ray.normal };
        self.nearby.is_clear([top, hub], wheel.radius - 0.5 * TIE_MARGIN, Some(floor))
    }

    /// The wheel's anchor, in world space.
    fn anchor(&self) -> Vec3 {
        self.wheel.body.position + self.wheel.arm
    }

    /// The way that the wheel rises, in world space.
    fn up(&self) -> Vec3 {
        *self.wheel.axes * self.wheel.mount.up
    }

    /// The ray down the wheel's suspension, from the top of its travel.
    #[inline]
    fn ray(&self) -> Probe {
        let WheelCast { wheel, reach, .. } = self.wheel;
        let up = self.up();
        Probe::ray(self.anchor() + up * wheel.travel, -up, wheel.travel + reach, self.settings.ground_layers)
    }

    /// What the host finds for the wheel to stand on, by a sphere of this `radius` or a ray. It may have a road already.
    fn cast(&self, radius: f32, on_road: Option<&WheelContact>, ground: &mut HostGround) -> Option<Hit> {
        let world = self.wheel.world;
        let ray = self.ray();
        let probe = Probe { radius, reach: ray.reach - radius, ..ray };
        let firm = || world.surroundings.probe(&Probe { skips_loose: true, ..probe });
        match world.surroundings.probe(&probe) {
            Some(hit) if hit.loose().is_some() && self.passes_through(&hit, radius, &ray, on_road) => {
                ground.is_under_loose = true;
                firm()
            }
            // A ray finds nothing from inside a loose body, which a fast hull can run deep into.
            None if radius == 0.0 && on_road.is_none() && !self.nearby.list().is_empty() => firm(),
            None if radius > 0.0 && self.is_ploughing && self.starts_in_loose_body(&probe) => {
                ground.is_under_loose = true;
                firm()
            }
            hit => hit,
        }
    }

    /// Whether a wheel's `sphere` starts in a low loose body, and so cannot find that.
    #[cold]
    fn starts_in_loose_body(&self, sphere: &Probe) -> bool {
        let raised = Probe { origin: sphere.origin + self.up() * sphere.radius, reach: sphere.radius, ..*sphere };
        self.wheel.world.surroundings.probe(&raised).is_some_and(|hit| hit.loose().is_some())
    }

    /// Whether the wheel ignores the loose body that a probe of this `radius` has `hit`, and keeps to its road or to the
    /// firm ground along its `ray`.
    ///
    /// It ignores one that is flying past, and one that is for the hull to push: that is too tall to step onto, or the hull
    /// has knocked it down.
    #[cold]
    fn passes_through(&self, hit: &Hit, radius: f32, ray: &Probe, on_road: Option<&WheelContact>) -> bool {
        let WheelCast { world, wheel, .. } = self.wheel;
        let Some(loose) = hit.loose().and_then(|body| world.surroundings.loose_body(body)) else { return false };
        let depth_of = |hit: &Hit| (self.anchor() - hit.point).dot(self.up());
        let firm = world.surroundings.probe(&Probe { skips_loose: true, ..*ray });
        let firm_depths = firm.as_ref().map(depth_of).into_iter().chain(on_road.map(|road| road.height));
        let firm_depth = firm_depths.fold(f32::INFINITY, f32::min);
        let hang = firm_depth - wheel.radius;
        let standing = STANDING_DROOP * wheel.droop;
        // A slow wheel climbs by its sphere. If the ray finds a step first, the wheel has sunk into a body that gave way.
        let can_climb = radius > 0.0 || self.wheel.body.velocity.length() > FAST_EDGE_SPEED;
        let step = if can_climb { self.settings.barriers.step_up * wheel.radius } else { 0.0 };
        let is_for_hull = self.is_ploughing || firm_depth - depth_of(hit) > tallest_ridden(wheel, step);
        (hang <= standing && is_for_hull) || (hang <= wheel.droop && !loose.is_resting(world.gravity))
    }

    /// Whether a `ray` has hit the sloping side of a kerb: ground with this `normal` that rises by less than a step.
    ///
    /// A wheel takes that as it does a square edge. As a ramp, it would throw a fast vehicle high into the air.
    #[inline]
    fn is_on_kerb(&self, ray: &Hit, normal: Vec3) -> bool {
        /// Ground that is within this cosine of square to the wheel is no kerb. It is 8°.
        const LEVEL_COSINE: f32 = 0.99;
        /// The slope is looked at again where it would have risen by this many steps.
        const STEPS_ON: f32 = 1.5;

        let up = self.up();
        let cosine = normal.dot(up);
        if cosine > LEVEL_COSINE || ray.loose().is_some() {
            return false;
        }
        let step = self.settings.barriers.step_up * self.wheel.wheel.radius;
        let uphill = (up - normal * cosine) / (1.0 - cosine * cosine);
        let origin = ray.point + uphill * (STEPS_ON * step) + up * step;
        let further = Probe::ray(origin, -up, STEPS_ON * step, self.settings.ground_layers);
        step > 0.0 && self.nearby.probe(self.wheel.world.surroundings, &further).is_none()
    }

    /// Whether a `hit` is on top of a wall that the wheel has come up against, and is too high for it to step onto.
    #[inline]
    fn is_atop_wall(&self, hit: &Hit) -> bool {
        /// A wall's top is within this many metres of the height of a hit that is on it.
        const SAME_HEIGHT: f32 = 0.05;
        /// An engine's sphere may report a hit this many metres in front of a very long wall.
        const STRAY: f32 = 0.15;

        let wheel = self.wheel.wheel;
        let above_tread = wheel.radius + (hit.point - self.anchor()).dot(self.up());
        let step = self.settings.barriers.step_up.max(1.0 - STEEPEST_COSINE) * wheel.radius;
        let sky = self.uprights.sky;
        let is_stair =
            |point: Vec3| self.nearby.list().iter().any(|facet| facet.is_tread(point, sky, SAME_HEIGHT..=step));
        // The wall must reach this point's height, since the sphere's hit may also be too low.
        let high_up = hit.point + sky * (tallest_ridden(wheel, step) - above_tread).max(-SAME_HEIGHT);
        let is_its_wall = |facet: &Facet| {
            let outwards = facet.normal_along(self.wheel.body.position - facet.corners[0]);
            let to_face = (facet.corners[0] - hit.point).dot(outwards);
            self.uprights.is_wall(facet.normal)
                && (-STRAY..wheel.radius).contains(&to_face)
                && facet.is_under(high_up)
                && !is_stair(hit.point + outwards * (to_face + BEFORE_RISER))
        };
        above_tread > step + SAME_HEIGHT && self.nearby.list().iter().any(is_its_wall)
    }

    /// Whether a `hit` is on the face of a wall. A kerb's edge may be as steep, but is on no face that is.
    fn is_on_wall(&self, hit: &Hit) -> bool {
        /// A hit is on a facet whose normal is within this cosine of its own.
        const SAME_COSINE: f32 = 0.995;
        /// A hit is on a facet whose plane is within this many metres.
        const SAME_PLANE: f32 = 0.02;

        let is_on = |facet: &Facet| {
            facet.normal.dot(hit.normal).abs() > SAME_COSINE
                && (hit.point - facet.corners[0]).dot(facet.normal).abs() < SAME_PLANE + facet.radius
        };
        self.uprights.is_wall(hit.normal) && self.nearby.list().iter().any(is_on)
    }

    /// The contact with the ground that a `ray` found, on its `smooth` surface if it has one.
    fn under_ray(&self, ray: &Hit, smooth: Option<SmoothGround>, magnet_normal: Option<Vec3>) -> WheelContact {
        let mut hit = *ray;
        let mut rise = 0.0;
        if let Some(smooth) = smooth {
            hit.point = smooth.point;
            hit.normal = smooth.normal;
            let along = self.wheel.body.velocity.reject_from_normalized(smooth.normal);
            // The curve is known only within its window, and a fast wheel may go further in a tick.
            let known_share = (smooth.window / (along.length() * self.dt)).min(1.0);
            rise = 0.5 * self.dt * smooth.curvature * (along * known_share).length_squared();
        } else if self.is_on_wall(ray) {
            // The foot of a wall that leans is only a step, and no ramp to drive up.
            hit.normal = self.up();
        }
        let contact = self.contact_at(&hit);
        match magnet_normal {
            Some(normal) => WheelContact { normal: self.wheel.axes.mul_transpose_vec3(normal), ..contact },
            None => WheelContact { rise, ..contact },
        }
    }

    /// The contact with the plane through a `hit`.
    fn contact_at(&self, hit: &Hit) -> WheelContact {
        let WheelCast { world, axes, .. } = self.wheel;
        let gives_way = hit.loose().is_some_and(|body| loose::gives_way(world, body, self.settings.mass));
        WheelContact {
            height: (self.anchor() - hit.point).dot(hit.normal),
            normal: axes.mul_transpose_vec3(hit.normal),
            velocity: axes.mul_transpose_vec3(hit.velocity),
            grip: hit.grip,
            rolling_drag: hit.rolling_drag,
            rise: 0.0,
            owner: Owner {
                surface: Surface::Host { tag: hit.tag },
                body: hit.carrier.map(|carrier| carrier.body),
                loose_point: gives_way.then_some(hit.point),
            },
            mobility: hit.carrier.filter(|_| !gives_way).map_or(0.0, |carrier| carrier.mobility),
        }
    }
}
