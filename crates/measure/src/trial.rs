//! A case as the engine holds it, and the bytes with which it is run.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use ciphergauge_catalog::{Algorithm, Class, Keys, MAX_MESSAGE_BYTES, Operation, setting::SIZES};
use ciphergauge_protocol::Job;
use ciphergauge_results::{Case, Input};

use crate::{
    client::can_be_slow,
    error::PlanError,
    plan::{Plan, file_name},
    roster::Member,
};

/// While a case is checked, its message also lies in the parent, in a reference's worker and in the pipes' frames.
pub(crate) const COPIES_IN_TRANSIT: u64 = 5;
/// As in a TLS 1.2 record.
const ASSOCIATED_DATA_BYTES: usize = 13;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Trial {
    pub algorithm: Algorithm,
    pub implementation: Member,
    pub operation: Operation,
    /// As asked for, before rounding.
    pub bytes: u64,
    pub threads: u32,
    pub split: bool,
    /// The options that change its calls, by their keys in a plan. A switch that is on is `1`.
    pub options: BTreeMap<&'static str, String>,
}

impl Trial {
    pub fn new(algorithm: &Algorithm, implementation: Member, operation: Operation, bytes: u64) -> Self {
        let algorithm = algorithm.clone();
        Self { algorithm, implementation, operation, bytes, threads: 1, split: false, options: BTreeMap::new() }
    }

    pub fn is_in_place(&self) -> bool {
        self.options.contains_key("in_place")
    }

    /// `fresh_key` and `in_place`, which have fields of their own in the results and the protocol, and then the others.
    fn options_by_field(&self) -> ([bool; 2], BTreeMap<String, String>) {
        let mut others = BTreeMap::from_iter(self.options.iter().map(|(key, value)| (key.to_string(), value.clone())));
        (["fresh_key", "in_place"].map(|key| others.remove(key).is_some()), others)
    }

    pub fn case(&self, machine: &str, implementation: &str) -> Case {
        let ([fresh_key, in_place], options) = self.options_by_field();
        Case {
            machine: machine.into(),
            algorithm: self.algorithm.to_string(),
            implementation: implementation.into(),
            operation: self.operation.to_string(),
            operation_version: Some(self.operation.version()),
            fresh_key,
            in_place,
            bytes: self.has_message().then_some(self.bytes),
            threads: self.threads,
            split: self.split,
            options,
        }
    }

    pub fn has_message(&self) -> bool {
        self.algorithm.class().has_messages() || self.operation.is_sized()
    }

    pub fn message_bytes(&self) -> usize {
        self.algorithm.rounded(self.bytes as usize)
    }

    pub fn can_be_slow(&self) -> bool {
        can_be_slow(&self.algorithm, self.operation)
    }

    pub fn has_random_cost(&self) -> bool {
        self.algorithm.has_random_cost(self.operation)
    }

    /// If not, its calls differ by themselves.
    pub fn takes_an_input(&self) -> bool {
        !matches!(self.operation, Operation::Keygen | Operation::Sign | Operation::Encapsulate)
            && self.algorithm.tls().is_none()
    }

    /// Whether it searches for primes. No call can be spared for checking or pacing, and it is timed after the rest.
    pub fn is_slow_and_random(&self) -> bool {
        self.can_be_slow() && self.has_random_cost()
    }

    fn kdf_bytes(&self) -> u64 {
        self.algorithm.kdf().map_or(0, |kdf| kdf.allocated_bytes())
    }

    /// The bytes that one thread touches in a call.
    pub fn touched_bytes(&self) -> u64 {
        let buffers = if self.algorithm.class().encrypts() && !self.is_in_place() { 2 } else { 1 };
        self.kdf_bytes().max(buffers * self.bytes / if self.split { u64::from(self.threads) } else { 1 })
    }

    /// The memory that its prepared buffers and its calls take.
    pub fn memory_bytes(&self) -> u64 {
        let copies = if self.split { 1 } else { u64::from(self.threads) };
        // One of them holds the varied inputs.
        let buffers = if self.algorithm.class().encrypts() { 3 } else { 2 };
        // A connection's message also lies in its payload, on the wire and with its reader.
        let buffers = if self.algorithm.tls().is_some() { 6 } else { buffers };
        let kept_ciphertext = u64::from(self.operation == Operation::Decrypt);
        let each_thread = self.kdf_bytes().saturating_add(64 << 10);
        ((copies * buffers + kept_ciphertext) * self.bytes)
            .saturating_add(each_thread.saturating_mul(self.threads.into()))
    }

    /// Every implementation gets the same key, IV and associated data, so that their outputs can be compared.
    pub fn job(&self) -> Job {
        let mut iv = random_bytes(2, self.algorithm.iv_bytes());
        if self.algorithm == Algorithm::ChaCha20 {
            // Libraries differ once its 32-bit counter overflows.
            iv[..4].fill(0);
        }
        let ([fresh_key, in_place], options) = self.options_by_field();
        let plain = Job::new(&self.algorithm, self.operation);
        let specimen = self.algorithm.specimen().filter(|_| self.operation != Operation::Keygen);
        Job {
            pair: specimen.map_or_else(Keys::default, |specimen| specimen.pair.clone()),
            message_bytes: specimen.filter(|_| self.operation == Operation::Verify).map_or(0, |each| each.input.len()),
            key: random_bytes(1, self.algorithm.key_bytes()),
            iv,
            aad: match specimen.filter(|_| self.operation.parses()) {
                Some(specimen) => specimen.input.clone(),
                None => random_bytes(3, if self.algorithm.class() == Class::Aead { ASSOCIATED_DATA_BYTES } else { 0 }),
            },
            fresh_key: plain.fresh_key || fresh_key,
            in_place,
            threads: self.threads as usize,
            split: self.split,
            options,
            ..plain
        }
    }
}

