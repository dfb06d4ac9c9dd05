//! The results, in tabs.

use ciphergauge_analysis::model::Fit;
use ciphergauge_catalog::SizeList;
use ciphergauge_report::{
    Document,
    figures::{counted, number, time, width},
    printable,
};
use ciphergauge_results::{Grade, Measurement};
use ciphergauge_service::Conclusion;
use ratatui::{
    Frame,
    crossterm::event::KeyCode,
    layout::{Constraint, Layout, Rect},
    style::{Style, Stylize},
    text::Line,
    widgets::{Paragraph, Tabs},
};

use crate::{
    dialogs::{moved, prompt},
    field::Field,
    graphs,
    outcome::Outcome,
    page::Page,
    saving,
    terminal::{Stop, Terminal},
    text,
};

const FORECAST: (&str, &str) =
    ("Forecast for", "Any size, or several, such as 9000 or 1MB. It need not have been timed.");

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Advice,
    Findings,
    Times,
    Runs,
    Line,
    Models,
    Forecast,
}

impl Tab {
    fn name(self) -> &'static str {
        match self {
            Self::Advice => "Advice",
            Self::Findings => "Findings",
            Self::Times => "Times",
            Self::Runs => "Runs",
            Self::Line => "Fitted line",
            Self::Models => "Models",
            Self::Forecast => "Forecast",
        }
    }
}

enum Content {
    Text(Document),
    Runs,
    Line,
}

struct View {
    tabs: &'static [Tab],
    tab: usize,
    content: Content,
    /// The first line in view, or the case in the graph, and how many there are to move among.
    place: usize,
    places: usize,
    forecast_sizes: SizeList,
}

pub fn show(terminal: &mut Terminal, outcome: &mut Outcome) -> Result<(), Stop> {
    let tabs: &[Tab] = match outcome.answer.conclusion {
        Conclusion::Study(_) => &[Tab::Findings, Tab::Times, Tab::Runs],
        Conclusion::Advice { .. } => &[Tab::Advice, Tab::Times, Tab::Runs],
        Conclusion::Levels => &[Tab::Times],
        _ => &[Tab::Times, Tab::Runs, Tab::Line, Tab::Models, Tab::Forecast],
    };
    let mut view =
        View { tabs, tab: 0, content: Content::Runs, place: 0, places: 0, forecast_sizes: SizeList::default() };
    view.open(0, outcome);
    let mut news = None;
    loop {
        terminal.draw(&view.page(outcome).noting(news.as_deref()), |frame, area| view.draw(frame, area, outcome))?;
        let key = terminal.key()?.code;
        news = news.filter(|_| key == KeyCode::Null);
        match key {
            KeyCode::Esc | KeyCode::Char('q') => return Ok(()),
            KeyCode::Right | KeyCode::Tab => view.open((view.tab + 1) % tabs.len(), outcome),
            KeyCode::Left | KeyCode::BackTab => view.open((view.tab + tabs.len() - 1) % tabs.len(), outcome),
            KeyCode::Char('s') => news = saving::save(terminal, outcome, "results.json")?,
            KeyCode::Char('r') => news = saving::save(terminal, outcome, "report.html")?,
            KeyCode::Char('f') => view.ask_for_forecast(terminal, outcome, Field::default())?,
            KeyCode::Enter if tabs[view.tab] == Tab::Forecast => {
                view.ask_for_forecast(terminal, outcome, Field::default())?
            }
            KeyCode::Char('0'..='9') if tabs[view.tab] == Tab::Forecast => {
                let mut field = Field::default();
                field.press(key.into());
                view.ask_for_forecast(terminal, outcome, field)?;
            }
            key => view.place = moved(view.place, view.places, key),
        }
    }
}

impl View {
    fn open(&mut self, tab: usize, outcome: &Outcome) {
        (self.tab, self.place) = (tab, 0);
        self.content = match self.tabs[tab] {
            Tab::Advice | Tab::Findings => Content::Text(outcome.answer.document()),
            Tab::Runs if !outcome.answer.results.measurements.is_empty() => Content::Runs,
            Tab::Times | Tab::Runs => Content::Text(outcome.times()),
            Tab::Line if !outcome.fits().is_empty() => Content::Line,
            Tab::Line | Tab::Models => Content::Text(outcome.lines()),
            Tab::Forecast if self.forecast_sizes.bytes.is_empty() && !outcome.fits().is_empty() => {
                let mut document = Document::default();
                document.paragraph("Type a size, such as 9000 or 1MB, to see how long a message of that size takes.");
                Content::Text(document)
            }
            Tab::Forecast => Content::Text(outcome.forecast(&self.forecast_sizes)),
        };
    }

