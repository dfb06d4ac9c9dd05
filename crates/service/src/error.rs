//! Why a request has no answer.

use ciphergauge_analysis::advice::NoAdvice;
use ciphergauge_catalog::setting::{HEADROOM, IMPL, LIBRARY, MATCH, PRICE, RATE, Setting, WRITES};
use ciphergauge_measure::PlanError;
use ciphergauge_studies::StudyError;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error(transparent)]
    Study(#[from] StudyError),
    #[error(transparent)]
    NoAdvice(#[from] NoAdvice),

    #[error("a hash has no direction; leave out {WRITES}")]
    HashHasNoDirection,
    #[error("{setting} is for {}, and not for {job}; leave it out", jobs.join(", "))]
    NotForThisJob { setting: Setting, job: &'static str, jobs: Vec<&'static str> },
    #[error("{0} has no messages to carry a rate of bytes; write {RATE} as in 5000/s")]
    RateOfBytes(&'static str),
    #[error(
        "{RATE} is given twice for one kind of work; add the two up. Only tls takes two: connections, and bits or bytes"
    )]
    TwoRatesOfOneKind,
    #[error("{setting} changes what a rate needs; add one, as in {RATE} {example}")]
    NeedsRate { setting: Setting, example: &'static str },
    #[error("{HEADROOM} is the share of the CPU that stays idle; give less than 100%")]
    NoRoomToWork,
    #[error("without a file there is only this machine; give one price and no name, as in {PRICE} 0.04")]
    PricesOfOtherMachines,
    #[error("the file has no machine '{name}'; choose from {}", known.join(", "))]
    NoSuchMachine { name: String, known: Vec<String> },
    #[error("the file has no implementation '{0}'; `advise` without {IMPL} lists them")]
    NoSuchImplementation(String),

    #[error("{IMPL} takes exactly two implementations, old and new, as in {IMPL} openssl,rustcrypto; `run` ranks more")]
    NotTwoImplementations,
    #[error("{IMPL} names '{0}' twice; to hold a library against itself, give it two labels with {LIBRARY}")]
    SameImplementationTwice(String),
    /// Each holds what the two sides have.
    #[error("the two files have no case in common; name the two implementations with {MATCH} OLD,NEW\n{0}")]
    NoImplementationInCommon(String),
    #[error(
        "the two files have no case in common; measure the same algorithms, operations and sizes on both sides\n{0}"
    )]
    NoCaseInCommon(String),
    #[error("'{old}' and '{new}' have no case in common; `ciphergauge list` shows what each has{reasons}")]
    NothingOfferedByBoth { old: String, new: String, reasons: String },

    #[error("the results hold no run of '{0}'; `ciphergauge study {0} -o FILE.json` writes some that do")]
    NoRunOfStudy(String),
}
