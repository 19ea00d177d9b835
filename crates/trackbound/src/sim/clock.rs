//! From a game's uneven frames to even ticks.

use crate::Error;
use crate::error::Allowed;
use crate::vehicle::Controls;

/// A frame is never given more ticks than cover this many seconds. After a longer one the game slows down: catching up
/// would make the next frame longer still.
const LONGEST_FRAME: f64 = 0.1;

/// Says how many ticks each frame needs, and how far it then is towards the next.
///
/// ```
/// # use trackbound::sim::{Clock, Latch};
/// # use trackbound::vehicle::Controls;
/// let (mut clock, mut latch) = (Clock::new(60.0)?, Latch::default());
///
/// // Each frame:
/// latch.sample(Controls::default().with_jump(true));
/// for _ in 0..clock.advance(0.025) {
///     let controls = latch.take(); // for `Simulation::set_controls`, and then `tick`
/// }
/// assert!((clock.blend() - 0.5).abs() < 1e-6); // for `Racer::pose`
/// # Ok::<(), trackbound::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "fixed timestep", alias = "accumulator")]
pub struct Clock {
    hz: f64,
    /// The time that has passed and has not been run, in ticks.
    accumulator: f64,
    skipped: Option<Skip>,
}

/// Time that a [`Clock`] did not run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Skip {
    /// The frame was too long, by this many seconds.
    Long(f64),
    /// The frame's length was negative, or not finite.
    Refused,
}

impl Clock {
    /// A clock for `hz` ticks a second.
    ///
    /// # Errors
    /// If that is not from 10 to 10,000.
    pub fn new(hz: f64) -> Result<Self, Error> {
        check_rate(hz).map(|()| Self { hz, accumulator: 0.0, skipped: None })
    }

    /// Notes a frame of so many `seconds`, and gives the number of ticks to run for it.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        self.skipped = match seconds {
            _ if !(0.0..f64::INFINITY).contains(&seconds) => Some(Skip::Refused),
            _ => (seconds > LONGEST_FRAME).then_some(Skip::Long(seconds - LONGEST_FRAME)),
        };
        self.accumulator +=
            if self.skipped == Some(Skip::Refused) { 0.0 } else { seconds.min(LONGEST_FRAME) * self.hz };
        // Frames that are exactly a tick long must not come out as none and then two, by rounding.
        let ticks = (self.accumulator + 1e-6).floor();
        self.accumulator -= ticks;
        ticks as u32
    }

    /// How far the frame is from the tick before last to the last, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.accumulator.max(0.0) as f32
    }

    /// The time that the clock left out of the last frame.
    pub fn skipped(&self) -> Option<Skip> {
        self.skipped
    }
}

/// The ticks in a second that a simulation accepts.
pub const RATES: std::ops::RangeInclusive<f64> = 10.0..=10_000.0;

pub(crate) fn check_rate(hz: f64) -> Result<(), Error> {
    Allowed(RATES, "Hz").check("hz", hz)
}

/// Carries a player's controls from frames to ticks. A press that is over before the next tick still counts, and two
/// presses count as two.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "input buffer")]
pub struct Latch {
    latest: Controls,
    /// The jump, the gear lever, the grind button, the strafe and the attack.
    buttons: [Button; 5],
}

/// One control that counts presses.
#[derive(Clone, Debug, Default, PartialEq)]
struct Button {
    /// The presses that no tick has had yet.
    presses: arrayvec::ArrayVec<i8, 8>,
    /// What the last tick had.
    last: i8,
}

fn buttons(controls: &Controls) -> [i8; 5] {
    let strafe = (controls.strafe.round() as i8).signum();
    [controls.jump.into(), controls.shift.signum(), controls.grind.into(), strafe, controls.attack.into()]
}

impl Latch {
    /// Notes the controls of a frame.
    pub fn sample(&mut self, controls: Controls) {
        let changes = buttons(&self.latest).into_iter().zip(buttons(&controls));
        for (Button { presses, .. }, (before, now)) in self.buttons.iter_mut().zip(changes) {
            if now != 0 && now != before {
                // A press beyond the few that can wait for a tick is dropped.
                _ = presses.try_push(now);
            }
        }
        self.latest = controls;
    }

    /// The controls for a tick.
    pub fn take(&mut self) -> Controls {
        let held = buttons(&self.latest);
        let [jump, shift, grind, strafe, attack] = std::array::from_fn(|index| {
            let Button { presses, last } = &mut self.buttons[index];
            // A vehicle must see a button let go before it sees it pressed again.
            *last = match presses.first() {
                Some(press) if press == last => 0,
                Some(_) => presses.remove(0),
                None => held[index],
            };
            *last
        });
        let strafe = if strafe == held[3] { self.latest.strafe } else { strafe.into() };
        self.latest
            .with_jump(jump != 0)
            .with_shift(shift)
            .with_grind(grind != 0)
            .with_strafe(strafe)
            .with_attack(attack != 0)
    }
}
