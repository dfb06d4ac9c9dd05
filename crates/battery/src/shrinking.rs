//! Looks for the smallest and plainest input on which a mismatch still shows.

use ciphergauge_catalog::{Algorithm, Class};

use crate::{
    case::{ASSOCIATED_DATA, Bytes, Case, IV, KEY, MESSAGE},
    comparison::{Comparer, Mismatch},
    panel::{Interrupted, Reply},
};

/// Every length below this is tried. Above it, the search takes a failure to persist as the length grows.
const EVERY_LENGTH_BYTES: usize = 320;

pub(crate) enum Shrunk {
    Smallest,
    /// The same input also passes at times, so no other input tells anything.
    Intermittent,
    NotTried,
}

impl Comparer<'_> {
    pub fn shrink(&mut self, mismatch: &mut Mismatch) -> Result<Shrunk, Interrupted> {
        if matches!(mismatch.reply, Reply::Hung(_)) {
            return Ok(Shrunk::NotTried);
        }
        for _ in 0..2 {
            if self.compare(std::slice::from_ref(&mismatch.case))?.is_ok() {
                return Ok(Shrunk::Intermittent);
            }
        }
        let (shortened, cleared): (&[Bytes], &[Bytes]) = match (mismatch.case.class(), &mismatch.case.job.algorithm) {
            (Class::Kem | Class::Agreement, _) => return Ok(Shrunk::NotTried),
            (Class::Kdf, _) => (&[MESSAGE, IV], &[]),
            (_, Algorithm::Hmac(_)) => (&[MESSAGE, KEY], &[MESSAGE, KEY]),
            _ => (&[MESSAGE, ASSOCIATED_DATA], &[MESSAGE, ASSOCIATED_DATA, IV, KEY]),
        };
        for part in shortened {
            self.shorten(mismatch, *part)?;
        }
        for part in cleared {
            let mut case = mismatch.case.clone();
            if part(&mut case).is_empty() {
                continue;
            }
            part(&mut case).fill(0);
            case.is_unusual |= case.job.key != mismatch.case.job.key;
            self.try_instead(mismatch, &[case])?;
        }
        Ok(Shrunk::Smallest)
    }

    fn shorten(&mut self, mismatch: &mut Mismatch, part: Bytes) -> Result<(), Interrupted> {
        let cut = |case: &Case, length: usize| {
            let mut case = case.clone();
            part(&mut case).truncate(length);
            case.is_unusual |= case.class() == Class::Kdf || case.job.key.len() != case.job.algorithm.key_bytes();
            let (algorithm, bytes) = (&case.job.algorithm, case.message.len());
            (algorithm.rounded(bytes) == bytes && algorithm.forbids_length(bytes).is_none()).then_some(case)
        };
        let mut failing = part(&mut mismatch.case).len();
        let start = cut(&mismatch.case, mismatch.case.job.algorithm.rounded(EVERY_LENGTH_BYTES));
        let short = (0..failing.min(EVERY_LENGTH_BYTES)).filter_map(|length| cut(start.as_ref()?, length));
        if self.try_instead(mismatch, &Vec::from_iter(short))? {
            return Ok(());
        }
        // Most such faults begin at a power of two or just past it.
        let (mut passing, step) = (EVERY_LENGTH_BYTES - 1, mismatch.case.job.algorithm.rounded(1));
        loop {
            let power = (passing + 1).next_power_of_two();
            let guess = match passing.is_power_of_two() {
                true => passing + 1,
                false if power < failing => power,
                false if failing.is_power_of_two() => failing - step,
                false => passing.midpoint(failing).max(passing + 1),
            };
            let length = mismatch.case.job.algorithm.rounded(guess);
            if !(passing + 1..failing).contains(&length) || matches!(mismatch.reply, Reply::Hung(_)) {
                return Ok(());
            }
            let shorter = Vec::from_iter(cut(&mismatch.case, length));
            *(if self.try_instead(mismatch, &shorter)? { &mut failing } else { &mut passing }) = length;
        }
    }

    /// Says whether one of `cases` fails, and so has replaced `mismatch`.
    fn try_instead(&mut self, mismatch: &mut Mismatch, cases: &[Case]) -> Result<bool, Interrupted> {
        Ok(self.compare(cases)?.map_err(|smaller| *mismatch = *smaller).is_err())
    }
}
