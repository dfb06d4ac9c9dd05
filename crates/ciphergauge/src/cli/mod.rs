//! The command line. Each command turns its flags into a plan or a question, calls the library, and prints the answer.

mod advise;
mod answering;
mod apply;
mod compare;
mod completions;
mod console;
mod doctor;
mod figures_file;
mod fit;
mod gate_flags;
mod history;
mod implementations;
mod import;
mod leak;
mod list;
mod load;
mod manual;
mod output;
mod output_files;
mod output_flags;
mod plan_flags;
mod predict;
mod progress;
mod records;
mod report;
mod run;
mod schema;
mod serve;
mod status;
mod study;
mod verify;

use ciphergauge_catalog::setting::{Setting, use_vocabulary};
use clap::{Parser, Subcommand};
pub use status::Status;

/// Tells you what cryptography costs on this machine: it checks each implementation, then times it beside the others.
#[derive(Parser)]
#[command(name = "ciphergauge", version, max_term_width = 110)]
#[command(after_help = "Start with `ciphergauge run`. Exit status: 0 done, 1 a check failed, 2 bad usage or input.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    List(list::Arguments),
    Verify(verify::Arguments),
    Apply(apply::Arguments),
    Fit(fit::Arguments),
    Predict(predict::Arguments),
    Advise(Box<advise::Arguments>),
    Compare(compare::Arguments),
    History(history::Arguments),
    Load(load::Arguments),
    Leak(leak::Arguments),
    Console(console::Arguments),
    Import(import::Arguments),
    Doctor(doctor::Arguments),
    Report(report::Arguments),
    Study(study::Arguments),
    Serve(serve::Arguments),
    /// Print the JSON Schema of the results file
    Schema,
    Completions(completions::Arguments),
    Manual(manual::Arguments),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<Status> {
        use_vocabulary(match self.command {
            Command::Console(_) => ciphergauge_console::name_of,
            Command::Serve(_) => ciphergauge_web::name_of,
            _ => Setting::flag,
        });
        match self.command {
            Command::Run(arguments) => run::run(arguments),
            Command::List(arguments) => list::run(arguments),
            Command::Verify(arguments) => verify::run(arguments),
            Command::Apply(arguments) => apply::run(arguments),
            Command::Fit(arguments) => fit::run(arguments),
            Command::Predict(arguments) => predict::run(arguments),
            Command::Advise(arguments) => advise::run(*arguments),
            Command::Compare(arguments) => compare::run(arguments),
            Command::History(arguments) => history::run(arguments),
            Command::Load(arguments) => load::run(arguments),
            Command::Leak(arguments) => leak::run(arguments),
            Command::Console(arguments) => console::run(arguments),
            Command::Import(arguments) => import::run(arguments),
            Command::Doctor(arguments) => doctor::run(arguments),
            Command::Report(arguments) => report::run(arguments),
            Command::Study(arguments) => study::run(arguments),
            Command::Serve(arguments) => serve::run(arguments),
            Command::Schema => schema::run(),
            Command::Completions(arguments) => completions::run(arguments),
            Command::Manual(arguments) => manual::run(arguments),
        }
    }
}
