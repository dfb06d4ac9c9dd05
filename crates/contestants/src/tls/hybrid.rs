//! X25519MLKEM768 for rustls, whose provider *ring* has no ML-KEM. In each share and in the secret, ML-KEM comes first.

use ml_kem::{Decapsulate, DecapsulationKey, Encapsulate, EncapsulationKey, KeyExport, MlKem768, TryKeyInit};
use ring::rand::SystemRandom;
use rustls::{
    Error, NamedGroup, PeerMisbehaved,
    crypto::{ActiveKeyExchange, CompletedKeyExchange, SharedSecret, SupportedKxGroup, ring::kx_group::X25519},
};

const CURVE_BYTES: usize = 32;

#[derive(Debug)]
pub(super) struct X25519MlKem768;

struct Offer {
    kem: DecapsulationKey<MlKem768>,
    curve: Box<dyn ActiveKeyExchange>,
    share: Vec<u8>,
}

fn bad_share<E>(_: E) -> Error {
    PeerMisbehaved::InvalidKeyShare.into()
}

fn parts(share: &[u8]) -> (&[u8], &[u8]) {
    share.split_at(share.len().saturating_sub(CURVE_BYTES))
}

impl SupportedKxGroup for X25519MlKem768 {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let seed = ring::rand::generate::<[u8; 64]>(&SystemRandom::new()).map_err(|_| Error::FailedToGetRandomBytes)?;
        let (kem, curve) = (DecapsulationKey::<MlKem768>::from_seed(seed.expose().into()), X25519.start()?);
        let share = [&kem.encapsulation_key().to_bytes()[..], curve.pub_key()].concat();
        Ok(Box::new(Offer { kem, curve, share }))
    }

    fn start_and_complete(&self, share: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let (key, point) = parts(share);
        let (ciphertext, secret) = EncapsulationKey::<MlKem768>::new_from_slice(key).map_err(bad_share)?.encapsulate();
        let curve = X25519.start_and_complete(point)?;
        Ok(CompletedKeyExchange {
            group: self.name(),
            pub_key: [&ciphertext[..], &curve.pub_key].concat(),
            secret: [&secret[..], curve.secret.secret_bytes()].concat().into(),
        })
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::X25519MLKEM768
    }
}

impl ActiveKeyExchange for Offer {
    fn complete(self: Box<Self>, share: &[u8]) -> Result<SharedSecret, Error> {
        let (ciphertext, point) = parts(share);
        let secret = self.kem.decapsulate_slice(ciphertext).map_err(bad_share)?;
        Ok([&secret[..], self.curve.complete(point)?.secret_bytes()].concat().into())
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn group(&self) -> NamedGroup {
        NamedGroup::X25519MLKEM768
    }
}
