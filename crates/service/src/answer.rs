//! What a request came to, in each form that a front end shows or saves.

use ciphergauge_analysis::{
    advice::{Advice, Subject},
    history::History,
    load::{LevelSeries, series},
};
use ciphergauge_report::{
    Block, ComparisonView, Document, FileFormat, Section, advice_chart, advice_document, comparison_csv,
    history_document, leak_document, leaks_csv, partial, results_csv, run_document, sizing_answer, survey_document,
};
use ciphergauge_results::{LeakVerdict, Results, wording::with_json_escapes};
use ciphergauge_studies::Assessment;
use serde_json::json;

use crate::{advice_records::advice_records, comparing::Compared, records::Records};

pub struct Answer {
    /// What it rests on. A comparison of two files has none of its own.
    pub results: Results,
    /// Whether those were measured for this request.
    pub is_measured: bool,
    pub conclusion: Conclusion,
}

pub enum Conclusion {
    /// The results are the answer.
    Figures,
    /// So are those of a load.
    Levels,
    /// And those of tests for leaks. If `strict`, only a conclusion passes.
    Leaks {
        strict: bool,
    },
    Comparison(Box<Compared>),
    /// `rate` is in calls a second.
    Advice {
        subject: Subject,
        advice: Box<Advice>,
        rate: Option<f64>,
    },
    /// The run that advice needed was stopped, or its implementations failed.
    NothingToRank,
    Study(Assessment),
    History(Box<History>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    /// A wrong answer, a regression, a timing leak, or an implementation that crashed.
    Failed,
    Interrupted,
}

impl Ending {
    pub fn of(results: &Results) -> Self {
        match results.runs.iter().any(|run| run.interrupted) {
            _ if !results.failures.is_empty() => Self::Failed,
            true => Self::Interrupted,
            false => Self::Done,
        }
    }
}

impl Answer {
    pub fn ending(&self) -> Ending {
        let has = |verdict| self.results.leaks.iter().any(|test| test.verdict == verdict);
        match (if self.is_measured { Ending::of(&self.results) } else { Ending::Done }, &self.conclusion) {
            (Ending::Done, Conclusion::Comparison(compared))
                if !compared.findings.failures.is_empty() || compared.gate.is_some_and(|gate| !gate.passed) =>
            {
                Ending::Failed
            }
            (_, Conclusion::History(history)) if history.gate.is_some_and(|gate| !gate.passed) => Ending::Failed,
            (_, Conclusion::Leaks { .. }) if has(LeakVerdict::Leaks) => Ending::Failed,
            (Ending::Done, Conclusion::Leaks { strict: true })
                if has(LeakVerdict::Inconclusive) || !has(LeakVerdict::NoneFound) =>
            {
                Ending::Failed
            }
            (ending, _) => ending,
        }
    }

    /// Whether it was stopped before it had anything, and so must not replace an earlier file.
    pub fn is_empty(&self) -> bool {
        match &self.conclusion {
            Conclusion::Comparison(it) => it.findings.comparisons.is_empty() && it.findings.failures.is_empty(),
            _ => !self.results.has_figures() && Ending::of(&self.results) == Ending::Interrupted,
        }
    }

    /// For a terminal, which shows failures and warnings beside it.
    pub fn document(&self) -> Document {
        match &self.conclusion {
            Conclusion::Figures | Conclusion::Levels | Conclusion::NothingToRank => run_document(&self.results),
            Conclusion::Leaks { .. } => leak_document(&self.results),
            Conclusion::Comparison(compared) => compared.document(ComparisonView::Tables),
            Conclusion::Advice { advice, rate, .. } => {
                let mut document = Document::default();
                document.cautions(partial(&self.results));
                document.blocks.extend(advice_document(advice, *rate).blocks);
                document
            }
            Conclusion::Study(assessment) => assessment.document.clone(),
            Conclusion::History(history) => history_document(history, ComparisonView::Tables),
        }
    }

    /// [`Answer::document`] with the failures and warnings, for where nothing else shows those.
    pub fn document_with_cautions(&self) -> Document {
        let cautions = survey_document(&self.results, &[]).blocks.into_iter();
        self.document().after_the_lead(cautions.filter(|block| matches!(block, Block::Cautions(_))))
    }

    /// In full and with charts, to stand alone.
    pub fn report(&self) -> Document {
        match &self.conclusion {
            Conclusion::Figures | Conclusion::Levels | Conclusion::Leaks { .. } | Conclusion::NothingToRank => {
                survey_document(&self.results, &Section::ALL)
            }
            Conclusion::Comparison(compared) => compared.document(ComparisonView::Page),
            Conclusion::Advice { advice, .. } => self
                .document_with_cautions()
                .after_the_lead(advice_chart(advice).map(|chart| Block::Chart(chart.into()))),
            Conclusion::Study(_) => self.document(),
            Conclusion::History(history) => history_document(history, ComparisonView::Page),
        }
    }

