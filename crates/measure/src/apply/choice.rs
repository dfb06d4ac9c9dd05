//! Picks the implementation that `apply` uses, checks it, and starts its workers.

use ciphergauge_protocol::Job;

use super::error::ApplyError;
use crate::{
    check::Checker,
    client::{Calls, Host, Trouble, Worker, slowest_ns},
    plan::Sources,
    roster::{Member, Roster},
    trial::{Data, Trial},
};

const RACE_BYTES: u64 = 16 << 10;
const RACE_HEATS: usize = 5;

/// The implementation's name, and a worker for each thread with `job` prepared as case 0.
pub(super) fn start_workers(
    implementations: &[String],
    sources: &Sources,
    job: &Job,
    threads: usize,
    host: &Host,
) -> Result<(String, Vec<Worker>), ApplyError> {
    let mut roster = Roster::new(host, sources)?;
    let candidates = roster.choose(implementations)?;
    let mut checker = Checker::new(roster, Data::default(), candidates.clone());
    let (mut times, mut absences) = (Vec::new(), Vec::new());
    for member in candidates {
        match race(&mut checker, member, job) {
            Ok(ns) => times.push((member, ns)),
            Err(Trouble::Absent(reason)) => absences.push(format!("\n  {}: {reason}", checker.roster.name(member))),
            Err(trouble) => return Err(ApplyError::of(checker.roster.name(member), trouble)),
        }
    }
    let Some((fastest, _)) = times.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)) else {
        let (algorithm, reasons) = (&job.algorithm, absences.concat());
        return Err(ApplyError::Input(format!(
            "no chosen implementation can apply {algorithm}; `ciphergauge list {algorithm}` shows which have it{reasons}"
        )));
    };
    let name = checker.roster.name(fastest).to_owned();
    let start = |_| checker.roster.start(fastest).and_then(|mut worker| worker.prepare(0, job, &[]).map(|()| worker));
    let workers =
        (0..threads).map(start).collect::<Result<_, _>>().map_err(|trouble| ApplyError::of(&name, trouble))?;
    Ok((name, workers))
}

/// Checks a candidate, also through the request that will carry the data, and gives its best time for a short message.
fn race(checker: &mut Checker, member: Member, job: &Job) -> Result<f64, Trouble> {
    let trial = Trial::new(&job.algorithm, member, job.operation, RACE_BYTES);
    checker.check(&trial)?;
    let (payload, roster) = checker.payload(&trial);
    let (ns, fed) = roster.with_worker(member, |worker| {
        worker.require("feed")?;
        // It must take the user's key, and not only ours.
        worker.prepare(0, job, &[])?;
        let job = trial.job();
        worker.prepare(0, &job, payload)?;
        let times = (0..RACE_HEATS).map(|_| {
            Ok(worker.run(0, Calls { timed: 1, longest_ns: slowest_ns(payload.len(), 1), ..Calls::default() })?.ns)
        });
        let ns = times.collect::<Result<Vec<f64>, Trouble>>()?.into_iter().fold(f64::INFINITY, f64::min);
        let start = ciphergauge_protocol::Entry { iv: job.iv, offset: 0 };
        Ok((ns, worker.feed(0, Some(&start), payload, true)?.0))
    })?;
    checker.confirm(&trial, 1, &fed).map(|_| ns)
}
