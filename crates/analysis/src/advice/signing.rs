//! Ranks the sound signature algorithms for a mix of signing and verifying.

use std::collections::BTreeMap;

use ciphergauge_catalog::{Algorithm, Operation, PublicKeyScheme, Standing};
use ciphergauge_results::{Estimate, Results};

use super::{
    CallCost, Choice, Contender, LeftOut,
    evidence::Evidence,
    left_out::Judge,
    ranking::{Part, cheapest_first},
};

pub(super) const NAME: &str = "signing";
pub(super) const ALGORITHMS: &[&str] =
    &["ed25519", "ecdsa-p256", "ecdsa-p384", "rsa-2048-pss", "rsa-3072-pss", "ml-dsa-44", "ml-dsa-65", "ml-dsa-87"];
pub const OPERATIONS: [Operation; 2] = [Operation::Sign, Operation::Verify];

#[derive(Clone, Debug)]
pub struct SigningAdvice {
    /// The operations that the mix has, with their shares, in the order of each choice's `parts`.
    pub calls: Vec<(Operation, f64)>,
    /// Best first, and never empty.
    pub choices: Vec<Choice>,
    /// One for each choice.
    pub signers: Vec<Signer>,
}

#[derive(Clone, Copy, Debug)]
pub struct Signer {
    pub scheme: PublicKeyScheme,
    pub sign_ns: Option<Estimate>,
    pub verify_ns: Option<Estimate>,
}

impl SigningAdvice {
    /// With what it leaves out. `None` if that is everything.
    pub(super) fn new(signs: f64, results: &Results) -> (Option<Self>, Vec<LeftOut>) {
        let evidence = Evidence::of(results, |algorithm| sound_scheme(algorithm).is_ok());
        let all = CallCost::all(&evidence, &OPERATIONS);
        let own = all.chunk_by(|a, b| a.contender == b.contender).map(|own| (&own[0].contender, own));
        let own = BTreeMap::from_iter(own);
        let cost = |contender: &Contender, operation| own.get(contender)?.iter().find(|it| it.operation == operation);
        let calls = Vec::from_iter(OPERATIONS.into_iter().zip([signs, 1.0 - signs]).filter(|(_, share)| *share > 0.0));
        let choice = |contender: &Contender| {
            let part = |&(operation, share)| {
                cost(contender, operation)
                    .map(|it| Part { call: it.call, compared: it.call, share }.without_drift(evidence.shared_drift))
            };
            let doubts = own.get(contender)?.iter().flat_map(|each| each.doubts.clone());
            Some(Choice::new(contender.clone(), calls.iter().map(part).collect::<Option<_>>()?, doubts.collect()))
        };
        let sound = own.keys().copied().filter(|contender| sound_scheme(&contender.algorithm).is_ok());
        let choices = cheapest_first(sound.filter_map(choice).collect());
        let signer = |choice: &Choice| {
            let [sign_ns, verify_ns] = OPERATIONS.map(|operation| cost(choice, operation).map(|each| each.call.ns));
            Some(Signer { scheme: sound_scheme(&choice.algorithm).ok()?, sign_ns, verify_ns })
        };
        let judge = Judge {
            objection: &|algorithm| sound_scheme(algorithm).err(),
            lack: &|_| "it lacks a time for signing or for verifying".into(),
            speed_over_best: &|contender| Some(choice(contender)?.lead_over(choices.first()?).ratio.value),
        };
        let left_out = judge.left_out(results, &evidence, choices.iter().map(|choice| &choice.contender));
        let signers = choices.iter().filter_map(signer).collect();
        ((!choices.is_empty()).then_some(Self { calls, choices, signers }), left_out)
    }

    /// The places of the choices that resist a quantum computer, best first.
    pub fn post_quantum(&self) -> impl Iterator<Item = usize> {
        (0..self.choices.len()).filter(|place| self.signers[*place].scheme.is_post_quantum())
    }
}

fn sound_scheme(name: &str) -> Result<PublicKeyScheme, String> {
    let algorithm = name.parse::<Algorithm>().ok();
    let scheme = algorithm.as_ref().and_then(Algorithm::public_key).filter(|each| each.signature_bytes().is_some());
    match algorithm.map(|algorithm| algorithm.standing_and_reason()).zip(scheme) {
        Some(((Standing::Recommended, _), scheme)) => Ok(scheme),
        Some(((standing, reason), _)) => Err(format!("{}: {reason}", standing.name())),
        None if name.parse::<Algorithm>().is_ok() => Err("it is not a signature".into()),
        None => Err("it is not a signature in ciphergauge's catalog, so its standing is unknown".into()),
    }
}

impl Signer {
    /// Against an ordinary computer, in NIST's steps.
    pub fn security_bits(&self) -> usize {
        let of_key = self.scheme.security_bits();
        self.scheme.hash().map_or(of_key, |hash| of_key.min(4 * hash.digest_bytes()))
    }
}
