//! What a build makes, as the user named it, and the plan that times it in several revisions at once.

use std::{
    path::{Component, Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use ciphergauge_catalog::{Algorithm, OwnAlgorithm};
use ciphergauge_measure::{CLOSURES_LABEL, Function, Plan, Sources, closures_command, is_wanted_closure};

use crate::{Search, builds::Build, error::HistoryError, repository::Repository};

/// Enough for twenty processes and a soak, and for a verdict on a core that is never quiet.
const BUDGET_PER_CASE: Duration = Duration::from_secs(1);
const LEAST_BUDGET: Duration = Duration::from_secs(4);

pub(crate) struct Products<'a> {
    search: &'a Search,
    repository: &'a Repository,
    /// As the user gave them.
    pub labels: Vec<String>,
}

/// A product's label in one revision. It keeps its stem, which may name its algorithm.
pub(crate) fn label_in(revision: &str, label: &str) -> String {
    format!("{label}/{revision}")
}

impl<'a> Products<'a> {
    /// Finds the mistakes that show without a build.
    pub fn of(search: &'a Search, repository: &'a Repository) -> Result<Self, HistoryError> {
        let (plan, Sources { libraries, workers, functions, .. }) = (&search.plan, &search.plan.sources);
        let own = libraries.keys().chain(workers.keys()).chain(functions.iter().map(|it| &it.implementation));
        let mut labels = match (&search.bench, plan.runs_code()) {
            (None, false) => return Err(HistoryError::NoProduct),
            (Some(_), true) => return Err(HistoryError::BenchAndOthers),
            (Some(_), false) => vec![CLOSURES_LABEL.into()],
            (None, true) => plan.cases().map(|_| Vec::from_iter(own.cloned()))?,
        };
        if let Some(name) = plan.implementations().iter().find(|name| !labels.contains(name)) {
            return Err(HistoryError::ForeignImplementation(name.clone()));
        }
        labels.retain(|label| plan.implementations().is_empty() || plan.implementations().contains(label));
        if plan.input.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            return Err(HistoryError::InputIsStream);
        }
        let products = Self { search, repository, labels };
        match libraries.values().chain(functions.iter().map(|it| &it.path)).find(|path| products.within(path).is_none())
        {
            Some(path) => Err(HistoryError::OutsideRepository(path.clone())),
            None => Ok(products),
        }
    }

    /// A path as from the repository's root, if it stays inside.
    fn within(&self, path: &Path) -> Option<PathBuf> {
        let Repository { root, prefix } = self.repository;
        let from_root = if path.is_absolute() { path.strip_prefix(root).ok()?.into() } else { prefix.join(path) };
        from_root.components().try_fold(PathBuf::new(), |mut inside, part| match part {
            Component::Normal(name) => Some(inside.join(name)),
            Component::CurDir => Some(inside),
            _ => inside.pop().then_some(inside),
        })
    }

    /// `builds` come with their revisions' short names.
    pub fn plan(&self, builds: &[(&str, Build)]) -> Result<Plan, HistoryError> {
        let (mut plan, given) = (self.search.plan.clone(), &self.search.plan.sources);
        let Sources { libraries, workers, functions, folders, .. } = &mut plan.sources;
        (*libraries, *workers, *functions) = Default::default();
        for (revision, build) in builds {
            let label = |label: &str| label_in(revision, label);
            let path = |path: &Path| build.tree.join(self.within(path).unwrap_or_default());
            libraries.extend(given.libraries.iter().map(|(name, file)| (label(name), path(file))));
            functions.extend(given.functions.iter().map(|it| Function {
                implementation: label(&it.implementation),
                path: path(&it.path),
                symbol: it.symbol.clone(),
            }));
            workers.extend(given.workers.iter().map(|(name, line)| (label(name), self.command_in(build, line))));
            if self.search.bench.is_some() {
                workers.insert(label(CLOSURES_LABEL), closures_command(&build.bench_program)?);
            }
            folders.extend(self.labels.iter().map(|name| (label(name), build.tree.join(&self.repository.prefix))));
        }
        if self.search.bench.is_some() {
            let filters = Vec::from_iter(plan.selections.iter_mut().flat_map(|it| std::mem::take(&mut it.algorithms)));
            let names = builds.iter().flat_map(|(_, build)| self.closures_in(build));
            let wanted = ciphergauge_analysis::distinct(names.filter(|name| is_wanted_closure(name, &filters)));
            if wanted.is_empty() {
                return Err(ciphergauge_measure::PlanError::NoClosure(filters).into());
            }
            plan.sources.algorithms =
                wanted.iter().map(|name| Algorithm::Own(OwnAlgorithm::closure(name).into())).collect();
        }
        let labels = builds.iter().flat_map(|(revision, _)| self.labels.iter().map(|label| label_in(revision, label)));
        plan.selections.iter_mut().for_each(|selection| selection.implementations = labels.clone().collect());
        let usual = BUDGET_PER_CASE * (plan.cases()?.len() * builds.len()) as u32;
        Ok(Plan { budget: plan.budget.or(Some(usual.max(LEAST_BUDGET))), ..plan })
    }

    /// The worker starts in the build's folder. That does not yet find a program there, nor move a full path.
    fn command_in(&self, build: &Build, line: &str) -> String {
        let moved = |(place, word): (usize, String)| {
            let path = Path::new(&word);
            let is_ours = path.is_absolute() || (place == 0 && path.components().count() > 1);
            let inside = self.within(path).filter(|_| is_ours);
            inside.map_or(word.clone(), |inside| build.tree.join(inside).display().to_string())
        };
        let words = shlex::split(line).map(|words| Vec::from_iter(words.into_iter().enumerate().map(moved)));
        words.and_then(|words| shlex::try_join(words.iter().map(String::as_str)).ok()).unwrap_or_else(|| line.into())
    }

    fn closures_in(&self, build: &Build) -> Vec<String> {
        let mut command = Command::new(&build.bench_program);
        let listed =
            command.arg("--list").current_dir(build.tree.join(&self.repository.prefix)).stdin(Stdio::null()).output();
        let listed = String::from_utf8_lossy(&listed.map(|output| output.stdout).unwrap_or_default()).into_owned();
        listed.lines().filter_map(|line| line.strip_suffix(": benchmark")).map(String::from).collect()
    }
}
