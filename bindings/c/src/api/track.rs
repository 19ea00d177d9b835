//! Tracks and their queries

use trackbound::curve;
use trackbound::glam::DVec3;
use trackbound::scene::{self, Barriers, TrackEntry};
use trackbound::track::{self, Kind};
use trackbound_io::{OrientedKnot, points_of_knots};

use super::math::{NONE, Place, Quat, TrackId, Vec3};
use super::scene::Scene;
use crate::boundary::*;
use crate::{keys, tags};

/// What a track is for.
#[apply(choice)]
pub enum TrackKind {
    /// A road, which cars drive on.
    Road,
    /// A rail, which riders grind.
    Rail,
    /// A roller coaster's track, which trains run on.
    Coaster,
    /// A line and a width with nothing to stand on. It gives laps, starts and the automatic driver to a game's own level.
    Guide,
}

/// One point of a track. If any point has a handle, the line is made of Bezier spans. Otherwise it is a smooth spline.
#[apply(flat)]
pub struct Point {
    /// The point's position, in metres.
    pub position: Vec3,
    /// The handle back along the line, from the point.
    pub handle_in: Vec3,
    /// The handle on along the line, from the point.
    pub handle_out: Vec3,
    /// Which way is up before the bank. With zero, the track works that out.
    pub up: Vec3,
    /// The bank, in radians. Positive lowers the right edge.
    pub bank: f32,
    /// The width from edge to edge, in metres. With 0 it is the track's.
    pub width: f32,
    pub reserved: Reserved<6>,
}

/// One knot of a Bezier spline that rolls evenly from each knot's up to the next, as those of Unity do.
#[apply(flat)]
pub struct Knot {
    /// The knot's position, in metres.
    pub position: Vec3,
    /// The handle back along the line, from the knot.
    pub handle_in: Vec3,
    /// The handle on along the line, from the knot.
    pub handle_out: Vec3,
    /// Which way is up at the knot.
    pub up: Vec3,
}

/// Describes a track. A field that is zero leaves the default, or what the `keys` say.
#[apply(flat)]
pub struct TrackDef {
    /// The name that other tracks and reports call the track by.
    pub name: Text,
    /// The points that the line goes through.
    pub points: List<Point>,
    /// The knots that the line goes through, in place of points.
    pub knots: List<Knot>,
    /// Any other keys of a scene's `[[track]]`, as TOML: its `zones`, `strips`, `ride` or `pieces`, say.
    pub keys: Text,
    /// What the track is for.
    pub kind: Choice<TrackKind>,
    /// The width from edge to edge, in metres. By default it is 12.
    pub width: f32,
    /// Whether the track is a circuit. By default it is if its ends meet.
    pub is_closed: Flag,
    /// Whether down is into the road.
    pub is_magnetic: Flag,
    /// Whether the road has no barriers.
    pub has_no_barriers: Flag,
    pub reserved: Reserved<9>,
}

/// What a track is like as a whole.
#[apply(flat)]
pub struct TrackInfo {
    /// The length of the centre line, in metres.
    pub length: f64,
    /// What the track is for.
    pub kind: Choice<TrackKind>,
    /// How many zones the track has.
    pub zone_count: u32,
    /// Whether the track is a circuit.
    pub is_closed: Flag,
    /// Whether down is into the road.
    pub is_magnetic: Flag,
    pub reserved: Reserved<7>,
}

/// A point on a track's surface with its axes, in world space.
#[apply(flat)]
pub struct Frame {
    /// The position, in metres.
    pub position: Vec3,
    /// The rotation that turns a model's nose along the track, and its roof away from the surface.
    pub rotation: Quat,
    /// The unit vector along the track.
    pub forward: Vec3,
    /// The unit vector away from the surface.
    pub up: Vec3,
    /// The centre line's curvature there: a vector towards the middle of the bend, of length 1/radius, in 1/m.
    pub curvature: Vec3,
    /// The distance from the centre line to the left edge, in metres.
    pub left_edge: f32,
    /// The distance from the centre line to the right edge, in metres.
    pub right_edge: f32,
    pub reserved: Reserved<6>,
}

/// The nearest place on any track to a point.
#[apply(flat)]
pub struct Nearest {
    /// The point's place. Its offset may be past an edge.
    pub place: Place,
    /// The nearest point of the surface, in metres.
    pub position: Vec3,
    /// The track, or -1 if none is within reach.
    pub track: TrackId,
    pub reserved: Reserved<6>,
}

/// A patch of a track that differs from the rest.
#[apply(flat)]
pub struct Zone {
    /// The zone's tag, or null. The text lasts as long as the library.
    pub tag: LastingText,
    pub reserved: Reserved<10>,
}

/// Each of the interface's kinds of track, with the core's.
const KINDS: [(TrackKind, Kind); 4] = [
    (TrackKind::Road, Kind::Road),
    (TrackKind::Rail, Kind::Rail),
    (TrackKind::Coaster, Kind::Coaster),
    (TrackKind::Guide, Kind::Guide),
];

/// A `value` that is not the zero which stands for the default.
fn given<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

impl TrackDef {
    pub fn to_entry(self) -> Outcome<TrackEntry> {
        let mut entry: TrackEntry = keys::read("keys", self.keys.get())?;
        if entry.file.is_some() {
            return Err(Failure::invalid("a file can be named only by a scene's text").within("keys"));
        }
        entry.name = self.name.get().map(str::to_owned).or(entry.name);
        entry.kind = KINDS[1..].iter().find(|(own, _)| *own == self.kind.get()).map(|&(_, kind)| kind).or(entry.kind);
        entry.width = given(self.width.into()).or(entry.width);
        entry.closed = given(self.is_closed.get()).or(entry.closed);
        entry.magnet |= self.is_magnetic.get();
        entry.barriers = self.has_no_barriers.get().then_some(Barriers::Standing(false)).or(entry.barriers);
        match (self.points.get(), self.knots.get()) {
            ([], []) => {}
            (points, []) => entry.points = convert_points(points),
            ([], knots) => entry.points = convert_knots(knots, entry.closed == Some(true))?,
            _ => return Err(Failure::invalid("give points or knots, and not both")),
        }
        Ok(entry)
    }
}

