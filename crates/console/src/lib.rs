//! The console: screens that fill in a request, watch the service carry it out, and show the answer's documents.
//!
//! Each screen is a function that draws and reads keys until it has its answer. There is only one thread.
//! Internal to ciphergauge: nothing here is a stable interface.

mod advice;
mod algorithms;
mod archive;
mod choices;
mod dialogs;
mod earlier;
mod entries;
mod field;
mod graphs;
mod libraries;
mod live;
mod load;
mod outcome;
mod page;
mod paths;
mod picker;
mod results;
mod rows;
mod saving;
mod setup;
mod studies;
mod terminal;
mod text;
mod tls;

use std::collections::BTreeMap;

use advice::AdviceChoices;
use choices::{Choices, Purpose};
use ciphergauge_catalog::setting::{INPUT, Setting};
use ciphergauge_measure::{Host, Plan, RunOption};
use ciphergauge_report::{Document, figures::counted};
use ciphergauge_service::Request;
use dialogs::Item;
use outcome::{About, Outcome, Question};
use page::Page;
use terminal::{Stop, Terminal};

/// What the console's messages call a setting.
pub fn name_of(setting: Setting) -> String {
    let option = RunOption::all().iter().find(|option| option.setting == setting).and_then(|option| option.label);
    let mut entries = advice::ENTRIES.iter().chain(&load::ENTRIES);
    match option.or_else(|| entries.find(|entry| entry.setting == setting).map(|entry| entry.label)) {
        Some(label) => format!("'{label}'"),
        None if setting == INPUT => "'File'".into(),
        None => setting.flag(),
    }
}

pub struct Console {
    host: Host,
    /// With the implementations and the sources that the command line named.
    base: Plan,
    /// Each form keeps its settings from one visit to the next.
    choices: BTreeMap<Purpose, Choices>,
    advice: AdviceChoices,
    /// Those made since the console opened, oldest first.
    outcomes: Vec<Outcome>,
}

impl Console {
    pub fn new(host: Host, base: Plan) -> Self {
        Self { host, advice: AdviceChoices::new(&base), base, choices: BTreeMap::new(), outcomes: Vec::new() }
    }

    /// Takes over the terminal until the user leaves. Says whether Ctrl-C or a signal ended it.
    pub fn show(&mut self) -> std::io::Result<bool> {
        let mut terminal = Terminal::open(self.host.cancel.clone())?;
        match self.main_menu(&mut terminal) {
            Ok(()) => Ok(false),
            Err(Stop::Interrupted) => Ok(true),
            Err(Stop::Broken(error)) => Err(error),
        }
    }

    /// The figures that no file holds, the latest unless they were saved, and the latest command line.
    pub fn parting_words(&self) -> Option<Document> {
        let (latest, earlier) = self.outcomes.split_last()?;
        let shown = earlier.iter().filter(|each| each.is_only_in_memory()).chain((!latest.is_saved).then_some(latest));
        let mut document = Document { blocks: shown.flat_map(|each| each.in_full().blocks).collect() };
        if let Ok(path) = &latest.kept {
            document.heading("Kept under 'Earlier results', and in this file:");
            document.command(path.display().to_string());
        }
        document.heading("To do the same without the console:");
        document.command(&latest.about.command);
        Some(document)
    }

    pub fn has_seen_failures(&self) -> bool {
        self.outcomes.iter().any(|each| !each.answer.results.failures.is_empty())
    }

    fn main_menu(&mut self, terminal: &mut Terminal) -> Result<(), Stop> {
        let mut place = 0;
        loop {
            let earlier = match self.outcomes.len() + self.of_other_sessions().len() {
                0 => Item::new(earlier::TITLE, "").unavailable("Nothing has been measured yet"),
                count => {
                    Item::new(earlier::TITLE, format!("{} to look at again, or save", counted(count as u64, "run")))
                }
            };
            let items = [
                Item::new("Time algorithms", "Choose one or several, and watch them run"),
                Item::new("Get advice", "What to use for a job, and the cores that it needs"),
                Item::new("Time TLS", "Whole handshakes and records"),
                Item::new("Serve a load", "Requests a second and latency, with many users"),
                Item::new("Repeat a study", "Test a published paper's claims on this machine"),
                earlier,
                Item::new("Quit", ""),
            ];
            let page = |_| {
                Page::new("Main menu", "↑↓ move  Enter choose  q quit")
                    .introduced("What does cryptography cost on this machine?")
            };
            match dialogs::choose(terminal, &items, &mut place, page)? {
                Some(0) => self.set_up(terminal, Purpose::Run)?,
                Some(1) => self.get_advice(terminal)?,
                Some(2) => self.set_up(terminal, Purpose::Tls)?,
                Some(3) => self.set_up(terminal, Purpose::Load)?,
                Some(4) => self.repeat_a_study(terminal)?,
                Some(5) => self.list_earlier(terminal)?,
                _ if self.may_quit(terminal)? => return Ok(()),
                _ => {}
            }
        }
    }

    /// Asks only if quitting would lose results.
    fn may_quit(&self, terminal: &mut Terminal) -> Result<bool, Stop> {
        let at_risk = self.outcomes.iter().filter(|each| each.is_only_in_memory()).count() as u64;
        let items =
            [Item::new("Stay", "and save them from 'Earlier results'"), Item::new("Quit", "and print their tables")];
        let page = |_| {
            Page::new("Quit?", "↑↓ move  Enter choose  Esc stay")
                .introduced(format!("No file holds the results of {}.", counted(at_risk, "run")))
        };
        Ok(at_risk == 0 || dialogs::choose(terminal, &items, &mut 0, page)? == Some(1))
    }

    /// Carries out a request, keeps its results and shows its answer; or gives what went wrong.
    fn perform(&mut self, terminal: &mut Terminal, request: Request, mut about: About) -> Result<Option<String>, Stop> {
        let (answer, heard) = live::watch(terminal, &about.command, request, &self.host)?;
        about.warnings.extend(heard.warnings);
        match (answer, heard.results) {
            (Ok(answer), _) if answer.is_empty() => Ok(Some("The run was stopped before its first figure.".into())),
            (Ok(answer), _) => {
                let place = self.outcomes.len();
                self.outcomes.push(Outcome::keeping(answer, about));
                results::show(terminal, &mut self.outcomes[place]).map(|()| None)
            }
            (Err(error), Some(results)) if results.has_figures() => {
                self.outcomes.push(Outcome::keeping(results.into(), About { question: Question::Figures, ..about }));
                Ok(Some(format!("{error}\nWhat was measured is under 'Earlier results'.")))
            }
            (Err(error), _) => Ok(Some(error.to_string())),
        }
    }
}
