//! The pages of the manual, so that `cargo test -p trackbound-proof --doc` runs every Rust block in them.
//!
//! `bevy.md` is run by `bevy_trackbound`, since this crate does not depend on Bevy. Any other fenced block needs a language, such as
//! `text`, or rustdoc takes it for Rust.

#[doc = include_str!("../../../docs/checking.md")]
struct Checking;

#[doc = include_str!("../../../docs/coaster-design.md")]
struct CoasterDesign;

#[doc = include_str!("../../../docs/coasters.md")]
struct Coasters;

#[doc = include_str!("../../../docs/command-line.md")]
struct CommandLine;

#[doc = include_str!("../../../docs/compatibility.md")]
struct Compatibility;

#[doc = include_str!("../../../docs/contributing.md")]
struct Contributing;

#[doc = include_str!("../../../docs/files.md")]
struct Files;

#[doc = include_str!("../../../docs/first-steps.md")]
struct FirstSteps;

#[doc = include_str!("../../../docs/fleet.md")]
struct Fleet;

#[doc = include_str!("../../../docs/formats.md")]
struct Formats;

#[doc = include_str!("../../../docs/front-ends.md")]
struct FrontEnds;

#[doc = include_str!("../../../docs/grinding.md")]
struct Grinding;

#[doc = include_str!("../../../docs/handling.md")]
struct Handling;

#[doc = include_str!("../../../docs/hosts.md")]
struct Hosts;

#[doc = include_str!("../../../docs/hover.md")]
struct Hover;

#[doc = include_str!("../../../docs/levels.md")]
struct Levels;

#[doc = include_str!("../../../docs/magnets.md")]
struct Magnets;

#[doc = include_str!("../../../docs/measurements.md")]
struct Measurements;

#[doc = include_str!("../../../docs/methods.md")]
struct Methods;

#[doc = include_str!("../../../docs/opponents.md")]
struct Opponents;

#[doc = include_str!("../../../docs/playground.md")]
struct Playground;

#[doc = include_str!("../../../docs/racing.md")]
struct Racing;

#[doc = include_str!("../../../docs/replays.md")]
struct Replays;

#[doc = include_str!("../../../docs/settings.md")]
struct Settings;

#[doc = include_str!("../../../docs/tracks.md")]
struct Tracks;

#[doc = include_str!("../../../docs/tuning.md")]
struct Tuning;

#[doc = include_str!("../../../docs/vehicles.md")]
struct Vehicles;

#[doc = include_str!("../../../docs/godot.md")]
struct Godot;

#[doc = include_str!("../../../docs/web.md")]
struct Web;
