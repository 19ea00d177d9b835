//! Terrain that is a sum of sines, and may move.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use crate::Error;
use crate::error::{Allowed, at_most};

/// The grid has this many cells to the shortest wave.
const CELLS_PER_WAVE: f64 = 8.0;
/// Moving ground is rebuilt on every tick, so its grid is kept to this many points.
const MAX_POINTS: usize = 1_000_000;
/// Moving ground is rebuilt on every tick, so it is kept to this many waves.
const MAX_WAVES: usize = 16;

/// One sine of [wavy ground](super::Solid::Waves).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Wave {
    /// The height from the mean level to a crest, in metres.
    #[doc(alias = "amplitude")]
    pub height: f64,
    /// The distance from crest to crest, in metres.
    #[doc(alias = "wavelength")]
    pub length: f64,
    /// The way that the wave travels, in degrees to the right of −Z.
    #[cfg_attr(feature = "serde", serde(default))]
    pub heading: f64,
    /// The wave's angular frequency, in radians per second. At 0 it stands still.
    #[cfg_attr(feature = "serde", serde(default))]
    pub rate: f64,
}

impl Wave {
    /// A wave from its parts, in the order of its fields.
    pub const fn new(height: f64, length: f64, heading: f64, rate: f64) -> Self {
        Self { height, length, heading, rate }
    }

    /// How fast the wave's phase grows along X and along Z, in radians per metre.
    fn vector(&self) -> DVec2 {
        let (sin, cos) = libm::sincos(self.heading.to_radians());
        DVec2::new(sin, -cos) * (TAU / self.length)
    }

    fn check(&self) -> Result<(), Error> {
        Allowed(0.0..=1e4, "m").check("height", self.height)?;
        Allowed(0.01..=1e7, "m").check("length", self.length)?;
        Allowed::DEGREES.check("heading", self.heading)?;
        Allowed(-1000.0..=1000.0, "rad/s").check("rate", self.rate)
    }
}

/// How many points the grid has across and along.
fn grid(size: Vec2, waves: &[Wave]) -> [usize; 2] {
    let cell = waves.iter().map(|wave| wave.length).fold(f64::MAX, f64::min) / CELLS_PER_WAVE;
    size.to_array().map(|side| (f64::from(side) / cell).ceil().max(1.0) as usize + 1)
}

/// Refuses waves that are too many or out of range, or that would need too fine a grid at this `size`.
pub(super) fn check(size: Vec2, waves: &[Wave]) -> Result<(), Error> {
    at_most(MAX_WAVES, "waves", waves.len()).map_err(|error| error.within("waves"))?;
    waves.iter().enumerate().try_for_each(|(i, wave)| wave.check().map_err(|error| error.within_item("waves", i)))?;
    let [across, along] = grid(size, waves);
    at_most(MAX_POINTS, "points, at 8 to the shortest wave", across.saturating_mul(along))
        .map_err(|error| error.within("size"))
}

/// How fast the ground rises at a `place` along X and Z and at `time`, in m/s.
pub(super) fn rising_speed(waves: &[Wave], place: DVec2, time: f64) -> f64 {
    let moving = waves.iter().filter(|wave| wave.rate != 0.0);
    moving.map(|wave| -wave.height * wave.rate * libm::cos(wave.vector().dot(place) - wave.rate * time)).sum()
}

/// The rows of a height field at `time`.
pub(super) fn heights(size: Vec2, waves: &[Wave], time: f64) -> Vec<Vec<f32>> {
    let [across, along] = grid(size, waves);
    let place = |index: usize, count: usize, side: f32| (index as f64 / (count - 1) as f64 - 0.5) * f64::from(side);
    let mut rows = vec![vec![0.0; across]; along];
    for wave in waves {
        let wave_vector = wave.vector();
        // This uses the sine of a sum, so that a grid takes a sine for each row and column, and not for each point.
        let part = |angle: f64, scale: f64| (DVec2::from(libm::sincos(angle)) * scale).as_vec2();
        let columns: Vec<Vec2> = (0..across).map(|i| part(wave_vector.x * place(i, across, size.x), 1.0)).collect();
        for (index, row) in rows.iter_mut().enumerate() {
            let of_row = part(wave_vector.y * place(index, along, size.y) - wave.rate * time, wave.height);
            for (height, column) in row.iter_mut().zip(&columns) {
                *height += column.x * of_row.y + column.y * of_row.x;
            }
        }
    }
    rows
}
