//! The answer of `advise`, whatever it was asked about. A rate is in calls a second.

use ciphergauge_analysis::advice::Advice;

use super::{handshakes, messages, password, signing, verdict};
use crate::Document;

const NO_RECORDS: &str =
    "The results hold no cipher that can be recommended for the records, so only handshakes are given.";
const NO_HANDSHAKES: &str = "The results hold no public-key figures, so there are no cores for the rate of handshakes. `advise tls` without a file measures them.";

pub fn advice_document(advice: &Advice, rate: Option<f64>) -> Document {
    match advice {
        Advice::Signing(advice) => signing::document(advice, rate),
        Advice::Password(advice) => password::document(advice, rate),
        Advice::Messages(records, handshakes) => {
            let mut document = records.as_deref().map(messages::document).unwrap_or_default();
            if records.is_none() {
                document.heading(messages::heading("tls", handshakes.as_ref().and_then(|each| each.machine.as_ref())));
            }
            document.cautions(missing_half(advice, rate));
            handshakes.iter().for_each(|handshakes| handshakes::describe(&mut document, handshakes, rate));
            document
        }
    }
}

/// One for each choice. The first is the verdict.
pub fn advice_reasons(advice: &Advice) -> Vec<String> {
    match advice {
        Advice::Signing(advice) => signing::reasons(advice),
        Advice::Password(advice) => password::reasons(advice),
        Advice::Messages(records, _) => records.as_deref().map(verdict::reasons).unwrap_or_default(),
    }
}

/// What even the best results leave out.
pub fn advice_caveats(advice: &Advice) -> Vec<&'static str> {
    match advice {
        Advice::Signing(_) => signing::CAVEATS.into(),
        Advice::Password(_) => password::CAVEATS.into(),
        Advice::Messages(records, handshakes) => {
            let of_records = records.as_deref().into_iter().flat_map(messages::caveats);
            of_records.chain(handshakes.iter().flat_map(|_| handshakes::CAVEATS)).collect()
        }
    }
}

/// What the results lacked, and what was done about it.
pub fn advice_cautions(advice: &Advice, rate: Option<f64>) -> Vec<String> {
    match advice {
        Advice::Signing(advice) => signing::cautions(advice),
        Advice::Password(advice) => password::cautions(advice),
        Advice::Messages(records, handshakes) => {
            let of_records = records.as_deref().into_iter().flat_map(messages::cautions);
            of_records
                .chain(missing_half(advice, rate))
                .chain(handshakes.iter().flat_map(handshakes::cautions))
                .collect()
        }
    }
}

fn missing_half(advice: &Advice, rate: Option<f64>) -> Option<String> {
    match advice {
        Advice::Messages(None, _) => Some(NO_RECORDS.into()),
        Advice::Messages(_, None) => rate.map(|_| NO_HANDSHAKES.into()),
        _ => None,
    }
}
