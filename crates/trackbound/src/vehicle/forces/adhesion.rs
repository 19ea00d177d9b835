//! When a magnet takes hold of a vehicle or lets go, and what gravity the vehicle then feels.
//!
//! Finding the magnet is in `sense/magnet.rs`, landing on one in `assists/magnet_landing.rs`, and following its curves
//! in `integrate/transport.rs`.

use glam::Vec3;

use crate::math::rotation::exp;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::event::Events;
use crate::vehicle::model::Model;
use crate::vehicle::{Body, Event, Magnet};

/// What a vehicle's magnet remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Adhesion {
    /// Whether the magnet held in the last step. Before the first step it is `None`.
    held: Option<bool>,
    /// How much of the gravity is the magnet's, from 0 to 1.
    share: f32,
    /// The normal of the surface that the magnet last held.
    normal: Vec3,
    /// How long it is until the magnet may take hold again, in seconds.
    pub recovery_left: f32,
    /// How long a landing on the magnet has lasted, in seconds. It is 0 once the vehicle is on its wheels.
    pub landing_time: f32,
    /// Whether the landing began with the vehicle on its side or its roof.
    pub is_flipping: bool,
    /// The velocity that the vehicle has if nothing has hit it, in m/s.
    pub expected_velocity: Option<Vec3>,
}

impl Adhesion {
    /// Whether the magnet held in the last step.
    pub fn is_held(&self) -> bool {
        self.held == Some(true)
    }

    /// What takes the place of the world's `gravity`, in m/s².
    #[inline]
    pub fn gravity(&self, model: &Model, gravity: Vec3) -> Vec3 {
        gravity * (1.0 - self.share) - self.normal * (model.settings.magnet.gravity * self.share)
    }

    /// How much of the `centripetal` acceleration of following the surface the springs are to feel, in m/s². As the
    /// magnet takes hold, they hand it over gradually.
    pub fn load_on_springs(&self, magnet: &Magnet, centripetal: f32) -> f32 {
        let is_rolling_on = self.landing_time == 0.0;
        centripetal * (1.0 - self.share) * f32::from(is_rolling_on)
            + centripetal.max(0.0) * self.share * magnet.dip_load
    }

    /// Notes that a landing is over.
    pub fn end_landing(&mut self) {
        self.landing_time = 0.0;
        self.is_flipping = false;
    }

    /// The magnet of a vehicle that has long been held, or long been free, on a road with this `normal`.
    #[cfg(feature = "fleet")]
    pub fn steady(normal: Vec3, is_held: bool) -> Self {
        Self { held: Some(is_held), share: is_held.into(), normal, ..Self::default() }
    }

    /// Whether the vehicle has long been held, or long been free.
    #[cfg(feature = "fleet")]
    pub fn is_steady(&self, is_held: bool) -> bool {
        self.held == Some(is_held)
            && self.share == f32::from(is_held)
            && self.recovery_left == 0.0
            && self.landing_time == 0.0
    }
}

/// Lets go if a blow has changed the velocity by enough since it was last noted, and notes it again.
#[inline]
pub(in crate::vehicle) fn release_if_knocked(
    model: &Model,
    body: &Body,
    adhesion: &mut Adhesion,
    contacts: &mut Contacts,
) {
    let magnet = &model.settings.magnet;
    let expected = adhesion.expected_velocity.replace(body.velocity);
    if magnet.knock_off > 0.0
        && contacts.magnet.is_some()
        && expected.is_some_and(|expected| expected.distance(body.velocity) > magnet.knock_off)
    {
        release(magnet, adhesion, contacts);
    }
}

/// Lets go if holding on against `gravity` and a crest would take more than the magnet's greatest pull.
#[inline]
pub(in crate::vehicle) fn release_if_overloaded(
    model: &Model,
    body: &Body,
    gravity: Vec3,
    adhesion: &mut Adhesion,
    contacts: &mut Contacts,
) {
    let magnet = &model.settings.magnet;
    let Some(plane) = contacts.magnet.filter(|_| magnet.greatest_pull > 0.0) else { return };
    let pull = gravity.dot(plane.normal) - contacts.centripetal_acceleration(body.velocity, plane.normal);
    if pull > magnet.greatest_pull {
        release(magnet, adhesion, contacts);
    }
}

fn release(magnet: &Magnet, adhesion: &mut Adhesion, contacts: &mut Contacts) {
    contacts.magnet = None;
    adhesion.recovery_left = magnet.recovery.max(f32::MIN_POSITIVE);
}

/// Takes hold or lets go as the `contacts` say, and fades the magnet's gravity in or out by one tick.
#[inline]
pub(in crate::vehicle) fn attach_or_detach(
    model: &Model,
    contacts: &Contacts,
    air_time: f32,
    adhesion: &mut Adhesion,
    body: &mut Body,
    events: &mut Events,
) {
    let dt = model.tuning.dt;
    let was_held = adhesion.held.replace(contacts.magnet.is_some());
    // On a magnet, the body's spin leaves out the turn that follows the road, and its velocity is not a chord.
    match (was_held, contacts.magnet) {
        (Some(false), Some(plane)) => {
            if contacts.on_ground && air_time == 0.0 {
                body.angular_velocity -= contacts.road_turn;
                body.velocity = exp(contacts.road_turn * (0.5 * dt)) * body.velocity;
            }
            events.push(Event::Attached { speed: (-body.velocity.dot(plane.normal)).max(0.0) });
        }
        (Some(true), None) => {
            body.angular_velocity += contacts.road_turn;
            adhesion.end_landing();
            events.push(Event::Detached {});
        }
        _ => {}
    }
    let fade = if was_held.is_some() { dt / model.settings.magnet.release_time.max(dt) } else { 1.0 };
    adhesion.share = (adhesion.share + if contacts.magnet.is_some() { fade } else { -fade }).clamp(0.0, 1.0);
    adhesion.normal = contacts.magnet.map_or(adhesion.normal, |plane| plane.normal);
    adhesion.recovery_left = (adhesion.recovery_left - dt).max(0.0);
}
