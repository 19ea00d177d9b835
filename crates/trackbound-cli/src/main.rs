//! The `trackbound` command.

/// A long track takes hundreds of megabytes, and the system's allocator spends a quarter of the time on fresh pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    trackbound_cli::main()
}
