//! Encrypts given bytes and decrypts them again, to show them. Nothing is timed.

use ciphergauge_catalog::{Algorithm, Operation};
use ciphergauge_protocol::Job;

use super::error::ApplyError;
use crate::{
    check::Checker,
    client::{Host, Trouble},
    plan::Sources,
    roster::{Member, Roster},
    trial::{Data, Trial},
};

const CHECKED_BYTES: u64 = 256;

#[derive(Clone, Debug)]
pub struct RoundTrip {
    pub implementation: String,
    /// This and the IV are new for each trip, and no secret.
    pub key: Vec<u8>,
    pub iv: Vec<u8>,
    /// The PKCS#7 bytes that ECB and CBC add.
    pub padding_bytes: usize,
    /// An AEAD's ends in its tag.
    pub encrypted: Vec<u8>,
    /// Without the padding.
    pub decrypted: Vec<u8>,
    pub matches: bool,
}

/// Uses the first of `implementations` that has the algorithm, once it has passed the checks that precede timing.
pub fn round_trip(
    algorithm: &Algorithm,
    message: &[u8],
    implementations: &[String],
    sources: &Sources,
    host: &Host,
) -> Result<RoundTrip, ApplyError> {
    let refusal =
        if algorithm.class().encrypts() { algorithm.forbids_length(message.len()) } else { Some("it is no cipher") };
    if let Some(reason) = refusal {
        return Err(ApplyError::Input(format!("{algorithm} cannot encrypt this message: {reason}")));
    }
    let mut roster = Roster::new(host, sources)?;
    let candidates = roster.choose(implementations)?;
    let mut checker = Checker::new(roster, Data::default(), candidates.clone());
    let mut absences = String::new();
    for member in candidates {
        match there_and_back(&mut checker, member, algorithm, message) {
            Ok(trip) => return Ok(trip),
            Err(Trouble::Absent(reason)) => absences += &format!("\n  {}: {reason}", checker.roster.name(member)),
            Err(trouble) => return Err(ApplyError::of(checker.roster.name(member), trouble)),
        }
    }
    Err(ApplyError::Input(format!("no chosen implementation has {algorithm}; choose another{absences}")))
}

fn there_and_back(
    checker: &mut Checker,
    member: Member,
    algorithm: &Algorithm,
    message: &[u8],
) -> Result<RoundTrip, Trouble> {
    let trial = Trial::new(algorithm, member, Operation::Encrypt, CHECKED_BYTES);
    checker.check(&trial)?;
    let mut job = Job { aad: Vec::new(), ..trial.job() };
    fastrand::fill(&mut job.key);
    // ChaCha20's IV begins with its block counter, which must not overflow.
    let counter_bytes = if *algorithm == Algorithm::ChaCha20 { 4 } else { 0 };
    fastrand::fill(&mut job.iv[counter_bytes..]);
    let block = algorithm.block_bytes();
    let padding_bytes = if algorithm.needs_whole_blocks() { block - message.len() % block } else { 0 };
    let padded = [message, &vec![padding_bytes as u8; padding_bytes]].concat();
    let encrypted = checker.roster.evaluate(member, &job, &padded, 1)?.bytes;
    job.operation = Operation::Decrypt;
    let mut decrypted = checker.roster.evaluate(member, &job, &encrypted, 1)?.bytes;
    let matches = decrypted == padded;
    decrypted.truncate(message.len());
    let implementation = checker.roster.name(member).into();
    Ok(RoundTrip { implementation, key: job.key, iv: job.iv, padding_bytes, encrypted, decrypted, matches })
}
