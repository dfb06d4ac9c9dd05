//! The answers of `fit`, `predict` and `advise`.

mod advice;
mod calls;
mod doubts;
mod fit;
mod handshakes;
mod machines;
mod messages;
mod naming;
mod password;
mod prediction;
mod signing;
mod sizing;
mod spelling;
mod stacks;
mod verdict;

pub use advice::{advice_cautions, advice_caveats, advice_chart, advice_document, advice_reasons};
pub use calls::{call_cautions, call_document};
use ciphergauge_analysis::model::{Fit, Kind, Prediction};
use ciphergauge_catalog::format_size;
use ciphergauge_results::Estimate;
pub use fit::fit_document;
pub use naming::series_names;
pub use prediction::{prediction_cautions, prediction_document};
pub use sizing::sizing_answer;
pub use spelling::spelling;

use crate::{
    figures::{counted, number},
    lists::some_of,
    spreadsheet::optional,
};

const CORES: &str = "cores are fully busy, and shared with nothing. crowded is as many as it takes beside the other work that this machine had.";
const CEILING: &str = "These figures are the ceiling set by cryptography alone. Copying, system calls, the network and storage come on top.";

/// What weakens the models, each said once with the series that it holds for.
pub fn fit_cautions(fits: &[Fit]) -> Vec<String> {
    let names = series_names(fits.iter().map(|fit| &fit.series));
    let caution = |text: &str, describe: &dyn Fn(&Fit, &str) -> Option<String>| {
        let found: Vec<String> = fits.iter().zip(&names).filter_map(|(fit, name)| describe(fit, name)).collect();
        (!found.is_empty()).then(|| format!("{text}: {}.", some_of(&found)))
    };
    let cautions = [
        caution("Two sizes are too few to check a line or to give it an interval, so measure more", &|fit, name| {
            (fit.series.sizes() == 2).then(|| name.into())
        }),
        caution("Noisy points weigh less in the best model, but in full in the papers' line", &|fit, name| {
            let (noisy, all) = (fit.series.noisy_points(), counted(fit.series.points.len() as u64, "point"));
            (noisy > 0).then(|| format!("{noisy} of {all} of {name}"))
        }),
        caution("The time does not grow with the size, so check what was timed", &|fit, name| {
            (fit.line.slope.value <= 0.0).then(|| name.into())
        }),
        caution("Times of zero show a clock too coarse for the shortest messages", &|fit, name| {
            fit.series.all_points().any(|point| point.ns.value == 0.0).then(|| name.into())
        }),
    ];
    cautions.into_iter().flatten().collect()
}

fn describe_model(kind: Kind) -> String {
    match kind {
        Kind::Strided(stride) => format!("curve, {} stride", format_size(stride)),
        _ => kind.name().into(),
    }
}

/// Such as `1.20 to 1.35`; empty if there is no interval.
fn span(estimate: Estimate, format: impl Fn(f64) -> String) -> String {
    match estimate.factor() {
        Some(crate::figures::VERY_ROUGH..) => crate::figures::IN_WORDS.into(),
        _ => {
            optional(estimate.low.zip(estimate.high).map(|(low, high)| format!("{} to {}", format(low), format(high))))
        }
    }
}

/// Such as `1.27 (1.20 to 1.35)`.
fn with_span(estimate: Estimate, format: fn(f64) -> String) -> String {
    match span(estimate, format) {
        span if span.is_empty() => format(estimate.value),
        span => format!("{} ({span})", format(estimate.value)),
    }
}

/// The cells of the cores that a rate needs: quiet ones, and as run.
fn cores_cells(call: Prediction, rate: Option<f64>) -> [String; 2] {
    let (quiet, as_run) = rate.map(|rate| call.cores(rate)).unzip();
    [quiet, as_run.flatten()].map(|cores| cores.map(|cores| number(cores.value)).unwrap_or_default())
}

/// To three digits, for a size that is known no better: `412 B`, `12.3 KiB`.
pub(crate) fn rough_size(bytes: f64) -> String {
    let units = [(1_u64 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|(unit, _)| bytes >= *unit as f64) {
        Some((unit, name)) => format!("{} {name}", number(bytes / unit as f64)),
        None => format!("{bytes:.0} B"),
    }
}
