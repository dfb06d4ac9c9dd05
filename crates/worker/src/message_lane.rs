//! The timed calls of the operations on messages, as one thread makes them.

use std::ops::Range;

use ciphergauge_catalog::{Direction, Fault, Hash, Instance, Operation, Outcome};
use ciphergauge_protocol::{Entry, Job};

use crate::{
    adapter::Adapter,
    pool::Pool,
    varying::Varying,
    work::{Work, inapplicable},
};

/// One thread's instance, and where it enters the message.
pub(crate) struct MessageLane {
    instance: Instance,
    key: Varying,
    /// Added to the number of each call that varies a fresh key.
    pub first_key: u64,
    iv: Varying,
    offset: u64,
}

impl MessageLane {
    pub fn new(adapter: &dyn Adapter, job: &Job, entry: Entry) -> Outcome<Self> {
        let direction = if job.operation == Operation::Decrypt { Direction::Decrypt } else { Direction::Encrypt };
        let mut instance = adapter.instance(&job.algorithm, direction)?;
        match &mut instance {
            Instance::Hash(_) => {}
            Instance::Mac(mac) if job.algorithm.iv_bytes() == 0 => mac.set_key(&job.key)?,
            Instance::Mac(mac) => mac.set_nonce(&job.iv).and_then(|()| mac.set_key(&job.key))?,
            Instance::Cipher(cipher) => cipher.set_key(&job.key)?,
            Instance::Aead(aead) => aead.set_key(&job.key)?,
        }
        let (key, iv) = (Varying::new(job.key.clone()), Varying::new(entry.iv));
        Ok(Self { instance, key, first_key: 0, iv, offset: entry.offset })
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
        let Self { instance, key, first_key, iv, offset } = self;
        let (Work { text, message_bytes, tag, pool }, aad, offset) = (work, job.aad.as_slice(), *offset);
        // A valid ciphertext needs the same key every time.
        let key_step = u64::from(job.operation != Operation::Decrypt);
        macro_rules! each_call {
            (|$call:pat_param, $text:pat_param| $body:expr) => {
                match pool {
                    Some(Pool::Windows(windows)) => calls.try_for_each(|$call| {
                        let $text = windows.next_into(text.reborrow());
                        $body
                    }),
                    _ => calls.try_for_each(|$call| {
                        let $text = text.reborrow();
                        $body
                    }),
                }
            };
        }
        macro_rules! each_message {
            ($keyed:ident, |$call:pat_param, $text:pat_param| $body:expr) => {
                if job.fresh_key {
                    each_call!(|call, $text| {
                        $keyed.set_key(key.for_call(first_key.wrapping_add(call) * key_step))?;
                        let $call = call;
                        $body
                    })
                } else {
                    each_call!(|$call, $text| $body)
                }
            };
        }
        match (job.operation, instance) {
            (Operation::Digest, Instance::Hash(hash)) => each_call!(|_, text| hash.digest(text.get_in(), tag)),
            (Operation::Digest, Instance::Mac(mac)) => each_message!(mac, |_, text| mac.digest(text.get_in(), tag)),
            (Operation::Encrypt | Operation::Decrypt, Instance::Cipher(cipher)) if offset == 0 => {
                let iv = iv.bytes.as_slice();
                each_message!(cipher, |_, text| cipher.message(iv, text))
            }
            (Operation::Encrypt | Operation::Decrypt, Instance::Cipher(cipher)) => {
                each_message!(cipher, |_, text| cipher.seek(&iv.bytes, offset).and_then(|()| cipher.process(text)))
            }
            (Operation::Encrypt, Instance::Aead(aead)) => {
                each_message!(aead, |call, text| aead.seal(iv.for_call(call), aad, text, tag))
            }
            (Operation::Decrypt, Instance::Aead(aead)) if job.in_place => each_message!(aead, |call, copies| {
                let copy = copies.split_at(call as usize * *message_bytes).1.split_at(*message_bytes).0;
                aead.open(&iv.bytes, aad, copy, tag)
            }),
            (Operation::Decrypt, Instance::Aead(aead)) => match pool {
                Some(Pool::Sealed(sealed)) => calls.try_for_each(|_| {
                    if job.fresh_key {
                        aead.set_key(&key.bytes)?;
                    }
                    let (text, tag) = sealed.next_into(text.reborrow(), tag.len());
                    aead.open(&iv.bytes, aad, text, tag)
                }),
                _ => each_message!(aead, |_, text| aead.open(&iv.bytes, aad, text, tag)),
            },
            (Operation::Stream, Instance::Hash(hash)) => each_call!(|_, text| hash.absorb(text.get_in())),
            (Operation::Stream, Instance::Mac(mac)) => each_call!(|_, text| mac.absorb(text.get_in())),
            (Operation::Stream, Instance::Cipher(cipher)) => each_call!(|_, text| cipher.process(text)),
            (Operation::Stream, Instance::Aead(aead)) => each_call!(|_, text| aead.process(text)),
            (Operation::Seek, Instance::Cipher(cipher)) => each_call!(|call, text| {
                cipher.seek(&iv.bytes, job.seek_offset(call))?;
                cipher.process(text)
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
