//! What a handshake costs a server: as measured, and as the sum of its side of the key exchange and one signature.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_catalog::{
    Algorithm,
    HashFunction::Sha256,
    MlDsaSet, MlKemSet,
    Operation::{self, Agree, Encapsulate, Keygen, Sign},
    PrimeCurve, PublicKeyScheme as Scheme, TlsGroup,
};
use ciphergauge_results::{Estimate, Results};

use super::{
    CallCost, Contender, Doubt, LeftOut,
    costing::{STAND_IN_WIDTH, widened},
    evidence::Evidence,
    stacks::{Handshake, tls_of},
};
use crate::model::Prediction;

const KEM: Scheme = Scheme::MlKem(MlKemSet::MlKem768);
/// Where a library has it, its encapsulation is the server's whole side of X25519MLKEM768.
const HYBRID: Scheme = Scheme::X25519MlKem768;
/// A library with a table for its base point makes a key this many times as fast as it agrees on a secret, at most.
const MOST_KEYGEN_GAIN: f64 = 8.0;

/// Each classical group is followed by its hybrid.
pub const GROUPS: [Group; 4] = [
    Group { name: "X25519", curve: Scheme::X25519, is_hybrid: false },
    Group { name: "X25519MLKEM768", curve: Scheme::X25519, is_hybrid: true },
    Group { name: "secp256r1", curve: Scheme::ECDH_P256, is_hybrid: false },
    Group { name: "SecP256r1MLKEM768", curve: Scheme::ECDH_P256, is_hybrid: true },
];
/// The keys of the usual certificates, the commonest first.
pub const CERTIFICATES: [Scheme; 4] = [
    Scheme::Ecdsa { curve: PrimeCurve::P256, hash: Sha256 },
    Scheme::RsaPss { bits: 2048, hash: Sha256 },
    Scheme::Ed25519,
    Scheme::MlDsa(MlDsaSet::MlDsa44),
];

/// A key exchange, under its name in TLS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub name: &'static str,
    pub curve: Scheme,
    pub is_hybrid: bool,
}

#[derive(Clone, Debug)]
pub struct Handshakes {
    pub machine: String,
    pub measured: Vec<Handshake>,
    /// By implementation, then in the order of [`GROUPS`].
    pub exchanges: Vec<Exchange>,
    /// The calls of which no implementation has a figure.
    pub missing: Vec<(Scheme, Operation)>,
}

/// A group in an implementation that has its curve.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub group: Group,
    pub alone: HandshakeCost,
    /// The whole handshake with each of [`CERTIFICATES`].
    pub signed: [Option<HandshakeCost>; CERTIFICATES.len()],
}

/// The server's calls. The first is the implementation's own.
#[derive(Clone, Debug)]
pub struct HandshakeCost(pub Vec<CallCost>);

impl From<TlsGroup> for Group {
    fn from(group: TlsGroup) -> Self {
        let is_it = |known: &Self| known.name.eq_ignore_ascii_case(group.name());
        GROUPS.into_iter().find(is_it).expect("every group of the catalog is one of them")
    }
}

impl Group {
    pub fn client_share_bytes(self) -> usize {
        self.curve.public_key_bytes() + if self.is_hybrid { KEM.public_key_bytes() } else { 0 }
    }

    pub fn server_share_bytes(self) -> usize {
        self.curve.public_key_bytes() + KEM.ciphertext_bytes().filter(|_| self.is_hybrid).unwrap_or(0)
    }

    pub fn share_bytes(self) -> usize {
        self.client_share_bytes() + self.server_share_bytes()
    }
}

impl HandshakeCost {
    pub fn implementation(&self) -> &str {
        &self.0[0].implementation
    }

    pub fn total(&self) -> Prediction {
        Prediction::sum(&Vec::from_iter(self.0.iter().map(|part| (part.call, 1.0))))
    }

    /// The parts that another implementation supplies.
    pub fn borrowed(&self) -> impl Iterator<Item = &CallCost> {
        self.0.iter().filter(|part| part.implementation != self.implementation())
    }
}

/// Every call that some handshake makes.
pub fn calls() -> Vec<(Scheme, Operation)> {
    let curves = GROUPS.iter().filter(|group| !group.is_hybrid).map(|group| group.curve);
    let exchanges = curves.flat_map(|curve| [(curve, Keygen), (curve, Agree)]);
    exchanges.chain([(KEM, Encapsulate)]).chain(CERTIFICATES.map(|key| (key, Sign))).collect()
}

impl Handshakes {
    /// For each machine that has a handshake, or a figure for any of the calls.
    pub(super) fn new(results: &Results) -> Vec<Self> {
        let evidence = Evidence::of(results, |algorithm| scheme_served_by(algorithm).is_some());
        let all = CallCost::all(&evidence, &[Keygen, Agree, Encapsulate, Sign]);
        let mut by_machine = BTreeMap::<String, (Vec<CallCost>, Vec<Handshake>)>::new();
        all.into_iter().for_each(|cost| by_machine.entry(cost.machine.clone()).or_default().0.push(cost));
        for handshake in Handshake::all(results) {
            by_machine.entry(handshake.full.machine.clone()).or_default().1.push(handshake);
        }
        let of_machine = |(machine, (costs, measured)): (String, (Vec<CallCost>, Vec<Handshake>))| {
            let libraries = BTreeSet::from_iter(costs.iter().map(|each| each.implementation.as_str()));
            let parts = Parts { costs: &costs, libraries: libraries.into_iter().collect() };
            let missing = Vec::from_iter(calls().into_iter().filter(|call| parts.cheapest(*call).is_none()));
            let exchanges = parts.libraries.iter().flat_map(|it| GROUPS.map(|group| parts.exchange(group, it)));
            let exchanges = exchanges.flatten().collect();
            (missing.len() < calls().len() || !measured.is_empty()).then_some(Self {
                machine,
                measured,
                exchanges,
                missing,
            })
        };
        by_machine.into_iter().filter_map(of_machine).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.measured.is_empty() && self.exchanges.is_empty()
    }

