//! Trackbound's shapes, in the version of Parry that `avian3d` has.

use avian3d::parry;

crate::host::shared::shapes!();
