//! The primitives of each TLS handshake, classical beside hybrid, in time, cores and bytes.

use std::collections::{BTreeMap, BTreeSet};

use ciphergauge_analysis::advice::{
    CallCost, Doubt, Margin,
    handshake::{CERTIFICATES, Exchange, GROUPS, HandshakeCost, Handshakes},
};

use super::{cores_cells, doubts::describe_doubts, stacks, verdict::times};
use crate::{
    Align::{Left, Right},
    Cell, Document, Table, Tone,
    figures::{count, number, time, width},
};

pub(super) const CAVEATS: [&str; 2] = [
    "These handshakes are sums of primitives, and so a lower bound. Each is a new key, one agreement, one ML-KEM-768 encapsulation if it is hybrid, and one signature. Parsing and checking the client's key share (for ML-KEM, expanding it too), the key schedule, the TLS stack and client certificates come on top. A resumed session needs no signature.",
    "The bytes are the key shares and the one signature. The certificate chain, with its own keys and signatures, and the rest of the messages come on top.",
];

pub(super) fn describe(document: &mut Document, handshakes: &Handshakes, rate: Option<f64>, on: &str) {
    document.heading(format!("Handshakes{on}"));
    if !handshakes.measured.is_empty() {
        return stacks::describe(document, &handshakes.measured);
    }
    if !handshakes.exchanges.is_empty() {
        summary(handshakes, rate).into_iter().for_each(|summary| document.paragraph(summary));
        document.paragraph(
            "The server's time on one quiet core, for the key exchange alone and with each certificate's signature:",
        );
        document.table(matrix(handshakes, &|cost| {
            let call = cost.total();
            format!("{} {}", time(call.ns.value), width(call.cost()).unwrap_or_default())
        }));
        if let Some(rate) = rate {
            document.paragraph(format!("The quiet cores that {} handshakes a second keep busy. In brackets, beside the other work that this machine had:", number(rate)));
            document.table(matrix(handshakes, &|cost| match cores_cells(cost.total(), Some(rate)) {
                [quiet, as_run] if as_run.is_empty() => quiet,
                [quiet, as_run] => format!("{quiet} ({as_run})"),
            }));
        }
    }
    document.cautions(cautions(handshakes));
}

/// What holds on every machine.
pub(super) fn describe_bytes(document: &mut Document) {
    document.paragraph("Bytes on the wire, for the key shares and with each certificate's signature:");
    document.table(bytes());
    document.list(CAVEATS.map(String::from));
}

/// What going hybrid costs, in the fastest library that has both of its own.
fn summary(handshakes: &Handshakes, rate: Option<f64>) -> Option<String> {
    let pairs = handshakes.exchanges.windows(2).filter(|pair| pair[1].group.is_hybrid);
    let with_keys = pairs.flat_map(|pair| {
        (0..CERTIFICATES.len())
            .filter_map(move |key| Some((key, pair, pair[0].signed[key].as_ref()?, pair[1].signed[key].as_ref()?)))
    });
    let (key, pair, classical, hybrid) = with_keys.min_by_key(|(key, pair, _, hybrid)| {
        (hybrid.borrowed().count(), *key, pair[0].group != GROUPS[0], hybrid.total().ns.value as u64)
    })?;
    let (before, after) = (classical.total(), hybrid.total());
    let cores = rate.map(|rate| {
        let [before, after] = [before, after].map(|call| number(call.cores(rate).0.value));
        format!(" {} handshakes a second need at least {before} and {after} quiet cores.", number(rate))
    });
    Some(format!(
        "In {}{}, with an {} certificate, a handshake takes the server at least {} with {} and {} with post-quantum {}: {} the time, and {} more bytes.{}",
        hybrid.implementation(),
        if hybrid.borrowed().next().is_some() { " (with parts from another library)" } else { "" },
        CERTIFICATES[key],
        time(before.ns.value),
        pair[0].group.name,
        time(after.ns.value),
        pair[1].group.name,
        times(Margin::between(before.ns, after.ns)),
        count((pair[1].group.share_bytes() - pair[0].group.share_bytes()) as u64),
        cores.unwrap_or_default()
    ))
}

fn matrix(handshakes: &Handshakes, describe: &dyn Fn(&HandshakeCost) -> String) -> Table {
    let mut table = with_certificates(&[("implementation", Left), ("key exchange", Left), ("alone", Right)]);
    let cell = |cost: &HandshakeCost| match cost.borrowed().next() {
        Some(_) => Cell::toned(format!("*{}", describe(cost)), Tone::Doubtful),
        None => describe(cost).into(),
    };
    for Exchange { group, alone, signed } in &handshakes.exchanges {
        let first = [alone.implementation().into(), group.name.into(), cell(alone)];
        table.row(first.into_iter().chain(signed.iter().map(|cost| cost.as_ref().map(cell).unwrap_or_default())));
    }
    table.without_empty_columns()
}

fn bytes() -> Table {
    let mut table = with_certificates(&[("key exchange", Left), ("from client", Right), ("from server", Right)]);
    for group in GROUPS {
        let totals = CERTIFICATES.map(|key| group.share_bytes() + key.signature_bytes().unwrap_or(0));
        let bytes = [group.client_share_bytes(), group.server_share_bytes()].into_iter().chain(totals);
        table.row([group.name.to_owned()].into_iter().chain(bytes.map(|bytes| count(bytes as u64))));
    }
    table
}

fn with_certificates(first: &[(&str, crate::Align)]) -> Table {
    let mut table = Table::new(first.iter().copied());
    table.columns.extend(CERTIFICATES.map(|key| (key.to_string(), Right)));
    table
}

pub(super) fn cautions(handshakes: &Handshakes) -> Vec<String> {
    if !handshakes.measured.is_empty() {
        return stacks::cautions(&handshakes.measured);
    }
    let name = |part: &CallCost| format!("{} {} in {}", part.algorithm, part.operation, part.owner);
    let borrowed = Vec::from_iter(BTreeSet::from_iter(handshakes.costs().flat_map(HandshakeCost::borrowed).map(name)));
    let missing = Vec::from_iter(handshakes.missing.iter().map(|(scheme, operation)| format!("{scheme} {operation}")));
    let gaps = [
        (!borrowed.is_empty()).then(|| {
            format!("A handshake marked * mixes libraries, since its own lacks a part. The fastest other one supplies it: {}.", borrowed.join("; "))
        }),
        (!missing.is_empty())
            .then(|| format!("There is no figure for {}, so the handshakes that need one are missing.", missing.join(", "))),
    ];
    let parts: BTreeMap<String, &BTreeSet<Doubt>> =
        handshakes.costs().flat_map(|cost| &cost.0).map(|part| (name(part), &part.doubts)).collect();
    gaps.into_iter().flatten().chain(describe_doubts(parts, "every part of the handshakes")).collect()
}
