//! What each kind of export has no place for.

use trackbound::GRAVITY;
use trackbound::coaster::Comfort;
use trackbound::race::Rules;
use trackbound::scene::{LevelSurface, Movement, Prop, Solid, Stage};
use trackbound::track::{Kind, Rail, Section, Side, Track};

use super::{Animation, Format};

/// A track is looked at in this many steps, and at the ends of each of its pieces.
const STEPS: u32 = 1000;
/// A track whose right side rises by more than this sine has a roll.
const LEAST_ROLL: f64 = 1e-3;
/// Barriers that are this near the usual height are the usual ones, in metres.
const SAME_HEIGHT: f64 = 1e-6;

/// Something that a stage may have: what it is called, whether this stage has it, and whether the export keeps it.
struct Part {
    name: &'static str,
    is_present: bool,
    is_kept: bool,
}

/// The names of the `parts` that are present and not kept.
fn omitted(parts: impl IntoIterator<Item = Part>) -> Vec<&'static str> {
    parts.into_iter().filter(|part| part.is_present && !part.is_kept).map(|part| part.name).collect()
}

/// Whether something `holds` of any of the `tracks`, at any distance.
fn anywhere(tracks: &[Track], holds: impl Fn(&Track, f64) -> bool) -> bool {
    tracks.iter().any(|track| {
        let steps = (0..=STEPS).map(|step| track.length() * f64::from(step) / f64::from(STEPS));
        let ends = track.pieces().iter().map(|piece| piece.to);
        steps.chain(ends).any(|distance| holds(track, distance))
    })
}

/// Whether a road has a barrier anywhere whose height `fits`.
fn has_barrier(tracks: &[Track], fits: impl Fn(f64) -> bool) -> bool {
    anywhere(tracks, |track, distance| {
        track.kind() == Kind::Road && Side::BOTH.iter().any(|&side| fits(track.barrier(distance, side)))
    })
}

/// Whether a `prop`, or any surface of its level, has a grip, a rolling drag or a magnet of its own.
fn has_own_feel(prop: &Prop) -> bool {
    let is_given = |surface: &LevelSurface| surface.grip.or(surface.rolling_drag).is_some() || surface.magnet.is_some();
    let has_surface = matches!(&prop.solid, Solid::Mesh(level) if level.surfaces().iter().any(is_given));
    prop.grip != 1.0 || prop.rolling_drag != 0.0 || prop.magnet || has_surface
}

/// The parts that are about how tracks behave, and not about how they look. No export has them.
fn behaviour(stage: &Stage, tracks: &[Track]) -> [Part; 3] {
    let part = |name, is_present| Part { name, is_present, is_kept: false };
    [
        part("zones", tracks.iter().any(|track| !track.zones().is_empty())),
        part("ride sections", !stage.sections.is_empty()),
        part("the race", stage.rules != Rules::default()),
    ]
}

impl Format {
    /// The name of everything in a `stage` that a file of some of its `tracks` would leave out.
    pub fn omissions(self, stage: &Stage, tracks: &[Track]) -> Vec<&'static str> {
        let is_mesh = self == Self::Gltf;
        let is_for_coasters = matches!(self, Self::NoLimitsTable | Self::NoLimitsElement);
        let read_as = if is_for_coasters { Kind::Coaster } else { Kind::Road };
        let usual_height = Section::default().left_barrier;
        let is_unusual = |height: f64| height > 0.0 && (height - usual_height).abs() > SAME_HEIGHT;
        let has_roll = |track: &Track, distance| track.frame(distance).right.y.abs() > LEAST_ROLL;
        let has_own_rail = |track: &Track| track.rail().is_some_and(|rail| *rail != Rail::default());
        let any_track = |has: &dyn Fn(&Track) -> bool| tracks.iter().any(has);
        let has_strips = any_track(&|track| !track.strips().is_empty());
        let any_prop = |has: &dyn Fn(&Prop) -> bool| is_mesh && stage.props.iter().any(has);
        let part = |name, is_present, is_kept| Part { name, is_present, is_kept };
        let of_tracks = [
            part("roll", anywhere(tracks, has_roll), self != Self::Obj),
            part("widths", any_track(&|track| track.kind().is_driven()), is_mesh || self == Self::Table),
            part("the kind of track, which --kind gives back", any_track(&|track| track.kind() != read_as), is_mesh),
            part("pipes", anywhere(tracks, |track, distance| track.section(distance).curl != 0.0), is_mesh),
            part("kerbs, verges and run-off", has_strips, is_mesh),
            part("the grip of kerbs, verges and run-off", has_strips && is_mesh, false),
            part("open edges", has_barrier(tracks, |height| height == 0.0), is_mesh),
            part("the heights of barriers", has_barrier(tracks, is_unusual), is_mesh),
            part("the heartline's height", any_track(&|track| track.heartline().height != 0.0), is_mesh),
            part("the magnet", any_track(&Track::is_magnetic), false),
            part("the settings of rails", any_track(&has_own_rail), false),
            part("the names of places", any_track(&|track| track.names().next().is_some()), false),
            part("junctions", !stage.tracks.junctions().is_empty(), false),
        ];
        let of_scene = [
            part("props", !stage.props.is_empty(), is_mesh),
            part("how props move", any_prop(&|prop| prop.movement != Movement::Fixed || prop.is_shifting()), false),
            part("the grip and the magnets of props", any_prop(&has_own_feel), false),
            part("vehicles", !stage.entrants.is_empty() || !stage.trains.is_empty(), false),
            part("gravity", stage.gravity != GRAVITY, false),
            part("comfort limits", stage.comfort != Comfort::standard(), false),
        ];
        omitted(of_tracks.into_iter().chain(behaviour(stage, tracks)).chain(of_scene))
    }
}

impl Animation {
    /// The name of everything that could be seen in a run of a `stage`, and that its animation does not show.
    pub fn omissions(stage: &Stage) -> Vec<&'static str> {
        let waves = Part {
            name: "the movement of waves",
            is_present: stage.props.iter().any(Prop::is_shifting),
            is_kept: false,
        };
        omitted(behaviour(stage, stage.tracks.tracks()).into_iter().chain([waves]))
    }
}
