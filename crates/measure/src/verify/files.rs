//! Runs the cases of vector files through every implementation.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    sync::{Mutex, mpsc},
    thread,
};

use ciphergauge_catalog::Algorithm;
use ciphergauge_vectors::{Doubt, Test, Unroller, Vector, find_files};

use super::{
    Tally,
    cases::{self, MOST_AT_ONCE},
};
use crate::{
    check::{Checker, KeyUser},
    client::{Host, Trouble},
    error::PlanError,
    plan::Sources,
    roster::{Member, Roster},
    trial::Data,
};

/// The algorithm in the tally of cases whose own is not known.
const UNKNOWN: &str = "unknown";

pub struct VectorFiles {
    files: Vec<VectorFile>,
    arguments: Vec<PathBuf>,
    unroller: Unroller,
    /// Why each of the other files could not be read.
    pub refusals: Vec<PlanError>,
}

struct VectorFile {
    name: String,
    argument: usize,
    vectors: Vec<Vector>,
}

impl VectorFiles {
    /// Reads files and folders, and fails only if none can be read. `algorithm` is the user's word for what their
    /// cases are of.
    pub fn read(arguments: &[PathBuf], algorithm: Option<&Algorithm>, unroller: Unroller) -> Result<Self, PlanError> {
        let (mut files, mut refusals) = (Vec::new(), Vec::new());
        for found in find_files(arguments) {
            let argument = found.argument;
            match found.path.and_then(|path| Ok((ciphergauge_vectors::read(&path, algorithm)?, path))) {
                Ok((vectors, path)) if !vectors.is_empty() => {
                    files.push(VectorFile { name: path.display().to_string(), argument, vectors })
                }
                Ok((_, path)) => {
                    refusals.extend((!arguments[argument].is_dir()).then_some(PlanError::NoTestCase(path)))
                }
                Err(error) => refusals.push(error.into()),
            }
        }
        if files.is_empty() && refusals.len() < 2 {
            return Err(refusals.pop().unwrap_or(PlanError::NoVectorFile));
        }
        Ok(Self { files, arguments: arguments.into(), unroller, refusals })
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
        let (mut offers, mut verdicts) = (BTreeMap::new(), Vec::new());
        for vector in &self.vectors {
            let (name, verdict) = match &vector.case {
                Err(reason) => (UNKNOWN.into(), Err(Trouble::Absent(reason.clone()))),
                Ok((algorithm, test)) => {
                    // Nearly every case of a KDF has parameters of its own, so they are counted together.
                    let family = algorithm.kdf().map_or(algorithm.clone(), |kdf| Algorithm::Kdf(kdf.usual()));
                    let offered = offers.entry(family.to_string()).or_insert_with(|| checker.offers(member, &family));
                    let user = &mut KeyUser { roster: &mut checker.roster, member, algorithm };
                    (family.to_string(), offered.clone().and_then(|()| cases::verdict(user, test, slow, unroller)))
                }
            };
            if verdict == Err(Trouble::Cancelled) {
                break;
            }
            verdicts.push(Verdict { vector, name, verdict });
        }
        excuse_misreadings(&mut verdicts);
        let mut by_algorithm = BTreeMap::new();
        for Verdict { vector, name, verdict } in verdicts {
            let tally = by_algorithm
                .entry(name)
                .or_insert_with_key(|name| Tally::new(&self.name, name, checker.roster.name(member)));
            tally.count(verdict.map_err(|trouble| match trouble.is_failure() {
                true => Trouble::Wrong(format!("{}, {}: {trouble}", self.name, vector.place)),
                false => trouble,
            }));
        }
        by_algorithm.into_values().collect()
    }
}

struct Verdict<'a> {
    vector: &'a Vector,
    /// The algorithm that it is counted under.
    name: String,
    verdict: Result<(), Trouble>,
}

impl<'a> Verdict<'a> {
    fn is_mismatch(&self) -> bool {
        matches!(self.verdict, Err(Trouble::Wrong(_) | Trouble::Refused))
    }

    /// A wrong algorithm refuses a forgery too, so that proves no reading.
    fn is_forgery(&self) -> bool {
        matches!(self.vector.case, Ok((_, Test::Forgery(..) | Test::Verification { is_valid: false, .. })))
    }

    fn reading(&self) -> Option<(String, &'a Doubt)> {
        Some((self.name.clone(), self.vector.doubt.as_ref()?))
    }
}

/// Where the file leaves in doubt what a case means, a mismatch skips it, unless a match has settled that doubt.
fn excuse_misreadings(verdicts: &mut [Verdict<'_>]) {
    let answers = || verdicts.iter().filter(|each| !each.is_forgery());
    let matched: HashSet<_> = answers().filter(|each| each.verdict.is_ok()).filter_map(Verdict::reading).collect();
    let mismatched: HashSet<_> = answers().filter(|each| each.is_mismatch()).filter_map(Verdict::reading).collect();
    for each in verdicts {
        let Some(reading @ (_, doubt)) = &each.reading() else { continue };
        let is_excused = match doubt {
            _ if each.is_forgery() && each.verdict.is_ok() => {
                mismatched.contains(reading) && !matched.contains(reading)
            }
            Doubt::Shared(_) => each.is_mismatch() && !matched.contains(reading),
            Doubt::Own(_) => each.is_mismatch(),
        };
        if is_excused {
            (each.name, each.verdict) = (UNKNOWN.into(), Err(Trouble::Absent(doubt.reason().into())));
        }
    }
}
