//! A server's handshakes as real stacks make them, and how much of each is cryptography.

use ciphergauge_analysis::advice::{Margin, handshake::Group, stacks::Handshake};
use ciphergauge_catalog::{Tls, TlsGroup};

use super::{doubts::describe_doubts, rough_size, verdict::times};
use crate::{
    Document, Table,
    figures::{count, time, width},
    left, right,
    run_table::share_of_crypto,
};

pub(super) const CAVEAT: &str = "A handshake is the server's part, in memory, from making the connection to freeing it, \
    with one certificate and its tickets. crypto is the sum of its public-key calls, each timed alone, where ciphergauge can call them; the rest is the \
    stack, with its parsing and its key schedule. bytes are those of both sides, and memory is kept by an idle connection.";

pub(super) fn describe(document: &mut Document, handshakes: &[Handshake]) {
    going_hybrid(handshakes).into_iter().for_each(|summary| document.paragraph(summary));
    document.table(Table::of(handshakes.iter().map(|Handshake { tls, full, resumed, connection }| {
        let others = Tls { group: Tls::TLS13.group, certificate: Tls::TLS13.certificate, ..*tls };
        [
            left("stack", &full.implementation),
            left("key exchange", Group::from(tls.group).name),
            left("certificate", tls.certificate.name()),
            left("with", (others != Tls::TLS13).then(|| others.to_string())),
            right("full", time(full.call.ns.value)),
            right("95%", width(full.call.cost())),
            right("crypto", connection.crypto.map(|crypto| share_of_crypto(crypto, full.call.ns, full.call.cycles))),
            right("resumed", resumed.as_ref().map(|cost| time(cost.call.ns.value))),
            right("bytes", count(connection.client_bytes + connection.server_bytes)),
            right("memory", connection.memory_bytes.map(|bytes| rough_size(bytes as f64))),
        ]
    })));
    document.list([CAVEAT.into()]);
    document.cautions(cautions(handshakes));
}

/// In the first stack that has both.
fn going_hybrid(handshakes: &[Handshake]) -> Option<String> {
    let (classical, hybrid) = handshakes.iter().filter(|each| each.tls.group.is_hybrid()).find_map(|hybrid| {
        let wanted = (&hybrid.full.owner, Tls { group: TlsGroup::X25519, ..hybrid.tls });
        Some((handshakes.iter().find(|each| (&each.full.owner, each.tls) == wanted)?, hybrid))
    })?;
    let bytes = |each: &Handshake| each.connection.client_bytes + each.connection.server_bytes;
    Some(format!(
        "In {}, with an {} certificate, post-quantum X25519MLKEM768 takes the server {} the time of X25519, and {} more bytes.",
        hybrid.full.implementation,
        hybrid.tls.certificate.name(),
        times(Margin::between(classical.full.call.cost(), hybrid.full.call.cost())),
        count(bytes(hybrid).saturating_sub(bytes(classical))),
    ))
}

pub(super) fn cautions(handshakes: &[Handshake]) -> Vec<String> {
    let costs = handshakes.iter().flat_map(|each| [&each.full].into_iter().chain(&each.resumed));
    let named = std::collections::BTreeMap::from_iter(
        costs.map(|cost| (format!("{} {}", cost.operation, cost.contender), &cost.doubts)),
    );
    let tickets = crate::grouped(
        handshakes.iter().filter(|each| each.connection.tickets.is_some() && each.tls.version == Tls::TLS13.version),
        |each| each.connection.tickets,
    );
    let stacks =
        |alike: &[&Handshake]| crate::distinct(alike.iter().map(|each| each.full.implementation.as_str())).join(", ");
    let counts =
        Vec::from_iter(tickets.iter().map(|(count, alike)| format!("{} in {}", count.unwrap_or(0), stacks(alike))));
    let unlike =
        (counts.len() > 1).then(|| format!("The stacks issue different numbers of tickets: {}.", counts.join("; ")));
    describe_doubts(named, "every handshake").into_iter().chain(unlike).collect()
}
