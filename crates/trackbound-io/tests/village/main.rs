//! Generates the level of the built-in scene `village`, and checks that the scene has it.
//!
//! The top of `scenes/village.toml` is written by hand, and has the guide that the level is built round. After changing that
//! or this program, run `UPDATE_SCENES=1 cargo test --test village` to write the rest again.

mod circuit;
mod parts;
mod scenery;

use trackbound_io::Document;

/// All that follows this line of the scene is generated.
const MARKER: &str = "# The rest is generated from the guide, by `UPDATE_SCENES=1 cargo test --test village`.\n";
const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/village.toml");

#[test]
fn the_villages_level_is_the_one_that_its_guide_gives() {
    let text = std::fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    let (by_hand, _) = text.split_once(MARKER).unwrap();
    let stage = Document::parse(PATH, by_hand).unwrap().build().unwrap();
    let guide = &stage.tracks.tracks()[0];

    let mut parts = parts::Parts::default();
    circuit::build(guide, &mut parts);
    scenery::build(guide, &mut parts);
    let generated = format!("{by_hand}{MARKER}{}{}", scenery::cones(guide), parts.to_toml());
    if std::env::var_os("UPDATE_SCENES").is_some() {
        std::fs::write(PATH, &generated).unwrap();
    } else {
        assert!(text == generated, "the village is out of date: run this with UPDATE_SCENES=1");
    }
}
