//! The command that shows a failure again.

use std::{collections::BTreeSet, path::PathBuf};

use ciphergauge_catalog::{
    Algorithm,
    setting::{ALGORITHM, FUNCTION, INPUT, LIBRARY, PLAN, SLOW, TRUST_PLAN, WORKER},
};

use super::Checker;
use crate::{
    client::Launch,
    plan::{Paths, Plan, Selection},
    roster::Member,
    trial::Trial,
};

impl Checker {
    /// The end of a reason. It runs `case` for a failure that needs that very case, and otherwise verifies.
    pub(super) fn command(&mut self, case: Option<&Trial>, algorithm: &Algorithm, parties: &[Member]) -> String {
        if algorithm.is_closure() {
            return String::new();
        }
        // Only the user's code can be the reference for an algorithm that the user has defined.
        let is_defined = matches!(algorithm, Algorithm::Own(_));
        let is_peer = |member: &&Member| {
            is_defined
                && self.roster.implementation(**member).is_users()
                && self.roster.sole_algorithm(**member).is_none_or(|sole| sole == *algorithm)
        };
        let members = BTreeSet::from_iter(parties.iter().chain(self.participants.iter().filter(is_peer)).copied());
        let names = Vec::from_iter(members.iter().map(|member| self.roster.name(*member).to_owned()));
        let (mut plan, name, mut paths) = (Plan::using(&names, <_>::default()), algorithm.to_string(), Vec::new());
        let start = match case {
            None if algorithm.is_function() => vec!["run".into(), name],
            None => {
                // How far a library's battery gets depends on the speed of the machine.
                let is_slow = self.is_slow || !parties.iter().all(|member| self.is_own_code(*member));
                Vec::from_iter(
                    ["verify".into(), ALGORITHM.flag(), name].into_iter().chain(is_slow.then(|| SLOW.flag())),
                )
            }
            Some(trial) => {
                let plain = Selection {
                    operations: vec![trial.operation],
                    sizes: Vec::from_iter(trial.operation.is_sized().then_some(trial.bytes)),
                    threads: Vec::from_iter((trial.threads > 1).then_some(trial.threads)),
                    split: trial.split,
                    ..plan.selections[0].clone()
                };
                let mut options = trial.options.iter().map(|(key, value)| (*key, value.as_str()));
                plan.selections[0] = options.try_fold(plain.clone(), Selection::with_call_option).unwrap_or(plain);
                plan.zeros = self.data.input.is_some() && self.data.path.is_none();
                paths.extend(self.data.path.iter().map(|path| (INPUT, path.display().to_string())));
                vec!["run".into(), name]
            }
        };
        for (member, name) in members.iter().zip(&names) {
            match &self.roster.implementation(*member).launch {
                Launch::Library(path) => paths.push((LIBRARY, format!("{name}={}", path.display()))),
                Launch::Function(path, symbol) => paths.push((FUNCTION, format!("{name}={}:{symbol}", path.display()))),
                Launch::Command(line) => paths.push((WORKER, format!("{name}={line}"))),
                _ => {}
            }
        }
        let plan_file = self.roster.plan_file.as_ref().filter(|_| is_defined && !algorithm.is_function());
        paths.extend(plan_file.map(|path| (PLAN, path.display().to_string())));
        let mut line =
            plan.command_line(&Vec::from_iter(start.iter().map(String::as_str)), Paths::Whole).unwrap_or_default();
        line.extend(paths.into_iter().map(|(setting, value)| format!(" {} {}", setting.flag(), for_a_shell(&value))));
        line.extend(plan_file.map(|_| format!(" {}", TRUST_PLAN.flag())));
        format!(". Repeat with: {line}")
    }
}

/// Results must not name the user, so a path starts from the current folder or from `$HOME` where it can.
fn for_a_shell(word: &str) -> String {
    let inside = |folder: Option<PathBuf>| {
        folder.filter(|folder| folder.parent().is_some()).map(|folder| format!("{}/", folder.display()))
    };
    let mut word = word.to_owned();
    if let Some(current) = inside(std::env::current_dir().ok()) {
        word = ["=", " ", "'", "\""]
            .iter()
            .fold(word, |word, before| word.replace(&format!("{before}{current}"), &format!("{before}./")));
        word = word.strip_prefix(&current).map_or(word.clone(), |rest| format!("./{rest}"));
    }
    let quoted = |part: &str| match part.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=".contains(c)) {
        true => part.to_owned(),
        false => shlex::try_quote(part).unwrap_or_default().into_owned(),
    };
    match inside(std::env::home_dir()) {
        Some(home) => Vec::from_iter(word.split(&home).map(quoted)).join("\"$HOME\"/"),
        None => quoted(&word),
    }
}
