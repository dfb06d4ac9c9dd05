//! The form on which a run is set up, and the dialog behind each of its rows.

use ciphergauge_catalog::{Operation, format_size};
use ciphergauge_measure::{Arity, Availability, Paths, Plan, RunOption, availability};
use ciphergauge_report::printable;
use ciphergauge_service::Request;
use ratatui::text::Line;

use crate::{
    Console,
    algorithms::Variant,
    choices::{Choices, read_file, read_timed_sizes},
    dialogs::{Item, choose, prompt, tick},
    field::Field,
    page::Page,
    picker,
    terminal::{Stop, Terminal},
    text,
};

#[derive(Clone, Copy)]
enum Row {
    Start,
    Algorithm,
    Keys,
    Modes,
    Operations,
    Libraries,
    Sizes,
    File,
    /// One of a run's options that needs no dialog of its own.
    Other(&'static RunOption),
}

impl Row {
    fn all() -> Vec<Self> {
        use Row::*;
        let is_other = |option: &&RunOption| {
            option.label.is_some() && !["algorithms", "implementations", "operations", "sizes"].contains(&option.key)
        };
        let mut others = Vec::from_iter(RunOption::all().iter().filter(is_other));
        // It is the one most often changed.
        others.sort_by_key(|option| option.key != "runs");
        let first = [Start, Algorithm, Keys, Modes, Operations, Libraries, Sizes, File];
        first.into_iter().chain(others.into_iter().map(Other)).collect()
    }

    /// Its name and its explanation.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Start => ("Start", "Each library's answers are checked, and then it is timed."),
            Self::Algorithm => ("Algorithm", "Choose another algorithm."),
            Self::Keys => ("Key size", "Choose one, or several to compare them."),
            Self::Modes => ("Mode", "How the cipher's blocks are joined into a message. Choose one or several."),
            Self::Operations => ("Operation", "The calls that are timed. Choose one or several."),
            Self::Libraries => ("Libraries", "Whose code is timed. With none ticked, the usual ones are."),
            Self::Sizes => ("Sizes", "Such as 64, 1420, 16K, 1MB. A fitted line needs two or more."),
            Self::File => ("File", "A file to time, whole or cut to each size. Leave it empty for random bytes."),
            Self::Other(option) => (option.label.unwrap_or_default(), &option.help),
        }
    }

    fn item(self, choices: &Choices) -> Item {
        let item = |value: String| Item::new(self.words().0, printable(&value));
        let or = |value: String, otherwise: &str| item(if value.is_empty() { otherwise.into() } else { value });
        let algorithms = choices.algorithms();
        let first = algorithms.first().unwrap_or(&choices.family[0].algorithm);
        match self {
            Self::Start => item("time it with the settings below".into()),
            Self::Algorithm => {
                let mut line = Line::default();
                for algorithm in &algorithms {
                    line.extend([format!("{algorithm} (").into(), text::standing(algorithm.standing()), ")  ".into()]);
                }
                Item::new(self.words().0, line)
            }
            Self::Keys if !first.class().has_messages() => item(String::new()).unavailable("set by the algorithm"),
            Self::Sizes | Self::File if !choices.has_messages() => item(String::new()).unavailable("none to choose"),
            Self::Keys if first.key_bytes() == 0 => item(String::new()).unavailable("no key"),
            Self::Keys if choices.keys.concat().is_empty() => {
                item(String::new()).unavailable(&format!("{} bytes", first.key_bytes()))
            }
            Self::Keys => item(choices.keys.join(", ")),
            Self::Modes if choices.modes.concat().is_empty() => item(String::new()).unavailable("none to choose"),
            Self::Modes => item(choices.modes.join(", ")),
            Self::Operations => {
                or(names(&choices.operations).join(", "), &names(first.default_operations()).join(", "))
            }
            Self::Libraries => or(choices.implementations.join(", "), "the usual ones that have it"),
            Self::Sizes => {
                or(sizes(choices), if choices.file.is_some() { "the whole file" } else { "the usual ones of `run`" })
            }
            Self::File => or(file(choices), "none: random bytes"),
            Self::Other(option) => match option.words(&choices.others) {
                words if option.arity() == Arity::Switch => item(if words.is_empty() { "no" } else { "yes" }.into()),
                words => or(words.join(", "), option.default),
            },
        }
    }
}

fn command_of(plan: &Plan) -> String {
    plan.command_line(&["run"], Paths::Whole).unwrap_or_default()
}

