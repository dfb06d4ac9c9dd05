//! A prepared case: its instances and buffers, ready to be run any number of times.

use std::time::Instant;

use ciphergauge_catalog::{Algorithm, Buffers, Class, Direction, Fault, Instance, Mode, Operation, Outcome, separate};
use ciphergauge_protocol::{Account, Entry, Job, Piece, Spell, Timed};

use crate::{
    adapter::Adapter,
    guarded::{Guarded, Place},
    key_pool::KeyPool,
    lane::Lane,
    load,
    pool::{Pool, Sealed, Windows},
    soak::Soak,
    team,
    work::{Work, inapplicable},
};

pub(crate) struct Prepared {
    pub job: Job,
    lanes: Vec<Lane>,
    /// One for each lane, or one for all when they split a message.
    messages: Vec<Message>,
    /// Where each lane's share of a split message ends.
    share_ends: Vec<usize>,
    /// Whether its inputs can be varied. Unknown until that is first asked for.
    has_pools: Option<bool>,
    is_varied: bool,
}

struct Message {
    input: Guarded,
    /// A hash has none.
    output: Guarded,
    tag: Guarded,
    /// The bytes of tag that follow the ciphertext in its own buffer instead.
    joined_tag_bytes: usize,
    pool: Option<Pool>,
}

impl Prepared {
    pub fn new(adapter: &dyn Adapter, job: Job, payload: &[u8]) -> Outcome<Self> {
        adapter.admit(&job)?;
        let class = job.algorithm.class();
        let (text, tag) = match (class, job.operation) {
            (Class::Aead, Operation::Decrypt) => payload.split_at(payload.len().saturating_sub(job.tag_bytes)),
            (Class::Aead, Operation::Stream) => (payload, &[][..]),
            _ => (payload, &vec![0; job.tag_bytes][..]),
        };
        let share_ends = if job.split { share_ends(&job, text.len())? } else { Vec::new() };
        let lanes = (0..job.threads).map(|lane| {
            let start = if job.split && lane > 0 { share_ends[lane - 1] } else { 0 };
            // A lane with an empty share makes no call, so it needs no true entry.
            let start = if start == text.len() { 0 } else { start };
            let entry = Entry::at(&job.algorithm, &job.key, &job.iv, start as u64, &text[..start])?;
            Lane::new(adapter, &job, entry, payload)
        });
        let lanes: Vec<Lane> = lanes.collect::<Outcome<_>>()?;
        let is_joined = matches!(&lanes[0], Lane::Messages(lane) if lane.wants_joined_tag()) && !job.in_place;
        let (input, output_bytes) = match job.operation {
            _ if !class.encrypts() => (text, 0),
            Operation::Decrypt if is_joined => (payload, text.len()),
            _ if is_joined => (text, text.len() + tag.len()),
            _ => (text, text.len()),
        };
        let (joined_tag_bytes, tag) = if is_joined { (tag.len(), &[][..]) } else { (0, tag) };
        let messages = (0..if job.split { 1 } else { job.threads }).map(|_| {
            Ok(Message {
                joined_tag_bytes,
                pool: None,
                input: Guarded::holding(input, Place::Input.for_job(&job))?,
                output: Guarded::zeroed(output_bytes, Place::Output.for_job(&job))?,
                tag: Guarded::holding(tag, Place::Tag.for_job(&job))?,
            })
        });
        let messages = messages.collect::<Outcome<_>>()?;
        Ok(Self { messages, job, lanes, share_ends, has_pools: None, is_varied: false })
    }

    /// Sets the number of the first call. Only `sign` uses it, so that no two samples sign the same messages.
    pub fn number_calls_from(&mut self, first: u64) {
        self.lanes.iter_mut().filter_map(Lane::keys).for_each(|lane| lane.first_call = first);
    }

    /// With a seed, later calls take inputs of their own, if any can be made. Without, they take the prepared one.
    pub fn vary(&mut self, adapter: &dyn Adapter, seed: Option<u32>) {
        if let (Some(seed), None) = (seed, self.has_pools) {
            self.has_pools = Some(self.make_pools(adapter, seed).is_ok());
        }
        self.is_varied = seed.is_some() && self.has_pools == Some(true);
        for lane in &mut self.lanes {
            match lane {
                Lane::Keys(lane) => lane.uses_pool = self.is_varied,
                Lane::Messages(lane) => lane.first_key = seed.filter(|_| self.is_varied).map_or(0, u64::from),
                Lane::Tls(_) | Lane::Closure(_) => {}
            }
        }
    }

