//! The timed calls of the operations on messages, as one thread makes them.

use std::ops::Range;

use ciphergauge_catalog::{Direction, Fault, Hash, Instance, Operation, Outcome};
use ciphergauge_protocol::{Entry, Job};

use crate::{
    adapter::Adapter,
    varying::Varying,
    work::{Work, inapplicable},
};

/// One thread's instance, and where it enters the message.
pub(crate) struct MessageLane {
    instance: Instance,
    key: Varying,
    iv: Varying,
    offset: u64,
}

impl MessageLane {
    pub fn new(adapter: &dyn Adapter, job: &Job, entry: Entry) -> Outcome<Self> {
        let direction = if job.operation == Operation::Decrypt { Direction::Decrypt } else { Direction::Encrypt };
        let mut instance = adapter.instance(&job.algorithm, direction)?;
        match &mut instance {
            Instance::Hash(_) => {}
            Instance::Mac(mac) => mac.set_key(&job.key)?,
            Instance::Cipher(cipher) => cipher.set_key(&job.key)?,
            Instance::Aead(aead) => aead.set_key(&job.key)?,
        }
        Ok(Self { instance, key: Varying::new(job.key.clone()), iv: Varying::new(entry.iv), offset: entry.offset })
    }

    pub fn wants_joined_tag(&self) -> bool {
        matches!(&self.instance, Instance::Aead(aead) if aead.wants_joined_tag())
    }

    pub fn copies_input(&self) -> bool {
        match &self.instance {
            Instance::Cipher(cipher) => cipher.copies_input(),
            Instance::Aead(aead) => aead.copies_input(),
            Instance::Hash(_) | Instance::Mac(_) => false,
        }
    }

    /// Starts the running message of `stream`. Not timed.
    pub fn start_stream(&mut self, job: &Job) -> Outcome {
        match &mut self.instance {
            Instance::Hash(hash) => hash.start(),
            Instance::Mac(mac) => mac.start(),
            Instance::Cipher(cipher) => cipher.start(&job.iv),
            Instance::Aead(aead) => aead.start(&job.iv, &job.aad),
        }
    }

    /// Ends the running message of `stream`. Not timed.
    pub fn finish_stream(&mut self, digest: &mut [u8]) -> Outcome {
        self.hash().map_or(Ok(()), |hash| hash.finish(digest))
    }

    fn hash(&mut self) -> Option<&mut dyn Hash> {
        match &mut self.instance {
            Instance::Hash(hash) => Some(hash.as_mut()),
            Instance::Mac(mac) => Some(mac.as_mut()),
            Instance::Cipher(_) | Instance::Aead(_) => None,
        }
    }

    /// Makes the numbered calls. Every choice is made outside the loops, which hold nothing but the calls.
    pub fn call(&mut self, job: &Job, work: &mut Work<'_>, mut calls: Range<u64>) -> Outcome {
        let Self { instance, key, iv, offset } = self;
        let (Work { text, message_bytes, tag }, aad, offset) = (work, job.aad.as_slice(), *offset);
        // A valid ciphertext needs the same key every time.
        let key_step = u64::from(job.operation != Operation::Decrypt);
        macro_rules! each_message {
            ($keyed:ident, |$call:pat_param| $body:expr) => {
                if job.fresh_key {
                    calls.try_for_each(|call| {
                        $keyed.set_key(key.for_call(call * key_step))?;
                        let $call = call;
                        $body
                    })
                } else {
                    calls.try_for_each(|$call| $body)
                }
            };
        }
        match (job.operation, instance) {
            (Operation::Digest, Instance::Hash(hash)) => calls.try_for_each(|_| hash.digest(text.get_in(), tag)),
            (Operation::Digest, Instance::Mac(mac)) => each_message!(mac, |_| mac.digest(text.get_in(), tag)),
            (Operation::Encrypt | Operation::Decrypt, Instance::Cipher(cipher)) if offset == 0 => {
                let iv = iv.bytes.as_slice();
                each_message!(cipher, |_| cipher.message(iv, text.reborrow()))
            }
            (Operation::Encrypt | Operation::Decrypt, Instance::Cipher(cipher)) => {
                each_message!(cipher, |_| cipher.seek(&iv.bytes, offset).and_then(|()| cipher.process(text.reborrow())))
            }
            (Operation::Encrypt, Instance::Aead(aead)) => {
                each_message!(aead, |call| aead.seal(iv.for_call(call), aad, text.reborrow(), tag))
            }
            (Operation::Decrypt, Instance::Aead(aead)) if job.in_place => each_message!(aead, |call| {
                let copy = text.reborrow().split_at(call as usize * *message_bytes).1.split_at(*message_bytes).0;
                aead.open(&iv.bytes, aad, copy, tag)
            }),
            (Operation::Decrypt, Instance::Aead(aead)) => {
                each_message!(aead, |_| aead.open(&iv.bytes, aad, text.reborrow(), tag))
            }
            (Operation::Stream, Instance::Hash(hash)) => calls.try_for_each(|_| hash.absorb(text.get_in())),
            (Operation::Stream, Instance::Mac(mac)) => calls.try_for_each(|_| mac.absorb(text.get_in())),
            (Operation::Stream, Instance::Cipher(cipher)) => calls.try_for_each(|_| cipher.process(text.reborrow())),
            (Operation::Stream, Instance::Aead(aead)) => calls.try_for_each(|_| aead.process(text.reborrow())),
            (Operation::Seek, Instance::Cipher(cipher)) => calls.try_for_each(|call| {
                cipher.seek(&iv.bytes, job.seek_offset(call))?;
                cipher.process(text.reborrow())
            }),
            _ => Err(inapplicable()),
        }
    }

    /// Continues a message with `piece`, which becomes the ciphertext, or the digest if the message ends, or nothing.
    pub fn feed(&mut self, job: &Job, start: Option<&Entry>, piece: &mut Vec<u8>, finish: bool) -> Outcome {
        if let Instance::Cipher(cipher) = &mut self.instance {
            start.map_or(Ok(()), |entry| entry.enter(cipher.as_mut()))?;
            return if piece.is_empty() { Ok(()) } else { cipher.process(piece.as_mut_slice().into()) };
        }
        let hash = self.hash().ok_or_else(|| Fault::unsupported("only ciphers without a tag and hashes can be fed"))?;
        start.map_or(Ok(()), |_| hash.start())?;
        hash.absorb(piece)?;
        *piece = vec![0; if finish { job.tag_bytes } else { 0 }];
        if finish { hash.finish(piece) } else { Ok(()) }
    }
}
