//! The files that `-o` names.

use std::path::{Path, PathBuf};

use anyhow::bail;
use ciphergauge_report::FileFormat;
use ciphergauge_results::WholeFile;

pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The file's name, with the folders before it that make up so many `parts`.
pub fn last_parts(path: &Path, parts: usize) -> PathBuf {
    path.iter().skip(path.iter().count().saturating_sub(parts)).collect()
}

/// The kind of report that `path` names, or `None` for the results file.
pub fn report_format(path: &Path) -> anyhow::Result<Option<FileFormat>> {
    Ok(if is_stream(path) { None } else { FileFormat::unless_results(path)? })
}

/// Finds out before the work whether `output` can be written, and without harm to the files that the command reads.
pub fn check_writable(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> anyhow::Result<()> {
    let is_output =
        |path: &Path| path.canonicalize().is_ok_and(|path| output.canonicalize().is_ok_and(|it| it == path));
    if let Some(input) = inputs.into_iter().find(|input| is_output(input.as_ref())) {
        bail!("-o would overwrite '{}', which this command reads; choose another file", input.as_ref().display());
    }
    Ok(WholeFile::probe(output)?)
}
