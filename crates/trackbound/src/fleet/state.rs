//! All that the lanes remember of a vehicle, and how that is handed to and from its own step.
//!
//! A vehicle in the lanes has no position in the world. It has a place on the road, and a heading and a tilt against the
//! surface there, so it is never projected, and it is as exact 100 km from the origin as beside it.

use glam::{Quat, Vec3, vec2, vec3};

use super::buttons::Buttons;
use super::lanes::Lanes;
use super::road::{Ground, LanePlace, Road};
use super::space::{Rotation, Yaw};
use crate::math::rotation::{arc, exp, log};
use crate::math::{Planar, Vector, lanewise};
use crate::track::{Place, Track};
use crate::vehicle::compact::CompactState;
use crate::vehicle::controls::Axes;
use crate::vehicle::forces::gearbox::Gearbox;
use crate::vehicle::kernel::barrier::BarrierScrape;
use crate::vehicle::laws::slide::DriftState;
use crate::vehicle::{Body, Controls, Scales};

/// The mode of a vehicle that takes its own step. An empty lane has this mode too.
pub(super) const ALONE: f32 = 0.0;
/// The mode of a vehicle that took its own step last, and is ready for the lanes.
pub(super) const READY: f32 = 1.0;
/// The mode of a vehicle that the lanes step.
pub(super) const RIDING: f32 = 2.0;

lanewise! {
    /// Vectors are in the axes of the ground, unless it says otherwise.
    pub(super) struct State<R> {
        mode: R,
        spot: LanePlace<R>,
        ground: Ground<R>,
        grip: R,
        /// Whether a magnet holds the vehicle.
        is_held: R,
        /// The acceleration that boost zones gave in the last tick, for the next to apply, in m/s².
        zone_boost: R,
        /// The yaw of the nose, from the way of the road.
        heading: Yaw<R>,
        /// The tilt after the heading, nose up, in radians.
        pitch: R,
        /// The tilt after the heading, right side up, in radians.
        roll: R,
        velocity: Vector<R>,
        spin: Vector<R>,
        /// How the normal turned in the last tick, in radians per second, about x and z.
        road_pitch: R,
        road_roll: R,
        is_parked: R,
        /// How far the vehicle has strayed since it parked, in its own axes.
        strayed: Planar<R>,
        /// The yaw by which it has strayed since it parked. On thrusters, this is the error of the nose from its heading.
        yawed: R,
        /// The rate of turn that a hovercraft's controls have asked for so far.
        turning: R,
        /// The lean that a hovercraft's controls have asked for so far.
        leaning: Planar<R>,
        scrape: BarrierScrape<R>,
        /// How long it is since a wheel carried a load, in seconds.
        air_time: R,
        /// Whether the vehicle is in the air by its own jump, or by a barrier's kick.
        is_jumping: R,
        drifting: DriftState<R>,
        gear: R,
        shifting: R,
        /// The engine's speed, in turns a minute.
        rpm: R,
        /// The most acceleration that the driven tyres could give in the last tick, in m/s².
        traction: R,
        /// Whether the automatic driver has the vehicle.
        is_driven: R,
        /// The seconds for which the automatic driver has got nowhere.
        stalled: R,
        controls: Axes<R>,
        /// The [`Buttons`].
        buttons: R,
        scales: LaneScales<R>,
        /// How many metres more the vehicle may go before its laps must be brought up to date.
        distance_to_sync: R,
        /// How many seconds more may pass before its laps must be brought up to date.
        time_to_sync: R,
        /// The acceleration that the rider felt in the last tick.
        felt: Vector<R>,
        /// The square of the greatest acceleration that the rider has felt.
        peak: R,
        /// The square of the greatest speed.
        top_speed: R,
    }

    /// The [`Scales`] of each lane.
    pub(super) struct LaneScales<R> {
        grip: R,
        power: R,
        drag: R,
        speed: R,
        off_road: R,
    }
}

impl From<Scales> for LaneScales<f32> {
    fn from(Scales { grip, power, drag, speed, off_road }: Scales) -> Self {
        Self { grip, power, drag, speed, off_road }
    }
}

impl From<LaneScales<f32>> for Scales {
    fn from(LaneScales { grip, power, drag, speed, off_road }: LaneScales<f32>) -> Self {
        Self { grip, power, drag, speed, off_road }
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
    /// The controls for the next tick.
    pub fn next_controls(&self) -> Controls {
        Buttons::from(self.buttons).controls(self.controls)
    }

    /// The controls, with the buttons and the handbrake as they were in the last tick.
    pub fn last_controls(&self) -> Controls {
        let buttons = Buttons::from(self.buttons);
        buttons.last().controls(self.controls).with_handbrake(buttons.had_handbrake().into())
    }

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
    pub fn memory(&self, road: &Road) -> CompactState {
        let frame = Quat::from(self.ground.frame);
        let distance = road.place(&self.spot).distance;
        let mut memory = CompactState::cruising(distance, frame * Vec3::Y, self.is_held > 0.0, self.air_time);
        memory.road_turn = frame * vec3(self.road_pitch, 0.0, self.road_roll);
        memory.transient.zone_boost = if memory.road.on_track { self.zone_boost } else { 0.0 };
        memory.transient.barrier =
            BarrierScrape { normal: (frame * Vec3::from(self.scrape.normal)).into(), ..self.scrape };
        memory.transient.is_jumping = self.is_jumping.is_set();
        memory.transient.hover.turn_rate = self.turning;
        memory.transient.hover.lean = self.leaning;
        memory.transient.hover.yaw_error = self.yawed;
        memory.transient.drift = self.drifting;
        memory
    }

    /// The gearbox, as it is at the vehicle's present speed.
    pub fn gearbox(&self) -> Gearbox {
        Gearbox {
            gear: self.gear as usize,
            shift_time_left: self.shifting,
            speed: -self.heading.undo(self.velocity).z,
            throttle: self.controls.throttle,
            rpm: self.rpm,
            traction: self.traction,
            is_unattended: !Buttons::from(self.buttons).has_lever(),
        }
    }

    /// Takes on what a `gearbox` remembers.
    pub fn set_gearbox(&mut self, gearbox: &Gearbox) {
        self.gear = gearbox.gear as f32;
        self.shifting = gearbox.shift_time_left;
        self.rpm = gearbox.rpm;
        self.traction = gearbox.traction;
    }

    /// Takes on a body that is at a `place`, and what its vehicle remembers. It returns the ground's frame.
    pub fn adopt(&mut self, body: &Body, place: Place, memory: &CompactState, road: &Road, track: &Track) -> Quat {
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
        self.is_held = memory.road.is_held.into();
        self.zone_boost = memory.transient.zone_boost;
        let scrape = memory.transient.barrier;
        self.scrape = BarrierScrape { normal: local(scrape.normal.into()).into(), ..scrape };
        self.air_time = memory.transient.air_time;
        self.is_jumping = memory.transient.is_jumping.into();
        self.is_parked = 0.0;
        self.strayed = Planar::default();
        self.turning = memory.transient.hover.turn_rate;
        self.leaning = memory.transient.hover.lean;
        self.yawed = memory.transient.hover.yaw_error;
        self.drifting = memory.transient.drift;
        self.top_speed = self.top_speed.max(body.velocity.length_squared());
        frame
    }
}
