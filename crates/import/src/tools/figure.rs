//! What a reader finds, before it is checked.

use std::collections::BTreeSet;

use ciphergauge_results::{Case, InFlight, POSSIBLE_NS, Printed, wording::quoted};

use super::lines::{ns_in, number};

pub(super) const MIB: f64 = 1_048_576.0;

/// One run of a tool.
#[derive(Clone, Default)]
pub(super) struct Draft {
    pub tool: &'static str,
    pub library: String,
    /// The library's name, with its version where that tells runs apart.
    pub implementation: String,
    pub version: Option<String>,
    pub command: Option<String>,
    pub setting: Setting,
    pub warnings: Vec<String>,
    pub figures: Vec<Figure>,
}

/// What the lines before a run say of it. Only `conditions` may reach the results.
#[derive(Clone, Default)]
pub(super) struct Setting {
    /// The core and the instruction sets, as parts of a name.
    pub conditions: Vec<String>,
    /// The command with its prompt, and the lines that describe the build and the CPU.
    pub statements: BTreeSet<String>,
    /// Whether anything but the tool's output stands between this run and the last.
    pub follows_text: bool,
}

impl Draft {
    pub fn of(library: &str) -> Self {
        Self { library: library.into(), ..Self::default() }
    }

    /// The first three numbers of the version.
    pub fn release(&self) -> Option<[u32; 3]> {
        let numbers = self.version.as_ref()?.split(|c: char| !c.is_ascii_digit()).take(3);
        numbers.map(|number| number.parse().ok()).collect::<Option<Vec<u32>>>()?.try_into().ok()
    }

    pub fn add(&mut self, line: usize, figures: impl IntoIterator<Item = Figure>) {
        self.figures.extend(figures.into_iter().map(|figure| Figure { line, ..figure }));
    }
}

/// Rates are per second, for all threads together.
#[derive(Clone, Debug)]
pub(super) enum Speed {
    Bytes(f64),
    Calls(f64),
    /// Nanoseconds for one thread's call.
    Time(f64),
    /// Bytes, with the fixed cost of a message taken out.
    Slope(f64),
    /// Why there is no figure.
    Absent(&'static str),
}

#[derive(Clone)]
pub(super) struct Figure {
    pub line: usize,
    pub algorithm: String,
    /// Follows the library's name where a tool times several of its paths.
    pub variant: Option<String>,
    /// Follows the variant where runs differ: in an engine, a core or a side of a diff.
    pub series: Vec<String>,
    pub operation: String,
    pub fresh_key: bool,
    pub in_place: bool,
    pub bytes: Option<u64>,
    pub threads: u32,
    pub in_flight: Option<InFlight>,
    pub speed: Speed,
    pub spread: Spread,
    /// What the tool's own throughput says that one call processes.
    pub work: Option<Work>,
    pub printed: Printed,
    pub notes: Vec<String>,
    /// What the output left unsaid. It becomes a warning of the run.
    pub assumed: Vec<String>,
}

/// What the tool says of a figure's error.
#[derive(Clone, Default)]
pub(super) struct Spread {
    /// The ends of a 95% interval, as multiples of the time.
    pub interval: Option<[f64; 2]>,
    pub samples: Option<u64>,
    pub repeats_ns: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) enum Work {
    /// The least and the most that the printed digits allow.
    Bytes([f64; 2]),
    /// Several things of some other kind, so the time is that of none of our operations.
    Batch,
}

impl Figure {
    pub fn new(algorithm: impl Into<String>, operation: impl Into<String>) -> Self {
        Self {
            line: 0,
            algorithm: algorithm.into(),
            variant: None,
            series: Vec::new(),
            operation: operation.into(),
            fresh_key: false,
            in_place: false,
            bytes: None,
            threads: 1,
            in_flight: None,
            spread: Spread::default(),
            work: None,
            speed: Speed::Absent("the tool gave no figure"),
            printed: Printed::default(),
            notes: Vec::new(),
            assumed: Vec::new(),
        }
    }

    /// Sets the figure: `text` in `unit`, from whose value `speed` works out the speed.
    pub fn printed(self, text: &str, unit: &str, speed: impl FnOnce(f64) -> Speed) -> Self {
        Self {
            speed: speed(number(text)),
            printed: Printed { text: text.into(), unit: unit.into(), ..self.printed },
            ..self
        }
    }

    /// Sets the figure to a time, such as `2.5` and `us`.
    pub fn timed(self, text: &str, unit: &str) -> Self {
        self.printed(text, unit, |time| Speed::Time(time * ns_in(unit)))
    }

    pub fn case(&self, machine: &str, library: &str) -> Case {
        let parts = [library].into_iter().chain(self.variant.iter().chain(&self.series).map(String::as_str));
        Case {
            machine: machine.into(),
            algorithm: self.algorithm.clone(),
            implementation: Vec::from_iter(parts).join("/"),
            operation: self.operation.clone(),
            fresh_key: self.fresh_key,
            in_place: self.in_place,
            bytes: self.bytes,
            threads: self.threads,
            ..Case::default()
        }
    }

    /// The time of one thread's call, or why there is none.
    pub fn ns(&self) -> Result<f64, String> {
        let threads = f64::from(self.threads);
        let ns = match (&self.speed, self.bytes) {
            (Speed::Absent(reason), _) => return Err((*reason).into()),
            (Speed::Bytes(_), None) => return Err("its message size is not in the file".into()),
            (Speed::Bytes(rate), Some(bytes)) => bytes as f64 * threads * 1e9 / rate,
            (Speed::Calls(rate) | Speed::Slope(rate), _) => threads * 1e9 / rate,
            (Speed::Time(ns), _) => *ns,
        };
        if !POSSIBLE_NS.contains(&ns) {
            return Err(format!("{} {} is not a possible figure", quoted(&self.printed.text), self.printed.unit));
        }
        Ok(ns)
    }

    pub fn absent(self, reason: &'static str) -> Self {
        Self { speed: Speed::Absent(reason), ..self }
    }

    pub fn sized(self, bytes: Option<u64>) -> Self {
        Self { bytes, ..self }
    }

    pub fn in_place(self) -> Self {
        Self { in_place: true, ..self }
    }

    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn assuming(mut self, assumption: impl Into<String>) -> Self {
        self.assumed.push(assumption.into());
        self
    }

    /// One more piece of a running message. Our `stream` never decrypts.
    pub fn stream(algorithm: impl Into<String>, decrypts: bool) -> Self {
        Self::new(algorithm, if decrypts { "stream-decrypt" } else { "stream" })
            .noting("One more piece of a running message: no set-up, finish or tag is timed.")
    }

    /// One whole message through a cipher.
    pub fn message(algorithm: impl Into<String>, decrypts: bool) -> Self {
        Self::new(algorithm, if decrypts { "decrypt" } else { "encrypt" })
    }

    pub fn digest(algorithm: impl Into<String>) -> Self {
        Self::new(algorithm, "digest").noting("One whole message: start, absorb, finish.")
    }
}
