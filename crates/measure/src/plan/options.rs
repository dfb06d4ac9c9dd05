//! The options of a run, each defined once.
//!
//! An option is a field of [`Plan`] or [`Selection`], and a row of [`RunOption::all`]. Its flag, its key in plan files
//! and requests, its place on the console and the page, the recorded command and the shard digest all follow from that.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
    path::PathBuf,
    sync::LazyLock,
    time::Duration,
};

use ciphergauge_catalog::{Algorithm, Operation, SizeList, select, select_among, setting::Setting};

use super::{
    function::Function,
    values::{Arity, Field, ShardChoice},
};
use crate::error::PlanError;

/// What most people must choose between today.
const DEFAULT_ALGORITHMS: [&str; 6] =
    ["aes-128-gcm", "aes-256-gcm", "chacha20-poly1305", "aes-256-xts", "sha256", "sha512"];

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// Their cases are measured together. A case that several select is measured once.
    pub selections: Vec<Selection>,
    pub sources: Sources,
    /// A file whose bytes are the messages, repeated or cut to each size. Random bytes otherwise.
    pub input: Option<PathBuf>,
    pub zeros: bool,
    pub budget: Option<Duration>,
    /// The number of samples of each case, when it is not left to the pilot.
    pub runs: Option<u64>,
    pub shard: Option<ShardChoice>,
    /// The machine's name in the results.
    pub label: Option<String>,
    /// The version of the user's code, in the results.
    pub revision: Option<String>,
    /// Set where the first implementation is the old side of a comparison, and the second the new.
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The share by which the new side may be slower.
    pub limit: Option<f64>,
}

/// Every combination of these. An empty list stands for the default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Names and globs.
    pub algorithms: Vec<String>,
    pub implementations: Vec<String>,
    pub operations: Vec<Operation>,
    pub sizes: Vec<u64>,
    /// Set where the sizes, as they were typed, could have meant something else. The run's warnings repeat it.
    pub sizes_warning: Option<String>,
    /// Whether to add the sizes that a model needs, chosen as the run goes.
    pub sweep: bool,
    pub threads: Vec<u32>,
    pub split: bool,
    pub fresh_key: bool,
    pub in_place: bool,
}

/// The user's own implementations, by label, and the patience with which every worker is treated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    pub libraries: BTreeMap<String, PathBuf>,
    pub workers: BTreeMap<String, String>,
    pub functions: Vec<Function>,
    /// Where the workers of some labels are started, in place of the current folder.
    pub folders: BTreeMap<String, PathBuf>,
    /// Algorithms that the catalog lacks, which only those can offer.
    pub algorithms: Vec<Algorithm>,
    /// The plan that defines them.
    pub plan_file: Option<PathBuf>,
    /// How long a worker may take beyond what its work could need before it counts as hung.
    pub timeout: Option<Duration>,
}

pub struct RunOption {
    /// In plan files and in the page's requests.
    pub key: &'static str,
    pub setting: Setting,
    /// On the console and the page. `None` keeps it off both, as it must for a path.
    pub label: Option<&'static str>,
    /// What stands for its value in a usage line.
    pub placeholder: &'static str,
    pub help: String,
    /// What holds when it is left out, in words.
    pub default: &'static str,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    /// It says which cases there are, so each group of a plan file may have its own.
    Group(fn(&mut Selection) -> &mut dyn Field),
    /// As `Group`, and it changes the calls of the cases for which the second function holds. Those record it, and go
    /// only to workers that declare its key as a capability.
    Call(fn(&mut Selection) -> &mut dyn Field, fn(&Algorithm, Operation) -> bool),
    Whole(fn(&mut Plan) -> &mut dyn Field),
}

