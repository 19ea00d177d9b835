//! Every `Curve3D` in a resource or a scene of Godot 3 or 4, where the engine would put it.
//!
//! A scene is parsed (`text`, `file`), and instantiated (`tree`, `node`) with the files that it links to (`project`). Each of its
//! curves is baked as the engine would (`bake`, `placed`) and laid as a track (`roll`, `lay`). What a built track cannot keep of
//! its curve is measured (`difference`).

mod bake;
mod class;
mod curve;
mod difference;
mod file;
mod lay;
mod node;
mod placed;
mod project;
mod roll;
mod text;
mod transform;
mod tree;
mod turn;
mod uid;

use std::rc::Rc;
use std::sync::Arc;

use trackbound::curve::MAX_POINTS;
use trackbound::glam::DAffine3;
use trackbound::scene::{Scene, TrackEntry};
use trackbound::track::Kind;

use super::{Import, MOST_CURVES, Origin};
use crate::Error;
use crate::source::Source;
use crate::store::Store;
pub(crate) use bake::{BAKE_INTERVAL, first_up, is_smooth_loop};
use curve::Curve3D;
pub(crate) use difference::{Original, differences_from_godot};
use file::{CurveValue, File};
use node::PathNode;
use placed::Placed;
use project::Project;

/// All the curves of a file are followed in no more than about this many steps, which bounds the time to read it.
const MOST_STEPS: usize = 2_000_000;

/// A curve that is to be a track.
struct Found {
    name: Option<String>,
    curve: Arc<Curve3D>,
    transform: DAffine3,
    /// Whether another scene brought it in.
    is_instanced: bool,
}

pub(super) fn read(source: &Arc<Source>, store: &mut Store, import: &mut Import) -> Result<(), Error> {
    let file = Rc::new(File::parse(source)?);
    let mut project = Project::around(&file, store);
    let mut paths = tree::paths(&file, &mut project, import)?;
    source.at_most(0, MOST_CURVES, "curves", paths.len())?;
    // The first track, and the first use of each name, go to the file's own curves.
    paths.sort_by_key(|path| path.is_instanced);
    let mut found = curves_of(&paths, &mut project, import)?;
    found.extend(curves_without_nodes(&file));
    import.paths = project.into_paths();

    let points: usize = found.iter().map(|found| found.curve.knots.len()).sum();
    source.at_most(0, MAX_POINTS, "points", points)?;
    let steps_per_span = MOST_STEPS / points.max(1);
    for Found { name, curve, transform, is_instanced } in found {
        // The newer engine opens the older one's files, and bakes them in its own way.
        let version = file.version.max(curve.version);
        add(import, name, Placed::new(curve, transform, version, steps_per_span), is_instanced)?;
    }
    if import.curves.is_empty() { Err(nothing_to_read(source, import)) } else { Ok(()) }
}

/// If anything was left out, that is the likely reason.
fn nothing_to_read(source: &Source, import: &Import) -> Error {
    const CAUSE: &str = "there is no Curve3D to read in this file, or in a scene that it instances";

    match import.warnings.first() {
        Some(warning) => Error { cause: format!("{CAUSE}; {}", warning.cause), ..warning.clone() },
        None => source.error_in_line(0, CAUSE),
    }
}

/// The curve of each of the `paths`.
///
/// Every file is asked for before any is refused, so that a store which fetches in rounds needs few of them.
fn curves_of(paths: &[PathNode], project: &mut Project, import: &mut Import) -> Result<Vec<Found>, Error> {
    let mut found = Vec::new();
    let mut refusal = None;
    for path in paths {
        let curve = match &path.curve {
            CurveValue::Inner(curve) => curve.clone(),
            CurveValue::Outer(link) => match project.open_curve(link, import) {
                Ok(curve) => curve,
                Err(cause) if !path.is_instanced && import.may_be_wanted(&path.name) => {
                    refusal.get_or_insert_with(|| link.place.error(cause));
                    continue;
                }
                Err(cause) => {
                    import.warn(|| link.place.error(format!("{:?} is left out: {cause}", path.name)));
                    continue;
                }
            },
        };
        if let Some(doubt) = path.doubt {
            import.warn(|| path.place.error(format!("{:?} may be out of place: {doubt}", path.name)));
        }
        let name = Some(path.name.to_string());
        found.push(Found { name, curve, transform: path.transform, is_instanced: path.is_instanced });
    }
    refusal.map_or(Ok(found), Err)
}

/// The curve that a resource is, and those that only a script or another resource holds.
fn curves_without_nodes(file: &File) -> impl Iterator<Item = Found> {
    let whole = file.curve.iter().map(|curve| (None, curve));
    let held = file.spare_curves.iter().map(|(id, curve)| (Some(id.clone()), curve));
    whole.chain(held).map(|(name, curve)| Found {
        name,
        curve: curve.clone(),
        transform: DAffine3::IDENTITY,
        is_instanced: false,
    })
}

fn add(import: &mut Import, name: Option<String>, placed: Placed, is_instanced: bool) -> Result<(), Error> {
    let place = placed.curve.place.clone();
    if let Some(count) = placed.curve.cut_to {
        import.warn(|| place.error(format!("`point_count` is {count}, so Godot drops the points after that many")));
    }
    let Some((entry, original)) = lay::track(placed) else {
        import.warn(|| place.error("this curve has under two points that are apart, and is left out"));
        return Ok(());
    };
    // A level may instance paths for cameras and patrols, and one that can be no track must not cost it the others.
    if is_instanced && let Err(error) = try_building(&entry) {
        import.warn(|| place.error(format!("this curve is left out: {}", error.cause())));
        return Ok(());
    }
    let mut origin = Origin::new(&place.source, place.start, Vec::new());
    origin.godot = Some(Arc::new(original));
    origin.is_instanced = is_instanced;
    import.add(name, entry, origin)
}

fn try_building(entry: &TrackEntry) -> Result<(), trackbound::Error> {
    let mut rail = entry.clone();
    rail.kind = Some(Kind::Rail);
    let mut scene = Scene::default();
    scene.track.push(rail);
    scene.build().map(drop)
}
