//! Many small cases at once, to save a hand-over between processes for each request.

use std::io::Write;

use ciphergauge_battery::Probe;
use ciphergauge_protocol::{Text, write_frame};

use crate::{Trouble, Worker, printable, slowest_ns, slowest_ns_of};

/// Requests of up to this length are written whole even if the worker stops reading, because its replies are unread.
const PIPE_BYTES: usize = 12 << 10;

/// The request at which a case came to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Prepare,
    Run,
    Output,
}

/// What became of each case of a burst, and the time inside their calls.
#[derive(Default)]
pub struct Burst {
    /// `None` for a case that was in hand when another ended the process.
    pub outcomes: Vec<Option<Outcome>>,
    pub ns: f64,
}

type Outcome = Result<Vec<u8>, (Step, Trouble)>;
type Replies = Vec<Result<(Text, Vec<u8>), Trouble>>;

impl Worker {
    /// Prepares all the probes, runs those that are ready, and fetches the outputs of those that ran. No request is sent
    /// that depends on a reply still to come. The error is that which ended the process.
    pub fn evaluate_each(&mut self, probes: &[&Probe], burst: &mut Burst) -> Result<(), Trouble> {
        let lacking = probes.iter().map(|probe| self.require_for(&probe.job).err());
        burst.outcomes = Vec::from_iter(lacking.map(|trouble| Some(Err((Step::Prepare, trouble?)))));
        let longest_ns = probes.iter().map(|probe| longest_ns(probe)).sum();
        for step in [Step::Prepare, Step::Run, Step::Output] {
            let open = Vec::from_iter((0..probes.len()).filter(|case| burst.outcomes[*case].is_none()));
            let requests = Vec::from_iter(open.iter().map(|case| request(step, *case, probes[*case])));
            for (case, reply) in open.into_iter().zip(self.ask_all(&requests, longest_ns)) {
                burst.record(case, step, reply)?;
            }
        }
        for case in (0..probes.len()).filter(|case| probes[*case].payload.len() > 1 << 17) {
            if matches!(burst.outcomes[case], Some(Ok(_))) {
                self.release(case)?;
            }
        }
        Ok(())
    }

    /// The same by the request `evaluate`, which takes a case from start to end, and runs it `times` over.
    pub fn evaluate_whole(&mut self, probes: &[&Probe], times: usize, burst: &mut Burst) -> Result<(), Trouble> {
        let (mut requests, mut bytes, mut cases) = (Vec::new(), 0, Vec::new());
        for probe in probes {
            let text = probe.job.fields(Text::new("evaluate").with("calls", probe.calls).with("times", times));
            bytes += text.bytes() + probe.payload.len();
            if bytes > PIPE_BYTES && !cases.is_empty() {
                break;
            }
            cases.push(self.require_for(&probe.job).map(|()| requests.push((text, &probe.payload[..]))));
        }
        let longest_ns = probes[..cases.len()].iter().map(|probe| times as f64 * longest_ns(probe)).sum();
        let mut replies = self.ask_all(&requests, longest_ns).into_iter();
        for case in cases {
            let (text, payload) =
                match case.and_then(|()| replies.next().expect("the replies end only with the process")) {
                    Ok(reply) => reply,
                    Err(trouble) => {
                        burst.outcomes.push(None);
                        burst.record(burst.outcomes.len() - 1, Step::Run, Err(trouble))?;
                        continue;
                    }
                };
            burst.ns += text.optional("ns")?.unwrap_or(0.0);
            if let Some(reason) = text.get("spoiled") {
                burst.outcomes.push(Some(Err((Step::Output, Trouble::Wrong(printable(reason))))));
                continue;
            }
            let mut rest = &payload[..];
            for length in text.numbers::<usize>("lengths")? {
                burst.outcomes.push(Some(Ok(rest.split_off(..length).unwrap_or_default().into())));
            }
        }
        Ok(())
    }

    /// Runs the case that [`Worker::evaluate_each`] was given first, `times` more times, `at_once` of them to a burst.
    pub fn evaluate_again(
        &mut self,
        probe: &Probe,
        times: usize,
        at_once: usize,
        burst: &mut Burst,
    ) -> Result<(), Trouble> {
        let steps = [Step::Run, Step::Output].repeat(times);
        let requests = Vec::from_iter(steps.iter().take(2 * at_once).map(|step| request(*step, 0, probe)));
        let mut case = 0;
        for steps in steps.chunks(if at_once == 1 { 1 } else { 2 * at_once }) {
            let first = usize::from(steps[0] == Step::Output);
            let replies = self.ask_all(&requests[first..first + steps.len()], at_once as f64 * longest_ns(probe));
            for (step, reply) in steps.iter().zip(replies) {
                if *step == Step::Run {
                    case = burst.outcomes.len();
                    burst.outcomes.push(None);
                }
                burst.record(case, *step, reply)?;
            }
            if burst.outcomes[burst.outcomes.len().saturating_sub(at_once)..].iter().flatten().any(Result::is_err) {
                break;
            }
        }
        Ok(())
    }

    /// Whether a process that has ended did so of its own accord, as on an uncaught exception, and not by a signal.
    pub fn has_exited(&mut self) -> bool {
        self.channel.get_mut().exit_status().is_some_and(|status| status.code().is_some())
    }

    /// The replies, as far as the process lives. Either they or the requests must fit in a pipe.
    fn ask_all(&mut self, requests: &[(Text, &[u8])], longest_ns: f64) -> Replies {
        let mut frames = Vec::new();
        for (text, payload) in requests {
            write_frame(&mut frames, text, payload).expect("memory takes any bytes");
        }
        if frames.len() > 1 << 16 {
            self.channel.get_ref().widen_pipes();
        }
        let allowed = self.allow(longest_ns);
        // Whatever stops the writing also stops the reading, at the request that it concerns.
        let _told_by_the_replies = self.channel.get_mut().write_all(&frames);
        let mut replies = Replies::new();
        for (text, _) in requests {
            replies.push(self.reply(text.verb(), allowed));
            if matches!(replies.last(), Some(Err(trouble)) if trouble.ends_the_process()) {
                break;
            }
        }
        replies
    }
}

impl Burst {
    fn record(&mut self, case: usize, step: Step, reply: Result<(Text, Vec<u8>), Trouble>) -> Result<(), Trouble> {
        match (step, reply) {
            (_, Err(trouble)) => {
                self.outcomes[case].get_or_insert(Err((step, trouble.clone())));
                return if trouble.ends_the_process() { Err(trouble) } else { Ok(()) };
            }
            (Step::Prepare, _) => {}
            (Step::Run, Ok((text, _))) => {
                let time = |name| text.optional::<f64>(name).ok().flatten().filter(|ns| ns.is_finite() && *ns > 0.0);
                self.ns += time("ns").into_iter().chain(time("cpu_ns")).reduce(f64::min).unwrap_or(0.0);
            }
            (Step::Output, Ok((_, output))) => drop(self.outcomes[case].get_or_insert(Ok(output))),
        }
        Ok(())
    }
}

fn request(step: Step, case: usize, probe: &Probe) -> (Text, &[u8]) {
    match step {
        Step::Prepare => (probe.job.request(case), &probe.payload),
        Step::Run => (Text::new("run").with("case", case).with("warm", 0).with("calls", probe.calls), &[]),
        Step::Output => (Text::new("output").with("case", case), &[]),
    }
}

fn longest_ns(Probe { job, payload, calls, .. }: &Probe) -> f64 {
    slowest_ns_of(job, payload.len(), *calls) + slowest_ns(job.aad.len() + job.tag_bytes, *calls)
}