impl RunOption {
    /// In the order of a recorded command.
    pub fn all() -> &'static [Self] {
        use Place::{Call, Group, Whole};
        static ALL: LazyLock<Vec<RunOption>> = LazyLock::new(|| {
            let row = |key, flag, label: &'static str, placeholder, place, help: &str, default| {
                let label = Some(label).filter(|label| !label.is_empty());
                RunOption { key, setting: Setting(flag), label, placeholder, help: help.into(), default, place }
            };
            let operations = format!("The calls to time: {}", Operation::ALL.map(Operation::name).join(", "));
            #[rustfmt::skip]
            let rows = vec![
                row("algorithms", "algorithm", "Algorithms", "ALGORITHM", Group(|it| &mut it.algorithms),
                    "Names or globs, such as aes-128-gcm, SHA-256 or 'aes-*-gcm'", "today's usual choices"),
                row("implementations", "impl", "Libraries", "A,B", Group(|it| &mut it.implementations),
                    "Which to use, such as openssl, rustcrypto, builtin, builtin/avx2, a label of your own, or all", ""),
                row("operations", "op", "Operation", "A,B", Group(|it| &mut it.operations),
                    &operations, "encrypt for ciphers, digest for hashes"),
                row("sizes", "sizes", "Sizes", "A,B", Group(|it| it),
                    "Message sizes, or sweep to choose them for `fit`; K and M are binary, KB and MB decimal",
                    "64,1420,16K, or the input's size"),
                row("threads", "threads", "Threads", "A,B", Group(|it| &mut it.threads),
                    "Numbers of threads; each thread takes a message of its own", "1"),
                row("split", "split", "Split", "", Group(|it| &mut it.split),
                    "Make the threads share one message, where the mode allows", ""),
                row("fresh_key", "fresh-key", "Fresh key", "", Call(|it| &mut it.fresh_key, is_keyed_message),
                    "Set up a key for each message", ""),
                row("in_place", "in-place", "In place", "", Call(|it| &mut it.in_place, is_encryption),
                    "Encrypt within one buffer", ""),
                row("input", "input", "", "FILE", Whole(|it| &mut it.input),
                    "Take the messages from this file instead of random bytes", ""),
                row("zeros", "zeros", "Zeros", "", Whole(|it| &mut it.zeros),
                    "Make every message zero bytes instead of random ones", ""),
                row("budget", "budget", "Time budget", "TIME", Whole(|it| &mut it.budget),
                    "The longest that the run may take; it ends sooner when it has enough", ""),
                row("runs", "runs", "Runs", "N", Whole(|it| &mut it.runs),
                    "Take exactly this many samples of each case", "as many as are needed"),
                row("shard", "shard", "", "I/N", Whole(|it| &mut it.shard),
                    "Measure only part I of N", ""),
                row("label", "label", "Machine", "NAME", Whole(|it| &mut it.label),
                    "Name this machine in the results", ""),
                row("revision", "revision", "", "TEXT", Whole(|it| &mut it.revision),
                    "Name the version of your code in the results, such as a commit, for `history`", ""),
                row("timeout", "timeout", "", "TIME", Whole(|it| &mut it.sources.timeout),
                    "How long a worker may be silent, beyond what its work could need, before it counts as hung", "10s"),
            ];
            rows
        });
        &ALL
    }

    pub fn of_key(key: &str) -> Option<&'static Self> {
        Self::all().iter().find(|option| option.key == key)
    }

    pub fn is_of_group(&self) -> bool {
        !matches!(self.place, Place::Whole(_))
    }

    pub fn arity(&self) -> Arity {
        self.first_field(&mut Plan::default()).arity()
    }

    /// Its value, as it would be typed; of the first selection, if the plan has several. A switch that is on has one
    /// empty word.
    pub fn words(&self, plan: &Plan) -> Vec<String> {
        self.first_field(&mut plan.with_only(&plan.selections[0])).words()
    }

    /// Replaces its value in every selection. No words stand for the default.
    pub fn set(&self, plan: &mut Plan, words: &[impl AsRef<OsStr>]) -> Result<(), String> {
        let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
        match self.place {
            Place::Group(field) | Place::Call(field, _) => {
                plan.selections.iter_mut().try_for_each(|each| field(each).set(&words))
            }
            Place::Whole(field) => field(plan).set(&words),
        }
    }

    fn first_field<'a>(&self, plan: &'a mut Plan) -> &'a mut dyn Field {
        match self.place {
            Place::Group(field) | Place::Call(field, _) => field(&mut plan.selections[0]),
            Place::Whole(field) => field(plan),
        }
    }
}

fn is_keyed_message(algorithm: &Algorithm, operation: Operation) -> bool {
    matches!(operation, Operation::Digest | Operation::Encrypt | Operation::Decrypt) && algorithm.key_bytes() > 0
}

fn is_encryption(algorithm: &Algorithm, operation: Operation) -> bool {
    operation.is_sized() && algorithm.class().encrypts()
}

/// The option `sizes`, which sets three of a selection's fields. A word may be a whole list, as it was typed.
impl Field for Selection {
    fn arity(&self) -> Arity {
        Arity::List
    }

