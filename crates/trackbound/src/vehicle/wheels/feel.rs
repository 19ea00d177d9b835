//! Finds the ground under every wheel. Its own road is felt by four at once, and anything else wheel by wheel.

use arrayvec::ArrayVec;
use glam::{Mat3, Vec3, Vec3Swizzles};

use super::cast::{SEAM, UPRIGHT, WheelCast, footing};
use super::corner::{Contacts, Owners};
use super::mount::Mounts;
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::track::{QuadProjection, Side, Track};
use crate::vehicle::spot::Spot;
use crate::vehicle::{Body, Vehicle, World};

/// The most other roads that a vehicle's wheels look at near junctions.
const MOST_NEIGHBOURS: usize = 3;

impl Vehicle {
    /// Feels at the body's pose, and adds what that shows to what is [sensed](crate::vehicle::sense::Sensed).
    #[inline]
    pub(in crate::vehicle) fn feel(&mut self, body: &Body, road: Option<(&Spot, &Track)>, world: &World, dt: f32) {
        let axes = &Mat3::from_quat(body.rotation);
        let plane = self.sensed.plane.map(|plane| plane.normal);
        let mut is_in_doubt = world.surroundings.has_ground();
        for (four, mounts) in self.corners.fours.iter_mut().zip(&self.chassis.fours) {
            let Some((spot, track)) = road else {
                four.ground = Contacts::default();
                continue;
            };
            let arms = mounts.anchor.to_world(axes);
            let feet = track.project_quad(spot.point, &spot.foot, arms);
            let rise = feet.height - spot.height() - arms.dot(Vector::splat(spot.normal()));
            self.sensed.unevenness = rise.abs().max_element().max(self.sensed.unevenness);
            four.ground.normal = plane.map_or(feet.normal, Vector::splat).to_local(axes);
            four.ground.stand_on((spot, track), &feet, mounts);
            is_in_doubt |= (mounts.exists & !four.ground.is_found).any() || !world.tracks.junctions().is_empty();
        }
        if is_in_doubt {
            self.feel_further(body, axes, road.map(|(spot, _)| spot), world, dt);
        }
        self.sum_up();
        if plane.is_some() {
            self.unwarp();
        }
    }

    /// Offers each wheel the roads that meet its own, and the host's ground.
    #[inline(never)]
    fn feel_further(&mut self, body: &Body, axes: &Mat3, spot: Option<&Spot>, world: &World, dt: f32) {
        let mut neighbours = ArrayVec::<(Spot, &Track), MOST_NEIGHBOURS>::new();
        if let Some(spot) = spot {
            neighbours.extend(spot.neighbours(world.tracks, self.chassis.radius).take(MOST_NEIGHBOURS));
        }
        let velocity = axes.mul_transpose_vec3(body.velocity);
        let has_ground = world.surroundings.has_ground();
        let plane = self.sensed.plane.map(|plane| plane.normal);
        for (index, (wheel, mount)) in self.settings.wheels.iter().zip(&self.chassis.mounts).enumerate() {
            // Probes reach as far as a fall takes the wheel in the next tick, so that its stop can catch it.
            let fall = dt * (-velocity.dot(mount.up)).max(0.0);
            let reach = wheel.radius + wheel.droop.max(self.settings.air.assist_range) + fall;
            let cast = WheelCast { world, body, axes, wheel, mount, arm: *axes * mount.anchor, reach, plane };
            let own = self.corners.contact(index);
            let mut contact = own;
            for (fork, track) in &neighbours {
                cast.offer(&mut contact, cast.above(fork.track, track, &fork.beside(track, cast.arm)));
            }
            if let Some(spot) = spot.filter(|_| contact.is_none()) {
                cast.offer(&mut contact, cast.nearby(spot));
            }
            if has_ground {
                cast.on_host(&mut contact, self.settings.ground_layers, &mut self.sensed.carrier);
            }
            if let Some(contact) = contact.filter(|_| contact != own) {
                self.corners.fours[index / 4].ground.set(index % 4, &contact);
            }
        }
        let is_aboard = |body| self.corners.contacts().flatten().all(|on| on.body == Some(body));
        self.sensed.carrier.take_if(|carrier| !is_aboard(carrier.body));
    }

