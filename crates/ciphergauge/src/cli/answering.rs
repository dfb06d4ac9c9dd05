//! Carries out a request with its progress and warnings on standard error, and delivers the answer.

use std::path::Path;

use ciphergauge_measure::{Host, without_folders};
use ciphergauge_report::FileFormat;
use ciphergauge_results::{Results, WholeFile};
use ciphergauge_service::{Answer, Event, Request};

use super::{
    implementations::host,
    output::{Format, remark, warn_about},
    output_files::is_stream,
    progress::Meter,
    status::Status,
};

pub fn ask(request: Request) -> anyhow::Result<Answer> {
    ask_and_keep(request, |_| {})
}

/// `keep` is given the results, even if they then prove not to answer the request.
pub fn ask_and_keep(request: Request, mut keep: impl FnMut(&Results)) -> anyhow::Result<Answer> {
    let measures = request.plan().is_some();
    // Ctrl-C may end at once a command that only reads.
    let host = if measures { host()? } else { Host::default() };
    let typed = || std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let mut meter = measures.then(Meter::new);
    Ok(request.perform(&host, &mut |event| match event {
        Event::Progress(progress) => meter.iter_mut().for_each(|meter| meter.show_run(progress)),
        Event::Results(results) => {
            meter = None;
            for run in results.runs.iter_mut().filter(|_| measures) {
                run.command.get_or_insert_with(|| format!("ciphergauge {}", without_folders(typed())));
            }
            warn_about(results);
            keep(results);
        }
        Event::Warning(warning) => remark("warning", warning),
    })?)
}

/// Writes the files, and prints the answer even if that fails. `-o -` takes the answer's place.
/// `format_of` says which report a file holds, or `None` for the results.
pub fn deliver(
    answer: &Answer,
    outputs: &[impl AsRef<Path>],
    format_of: fn(&Path) -> anyhow::Result<Option<FileFormat>>,
    format: Format,
) -> anyhow::Result<Status> {
    deliver_by(answer, outputs, format_of, || format.answer(answer))
}

/// As [`deliver`], for a command with its own way to print the answer.
pub fn deliver_by(
    answer: &Answer,
    outputs: &[impl AsRef<Path>],
    format_of: fn(&Path) -> anyhow::Result<Option<FileFormat>>,
    print: impl FnOnce() -> anyhow::Result<()>,
) -> anyhow::Result<Status> {
    let paths = || outputs.iter().map(AsRef::as_ref);
    let write = |path: &Path| -> anyhow::Result<()> { Ok(WholeFile::write(path, answer.file(format_of(path)?))?) };
    let written: Vec<_> = paths().filter(|_| !answer.is_empty()).map(write).collect();
    if !paths().any(is_stream) {
        print()?;
    }
    written.into_iter().collect::<anyhow::Result<()>>().map(|()| answer.ending().into())
}
