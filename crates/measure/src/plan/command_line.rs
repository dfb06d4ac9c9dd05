//! The command that repeats a plan.

use std::path::Path;

use ciphergauge_catalog::{
    Algorithm,
    setting::{FUNCTION, INPUT, LIBRARY, Setting, WORKER},
};

use super::{
    function::Function,
    options::{Plan, RunOption},
    values::Arity,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paths {
    /// So that the command runs.
    Whole,
    /// For the results, since a folder may name its owner.
    FileNames,
}

impl Plan {
    /// `command` is what follows `ciphergauge`. `None` for a plan that only a file can express: one of several
    /// selections, or with algorithms of its own.
    pub fn command_line(&self, command: &[&str], paths: Paths) -> Option<String> {
        let defines_none = self.sources.algorithms.iter().all(Algorithm::is_function);
        let ([selection], true) = (&self.selections[..], defines_none) else { return None };
        let path = |path: &Path| if paths == Paths::Whole { path.to_string_lossy().into() } else { file_name(path) };
        let worker = |line: &str| match paths {
            Paths::Whole => line.to_owned(),
            Paths::FileNames => Vec::from_iter(shlex::Shlex::new(line).map(|word| path(word.as_ref()))).join(" "),
        };
        let value = |option: &RunOption| match option.setting {
            INPUT => (INPUT, joined(self.input.as_deref().map(path))),
            setting => (setting, joined(option.words(self))),
        };
        let options = RunOption::all().iter().filter(|option| option.key != "algorithms");
        let (switches, valued): (Vec<_>, Vec<_>) = options.partition(|option| option.arity() == Arity::Switch);
        let libraries = self.sources.libraries.iter().map(|(label, file)| (LIBRARY, format!("{label}={}", path(file))));
        let workers = self.sources.workers.iter().map(|(label, line)| (WORKER, format!("{label}={}", worker(line))));
        let functions = self.sources.functions.iter().map(|it| Function { path: path(&it.path).into(), ..it.clone() });
        let functions = functions.map(|function| (FUNCTION, function.to_string()));

        let start = command.iter().copied().chain(selection.algorithms.iter().map(String::as_str));
        let mut line = start.fold("ciphergauge".to_owned(), |line, word| line + " " + &quoted(word));
        line += &flags(valued.into_iter().map(value).chain(libraries).chain(workers).chain(functions));
        line.extend(
            switches.iter().filter(|it| !it.words(self).is_empty()).map(|it| format!(" {}", it.setting.flag())),
        );
        Some(line)
    }
}

/// Continues a command line with the settings that have a value.
pub(crate) fn flags(values: impl IntoIterator<Item = (Setting, String)>) -> String {
    let given = values.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(setting, value)| format!(" {} {}", setting.flag(), quoted(&value))).collect()
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A command as it was typed, for a plan that only its file can express. Paths are cut down to file names.
pub fn without_folders(arguments: impl Iterator<Item = String>) -> String {
    let word = |word: &str| {
        let (label, value) = word.split_at(word.rfind('=').map_or(0, |place| place + 1));
        // Not every slash is a folder's: `builtin/avx2`, `2/4`.
        let is_path = value.contains('/') && (value.starts_with(['/', '~']) || Path::new(value).exists());
        format!("{label}{}", if is_path { file_name(Path::new(value)) } else { value.into() })
    };
    let argument = |argument: String| quoted(&argument.split(' ').map(word).collect::<Vec<_>>().join(" "));
    arguments.map(argument).collect::<Vec<_>>().join(" ")
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=".contains(c));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default().into_owned() }
}
