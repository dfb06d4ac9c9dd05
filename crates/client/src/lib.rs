//! The parent's side of the worker protocol.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod burst;
mod implementation;
mod slowest;
mod timing;
mod trouble;

use std::{
    io::{self, BufReader, Write},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

pub use burst::{Burst, Step};
use ciphergauge_catalog::setting::{IN_PLACE, TIMEOUT};
use ciphergauge_platform::{Child, exhaustion};
pub use ciphergauge_protocol::Timed;
use ciphergauge_protocol::{BadField, Entry, Job, Text, VERSION, read_frame, write_frame};
pub use implementation::{Implementation, Joins, Launch, own_command};
pub use slowest::{SLOWDOWN_ALLOWED, can_be_slow, slowest_ns, slowest_ns_of};
pub use timing::Calls;
pub use trouble::Trouble;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// The program on whose behalf workers are started.
#[derive(Clone, Debug, Default)]
pub struct Host {
    /// The ciphergauge binary, which is the worker for Rust crates and C libraries.
    pub executable: PathBuf,
    /// Once set, work stops as soon as it can, and keeps what it has.
    pub cancel: Arc<AtomicBool>,
}

impl Host {
    /// The running program, which nothing has cancelled yet.
    pub fn of_this_program() -> io::Result<Self> {
        let lost =
            |error| io::Error::other(format!("cannot find this program's own file, which is its worker: {error}"));
        Ok(Self { executable: std::env::current_exe().map_err(lost)?, cancel: Arc::default() })
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}

pub struct Output {
    pub bytes: Vec<u8>,
    /// What a reader of the case's figure must be told.
    pub notes: Vec<String>,
    /// What the calls took, where that was asked.
    pub ns: f64,
}

pub struct Worker {
    channel: BufReader<Child>,
    timeout: Duration,
    /// Its reply to `hello`.
    pub greeting: Text,
    /// Its reply to the latest `prepare`.
    readiness: Text,
}

impl Worker {
    pub fn start(implementation: &Implementation, host: &Host, timeout: Option<Duration>) -> Result<Self, Trouble> {
        let command = implementation.command(&host.executable, &host.cancel)?;
        let program = command.get_program().to_string_lossy().into_owned();
        let child = Child::spawn(command, host.cancel.clone()).map_err(|error| {
            let unstartable = || format!("cannot start '{program}': {error}; check the command");
            Trouble::Absent(exhaustion(&error).unwrap_or_else(unstartable))
        })?;
        let mut worker = Self {
            channel: BufReader::new(child),
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
            greeting: Text::new("ok"),
            readiness: Text::new("ok"),
        };
        worker.greeting = worker.ask(&Text::new("hello").with("protocol", VERSION), &[], 0.0)?.0;
        match worker.greeting.required::<u32>("protocol")? {
            VERSION => Ok(worker),
            other => Err(Trouble::Absent(format!(
                "the worker speaks protocol {other}, and this ciphergauge {}; upgrade the older",
                VERSION
            ))),
        }
    }

    pub fn pin(&self, core: usize) -> bool {
        self.channel.get_ref().pin(self.calling_thread(), core)
    }

    /// Lets any threads that its calls have started run on `cores`, rather than on the core to which it is pinned.
    pub fn unpin_background(&self, cores: &[usize]) {
        self.channel.get_ref().unpin_background(self.calling_thread(), cores);
    }

    /// The CPU time so far of all its threads but the one that makes the calls, where the system tells it.
    pub fn background_ns(&self) -> Option<u64> {
        self.channel.get_ref().background_ns(self.calling_thread())
    }

    fn calling_thread(&self) -> Option<i32> {
        self.greeting.optional("thread").ok().flatten()
    }

    pub fn require(&self, capability: &str) -> Result<(), Trouble> {
        let has = self.greeting.list("capabilities").any(|each| each == capability);
        if has { Ok(()) } else { Err(Trouble::Absent(format!("its worker lacks the '{capability}' capability"))) }
    }

    fn require_for(&self, job: &Job) -> Result<(), Trouble> {
        job.capabilities().try_for_each(|capability| self.require(capability))
    }

    pub fn prepare(&mut self, case: usize, job: &Job, payload: &[u8]) -> Result<(), Trouble> {
        self.require_for(job)?;
        self.readiness = self.ask(&job.request(case), payload, slowest_ns(payload.len() * job.threads, 1))?.0;
        Ok(())
    }

    /// A field such as `warm_up_ns`, from its reply to the latest `prepare` or else to `hello`.
    pub fn hint(&self, name: &'static str) -> Result<Option<u64>, BadField> {
        Ok(self.readiness.optional(name)?.or(self.greeting.optional(name)?))
    }

    pub fn output(&mut self, case: usize, bytes: usize) -> Result<Output, Trouble> {
        self.output_of(case, None, bytes)
    }

    /// After a load, each `user` has an output of its own.
    pub fn output_of(&mut self, case: usize, user: Option<usize>, bytes: usize) -> Result<Output, Trouble> {
        let request = Text::new("output").with("case", case).with_optional("user", user);
        let (reply, bytes) = self.ask(&request, &[], slowest_ns(bytes, 1))?;
        let copied = format!("The library works only in place, so the time includes a copy; {IN_PLACE} leaves it out.");
        let notes = [reply.get("note").filter(|note| !note.is_empty()), reply.flag("copied").then_some(&*copied)];
        Ok(Output { bytes, notes: notes.into_iter().flatten().map(printable).collect(), ns: 0.0 })
    }

    /// Continues a message, or begins one at `start`. Gives the output and the nanoseconds that it took.
    pub fn feed(
        &mut self,
        case: usize,
        start: Option<&Entry>,
        piece: &[u8],
        finish: bool,
    ) -> Result<(Vec<u8>, f64), Trouble> {
        let (reply, output) = self.ask(&feed_request(case, start, finish), piece, slowest_ns(piece.len(), 1))?;
        Ok((output, reply.required("ns")?))
    }

    /// The digest of each message. Requests go out in bursts that fit the pipes, to save a hand-over for each.
    pub fn digest_each(&mut self, case: usize, messages: &[Vec<u8>]) -> Result<Vec<Vec<u8>>, Trouble> {
        const BURST: usize = 50;
        let request = feed_request(case, Some(&Entry { iv: Vec::new(), offset: 0 }), true);
        let mut digests = Vec::new();
        for burst in messages.chunks(BURST) {
            let mut frames = Vec::new();
            burst
                .iter()
                .for_each(|message| write_frame(&mut frames, &request, message).expect("memory takes any bytes"));
            let allowed = self.allow(slowest_ns(frames.len(), 1));
            self.channel.get_mut().write_all(&frames).map_err(|error| self.cause_of(&error, "feed", allowed))?;
            for _ in burst {
                digests.push(match self.reply("feed", allowed) {
                    Err(trouble) if trouble.ends_the_process() => return Err(trouble),
                    // The rest of the burst is read even so, to keep requests and replies in step.
                    reply => reply.map(|(_, digest)| digest),
                });
            }
        }
        digests.into_iter().collect()
    }

    pub fn release(&mut self, case: usize) -> Result<(), Trouble> {
        self.ask(&Text::new("release").with("case", case), &[], 0.0).map(drop)
    }

    pub fn ask(&mut self, request: &Text, payload: &[u8], longest_ns: f64) -> Result<(Text, Vec<u8>), Trouble> {
        let allowed = self.allow(longest_ns);
        self.exchange(request, payload, allowed)
    }

    fn exchange(&mut self, request: &Text, payload: &[u8], allowed: Duration) -> Result<(Text, Vec<u8>), Trouble> {
        self.send(request, payload, allowed)?;
        self.reply(request.verb(), allowed)
    }

    fn send(&mut self, request: &Text, payload: &[u8], allowed: Duration) -> Result<(), Trouble> {
        if payload.len() > 1 << 16 {
            self.channel.get_ref().widen_pipes();
        }
        write_frame(self.channel.get_mut(), request, payload)
            .map_err(|error| self.cause_of(&error, request.verb(), allowed))
    }

    /// Sets the deadline for work that could take `longest_ns`, and gives the time allowed.
    fn allow(&mut self, longest_ns: f64) -> Duration {
        let allowed = self.timeout + Duration::from_nanos(longest_ns as u64);
        self.channel.get_mut().allow(allowed);
        allowed
    }

    fn reply(&mut self, verb: &str, allowed: Duration) -> Result<(Text, Vec<u8>), Trouble> {
        let (reply, payload) = read_frame(&mut self.channel).map_err(|error| self.cause_of(&error, verb, allowed))?;
        let reason = || printable(reply.get("reason").unwrap_or("the worker gave no reason"));
        match reply.verb() {
            "ok" => Ok((reply, payload)),
            "unsupported" => Err(Trouble::Absent(reason())),
            "refused" => Err(Trouble::Refused),
            "error" => Err(Trouble::Wrong(reason())),
            other => {
                Err(Trouble::Died(format!("the worker broke the protocol: '{}' is not a reply", printable(other))))
            }
        }
    }

    fn cause_of(&mut self, error: &io::Error, verb: &str, allowed: Duration) -> Trouble {
        let child = self.channel.get_mut();
        let what = match error.kind() {
            io::ErrorKind::ConnectionAborted => return Trouble::Cancelled,
            io::ErrorKind::TimedOut => format!(
                "hung: it did not answer '{verb}' within {:.1} s ({TIMEOUT} allows more)",
                allowed.as_secs_f64()
            ),
            io::ErrorKind::InvalidData => format!("broke the protocol: {error}"),
            _ => match child.exit_status() {
                Some(status) if status.code().is_none() => format!("crashed during '{verb}' ({status})"),
                Some(status) => format!("exited during '{verb}' ({status})"),
                None => format!("closed its channel during '{verb}'"),
            },
        };
        let printed = child.printed();
        let last_lines: Vec<&str> = printed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let reason = match &last_lines[last_lines.len().saturating_sub(3)..] {
            [] => format!("the worker {what}"),
            lines => format!("the worker {what}; it printed: {}", printable(&lines.join(" | "))),
        };
        if error.kind() == io::ErrorKind::TimedOut { Trouble::Hung(reason) } else { Trouble::Died(reason) }
    }
}

fn feed_request(case: usize, start: Option<&Entry>, finish: bool) -> Text {
    let request = Text::new("feed").with("case", case).with("finish", u8::from(finish));
    let request = request.with("start", u8::from(start.is_some()));
    start.iter().fold(request, |request, entry| request.with_hex("iv", &entry.iv).with("offset", entry.offset))
}

/// A worker's words, made safe to show on a terminal and to keep in a results file.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(400).collect()
}
