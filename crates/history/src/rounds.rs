//! Times built revisions side by side, and finds out which is at fault when that fails.

use std::collections::BTreeSet;

use ciphergauge_analysis::history::{Laboratory, Revision, Round, short};
use ciphergauge_measure::{Comparison, Host, Plan, PlanError};
use ciphergauge_results::{Case, Library, Measurement, Results, Run, Unmeasured};

use crate::{
    Event,
    builds::{Build, Builds},
    error::HistoryError,
    journal::Journal,
    products::{Products, label_in},
};

pub(crate) struct Rounds<'a> {
    revisions: &'a [Revision],
    products: Products<'a>,
    builds: Builds<'a>,
    journal: Journal,
    host: &'a Host,
    listen: &'a mut dyn FnMut(Event<'_>),
    /// Those that have passed their checks. Where only other revisions can check an output, the oldest is right.
    sound: BTreeSet<usize>,
}

/// The results of several revisions, or why there are none.
type Attempt = Result<Results, String>;

impl<'a> Rounds<'a> {
    pub fn new(
        revisions: &'a [Revision],
        products: Products<'a>,
        builds: Builds<'a>,
        journal: Journal,
        host: &'a Host,
        listen: &'a mut dyn FnMut(Event<'_>),
    ) -> Self {
        Self { revisions, products, builds, journal, host, listen, sound: BTreeSet::new() }
    }

    /// For a search that will not be resumed.
    pub fn close(self) {
        self.journal.discard();
    }

    fn name(&self, member: usize) -> &'a str {
        short(&self.revisions[member].name)
    }

    fn build(&mut self, member: usize) -> Result<Result<Build, String>, HistoryError> {
        let revision = &self.revisions[member];
        match self.host.is_cancelled() {
            true => Err(HistoryError::Interrupted),
            false => self.builds.of(&revision.name, || (self.listen)(Event::Building(revision))),
        }
    }

    fn run(&mut self, members: &[usize], adjust: impl FnOnce(Plan) -> Plan) -> Result<Attempt, HistoryError> {
        let mut builds = Vec::new();
        for &member in members {
            match self.build(member)? {
                Ok(build) => builds.push((self.name(member), build)),
                Err(reason) => return Ok(Err(reason)),
            }
        }
        let results = self.products.plan(&builds).and_then(|plan| {
            Ok(ciphergauge_measure::run(&adjust(plan), self.host, &mut |it| (self.listen)(Event::Progress(it)))?)
        });
        match results {
            _ if self.host.is_cancelled() => Err(HistoryError::Interrupted),
            Ok(results) => Ok(Ok(results)),
            Err(HistoryError::Plan(
                error @ (PlanError::MissingImplementation { .. }
                | PlanError::NothingMeasured(_)
                | PlanError::NoClosure(_)),
            )) => Ok(Err(error.to_string())),
            Err(error) => Err(error),
        }
    }

    /// What one revision has of a round's results, under the user's own labels.
    fn part_of(&self, results: &Results, member: usize) -> Results {
        let label =
            |name: &str| self.products.labels.iter().find(|it| label_in(self.name(member), it) == name).cloned();
        let case = |case: &Case| Some(Case { implementation: label(&case.implementation)?, ..case.clone() });
        let unmeasured = |all: &[Unmeasured]| {
            all.iter().filter_map(|it| Some(Unmeasured { case: case(&it.case)?, ..it.clone() })).collect()
        };
        let library = |it: &Library| Some(Library { implementation: label(&it.implementation)?, ..it.clone() });
        let run = |run: &Run| Run {
            libraries: run.libraries.iter().filter_map(library).collect(),
            command: None,
            baselines: Vec::new(),
            ..run.clone()
        };
        let measurement =
            |it: &Measurement| Some(Measurement { case: case(&it.case)?, coefficient_null: None, ..it.clone() });
        Results {
            machines: results.machines.clone(),
            runs: results.runs.iter().map(run).collect(),
            measurements: results.measurements.iter().filter_map(measurement).collect(),
            failures: unmeasured(&results.failures),
            skipped: unmeasured(&results.skipped),
            ..Results::default()
        }
    }

    fn fault_of(&self, attempt: &Attempt, member: usize) -> Option<String> {
        let part = match attempt {
            Ok(results) => self.part_of(results, member),
            Err(reason) => return Some(reason.clone()),
        };
        // Its folder is in the cache, so the command that a reason ends with is of no use.
        let reason = |it: &Unmeasured| {
            let reason = it.reason.split(". Repeat with: ").next().unwrap_or_default();
            format!("{} in {}: {reason}", it.case.algorithm, it.case.implementation)
        };
        let is_empty = part.measurements.is_empty();
        let first = part.failures.first().or(part.skipped.first().filter(|_| is_empty));
        first.map(reason).or_else(|| is_empty.then(|| "nothing of it could be measured".into()))
    }

    /// Two functions that disagree both lose their figures, so each new revision is checked alone, then beside a sound one.
    fn culprits(&mut self, members: &[usize]) -> Result<Vec<(usize, String)>, HistoryError> {
        let (mut culprits, briefly) = (Vec::new(), |plan| Plan { runs: Some(1), budget: None, ..plan });
        for member in Vec::from_iter(members.iter().copied().filter(|member| !self.sound.contains(member))) {
            let alone = self.run(&[member], briefly)?;
            let mut fault = self.fault_of(&alone, member);
            if let Some(&reference) = self.sound.first().filter(|_| fault.is_none()) {
                let beside = self.run(&[reference, member], briefly)?;
                let is_dispute = beside.is_ok() && self.fault_of(&beside, reference).is_some();
                fault = self.fault_of(&beside, member).map(|reason| match reason.split_once(": ") {
                    Some((case, _)) if is_dispute => {
                        format!("{case}: wrong answer: its output differs from that of {}", self.name(reference))
                    }
                    _ => reason,
                });
            }
            match fault {
                Some(reason) => culprits.push((member, reason)),
                None => _ = self.sound.insert(member),
            }
        }
        Ok(culprits)
    }
}

