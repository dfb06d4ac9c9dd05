//! The list of earlier results, which outlast the console.

use std::path::{Path, PathBuf};

use ciphergauge_measure::Host;
use ciphergauge_report::figures::counted;
use ciphergauge_results::Results;
use ciphergauge_service::{Answer, Conclusion, Part, Request, ResultsFrom};
use ciphergauge_studies::Study;
use ratatui::{style::Stylize, text::Line};

use crate::{
    Console,
    advice::Asked,
    archive,
    dialogs::{Item, choose},
    outcome::{About, Outcome, Question, now_ms},
    page::Page,
    results,
    terminal::{Stop, Terminal},
};

pub const TITLE: &str = "Earlier results";

impl Console {
    pub(crate) fn of_other_sessions(&self) -> Vec<(PathBuf, About)> {
        let is_ours = |path: &PathBuf| self.outcomes.iter().any(|each| each.kept.as_ref() == Ok(path));
        archive::list().into_iter().filter(|(path, _)| !is_ours(path)).collect()
    }

    pub(crate) fn list_earlier(&mut self, terminal: &mut Terminal) -> Result<(), Stop> {
        let (others, ours) = (self.of_other_sessions(), self.outcomes.len());
        let abouts = self.outcomes.iter().rev().map(|each| &each.about).chain(others.iter().map(|(_, about)| about));
        let (items, commands): (Vec<_>, Vec<_>) = abouts.map(|about| (item(about), about.command.clone())).unzip();
        let (mut place, mut problem) = (0, None::<String>);
        while place < items.len() {
            let opened_at = place;
            let page = |place: usize| {
                Page::new(TITLE, "↑↓ move  Enter open  Esc main menu")
                    .introduced("The latest runs are kept, newest first. Save those that you want for good.")
                    .complaining(problem.as_deref().filter(|_| place == opened_at))
                    .with_command(&commands[place])
            };
            let Some(row) = choose(terminal, &items, &mut place, page)? else { break };
            problem = None;
            match row.checked_sub(ours).map(|row| reopened(&others[row].0, others[row].1.clone())) {
                None => results::show(terminal, &mut self.outcomes[ours - 1 - row])?,
                Some(Ok(mut outcome)) => results::show(terminal, &mut outcome)?,
                Some(Err(error)) => problem = Some(error),
            }
        }
        Ok(())
    }
}

fn item(about: &About) -> Item {
    let mut line = Line::default();
    line.extend(about.is_partial.then(|| "partial: ".red()));
    line.push_span(ciphergauge_report::printable(&about.title));
    Item::new(&age(now_ms().saturating_sub(about.ended_ms) / 1000), line)
}

fn age(seconds: u64) -> String {
    let unit = [(86_400, "day"), (3600, "hour"), (60, "minute")].into_iter().find(|(length, _)| seconds >= *length);
    unit.map_or("just now".into(), |(length, name)| format!("{} ago", counted(seconds / length, name)))
}

/// If the question can no longer be put, as when a file of sizes has gone, the figures are shown with the reason.
fn reopened(path: &Path, mut about: About) -> Result<Outcome, String> {
    let results = Results::read(path).map_err(|error| error.to_string())?;
    let answer = answer_again(&about.question, results.clone()).unwrap_or_else(|reason| {
        about.warnings.push(format!("Only the figures can be shown: {reason}"));
        results.into()
    });
    Ok(Outcome::new(answer, about, Ok(path.into())))
}

fn answer_again(question: &Question, results: Results) -> Result<Answer, String> {
    let from = |results| ResultsFrom::File(results, Part::default());
    let request = match question {
        Question::Figures => return Ok(results.into()),
        Question::Load => return Ok(Answer { conclusion: Conclusion::Levels, ..results.into() }),
        Question::Advice { job, typed } => {
            let job = job.parse().map_err(|error| format!("{error}"))?;
            Request::Advise(Asked::read(&job, typed)?.request, from(results))
        }
        Question::Study { name, quick } => {
            let study = Study::paper(name).ok_or_else(|| format!("there is no study '{name}'"))?;
            Request::Study { name: name.clone(), studies: vec![study], quick: *quick, from: from(results) }
        }
    };
    request.perform(&Host::default(), &mut |_| {}).map_err(|error| error.to_string())
}
