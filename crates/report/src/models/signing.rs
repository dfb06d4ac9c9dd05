//! The ranking of signatures, with their sizes and the best that resists a quantum computer.

use ciphergauge_analysis::advice::signing::SigningAdvice;
use ciphergauge_catalog::setting::SIGNS;

use super::{
    CEILING, CORES, cores_cells,
    doubts::{doubts_of, note, whose_core, width},
    messages::within_libraries,
    verdict::{against_the_best, name, reasons_among, source_of_lead, times},
};
use crate::{
    Document, Table,
    figures::{count, number, time},
    left,
    lists::some_of,
    right,
};

pub(super) const CAVEATS: [&str; 2] = [
    CEILING,
    "The message is short and the keys are already parsed. Hashing a long message, reading a key and checking its certificate come on top.",
];

pub(super) fn describe(document: &mut Document, advice: &SigningAdvice, rate: Option<f64>) {
    document.table(ranking(advice, rate));
    let mix = Vec::from_iter(
        advice.calls.iter().map(|(operation, share)| format!("{}% {operation}", (1e4 * share).round() / 100.0)),
    );
    let legend = [
        Some(format!("Speeds are for {}. mean is for one call of the mix, which {SIGNS} changes: {}.", whose_core(&advice.choices), mix.join(", "))),
        Some("key and sig are the bytes of a public key and of a signature. bits is the security level; PQ marks one that holds against a quantum computer.".into()),
        rate.map(|rate| format!("At {} calls a second: {CORES}", number(rate))),
    ];
    document
        .list(legend.into_iter().flatten().chain(within_libraries(&advice.choices)).chain(CAVEATS.map(String::from)));
    document.cautions(doubts_of(&advice.choices));
}

pub(super) fn reasons(advice: &SigningAdvice) -> Vec<String> {
    let calls = Vec::from_iter(advice.calls.iter().map(|(operation, share)| (format!("{operation}ing"), *share)));
    let mut reasons = reasons_among(&advice.choices, &|faster, slower| source_of_lead(&calls, faster, slower));
    if advice.signers[0].security_bits() < 128 {
        reasons[0] += &format!(" {} has 112 bits of strength, the least now accepted.", advice.choices[0].algorithm);
    }
    reasons[0] += &post_quantum(advice);
    reasons
}

fn post_quantum(advice: &SigningAdvice) -> String {
    let Some(place) = advice.post_quantum().next() else {
        return " No post-quantum signature was measured; ML-DSA is the standard one.".into();
    };
    let (best, choice) = (&advice.choices[0], &advice.choices[place]);
    if place == 0 {
        return format!(" {} also resists a quantum computer.", best.algorithm);
    }
    let rivals = advice.post_quantum().skip(1).map(|other| &advice.choices[other]);
    let tied = Vec::from_iter(rivals.filter(|other| choice.lead_over(other).is_tie).map(name));
    let bytes = |place: usize| count(advice.signers[place].scheme.signature_bytes().unwrap_or(0) as u64);
    format!(
        " The best post-quantum choice is {}{}: {}, with signatures of {} bytes against {}.",
        name(choice),
        if tied.is_empty() { String::new() } else { format!(" (not told apart from {})", some_of(&tied)) },
        match best.lead_over(choice) {
            margin if margin.is_tie => "its time cannot be told from the best".into(),
            margin => format!("it takes {} the time", times(margin)),
        },
        bytes(place),
        bytes(0)
    )
}

fn ranking(advice: &SigningAdvice, rate: Option<f64>) -> Table {
    Table::of(advice.choices.iter().zip(&advice.signers).map(|(choice, signer)| {
        let [cores, as_run] = cores_cells(choice.call, rate);
        let post_quantum = if signer.scheme.is_post_quantum() { " PQ" } else { "" };
        [
            left("algorithm", &choice.algorithm),
            left("implementation", &choice.owner),
            right("sign/s", signer.sign_ns.map(|ns| number(1e9 / ns.value))),
            right("verify/s", signer.verify_ns.map(|ns| number(1e9 / ns.value))),
            right("mean", time(choice.call.ns.value)),
            width(&advice.choices, choice),
            right("cores", cores),
            right("crowded", as_run),
            right("key", count(signer.scheme.public_key_bytes() as u64)),
            right("sig", count(signer.scheme.signature_bytes().unwrap_or(0) as u64)),
            left("bits", format!("{}{post_quantum}", signer.security_bits())),
            left("against the best", against_the_best(&advice.choices, choice)),
            left("note", note(&choice.doubts)),
        ]
    }))
}
