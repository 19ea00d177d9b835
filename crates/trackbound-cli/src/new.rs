//! `trackbound new`: a commented file to start from.

use std::path::PathBuf;

use serde_json::json;
use trackbound_io::Output;
use trackbound_tools::wording::printable;

use crate::args::{New, Template};
use crate::failure::Failure;
use crate::files;

pub fn new(args: &New) -> Result<String, Failure> {
    let text = match args.template {
        Template::Road => include_str!("../templates/road.toml"),
        Template::Magnet => include_str!("../templates/magnet.toml"),
        Template::Hover => include_str!("../templates/hover.toml"),
        Template::Grind => include_str!("../templates/grind.toml"),
        Template::Coaster => include_str!("../templates/coaster.toml"),
        Template::Vehicle => include_str!("../templates/vehicle.toml"),
    };
    let has_extension = args.name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let path: PathBuf = if has_extension { args.name.clone() } else { args.name.with_added_extension("toml") };
    let output = if args.force { Output::create(&path) } else { Output::create_new(&path) };
    files::finish([(output.map_err(Failure::of_output)?, text.as_bytes().to_vec())])?;
    if args.json {
        return Ok(json!({ "path": path.to_string_lossy() }).to_string());
    }
    let path = printable(&path.to_string_lossy());
    // Double quotes serve every shell.
    let is_bare = path.chars().all(|letter| letter.is_alphanumeric() || "._-/\\:".contains(letter));
    let path = if is_bare { path } else { format!("\"{path}\"") };
    Ok(match args.template {
        Template::Vehicle => format!("wrote {path}\nnext: trackbound info {path}"),
        _ => format!("wrote {path}\nnext: trackbound check {path} --report report.html"),
    })
}