fn names(operations: &[Operation]) -> Vec<String> {
    operations.iter().map(ToString::to_string).collect()
}

fn sizes(choices: &Choices) -> String {
    choices.sizes.iter().copied().map(format_size).collect::<Vec<_>>().join(", ")
}

fn file(choices: &Choices) -> String {
    choices.file.iter().map(|path| path.to_string_lossy()).collect()
}

/// The plan with an option as it was typed.
fn with_option(plan: &Plan, option: &RunOption, text: &str) -> Result<Plan, String> {
    let (mut plan, is_list) = (plan.clone(), option.arity() == Arity::List);
    let words = Vec::from_iter(text.split(|c| is_list && [',', ' '].contains(&c)).filter(|word| !word.is_empty()));
    option.set(&mut plan, &words).map(|()| plan)
}

impl Console {
    /// The settings stay from one visit to the next.
    pub(crate) fn time_an_algorithm(&mut self, terminal: &mut Terminal) -> Result<(), Stop> {
        let Some(variant) = picker::pick(terminal, &self.base.sources.algorithms)? else { return Ok(()) };
        let mut choices = self.choices.take().unwrap_or_else(|| Choices::new(&self.base));
        choices.set_algorithm(variant);
        let (rows, mut place, mut problem) = (Row::all(), 0, None::<String>);
        loop {
            let plan = choices.plan();
            let opened_at = place;
            let page = |place: usize| {
                let enter = if matches!(rows[place], Row::Start) { "start" } else { "change" };
                let page = Page::new("Set up the run", &format!("↑↓ move  Enter {enter}  Esc main menu"))
                    .introduced("Press Enter to start, or move down to change a setting first.")
                    .noting(Some(rows[place].words().1))
                    .complaining(problem.as_deref().filter(|_| place == opened_at));
                match &plan {
                    Ok(plan) => page.with_command(command_of(plan)),
                    Err(problem) => page.complaining(Some(problem)),
                }
            };
            if choose(terminal, &Vec::from_iter(rows.iter().map(|row| row.item(&choices))), &mut place, page)?.is_none()
            {
                self.choices = Some(choices);
                return Ok(());
            }
            problem = self.open(terminal, rows[place], &mut choices)?;
        }
    }

    /// Gives what went wrong, if anything did.
    fn open(&mut self, terminal: &mut Terminal, row: Row, choices: &mut Choices) -> Result<Option<String>, Stop> {
        fn update<T>(setting: &mut T, answer: Option<T>) {
            if let Some(answer) = answer {
                *setting = answer;
            }
        }
        let (words, some) = (row.words(), |ticked: &Vec<String>| !ticked.is_empty());
        match row {
            Row::Start => return self.start(terminal, choices),
            Row::Libraries => return self.choose_libraries(terminal, choices),
            Row::Algorithm => picker::pick(terminal, &self.base.sources.algorithms)?
                .into_iter()
                .for_each(|new| choices.set_algorithm(new)),
            Row::Keys => {
                let items = parts(choices, |each| &each.key, |each| choices.modes.contains(&each.mode));
                let ticked = tick(terminal, words, &items, &choices.keys)?;
                update(&mut choices.keys, ticked.filter(some));
            }
            Row::Modes => {
                let items = parts(choices, |each| &each.mode, |each| choices.keys.contains(&each.key));
                let ticked = tick(terminal, words, &items, &choices.modes)?;
                update(&mut choices.modes, ticked.filter(some));
            }
            Row::Operations => {
                let applies = |each: &Operation| choices.family.iter().any(|it| it.algorithm.has_operation(*each));
                let items: Vec<Item> = Operation::ALL.into_iter().filter(applies).map(operation_item).collect();
                let ticked = tick(terminal, words, &items, &names(&choices.operations))?;
                update(&mut choices.operations, ticked.map(|all| all.iter().flat_map(|name| name.parse()).collect()));
            }
            Row::Sizes => {
                let answer = prompt(terminal, words, &mut Field::offering(&sizes(choices)), read_timed_sizes)?;
                update(&mut choices.sizes, answer);
            }
            Row::File => {
                let answer = prompt(terminal, words, &mut Field::offering(&file(choices)), read_file)?;
                answer.into_iter().for_each(|file| choices.set_file(file));
            }
            Row::Other(option) if option.arity() == Arity::Switch => {
                let toggled = Vec::from_iter(option.words(&choices.others).is_empty().then_some(""));
                return Ok(option.set(&mut choices.others, &toggled).err());
            }
            Row::Other(option) => {
                let mut field = Field::offering(&option.words(&choices.others).join(", "));
                let answer = prompt(terminal, words, &mut field, |text| with_option(&choices.others, option, text))?;
                update(&mut choices.others, answer);
            }
        }
        Ok(None)
    }

