//! What a request gave, as the report's documents.

use std::{cell::OnceCell, path::PathBuf, time::SystemTime};

use ciphergauge_analysis::{
    model::{Fit, Model, Series},
    prediction::{self, Mix},
};
use ciphergauge_catalog::SizeList;
use ciphergauge_report::{Block, Document, figures::counted, fit_document, partial, prediction_document, run_document};
use ciphergauge_results::{Grade, Results};
use ciphergauge_service::{Answer, Conclusion};
use serde::{Deserialize, Serialize};

use crate::{archive, entries::Typed};

const NO_LINE: &str = "A line needs figures at two or more sizes. Go back, choose more sizes, and start again.";

const NO_SIZES: &str = "Public keys and passwords have no message size, so there is no line to fit. See Times.";

/// What a results file does not say about a run.
#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    pub title: String,
    pub command: String,
    pub question: Question,
    /// Those that are not among the results' own.
    pub warnings: Vec<String>,
    /// Since 1970.
    pub ended_ms: u64,
    pub is_partial: bool,
}

/// Enough to get the same answer again from the results.
#[derive(Clone, Serialize, Deserialize)]
pub enum Question {
    Figures,
    Load,
    Advice { job: String, typed: Typed },
    Study { name: String, quick: bool },
}

impl About {
    pub fn new(title: &str, command: String, question: Question) -> Self {
        Self { title: title.into(), command, question, warnings: Vec::new(), ended_ms: 0, is_partial: false }
    }
}

pub fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
}

pub struct Outcome {
    pub answer: Answer,
    pub about: About,
    /// The file in the archive, or why there is none.
    pub kept: Result<PathBuf, String>,
    pub is_saved: bool,
    fits: OnceCell<Vec<Fit>>,
}

impl Outcome {
    pub fn new(answer: Answer, about: About, kept: Result<PathBuf, String>) -> Self {
        Self { answer, about, kept, is_saved: false, fits: OnceCell::new() }
    }

    /// Of a run that has just ended, which it puts in the archive.
    pub fn keeping(answer: Answer, about: About) -> Self {
        let about = About { ended_ms: now_ms(), is_partial: partial(&answer.results).is_some(), ..about };
        let kept = archive::keep(&answer.results, &about);
        Self::new(answer, about, kept)
    }

    pub fn is_only_in_memory(&self) -> bool {
        self.kept.is_err() && !self.is_saved
    }

    /// What must stay in view above any figure, however far a page is scrolled.
    pub fn alarms(&self) -> Vec<String> {
        let not_kept = self.kept.as_ref().err().filter(|_| !self.is_saved);
        let not_kept = not_kept.map(|reason| format!("Not kept, so press s to save: {reason}"));
        [partial(&self.answer.results), self.doubts(), not_kept].into_iter().flatten().collect()
    }

    fn doubts(&self) -> Option<String> {
        let results @ Results { measurements, failures, .. } = &self.answer.results;
        let graded = |grade: Grade| {
            let count = measurements.iter().filter(|each| each.grade == grade).count();
            (count > 0).then(|| format!("{count} of {} figures {}", measurements.len(), grade.name()))
        };
        let warnings = self.warnings().len() as u64;
        let doubts = [
            (!results.has_figures()).then(|| "nothing was measured".into()),
            matches!(self.answer.conclusion, Conclusion::NothingToRank).then(|| "too little to advise on".into()),
            (!failures.is_empty()).then(|| format!("{} failed", failures.len())),
            graded(Grade::Noisy),
            graded(Grade::Unwitnessed),
            (warnings > 0).then(|| counted(warnings, "warning")),
        ];
        let doubts: Vec<String> = doubts.into_iter().flatten().collect();
        (!doubts.is_empty()).then(|| format!("Caution: {}. See Times.", doubts.join(", ")))
    }

    fn warnings(&self) -> Vec<String> {
        let of_results = self.answer.results.warnings().into_iter().map(String::from);
        self.about.warnings.iter().cloned().chain(of_results).collect()
    }

    pub fn times(&self) -> Document {
        let mut document = run_document(&self.answer.results);
        // That it is partial stands above it already.
        let above = Vec::from_iter(partial(&self.answer.results));
        document.blocks.retain(|block| !matches!(block, Block::Cautions(lines) if *lines == above));
        document.cautions(self.warnings());
        document
    }

    /// To stand alone, once the console has closed.
    pub fn in_full(&self) -> Document {
        match self.answer.conclusion {
            Conclusion::Advice { .. } | Conclusion::Study(_) => self.answer.report(),
            _ => {
                let mut document = run_document(&self.answer.results);
                document.cautions(self.warnings());
                document
            }
        }
    }

    pub fn fits(&self) -> &[Fit] {
        let fit = |series: &Series| Fit::new(series, Model::fit).ok();
        self.fits.get_or_init(|| Series::from_results(&self.answer.results).iter().filter_map(fit).collect())
    }

    pub fn lines(&self) -> Document {
        self.with_fits(fit_document)
    }

    pub fn forecast(&self, sizes: &SizeList) -> Document {
        self.with_fits(|fits| {
            let question = prediction::Question::default();
            let mixes = Vec::from_iter(sizes.bytes.iter().copied().map(Mix::single));
            let forecasts = mixes.iter().flat_map(|mix| fits.iter().filter_map(|fit| question.answer(fit, mix).ok()));
            let mut document = Document::default();
            document.cautions(sizes.warning.clone());
            document.blocks.extend(prediction_document(fits, &question, &forecasts.collect::<Vec<_>>(), None).blocks);
            document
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
