//! The user's program in its two roles: the one that runs a plan, and the workers that it starts.

use std::{env, ffi::OsString, io, process};

use ciphergauge_catalog::{select_among, setting::use_vocabulary};
use ciphergauge_measure::{Host, PlanError};
use ciphergauge_platform::REPLIES_VARIABLE;
use ciphergauge_service::Request;

use crate::{
    error::Error,
    function::Function,
    plan::{Plan, name_of},
    results::Results,
};

/// Runs plans, with your functions among the implementations.
#[derive(Debug)]
pub struct Gauge {
    labels: Vec<String>,
}

impl Gauge {
    /// Call this first in `main`, before reading any arguments, and always with the same functions.
    ///
    /// [`Gauge::run`] starts copies of your program as its workers. In such a copy this serves its parent and then ends the
    /// process, so whatever comes before it is done again in each.
    pub fn start(functions: impl IntoIterator<Item = Function>) -> Self {
        use_vocabulary(name_of);
        let functions = Vec::from_iter(functions);
        if is_worker() {
            let served = serve(functions, &Vec::from_iter(env::args_os().skip(2)));
            process::exit(served.inspect_err(|error| eprintln!("{error}")).map_or(1, |()| 0));
        }
        Self { labels: functions.into_iter().map(|function| function.label).collect() }
    }

    /// Checks and times every case of `plan`, and prints nothing. Meanwhile the calling thread is pinned to one core.
    ///
    /// # Errors
    /// If the plan or a function's label is wrong, or nothing in the plan can be measured. An implementation that gives a
    /// wrong answer or crashes is no error: it is among the [failures](Results::failures).
    pub fn run(&self, plan: &Plan) -> Result<Results, Error> {
        let (mut plan, host) = (plan.checked()?, Host::of_this_program().map_err(Error::from_message)?);
        let program = host.executable.to_str().and_then(|path| shlex::try_quote(path).ok());
        let program = program.ok_or_else(|| Error::from_message(PlanError::PathIsNotText))?;
        for (index, label) in self.labels.iter().enumerate() {
            let algorithm = label.split('/').next().filter(|name| !name.contains(['*', '?'])).unwrap_or_default();
            select_among(&[algorithm], &plan.sources.algorithms).map_err(|error| {
                Error(format!("the label '{label}' must begin with its algorithm, as sha256/mine does: {error}"))
            })?;
            if plan.sources.workers.insert(label.clone(), format!("{program} worker {FUNCTION} {index}")).is_some() {
                return Err(Error(format!("two implementations have the label '{label}'; change one")));
            }
        }
        let answer = Request::Run(plan).perform(&host, &mut |_| {}).map_err(Error::from_message)?;
        Ok(Results::new(answer.results))
    }
}

const FUNCTION: &str = "function";

pub(crate) fn is_worker() -> bool {
    env::var_os(REPLIES_VARIABLE).is_some() && env::args_os().nth(1).is_some_and(|command| command == "worker")
}

fn serve(functions: Vec<Function>, arguments: &[OsString]) -> io::Result<()> {
    match arguments {
        [kind, index] if kind == FUNCTION => {
            let function = index.to_str().and_then(|index| functions.into_iter().nth(index.parse().ok()?));
            let function =
                function.ok_or_else(|| io::Error::other("Gauge::start must always get the same functions"))?;
            ciphergauge_worker::serve(Ok(Box::new(move |algorithm: &_, direction| {
                function.instance(algorithm, direction)
            })))
        }
        _ => ciphergauge_worker::serve(ciphergauge_contestants::open(arguments)),
    }
}
