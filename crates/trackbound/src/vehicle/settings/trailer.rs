//! The settings of what a vehicle tows.

use glam::{Vec3, vec3};

use super::{Hull, Settings, Wheel};
use crate::setting::settings;

/// The most trailers that a vehicle may tow.
pub const MAX_TRAILERS: usize = 7;

settings! {
    /// One trailer. Positions are in its own frame. Its tyres, its magnet and its barriers are as its tractor's.
    ///
    /// The default is a small one for a car.
    pub struct Trailer {
        /// The trailer's mass. The springs of both it and its tractor are preloaded for what rests on the hitch.
        mass / with_mass: f32 = 500.0, 0.001..=1e7, "kg";
        /// The trailer's centre of mass.
        centre_of_mass / with_centre_of_mass: Vec3 = vec3(0.0, 0.5, 0.0), -100.0..=100.0, "m";
        /// The drag area that the trailer adds.
        drag_area / with_drag_area: f32 = 0.3, 0.0..=1e4, "m²";
        /// The shape of the trailer that collides.
        hull / with_hull: Hull = Hull::default().with_size(vec3(1.6, 0.6, 2.6)).with_centre(vec3(0.0, 0.6, 0.0));
        /// The trailer's wheels. Nothing drives them.
        wheels / with_wheels: Vec<Wheel> = two_wheels();
        /// The force of the trailer's brakes, which the brake and the handbrake both work.
        brakes / with_brakes: f32 = 5000.0, 0.0..=1e9, "N";
        /// The point of the trailer that is joined to the hitch ahead: its kingpin, or the end of its drawbar.
        coupling / with_coupling: Vec3 = vec3(0.0, 0.4, -2.6), -100.0..=100.0, "m";
        /// The point of the trailer that the next one is joined to.
        hitch / with_hitch: Vec3 = vec3(0.0, 0.4, 1.5), -100.0..=100.0, "m";
        /// How far the trailer can swing to either side of what tows it, before the two meet in a jack-knife.
        swing / with_swing: f32 = 75.0_f32.to_radians(), 0.0..=170.0, "degrees";
        /// How far the trailer can roll against what tows it. A ball has much freedom, and a fifth wheel little.
        twist / with_twist: f32 = 35.0_f32.to_radians(), 0.0..=90.0, "degrees";
    }
}

fn two_wheels() -> Vec<Wheel> {
    let wheel = Wheel::default().with_radius(0.3).with_grip(1.25).with_handbrake(1.0);
    [-0.8, 0.8].map(|x| wheel.clone().with_position(vec3(x, 0.3, 0.3))).into()
}

impl Settings {
    /// The trailer at an `index`, as a vehicle of its own: one that has no engine, and no aids that would fight its hitch.
    pub fn trailer(&self, index: usize) -> Option<Self> {
        let trailer = self.trailers.get(index)?;
        let mut settings = Self {
            mass: trailer.mass,
            centre_of_mass: trailer.centre_of_mass,
            drag_area: trailer.drag_area,
            hull: trailer.hull.clone(),
            wheels: trailer.wheels.clone(),
            hitch: trailer.hitch,
            boost_force: 0.0,
            jump_height: self.jump_height,
            ground_layers: self.ground_layers,
            tyres: self.tyres.clone(),
            brakes: self.brakes.clone().with_force(trailer.brakes).with_handbrake(trailer.brakes),
            steering: self.steering.clone(),
            air: self.air.clone().with_pitch_rate(0.0).with_roll_rate(0.0).with_yaw_rate(0.0),
            righting: self.righting.clone(),
            barriers: self.barriers.clone().with_alignment(0.0),
            bumps: self.bumps.clone(),
            magnet: self.magnet.clone(),
            ..Self::default()
        };
        settings.engine = settings.engine.with_force(0.0).with_power(0.0).with_braking(0.0);
        settings.stability.frequency = 0.0;
        settings.bike.lean = 0.0;
        Some(settings)
    }

    /// The width, height and length of the box that holds the hull and, in line behind it, all the trailers, in metres.
    pub fn overall_size(&self) -> Vec3 {
        let hull = self.hull_shape();
        let size = self.trailers.iter().fold(hull.size(), |size, trailer| size.max(trailer.hull.size));
        let nose = hull.centre.z - 0.5 * hull.size().z;
        size.with_z(hull.size().z.max(self.towed_length() - nose))
    }

    /// How far behind the centre of mass the tail of the last trailer is while all are in line, in metres. With no trailer
    /// it is 0.
    pub(crate) fn towed_length(&self) -> f32 {
        let mut hitch = self.hitch.z - self.centre_of_mass.z;
        let mut tail = 0.0;
        for trailer in &self.trailers {
            let origin = hitch - trailer.coupling.z;
            let of_box = trailer.hull.centre.z + 0.5 * trailer.hull.size.z;
            tail = origin + trailer.hull.points.iter().map(|point| point.z).reduce(f32::max).unwrap_or(of_box);
            hitch = origin + trailer.hitch.z;
        }
        tail
    }
}
