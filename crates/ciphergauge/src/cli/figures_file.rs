//! What `fit` and `predict` share: reading a file of figures and fitting its series.

use std::path::PathBuf;

use anyhow::bail;
use ciphergauge_analysis::{
    model::{Fit, FitError, Model, Series},
    prediction::{Mix, is_sizeless, sizeless_series},
};
use ciphergauge_catalog::Algorithm;
use ciphergauge_import::{DecimalMark, SizeUnit, Source, TableOptions, TimeUnit, read_histogram, read_source};
use ciphergauge_report::series_names;
use ciphergauge_results::ReadError;

use super::output::{remark, warn_about};

/// More series without a model than this are counted rather than named.
const MOST_WARNINGS: usize = 10;

#[derive(clap::Args)]
pub struct FiguresFile {
    /// A results file, another tool's output, or a table of sizes and times; - reads standard input
    #[arg(value_name = "FILE")]
    pub file: PathBuf,

    /// Keep only the series with these names, algorithms or implementations
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,

    /// The unit of a table's times, where it gives none: ns, us, ms, s or min
    #[arg(long, value_name = "UNIT", help_heading = "Tables")]
    time_unit: Option<TimeUnit>,

    /// The unit of a table's sizes, where it gives none, such as KB or KiB [default: B]
    #[arg(long, value_name = "UNIT", help_heading = "Tables")]
    size_unit: Option<SizeUnit>,

    /// The decimal mark, where a number such as 1,024 could be read either way: comma or point
    #[arg(long, value_name = "MARK", help_heading = "Tables")]
    pub decimal: Option<DecimalMark>,
}

impl FiguresFile {
    fn read(&self) -> anyhow::Result<Source> {
        let options = TableOptions { time_unit: self.time_unit, size_unit: self.size_unit, decimal: self.decimal };
        let source = read_source(&self.file, &options)?;
        match &source {
            Source::Results(results) => warn_about(results),
            Source::Table(table) => table.warnings.iter().for_each(|warning| remark("warning", warning)),
        }
        Ok(source)
    }

    /// The series that have message sizes, and those that have none.
    pub fn series(&self) -> anyhow::Result<(Vec<Series>, Vec<Series>)> {
        let source = self.read()?;
        let sizeless = if let Source::Results(results) = &source { sizeless_series(results) } else { Vec::new() };
        Ok(self
            .kept([Series::from_source(source), sizeless].concat())?
            .into_iter()
            .partition(|each| !is_sizeless(each)))
    }

    /// At least one. A series that has no model gets a warning.
    pub fn fits(&self, fit: fn(&Series) -> Result<Model, FitError>) -> anyhow::Result<Vec<Fit>> {
        const SIZELESS: &str = "public-key operations and password hashes have no message size to model; \
            `ciphergauge predict FILE --rate 1000/s`, without a size, gives their times and the cores that they need";
        let (series, sizeless) = self.series()?;
        if series.is_empty() && !sizeless.is_empty() {
            return Err(ReadError::new(&self.file, format!("gives no model: {SIZELESS}")).into());
        }
        let (mut fits, mut problems) = (Vec::new(), Vec::new());
        for (series, name) in series.iter().zip(series_names(&series)) {
            match Fit::new(series, fit) {
                Ok(fit) => fits.push(fit),
                Err(unfit) => problems.push(format!("{name} {unfit}")),
            }
        }
        if fits.is_empty() {
            let problem = problems.first().map_or("it holds no times by message size", String::as_str);
            let problem =
                format!("gives no model: {problem}; `ciphergauge run --sizes sweep -o FILE` measures what one needs");
            return Err(ReadError::new(&self.file, problem).into());
        }
        problems.splice(..0, (!sizeless.is_empty()).then(|| SIZELESS.into()));
        warn_of_left_out(&problems);
        Ok(fits)
    }

    /// Names add up, and so do implementations; given both, a series must match one of each.
    fn kept(&self, mut all: Vec<Series>) -> anyhow::Result<Vec<Series>> {
        let is_named = |series: &Series, wanted: &str| {
            let algorithm = wanted.parse::<Algorithm>().ok();
            series.name.to_lowercase() == wanted.trim().to_lowercase()
                || (algorithm.is_some() && algorithm == series.algorithm())
        };
        let is_in = |series: &Series, wanted: &str| {
            series.case.as_ref().is_some_and(|case| case.implementation.eq_ignore_ascii_case(wanted.trim()))
        };
        let (names, rest): (Vec<&String>, Vec<&String>) =
            self.only.iter().partition(|wanted| all.iter().any(|series| is_named(series, wanted)));
        if let Some(unknown) = rest.iter().find(|wanted| !all.iter().any(|series| is_in(series, wanted))) {
            bail!("no series is named '{unknown}' or is in such an implementation; `fit` without --only lists them");
        }
        all.retain(|series| {
            (names.is_empty() || names.iter().any(|name| is_named(series, name)))
                && (rest.is_empty() || rest.iter().any(|name| is_in(series, name)))
        });
        if all.is_empty() && !self.only.is_empty() {
            bail!("no series has both a name and an implementation from --only; `fit` without it lists them");
        }
        Ok(all)
    }
}

pub fn warn_of_left_out(problems: &[String]) {
    problems.iter().take(MOST_WARNINGS).for_each(|problem| remark("warning", &format!("Left out: {problem}.")));
    if problems.len() > MOST_WARNINGS {
        remark("warning", &format!("{} more series are left out.", problems.len() - MOST_WARNINGS));
    }
}

/// `imix`, or the path of a histogram. Its sizes are bytes unless it says otherwise.
pub fn read_mix(name: &std::path::Path, decimal: Option<DecimalMark>) -> anyhow::Result<Mix> {
    if name.as_os_str().eq_ignore_ascii_case("imix") {
        return Ok(Mix::imix());
    }
    let (sizes, warnings) = read_histogram(name, &TableOptions { decimal, ..TableOptions::default() })?;
    warnings.iter().for_each(|warning| remark("warning", warning));
    let counts: Vec<(u64, f64)> = sizes.iter().map(|size| (size.bytes, size.share)).collect();
    Ok(Mix::counted(&name.file_name().unwrap_or_default().to_string_lossy(), &counts))
}
