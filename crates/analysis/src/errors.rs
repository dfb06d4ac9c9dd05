//! Why a value that the user wrote is refused, and why results give no advice.

use ciphergauge_catalog::setting::MACHINE;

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
    #[error("give a percentage from 0% to 100%, with its sign")]
    Share,
    #[error("'{text}' is not a job; choose from {}", known.join(", "))]
    UseCase { text: String, known: Vec<&'static str> },
}

#[derive(Debug, thiserror::Error)]
pub enum NoAdvice {
    #[error("the results are from several machines ({}); choose one with {MACHINE}", .0.join(", "))]
    SeveralMachines(Vec<String>),
    #[error(
        "the results hold nothing that can be recommended for {use_case}{}; it needs {}, on one thread. `ciphergauge advise {use_case}` without a file measures them",
        unfit.iter().take(3).map(|(algorithm, reason)| format!(" ({algorithm}: {reason})")).collect::<String>(),
        needs.join(" or ")
    )]
    NothingFit { use_case: &'static str, needs: &'static [&'static str], unfit: Vec<(String, String)> },
}
