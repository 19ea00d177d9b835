//! Prints each scene's hash. The exit status is how many differ from those that are pinned: bare WebAssembly can tell
//! nothing else.

use std::process::ExitCode;

use trackbound_proof::{PINNED, lines};

fn main() -> ExitCode {
    let lines = lines().inspect(|line| println!("{line}"));
    ExitCode::from(lines.filter(|line| !PINNED.lines().any(|pinned| pinned == line)).count() as u8)
}
