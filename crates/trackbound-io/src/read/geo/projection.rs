//! From latitude and longitude on the WGS 84 ellipsoid to metres on a flat map.

use trackbound::glam::{DVec3, dvec3};

/// The radius of the equator, in metres.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
/// How much shorter the polar radius is, as a share of the equator's.
const FLATTENING: f64 = 1.0 / 298.257_223_563;
/// The square of the ellipsoid's eccentricity.
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);
/// No altitude may be further than this from the sea, in metres.
const MAX_ALTITUDE: f64 = 100_000.0;

/// A position as whole numbers, which are equal for two ways that share it.
pub(super) type Node = [i64; 2];

/// A place on the globe.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    /// The degrees north of the equator.
    pub latitude: f64,
    /// The degrees east of Greenwich.
    pub longitude: f64,
    /// The height above the sea, in metres, if the file gives it.
    pub altitude: Option<f64>,
}

impl Position {
    /// A position, or the reason that these numbers are none.
    pub fn new(latitude: f64, longitude: f64, altitude: Option<f64>) -> Result<Self, String> {
        // A line that crosses the antimeridian is often written with longitudes past 180°.
        if !(-360.0..=360.0).contains(&longitude) {
            return Err(format!("{longitude} is no longitude; export the line in degrees, as WGS 84 (EPSG:4326)"));
        }
        if !(-90.0..=90.0).contains(&latitude) {
            return Err(format!("{latitude} is no latitude, which is from -90 to 90; the two may be swapped"));
        }
        match altitude {
            Some(metres) if !(-MAX_ALTITUDE..=MAX_ALTITUDE).contains(&metres) => {
                Err(format!("{metres} is no altitude in metres"))
            }
            _ => Ok(Self { latitude, longitude, altitude }),
        }
    }

    /// The position to about a centimetre, which is as finely as OpenStreetMap keeps it.
    pub fn node(self) -> Node {
        const STEPS_PER_DEGREE: i64 = 10_000_000;

        let steps = |degrees: f64| (degrees * STEPS_PER_DEGREE as f64).round() as i64;
        [steps(self.latitude), steps(self.longitude).rem_euclid(360 * STEPS_PER_DEGREE)]
    }

    /// The straight distance to an `other` position, at the level of the sea, in metres.
    pub fn distance(self, other: Self) -> f64 {
        self.earth_centred().distance(other.earth_centred())
    }

    /// The unit normal of the ellipsoid, in axes whose Z is the north pole.
    fn up(self) -> DVec3 {
        let (sin_latitude, cos_latitude) = libm::sincos(self.latitude.to_radians());
        let (sin_longitude, cos_longitude) = libm::sincos(self.longitude.to_radians());
        dvec3(cos_latitude * cos_longitude, cos_latitude * sin_longitude, sin_latitude)
    }

    /// The point of the ellipsoid, in metres from the Earth's centre and in the same axes.
    fn earth_centred(self) -> DVec3 {
        let up = self.up();
        let normal_radius = EQUATORIAL_RADIUS / (1.0 - ECCENTRICITY_SQUARED * up.z * up.z).sqrt();
        up * dvec3(1.0, 1.0, 1.0 - ECCENTRICITY_SQUARED) * normal_radius
    }
}

/// An azimuthal equidistant map: each position has its true bearing and distance from the origin.
///
/// East is +X, north is −Z, and the sea is level. At a distance d from the origin, lengths across that bearing are too
/// great by d²/6R²: 0.4 mm in a kilometre at 10 km. It works in three dimensions, so the poles and the antimeridian are
/// like anywhere else.
pub(super) struct LocalMap {
    origin: DVec3,
    east: DVec3,
    north: DVec3,
    up: DVec3,
    /// The altitude that is a height of 0, in metres.
    floor: f64,
}

impl LocalMap {
    pub fn new(origin: Position, floor: f64) -> Self {
        let (sin, cos) = libm::sincos(origin.longitude.to_radians());
        let east = dvec3(-sin, cos, 0.0);
        let up = origin.up();
        Self { origin: origin.earth_centred(), east, north: up.cross(east), up, floor }
    }

    /// The points of a line. A position with no altitude takes one from those on either side of it.
    pub fn project_line(&self, positions: &[Position]) -> Vec<DVec3> {
        let mut points: Vec<DVec3> = positions.iter().map(|&position| self.project(position)).collect();
        let along = super::tidy::distances(&points);
        let height = |index: usize| Some((along[index], positions[index].altitude? - self.floor));
        let known: Vec<(f64, f64)> = (0..points.len()).filter_map(height).collect();
        for (index, point) in points.iter_mut().enumerate().filter(|_| !known.is_empty()) {
            let next = known.partition_point(|&(at, _)| at < along[index]);
            let (from, before) = known[next.saturating_sub(1)];
            let (to, after) = known[next.min(known.len() - 1)];
            let share = if to > from { (along[index] - from) / (to - from) } else { 0.0 };
            point.y = before + (after - before) * share;
        }
        points
    }

    /// The point of a `position`, at a height of 0.
    fn project(&self, position: Position) -> DVec3 {
        let chord = position.earth_centred() - self.origin;
        let seen_from_above = dvec3(chord.dot(self.east), 0.0, -chord.dot(self.north));
        // A chord dips below the horizon by half the angle of its arc.
        let dip = libm::atan2(-chord.dot(self.up), seen_from_above.length());
        let arc = if dip > 0.0 { chord.length() * dip / libm::sin(dip) } else { chord.length() };
        seen_from_above.normalize_or_zero() * arc
    }
}
