//! The PSA Crypto interface, whose numbers and functions are the same in every version from 2.28.

mod api;
mod key;
mod public_key;
mod symmetric;

pub(super) use api::Psa;
pub(super) use public_key::key_instance;
pub(super) use symmetric::{derivation, instance};
