//! The sizes that a series should be measured at next.

use ciphergauge_analysis::model::{Model, Series};
use ciphergauge_results::Grade;

/// Enough for a first model, with one size that is no whole number of blocks.
pub(super) const OUTLINE: [u64; 7] = [16, 64, 256, 1 << 10, 2001, 16 << 10, 64 << 10];
pub(super) const ENOUGH_FOR_STEPS: usize = 40;
/// More would slow the fit more than they would help it.
const MOST_SIZES: usize = 400;
/// Long messages are followed until they have left the core's own caches, unless a call would take longer than this.
const LONGEST_CALL_NS: f64 = 8e6;
const LARGEST_BYTES: std::ops::RangeInclusive<u64> = 1 << 20..=8 << 20;
/// Beyond this, steps are too small a part of the time to matter.
const LARGEST_STEPPED_BYTES: u64 = 64 << 10;
/// The sizes from which each stage chooses.
const POOL: usize = 600;
/// A noisy size whose interval is wider than this is measured again.
const USELESS_WIDTH: f64 = 0.3;

/// Up to `count` sizes: longer messages first, then those that came out noisy, then those that the model knows least.
pub(super) fn next(series: &Series, count: usize, random: &mut fastrand::Rng) -> Vec<u64> {
    let Ok(model) = Model::fit(series) else { return Vec::new() };
    let algorithm = series.algorithm();
    let is_allowed =
        |bytes: &u64| algorithm.as_ref().is_none_or(|known| known.forbids_length(*bytes as usize).is_none());
    let is_new =
        |bytes: &u64| is_allowed(bytes) && series.points.binary_search_by_key(bytes, |point| point.bytes).is_err();

    let own_cache = series.caches.iter().rev().nth(1).map_or(0, |cache| cache.bytes);
    let largest = (2 * own_cache).clamp(*LARGEST_BYTES.start(), *LARGEST_BYTES.end());
    let longer = (1..).map(|doublings| LARGEST_STEPPED_BYTES << doublings).take_while(|bytes| *bytes <= largest);
    let longer = longer.filter(|bytes| model.ns(*bytes) <= LONGEST_CALL_NS);
    let mut sizes: Vec<u64> = longer.chain([1]).filter(is_new).collect();

    let noisy = series.points.iter().filter(|point| {
        let width = point.cycles.unwrap_or(point.ns).relative_width();
        point.grade == Grade::Noisy
            && (width.is_none_or(|width| width > USELESS_WIDTH) || point.bytes > LARGEST_STEPPED_BYTES)
    });
    sizes.extend(noisy.rev().map(|point| point.bytes).take(count / 2));

    let fresh = count.saturating_sub(sizes.len()).min(MOST_SIZES.saturating_sub(series.points.len()));
    let mut pool: Vec<u64> = (0..POOL.min(10 * fresh)).map(|_| draw(random)).filter(is_new).collect();
    pool.sort_unstable();
    pool.dedup();
    sizes.extend(model.most_informative(&pool, fresh));
    sizes.truncate(count);
    sizes
}

/// Even on a logarithmic scale. People often choose whole blocks, so one draw in four is that.
fn draw(random: &mut fastrand::Rng) -> u64 {
    let bytes = (8.0 * (LARGEST_STEPPED_BYTES as f64 / 8.0).powf(random.f64())) as u64;
    if random.u8(..4) == 0 { bytes.next_multiple_of(16) } else { bytes }
}
