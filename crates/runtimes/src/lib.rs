//! Workers in other languages. Their sources are embedded here, and built on first use into the user's cache folder.
//!
//! Internal to ciphergauge: nothing here is a stable interface.

mod cache;
mod dotnet;
mod packages;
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

use packages::MODULES;
use recipes::Recipe;
use toolchain::{Plan, Step};

/// By implementation name: its recipe, and the file to start among those that the recipe makes.
static WORKERS: &[(&str, &Recipe, &str)] = &[
    ("botan-cpp", &recipes::BOTAN, "worker"),
    ("cryptopp", &recipes::CRYPTOPP, "worker"),
    ("fortran/call", &recipes::FORTRAN, "call"),
    ("fortran/intrinsic", &recipes::FORTRAN, "intrinsic"),
    ("go", &recipes::GO, "worker"),
    ("go/x-crypto", &recipes::GO_X_CRYPTO, "worker"),
    ("java", &recipes::JAVA, "worker.jar"),
    ("java/bouncycastle", &recipes::JAVA_BOUNCY_CASTLE, "worker.jar"),
    ("java/conscrypt", &recipes::JAVA_CONSCRYPT, "worker.jar"),
    ("mono", &recipes::MONO, "worker.exe"),
    ("dotnet", &recipes::DOTNET, "worker.dll"),
    ("node", &recipes::NODE, "node/main.js"),
    ("python", &recipes::PYTHON, "python/main.py"),
    ("python/pynacl", &recipes::PYTHON, "python/main.py"),
    ("python/pycryptodome", &recipes::PYTHON, "python/main.py"),
    ("python/blake3", &recipes::PYTHON, "python/main.py"),
    ("python/bcrypt", &recipes::PYTHON, "python/main.py"),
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
    recipes.into_iter().filter(|it| !it.is_a_package()).map(|recipe| (recipe.name, recipe.find().map(drop))).collect()
}

/// The same for each package of a runtime that is there. Python is started, to ask it for its own.
pub fn packages() -> Vec<(String, Result<(), String>)> {
    let has_runtime = |package: &str| runtimes().iter().any(|(name, found)| found.is_ok() && package.starts_with(name));
    let recipes = WORKERS.iter().map(|(_, recipe, _)| *recipe).filter(|it| it.is_a_package() && has_runtime(it.name));
    let mut all = Vec::from_iter(recipes.map(|recipe| (recipe.name.to_owned(), recipe.find().map(drop))));
    const ASK: &str = "import sys, importlib.util as u; print(*(n for n in sys.argv[1:] if u.find_spec(n)))";
    let imports = MODULES.iter().flat_map(|module| module.imports.split(' '));
    let python = recipes::PYTHON.find().ok().and_then(|plan| plan.runner).map(|it| it.with(["-c", ASK]).with(imports));
    // The root holds no modules, as the current folder might.
    let found = python.and_then(|python| python.run(Path::new("/"), &[], toolchain::TIME_LIMIT, &Arc::default()).ok());
    all.extend(found.iter().flat_map(|found| {
        MODULES.iter().map(|module| {
            let is_there = module.imports.split(' ').any(|name| found.split_whitespace().any(|it| it == name));
            (format!("python/{}", module.name), if is_there { Ok(()) } else { Err(module.absence()) })
        })
    }));
    all
}

/// Whether its worker is in the cache, so that using it costs no build.
pub fn is_built(name: &str) -> bool {
    let is_kept = |(_, recipe, _): &(_, &Recipe, _)| recipe.find().is_ok_and(|plan| recipe.entry(&plan).is_kept());
    WORKERS.iter().find(|(known, _, _)| *known == name).is_some_and(is_kept)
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
    let module = MODULES.iter().find(|module| name.strip_prefix("python/") == Some(module.name));
    let start = start.with(module.into_iter().flat_map(|module| [module.name.to_owned(), module.absence()]));
    Ok(start.command(&folder, plan.environment))
}

impl Recipe {
    fn find(&self) -> Result<Plan, String> {
        (self.plan)().map_err(|missing| match missing.starts_with("found no") {
            true => missing,
            false => format!("found no {missing}; install {}", self.package.advice()),
        })
    }

    fn is_a_package(&self) -> bool {
        self.name.contains('/')
    }

    fn entry<'a>(&'a self, plan: &'a Plan) -> cache::Entry<'a> {
        let sources = self.sources.iter().copied().flatten().copied();
        cache::Entry {
            name: self.name,
            files: sources.chain(plan.generated.iter().map(|(path, text)| (*path, text.as_str()))).collect(),
            toolchain: &plan.toolchain,
            method: format!("{:?} {:?}", plan.steps, plan.environment),
            products: WORKERS.iter().filter(|(_, recipe, _)| recipe.name == self.name).map(|entry| entry.2).collect(),
        }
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
            step.run(folder, plan.environment, toolchain::TIME_LIMIT, cancel).map_err(|failure| {
                format!("its worker was not built: {failure}; install or repair {}", self.package.advice())
            })
        };
        let folder = self.entry(&plan).find_or_build(&cache::workers_folder()?, |folder| {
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
