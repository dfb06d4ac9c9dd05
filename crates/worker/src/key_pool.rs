//! Inputs that differ from call to call, for the operations on public keys and passwords.

use std::time::{Duration, Instant};

use ciphergauge_catalog::{Agreement, Algorithm, KeyInstance, Operation, Outcome};
use ciphergauge_protocol::Job;

use crate::{adapter::Adapter, work::inapplicable};

const MOST_INPUTS: usize = 16;
/// Each process makes its own, so a slow signer stops at two.
const MAKING_TIME: Duration = Duration::from_millis(3);

/// Its items take turns.
pub(crate) struct Rotation<T> {
    items: Vec<T>,
    turn: usize,
}

impl<T> Rotation<T> {
    fn made(mut make: impl FnMut() -> Outcome<T>) -> Outcome<Self> {
        let (began, mut items) = (Instant::now(), Vec::new());
        while items.len() < 2 || (items.len() < MOST_INPUTS && began.elapsed() < MAKING_TIME) {
            items.push(make()?);
        }
        Ok(Self { items, turn: 0 })
    }

    #[inline]
    pub fn next(&mut self) -> &mut T {
        self.turn = if self.turn + 1 == self.items.len() { 0 } else { self.turn + 1 };
        &mut self.items[self.turn]
    }
}

pub(crate) enum KeyPool {
    /// Each has the form of the job's payload.
    Payloads(Rotation<Vec<u8>>),
    /// Each has the job's private key, and a peer of its own.
    Peers(Rotation<Box<dyn Agreement>>),
}

impl KeyPool {
    /// The library under test makes them, so this fails if it cannot sign, encapsulate or give out a key.
    pub fn new(adapter: &dyn Adapter, job: &Job, payload_bytes: usize, seed: u32) -> Outcome<Self> {
        let mut random = fastrand::Rng::with_seed(seed.into());
        // Letters, because some libraries take only text as a password.
        let mut letters = |length| Vec::from_iter((0..length).map(|_| random.lowercase() as u8));
        let Algorithm::PublicKey(scheme) = job.algorithm else {
            return Rotation::made(|| Ok(letters(payload_bytes))).map(Self::Payloads);
        };
        let (mut made, mut secret) = (Vec::new(), Vec::new());
        match (job.operation, adapter.key_instance(scheme)?) {
            (Operation::Verify, KeyInstance::Signature(mut signer)) => {
                signer.set_private(&job.pair, Operation::Sign)?;
                let signed = || {
                    let message = letters(job.message_bytes);
                    signer.sign(&message, &mut made).map(|()| [&message[..], &made].concat())
                };
                Rotation::made(signed).map(Self::Payloads)
            }
            (Operation::Decapsulate, KeyInstance::Kem(mut sender)) => {
                sender.set_public(&job.pair.public, Operation::Encapsulate)?;
                Rotation::made(|| sender.encapsulate(&mut made, &mut secret).map(|()| made.clone())).map(Self::Payloads)
            }
            (Operation::Agree, KeyInstance::Agreement(mut peer)) => {
                let with_a_new_peer = || {
                    let KeyInstance::Agreement(mut own) = adapter.key_instance(scheme)? else {
                        return Err(inapplicable());
                    };
                    peer.generate()?;
                    own.set_private(&job.pair, Operation::Agree)?;
                    own.set_public(&peer.generated()?.public, Operation::Agree).map(|()| own)
                };
                Rotation::made(with_a_new_peer).map(Self::Peers)
            }
            _ => Err(inapplicable()),
        }
    }
}
