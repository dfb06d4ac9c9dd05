//! Runs the cases of vector files through every implementation.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Mutex, mpsc},
    thread,
};

use ciphergauge_catalog::{Algorithm, Class, Fault, KnownAnswer, Operation, setting::SLOW};
use ciphergauge_protocol::Job;
use ciphergauge_vectors::{Link, Test, Unroller, Vector, find_files};

use super::Tally;
use crate::{
    check::{Checker, KeyUser, check_answer, job_for},
    client::{Host, Trouble},
    error::PlanError,
    plan::Sources,
    roster::{Member, Roster},
    trial::Data,
};

/// Implementations checked at once. Each mostly waits for its worker, so more than there are cores still helps.
const MOST_AT_ONCE: usize = 6;
const REPEATED_PIECE_BYTES: usize = 1 << 20;
/// Beyond this a KDF takes seconds.
const QUICK_KDF_WORK: f64 = 2e6;

pub struct VectorFiles {
    files: Vec<VectorFile>,
    arguments: Vec<PathBuf>,
    unroller: Unroller,
}

struct VectorFile {
    name: String,
    argument: usize,
    vectors: Vec<Vector>,
}

impl VectorFiles {
    /// Reads files and folders. `algorithm` is the user's word for what their cases are of.
    pub fn read(arguments: &[PathBuf], algorithm: Option<&Algorithm>, unroller: Unroller) -> Result<Self, PlanError> {
        let mut files = Vec::new();
        for found in find_files(arguments)? {
            let vectors = ciphergauge_vectors::read(&found.path, algorithm)?;
            if vectors.is_empty() && !arguments[found.argument].is_dir() {
                return Err(PlanError::NoTestCase(found.path));
            }
            files.extend((!vectors.is_empty()).then(|| VectorFile {
                name: found.path.display().to_string(),
                argument: found.argument,
                vectors,
            }));
        }
        if files.is_empty() {
            return Err(PlanError::NoVectorFile);
        }
        Ok(Self { files, arguments: arguments.into(), unroller })
    }

    /// The files in which no case ran, each with a reason and whether that is so of everything under its argument.
    pub fn idle(&self, tallies: &[Tally]) -> Vec<(&str, String, bool)> {
        let of = |file: &VectorFile| tallies.iter().filter(|tally| tally.source == file.name).collect::<Vec<_>>();
        let is_idle = |file: &VectorFile| of(file).iter().all(|tally| tally.passed + tally.failed == 0);
        let mut is_argument_idle = vec![true; self.arguments.len()];
        self.files.iter().filter(|file| !is_idle(file)).for_each(|file| is_argument_idle[file.argument] = false);
        let reason = |file| of(file).iter().find_map(|tally| tally.skip_reasons.first().cloned()).unwrap_or_default();
        self.files
            .iter()
            .filter(|file| is_idle(file))
            .map(|file| (file.name.as_str(), reason(file), is_argument_idle[file.argument]))
            .collect()
    }

    /// Every case is counted once for each implementation that is here. `slow` admits the cases that take seconds.
    pub fn verify(
        &self,
        implementations: &[String],
        sources: &Sources,
        host: &Host,
        slow: bool,
        progress: &mut dyn FnMut(f64, &str),
    ) -> Result<Vec<Tally>, PlanError> {
        let members = Roster::new(host, sources)?.choose(implementations)?;
        let (queue, (sender, finished)) = (Mutex::new(members.iter().copied()), mpsc::channel());
        let next = || queue.lock().expect("taking a member cannot panic").next();
        let mut tallies = BTreeMap::new();
        thread::scope(|scope| {
            for sender in vec![sender; MOST_AT_ONCE.min(members.len())] {
                scope.spawn(move || {
                    while let Some(member) = next() {
                        let mut checker = Checker::new(
                            Roster::new(host, sources).expect("made once already"),
                            Data::default(),
                            Vec::new(),
                        );
                        let is_here = !matches!(checker.roster.attendance(member), Err(Trouble::Absent(_)));
                        for (index, file) in self.files.iter().enumerate() {
                            let tallies = is_here.then(|| file.tallies(&mut checker, member, slow, self.unroller));
                            sender.send((index, member, tallies)).expect("the receiver outlives the scope");
                        }
                    }
                });
            }
            for (index, member, found) in finished {
                tallies.insert((index, member), found);
                progress(tallies.len() as f64 / (members.len() * self.files.len()) as f64, &self.files[index].name);
            }
        });
        Ok(tallies.into_values().flatten().flatten().collect())
    }
}

impl VectorFile {
    fn tallies(&self, checker: &mut Checker, member: Member, slow: bool, unroller: Unroller) -> Vec<Tally> {
        let mut by_algorithm: BTreeMap<String, (Tally, Result<(), Trouble>)> = BTreeMap::new();
        for Vector { place, case } in &self.vectors {
            // Nearly every case of a KDF has parameters of its own, so they are counted together.
            let family =
                |algorithm: &Algorithm| algorithm.kdf().map_or(algorithm.clone(), |kdf| Algorithm::Kdf(kdf.usual()));
            let family = case.as_ref().ok().map(|(algorithm, _)| family(algorithm));
            let name = family.as_ref().map_or_else(|| "unknown".into(), ToString::to_string);
            let (tally, offered) = by_algorithm.entry(name).or_insert_with_key(|name| {
                let offered = family.map_or(Ok(()), |family| checker.offers(member, &family));
                (Tally::new(&self.name, name, checker.roster.name(member)), offered)
            });
            let verdict = offered.clone().and_then(|()| match case {
                Ok((algorithm, test)) => {
                    run(KeyUser { roster: &mut checker.roster, member, algorithm }, test, slow, unroller)
                }
                Err(reason) => Err(Trouble::Absent(reason.clone())),
            });
            match verdict {
                Err(Trouble::Cancelled) => break,
                Err(trouble) if trouble.is_failure() => {
                    tally.count(Err(Trouble::Wrong(format!("{}, {place}: {trouble}", self.name))))
                }
                verdict => tally.count(verdict),
            }
        }
        by_algorithm.into_values().map(|(tally, _)| tally).collect()
    }
}

