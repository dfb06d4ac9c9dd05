//! Checks of the public-key operations. Most outputs are random, so they are judged by another implementation's use.

use base64::{Engine, prelude::BASE64_STANDARD};
use ciphergauge_catalog::{Algorithm, Class, Keys, KnownAnswer, Operation, PublicKeyScheme, der_integers};
use ciphergauge_protocol::{VERIFIED, decode_keys, vary};

use super::{Checked, Checker, key_user::KeyUser};
use crate::{client::Trouble, roster::Member, trial::Trial};

impl Checker {
    pub(super) fn check_keys(&mut self, trial: &Trial) -> Result<Checked, Trouble> {
        if trial.operation == Operation::Verify {
            self.make_signature(trial)?;
        }
        let calls = if trial.can_be_slow() { 1 } else { 3 };
        let output = self.evaluate(trial, trial.implementation, &trial.job(), calls)?;
        let mut has_second_opinion = self.confirm_keys(trial, calls, &output.bytes)?;
        if matches!(trial.operation, Operation::Verify | Operation::Decapsulate | Operation::Agree) {
            has_second_opinion = self.check_takes_anothers_output(trial)?
                || trial.algorithm.known_answers().iter().any(|answer| !answer.output.is_empty());
        }
        Ok(Checked { has_second_opinion, notes: output.notes, connection: None })
    }

    /// As [`Checker::confirm`].
    pub(super) fn confirm_keys(&mut self, trial: &Trial, calls: u64, output: &[u8]) -> Result<bool, Trouble> {
        let (algorithm, specimen) = (&trial.algorithm, specimen(trial));
        let wrong = |how: &str| Trouble::Wrong(format!("wrong answer: {} {how}", trial.operation));
        let expect = |right: &[u8]| if output == right { Ok(true) } else { Err(wrong("fails its known answer")) };
        match trial.operation {
            // The output is that of the key's first use.
            Operation::Parse | Operation::ParsePem => {
                self.confirm_keys(&Trial { operation: algorithm.default_operations()[0], ..trial.clone() }, 1, output)
            }
            Operation::Sign => {
                let mut message = specimen.input.clone();
                vary(&mut message, calls - 1);
                self.judge(trial, "makes a signature", |user| user.accepts(&specimen.pair, &message, output, false))
            }
            Operation::Encapsulate => {
                let (ciphertext, secret) = output.split_at(output.len().saturating_sub(algorithm.secret_bytes()));
                self.require_fresh(ciphertext).ok_or_else(|| wrong("gave the same ciphertext twice"))?;
                self.judge(trial, "makes a ciphertext", |user| {
                    Ok(user.decapsulate(&specimen.pair, ciphertext)? == secret)
                })
            }
            Operation::Keygen => {
                let pair = decode_keys(output).filter(|pair| has_its_size(algorithm, pair));
                let pair = pair.ok_or_else(|| wrong("gave no key pair of this size"))?;
                self.require_fresh(&pair.public).ok_or_else(|| wrong("gave the same key twice"))?;
                self.judge(trial, "makes a key pair", |user| works(user, &pair, specimen))
            }
            Operation::Verify => expect(VERIFIED),
            _ => expect(&specimen.output),
        }
    }

    fn require_fresh(&mut self, random_output: &[u8]) -> Option<()> {
        self.random_outputs.insert(super::agreement::fingerprint(random_output)).then_some(())
    }

