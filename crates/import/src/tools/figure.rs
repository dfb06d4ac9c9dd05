//! What a reader finds, before it is checked.

use ciphergauge_results::Printed;

use super::lines::number;

pub(super) const MIB: f64 = 1_048_576.0;

/// One run of a tool.
#[derive(Clone, Default)]
pub(super) struct Draft {
    pub tool: &'static str,
    /// The implementation's name.
    pub library: String,
    pub version: Option<String>,
    pub command: Option<String>,
    pub warnings: Vec<String>,
    pub figures: Vec<Figure>,
}

impl Draft {
    pub fn new(tool: &'static str, library: &str) -> Self {
        Self { tool, library: library.into(), ..Self::default() }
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
    pub operation: String,
    pub fresh_key: bool,
    pub in_place: bool,
    pub bytes: Option<u64>,
    pub threads: u32,
    pub speed: Speed,
    pub printed: Printed,
    pub notes: Vec<String>,
    /// What the output left unsaid. It becomes a warning of the run.
    pub assumed: Vec<String>,
}

impl Figure {
    pub fn new(algorithm: impl Into<String>, operation: impl Into<String>) -> Self {
        Self {
            line: 0,
            algorithm: algorithm.into(),
            variant: None,
            operation: operation.into(),
            fresh_key: false,
            in_place: false,
            bytes: None,
            threads: 1,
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
