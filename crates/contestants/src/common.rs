//! What the adapters of several libraries need.

use ciphergauge_catalog::{
    Agreement, Algorithm, BlockCipher, Cipher, Class, Direction, Fault, Hash, Instance, Kem, KeyInstance, Mac, Mode,
    Outcome, PublicKeyScheme, Signature, advance_chacha20, advance_ctr,
};
use ciphergauge_worker::Adapter;

use crate::dynamic::Handle;

pub(crate) fn lacks(library: &str) -> Fault {
    Fault::unsupported(format!("{library} does not have this algorithm"))
}

pub(crate) fn forbidden_by_fips(library: &str) -> Fault {
    Fault::unsupported(format!("{library} is in FIPS mode, which does not allow this here"))
}

/// `what` is `key`, `nonce` or the like.
#[inline]
pub(crate) fn require_length(is_taken: bool, what: &'static str) -> Outcome {
    #[cold]
    fn refusal(what: &str) -> Fault {
        Fault::unsupported(format!("the library does not take this {what} length"))
    }
    if is_taken { Ok(()) } else { Err(refusal(what)) }
}

/// The lengths that an algorithm's name fixes. Given others, a C library may read past a buffer, abort, or in silence
/// become another cipher.
#[derive(Clone, Copy)]
pub(crate) struct Lengths {
    shortest_key: usize,
    longest_key: usize,
    iv: usize,
    tag: usize,
    shortest_piece: usize,
    /// The bits that are clear in the length of a piece.
    partial_block: usize,
}

impl Lengths {
    pub fn of(algorithm: &Algorithm) -> Self {
        // Blowfish's vectors have keys shorter and longer than any name can ask for. Its schedule has room for 72 bytes.
        let (shortest_key, longest_key) = match algorithm {
            Algorithm::Block(BlockCipher::Blowfish { .. }, _) => (1, 72),
            _ => (algorithm.key_bytes(), algorithm.key_bytes()),
        };
        Self {
            shortest_key,
            longest_key,
            iv: algorithm.iv_bytes(),
            tag: algorithm.tag_bytes(),
            shortest_piece: if matches!(algorithm, Algorithm::AesXts { .. }) { algorithm.block_bytes() } else { 0 },
            partial_block: if algorithm.needs_whole_blocks() { algorithm.block_bytes() - 1 } else { 0 },
        }
    }

    #[inline]
    pub fn key(&self, key: &[u8]) -> Outcome {
        require_length((self.shortest_key..=self.longest_key).contains(&key.len()), "key")
    }

    #[inline]
    pub fn iv(&self, iv: &[u8]) -> Outcome {
        require_length(iv.len() == self.iv, "IV or nonce")
    }

    #[inline]
    pub fn tag(&self, tag: &[u8]) -> Outcome {
        require_length(tag.len() == self.tag, "tag or digest")
    }

    #[inline]
    pub fn piece(&self, bytes: usize) -> Outcome {
        require_length(bytes >= self.shortest_piece && bytes & self.partial_block == 0, "message")
    }
}

/// The lengths that CCM's definition allows.
#[inline]
pub(crate) fn require_ccm_lengths(nonce: usize, message: usize, tag: usize) -> Outcome {
    require_length((7..=13).contains(&nonce), "nonce")?;
    require_length(tag.is_multiple_of(2) && (4..=16).contains(&tag), "tag")?;
    require_length((message as u128) >> (8 * (15 - nonce)) == 0, "message")
}

/// Guards a library in which only the last piece of a message may end inside a block.
pub(crate) struct WholeBlocks {
    partial_block: usize,
    has_ended: bool,
}

impl WholeBlocks {
    pub fn of(algorithm: &Algorithm) -> Self {
        Self { partial_block: algorithm.block_bytes() - 1, has_ended: false }
    }

    #[inline]
    pub fn start(&mut self) {
        self.has_ended = false;
    }

    #[inline]
    pub fn admit(&mut self, bytes: usize) -> Outcome {
        if self.has_ended {
            return Err(Fault::unsupported("the library cannot go on after a piece that ends inside a block"));
        }
        self.has_ended = bytes & self.partial_block != 0;
        Ok(())
    }
}

