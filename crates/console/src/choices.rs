//! What the user has chosen for a run or a load, and the request that it makes.

use std::path::PathBuf;

use ciphergauge_analysis::distinct;
use ciphergauge_catalog::{Algorithm, Operation, SizeList};
use ciphergauge_measure::{Paths, Plan, Selection};
use ciphergauge_report::figures::counted;
use ciphergauge_service::Request;

use crate::{
    algorithms::Variant,
    entries::Typed,
    load,
    outcome::{About, Question},
};

/// Enough for a line and its interval, from a small record to the largest of TLS.
const USUAL_SIZES: [u64; 5] = [64, 1420, 4 << 10, 8 << 10, 16 << 10];
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Run,
    /// A run that begins with TLS chosen.
    Tls,
    Load,
}

/// An empty list or `None` leaves the choice to the engine.
#[derive(Clone)]
pub struct Choices {
    pub purpose: Purpose,
    pub algorithms: Vec<Algorithm>,
    pub operations: Vec<Operation>,
    pub implementations: Vec<String>,
    pub sizes: SizeList,
    pub file: Option<PathBuf>,
    pub load: Typed,
    /// Holds the sources, and every option that has no field above.
    pub others: Plan,
}

impl Choices {
    pub fn new(purpose: Purpose, base: &Plan) -> Self {
        let bytes = if purpose == Purpose::Run { USUAL_SIZES.into() } else { Vec::new() };
        Self {
            purpose,
            algorithms: Vec::new(),
            operations: Vec::new(),
            implementations: base.implementations().into(),
            sizes: SizeList { bytes, warning: None },
            file: None,
            load: Typed::default(),
            others: base.clone(),
        }
    }

    /// With none, nothing changes.
    pub fn set_algorithms(&mut self, algorithms: Vec<Algorithm>) {
        if !algorithms.is_empty() {
            self.operations.retain(|operation| algorithms.iter().any(|each| each.has_operation(*operation)));
            self.algorithms = distinct(algorithms.into_iter());
        }
    }

    /// A file is timed whole, unless the user has chosen sizes.
    pub fn set_file(&mut self, file: Option<PathBuf>) {
        match file {
            Some(_) if self.sizes.bytes == USUAL_SIZES => self.sizes.bytes.clear(),
            None if self.sizes.bytes.is_empty() && self.purpose == Purpose::Run => {
                self.sizes.bytes = USUAL_SIZES.into()
            }
            _ => {}
        }
        self.file = file;
    }

    /// The key sizes or the modes of the algorithms.
    pub fn parts(&self, part: fn(&Variant) -> &String) -> Vec<String> {
        distinct(self.algorithms.iter().map(|each| part(&each.clone().into()).clone()))
    }

    /// Every member of the algorithms' family, if they are of one.
    pub fn family(&self) -> Option<Vec<Variant>> {
        (self.parts(|each| &each.family).len() == 1).then(|| Variant::relatives(&self.algorithms))
    }

    /// Takes the members of the family that have one of these key sizes and one of these modes.
    pub fn set_parts(&mut self, keys: &[String], modes: &[String]) -> Result<(), String> {
        let family = self.family().unwrap_or_default().into_iter();
        let chosen = family.filter(|each| keys.contains(&each.key) && modes.contains(&each.mode));
        let algorithms = Vec::from_iter(chosen.map(|each| each.algorithm));
        if algorithms.is_empty() {
            return Err("That mode does not come in that key size, so nothing was changed.".into());
        }
        self.set_algorithms(algorithms);
        Ok(())
    }

    pub fn is_tls(&self) -> bool {
        self.algorithms.iter().all(|each| each.tls().is_some())
    }

    pub fn has_messages(&self) -> bool {
        self.algorithms.iter().any(|each| each.class().has_messages() || each.tls().is_some())
    }

    fn plan(&self) -> Plan {
        let selection = Selection {
            algorithms: self.algorithms.iter().map(ToString::to_string).collect(),
            implementations: self.implementations.clone(),
            operations: self.operations.clone(),
            ..self.others.selections[0].clone()
        };
        let selection = selection.with_sizes(self.has_messages().then(|| self.sizes.clone()));
        Plan { input: self.file.clone().filter(|_| self.has_messages()), ..self.others.with_only(&selection) }
    }

    pub fn request(&self) -> Result<(Request, About), String> {
        let (plan, names) = (self.plan(), named(&self.algorithms));
        let command = |name| plan.command_line(&[name], Paths::Whole).unwrap_or_default();
        let (about, request) = if self.purpose == Purpose::Load {
            let command = command("load") + &self.load.flags(&load::ENTRIES);
            (
                About::new(&format!("Load on {names}"), command, Question::Load),
                Request::Load(plan, load::read(&self.load)?),
            )
        } else {
            (About::new(&names, command("run"), Question::Figures), Request::Run(plan))
        };
        request.check().map(|()| (request, about)).map_err(|error| error.to_string())
    }

    /// What the user may not have meant, though it can be run.
    pub fn warning(&self) -> Option<String> {
        let is_idle =
            |each: &&Algorithm| self.operations.iter().all(|operation| each.operation_for(*operation).is_none());
        let idle = Vec::from_iter(self.algorithms.iter().filter(is_idle).cloned());
        let left_out = (!self.operations.is_empty() && !idle.is_empty())
            .then(|| format!("Left out, since no chosen operation applies: {}.", named(&idle)));
        self.plan().warnings().into_iter().chain(left_out).reduce(|all, next| all + " " + &next)
    }
}

pub fn named(algorithms: &[Algorithm]) -> String {
    let first = Vec::from_iter(algorithms.iter().take(MOST_NAMED).map(ToString::to_string)).join(", ");
    match algorithms.len().saturating_sub(MOST_NAMED) {
        0 => first,
        more => format!("{first} and {}", counted(more as u64, "other")),
    }
}

#[cfg(test)]
mod tests {
    use ciphergauge_catalog::select;

    use super::*;

    fn choosing(names: &[&str]) -> Choices {
        let mut choices = Choices::new(Purpose::Run, &Plan::default());
        choices.set_algorithms(select(names).unwrap());
        choices
    }

    #[test]
    fn a_key_size_that_the_mode_lacks_changes_nothing() {
        let (mut choices, keys) = (choosing(&["aes-128-xts"]), ["192 bits".into()]);
        assert!(choices.set_parts(&keys, &["xts".into()]).is_err());
        assert_eq!(named(&choices.algorithms), "aes-128-xts");
        choices.set_parts(&keys, &["xts".into(), "gcm".into()]).unwrap();
        assert_eq!(named(&choices.algorithms), "aes-192-gcm");
    }

    #[test]
    fn an_algorithm_that_the_operations_pass_over_is_named() {
        let mut choices = choosing(&["aes-128-gcm", "ed25519"]);
        assert_eq!(choices.warning(), None);
        choices.operations = vec![Operation::Decrypt];
        assert_eq!(choices.warning().unwrap(), "Left out, since no chosen operation applies: ed25519.");
    }
}
