//! Every spline of Unity's Splines package in a scene or a prefab, where Unity would put it.
//!
//! A file is parsed into objects (`yaml`). The prefabs that it instances are found (`project`), and laid into it with their
//! overrides (`objects`). Each spline is then placed by its transforms (`spline`), and given Unity's roll (`knots`).

mod knots;
mod objects;
mod project;
mod spline;
mod yaml;

use std::sync::Arc;

use trackbound::scene::TrackEntry;

use super::{Import, Origin};
use crate::Error;
use crate::source::Source;
use crate::store::Store;
pub use knots::{OrientedKnot, points_of_knots};
use objects::Objects;
use project::Project;

/// Reads each spline of a Unity scene or prefab into `import`. The prefabs that it instances come from the `store`.
pub(super) fn read(source: &Arc<Source>, store: &mut Store, import: &mut Import) -> Result<(), Error> {
    let mut project = Project::around(source, store);
    let objects = Objects::of(source, &mut project, import)?;
    import.paths = project.into_paths();
    for container in objects.containers() {
        for spline in spline::splines_of(container, &objects, import)? {
            let Some(points) = points_of_knots(&spline.knots, spline.is_closed) else {
                import.warn(|| container.error("this spline has under two knots that are apart, and is left out"));
                continue;
            };
            let mut entry = TrackEntry::default();
            entry.points = points;
            entry.closed = spline.is_closed.then_some(true);
            import.add(spline.name, entry, Origin::new(&container.source, container.start, Vec::new()))?;
        }
    }
    if import.curves.is_empty() { Err(import.nothing_to_read(source, NO_SPLINE)) } else { Ok(()) }
}

/// The message for a file that has no spline.
const NO_SPLINE: &str = "there is no Spline Container to read in this file, or in a prefab that it instances";
