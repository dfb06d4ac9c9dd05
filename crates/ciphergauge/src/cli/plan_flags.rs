//! The flags that describe a plan: one for each option of a run, and those that read a plan file.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use ciphergauge_measure::{Arity, Plan, RunOption};
use clap::{
    Arg, ArgAction, ArgMatches, Command,
    builder::{OsStringValueParser, TypedValueParser},
};

use super::{implementations::Implementations, output_files::check_writable};

#[derive(clap::Args)]
#[command(next_help_heading = "What to measure")]
pub struct PlanFlags {
    #[command(flatten)]
    options: Options,

    /// Read the cases from a TOML plan; flags override it
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,

    /// Let the plan load the libraries and start the commands that it names
    #[arg(long, requires = "plan")]
    trust_plan: bool,

    #[command(flatten)]
    pub implementations: Implementations,
}

impl PlanFlags {
    pub fn plan(&self, algorithms: &[impl Into<OsString> + Clone]) -> anyhow::Result<Plan> {
        let mut plan = self.plan.as_ref().map_or(Ok(Plan::default()), |path| Plan::read(path, self.trust_plan))?;
        let is_given = |key| self.options.0.iter().any(|(option, _)| option.key == key);
        plan.zeros &= !is_given("input");
        plan.input = plan.input.filter(|_| !is_given("zeros"));
        let named = [
            ("algorithms", Vec::from_iter(algorithms.iter().cloned().map(Into::into))),
            ("implementations", self.implementations.names.iter().map(Into::into).collect()),
        ];
        let named = named.into_iter().filter_map(|(key, words)| Some((RunOption::of_key(key)?, words)));
        for (option, words) in named.chain(self.options.0.clone()).filter(|(_, words)| !words.is_empty()) {
            option.set(&mut plan, &words).map_err(anyhow::Error::msg)?;
        }
        Ok(Plan { sources: self.implementations.added_to(plan.sources)?, ..plan })
    }

    /// Finds out before any timing whether the results can be written, and without harm.
    pub fn check_output(&self, plan: &Plan, output: &Path) -> anyhow::Result<()> {
        check_writable(output, plan.input.iter().chain(&self.plan))
    }
}

/// Those that were given, with their words.
struct Options(Vec<(&'static RunOption, Vec<OsString>)>);

/// The algorithms are no flag, and the other two are among [`Implementations`], which more commands take.
fn flagged() -> impl Iterator<Item = &'static RunOption> {
    RunOption::all().iter().filter(|option| !["algorithms", "implementations", "timeout"].contains(&option.key))
}

pub fn help(key: &str) -> String {
    let option = RunOption::of_key(key).expect("it is an option's key");
    if option.default.is_empty() {
        option.help.clone()
    } else {
        format!("{} [default: {}]", option.help, option.default)
    }
}

fn flag(option: &'static RunOption) -> Arg {
    let flag = Arg::new(option.key).long(option.setting.0).help(help(option.key));
    let checked = OsStringValueParser::new().try_map(|word| option.set(&mut Plan::default(), &[&word]).map(|()| word));
    let valued = flag.clone().value_name(option.placeholder).value_parser(checked);
    match option.arity() {
        Arity::Switch => flag.action(ArgAction::SetTrue),
        Arity::One if option.placeholder == "FILE" => valued.value_hint(clap::ValueHint::FilePath),
        Arity::One => valued,
        // Only the whole list shows whether a comma is inside a number.
        Arity::List if option.key == "sizes" => valued.action(ArgAction::Append),
        Arity::List => valued.action(ArgAction::Append).value_delimiter(','),
    }
}

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        command.args(flagged().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |option: &'static RunOption| match option.arity() {
            Arity::Switch => matches.get_flag(option.key).then(|| (option, vec![OsString::new()])),
            Arity::One | Arity::List => Some((option, matches.get_many(option.key)?.cloned().collect())),
        };
        Ok(Self(flagged().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}
