//! A road from a ribbon mesh: a strip of faces whose two long edges give a centre line, a width and a bank.
//!
//! The faces are welded into [sheets](sheet), a sheet's rim is parted into two [edges](edges), and those are joined by
//! [rungs](rungs), each of which is one point of the track.

mod curl;
mod edges;
mod rungs;
mod sheet;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use trackbound::glam::DVec3;
use trackbound::scene::{MeshPart, Point, Shape, TrackEntry};

use super::{Import, MeshFile, Origin, matches_pattern, up};
use crate::Error;
use crate::source::Source;
use sheet::Sheet;

/// The most triangles that are searched for ribbons in one file.
const MAX_TRIANGLES: usize = 2_000_000;
/// A mesh's vertices are rounded to `f32` or to a few decimals, which may move them by this many metres.
const ROUNDING: f64 = 0.001;
/// A part is the road if its material, mesh or node has one of these words in its name.
const ROAD_WORDS: [&str; 4] = ["road", "track", "asphalt", "tarmac"];
/// The advice for a mesh that is no ribbon.
const USE_A_PROP: &str =
    "to drive on its faces as they are, name the file in a scene's [[prop]] with `kind = \"mesh\"`";

/// The reason that some faces are no ribbon.
#[derive(Clone, Copy, Debug)]
enum Flaw {
    NoArea,
    /// More than two faces share the edge at this point.
    Branches(DVec3),
    /// Two faces touch at only this corner.
    Pinched(DVec3),
    OneSided,
    Solid,
    /// The sheet has more rims than a ribbon's two. The shortest is at this point.
    Holes(DVec3),
    NoEnds,
    /// The sheet has a third end at this point.
    Forks(DVec3),
    Short,
    /// The vertex at this point is far from the arc between the ribbon's edges.
    Uneven(DVec3),
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |at: DVec3| format!("({:.1}, {:.1}, {:.1})", at.x, at.y, at.z);
        match *self {
            Self::NoArea => write!(f, "its faces have no area"),
            Self::Branches(at) => write!(f, "more than two faces share the edge at {}", place(at)),
            Self::Pinched(at) => write!(f, "its faces touch at only a corner, at {}", place(at)),
            Self::OneSided => write!(f, "it joins its own underside, as a Möbius strip does"),
            Self::Solid => write!(f, "it is a closed solid, where a ribbon has no thickness"),
            Self::Holes(at) => write!(f, "it has a hole, or branches that join again, at {}", place(at)),
            Self::NoEnds => write!(f, "it is neither a ring nor a strip with two corners at each end"),
            Self::Forks(at) => write!(f, "it forks, and has a third end at {}", place(at)),
            Self::Short => write!(f, "it is less than twice as long as it is wide"),
            Self::Uneven(at) => write!(f, "it is neither flat nor evenly curved from edge to edge, at {}", place(at)),
        }
    }
}

/// What was found of one ribbon.
struct Ribbon {
    entry: TrackEntry,
    /// The furthest that a vertex is from the road's surface, in metres.
    misfit: f64,
}

/// The chosen parts of one node or object.
struct Object<'a> {
    name: Option<&'a str>,
    parts: Vec<&'a MeshPart>,
}

/// Reads each ribbon of a mesh `file` into `import`, as a track. Errors name the `source`.
pub(super) fn read(source: &Arc<Source>, file: &MeshFile, import: &mut Import) -> Result<(), Error> {
    let refusal = |cause: String| Error::of_file(&source.path, cause);
    let objects = choose(&file.parts, import.wanted.as_deref(), &source.stem()).map_err(refusal)?;
    let triangles: usize = objects.iter().flat_map(|object| &object.parts).map(|part| part.triangles.len()).sum();
    if triangles > MAX_TRIANGLES {
        let limit = format!("this is past the limit of {MAX_TRIANGLES} triangles in a road's mesh");
        return Err(refusal(format!("{limit}; choose the road with `--curve`, or {USE_A_PROP}")));
    }
    // The refusal of the largest sheet says most about a file with no ribbon.
    let mut worst = (0, "this mesh".to_owned(), Flaw::NoArea);
    let mut seen = HashSet::new();
    for object in &objects {
        let title = object.name.map_or("this mesh".to_owned(), |name| format!("the mesh {name:?}"));
        for sheet in Sheet::all_of(&object.parts) {
            // Blender 3 writes an extruded curve to OBJ twice.
            if !seen.insert(Vec::from_iter(sheet.positions.iter().map(|at| at.to_array().map(f64::to_bits)))) {
                continue;
            }
            match ribbon_of(&sheet) {
                Ok(ribbon) => add(source, object.name, ribbon, import)?,
                Err(flaw) => {
                    import.warn(|| refusal(format!("some faces of {title} are left out, as no ribbon: {flaw}")));
                    if sheet.triangles.len() > worst.0 {
                        worst = (sheet.triangles.len(), title.clone(), flaw);
                    }
                }
            }
        }
    }
    if import.curves.is_empty() {
        let (_, title, flaw) = worst;
        return Err(refusal(format!("{title} is no ribbon, so it makes no road: {flaw}; {USE_A_PROP}")));
    }
    import.is_chosen = true;
    Ok(())
}

