//! A `BufferedHost`, beside a Rapier world that a game owns and with no engine at all.

mod bookkeeping;
mod game;
mod mirroring;

mod conformance {
    trackbound_conformance::tests!(crate::game::Game);
    trackbound_conformance::tests!(crate::game::Game: a_late_settle_changes_nothing);
}
