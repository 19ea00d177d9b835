//! The Trackbound playground.

fn main() -> std::process::ExitCode {
    trackbound_play::main()
}
