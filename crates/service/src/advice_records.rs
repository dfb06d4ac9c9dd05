//! Advice as records, for JSON and CSV. A rate is in calls a second.

use ciphergauge_analysis::{
    advice::{
        Advice, CallCost, Choice, MessageAdvice, Subject,
        handshake::{CERTIFICATES, Exchange, HandshakeCost, Handshakes},
        password::{PasswordAdvice, PasswordChoice},
        signing::{Signer, SigningAdvice},
    },
    model::Prediction,
};
use ciphergauge_catalog::PublicKeyScheme;
use ciphergauge_report::{advice_cautions, advice_caveats, advice_reasons, spelling};
use serde_json::{Value, json};

use crate::records::Records;

const MESSAGE_COLUMNS: &str = "algorithm implementation bytes_per_second ns/value ns/low ns/high cycles/value ratio/value \
    ratio/low ratio/high ties_with_best extrapolated cores/value cores_as_run/value reason";
const SIGNING_COLUMNS: &str = "algorithm implementation sign_ns/value verify_ns/value ns/value ns/low ns/high cycles/value \
    ratio/value ratio/low ratio/high ties_with_best cores/value cores_as_run/value public_key_bytes signature_bytes \
    security_bits post_quantum reason";
const PASSWORD_COLUMNS: &str = "algorithm implementation spelling ns/value ns/low ns/high memory_bytes logins_per_second \
    cores/value cores_as_run/value outcome confirmed meets_minimum reason";

