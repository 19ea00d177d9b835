//! All that the lanes remember of a vehicle, and how that is handed to and from its own step.
//!
//! A vehicle in the lanes has no position in the world. It has a place on the road, and a heading and a tilt against the
//! surface there, so it is never projected, and it is as exact 100 km from the origin as beside it.

use glam::{Quat, Vec3, vec2, vec3};

use super::lanes::{Lanes, lanewise};
use super::road::{Ground, Road, Spot};
use super::space::{Rotation, Yaw};
use crate::math::rotation::{arc, exp, log};
use crate::math::Vector;
use crate::track::{Place, Track};
use crate::vehicle::laws::slide::Drifting;
use crate::vehicle::laws::tyre::Planar;
use crate::vehicle::memory::Memory;
use crate::vehicle::{Body, Controls};

/// Which step a vehicle is in: its own; its own, but ready for the lanes; or theirs. An empty lane is the first.
pub(super) const ALONE: f32 = 0.0;
pub(super) const READY: f32 = 1.0;
pub(super) const RIDING: f32 = 2.0;

lanewise! {
    /// Vectors are in the axes of the ground, unless it says otherwise.
    struct State<R> {
        mode: R,
        spot: Spot<R>,
        ground: Ground<R>,
        grip: R,
        /// Whether a magnet holds it.
        is_held: R,
        /// What boost zones gave it in the last tick, for the next to apply, in m/s².
        boost: R,
        /// Of the nose, from the way of the road.
        heading: Yaw<R>,
        /// After that, as a rotation vector in radians: nose up, and right side up.
        pitch: R,
        roll: R,
        velocity: Vector<R>,
        spin: Vector<R>,
        /// How the normal turned in the last tick, in radians per second, about x and z.
        road_pitch: R,
        road_roll: R,
        /// How far it has strayed since it parked, in its own axes, and by what yaw.
        is_parked: R,
        strayed: Planar<R>,
        /// On thrusters, that yaw is what it owes to its heading.
        yawed: R,
        /// The rate of turn and the lean that a hovercraft's controls have asked for so far.
        turning: R,
        leaning: R,
        drifting: Drifting<R>,
        gear: R,
        shifting: R,
        /// Whether the automatic driver has it or the game, and how long the first has got nowhere.
        is_driven: R,
        is_played: R,
        stalled: R,
        controls: Levers<R>,
        /// How many metres more it may go before its laps must be told, and how many seconds.
        leash: R,
        patience: R,
        /// The acceleration that its rider felt in the last tick, and the squares of the greatest and of its top speed.
        felt: Vector<R>,
        peak: R,
        top_speed: R,
    }

    /// The [`Controls`] that a fleet has.
    struct Levers<R> {
        throttle: R,
        brake: R,
        steer: R,
        handbrake: R,
        boost: R,
    }

    /// The forces of one wheel or thruster in the last tick, which the next starts from.
    struct WarmStart<R> {
        load: R,
        traction: Planar<R>,
    }
}

impl From<Levers<f32>> for Controls {
    fn from(Levers { throttle, brake, steer, handbrake, boost }: Levers<f32>) -> Self {
        Self { throttle, brake, steer, handbrake, boost, ..Self::default() }
    }
}

impl From<Controls> for Levers<f32> {
    fn from(Controls { throttle, brake, steer, handbrake, boost, .. }: Controls) -> Self {
        Self { throttle, brake, steer, handbrake, boost }
    }
}

impl<R: Lanes> State<R> {
    /// Notes which lanes are parked, and how far a `velocity` takes those in a tick.
    #[inline(always)]
    pub fn stray(&mut self, is_parked: R::Mask, velocity: Planar<R>, dt: f32) {
        self.is_parked = R::flag(is_parked);
        self.strayed.side = (self.strayed.side + velocity.side * dt).masked(is_parked).flushed();
        self.strayed.along = (self.strayed.along + velocity.along * dt).masked(is_parked).flushed();
    }
}

impl State<f32> {
    pub fn body(&self, road: &Road, track: &Track) -> Body {
        let frame = Quat::from(self.ground.frame);
        let Yaw { cos, sin } = self.heading;
        let heading = if cos > 0.0 { [sin, 1.0 + cos] } else { [1.0 - cos, sin] };
        let heading = Quat::from_xyzw(0.0, heading[0], 0.0, heading[1]);
        Body {
            position: track.surface(road.place(&self.spot)).position.as_vec3(),
            rotation: (frame * heading.normalize() * exp(vec3(self.pitch, 0.0, self.roll))).normalize(),
            velocity: frame * Vec3::from(self.velocity),
            angular_velocity: frame * Vec3::from(self.spin),
        }
    }

    /// What a vehicle would remember of riding like this.
    pub fn memory(&self, road: &Road) -> Memory {
        let frame = Quat::from(self.ground.frame);
        let mut memory = Memory::riding(road.place(&self.spot).distance, frame * Vec3::Y, self.is_held > 0.0);
        memory.road_turn = frame * vec3(self.road_pitch, 0.0, self.road_roll);
        memory.boost = self.boost;
        memory.craft.turning = self.turning;
        memory.craft.leaning.x = self.leaning;
        memory.craft.yaw_owed = self.yawed;
        memory.drifting = self.drifting;
        memory.gearbox.gear = self.gear as usize;
        memory.gearbox.shifting = self.shifting;
        memory.gearbox.speed = -self.heading.undo(self.velocity).z;
        memory.gearbox.throttle = self.controls.throttle;
        memory
    }

    /// Takes on a body that is at a `place`, and what its vehicle remembers. It returns the ground's frame.
    pub fn adopt(&mut self, (body, place): (&Body, Place), memory: &Memory, (road, track): (&Road, &Track)) -> Quat {
        self.spot = road.spot(place);
        self.ground = road.ground(&road.cell(&self.spot), &self.spot);
        // The table knows no curl. The lanes never ride one, but observations are made there.
        if track.section(place.distance).curl != 0.0 {
            let frame = track.surface(place).rotation().as_quat().normalize();
            self.ground.frame = Rotation { axis: Vector::splat(frame.xyz()), w: frame.w };
        }
        let frame = Quat::from(self.ground.frame);
        let local = |world: Vec3| frame.conjugate() * world;
        let tilt = arc(Vec3::Y, local(body.up()));
        let nose = tilt.conjugate() * local(body.forward());
        let nose = vec2(-nose.z, -nose.x).normalize_or(glam::Vec2::X);
        self.heading = Yaw { cos: nose.x, sin: nose.y };
        Vector { x: self.pitch, z: self.roll, .. } = self.heading.undo(Vector::splat(log(tilt)));
        self.velocity = Vector::splat(local(body.velocity));
        self.spin = Vector::splat(local(body.angular_velocity));
        Vec3 { x: self.road_pitch, z: self.road_roll, .. } = local(memory.road_turn);
        self.is_held = memory.is_held.into();
        self.boost = memory.boost;
        self.is_parked = 0.0;
        self.strayed = Planar::default();
        self.turning = memory.craft.turning;
        self.leaning = memory.craft.leaning.x;
        self.yawed = memory.craft.yaw_owed;
        self.drifting = memory.drifting;
        self.gear = memory.gearbox.gear as f32;
        self.shifting = memory.gearbox.shifting;
        self.top_speed = self.top_speed.max(body.velocity.length_squared());
        frame
    }
}
