//! One input, and the laws that tie other calls to its plain output.

use ciphergauge_catalog::{Class, Keys, Operation, PublicKeyScheme, WORD_BYTES};
use ciphergauge_protocol::{Job, MISALIGNMENT, VERIFIED, vary};

use crate::{
    change::Change,
    malformed,
    panel::{Probe, Reply},
};

#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// Of `digest`, `encrypt`, `derive`, `sign`, `encapsulate` or `agree`.
    pub job: Job,
    /// Also a password, or a peer's public key.
    pub message: Vec<u8>,
    /// The input is the message this many times over.
    pub pieces: usize,
    pub is_unusual: bool,
    pub laws: Vec<Law>,
}

/// One of a case's byte strings.
pub(crate) type Bytes = fn(&mut Case) -> &mut Vec<u8>;
pub(crate) const MESSAGE: Bytes = |case| &mut case.message;
pub(crate) const ASSOCIATED_DATA: Bytes = |case| &mut case.job.aad;
pub(crate) const IV: Bytes = |case| &mut case.job.iv;
pub(crate) const KEY: Bytes = |case| &mut case.job.key;

/// Where the buffers lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Plain,
    InPlace,
    /// This many bytes past an aligned place.
    Misaligned(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Law {
    /// Decrypting, verifying, decapsulating or the peer's side of an agreement gives what it must.
    Inverse(Layout),
    /// The output does not depend on the layout.
    Same(Layout),
    /// The second call gives it too, over the first one's output, and after another nonce or key where those vary.
    Second {
        fresh_key: bool,
    },
    /// The pieces, one by one, make the whole.
    Pieces,
    /// Seeking to the last word gives what reading on gave.
    Seek,
    Forgery(Part, Change),
    /// A signature or ciphertext is refused once the modulus is added to it.
    Unreduced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Tag,
    Ciphertext,
    Nonce,
    AssociatedData,
    Signature,
    Message,
    PublicKey,
    Padding,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    Output(Vec<u8>),
    Refusal,
    /// ML-KEM hides its refusal in a secret other than this one.
    OtherThan(Vec<u8>),
}

impl Expected {
    pub fn allows(&self, reply: &Reply) -> bool {
        match (self, reply) {
            (_, Reply::Declined) | (Self::Refusal | Self::OtherThan(_), Reply::Refused) => true,
            (Self::Output(expected), Reply::Output(output)) => expected == output,
            (Self::OtherThan(secret), Reply::Output(output)) => secret != output,
            _ => false,
        }
    }
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Ciphertext => "ciphertext",
            Self::Nonce => "nonce",
            Self::AssociatedData => "associated data",
            Self::Signature => "signature",
            Self::Message => "message",
            Self::PublicKey => "public key",
            Self::Padding => "padded message",
        }
    }
}

impl Case {
    pub fn new(job: Job, message: Vec<u8>) -> Self {
        Self { job, message, pieces: 1, is_unusual: false, laws: Vec::new() }
    }

    pub fn with(mut self, laws: impl IntoIterator<Item = Law>) -> Self {
        self.laws.extend(laws);
        self
    }

    pub fn unusual(self) -> Self {
        Self { is_unusual: true, ..self }
    }

    pub fn class(&self) -> Class {
        self.job.algorithm.class()
    }

    /// Whether sound implementations may give different outputs.
    pub fn is_random(&self) -> bool {
        match self.job.operation {
            Operation::Sign => !self.job.algorithm.public_key().is_some_and(PublicKeyScheme::signs_deterministically),
            Operation::Encapsulate => self.job.iv.is_empty(),
            _ => false,
        }
    }

    pub fn plain(&self) -> Probe {
        let job = if self.class() == Class::Kem { self.public_job(Operation::Encapsulate) } else { self.job.clone() };
        self.probe(job, self.message.repeat(self.pieces))
    }

    /// The call that undoes or checks `output`, and what it must give.
    pub fn inverse(&self, output: &[u8]) -> Option<(Probe, Vec<u8>)> {
        let (job, input) = (|operation| Job { operation, ..self.job.clone() }, self.message.repeat(self.pieces));
        let (job, payload, expected) = match self.class() {
            Class::Cipher | Class::Aead => (job(Operation::Decrypt), output.into(), input),
            Class::Signature => {
                let job = Job { message_bytes: input.len(), ..self.public_job(Operation::Verify) };
                (job, [&input, output].concat(), VERIFIED.into())
            }
            Class::Kem => {
                let (ciphertext, secret) =
                    output.split_at(output.len().saturating_sub(self.job.algorithm.secret_bytes()));
                (Job { iv: Vec::new(), ..job(Operation::Decapsulate) }, ciphertext.into(), secret.into())
            }
            Class::Agreement => {
                let peer = self.job.algorithm.specimen().map(|specimen| &specimen.pair);
                let pair = peer.filter(|peer| peer.public == self.message)?.clone();
                (Job { pair, ..self.job.clone() }, self.job.pair.public.clone(), output.into())
            }
            _ => return None,
        };
        Some((self.probe(job, payload), expected))
    }