/// Whether all of a mesh `file` is one ribbon of several faces along, and so is a road rather than a level.
pub(crate) fn is_one_ribbon(file: &MeshFile) -> bool {
    let parts: Vec<&MeshPart> = file.parts.iter().filter(|part| !part.triangles.is_empty()).collect();
    let [part] = parts.as_slice() else { return false };
    part.triangles.len() <= MAX_TRIANGLES
        && matches!(Sheet::all_of(&parts).as_slice(), [sheet] if ribbon_of(sheet).is_ok_and(|it| it.entry.points.len() > 2))
}

/// The objects to look for ribbons in: the `wanted` ones, or else those that are named as roads, or else all.
fn choose<'a>(parts: &'a [MeshPart], wanted: Option<&str>, stem: &str) -> Result<Vec<Object<'a>>, String> {
    let solid = || (0..parts.len()).filter(|&index| !parts[index].triangles.is_empty());
    // The parts of a node that has several materials have no name of their own.
    let owner = |index: usize| parts[index].parent.filter(|_| parts[index].name.is_none()).unwrap_or(index);
    let fits = |name: &str| wanted.map_or_else(|| is_road_name(name), |wanted| matches_pattern(wanted, name));
    let is_match = |&index: &usize| parts[index].names().chain(parts[owner(index)].names()).any(fits);
    let mut chosen: Vec<usize> = solid().filter(is_match).collect();
    if chosen.is_empty() {
        if let Some(wanted) = wanted.filter(|wanted| !matches_pattern(wanted, stem)) {
            return Err(trackbound::Error::unknown("mesh", wanted, parts.iter().flat_map(MeshPart::names)).to_string());
        }
        chosen = solid().collect();
    }
    let mut objects = BTreeMap::<usize, Vec<&MeshPart>>::new();
    for index in chosen {
        objects.entry(owner(index)).or_default().push(&parts[index]);
    }
    let object = |(owner, mut own): (usize, Vec<&'a MeshPart>)| {
        // The other materials of a road's object are its kerbs, verges and walls.
        let is_paved = |part: &&MeshPart| part.material.as_deref().is_some_and(is_road_name);
        if own.iter().any(is_paved) {
            own.retain(is_paved);
        }
        Object { name: parts[owner].name.as_deref(), parts: own }
    };
    Ok(objects.into_iter().map(object).collect())
}

fn is_road_name(name: &str) -> bool {
    name.split(|letter: char| !letter.is_alphabetic()).any(|word| ROAD_WORDS.contains(&word.to_lowercase().as_str()))
}

/// The road that a `sheet` is a ribbon of.
fn ribbon_of(sheet: &Sheet) -> Result<Ribbon, Flaw> {
    let edges = edges::Edges::of(sheet)?;
    let rungs = rungs::across(sheet, &edges)?;
    let (curls, misfit) = curl::fit(sheet, &rungs)?;
    let point = |(rung, curl): (&rungs::Rung, f64)| {
        let mut point = Point::at(rung.middle() - rung.up * curl::depth(rung, curl));
        point.up = Some(rung.up);
        point.width = Some(curl::arc_length(rung, curl));
        point.section = (curl != 0.0).then_some(Shape::Curl(curl.to_degrees()));
        point
    };
    let mut entry = TrackEntry::default();
    entry.points = rungs.iter().zip(curls).map(point).collect();
    entry.closed = Some(edges.closed);
    entry.noise = Some(ROUNDING);
    Ok(Ribbon { entry, misfit })
}

/// Adds a `ribbon` to `import`, with a warning of anything that its author may not have meant.
fn add(source: &Arc<Source>, name: Option<&str>, ribbon: Ribbon, import: &mut Import) -> Result<(), Error> {
    /// A vertex that is further than this from the road's surface is worth a warning, in metres.
    const NOTICEABLE: f64 = 0.05;
    /// A road is a wall if the sine of its up direction's height is everywhere less than this.
    const WALL_SINE: f64 = 0.2;

    let Ribbon { entry, misfit } = ribbon;
    let warning = |cause: &str| Error::of_file(&source.path, cause);
    if misfit > NOTICEABLE {
        import.warn(|| warning(&format!("the road is smooth across, and up to {misfit:.2} m from the ribbon's faces")));
    }
    let mut origin = Origin::new(source, 0, Vec::new());
    origin.up_axis_warning = up::z_up_warning(&entry.points).map(|cause| warning(&cause));
    let is_wall = entry.points.iter().filter_map(|point| point.up).all(|up| up.y.abs() < WALL_SINE);
    if is_wall && origin.up_axis_warning.is_none() {
        let cause = "the ribbon stands on its edge, as a curve that Blender extrudes does until it is tilted by 90°";
        origin.up_axis_warning = Some(warning(cause));
    }
    import.add(name.map(str::to_owned), entry, origin)
}
