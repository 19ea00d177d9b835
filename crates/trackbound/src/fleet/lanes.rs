//! Vector registers as [`Real`] numbers, with a vehicle in each lane.
//!
//! Only operations that IEEE 754 rounds exactly are used, and none is fused, so every width gives the same bits.

use crate::math::{Lanewise, Quad, QuadMask, Real};

/// No kind of lanes has more than this many.
pub(super) const MOST_LANES: usize = 16;

/// A number for each of several vehicles.
pub(super) trait Lanes: Real + Lanewise<One = f32> + Default + Send + Sync + 'static {
    const COUNT: usize;

    /// Turns four numbers for each lane into lanes of each number.
    fn gather<'a>(four: impl Fn(usize) -> &'a [f32; 4]) -> [Self; 4];

    /// A bit for each lane of a `mask`, with the first lane's lowest.
    fn bits(mask: Self::Mask) -> u32;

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

    /// Each lane as an index. No lane may be negative.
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

/// The lanes whose `bits` are set, in order.
#[inline(always)]
pub(super) fn set_lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}

impl Lanes for f32 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn gather<'a>(four: impl Fn(usize) -> &'a [f32; 4]) -> [Self; 4] {
        *four(0)
    }

    #[inline(always)]
    fn bits(mask: bool) -> u32 {
        mask.into()
    }

    #[inline(always)]
    fn run(work: impl FnOnce()) {
        work();
    }
}

/// These are the 128-bit registers of SSE2, of NEON and of WebAssembly.
impl Lanes for Quad {
    const COUNT: usize = 4;

    #[inline(always)]
    fn gather<'a>(four: impl Fn(usize) -> &'a [f32; 4]) -> [Self; 4] {
        let row = |lane: usize| Self::from_array(*four(lane));
        Self::transpose([row(0), row(1), row(2), row(3)])
    }

    #[inline(always)]
    fn bits(mask: QuadMask) -> u32 {
        mask.bits()
    }

    #[inline(always)]
    fn run(work: impl FnOnce()) {
        work();
    }
}

/// Something to do with whichever lanes are chosen.
pub(super) trait WithLanes {
    type Output;

    fn with<R: Lanes>(self) -> Self::Output;
}

/// Does `work` with the most lanes that the processor has, and no more than `most`.
pub(super) fn choose<W: WithLanes>(most: usize, work: W) -> W::Output {
    #[cfg(target_arch = "x86_64")]
    let work = match super::avx::choose(most, work) {
        Ok(output) => return output,
        Err(work) => work,
    };
    if most >= Quad::COUNT { work.with::<Quad>() } else { work.with::<f32>() }
}
