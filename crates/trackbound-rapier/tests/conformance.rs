//! The scenes that every host must pass.

trackbound_conformance::tests!(trackbound::sim::Simulation<trackbound_rapier::RapierHost>);