    pub fn costs(&self) -> impl Iterator<Item = &HandshakeCost> {
        self.exchanges.iter().flat_map(|each| [&each.alone].into_iter().chain(each.signed.iter().flatten()))
    }
}

/// The scheme of a handshake that an algorithm is, or stands in for.
fn scheme_served_by(algorithm: &str) -> Option<Scheme> {
    calls().into_iter().map(|(scheme, _)| scheme).chain([HYBRID]).find(|scheme| {
        let name = scheme.to_string();
        algorithm == name || Some(algorithm) == name.strip_suffix("-pss")
    })
}

/// The ranking of records leaves out every public-key algorithm. This keeps only those that no handshake uses either.
pub(super) fn explain(handshakes: &[Handshakes], left_out: &mut Vec<LeftOut>) {
    let parts = handshakes.iter().flat_map(Handshakes::costs).flat_map(|cost| &cost.0);
    let used = BTreeSet::from_iter(parts.map(|part| &part.algorithm));
    let measured = Vec::from_iter(handshakes.iter().flat_map(|each| &each.measured));
    let is_measured =
        |name: &str| measured.iter().any(|each| Some(each.tls.version) == tls_of(name).map(|it| it.version));
    left_out.retain(|each| !is_measured(&each.algorithm));
    left_out.retain_mut(|each| {
        let part = scheme_served_by(&each.algorithm);
        if part.is_some() {
            each.reason = "no whole handshake can be made of it and the other figures".into();
        } else if each.algorithm.parse::<Algorithm>().is_ok_and(|algorithm| algorithm.public_key().is_some()) {
            each.reason = "it is no part of the usual handshakes".into();
        }
        part.is_none_or(|scheme| !used.contains(&scheme.to_string()))
    });
}

struct Parts<'a> {
    costs: &'a [CallCost],
    libraries: Vec<&'a str>,
}

impl Parts<'_> {
    fn exchange(&self, group: Group, library: &str) -> Option<Exchange> {
        let whole =
            (group.is_hybrid && group.curve == Scheme::X25519).then(|| self.own((HYBRID, Encapsulate), library));
        let alone = whole.flatten().map(|call| vec![call]).or_else(|| self.in_parts(group, library))?;
        let signed = CERTIFICATES.map(|key| {
            let has_both =
                |other: &&str| self.own((key, Sign), other).and(self.own((group.curve, Agree), other)).is_some();
            // A post-quantum signature is always borrowed; a classical one only if no library has both it and the curve.
            let may_borrow = || key.is_post_quantum() || !self.libraries.iter().any(has_both);
            let signature =
                self.own((key, Sign), library).or_else(|| may_borrow().then(|| self.cheapest((key, Sign)))?);
            Some(HandshakeCost([&alone[..], &[signature?]].concat()))
        });
        Some(Exchange { group, alone: HandshakeCost(alone), signed })
    }

    fn in_parts(&self, group: Group, library: &str) -> Option<Vec<CallCost>> {
        let mut calls = vec![self.own((group.curve, Keygen), library)?, self.own((group.curve, Agree), library)?];
        if group.is_hybrid {
            calls.push(self.own((KEM, Encapsulate), library).or_else(|| self.cheapest((KEM, Encapsulate)))?);
        }
        Some(calls)
    }

    fn cheapest(&self, call: (Scheme, Operation)) -> Option<CallCost> {
        let all = self.libraries.iter().filter_map(|library| self.own(call, library));
        all.min_by(|a, b| a.call.ns.value.total_cmp(&b.call.ns.value))
    }

    /// The library's own cost for the call, or a stand-in: other tools seldom time key generation on these curves, or PSS.
    fn own(&self, (scheme, operation): (Scheme, Operation), library: &str) -> Option<CallCost> {
        let find = |scheme: Scheme, operation| {
            let name = scheme.to_string();
            let is_it = |each: &&CallCost| each.algorithm == name && each.operation == operation;
            self.costs.iter().filter(|each| each.implementation == library).find(is_it).cloned()
        };
        find(scheme, operation).or_else(|| {
            let (other, gain) = match (scheme, operation) {
                (_, Keygen) => (find(scheme, Agree)?, MOST_KEYGEN_GAIN),
                (Scheme::RsaPss { bits, hash }, _) => (find(Scheme::Rsa { bits, hash }, operation)?, 1.0),
                _ => return None,
            };
            let widen = |estimate| {
                let wide = widened(estimate, STAND_IN_WIDTH);
                Estimate { low: wide.low.map(|low| low / gain), ..wide }
            };
            let Prediction { ns, cycles, as_run_ns, .. } = other.call;
            let call =
                Prediction { ns: widen(ns), cycles: cycles.map(widen), as_run_ns: as_run_ns.map(widen), ..other.call };
            let mut doubts = other.doubts.clone();
            doubts.insert(Doubt::StandIn(operation, format!("{} {}", other.algorithm, other.operation)));
            let contender = Contender { algorithm: scheme.to_string(), ..other.contender };
            Some(CallCost { contender, operation, call, doubts })
        })
    }
}