fn convert_points(points: &[Point]) -> Vec<scene::Point> {
    let has_handles = points.iter().any(|point| [point.handle_in.wide(), point.handle_out.wide()] != [DVec3::ZERO; 2]);
    let convert = |own: &Point| {
        let mut point = scene::Point::at(own.position.wide());
        point.handle_in = has_handles.then_some(own.handle_in.wide());
        point.handle_out = has_handles.then_some(own.handle_out.wide());
        point.up = given(own.up.wide());
        point.bank = given(f64::from(own.bank).to_degrees());
        point.width = given(own.width.into());
        point
    };
    points.iter().map(convert).collect()
}

fn convert_knots(knots: &[Knot], is_closed: bool) -> Outcome<Vec<scene::Point>> {
    let convert = |knot: &Knot| OrientedKnot {
        knot: curve::Knot::new(knot.position.wide(), knot.handle_in.wide(), knot.handle_out.wide()),
        up: knot.up.wide().normalize_or(DVec3::Y),
    };
    let points = points_of_knots(&knots.iter().map(convert).collect::<Vec<_>>(), is_closed);
    points.ok_or_else(|| Failure::invalid("give at least two that are apart").within("knots"))
}

impl Frame {
    fn at(track: &track::Track, place: track::Place) -> Self {
        let surface = track.surface(place);
        let section = track.section(place.distance);
        Self {
            position: surface.position.into(),
            rotation: surface.rotation().as_quat().into(),
            forward: surface.forward.into(),
            up: surface.up.into(),
            curvature: track.curvature(place.distance).into(),
            left_edge: section.left as f32,
            right_edge: section.right as f32,
            ..Flat::ZERO
        }
    }
}

/// Gives how many tracks the scene has. Their ids count from 0.
#[apply(export)]
fn tb_scene_get_track_count(scene: Handle<Scene>, tracks: Out<i32>) -> Outcome {
    tracks.write(scene.stage.tracks.tracks().len() as i32)
}

/// Finds the first track that has this `name`.
#[apply(export)]
fn tb_scene_find_track(scene: Handle<Scene>, name: &str, track: Out<TrackId>) -> Outcome {
    let tracks = &scene.stage.tracks;
    let unknown = || trackbound::Error::unknown("track", name, tracks.tracks().iter().map(track::Track::name));
    track.write(tracks.find(name).ok_or_else(unknown)?.0 as TrackId)
}

/// Finds the nearest place on any track that is within `reach` metres of a `point`.
#[apply(export)]
fn tb_scene_find_nearest(scene: Handle<Scene>, point: Vec3, reach: f64, nearest: Out<Nearest>) -> Outcome {
    nearest.write(match scene.stage.tracks.nearest(point.wide(), reach) {
        Some((track, found)) => Nearest {
            place: found.place.into(),
            position: found.surface.position.into(),
            track: track.0 as TrackId,
            ..Flat::ZERO
        },
        None => Nearest { track: NONE, ..Flat::ZERO },
    })
}

/// Gives the track's name.
#[apply(export)]
fn tb_track_get_name(scene: Handle<Scene>, track: TrackId, name: Buffer<Character>) -> Outcome {
    name.write_text(scene.track(track)?.name())
}

/// Gives what the track is like as a whole.
#[apply(export)]
fn tb_track_get_info(scene: Handle<Scene>, track: TrackId, info: Out<TrackInfo>) -> Outcome {
    let track = scene.track(track)?;
    let kind = KINDS.iter().find(|(_, kind)| *kind == track.kind()).map_or(TrackKind::Road, |&(own, _)| own);
    info.write(TrackInfo {
        length: track.length(),
        kind: kind.into(),
        zone_count: track.zones().len() as u32,
        is_closed: track.is_closed().into(),
        is_magnetic: track.is_magnetic().into(),
        ..Flat::ZERO
    })
}

/// Gives the track's zones, in the order that events count them in.
#[apply(export)]
fn tb_track_get_zones(scene: Handle<Scene>, track: TrackId, zones: Buffer<Zone>) -> Outcome {
    let convert = |zone: &track::Zone| Zone { tag: tags::text_of(zone.tag.as_deref()), ..Flat::ZERO };
    zones.fill(scene.track(track)?.zones().iter().map(convert))
}

/// Gives the frame at a `place`. A distance wraps round a circuit, and otherwise stops at the ends.
#[apply(export)]
fn tb_track_get_surface(scene: Handle<Scene>, track: TrackId, place: &Place, frame: Out<Frame>) -> Outcome {
    frame.write(Frame::at(scene.track(track)?, place.get()))
}

/// Gives the frame at each of some `places`.
#[apply(export)]
fn tb_track_get_surfaces(scene: Handle<Scene>, track: TrackId, places: &[Place], frames: Buffer<Frame>) -> Outcome {
    let track = scene.track(track)?;
    frames.fill(places.iter().map(|place| Frame::at(track, place.get())))
}

/// Finds the distance of an `anchor` along the track, in metres. An anchor is text such as "hairpin + 20" or "end - 50".
#[apply(export)]
fn tb_track_locate(scene: Handle<Scene>, track: TrackId, anchor: &str, distance: Out<f64>) -> Outcome {
    distance.write(scene.track(track)?.locate(anchor)?)
}
