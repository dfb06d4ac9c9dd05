//! Workers in other languages. Their sources are embedded here, and built on first use into the user's cache folder.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod cache;
mod dotnet;
mod recipes;
mod toolchain;

use std::{
    cell::Cell,
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};
pub use toolchain::telling_line;

use recipes::Recipe;
use toolchain::{Plan, Step};

/// By implementation name: its recipe, and the file to start among those that the recipe makes.
static WORKERS: &[(&str, &Recipe, &str)] = &[
    ("botan-cpp", &recipes::BOTAN, "worker"),
    ("cryptopp", &recipes::CRYPTOPP, "worker"),
    ("fortran/call", &recipes::FORTRAN, "call"),
    ("fortran/intrinsic", &recipes::FORTRAN, "intrinsic"),
    ("go", &recipes::GO, "worker"),
    ("java", &recipes::JAVA, "worker.jar"),
    ("mono", &recipes::MONO, "worker.exe"),
    ("dotnet", &recipes::DOTNET, "worker.dll"),
    ("node", &recipes::NODE, "node/main.js"),
    ("python", &recipes::PYTHON, "python/main.py"),
];

/// By recipe, the outcome of this process's one attempt to build it.
static BUILT: Mutex<BTreeMap<&str, Result<Built, Unbuilt>>> = Mutex::new(BTreeMap::new());

thread_local! {
    static TIME_SPENT_BUILDING: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Why a runtime has no worker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unbuilt {
    /// The build was stopped, which says nothing about whether it would have worked.
    Interrupted,
    /// The toolchain is missing or failed. The text names the remedy.
    Unavailable(String),
}

#[derive(Clone)]
struct Built {
    folder: PathBuf,
    plan: Plan,
}

pub fn names() -> impl Iterator<Item = &'static str> {
    WORKERS.iter().map(|(name, _, _)| *name)
}

/// Each runtime, with the reason if its toolchain is missing. Nothing is built or started.
pub fn runtimes() -> Vec<(&'static str, Result<(), String>)> {
    let mut recipes: Vec<&Recipe> = WORKERS.iter().map(|(_, recipe, _)| *recipe).collect();
    recipes.dedup_by_key(|recipe| recipe.name);
    recipes.into_iter().map(|recipe| (recipe.name, recipe.find().map(drop))).collect()
}

/// How long this thread has waited for workers to be built. It is no part of a run's budget.
pub fn time_spent_building() -> Duration {
    TIME_SPENT_BUILDING.get()
}

/// The command that starts a runtime's worker, which is first built if need be.
pub fn command(name: &str, cancel: &Arc<AtomicBool>) -> Result<Command, Unbuilt> {
    let (_, recipe, file) = WORKERS.iter().find(|(known, _, _)| *known == name).expect("it is one of `names`");
    let began = Instant::now();
    let built = recipe.build_once(cancel);
    TIME_SPENT_BUILDING.set(time_spent_building() + began.elapsed());
    let Built { folder, plan } = built?;
    let file = folder.join(file);
    let start = match plan.runner {
        Some(runner) => runner.with([file]),
        None => Step::new(&file, ""),
    };
    Ok(start.command(&folder, plan.environment))
}

impl Recipe {
    fn find(&self) -> Result<Plan, String> {
        (self.plan)().map_err(|missing| format!("found no {missing}; install {}", self.package))
    }

    fn build_once(&self, cancel: &Arc<AtomicBool>) -> Result<Built, Unbuilt> {
        let mut kept = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(built) = kept.get(self.name) {
            return built.clone();
        }
        match self.build(cancel) {
            Err(_) if cancel.load(Ordering::Relaxed) => Err(Unbuilt::Interrupted),
            built => kept.entry(self.name).or_insert(built.map_err(Unbuilt::Unavailable)).clone(),
        }
    }

    fn build(&self, cancel: &Arc<AtomicBool>) -> Result<Built, String> {
        let mut plan = self.find()?;
        let run = |step: &Step, folder: &Path| {
            step.run(folder, plan.environment, toolchain::TIME_LIMIT, cancel)
                .map_err(|failure| format!("its worker was not built: {failure}; install or repair {}", self.package))
        };
        let sources = self.sources.iter().copied().flatten().copied();
        let entry = cache::Entry {
            name: self.name,
            files: sources.chain(plan.generated.iter().map(|(path, text)| (*path, text.as_str()))).collect(),
            toolchain: &plan.toolchain,
            method: format!("{:?} {:?}", plan.steps, plan.environment),
            products: WORKERS.iter().filter(|(_, recipe, _)| recipe.name == self.name).map(|entry| entry.2).collect(),
        };
        let folder = entry.find_or_build(&cache::workers_folder()?, |folder| {
            plan.steps.iter().try_for_each(|step| run(step, folder).map(drop))
        })?;
        if let (Some(runner), Some(arguments)) = (&plan.runner, plan.reveals_runner) {
            let arguments = arguments.iter().map(OsString::from).collect();
            let printed = run(&Step { program: runner.program.clone(), arguments }, &folder)?;
            let revealed = printed.lines().map(PathBuf::from).rfind(|path| path.is_absolute() && path.is_file());
            plan.runner = Some(Step { program: revealed.unwrap_or_else(|| runner.program.clone()), ..runner.clone() });
        }
        Ok(Built { folder, plan })
    }
}
