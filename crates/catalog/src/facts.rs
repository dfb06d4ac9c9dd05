//! The questions that an algorithm's row answers.

use crate::{
    Algorithm, Class, Kdf, KnownAnswer, Operation, PublicKeyScheme, Sponge, Standing, WORD_BYTES,
    row::{Instructions, Pieces, Threads},
};

impl Algorithm {
    pub fn class(&self) -> Class {
        self.row().class
    }

    pub fn kdf(&self) -> Option<Kdf> {
        if let Self::Kdf(kdf) = self { Some(*kdf) } else { None }
    }

    pub fn public_key(&self) -> Option<PublicKeyScheme> {
        if let Self::PublicKey(scheme) = self { Some(*scheme) } else { None }
    }

    /// See [`PublicKeyScheme::secret_bytes`]. Zero for other algorithms.
    pub fn secret_bytes(&self) -> usize {
        self.public_key().map_or(0, PublicKeyScheme::secret_bytes)
    }

    pub fn standing(&self) -> Standing {
        self.standing_and_reason().0
    }

    pub fn standing_and_reason(&self) -> (Standing, &'static str) {
        self.row().standing
    }

    /// Whether it can use a CPU's AES, carry-less multiplication, SHA-1 or SHA-256 instructions.
    pub fn has_instructions(&self) -> bool {
        self.row().instructions == Instructions::Special
    }

    /// See [`PublicKeyScheme::has_random_cost`].
    pub fn has_random_cost(&self, operation: Operation) -> bool {
        let calls = self.tls().map(|tls| tls.primitives(operation)).unwrap_or_default();
        let own = self.public_key().map(|scheme| (scheme, operation));
        calls.into_iter().chain(own).any(|(scheme, operation)| scheme.has_random_cost(operation))
    }

    /// The symmetric key length that is timed. HMAC takes any.
    pub fn key_bytes(&self) -> usize {
        self.row().lengths[0]
    }

    /// The length of the IV, tweak, nonce or salt.
    pub fn iv_bytes(&self) -> usize {
        self.row().lengths[1]
    }

    /// The length of the digest, tag or derived key; 0 where there is none.
    pub fn tag_bytes(&self) -> usize {
        self.row().lengths[2]
    }

    /// The unit in which the algorithm works.
    pub fn block_bytes(&self) -> usize {
        self.row().lengths[3]
    }

    pub fn needs_whole_blocks(&self) -> bool {
        self.row().flow.pieces == Pieces::WholeBlocks
    }

    pub fn has_random_access_key_stream(&self) -> bool {
        self.row().flow.pieces == Pieces::Seekable
    }

    /// The length that is processed when `bytes` are asked for.
    pub fn rounded(&self, bytes: usize) -> usize {
        if self.needs_whole_blocks() { bytes.next_multiple_of(self.block_bytes()) } else { bytes }
    }

