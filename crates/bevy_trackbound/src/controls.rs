//! What a player and a game ask of a vehicle.

use bevy::prelude::*;
use trackbound::sim::Latch;
use trackbound::vehicle;

/// Declares a component with the same fields as one of the core's, so that each can be reflected.
macro_rules! twin {
    ($(#[$attribute:meta])* $name:ident { $($field:ident / $with:ident: $kind:ty),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
        #[reflect(Component, Debug, Default, PartialEq)]
        #[non_exhaustive]
        #[type_path = "bevy_trackbound::vehicle::controls"]
        pub struct $name {$(
            #[doc = concat!("As [in the core](vehicle::", stringify!($name), "::", stringify!($field), ").")]
            pub $field: $kind,
        )*}

        impl $name {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            #[must_use]
            pub const fn $with(self, $field: $kind) -> Self {
                Self { $field, ..self }
            }
        )*}

        impl Default for $name {
            fn default() -> Self {
                vehicle::$name::default().into()
            }
        }

        impl From<vehicle::$name> for $name {
            fn from(core: vehicle::$name) -> Self {
                Self { $($field: core.$field),* }
            }
        }

        impl From<$name> for vehicle::$name {
            fn from(own: $name) -> Self {
                let mut core = Self::default();
                $(core.$field = own.$field;)*
                core
            }
        }
    };
}

twin! {
    /// What a player asks of a vehicle or a [`Grinder`](crate::Grinder). Set it in any schedule: a press that is over
    /// before the next tick still counts.
    ///
    /// The throttle and the steering go from −1 to 1, and are all that a car needs: against the motion, the throttle
    /// brakes and then reverses.
    Controls {
        throttle / with_throttle: f32,
        brake / with_brake: f32,
        steer / with_steer: f32,
        handbrake / with_handbrake: f32,
        boost / with_boost: f32,
        pitch / with_pitch: f32,
        roll / with_roll: f32,
        strafe / with_strafe: f32,
        left_brake / with_left_brake: f32,
        right_brake / with_right_brake: f32,
        clutch / with_clutch: f32,
        shift / with_shift: i8,
        jump / with_jump: bool,
        fly / with_fly: bool,
        hover / with_hover: bool,
        grind / with_grind: bool,
        neutral / with_neutral: bool,
        attack / with_attack: bool,
    }
}

twin! {
    /// Multiplies a vehicle's grip, power, drag and top speed for as long as it is there: an oil slick, damage, a slipstream.
    Scales {
        grip / with_grip: f32,
        power / with_power: f32,
        drag / with_drag: f32,
        speed / with_speed: f32,
        off_road / with_off_road: f32,
    }
}

/// The presses that no tick has had yet.
#[derive(Component, Default)]
pub(crate) struct ControlLatch(Latch);

impl ControlLatch {
    /// The controls for a tick, which begins with these.
    pub fn take(&mut self, latest: &Controls) -> vehicle::Controls {
        self.0.sample((*latest).into());
        self.0.take()
    }
}

pub(crate) fn sample_controls(mut players: Query<(&Controls, &mut ControlLatch), Changed<Controls>>) {
    for (controls, mut latch) in players.iter_mut() {
        latch.0.sample((*controls).into());
    }
}