fn run(user: KeyUser<'_>, test: &Test, slow: bool, unroller: Unroller) -> Result<(), Trouble> {
    let KeyUser { roster, member, algorithm } = user;
    let expect = |is_right: bool| if is_right { Ok(()) } else { Err(Trouble::Wrong("wrong answer".into())) };
    if let Some(kdf) = algorithm.kdf() {
        if kdf.work() > QUICK_KDF_WORK && !slow {
            return Err(Trouble::Absent(format!("its parameters take seconds; {SLOW} runs it")));
        }
        if ciphergauge_platform::free_memory().is_some_and(|free| kdf.allocated_bytes() > free / MOST_AT_ONCE as u64) {
            return Err(Trouble::Absent("its parameters need more memory than is free here".into()));
        }
    }
    match test {
        Test::Verification { answer, is_valid, internal } => {
            let mut user = KeyUser { roster, member, algorithm };
            match user.accepts(&answer.pair, &answer.input, &answer.output, *internal)? {
                true if !is_valid => Err(Trouble::Wrong("wrong answer: it accepted a forged signature".into())),
                false if *is_valid => Err(Trouble::Wrong("wrong answer: it refused a valid signature".into())),
                _ => Ok(()),
            }
        }
        Test::Answer(answer) if algorithm.class() == Class::Mac => {
            let job = Job { tag_bytes: algorithm.tag_bytes(), ..job_for(algorithm, Operation::Digest, answer) };
            expect(roster.evaluate(member, &job, &answer.input, 1)?.bytes.starts_with(&answer.output))
        }
        Test::Answer(answer) => check_answer(roster, member, algorithm, answer),
        Test::Forgery(answer, tag_bytes) => {
            let job = Job { tag_bytes: *tag_bytes, ..job_for(algorithm, Operation::Decrypt, answer) };
            match roster.evaluate(member, &job, &answer.output, 1) {
                Ok(_) => Err(Trouble::Wrong("wrong answer: it accepted a forged message".into())),
                Err(Trouble::Refused) => Ok(()),
                Err(trouble) => Err(trouble),
            }
        }
        Test::Seek(answer, offset) => {
            let job = Job { offset: *offset, ..job_for(algorithm, Operation::Seek, answer) };
            expect(roster.evaluate(member, &job, &answer.input, 1)?.bytes == answer.output)
        }
        Test::CipherChains(chains) => chains.iter().try_for_each(|chain| {
            check_answer(roster, member, algorithm, &chain.unrolled(algorithm, unroller).map_err(cannot_unroll)?)
        }),
        Test::HashChains(chains) => chains.iter().try_for_each(|chain| {
            expect(follows(roster, member, algorithm, chain.unrolled(algorithm, unroller).map_err(cannot_unroll)?)?)
        }),
        Test::Repeated(answer, bytes) if slow => {
            expect(digest_of_repeats(roster, member, algorithm, answer, *bytes)? == answer.output)
        }
        Test::Repeated(..) => Err(Trouble::Absent(format!("it hashes gigabytes; {SLOW} runs it"))),
    }
}

fn cannot_unroll(fault: Fault) -> Trouble {
    Trouble::Absent(format!("its Monte Carlo chain cannot be built here: {fault}"))
}

fn follows(roster: &mut Roster, member: Member, algorithm: &Algorithm, links: Vec<Link>) -> Result<bool, Trouble> {
    let (messages, digests): (Vec<_>, Vec<_>) = links.into_iter().unzip();
    let job = Job::new(algorithm, Operation::Digest);
    let at_once = roster.with_worker(member, |worker| {
        worker.require("feed")?;
        worker.prepare(0, &job, &[])?;
        worker.digest_each(0, &messages)
    });
    let found = match at_once {
        Err(Trouble::Absent(_)) => {
            messages.iter().map(|message| Ok(roster.evaluate(member, &job, message, 1)?.bytes)).collect()
        }
        found => found,
    };
    Ok(found? == digests)
}

fn digest_of_repeats(
    roster: &mut Roster,
    member: Member,
    algorithm: &Algorithm,
    answer: &KnownAnswer,
    bytes: u64,
) -> Result<Vec<u8>, Trouble> {
    let (mut piece, mut pieces) = (answer.input.clone(), bytes / answer.input.len() as u64);
    while piece.len() < REPEATED_PIECE_BYTES && pieces % 2 == 0 && pieces > 0 {
        (piece, pieces) = (piece.repeat(2), pieces / 2);
    }
    let job = Job { tag_bytes: algorithm.tag_bytes(), ..job_for(algorithm, Operation::Stream, answer) };
    Ok(roster.evaluate(member, &job, &piece, pieces)?.bytes)
}
