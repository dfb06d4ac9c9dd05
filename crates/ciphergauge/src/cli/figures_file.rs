//! What `fit` and `predict` share: reading files of figures and fitting their series.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use ciphergauge_analysis::{
    model::{Fit, FitError, Model, Series},
    prediction::{Mix, is_sizeless, sizeless_series},
};
use ciphergauge_catalog::Algorithm;
use ciphergauge_import::{
    DecimalMark, RateUnit, SizeUnit, Source, TableOptions, TimeUnit, read_histogram, read_source,
};
use ciphergauge_report::series_names;
use ciphergauge_results::{
    ReadError, merge,
    wording::{list, quoted},
};

use super::output::{remark, warn_about};

/// More series without a model than this are counted rather than named.
const MOST_WARNINGS: usize = 10;

type Fitter = fn(&Series) -> Result<Model, FitError>;

#[derive(clap::Args)]
pub struct FiguresFile {
    /// Results files, other tools' output, or tables of sizes and their times or rates; - reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Keep only the series with these names, algorithms or implementations
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,

    /// The unit of a table's times, where it gives none: ns, us, ms, s or min
    #[arg(long, value_name = "UNIT", help_heading = "Tables")]
    time_unit: Option<TimeUnit>,

    /// The unit of a table's sizes, where it gives none, such as KB or KiB [default: B]
    #[arg(long, value_name = "UNIT", help_heading = "Tables")]
    size_unit: Option<SizeUnit>,

    /// The unit of a table's rates, where it gives none, such as MB/s, Mbit/s, ops/s or ns/byte
    #[arg(long, value_name = "UNIT", help_heading = "Tables")]
    rate_unit: Option<RateUnit>,

    /// The column of sizes, by its heading or its number
    #[arg(long, value_name = "COLUMN", help_heading = "Tables")]
    size_column: Option<String>,

    /// A column of times, by its heading or its number. May be repeated; only the columns chosen are read
    #[arg(long = "time-column", value_name = "COLUMN", help_heading = "Tables")]
    time_columns: Vec<String>,

    /// A column of rates, likewise
    #[arg(long = "rate-column", value_name = "COLUMN", help_heading = "Tables")]
    rate_columns: Vec<String>,

    /// The decimal mark, where a number such as 1,024 could be read either way: comma or point
    #[arg(long, value_name = "MARK", help_heading = "Tables")]
    pub decimal: Option<DecimalMark>,
}

impl FiguresFile {
    /// Results are merged, and come before the tables. With several files, a table's series are labelled with theirs.
    fn read(&self) -> anyhow::Result<Vec<Series>> {
        let Self { time_unit, size_unit, rate_unit, decimal, .. } = *self;
        let options = TableOptions {
            time_unit,
            size_unit,
            rate_unit,
            decimal,
            size_column: self.size_column.clone(),
            time_columns: self.time_columns.clone(),
            rate_columns: self.rate_columns.clone(),
            count_column: None,
        };
        let (mut parts, mut tables) = (Vec::new(), Vec::new());
        for file in &self.files {
            match read_source(file, &options)? {
                Source::Results(results) => parts.push(results),
                Source::Table(mut table) => {
                    let name = (self.files.len() > 1).then(|| file.display().to_string());
                    let place = name.as_ref().map_or(String::new(), |name| format!("{name}: "));
                    table.warnings.iter().for_each(|warning| remark("warning", &format!("{place}{warning}")));
                    table
                        .series
                        .iter_mut()
                        .for_each(|each| each.labels.extend(name.clone().map(|it| ("file".into(), it))));
                    tables.extend(Series::from_table(table));
                }
            }
        }
        let results = if parts.len() == 1 { parts.remove(0) } else { merge(parts) };
        warn_about(&results);
        Ok(Series::from_results(&results).into_iter().chain(tables).chain(sizeless_series(&results)).collect())
    }

    /// The series that have message sizes, and those that have none.
    pub fn series(&self) -> anyhow::Result<(Vec<Series>, Vec<Series>)> {
        Ok(self.kept(self.read()?)?.into_iter().partition(|each| !is_sizeless(each)))
    }

    fn gives_no_model(&self, why: &str) -> anyhow::Error {
        match &self.files[..] {
            [file] => ReadError::new(file, format!("gives no model: {why}")).into(),
            _ => anyhow!("the files give no model: {why}"),
        }
    }

    pub fn fits(&self, fit: Fitter) -> anyhow::Result<Vec<Fit>> {
        let (series, sizeless) = self.series()?;
        self.fits_of(&series, &sizeless, fit)
    }

    /// At least one. A series that has no model gets a warning.
    pub fn fits_of(&self, series: &[Series], sizeless: &[Series], fit: Fitter) -> anyhow::Result<Vec<Fit>> {
        const SIZELESS: &str = "public-key operations and password hashes have no message size to model; \
            `ciphergauge predict FILE --rate 1000/s`, without a size, gives their times and the cores that they need";
        if series.is_empty() && !sizeless.is_empty() {
            return Err(self.gives_no_model(SIZELESS));
        }
        let (mut fits, mut problems) = (Vec::new(), Vec::new());
        for (series, name) in series.iter().zip(series_names(series)) {
            match Fit::new(series, fit) {
                Ok(fit) => fits.push(fit),
                Err(unfit) => problems.push(format!("{name} {unfit}")),
            }
        }
        if fits.is_empty() {
            let problem = problems.first().map_or("it holds no times by message size", String::as_str);
            let remedy = "`ciphergauge run --sizes sweep -o FILE` measures what one needs";
            return Err(self.gives_no_model(&format!("{problem}; {remedy}")));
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
        let there = if self.only.is_empty() {
            String::new()
        } else {
            list(series_names(&all).iter().map(|name| quoted(name)), all.len())
        };
        if let Some(unknown) = rest.iter().find(|wanted| !all.iter().any(|series| is_in(series, wanted))) {
            bail!("no series is named '{unknown}' or is in such an implementation; the series are {there}");
        }
        all.retain(|series| {
            (names.is_empty() || names.iter().any(|name| is_named(series, name)))
                && (rest.is_empty() || rest.iter().any(|name| is_in(series, name)))
        });
        if all.is_empty() && !self.only.is_empty() {
            bail!("no series has both a name and an implementation from --only; the series are {there}");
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

/// `imix`, or the path of a histogram or a folder. Its sizes are bytes unless it says otherwise. `columns` are those of its
/// sizes and its counts, where the user chose them.
pub fn read_mix(name: &Path, decimal: Option<DecimalMark>, columns: &[String]) -> anyhow::Result<Mix> {
    ensure!(columns.len() <= 2, "--mix-columns takes the column of sizes, and at most one of counts");
    if name.as_os_str().eq_ignore_ascii_case("imix") {
        return Ok(Mix::imix());
    }
    let (size_column, count_column) = (columns.first().cloned(), columns.get(1).cloned());
    let options = TableOptions { decimal, size_column, count_column, ..TableOptions::default() };
    let (sizes, warnings) = read_histogram(name, &options)?;
    warnings.iter().for_each(|warning| remark("warning", warning));
    let counts: Vec<(u64, f64)> = sizes.iter().map(|size| (size.bytes, size.share)).collect();
    Ok(Mix::counted(&name.file_name().unwrap_or(name.as_os_str()).to_string_lossy(), &counts))
}
