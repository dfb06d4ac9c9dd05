//! The console: screens that build a plan, watch the engine run it, and show the report's documents.
//!
//! Each screen is a function that draws and reads keys until it has its answer. There is only one thread.
//! Internal to ciphergauge: nothing here is a stable interface.

mod algorithms;
mod choices;
mod dialogs;
mod field;
mod graphs;
mod live;
mod outcome;
mod page;
mod picker;
mod results;
mod saving;
mod setup;
mod studies;
mod terminal;
mod text;

use choices::Choices;
use ciphergauge_catalog::setting::{INPUT, Setting};
use ciphergauge_measure::{Host, Plan, RunOption};
use ciphergauge_report::Document;
use ciphergauge_service::Request;
use dialogs::Item;
use outcome::Outcome;
use page::Page;
use terminal::{Stop, Terminal};

/// What the console's messages call a setting.
pub fn name_of(setting: Setting) -> String {
    match RunOption::all().iter().find(|option| option.setting == setting).and_then(|option| option.label) {
        Some(label) => format!("'{label}'"),
        None if setting == INPUT => "'File'".into(),
        None => setting.flag(),
    }
}

pub struct Console {
    host: Host,
    /// With the implementations and the sources that the command line named.
    base: Plan,
    choices: Option<Choices>,
    latest: Option<Outcome>,
    has_seen_failures: bool,
}

impl Console {
    pub fn new(host: Host, base: Plan) -> Self {
        Self { host, base, choices: None, latest: None, has_seen_failures: false }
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

    /// The latest command line, after its figures unless they were saved.
    pub fn parting_words(&self) -> Option<Document> {
        let latest = self.latest.as_ref()?;
        let mut document = if latest.is_saved { Document::default() } else { latest.times() };
        document.heading("To do the same without the console:");
        document.command(&latest.command);
        Some(document)
    }

    pub fn has_seen_failures(&self) -> bool {
        self.has_seen_failures
    }

    fn main_menu(&mut self, terminal: &mut Terminal) -> Result<(), Stop> {
        let mut place = 0;
        loop {
            let results = Item::new("Latest results", "Look at them again, or save them");
            let items = [
                Item::new("Time an algorithm", "Choose a cipher or a hash, and watch it run"),
                Item::new("Repeat a study", "Test a published paper's claims on this machine"),
                if self.latest.is_some() { results } else { results.unavailable("Nothing has been measured yet") },
                Item::new("Quit", ""),
            ];
            let page = |_| {
                Page::new("Main menu", "↑↓ move  Enter choose  q quit")
                    .introduced("What does cryptography cost on this machine?")
            };
            match dialogs::choose(terminal, &items, &mut place, page)? {
                Some(0) => self.time_an_algorithm(terminal)?,
                Some(1) => self.repeat_a_study(terminal)?,
                Some(2) => self.show_latest(terminal)?,
                _ => return Ok(()),
            }
        }
    }

    /// Carries out a request and shows its answer, or gives what went wrong. A run that was stopped before it had
    /// anything leaves the earlier results.
    fn perform(&mut self, terminal: &mut Terminal, request: Request, command: String) -> Result<Option<String>, Stop> {
        let outcome = match live::watch(terminal, &command, request, &self.host)? {
            Ok(answer) => Outcome::new(answer, command),
            Err(error) => return Ok(Some(error.to_string())),
        };
        if outcome.answer.is_empty() {
            return Ok(Some("The run was stopped before its first figure.".into()));
        }
        self.has_seen_failures |= !outcome.answer.results.failures.is_empty();
        self.latest = Some(outcome);
        self.show_latest(terminal).map(|()| None)
    }

    fn show_latest(&mut self, terminal: &mut Terminal) -> Result<(), Stop> {
        self.latest.as_mut().map_or(Ok(()), |latest| results::show(terminal, latest))
    }
}
