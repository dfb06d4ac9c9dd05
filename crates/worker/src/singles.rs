//! Times calls one by one. Each input is copied to the same place first, so only its bytes differ from call to call.

use std::time::Instant;

use ciphergauge_catalog::{
    Algorithm, Class, Derivation, Direction, Fault, Instance, KeyInstance, Keys, Operation, Outcome, Password, separate,
};
use ciphergauge_platform::Stopwatch;
use ciphergauge_protocol::{Job, SingleTimes, Singles, Varied, decode_keys};

use crate::{
    adapter::Adapter,
    guarded::{Guarded, Place},
    work::inapplicable,
};

enum Callee {
    Symmetric(Instance),
    PublicKey(KeyInstance),
    Kdf(Box<dyn Derivation>),
}

struct Caller<'a> {
    job: &'a Job,
    varied: Varied,
    callee: Callee,
    key: Guarded,
    /// A tag follows its ciphertext, in both of these.
    input: Guarded,
    output: Guarded,
    /// A signature or a shared secret.
    made: Vec<u8>,
}

pub(crate) fn time(adapter: &dyn Adapter, job: &Job, singles: &Singles<'_>) -> Outcome<SingleTimes> {
    let mut caller = Caller::new(adapter, job, singles)?;
    let (mut ticks, mut refused, mut random) = (vec![u32::MAX; singles.calls.len()], 0, fastrand::Rng::new());
    let began = both_clocks();
    for (single, ticks) in singles.calls.iter().zip(&mut ticks) {
        caller.load(single.input)?;
        let (taken, outcome) = Stopwatch::new(single.delay_cycles, random.u8(..)).time(|| caller.call());
        *ticks = taken.try_into().unwrap_or(u32::MAX);
        match outcome {
            Err(Fault::Refused) => refused += 1,
            other => other?,
        }
    }
    let ended = both_clocks();
    [&caller.key, &caller.input, &caller.output].into_iter().try_for_each(Guarded::check_guards)?;
    let tick_ns = (ended.0 - began.0).as_nanos().max(1) as f64 / ended.1.saturating_sub(began.1).max(1) as f64;
    Ok(SingleTimes { ticks, tick_ns, refused, output: [&caller.output[..], &caller.made].concat() })
}

/// The closest of three tries, since an interrupt may come between the two readings.
fn both_clocks() -> (Instant, u64) {
    let read = |_| {
        let (before, now, after) = (Stopwatch::ticks(), Instant::now(), Stopwatch::ticks());
        (after.saturating_sub(before), (now, before))
    };
    (0..3).map(read).min().expect("there are three").1
}

impl<'a> Caller<'a> {
    fn new(adapter: &dyn Adapter, job: &'a Job, singles: &Singles<'_>) -> Outcome<Self> {
        let (class, decrypts, payload) = (job.algorithm.class(), job.operation == Operation::Decrypt, singles.payload);
        let direction = if decrypts { Direction::Decrypt } else { Direction::Encrypt };
        let callee = match job.algorithm {
            Algorithm::Kdf(kdf) => Callee::Kdf(adapter.derivation(kdf)?),
            Algorithm::PublicKey(scheme) => Callee::PublicKey(adapter.key_instance(scheme)?),
            _ => Callee::Symmetric(adapter.instance(&job.algorithm, direction)?),
        };
        let output_bytes = match class {
            Class::Aead if decrypts => payload.len().checked_sub(job.tag_bytes).ok_or(Fault::Refused)?,
            Class::Aead | Class::Cipher => payload.len() + job.tag_bytes,
            _ => job.tag_bytes,
        };
        let mut caller = Self {
            job,
            varied: singles.varied,
            callee,
            key: Guarded::holding(&job.key, Place::Tag as usize)?,
            input: Guarded::holding(payload, Place::Input as usize)?,
            output: Guarded::zeroed(output_bytes, Place::Output as usize)?,
            made: Vec::new(),
        };
        caller.set_key().and_then(|()| caller.set_pair(&job.pair)).map(|()| caller)
    }

    #[inline(always)]
    fn set_key(&mut self) -> Outcome {
        match &mut self.callee {
            Callee::Symmetric(Instance::Mac(mac)) => mac.set_key(&self.key),
            Callee::Symmetric(Instance::Cipher(cipher)) => cipher.set_key(&self.key),
            Callee::Symmetric(Instance::Aead(aead)) => aead.set_key(&self.key),
            _ => Ok(()),
        }
    }

    fn set_pair(&mut self, pair: &Keys) -> Outcome {
        let (Callee::PublicKey(instance), operation) = (&mut self.callee, self.job.operation) else { return Ok(()) };
        instance.holder().set_private(pair, operation)?;
        if operation == Operation::Agree { instance.holder().set_public(&self.input, operation) } else { Ok(()) }
    }

    fn load(&mut self, input: &[u8]) -> Outcome {
        let place = match self.varied {
            Varied::Payload => &mut self.input,
            Varied::Key => &mut self.key,
            Varied::Pair => {
                self.set_pair(&decode_keys(input).ok_or_else(|| Fault::failed("an input is no key pair"))?)?;
                // Libraries finish setting up a key at its first use.
                return self.call();
            }
        };
        if place.len() != input.len() {
            return Err(Fault::failed("the inputs differ in length"));
        }
        place.copy_from_slice(input);
        Ok(())
    }

    #[inline(never)]
    fn call(&mut self) -> Outcome {
        if self.varied == Varied::Key {
            self.set_key()?;
        }
        let Self { job, callee, input, output, made, .. } = self;
        match (job.operation, callee) {
            (Operation::Digest, Callee::Symmetric(Instance::Hash(hash))) => hash.digest(input, output),
            (Operation::Digest, Callee::Symmetric(Instance::Mac(mac))) => mac.digest(input, output),
            (Operation::Encrypt | Operation::Decrypt, Callee::Symmetric(Instance::Cipher(cipher))) => {
                cipher.message(&job.iv, separate(input, output))
            }
            (Operation::Encrypt, Callee::Symmetric(Instance::Aead(aead))) => {
                let (text, tag) = output.split_at_mut(input.len());
                aead.seal(&job.iv, &job.aad, separate(input, text), tag)
            }
            (Operation::Decrypt, Callee::Symmetric(Instance::Aead(aead))) => {
                let (text, tag) = input.split_at(output.len());
                aead.open(&job.iv, &job.aad, separate(text, output), tag)
            }
            (Operation::Derive, Callee::Kdf(kdf)) => {
                kdf.derive(Password { password: input, salt: &job.iv, secret: &[], associated_data: &[] }, output)
            }
            (Operation::Sign, Callee::PublicKey(KeyInstance::Signature(signer))) => signer.sign(input, made),
            (Operation::Decapsulate, Callee::PublicKey(KeyInstance::Kem(kem))) => kem.decapsulate(input, made),
            (Operation::Agree, Callee::PublicKey(KeyInstance::Agreement(own))) => own.agree(made),
            _ => Err(inapplicable()),
        }
    }
}