type Fields = Vec<(&'static str, Value)>;

pub(crate) fn advice_records(subject: &Subject, advice: &Advice, rate: Option<f64>) -> Records {
    let (choices, more, unfit, columns) = match advice {
        Advice::Messages(advice, handshakes) => {
            let (choices, mut more) =
                advice.as_deref().map_or_else(|| (Vec::new(), vec![("calls", json!([]))]), of_messages);
            if subject.has_handshakes() {
                more.push(("handshakes", handshakes.iter().flat_map(|all| of_handshakes(all, rate)).collect()));
            }
            (choices, more, advice.as_ref().map_or(&[][..], |advice| &advice.unfit), MESSAGE_COLUMNS)
        }
        Advice::Signing(advice) => {
            let (choices, more) = of_signing(advice, rate);
            (choices, more, &advice.unfit[..], SIGNING_COLUMNS)
        }
        Advice::Password(advice) => {
            let (choices, more) = of_passwords(advice, rate);
            (choices, more, &advice.unfit[..], PASSWORD_COLUMNS)
        }
    };
    let with_reason = |(choice, reason)| joined([choice, json!({"reason": reason})]);
    let mut fields = vec![
        ("choices", choices.into_iter().zip(advice_reasons(advice)).map(with_reason).collect()),
        ("job", subject.name().into()),
    ];
    fields.extend(more);
    fields.extend([
        (
            "left_out",
            unfit.iter().map(|(algorithm, reason)| json!({"algorithm": algorithm, "reason": reason})).collect(),
        ),
        ("caveats", json!(advice_caveats(advice))),
    ]);
    Records { fields, columns: columns.into(), cautions: advice_cautions(advice, rate) }
}

fn of_messages(advice: &MessageAdvice) -> (Vec<Value>, Fields) {
    let choice = |choice: &Choice| {
        let own = json!({
            "bytes_per_second": 1e9 * advice.workload.mean_bytes() / choice.call.ns.value,
            "extrapolated": choice.call.is_extrapolated,
        });
        joined([ranked(&advice.choices[0], choice), costs(choice.call, advice.workload.messages_per_second()), own])
    };
    let calls = advice.workload.calls().into_iter();
    let calls = calls.map(|call| json!({"operation": call.operation.name(), "bytes": call.bytes, "share": call.share}));
    (advice.choices.iter().map(choice).collect(), vec![("calls", calls.collect())])
}

fn of_signing(advice: &SigningAdvice, rate: Option<f64>) -> (Vec<Value>, Fields) {
    let choice = |(choice, signer): (&Choice, &Signer)| {
        let own = json!({
            "sign_ns": signer.sign_ns,
            "verify_ns": signer.verify_ns,
            "public_key_bytes": signer.scheme.public_key_bytes(),
            "signature_bytes": signer.scheme.signature_bytes(),
            "security_bits": signer.security_bits(),
            "post_quantum": signer.scheme.is_post_quantum(),
        });
        joined([ranked(&advice.choices[0], choice), costs(choice.call, rate), own])
    };
    let calls = advice
        .calls
        .iter()
        .map(|(operation, share)| json!({"operation": operation.name(), "bytes": null, "share": share}));
    (advice.choices.iter().zip(&advice.signers).map(choice).collect(), vec![("calls", calls.collect())])
}

fn of_passwords(advice: &PasswordAdvice, rate: Option<f64>) -> (Vec<Value>, Fields) {
    let choice = |setting: &PasswordChoice| {
        let PasswordChoice { kdf, cost, outcome, .. } = setting;
        let own = json!({
            "algorithm": kdf.to_string(),
            "implementation": cost.implementation,
            "parameters": Value::from_iter(kdf.parameters()),
            "spelling": spelling(setting),
            "memory_bytes": kdf.memory_bytes(),
            "logins_per_second": 1e9 / cost.call.ns.value,
            "outcome": outcome.name(),
            "confirmed": advice.confirms(setting),
            "meets_minimum": kdf.meets_published_minimum(),
        });
        joined([own, costs(cost.call, rate)])
    };
    let goal =
        vec![("target_ns", json!(advice.goal.target_ns)), ("most_memory_bytes", json!(advice.goal.memory_bytes))];
    (advice.choices.iter().map(choice).collect(), goal)
}

fn of_handshakes(handshakes: &Handshakes, rate: Option<f64>) -> Vec<Value> {
    let part = |part: &CallCost| json!({"algorithm": part.algorithm, "operation": part.operation.name(), "implementation": part.implementation, "ns": part.call.ns});
    let record = |Exchange { group, .. }: &Exchange, key: Option<PublicKeyScheme>, cost: &HandshakeCost| {
        let signature_bytes = key.and_then(PublicKeyScheme::signature_bytes);
        let own = json!({
            "implementation": cost.implementation(),
            "key_exchange": group.name,
            "hybrid": group.is_hybrid,
            "certificate": key.map(|key| key.to_string()),
            "handshakes_per_second": 1e9 / cost.total().ns.value,
            "client_share_bytes": group.client_share_bytes(),
            "server_share_bytes": group.server_share_bytes(),
            "signature_bytes": signature_bytes,
            "wire_bytes": group.share_bytes() + signature_bytes.unwrap_or(0),
            "mixes_libraries": cost.borrowed().next().is_some(),
            "parts": Value::from_iter(cost.0.iter().map(part)),
        });
        joined([own, costs(cost.total(), rate)])
    };
    let mut records = Vec::new();
    for exchange in &handshakes.exchanges {
        records.push(record(exchange, None, &exchange.alone));
        let signed = CERTIFICATES.into_iter().zip(&exchange.signed);
        records.extend(signed.filter_map(|(key, cost)| Some(record(exchange, Some(key), cost.as_ref()?))));
    }
    records
}

fn ranked(best: &Choice, choice: &Choice) -> Value {
    let margin = best.lead_over(choice);
    json!({
        "algorithm": choice.algorithm,
        "implementation": choice.implementation,
        "ns": choice.call.ns,
        "cycles": choice.call.cycles,
        "ratio": margin.ratio,
        "ties_with_best": margin.is_tie && !margin.is_undecided(),
        "undecided": margin.is_undecided(),
    })
}

fn costs(call: Prediction, rate: Option<f64>) -> Value {
    let (cores, cores_as_run) = rate.map(|rate| call.cores(rate)).unzip();
    json!({"ns": call.ns, "cycles": call.cycles, "as_run_ns": call.as_run_ns, "cores": cores, "cores_as_run": cores_as_run})
}

/// The fields of all of these objects.
fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = |object| if let Value::Object(fields) = object { Some(fields) } else { None };
    Value::Object(objects.into_iter().filter_map(fields).flatten().collect())
}