    /// Why the algorithm's definition forbids a message of this length, if it does.
    pub fn forbids_length(&self, bytes: usize) -> Option<&'static str> {
        self.row().flow.forbidden.iter().find(|(lengths, _)| lengths.contains(&bytes)).map(|(_, rule)| *rule)
    }

    /// Where there are several, the first is the one that needs the private key.
    pub fn default_operations(&self) -> &'static [Operation] {
        self.class().default_operations()
    }

    pub fn has_operation(&self, operation: Operation) -> bool {
        use Operation::*;
        match operation {
            Decrypt => self.has_operation(Encrypt),
            // The hybrid's keys last for one handshake, and have no file format.
            Parse | ParsePem => self.public_key().is_some_and(|scheme| scheme != PublicKeyScheme::X25519MlKem768),
            Accept | Connect | AcceptResumed | ConnectResumed => self.tls().is_some(),
            Rekey => self.class().encrypts() && self.key_bytes() > 0,
            Stream => self.row().flow.pieces != Pieces::WholeMessage && !self.is_closure(),
            Seek => self.has_random_access_key_stream() && self.key_bytes() > 0,
            Digest | Encrypt | Keygen | Sign | Verify | Encapsulate | Decapsulate | Agree | Derive | Call => {
                self.default_operations().contains(&operation)
            }
        }
    }

    /// The operation that a user means by `asked`, if it has one: RSA-OAEP's are also known as encrypt and decrypt.
    pub fn operation_for(&self, asked: Operation) -> Option<Operation> {
        let synonyms = self.public_key().map_or(&[][..], |scheme| scheme.row().synonyms);
        let meant = synonyms.iter().find(|(word, _)| *word == asked).map_or(asked, |(_, meant)| *meant);
        self.has_operation(meant).then_some(meant)
    }

    /// The message length of an operation whose size is not the user's choice. A public-key one has no use for any.
    pub fn fixed_bytes(&self, operation: Operation) -> Option<usize> {
        use Operation::*;
        match operation {
            Digest | Encrypt | Decrypt | Stream => None,
            Rekey => Some(self.block_bytes()),
            Seek => Some(WORD_BYTES),
            Derive => Some(Kdf::PASSWORD_BYTES),
            Keygen | Sign | Verify | Encapsulate | Decapsulate | Agree | Parse | ParsePem => Some(0),
            Accept | Connect | AcceptResumed | ConnectResumed | Call => Some(0),
        }
    }

    /// Why threads cannot share one message, if they cannot.
    pub fn serial_reason(&self, operation: Operation) -> Option<&'static str> {
        match self.row().flow.threads {
            Threads::Never(reason) => Some(reason),
            Threads::Unless([reason, _]) if operation == Operation::Encrypt => reason,
            Threads::Unless([_, reason]) if operation == Operation::Decrypt => reason,
            Threads::Unless(_) => Some("only encrypt and decrypt have a whole message to share"),
        }
    }

    /// An unlisted key size or parameter may have none.
    pub fn known_answers(&self) -> &[KnownAnswer] {
        if let Self::Own(own) = self { &own.answers } else { self.published_answers() }
    }

    fn published_answers(&self) -> &'static [KnownAnswer] {
        self.row().answers.get(self.to_string().as_str()).map_or(&[], Vec::as_slice)
    }

    /// Its own answers, and those of the same code with other parameters, each with the algorithm that it is of.
    /// A KDF's are cheap, whatever its own cost.
    pub fn vouching_answers(&self) -> Vec<(Self, &KnownAnswer)> {
        let relatives: Vec<Self> = match (self.kdf(), self.public_key()) {
            (Some(own), _) => {
                let all = self.row().answers.keys().flat_map(|name| name.parse::<Self>());
                all.filter(|other| other.kdf().map(Kdf::usual) == Some(own.usual())).collect()
            }
            (_, Some(scheme)) => vec![Self::PublicKey(scheme.with_usual_hash())],
            (None, None) => match self.with_usual_output() {
                Some(usual) => vec![usual],
                None => return self.known_answers().iter().map(|answer| (self.clone(), answer)).collect(),
            },
        };
        let answers = |relative: Self| relative.published_answers().iter().map(move |each| (relative.clone(), each));
        relatives.into_iter().flat_map(answers).collect()
    }

    /// `None` unless the length of its output is a parameter.
    fn with_usual_output(&self) -> Option<Self> {
        if let Self::Shake(sponge) = self {
            return Some(Self::Shake(Sponge::of(sponge.bits)));
        }
        if let Self::Kmac(sponge) = self { Some(Self::Kmac(Sponge::of(sponge.bits))) } else { None }
    }

    /// Whether a plan may give its name to an algorithm of the user's own. It may where the first release lacked the name.
    pub fn yields_its_name(&self) -> bool {
        const LATER_WORDS: &str = "aegis 8-siv 6-siv adiantum hctr2 shake kmac cmac gmac hkdf bcrypt p521 ecdh-p384 secp256k1 \
                                   d448 x448 sm2 x25519-ml slh-dsa tls1";
        let name = self.to_string();
        LATER_WORDS.split_whitespace().any(|word| name.contains(word))
    }

    /// The keys and input on which a public-key algorithm is timed. They never change, so that runs can be compared.
    pub fn specimen(&self) -> Option<&'static KnownAnswer> {
        Self::PublicKey(self.public_key()?.with_usual_hash()).published_answers().first()
    }
}
