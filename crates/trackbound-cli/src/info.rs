//! `trackbound info`: what is in a file.

use trackbound::scene::{Model, VehicleOverrides};
use trackbound_io::BUILT_IN;
use trackbound_rapier::RapierHost;
use trackbound_tools::Error;
use trackbound_tools::info::{SceneInfo, VehicleInfo};

use crate::args::Info;
use crate::input;

pub fn info(args: &Info) -> Result<String, Error> {
    if let Some((name, preset)) = named_preset(args) {
        return measure(name, preset, args);
    }
    let mut document = input::read(&args.file, &args.track)?;
    if let Some(model) = document.vehicle() {
        return measure(&document.scene().name, model.clone(), args);
    }
    if !args.set.is_empty() {
        return Err(Error::option("set", "this is for a preset or a vehicle file"));
    }
    let stage = input::build(&mut document, &args.track, None)?;
    let info = SceneInfo::new(&document.scene().name, &stage);
    Ok(if args.json { info.to_json().to_string() } else { info.describe("--closed, or `closed = true`, joins them") })
}

/// The preset that the argument names, unless a file or a built-in scene has that name too.
fn named_preset(args: &Info) -> Option<(&str, Model)> {
    let name = args.file.to_str()?;
    if args.file.is_file() || BUILT_IN.iter().any(|&(scene, _)| scene == name) {
        return None;
    }
    Some((name, Model::preset(name).ok()?))
}

/// The spec sheet of a `model`, with the changes that `--set` asks for.
fn measure(name: &str, mut model: Model, args: &Info) -> Result<String, Error> {
    let mut overrides = VehicleOverrides::default();
    overrides.set = args.set.clone();
    overrides.tune(&mut model)?;
    let info = VehicleInfo::measure(name, model, RapierHost::new, args.hz)?;
    Ok(if args.json { info.to_json().to_string() } else { info.describe() })
}
