//! How the closures of a `cargo bench` target enter a plan: its program is their worker.

use std::path::Path;

use regex_lite::Regex;

use crate::error::PlanError;

/// Their implementation.
pub const CLOSURES_LABEL: &str = "bench";
/// Follows `worker` on the program's command line.
pub const CLOSURES_WORKER: &str = "closures";

pub fn closures_command(program: &Path) -> Result<String, PlanError> {
    let quoted = program.to_str().and_then(|path| shlex::try_quote(path).ok());
    Ok(format!("{} worker {CLOSURES_WORKER}", quoted.ok_or(PlanError::PathIsNotText)?))
}

/// A filter is part of a name, or a regular expression as in criterion.
pub fn is_wanted_closure(name: &str, filters: &[String]) -> bool {
    let matches = |filter: &String| name.contains(filter) || Regex::new(filter).is_ok_and(|it| it.is_match(name));
    filters.is_empty() || filters.iter().any(matches)
}

#[test]
fn a_filter_is_a_part_of_the_name() {
    let names = ["ntt/256", "ntt/2560", "inverse ntt"];
    for (filter, wanted) in [
        ("ntt/256", "01"),
        ("^ntt", "01"),
        ("ntt$", "2"),
        ("^ntt/256$", "0"),
        ("60|inv", "12"),
        ("^(n|i).*0$", "1"),
        ("x(", ""),
    ] {
        let found = (0..3).filter(|place| is_wanted_closure(names[*place], &[filter.into()]));
        assert_eq!(String::from_iter(found.map(|place| place.to_string())), wanted, "{filter}");
    }
}
