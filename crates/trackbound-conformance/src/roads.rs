//! Roads whose shapes have closed forms.

use std::f64::consts::TAU;

use trackbound::curve::{Curve, Sample, Spline};
use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Mark, Section, Track, Zone};

/// A circle about the origin, from `start` towards `quarter`.
struct Circle {
    start: DVec3,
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
        Sample::new(self.start * cos + self.quarter * sin, (self.quarter * cos - self.start * sin) * (TAU / 4.0))
    }
}

/// A straight from `-reach` to `reach`.
pub fn line(reach: DVec3, section: Section, magnet: bool) -> Track {
    let curve = Spline::new(&[-reach, reach], false).unwrap();
    Track::builder(&curve).with_section(section).with_magnet(magnet).build().unwrap()
}

/// A field 2 km square that falls towards −Z by `degrees`. The origin is 1,000 m along it.
pub fn slope(degrees: f64) -> Track {
    let (sin, cos) = degrees.to_radians().sin_cos();
    line(dvec3(0.0, -sin, -cos) * 1000.0, Section::flat(2000.0), false)
}

/// The same, level.
pub fn field() -> Track {
    slope(0.0)
}

/// A level road 12 m wide with barriers, towards −Z. The origin is 1,000 m along it.
pub fn street() -> Track {
    line(DVec3::NEG_Z * 1000.0, Section::default(), false)
}

/// A level circle that turns right.
pub fn ring(radius: f64, section: Section) -> Track {
    let circle = Circle { start: DVec3::NEG_X * radius, quarter: DVec3::NEG_Z * radius };
    Track::builder(&circle).with_section(section).build().unwrap()
}

/// An upright circle that starts at its top, with the road on its outside or its inside.
pub fn hoop(radius: f64, outside: bool, section: Section, magnet: bool) -> Track {
    let circle = Circle { start: DVec3::Y * radius, quarter: DVec3::NEG_Z * radius };
    let up = Mark::at(0.0).with_up(if outside { DVec3::Y } else { DVec3::NEG_Y });
    Track::builder(&circle).with_section(section).with_marks([up]).with_magnet(magnet).build().unwrap()
}

/// A level figure of eight, which crosses itself on the flat.
pub fn eight() -> Track {
    let point = |i: u8| {
        let angle = TAU * f64::from(i) / 32.0;
        dvec3(200.0 * angle.cos(), 0.0, 70.0 * (2.0 * angle).sin())
    };
    Track::builder(&Spline::new(&(0..32).map(point).collect::<Vec<_>>(), true).unwrap()).build().unwrap()
}

/// A level road 12 m wide with barriers, from the origin towards −Z.
pub fn zoned(zones: impl IntoIterator<Item = Zone>) -> Track {
    let curve = Spline::new(&[DVec3::ZERO, DVec3::NEG_Z * 2000.0], false).unwrap();
    Track::builder(&curve).with_zones(zones).build().unwrap()
}

/// Pieces on a magnetic road with no barriers.
pub fn magnetic(section: Section, pieces: &[trackbound::layout::Piece]) -> Track {
    let site = trackbound::layout::Site::default().with_section(section);
    trackbound::layout::Layout::on(site, pieces).unwrap().builder().with_magnet(true).build().unwrap()
}

/// A straight magnetic road through the origin that makes one turn in each 100 m, for 4 km.
pub fn corkscrew() -> Track {
    let curve = Spline::new(&[DVec3::Z * 2000.0, DVec3::NEG_Z * 2000.0], false).unwrap();
    let marks = [Mark::at(0.0).with_bank(0.0), Mark::at(1.0).with_bank(40.0 * TAU)];
    Track::builder(&curve).with_section(Section::flat(20.0)).with_marks(marks).with_magnet(true).build().unwrap()
}
