//! Plan files: what is read expands to cases within the limits.

use std::collections::HashSet;

use ciphergauge_catalog::MAX_MESSAGE_BYTES;
use ciphergauge_measure::Plan;

use crate::{Reader, examples, in_file};

const EXAMPLES: [&str; 3] = [
    include_str!("../../ciphergauge/tests/cli/fixtures/format-1.toml"),
    include_str!("../../ciphergauge/tests/cli/fixtures/format-1-input.toml"),
    "algorithms = ['sea-96-8-ctr', 'hmac-md5']\noperations = ['seek', 'digest', 'rekey']\nsizes = [0, 16]\n\
     threads = 2\nzeros = true\nworkers.mine = 'true'\nlibraries = { old = 'a.so' }\n",
];

pub const PLANS: Reader = Reader { name: "plans", examples: || examples(&EXAMPLES), read };

fn read(input: &[u8]) -> Result<(), String> {
    let (plan, is_read_untrusted) =
        in_file("plan.toml", input, |path| (Plan::read(path, true), Plan::read(path, false).is_ok()));
    let plan = plan.map_err(|error| error.to_string())?;
    assert_eq!(is_read_untrusted, plan.sources.workers.is_empty() && plan.sources.libraries.is_empty());
    let cases = plan.cases().map_err(|error| error.to_string())?;
    assert!((1..=100_000).contains(&cases.len()) && HashSet::<_>::from_iter(&cases).len() == cases.len());
    for case in &cases {
        assert!(case.bytes <= Some(MAX_MESSAGE_BYTES) && (1..=1024).contains(&case.threads), "{case:?}");
    }
    assert!(plan.runs != Some(0) && plan.budget.is_none_or(|budget| !budget.is_zero()));
    assert!(plan.label.as_ref().is_none_or(|label| !label.trim().is_empty()));
    Ok(())
}
