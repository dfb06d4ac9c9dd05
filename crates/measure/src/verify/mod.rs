//! The checks on their own: known answers, the battery, agreement between implementations, and vector files.

mod cases;
mod files;
mod policy;

use ciphergauge_catalog::{Algorithm, Operation, setting::SLOW};
pub use files::VectorFiles;
use serde::Serialize;

use crate::{
    check::{Checker, Depth, Occasion, check_answer},
    client::{Host, Trouble},
    error::PlanError,
    plan::Sources,
    roster::{Member, Roster},
    trial::{Data, Trial},
};

/// Empty, inside a block, and long enough for the widest SIMD path with a ragged tail.
const AGREEMENT_SIZES: [u64; 3] = [0, 17, 4099];
const LIGHT_WORK: f64 = 2048.0;

/// How one implementation did on one source of checks for one algorithm.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally {
    pub source: String,
    pub algorithm: String,
    pub implementation: String,
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    /// The distinct reasons, up to a few of each kind.
    pub failure_reasons: Vec<String>,
    pub skip_reasons: Vec<String>,
}

impl Tally {
    pub(crate) fn new(source: &str, algorithm: impl ToString, implementation: &str) -> Self {
        Self {
            source: source.into(),
            algorithm: algorithm.to_string(),
            implementation: implementation.into(),
            ..Self::default()
        }
    }

    pub(crate) fn count(&mut self, verdict: Result<(), Trouble>) {
        const MOST_REASONS: usize = 5;
        let Err(trouble) = verdict else { return self.passed += 1 };
        let (count, reasons) = if trouble.is_failure() {
            (&mut self.failed, &mut self.failure_reasons)
        } else {
            (&mut self.skipped, &mut self.skip_reasons)
        };
        *count += 1;
        let reason = trouble.to_string();
        if reasons.len() < MOST_REASONS && !reasons.contains(&reason) {
            reasons.push(reason);
        }
    }
}

/// Checks every operation of each algorithm that each implementation offers. `progress` is told the share done.
/// Short of [`Depth::Slow`], a KDF is compared at light parameters, and no RSA key over 2048 bits is generated.
pub fn verify_built_in(
    algorithms: &[Algorithm],
    implementations: &[String],
    sources: &Sources,
    host: &Host,
    depth: Depth,
    progress: &mut dyn FnMut(f64, &str),
) -> Result<Vec<Tally>, PlanError> {
    let mut roster = Roster::new(host, sources)?;
    let members = roster.choose(implementations)?;
    let mut checker = Checker::new(roster, Data::default(), members.clone());
    let mut tallies = Vec::new();
    for (index, algorithm) in algorithms.iter().enumerate().take_while(|_| !host.is_cancelled()) {
        progress(index as f64 / algorithms.len() as f64, &algorithm.to_string());
        for &member in &members {
            let mut answers = Tally::new("known answers", algorithm, checker.roster.name(member));
            match checker.offers(member, algorithm) {
                Err(trouble) if !trouble.is_failure() => continue,
                Err(trouble) => answers.count(Err(trouble)),
                Ok(()) => {
                    for (of, answer) in algorithm.vouching_answers() {
                        answers.count(check_answer(&mut checker.roster, member, &of, answer));
                    }
                }
            }
            let battery = (answers.failed == 0).then(|| battery(&mut checker, member, algorithm, depth));
            let is_sound = battery.as_ref().is_some_and(|battery| battery.failed == 0);
            let agreement = is_sound.then(|| agreement(&mut checker, member, algorithm, depth == Depth::Slow));
            tallies.extend(
                [
                    Some(answers).filter(|answers| answers.passed + answers.failed + answers.skipped > 0),
                    battery.filter(|battery| battery.passed + battery.failed > 0),
                    agreement,
                ]
                .into_iter()
                .flatten(),
            );
        }
        checker.forget_trials();
    }
    Ok(tallies)
}

/// Each call that was right counts as passed.
fn battery(checker: &mut Checker, member: Member, algorithm: &Algorithm, depth: Depth) -> Tally {
    let mut tally = Tally::new("battery", algorithm, checker.roster.name(member));
    match checker.examine(member, algorithm, Occasion::Verifying(depth)) {
        Ok(passed) => {
            tally.passed = passed.calls;
            passed.notes.into_iter().for_each(|note| tally.count(Err(Trouble::Absent(note))));
        }
        Err(trouble) => tally.count(Err(trouble)),
    }
    tally
}

fn agreement(checker: &mut Checker, member: Member, algorithm: &Algorithm, slow: bool) -> Tally {
    let mut tally = Tally::new("agreement", algorithm, checker.roster.name(member));
    let light = algorithm.kdf().filter(|_| !slow).map(|kdf| Algorithm::Kdf(kdf.lightened(LIGHT_WORK)));
    for trial in trials(member, light.as_ref().unwrap_or(algorithm)) {
        if trial.is_slow_and_random() && !slow && algorithm.public_key().and_then(|key| key.rsa_bits()) > Some(2048) {
            tally.count(Err(Trouble::Absent(format!("generating such a key takes seconds; {SLOW} runs it"))));
            continue;
        }
        let alone = || Trouble::Absent("no second implementation here to compare with".into());
        tally.count(
            checker.check(&trial).and_then(|checked| if checked.has_second_opinion { Ok(()) } else { Err(alone()) }),
        );
        if tally.failed > 0 {
            break;
        }
    }
    tally
}

fn trials(member: Member, algorithm: &Algorithm) -> Vec<Trial> {
    let mut trials = Vec::new();
    // Few libraries read key files, and the rest would each be listed as skipped.
    for operation in Operation::ALL.into_iter().filter(|it| algorithm.has_operation(*it) && !it.parses()) {
        let trial = |bytes: u64| Trial::new(algorithm, member, operation, bytes);
        match algorithm.fixed_bytes(operation) {
            Some(bytes) => trials.push(trial(bytes as u64)),
            None if operation == Operation::Stream => {
                trials.extend([101, 2 * algorithm.block_bytes() as u64].map(trial))
            }
            None => {
                trials.extend(
                    AGREEMENT_SIZES
                        .into_iter()
                        .filter(|bytes| algorithm.forbids_length(*bytes as usize).is_none())
                        .filter(|bytes| *bytes > 0 || algorithm.tls().is_none())
                        .map(trial),
                );
                trials.extend(
                    algorithm
                        .class()
                        .encrypts()
                        .then(|| Trial { options: [("in_place", "1".into())].into(), ..trial(301) }),
                );
            }
        }
    }
    trials
}
