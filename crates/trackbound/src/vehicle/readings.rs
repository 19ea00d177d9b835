//! What a game may read of a vehicle.

use glam::{Mat3, Quat, Vec3};

use super::assists::{held_drift, lean};
use super::forces::drivetrain::Drivetrain;
use super::forces::{hover, steering, wheels};
use super::laws::row::Motion;
use super::model::Chassis;
use super::sense::ride_height;
use super::sense::track_point::TrackPoint;
use super::state::Mode;
use super::{Body, Controls, Event, Scales, Settings, Stroke, ThrusterState, Vehicle, WheelState, sketch};
use crate::math::{Quad, Vector};
use crate::track::{Network, Place, Side, SurfaceProjection, TrackId, ZoneId};

/// What holds a vehicle up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum State {
    /// A wheel or the hull is on the ground, or a thruster reaches it.
    #[doc(alias = "grounded")]
    Ground,
    /// A magnetic road has hold of the vehicle.
    Magnet,
    /// Nothing holds the vehicle up.
    #[doc(alias = "airborne")]
    Air,
    /// The wings hold the vehicle up, or would if it were fast enough.
    Fly,
    /// The vehicle is on a rail.
    Grind,
}

impl State {
    /// The state's name in telemetry.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Magnet => "magnet",
            Self::Air => "air",
            Self::Fly => "fly",
            Self::Grind => "grind",
        }
    }
}

impl Vehicle {
    /// The settings that the vehicle was made from, or was last given.
    pub fn settings(&self) -> &Settings {
        &self.model.settings
    }

    /// The height of the centre of mass at rest on the flat, in metres. While the vehicle hovers, that is on its
    /// thrusters.
    #[inline]
    pub fn ride_height(&self) -> f32 {
        self.model.ride_height(self.state.mode)
    }

    /// The controls of the last step.
    pub fn controls(&self) -> Controls {
        self.state.controls
    }

    /// What the game multiplies the vehicle's grip, power, drag and top speed by.
    pub fn scales(&self) -> Scales {
        self.state.scales
    }

    /// What holds the vehicle up.
    pub fn state(&self) -> State {
        if self.state.grinder.place().is_some() {
            State::Grind
        } else if self.state.mode == Mode::Fly {
            State::Fly
        } else if self.contacts.magnet.is_some() {
            State::Magnet
        } else if self.contacts.on_ground || self.state.transient.hull_contact.is_recent() {
            State::Ground
        } else {
            State::Air
        }
    }

    /// Whether the vehicle is far from square with the ground that it is on: in a wheelie, in a fall, or overturned.
    pub fn is_tipped(&self) -> bool {
        let memory = &self.state.transient;
        let is_on_hull = !self.contacts.on_ground && memory.hull_contact.is_recent();
        memory.balance.may_tip() || memory.time_overturned > 0.0 || is_on_hull
    }

    /// The track and the place of the centre of mass, if that is over a road or a gap in one, near a guide, or on a rail.
    pub fn place(&self) -> Option<(TrackId, Place)> {
        let Some((track, distance)) = self.state.grinder.place() else { return self.road_place() };
        let height = self.settings().centre_of_mass.y - self.settings().feet.y;
        Some((track, Place::new(distance, 0.0, height.into())))
    }

    /// Whether a wheel or a thruster is on a road, or on the ground between the edges of a guide.
    pub fn is_on_road(&self) -> bool {
        self.contacts.is_on_course() && self.contacts.road_projection().is_some()
    }

    /// Whether the vehicle is on its thrusters, and not its wheels or its wings.
    pub fn is_hovering(&self) -> bool {
        self.state.mode == Mode::Hover
    }

    /// Whether the vehicle is in a [drift](super::Drift).
    pub fn is_drifting(&self) -> bool {
        self.state.transient.drift.is_on()
    }

    /// The side that the vehicle's drift turns to, if it is in one.
    pub fn drift_side(&self) -> Option<Side> {
        self.is_drifting().then(|| Side::of(self.state.transient.drift.direction.into()))
    }

    /// How long the vehicle's drift has been charging towards its [tiers](super::Drift::tiers), in seconds.
    pub fn drift_charge(&self) -> f32 {
        self.state.transient.drift_charge
    }

    /// The tier that the vehicle's drift has reached, from 1, or 0 for none. It can set the colour of the sparks.
    #[doc(alias = "mini-turbo")]
    pub fn drift_tier(&self) -> u32 {
        held_drift::tier(&self.settings().drift, self.drift_charge())
    }

    /// How much longer the vehicle's timed [boost](Self::boost) lasts, in seconds.
    pub fn boost_left(&self) -> f32 {
        self.state.transient.effects.boost_left
    }

    /// Whether the vehicle is in a [spin-out](Self::spin_out).
    pub fn is_spinning_out(&self) -> bool {
        self.state.transient.effects.spin_left > 0.0
    }

