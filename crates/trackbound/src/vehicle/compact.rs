//! The state of a vehicle on a lone road, as one small value.
//!
//! A fleet keeps one such value for each of its vehicles, and has one [`Vehicle`] take the part of each in turn. The
//! contacts are left out, because they can be found again.

use std::sync::Arc;

use glam::Vec3;

use super::contacts::MagnetPlane;
use super::forces::adhesion::Adhesion;
use super::forces::drivetrain::Gearbox;
use super::laws::tyre::{Planar, WarmStart};
use super::model::Model;
use super::sense::track_point::TrackPoint;
use super::state::{Mode, Transient, VehicleState};
use super::{Body, Vehicle, World};
use crate::track::TrackId;

/// All that a fleet keeps of one vehicle's state, besides its warm starts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CompactState {
    /// The distance along the road that the vehicle is near, in metres.
    pub distance: Option<f64>,
    /// Whether the centre of mass is over the road.
    is_over_road: bool,
    /// Whether a wheel or a thruster reaches the road.
    on_track: bool,
    /// Whether a magnet has hold of the vehicle.
    pub is_held: bool,
    /// How the road's normal turned in the last tick, in radians per second.
    pub road_turn: Vec3,
    pub gearbox: Gearbox,
    pub transient: Transient,
}

impl CompactState {
    /// The state of a vehicle to which nothing has happened for a while, on a road with this `normal`.
    pub fn cruising(distance: f64, normal: Vec3, is_held: bool) -> Self {
        let mut state =
            Self { distance: Some(distance), is_over_road: true, on_track: true, is_held, ..Self::default() };
        state.transient.adhesion = Adhesion::steady(normal, is_held);
        state.transient.hover.up = Some(normal);
        state
    }

    /// Whether the vehicle remembers nothing that the lanes of a fleet would lose, and so may go back into them. Whether
    /// the lanes honour its settings at all is for `fleet/suitability.rs` to say.
    pub fn is_cruising(&self) -> bool {
        let Transient { adhesion, barrier, hull_contact, .. } = self.transient;
        let is_clear = barrier.yaw_error == 0.0 && !barrier.contact.is_recent() && !hull_contact.is_recent();
        // The lanes carry these fields, or they are tested here. Every other field must be at its default.
        let idle = Transient::default();
        let others = Transient {
            drift: idle.drift,
            zone_boost: idle.zone_boost,
            parking: idle.parking,
            hover: idle.hover,
            adhesion: idle.adhesion,
            barrier: idle.barrier,
            hull_contact: idle.hull_contact,
            ..self.transient
        };
        self.is_over_road && self.on_track && is_clear && adhesion.is_steady(self.is_held) && others == idle
    }
}

impl Vehicle {
    /// The settings, and all that is derived from them.
    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    /// Works out the gains for ticks of `dt` seconds, as a step would.
    pub(crate) fn tune(&mut self, dt: f32) {
        self.model.tune(dt);
    }

    /// Takes the model of another vehicle that has as many wheels and thrusters. It allocates nothing.
    pub(crate) fn take_model_of(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.model.settings, &other.model.settings) {
            self.model.clone_from(&other.model);
            self.state.grinder = other.state.grinder.with_same_settings();
            self.state.wheels.quads.clone_from(&other.state.wheels.quads);
            self.state.thrusters.clone_from(&other.state.thrusters);
            self.contacts.wheels.quads.clone_from(&other.contacts.wheels.quads);
            self.contacts.thrusters.hits.clone_from(&other.contacts.thrusters.hits);
        }
    }

    /// The vehicle's state, as one small value.
    pub(crate) fn compact_state(&self) -> CompactState {
        let VehicleState {
            gearbox,
            transient,
            // A fleet keeps the controls itself, and these follow from them.
            mode: _,
            controls: _,
            steer_tangent: _,
            // These are the warm starts.
            wheels: _,
            thrusters: _,
            // A fleet has no scales, no events for zones and no rails.
            scales: _,
            zones: _,
            grinder: _,
        } = self.state;
        let point = self.contacts.track_point;
        CompactState {
            distance: point.map(|point| point.projection.place.distance + point.projection.overrun),
            is_over_road: point.is_some_and(|point| point.is_over_road),
            on_track: self.contacts.on_track,
            is_held: self.contacts.magnet.is_some(),
            road_turn: self.contacts.road_turn,
            gearbox,
            transient,
        }
    }

    /// Becomes the vehicle that had this `state` and this `body`, on the world's first track.
    pub(crate) fn set_compact_state(&mut self, state: &CompactState, body: &Body, world: &World) {
        let CompactState { distance, is_over_road, on_track, is_held, road_turn, gearbox, transient } = *state;
        self.state.transient = transient;
        self.state.gearbox = gearbox;
        self.state.gearbox.limit_gear(&self.model.settings.gears);
        self.state.zones.teleport();
        let track_point = distance.zip(world.tracks.get(TrackId(0))).map(|(distance, track)| {
            let point = body.position.as_dvec3();
            TrackPoint::new(TrackId(0), track, point, track.project_surface(point, distance), is_over_road)
        });
        self.contacts.clear_summary();
        self.contacts.on_track = on_track;
        self.contacts.magnet = track_point.filter(|_| is_held).map(|point| MagnetPlane::of_track(&point.projection));
        self.sense(body, track_point, world, self.model.tuning.dt);
        self.contacts.road_turn = road_turn;
    }

    /// The forces of each wheel or thruster in the last tick. A thruster has no traction, so its trim is kept in
    /// `traction.side`, and the height that it expects, or else NaN, in `traction.along`.
    pub(crate) fn warm_starts(&self) -> impl Iterator<Item = WarmStart<f32>> {
        let hovers = self.state.mode == Mode::Hover;
        let wheels = 0..if hovers { 0 } else { self.settings().wheels.len() };
        let thrusters = self.state.thrusters.iter().filter(move |_| hovers).map(|thruster| WarmStart {
            load: thruster.force,
            traction: Planar { side: thruster.trim, along: thruster.expected_height.unwrap_or(f32::NAN) },
        });
        wheels.map(|wheel| self.state.wheels.warm_start(wheel)).chain(thrusters)
    }

    /// Takes back the [warm starts](Self::warm_starts).
    pub(crate) fn set_warm_starts(&mut self, warm_starts: impl Iterator<Item = WarmStart<f32>>) {
        if self.state.mode == Mode::Hover {
            for (thruster, WarmStart { load, traction }) in self.state.thrusters.iter_mut().zip(warm_starts) {
                thruster.force = load;
                thruster.trim = traction.side;
                thruster.expected_height = Some(traction.along).filter(|height| !height.is_nan());
            }
        } else {
            for (wheel, warm_start) in (0..self.model.settings.wheels.len()).zip(warm_starts) {
                self.state.wheels.set_warm_start(wheel, warm_start);
            }
        }
    }
}
