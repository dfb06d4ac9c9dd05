//! What to measure.

use std::{path::Path, time::Duration};

use ciphergauge_catalog::setting::Setting;
use ciphergauge_measure::{RunOption, Selection};

use crate::error::Error;

/// A set of cases: every combination of its algorithms, implementations, operations, sizes and threads.
///
/// Each method does what the flag of `ciphergauge run` does, and replaces an earlier choice. Names are checked when the
/// plan is run.
#[derive(Clone, Debug)]
#[must_use]
pub struct Plan {
    inner: ciphergauge_measure::Plan,
    operations: Vec<String>,
}

impl Default for Plan {
    fn default() -> Self {
        Self::new()
    }
}

impl Plan {
    /// The algorithms of your functions, or else the usual ones, in every library that is found, at three sizes.
    pub fn new() -> Self {
        Self { inner: ciphergauge_measure::Plan::default(), operations: Vec::new() }
    }

    /// Reads a plan file, which can also describe algorithms that the catalog lacks, and set every other option.
    ///
    /// # Errors
    /// If the file is no valid plan, or names a library to load or a command to start.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let inner = ciphergauge_measure::Plan::read(path.as_ref(), false).map_err(Error::from_message)?;
        Ok(Self { inner, operations: Vec::new() })
    }

    /// Names and globs, such as `aes-*-gcm`.
    pub fn algorithms(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(texts(names), |selection| &mut selection.algorithms)
    }

    /// Names such as `openssl`, your functions' labels, or `all`.
    pub fn implementations(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(texts(names), |selection| &mut selection.implementations)
    }

    /// Names such as `encrypt` and `decrypt`.
    pub fn operations(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { operations: texts(names), ..self }
    }

    /// Message sizes, in bytes.
    pub fn sizes(self, bytes: impl IntoIterator<Item = u64>) -> Self {
        self.with(false, |selection| &mut selection.sweep)
            .with(None, |selection| &mut selection.sizes_warning)
            .with(Vec::from_iter(bytes), |selection| &mut selection.sizes)
    }

    /// Numbers of threads, each of which takes a message of its own.
    pub fn threads(self, counts: impl IntoIterator<Item = u32>) -> Self {
        self.with(Vec::from_iter(counts), |selection| &mut selection.threads)
    }

    /// The run ends by then, or sooner when it has enough. It may take 3 s more to give every case a first sample.
    pub fn budget(mut self, time: Duration) -> Self {
        const LONGEST: Duration = Duration::from_secs(30 * 24 * 3600);
        self.inner.budget = Some(time.min(LONGEST));
        self
    }

    fn with<T: Clone>(mut self, choice: T, place: fn(&mut Selection) -> &mut T) -> Self {
        self.inner.selections.iter_mut().for_each(|selection| *place(selection) = choice.clone());
        self
    }

    pub(crate) fn checked(&self) -> Result<ciphergauge_measure::Plan, Error> {
        let operations: Result<Vec<_>, _> = self.operations.iter().map(|name| name.parse()).collect();
        Ok(match operations.map_err(Error::from_message)? {
            none if none.is_empty() => self.inner.clone(),
            operations => self.clone().with(operations, |selection| &mut selection.operations).inner,
        })
    }
}

/// What a message to a Rust program calls a setting.
pub(crate) fn name_of(setting: Setting) -> String {
    const METHODS: [&str; 6] = ["algorithms", "implementations", "operations", "sizes", "threads", "budget"];
    match RunOption::all().iter().find(|option| option.setting == setting) {
        Some(RunOption { key, .. }) if METHODS.contains(key) => format!("Plan::{key}"),
        Some(RunOption { key, .. }) => format!("a plan file's `{key}`"),
        None => format!("the command line's {}", setting.flag()),
    }
}

fn texts(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}
