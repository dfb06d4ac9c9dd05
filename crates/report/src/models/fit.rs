//! The papers' line and the best model, for each series.

use ciphergauge_analysis::model::{Fit, Kind, ThreadTerm};
use ciphergauge_catalog::{format_size, setting::SIZES};

use super::{
    describe_model, fit_cautions,
    naming::{standing, warning},
    rough_size, series_names, span,
};
use crate::{
    Document, Table,
    figures::{count, number, time},
    left,
    lists::applicable,
    right,
};

pub fn fit_document(fits: &[Fit]) -> Document {
    let names = series_names(fits.iter().map(|fit| &fit.series));
    let mut document = Document::default();
    answer(fits, &names).into_iter().for_each(|answer| document.lead(answer));
    document.heading("The papers' line: time = intercept + slope × bytes");
    document.table(lines(fits, &names));
    document.heading("The best model, by its mean error on sizes left out");
    document.table(models(fits, &names));
    let any = |test: &dyn Fn(&Fit) -> bool| fits.iter().any(test);
    document.list(applicable([
        (
            true,
            "Long messages decide the line and its R². Its error, taken over all sizes alike, shows how well it predicts.",
        ),
        (
            any(&|fit| fit.half_peak_bytes().is_some()),
            "half peak is the size that reaches half of the speed of long messages; * marks an extrapolation.",
        ),
        (
            any(&|fit| fit.key_change_ratio().is_some()),
            "key change is Roe's ratio: the bits encrypted in the time of one new key and one block.",
        ),
        (
            any(&|fit| fit.thread_term().is_some()),
            "threads gives their efficiency on long messages, and the time that they add to each call.",
        ),
        (
            any(&|fit| fit.model.mhz().is_some() && fit.model.may_miss_steps()),
            &format!("So few sizes cannot show the steps between them. `ciphergauge run {} sweep -o FILE` finds those.", SIZES.flag()),
        ),
    ]));
    document.cautions(fit_cautions(fits));
    document
}

/// Of several series, the one that reaches the highest speed.
fn answer(fits: &[Fit], names: &[String]) -> Option<String> {
    let peak = |fit: &Fit| Some(fit.peak_bytes_per_second()).filter(|peak| peak.is_finite()).unwrap_or(0.0);
    let (fit, name) = fits.iter().zip(names).max_by(|a, b| peak(a.0).total_cmp(&peak(b.0)))?;
    let (smallest, largest) = fit.series.range();
    let [short, long] = [smallest, largest]
        .map(|bytes| format!("{} for {}", time(fit.model.predict(bytes).ns.value), format_size(bytes)));
    let name = format!("{name}{}", warning(&fit.series));
    let subject = match fits.len() {
        1 => name,
        all => format!("Of {} series, {name} has the highest figure for peak speed. It", count(all as u64)),
    };
    Some(format!(
        "{subject} takes {short} and {long}; each further byte adds {} by the straight line.",
        time(fit.line.slope.value)
    ))
}

fn lines(fits: &[Fit], names: &[String]) -> Table {
    Table::of(fits.iter().zip(names).map(|(Fit { series, line, .. }, name)| {
        [
            left("series", name),
            right("intercept", time(line.intercept.value)),
            left("95%", span(line.intercept, time)),
            right("ns/byte", number(line.slope.value)),
            left("95%", span(line.slope, number)),
            right("r", line.correlation.map(|r| format!("{r:.6}"))),
            right("R²", line.r_squared.map(|square| format!("{square:.6}"))),
            left("standing", standing(series)),
        ]
    }))
}

fn models(fits: &[Fit], names: &[String]) -> Table {
    let percent = |share: f64| match share < 0.1 {
        true => format!("{:.1}%", 100.0 * share),
        false => format!("{}%", count((100.0 * share).round() as u64)),
    };
    let threads = |term: ThreadTerm| format!("{:.0}%, +{}", 100.0 * term.efficiency, time(term.overhead_ns));
    Table::of(fits.iter().zip(names).map(|(fit, name)| {
        let (score, (smallest, largest)) = (fit.model.score(), fit.series.range());
        let of_line = fit.model.scores().into_iter().find(|score| score.kind == Kind::Line);
        let mark = |bytes: u64| if (smallest..=largest).contains(&bytes) { "" } else { "*" };
        [
            left("series", name),
            right("sizes", count(fit.series.sizes() as u64)),
            left("range", format!("{} to {}", format_size(smallest), format_size(largest))),
            left("model", describe_model(score.kind)),
            right("error", score.left_out_error.map(percent)),
            right("line's", of_line.and_then(|score| score.left_out_error).map(percent)),
            right("peak MB/s", number(fit.peak_bytes_per_second() / 1e6)),
            right("half peak", fit.half_peak_bytes().map(|bytes| mark(bytes).to_owned() + &rough_size(bytes as f64))),
            right("key change", fit.key_change_ratio().map(|bits| format!("{} bits", number(bits.value)))),
            left("threads", fit.thread_term().map(threads)),
        ]
    }))
}
