//! A gamepad, from the messages that its driver would send.

use std::time::Duration;

use bevy::input::InputPlugin;
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent,
    RawGamepadEvent,
};
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use trackbound_play::{Game, input_plugin};

use crate::open;

fn frames(app: &mut App, count: u32) -> &Game {
    for _ in 0..count {
        app.update();
    }
    app.world().resource()
}

#[test]
fn the_triggers_and_the_stick_are_analogue_and_the_buttons_pause_and_rewind() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, InputPlugin, input_plugin)).insert_resource(open("inversion"));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    let pad = app.world_mut().spawn_empty().id();
    let connection = GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
    app.world_mut().write_message(GamepadConnectionEvent::new(pad, connection));
    frames(&mut app, 2);
    let press = |app: &mut App, button, value| {
        app.world_mut().write_message(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(pad, button, value)));
    };

    press(&mut app, GamepadButton::RightTrigger2, 0.5);
    app.world_mut().write_message(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(
        pad,
        GamepadAxis::LeftStickX,
        -0.3,
    )));
    let racer = frames(&mut app, 50).racer().unwrap();
    let controls = racer.controls();
    let position = racer.body().position;
    assert!((controls.throttle - 0.5).abs() < 0.05 && (controls.steer + 0.3).abs() < 0.05, "{controls:?}");
    assert!(position.z < -6.0 && position.x < 0.0, "{position}");

    press(&mut app, GamepadButton::Start, 1.0);
    let ticks = frames(&mut app, 1).sim().ticks();
    assert_eq!(frames(&mut app, 10).sim().ticks(), ticks);
    press(&mut app, GamepadButton::DPadLeft, 1.0);
    assert!(frames(&mut app, 10).sim().ticks() < ticks - 10);
}
