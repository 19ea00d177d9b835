//! `trackbound convert`: from one kind of file to another.

use std::path::Path;
use std::slice;

use serde_json::json;
use trackbound::scene::Stage;
use trackbound::track::{Kind, Side, Track};
use trackbound_io::{Format, describe_line};

use crate::args::Convert;
use crate::failure::Failure;
use crate::input;
use crate::output::{Outputs, count, plain, warn};

pub fn convert(args: &Convert) -> Result<String, Failure> {
    let is_scene = args.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let format = (!is_scene).then(|| Format::of(&args.output)).transpose()?;
    // Of a scene, `--curve` chooses the track that is written.
    let (mut document, mut wanted) = (input::read(&args.input, None)?, args.track.curve.as_deref());
    if wanted.is_some() && (document.is_bare() || is_scene) {
        document = input::read(&args.input, wanted.take())?;
    }
    let stage = input::build(&mut document, &args.track, None)?;
    let output = Outputs::beside(document.paths()).create(&args.output)?;
    let mut tracks = wanted.map_or(Ok(stage.tracks.tracks()), |name| named(&stage, name))?;
    let bytes = match format {
        Some(format) => {
            if !format.holds_many() && tracks.len() > 1 {
                let (first, rest) = (tracks[0].name(), count(tracks.len() as u64 - 1, "other"));
                warn(&format!(
                    "this format holds one track: {first:?} is written, and not the {rest}; --curve chooses"
                ));
                tracks = &tracks[..1];
            }
            let lost = losses(format, tracks, &stage);
            (!lost.is_empty()).then(|| warn(&format!("this format has no place for: {}", lost.join("; "))));
            format.write(tracks)
        }
        None => document.to_toml(args.output.parent().unwrap_or(Path::new(""))).map(String::into_bytes),
    };
    output.finish(&bytes.map_err(|error| document.locate(&error))?)?;

    if args.json {
        let track = |track: &Track| {
            let line = track.heartline();
            json!({ "name": track.name(), "length": track.length(), "drawn": line.drawn, "heartline": line.height })
        };
        let tracks: Vec<_> = tracks.iter().map(track).collect();
        return Ok(json!({ "path": args.output.to_string_lossy(), "tracks": tracks }).to_string());
    }
    let lines =
        tracks.iter().filter_map(|track| Some(format!("\n  {}: {}", plain(track.name()), describe_line(track)?)));
    let (path, length) = (plain(&args.output.to_string_lossy()), tracks.iter().map(Track::length).sum::<f64>() + 0.0);
    Ok(format!(
        "wrote {path}: {}, {length:.1} m{}",
        count(tracks.len() as u64, "track"),
        lines.take(8).collect::<String>()
    ))
}

fn named<'a>(stage: &'a Stage, name: &str) -> Result<&'a [Track], Failure> {
    let tracks = stage.tracks.tracks();
    let unknown = || Failure::flag("curve", trackbound::Error::unknown("track", name, tracks.iter().map(Track::name)));
    tracks.iter().find(|track| track.name() == name).map(slice::from_ref).ok_or_else(unknown)
}

/// What the `tracks` have, and would not have if they were read back.
fn losses(format: Format, tracks: &[Track], stage: &Stage) -> Vec<&'static str> {
    let anywhere = |has: &dyn Fn(&Track, f64) -> bool| {
        tracks.iter().any(|track| (0..=1000).any(|step| has(track, track.length() * f64::from(step) / 1000.0)))
    };
    let is_road = |track: &Track| track.kind() == Kind::Road;
    let is_for_coasters = matches!(format, Format::NoLimitsTable | Format::NoLimitsElement);
    let read_as = if is_for_coasters { Kind::Coaster } else { Kind::Road };
    let losses = [
        ("roll", format == Format::Obj && anywhere(&|track, at| track.frame(at).right.y.abs() > 1e-3)),
        ("widths", format != Format::Table && tracks.iter().any(is_road)),
        ("the kind of track, which --kind gives back", tracks.iter().any(|track| track.kind() != read_as)),
        ("pipes", anywhere(&|track, at| track.section(at).curl != 0.0)),
        (
            "open edges",
            anywhere(&|track, at| {
                is_road(track) && track.barrier(at, Side::Left) * track.barrier(at, Side::Right) == 0.0
            }),
        ),
        ("the magnet", tracks.iter().any(Track::is_magnetic)),
        ("zones", tracks.iter().any(|track| !track.zones().is_empty())),
        ("ride sections", !stage.sections.is_empty()),
    ];
    losses.into_iter().filter(|loss| loss.1 && format != Format::Gltf).map(|loss| loss.0).collect()
}
