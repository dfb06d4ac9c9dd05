//! Algorithm names and parameters, one interface for each class, and known answers.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

// A default arm would give a new algorithm facts that nobody stated. `clippy.toml` forbids `matches!` for that reason.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants, clippy::disallowed_macros)]

mod aead;
mod algorithm;
mod block;
mod class;
mod common_names;
mod counter;
pub mod der;
mod facts;
mod hash;
mod interface;
mod kdf;
mod key_interface;
mod key_row;
mod known_answers;
mod name;
mod operation;
mod own;
mod public_key;
mod row;
mod search;
mod selection;
pub mod setting;
mod size;
mod size_list;
mod sponge;
mod standing;
mod suggestion;
mod tls;
mod tls_interface;
mod wide_block;

pub use aead::{AeadCipher, Construction};
pub use algorithm::{Additive, Algorithm};
pub use block::{BlockCipher, GostSbox, Mode};
pub use class::Class;
pub use counter::{advance_chacha20, advance_ctr};
pub use der::{der_integers, der_sequence};
pub use hash::HashFunction;
pub use interface::{Aead, Buffers, Cipher, Direction, Fault, Hash, Instance, Mac, Outcome, separate};
pub use kdf::Kdf;
pub use key_interface::{Agreement, Derivation, Kem, KeyHolder, KeyInstance, Keys, Password, Signature, put};
pub use known_answers::KnownAnswer;
pub use name::NameError;
pub use operation::{Operation, UnknownOperation, WORD_BYTES};
pub use own::{CLOSURE_PREFIX, OwnAlgorithm};
pub use public_key::{MlDsaSet, MlKemSet, PrimeCurve, PublicKeyScheme, SlhDsaSet};
pub use search::{MODES_BY_USE, search, suggestions};
pub use selection::{select, select_among};
pub use size::{MAX_MESSAGE_BYTES, SizeError, format_size, parse_size, size_unit};
pub use size_list::{SizeList, SizeListError};
pub use sponge::Sponge;
pub use standing::Standing;
pub use suggestion::{did_you_mean, nearest};
pub use tls::{Tls, TlsCipher, TlsGroup, TlsKey, TlsVersion};
pub use tls_interface::{Certified, Endpoint, Pipe, Side, TlsSetup, Wire};
pub use wide_block::WideCipher;