    /// Has another implementation use an output, or failing that its maker. Says whether it was another.
    fn judge(
        &mut self,
        trial: &Trial,
        made: &str,
        mut is_sound: impl FnMut(&mut KeyUser<'_>) -> Result<bool, Trouble>,
    ) -> Result<bool, Trouble> {
        let mut verdict_of = |checker: &mut Self, member| match is_sound(&mut checker.key_user(trial, member)) {
            Err(Trouble::Refused) => Ok(false),
            verdict => verdict,
        };
        let wrong = |who: &str| format!("wrong answer: {} {made} that {who} rejects", trial.operation);
        let what = format!("the output of {}", trial.operation);
        match self.poll(trial, &what, true, &mut verdict_of, |_, _, judges| wrong(judges))? {
            Some(has_second_opinion) => Ok(has_second_opinion),
            None if verdict_of(self, trial.implementation)? => Ok(false),
            None => Err(Trouble::Wrong(wrong("it itself"))),
        }
    }

    /// The timed input is fixed, so this tries a new one from another implementation. Says whether there was one.
    fn check_takes_anothers_output(&mut self, trial: &Trial) -> Result<bool, Trouble> {
        let KnownAnswer { pair, input, .. } = specimen(trial);
        let mut own_trouble = None;
        let takes = |checker: &mut Self, maker: Member| {
            let mut maker = checker.key_user(trial, maker);
            let verdict = match trial.operation {
                Operation::Verify => {
                    let signature = maker.sign(pair, b"another message")?;
                    checker.key_user(trial, trial.implementation).accepts(pair, b"another message", &signature, false)
                }
                Operation::Decapsulate => {
                    let (ciphertext, secret) = maker.encapsulate(pair, &[])?;
                    checker
                        .key_user(trial, trial.implementation)
                        .decapsulate(pair, &ciphertext)
                        .map(|own| own == secret)
                }
                _ => {
                    let peer = maker.generate(&[])?;
                    let secret = maker.agree(&peer, &pair.public)?;
                    checker.key_user(trial, trial.implementation).agree(pair, &peer.public).map(|own| own == secret)
                }
            };
            // Its own crash or absence is no verdict on the maker's output, and ends the asking.
            Ok(match verdict {
                Err(Trouble::Refused) => false,
                verdict => verdict.map_err(|trouble| own_trouble = Some(trouble)).unwrap_or(true),
            })
        };
        let wrong = |_: &mut Self, _, who: &str| format!("wrong answer: {} fails on what {who} made", trial.operation);
        let has_second_opinion = self.poll(trial, trial.operation.name(), true, takes, wrong)? == Some(true);
        own_trouble.map_or(Ok(()), Err)?;
        if trial.operation == Operation::Verify {
            let signature = self.payload(trial).0[input.len()..].to_vec();
            self.key_user(trial, trial.implementation).check_forged_signatures(pair, input, &signature)?;
        }
        Ok(has_second_opinion)
    }

    /// The specimen's own signature where it fits, since the time to verify depends a little on the signature.
    fn make_signature(&mut self, trial: &Trial) -> Result<(), Trouble> {
        let (key, specimen) = ((trial.algorithm.clone(), 0), specimen(trial));
        if self.ciphertexts.contains_key(&key) {
            return Ok(());
        }
        let signature = if trial.algorithm.known_answers().is_empty() || specimen.output.is_empty() {
            let mut signers = self.references(trial.implementation).into_iter().chain([trial.implementation]);
            let signed =
                signers.find_map(|signer| self.key_user(trial, signer).sign(&specimen.pair, &specimen.input).ok());
            signed.ok_or_else(|| Trouble::Absent("nothing here can make a signature for it to verify".into()))?
        } else {
            specimen.output.clone()
        };
        self.ciphertexts.insert(key, [&specimen.input[..], &signature].concat());
        Ok(())
    }

    fn key_user<'a>(&'a mut self, trial: &'a Trial, member: Member) -> KeyUser<'a> {
        KeyUser { roster: &mut self.roster, member, algorithm: &trial.algorithm }
    }
}

fn specimen(trial: &Trial) -> &'static KnownAnswer {
    trial.algorithm.specimen().expect("every public-key algorithm has a specimen")
}

/// The specimen's private key, as the trial's operation reads it.
pub(super) fn key_file(trial: &Trial, scheme: PublicKeyScheme) -> Vec<u8> {
    let der = ciphergauge_contestants::key_file(scheme, &specimen(trial).pair);
    if trial.operation == Operation::Parse {
        return der;
    }
    // A line holds 48 bytes.
    let lines = String::from_iter(der.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n"));
    let boundary = |word| format!("-----{word} PRIVATE KEY-----\n");
    [boundary("BEGIN"), lines, boundary("END")].concat().into()
}

/// A short RSA key would work as well as a long one, and be far quicker to make.
fn has_its_size(algorithm: &Algorithm, pair: &Keys) -> bool {
    algorithm.public_key().is_some_and(|scheme| match scheme.rsa_bits() {
        Some(_) => der_integers(&pair.public).is_some_and(|integers| {
            integers.first().is_some_and(|modulus| modulus.len() == scheme.public_key_bytes() && modulus[0] >= 0x80)
        }),
        None => pair.public.len() == scheme.public_key_bytes(),
    })
}

/// Whether the two halves of `pair` belong together.
fn works(user: &mut KeyUser<'_>, pair: &Keys, specimen: &KnownAnswer) -> Result<bool, Trouble> {
    match user.algorithm.class() {
        Class::Signature => {
            let signature = user.sign(pair, &specimen.input)?;
            user.accepts(pair, &specimen.input, &signature, false)
        }
        Class::Kem => {
            let (ciphertext, secret) = user.encapsulate(pair, &[])?;
            Ok(user.decapsulate(pair, &ciphertext)? == secret)
        }
        _ => Ok(user.agree(pair, &specimen.pair.public)? == user.agree(&specimen.pair, &pair.public)?),
    }
}
