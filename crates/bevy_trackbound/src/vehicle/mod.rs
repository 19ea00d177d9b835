//! Cars, hovercraft and boards.

pub(crate) mod component;
pub(crate) mod lifecycle;
pub(crate) mod race;
pub(crate) mod tick;
pub(crate) mod trailer;
