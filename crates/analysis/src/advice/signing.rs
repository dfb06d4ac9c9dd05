//! Ranks the sound signature algorithms for a mix of signing and verifying.

use std::collections::BTreeMap;

use ciphergauge_catalog::{Algorithm, Operation, PublicKeyScheme, Standing};
use ciphergauge_results::{Estimate, Machine, Results};

use super::{Choice, NoAdvice, call_costs::CallCosts, ranking::cheapest_first};

pub(super) const NAME: &str = "signing";
pub(super) const ALGORITHMS: &[&str] =
    &["ed25519", "ecdsa-p256", "ecdsa-p384", "rsa-2048-pss", "rsa-3072-pss", "ml-dsa-44", "ml-dsa-65", "ml-dsa-87"];
pub const OPERATIONS: [Operation; 2] = [Operation::Sign, Operation::Verify];

#[derive(Clone, Debug)]
pub struct SigningAdvice {
    pub machine: Option<Machine>,
    /// The operations that the mix has, with their shares, in the order of each choice's `costs`.
    pub calls: Vec<(Operation, f64)>,
    /// Best first, and never empty.
    pub choices: Vec<Choice>,
    /// One for each choice.
    pub signers: Vec<Signer>,
    /// Algorithms that were measured and are unfit, with the reason.
    pub unfit: Vec<(String, String)>,
    /// Fit algorithms and their implementations that lack an operation of the mix.
    pub unranked: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Signer {
    pub scheme: PublicKeyScheme,
    pub sign_ns: Option<Estimate>,
    pub verify_ns: Option<Estimate>,
}

impl SigningAdvice {
    pub fn new(signs: f64, results: &Results) -> Result<Self, NoAdvice> {
        let CallCosts { machine, all } = CallCosts::of(results, &OPERATIONS)?;
        let calls = Vec::from_iter(OPERATIONS.into_iter().zip([signs, 1.0 - signs]).filter(|(_, share)| *share > 0.0));
        let (mut costed, mut signers, mut unfit, mut unranked) = (vec![], BTreeMap::new(), BTreeMap::new(), vec![]);
        for own in all.chunk_by(|a, b| (&a.algorithm, &a.implementation) == (&b.algorithm, &b.implementation)) {
            let names = (own[0].algorithm.clone(), own[0].implementation.clone());
            let scheme = match sound_scheme(&names.0) {
                Ok(scheme) => scheme,
                Err(objection) => {
                    unfit.insert(names.0, objection);
                    continue;
                }
            };
            let cost = |operation| own.iter().find(|each| each.operation == operation);
            let parts = calls.iter().map(|(operation, share)| Some((cost(*operation)?.call, *share)));
            let Some(parts) = parts.collect() else {
                unranked.push(names);
                continue;
            };
            let [sign_ns, verify_ns] = OPERATIONS.map(|operation| cost(operation).map(|each| each.call.ns));
            signers.insert(names.clone(), Signer { scheme, sign_ns, verify_ns });
            costed.push((names, parts, own.iter().flat_map(|each| each.doubts.clone()).collect()));
        }
        let (choices, unfit) = (cheapest_first(costed), unfit.into_iter().collect());
        if choices.is_empty() {
            return Err(NoAdvice::NothingFit { use_case: NAME, needs: ALGORITHMS, unfit });
        }
        let signer = |choice: &Choice| signers[&(choice.algorithm.clone(), choice.implementation.clone())];
        Ok(Self { machine, calls, signers: choices.iter().map(signer).collect(), choices, unfit, unranked })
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