/// [`Cipher::seek`] for a library that has no call for it: start from a later counter, and discard part of a block.
pub(crate) fn seek_by_counter(cipher: &mut impl Cipher, algorithm: &Algorithm, iv: &[u8], offset: u64) -> Outcome {
    let (mut scratch, block) = ([0; 64], algorithm.block_bytes() as u64);
    let counter = scratch.get_mut(..iv.len()).ok_or_else(|| Fault::unsupported("the IV is too long"))?;
    counter.copy_from_slice(iv);
    match algorithm {
        Algorithm::Block(_, Mode::Ctr) => advance_ctr(counter, offset / block),
        Algorithm::ChaCha20 => advance_chacha20(counter, offset / block),
        _ => return Err(Fault::unsupported("this mode cannot seek")),
    }
    cipher.start(counter)?;
    match (offset % block) as usize {
        0 => Ok(()),
        discarded => cipher.process((&mut scratch[..discarded]).into()),
    }
}

/// For code that is both: a MAC if the algorithm has a key, and otherwise a hash.
pub(crate) fn hash_or_mac(algorithm: &Algorithm, digest: impl Mac + 'static) -> Instance {
    if algorithm.class() == Class::Hash { Instance::Hash(Box::new(digest)) } else { Instance::Mac(Box::new(digest)) }
}

/// For a library that has no random source of its own.
pub(crate) fn fill_at_random(bytes: &mut [u8]) -> Outcome {
    getrandom::fill(bytes).map_err(|error| Fault::failed(format!("the system gave no random bytes: {error}")))
}

/// Gives `write` a buffer of `room` bytes and its length, and keeps as much as it says that it wrote.
#[inline]
pub(crate) fn filled<Status>(
    output: &mut Vec<u8>,
    room: usize,
    write: impl FnOnce(*mut u8, &mut usize) -> Status,
) -> Status {
    let mut length = room;
    output.resize(room, 0);
    let status = write(output.as_mut_ptr(), &mut length);
    output.truncate(length);
    status
}

/// For code that serves all three classes.
pub(crate) fn of_its_class(scheme: PublicKeyScheme, keys: impl Signature + Kem + Agreement + 'static) -> KeyInstance {
    match scheme.class() {
        Class::Kem => KeyInstance::Kem(Box::new(keys)),
        Class::Agreement => KeyInstance::Agreement(Box::new(keys)),
        _ => KeyInstance::Signature(Box::new(keys)),
    }
}

/// A library's own hash, ready to digest what is signed.
pub(crate) struct MessageDigest(Box<dyn Hash>, Vec<u8>);

impl MessageDigest {
    /// `None` for a scheme that takes whole messages.
    pub fn of(library: &dyn Adapter, scheme: PublicKeyScheme) -> Outcome<Option<Self>> {
        let ready = |hash| match library.instance(&Algorithm::Hash(hash), Direction::Encrypt)? {
            Instance::Hash(instance) => Ok(Self(instance, vec![0; hash.digest_bytes()])),
            _ => Err(Fault::failed("the library gave no hash")),
        };
        scheme.hash().map(ready).transpose()
    }

    /// The message itself where there is no hash.
    #[inline]
    pub fn apply<'a>(hash: &'a mut Option<Self>, message: &'a [u8]) -> Outcome<&'a [u8]> {
        let Some(Self(hash, digest)) = hash else { return Ok(message) };
        hash.digest(message, digest).map(|()| &digest[..])
    }
}

/// Two-key triple DES as three-key triple DES takes it.
pub(crate) fn with_first_key_again(two_keys: &[u8]) -> [u8; 24] {
    std::array::from_fn(|index| two_keys[index % 16])
}

/// Zeroed room for a C structure that its library leaves to the caller. It never moves.
pub(crate) struct Memory(Box<[CacheLine]>);

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

impl Memory {
    pub fn new(bytes: usize) -> Self {
        Self(vec![CacheLine([0; 64]); bytes.div_ceil(64)].into())
    }

    #[inline]
    pub fn handle(&mut self) -> Handle {
        Handle(self.0.as_mut_ptr().cast())
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }
}
