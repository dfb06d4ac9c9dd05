//! Checks an implementation through the very requests that will time it.

mod agreement;
mod answers;
mod battery;
mod forecast;
mod key_user;
mod keys;
mod panel;
mod repeat;
mod tls;
mod transcript;

use std::collections::{HashMap, HashSet};

use ciphergauge_battery::Opinions;
use ciphergauge_catalog::{Algorithm, Class, Kdf, Operation, PublicKeyScheme};
use ciphergauge_protocol::Job;
use ciphergauge_results::Connection;

pub(crate) use answers::{check_answer, job_for};
pub use battery::Depth;
pub(crate) use battery::{Occasion, time_on_users_code};
pub(crate) use key_user::KeyUser;

use crate::{
    client::{Output, Trouble},
    roster::{Member, Roster},
    trial::{Data, Trial},
};

/// Messages up to this size are cheap enough for every check: several calls in a row, and a round trip.
const SMALL_BYTES: usize = 64 << 10;
/// Text, because some libraries take nothing else.
const PASSWORD: &[u8; Kdf::PASSWORD_BYTES] = b"a password to go";
const UNCONFIRMED: &str =
    "No second implementation here could confirm its output; it passed the other checks, which are weaker.";
const UNCHECKED: &str = "Its output is unchecked: no other function of this name gave one to compare it with.";

pub(crate) struct Checker {
    pub roster: Roster,
    pub data: Data,
    /// The members of this run, whose outputs are computed anyway.
    participants: Vec<Member>,
    /// Whether the battery has gone as far as it can, which a command must ask for again.
    is_slow: bool,
    admitted: HashMap<(Member, Algorithm), Result<(), Trouble>>,
    /// Those that are not admitted only because nothing could tell which side of a dispute is wrong.
    undecided: HashSet<(Member, Algorithm)>,
    examined: HashMap<(Member, Algorithm), Result<battery::Passed, Trouble>>,
    /// For the latest algorithm to get the battery.
    opinions: (Algorithm, Opinions),
    outputs: HashMap<agreement::Question, Result<agreement::Fingerprint, Trouble>>,
    /// Each was made by one implementation and confirmed by another, so all can decrypt it. Or a signed message.
    ciphertexts: HashMap<(Algorithm, usize), Vec<u8>>,
    credentials: tls::Credentials,
    key_files: HashMap<(PublicKeyScheme, Operation), Vec<u8>>,
    /// The keys and ciphertexts seen so far, none of which may come twice.
    random_outputs: HashSet<agreement::Fingerprint>,
}

/// What checking a trial found out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checked {
    pub has_second_opinion: bool,
    pub notes: Vec<String>,
    pub connection: Option<Connection>,
}

impl Checked {
    /// What a reader of the trial's figure must be told.
    pub fn all_notes(&self) -> impl Iterator<Item = String> {
        let is_news = !self.has_second_opinion && !self.notes.iter().any(|note| note == UNCHECKED);
        self.notes.iter().cloned().chain(is_news.then(|| UNCONFIRMED.into()))
    }

    /// The note that is about its output, if any. The others are about what a speed includes.
    pub fn doubt(&self) -> Option<String> {
        self.all_notes().find(|note| [UNCHECKED, UNCONFIRMED].contains(&note.as_str()))
    }
}

impl Checker {
    pub fn new(roster: Roster, data: Data, participants: Vec<Member>) -> Self {
        Self {
            roster,
            data,
            participants,
            is_slow: false,
            admitted: HashMap::new(),
            undecided: HashSet::new(),
            examined: HashMap::new(),
            opinions: (Algorithm::NULL, Opinions::default()),
            outputs: HashMap::new(),
            ciphertexts: HashMap::new(),
            credentials: tls::Credentials::default(),
            key_files: HashMap::new(),
            random_outputs: HashSet::new(),
        }
    }

