//! Notices the end of a time in the air.

use crate::vehicle::Event;
use crate::vehicle::event::Events;
use crate::vehicle::forces::hover::HoverMemory;
use crate::vehicle::forces::wheels::WheelMemory;
use crate::vehicle::state::Mode;
use crate::vehicle::tick::Tick;

/// A shorter time in the air than this is only a bump, in seconds.
pub(crate) const SHORTEST_FLIGHT: f32 = 0.1;

/// Counts the `air_time`, and tells of the first wheel or thruster to touch down after it.
#[inline]
pub(in crate::vehicle) fn detect_landing(
    tick: &Tick,
    wheels: &WheelMemory,
    hover: &HoverMemory,
    is_supported: bool,
    air_time: &mut f32,
    events: &mut Events,
) {
    let is_down = is_supported && tick.contacts.on_ground;
    if *air_time == 0.0 && is_down {
        return;
    }
    let impact = impact_speed(tick, wheels, hover);
    if let Some(speed) = impact.filter(|_| *air_time >= SHORTEST_FLIGHT) {
        events.push(Event::Landed { speed: speed.max(0.0), air_time: *air_time });
    }
    if impact.is_some() || is_down {
        *air_time = 0.0;
    } else if !is_supported {
        // A vehicle that lies on its hull is not in the air.
        *air_time += tick.dt;
    }
}

/// The speed at which the vehicle met the ground that it touches, in m/s, if it touches any.
fn impact_speed(tick: &Tick, wheels: &WheelMemory, hover: &HoverMemory) -> Option<f32> {
    let loaded = (0..tick.settings.wheels.len()).find(|&wheel| wheels.warm_start(wheel).load > 0.0);
    if let Some(contact) = loaded.and_then(|wheel| tick.contacts.wheels.get(wheel)) {
        Some((contact.velocity - tick.to_local(tick.start_velocity)).dot(contact.normal))
    } else if tick.mode == Mode::Hover && tick.contacts.on_ground {
        Some((tick.ground_velocity() - tick.start_velocity).dot(hover.up()))
    } else {
        None
    }
}