impl Laboratory for Rounds<'_> {
    type Error = HistoryError;

    fn time(&mut self, members: &[usize], limit: Option<f64>) -> Result<Round, HistoryError> {
        let revisions = Vec::from_iter(members.iter().map(|member| &self.revisions[*member]));
        let commits = Vec::from_iter(revisions.iter().map(|revision| revision.name.as_str()));
        let (recalled, mut unbuilt) = (self.journal.recall(&commits, limit), Vec::new());
        for &member in members.iter().filter(|_| recalled.is_none()) {
            unbuilt.extend(self.build(member)?.err().map(|reason| (member, reason)));
        }
        if !unbuilt.is_empty() {
            return Ok(Round::Unsound(unbuilt));
        }
        (self.listen)(Event::Round { members: revisions, is_recalled: recalled.is_some() });
        let attempt = match recalled {
            Some(results) => Ok(results),
            None => self.run(members, |plan| Plan { comparison: Some(Comparison { limit }), ..plan })?,
        };
        let faults =
            Vec::from_iter(members.iter().filter_map(|member| Some((*member, self.fault_of(&attempt, *member)?))));
        if let Some(results) = attempt.ok().filter(|_| faults.is_empty()) {
            self.journal.keep(&commits, limit, &results);
            self.sound.extend(members);
            return Ok(Round::Timed(members.iter().map(|member| self.part_of(&results, *member)).collect()));
        }
        // A fault that does not come again stays with those that showed it.
        let culprits = Some(self.culprits(members)?).filter(|found| !found.is_empty()).unwrap_or(faults);
        self.sound.retain(|member| culprits.iter().all(|(culprit, _)| culprit != member));
        Ok(Round::Unsound(culprits))
    }
}
