//! What the dials and the graphs show of one moment.

use trackbound::GForce;
use trackbound::coaster::Train;
use trackbound::sim::Racer;
use trackbound::track::Network;

/// A rider's speed, and the load that it feels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The speed, in m/s.
    pub speed: f64,
    /// The vertical, the lateral and the longitudinal load, in g. For a train they are those at its middle.
    pub g_force: [f64; 3],
}

impl Reading {
    pub(super) fn of_racer(racer: &Racer) -> Self {
        let GForce { vertical, lateral, longitudinal, .. } = racer.g_force();
        Self { speed: racer.body().velocity.length().into(), g_force: [vertical, lateral, longitudinal].map(f64::from) }
    }

    pub(super) fn of_train(train: &Train, tracks: &Network) -> Option<Self> {
        let GForce { vertical, lateral, longitudinal, .. } = train.middle(tracks)?.g_force;
        Some(Self { speed: train.speed().abs(), g_force: [vertical, lateral, longitudinal] })
    }
}
