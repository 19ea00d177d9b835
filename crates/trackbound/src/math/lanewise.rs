//! Reads and writes one lane of a number, or of a whole struct of numbers.

use super::{Quad, Vector};

/// One value for each of several wheels or vehicles, side by side.
pub(crate) trait Lanewise {
    /// What one lane holds.
    type One;

    fn lane(&self, lane: usize) -> Self::One;
    fn set_lane(&mut self, lane: usize, one: &Self::One);
}

/// Declares structs of numbers that may be lanes.
macro_rules! lanewise {
    (impl $name:ident { $($field:ident),* }) => {
        impl<R: $crate::math::Lanewise<One = f32>> $crate::math::Lanewise for $name<R> {
            type One = $name<f32>;

            #[inline]
            fn lane(&self, lane: usize) -> Self::One {
                $name { $($field: $crate::math::Lanewise::lane(&self.$field, lane)),* }
            }

            #[inline]
            fn set_lane(&mut self, lane: usize, one: &Self::One) {
                $($crate::math::Lanewise::set_lane(&mut self.$field, lane, &one.$field);)*
            }
        }
    };
    ($($(#[$doc:meta])* $seen:vis struct $name:ident<R> { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        $seen struct $name<R> {
            $($(#[$note])* pub $field: $type,)*
        }

        lanewise!(impl $name { $($field),* });
    )*};
}
pub(crate) use lanewise;

lanewise!(impl Vector { x, y, z });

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

impl Lanewise for Quad {
    type One = f32;

    #[inline(always)]
    fn lane(&self, lane: usize) -> f32 {
        self[lane]
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, one: &f32) {
        self[lane] = *one;
    }
}