    /// Notes what the wheels that reach the ground are on.
    #[inline]
    fn sum_up(&mut self) {
        let sensed = &mut self.sensed;
        let mut touching = 0;
        for (four, mounts) in self.corners.fours.iter().zip(&self.chassis.fours) {
            let ground = &four.ground;
            let touches = ground.is_found & !(mounts.radius + mounts.droop).less_than(ground.height);
            touching += touches.count();
            sensed.on_track |= (touches & ground.is_on_track).any();
            if (touches & !ground.is_on_track).any() {
                sensed.ground_velocity += Vector::select(touches, ground.velocity, Vector::default()).sum().get(0);
            }
        }
        sensed.on_ground = touching > 0;
        if sensed.ground_velocity != Vec3::ZERO {
            sensed.ground_velocity /= touching as f32;
        }
    }

    /// Across a pipe or a twist the wheels' ground is not one plane, and two of them would hang. On a magnet, where
    /// every road is to feel flat, the springs see only the plane that fits it best.
    fn unwarp(&mut self) {
        let chassis = &self.chassis;
        let fours = &mut self.corners.fours;
        let bears = |mounts: &Mounts| mounts.exists & mounts.preload.is_over(0.0);
        if fours.iter().zip(&chassis.fours).any(|(four, mounts)| (bears(mounts) & !four.ground.is_found).any()) {
            return;
        }
        let bearing = chassis.mounts.iter().enumerate().filter(|(_, mount)| mount.preload > 0.0);
        let gap = |wheel: usize| (fours[wheel / 4].ground.height - chassis.fours[wheel / 4].radius)[wheel % 4];
        let fit = chassis.scatter.fit(bearing.map(|(wheel, mount)| (mount.anchor.xz(), gap(wheel))));
        for (four, mounts) in fours.iter_mut().zip(&chassis.fours) {
            let fitted = Quad::from_fn(|lane| fit.at(mounts.anchor.get(lane).xz()));
            four.ground.warp = mounts.preload * (four.ground.height - mounts.radius - fitted);
        }
    }
}

impl Contacts {
    /// Takes the road that the vehicle is at a `spot` of, where that is under the `feet`. It has its normals already.
    #[inline(always)]
    fn stand_on(&mut self, (spot, track): (&Spot, &Track), feet: &QuadProjection, mounts: &Mounts) {
        let mut is_found = mounts.exists & self.normal.dot(mounts.up).is_over(UPRIGHT);
        // A road that the vehicle's middle is not over holds a wheel only from above.
        if !spot.over {
            let is_above = feet.height.is_over(0.0) & feet.overrun.abs().is_under(SEAM);
            is_found = is_found & is_above & QuadMask::splat(spot.height() > 0.0);
        }
        self.height = feet.height;
        self.grip = Quad::splat(1.0);
        self.owners = Owners::Road(spot.track);
        (self.warp, self.velocity, self.mobility) = Default::default();
        let [left, right] = Side::BOTH.map(|side| track.narrowest(side) as f32);
        let is_plain =
            feet.offset.is_over(-left) & feet.offset.is_under(right) & QuadMask::splat(track.zones().is_empty());
        for lane in (is_found & !is_plain).lanes() {
            match footing(spot.track, track, feet.place(lane)) {
                Some((grip, surface)) => {
                    self.grip[lane] = grip;
                    if surface != self.owners.get(lane).0 {
                        self.owners.set(lane, (surface, None));
                    }
                }
                None => is_found = is_found & QuadMask::from_fn(|other| other != lane),
            }
        }
        self.is_found = is_found;
        self.is_on_track = is_found;
    }
}
