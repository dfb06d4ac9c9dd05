//! Any closure, timed under `cargo bench`.

mod arguments;
mod baselines;

use std::{
    collections::HashSet,
    env, fmt,
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use arguments::{Arguments, Task, USAGE};
use baselines::Baselines;
use ciphergauge_analysis::comparison::{Rivals, compare};
use ciphergauge_catalog::setting::{Setting, use_vocabulary};
use ciphergauge_measure::{CLOSURES_LABEL, CLOSURES_WORKER, Host, Plan, closures_command};
use ciphergauge_report::{benchmarks_document, printable};
use ciphergauge_results::{Results, WholeFile, figures::counted};
use ciphergauge_worker::{Closure, serve, serve_closures};

use crate::{error::Error, gauge::is_worker};

/// Beyond so many closures, the usual budget of a run would leave each too little.
const MOST_IN_THE_USUAL_BUDGET: u32 = 8;
const BUDGET_PER_CLOSURE: Duration = Duration::from_secs(2);

/// The closures of a `cargo bench` target, which has `harness = false`.
///
/// ```no_run
/// use std::{hint::black_box, process::ExitCode};
///
/// use ciphergauge_core::Benchmarks;
///
/// fn main() -> ExitCode {
///     let modulus = 3329_u64;
///     Benchmarks::new()
///         .bench("reduce", || black_box(1 << 40) % black_box(modulus))
///         .bench_with_setup("sort", || Vec::from_iter((0..256).rev()), |mut numbers: Vec<u16>| {
///             numbers.sort();
///             numbers
///         })
///         .run()
/// }
/// ```
///
/// They are timed in fresh processes, which are copies of your program. Whatever `main` does before [`Benchmarks::run`]
/// is done again in each, and is not timed. `cargo bench -- --help` lists the flags.
#[derive(Default)]
pub struct Benchmarks<'a> {
    closures: Vec<Closure<'a>>,
}

impl<'a> Benchmarks<'a> {
    /// None yet.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Times `routine`, and the dropping of what it returns. Pass its inputs through [`std::hint::black_box`], or the
    /// compiler may work out the result beforehand.
    pub fn bench<Output>(&mut self, name: impl Into<String>, routine: impl FnMut() -> Output + 'a) -> &mut Self {
        self.closures.push(Closure::new(name.into(), routine));
        self
    }

    /// Times `routine`, whose every call takes a new input from `setup`. Neither `setup` nor the dropping of what
    /// `routine` returns is timed, so return the input to leave its dropping out too.
    pub fn bench_with_setup<Input: 'a, Output: 'a>(
        &mut self,
        name: impl Into<String>,
        setup: impl FnMut() -> Input + 'a,
        routine: impl FnMut(Input) -> Output + 'a,
    ) -> &mut Self {
        self.closures.push(Closure::with_set_up(name.into(), setup, routine));
        self
    }

    /// Does what the command line asks: by default, it times them all and compares them with the last run.
    ///
    /// Return the status from `main`. It is 1 if a closure panicked or hung or a gate failed, and 2 for bad usage.
    #[must_use]
    pub fn run(&mut self) -> ExitCode {
        use_vocabulary(Setting::flag);
        let (closures, words) = (std::mem::take(&mut self.closures), Vec::from_iter(env::args_os().skip(1)));
        let outcome = match &words[..] {
            [_, kind] if is_worker() && kind == CLOSURES_WORKER => {
                serve_closures(closures).map(|()| true).map_err(Error::from_message)
            }
            [_, contestant @ ..] if is_worker() => {
                serve(ciphergauge_contestants::open(contestant)).map(|()| true).map_err(Error::from_message)
            }
            _ => Arguments::parse(words).and_then(|arguments| perform(closures, &arguments)),
        };
        let status = outcome.map(|has_passed| u8::from(!has_passed));
        status.inspect_err(|error| eprintln!("error: {}", printable(&error.0))).unwrap_or(2).into()
    }
}

impl fmt::Debug for Benchmarks<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.closures.iter().map(|closure| &closure.name)).finish()
    }
}

