//! `predict`: how long a message takes, and how many cores a rate needs.

use std::path::PathBuf;

use anyhow::{anyhow, bail, ensure};
use ciphergauge_analysis::{
    model::{Fit, Model},
    prediction::{CallForecast, Crossing, Forecast, MOST_CROSSED_SERIES, Mix, Question, Rate, crossings},
};
use ciphergauge_catalog::SizeList;
use ciphergauge_report::{call_cautions, call_document, prediction_cautions, prediction_document, series_names};
use ciphergauge_service::Records;
use serde_json::{Value, json};

use super::{
    Status,
    figures_file::{FiguresFile, read_mix, warn_of_left_out},
    output::{Format, remark},
    records::{SERIES_COLUMNS, about},
};

const COLUMNS: &str = "bytes mix mean_bytes model extrapolated ns/value ns/low ns/high cycles/value cycles/low cycles/high \
    as_run_ns/value bytes_per_second cores/value cores/low cores/high cores_as_run/value missed/bytes missed/measured_ns";
const CALL_COLUMNS: &str = "ns/value ns/low ns/high cycles/value as_run_ns/value operations_per_second cores/value cores/low \
    cores/high cores_as_run/value memory_bytes";
const NO_SIZE: &str = "say what to predict: --size 1420,16K, --mix imix, or a histogram with --mix FILE";
const CROSSING_COLUMNS: &str = "faster_below/series faster_above/series bytes low_bytes high_bytes extrapolated";

/// Predict the time of any size or mix of sizes, and the cores that a rate needs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ciphergauge predict sweep.json --size 1420,64K\n  \
    ciphergauge predict sweep.json --mix imix --rate 10Gbit/s\n  ciphergauge predict signatures.json --rate 5000/s\n  \
    ciphergauge predict software.txt engine.txt --crossings\n  \
    ciphergauge predict times.csv --size 500000 --model line --measured-mhz 2405 --target-mhz 2659")]
pub struct Arguments {
    /// Message sizes; K and M are binary, KB and MB decimal
    #[arg(long = "size", alias = "sizes", value_name = "A,B")]
    sizes: Vec<SizeList>,

    /// A mix of sizes: imix, a file with a size and its count on each line, or a folder of files. May be repeated
    #[arg(long = "mix", value_name = "imix|FILE|DIR")]
    mixes: Vec<PathBuf>,

    /// The columns of a mix's sizes and counts, by heading or number. With sizes alone, each row is one message
    #[arg(long, value_name = "SIZE[,COUNT]", value_delimiter = ',', requires = "mixes")]
    mix_columns: Vec<String>,

    /// Give the cores needed for this rate, such as 10Gbit/s, 500MB/s or 50000/s. Public-key operations and password hashes need no size
    #[arg(long, value_name = "RATE")]
    rate: Option<Rate>,

    /// Add the set-up of one key for every N messages; the results need --op encrypt,rekey
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    per_key: Option<u64>,

    /// Find where any two series cross, across files and machines, and not only the implementations of one algorithm
    #[arg(long)]
    crossings: bool,

    /// Which model to use
    #[arg(long, value_enum, default_value_t)]
    model: ModelChoice,

    /// Scale the times to a CPU of this frequency, which is only a rough guide
    #[arg(long, value_name = "N", value_parser = parse_mhz)]
    target_mhz: Option<f64>,

