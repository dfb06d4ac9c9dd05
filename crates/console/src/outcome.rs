//! What a run or a study gave, as the report's documents.

use std::cell::OnceCell;

use ciphergauge_analysis::{
    model::{Fit, Model, Series},
    prediction::{Mix, Question},
};
use ciphergauge_report::{Document, fit_document, prediction_document, run_document};
use ciphergauge_results::{Grade, Results};
use ciphergauge_service::Answer;

const NO_LINE: &str = "A line needs figures at two or more sizes. Go back, choose more sizes, and start again.";

const NO_SIZES: &str = "Public keys and passwords have no message size, so there is no line to fit. See Times.";

pub struct Outcome {
    pub answer: Answer,
    pub command: String,
    pub is_saved: bool,
    fits: OnceCell<Vec<Fit>>,
}

impl Outcome {
    pub fn new(answer: Answer, command: String) -> Self {
        Self { answer, command, is_saved: false, fits: OnceCell::new() }
    }

    fn was_stopped(&self) -> bool {
        self.answer.results.runs.iter().any(|run| run.interrupted)
    }

    /// What must stay in view beside any figure, however far a page is scrolled.
    pub fn doubts(&self) -> Option<String> {
        let Results { measurements, failures, .. } = &self.answer.results;
        let graded = |grade: Grade| {
            let count = measurements.iter().filter(|each| each.grade == grade).count();
            (count > 0).then(|| format!("{count} of {} figures {}", measurements.len(), grade.name()))
        };
        let doubts = [
            self.was_stopped().then(|| "stopped early".into()),
            measurements.is_empty().then(|| "nothing was measured".into()),
            (!failures.is_empty()).then(|| format!("{} failed", failures.len())),
            graded(Grade::Noisy),
            graded(Grade::Unwitnessed),
        ];
        let doubts: Vec<String> = doubts.into_iter().flatten().collect();
        (!doubts.is_empty()).then(|| format!("Caution: {}. See Times.", doubts.join(", ")))
    }

    pub fn times(&self) -> Document {
        let mut document = run_document(&self.answer.results);
        let mut warnings: Vec<String> = self.answer.results.runs.iter().flat_map(|run| run.warnings.clone()).collect();
        warnings.sort();
        warnings.dedup();
        document.cautions(warnings);
        document
    }

    pub fn fits(&self) -> &[Fit] {
        let fit = |series: &Series| Fit::new(series, Model::fit).ok();
        self.fits.get_or_init(|| Series::from_results(&self.answer.results).iter().filter_map(fit).collect())
    }

    pub fn lines(&self) -> Document {
        self.with_fits(fit_document)
    }

    pub fn forecast(&self, sizes: &[u64]) -> Document {
        self.with_fits(|fits| {
            let (question, mixes) = (Question::default(), Vec::from_iter(sizes.iter().copied().map(Mix::single)));
            let forecasts = mixes.iter().flat_map(|mix| fits.iter().filter_map(|fit| question.answer(fit, mix).ok()));
            prediction_document(fits, &question, &forecasts.collect::<Vec<_>>(), None)
        })
    }

    fn with_fits(&self, describe: impl FnOnce(&[Fit]) -> Document) -> Document {
        if !self.fits().is_empty() {
            return describe(self.fits());
        }
        let mut document = Document::default();
        let has_sizes = self.answer.results.measurements.iter().any(|each| each.case.bytes.is_some());
        document.paragraph(if has_sizes || self.answer.results.measurements.is_empty() { NO_LINE } else { NO_SIZES });
        document
    }
}