    /// Whether a hovercraft is in the lunge of a [side attack](super::Attack).
    pub fn is_attacking(&self) -> bool {
        self.state.transient.lunge.is_on()
    }

    /// How far a [bike](super::Bike) leans to the right of the ground's normal, in radians. Any other vehicle has 0.
    pub fn lean(&self) -> f32 {
        self.state.transient.balance.lean
    }

    /// Whether a bike is down after a crash.
    pub fn has_fallen(&self) -> bool {
        self.state.transient.balance.has_fallen()
    }

    /// The vehicle's `body` without its [lean](Self::lean), which is what a camera should follow.
    #[inline]
    pub fn upright(&self, body: &Body) -> Body {
        if self.lean() == 0.0 { *body } else { lean::upright(&self.model.chassis, &self.contacts, self.lean(), body) }
    }

    /// Whether the vehicle stands still on whatever it is on.
    pub fn is_parked(&self) -> bool {
        self.state.transient.parking.is_some()
    }

    /// What has happened to the vehicle since its last step began.
    pub fn events(&self) -> &[Event] {
        self.events.as_slice()
    }

    /// The zones that the centre of mass is in.
    pub fn zones(&self) -> &[ZoneId] {
        self.state.zones.inside()
    }

    /// What each wheel is doing, in the order of the settings.
    pub fn wheels(&self) -> impl ExactSizeIterator<Item = WheelState> {
        // Headings are worked out four at a time, and kept for the other wheels of that quad.
        let mut of_quad = None;
        (0..self.settings().wheels.len()).map(move |index| {
            of_quad.take_if(|&mut (quad, _)| quad != index / 4);
            let (_, headings) = of_quad.get_or_insert_with(|| (index / 4, self.quad_headings(index / 4)));
            let heading = headings.get(index % 4);
            wheels::wheel_state(&self.model, &self.contacts.wheels, &self.state.wheels, index, heading)
        })
    }

    /// The pose of the origin that the settings are measured from, given that of the centre of mass.
    pub(crate) fn hull_pose(&self, (position, rotation): (Vec3, Quat)) -> (Vec3, Quat) {
        (position - rotation * self.settings().centre_of_mass, rotation)
    }

    /// The pose of each wheel's hub in world space, given that of the centre of mass.
    pub(crate) fn wheel_poses(
        &self,
        (position, rotation): (Vec3, Quat),
    ) -> impl ExactSizeIterator<Item = (Vec3, Quat)> {
        self.wheels().map(move |wheel| (position + rotation * wheel.position, rotation * wheel.rotation))
    }

    /// What each thruster is doing, in the order of the settings.
    pub fn thrusters(&self) -> impl ExactSizeIterator<Item = ThrusterState> {
        let thrusters = self.state.thrusters.iter().enumerate();
        thrusters.map(|(index, memory)| hover::thruster_state(&self.model, &self.contacts.thrusters, memory, index))
    }

    /// The gear that the vehicle is in, from 1. It is 0 in neutral, and −1 while the vehicle drives backwards. With no
    /// gearbox it is `None`.
    pub fn gear(&self) -> Option<i32> {
        let gear = self.state.gearbox.shown_gear(&self.settings().gears)?;
        Some(if self.state.controls.neutral { 0 } else { gear })
    }

    /// The engine's speed, in turns a minute. With no gearbox it is `None`.
    #[doc(alias = "engine speed", alias = "revs")]
    pub fn rpm(&self) -> Option<f32> {
        self.drivetrain().rpm(&self.state.gearbox)
    }

    /// The [shift](super::Controls::shift) that an automatic gearbox would make now. It is 0 while the lever is held,
    /// so it can be passed straight back as the control.
    pub fn shift_advice(&self) -> i8 {
        let gearbox = &self.state.gearbox;
        if gearbox.shift_time_left > 0.0 || self.state.controls.shift != 0 {
            return 0;
        }
        self.drivetrain().best_shift(gearbox.gear, gearbox.speed)
    }

    /// The angle from where the unsteered wheels point to where they are going, in radians. It is positive with the
    /// tail out to the right, and 0 at a crawl.
    #[doc(alias = "drift angle", alias = "sideslip")]
    pub fn slip_angle(&self, body: &Body) -> f32 {
        let body = &self.upright(body);
        steering::body_slip_angle(
            &self.model.chassis,
            &self.contacts,
            &Motion::of(body, &Mat3::from_quat(body.rotation)),
        )
    }

