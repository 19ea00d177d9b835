//! Vector registers as [`Real`] numbers, with a vehicle in each lane.
//!
//! Only operations that IEEE 754 rounds exactly are used, and none is fused, so every width gives the same bits.

use crate::math::Real;

/// The same thing for several vehicles, side by side.
pub(super) trait Lanewise {
    /// One vehicle's.
    type One;

    fn lane(&self, lane: usize) -> Self::One;
    fn set_lane(&mut self, lane: usize, one: &Self::One);
}

/// Declares structs of numbers that may be lanes. With `impl`, it takes those that are declared elsewhere.
macro_rules! lanewise {
    (impl $($name:ident { $($field:ident),* })*) => {$(
        impl<R: $crate::fleet::lanes::Lanes> $crate::fleet::lanes::Lanewise for $name<R> {
            type One = $name<f32>;

            #[inline]
            fn lane(&self, lane: usize) -> Self::One {
                $name { $($field: $crate::fleet::lanes::Lanewise::lane(&self.$field, lane)),* }
            }

            #[inline]
            fn set_lane(&mut self, lane: usize, one: &Self::One) {
                $($crate::fleet::lanes::Lanewise::set_lane(&mut self.$field, lane, &one.$field);)*
            }
        }
    )*};
    ($($(#[$doc:meta])* struct $name:ident<R> { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(super) struct $name<R> {
            $($(#[$note])* pub $field: $type,)*
        }

        lanewise!(impl $name { $($field),* });
    )*};
}
pub(super) use lanewise;

/// A number for each of several vehicles.
pub(super) trait Lanes: Real + Lanewise<One = f32> + Default + Send + Sync + 'static {
    const COUNT: usize;

    /// Turns a row of numbers for each lane into lanes of each number.
    fn gather(row: impl Fn(usize) -> [f32; 16]) -> [Self; 16];

    /// Does `work` with the instructions that these lanes need. It must be `#[inline(always)]`.
    fn run(work: impl FnOnce());

    /// A `mask` as 1 or 0, which can be stored, and read by lane.
    #[inline(always)]
    fn flag(mask: Self::Mask) -> Self {
        Self::splat(1.0).masked(mask)
    }

    #[inline(always)]
    fn is_set(self) -> Self::Mask {
        self.is_over(0.5)
    }

    /// The nearest whole number, within four million of zero.
    #[inline(always)]
    fn rounded(self) -> Self {
        self + WHOLE - WHOLE
    }

    /// The same as an index for each lane, if it is not negative.
    #[inline(always)]
    fn indices(self) -> Indices<Self> {
        Indices(self + WHOLE)
    }

    /// What dies away is cut off before it is subnormal, which would be a hundred times as slow to work with.
    #[inline(always)]
    fn flushed(self) -> Self {
        self + 1e-9 - 1e-9
    }
}

/// Adding this leaves a number's whole part in the lowest 22 bits.
const WHOLE: f32 = 12_582_912.0;

pub(super) struct Indices<R>(R);

impl<R: Lanes> Indices<R> {
    /// No greater than the `last`, whatever the lane holds.
    #[inline(always)]
    pub fn get(&self, lane: usize, last: usize) -> usize {
        (self.0.lane(lane).to_bits() as usize & 0x3f_ffff).min(last)
    }
}

impl Lanewise for f32 {
    type One = Self;

    #[inline(always)]
    fn lane(&self, _: usize) -> Self {
        *self
    }

    #[inline(always)]
    fn set_lane(&mut self, _: usize, one: &Self) {
        *self = *one;
    }
}

impl Lanes for f32 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn gather(row: impl Fn(usize) -> [f32; 16]) -> [Self; 16] {
        row(0)
    }

    #[inline(always)]
    fn run(work: impl FnOnce()) {
        work();
    }
}
