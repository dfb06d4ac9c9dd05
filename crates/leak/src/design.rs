//! Which classes of input each operation is tested on, and why some operations are not tested.

use ciphergauge_catalog::{Class, Kdf, Operation, setting::OP};
use ciphergauge_client::Trouble;
use ciphergauge_protocol::Job;
use ciphergauge_results::{Case, LeakTest, LeakVerdict, Secret};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Design {
    Key,
    Message,
    Password,
    /// Whether a tag is valid is public, so both classes are forged.
    Tag,
    PrivateKey,
    /// For a KEM that hides its refusals.
    Ciphertext,
    /// RSA-OAEP refuses openly, but must hide its reason: Manger's attack needs only to know if the first byte was zero.
    Padding,
}

impl Design {
    /// The error explains an operation that has no test.
    pub fn all_of(job: &Job) -> Result<&'static [Self], Trouble> {
        use Operation::*;
        let (algorithm, untested) = (&job.algorithm, |reason: &str| Err(Trouble::Absent(reason.into())));
        let is_rsa = algorithm.public_key().is_some_and(|scheme| scheme.rsa_bits().is_some());
        match job.operation {
            _ if algorithm.tls().is_some() => untested("a connection draws its own secrets; test its primitives"),
            Accept | Connect | AcceptResumed | ConnectResumed | Parse | ParsePem | Call => {
                untested("it has no leak test")
            }
            Digest | Encrypt | Decrypt if algorithm.key_bytes() == 0 => Ok(&[Self::Message]),
            Decrypt if algorithm.class() == Class::Aead => Ok(&[Self::Tag]),
            Encrypt | Rekey if job.fresh_key => Ok(&[Self::Key]),
            Digest | Encrypt | Decrypt | Rekey => Ok(&[Self::Key, Self::Message]),
            Stream | Seek => untested(&format!("a leak test takes whole messages; leave out {OP}")),
            Derive if matches!(algorithm.kdf(), Some(Kdf::Pbkdf2 { .. } | Kdf::Hkdf { .. })) => Ok(&[Self::Password]),
            Derive => untested("its time varies by design: the password decides which memory it reads"),
            Sign if algorithm.has_random_cost(Sign) => untested(
                "the time of signing varies by design: it rejects candidates until one is safe to publish, \
                 and their number says nothing of the key",
            ),
            Sign | Agree => Ok(&[Self::PrivateKey]),
            Decapsulate => Ok(if is_rsa { &[Self::Padding] } else { &[Self::Ciphertext] }),
            Keygen if is_rsa => untested("the time of keygen varies by design: it searches at random for primes"),
            Keygen => untested("keygen draws its own secret, so there is no input to choose"),
            Verify => untested("the inputs of verify are public, so its time may depend on them"),
            Encapsulate => untested("the input of encapsulate is public, so its time may depend on it"),
        }
    }

    /// What differs between its classes besides the secret.
    pub fn other_cause(self) -> Option<&'static str> {
        (self == Self::PrivateKey).then_some(
            "The public key and the output change with the private key, so work on those could also be the cause.",
        )
    }

    /// The secret, and the two classes in words.
    fn row(self) -> (Secret, [&'static str; 2]) {
        match self {
            Self::Key => (Secret::Key, ["a fixed key", "random keys"]),
            Self::Message => (Secret::Message, ["a fixed message", "random messages"]),
            Self::Password => (Secret::Key, ["a fixed password", "random passwords"]),
            Self::Tag => (Secret::Tag, ["tags wrong in the first byte", "tags wrong in the last byte"]),
            Self::PrivateKey => (Secret::Key, ["a fixed private key", "random private keys"]),
            Self::Ciphertext => (Secret::Ciphertext, ["valid ciphertexts", "invalid ciphertexts"]),
            Self::Padding => (Secret::Ciphertext, ["bad paddings that start with zero", "bad paddings that do not"]),
        }
    }

    /// The test as it stands before any call.
    pub fn untimed(self, case: &Case, notes: impl IntoIterator<Item = String>) -> LeakTest {
        let (secret, classes) = self.row();
        LeakTest {
            case: Case { fresh_key: self == Self::Key && case.operation != Operation::Rekey.name(), ..case.clone() },
            run: None,
            secret,
            classes: classes.map(String::from),
            verdict: LeakVerdict::Inconclusive,
            difference_cycles: None,
            one_process_cycles: None,
            bound_cycles: None,
            calls: 0,
            processes: 0,
            controls: None,
            percentile_cycles: None,
            notes: notes.into_iter().collect(),
        }
    }
}
