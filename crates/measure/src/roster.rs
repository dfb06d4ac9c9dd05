//! The implementations of a run, each with an untimed worker that answers questions about it.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use ciphergauge_catalog::{Algorithm, did_you_mean, nearest, select_among};
use ciphergauge_contestants::{NOT_FOUND, is_uncommon};
use ciphergauge_platform::EXHAUSTED;
use ciphergauge_protocol::{Job, Text};
use ciphergauge_results::Library;
use sha2::{Digest, Sha256};

use crate::{
    client::{
        Calls, Host, Implementation, Joins, Launch, Output, Trouble, Worker, can_be_slow, printable, slowest_ns_of,
    },
    error::PlanError,
    plan::{Sources, file_name},
};

/// After this many hangs an implementation is given up, since each costs a whole timeout.
const MOST_HANGS: u32 = 2;

/// An implementation's place in the roster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Member(usize);

pub(crate) struct Roster {
    pub host: Host,
    /// When a call that can be slow is given up, for the sake of the budget.
    pub cut_off: Option<Instant>,
    /// Where the user's own algorithms are defined.
    pub plan_file: Option<PathBuf>,
    timeout: Option<Duration>,
    seats: Vec<Seat>,
    defined: Vec<Algorithm>,
}

struct Seat {
    implementation: Implementation,
    worker: Option<Worker>,
    /// Its first greeting, or why it cannot take part; `None` until it is first needed.
    greeting: Option<Result<Text, Trouble>>,
    hangs: u32,
}

impl Roster {
    pub fn new(host: &Host, sources: &Sources) -> Result<Self, PlanError> {
        let libraries = sources.libraries.iter().map(|(label, path)| (label, Launch::Library(path.clone())));
        let workers = sources.workers.iter().map(|(label, command)| (label, Launch::Command(command.clone())));
        let functions = sources
            .functions
            .iter()
            .map(|it| (&it.implementation, Launch::Function(it.path.clone(), it.symbol.clone())));
        let mut all = Implementation::known();
        for (label, launch) in libraries.chain(workers).chain(functions) {
            if label.trim() != label || label.is_empty() || label.contains(|c: char| c == ',' || c.is_control()) {
                return Err(PlanError::UnprintableLabel(label.clone()));
            }
            all.retain(|known| !(known.yields_its_name() && known.name.eq_ignore_ascii_case(label)));
            if label.eq_ignore_ascii_case("all") || all.iter().any(|known| is_named_by(&known.name, label)) {
                return Err(PlanError::TakenLabel(label.clone()));
            }
            let folder = sources.folders.get(label).cloned();
            all.push(Implementation { name: label.clone(), launch, joins: Joins::ByDefault, folder });
        }
        let seats =
            all.into_iter().map(|implementation| Seat { implementation, worker: None, greeting: None, hangs: 0 });
        Ok(Self {
            host: host.clone(),
            cut_off: None,
            plan_file: sources.plan_file.clone(),
            timeout: sources.timeout,
            seats: seats.collect(),
            defined: sources.algorithms.clone(),
        })
    }

    pub fn members(&self) -> impl Iterator<Item = Member> + use<> {
        (0..self.seats.len()).map(Member)
    }

    pub fn implementation(&self, member: Member) -> &Implementation {
        &self.seats[member.0].implementation
    }

    pub fn name(&self, member: Member) -> &str {
        &self.implementation(member).name
    }

    /// The one algorithm to which the user's label confines a member, as `sha256` and `sha256/mine` do.
    pub fn sole_algorithm(&self, member: Member) -> Option<Algorithm> {
        let stem = self
            .name(member)
            .split('/')
            .next()
            .filter(|stem| self.implementation(member).is_users() && !stem.contains(['*', '?']))?;
        select_among(&[stem], &self.defined).ok()?.pop()
    }

    /// The algorithms that the user has defined, or named in the labels of `members`.
    pub fn own_algorithms(&self, members: &[Member]) -> Vec<Algorithm> {
        let mut own = self.defined.clone();
        for algorithm in members.iter().filter_map(|member| self.sole_algorithm(*member)) {
            own.extend((!own.contains(&algorithm)).then_some(algorithm));
        }
        own
    }

    /// The members that `names` stand for, present or not. No names stand for the default set.
    pub fn named(&self, names: &[String]) -> Result<Vec<Member>, PlanError> {
        let joining = |most: Joins| self.members().filter(move |member| self.implementation(*member).joins <= most);
        let mut chosen: Vec<Member> = if names.is_empty() { joining(Joins::ByDefault).collect() } else { Vec::new() };
        for name in names.iter().map(|name| name.trim()) {
            let exact: Vec<Member> =
                self.members().filter(|member| self.name(*member).eq_ignore_ascii_case(name)).collect();
            let found = match name {
                _ if name.eq_ignore_ascii_case("all") => joining(Joins::WithAll).collect(),
                _ if exact.is_empty() => {
                    self.members().filter(|member| is_named_by(self.name(*member), name)).collect()
                }
                _ => exact,
            };
            if found.is_empty() {
                let known: Vec<String> = self.members().map(|member| self.name(member).to_owned()).collect();
                let hint = did_you_mean(&nearest(name, known.iter().cloned()));
                return Err(PlanError::UnknownImplementation { name: name.into(), hint, known });
            }
            chosen.extend(found.into_iter().filter(|member| !chosen.contains(member)).collect::<Vec<_>>());
        }
        Ok(chosen)
    }

