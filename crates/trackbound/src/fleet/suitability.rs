//! Which vehicles the lanes can step. Any other is always stepped alone, which is slower and gives the same behaviour.

use std::sync::LazyLock;

use glam::Vec3;

use super::road::REACH;
use crate::Setting;
use crate::vehicle::{Law, Settings, Thruster, Vehicle, Wheel};

/// The settings that the lanes allow for. Each is read by them, acts only off them, or is tested in [`suits_lanes`].
///
/// A vehicle that changes any other setting from its default is stepped alone, so a new setting is never ignored. Add
/// its key here only once the lanes honour it.
const KNOWN_SETTINGS: &str = "
    mass centre_of_mass drag_area downforce_area boost_force jump_height ground_layers
    hull.size hull.centre hull.rounding hull.points hull.friction hull.steadiness
    wheels.position wheels.forward wheels.up wheels.radius wheels.rounded wheels.spring.frequency
    wheels.spring.damping_ratio wheels.anti_roll wheels.travel wheels.droop wheels.grip wheels.slip_grip
    wheels.steer wheels.drive wheels.brake wheels.handbrake
    tyres.friction tyres.stiffness tyres.rolling_friction
    engine.force engine.power engine.curve engine.braking engine.reverse_speed
    gears.ratios gears.torque gears.idle gears.limiter gears.shift_time gears.automatic gears.inertia gears.clutch
    gears.rev_match gears.traction_control
    brakes.force brakes.handbrake brakes.anti_lock brakes.locked_grip
    steering.lock steering.cornering steering.slip
    stability.slip_limit stability.frequency
    drift.angle drift.frequency drift.speed drift.grace drift.latch drift.tightest drift.widest drift.turn_rate
    bike.lean bike.frequency bike.wheelie bike.crash_speed
    air.levelling air.pitch_rate air.roll_rate air.yaw_rate air.response air.vert air.assist_range
    righting.frequency righting.tilt righting.delay
    wings.area wings.incidence wings.stall wings.induced_drag wings.thrust wings.pitch_rate wings.roll_rate
    wings.bank
    thrusters.position
    hover.height hover.reach hover.law hover.spring.frequency hover.spring.damping_ratio hover.pid.coil
    hover.pid.proportional hover.pid.integral hover.pid.derivative hover.tilt.frequency hover.tilt.damping_ratio
    hover.cushion hover.clearance hover.look_ahead hover.climb hover.fall_speed hover.ground_gravity
    hover.ground_range
    helm.turn_rate helm.frequency helm.grip helm.strafe_speed helm.air_brake_area helm.air_brake_cornering helm.lean
    helm.pitch helm.hold helm.glide helm.dive helm.air_strafe
    attack.speed attack.time attack.weight attack.recovery
    bumps.bounce bumps.weight hitch
    grinder feet
    grind.reach grind.angle grind.automatic grind.settle_time grind.entry grind.speed grind.least_speed
    grind.greatest_speed grind.gravity grind.friction grind.drag grind.push grind.corner grind.jump_speed
    grind.hop_reach grind.hop_time grind.cooldown
    barriers.restitution barriers.friction barriers.riding barriers.kick barriers.alignment barriers.step_up
    magnet.enabled magnet.gravity magnet.reach magnet.assist magnet.assist_time magnet.release_time magnet.dip_load
    magnet.greatest_pull magnet.knock_off magnet.recovery
";

/// The default of each setting that the lanes do not allow for.
static UNKNOWN_SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| defaults_except(KNOWN_SETTINGS));

/// Whether the lanes know all that a vehicle is made of.
pub(super) fn suits_lanes(vehicle: &Vehicle) -> bool {
    let settings = vehicle.settings();
    let chassis = vehicle.chassis();
    let has_plain_supports = if vehicle.is_hovering() {
        settings.hover.law == Law::Spring
    } else {
        chassis.wheels.iter().all(|mount| mount.up == Vec3::Y && mount.forward == Vec3::NEG_Z)
    };
    has_plain_supports
        && chassis.radius <= REACH
        && !(chassis.is_bike || chassis.never_topples)
        && (settings.drift.angle == 0.0 || settings.drift.tightest == 0.0)
        && settings.magnet.greatest_pull == 0.0
        && keeps_to(&UNKNOWN_SETTINGS, settings)
}

/// The default of every setting whose key is not among the `known` words.
fn defaults_except(known: &str) -> Vec<Setting> {
    let one_of_each = Settings::default().with_wheels(vec![Wheel::default()]).with_thrusters(vec![Thruster::default()]);
    let mut defaults = one_of_each.list();
    defaults.retain(|setting| !known.split_whitespace().any(|key| key_parts(&setting.key).eq(key_parts(key))));
    defaults
}

/// Whether the `settings` have each of these `defaults`, on every wheel and thruster.
fn keeps_to(defaults: &[Setting], settings: &Settings) -> bool {
    let is_changed = |setting: &Setting| {
        defaults
            .iter()
            .any(|default| key_parts(&default.key).eq(key_parts(&setting.key)) && default.value != setting.value)
    };
    defaults.is_empty() || !settings.list().iter().any(is_changed)
}

/// The parts of a setting's `key`, without the index of any wheel or thruster.
fn key_parts(key: &str) -> impl Iterator<Item = &str> {
    key.split('.').filter(|part| part.parse::<usize>().is_err())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each key is left out of the list in turn, as that of a new setting would be.
    #[test]
    fn a_vehicle_that_changes_a_setting_which_the_lanes_do_not_know_is_kept_out_of_them() {
        for (unknown, key) in [("boost_force", "boost_force"), ("wheels.rounded", "wheels.3.rounded")] {
            let defaults = defaults_except(&KNOWN_SETTINGS.replace(unknown, ""));
            let mut settings = Settings::default().with_mass(900.0);
            assert!(keeps_to(&defaults, &settings), "{key}");
            let other_value = match settings.list().into_iter().find(|setting| setting.key == key).unwrap().value {
                crate::Value::Flag(flag) => crate::Value::Flag(!flag),
                _ => crate::Value::Number(1.0),
            };
            settings.set(key, other_value).unwrap();
            assert!(!keeps_to(&defaults, &settings), "{key}");
        }
    }
}
