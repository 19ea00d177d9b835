//! Trackbound's shapes, in the version of Parry that `bevy_rapier3d` has.

use bevy_rapier3d::parry;

crate::host::shared::shapes!();
