//! How a command ends.

use std::process::ExitCode;

use ciphergauge_history::HistoryError;
use ciphergauge_measure::ApplyError;
use ciphergauge_platform::exhaustion;
use ciphergauge_results::WriteError;
use ciphergauge_service::Ending;

use super::output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// A wrong answer, a regression, a timing leak, or an implementation that crashed.
    CheckFailed = 1,
    BadUsage = 2,
    /// What a shell reports for a command that Ctrl-C stopped.
    Interrupted = 130,
}

impl Status {
    /// Reports the error. A reader that has seen enough and closed its pipe is not one.
    pub fn of_error(error: &anyhow::Error) -> Self {
        let status = match error.downcast_ref() {
            Some(ApplyError::Write(error)) if error.is_closed_pipe() => return Self::Done,
            Some(ApplyError::Failed(..)) => Self::CheckFailed,
            Some(ApplyError::Cancelled) => Self::Interrupted,
            _ if matches!(error.downcast_ref(), Some(HistoryError::Interrupted)) => Self::Interrupted,
            _ if error.downcast_ref().is_some_and(WriteError::is_closed_pipe) => return Self::Done,
            _ => Self::BadUsage,
        };
        // One with words of its own round it may have been a stream that would block.
        let shortage = error.chain().next().and_then(|cause| exhaustion(cause.downcast_ref()?));
        output::remark(
            "error",
            &format!("{error:#}{}", shortage.map(|remedy| format!("; {remedy}")).unwrap_or_default()),
        );
        status
    }
}

impl From<Ending> for Status {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Done => Self::Done,
            Ending::Failed => Self::CheckFailed,
            Ending::Interrupted => Self::Interrupted,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
