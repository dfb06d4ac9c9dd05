//! A user's shared library with the entry points of SUPERCOP and NIST's lightweight competition.
//!
//! Such a library says neither which algorithm it is nor what lengths it takes. It is called as the algorithm asked
//! for, and the checks then show whether it is.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_ulonglong},
    path::PathBuf,
    ptr::{null, null_mut},
};

use ciphergauge_catalog::{
    Aead, Algorithm, Buffers, Cipher, Class, Direction, Fault, Hash, Instance, Mode, Outcome, setting::FRESH_KEY,
};
use ciphergauge_protocol::Job;
use ciphergauge_worker::{Adapter, Identity, Opened};

use crate::dynamic::{SharedLibrary, functions};

pub(crate) const ENTRY_POINTS: [&str; 3] = ["crypto_hash", "crypto_stream_xor", "crypto_aead_encrypt"];

functions! {
    #[derive(Clone, Copy)]
    HashEntry {
        fn crypto_hash(*mut u8, *const u8, c_ulonglong) -> c_int;
    }
}

functions! {
    #[derive(Clone, Copy)]
    StreamEntry {
        fn crypto_stream_xor(*mut u8, *const u8, c_ulonglong, *const u8, *const u8) -> c_int;
    }
}

functions! {
    #[derive(Clone, Copy)]
    AeadEntries {
        fn crypto_aead_encrypt(*mut u8, *mut c_ulonglong, *const u8, c_ulonglong, *const u8, c_ulonglong, *const u8, *const u8, *const u8) -> c_int;
        fn crypto_aead_decrypt(*mut u8, *mut c_ulonglong, *mut u8, *const u8, c_ulonglong, *const u8, c_ulonglong, *const u8, *const u8) -> c_int;
    }
}

struct Plugin {
    file: Option<PathBuf>,
    hash: Option<HashEntry>,
    stream: Option<StreamEntry>,
    aead: Option<AeadEntries>,
}

pub(crate) fn adapt(library: SharedLibrary) -> Opened {
    // A library that it links to, such as libsodium, may have these names as well.
    let [hash, stream, aead] = ENTRY_POINTS.map(|symbol| library.defines(symbol));
    Ok(Box::new(Plugin {
        hash: hash.then(|| HashEntry::load(&library)).transpose()?,
        stream: stream.then(|| StreamEntry::load(&library)).transpose()?,
        aead: aead.then(|| AeadEntries::load(&library)).transpose()?,
        file: library.named_path,
    }))
}

impl Adapter for Plugin {
    fn identity(&self) -> Identity {
        Identity { name: "plug-in".into(), version: String::new(), file: self.file.clone() }
    }

    fn instance(&self, algorithm: &Algorithm, _direction: Direction) -> Outcome<Instance> {
        let lacks = |symbol: &str| Fault::unsupported(format!("the library has no {symbol}"));
        let lengths = Lengths { key: algorithm.key_bytes(), iv: algorithm.iv_bytes(), tag: algorithm.tag_bytes() };
        let is_key_stream =
            matches!(algorithm, Algorithm::ChaCha20 | Algorithm::Block(_, Mode::Ctr | Mode::Ofb) | Algorithm::Own(_));
        match algorithm.class() {
            Class::Hash => Ok(Instance::Hash(Box::new(self.hash.ok_or_else(|| lacks("crypto_hash"))?))),
            Class::Cipher if is_key_stream => {
                let entry = self.stream.ok_or_else(|| lacks("crypto_stream_xor"))?;
                let counter_bytes = if *algorithm == Algorithm::ChaCha20 { 4 } else { 0 };
                Ok(Instance::Cipher(Box::new(Stream { entry, key: Vec::new(), lengths, counter_bytes })))
            }
            Class::Aead => {
                let entries = self.aead.ok_or_else(|| lacks("crypto_aead_encrypt"))?;
                Ok(Instance::Aead(Box::new(Authenticated { entries, key: Vec::new(), lengths })))
            }
            _ => Err(Fault::unsupported("a plug-in offers only hashes, key streams and authenticated ciphers")),
        }
    }

    fn note(&self, job: &Job) -> Option<String> {
        const KEYED: &str = "A plug-in is given its key in every call, so its time includes the key set-up";
        job.algorithm.class().encrypts().then(|| format!("{KEYED}; {FRESH_KEY} adds that to the others."))
    }
}

/// The only lengths that the library can be given, since no entry point takes them as arguments.
#[derive(Clone, Copy)]
struct Lengths {
    key: usize,
    iv: usize,
    tag: usize,
}