    /// Whether a member offers an algorithm and gets its known answers right.
    pub fn admit(&mut self, member: Member, algorithm: &Algorithm) -> Result<(), Trouble> {
        let key = (member, algorithm.clone());
        if !self.admitted.contains_key(&key) {
            let verdict = self.offers(member, algorithm).and_then(|()| {
                let mut verdicts = algorithm
                    .vouching_answers()
                    .into_iter()
                    .map(|(of, answer)| check_answer(&mut self.roster, member, &of, answer));
                verdicts
                    .find(|verdict| verdict.as_ref().is_err_and(|trouble| !matches!(trouble, Trouble::Absent(_))))
                    .unwrap_or(Ok(()))
            });
            self.admitted.insert(key.clone(), verdict.clone());
            if let Err(trouble) = verdict
                && self.participants.contains(&member)
            {
                let trouble = self.expounded(trouble, member, algorithm, None);
                self.admitted.insert(key.clone(), Err(trouble));
            }
        }
        self.admitted[&key].clone()
    }

    /// Whether a member offers an algorithm, found by running one block through it, or by readying its keys.
    pub fn offers(&mut self, member: Member, algorithm: &Algorithm) -> Result<(), Trouble> {
        if let Some(sole) = self.roster.sole_algorithm(member).filter(|sole| sole != algorithm) {
            return Err(Trouble::Absent(format!("its label says that it is {sole}")));
        }
        if matches!(algorithm, Algorithm::Own(_)) && !self.roster.implementation(member).is_users() {
            return Err(Trouble::Absent("only your own implementations can have an algorithm that you define".into()));
        }
        if let Some(tls) = algorithm.tls() {
            return self.offers_tls(member, tls);
        }
        let trial = |operation| Trial::new(algorithm, member, operation, algorithm.block_bytes() as u64);
        let usual = trial(algorithm.default_operations()[0]);
        if algorithm.class().has_messages() && !algorithm.is_function() {
            return self.evaluate(&usual, member, &usual.job(), 1).map(drop);
        }
        match (self.prepare(&usual), algorithm.class()) {
            // A library may verify what it will not sign.
            (Err(absent @ Trouble::Absent(_)), Class::Signature) => {
                self.prepare(&trial(Operation::Verify)).or(Err(absent))
            }
            (verdict, _) => verdict,
        }
    }

    fn prepare(&mut self, trial: &Trial) -> Result<(), Trouble> {
        let (payload, roster) = self.payload(trial);
        roster.with_worker(trial.implementation, |worker| worker.prepare(0, &trial.job(), payload))
    }

    /// Stands in for [`Checker::check`] where the caller confirms the output of every timed call instead.
    pub fn vouch(&mut self, trial: &Trial) -> Result<Checked, Trouble> {
        self.admit(trial.implementation, &trial.algorithm)?;
        let mut references = self.references(trial.implementation).into_iter();
        let has_second_opinion = references.any(|reference| self.admit(reference, &trial.algorithm).is_ok());
        Ok(Checked { has_second_opinion, ..Checked::default() })
    }

    /// Bars a member from an algorithm: after one wrong answer, none of its figures for it can be trusted.
    pub fn bar(&mut self, member: Member, algorithm: &Algorithm, trouble: &Trouble) {
        let verdict = self.admitted.entry((member, algorithm.clone())).or_insert(Ok(()));
        if trouble.is_failure() && verdict.is_ok() {
            *verdict = Err(trouble.clone());
        }
    }

    /// As [`Checker::bar`], for trouble while `trial` was timed.
    pub fn condemn(&mut self, trial: &Trial, trouble: &Trouble) {
        let command = self.command(Some(trial), &trial.algorithm, &[trial.implementation]);
        self.bar(trial.implementation, &trial.algorithm, &trouble.clone().followed_by(&command));
    }

