//! A player who mashes the controls.

use trackbound::vehicle::Controls;

/// Seeded numbers from −1 to 1.
pub fn dice(mut seed: u64) -> impl FnMut() -> f32 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 40) as f32 / (1 << 23) as f32 - 1.0
    }
}

/// What a player has at a tick. It changes twice a second, and mostly goes forwards.
pub fn mashing(player: usize, tick: u64) -> Controls {
    let mut roll = dice((tick / 30).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ (player as u64) << 40);
    let mut often = |share: f32| Some(roll()).filter(|_| roll() > 1.0 - 2.0 * share).unwrap_or(0.0);
    let controls =
        Controls::default().with_throttle(1.0 - 2.0 * often(0.3).abs()).with_steer(often(0.6)).with_brake(often(0.1));
    let controls =
        controls.with_handbrake(often(0.1)).with_boost(often(0.3)).with_pitch(often(0.3)).with_roll(often(0.3));
    let controls = controls.with_strafe(often(0.2)).with_left_brake(often(0.1)).with_right_brake(often(0.1));
    let controls =
        controls.with_shift((2.0 * often(0.4)) as i8).with_jump(often(0.2) > 0.0).with_grind(often(0.5) > 0.0);
    controls.with_fly(often(0.2) > 0.0).with_hover(often(0.5) > 0.0)
}
