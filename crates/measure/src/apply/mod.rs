//! Encrypts, decrypts or hashes a stream of any length, in batches that are shared between workers.

mod batches;
mod choice;
mod error;
mod interruptible;
mod round_trip;

use std::{
    io::Read,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use batches::{Batch, Batches};
use ciphergauge_catalog::{
    Algorithm, Class, Operation,
    setting::{BATCH_BLOCKS, DECRYPT, IV, KEY, Setting, THREADS},
};
use ciphergauge_protocol::Job;
use ciphergauge_results::WholeFile;
pub use error::ApplyError;
use interruptible::Interruptible;
pub use round_trip::{RoundTrip, round_trip};

use crate::{
    client::{Host, Trouble, Worker},
    expansion::check_threads,
    plan::Sources,
};

/// Large enough to dwarf a hand-over, and small enough to stay in a core's own cache.
const DEFAULT_BATCH_BYTES: usize = 256 << 10;
/// What libraries allow an XTS data unit, and far beyond what helps any other cipher.
const MAX_BATCH_BYTES: usize = 8 << 20;

#[derive(Clone, Debug)]
pub struct Application {
    pub algorithm: Algorithm,
    pub key: Option<Vec<u8>>,
    pub iv: Option<Vec<u8>>,
    pub decrypt: bool,
    /// Whether ECB and CBC use PKCS#7.
    pub pad: bool,
    /// The fastest of those that these name is used.
    pub implementations: Vec<String>,
    pub sources: Sources,
    pub threads: usize,
    pub batch_blocks: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Applied {
    pub implementation: String,
    pub threads: usize,
    /// Why fewer threads were used than were asked for.
    pub serial_reason: Option<&'static str>,
    pub input_bytes: u64,
    pub output_bytes: u64,
    pub digest: Option<Vec<u8>>,
    /// From the first byte read to the last one written.
    pub wall_time: Duration,
    /// The part that the busiest thread spent in the implementation.
    pub algorithm_time: Duration,
}

impl Application {
    fn job(&self) -> Result<Job, ApplyError> {
        let algorithm = &self.algorithm;
        let bad = |message: String| Err(ApplyError::Input(message));
        let operation = match algorithm.class() {
            Class::Aead => {
                return bad(format!(
                    "{algorithm} is authenticated, and `apply` takes only ciphers without a tag and hashes; try a CTR mode"
                ));
            }
            class if !class.has_messages() => {
                return bad(format!(
                    "{algorithm} works on keys, and `apply` takes only ciphers and hashes; `run` times it"
                ));
            }
            Class::Cipher if self.decrypt => Operation::Decrypt,
            Class::Cipher => Operation::Encrypt,
            _ if self.decrypt => {
                return bad(format!("{algorithm} is a hash, which cannot be reversed; leave out {DECRYPT}"));
            }
            _ => Operation::Digest,
        };
        check_threads(self.threads)?;
        let sized = |given: &Option<Vec<u8>>, setting: Setting, bytes: usize| match given {
            Some(given) if given.len() == bytes || (setting == KEY && matches!(algorithm, Algorithm::Hmac(_))) => {
                Ok(given.clone())
            }
            None if bytes == 0 => Ok(Vec::new()),
            Some(_) if bytes == 0 => Err(format!("{algorithm} takes no {setting}; leave it out")),
            Some(given) => Err(format!(
                "{setting} has {} bytes, but {algorithm} needs {bytes} bytes ({} hex digits)",
                given.len(),
                2 * bytes
            )),
            None => Err(format!("{algorithm} needs {setting} with {bytes} bytes ({} hex digits)", 2 * bytes)),
        };
        let key = sized(&self.key, KEY, algorithm.key_bytes()).map_err(ApplyError::Input)?;
        let iv = sized(&self.iv, IV, algorithm.iv_bytes()).map_err(ApplyError::Input)?;
        if matches!(algorithm, Algorithm::AesXts { .. }) && key[..key.len() / 2] == key[key.len() / 2..] {
            return bad(format!("XTS needs two different keys, but the halves of {KEY} are equal"));
        }
        Ok(Job { key, iv, ..Job::new(algorithm, operation) })
    }

    fn batch_bytes(&self, threads: usize) -> Result<usize, ApplyError> {
        let block = self.algorithm.block_bytes();
        let (blocks, most) = (self.batch_blocks.unwrap_or(DEFAULT_BATCH_BYTES / block), MAX_BATCH_BYTES / block);
        if !(1..=most).contains(&blocks) {
            return Err(ApplyError::Input(format!(
                "{BATCH_BLOCKS} is outside the limit; choose from 1 to {most} (8 MiB)"
            )));
        }
        if ciphergauge_platform::free_memory()
            .is_some_and(|free| (threads * (4 * blocks * block + (4 << 20))) as u64 > free)
        {
            return Err(ApplyError::Input(format!(
                "the buffers would be over the limit of free memory; choose fewer {THREADS} or {BATCH_BLOCKS}"
            )));
        }
        Ok(blocks * block)
    }
}

/// Writes the ciphertext or plaintext to `output`, which the caller commits. `progress` is told the bytes read so far.
pub fn apply(
    application: &Application,
    input: Box<dyn Read + Send>,
    output: &mut WholeFile,
    host: &Host,
    progress: &mut dyn FnMut(u64),
) -> Result<Applied, ApplyError> {
    let job = application.job()?;
    let serial_reason = job.algorithm.serial_reason(job.operation);
    let threads = if serial_reason.is_some() { 1 } else { application.threads };
    let mut input = Interruptible::new(input, host);
    let mut batches = Batches::new(&mut input, &job, application.batch_bytes(threads)?, application.pad);
    let (implementation, workers) =
        choice::start_workers(&application.implementations, &application.sources, &job, threads, host)?;
    let failed = |trouble| ApplyError::of(&implementation, trouble);

    let began = Instant::now();
    let (mut output_bytes, mut digest, mut busy_ns) = (0, None, vec![0.0; threads]);
    thread::scope(|scope| {
        let lanes: Vec<_> = workers.into_iter().map(|worker| spawn_lane(scope, worker)).collect();
        // Batch n goes to lane n mod threads, and is collected in the same order. Each lane holds up to two.
        let (mut sent, mut collected) = (0, 0);
        loop {
            while sent < collected + 2 * threads
                && let Some(batch) = batches.next_batch()?
            {
                // A lane that has ended left its trouble among its answers.
                let _ended = lanes[sent % threads].0.send(batch);
                sent += 1;
            }
            if collected == sent {
                return Ok::<(), ApplyError>(());
            }
            let answer = lanes[collected % threads].1.recv().expect("a lane answers until it reports trouble");
            let (batch, mut bytes, ns) = answer.map_err(failed)?;
            let expected = if job.algorithm.class().encrypts() {
                batch.bytes.len()
            } else {
                job.tag_bytes * usize::from(batch.is_last)
            };
            if host.is_cancelled() || bytes.len() != expected {
                return Err(failed(if host.is_cancelled() {
                    Trouble::Cancelled
                } else {
                    Trouble::Wrong("its output has the wrong length".into())
                }));
            }
            busy_ns[collected % threads] += ns;
            collected += 1;
            if job.operation == Operation::Digest {
                digest = Some(bytes);
            } else {
                batches.strip_padding(&batch, &mut bytes)?;
                output.append(&bytes)?;
                output_bytes += bytes.len() as u64;
            }
            progress(batches.bytes_read());
        }
    })?;
    Ok(Applied {
        threads,
        serial_reason: serial_reason.filter(|_| application.threads > 1),
        input_bytes: batches.bytes_read(),
        output_bytes,
        digest,
        wall_time: began.elapsed(),
        algorithm_time: Duration::from_nanos(busy_ns.into_iter().fold(0.0, f64::max) as u64),
        implementation,
    })
}

type Answer = Result<(Batch, Vec<u8>, f64), Trouble>;

/// A thread that feeds one worker.
fn spawn_lane<'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    mut worker: Worker,
) -> (mpsc::Sender<Batch>, mpsc::Receiver<Answer>) {
    let ((batch_sender, batches), (answer_sender, answers)) = (mpsc::channel::<Batch>(), mpsc::channel());
    scope.spawn(move || {
        for batch in batches {
            let fed = worker.feed(0, batch.start.as_ref(), &batch.bytes, batch.is_last);
            let is_over = fed.is_err();
            if answer_sender.send(fed.map(|(bytes, ns)| (batch, bytes, ns))).is_err() || is_over {
                break;
            }
        }
    });
    (batch_sender, answers)
}