    fn make_pools(&mut self, adapter: &dyn Adapter, seed: u32) -> Outcome {
        let Self { job, lanes, messages, .. } = self;
        // A share of a split message must begin from the bytes before it, and a copy in place must suit its one tag.
        if job.split || (job.in_place && opens(job)) {
            return Err(inapplicable());
        }
        for (lane, message) in lanes.iter_mut().zip(messages) {
            let bytes = message.input.len() - if opens(job) { message.joined_tag_bytes } else { 0 };
            match lane {
                Lane::Keys(lane) => lane.pool = Some(KeyPool::new(adapter, job, bytes, seed)?),
                Lane::Tls(_) | Lane::Closure(_) => return Err(inapplicable()),
                Lane::Messages(_) if opens(job) => {
                    let Instance::Aead(mut sealer) = adapter.instance(&job.algorithm, Direction::Encrypt)? else {
                        return Err(inapplicable());
                    };
                    message.pool = Some(Pool::Sealed(Sealed::new(sealer.as_mut(), job, bytes, seed)?));
                }
                Lane::Messages(_) => message.pool = Some(Pool::Windows(Windows::new(job, bytes, seed)?)),
            }
        }
        Ok(())
    }

    /// From the prepared state, makes `warm` untimed calls and then `calls` timed ones.
    pub fn run(&mut self, warm: u64, calls: u64) -> Outcome<Timed> {
        let timed = self.calling(warm + calls, |job, lanes, works| team::time(job, lanes, works, warm, calls))?;
        Ok(Timed { is_varied: self.is_varied, ..timed })
    }

    pub fn soak(&mut self, soak: &Soak) -> Outcome<Vec<Piece>> {
        if self.lanes.len() > 1 || (self.job.in_place && opens(&self.job)) {
            return Err(Fault::unsupported("its batches need preparing one by one"));
        }
        self.calling(0, |job, lanes, mut works| soak.run(job, &mut lanes[0], &mut works[0]))
    }

    fn calling<T>(
        &mut self,
        calls: u64,
        make: impl FnOnce(&Job, &mut [Lane], Vec<Work<'_>>) -> Outcome<T>,
    ) -> Outcome<T> {
        let Self { job, lanes, messages, share_ends, is_varied, .. } = self;
        let streams = job.operation == Operation::Stream;
        if streams {
            lanes.iter_mut().try_for_each(|lane| lane.messages()?.start_stream(job))?;
        }
        let works = messages.iter_mut().map(|message| message.work(job, calls, *is_varied));
        let mut works = works.collect::<Outcome<Vec<_>>>()?;
        if job.split {
            works = shares(works.remove(0).text, share_ends);
        }
        let timing = make(job, lanes, works)?;
        if streams {
            lanes
                .iter_mut()
                .zip(messages)
                .try_for_each(|(lane, message)| lane.messages()?.finish_stream(&mut message.tag))?;
        }
        Ok(timing)
    }

    /// The last call's output. The buffers are then cleared, so that calls which write nothing cannot pass for right.
    pub fn take_output(&mut self) -> Outcome<Vec<u8>> {
        let output = self.take_output_of(0)?;
        // Public keys and connections give random outputs, so their threads cannot be held against each other.
        let is_steady = self.job.algorithm.public_key().is_none() && self.job.algorithm.tls().is_none();
        for other in (1..self.messages.len()).filter(|_| is_steady) {
            if self.take_output_of(other)? != output {
                return Err(Fault::failed("its threads gave different answers for one message"));
            }
        }
        Ok(output)
    }

    /// The same for one lane. After a load, users have made different numbers of calls, so their outputs differ.
    pub fn take_output_of(&mut self, lane: usize) -> Outcome<Vec<u8>> {
        let message = self.messages.get_mut(lane).ok_or_else(|| Fault::failed("there is no such user"))?;
        if let Ok(lane) = self.lanes[lane].tls() {
            return lane.take_output();
        }
        match self.lanes[lane].keys().filter(|_| self.job.operation != Operation::Derive) {
            Some(lane) => message.input.check_guards().and_then(|()| lane.take_output(&self.job)),
            None => message.take_output(&self.job),
        }
    }

    /// From the prepared state, serves a spell of load. Each user has a lane and a message.
    pub fn load(&mut self, spell: &Spell) -> Outcome<Account> {
        for (user, lane) in self.lanes.iter_mut().filter_map(Lane::keys).enumerate() {
            lane.first_call = spell.first_call_of(user);
        }
        self.calling(0, |job, lanes, works| load::serve(job, lanes, works, spell))
    }

    pub fn weigh(&mut self) -> Outcome<u64> {
        self.lanes[0].tls()?.weigh()
    }

    pub fn copies_input(&self) -> bool {
        !self.job.in_place && matches!(&self.lanes[0], Lane::Messages(lane) if lane.copies_input())
    }

    /// Gives the nanoseconds taken.
    pub fn feed(&mut self, start: Option<&Entry>, piece: &mut Vec<u8>, finish: bool) -> Outcome<u128> {
        let began = Instant::now();
        self.lanes[0].messages()?.feed(&self.job, start, piece, finish)?;
        Ok(began.elapsed().as_nanos())
    }
}

impl Message {
    fn work(&mut self, job: &Job, calls: u64, is_varied: bool) -> Outcome<Work<'_>> {
        let (class, message_bytes) = (job.algorithm.class(), self.input.len());
        let mut pool = self.pool.as_mut().filter(|_| is_varied);
        pool.iter_mut().for_each(|pool| pool.redraw());
        if self.joined_tag_bytes > 0 {
            let message_bytes = self.input.len().min(self.output.len());
            let ((input, given_tag), (output, made_tag)) =
                (self.input.split_at_mut(message_bytes), self.output.split_at_mut(message_bytes));
            let tag = if job.operation == Operation::Decrypt { given_tag } else { made_tag };
            return Ok(Work { text: separate(input, output), message_bytes, tag, pool });
        }
        let text = if !class.encrypts() {
            Buffers::from(&mut *self.input)
        } else if job.in_place {
            // Decrypting in place destroys the one valid ciphertext, so each call gets a copy, made before the clock starts.
            let copies = if opens(job) { calls as usize } else { 1 };
            if self.output.len() != copies * message_bytes {
                self.output.check_guards()?;
                self.output = Guarded::zeroed(copies * message_bytes, Place::Output.for_job(job))?;
            }
            // Each later call transforms what the last one left, which varies by itself.
            let first: &[u8] = match pool.take() {
                Some(Pool::Windows(windows)) => windows.next(message_bytes),
                _ => &self.input,
            };
            self.output.chunks_mut(message_bytes.max(1)).for_each(|copy| copy.copy_from_slice(first));
            Buffers::from(&mut *self.output)
        } else {
            separate(&self.input, &mut self.output)
        };
        Ok(Work { text, message_bytes, tag: &mut self.tag, pool })
    }

