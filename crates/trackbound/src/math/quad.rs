//! Four numbers in one vector register, for four wheels.
//!
//! Every processor that we know of has registers this wide, so there is no choice to make at run time. Only exactly
//! rounded operations are used, and sums have a fixed order, so all give the same bits.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Index, IndexMut, Mul, Neg, Not, Sub};

use glam::Vec3;
use wide::f32x4;

use super::{Number, Vector, vector};

/// Four `f32` numbers in one SIMD register.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Quad(f32x4);

/// A yes or no for each lane of a [`Quad`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct QuadMask(f32x4);

impl Quad {
    #[inline(always)]
    pub fn from_fn(lane: impl Fn(usize) -> f32) -> Self {
        Self::from_array([lane(0), lane(1), lane(2), lane(3)])
    }

    #[inline(always)]
    pub fn from_array(lanes: [f32; 4]) -> Self {
        Self(f32x4::from_array(lanes))
    }

    /// Turns four rows into four columns.
    #[inline(always)]
    pub fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let [a, b, c, d] = f32x4::transpose([a.0, b.0, c.0, d.0]);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    /// Reduces all four lanes by an operation whose order does not matter, and gives the result in every lane.
    #[inline(always)]
    fn reduce(self, join: impl Fn(Self, Self) -> Self) -> Self {
        let pairs = join(self, Self::from_fn(|lane| self[lane ^ 1]));
        join(pairs, Self::from_fn(|lane| pairs[lane ^ 2]))
    }

    /// The sum of all four lanes, in every lane.
    #[inline(always)]
    pub fn sum(self) -> Self {
        self.reduce(Add::add)
    }

    #[inline(always)]
    pub fn max_element(self) -> f32 {
        self.reduce(Self::max)[0]
    }

    #[inline(always)]
    pub fn min_element(self) -> f32 {
        self.reduce(Self::min)[0]
    }
}

impl QuadMask {
    #[inline(always)]
    pub fn from_fn(lane: impl Fn(usize) -> bool) -> Self {
        Self(Quad::from_fn(|index| f32::from_bits(if lane(index) { u32::MAX } else { 0 })).0)
    }

    #[inline(always)]
    pub fn splat(is_set: bool) -> Self {
        Self::from_fn(|_| is_set)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any()
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        /// How many bits each number under 16 has set, as its hexadecimal digit. Plain x86-64 cannot count them.
        const COUNTS: u64 = 0x4332_3221_3221_2110;

        (COUNTS >> (4 * self.0.to_bitmask()) & 7) as usize
    }

    #[inline(always)]
    pub fn has(self, lane: usize) -> bool {
        self.0.to_bitmask() >> lane & 1 == 1
    }

    /// A bit for each lane, with the first lane's lowest.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.to_bitmask()
    }

    /// The lanes that are set, in order.
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        let mut bits = self.bits();
        std::iter::from_fn(move || {
            let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 4)?;
            bits &= bits - 1;
            Some(lane)
        })
    }
}

impl Vector<Quad> {
    #[inline(always)]
    pub fn from_fn(lane: impl Fn(usize) -> Vec3) -> Self {
        let lanes = [lane(0), lane(1), lane(2), lane(3)];
        vector(Quad::from_fn(|i| lanes[i].x), Quad::from_fn(|i| lanes[i].y), Quad::from_fn(|i| lanes[i].z))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, to: Vec3) {
        (self.x[lane], self.y[lane], self.z[lane]) = to.into();
    }

    /// The sum of all four vectors, in every lane.
    #[inline(always)]
    pub fn sum(self) -> Self {
        vector(self.x.sum(), self.y.sum(), self.z.sum())
    }
}

impl Index<usize> for Quad {
    type Output = f32;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0.as_array()[lane]
    }
}

impl IndexMut<usize> for Quad {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f32 {
        &mut self.0.as_mut_array()[lane]
    }
}

macro_rules! operators {
    ($($type:ident $trait:ident $method:ident $(and $scalar:ty)?,)*) => {$(
        impl $trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        $(impl $trait<$scalar> for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $scalar) -> Self {
                self.$method(Self::splat(other))
            }
        })?
    )*};
}

operators! {
    Quad Add add and f32,
    Quad Sub sub and f32,
    Quad Mul mul and f32,
    Quad Div div and f32,
    QuadMask BitAnd bitand,
    QuadMask BitOr bitor,
    QuadMask BitXor bitxor,
}

impl Neg for Quad {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0 ^ f32x4::splat(-0.0))
    }
}

impl Not for QuadMask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Number for Quad {
    type Mask = QuadMask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x4::splat(value))
    }

    #[inline(always)]
    fn less_than(self, other: Self) -> QuadMask {
        QuadMask(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    fn select(mask: QuadMask, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }

    #[inline(always)]
    fn any(mask: QuadMask) -> bool {
        mask.any()
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    // On x86 these two instructions are just the comparison and the choice, also for NaN and the two zeros. Arm's are not.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn max(self, floor: Self) -> Self {
        Self(self.0.fast_max(floor.0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn min(self, ceiling: Self) -> Self {
        Self(self.0.fast_min(ceiling.0))
    }
}
