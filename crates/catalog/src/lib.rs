//! Algorithm names and parameters, one interface for each class, and known answers.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod algorithm;
mod counter;
pub mod der;
mod interface;
mod kdf;
mod key_interface;
mod known_answers;
mod listing;
mod name;
mod operation;
mod own;
mod public_key;
mod selection;
pub mod setting;
mod shape;
mod size;
mod standing;
mod suggestion;

pub use algorithm::{Additive, AeadCipher, Algorithm, BlockCipher, GostSbox, HashFunction, Mode};
pub use counter::{advance_chacha20, advance_ctr};
pub use der::{der_integers, der_sequence};
pub use interface::{Aead, Buffers, Cipher, Direction, Fault, Hash, Instance, Mac, Outcome, separate};
pub use kdf::Kdf;
pub use key_interface::{Agreement, Derivation, Kem, KeyHolder, KeyInstance, Keys, Password, Signature, put};
pub use known_answers::KnownAnswer;
pub use name::NameError;
pub use operation::{Operation, UnknownOperation};
pub use own::OwnAlgorithm;
pub use public_key::{MlDsaSet, MlKemSet, NistCurve, PublicKeyScheme};
pub use selection::{select, select_among};
pub use shape::{Class, WORD_BYTES};
pub use size::{MAX_MESSAGE_BYTES, SizeError, format_size, parse_size, size_unit};
pub use standing::Standing;
pub use suggestion::{did_you_mean, nearest};
