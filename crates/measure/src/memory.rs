//! What earlier runs showed of each CPU model: its best quiet levels, and how far its frequency moves.
//!
//! A failure to write is ignored, since a run is sound without any of this.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use ciphergauge_analysis::{quiet::Histogram, summary::ASSUMED_DRIFT};
use ciphergauge_platform::cache_folder;
use ciphergauge_results::WholeFile;
use sha2::{Digest, Sha256};

/// What no run has confirmed for this long is forgotten, in case the machine changed under the same name.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
const LEAST_READINGS: u64 = 200;
/// Runs that are closer together than this see the same frequency.
const LEAST_GAP: Duration = Duration::from_secs(60);
const LEAST_RUNS: usize = 10;
const MOST_RUNS: usize = 100;

struct CacheFile(Option<PathBuf>);

impl CacheFile {
    fn of(kind: &str, subject: &str) -> Self {
        let name = format!("{kind}-1-{}", hex::encode(&Sha256::digest(subject)[..6]));
        Self(cache_folder().map(|folder| folder.join(name)))
    }

    fn age(&self) -> Option<Duration> {
        Some(fs::metadata(self.0.as_ref()?).ok()?.modified().ok()?.elapsed().unwrap_or_default())
    }

    fn numbers(&self) -> Vec<f64> {
        let text =
            self.0.as_ref().filter(|_| self.age() < Some(LIFETIME)).and_then(|file| fs::read_to_string(file).ok());
        text.unwrap_or_default().split_whitespace().filter_map(|word| word.parse().ok()).collect()
    }

    fn write(&self, numbers: &[f64]) {
        if let Some(file) = &self.0 {
            let text = String::from_iter(numbers.iter().map(|number| format!("{number:.5}\n")));
            let _unwritable = file.parent().map(fs::create_dir_all).map(|_| WholeFile::write(file, text));
        }
    }
}

/// Keeps a run on a core that is busy throughout from being graded quiet.
pub(crate) struct LevelMemory(CacheFile);

impl LevelMemory {
    /// `subject` tells apart every witness and core that could have a level of its own.
    pub fn of(subject: &str) -> Self {
        Self(CacheFile::of("quiet-level", subject))
    }

    pub fn recall(&self) -> Option<f64> {
        self.0.numbers().first().copied().filter(|level| (0.05..2.0).contains(level))
    }

    /// Keeps the run's level if it has enough readings, and is no worse than the old one or has disproved that.
    pub fn learn(&self, readings: &Histogram) {
        let spike =
            readings.spike().filter(|spike| spike.readings >= LEAST_READINGS && readings.level() == Some(spike.level));
        if let Some(spike) = spike {
            // Small steps upward must not add up, so the lower of the two stays.
            let old = self.recall().filter(|_| readings.disagreement().is_none());
            self.0.write(&[old.map_or(spike.level, |old| old.min(spike.level))]);
        }
    }

    /// For a run whose readings all lay at another level than the remembered one, which it had to keep.
    pub fn warning(&self, readings: &Histogram) -> Option<String> {
        let (remembered, found) = readings.disagreement().filter(|(old, _)| readings.level() == Some(*old))?;
        let file = self.0.0.as_deref().and_then(Path::file_name)?.display();
        Some(format!(
            "A witness read {found:.3} throughout, where earlier runs found {remembered:.3} on a quiet core, so the core \
             counted as busy. If nothing else ran, delete {file} from ciphergauge's cache folder."
        ))
    }
}

/// Holds the shortest and the longest cycle of each of the latest runs.
pub(crate) struct DriftMemory(CacheFile);

impl DriftMemory {
    pub fn of(subject: &str) -> Self {
        Self(CacheFile::of("clock-range", subject))
    }

    /// Adds a run's range of cycle lengths, and gives the share by which they are known to move from `cycle_ns`.
    pub fn drift(&self, cycle_ns: f64, range: [f64; 2]) -> f64 {
        let mut cycles = self.0.numbers();
        cycles.retain(|each| (0.5..2.0).contains(&(each / cycle_ns)));
        cycles.extend(range);
        if self.0.age().is_none_or(|age| age > LEAST_GAP) {
            self.0.write(&cycles[cycles.len().saturating_sub(2 * MOST_RUNS)..]);
        }
        furthest_share(&cycles, cycle_ns)
    }
}

fn furthest_share(cycles: &[f64], cycle_ns: f64) -> f64 {
    let least = if cycles.len() > 2 * LEAST_RUNS { 0.0 } else { ASSUMED_DRIFT };
    cycles.iter().map(|each| (each / cycle_ns).max(cycle_ns / each) - 1.0).fold(least, f64::max)
}

#[test]
fn drift_is_assumed_until_enough_runs_have_shown_it() {
    assert_eq!(furthest_share(&[0.25, 0.255], 0.25), ASSUMED_DRIFT);
    assert_eq!(furthest_share(&[0.25, 0.3125], 0.25), 0.25);
    assert_eq!(furthest_share(&[0.25, 0.265625].repeat(11), 0.25), 0.0625);
}
