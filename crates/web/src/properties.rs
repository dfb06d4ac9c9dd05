//! Requests: whatever is accepted stays within the page's limits, and names no file or code.

use std::{sync::LazyLock, time::Duration};

use base64::prelude::{BASE64_STANDARD, Engine};
use ciphergauge_measure::{Host, Plan};

use crate::{offer::Offer, submission::task_in, task::Task};

const EXAMPLES: [&str; 10] = [
    r#"{"kind":"run","algorithms":["aes-*-gcm","md5"],"implementations":["ring"],"operations":["digest","encrypt"],"sizes":["64","16K"],"threads":["1","2"],"split":true,"runs":"3","budget":"5s"}"#,
    r#"{"kind":"run","algorithms":["des","ed25519"],"sizes":"16,384","direction":"both","budget":"auto"}"#,
    r#"{"kind":"load","algorithms":["sha256"],"sizes":"16K","users":[1,4],"rates":["5k/s"],"poisson":true,"duration":"1s"}"#,
    r#"{"kind":"advise","use":"tls","rate":["5000/s","10Gbit/s"],"resumed":"30%","headroom":"20%","price":"0.04"}"#,
    r#"{"kind":"advise","use":"vpn","budget":"2m"}"#,
    r#"{"kind":"study","study":"sea","quick":true,"budget":"10"}"#,
    r#"{"kind":"round_trip","algorithm":"sea-96-8-cbc","implementation":"rustcrypto","size":"1M"}"#,
    r#"{"kind":"picture","algorithm":"blowfish-128-ecb"}"#,
    r#"{"kind":"report","files":[@]}"#,
    r#"{"kind":"compare","old":@,"new":@,"match":["a","b"]}"#,
];

pub fn examples() -> Vec<String> {
    let text = BASE64_STANDARD.encode("type 16 bytes 64 bytes\nsha256 8000.00k 16000.00k\n");
    EXAMPLES.map(|request| request.replace('@', &format!(r#"{{"name":"a/b.txt","base64":"{text}"}}"#))).into()
}

/// No worker starts, so every implementation is known and missing.
static OFFER: LazyLock<Offer> = LazyLock::new(|| Offer::find(Plan::default(), &Host::default()).unwrap());

pub fn read(input: &[u8]) -> Result<(), String> {
    let uploads = match task_in(input, &OFFER)?.1 {
        Task::Report(files) => files,
        Task::Compare(files, _) => files.into(),
        Task::Ask(request, _) => return assert_harmless(request.plan().unwrap(), 0),
        Task::RoundTrip(_, message, plan) => return assert_harmless(&plan, message.bytes() as u64),
        Task::Picture(_) => Vec::new(),
    };
    uploads.iter().try_for_each(|upload| {
        assert!(!upload.title().is_empty() && !upload.title().contains(['/', '\\']));
        upload.results().map(drop).map_err(|error| error.to_string())
    })
}

fn assert_harmless(plan: &Plan, message_bytes: u64) -> Result<(), String> {
    assert!(!plan.runs_code() && plan.input.is_none());
    assert!(plan.budget.is_none_or(|budget| budget <= Duration::from_secs(600)));
    let cases = plan.cases().map_err(|error| error.to_string())?;
    assert!(cases.iter().flat_map(|case| case.bytes).chain([message_bytes]).all(|bytes| bytes <= 64 << 20));
    Ok(())
}
