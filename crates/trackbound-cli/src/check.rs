//! `trackbound check`: what will go wrong on a track, and where.

use serde_json::json;
use trackbound::check::{Fault, MAX_RIDERS};
use trackbound::scene::Stage;
use trackbound::sim::RunLimit;
use trackbound::track::{LaidPiece, Track, TrackId};
use trackbound_rapier::RapierHost;

use crate::args::Check;
use crate::failure::Failure;
use crate::output::{count, plain, warn};
use crate::run::{Files, load, simulate};

/// A person is shown this many faults.
const MOST_SHOWN: usize = 40;

/// What to print, and whether there is any fault.
pub fn check(args: &Check) -> Result<(String, bool), Failure> {
    let (document, stage) = load(&args.file, &args.ride)?;
    let files = Files::create(&document, &args.ride, [None; 3])?;
    if stage.entrants.len().max(stage.trains.len()) > MAX_RIDERS {
        warn(&format!("only the first {MAX_RIDERS} vehicles, or trains, are tried"));
    }
    let name = &document.scene().name;
    let faults = faults(&stage, args.ride.hz)?;
    let track = |id: TrackId| stage.tracks.get(id).map(Track::name);
    let mut text = if args.ride.json {
        let piece = |piece: &LaidPiece| json!({ "number": piece.index + 1, "kind": piece.kind, "name": piece.name });
        let fault = |fault: &Fault| {
            json!({
                "kind": fault.kind.name(),
                "track": track(fault.track),
                "distance": fault.distance,
                "piece": fault.piece.as_ref().map(piece),
                "position": stage.tracks.get(fault.track).map(|track| track.position(fault.distance)),
                "message": fault.message,
                "cure": fault.cure,
                "speed": fault.speed,
                "other": fault.other.map(|(id, distance)| json!({ "track": track(id), "distance": distance })),
            })
        };
        json!({ "name": name, "faults": faults.iter().map(fault).collect::<Vec<_>>() }).to_string()
    } else {
        let fault = |fault: &Fault| {
            let kind = fault.kind.name().replace('_', " ");
            let what = format!("{kind} {}: {}", fault.whereabouts(&stage.tracks), fault.message);
            format!("\n{}\n  cure: {}", plain(&what), plain(&fault.cure))
        };
        let more = faults
            .len()
            .checked_sub(MOST_SHOWN + 1)
            .map(|more| format!("\nand {} more; --json lists them all", more + 1));
        let found = if faults.is_empty() { "no faults".to_owned() } else { count(faults.len() as u64, "fault") };
        format!("{}: {found}{}", plain(name), faults.iter().take(MOST_SHOWN).map(fault).chain(more).collect::<String>())
    };
    if args.ride.report.is_some() {
        text += &simulate(document.scene(), stage, &args.ride, RunLimit::new(Some(1), None), files, &faults)?.1;
    }
    Ok((text, !faults.is_empty()))
}

/// All else that could be refused, building the scene has checked.
pub fn faults(stage: &Stage, hz: f64) -> Result<Vec<Fault>, Failure> {
    trackbound::check::check(stage, RapierHost::new(), hz).map_err(Failure::of_option)
}
