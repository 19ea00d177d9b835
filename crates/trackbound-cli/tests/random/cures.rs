//! Applies a cure to a scene, by reading its words as a person would.

use serde_json::Value as Json;
use toml::{Table, Value, toml};
use trackbound::glam::DVec3;

use crate::line::{Row, vector};

/// The first number that comes after some `words` of a `text`.
fn after(text: &str, words: &str) -> Option<f64> {
    let (_, rest) = text.split_once(words)?;
    rest.split([' ', ',']).find_map(|word| word.parse().ok())
}

fn list<'a>(scene: &'a mut Table, key: &str) -> &'a mut Vec<Value> {
    scene["track"][0][key].as_array_mut().unwrap()
}

fn set(table: &mut Value, key: &str, value: impl Into<Value>) {
    table.as_table_mut().unwrap().insert(key.to_owned(), value.into());
}

/// Changes a `scene` as the first of a `fault`'s cures says. It is `None` if that gives no number to go by.
pub fn apply(scene: &mut Table, fault: &Json, rows: &[Row]) -> Option<()> {
    let first = fault["cure"].as_str()?.split(", or ").next()?;
    first.split(", and ").try_for_each(|clause| {
        let number = after(clause, "piece ").or(fault["piece"]["number"].as_f64());
        let piece = number.and_then(|number| reshape(list(scene, "pieces"), number as usize - 1, clause));
        piece.or_else(|| equip(scene, clause)).or_else(|| rearrange(scene, clause, fault, rows))
    })
}

/// Follows a `clause` that is about the piece at `index`.
fn reshape(pieces: &mut Vec<Value>, index: usize, clause: &str) -> Option<()> {
    if clause.starts_with("ease ") {
        set(&mut pieces[index], "ease", after(clause, " over ")?);
    } else if clause.starts_with("lengthen ") {
        let key = if pieces[index].get("straight").is_some() { "straight" } else { "length" };
        set(&mut pieces[index], key, after(clause, " to ")?);
    } else if clause.contains(" from a radius of ") || clause.starts_with("open the bend to") {
        let key = if pieces[index].get("loop").is_some() { "loop" } else { "radius" };
        set(&mut pieces[index], key, after(clause, " to ")?);
    } else if clause.contains(" m of straight before") {
        let straight = (index..pieces.len()).find(|&later| pieces[later].get("straight").is_some())?;
        let metres = after(clause, "add ")?;
        pieces.insert(straight, toml!(straight = metres).into());
    } else {
        return None;
    }
    Some(())
}

/// Follows a `clause` that is about the ride's machinery or its trains.
fn equip(scene: &mut Table, clause: &str) -> Option<()> {
    if let Some(count) = after(clause, "run only ") {
        scene["vehicle"].as_array_mut()?.truncate(count as usize);
        return Some(());
    }
    let kind = ["lift", "tyres"].into_iter().find(|kind| clause.contains(kind))?;
    let from = after(clause, " from ")?;
    let to = after(clause, " to ")?;
    let ride = list(scene, "ride");
    if clause.starts_with("make its lift") {
        ride.remove(ride.iter().position(|section| section["kind"].as_str() == Some("lift"))?);
    }
    ride.push(toml! { kind = kind from = from to = to speed = 4 }.into());
    Some(())
}

/// Follows a `clause` that is about a prop, a gap, a gate or the vehicle.
fn rearrange(scene: &mut Table, clause: &str, fault: &Json, rows: &[Row]) -> Option<()> {
    let message = fault["message"].as_str()?;
    let distance = fault["distance"].as_f64()?;
    if let Some(metres) = after(clause, "move that prop ").or(after(clause, "lower the ground by ")) {
        let right = rows.iter().find(|row| row.distance >= distance).unwrap_or(&rows[0]).right;
        let way = [("left", -right), ("right", right)].into_iter().find(|(side, _)| clause.ends_with(side));
        let prop = &mut scene["prop"][after(message, "prop ")? as usize - 1];
        let position =
            prop.get("position").map_or(DVec3::ZERO, vector) + way.map_or(DVec3::NEG_Y, |way| way.1) * metres;
        set(prop, "position", position.to_array().to_vec());
    } else if let Some(end) = after(clause, "end the gap at ") {
        let number = fault["piece"]["number"].as_u64()? as usize;
        let name = list(scene, "pieces")[number - 1..].iter().find_map(|piece| piece.get("name").cloned())?;
        set(list(scene, "zones").iter_mut().find(|zone| zone["from"] == name)?, "to", end);
    } else if let Some(radius) = after(clause, "give it a `radius` of ") {
        set(&mut scene["race"]["gates"][after(message, "gate ")? as usize - 1], "radius", radius);
    } else {
        set(&mut scene["vehicle"][0]["set"], "hull.centre.y", after(clause, "raise `hull.centre.y` to ")?);
    }
    Some(())
}

/// Whether a `later` fault, of the scene as it was cured, is the `original` one again.
pub fn is_same(original: &Json, later: &Json) -> bool {
    /// A stall that is further on than this many metres is at another hill.
    const SAME_PLACE: f64 = 20.0;

    let prop = |fault: &Json| after(fault["message"].as_str().unwrap(), "prop ");
    let gained = later["distance"].as_f64().unwrap() - original["distance"].as_f64().unwrap();
    let is_there = match original["kind"].as_str().unwrap() {
        "obstacle" | "underground" => prop(original) == prop(later),
        "stall" => gained.abs() < SAME_PLACE,
        "deadlock" | "short_block" | "gate" | "vehicle" => true,
        _ => original["piece"] == later["piece"],
    };
    original["kind"] == later["kind"] && is_there
}
