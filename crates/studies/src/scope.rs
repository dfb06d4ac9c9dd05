//! The words by which a study picks out a case, as in `ciphers des-ecb decrypt 64K`. Of two of a kind, the later wins.

use ciphergauge_catalog::{Algorithm, Mode, Operation, did_you_mean, nearest, parse_size};
use ciphergauge_measure::parse_rate;
use ciphergauge_results::Case;

use crate::experiment::{Experiment, Planned};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scope {
    experiment: Option<String>,
    algorithm: Option<String>,
    mode: Option<Mode>,
    operation: Option<Operation>,
    size: Option<Size>,
    threads: Option<u32>,
    /// With this, the words pick out a level of load.
    pub users: Option<u32>,
    pub rate: Option<f64>,
    fresh_key: Option<bool>,
    in_place: Option<bool>,
    /// Alternatives, of which the first that was measured is taken.
    pub implementations: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    Smallest,
    Largest,
    Bytes(u64),
}

/// A case, and the cases that differ from it only in size, from the smallest to the largest.
pub(crate) struct Choice<'a> {
    pub case: &'a Case,
    pub series: Vec<&'a Case>,
}

impl Scope {
    pub fn new(words: &str, experiments: &[Experiment]) -> Self {
        let mut scope = Self::default();
        for word in words.split_whitespace() {
            if experiments.iter().any(|experiment| experiment.name == word) {
                scope.experiment = Some(word.into());
            } else if scope.takes(word) {
                continue;
            } else if experiments.iter().flat_map(|each| &each.full.cases).any(|case| case.algorithm == word) {
                // An algorithm that the study defines itself.
                scope.algorithm = Some(word.into());
            } else {
                scope.implementations = word.split('|').map(String::from).collect();
            }
        }
        scope
    }

    /// Whether `word` means the same in every study.
    pub fn is_reserved(word: &str) -> bool {
        Self::default().takes(word)
    }

    fn takes(&mut self, word: &str) -> bool {
        match word {
            "smallest" => self.size = Some(Size::Smallest),
            "largest" => self.size = Some(Size::Largest),
            "fresh-key" | "ready-key" => self.fresh_key = Some(word == "fresh-key"),
            "in-place" | "two-buffers" => self.in_place = Some(word == "in-place"),
            _ => {
                if let Some(threads) = word.strip_prefix("threads=").and_then(|count| count.parse().ok()) {
                    self.threads = Some(threads);
                } else if let Some(users) = users_in(word) {
                    self.users = Some(users);
                } else if let Some(rate) = word.strip_prefix("rate=").and_then(|rate| parse_rate(rate).ok()) {
                    self.rate = Some(rate);
                } else if let Some(mode) = Mode::ALL.into_iter().find(|mode| mode.name() == word) {
                    self.mode = Some(mode);
                } else if let Ok(operation) = word.parse() {
                    self.operation = Some(operation);
                } else if let Ok(bytes) = parse_size(word) {
                    self.size = Some(Size::Bytes(bytes));
                } else if let Ok(algorithm) = word.parse::<Algorithm>() {
                    (self.algorithm, self.mode) = (Some(algorithm.to_string()), None);
                } else {
                    return false;
                }
            }
        }
        true
    }

