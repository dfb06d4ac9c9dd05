//! The timed calls of the public-key operations and of `derive`, as one thread makes them.

use std::ops::Range;

use ciphergauge_catalog::{Algorithm, Derivation, Fault, KeyInstance, Operation, Outcome, Password};
use ciphergauge_protocol::{Job, VERIFIED, encode_keys};

use crate::{adapter::Adapter, key_pool::KeyPool, varying::Varying, work::inapplicable};

enum Instance {
    PublicKey(KeyInstance),
    Kdf(Box<dyn Derivation>),
}

pub(crate) struct KeyLane {
    instance: Instance,
    /// What `sign` signs.
    message: Varying,
    /// Added to each call's number.
    pub first_call: u64,
    /// The latest signature or ciphertext, and the latest secret.
    made: Vec<u8>,
    secret: Vec<u8>,
    has_been_called: bool,
    pub pool: Option<KeyPool>,
    pub uses_pool: bool,
}

impl KeyLane {
    pub fn new(adapter: &dyn Adapter, job: &Job, payload: &[u8]) -> Outcome<Self> {
        if !job.algorithm.has_operation(job.operation) {
            return Err(inapplicable());
        }
        let instance = match job.algorithm {
            Algorithm::Kdf(kdf) if !kdf.takes(payload, &job.iv, job.tag_bytes) => {
                return Err(Fault::unsupported(
                    "its definition does not allow this password, salt or length of output",
                ));
            }
            Algorithm::Kdf(kdf) => Instance::Kdf(adapter.derivation(kdf)?),
            Algorithm::PublicKey(scheme) => {
                let mut instance = adapter.key_instance(scheme)?;
                let (holder, operation) = (instance.holder(), job.operation);
                if matches!(operation, Operation::Sign | Operation::Decapsulate | Operation::Agree) {
                    holder.set_private(&job.pair, operation)?;
                }
                match operation {
                    Operation::Verify | Operation::Encapsulate => holder.set_public(&job.pair.public, operation)?,
                    Operation::Agree => holder.set_public(payload, operation)?,
                    _ => {}
                }
                if let (Some(bytes), KeyInstance::Signature(verifier)) = (job.salt_bytes, &mut instance) {
                    verifier.expect_salt(bytes)?;
                }
                Instance::PublicKey(instance)
            }
            _ => return Err(inapplicable()),
        };
        let (message, made, secret) = (Varying::new(payload.into()), Vec::new(), Vec::new());
        Ok(Self {
            instance,
            message,
            first_call: 0,
            made,
            secret,
            has_been_called: false,
            pool: None,
            uses_pool: false,
        })
    }

    /// Makes the numbered calls. A derived key goes to `derived`.
    pub fn call(&mut self, job: &Job, input: &[u8], derived: &mut [u8], mut calls: Range<u64>) -> Outcome {
        let Self { instance, message, first_call, made, secret, has_been_called, pool, uses_pool } = self;
        *has_been_called |= !calls.is_empty();
        let mut payloads = match pool.as_mut().filter(|_| *uses_pool) {
            Some(KeyPool::Peers(peers)) => return calls.try_for_each(|_| peers.next().agree(secret)),
            Some(KeyPool::Payloads(payloads)) => Some(payloads),
            None => None,
        };
        macro_rules! each_input {
            (|$input:ident| $body:expr) => {
                calls.try_for_each(|_| {
                    let $input = payloads.as_mut().map_or(input, |payloads| payloads.next());
                    $body
                })
            };
        }
        let instance = match instance {
            Instance::PublicKey(instance) => instance,
            Instance::Kdf(kdf) => {
                let (salt, secret, associated_data) = (&job.iv, &job.key, &job.aad);
                return each_input!(
                    |password| kdf.derive(Password { password, salt, secret, associated_data }, derived)
                );
            }
        };
        match (job.operation, instance) {
            (Operation::Keygen, any) if job.pair.seed.is_empty() => calls.try_for_each(|_| any.holder().generate()),
            (Operation::Keygen, any) => calls.try_for_each(|_| any.holder().generate_from(&job.pair.seed)),
            (Operation::Parse | Operation::ParsePem, any) => {
                let (is_pem, purpose) = (job.operation == Operation::ParsePem, job.algorithm.default_operations()[0]);
                calls.try_for_each(|_| any.holder().parse(input, is_pem, purpose))
            }
            (Operation::Sign, KeyInstance::Signature(signer)) => {
                calls.try_for_each(|call| signer.sign(message.for_call(first_call.wrapping_add(call)), made))
            }
            (Operation::Verify, KeyInstance::Signature(verifier)) => each_input!(|signed| {
                let (message, signature) = signed.split_at(job.message_bytes.min(signed.len()));
                match job.internal {
                    true => verifier.verify_internal(message, signature),
                    false => verifier.verify(message, signature),
                }
            }),
            (Operation::Encapsulate, KeyInstance::Kem(kem)) if job.iv.is_empty() => {
                calls.try_for_each(|_| kem.encapsulate(made, secret))
            }
            (Operation::Encapsulate, KeyInstance::Kem(kem)) => {
                calls.try_for_each(|_| kem.encapsulate_with(&job.iv, made, secret))
            }
            (Operation::Decapsulate, KeyInstance::Kem(kem)) => each_input!(|input| kem.decapsulate(input, secret)),
            (Operation::Agree, KeyInstance::Agreement(own)) => calls.try_for_each(|_| own.agree(secret)),
            _ => Err(inapplicable()),
        }
    }

    /// The latest call's output, unless that is a derived key. It is given only once.
    pub fn take_output(&mut self, job: &Job) -> Outcome<Vec<u8>> {
        match (job.operation, &mut self.instance) {
            _ if !std::mem::take(&mut self.has_been_called) => Ok(Vec::new()),
            (Operation::Keygen, Instance::PublicKey(any)) => Ok(encode_keys(&any.holder().generated()?)),
            (Operation::Verify, _) => Ok(VERIFIED.into()),
            (Operation::Parse | Operation::ParsePem, Instance::PublicKey(any)) => {
                let (input, mut output) = (&job.aad, Vec::new());
                match any {
                    KeyInstance::Signature(signer) => signer.sign(input, &mut output),
                    KeyInstance::Kem(kem) => kem.decapsulate(input, &mut output),
                    KeyInstance::Agreement(own) => {
                        own.set_public(input, Operation::Agree).and_then(|()| own.agree(&mut output))
                    }
                }
                .map(|()| output)
            }
            _ => Ok(self.made.drain(..).chain(self.secret.drain(..)).collect()),
        }
    }
}
