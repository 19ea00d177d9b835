//! Random circuits, with one to four trains. The lift may be late, short or missing, and the blocks too few or too short.

use crate::dice::Dice;

pub fn scene(dice: &mut Dice) -> String {
    let height = dice.number(12.0..38.0);
    let hill = (height * dice.number(5.5..8.0)).round();
    let top = 0.5 * hill;
    let radius = (height * dice.number(0.9..1.6)).round().max(20.0);
    let brakes = dice.number(25.0..70.0);
    let mut pieces = vec![
        format!("{{ straight = {}, name = 'station' }}", dice.number(22.0..40.0)),
        format!("{{ hill = {height}, length = {hill}, name = 'hill' }}"),
        format!("{{ turn = 180, radius = {radius}, bank = {} }}", dice.number(35.0..60.0)),
    ];
    for _ in 0..dice.count(0..3) {
        pieces.push(element(dice, height));
    }
    pieces.push(format!("{{ straight = {}, name = 'back' }}", (hill * dice.number(0.2..1.0)).round()));
    pieces.push(format!("{{ straight = {brakes}, name = 'brakes' }}"));
    pieces.push(format!("{{ close = {}, name = 'home' }}", dice.number(15.0..25.0)));

    let mut ride = vec![format!("{{ kind = 'station', from = 'station', dwell = {} }}", dice.number(2.0..25.0))];
    let lift = match dice.count(0..10) {
        0 => None,
        1 => Some((dice.number(10.0..0.6 * top), top + 5.0)),
        2 => Some((0.0, top * dice.number(0.4..0.95))),
        _ => Some((0.0, top + dice.number(3.0..12.0))),
    };
    if let Some((from, to)) = lift {
        let speed = dice.number(3.0..6.0);
        ride.push(format!("{{ kind = 'lift', from = 'hill + {from}', to = 'hill + {to:.1}', speed = {speed} }}"));
    }
    ride.push(format!("{{ kind = 'block_brake', from = 'brakes', speed = {} }}", dice.number(4.0..8.0)));
    if dice.chance(0.9) {
        ride.push(format!("{{ kind = 'tyres', from = 'home', speed = {} }}", dice.number(3.0..6.0)));
    }
    let mut end = 1.0;
    for _ in 0..dice.count(0..3) {
        let start = end + dice.number(6.0..30.0);
        ride.push(format!("{{ kind = 'block_brake', from = 'end - {start:.1}', to = 'end - {end:.1}', speed = 3 }}"));
        end = start + 1.0;
    }

    let train = format!("cars = {}, friction = {}", dice.count(2..11), dice.number(1.5..4.0) / 100.0);
    let trains = format!("[[vehicle]]\npreset = 'coaster'\nset = {{ {train} }}\n").repeat(dice.count(1..5) as usize);
    let pieces = pieces.join(",\n  ");
    let ride = ride.join(",\n  ");
    format!("[[track]]\nkind = 'coaster'\npieces = [\n  {pieces},\n]\nride = [\n  {ride},\n]\n{trains}")
}

/// A piece for a coaster whose lift is of this `height`.
fn element(dice: &mut Dice, height: f64) -> String {
    match dice.count(0..3) {
        0 => format!("{{ loop = {:.1} }}", height * dice.number(0.12..0.3)),
        1 => format!("{{ corkscrew = 1, length = {}, radius = 2 }}", dice.number(70.0..130.0)),
        _ => format!("{{ hill = {:.1}, length = {} }}", height * dice.number(0.1..0.7), dice.number(80.0..160.0)),
    }
}
