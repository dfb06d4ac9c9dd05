//! Progress on standard error. It is drawn only when told, never from a thread that could cut in on a sample.

use std::{
    io::IsTerminal,
    time::{Duration, Instant},
};

use ciphergauge_measure::{Progress, Stage};
use ciphergauge_report::printable;
use indicatif::{ProgressBar, ProgressStyle};

use super::output;

const STEPS: u64 = 1000;
const REDRAW: Duration = Duration::from_millis(120);
/// Where there is no terminal, such as in a CI log, a line is written this often.
const LOG_LINE: Duration = Duration::from_secs(10);

pub struct Meter {
    bar: Option<ProgressBar>,
    last_shown: Instant,
}

impl Meter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {elapsed:>3}  {wide_msg}")
            .expect("the template is valid");
        Self {
            bar: std::io::stderr().is_terminal().then(|| ProgressBar::new(STEPS).with_style(style)),
            last_shown: Instant::now(),
        }
    }

    /// `done` runs from 0 to 1.
    pub fn show(&mut self, done: f64, message: impl FnOnce() -> String) {
        if self.last_shown.elapsed() < if self.bar.is_some() { REDRAW } else { LOG_LINE } {
            return;
        }
        self.last_shown = Instant::now();
        match &self.bar {
            Some(bar) => {
                bar.set_position((done * STEPS as f64) as u64);
                bar.set_message(printable(&message()));
            }
            None => output::remark("", &format!("{:3.0}% {}", 100.0 * done, message())),
        }
    }

    pub fn show_run(&mut self, progress: Progress<'_>) {
        let doing = match progress.stage {
            Stage::Checking => "checking",
            Stage::Timing => "timing",
            Stage::Waiting => "waiting for a quiet core:",
        };
        self.show(progress.done, || format!("{doing} {} in {}", progress.case.algorithm, progress.case.implementation));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
