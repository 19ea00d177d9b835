//! The `trackbound` command.

use std::process::ExitCode;

/// A long track takes hundreds of megabytes, and the system's allocator spends a quarter of the time on fresh pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    trackbound_cli::main(std::env::args_os()).into()
}
