//! The rows of the form for a run or a load, and what each shows.

use ciphergauge_analysis::distinct;
use ciphergauge_catalog::{Algorithm, Operation, format_size};
use ciphergauge_measure::{Arity, RunOption};
use ciphergauge_report::printable;
use ratatui::text::Line;

use crate::{
    choices::{Choices, Purpose, named},
    dialogs::Item,
    entries::Entry,
    libraries, load, text,
    tls::Parameter,
};

/// More algorithms than this have no room for their standings.
const MOST_WITH_STANDING: usize = 2;

#[derive(Clone, Copy)]
pub enum Row {
    Start,
    Algorithms,
    Keys,
    Modes,
    Tls(Parameter),
    Operations,
    Libraries,
    Sizes,
    File,
    Load(&'static Entry),
    /// One of a run's options that needs no dialog of its own.
    Other(&'static RunOption),
}

impl Row {
    pub fn all(choices: &Choices) -> Vec<Self> {
        use Row::*;
        let is_load = choices.purpose == Purpose::Load;
        let is_other = |option: &&RunOption| match is_load {
            true => load::OPTIONS.contains(&option.key),
            false => {
                option.label.is_some()
                    && !["algorithms", "implementations", "operations", "sizes"].contains(&option.key)
            }
        };
        let mut others = Vec::from_iter(RunOption::all().iter().filter(is_other));
        // It is the one most often changed.
        others.sort_by_key(|option| option.key != "runs");
        [
            vec![Start, Algorithms],
            if choices.is_tls() { Parameter::ALL.map(Tls).into() } else { vec![Keys, Modes] },
            vec![Operations, Libraries, Sizes],
            if is_load { load::ENTRIES.iter().map(Load).collect() } else { vec![File] },
            others.into_iter().map(Other).collect(),
        ]
        .concat()
    }

    /// Its name and its explanation.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Start => ("Start", "Each library's answers are checked, and then it is timed."),
            Self::Algorithms => ("Algorithms", "Choose another, or tick several to compare them."),
            Self::Keys => ("Key size", "Choose one, or several to compare them."),
            Self::Modes => ("Mode", "How the cipher's blocks are joined into a message. Choose one or several."),
            Self::Tls(parameter) => parameter.words(),
            Self::Operations => ("Operation", "The calls that are timed. Choose one or several."),
            Self::Libraries => libraries::WORDS,
            Self::Sizes => ("Sizes", "Such as 64, 1420, 16K, 1MB. A comma or a space parts one from the next."),
            Self::File => ("File", "A file to time, whole or cut to each size. Leave it empty for random bytes."),
            Self::Load(entry) => (entry.label, entry.help),
            Self::Other(option) => (option.label.unwrap_or_default(), &option.help),
        }
    }

    pub fn item(self, choices: &Choices) -> Item {
        let item = |value: String| Item::new(self.words().0, printable(&value));
        let or = |value: String, otherwise: &str| item(if value.is_empty() { otherwise.into() } else { value });
        let closed = |reason: &str| item(String::new()).unavailable(reason);
        let (algorithms, first) = (&choices.algorithms, &choices.algorithms[0]);
        let (keys, modes) = (choices.parts(|each| &each.key), choices.parts(|each| &each.mode));
        let is_load = choices.purpose == Purpose::Load;
        match self {
            Self::Start => item("measure with the settings below".into()),
            Self::Algorithms if algorithms.len() > MOST_WITH_STANDING || choices.is_tls() => item(named(algorithms)),
            Self::Algorithms => {
                let mut line = Line::default();
                for algorithm in algorithms {
                    line.extend([format!("{algorithm} (").into(), text::standing(algorithm.standing()), ")  ".into()]);
                }
                Item::new(self.words().0, line)
            }
            Self::Keys | Self::Modes if choices.family().is_none() => closed("as in each algorithm's name"),
            Self::Keys if !first.class().has_messages() => closed("set by the algorithm"),
            Self::Keys if first.key_bytes() == 0 => closed("no key"),
            Self::Keys if keys.concat().is_empty() => closed(&format!("{} bytes", first.key_bytes())),
            Self::Keys => item(keys.join(", ")),
            Self::Modes if modes.concat().is_empty() => closed("none to choose"),
            Self::Modes => item(modes.join(", ")),
            Self::Tls(parameter) => item(parameter.chosen(algorithms).join(", ")),
            Self::Operations if is_load => or(names(&choices.operations).join(", "), "the one that a server does"),
            Self::Operations => {
                let usual = distinct(algorithms.iter().flat_map(Algorithm::default_operations).copied());
                or(names(&choices.operations).join(", "), &names(&usual).join(", "))
            }
            Self::Libraries if is_load && choices.implementations.is_empty() => item("the fastest".into()),
            Self::Libraries => libraries::item(&choices.implementations),
            Self::Sizes | Self::File if !choices.has_messages() => closed("none to choose"),
            Self::Sizes if choices.file.is_some() => or(sizes(choices), "the whole file"),
            Self::Sizes => or(sizes(choices), "the usual"),
            Self::File => or(file(choices), "none: random bytes"),
            Self::Load(entry) => choices.load.item(entry),
            Self::Other(option) => match option.words(&choices.others) {
                words if option.arity() == Arity::Switch => item(if words.is_empty() { "no" } else { "yes" }.into()),
                words if option.default.is_empty() => or(words.join(", "), "not set"),
                words => or(words.join(", "), option.default),
            },
        }
    }
}

pub fn names(operations: &[Operation]) -> Vec<String> {
    operations.iter().map(ToString::to_string).collect()
}

pub fn sizes(choices: &Choices) -> String {
    Vec::from_iter(choices.sizes.bytes.iter().copied().map(format_size)).join(", ")
}

pub fn file(choices: &Choices) -> String {
    choices.file.iter().map(|path| path.to_string_lossy()).collect()
}
