//! The flags that make a command fail on a slowdown.

use ciphergauge_analysis::comparison::{Gate, Outcome, Ruling};
use ciphergauge_report::describe_ruling;

use super::output::remark;

#[derive(clap::Args)]
pub struct GateFlags {
    /// Exit with 1 if a case's whole interval is more than this much slower, such as 3%
    #[arg(long, value_name = "PERCENT", value_parser = Gate::parse_limit, allow_hyphen_values = true)]
    fail_if_slower: Option<f64>,

    /// Exit with 1 when the outcome is inconclusive too; alone, it implies --fail-if-slower 1%
    #[arg(long)]
    strict: bool,
}

impl GateFlags {
    pub fn gate(&self) -> Option<Gate> {
        Gate::of(self.fail_if_slower, self.strict)
    }
}

/// Repeats on standard error an outcome other than a pass.
pub fn remark_on(ruling: Option<Ruling>) {
    if let Some(ruling) = ruling.filter(|ruling| ruling.outcome != Outcome::Passed) {
        let remedy = match ruling.outcome {
            Outcome::Inconclusive if ruling.passed => " A longer --budget may decide it. With --strict, this fails.",
            Outcome::Inconclusive => " That fails under --strict. A longer --budget may decide it.",
            _ => "",
        };
        remark(if ruling.passed { "warning" } else { "" }, &(describe_ruling(ruling) + remedy));
    }
}
