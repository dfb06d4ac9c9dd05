//! `console`: menus in place of flags.

use std::io::{IsTerminal, stdin, stdout};

use anyhow::{Context, ensure};
use ciphergauge_console::Console;

use super::{Status, implementations::Implementations, output};

/// Choose from menus, watch the run times, and save results or a report
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    implementations: Implementations,
}

pub fn run(Arguments { implementations }: Arguments) -> anyhow::Result<Status> {
    ensure!(
        stdin().is_terminal() && stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
        "the console needs a terminal; in a script or a pipe, use `ciphergauge run`"
    );
    // The console must restore the terminal before it exits, and so handles signals itself.
    let mut console = Console::new(ciphergauge_measure::Host::of_this_program()?, implementations.plan()?);
    let ending = console.show();
    // However the console ended, figures that were never saved stay in view.
    let printed = console.parting_words().map_or(Ok(()), |document| output::show(&document));
    let was_interrupted = ending.context("cannot use the terminal")?;
    printed?;
    Ok(match was_interrupted {
        _ if console.has_seen_failures() => Status::CheckFailed,
        true => Status::Interrupted,
        false => Status::Done,
    })
}
