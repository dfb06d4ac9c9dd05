//! `report`: results as a document to read or hand in.

use std::path::{Path, PathBuf};

use ciphergauge_import::read_results;
use ciphergauge_report::{FileFormat, Section, report_text, survey_document};
use ciphergauge_results::{Grade, WholeFile};
use ciphergauge_service::Export;
use clap::{
    ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{
    Status, output,
    output_files::{check_writable, is_stream},
};

/// Make a report with findings, charts and tables from results
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ciphergauge report results.json -o report.html\n  \
    ciphergauge report laptop.json server.json -o both.tex\n  \
    ciphergauge report results.json --sections throughput -o throughput.svg\n  \
    ciphergauge report results.json --export bencher -o bencher.json")]
pub struct Arguments {
    /// Results files, or the output of other tools; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write to this .html, .md, .tex, .csv or .svg file [default: print]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Use this format, whatever the file is called [default: by the extension, or table]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Include only these sections; noisy and failed cases are always reported [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = section_parser())]
    sections: Vec<Section>,

    /// Write the figures as JSON for a service that tracks benchmarks, instead of a report
    #[arg(long, value_enum, value_name = "SERVICE", conflicts_with_all = ["format", "sections"])]
    export: Option<Service>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Service {
    /// github-action-benchmark, with `tool: customSmallerIsBetter`
    GithubBenchmark,
    /// Bencher's metric format, version 1, which new projects take
    Bencher,
    /// Its version 0, for older projects
    BencherV0,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Table,
    Html,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Csv,
    Svg,
    Json,
}

fn section_parser() -> impl TypedValueParser<Value = Section> {
    let named = |name: String| Section::ALL.into_iter().find(|section| section.name() == name);
    PossibleValuesParser::new(Section::ALL.map(Section::name)).try_map(move |name| named(name).ok_or("no such section"))
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let path = arguments.output.as_deref().filter(|path| !is_stream(path));
    path.map(|path| check_writable(path, &arguments.files)).transpose()?;
    if let Some(service) = arguments.export {
        return export(service, &arguments.files, path.unwrap_or(Path::new("-")));
    }
    let file_format = match arguments.format {
        None => path.map(FileFormat::of_path).transpose()?,
        Some(Format::Html) => Some(FileFormat::Html),
        Some(Format::Markdown) => Some(FileFormat::Markdown),
        Some(Format::Latex) => Some(FileFormat::Latex),
        Some(Format::Csv) => Some(FileFormat::Csv),
        Some(Format::Svg) => Some(FileFormat::Svg),
        Some(Format::Table | Format::Json) => None,
    };
    let results = read_results(&arguments.files)?;
    output::warn_about(&results);
    let sections = if arguments.sections.is_empty() { &Section::ALL[..] } else { &arguments.sections };
    let document = || survey_document(&results, sections);
    let text = match (file_format, arguments.format) {
        (Some(format), _) => report_text(&results, sections, format),
        (None, Some(Format::Json)) => results.to_json(),
        (None, _) if path.is_some() => document().to_plain_text(),
        (None, _) => return output::show(&document()).map(|()| Status::Done),
    };
    WholeFile::write(path.unwrap_or(Path::new("-")), text)?;
    Ok(Status::Done)
}

fn export(service: Service, files: &[PathBuf], path: &Path) -> anyhow::Result<Status> {
    let export = match service {
        Service::GithubBenchmark => Export::GithubBenchmark,
        Service::Bencher => Export::Bencher,
        Service::BencherV0 => Export::BencherV0,
    };
    let results = read_results(files)?;
    output::warn_about(&results);
    let noisy = results.measurements.iter().filter(|each| each.grade == Grade::Noisy).count();
    if noisy > 0 {
        output::remark("warning", &format!("Noisy figures, which a service will take at face value: {noisy}."));
    }
    WholeFile::write(path, export.of(&results)?)?;
    Ok(Status::Done)
}
