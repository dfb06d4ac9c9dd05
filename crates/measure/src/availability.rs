//! What can be measured here, and why not the rest.

use ciphergauge_catalog::{Algorithm, Standing};
use serde::Serialize;

use crate::{
    check::Checker, client::Host, engine::without_home, error::PlanError, plan::Sources, roster::Roster, trial::Data,
};

#[derive(Clone, Debug, Serialize)]
pub struct Availability {
    pub algorithm: String,
    pub implementation: String,
    pub available: bool,
    pub reason: Option<String>,
    /// Whether the reason holds for the whole implementation, rather than for this algorithm.
    pub implementation_missing: bool,
    /// Whether the reason is a fault, such as a crash, rather than an absence.
    pub failed: bool,
    pub standing: Standing,
    pub standing_reason: &'static str,
}

/// One entry for each algorithm and implementation, in that order.
pub fn availability(
    algorithms: &[Algorithm],
    implementations: &[String],
    sources: &Sources,
    host: &Host,
) -> Result<Vec<Availability>, PlanError> {
    let roster = Roster::new(host, sources)?;
    let members = roster.named(implementations)?;
    let mut checker = Checker::new(roster, Data::default(), Vec::new());
    let mut entries = Vec::new();
    for algorithm in algorithms {
        let (standing, standing_reason) = algorithm.standing_and_reason();
        for &member in &members {
            let trouble = checker.offers(member, algorithm).err();
            let reason = trouble.as_ref().map(|trouble| without_home(&trouble.to_string()));
            entries.push(Availability {
                algorithm: algorithm.to_string(),
                implementation: checker.roster.name(member).into(),
                available: reason.is_none(),
                reason,
                implementation_missing: checker.roster.greeting(member).is_err(),
                failed: trouble.is_some_and(|trouble| trouble.is_failure()),
                standing,
                standing_reason,
            });
        }
    }
    Ok(entries)
}
