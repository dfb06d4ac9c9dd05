//! A server's handshakes as real TLS stacks make them.

use std::collections::{BTreeMap, HashMap};

use ciphergauge_catalog::{
    Algorithm,
    Operation::{Accept, AcceptResumed},
    Tls, TlsGroup, TlsKey,
};
use ciphergauge_results::{Connection, Results};

use super::{CallCost, evidence::Evidence};

#[derive(Clone, Debug)]
pub struct Handshake {
    pub tls: Tls,
    pub full: CallCost,
    /// A resumption involves no certificate, so one with another stands in.
    pub resumed: Option<CallCost>,
    /// Of the full one.
    pub connection: Connection,
}

pub(super) fn tls_of(algorithm: &str) -> Option<Tls> {
    algorithm.parse::<Algorithm>().ok()?.tls()
}

/// Those that advice measures, each with whether it is also resumed.
pub fn usual() -> Vec<(Tls, bool)> {
    let keys = |group| match group {
        TlsGroup::Secp256r1 => &[TlsKey::EcdsaP256][..],
        TlsGroup::X25519 => &[TlsKey::EcdsaP256, TlsKey::Rsa2048, TlsKey::Ed25519],
        TlsGroup::X25519MlKem768 => &[TlsKey::EcdsaP256, TlsKey::Rsa2048, TlsKey::MlDsa44],
    };
    let of_group = |group| keys(group).iter().map(move |key| Tls { group, certificate: *key, ..Tls::TLS13 });
    TlsGroup::ALL.into_iter().flat_map(of_group).map(|tls| (tls, tls.certificate == TlsKey::EcdsaP256)).collect()
}

impl Handshake {
    /// By machine and stack, with one for each group and certificate: the most usual in all else.
    pub(super) fn all(results: &Results) -> Vec<Self> {
        let evidence = Evidence::of(results, |algorithm| tls_of(algorithm).is_some());
        let full =
            results.measurements.iter().filter(|each| each.case.operation == Accept.name() && each.case.threads == 1);
        let connections = HashMap::<_, _>::from_iter(full.map(|each| {
            ((&each.case.machine, &each.case.implementation, &each.case.algorithm), each.connection.unwrap_or_default())
        }));
        let costs = CallCost::all(&evidence, &[Accept, AcceptResumed]).into_iter();
        let mut costs = Vec::from_iter(costs.filter_map(|cost| Some((tls_of(&cost.algorithm)?, cost))));
        costs.sort_by_key(|(tls, _)| *tls);
        let (full, resumed): (Vec<_>, Vec<_>) = costs.into_iter().partition(|(_, cost)| cost.operation == Accept);
        let resumed = BTreeMap::from_iter(crate::grouped(resumed.iter(), |&(_, cost)| &cost.owner));
        let mut all = BTreeMap::new();
        for (tls, full) in full {
            let own = resumed.get(&full.owner).into_iter().flatten();
            let alike = own.filter(|(other, _)| Tls { certificate: tls.certificate, ..*other } == tls);
            let resumed = alike.min_by_key(|(other, _)| *other != tls).map(|(_, cost)| cost.clone());
            let connection = connections.get(&(&full.machine, &full.implementation, &full.algorithm)).copied();
            let (key, connection) = (
                (full.machine.clone(), full.implementation.clone(), tls.group, tls.certificate),
                connection.unwrap_or_default(),
            );
            all.entry(key).or_insert(Self { tls, full, resumed, connection });
        }
        all.into_values().collect()
    }
}
