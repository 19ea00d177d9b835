//! Hints to the processor's cache. They change no result.

/// The size of a cache line, in bytes.
pub(crate) const LINE: usize = 64;

/// Starts fetching the first `bytes` of `value`, so that they are at hand a little later.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T, bytes: usize) {
    let first = std::ptr::from_ref(value).cast::<u8>();
    for line in 0..bytes.div_ceil(LINE) {
        branches::prefetch_read_data::<u8, 0>(first.wrapping_add(line * LINE));
    }
}
