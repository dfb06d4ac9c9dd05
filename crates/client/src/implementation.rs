//! An implementation's name, and how its worker is started.

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, atomic::AtomicBool},
};

use ciphergauge_contestants::{MASKED_SUFFIX, contestants, environment};
use ciphergauge_runtimes::{Unbuilt, is_built};

use crate::trouble::Trouble;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Implementation {
    pub name: String,
    pub launch: Launch,
    pub joins: Joins,
    /// Where its worker starts, if not in the current folder.
    pub folder: Option<PathBuf>,
}

/// When an implementation takes part in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joins {
    ByDefault,
    /// With the name `all`, or by its own.
    WithAll,
    ByName,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Launch {
    /// This binary, serving the contestant of that name.
    Contestant,
    /// A contestant that this build lacks, with the Cargo feature that brings it.
    LeftOut(&'static str),
    /// The worker that ships for the runtime of that name.
    Runtime,
    /// This binary, serving a shared library that the user named.
    Library(PathBuf),
    /// This binary, serving one symbol of the user's shared library.
    Function(PathBuf, String),
    /// The user's own worker: a command line, split into words as a shell would.
    Command(String),
}

impl Implementation {
    /// Every implementation that ciphergauge knows of, whether or not this machine has it.
    pub fn known() -> Vec<Self> {
        // Botan's C interface is slower than Botan, so its C++ interface is shown too once that costs no build.
        let runtime = |name: &str| {
            let joins = if name == "botan-cpp" && is_built(name) { Joins::ByDefault } else { Joins::WithAll };
            Self { name: name.into(), launch: Launch::Runtime, joins, folder: None }
        };
        let contestant = |(name, missing_feature): (&str, Option<_>)| Self {
            name: name.into(),
            launch: missing_feature.map_or(Launch::Contestant, Launch::LeftOut),
            joins: if name.ends_with(MASKED_SUFFIX) { Joins::ByName } else { Joins::ByDefault },
            folder: None,
        };
        contestants().map(contestant).chain(ciphergauge_runtimes::names().map(runtime)).collect()
    }

    /// Whether a user's label may take its name, as the first release allowed for every name that it lacked.
    pub fn yields_its_name(&self) -> bool {
        const RESERVED: &str = "builtin rustcrypto openssl gcrypt nettle botan sodium mbedtls ring blake3 aws-lc botan-cpp \
                                cryptopp fortran go java mono dotnet node python";
        let is_variant = self.name.ends_with(MASKED_SUFFIX) || self.name.starts_with("fortran/");
        let is_kernel = ["builtin/portable", "builtin/avx2"].contains(&self.name.as_str());
        !(self.is_users() || is_variant || is_kernel || RESERVED.split_whitespace().any(|name| name == self.name))
    }

    /// Whether the user supplied it. Such code is checked against the others, and they never against it.
    pub fn is_users(&self) -> bool {
        matches!(self.launch, Launch::Library(_) | Launch::Function(..) | Launch::Command(_))
    }

    /// The command that starts its worker. `host` is the ciphergauge binary. Setting `cancel` stops a build.
    pub fn command(&self, host: &Path, cancel: &Arc<AtomicBool>) -> Result<Command, Trouble> {
        let mut command = own_command(host);
        match &self.launch {
            Launch::Contestant => command.args(["worker", &self.name]).envs(environment(&self.name)),
            Launch::LeftOut(feature) => {
                return Err(Trouble::Absent(format!(
                    "this build leaves it out; build ciphergauge with --features {feature}"
                )));
            }
            Launch::Runtime => {
                return ciphergauge_runtimes::command(&self.name, cancel).map_err(|unbuilt| match unbuilt {
                    Unbuilt::Interrupted => Trouble::Cancelled,
                    Unbuilt::Unavailable(reason) => Trouble::Absent(reason),
                });
            }
            Launch::Library(path) => command.args(["worker", "library"]).arg(path),
            Launch::Function(path, symbol) => command.args(["worker", "symbol"]).arg(path).arg(symbol),
            Launch::Command(line) => {
                let malformed = |how| Trouble::Absent(format!("its command {how}"));
                let words = shlex::split(line).ok_or_else(|| malformed("has an unclosed quote"))?;
                let (program, arguments) = words.split_first().ok_or_else(|| malformed("is empty"))?;
                command = Command::new(program);
                command.args(arguments)
            }
        };
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

/// The command that starts the ciphergauge binary. Where the kernel cannot run it, as under an emulator that is not
/// registered with the kernel, `CIPHERGAUGE_LAUNCHER` names the program that can.
pub fn own_command(binary: &Path) -> Command {
    let launcher = std::env::var_os("CIPHERGAUGE_LAUNCHER").filter(|launcher| !launcher.is_empty());
    let mut command = Command::new(launcher.as_deref().unwrap_or(binary.as_os_str()));
    command.args(launcher.map(|_| binary));
    command
}
