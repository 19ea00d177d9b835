//! Remembers the levels that were built from one geometry.
//!
//! A kit's tiles then share one level, and an editor that builds its scene on every frame of a drag welds nothing twice.

use std::sync::{Arc, PoisonError, Weak};

use super::recipe::Recipe;
use super::{Geometry, Level};

/// A geometry remembers no more than this many levels, so that looking for one stays quick.
const MOST_REMEMBERED: usize = 64;

/// The levels that were built from a geometry, each with its recipe. None is kept alive by this.
#[derive(Default)]
pub(super) struct Built(Vec<(Recipe, Weak<Level>)>);

impl Geometry {
    /// The level that was built by this `recipe`, if it is still in use.
    pub(super) fn recall(&self, recipe: &Recipe) -> Option<Arc<Level>> {
        let built = self.built().lock().unwrap_or_else(PoisonError::into_inner);
        built.0.iter().filter(|(known, _)| known == recipe).find_map(|(_, level)| level.upgrade())
    }

    /// Notes that a `recipe` gave a `level`.
    pub(super) fn remember(&self, recipe: Recipe, level: &Arc<Level>) {
        let mut built = self.built().lock().unwrap_or_else(PoisonError::into_inner);
        built.0.retain(|(_, level)| level.strong_count() > 0);
        if built.0.len() < MOST_REMEMBERED {
            built.0.push((recipe, Arc::downgrade(level)));
        }
    }
}