    pub fn check(&mut self, trial: &Trial) -> Result<Checked, Trouble> {
        let (member, algorithm) = (trial.implementation, &trial.algorithm);
        self.admit(member, algorithm)?;
        let checked = self.check_admitted(trial);
        checked
            .map_err(|trouble| self.expounded(trouble, member, algorithm, Some(trial)))
            .inspect_err(|trouble| self.bar(member, algorithm, trouble))
    }

    /// Adds the smallest failing input and a command to the failure of `trial`, or else of a known answer.
    fn expounded(&mut self, trouble: Trouble, member: Member, algorithm: &Algorithm, trial: Option<&Trial>) -> Trouble {
        if !trouble.is_failure() || self.roster.attendance(member).is_err() {
            return trouble;
        }
        let is_worth_a_search = !matches!(trouble, Trouble::Hung(_)) && battery::has_battery(algorithm);
        let smallest = is_worth_a_search.then(|| self.smallest_failure(member, algorithm, trial)).flatten();
        let case = trial.filter(|_| !matches!(smallest, Some((_, true))));
        let command = self.command(case, algorithm, &[member]);
        trouble.followed_by(&(smallest.map(|(detail, _)| format!(". {detail}")).unwrap_or_default() + &command))
    }

    fn check_admitted(&mut self, trial: &Trial) -> Result<Checked, Trouble> {
        if trial.algorithm.public_key().is_some() {
            return self.check_keys(trial);
        }
        if let Some(tls) = trial.algorithm.tls() {
            return self.check_tls(trial, tls);
        }
        let is_small = trial.message_bytes() <= SMALL_BYTES && !trial.can_be_slow();
        let (member, job) = (trial.implementation, trial.job());
        let calls = if is_small { 3 } else { 1 };
        let made_ciphertext = match trial.operation {
            Operation::Decrypt => self.make_ciphertext(trial)?,
            _ => true,
        };
        let output = self.evaluate(trial, member, &job, calls)?;
        let has_second_opinion = self.confirm(trial, calls, &output.bytes)? && made_ciphertext;
        match trial.operation {
            Operation::Encrypt if is_small || !has_second_opinion => self.check_round_trip(trial)?,
            Operation::Decrypt if trial.algorithm.class() == Class::Aead => {
                let ciphertext = &self.ciphertexts[&(trial.algorithm.clone(), trial.message_bytes())];
                answers::check_forgeries(&mut self.roster, member, &job, ciphertext)?;
            }
            Operation::Stream => self.check_pieces_make_the_whole(trial)?,
            Operation::Seek => self.check_seek_lands_in_the_stream(trial)?,
            _ => {}
        }
        let unchecked = (trial.algorithm.is_function() && !has_second_opinion).then(|| UNCHECKED.into());
        Ok(Checked { has_second_opinion, notes: output.notes.into_iter().chain(unchecked).collect(), connection: None })
    }

    /// The input of a trial that has been checked, beside the roster that it is sent through.
    pub fn payload(&mut self, trial: &Trial) -> (&[u8], &mut Roster) {
        if let Some(tls) = trial.algorithm.tls() {
            return (self.credentials.payload(tls, self.data.message(trial.message_bytes())), &mut self.roster);
        }
        if let Some(scheme) = trial.algorithm.public_key().filter(|_| trial.operation.parses()) {
            let file = self.key_files.entry((scheme, trial.operation)).or_insert_with(|| keys::key_file(trial, scheme));
            return (file, &mut self.roster);
        }
        let payload: &[u8] = match trial.operation {
            Operation::Derive => PASSWORD,
            Operation::Keygen | Operation::Encapsulate => &[],
            Operation::Sign | Operation::Decapsulate | Operation::Agree => {
                trial.algorithm.specimen().map_or(&[], |specimen| &specimen.input)
            }
            Operation::Verify => self.ciphertexts.get(&(trial.algorithm.clone(), 0)).map_or(&[], Vec::as_slice),
            Operation::Decrypt => &self.ciphertexts[&(trial.algorithm.clone(), trial.message_bytes())],
            _ => self.data.message(trial.message_bytes()),
        };
        (payload, &mut self.roster)
    }

