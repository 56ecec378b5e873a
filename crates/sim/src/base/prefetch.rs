//! Asks the processor for memory before it is needed.
//!
//! A large tick mostly waits for memory: each player has a few kilobytes, and by the time of their turn
//! those have left the cache. Reads that depend on each other wait one at a time, but these overlap.

const CACHE_LINE_BYTES: usize = 64;
/// The processor's second cache, which holds a whole batch of players.
const LEVEL: i32 = 1;

/// Starts loading all of a value, but nothing that it points to. It changes nothing else.
#[doc(hidden)]
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let skew = start.addr() % CACHE_LINE_BYTES;
    for offset in (0..skew + size_of_val(value)).step_by(CACHE_LINE_BYTES) {
        branches::prefetch_read_data::<u8, LEVEL>(start.wrapping_sub(skew).wrapping_add(offset));
    }
}
