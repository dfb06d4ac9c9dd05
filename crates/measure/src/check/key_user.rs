//! Single public-key calls in one implementation's worker, and the known answers that are made of them.

use ciphergauge_catalog::{Algorithm, Class, Keys, KnownAnswer, Operation, PublicKeyScheme};
use ciphergauge_protocol::{Job, VERIFIED, decode_keys};

use crate::{
    client::Trouble,
    roster::{Member, Roster},
};

pub(crate) struct KeyUser<'a> {
    pub roster: &'a mut Roster,
    pub member: Member,
    pub algorithm: &'a Algorithm,
}

impl KeyUser<'_> {
    fn job(&self, operation: Operation, pair: &Keys) -> Job {
        Job { pair: pair.clone(), ..Job::new(self.algorithm, operation) }
    }

    fn call(&mut self, job: &Job, payload: &[u8]) -> Result<Vec<u8>, Trouble> {
        Ok(self.roster.evaluate(self.member, job, payload, 1)?.bytes)
    }

    /// With an empty seed, a random pair.
    pub fn generate(&mut self, seed: &[u8]) -> Result<Keys, Trouble> {
        let output = self.call(&self.job(Operation::Keygen, &Keys { seed: seed.into(), ..Keys::default() }), &[])?;
        decode_keys(&output).ok_or_else(|| Trouble::Wrong("wrong answer: keygen gave no key pair".into()))
    }

    pub fn sign(&mut self, pair: &Keys, message: &[u8]) -> Result<Vec<u8>, Trouble> {
        self.call(&self.job(Operation::Sign, pair), message)
    }

    pub fn accepts(&mut self, pair: &Keys, message: &[u8], signature: &[u8], internal: bool) -> Result<bool, Trouble> {
        let job = Job { message_bytes: message.len(), internal, ..self.job(Operation::Verify, &public_half(pair)) };
        match self.call(&job, &[message, signature].concat()) {
            Ok(output) if output == VERIFIED => Ok(true),
            Ok(_) => Err(Trouble::Wrong("wrong answer: verify neither accepted nor refused".into())),
            Err(Trouble::Refused) => Ok(false),
            Err(trouble) => Err(trouble),
        }
    }

    /// The ciphertext and the secret. Empty randomness leaves it to the library.
    pub fn encapsulate(&mut self, pair: &Keys, randomness: &[u8]) -> Result<(Vec<u8>, Vec<u8>), Trouble> {
        let job = Job { iv: randomness.into(), ..self.job(Operation::Encapsulate, &public_half(pair)) };
        let mut ciphertext = self.call(&job, &[])?;
        let secret = ciphertext.split_off(ciphertext.len().saturating_sub(self.algorithm.secret_bytes()));
        Ok((ciphertext, secret))
    }

    pub fn decapsulate(&mut self, pair: &Keys, ciphertext: &[u8]) -> Result<Vec<u8>, Trouble> {
        self.call(&self.job(Operation::Decapsulate, pair), ciphertext)
    }

    pub fn agree(&mut self, pair: &Keys, peer: &[u8]) -> Result<Vec<u8>, Trouble> {
        self.call(&self.job(Operation::Agree, pair), peer)
    }

    /// Checks all that the answer has the parts for. [`Trouble::Absent`] if the implementation can do none of it.
    pub fn check_answer(&mut self, answer: &KnownAnswer) -> Result<(), Trouble> {
        let KnownAnswer { source, pair, iv, input, output, .. } = answer;
        let has_private = !(pair.private.is_empty() && pair.seed.is_empty());
        let signs_alike = self.algorithm.public_key().is_some_and(PublicKeyScheme::signs_deterministically);
        let mut verdict = Err(Trouble::Absent("the case has nothing that can be checked".into()));
        for &operation in self.algorithm.default_operations() {
            let is_right = match operation {
                Operation::Keygen if !pair.seed.is_empty() => self.generate(&pair.seed).map(|made| {
                    made.public == pair.public && (made.private.is_empty() || made.private == pair.private)
                }),
                _ if output.is_empty() => continue,
                Operation::Sign if has_private && signs_alike => self.sign(pair, input).map(|made| made == *output),
                Operation::Verify if !pair.public.is_empty() => self.accepts(pair, input, output, false),
                Operation::Encapsulate if !iv.is_empty() => {
                    self.encapsulate(pair, iv).map(|made| (&made.0, &made.1) == (input, output))
                }
                Operation::Decapsulate if has_private => self.decapsulate(pair, input).map(|made| made == *output),
                Operation::Agree => self.agree(pair, input).map(|made| made == *output),
                _ => continue,
            };
            match is_right {
                Ok(true) => verdict = self.check_forgeries(operation, answer).map(Ok)?,
                Ok(false) | Err(Trouble::Refused) => {
                    return Err(Trouble::Wrong(format!("wrong answer: {operation} fails a known answer ({source})")));
                }
                Err(absent @ Trouble::Absent(_)) => verdict = verdict.or(Err(absent)),
                Err(trouble) => return Err(trouble),
            }
        }
        verdict
    }

    fn check_forgeries(&mut self, operation: Operation, answer: &KnownAnswer) -> Result<(), Trouble> {
        let KnownAnswer { pair, input, output, .. } = answer;
        match (self.algorithm.class(), operation) {
            (Class::Signature, Operation::Verify) => self.check_forged_signatures(pair, input, output),
            (Class::Kem, Operation::Decapsulate) => {
                // ML-KEM hides its refusal in a secret that the sender cannot know.
                let hides_refusal = self.algorithm.public_key().is_some_and(PublicKeyScheme::is_post_quantum);
                match self.decapsulate(pair, &flipped(input, input.len().saturating_sub(1))) {
                    Ok(secret) if hides_refusal && secret != *output => Ok(()),
                    Ok(_) => Err(Trouble::Wrong("wrong answer: it accepted a forged ciphertext".into())),
                    Err(Trouble::Refused) => Ok(()),
                    Err(trouble) => Err(trouble),
                }
            }
            _ => Ok(()),
        }
    }

    /// Lengthens the message, and changes each half of the signature.
    pub fn check_forged_signatures(&mut self, pair: &Keys, message: &[u8], signature: &[u8]) -> Result<(), Trouble> {
        let forged_signatures =
            [1, 3].map(|quarters| (message.to_vec(), flipped(signature, quarters * signature.len() / 4)));
        for (message, signature) in
            [([message, &[0]].concat(), signature.to_vec())].into_iter().chain(forged_signatures)
        {
            if self.accepts(pair, &message, &signature, false)? {
                return Err(Trouble::Wrong("wrong answer: it accepted a forged signature".into()));
            }
        }
        Ok(())
    }
}

fn public_half(pair: &Keys) -> Keys {
    Keys { public: pair.public.clone(), ..Keys::default() }
}

fn flipped(bytes: &[u8], place: usize) -> Vec<u8> {
    bytes.iter().enumerate().map(|(index, byte)| byte ^ u8::from(index == place)).collect()
}
