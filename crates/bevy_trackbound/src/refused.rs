//! What happens to an entity that cannot be used.

use bevy::prelude::*;

/// Why this entity's track, vehicle, train, grinder or prop could not be used. It is logged as an error too. The last
/// good version stays in the world, if there was one, and this goes away once the cause does.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// What is wrong, in words for a person.
    pub message: String,
}

/// Why something cannot be used. Unlike Bevy's own error, this takes no backtrace, and so costs little on each try.
pub(crate) type Refusal = Box<dyn std::error::Error>;

/// Tells the game, and the log, whether an entity could be used.
pub(crate) trait ReportRefusal {
    /// Marks the entity if the `outcome` is an error, and clears the mark if not. The same error is logged only once.
    fn report<T>(&mut self, entity: Entity, outcome: Result<T, impl ToString>) -> Option<T>;
}

impl ReportRefusal for Commands<'_, '_> {
    fn report<T>(&mut self, entity: Entity, outcome: Result<T, impl ToString>) -> Option<T> {
        let refusal = outcome.as_ref().err().map(|error| Refused { message: error.to_string() });
        self.queue(move |world: &mut World| {
            let Ok(mut entity) = world.get_entity_mut(entity) else { return };
            match refusal {
                Some(refusal) if entity.get() != Some(&refusal) => {
                    let name = entity.get::<Name>().map_or_else(|| entity.id().to_string(), Name::to_string);
                    error!("{name}: {}", refusal.message);
                    entity.insert(refusal);
                }
                Some(_) => {}
                None => _ = entity.remove::<Refused>(),
            }
        });
        outcome.ok()
    }
}
