//! The collision groups that Trackbound keeps for itself.
//!
//! Before a tick they are taken out of the memberships of your colliders, which by default are in every group, and its
//! own colliders are put back in theirs alone. So a collider of yours that has a filter must [list them](SOLID):
//!
//! ```
//! use trackbound_rapier::layers;
//! use trackbound_rapier::rapier3d::prelude::*;
//!
//! let (terrain, props) = (Group::GROUP_1, Group::GROUP_2);
//! let groups = InteractionGroups::new(props, terrain | props | layers::SOLID, InteractionTestMode::And);
//! let crate_ = ColliderBuilder::cuboid(0.5, 0.5, 0.5).collision_groups(groups);
//! ```
//!
//! You may change a hull's filter, all but these three bits of it.
//!
//! Wheels ignore filters. They stand on any collider that is in one of their `ground_layers`.

use rapier3d::prelude::Group;

/// The group of the capsules by which vehicles meet each other.
pub const BUMPER: Group = Group::GROUP_30;
/// The group of the hulls by which vehicles meet your colliders.
pub const HULL: Group = Group::GROUP_31;
/// The group of the tracks' meshes.
pub const TRACK: Group = Group::GROUP_32;
/// The groups that a filter lists to meet vehicles and to rest on roads.
pub const SOLID: Group = HULL.union(TRACK);
/// All three of Trackbound's groups.
pub const ALL: Group = BUMPER.union(SOLID);