    fn set(&mut self, words: &[&OsStr]) -> Result<(), String> {
        let text = Vec::from_iter(words.iter().map(|word| word.to_string_lossy())).join(", ");
        let (sweeps, sizes): (Vec<_>, Vec<_>) =
            text.split(',').partition(|item| item.trim().eq_ignore_ascii_case("sweep"));
        let list = match words.is_empty() || sizes.is_empty() {
            true => SizeList::default(),
            false => sizes.join(",").parse::<SizeList>().map_err(|error| error.to_string())?,
        };
        (self.sizes, self.sizes_warning, self.sweep) = (list.bytes, list.warning, !sweeps.is_empty());
        Ok(())
    }

    fn words(&self) -> Vec<String> {
        SizeList::words(&self.sizes).into_iter().chain(self.sweep.then(|| "sweep".into())).collect()
    }
}

impl Default for Plan {
    /// Today's usual choices.
    fn default() -> Self {
        let (selections, sources) = (vec![Selection::default()], Sources::default());
        Self {
            selections,
            sources,
            input: None,
            zeros: false,
            budget: None,
            runs: None,
            shard: None,
            label: None,
            revision: None,
            comparison: None,
        }
    }
}

impl Plan {
    /// Today's usual choices, in the implementations that these name.
    pub fn using(implementations: &[String], sources: Sources) -> Self {
        let selection = Selection { implementations: implementations.into(), ..Selection::default() };
        Self { selections: vec![selection], sources, ..Self::default() }
    }

    pub fn with_only(&self, selection: &Selection) -> Self {
        let Self { sources, input, label, revision, .. } = self;
        let (sources, input, label, revision) = (sources.clone(), input.clone(), label.clone(), revision.clone());
        Self { selections: vec![selection.clone()], sources, input, label, revision, ..*self }
    }

    /// Those that its first selection names.
    pub fn implementations(&self) -> &[String] {
        &self.selections[0].implementations
    }

    /// What is doubtful in how it was written. A run repeats these among its own warnings.
    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.selections.iter().filter_map(|selection| selection.sizes_warning.clone());
        BTreeSet::from_iter(warnings).into_iter().collect()
    }

    pub fn runs_code(&self) -> bool {
        !self.sources.libraries.is_empty() || !self.sources.workers.is_empty() || !self.sources.functions.is_empty()
    }
}

impl Selection {
    pub fn with_sizes(self, lists: impl IntoIterator<Item = SizeList>) -> Self {
        let SizeList { bytes, warning } = lists.into_iter().collect();
        Self { sizes: bytes, sizes_warning: warning, ..self }
    }

    /// Gives, for each of its cases, the options that change the calls.
    pub(crate) fn call_options(&self) -> impl Fn(&Algorithm, Operation) -> BTreeMap<&'static str, String> {
        let given = Vec::from_iter(RunOption::all().iter().filter_map(|option| {
            let Place::Call(field, applies) = option.place else { return None };
            let words = Some(field(&mut self.clone()).words()).filter(|words| !words.is_empty())?;
            Some((option.key, if option.arity() == Arity::Switch { "1".into() } else { words.join(",") }, applies))
        }));
        move |algorithm, operation| {
            let applying = given.iter().filter(|(_, _, applies)| applies(algorithm, operation));
            applying.map(|(key, value, _)| (*key, value.clone())).collect()
        }
    }

    /// Sets an option as a case records it. `None` if no plan could have given it.
    pub(crate) fn with_call_option(mut self, (key, value): (&str, &str)) -> Option<Self> {
        let Place::Call(field, _) = RunOption::of_key(key)?.place else { return None };
        field(&mut self).set(&Vec::from_iter(value.split(',').map(OsStr::new))).ok().map(|()| self)
    }

    pub(crate) fn chosen_algorithms(&self, defined: &[Algorithm]) -> Result<Vec<Algorithm>, PlanError> {
        Ok(if self.algorithms.is_empty() {
            select(&DEFAULT_ALGORITHMS)
        } else {
            select_among(&self.algorithms, defined)
        }?)
    }
}

#[test]
fn every_option_reads_back_what_it_wrote() {
    for option in RunOption::all() {
        let examples = [
            vec![""],
            vec!["64", "sweep"],
            vec!["decrypt", "stream"],
            vec!["2", "3"],
            vec!["2/4"],
            vec!["5s"],
            vec!["7"],
        ];
        let survives = |words: &Vec<&str>| {
            let mut plan = Plan::default();
            option.set(&mut plan, words).is_ok() && option.words(&plan) == *words && plan != Plan::default()
        };
        assert!(examples.iter().any(survives), "{}", option.key);
    }
}