#[inline]
fn require(length: usize, expected: usize) -> Outcome {
    if length == expected {
        Ok(())
    } else {
        Err(Fault::unsupported("a plug-in takes keys, nonces and tags of one length only"))
    }
}

#[inline]
fn succeeded(status: c_int) -> Outcome {
    if status == 0 { Ok(()) } else { Err(Fault::failed(format!("the library returned {status}"))) }
}

fn whole_messages_only() -> Outcome {
    Err(Fault::unsupported("a plug-in only takes whole messages"))
}

impl Hash for HashEntry {
    fn start(&mut self) -> Outcome {
        whole_messages_only()
    }

    fn absorb(&mut self, _piece: &[u8]) -> Outcome {
        whole_messages_only()
    }

    fn finish(&mut self, _digest: &mut [u8]) -> Outcome {
        whole_messages_only()
    }

    fn digest(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome {
        // SAFETY: the user vouches that the digest has this length. If not, the guard bytes or a crash will tell.
        succeeded(unsafe { (self.crypto_hash)(digest.as_mut_ptr(), message.as_ptr(), message.len() as c_ulonglong) })
    }
}

struct Stream {
    entry: StreamEntry,
    key: Vec<u8>,
    lengths: Lengths,
    /// The start of the IV, which the library does not take: its counter starts at zero.
    counter_bytes: usize,
}

impl Cipher for Stream {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        require(key.len(), self.lengths.key).map(|()| key.clone_into(&mut self.key))
    }

    fn start(&mut self, _iv: &[u8]) -> Outcome {
        whole_messages_only()
    }

    fn process(&mut self, _piece: Buffers<'_>) -> Outcome {
        whole_messages_only()
    }

    fn message(&mut self, iv: &[u8], message: Buffers<'_>) -> Outcome {
        require(iv.len(), self.lengths.iv)?;
        let (counter, nonce) = iv.split_at(self.counter_bytes);
        if counter.iter().any(|byte| *byte != 0) {
            return Err(Fault::unsupported("a plug-in's block counter starts at zero"));
        }
        let (length, (input, output)) = (message.len() as c_ulonglong, message.into_raw());
        // SAFETY: both buffers hold `length` bytes; the user vouches for the lengths of key and nonce.
        succeeded(unsafe { (self.entry.crypto_stream_xor)(output, input, length, nonce.as_ptr(), self.key.as_ptr()) })
    }
}

struct Authenticated {
    entries: AeadEntries,
    key: Vec<u8>,
    lengths: Lengths,
}

impl Authenticated {
    #[inline]
    fn check_layout(&self, nonce: &[u8], ciphertext: *const u8, length: usize, tag: &[u8]) -> Outcome {
        require(nonce.len(), self.lengths.iv)?;
        require(tag.len(), self.lengths.tag)?;
        if ciphertext.wrapping_add(length) == tag.as_ptr() {
            Ok(())
        } else {
            Err(Fault::unsupported("a plug-in is not called in place"))
        }
    }
}

impl Aead for Authenticated {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        require(key.len(), self.lengths.key).map(|()| key.clone_into(&mut self.key))
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        let (length, (input, output), mut written) = (message.len(), message.into_raw(), 0);
        self.check_layout(nonce, output, length, tag)?;
        // SAFETY: the tag follows the output, so there is room for both; the user vouches for the other lengths.
        succeeded(unsafe {
            (self.entries.crypto_aead_encrypt)(
                output,
                &mut written,
                input,
                length as _,
                aad.as_ptr(),
                aad.len() as _,
                null(),
                nonce.as_ptr(),
                self.key.as_ptr(),
            )
        })?;
        reported(written, length + tag.len())
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let (length, (input, output), mut written) = (message.len(), message.into_raw(), 0);
        self.check_layout(nonce, input, length, tag)?;
        let sealed = (length + tag.len()) as c_ulonglong;
        // SAFETY: the tag follows the input, so together they hold `sealed` bytes; the user vouches for the other lengths.
        let status = unsafe {
            (self.entries.crypto_aead_decrypt)(
                output,
                &mut written,
                null_mut(),
                input,
                sealed,
                aad.as_ptr(),
                aad.len() as _,
                nonce.as_ptr(),
                self.key.as_ptr(),
            )
        };
        if status == 0 { reported(written, length) } else { Err(Fault::Refused) }
    }

    fn wants_joined_tag(&self) -> bool {
        true
    }
}

#[inline]
fn reported(written: c_ulonglong, expected: usize) -> Outcome {
    if written == expected as c_ulonglong {
        Ok(())
    } else {
        Err(Fault::failed(format!("wrong answer: it reported {written} bytes of output, not {expected}")))
    }
}
