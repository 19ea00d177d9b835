//! These roads have simple shapes, so that a test can work out by formula what a vehicle should do on them.
//!
//! The conformance scenes run on them, and a host's own tests may too. Lengths are in metres, +Y is up and −Z is forward.
//! Each function panics if its arguments make no valid track, as a radius of 0 does.
//!
//! ```
//! use trackbound::track::Section;
//! use trackbound_conformance::roads;
//!
//! let ring = roads::ring(50.0, Section::flat(12.0));
//! assert!((ring.length() - std::f64::consts::TAU * 50.0).abs() < 1e-3);
//! ```

use std::f64::consts::TAU;

use trackbound::curve::{Curve, Sample, Spline};
use trackbound::glam::{DVec3, Vec3, dvec3};
use trackbound::layout::{Layout, Piece, Site};
use trackbound::scene::{Level, Prop, Solid};
use trackbound::track::{Mark, Mesh, Section, Track, Zone};

/// This curve is an exact circle about the origin.
struct Circle {
    /// The circle starts at this point.
    start: DVec3,
    /// The circle reaches this point after a quarter of a turn.
    quarter: DVec3,
}

impl Curve for Circle {
    fn spans(&self) -> usize {
        4
    }

    fn is_closed(&self) -> bool {
        true
    }

    fn sample(&self, span: usize, t: f64) -> Sample {
        let (sin, cos) = (TAU / 4.0 * (span as f64 + t)).sin_cos();
        let position = self.start * cos + self.quarter * sin;
        let derivative = (self.quarter * cos - self.start * sin) * (TAU / 4.0);
        Sample::new(position, derivative)
    }
}

/// Builds a straight road from the point `-reach` to the point `reach`, which is magnetic if `magnet` is true.
pub fn line(reach: DVec3, section: Section, magnet: bool) -> Track {
    let curve = Spline::new(&[-reach, reach], false).unwrap();
    Track::builder(&curve).with_section(section).with_magnet(magnet).build().unwrap()
}

/// Builds a flat road 2 km square that falls towards −Z at an angle of `degrees`. The origin is 1,000 m along it.
pub fn slope(degrees: f64) -> Track {
    let (sin, cos) = degrees.to_radians().sin_cos();
    line(dvec3(0.0, -sin, -cos) * 1000.0, Section::flat(2000.0), false)
}

/// Builds a level road 2 km square that runs towards −Z. The origin is 1,000 m along it.
pub fn field() -> Track {
    slope(0.0)
}

/// Builds a level road with barriers, 12 m wide and 2 km long, that runs towards −Z. The origin is 1,000 m along it.
pub fn street() -> Track {
    line(DVec3::NEG_Z * 1000.0, Section::default(), false)
}

/// Builds a level circle of `radius` metres about the origin, which starts on the −X axis and turns right.
pub fn ring(radius: f64, section: Section) -> Track {
    let circle = Circle { start: DVec3::NEG_X * radius, quarter: DVec3::NEG_Z * radius };
    Track::builder(&circle).with_section(section).build().unwrap()
}

/// Builds a vertical loop of `radius` metres about the X axis, which starts at its top and heads towards −Z.
///
/// The road faces away from the centre if `outside` is true, and is magnetic if `magnet` is true.
pub fn hoop(radius: f64, outside: bool, section: Section, magnet: bool) -> Track {
    let circle = Circle { start: DVec3::Y * radius, quarter: DVec3::NEG_Z * radius };
    let up = Mark::at(0.0).with_up(if outside { DVec3::Y } else { DVec3::NEG_Y });
    Track::builder(&circle).with_section(section).with_marks([up]).with_magnet(magnet).build().unwrap()
}

/// Builds a level figure of eight, 400 m by 140 m, which crosses itself at the origin with no bridge.
pub fn eight() -> Track {
    let point = |index: u8| {
        let angle = TAU * f64::from(index) / 32.0;
        dvec3(200.0 * angle.cos(), 0.0, 70.0 * (2.0 * angle).sin())
    };
    let points: Vec<_> = (0..32).map(point).collect();
    let curve = Spline::new(&points, true).unwrap();
    Track::builder(&curve).build().unwrap()
}

/// Builds a level road with barriers and these `zones`, 12 m wide and 2 km long, from the origin towards −Z.
pub fn zoned(zones: impl IntoIterator<Item = Zone>) -> Track {
    let curve = Spline::new(&[DVec3::ZERO, DVec3::NEG_Z * 2000.0], false).unwrap();
    Track::builder(&curve).with_zones(zones).build().unwrap()
}

/// Builds a magnetic road with this `section`, by laying `pieces` end to end.
pub fn magnetic(section: Section, pieces: &[Piece]) -> Track {
    let site = Site::default().with_section(section);
    Layout::on(site, pieces).unwrap().builder().with_magnet(true).build().unwrap()
}

/// Builds a straight magnetic road, 20 m wide and 4 km long, that rolls through a whole turn in each 100 m.
///
/// It runs towards −Z, and the origin is 2,000 m along it.
pub fn corkscrew() -> Track {
    let curve = Spline::new(&[DVec3::Z * 2000.0, DVec3::NEG_Z * 2000.0], false).unwrap();
    let marks = [Mark::at(0.0).with_bank(0.0), Mark::at(1.0).with_bank(40.0 * TAU)];
    Track::builder(&curve).with_section(Section::flat(20.0)).with_marks(marks).with_magnet(true).build().unwrap()
}

/// Builds a mesh of so many `rows` and `columns` of quads, whose corners are `at` a row and a column.
pub fn grid_mesh(rows: usize, columns: usize, at: impl Fn(usize, usize) -> Vec3) -> Mesh {
    let corners = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)));
    let index = |row: usize, column: usize| (row * (columns + 1) + column) as u32;
    let quad = |(row, column): (usize, usize)| {
        let near = index(row, column);
        let far = index(row + 1, column);
        [[near, near + 1, far], [near + 1, far + 1, far]]
    };
    let triangles = corners.clone().filter(|&(row, column)| row < rows && column < columns).flat_map(quad).collect();
    Mesh::new(corners.map(|(row, column)| at(row, column).to_array()).collect(), triangles)
}

/// Builds a fixed prop of a `mesh`, where its numbers say.
pub fn mesh_prop(mesh: &Mesh) -> Prop {
    Prop::new(Solid::Mesh(Level::from_mesh(mesh).unwrap().into()), Vec3::ZERO)
}