    /// Frees what was kept for the trials checked so far.
    pub fn forget_trials(&mut self) {
        self.ciphertexts.clear();
        self.outputs.clear();
        self.credentials.forget_payloads();
    }

    fn evaluate(&mut self, trial: &Trial, member: Member, job: &Job, calls: u64) -> Result<Output, Trouble> {
        let (payload, roster) = self.payload(trial);
        roster.evaluate(member, job, payload, calls)
    }

    /// Says whether a second implementation agreed with it.
    fn make_ciphertext(&mut self, trial: &Trial) -> Result<bool, Trouble> {
        let encryption = Trial::new(&trial.algorithm, trial.implementation, Operation::Encrypt, trial.bytes);
        let ciphertext = self.evaluate(&encryption, trial.implementation, &encryption.job(), 1)?.bytes;
        let has_second_opinion = self.confirm(&encryption, 1, &ciphertext)?;
        self.ciphertexts.insert((trial.algorithm.clone(), trial.message_bytes()), ciphertext);
        Ok(has_second_opinion)
    }

    fn check_round_trip(&mut self, trial: &Trial) -> Result<(), Trouble> {
        let decryption = Trial::new(&trial.algorithm, trial.implementation, Operation::Decrypt, trial.bytes);
        let (member, message) = (trial.implementation, self.data.message(trial.message_bytes()));
        let ciphertext =
            self.roster.evaluate(member, &Job { operation: Operation::Encrypt, ..decryption.job() }, message, 1)?;
        match self.roster.evaluate(member, &decryption.job(), &ciphertext.bytes, 1) {
            Ok(plaintext) if plaintext.bytes != message => {
                Err(Trouble::Wrong(format!("wrong answer: {} bytes do not survive a round trip", message.len())))
            }
            Ok(_) | Err(Trouble::Absent(_)) => Ok(()),
            Err(trouble) => Err(trouble),
        }
    }

    fn check_pieces_make_the_whole(&mut self, trial: &Trial) -> Result<(), Trouble> {
        // As ragged as the piece that is timed: some libraries go on only after whole blocks.
        let (bytes, block) = (trial.message_bytes(), trial.algorithm.block_bytes());
        let piece = self.data.message(bytes.min(1000_usize.next_multiple_of(block) + bytes % block));
        let streamed = Trial::new(&trial.algorithm, trial.implementation, Operation::Stream, 0).job();
        let at_once = Job { operation: trial.algorithm.default_operations()[0], ..streamed.clone() };
        let last = self.roster.evaluate(trial.implementation, &streamed, piece, 3)?.bytes;
        let whole = self.roster.evaluate(trial.implementation, &at_once, &piece.repeat(3), 1)?.bytes;
        let expected = if trial.algorithm.class().encrypts() {
            whole.get(2 * piece.len()..3 * piece.len())
        } else {
            Some(&whole[..])
        };
        if expected == Some(&last) {
            Ok(())
        } else {
            Err(Trouble::Wrong("wrong answer: three pieces differ from the whole message".into()))
        }
    }

    fn check_seek_lands_in_the_stream(&mut self, trial: &Trial) -> Result<(), Trouble> {
        const OFFSET: usize = 2008;
        let (job, message) = (
            Job { offset: OFFSET as u64, threads: 1, ..trial.job() },
            self.data.message(OFFSET + trial.message_bytes()),
        );
        let word = self.roster.evaluate(trial.implementation, &job, &message[OFFSET..], 1)?.bytes;
        let whole = self
            .roster
            .evaluate(trial.implementation, &Job { operation: Operation::Encrypt, offset: 0, ..job }, message, 1)?
            .bytes;
        if whole.get(OFFSET..) == Some(&word) {
            Ok(())
        } else {
            Err(Trouble::Wrong("wrong answer: seeking differs from reading on".into()))
        }
    }
}
