//! One interface for each symmetric class of algorithm. Every implementation is checked and timed through these.

use std::borrow::Cow;

/// The input and output of a call: two buffers of one length, or one buffer used in place.
pub type Buffers<'a> = inout::InOutBuf<'a, 'a, u8>;

/// Pairs an input with an output.
///
/// # Panics
/// If their lengths differ.
#[inline]
pub fn separate<'a>(input: &'a [u8], output: &'a mut [u8]) -> Buffers<'a> {
    Buffers::new(input, output).expect("input and output have one length")
}

/// Why a call gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The implementation does not offer this. An absence, not a failure.
    #[error("{0}")]
    Unsupported(Cow<'static, str>),
    /// The implementation offers this and reported an error.
    #[error("{0}")]
    Failed(Cow<'static, str>),
    /// The input is not authentic.
    #[error("the input was refused as not authentic")]
    Refused,
}

impl Fault {
    pub fn unsupported(reason: impl Into<Cow<'static, str>>) -> Self {
        Self::Unsupported(reason.into())
    }

    pub fn failed(reason: impl Into<Cow<'static, str>>) -> Self {
        Self::Failed(reason.into())
    }
}

pub type Outcome<T = ()> = Result<T, Fault>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

pub trait Hash: Send {
    /// Begins a message, dropping any unfinished one.
    fn start(&mut self) -> Outcome;

    fn absorb(&mut self, piece: &[u8]) -> Outcome;

    /// Ends the message. `digest` has the algorithm's full digest length.
    fn finish(&mut self, digest: &mut [u8]) -> Outcome;

    fn digest(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome {
        self.start()?;
        self.absorb(message)?;
        self.finish(digest)
    }
}

/// A keyed hash. The key stays ready from one message to the next.
pub trait Mac: Hash {
    fn set_key(&mut self, key: &[u8]) -> Outcome;

    /// For a MAC that has one. It comes before the key, and serves every later message.
    fn set_nonce(&mut self, _nonce: &[u8]) -> Outcome {
        Err(Fault::unsupported("takes no nonce"))
    }
}

/// An unauthenticated cipher in its mode, made for one [`Direction`]. Nothing is ever padded.
///
/// A key or IV of a length that the implementation does not take is [`Fault::Unsupported`].
pub trait Cipher: Send {
    /// Sets the key. [`Cipher::start`] or [`Cipher::seek`] comes next.
    fn set_key(&mut self, key: &[u8]) -> Outcome;

    /// Begins a message. `iv` is empty where the mode has none.
    fn start(&mut self, iv: &[u8]) -> Outcome;

    /// Continues the message: whole blocks in ECB and CBC, the whole message in XTS, any length elsewhere.
    fn process(&mut self, piece: Buffers<'_>) -> Outcome;

    /// Begins `offset` bytes into the key stream that `iv` starts. A counter is the whole IV, big-endian.
    fn seek(&mut self, _iv: &[u8], _offset: u64) -> Outcome {
        Err(Fault::unsupported("cannot seek in the key stream"))
    }

    fn message(&mut self, iv: &[u8], message: Buffers<'_>) -> Outcome {
        self.start(iv)?;
        self.process(message)
    }

    /// Whether a call with separate buffers first copies the input, because the library only works in place.
    fn copies_input(&self) -> bool {
        false
    }
}

/// An authenticated cipher, made for one [`Direction`].
///
/// A key, nonce or tag of a length that the implementation does not take is [`Fault::Unsupported`].
pub trait Aead: Send {
    fn set_key(&mut self, key: &[u8]) -> Outcome;

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome;

    /// Gives [`Fault::Refused`] unless the tag is right.
    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome;

    /// Begins a message that is encrypted piece by piece.
    fn start(&mut self, _nonce: &[u8], _aad: &[u8]) -> Outcome {
        Err(Fault::unsupported("only takes whole messages"))
    }

    fn process(&mut self, _piece: Buffers<'_>) -> Outcome {
        Err(Fault::unsupported("only takes whole messages"))
    }

    /// Whether the tag must directly follow the ciphertext in memory, because the library takes them as one buffer.
    /// It then does, unless the call is in place.
    fn wants_joined_tag(&self) -> bool {
        false
    }

    /// As [`Cipher::copies_input`].
    fn copies_input(&self) -> bool {
        false
    }
}

/// An implementation of one algorithm, behind its class's interface.
pub enum Instance {
    Hash(Box<dyn Hash>),
    Mac(Box<dyn Mac>),
    Cipher(Box<dyn Cipher>),
    Aead(Box<dyn Aead>),
}
