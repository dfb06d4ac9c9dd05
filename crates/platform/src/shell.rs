//! A line for the system's shell.

use std::{path::Path, process::Command};

/// Runs `line` with no input, and all that it prints goes to `log`. As a [`Child`](crate::Child), the command keeps its
/// channel open until the line is done.
#[cfg(unix)]
pub fn shell_command(line: &str, log: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#"/bin/sh -c "$0" </dev/null >"$1" 2>&1 3>&-; exit $?"#, line]).arg(log);
    command
}

#[cfg(windows)]
pub fn shell_command(line: &str, log: &Path) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.raw_arg(format!(r#"/D /S /C "({line}) <NUL >"{}" 2>&1""#, log.display()));
    command
}