    fn take_output(&mut self, job: &Job) -> Outcome<Vec<u8>> {
        [&self.input, &self.output, &self.tag].into_iter().try_for_each(Guarded::check_guards)?;
        let text = &self.output[self.output.len().saturating_sub(self.input.len() + self.joined_tag_bytes)..];
        let tag: &mut [u8] = if job.operation == Operation::Decrypt { &mut [] } else { &mut self.tag };
        let output = [text, tag].concat();
        tag.fill(0);
        self.output.fill(0);
        Ok(output)
    }
}

/// Whether it decrypts and checks a tag.
fn opens(job: &Job) -> bool {
    job.algorithm.class() == Class::Aead && job.operation == Operation::Decrypt
}

/// Divides a message as evenly as whole blocks allow.
fn share_ends(job: &Job, bytes: usize) -> Outcome<Vec<usize>> {
    if let Some(reason) = job.algorithm.serial_reason(job.operation) {
        return Err(Fault::unsupported(reason));
    }
    if job.in_place && matches!(job.algorithm, Algorithm::Block(_, Mode::Cbc | Mode::Cfb)) {
        return Err(Fault::unsupported("in place, one thread would overwrite the block that the next one starts from"));
    }
    if job.fresh_key && matches!(job.algorithm, Algorithm::AesXts { .. }) {
        return Err(Fault::unsupported("each thread's tweak depends on the key, and is worked out only once"));
    }
    // Shares of whole cache lines keep two threads from writing to one. The last share takes the partial block,
    // with the whole one before it that XTS steals from.
    let block = job.algorithm.block_bytes();
    let unit =
        (1..=64).map(|blocks| blocks * block).find(|unit| unit % 64 == 0).filter(|unit| bytes >= unit * job.threads);
    let unit = unit.unwrap_or(block);
    let units = bytes / unit;
    let end = |lane: usize| if lane == job.threads { bytes } else { units * lane / job.threads * unit };
    Ok((1..=job.threads).map(end).collect())
}

fn shares<'a>(mut rest: Buffers<'a>, ends: &[usize]) -> Vec<Work<'a>> {
    let (mut works, mut start) = (Vec::new(), 0);
    for end in ends {
        let text;
        (text, rest) = rest.split_at(end - start);
        works.push(Work { message_bytes: text.len(), text, tag: &mut [], pool: None });
        start = *end;
    }
    works
}
