//! The `ciphergauge` command.

mod cli;

use std::process::ExitCode;

use ciphergauge_catalog::setting::{Setting, use_vocabulary};
use ciphergauge_results::wording::alters_display;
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
        _ => match Cli::try_parse_from(&arguments) {
            Ok(cli) => cli.run(),
            // The parser would quote the argument as it is.
            Err(error)
                if error.use_stderr() && arguments.iter().any(|it| it.to_string_lossy().contains(alters_display)) =>
            {
                Err(anyhow::anyhow!("{}", error.to_string().trim_start_matches("error: ")))
            }
            Err(error) => error.exit(),
        },
    };
    outcome.unwrap_or_else(|error| Status::of_error(&error)).into()
}
