//! Advice as records, for JSON and CSV. A rate is in calls a second.

use ciphergauge_analysis::{
    advice::{
        Advice, CallCost, Choice, Contender, LeftOut, MachineCost, MessageAdvice, Prices, Ranking, Sizing, Subject,
        Term, Work,
        handshake::{CERTIFICATES, Exchange, Group, HandshakeCost, Handshakes},
        password::{PasswordAdvice, PasswordChoice},
        signing::{Signer, SigningAdvice},
        stacks::Handshake,
    },
    distinct,
    model::Prediction,
};
use ciphergauge_catalog::PublicKeyScheme;
use ciphergauge_report::{advice_cautions, advice_caveats, advice_reasons, spelling};
use serde_json::{Value, json};

use crate::records::Records;

const MESSAGE_COLUMNS: &str = "algorithm implementation bytes_per_second ns/value ns/low ns/high cycles/value ratio/value \
    ratio/low ratio/high ties_with_best extrapolated cores/value cores_as_run/value reason machine cost_per_hour/value";
const SIGNING_COLUMNS: &str = "algorithm implementation sign_ns/value verify_ns/value ns/value ns/low ns/high cycles/value \
    ratio/value ratio/low ratio/high ties_with_best cores/value cores_as_run/value public_key_bytes signature_bytes \
    security_bits post_quantum reason machine cost_per_hour/value";
const PASSWORD_COLUMNS: &str = "algorithm implementation spelling ns/value ns/low ns/high memory_bytes logins_per_second \
    cores/value cores_as_run/value outcome confirmed meets_minimum reason machine cost_per_hour/value";

type Fields = Vec<(&'static str, Value)>;

pub(crate) fn advice_records(subject: &Subject, advice: &Advice, rate: Option<f64>) -> Records {
    let prices = &advice.prices;
    let ((choices, more), columns) = match &advice.ranking {
        Ranking::Messages(records, handshakes) => {
            let none = || (Vec::new(), vec![("calls", json!([]))]);
            let (choices, mut more) = records.as_deref().map_or_else(none, |records| of_messages(records, prices));
            if subject.has_handshakes() {
                more.push(("handshakes", handshakes.iter().flat_map(|all| of_handshakes(all, rate, prices)).collect()));
            }
            ((choices, more), MESSAGE_COLUMNS)
        }
        Ranking::Signing(ranking) => (of_signing(ranking, rate, prices), SIGNING_COLUMNS),
        Ranking::Password(ranking) => (of_passwords(ranking, rate, prices), PASSWORD_COLUMNS),
    };
    let with_reason = |(choice, reason)| joined([choice, json!({"reason": reason})]);
    let mut fields = vec![
        ("choices", choices.into_iter().zip(advice_reasons(advice, rate)).map(with_reason).collect()),
        ("job", subject.name().into()),
    ];
    fields.extend(more);
    let (work, machines) = advice.machines_by_cost(rate);
    fields.extend([
        ("sizing", advice.sizings.iter().map(of_sizing).collect()),
        ("machines", machines.iter().map(|each| of_machine(each, work)).collect()),
        ("left_out", advice.left_out.iter().map(of_left_out).collect()),
        ("commands", advice.commands.iter().map(|it| json!({"machine": it.machine, "command": it.line})).collect()),
        ("caveats", json!(advice_caveats(advice))),
    ]);
    Records { fields, columns: columns.into(), cautions: advice_cautions(advice, rate) }
}

fn of_sizing(sizing: &Sizing) -> Value {
    let term = |term: &Term| {
        json!({
            "what": term.what,
            "algorithms": distinct(term.steps.iter().map(|step| &step.contender.algorithm)),
            "per_second": term.per_second,
            "ns": term.call().ns,
            "all_threads_ns": term.all_threads.map(|call| call.ns),
            "cores": term.call().cores(term.per_second).0,
            "vcpus": term.all_threads.map(|call| call.cores(term.per_second).0),
        })
    };
    let ((cores, cores_as_run), (vcpus, vcpus_as_run)) = (sizing.cores(), sizing.vcpus().unzip());
    json!({
        "machine": sizing.contender().machine,
        "implementation": sizing.contender().implementation,
        "needed": sizing.needed(),
        "headroom": sizing.headroom,
        "lower_bound": sizing.is_lower_bound,
        "threads": sizing.threads,
        "vcpus": vcpus,
        "vcpus_as_run": vcpus_as_run,
        "cores": cores,
        "cores_as_run": cores_as_run,
        "terms": Value::from_iter(sizing.terms.iter().map(term)),
    })
}

fn of_machine(each: &MachineCost, work: Work) -> Value {
    json!({
        "machine": each.contender.machine,
        "algorithm": each.contender.algorithm,
        "implementation": each.contender.implementation,
        "ns": each.call.ns,
        "cores": each.cores,
        "price_per_core_hour": each.per_core_hour,
        "cost_per_hour": each.per_hour,
        "needed": each.sizing.as_ref().map(Sizing::needed),
        "needed_cost_per_hour": each.needed_per_hour(),
        "cost_per_terabyte": each.per_work.filter(|_| work == Work::Terabyte),
        "cost_per_million": each.per_work.filter(|_| work != Work::Terabyte),
        "ratio": each.margin.map(|margin| margin.ratio),
        "ties_with_best": each.margin.map(|margin| margin.is_tie && !margin.is_undecided()),
    })
}

fn of_left_out(each: &LeftOut) -> Value {
    json!({
        "algorithm": each.algorithm,
        "implementation": each.contender.as_ref().map(|it| &it.implementation),
        "machine": each.contender.as_ref().map(|it| &it.machine),
        "reason": each.reason,
        "speed_over_best": each.speed_over_best,
        "faster": each.is_faster(),
    })
}

fn of_messages(advice: &MessageAdvice, prices: &Prices) -> (Vec<Value>, Fields) {
    let choice = |choice: &Choice| {
        let own = json!({
            "bytes_per_second": 1e9 * advice.workload.mean_bytes() / choice.call.ns.value,
            "extrapolated": choice.call.is_extrapolated,
        });
        joined([
            ranked(&advice.choices[0], choice),
            costs(choice, choice.call, advice.workload.messages_per_second(), prices),
            own,
        ])
    };
    let calls = advice.workload.calls().into_iter();
    let calls = calls.map(|call| json!({"operation": call.operation.name(), "bytes": call.bytes, "share": call.share}));
    (advice.choices.iter().map(choice).collect(), vec![("calls", calls.collect())])
}

fn of_signing(advice: &SigningAdvice, rate: Option<f64>, prices: &Prices) -> (Vec<Value>, Fields) {
    let choice = |(choice, signer): (&Choice, &Signer)| {
        let own = json!({
            "sign_ns": signer.sign_ns,
            "verify_ns": signer.verify_ns,
            "public_key_bytes": signer.scheme.public_key_bytes(),
            "signature_bytes": signer.scheme.signature_bytes(),
            "security_bits": signer.security_bits(),
            "post_quantum": signer.scheme.is_post_quantum(),
        });
        joined([ranked(&advice.choices[0], choice), costs(choice, choice.call, rate, prices), own])
    };
    let calls = advice
        .calls
        .iter()
        .map(|(operation, share)| json!({"operation": operation.name(), "bytes": null, "share": share}));
    (advice.choices.iter().zip(&advice.signers).map(choice).collect(), vec![("calls", calls.collect())])
}

fn of_passwords(advice: &PasswordAdvice, rate: Option<f64>, prices: &Prices) -> (Vec<Value>, Fields) {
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
        joined([own, costs(cost, cost.call, rate, prices)])
    };
    let goal =
        vec![("target_ns", json!(advice.goal.target_ns)), ("most_memory_bytes", json!(advice.goal.memory_bytes))];
    (advice.choices.iter().map(choice).collect(), goal)
}