    fn ask_for_forecast(&mut self, terminal: &mut Terminal, outcome: &Outcome, mut field: Field) -> Result<(), Stop> {
        let Some(tab) = self.tabs.iter().position(|tab| *tab == Tab::Forecast) else { return Ok(()) };
        if !outcome.fits().is_empty() {
            let read = |text: &str| text.parse::<SizeList>().map_err(|error| error.to_string());
            let Some(sizes) = prompt(terminal, FORECAST, &mut field, read)? else { return Ok(()) };
            self.forecast_sizes = sizes;
        }
        self.open(tab, outcome);
        Ok(())
    }

    fn page(&self, outcome: &Outcome) -> Page {
        let up_and_down = if matches!(self.content, Content::Text(_)) { "scroll" } else { "case" };
        let forecast = if self.tabs.contains(&Tab::Forecast) { "f forecast  " } else { "" };
        let tabs = if self.tabs.len() > 1 { "←→ tab  " } else { "" };
        let hints = format!("{tabs}↑↓ {up_and_down}  {forecast}s save results  r save report  Esc back");
        let then = |next: String| format!("{} -o results.json && ciphergauge {next}", outcome.about.command);
        let sizes = SizeList::words(&self.forecast_sizes.bytes);
        let command = match self.tabs[self.tab] {
            Tab::Line | Tab::Models => then("fit results.json".into()),
            Tab::Forecast if !sizes.is_empty() => then(format!("predict results.json --size {}", sizes.join(","))),
            _ => outcome.about.command.clone(),
        };
        Page::new(&printable(&outcome.about.title), &hints).with_command(command)
    }

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, outcome: &Outcome) {
        let doubts = text::wrapped(&outcome.alarms().join("\n"), area.width);
        let heights = [Constraint::Length(1), Constraint::Length(doubts.len().max(1) as u16), Constraint::Fill(1)];
        let [tabs_area, doubts_area, area] = Layout::vertical(heights).areas(area);
        let tabs = Tabs::new(self.tabs.iter().map(|tab| format!(" {} ", tab.name()))).padding("", "");
        frame.render_widget(tabs.select(self.tab).highlight_style(Style::new().reversed().bold()), tabs_area);
        frame.render_widget(Paragraph::new(doubts).red().bold(), doubts_area);
        match &self.content {
            Content::Text(document) => {
                let (lines, rows) = (text::lines(document, area.width), usize::from(area.height));
                self.places = lines.len().saturating_sub(rows) + 1;
                self.place = self.place.min(self.places - 1);
                frame.render_widget(Paragraph::new(lines[self.place..].to_vec()), area);
                let below = self.places - 1 - self.place;
                if below > 0 {
                    let more = format!("↓ {}", counted(below as u64, "more line"));
                    frame.render_widget(Line::from(more.cyan()).right_aligned(), tabs_area);
                }
            }
            Content::Runs => {
                self.places = outcome.answer.results.measurements.len();
                let measurement = &outcome.answer.results.measurements[self.place];
                let above = vec![graphs::caption(&measurement.case, self.place, self.places), summary(measurement)];
                let samples = measurement.trace.iter().flat_map(|trace| trace.ns.iter().zip(&trace.quiet));
                graphs::run_times(frame, area, above, &Vec::from_iter(samples.map(|(ns, quiet)| (*ns, *quiet))));
            }
            Content::Line => {
                self.places = outcome.fits().len();
                let fit = &outcome.fits()[self.place];
                let caption = fit.series.case.iter().map(|case| graphs::caption(case, self.place, self.places));
                graphs::fitted_line(frame, area, caption.chain([formula(fit)]).collect(), fit);
            }
        }
    }
}

fn summary(Measurement { ns, grade, samples, .. }: &Measurement) -> Line<'static> {
    let width = width(*ns).map(|width| format!(" ({width})")).unwrap_or_default();
    let figure = format!("{}{width} from {}, graded ", time(ns.value), counted(samples.unwrap_or(0), "run"));
    Line::from(vec![figure.into(), if *grade == Grade::Quiet { grade.name().green() } else { grade.name().red() }])
}

fn formula(Fit { line, .. }: &Fit) -> Line<'static> {
    // Any two points lie on a line, so their R² says nothing.
    let r_squared = line.r_squared.filter(|_| line.points > 2).map(|r_squared| format!("   R² = {r_squared:.6}"));
    let (intercept, slope) = (time(line.intercept.value), number(line.slope.value));
    format!("time = {intercept} + {slope} ns × bytes{}", r_squared.unwrap_or_default()).into()
}
