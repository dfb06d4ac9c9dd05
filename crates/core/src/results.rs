//! What a run found.

use std::{fmt, path::Path};

use ciphergauge_report::{FileFormat, results_or_report, run_document};
use ciphergauge_results::{self as stored, WholeFile};

use crate::error::Error;

/// Measurements and failures. They display as the tables of `ciphergauge run`.
#[derive(Clone, Debug)]
pub struct Results {
    stored: stored::Results,
    measurements: Vec<Measurement>,
    failures: Vec<Failure>,
}

/// The figure of one case. Times and cycles are per call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// The catalog's name for it, such as `aes-128-gcm`.
    pub algorithm: String,
    /// A library's name, or the label of your function.
    pub implementation: String,
    /// Such as `digest` or `encrypt`.
    pub operation: String,
    /// The message size; `None` for public keys and passwords.
    pub bytes: Option<u64>,
    /// How many threads made calls at once.
    pub threads: u32,
    /// Wall time on a quiet core.
    pub ns: Estimate,
    /// Core cycles on a quiet core, which do not move with its frequency; `None` where they cannot be counted.
    pub cycles: Option<Estimate>,
    /// How far the figure can be trusted.
    pub grade: Grade,
}

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The interval's lower end, if there is an interval.
    pub low: Option<f64>,
    /// Its upper end.
    pub high: Option<f64>,
}

/// How far a figure can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// Enough samples, from enough processes, were taken on a core that nothing else was using.
    Quiet,
    /// Too few were, or the code's own cost varies too much for its mean to be pinned down. The interval is wider for it.
    Noisy,
    /// Nothing can vouch for the samples, usually because this platform has no witnesses.
    Unwitnessed,
}

/// A case that got no figure, because its implementation gave a wrong answer, crashed or hung.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The catalog's name for it.
    pub algorithm: String,
    /// A library's name, or the label of your function.
    pub implementation: String,
    /// What went wrong.
    pub reason: String,
}

impl Results {
    pub(crate) fn new(stored: stored::Results) -> Self {
        let estimate = |stored::Estimate { value, low, high }| Estimate { value, low, high };
        let measurement = |each: &stored::Measurement| {
            let stored::Case { algorithm, implementation, operation, bytes, threads, .. } = each.case.clone();
            let grade = match each.grade {
                stored::Grade::Quiet => Grade::Quiet,
                stored::Grade::Noisy => Grade::Noisy,
                stored::Grade::Unwitnessed | stored::Grade::Imported => Grade::Unwitnessed,
            };
            let (ns, cycles) = (estimate(each.ns), each.cycles.map(estimate));
            Measurement { algorithm, implementation, operation, bytes, threads, ns, cycles, grade }
        };
        let failure = |stored::Unmeasured { case, reason }| Failure {
            algorithm: case.algorithm,
            implementation: case.implementation,
            reason,
        };
        Self {
            measurements: stored.measurements.iter().map(measurement).collect(),
            failures: stored.failures.iter().cloned().map(failure).collect(),
            stored,
        }
    }

    /// One for each case that was measured.
    pub fn measurements(&self) -> &[Measurement] {
        &self.measurements
    }

    /// One for each case that failed. An implementation that merely lacks an algorithm is not among them.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// The results file, with every field and the samples, as `ciphergauge run -o` writes it.
    pub fn to_json(&self) -> String {
        self.stored.to_json()
    }

    /// Writes the results file (`.json`) or a report (`.html`, `.md`, `.tex`, `.csv`, `.svg`), whole or not at all.
    ///
    /// # Errors
    /// If the name has none of those endings, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let format = FileFormat::unless_results(path).map_err(Error::from_message)?;
        WholeFile::write(path, results_or_report(&self.stored, format)).map_err(Error::from_message)
    }
}

impl fmt::Display for Results {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", run_document(&self.stored).to_plain_text())?;
        self.stored
            .runs
            .iter()
            .flat_map(|run| &run.warnings)
            .try_for_each(|warning| writeln!(formatter, "warning: {warning}"))
    }
}
