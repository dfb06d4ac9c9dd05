//! Monte Carlo tests, in which each of a thousand outputs feeds a later input.
//!
//! A chain is unrolled here, so that a worker can be sent all of its inputs at once. An implementation that gives the
//! same output at every link would have built the same chain itself. The last link's answer is always the file's own.

use std::collections::VecDeque;

use ciphergauge_catalog::{Algorithm, Direction, Fault, HashFunction, Instance, KnownAnswer, Mode, Outcome};

const LINKS: usize = 1000;

/// Makes the in-process implementation that computes the links of a chain.
pub type Unroller = fn(&Algorithm, Direction) -> Outcome<Instance>;
/// A message and its digest.
pub type Link = (Vec<u8>, Vec<u8>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CipherChain {
    /// The first input and the last output, as plaintext and ciphertext.
    ends: KnownAnswer,
    direction: Direction,
}

impl CipherChain {
    /// `Err` is the reason why there is no such chain.
    pub(crate) fn new(algorithm: &Algorithm, ends: KnownAnswer, direction: Direction) -> Result<Self, String> {
        let lengths = [ends.key.len(), ends.iv.len(), ends.input.len(), ends.output.len()];
        let fits =
            lengths == [algorithm.key_bytes(), algorithm.iv_bytes(), algorithm.block_bytes(), algorithm.block_bytes()];
        if fits { Ok(Self { ends, direction }) } else { Err(format!("its lengths do not fit {algorithm}")) }
    }

    /// The whole chain as one message.
    pub fn unrolled(&self, algorithm: &Algorithm, unroller: Unroller) -> Outcome<KnownAnswer> {
        let Instance::Cipher(mut cipher) = unroller(algorithm, self.direction)? else {
            return Err(Fault::unsupported("it is not a cipher"));
        };
        cipher.set_key(&self.ends.key)?;
        cipher.start(&self.ends.iv)?;
        let encrypts = self.direction == Direction::Encrypt;
        let (first, last) =
            if encrypts { (&self.ends.input, &self.ends.output) } else { (&self.ends.output, &self.ends.input) };
        // In ECB an output is the next input. In the other modes the IV comes second, and an output waits one turn.
        let mut waiting = VecDeque::from([first.clone()]);
        waiting.extend((!matches!(algorithm, Algorithm::Block(_, Mode::Ecb))).then(|| self.ends.iv.clone()));
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for link in 1..=LINKS {
            let mut block = waiting.pop_front().expect("each link adds a block");
            inputs.extend_from_slice(&block);
            cipher.process(block.as_mut_slice().into())?;
            outputs.extend_from_slice(if link == LINKS { last } else { &block });
            waiting.push_back(block);
        }
        let (input, output) = if encrypts { (inputs, outputs) } else { (outputs, inputs) };
        Ok(KnownAnswer { input, output, ..self.ends.clone() })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HashChain {
    pub(crate) rule: HashRule,
    pub(crate) seed: Vec<u8>,
    pub(crate) digest: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HashRule {
    /// How many of the latest digests are joined to make a message.
    joined: usize,
    /// The length to which each message is cut or padded with zeros.
    length: Option<usize>,
}

impl HashRule {
    pub fn of(algorithm: &Algorithm, length: Option<usize>) -> Self {
        use HashFunction::{Sha3_224, Sha3_256, Sha3_384, Sha3_512};
        Self {
            joined: if matches!(algorithm, Algorithm::Hash(Sha3_224 | Sha3_256 | Sha3_384 | Sha3_512)) { 1 } else { 3 },
            length,
        }
    }
}

impl HashChain {
    pub fn unrolled(&self, algorithm: &Algorithm, unroller: Unroller) -> Outcome<Vec<Link>> {
        let Instance::Hash(mut hash) = unroller(algorithm, Direction::Encrypt)? else {
            return Err(Fault::unsupported("it is not a hash"));
        };
        let mut latest = vec![self.seed.clone(); self.rule.joined];
        let link = |link: usize| {
            let (mut message, mut digest) = (latest.concat(), vec![0; algorithm.tag_bytes()]);
            message.resize(self.rule.length.unwrap_or(message.len()), 0);
            hash.digest(&message, &mut digest)?;
            latest.remove(0);
            latest.push(digest.clone());
            Ok((message, if link == LINKS { self.digest.clone() } else { digest }))
        };
        (1..=LINKS).map(link).collect()
    }
}
