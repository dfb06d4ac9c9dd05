//! The flags that choose and add implementations, which every command that measures or checks shares.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use anyhow::bail;
use ciphergauge_measure::{Function, Host, Plan, Sources, parse_duration};
use ciphergauge_platform::{Signal, on_signal, raise_on};

use super::Status;

#[derive(clap::Args)]
#[command(next_help_heading = "Implementations")]
pub struct Implementations {
    /// Which to use, such as openssl, rustcrypto, builtin, builtin/avx2, a label of your own, or all
    #[arg(long = "impl", value_name = "A,B", value_delimiter = ',')]
    pub names: Vec<String>,

    /// Add a shared library, such as another OpenSSL: old=/opt/lib/libcrypto.so.1.1
    #[arg(long = "library", value_name = "LABEL=PATH", value_parser = labelled)]
    libraries: Vec<(String, String)>,

    /// Add a program that speaks the worker protocol
    #[arg(long = "worker", value_name = "LABEL=COMMAND", value_parser = labelled)]
    workers: Vec<(String, String)>,

    /// Add a C function, void f(uint8_t *out, const uint8_t *in, size_t size), as the algorithm NAME
    #[arg(long = "function", value_name = "NAME/LABEL=PATH:SYMBOL")]
    functions: Vec<Function>,

    /// How long a worker may be silent, beyond what its work could need, before it counts as hung [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
}

fn labelled(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((label, value)) if !label.is_empty() && !value.is_empty() => Ok((label.into(), value.into())),
        _ => Err("put a label and = before it, as in mine=./path".into()),
    }
}

impl Implementations {
    pub fn sources(&self) -> anyhow::Result<Sources> {
        self.added_to(Sources::default())
    }

    /// The usual cases, in these implementations.
    pub fn plan(&self) -> anyhow::Result<Plan> {
        Ok(Plan::using(&self.names, self.sources()?))
    }

    /// The flags win over what a plan file says.
    pub fn added_to(&self, mut sources: Sources) -> anyhow::Result<Sources> {
        let (mut seen, labels) = (BTreeSet::new(), self.libraries.iter().chain(&self.workers).map(|(label, _)| label));
        for label in labels.chain(self.functions.iter().map(|function| &function.implementation)) {
            if !seen.insert(label) {
                bail!("the label '{label}' is given twice; give each library and worker its own");
            }
        }
        // The shell leaves a tilde alone after `label=`.
        let path = |path: &str| {
            path.strip_prefix("~/")
                .and_then(|rest| Some(std::env::home_dir()?.join(rest)))
                .unwrap_or_else(|| path.into())
        };
        sources.libraries.extend(self.libraries.iter().map(|(label, file)| (label.clone(), path(file))));
        sources.workers.extend(self.workers.iter().cloned());
        for function in &self.functions {
            let function = Function { path: path(&function.path.to_string_lossy()), ..function.clone() };
            sources.add_function(function).map_err(anyhow::Error::msg)?;
        }
        Ok(Sources { timeout: self.timeout.or(sources.timeout), ..sources })
    }
}

/// This process as the host of workers. The first Ctrl-C stops the work and keeps what it has; a later one exits.
pub fn host() -> anyhow::Result<Host> {
    let host = Host::of_this_program()?;
    for signal in Signal::ALL {
        raise_on(signal, host.cancel.clone())?;
    }
    let mut first = None;
    on_signal(move || {
        // `timeout` sends its one signal twice, to the process and to its group.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_secs(1) {
            std::process::exit(Status::Interrupted as i32)
        }
    })?;
    Ok(host)
}