fn random_bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// The bytes of which every message is a prefix.
#[derive(Default)]
pub(crate) struct Data {
    bytes: Vec<u8>,
    pub input: Option<Input>,
    /// The user's file, as it was named.
    pub path: Option<PathBuf>,
}

impl Data {
    /// No message is longer than `longest`, if that is known.
    pub fn of(plan: &Plan, longest: Option<u64>) -> Result<Self, PlanError> {
        let made = || Ok(if plan.zeros { Self::zeros() } else { Self::default() });
        plan.input.as_deref().map_or_else(made, |path| Self::read(path, longest))
    }

    /// The bytes that take the place of random ones.
    pub fn given(&self) -> Option<&[u8]> {
        self.input.as_ref().map(|_| &self.bytes[..])
    }

    /// Whether the user chose the content of the trial's messages.
    pub fn is_fixed_for(&self, trial: &Trial) -> bool {
        self.input.is_some() && trial.has_message()
    }

    pub fn zeros() -> Self {
        Self { bytes: vec![0], input: Some(Input { file: "zero bytes".into(), bytes: 1 }), path: None }
    }

    /// Reads up to `longest` bytes of a user's file, or all of it.
    pub fn read(path: &Path, longest: Option<u64>) -> Result<Self, PlanError> {
        let problem = |what: String| PlanError::Input { path: path.into(), problem: what };
        let unreadable = |error: std::io::Error| problem(format!("cannot be read: {error}; name a readable file"));
        let remedy = format!("time part of it with {SIZES}, or all of it with `apply`");
        let too_large = || problem(format!("is over the limit of 1 GiB for a timed message; {remedy}"));
        let (source, length): (Box<dyn Read>, _) = if path == Path::new("-") {
            (Box::new(std::io::stdin()), None)
        } else {
            let file = File::open(path).map_err(unreadable)?;
            let length =
                Some(file.metadata().map_err(unreadable)?).filter(|found| found.is_file()).map(|found| found.len());
            (Box::new(file), length)
        };
        if longest.is_none() && length > Some(MAX_MESSAGE_BYTES) {
            return Err(too_large());
        }
        let wanted = longest.map_or(MAX_MESSAGE_BYTES + 1, |longest| longest.clamp(1, MAX_MESSAGE_BYTES));
        // More could not be timed, and filling all of memory first would take seconds.
        let most = ciphergauge_platform::free_memory().map_or(u64::MAX, |free| free / (COPIES_IN_TRANSIT + 1));
        let wanted = wanted.min(most.saturating_add(1));
        let mut bytes = Vec::with_capacity(length.unwrap_or(0).min(wanted) as usize);
        source.take(wanted).read_to_end(&mut bytes).map_err(unreadable)?;
        match bytes.len() as u64 {
            read if read > most => Err(problem(format!("and its copies are over the limit of free memory; {remedy}"))),
            0 => Err(problem("is empty; name a file with data in it".into())),
            read if read > MAX_MESSAGE_BYTES => Err(too_large()),
            read => Ok(Self {
                input: Some(Input { file: file_name(path), bytes: length.unwrap_or(0).max(read) }),
                bytes,
                path: Some(path.into()),
            }),
        }
    }

    /// A user's file is repeated as often as it takes.
    pub fn message(&mut self, length: usize) -> &[u8] {
        if self.bytes.len() < length {
            self.bytes = match &self.input {
                Some(input) => self.bytes.iter().take(input.bytes as usize).cycle().take(length).copied().collect(),
                // The generator fills whole words; a part of one would differ from the same bytes of a longer message.
                None => random_bytes(4, length.next_multiple_of(8)),
            };
        }
        &self.bytes[..length]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_keeps_its_bytes_when_a_longer_one_is_made() {
        let mut data = Data::default();
        let short = data.message(13).to_vec();
        assert_eq!(data.message(1000)[..13], short);
    }

    #[test]
    fn options_reach_both_the_case_and_the_job() {
        let options = [("cold", "1".into()), ("fresh_key", "1".into())].into();
        let trial = Trial { options, ..Trial::new(&Algorithm::ChaCha20, Member::default(), Operation::Encrypt, 64) };
        let (case, job) = (trial.case("", ""), trial.job());
        assert_eq!(Vec::from_iter(case.call_options()), [("fresh_key", "1"), ("cold", "1")]);
        assert_eq!(Vec::from_iter(job.capabilities()), ["fresh_key", "cold"]);
        assert!(case.fresh_key && job.fresh_key && !case.in_place && !job.in_place);
    }

    #[test]
    fn zeros_fill_any_length() {
        assert_eq!(Data::zeros().message(70), [0; 70]);
    }

    #[test]
    fn a_short_file_is_repeated() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "abc").unwrap();
        let mut data = Data::read(file.path(), None).unwrap();
        assert_eq!(data.message(4), b"abca");
        assert_eq!(data.message(8), b"abcabcab");
    }
}