/// The measured ones, and then the sums for what was not measured.
fn of_handshakes(handshakes: &Handshakes, rate: Option<f64>, prices: &Prices) -> Vec<Value> {
    let part = |part: &CallCost| json!({"algorithm": part.algorithm, "operation": part.operation.name(), "implementation": part.implementation, "ns": part.call.ns});
    let record = |whose: &Contender,
                  group: Group,
                  key: Option<PublicKeyScheme>,
                  call: Prediction,
                  sum: Option<&HandshakeCost>| {
        let signature_bytes = key.and_then(PublicKeyScheme::signature_bytes);
        let own = json!({
            "implementation": whose.implementation,
            "key_exchange": group.name,
            "hybrid": group.is_hybrid,
            "certificate": key.map(|key| key.to_string()),
            "measured": false,
            "crypto_ns": call.ns,
            "resumed_ns": null,
            "handshakes_per_second": 1e9 / call.ns.value,
            "client_share_bytes": group.client_share_bytes(),
            "server_share_bytes": group.server_share_bytes(),
            "signature_bytes": signature_bytes,
            "wire_bytes": group.share_bytes() + signature_bytes.unwrap_or(0),
            "mixes_libraries": sum.is_some_and(|sum| sum.borrowed().next().is_some()),
            "parts": Value::from_iter(sum.iter().flat_map(|sum| &sum.0).map(part)),
        });
        joined([own, costs(whose, call, rate, prices)])
    };
    let mut sums = Vec::new();
    for Exchange { group, alone, signed } in &handshakes.exchanges {
        let signed = CERTIFICATES.into_iter().zip(signed).filter_map(|(key, cost)| Some((Some(key), cost.as_ref()?)));
        sums.extend([(None, alone)].into_iter().chain(signed).map(|(key, cost)| (*group, key, cost)));
    }
    let mut records = Vec::new();
    for Handshake { tls, full, resumed, connection } in &handshakes.measured {
        let (group, key) = (Group::from(tls.group), Some(tls.certificate.scheme()));
        let place =
            sums.iter().position(|it| (it.0, it.1, it.2.implementation()) == (group, key, &full.implementation));
        let own = json!({
            "measured": true,
            "algorithm": full.algorithm,
            "crypto_ns": connection.crypto.map(|cost| cost.ns),
            "resumed_ns": resumed.as_ref().map(|cost| cost.call.ns),
            "mixes_libraries": false,
            "handshake_bytes": connection.client_bytes + connection.server_bytes,
            "memory_bytes": connection.memory_bytes,
            "tickets": connection.tickets,
        });
        records.push(joined([record(full, group, key, full.call, place.map(|place| sums.remove(place).2)), own]));
    }
    records.extend(sums.into_iter().map(|(group, key, sum)| record(&sum.0[0], group, key, sum.total(), Some(sum))));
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

fn costs(Contender { machine, .. }: &Contender, call: Prediction, rate: Option<f64>, prices: &Prices) -> Value {
    let (cores, cores_as_run) = rate.map(|rate| call.cores(rate)).unzip();
    json!({
        "machine": machine,
        "ns": call.ns,
        "cycles": call.cycles,
        "as_run_ns": call.as_run_ns,
        "cores": cores,
        "cores_as_run": cores_as_run,
        "cost_per_hour": prices.of_an_hour(machine, call, rate),
    })
}

/// The fields of all of these objects.
fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = |object| if let Value::Object(fields) = object { Some(fields) } else { None };
    Value::Object(objects.into_iter().filter_map(fields).flatten().collect())
}
