//! The collision layers, or groups, that Trackbound keeps for itself, as bit masks.
//!
//! They are taken out of the memberships of your colliders. A collider whose filter is not "everything" must list
//! [`HULL`] to meet vehicles.

/// The layer of the capsules by which vehicles meet each other.
pub const BUMPER: u32 = 1 << 29;
/// The layer of the shapes by which vehicles meet everything else.
pub const HULL: u32 = 1 << 30;
/// The layer of the tracks' colliders.
pub const TRACK: u32 = 1 << 31;
/// All three of Trackbound's layers.
pub const ALL: u32 = BUMPER | HULL | TRACK;