    /// The other runtimes are sought only on request, since building their workers can take a minute.
    fn choose_libraries(&self, terminal: &mut Terminal, choices: &mut Choices) -> Result<Option<String>, Stop> {
        const MORE: &str = "more…";
        let (words, mut ticked) = (Row::Libraries.words(), choices.implementations.clone());
        let (mut named, mut has_all) = ([&ticked[..], self.base.implementations()].concat(), false);
        loop {
            let wait = if has_all { " The first time, this can take a minute." } else { "" };
            let page = Page::new(words.0, "Ctrl-C stop").introduced(format!("Looking for libraries…{wait}"));
            terminal.draw(&page, |_, _| {})?;
            let find = |names: &[String]| availability(&choices.algorithms(), names, &self.base.sources, &self.host);
            let found =
                find(&[]).and_then(|usual| Ok(if named.is_empty() { usual } else { [usual, find(&named)?].concat() }));
            let mut items = match found {
                _ if terminal.finish_work() => return Ok(None),
                Err(error) => return Ok(Some(error.to_string())),
                Ok(entries) => library_items(entries),
            };
            if !has_all {
                let place = items.iter().take_while(|item| item.is_open()).count();
                items.insert(place, Item::new(MORE, "look for the rest, such as Go, Java and .NET"));
            }
            let Some(answer) = tick(terminal, words, &items, &ticked)? else { return Ok(None) };
            if !answer.iter().any(|name| name == MORE) {
                choices.implementations = answer;
                return Ok(None);
            }
            named.push("all".into());
            (ticked, has_all) = (answer, true);
        }
    }

    fn start(&mut self, terminal: &mut Terminal, choices: &Choices) -> Result<Option<String>, Stop> {
        let Ok(plan) = choices.plan() else { return Ok(None) };
        let command = command_of(&plan);
        self.perform(terminal, Request::Run(plan), command)
    }
}

/// Each key size or mode of the family, with the algorithm that it gives beside the other choice.
fn parts(choices: &Choices, part: fn(&Variant) -> &String, suits: impl Fn(&Variant) -> bool) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for name in choices.family.iter().map(part) {
        if items.iter().all(|item| item.name != *name) {
            let example = choices.family.iter().find(|each| part(each) == name && suits(each));
            let detail = example.map_or("needs another key size or mode".into(), |Variant { algorithm, .. }| {
                let (standing, reason) = algorithm.standing_and_reason();
                Line::from(vec![text::standing(standing), format!(": {reason}").into()])
            });
            items.push(Item::new(name, detail));
        }
    }
    items
}

fn operation_item(operation: Operation) -> Item {
    let meanings = [
        (Operation::Digest, "one whole message"),
        (Operation::Encrypt, "one whole message, under a ready key"),
        (Operation::Decrypt, "one whole message, under a ready key"),
        (Operation::Stream, "one more piece of a running message"),
        (Operation::Rekey, "a new key, then one block"),
        (Operation::Seek, "a jump in the key stream, then one word"),
        (Operation::Parse, "a private key from DER, until it is ready"),
        (Operation::ParsePem, "the same from PEM"),
        (Operation::Accept, "the server's part of a full handshake"),
        (Operation::Connect, "the client's part of a full handshake"),
        (Operation::AcceptResumed, "the server's part, from a ticket"),
        (Operation::ConnectResumed, "the client's part, from a ticket"),
    ];
    Item::new(operation.name(), meanings.iter().find(|(known, _)| *known == operation).map_or("", |(_, it)| it))
}

/// Those that have one of the algorithms come first; the others say why they do not.
fn library_items(mut entries: Vec<Availability>) -> Vec<Item> {
    entries.sort_by_key(|entry| !entry.available);
    let mut items: Vec<Item> = Vec::new();
    for Availability { implementation, reason, .. } in entries {
        if items.iter().all(|item| item.name != implementation) {
            items.push(reason.iter().fold(Item::new(&implementation, ""), |item, reason| item.unavailable(reason)));
        }
    }
    items
}
