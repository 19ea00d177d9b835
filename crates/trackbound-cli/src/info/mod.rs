//! `trackbound info`: what is in a file.

mod facts;
mod profile;

use serde_json::json;
use trackbound::scene::Model;
use trackbound::track::TrackId;
use trackbound_io::BUILT_IN;

use facts::Facts;

use crate::args::Info;
use crate::failure::Failure;
use crate::output::{count, plain};
use crate::{input, spec};

pub fn info(args: &Info) -> Result<String, Failure> {
    // A name that is both a preset's and a scene's is the scene.
    let name = args.file.to_str().filter(|name| !args.file.is_file() && BUILT_IN.iter().all(|scene| scene.0 != *name));
    if let Some((name, preset)) = name.and_then(|name| Some((name, Model::preset(name).ok()?))) {
        return spec::sheet(name, preset, args);
    }
    let mut document = input::read(&args.file, args.track.curve.as_deref())?;
    if let Some(settings) = document.vehicle() {
        return spec::sheet(&document.scene().name, settings.clone(), args);
    }
    if !args.set.is_empty() {
        return Err(Failure::flag("set", "this is for a preset or a vehicle file"));
    }
    let stage = input::build(&mut document, &args.track, None)?;
    let sections =
        |id: usize| stage.sections.iter().filter(move |placed| placed.0 == TrackId(id)).map(|placed| &placed.1);
    let tracks: Vec<Facts> =
        stage.tracks.tracks().iter().enumerate().map(|(id, track)| Facts::of(track, sections(id))).collect();
    let vehicles = stage.entrants.iter().map(|entrant| (&entrant.name, entrant.settings.mass));
    let end = |(id, distance): (TrackId, f64)| (tracks[id.0].name, distance);
    let junctions = stage.tracks.junctions().iter().map(|junction| [end(junction.from), end(junction.to)]);
    if args.json {
        let link = |(track, at): (&str, f64)| json!({ "track": track, "at": at });
        let junctions: Vec<_> = junctions.map(|[from, to]| json!({ "from": link(from), "to": link(to) })).collect();
        let vehicles: Vec<_> = vehicles
            .map(|(name, mass)| json!({ "name": name, "mass": crate::output::short(mass) }))
            .chain(stage.trains.iter().map(|train| spec::train_json(&train.name, &train.settings)))
            .collect();
        return Ok(
            json!({ "name": document.scene().name, "tracks": tracks, "junctions": junctions, "props": stage.props.len(), "vehicles": vehicles })
                .to_string(),
        );
    }
    let vehicles = vehicles.map(|(name, mass)| format!("{}: a vehicle of {mass} kg", plain(name)));
    let link = |(track, at): (&str, f64)| format!("{} at {at:.1} m", plain(track));
    let junctions = junctions.map(|[from, to]| format!("a junction from {} to {}", link(from), link(to)));
    Ok(tracks
        .iter()
        .map(Facts::describe)
        .chain(junctions)
        .chain((!stage.props.is_empty()).then(|| count(stage.props.len() as u64, "prop")))
        .chain(vehicles)
        .chain(stage.trains.iter().map(|train| spec::describe_train(&train.name, &train.settings)))
        .collect::<Vec<_>>()
        .join("\n"))
}