    /// As [`Roster::named`], but one that is asked for by name and is missing is an error, and the default set
    /// passes over what the build leaves out, and uncommon libraries that are not installed.
    pub fn choose(&mut self, names: &[String]) -> Result<Vec<Member>, PlanError> {
        let mut chosen = self.named(names)?;
        chosen.retain(|member| !names.is_empty() || !matches!(self.implementation(*member).launch, Launch::LeftOut(_)));
        let is_named = |name: &str| names.iter().any(|given| given.trim().eq_ignore_ascii_case(name));
        chosen.retain(|&member| {
            let may_go_unsaid = is_uncommon(self.name(member))
                && !self.implementation(member).is_users()
                && !is_named(self.name(member));
            !(may_go_unsaid
                && matches!(self.greeting(member), Err(Trouble::Absent(reason)) if reason.starts_with(NOT_FOUND)))
        });
        for &member in &chosen {
            if is_named(self.name(member))
                && let Err(Trouble::Absent(reason)) = self.greeting(member)
            {
                return Err(PlanError::of_absence(self.name(member).into(), reason));
            }
        }
        Ok(chosen)
    }

    pub fn greeting(&mut self, member: Member) -> Result<Text, Trouble> {
        if self.seats[member.0].greeting.is_none() {
            let started = self.start(member);
            let seat = &mut self.seats[member.0];
            seat.greeting = Some(started.as_ref().map(|worker| worker.greeting.clone()).map_err(Clone::clone));
            seat.worker = started.ok();
        }
        self.seats[member.0].greeting.clone().expect("set above")
    }

    /// As [`Roster::greeting`], but the user's own implementation has failed if it cannot be started.
    pub fn attendance(&mut self, member: Member) -> Result<Text, Trouble> {
        match self.greeting(member) {
            Err(Trouble::Absent(reason))
                if self.implementation(member).is_users() && !reason.starts_with(EXHAUSTED) =>
            {
                Err(Trouble::Wrong(reason))
            }
            greeting => greeting,
        }
    }

    /// A fresh process of the caller's own.
    pub fn start(&self, member: Member) -> Result<Worker, Trouble> {
        Worker::start(self.implementation(member), &self.host, self.timeout)
    }

    /// The output of the last of `calls` calls.
    pub fn evaluate(&mut self, member: Member, job: &Job, payload: &[u8], calls: u64) -> Result<Output, Trouble> {
        let (longest_ns, cut_off) = (
            slowest_ns_of(job, payload.len(), calls),
            self.cut_off.filter(|_| can_be_slow(&job.algorithm, job.operation)),
        );
        self.with_worker(member, |worker| {
            worker.prepare(0, job, payload)?;
            let ns = worker.run(0, Calls { timed: calls, longest_ns, cut_off, ..Calls::default() })?.running_ns();
            let output = Output { ns, ..worker.output(0, payload.len())? };
            // The next `prepare` would replace it anyway; only large buffers are worth another request.
            if payload.len() > 1 << 16 {
                worker.release(0)?;
            }
            Ok(output)
        })
    }

    /// Talks to the member's untimed worker, which is replaced if it has died.
    pub fn with_worker<T>(
        &mut self,
        member: Member,
        talk: impl FnOnce(&mut Worker) -> Result<T, Trouble>,
    ) -> Result<T, Trouble> {
        if self.host.is_cancelled() {
            return Err(Trouble::Cancelled);
        }
        self.attendance(member)?;
        let mut worker = self.seats[member.0].worker.take().map_or_else(|| self.start(member), Ok)?;
        let answer = talk(&mut worker);
        match &answer {
            Err(trouble) if trouble.ends_the_process() => self.note(member, trouble),
            _ => self.seats[member.0].worker = Some(worker),
        }
        answer
    }

    /// Counts a member's hangs, and gives it up after too many.
    pub fn note(&mut self, member: Member, trouble: &Trouble) {
        let seat = &mut self.seats[member.0];
        if let Trouble::Hung(reason) = trouble {
            seat.hangs += 1;
            if seat.hangs == MOST_HANGS {
                seat.greeting = Some(Err(Trouble::Wrong(format!("given up after {MOST_HANGS} hangs; last, {reason}"))));
            }
        }
    }

    /// The code behind each of `members` that has started.
    pub fn libraries(&self, members: impl Iterator<Item = Member>) -> Vec<Library> {
        let mut hashes = std::collections::HashMap::new();
        let library = |member: Member| {
            let greeting = self.seats[member.0].greeting.as_ref()?.as_ref().ok()?;
            let file = greeting.get("file").map(Path::new);
            Some(Library {
                implementation: self.name(member).into(),
                name: printable(greeting.get("library").unwrap_or(self.name(member))),
                version: greeting
                    .get("version")
                    .filter(|version| !version.is_empty())
                    .map(|version| version.replace(char::is_control, " ")),
                file: file.map(|file| printable(&file_name(file))),
                sha256: file.and_then(|file| hashes.entry(file).or_insert_with(|| sha256_of(file)).clone()),
            })
        };
        members.filter_map(library).collect()
    }
}

/// Whether `name` is `given`, or one of its variants.
fn is_named_by(name: &str, given: &str) -> bool {
    name.eq_ignore_ascii_case(given) || name.split('/').next().is_some_and(|family| family.eq_ignore_ascii_case(given))
}

fn sha256_of(path: &Path) -> Option<String> {
    let mut file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let (mut hash, mut chunk) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut chunk).ok()? {
            0 => return Some(hex::encode(hash.finalize())),
            length => hash.update(&chunk[..length]),
        }
    }
}