    /// The call that tests `law`, given the plain `output`. `None` where the law has nothing to say.
    pub fn test(&self, law: Law, output: &[u8]) -> Option<(Probe, Expected)> {
        let (probe, expected) = match law {
            Law::Inverse(layout) => self.inverse(output).map(|(probe, input)| (laid_out(probe, layout), input))?,
            Law::Same(layout) => (laid_out(self.plain(), layout), output.into()),
            Law::Second { fresh_key } => {
                let mut probe = Probe { calls: 2, ..self.plain() };
                probe.job.fresh_key = fresh_key;
                vary(&mut probe.job.key, fresh_key.into());
                vary(&mut probe.job.iv, (self.class() == Class::Aead).into());
                (probe, output.into())
            }
            Law::Pieces => {
                let probe = self.probe(Job { operation: Operation::Stream, ..self.job.clone() }, self.message.clone());
                let last = (self.pieces - 1) * self.message.len()..self.pieces * self.message.len();
                let expected = if self.class().encrypts() { output.get(last)? } else { output };
                (Probe { calls: self.pieces as u64, ..probe }, expected.into())
            }
            Law::Seek => {
                let offset = (self.message.len() / WORD_BYTES).checked_sub(1)? * WORD_BYTES;
                let (job, word) = (Job { operation: Operation::Seek, ..self.job.clone() }, offset..offset + WORD_BYTES);
                let probe = self.probe(Job { offset: offset as u64, ..job }, self.message[word.clone()].into());
                (probe, output.get(word)?.into())
            }
            Law::Forgery(..) | Law::Unreduced => {
                let (mut probe, secret) = self.inverse(output)?;
                self.forge(law, &mut probe)?;
                let scheme = self.job.algorithm.public_key().filter(|scheme| scheme.is_post_quantum());
                let hides_refusal = scheme.and_then(PublicKeyScheme::ciphertext_bytes) == Some(probe.payload.len());
                let expected = if hides_refusal { Expected::OtherThan(secret) } else { Expected::Refusal };
                // Any error is a way of not accepting.
                return Some((Probe { is_unusual: true, ..probe }, expected));
            }
        };
        Some((probe, Expected::Output(expected)))
    }

    fn forge(&self, law: Law, Probe { job, payload, .. }: &mut Probe) -> Option<()> {
        let (scheme, pair) = (job.algorithm.public_key(), &self.job.pair);
        let head_bytes = match self.class() {
            Class::Aead => payload.len().checked_sub(job.tag_bytes)?,
            _ => job.message_bytes,
        };
        let mut tail = payload.split_off(head_bytes);
        match (law, self.class()) {
            (Law::Forgery(Part::Nonce, change), _) => job.iv = change.apply(&job.iv)?,
            (Law::Forgery(Part::AssociatedData, change), _) => job.aad = change.apply(&job.aad)?,
            (Law::Forgery(Part::PublicKey, change), Class::Signature) => {
                job.pair.public = change.apply(&pair.public)?
            }
            (Law::Forgery(Part::Ciphertext, change), Class::Aead) => *payload = change.apply(payload)?,
            (Law::Forgery(Part::Message, change), _) => {
                *payload = change.apply(payload)?;
                job.message_bytes = payload.len();
            }
            (Law::Forgery(Part::Padding, change), _) => {
                tail = malformed::changed_padding(scheme?, pair, &tail, change)?
            }
            (Law::Forgery(_, change), _) => {
                tail = match scheme.filter(|_| self.class() == Class::Signature).and_then(PublicKeyScheme::scalar_bytes)
                {
                    Some(bytes) => malformed::changed_integers(bytes, &tail, change)?,
                    None => change.apply(&tail)?,
                }
            }
            _ => tail = malformed::unreduced(scheme?, pair, &tail)?,
        }
        payload.append(&mut tail);
        Some(())
    }

    fn public_job(&self, operation: Operation) -> Job {
        Job { operation, pair: Keys { public: self.job.pair.public.clone(), ..Keys::default() }, ..self.job.clone() }
    }

    fn probe(&self, job: Job, payload: Vec<u8>) -> Probe {
        Probe { job, payload, calls: 1, is_unusual: self.is_unusual }
    }
}

fn laid_out(mut probe: Probe, layout: Layout) -> Probe {
    match layout {
        Layout::Plain => {}
        Layout::InPlace => probe.job.in_place = true,
        Layout::Misaligned(bytes) => probe.job.options.extend([(MISALIGNMENT.into(), bytes.to_string())]),
    }
    probe
}