/// Says whether all went well.
fn perform(mut closures: Vec<Closure<'_>>, arguments: &Arguments) -> Result<bool, Error> {
    let mut seen = HashSet::new();
    for name in closures.iter().map(|closure| &closure.name) {
        if name.is_empty() || name.trim() != name || printable(name) != *name || !seen.insert(name) {
            return Err(Error(format!(
                "{name:?} cannot name a benchmark; give each its own line of text, without outer spaces"
            )));
        }
    }
    closures.retain(|closure| arguments.wants(&closure.name));
    match arguments.task {
        Task::Help => show(USAGE),
        Task::List => closures.iter().for_each(|closure| show(&format!("{}: benchmark\n", closure.name))),
        Task::Test => closures.iter_mut().for_each(|closure| {
            show(&format!("Testing {}\n", closure.name));
            closure.call(1);
        }),
        // Cargo gives one filter to every target.
        Task::Time if closures.is_empty() => eprintln!("No benchmark of this target is chosen; --list shows them."),
        Task::Time => return time_and_compare(&closures, arguments),
    }
    Ok(true)
}

fn time_and_compare(closures: &[Closure<'_>], arguments: &Arguments) -> Result<bool, Error> {
    let host = Host::of_this_program().map_err(Error::from_message)?;
    let baselines = Baselines::of(&host.executable);
    let name = arguments.baseline.as_ref().or(arguments.save_baseline.as_ref()).map_or(baselines::LAST, String::as_str);
    let earlier = baselines.read(name, arguments.baseline.is_some())?;
    arguments.output.iter().try_for_each(|path| WholeFile::probe(path)).map_err(Error::from_message)?;
    let results = time(closures, &arguments.plan, &host)?;

    let findings = earlier.map(|earlier| compare(&earlier, &results, &Rivals::found(&earlier, &results), None));
    let mut findings = findings.filter(|findings| !findings.comparisons.is_empty());
    let ruling = arguments.gate.zip(findings.as_mut()).map(|(gate, findings)| gate.rule(findings));
    let title = if name == baselines::LAST { "last run" } else { name };
    let document = benchmarks_document(&results, findings.as_ref().map(|findings| (title, findings)), ruling);
    show(&document.to_plain_text());

    let has_passed = results.failures.is_empty() && ruling.is_none_or(|ruling| ruling.passed);
    // Otherwise a slowdown would fail once, and then be what the next run is held against.
    let replaced = arguments.save_baseline.as_deref().or(arguments.baseline.is_none().then_some(baselines::LAST));
    replaced
        .filter(|_| ruling.is_none_or(|ruling| ruling.passed))
        .map(|name| baselines.save(name, &results))
        .transpose()?;
    arguments
        .output
        .iter()
        .try_for_each(|path| WholeFile::write(path, results.to_json()))
        .map_err(Error::from_message)?;
    match arguments.gate {
        Some(_) if ruling.is_none() && has_passed => Err(Error(format!(
            "the gate had nothing to compare, since '{name}' holds none of these benchmarks; first run with --save-baseline"
        ))),
        _ => Ok(has_passed),
    }
}

fn time(closures: &[Closure<'_>], plan: &Plan, host: &Host) -> Result<Results, Error> {
    let (mut plan, count) = (plan.clone(), closures.len() as u32);
    plan.sources.algorithms = closures.iter().map(Closure::algorithm).collect();
    plan.sources
        .workers
        .insert(CLOSURES_LABEL.into(), closures_command(&host.executable).map_err(Error::from_message)?);
    plan.selections[0].implementations = vec![CLOSURES_LABEL.into()];
    plan.budget = plan.budget.or((count > MOST_IN_THE_USUAL_BUDGET).then(|| BUDGET_PER_CLOSURE * count));
    eprintln!("Timing {}", counted(count.into(), "benchmark"));
    ciphergauge_measure::run(&plan, host, &mut |_| {}).map_err(Error::from_message)
}

fn show(text: &str) {
    let _a_closed_pipe_is_no_error = io::stdout().write_all(text.as_bytes());
}
