//! The covariance kernel of a curve's Gaussian process: how alike the costs of two sizes are expected to be.
//!
//! The amplitudes are only priors. A curve scales its intervals by the errors that it makes on sizes left out.

use ciphergauge_catalog::{Algorithm, Operation};

use super::Series;
use crate::line::Line;

// Standard deviations, as shares of the cost.
/// The slow bend away from a line.
const BEND: f64 = 0.03;
/// The per-byte cost's dependence on the path through the code. OpenSSL's ChaCha20-Poly1305 with AVX-512 takes a
/// fifth longer over an odd number of blocks, however many.
const CODE_PATH: f64 = 0.08;
/// One step, as a share of a message of [`TYPICAL_BYTES`].
const STEP: f64 = 0.05;
const TYPICAL_BYTES: f64 = 256.0;
/// The distance over which bends and steps change their form, in natural logarithms of the size.
const LENGTH_SCALE: f64 = 8.0;

/// The widest block that no library splits.
const GRAIN: u64 = 16;
/// Strides in grains: from four AES blocks, through OpenSSL's six, to 256 blocks of bit-sliced DES.
const STRIDES: [u64; 10] = [4, 6, 8, 12, 16, 24, 32, 48, 64, 256];

/// How an algorithm cuts up a message.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blocks {
    bytes: u64,
    /// The least that is appended before the message is rounded up to whole blocks; `None` if it is not rounded.
    padding: Option<u64>,
}

impl Blocks {
    const UNKNOWN: Self = Self { bytes: GRAIN, padding: None };

    /// `None` for a table, where nothing says what was timed.
    pub fn of(series: &Series) -> Option<Self> {
        let is_stream = series.case.as_ref()?.operation == Operation::Stream.name();
        let Some(algorithm) = series.algorithm() else { return Some(Self::UNKNOWN) };
        let padding = match algorithm {
            Algorithm::Hash(hash) | Algorithm::Hmac(hash) if !is_stream => Some(hash.least_padding_bytes() as u64),
            _ => algorithm.needs_whole_blocks().then_some(0),
        };
        Some(Self { bytes: algorithm.block_bytes() as u64, padding })
    }

    fn grain(self) -> u64 {
        if self.padding.is_none() && self.bytes.is_multiple_of(GRAIN) { GRAIN } else { self.bytes }
    }

    pub fn strides(self) -> impl Iterator<Item = u64> {
        STRIDES
            .into_iter()
            .map(move |grains| grains * self.grain())
            .filter(move |stride| stride.is_multiple_of(self.bytes))
    }

    fn processed(self, bytes: u64) -> u64 {
        self.padding
            .map_or(bytes, |padding| bytes.saturating_add(padding).div_ceil(self.bytes).saturating_mul(self.bytes))
    }
}

/// What the covariance needs to know of a size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Features {
    /// The trend's cost. A curve models the cost as a multiple of it.
    pub scale: f64,
    /// The part of that which does not grow with size.
    fixed_share: f64,
    /// The size's logarithm, stretched where the buffers outgrow a cache.
    position: f64,
    bytes: f64,
    /// Whole grains, and the bytes after them.
    grains: u64,
    tail: u64,
    /// The whole grains and the blocks begun since the last whole stride.
    phase: u64,
    begun_blocks: u64,
    is_whole_blocks: bool,
    code_path: u64,
}

#[derive(Clone, Debug)]
pub(super) struct CovarianceKernel {
    fixed: f64,
    per_byte: f64,
    caches: Vec<f64>,
    blocks: Option<Blocks>,
    stride: Option<u64>,
}

impl CovarianceKernel {
    /// `floor` is a small cost above zero.
    pub fn new(trend: &Line, floor: f64, series: &Series, stride: Option<u64>) -> Self {
        Self {
            fixed: trend.intercept.value.max(floor / 10.0),
            per_byte: trend.slope.value.max(0.0),
            caches: series.caches.iter().map(|cache| cache.bytes as f64).collect(),
            blocks: Blocks::of(series),
            stride,
        }
    }

    pub fn features(&self, bytes: f64) -> Features {
        let blocks = self.blocks.unwrap_or(Blocks::UNKNOWN);
        let (processed, grain) = (blocks.processed(bytes.round() as u64), blocks.grain());
        let scale = self.fixed + self.per_byte * processed as f64;
        // Input and output share a cache, so it is full at half its size.
        let overflow = |cache: &f64| 2.0 / (1.0 + (cache / (2.0 * bytes + 1.0)).powi(3));
        let remainder = processed % self.stride.unwrap_or(blocks.bytes);
        Features {
            scale,
            fixed_share: self.fixed / scale,
            position: (bytes + GRAIN as f64).ln() + self.caches.iter().map(overflow).sum::<f64>(),
            bytes,
            grains: processed / grain,
            tail: processed % grain,
            phase: remainder / grain,
            begun_blocks: remainder.div_ceil(blocks.bytes),
            is_whole_blocks: processed.is_multiple_of(blocks.bytes),
            code_path: processed / (4 * GRAIN) % 2,
        }
    }

    /// The covariance of the two costs, each over its `scale`.
    pub fn covariance(&self, a: &Features, b: &Features) -> f64 {
        let growing = (1.0 - a.fixed_share) * (1.0 - b.fixed_share);
        let correlation = (-(a.position - b.position).abs() / LENGTH_SCALE).exp();
        // The line itself is free to move by as much as its own height.
        let smooth = a.fixed_share * b.fixed_share + growing + BEND.powi(2) * correlation;
        let Some(blocks) = self.blocks else { return smooth };
        let grain = blocks.grain() as f64;
        let code_path = when(blocks.padding.is_none() && a.code_path == b.code_path, CODE_PATH.powi(2) * growing);
        let nearby = 0.3 * (-(a.bytes - b.bytes).abs() / TYPICAL_BYTES).exp()
            + when(a.grains == b.grains && (a.tail > 0) == (b.tail > 0), 0.05);
        let step = STEP * (self.fixed + TYPICAL_BYTES * self.per_byte) + grain * self.per_byte / 4.0;
        smooth + code_path + step.powi(2) / (a.scale * b.scale) * (nearby + correlation * self.remainders(a, b, blocks))
    }

    /// What two sizes share through their remainders, in squared steps. The weights were fitted to sweeps of AES-GCM,
    /// AES-CBC, ChaCha20-Poly1305 and SHA-256 in OpenSSL and RustCrypto.
    fn remainders(&self, a: &Features, b: &Features, blocks: Blocks) -> f64 {
        let grain = blocks.grain() as f64;
        let apart = a.phase.abs_diff(b.phase) as f64 * grain / self.stride.unwrap_or(blocks.bytes) as f64;
        (-2.0 * apart).exp()
            + when(a.tail > 0 && b.tail > 0, 1.0 + 0.1 * (1.0 - a.tail.abs_diff(b.tail) as f64 / grain))
            + when(a.is_whole_blocks && b.is_whole_blocks, 2.0)
            + when(a.phase == b.phase, 0.2)
            + when(a.begun_blocks == b.begun_blocks, 0.3)
            + when(a.grains % 4 == b.grains % 4, 0.4)
    }
}

fn when(is_so: bool, weight: f64) -> f64 {
    if is_so { weight } else { 0.0 }
}
