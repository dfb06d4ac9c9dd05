//! The `ciphergauge` command.

mod cli;

use std::process::ExitCode;

use ciphergauge_catalog::setting::{Setting, use_vocabulary};
use ciphergauge_platform::MemoryGuard;
use clap::Parser;
use cli::{Cli, Status};

#[global_allocator]
static MEMORY: MemoryGuard = MemoryGuard::idle();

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
        _ => {
            MEMORY.arm(Status::exit_for_want_of_memory);
            Cli::parse_from(arguments).run()
        }
    };
    outcome.unwrap_or_else(|error| Status::of_error(&error)).into()
}