    /// How much higher the vehicle is than at rest on the flat, in metres. It is the mean over the wheels or thrusters.
    ///
    /// If one has no ground in reach, it is measured from the nearest track. With no track either, it is `None`.
    pub fn ride_error(&self, body: &Body, tracks: &Network) -> Option<f32> {
        if self.state.grinder.place().is_some() {
            return Some(0.0);
        }
        let body = &self.upright(body);
        ride_height::sensed_error(&self.model, self.state.mode, &self.contacts).or_else(|| {
            let point = TrackPoint::search(self.contacts.track_point, tracks, body.position, f32::INFINITY)?;
            Some(ride_height::error_over_track(&self.model, self.state.mode, &point, tracks.get(point.track)?, body))
        })
    }

    /// Gives `draw` each line that explains the last tick, which left the vehicle with this `body`.
    #[doc(alias = "debug draw", alias = "gizmos")]
    pub fn sketch(&self, body: &Body, mut draw: impl FnMut(Stroke)) {
        match self.state.mode {
            Mode::Wheels => {
                let heading = |wheel| self.wheel_heading(wheel);
                sketch::wheels(&self.model, &self.contacts.wheels, &self.state.wheels, heading, &mut draw);
            }
            Mode::Hover => {
                let up = body.rotation.conjugate() * self.state.transient.hover.up();
                sketch::thrusters(&self.model, self.thrusters(), up, &mut draw);
            }
            Mode::Fly => {}
        }
        sketch::magnet(&self.model, &self.contacts, body, &mut draw);
        sketch::rail_sweep(&self.model, body, &mut draw);
    }

    /// The place of the centre of mass, if that is over a road or a gap in one.
    pub(crate) fn road_place(&self) -> Option<(TrackId, Place)> {
        self.contacts.road_place()
    }

    /// The projection of the centre of mass, if that is over a road or a gap in one.
    pub(crate) fn road_projection(&self) -> Option<(TrackId, &SurfaceProjection)> {
        self.contacts.road_projection()
    }

    /// The vehicle's geometry and mass properties.
    pub(crate) fn chassis(&self) -> &Chassis {
        &self.model.chassis
    }

    /// The width, height and length of the hull, in metres.
    pub(crate) fn size(&self) -> Vec3 {
        self.model.chassis.hull.size()
    }

    /// How large the vehicle is, for the margins that its driver keeps: 1 for a kart or anything larger, and less for a model.
    pub(crate) fn scale(&self) -> f32 {
        /// A vehicle that is this many metres long is of full scale.
        const FULL_LENGTH: f32 = 1.8;

        (self.size().z / FULL_LENGTH).clamp(0.01, 1.0)
    }

    /// How long it is since a wheel carried a load or a thruster reached the ground, in seconds.
    pub(crate) fn air_time(&self) -> f32 {
        self.state.transient.air_time
    }

    /// The vehicle's engine and gears, with the game's scale on their power.
    pub(crate) fn drivetrain(&self) -> Drivetrain<'_> {
        Drivetrain::new(&self.model, self.state.scales)
    }

    /// The force of full throttle at a forward `speed` in the gear that the vehicle is in, in newtons.
    pub(crate) fn full_force(&self, speed: f32) -> f32 {
        self.drivetrain().full_force(self.state.gearbox.gear, speed)
    }

    /// The acceleration of full throttle at a forward `speed` in the best gear, and what drag and rolling take from it.
    /// Both are in m/s².
    pub(crate) fn best_acceleration(&self, speed: f32) -> (f32, f32) {
        let rolling = if self.is_hovering() { 0.0 } else { self.settings().tyres.rolling_friction };
        let mass = self.whole_mass();
        let own_share = self.settings().mass / mass;
        let drag = self.model.chassis.drag * own_share + self.model.chassis.coupling.towed.drag / mass;
        let losses = drag * speed * speed + rolling * crate::STANDARD_GRAVITY;
        let (force, inertia_share) = self.drivetrain().best_force(speed);
        let with_engine = 1.0 + inertia_share * own_share;
        (force / mass / with_engine, losses / with_engine)
    }

    /// The mass of the vehicle and all that it tows, in kilograms.
    pub(crate) fn whole_mass(&self) -> f32 {
        self.settings().mass + self.model.chassis.coupling.towed.mass
    }

    /// The force of the brakes of the vehicle and all that it tows, in newtons.
    pub(crate) fn whole_brakes(&self) -> f32 {
        self.settings().brakes.force + self.model.chassis.coupling.towed.brakes
    }

    /// The way that a wheel points, in the vehicle's frame and with any length.
    fn wheel_heading(&self, wheel: usize) -> Vec3 {
        self.quad_headings(wheel / 4).get(wheel % 4)
    }

    /// The directions that the four wheels of a `quad` roll in, in the body's frame.
    fn quad_headings(&self, quad: usize) -> Vector<Quad> {
        let chassis = &self.model.chassis;
        wheels::headings(chassis, &chassis.quads[quad], self.state.steer_tangent, self.is_drifting())
    }
}
