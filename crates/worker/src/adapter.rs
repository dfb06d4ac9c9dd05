//! What the worker asks of a cryptographic library.

use std::path::PathBuf;

use ciphergauge_catalog::{
    Algorithm, Certified, Derivation, Direction, Endpoint, Fault, Instance, Kdf, KeyInstance, Outcome, PublicKeyScheme,
    TlsSetup,
};
use ciphergauge_protocol::Job;

/// An adapter, or why its library is missing and what would supply it.
pub type Opened = Result<Box<dyn Adapter>, String>;

/// One library behind the catalog's interfaces, ready for use.
pub trait Adapter {
    fn identity(&self) -> Identity;

    /// An unkeyed cipher, hash or MAC. `direction` matters only to ciphers.
    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance>;

    fn key_instance(&self, _scheme: PublicKeyScheme) -> Outcome<KeyInstance> {
        Err(Fault::unsupported("ciphergauge calls no public-key function there"))
    }

    /// Allocates nothing large: that is part of each call.
    fn derivation(&self, _kdf: Kdf) -> Outcome<Box<dyn Derivation>> {
        Err(Fault::unsupported("ciphergauge calls no KDF there"))
    }

    fn tls(&self) -> Option<&dyn TlsStack> {
        None
    }

    /// Whether the room for a digest must be at least as long as the message.
    fn writes_as_much_as_it_reads(&self) -> bool {
        false
    }

    /// Declines a job for what an instance cannot know, such as its number of threads.
    fn admit(&self, _job: &Job) -> Outcome {
        Ok(())
    }

    /// What a reader of this job's figure must be told, as a sentence.
    fn note(&self, _job: &Job) -> Option<String> {
        None
    }
}

pub trait TlsStack {
    /// What it lacks of the setup is [`Fault::Unsupported`].
    fn endpoint(&self, setup: TlsSetup<'_>) -> Outcome<Box<dyn Endpoint>>;

    /// The implementations whose public-key code it calls, if that is not its own: the first that has each algorithm.
    fn primitives(&self) -> Option<&'static str> {
        None
    }

    /// A new authority, and a certificate of its for a server or a client.
    fn certify(&self, _scheme: PublicKeyScheme) -> Outcome<Certified> {
        Err(Fault::unsupported("it makes no certificates"))
    }
}

pub struct Identity {
    pub name: String,
    pub version: String,
    /// The file that holds the code; `None` for code compiled into this binary.
    pub file: Option<PathBuf>,
}

impl Identity {
    pub fn compiled_in(name: &str, version: &str) -> Self {
        Self { name: name.into(), version: version.into(), file: None }
    }
}

/// The user's own Rust function, given as a maker of instances.
impl<F: Fn(&Algorithm, Direction) -> Outcome<Instance>> Adapter for F {
    fn identity(&self) -> Identity {
        Identity::compiled_in("a Rust function", "")
    }

    fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        self(algorithm, direction)
    }
}
