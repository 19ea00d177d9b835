//! The one of bevy_rapier's worlds that Trackbound runs in.

use bevy::prelude::*;
use bevy_rapier3d::prelude::DefaultRapierContext;

/// The components `D` of the default context.
pub type Context<'w, 's, D> = Single<'w, 's, D, With<DefaultRapierContext>>;
