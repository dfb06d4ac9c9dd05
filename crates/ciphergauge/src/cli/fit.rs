//! `fit`: how time depends on size.

use ciphergauge_analysis::model::{Fit, Kind, Model, Score};
use ciphergauge_report::{fit_cautions, fit_document};
use ciphergauge_service::Records;
use serde_json::{Value, json};

use super::{
    Status,
    figures_file::FiguresFile,
    output::Format,
    records::{SERIES_COLUMNS, about},
};

const COLUMNS: &str = "line/intercept_ns line/intercept_ns_low line/intercept_ns_high line/ns_per_byte line/ns_per_byte_low \
    line/ns_per_byte_high line/correlation line/r_squared sizes noisy_points smallest_bytes largest_bytes best/model \
    best/stride_bytes best/left_out_error peak_bytes_per_second half_peak_bytes key_change_ratio/value \
    thread_term/overhead_ns thread_term/efficiency";

/// Fit a line, and a better model, to times at several sizes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ciphergauge run aes-128-gcm --op encrypt,rekey --sizes sweep -o sweep.json\n  \
    ciphergauge fit sweep.json\n  ciphergauge fit times.csv --time-unit ms")]
pub struct Arguments {
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    figures: FiguresFile,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let fits = arguments.figures.fits(Model::fit)?;
    let records = Records {
        fields: vec![("models", fits.iter().map(record).collect())],
        columns: format!("{SERIES_COLUMNS} {COLUMNS}"),
        cautions: fit_cautions(&fits),
    };
    arguments.format.records(&records, || fit_document(&fits))?;
    Ok(Status::Done)
}

fn record(fit: &Fit) -> Value {
    let Fit { series, line, model } = fit;
    let score = |score: Score| {
        let stride = if let Kind::Strided(bytes) = score.kind { Some(bytes) } else { None };
        json!({"model": score.kind.name(), "stride_bytes": stride, "left_out_error": score.left_out_error})
    };
    let fields = json!({
        "line": {
            "intercept_ns": line.intercept.value, "intercept_ns_low": line.intercept.low, "intercept_ns_high": line.intercept.high,
            "ns_per_byte": line.slope.value, "ns_per_byte_low": line.slope.low, "ns_per_byte_high": line.slope.high,
            "correlation": line.correlation, "r_squared": line.r_squared,
        },
        "points": series.places().len(),
        "sizes": series.sizes(),
        "noisy_points": series.noisy_points(),
        "smallest_bytes": series.range().0,
        "largest_bytes": series.range().1,
        "best": score(model.score()),
        "tried": model.scores().into_iter().map(score).collect::<Value>(),
        "peak_bytes_per_second": fit.peak_bytes_per_second(),
        "half_peak_bytes": fit.half_peak_bytes(),
        "key_change_ratio": fit.key_change_ratio(),
        "thread_term": fit.thread_term().map(|term| json!({"overhead_ns": term.overhead_ns, "efficiency": term.efficiency})),
    });
    about(series, fields)
}
