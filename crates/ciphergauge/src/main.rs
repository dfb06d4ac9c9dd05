//! The `ciphergauge` command.

mod cli;

use std::process::ExitCode;

use ciphergauge_catalog::setting::{Setting, use_vocabulary};
use clap::Parser;
use cli::{Cli, Status};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let outcome = match &arguments[..] {
        // Workers are started by the hundred, so they skip the parser.
        [_, command, contestant @ ..] if command == "worker" => {
            use_vocabulary(Setting::flag);
            ciphergauge_worker::serve(ciphergauge_contestants::open(contestant))
                .map(|()| Status::Done)
                .map_err(Into::into)
        }
        _ => Cli::parse_from(arguments).run(),
    };
    outcome.unwrap_or_else(|error| Status::of_error(&error)).into()
}
