//! The screen during a run. It draws and reads keys only when the engine reports, which is between samples.

use std::{
    collections::{BTreeMap, VecDeque},
    io,
    time::{Duration, Instant},
};

use ciphergauge_catalog::Algorithm;
use ciphergauge_measure::{Host, Progress, Stage};
use ciphergauge_report::printable;
use ciphergauge_results::{Case, Results};
use ciphergauge_service::{Answer, Event, Request, RequestError};
use ratatui::{
    crossterm::event::{KeyCode, KeyModifiers},
    layout::{Constraint, Layout},
    style::{Style, Stylize},
    symbols,
    text::Line,
    widgets::LineGauge,
};

use crate::{
    dialogs::moved,
    graphs,
    page::Page,
    terminal::{Stop, Terminal},
};

const REDRAW: Duration = Duration::from_millis(150);
/// Of each case. Older ones scroll off the graph.
const KEPT_SAMPLES: usize = 200;

/// What came besides the answer.
#[derive(Default)]
pub struct Heard {
    /// Worth keeping even if they do not answer the request.
    pub results: Option<Results>,
    pub warnings: Vec<String>,
}

/// If the user stops the work, the answer holds what it had.
pub fn watch(
    terminal: &mut Terminal,
    command: &str,
    request: Request,
    host: &Host,
) -> Result<(Result<Answer, RequestError>, Heard), Stop> {
    let (mut view, mut heard) = (View { command: command.into(), ..View::default() }, Heard::default());
    view.draw(terminal, 0.0, "Starting")?;
    let mut drawn = Instant::now();
    let answer = request.perform(host, &mut |event| match event {
        Event::Progress(progress) => {
            view.record(progress);
            if drawn.elapsed() >= REDRAW {
                // The next screen reports a broken terminal, once the figures are safe.
                view.refresh(terminal, progress).unwrap_or_else(|_| terminal.cancel_work());
                drawn = Instant::now();
            }
        }
        Event::Results(results) => heard.results = Some(results.clone()),
        Event::Warning(warning) => heard.warnings.push(warning.into()),
    });
    terminal.finish_work();
    // An Esc that came too late to stop the run must not close its results.
    while let Ok(Some(_)) = terminal.key_within(Duration::ZERO) {}
    Ok((answer, heard))
}

/// The null transformation is timed beside every cipher, but it is seldom what the user came for.
fn is_null(case: &Case) -> bool {
    case.algorithm == Algorithm::NULL.to_string()
}

#[derive(Default)]
struct View {
    command: String,
    /// One stray key must not end a long run, so stopping takes two. The run goes on between them.
    is_asking_to_stop: bool,
    samples: BTreeMap<Case, VecDeque<(f64, bool)>>,
    shown: Option<Case>,
    /// Until the user chooses a case, the graph stays with one for as long as it gets samples.
    is_chosen: bool,
    shown_grew: Option<Instant>,
}

impl View {
    fn record(&mut self, Progress { case, sample, .. }: Progress<'_>) {
        const STALE: Duration = Duration::from_secs(3);
        let Some(sample) = sample else { return };
        let samples = self.samples.entry(case.clone()).or_default();
        samples.drain(..(samples.len() + 1).saturating_sub(KEPT_SAMPLES));
        samples.push_back(sample);
        let is_stale = self.shown_grew.is_none_or(|grew| grew.elapsed() > STALE);
        if !self.is_chosen && (is_stale || self.shown.as_ref().is_some_and(is_null) && !is_null(case)) {
            self.shown = Some(case.clone());
        }
        if self.shown.as_ref() == Some(case) {
            self.shown_grew = Some(Instant::now());
        }
    }

    fn place(&self) -> usize {
        self.samples.keys().position(|case| Some(case) == self.shown.as_ref()).unwrap_or(0)
    }

    fn refresh(&mut self, terminal: &mut Terminal, progress: Progress<'_>) -> io::Result<()> {
        while let Some(key) = terminal.key_within(Duration::ZERO)? {
            let was_asking = self.is_asking_to_stop;
            self.is_asking_to_stop = matches!(key.code, KeyCode::Esc | KeyCode::Char('q'));
            match key.code {
                KeyCode::Null => self.is_asking_to_stop = was_asking,
                // Esc and y that wait together through a long call are read as Alt-y.
                KeyCode::Char('y' | 'Y') if was_asking || key.modifiers.contains(KeyModifiers::ALT) => {
                    terminal.cancel_work()
                }
                KeyCode::Up | KeyCode::Down if !self.samples.is_empty() => {
                    self.shown = self.samples.keys().nth(moved(self.place(), self.samples.len(), key.code)).cloned();
                    self.is_chosen = true;
                }
                _ => {}
            }
        }
        let Case { algorithm, implementation, .. } = progress.case;
        let doing = match progress.stage {
            Stage::Checking => format!("Checking the answers of {algorithm} in {implementation}"),
            Stage::Timing if is_null(progress.case) => "Timing a plain copy (null), as a yardstick".into(),
            Stage::Timing => format!("Timing {algorithm} in {implementation}"),
            Stage::Waiting => "Waiting for a quiet core: other work is disturbing the runs".into(),
        };
        self.draw(terminal, progress.done, &doing)
    }

    fn draw(&self, terminal: &mut Terminal, done: f64, doing: &str) -> io::Result<()> {
        let page = match self.is_asking_to_stop {
            true => {
                Page::new("Running", "y stop  n go on").warning(Some("Stop the run? What is measured will be kept."))
            }
            false if self.samples.is_empty() => Page::new("Running", "Esc stop, and keep what is measured"),
            false => Page::new("Running", "↑↓ another case  Esc stop, and keep what is measured"),
        };
        terminal.draw(&page.with_command(&self.command), |frame, area| {
            let [gauge_area, doing_area, graph_area] =
                Layout::vertical([Constraint::Length(1), Constraint::Length(2), Constraint::Fill(1)]).areas(area);
            let gauge = LineGauge::default()
                .ratio(if done.is_finite() { done.clamp(0.0, 1.0) } else { 0.0 })
                .filled_symbol(symbols::block::FULL)
                .filled_style(Style::new().cyan())
                .unfilled_style(Style::new().dim());
            frame.render_widget(gauge, gauge_area);
            frame.render_widget(Line::from(printable(doing)), doing_area);
            if let Some((case, samples)) = self.samples.iter().nth(self.place()) {
                let above = vec![
                    graphs::caption(case, self.place(), self.samples.len()),
                    "A selection of the raw runs, not yet graded".dim().into(),
                ];
                graphs::run_times(frame, graph_area, above, &Vec::from_iter(samples.iter().copied()));
            }
        })
    }
}
