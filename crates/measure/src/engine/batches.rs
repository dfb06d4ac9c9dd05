//! Divides a plan into batches whose buffers fit in memory together.

use ciphergauge_catalog::setting::{SIZES, THREADS};

use crate::{
    error::PlanError,
    trial::{COPIES_IN_TRANSIT, Trial},
};

/// More would make a round so long that interleaving no longer helps.
const MOST_CASES: usize = 400;
const MOST_BATCH_BYTES: u64 = 2 << 30;

/// The memory that one batch may take. Refuses a plan whose largest case alone would not fit.
pub(super) fn memory_limit(trials: &[Trial], free_bytes: Option<u64>) -> Result<u64, PlanError> {
    let Some(free) = free_bytes else { return Ok(MOST_BATCH_BYTES) };
    let needed =
        trials.iter().map(|trial| (trial.memory_bytes().saturating_add(COPIES_IN_TRANSIT * trial.bytes), trial));
    let Some((needed, largest)) = needed.max_by_key(|(needed, _)| *needed) else { return Ok(0) };
    if needed > free {
        let (what, remedy) = match largest.algorithm.kdf() {
            Some(kdf) => (kdf.to_string(), format!("a smaller memory parameter or fewer {THREADS}")),
            None => ("the largest case".into(), format!("smaller {SIZES} or fewer {THREADS}")),
        };
        return Err(PlanError::OverMemory { what, needed, free, remedy });
    }
    Ok(((free - needed) / 2).min(MOST_BATCH_BYTES))
}

/// Keeps the trials that differ only in implementation or threads in one batch, unless they alone overfill it.
pub(super) fn split(trials: &[Trial], memory_limit: u64) -> Vec<&[Trial]> {
    let memory = |trials: &[Trial]| trials.iter().map(Trial::memory_bytes).sum::<u64>();
    let rivals = trials.chunk_by(|a, b| (&a.algorithm, a.operation, a.bytes) == (&b.algorithm, b.operation, b.bytes));
    let units = rivals.flat_map(|rivals| rivals.chunks(if memory(rivals) > memory_limit { 1 } else { rivals.len() }));
    let (mut batches, mut start, mut end) = (Vec::new(), 0, 0);
    for unit in units {
        let grown = &trials[start..end + unit.len()];
        let begins_slow_ones = unit[0].is_slow_and_random() && !grown[0].is_slow_and_random();
        if end > start && (begins_slow_ones || grown.len() > MOST_CASES || memory(grown) > memory_limit) {
            batches.push(&trials[start..end]);
            start = end;
        }
        end += unit.len();
    }
    batches.extend(Some(&trials[start..]).filter(|last| !last.is_empty()));
    batches
}

#[cfg(test)]
mod tests {
    use ciphergauge_catalog::{Algorithm, Operation};

    use super::*;
    use crate::roster::Member;

    fn trials(mebibytes: &[u64]) -> Vec<Trial> {
        mebibytes
            .iter()
            .map(|size| Trial::new(&Algorithm::NULL, Member::default(), Operation::Encrypt, size << 20))
            .collect()
    }

    #[test]
    fn rivals_stay_together_unless_they_cannot_fit() {
        let trials = trials(&[1, 1, 2, 2, 9, 9]);
        assert_eq!(split(&trials, 15 << 20).iter().map(|batch| batch.len()).collect::<Vec<_>>(), [2, 2, 1, 1]);
        assert_eq!(split(&trials, 1 << 30).len(), 1);
    }

    #[test]
    fn a_case_beyond_free_memory_is_refused() {
        assert!(memory_limit(&trials(&[512]), Some(1 << 30)).unwrap_err().to_string().contains("free memory"));
        assert!(memory_limit(&trials(&[64]), Some(1 << 30)).is_ok());
    }
}
