//! What wheels remember between ticks, four to a group.

use super::patch::QuadConstraints;
use crate::math::cache::prefetch;
use crate::math::{Lanewise, Number, Planar, Quad, QuadMask};
use crate::vehicle::kernel::LaneMotion;
use crate::vehicle::laws::tyre::WarmStart;
use crate::vehicle::model::QuadMounts;
use crate::vehicle::tick::Tick;

/// How much faster than the ground a wheel spins when the drive is twice its grip, in m/s. It is only for show:
/// an engine that has gears spins its wheels for real.
const WHEELSPIN: f32 = 10.0;
/// What stands for the slip of a wheel that carries no load. It is less than any real slip.
pub(super) const NO_SLIP: f32 = -1.0;

/// What four wheels remember, in SIMD lanes. Forces are per unit of the vehicle's mass.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::vehicle) struct QuadMemory {
    /// The forces of the last tick, in m/s².
    pub(super) forces: WarmStart<Quad>,
    /// The speed over the ground, in m/s.
    pub(super) speed: Planar<Quad>,
    /// The speed of the tread round the wheel, in m/s.
    tread_speed: Quad,
    /// How fast the tread slides over the ground, in m/s.
    pub(super) skid: Quad,
    /// How far each wheel has turned forwards since the vehicle was made, in radians.
    pub(super) spin: [f64; 4],
    /// The most impulse that each driven tyre could have given. It is kept only for an engine that has gears or a curve.
    pub(super) traction: Quad,
}

impl QuadMemory {
    /// Keeps the solved `constraints`, for the next warm start and for the game. It returns the fastest slip of a loaded
    /// tyre, or else [`NO_SLIP`].
    #[inline(always)]
    pub(super) fn store(&mut self, constraints: &QuadConstraints, change: &LaneMotion<Quad>, tick: &Tick) -> f32 {
        let WarmStart { load, traction } = constraints.impulse;
        let is_loaded = load.is_over(0.0);
        let speed = constraints.speed(change).masked(is_loaded);
        self.forces = constraints.impulse.scaled(tick.dt.recip(), is_loaded);
        self.speed = speed;
        self.tread_speed = Quad::select(is_loaded, speed.along, self.tread_speed);
        self.skid = Quad::splat(0.0);
        let slides = is_loaded & constraints.tyre.slides(traction, load);
        if slides.any() {
            let for_show = if tick.settings.gears.ratios.is_empty() { WHEELSPIN } else { 0.0 };
            let tread_speed = constraints.tyre.tread_speed(speed.along, load, Quad::splat(for_show));
            let wheelspin = speed.along - tread_speed;
            self.tread_speed = Quad::select(slides, tread_speed, self.tread_speed);
            self.skid = (speed.side * speed.side + wheelspin * wheelspin).sqrt().masked(slides);
        }
        Quad::select(is_loaded, speed.side.abs() + speed.along.abs(), Quad::splat(NO_SLIP)).max_element()
    }
}

/// What all of a vehicle's wheels remember. Wheel `n` is in lane `n % 4` of quad `n / 4`.
#[derive(Clone, Debug)]
pub(in crate::vehicle) struct WheelMemory {
    pub quads: Vec<QuadMemory>,
}

impl WheelMemory {
    /// The memory of so many wheels that have never touched the ground.
    pub fn new(count: usize) -> Self {
        Self { quads: vec![QuadMemory::default(); count.div_ceil(4)] }
    }

    /// Changes the number of wheels. Those that stay keep their loads.
    pub fn resize(&mut self, count: usize) {
        self.quads.resize(count.div_ceil(4), QuadMemory::default());
        for unused in count..4 * self.quads.len() {
            self.set_warm_start(unused, WarmStart::default());
        }
    }

    /// Drops all but how far each wheel has turned.
    pub fn reset(&mut self) {
        for quad in &mut self.quads {
            *quad = QuadMemory { spin: quad.spin, ..QuadMemory::default() };
        }
    }

    /// Takes all force off the wheels.
    pub fn unload(&mut self) {
        for quad in &mut self.quads {
            quad.forces = WarmStart::default();
            quad.skid = Quad::default();
        }
    }

    /// How many wheels carry a load.
    #[inline]
    pub fn loaded(&self) -> usize {
        self.quads.iter().map(|quad| quad.forces.load.is_over(0.0).count()).sum()
    }

    /// The forces on one `wheel` in the last tick.
    #[inline]
    pub fn warm_start(&self, wheel: usize) -> WarmStart<f32> {
        self.quads[wheel / 4].forces.lane(wheel % 4)
    }

    pub fn set_warm_start(&mut self, wheel: usize, warm_start: WarmStart<f32>) {
        self.quads[wheel / 4].forces.set_lane(wheel % 4, &warm_start);
    }

    /// The most impulse that the driven tyres could have given in the last tick, together.
    pub fn traction(&self) -> f32 {
        self.quads.iter().flat_map(|quad| (0..4).map(|lane| quad.traction[lane])).sum()
    }

    /// Makes the tread and the skid show a slip that the solver does not: that of a held drift, or of an engine whose
    /// `wheelspin` adds to a forward `speed`.
    #[cold]
    pub(super) fn show_slip(&mut self, mounts: &[QuadMounts], speed: f32, wheelspin: f32) {
        for (quad, mounts) in self.quads.iter_mut().zip(mounts) {
            let spins = mounts.wheel.drive.is_over(0.0) & QuadMask::splat(wheelspin != 0.0);
            let slides = quad.forces.load.is_over(0.0) & (spins | QuadMask::splat(wheelspin == 0.0));
            let slip = Planar { side: quad.speed.side, along: Quad::splat(wheelspin) };
            quad.tread_speed = Quad::select(spins, Quad::splat(speed + wheelspin), quad.tread_speed);
            quad.skid = Quad::select(slides, slip.length(), quad.skid);
        }
    }

    /// Turns each wheel by its tread's speed for `dt` seconds. A wheel in the air spins on, unless it `is_braked`.
    #[inline]
    pub(super) fn spin_wheels(&mut self, mounts: &[QuadMounts], is_braked: bool, dt: f32) {
        for (quad, mounts) in self.quads.iter_mut().zip(mounts) {
            quad.tread_speed = quad.tread_speed.masked(quad.forces.load.is_over(0.0) | QuadMask::splat(!is_braked));
            let turn = quad.tread_speed * dt / mounts.radius;
            quad.spin = std::array::from_fn(|lane| quad.spin[lane] + f64::from(turn[lane]));
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        if let Some(first) = self.quads.first() {
            prefetch(first, size_of::<QuadMemory>());
        }
    }
}
