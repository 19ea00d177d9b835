//! A [`CompactState`] as a fleet stores it, with no room taken by what few vehicles ever need.

use glam::Vec3;

use super::Effects;
use super::assists::attack::Lunge;
use super::assists::balance::Balance;
use super::assists::knock::Ploughing;
use super::collide::ContactTimer;
use super::compact::{CompactState, RoadContact};
use super::forces::adhesion::Adhesion;
use super::forces::hover::HoverMemory;
use super::forces::parking::ParkingAnchor;
use super::kernel::barrier::BarrierScrape;
use super::laws::slide::DriftState;
use super::sense::survey::Scout;
use super::sense::touchdown::Touchdown;
use super::state::Transient;

/// A stored [`CompactState`]. Its fields are those of that, and of its [`Transient`].
#[derive(Debug, Default)]
pub(crate) struct PackedState {
    road: RoadContact,
    road_turn: Vec3,
    drift: DriftState<f32>,
    is_jumping: bool,
    time_overturned: f32,
    air_time: f32,
    zone_boost: f32,
    parking: Option<ParkingAnchor>,
    adhesion: Adhesion,
    barrier: BarrierScrape<f32>,
    hull_contact: ContactTimer<f32>,
    spring_credit: f32,
    hover: HoverMemory,
    scout: Scout,
    touchdown: Touchdown,
    /// This is allocated the first time that it is needed, and then kept.
    rare: Option<Box<Rare>>,
}

/// What only karts, bikes, items, attacks and loose bodies give a vehicle to remember.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Rare {
    drift_charge: f32,
    effects: Effects,
    balance: Balance,
    lunge: Lunge,
    ploughing: Option<Ploughing>,
}

impl PackedState {
    /// Stores a `state`, in place of the last.
    pub fn pack(&mut self, state: &CompactState) {
        let CompactState { road, road_turn, transient } = *state;
        let Transient { drift_charge, effects, balance, lunge, ploughing, .. } = transient;
        let rare = Rare { drift_charge, effects, balance, lunge, ploughing };
        if self.rare.is_some() || rare != Rare::default() {
            **self.rare.get_or_insert_default() = rare;
        }
        *self = Self {
            road,
            road_turn,
            drift: transient.drift,
            is_jumping: transient.is_jumping,
            time_overturned: transient.time_overturned,
            air_time: transient.air_time,
            zone_boost: transient.zone_boost,
            parking: transient.parking,
            adhesion: transient.adhesion,
            barrier: transient.barrier,
            hull_contact: transient.hull_contact,
            spring_credit: transient.spring_credit,
            hover: transient.hover,
            scout: transient.scout,
            touchdown: transient.touchdown,
            rare: self.rare.take(),
        };
    }

    /// The state that was last stored.
    pub fn unpacked(&self) -> CompactState {
        let Rare { drift_charge, effects, balance, lunge, ploughing } =
            self.rare.as_deref().copied().unwrap_or_default();
        let transient = Transient {
            drift: self.drift,
            is_jumping: self.is_jumping,
            time_overturned: self.time_overturned,
            air_time: self.air_time,
            zone_boost: self.zone_boost,
            parking: self.parking,
            adhesion: self.adhesion,
            barrier: self.barrier,
            hull_contact: self.hull_contact,
            spring_credit: self.spring_credit,
            hover: self.hover,
            scout: self.scout,
            touchdown: self.touchdown,
            drift_charge,
            effects,
            balance,
            lunge,
            ploughing,
        };
        CompactState { road: self.road, road_turn: self.road_turn, transient }
    }

    /// The vehicle's timed effects.
    pub fn effects_mut(&mut self) -> &mut Effects {
        &mut self.rare.get_or_insert_default().effects
    }
}