    pub fn markdown(&self) -> String {
        match &self.conclusion {
            Conclusion::Comparison(compared) => compared.document(ComparisonView::Summary).to_markdown(),
            Conclusion::History(history) => history_document(history, ComparisonView::Summary).to_markdown(),
            _ => self.document().to_markdown(),
        }
    }

    pub fn json(&self) -> String {
        match &self.conclusion {
            Conclusion::Figures | Conclusion::NothingToRank => {
                let mut brief = self.results.clone();
                brief.measurements.iter_mut().for_each(|measurement| measurement.trace = None);
                brief.to_json()
            }
            Conclusion::Levels => {
                let (mut answer, levels) = (json!(self.results), &self.results.levels);
                answer["levels"] = json!(levels);
                answer["saturation"] = json!(Vec::from_iter(series(levels).iter().map(LevelSeries::saturation)));
                format!("{answer:#}\n")
            }
            Conclusion::Leaks { .. } => {
                let (mut answer, mut leaks) = (json!(self.results), self.results.leaks.clone());
                leaks.iter_mut().for_each(|test| test.percentile_cycles = None);
                answer["leaks"] = json!(leaks);
                format!("{answer:#}\n")
            }
            Conclusion::Comparison(it) => serde_json::to_string_pretty(it).expect("plain data serialises") + "\n",
            Conclusion::History(it) => serde_json::to_string_pretty(it).expect("plain data serialises") + "\n",
            Conclusion::Advice { subject, advice, rate } => advice_records(subject, advice, *rate).json(),
            Conclusion::Study(Assessment { claims, missing, is_scaled_down, .. }) => {
                format!("{:#}\n", json!({"scaled_down": is_scaled_down, "claims": claims, "missing": missing}))
            }
        }
    }

    pub fn csv(&self) -> String {
        match &self.conclusion {
            Conclusion::Figures | Conclusion::Levels | Conclusion::NothingToRank => results_csv(&self.results),
            Conclusion::Leaks { .. } => leaks_csv(&self.results),
            Conclusion::Comparison(compared) => comparison_csv(&compared.findings),
            Conclusion::Advice { subject, advice, rate } => advice_records(subject, advice, *rate).csv(),
            Conclusion::Study(assessment) => assessment.claims_csv(),
            Conclusion::History(history) => history_csv(history),
        }
    }

    /// What the document says and the JSON or CSV might let a reader miss.
    pub fn cautions(&self) -> Vec<String> {
        match &self.conclusion {
            Conclusion::Advice { subject, advice, rate } => advice_records(subject, advice, *rate).cautions,
            _ => Vec::new(),
        }
    }

    /// The answer to a rate, for which the CSV has no place.
    pub fn beyond_the_csv(&self) -> Option<String> {
        let Conclusion::Advice { advice, .. } = &self.conclusion else { return None };
        sizing_answer(advice).map(|answer| format!("The CSV holds only the choices, on quiet cores. {answer}"))
    }

    /// A report, or with no format the results file. A comparison or history of files has its JSON for that.
    pub fn file(&self, format: Option<FileFormat>) -> String {
        match (format, &self.conclusion) {
            (None, Conclusion::Comparison(_) | Conclusion::History(_)) if !self.is_measured => {
                with_json_escapes(&self.json())
            }
            (None, _) => self.results.to_json(),
            (Some(FileFormat::Markdown), Conclusion::Comparison(_) | Conclusion::History(_)) => self.markdown(),
            (Some(FileFormat::Csv), Conclusion::Study(assessment)) => assessment.report_csv(),
            (Some(FileFormat::Csv), _) => self.csv(),
            (Some(format), _) => self.report().render(format),
        }
    }
}

impl From<Results> for Answer {
    /// Stored results, to be shown as they are.
    fn from(results: Results) -> Self {
        Self { results, is_measured: false, conclusion: Conclusion::Figures }
    }
}

/// A row for each step and each trend.
fn history_csv(history: &History) -> String {
    let steps = history.steps.iter().map(|step| ("step", json!(step)));
    let found = steps.chain(history.trends.iter().map(|trend| ("trend", json!(trend)))).map(|(kind, mut record)| {
        record["kind"] = kind.into();
        record
    });
    let columns = "kind machine algorithm implementation operation bytes threads split fresh_key in_place \
        revision after first last ratio/value ratio/low ratio/high";
    Records { fields: vec![("found", found.collect())], columns: columns.into(), cautions: Vec::new() }.csv()
}