    /// The frequency at which the times were taken [default: the one in a results file]
    #[arg(long, value_name = "N", value_parser = parse_mhz, requires = "target_mhz")]
    measured_mhz: Option<f64>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    figures: FiguresFile,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum ModelChoice {
    /// The one that best predicts sizes left out
    #[default]
    Best,
    /// The papers' line, by ordinary least squares
    Line,
}

fn parse_mhz(text: &str) -> Result<f64, String> {
    let mhz = text.trim().parse().ok().filter(|mhz| (1e-3..=1e6).contains(mhz));
    mhz.ok_or_else(|| "give a frequency in MHz, above zero and up to a million, such as 2405".into())
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let sizes = SizeList::from_iter(arguments.sizes.iter().cloned());
    sizes.warning.iter().for_each(|warning| remark("warning", warning));
    let mut mixes: Vec<Mix> = sizes.bytes.into_iter().map(Mix::single).collect();
    for name in &arguments.mixes {
        mixes.push(read_mix(name, arguments.figures.decimal, &arguments.mix_columns)?);
    }
    let Arguments { per_key: messages_per_key, rate, target_mhz, measured_mhz, .. } = arguments;
    let question = Question { messages_per_key, rate, target_mhz, measured_mhz };
    if mixes.is_empty() && !arguments.crossings {
        return without_size(&arguments, &question);
    }
    let fits =
        arguments.figures.fits(if arguments.model == ModelChoice::Line { Model::fit_line } else { Model::fit })?;
    ensure!(!mixes.is_empty() || arguments.rate.is_none(), NO_SIZE);
    ensure!(
        !arguments.crossings || fits.len() <= MOST_CROSSED_SERIES,
        "{} series are over the limit of {MOST_CROSSED_SERIES} for --crossings; choose some with --only",
        fits.len()
    );
    let names = series_names(fits.iter().map(|fit| &fit.series));
    let forecasts = forecasts(&fits, &names, &mixes, &question)?;
    let crossings = crossings(&fits, arguments.crossings);

    let mut fields = [
        ("predictions", forecasts.iter().map(record).collect()),
        ("crossings", crossings.iter().map(|crossing| crossing_record(crossing, &fits, &names)).collect()),
    ];
    let mut columns = format!("{SERIES_COLUMNS} {COLUMNS}");
    if mixes.is_empty() {
        fields.reverse();
        columns = CROSSING_COLUMNS.into();
    }
    let shown = (arguments.crossings || !crossings.is_empty()).then_some(&crossings[..]);
    let records =
        Records { fields: fields.into(), columns, cautions: prediction_cautions(&fits, &question, &forecasts, shown) };
    arguments.format.records(&records, || prediction_document(&fits, &question, &forecasts, shown))?;
    Ok(Status::Done)
}

/// Public-key operations and password hashes are answered from their measurements alone.
fn without_size(arguments: &Arguments, question: &Question) -> anyhow::Result<Status> {
    let (sized, series) = arguments.figures.series()?;
    if series.is_empty() {
        // Asking for a size helps only if there is a model to answer.
        arguments.figures.fits_of(&sized, &series, Model::fit_line)?;
        bail!(NO_SIZE);
    }
    let or_size = if sized.is_empty() { "" } else { "give their --size, or " };
    ensure!(arguments.per_key.is_none(), "--per-key is for messages; {or_size}leave it out");
    let answer = |(series, name)| question.answer_without_size(series).map_err(|why| anyhow!("{name} {why}"));
    let forecasts = series.iter().zip(series_names(&series)).map(answer).collect::<Result<Vec<_>, _>>()?;
    if !sized.is_empty() {
        warn_of_left_out(&["ciphers and hashes, which need --size or --mix".into()]);
    }
    let fields = [("predictions", forecasts.iter().map(call_record).collect()), ("crossings", json!([]))];
    let (columns, cautions) = (format!("{SERIES_COLUMNS} {CALL_COLUMNS}"), call_cautions(question, &forecasts));
    let records = Records { fields: fields.into(), columns, cautions };
    arguments.format.records(&records, || call_document(question, &forecasts))?;
    Ok(Status::Done)
}

fn call_record(forecast: &CallForecast) -> Value {
    let fields = json!({
        "bytes": null, "mix": null, "mean_bytes": null, "model": null, "extrapolated": false, "bytes_per_second": null,
        "ns": forecast.call.map(|call| call.ns),
        "cycles": forecast.call.and_then(|call| call.cycles),
        "as_run_ns": forecast.call.and_then(|call| call.as_run_ns),
        "in_flight": forecast.series.in_flight,
        "operations_per_second": forecast.operations_per_second,
        "cores": forecast.cores,
        "cores_as_run": forecast.cores_as_run,
        "memory_bytes": forecast.memory_bytes,
    });
    about(forecast.series, fields)
}

/// A series that cannot answer gets a warning, unless none can.
fn forecasts<'a>(
    fits: &'a [Fit],
    names: &[String],
    mixes: &'a [Mix],
    question: &Question,
) -> anyhow::Result<Vec<Forecast<'a>>> {
    let (mut forecasts, mut problems) = (Vec::new(), Vec::new());
    for mix in mixes {
        for (fit, name) in fits.iter().zip(names) {
            match question.answer(fit, mix) {
                Ok(forecast) => forecasts.push(forecast),
                Err(unanswered) => problems.push(format!("{name} {unanswered}")),
            }
        }
    }
    if let ([], [problem, ..]) = (&forecasts[..], &problems[..]) {
        bail!("{problem}");
    }
    problems.sort();
    problems.dedup();
    warn_of_left_out(&problems);
    Ok(forecasts)
}

fn record(forecast: &Forecast) -> Value {
    let Forecast { fit, mix, call, .. } = forecast;
    let fields = json!({
        "bytes": mix.name.is_none().then(|| mix.sizes[0].bytes),
        "mix": mix.name,
        "mean_bytes": mix.mean_bytes(),
        "model": fit.model.score().kind.name(),
        "extrapolated": call.is_extrapolated,
        "ns": call.ns,
        "cycles": call.cycles,
        "as_run_ns": call.as_run_ns,
        "bytes_per_second": forecast.bytes_per_second,
        "missed": forecast.miss.map(|miss| json!({"bytes": miss.bytes, "measured_ns": miss.measured_ns, "predicted_ns": miss.predicted_ns})),
        "cores": forecast.cores,
        "cores_as_run": forecast.cores_as_run,
    });
    about(&fit.series, fields)
}

fn crossing_record(crossing: &Crossing, fits: &[Fit], names: &[String]) -> Value {
    let side = |place: usize| about(&fits[place].series, json!({"series": names[place]}));
    json!({
        "faster_below": side(crossing.faster_below),
        "faster_above": side(crossing.faster_above),
        "bytes": crossing.bytes,
        "low_bytes": crossing.between.0,
        "high_bytes": crossing.between.1,
        "extrapolated": crossing.is_extrapolated,
    })
}
