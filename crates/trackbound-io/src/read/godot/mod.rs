//! Every `Curve3D` in a resource or a scene of Godot 3 or 4, where the engine would put it.
//!
//! A scene is parsed (`text`, `file`), and instantiated (`tree`, `node`) with the files that it links to (`project`).
//! Each of its curves is baked as the engine would (`bake`, `world_curve`) and converted to a track (`roll`,
//! `convert`). What a built track cannot keep of its curve is measured (`difference`).

mod bake;
mod class;
mod convert;
mod curve;
mod difference;
mod file;
mod live;
mod node;
mod project;
mod roll;
mod text;
mod transform;
mod tree;
mod uid;
mod world_curve;

use std::rc::Rc;
use std::sync::Arc;

use trackbound::curve::MAX_POINTS;
use trackbound::glam::DAffine3;
use trackbound::scene::{Scene, TrackEntry};
use trackbound::track::Kind;

use super::{Import, MAX_CURVES, Origin};
use crate::Error;
use crate::source::Source;
use crate::store::Store;
pub(crate) use bake::{BAKE_INTERVAL, first_up, is_smooth_loop};
use curve::Curve3D;
pub(crate) use difference::{GodotOriginal, differences_from_godot};
use file::{CurveValue, File};
pub use live::{GodotCurve, GodotPoint};
use node::PathNode;
use project::Project;
use world_curve::WorldCurve;

/// All the curves of a file are followed in no more than about this many steps, which bounds the time to read it.
const MAX_STEPS: usize = 2_000_000;

/// The message for a file that has no curve.
const NO_CURVE: &str = "there is no Curve3D to read in this file, or in a scene that it instances";

/// A curve that is to be a track.
struct FoundCurve {
    /// The name of the curve's node or resource, if it has one.
    name: Option<String>,
    /// The curve in its node's own space.
    curve: Arc<Curve3D>,
    /// The transform from the curve's own space to the world.
    transform: DAffine3,
    /// Whether another scene brought the curve in.
    is_instanced: bool,
}

/// Reads each curve of a Godot scene or resource into `import`. The files that it links to come from the `store`.
pub(super) fn read(source: &Arc<Source>, store: &mut Store, import: &mut Import) -> Result<(), Error> {
    let file = Rc::new(File::parse(source)?);
    let mut project = Project::around(&file, store);
    let mut paths = tree::paths(&file, &mut project, import)?;
    source.check_limit(0, MAX_CURVES, "curves", paths.len())?;
    // The first track, and the first use of each name, go to the file's own curves.
    paths.sort_by_key(|path| path.is_instanced);
    let mut found = curves_of(&paths, &mut project, import)?;
    found.extend(curves_without_nodes(&file));
    import.paths = project.into_paths();

    let points: usize = found.iter().map(|found| found.curve.knots.len()).sum();
    source.check_limit(0, MAX_POINTS, "points", points)?;
    let steps_per_span = MAX_STEPS / points.max(1);
    for FoundCurve { name, curve, transform, is_instanced } in found {
        // The newer engine opens the older one's files, and bakes them in its own way.
        let version = file.version.max(curve.version);
        add(import, name, WorldCurve::new(curve, transform, version, steps_per_span), is_instanced)?;
    }
    if import.curves.is_empty() { Err(import.nothing_to_read(source, NO_CURVE)) } else { Ok(()) }
}

/// Gets the curve of each of the `paths`, from the file that holds it.
///
/// Every file is asked for before any is refused, so that a store which fetches in rounds needs few of them.
fn curves_of(paths: &[PathNode], project: &mut Project, import: &mut Import) -> Result<Vec<FoundCurve>, Error> {
    let mut found = Vec::new();
    let mut refusal = None;
    for path in paths {
        let curve = match &path.curve {
            CurveValue::Internal(curve) => curve.clone(),
            CurveValue::External(link) => match project.open_curve(link, import) {
                Ok(curve) => curve,
                Err(cause) if !path.is_instanced && import.may_be_wanted(&path.name) => {
                    refusal.get_or_insert_with(|| link.location.error(cause));
                    continue;
                }
                Err(cause) => {
                    import.warn(|| link.location.error(format!("{:?} is left out: {cause}", path.name)));
                    continue;
                }
            },
        };
        if let Some(doubt) = path.doubt {
            import.warn(|| path.location.error(format!("{:?} may be out of place: {doubt}", path.name)));
        }
        let name = Some(path.name.to_string());
        found.push(FoundCurve { name, curve, transform: path.transform, is_instanced: path.is_instanced });
    }
    match refusal {
        Some(error) => Err(error),
        None => Ok(found),
    }
}

/// Lists the curves of a `file` that no node has: the curve that a resource is, and those that only a script or another
/// resource holds.
fn curves_without_nodes(file: &File) -> impl Iterator<Item = FoundCurve> {
    let at_origin = |name: Option<String>, curve: &Arc<Curve3D>| FoundCurve {
        name,
        curve: curve.clone(),
        transform: DAffine3::IDENTITY,
        is_instanced: false,
    };
    let whole = file.curve.iter().map(move |curve| at_origin(None, curve));
    let held = file.spare_curves.iter().map(move |(id, curve)| at_origin(Some(id.clone()), curve));
    whole.chain(held)
}

/// Converts a curve to a track and adds it to `import`, or warns that it is left out.
fn add(import: &mut Import, name: Option<String>, world_curve: WorldCurve, is_instanced: bool) -> Result<(), Error> {
    let location = world_curve.curve.location.clone();
    if let Some(count) = world_curve.curve.cut_to {
        import.warn(|| location.error(format!("`point_count` is {count}, so Godot drops the points after that many")));
    }
    let Some(convert::Converted { entry, original, .. }) = convert::track(world_curve) else {
        import.warn(|| location.error("this curve has under two points that are apart, and is left out"));
        return Ok(());
    };
    // A level may instance paths for cameras and patrols, and one that can be no track must not cost it the others.
    if is_instanced && let Err(error) = try_building(&entry) {
        import.warn(|| location.error(format!("this curve is left out: {}", error.cause())));
        return Ok(());
    }
    let mut origin = Origin::new(&location.source, location.start, Vec::new());
    origin.godot = Some(Arc::new(original));
    origin.is_instanced = is_instanced;
    import.add(name, entry, origin)
}

/// Checks that an `entry` can be built, as a rail.
fn try_building(entry: &TrackEntry) -> Result<(), trackbound::Error> {
    let mut rail = entry.clone();
    rail.kind = Some(Kind::Rail);
    let mut scene = Scene::default();
    scene.track.push(rail);
    scene.build().map(drop)
}
