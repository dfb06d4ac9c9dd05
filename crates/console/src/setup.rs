//! The form on which a run or a load is set up, and the dialog behind each of its rows.

use ciphergauge_catalog::{Algorithm, Operation, SizeList, Tls};
use ciphergauge_measure::{Arity, Plan, RunOption};
use ratatui::text::Line;

use crate::{
    Console,
    algorithms::Variant,
    choices::{Choices, Purpose},
    dialogs::{Item, choose, prompt, tick},
    field::Field,
    libraries, load,
    page::Page,
    paths::read_file,
    picker,
    rows::{Row, file, names, sizes},
    terminal::{Stop, Terminal},
    text,
};

impl Console {
    pub(crate) fn set_up(&mut self, terminal: &mut Terminal, purpose: Purpose) -> Result<(), Stop> {
        let mut choices = self.choices.get(&purpose).cloned().unwrap_or_else(|| Choices::new(purpose, &self.base));
        let algorithms = match purpose {
            Purpose::Tls if choices.algorithms.is_empty() => vec![Algorithm::Tls(Tls::TLS13)],
            Purpose::Tls => choices.algorithms.clone(),
            Purpose::Run | Purpose::Load => picker::pick(terminal, &self.base.sources.algorithms, &[])?,
        };
        if algorithms.is_empty() {
            return Ok(());
        }
        choices.set_algorithms(algorithms);
        let title = if purpose == Purpose::Load { "Set up the load" } else { "Set up the run" };
        let (mut place, mut problem) = (0, None::<String>);
        loop {
            let (rows, request, warning) = (Row::all(&choices), choices.request(), choices.warning());
            let opened_at = place;
            let page = |place: usize| {
                let enter = if matches!(rows[place], Row::Start) { "start" } else { "change" };
                let page = Page::new(title, &format!("↑↓ move  Enter {enter}  Esc main menu"))
                    .introduced("Press Enter to start, or move down to change a setting first.")
                    .noting(Some(rows[place].words().1))
                    .warning(warning.as_deref())
                    .complaining(problem.as_deref().filter(|_| place == opened_at));
                match &request {
                    Ok((_, about)) => page.with_command(&about.command),
                    Err(problem) => page.complaining(Some(problem)),
                }
            };
            let items = Vec::from_iter(rows.iter().map(|row| row.item(&choices)));
            if choose(terminal, &items, &mut place, page)?.is_none() {
                self.choices.insert(purpose, choices);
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
        let (keys, modes) = (choices.parts(|each| &each.key), choices.parts(|each| &each.mode));
        match row {
            Row::Start => {
                let Ok((request, about)) = choices.request() else { return Ok(None) };
                return self.perform(terminal, request, about);
            }
            Row::Libraries => {
                let Choices { algorithms, implementations, .. } = choices;
                return libraries::choose(terminal, algorithms, implementations, &self.base, &self.host);
            }
            Row::Algorithms => {
                // A lone algorithm is more often replaced than added to.
                let ticked = if choices.algorithms.len() > 1 { &choices.algorithms[..] } else { &[] };
                choices.set_algorithms(picker::pick(terminal, &self.base.sources.algorithms, ticked)?);
            }
            Row::Keys => {
                let items = parts(choices, |each| &each.key, |each| modes.contains(&each.mode));
                let ticked = tick(terminal, words, &items, &keys)?.filter(some);
                return Ok(ticked.and_then(|keys| choices.set_parts(&keys, &modes).err()));
            }
            Row::Modes => {
                let items = parts(choices, |each| &each.mode, |each| keys.contains(&each.key));
                let ticked = tick(terminal, words, &items, &modes)?.filter(some);
                return Ok(ticked.and_then(|modes| choices.set_parts(&keys, &modes).err()));
            }
            Row::Tls(parameter) => {
                let items = Vec::from_iter(parameter.values().iter().map(|value| Item::new(value, "")));
                let ticked = tick(terminal, words, &items, &parameter.chosen(&choices.algorithms))?;
                choices.set_algorithms(parameter.set(&choices.algorithms, &ticked.unwrap_or_default()));
            }
            Row::Operations => {
                let applies = |each: &Operation| choices.algorithms.iter().any(|it| it.has_operation(*each));
                let items: Vec<Item> = Operation::ALL.into_iter().filter(applies).map(operation_item).collect();
                let ticked = tick(terminal, words, &items, &names(&choices.operations))?;
                update(&mut choices.operations, ticked.map(|all| all.iter().flat_map(|name| name.parse()).collect()));
            }
            Row::Sizes => {
                let answer = prompt(terminal, words, &mut Field::offering(&sizes(choices)), read_sizes)?;
                update(&mut choices.sizes, answer);
            }
            Row::File => {
                let answer = prompt(terminal, words, &mut Field::offering(&file(choices)), read_file)?;
                answer.into_iter().for_each(|file| choices.set_file(file));
            }
            Row::Load(entry) => choices.load.edit(terminal, entry, load::read)?,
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
}

/// Nothing stands for the usual sizes.
fn read_sizes(text: &str) -> Result<SizeList, String> {
    if text.is_empty() { Ok(SizeList::default()) } else { text.parse::<SizeList>().map_err(|error| error.to_string()) }
}

/// The plan with an option as it was typed.
fn with_option(plan: &Plan, option: &RunOption, text: &str) -> Result<Plan, String> {
    let (mut plan, is_list) = (plan.clone(), option.arity() == Arity::List);
    let words = Vec::from_iter(text.split(|c| is_list && [',', ' '].contains(&c)).filter(|word| !word.is_empty()));
    option.set(&mut plan, &words).map(|()| plan)
}

/// Each key size or mode of the family, with the algorithm that it gives beside the other choice.
fn parts(choices: &Choices, part: fn(&Variant) -> &String, suits: impl Fn(&Variant) -> bool) -> Vec<Item> {
    let (family, mut items) = (choices.family().unwrap_or_default(), Vec::<Item>::new());
    for name in family.iter().map(part) {
        if items.iter().all(|item| item.name != *name) {
            let example = family.iter().find(|each| part(each) == name && suits(each));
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
