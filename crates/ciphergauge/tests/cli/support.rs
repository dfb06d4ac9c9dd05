//! Runs the binary in a scratch folder of its own.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use ciphergauge_results::Case;
use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Compiles a C file, given from this crate's folder, into the scratch folder.
    pub fn compile(&self, source: &str, flags: &str) {
        let mut compiler = Command::new("cc");
        compiler
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(source))
            .args(flags.split(' '))
            .current_dir(self.0.path());
        assert!(compiler.status().unwrap().success(), "{source} does not compile");
    }

    /// `line` is split as a shell would split it. All tests share one cache, which is not the user's.
    pub fn command(&self, line: &str) -> Command {
        let mut command = ciphergauge_measure::own_command(env!("CARGO_BIN_EXE_ciphergauge").as_ref());
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    /// [`Scratch::command`], started by another program such as `taskset -c 0`.
    pub fn command_under(&self, starter: &[&str], line: &str) -> Command {
        let (inner, mut command) = (self.command(line), Command::new(starter[0]));
        command.args(&starter[1..]).arg(inner.get_program()).args(inner.get_args()).current_dir(self.0.path());
        command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// The answer of a command that must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --format json")).expect_status(0).json()
    }

    /// Bad usage or input: status 2, no answer, and a message that holds `said`.
    #[track_caller]
    pub fn refuses(&self, line: &str, said: &str) {
        let ran = self.run(line).expect_status(2);
        assert!(ran.stderr.contains(said) && ran.stdout.is_empty(), "{line}\n{}{}", ran.stdout, ran.stderr);
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn expect_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{}{}", self.stdout, self.stderr))
    }
}

pub fn sha256_case(machine: &str, implementation: &str, bytes: u64) -> Case {
    Case {
        machine: machine.into(),
        algorithm: "sha256".into(),
        implementation: implementation.into(),
        operation: "digest".into(),
        operation_version: Some(1),
        bytes: Some(bytes),
        threads: 1,
        ..Case::default()
    }
}

/// One field of every element of an array, as text.
pub fn column(array: &Value, field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    array.as_array().unwrap().iter().map(|element| text(&element[field])).collect()
}

/// Says that a test lacks something optional. CI installs everything, so there this is a failure.
#[track_caller]
pub fn skip(missing: &str) {
    assert!(std::env::var_os("CIPHERGAUGE_TEST_EVERYTHING").is_none(), "{missing} is missing");
    // Not `eprintln!`, which the test runner would hide.
    let line = format!("skipped {}: {missing} is missing\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Whether a program is on the path; if not, the test is reported as skipped.
#[track_caller]
pub fn has_program(name: &str) -> bool {
    let is_here = Command::new(name).arg("--version").output().is_ok();
    if !is_here {
        skip(name);
    }
    is_here
}

/// Whether an implementation is here; if not, the test is reported as skipped.
#[track_caller]
pub fn has_implementation(name: &str) -> bool {
    let entries = Scratch::new().json(&format!("list sha256 --impl {name}"));
    let is_here = column(&entries["entries"], "implementation_missing").contains(&"false".into());
    if !is_here {
        skip(name);
    }
    is_here
}
