//! What a vehicle on a lone road remembers between ticks, as a small value. With it, one [`Vehicle`] can take the part of
//! many in turn. What it has sensed is left out, because it can sense that again.

use std::sync::Arc;

use glam::Vec3;

use super::adhesion::{Adhesion, Plane};
use super::barrier::Scrape;
use super::drive::Gearbox;
use super::hover::{self, Craft};
use super::laws::slide::Drifting;
use super::laws::tyre::Planar;
use super::parking::ParkingAnchor;
use super::sense::Sensed;
use super::spot::Spot;
use super::step::ContactTimer;
use super::tuned::Tuned;
use super::{Body, Vehicle, World};
use crate::track::TrackId;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memory {
    /// The distance of the stretch that it is near, if any, and whether it is over that and on it.
    pub stretch: Option<f64>,
    is_over: bool,
    on_track: bool,
    /// Whether a magnet has hold of it.
    pub is_held: bool,
    pub road_turn: Vec3,
    pub boost: f32,
    pub gearbox: Gearbox,
    pub drifting: Drifting<f32>,
    pub craft: hover::Memory,
    leaping: bool,
    lying: f32,
    aloft: f32,
    hold: Option<ParkingAnchor>,
    adhesion: Adhesion,
    scrape: Scrape,
    quiet: [ContactTimer; 2],
}

impl Memory {
    /// That of a vehicle to which nothing has happened for a while, on a road with this `normal`.
    pub fn riding(distance: f64, normal: Vec3, is_held: bool) -> Self {
        let mut memory = Self { stretch: Some(distance), is_over: true, on_track: true, is_held, ..Self::default() };
        memory.adhesion = Adhesion::steady(normal, is_held);
        memory.craft.up = Some(normal);
        memory
    }

    /// Whether it has nothing in mind that [riding](Self::riding) would lose.
    pub fn is_calm(&self) -> bool {
        let is_down = self.is_over && self.on_track && !self.leaping && self.lying + self.aloft == 0.0;
        let is_quiet = self.scrape.yaw_owed == 0.0 && !self.quiet.iter().any(|quiet| quiet.is_recent());
        is_down && is_quiet && self.adhesion.is_steady(self.is_held)
    }
}

impl Vehicle {
    /// What it has worked out for the length of its last tick, and its thrusters.
    pub(crate) fn tuning(&self) -> (&Tuned, &Craft) {
        (&self.tuned, &self.craft)
    }

    /// Takes the settings of another that has as many wheels and thrusters, and allocates nothing.
    pub(crate) fn impersonate(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.settings, &other.settings) {
            self.settings = other.settings.clone();
            self.chassis = other.chassis.clone();
            self.tuned = other.tuned;
            self.grinder = other.grinder.fresh();
            self.corners.clone_from(&other.corners);
            self.craft.impersonate(&other.craft);
        }
    }

    pub(crate) fn memory(&self) -> Memory {
        Memory {
            stretch: self.sensed.spot.map(|spot| spot.foot.place.distance + spot.foot.overrun),
            is_over: self.sensed.spot.is_some_and(|spot| spot.over),
            on_track: self.sensed.on_track,
            is_held: self.sensed.plane.is_some(),
            road_turn: self.road_turn,
            boost: self.boost,
            gearbox: self.gearbox,
            drifting: self.drifting,
            craft: self.craft.memory,
            leaping: self.leaping,
            lying: self.lying,
            aloft: self.aloft,
            hold: self.hold,
            adhesion: self.adhesion,
            scrape: self.scrape,
            quiet: [self.hull_quiet, self.barrier_quiet],
        }
    }

    /// Becomes the vehicle that had this `memory` and this `body`, on the world's first track.
    pub(crate) fn recall(&mut self, memory: &Memory, body: &Body, world: &World) {
        Memory { boost: self.boost, gearbox: self.gearbox, drifting: self.drifting, hold: self.hold, .. } = *memory;
        Memory { leaping: self.leaping, lying: self.lying, aloft: self.aloft, scrape: self.scrape, .. } = *memory;
        self.adhesion = memory.adhesion;
        self.craft.memory = memory.craft;
        [self.hull_quiet, self.barrier_quiet] = memory.quiet;
        self.keep_gear();
        self.zones.teleport();
        let spot = memory.stretch.zip(world.tracks.get(TrackId(0))).map(|(distance, track)| {
            let point = body.position.as_dvec3();
            Spot::at(TrackId(0), track, point, track.project_surface(point, distance), memory.is_over)
        });
        let plane = spot.as_ref().filter(|_| memory.is_held).map(Plane::under);
        self.sensed = Sensed { on_track: memory.on_track, plane, ..Sensed::default() };
        self.sense(body, spot, world, self.tuned.dt);
        self.road_turn = memory.road_turn;
    }

    /// The load and the traction of each wheel. For each thruster: its force, its trim and the height that it expects, or
    /// NaN.
    pub(crate) fn warm_starts(&self) -> impl Iterator<Item = (f32, Planar<f32>)> {
        let wheels = (0..self.corners.len()).filter(|_| !self.hovering).map(|wheel| self.corners.warm_start(wheel));
        let pads = self.craft.pads.iter().filter(|_| self.hovering);
        wheels.chain(pads.map(|pad| (pad.force, Planar { side: pad.trim, along: pad.expected.unwrap_or(f32::NAN) })))
    }

    pub(crate) fn set_warm_starts(&mut self, warm_starts: impl Iterator<Item = (f32, Planar<f32>)>) {
        if self.hovering {
            for (pad, (force, Planar { side, along })) in self.craft.pads.iter_mut().zip(warm_starts) {
                pad.force = force;
                pad.trim = side;
                pad.expected = Some(along).filter(|height| !height.is_nan());
            }
        } else {
            for (wheel, warm_start) in (0..self.corners.len()).zip(warm_starts) {
                self.corners.set_warm_start(wheel, warm_start);
            }
        }
    }
}

impl Adhesion {
    fn steady(normal: Vec3, is_held: bool) -> Self {
        Self { held: Some(is_held), share: is_held.into(), normal, ..Self::default() }
    }

    fn is_steady(&self, is_held: bool) -> bool {
        (self.held, self.share, self.stunned, self.assisted) == (Some(is_held), is_held.into(), 0.0, 0.0)
    }
}

impl Craft {
    fn impersonate(&mut self, other: &Self) {
        let mut pads = std::mem::take(&mut self.pads);
        pads.clone_from(&other.pads);
        *self = Self { pads, ..*other };
    }
}