    /// The first experiment that has the case. The error is a mistake in the study.
    pub fn experiment<'a>(&self, experiments: &'a [Experiment]) -> Result<&'a Experiment, String> {
        self.check_implementations(experiments)?;
        let mut named =
            experiments.iter().filter(|each| self.experiment.as_ref().is_none_or(|name| *name == each.name));
        let found = named.find(|experiment| self.choose(&experiment.full).is_some());
        let experiment =
            found.ok_or("no experiment measures that; check the words, or add the case to an experiment")?;
        let cases = &experiment.full.cases;
        if self.algorithm.is_none() && cases.iter().any(|case| case.algorithm != cases[0].algorithm) {
            return Err(format!("the experiment '{}' has several algorithms; name one", experiment.name));
        }
        Ok(experiment)
    }

    /// A word of no other kind is taken for an implementation, so this is where a misspelt one shows.
    fn check_implementations(&self, experiments: &[Experiment]) -> Result<(), String> {
        let selections = || experiments.iter().flat_map(|experiment| &experiment.full.plan.selections);
        let named = || selections().flat_map(|each| &each.implementations).flat_map(|names| names.split('|'));
        let is_named = |word: &&String| named().any(|name| is_variant(word, name.trim()));
        let Some(word) = self.implementations.iter().find(|word| !is_named(word)) else { return Ok(()) };
        let algorithms = experiments.iter().flat_map(|each| &each.full.cases).map(|case| case.algorithm.as_str());
        let names = experiments.iter().map(|each| each.name.as_str());
        let known: std::collections::BTreeSet<&str> =
            named().chain(algorithms).chain(names).chain(Operation::ALL.map(Operation::name)).collect();
        let hint = did_you_mean(&nearest(word, known.into_iter().map(String::from)));
        Err(format!(
            "'{word}' is not an algorithm, operation or size, nor an experiment or implementation that the study names{hint}"
        ))
    }

    /// How early the words name an implementation; `None` if they rule it out.
    pub fn rank(&self, name: &str) -> Option<usize> {
        let wanted = &self.implementations;
        let is_meant = |wanted: &String| name == wanted || (is_variant(name, wanted) && !name.ends_with("/noaccel"));
        if wanted.is_empty() { Some(0) } else { wanted.iter().position(is_meant) }
    }

    /// What the words leave open is as in the first case that fits them, but the size is then the largest.
    pub fn choose<'a>(&self, planned: &'a Planned) -> Option<Choice<'a>> {
        let has_level = match (&planned.load, self.users) {
            (None, users) => users.is_none() && self.rate.is_none(),
            (Some(load), users) => {
                let has_rate = self.rate.map_or(load.rates.is_empty(), |rate| load.rates.contains(&rate));
                has_rate && users.is_some_and(|users| load.users.contains(&users))
            }
        };
        let cases = has_level.then_some(&planned.cases)?;
        let algorithm =
            self.algorithm.clone().map(|name| match self.mode.and_then(|mode| Some((name.parse().ok()?, mode))) {
                Some((Algorithm::Block(cipher, _), mode)) => Algorithm::Block(cipher, mode).to_string(),
                _ => name,
            });
        let size = self.size.filter(|_| self.operation.is_none_or(Operation::is_sized));
        let first = cases.iter().find(|case| {
            algorithm.as_ref().is_none_or(|algorithm| *algorithm == case.algorithm)
                && self.operation.is_none_or(|operation| operation.name() == case.operation)
                && self.threads.is_none_or(|threads| threads == case.threads)
                && self.fresh_key.is_none_or(|is_fresh| is_fresh == case.fresh_key)
                && self.in_place.is_none_or(|is_in_place| is_in_place == case.in_place)
                && !matches!(size, Some(Size::Bytes(bytes)) if Some(bytes) != case.bytes)
        })?;
        let mut series: Vec<&Case> =
            cases.iter().filter(|case| Case { bytes: first.bytes, ..(*case).clone() } == *first).collect();
        series.sort_by_key(|case| case.bytes);
        let case = match size {
            Some(Size::Bytes(_)) => first,
            Some(Size::Smallest) => series[0],
            Some(Size::Largest) | None => series[series.len() - 1],
        };
        Some(Choice { case, series })
    }
}

/// The number in a word such as `users=16`.
pub(crate) fn users_in(word: &str) -> Option<u32> {
    word.strip_prefix("users=")?.parse().ok()
}

/// Whether `name` is `family`, or one of its variants, as `builtin/avx2` is of `builtin`.
fn is_variant(name: &str, family: &str) -> bool {
    name.eq_ignore_ascii_case(family) || name.split_once('/').is_some_and(|(own, _)| own.eq_ignore_ascii_case(family))
}
