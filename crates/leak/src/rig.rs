//! The real machine: makes the inputs of each class, and has a worker time them.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use ciphergauge_catalog::{Algorithm, Operation};
use ciphergauge_client::{Calls, Host, Trouble, Worker, slowest_ns_of};
use ciphergauge_measure::{Candidate, Stand};
use ciphergauge_protocol::{Job, Single, SingleTimes, Singles, Varied, decode_keys};
use fastrand::Rng;

use crate::{
    design::Design,
    inputs::{Source, badly_padded, random_bytes},
    schedule::Rig,
    tally::Arm,
};

/// Of inputs that take long to make.
const POOL: usize = 32;

/// One test of a case that has passed its checks.
pub(crate) struct Subject {
    pub candidate: Candidate,
    pub design: Design,
    pub payload: Vec<u8>,
    /// About its output.
    pub doubt: Option<String>,
}

struct Process<'a> {
    subject: &'a Subject,
    worker: Worker,
    varied: Varied,
    /// For the arms `First`, `Like` and `Second`.
    sources: [Source; 3],
    is_output_checked: bool,
}

pub(crate) struct RealRig<'a> {
    stand: &'a mut Stand,
    subjects: &'a [Subject],
    began: Instant,
    host: &'a Host,
    process: Option<Process<'a>>,
    /// For each algorithm, the fixed key pair and then the latest random ones.
    pairs: HashMap<Algorithm, Vec<Vec<u8>>>,
    /// The sum of the clock witness's readings, and their number.
    cycles_ns: (f64, f64),
}

impl<'a> RealRig<'a> {
    pub fn new(stand: &'a mut Stand, subjects: &'a [Subject], began: Instant, host: &'a Host) -> Self {
        Self { stand, subjects, began, host, process: None, pairs: HashMap::new(), cycles_ns: (0.0, 0.0) }
    }

    pub fn mhz(self) -> Option<f64> {
        let (sum, count) = self.cycles_ns;
        (count > 0.0).then(|| (1e3 * count / sum).round())
    }

    fn sources(
        &mut self,
        Subject { candidate: Candidate { job, .. }, design, payload, .. }: &Subject,
        worker: &mut Worker,
        allowed: Duration,
        random: &mut Rng,
    ) -> Result<(Varied, [Source; 3]), Trouble> {
        let alike = |first: Source, second| [first.clone(), first, second];
        let against = |fixed: &[u8], second| alike(Source::Pool(vec![fixed.into()]), second);
        Ok(match design {
            Design::Key => {
                (Varied::Key, against(&fixed_key(job, payload, worker)?, Source::Random { bytes: job.key.len() }))
            }
            Design::Message => (Varied::Payload, against(payload, Source::Random { bytes: payload.len() })),
            Design::Password => (Varied::Payload, against(payload, Source::Text { bytes: payload.len() })),
            Design::Tag => {
                let forged = |back| Source::Forged { valid: payload.clone(), at: payload.len() - back };
                (Varied::Payload, alike(forged(job.tag_bytes), forged(1)))
            }
            Design::PrivateKey => {
                let pairs = self.renew_pairs(&job.algorithm, allowed)?;
                (Varied::Pair, against(&pairs[0], Source::Pool(pairs[1..].into())))
            }
            Design::Ciphertext => {
                let encapsulation = Job { operation: Operation::Encapsulate, ..job.clone() };
                let is_whole = |made: &[u8]| made.len() == payload.len() + job.algorithm.secret_bytes();
                let mut valid =
                    || pool(|| Ok(self.stand.made_by_any(&encapsulation, is_whole)?[..payload.len()].into()));
                // A pool too, so that the branch predictor can learn no more of one class than of the other.
                (Varied::Payload, [valid()?, valid()?, pool(|| Ok(random_bytes(payload.len(), random)))?])
            }
            Design::Padding => {
                let no_key = || Trouble::Absent("its public key is in no known form".into());
                let mut padded = |is_zero| pool(|| badly_padded(&job.pair.public, is_zero, random).ok_or_else(no_key));
                (Varied::Payload, [padded(true)?, padded(true)?, padded(false)?])
            }
        })
    }

    /// Both classes come from one generator, so that their keys have one form.
    fn renew_pairs(&mut self, algorithm: &Algorithm, allowed: Duration) -> Result<&[Vec<u8>], Trouble> {
        let (pairs, began) = (self.pairs.entry(algorithm.clone()).or_default(), Instant::now());
        let is_whole = |made: &[u8]| decode_keys(made).is_some_and(|pair| !pair.private.is_empty());
        // An RSA key takes longer than a visit, so all the implementations share a few.
        let is_slow = algorithm.has_random_cost(Operation::Keygen);
        for _ in 0..POOL {
            if pairs.len() > POOL / 8 && (is_slow || began.elapsed() > allowed / 2) {
                break;
            }
            pairs.push(self.stand.made_by_any(&Job::new(algorithm, Operation::Keygen), is_whole)?);
        }
        pairs.drain(1..pairs.len().saturating_sub(POOL).max(1));
        Ok(pairs)
    }
}

fn pool(mut make: impl FnMut() -> Result<Vec<u8>, Trouble>) -> Result<Source, Trouble> {
    (0..POOL).map(|_| make()).collect::<Result<_, _>>().map(Source::Pool)
}

