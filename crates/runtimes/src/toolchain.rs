//! Finds a toolchain's programs, and runs them where nothing of the current folder can reach them.

use std::{
    env,
    ffi::OsString,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use ciphergauge_platform::{Child, folders_in, is_program};

/// For one step of a build. Go's first build compiles its standard library, which takes minutes on a small board.
pub(super) const TIME_LIMIT: Duration = Duration::from_secs(300);

/// These make a runtime load other code first, or a compiler build for another machine.
const UNWANTED_VARIABLES: [&str; 7] =
    ["CLASSPATH", "DOTNET_STARTUP_HOOKS", "GOARCH", "GOOS", "MONO_PATH", "NODE_OPTIONS", "NODE_PATH"];

/// The first of `names` on the `PATH`, or else what to call the missing program.
pub(super) fn program(names: &[&str]) -> Result<PathBuf, String> {
    let folders = folders_in("PATH");
    let mut candidates = names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    candidates.find(|path| is_program(path)).ok_or_else(|| format!("{} on the PATH", names.join(" or ")))
}

/// How to build and start a worker with the toolchain that was found.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    /// The files that change when the toolchain does.
    pub toolchain: Vec<PathBuf>,
    /// Files to write beside the sources.
    pub generated: Vec<(&'static str, String)>,
    pub steps: Vec<Step>,
    /// What runs the worker's file, unless that is a program itself.
    pub runner: Option<Step>,
    /// Arguments that make the runner print the program that it stands for, since a version manager's shim is slow.
    pub reveals_runner: Option<&'static [&'static str]>,
    pub environment: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

impl Step {
    pub fn new(program: &Path, words: &str) -> Self {
        Self { program: program.into(), arguments: words.split_whitespace().map(OsString::from).collect() }
    }

    pub fn with(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// It runs in `folder`, so that a relative entry in a search path cannot load anything from the user's own folder.
    pub fn command(&self, folder: &Path, environment: &[(&str, &str)]) -> Command {
        let mut command = Command::new(&self.program);
        for variable in UNWANTED_VARIABLES {
            command.env_remove(variable);
        }
        command.env("PATH", env::join_paths(folders_in("PATH")).unwrap_or_default());
        command.env("PWD", folder).env("TMPDIR", folder).envs(environment.iter().copied());
        command.args(&self.arguments).current_dir(folder);
        command
    }

    /// Gives the end of what it printed.
    pub fn run(
        &self,
        folder: &Path,
        environment: &[(&str, &str)],
        limit: Duration,
        cancel: &Arc<AtomicBool>,
    ) -> Result<String, String> {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy();
        let mut child = Child::spawn(self.command(folder, environment), cancel.clone())
            .map_err(|error| format!("cannot start {name}: {error}"))?;
        child.allow(limit);
        // The channel closes when the program ends.
        match io::copy(&mut child, &mut io::sink()).map_err(|error| error.kind()) {
            Err(ErrorKind::TimedOut) => return Err(format!("{name} did not finish within {limit:?}")),
            Err(ErrorKind::ConnectionAborted) => return Err("the run was interrupted first".into()),
            _ => {}
        }
        let (status, printed) = (child.exit_status(), child.printed());
        if status.is_some_and(|status| status.success()) {
            return Ok(printed);
        }
        let telling = telling_line(&printed);
        let said: String = telling.unwrap_or("no message").chars().filter(|c| !c.is_control()).take(200).collect();
        Err(format!("{name} failed ({said})"))
    }
}

/// Of what a failed build printed: the first line that speaks of an error, or else the last.
pub fn telling_line(printed: &str) -> Option<&str> {
    let mut lines = printed.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.clone().find(|line| line.to_lowercase().contains("error")).or_else(|| lines.next_back())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, limit: Duration, is_cancelled: bool) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let step = Step::new(Path::new("/bin/sh"), "-c").with([script]);
        step.run(folder.path(), &[], limit, &Arc::new(is_cancelled.into()))
    }

    #[test]
    fn a_failure_quotes_the_first_error() {
        let script = "echo compiling; echo 'a.c: Error: no header' >&2; echo '1 error'; exit 1";
        assert_eq!(shell(script, TIME_LIMIT, false).unwrap_err(), "sh failed (a.c: Error: no header)");
    }

    #[test]
    fn a_step_ends_at_its_limit_or_when_interrupted() {
        assert_eq!(shell("sleep 60", Duration::from_millis(20), false).unwrap_err(), "sh did not finish within 20ms");
        assert_eq!(shell("sleep 60", TIME_LIMIT, true).unwrap_err(), "the run was interrupted first");
    }
}
