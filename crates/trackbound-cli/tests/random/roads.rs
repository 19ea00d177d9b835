//! Random roads and circuits, with jumps, props and changed settings.

use crate::dice::Dice;

pub fn scene(dice: &mut Dice) -> String {
    let width = dice.number(9.0..20.0);
    let first_straight = dice.number(80.0..250.0);
    let mut pieces = vec![format!("{{ straight = {first_straight} }}")];
    let mut zones = Vec::new();
    let way = dice.sign();
    for index in 0..dice.count(2..4) {
        match dice.count(0..10) {
            0 | 1 => {
                pieces.extend(jump(dice, index));
                zones.push(format!("{{ from = 'air {index}', gap = true }}"));
            }
            2 | 3 => {
                pieces.push(format!("{{ hill = {}, length = {} }}", dice.number(0.5..6.0), dice.number(120.0..400.0)))
            }
            _ => pieces.push(format!("{{ straight = {} }}", dice.number(30.0..250.0))),
        }
        let angle = way * dice.number(40.0..110.0);
        let bank = if dice.chance(0.4) { way * dice.number(2.0..15.0) } else { 0.0 };
        pieces.push(format!("{{ turn = {angle}, radius = {}, bank = {bank} }}", dice.number(30.0..140.0)));
    }
    if dice.chance(0.7) {
        pieces.push(format!("{{ close = {} }}", dice.number(35.0..90.0)));
    }
    if dice.chance(0.2) {
        let from = dice.number(20.0..300.0);
        let change = dice.pick(&["grip = 0.6", "grip = 0.8", "boost = 8", "boost = 20"]);
        zones.push(format!("{{ from = {from}, to = {}, {change} }}", from + dice.number(5.0..40.0)));
    }
    let barriers = dice.pick(&["1.2", "1.2", "3", "false"]);
    let pieces = pieces.join(",\n  ");
    let zones = zones.join(", ");
    let track =
        format!("[[track]]\nwidth = {width}\nbarriers = {barriers}\npieces = [\n  {pieces},\n]\nzones = [{zones}]\n");
    track + &props(dice, width, first_straight) + &vehicle(dice)
}

/// A ramp, a gap and a landing, which end level.
fn jump(dice: &mut Dice, index: u32) -> [String; 5] {
    let angle = dice.number(2.0..10.0);
    [
        format!("{{ straight = {} }}", dice.number(30.0..150.0)),
        format!("{{ pitch = {angle}, radius = {}, ease = 25 }}", dice.number(150.0..400.0)),
        format!(
            "{{ pitch = {}, radius = {}, ease = 0, name = 'air {index}' }}",
            -2.0 * angle,
            dice.number(60.0..200.0)
        ),
        format!("{{ pitch = {angle}, radius = {}, ease = 25 }}", dice.number(300.0..700.0)),
        format!("{{ straight = {} }}", dice.number(60.0..400.0)),
    ]
}

/// Ground, and things that stand beside the first straight or on it.
fn props(dice: &mut Dice, width: f64, first_straight: f64) -> String {
    let mut props = String::new();
    if dice.chance(0.3) {
        props += &format!("[[prop]]\nkind = 'ground'\nposition = [0, {}, 0]\n", -dice.number(0.0..20.0));
    }
    for _ in 0..dice.count(0..4) {
        let size = dice.number(0.5..4.0);
        let x = dice.sign() * dice.number(0.0..4.0 * width);
        let z = -dice.number(20.0..first_straight);
        let kind = dice.pick(&["box", "box", "ball", "crate"]);
        props += &format!(
            "[[prop]]\nkind = '{kind}'\nposition = [{x}, {}, {z}]\nsize = [{size}, {size}, {size}]\n",
            0.5 * size
        );
    }
    props
}

fn vehicle(dice: &mut Dice) -> String {
    let preset = dice.pick(&["grip", "grip", "drift", "heavy", "bouncy", "fast", "trike", "hover", "maglev"]);
    let skill = if dice.chance(0.5) { format!("skill = {}\n", dice.number(0.0..1.0)) } else { String::new() };
    let change = match dice.count(0..12) {
        0 => format!("engine.power = {}", 1000.0 * dice.number(40.0..600.0)),
        1 => format!("tyres.friction = {}", dice.number(0.6..2.0)),
        2 => format!("hull.size.y = {}", dice.number(0.3..1.5)),
        3 => format!("mass = {}", dice.number(500.0..3000.0)),
        4 => format!("centre_of_mass.y = {}", dice.number(0.1..1.2)),
        5 => format!("brakes.force = {}", 1000.0 * dice.number(2.0..30.0)),
        _ => String::new(),
    };
    format!("[[vehicle]]\npreset = '{preset}'\n{skill}set = {{ {change} }}\n")
}
