//! Why a value that the user wrote is refused, and why results give no advice.

use ciphergauge_catalog::setting::PRICE;
use ciphergauge_results::wording::list;

use crate::grouped;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadValue {
    #[error("'{0}' is not a rate above zero; write it as in 10Gbit/s, 500MB/s, 2GiB/s or 50000/s")]
    Rate(String),
    #[error("'{0}' could mean bits or bytes; write bit/s or B/s, as in 10Gbit/s or 10GB/s")]
    BitsOrBytes(String),
    #[error("'{0}' is not a number of calls a second, above zero; write it as in 5000/s")]
    Calls(String),
    #[error("'{0}' is not a memory of 8 KiB or more; write it with its unit, as in 64M")]
    Memory(String),
    #[error("'{0}' is not a price above zero; write it without a currency, as in 0.04 or MACHINE=0.04")]
    Price(String),
    #[error("give a percentage from 0% to 100%, with its sign")]
    Share,
    #[error("'{text}' is not a job; choose from {}", known.join(", "))]
    UseCase { text: String, known: Vec<&'static str> },
}

#[derive(Debug, thiserror::Error)]
pub enum NoAdvice {
    /// `unfit` are what the results do hold, each with its reason. `commands` would measure what is needed.
    #[error("the results hold nothing that can be recommended for {use_case}; it needs {}{}{}", needs.join(" or "), reasons(unfit), remedy(commands))]
    NothingFit {
        use_case: &'static str,
        needs: &'static [&'static str],
        unfit: Vec<(String, String)>,
        commands: Vec<String>,
    },
    #[error("{PRICE} names '{name}', which is not one machine of the results; choose from {}", list(known, known.len()))]
    NoSuchMachine { name: String, known: Vec<String> },
    #[error("{PRICE} is given twice for {}; keep one", .0.as_deref().unwrap_or("every machine"))]
    TwoPrices(Option<String>),
}

fn reasons(unfit: &[(String, String)]) -> String {
    const MOST_REASONS: usize = 20;
    let by_reason = grouped(unfit.iter(), |&(_, reason)| reason);
    let line = |(reason, alike): &(_, Vec<&(String, String)>)| {
        format!("\n  {}: {reason}", list(alike.iter().map(|(name, _)| name), alike.len()))
    };
    let more = (by_reason.len() > MOST_REASONS).then(|| format!("\n  and {} more", by_reason.len() - MOST_REASONS));
    by_reason.iter().take(MOST_REASONS).map(line).chain(more).collect()
}

fn remedy(commands: &[String]) -> String {
    let opening = "\nTo get those figures, run this on the machine that the results came from:";
    commands
        .first()
        .map(|_| opening.into())
        .into_iter()
        .chain(commands.iter().map(|line| format!("\n  {line}")))
        .collect()
}
