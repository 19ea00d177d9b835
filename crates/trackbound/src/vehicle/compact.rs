//! The state of a vehicle on a lone road, as one small value.
//!
//! A fleet keeps one such value for each of its vehicles, and has one [`Vehicle`] take the part of each in turn. The
//! contacts are left out, because they can be found again.

use std::sync::Arc;

use glam::Vec3;

use super::contacts::MagnetPlane;
use super::forces::adhesion::Adhesion;
use super::forces::gearbox::Gearbox;
use super::laws::tyre::WarmStart;
use super::model::Model;
use super::sense::track_point::TrackPoint;
use super::sense::{self, Sensor};
use super::state::{Mode, Transient, VehicleState};
use super::{Body, Controls, Vehicle, World};
use crate::math::Planar;
use crate::track::TrackId;

/// All that a fleet keeps of one vehicle's state, besides its gearbox and its warm starts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CompactState {
    pub road: RoadContact,
    /// How the road's normal turned in the last tick, in radians per second.
    pub road_turn: Vec3,
    pub transient: Transient,
}

/// How a vehicle stands to the one road of its world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RoadContact {
    /// The distance along the road, in metres, if the vehicle is near that.
    distance: f64,
    is_near_road: bool,
    /// Whether the centre of mass is over the road, or over a gap in it.
    is_above: bool,
    /// Whether the centre of mass is over the road.
    is_over_road: bool,
    /// Whether a wheel or a thruster reaches the road.
    pub on_track: bool,
    /// Whether a magnet has hold of the vehicle.
    pub is_held: bool,
}

impl CompactState {
    /// The state of a vehicle that has been in the air for `air_time` seconds, and to which nothing else has happened for a
    /// while, over a road with this `normal`.
    pub fn cruising(distance: f64, normal: Vec3, is_held: bool, air_time: f32) -> Self {
        let on_track = air_time == 0.0;
        let road = RoadContact { distance, is_near_road: true, is_above: true, is_over_road: true, on_track, is_held };
        let mut state = Self { road, ..Self::default() };
        state.transient.adhesion = Adhesion::steady(normal, is_held);
        state.transient.hover.up = Some(normal);
        state.transient.air_time = air_time;
        state
    }

    /// The distance along the road that the vehicle is near, in metres.
    pub fn distance(&self) -> Option<f64> {
        self.road.is_near_road.then_some(self.road.distance)
    }

    /// Whether the vehicle remembers nothing that the lanes of a fleet would lose, and so may go back into them. Whether
    /// the lanes honour its settings at all is for `fleet/suitability.rs` to say.
    pub fn is_cruising(&self) -> bool {
        let Transient { adhesion, hull_contact, .. } = self.transient;
        // The lanes carry these fields, or they are tested here. Every other field must be at its default.
        let idle = Transient::default();
        let others = Transient {
            drift: idle.drift,
            is_jumping: idle.is_jumping,
            air_time: idle.air_time,
            zone_boost: idle.zone_boost,
            parking: idle.parking,
            hover: idle.hover,
            adhesion: idle.adhesion,
            barrier: idle.barrier,
            hull_contact: idle.hull_contact,
            touchdown: idle.touchdown,
            ..self.transient
        };
        self.road.is_above && !hull_contact.is_recent() && adhesion.is_steady(self.road.is_held) && others == idle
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
            transient,
            // A fleet keeps the gearbox, the scales and the controls itself, and the rest follows from them.
            gearbox: _,
            scales: _,
            mode: _,
            controls: _,
            steer_tangent: _,
            // These are the warm starts.
            wheels: _,
            thrusters: _,
            // A fleet finds the zones that each move crosses, and has no rails.
            zones: _,
            grinder: _,
        } = self.state;
        let point = self.contacts.track_point;
        let road = RoadContact {
            distance: point.map_or(0.0, |point| point.projection.place.distance + point.projection.overrun),
            is_near_road: point.is_some(),
            is_above: point.is_some_and(|point| point.is_above),
            is_over_road: point.is_some_and(|point| point.is_over_road),
            on_track: self.contacts.on_track,
            is_held: self.contacts.magnet.is_some(),
        };
        CompactState { road, road_turn: self.contacts.road_turn, transient }
    }

    /// Becomes the vehicle that had this `state`, this `gearbox` and this `body`, on the world's first track.
    pub(crate) fn set_compact_state(&mut self, state: &CompactState, gearbox: Gearbox, body: &Body, world: &World) {
        let CompactState { road: RoadContact { is_over_road, on_track, is_held, .. }, road_turn, transient } = *state;
        self.state.transient = transient;
        self.state.gearbox = gearbox;
        self.state.gearbox.limit_gear(&self.model.settings.gears);
        self.state.zones.teleport();
        self.contacts.leaning_pose = None;
        let leaning_pose = (body.position, body.rotation);
        let body = &self.upright(body);
        let mut track_point = state.distance().zip(world.tracks.get(TrackId(0))).map(|(distance, track)| {
            let point = body.position.as_dvec3();
            TrackPoint::new(TrackId(0), track, point, track.project_surface(point, distance), is_over_road)
        });
        self.contacts.clear_summary();
        self.contacts.on_track = on_track;
        self.contacts.magnet = track_point.filter(|_| is_held).map(|point| MagnetPlane::of_track(&point.projection));
        let sensor = Sensor::new(&self.model, &self.state, body, world, self.model.tuning.dt);
        sense::find_ground_on_stretch(&sensor, &mut track_point, &mut self.contacts, &mut self.state.transient.hover);
        self.contacts.road_turn = road_turn;
        self.contacts.leaning_pose = Some(leaning_pose);
    }

    /// Whether the vehicle is on its wheels, or on its thrusters if it has no wheels.
    pub(crate) fn is_in_usual_mode(&self) -> bool {
        self.state.mode == Mode::chosen(self.settings(), &Controls::default())
    }

    pub(crate) fn gearbox_mut(&mut self) -> &mut Gearbox {
        &mut self.state.gearbox
    }

    /// The forces of each wheel in the last tick, or with `of_thrusters` of each thruster.
    ///
    /// A thruster has no traction, so its trim is kept in `traction.side`, and the height that it expects, or else 0, in
    /// `traction.along`.
    pub(crate) fn warm_starts(&self, of_thrusters: bool) -> impl Iterator<Item = WarmStart<f32>> {
        let wheels = 0..if of_thrusters { 0 } else { self.settings().wheels.len() };
        let thrusters = self.state.thrusters.iter().filter(move |_| of_thrusters).map(|thruster| WarmStart {
            load: thruster.force,
            traction: Planar { side: thruster.trim, along: thruster.expected_height.unwrap_or(0.0) },
        });
        wheels.map(|wheel| self.state.wheels.warm_start(wheel)).chain(thrusters)
    }

    /// Takes back the [warm starts](Self::warm_starts).
    pub(crate) fn set_warm_starts(&mut self, of_thrusters: bool, warm_starts: impl Iterator<Item = WarmStart<f32>>) {
        if of_thrusters {
            for (thruster, WarmStart { load, traction }) in self.state.thrusters.iter_mut().zip(warm_starts) {
                thruster.force = load;
                thruster.trim = traction.side;
                thruster.expected_height = Some(traction.along).filter(|&height| height != 0.0);
            }
        } else {
            for (wheel, warm_start) in (0..self.model.settings.wheels.len()).zip(warm_starts) {
                self.state.wheels.set_warm_start(wheel, warm_start);
            }
        }
    }
}
