//! `trackbound convert`: from one kind of file to another.

use std::path::Path;
use std::slice;

use serde_json::json;
use trackbound::scene::Stage;
use trackbound::track::Track;
use trackbound_io::{FileKind, Format, describe_line};

use crate::args::Convert;
use crate::failure::Failure;
use crate::output::{count, plain, warn, warn_of_omissions};
use crate::{files, input};

pub fn convert(args: &Convert) -> Result<String, Failure> {
    let is_scene = args.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let format = (!is_scene).then(|| Format::of(&args.output)).transpose()?;
    // Of a scene, `--curve` chooses the track that is written.
    let mut document = input::read(&args.input, None)?;
    let mut wanted = args.track.curve.as_deref();
    if wanted.is_some() && (document.is_bare() || is_scene) {
        document = input::read(&args.input, wanted.take())?;
    }
    let stage = input::build(&mut document, &args.track, None)?;
    let mut tracks = wanted.map_or(Ok(stage.tracks.tracks()), |name| named(&stage, name))?;
    let bytes = match format {
        Some(format) => {
            tracks = those_held(format, tracks);
            format.write_with_props(tracks, &stage.props)
        }
        None => document.to_toml(args.output.parent().unwrap_or(Path::new(""))).map(String::into_bytes),
    };
    let bytes = bytes.map_err(|error| document.locate(&error))?;
    let kind = format.map_or(FileKind::Scene, FileKind::Tracks);
    if let [Some(output)] = files::create([(Some(&args.output), kind)], document.paths(), args.force)? {
        files::finish([(output, bytes)])?;
    }
    match format {
        Some(format) => warn_of_omissions("this format", &format.omissions(&stage, tracks)),
        None if document.has_comments() => warn("the scene's comments are left out"),
        None => {}
    }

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
    let path = plain(&args.output.to_string_lossy());
    let length = tracks.iter().map(Track::length).sum::<f64>() + 0.0;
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

/// As many of the `tracks` as a `format` holds. It warns of the rest.
fn those_held(format: Format, tracks: &[Track]) -> &[Track] {
    if format.holds_many() || tracks.len() < 2 {
        return tracks;
    }
    let first = tracks[0].name();
    let rest = count(tracks.len() as u64 - 1, "other");
    warn(&format!("this format holds one track: {first:?} is written, and not the {rest}; --curve chooses"));
    &tracks[..1]
}
