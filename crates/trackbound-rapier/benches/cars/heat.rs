//! What every engine is given: the road as a mesh, the scenery, the car, and its driver. `compare/heat.h` is the same for C++.

use trackbound::glam::{Quat, Vec3};
use trackbound::track::{Mesh, Place, Track};
use trackbound::vehicle::Settings;

use crate::course::{SPEED, WIDTH, spread_out};
use crate::world::{Scenery, World};

/// The driver steers at the centre line this many metres ahead.
pub const LOOK_AHEAD: usize = 18;
pub const WHEELBASE: f32 = 2.6;
/// It presses the pedal fully when it is this many m/s short of its speed.
const SHORTFALL: f32 = 6.0;

/// An engine with some cars in it.
pub trait Runner {
    /// Runs so many ticks, and says how many nanoseconds that took.
    fn run(&mut self, ticks: u32) -> f64;

    /// How far the slowest car has gone on the road, in metres.
    fn least_travelled(&self) -> f64;
}

pub struct Heat {
    pub world: World,
    pub scenery: Scenery,
    pub track: Track,
    pub mesh: Mesh,
    /// The centre line, at about each metre.
    pub line: Vec<Vec3>,
    pub car: Settings,
}

impl Heat {
    /// With a mesh that has this many `strips` across it, and a row at each point of the line.
    pub fn new(world: World, track: Track, strips: u32) -> Self {
        let rows = track.length().round() as u32;
        let at = |row: u32, strip: u32| {
            let offset = WIDTH * (f64::from(strip) / f64::from(strips) - 0.5);
            track.surface(Place::new(track.length() * f64::from(row) / f64::from(rows), offset, 0.0)).position.as_vec3()
        };
        let positions = (0..rows).flat_map(|row| (0..=strips).map(move |strip| at(row, strip).to_array())).collect();
        let quad = |row: u32, strip: u32| {
            let [near, far] = [row, (row + 1) % rows].map(|row| row * (strips + 1) + strip);
            [[near, near + 1, far], [near + 1, far + 1, far]]
        };
        let triangles = (0..rows).flat_map(|row| (0..strips).flat_map(move |strip| quad(row, strip))).collect();
        let line: Vec<Vec3> =
            spread_out(&track, rows as usize).map(|distance| track.position(distance).as_vec3()).collect();
        let scenery = Scenery::new(&world, &track, &line);
        Self { world, scenery, mesh: Mesh::new(positions, triangles), line, car: Settings::grip(), track }
    }

    /// A car's centre of mass and its rotation at a `distance`, and its driver there.
    pub fn start(&self, distance: f64) -> (Vec3, Quat, Pursuer) {
        let frame = self.track.surface(Place::new(distance, 0.0, self.car.centre_of_mass.y.into()));
        let point = (distance / self.track.length() * self.line.len() as f64) as usize;
        (frame.position.as_vec3(), frame.rotation().as_quat(), Pursuer { point, travelled: 0 })
    }
}

/// A driver who holds one speed, and steers along the arc to a point ahead.
pub struct Pursuer {
    pub point: usize,
    /// The points that it has passed while it was on the road.
    pub travelled: u32,
}

impl Pursuer {
    /// Its steering, in radians to the right, and its pedal, from −1 to 1.
    #[inline]
    pub fn drive(&mut self, line: &[Vec3], (position, rotation): (Vec3, Quat), speed: f32) -> (f32, f32) {
        let after =
            |point: usize, on: usize| if point + on < line.len() { point + on } else { point + on - line.len() };
        let gap = |point: usize| line[point].distance_squared(position);
        while gap(after(self.point, 1)) < gap(self.point) {
            self.point = after(self.point, 1);
            self.travelled += u32::from(gap(self.point) < (0.25 * WIDTH * WIDTH) as f32);
        }
        let aim = rotation.conjugate() * (line[after(self.point, LOOK_AHEAD)] - position);
        pursue(aim.x, aim.length_squared(), speed)
    }
}

/// The steering and the throttle that pursue a point that is `aside` to the right, at the root of `square` away.
#[inline]
pub fn pursue(aside: f32, square: f32, speed: f32) -> (f32, f32) {
    ((2.0 * WHEELBASE * aside / square).clamp(-0.5, 0.5), ((SPEED - speed) / SHORTFALL).clamp(-1.0, 1.0))
}