/// Zeros, which are the likeliest to take a path of their own, unless the library refuses those as a weak key.
fn fixed_key(job: &Job, payload: &[u8], worker: &mut Worker) -> Result<Vec<u8>, Trouble> {
    let zeros = Job { key: vec![0; job.key.len()], ..job.clone() };
    match output_of_run(worker, &zeros, payload) {
        Ok(_) => Ok(zeros.key),
        Err(trouble) if trouble.ends_the_process() => Err(trouble),
        Err(_) => Ok(job.key.clone()),
    }
}

/// By the requests through which the case was checked.
fn output_of_run(worker: &mut Worker, job: &Job, payload: &[u8]) -> Result<Vec<u8>, Trouble> {
    worker.prepare(0, job, payload)?;
    worker.run(0, Calls { timed: 1, longest_ns: slowest_ns_of(job, payload.len(), 1), ..Calls::default() })?;
    Ok(worker.output(0, payload.len())?.bytes)
}

impl Process<'_> {
    /// Holds the calls that were timed to the ones that were checked. `last` is the input of the last.
    fn check(&mut self, times: &SingleTimes, last: &[u8]) -> Result<(), Trouble> {
        let Subject { candidate: Candidate { job, .. }, design, payload, .. } = self.subject;
        match (matches!(design, Design::Tag | Design::Padding), times.refused) {
            (true, refused) if refused == times.ticks.len() => return Ok(()),
            (true, _) => return Err(Trouble::Wrong("wrong answer: it accepted a forgery".into())),
            (false, 1..) => return Err(Trouble::Refused),
            (false, 0) => {}
        }
        let may_be_random = job.operation == Operation::Sign || job.algorithm.is_function();
        if std::mem::replace(&mut self.is_output_checked, true) || may_be_random {
            return Ok(());
        }
        let expected = match self.varied {
            Varied::Payload => output_of_run(&mut self.worker, job, last),
            Varied::Key => output_of_run(&mut self.worker, &Job { key: last.into(), ..job.clone() }, payload),
            Varied::Pair => {
                let pair = decode_keys(last).unwrap_or_default();
                output_of_run(&mut self.worker, &Job { pair, ..job.clone() }, payload)
            }
        };
        let differs = || Trouble::Wrong("wrong answer: one input gave two outputs, after other inputs".into());
        (expected? == times.output).then_some(()).ok_or_else(differs)
    }
}

impl Rig for RealRig<'_> {
    fn now(&self) -> Duration {
        self.began.elapsed()
    }

    fn begin(&mut self, test: usize, allowed: Duration, random: &mut Rng) -> Result<(), Trouble> {
        self.process = None;
        if self.host.is_cancelled() {
            return Err(Trouble::Cancelled);
        }
        let subject = &self.subjects[test];
        let mut worker = self.stand.start(&subject.candidate)?;
        let (varied, sources) = self.sources(subject, &mut worker, allowed, random)?;
        self.process = Some(Process { subject, worker, varied, sources, is_output_checked: false });
        Ok(())
    }

    fn time(&mut self, arms: &[Arm], delay_cycles: u32, random: &mut Rng) -> Result<Vec<f64>, Trouble> {
        if self.host.is_cancelled() {
            return Err(Trouble::Cancelled);
        }
        let process = self.process.as_mut().expect("a visit begins before it times");
        let (Subject { candidate: Candidate { job, .. }, payload, .. }, [first, like, second]) =
            (process.subject, &process.sources);
        let (mut bytes, mut ends) = (Vec::new(), vec![0]);
        for arm in arms {
            let source = match arm {
                Arm::First | Arm::PlantedFirst => first,
                Arm::Like => like,
                Arm::Second | Arm::PlantedSecond => second,
            };
            source.append(&mut bytes, random);
            ends.push(bytes.len());
        }
        let single = |(arm, ends): (&Arm, &[usize])| Single {
            delay_cycles: if arm.is_planted() { delay_cycles } else { 0 },
            input: &bytes[ends[0]..ends[1]],
        };
        let singles =
            Singles { varied: process.varied, payload, calls: arms.iter().zip(ends.windows(2)).map(single).collect() };
        let (request, inputs) = singles.request(job);
        let longest_ns =
            slowest_ns_of(job, payload.len(), arms.len() as u64) + f64::from(delay_cycles) * arms.len() as f64;

        let before = self.stand.cycle_ns();
        let (reply, answer) = process.worker.ask(&request, &inputs, longest_ns)?;
        // A reading that was interrupted is too long.
        let cycle_ns = before.zip(self.stand.cycle_ns()).map(|(before, after)| before.min(after));
        let cycle_ns = cycle_ns.expect("nothing is timed where there are no witnesses");
        self.cycles_ns = (self.cycles_ns.0 + cycle_ns, self.cycles_ns.1 + 1.0);

        let times = SingleTimes::from_reply(arms.len(), &reply, &answer)?;
        process.check(&times, &bytes[ends[arms.len() - 1]..])?;
        Ok(times.ticks.iter().map(|ticks| f64::from(*ticks) * times.tick_ns / cycle_ns).collect())
    }

    fn give_up(&mut self, test: usize, trouble: &Trouble) {
        self.stand.bar(&self.subjects[test].candidate, trouble);
    }
}
