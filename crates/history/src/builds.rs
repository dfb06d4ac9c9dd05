//! Builds revisions in worktrees in the user's cache, and keeps their files for the next search.

use std::{
    env,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use ciphergauge_catalog::setting::BUILD;
use ciphergauge_platform::{Child, cache_folder, create_private_folder, is_private, shell_command};
use ciphergauge_runtimes::telling_line;

use crate::{
    Search, digest,
    error::HistoryError,
    repository::{LOCATING_VARIABLES, Repository},
};

/// Builds that differ in these would show a step that is in no commit.
const BUILD_VARIABLES: [&str; 10] = [
    "CC",
    "CXX",
    "CFLAGS",
    "CXXFLAGS",
    "CPPFLAGS",
    "LDFLAGS",
    "RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "GOFLAGS",
    "GOAMD64",
];
const CARGO_FOLDER_VARIABLES: [&str; 3] = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];
const COMPILERS: [(&str, &str); 3] = [("cc", "--version"), ("rustc", "--version"), ("go", "version")];
const LONGEST_BUILD: Duration = Duration::from_secs(12 * 3600);
/// What has not been used for so long is removed.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

/// In a build's folder: the files, the same while git forgets them, and the mark of a whole build.
const TREE: &str = "tree";
const TREE_ASIDE: &str = "aside";
const WHOLE: &str = "whole";
const LOG: &str = "build.log";
const BENCH_PROGRAM: &str = "bench";

pub(crate) struct Builds<'a> {
    repository: &'a Repository,
    search: &'a Search,
    /// Of this repository.
    pub folder: PathBuf,
    /// All but the commit that a build depends on, as a digest.
    pub recipe: String,
    made_now: Vec<PathBuf>,
    cancel: Arc<AtomicBool>,
    _lock: File,
}

#[derive(Clone)]
pub(crate) struct Build {
    /// What was the worktree's root.
    pub tree: PathBuf,
    /// A copy, since revisions share a target folder.
    pub bench_program: PathBuf,
}

impl<'a> Builds<'a> {
    pub fn open(repository: &'a Repository, search: &'a Search, cancel: Arc<AtomicBool>) -> Result<Self, HistoryError> {
        let folder = cache_folder().ok_or(HistoryError::NoCache)?.join("revisions").join(digest(&repository.root));
        let folder = create_private_folder(&folder)
            .and_then(|()| dunce::canonicalize(&folder))
            .map_err(HistoryError::in_cache(&folder))?;
        if !is_private(&folder) {
            return Err(HistoryError::NoCache);
        }
        let lock = File::create(folder.join("lock")).map_err(HistoryError::in_cache(&folder))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => HistoryError::Busy,
            TryLockError::Error(cause) => HistoryError::in_cache(&folder)(cause),
        })?;
        let versions = COMPILERS.map(|(program, flag)| Some(Command::new(program).arg(flag).output().ok()?.stdout));
        let recipe =
            digest((&search.build, &search.bench, &repository.prefix, BUILD_VARIABLES.map(env::var_os), versions));
        let builds = Self { repository, search, folder, recipe, made_now: Vec::new(), cancel, _lock: lock };
        builds.tidy();
        Ok(builds)
    }

    /// Also removes the worktree of a search that was killed.
    fn tidy(&self) {
        for slot in fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if slot.join(TREE).join(".git").exists() || slot.join(TREE_ASIDE).exists() {
                self.repository.remove_worktree(&slot.join(TREE));
            }
            let used = [slot.join(WHOLE), slot.clone()].into_iter().find_map(|it| it.metadata().ok()?.modified().ok());
            if used.and_then(|time| time.elapsed().ok()) > Some(KEPT_FOR) {
                let _left_for_next_time = fs::remove_dir_all(slot);
            }
        }
    }

    /// The inner error is why the revision does not build. `announce` is called unless a build was kept.
    pub fn of(&mut self, commit: &str, announce: impl FnOnce()) -> Result<Result<Build, String>, HistoryError> {
        let slot = self.folder.join(format!("{}-{}", &commit[..12], self.recipe));
        let program = slot.join(BENCH_PROGRAM).with_extension(env::consts::EXE_EXTENSION);
        let build = Build { tree: slot.join(TREE), bench_program: program };
        if !slot.join(WHOLE).exists() || (self.search.rebuilds && !self.made_now.contains(&slot)) {
            announce();
            if let Err(reason) = self.make(commit, &slot, &build)? {
                return Ok(Err(reason));
            }
            self.made_now.push(slot.clone());
        }
        fs::write(slot.join(WHOLE), commit).map_err(HistoryError::in_cache(&slot))?;
        Ok(Ok(build))
    }

    fn make(&self, commit: &str, slot: &Path, build: &Build) -> Result<Result<(), String>, HistoryError> {
        let emptied = if slot.exists() { fs::remove_dir_all(slot) } else { Ok(()) };
        emptied.and_then(|()| create_private_folder(slot)).map_err(HistoryError::in_cache(slot))?;
        let made = self.repository.add_worktree(&build.tree, commit).map(|()| self.run_the_command(slot, build));
        // The files stay where they were built, since programs and libraries may hold that path.
        let is_kept = matches!(made, Ok(Ok(()))) && fs::rename(&build.tree, slot.join(TREE_ASIDE)).is_ok();
        self.repository.remove_worktree(&build.tree);
        if self.cancel.load(Ordering::Relaxed) && !is_kept {
            return Err(HistoryError::Interrupted);
        }
        if matches!(made, Ok(Ok(()))) {
            let _the_command_removed_it = fs::remove_file(slot.join(TREE_ASIDE).join(".git"));
            fs::rename(slot.join(TREE_ASIDE), &build.tree).map_err(HistoryError::in_cache(slot))?;
        }
        made
    }

    fn run_the_command(&self, slot: &Path, build: &Build) -> Result<(), String> {
        let (log, folder) = (slot.join(LOG), build.tree.join(&self.repository.prefix));
        if !folder.is_dir() {
            return Err(format!("it has no folder '{}'", self.repository.prefix.display()));
        }
        let mut command = shell_command(&self.search.build, &log);
        LOCATING_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        // In the user's target folder, Cargo would later take these artefacts for those of the user's own sources.
        let shared = self.search.bench.as_ref().map(|_| self.folder.join(format!("target-{}", self.recipe)));
        for name in CARGO_FOLDER_VARIABLES {
            command.env_remove(name).envs(shared.iter().map(|folder| (name, folder)));
        }
        command.current_dir(&folder);
        let mut child =
            Child::spawn(command, self.cancel.clone()).map_err(|error| format!("cannot start a shell: {error}"))?;
        child.allow(LONGEST_BUILD);
        let _its_status_tells = io::copy(&mut child, &mut io::sink());
        let (status, printed) = (child.exit_status(), fs::read(&log).unwrap_or_default());
        let printed = String::from_utf8_lossy(&printed);
        if !status.is_some_and(|status| status.success()) {
            let said: String = telling_line(&printed).unwrap_or("it printed nothing").chars().take(200).collect();
            let shown = env::home_dir().and_then(|home| Some(Path::new("~").join(log.strip_prefix(home).ok()?)));
            return Err(format!("it does not build ({said}); see {}", shown.unwrap_or(log).display()));
        }
        let Some(target) = &self.search.bench else { return Ok(()) };
        let program = bench_program(&printed, target).ok_or_else(|| {
            format!("cargo named no executable for '{target}'; {BUILD} must run `cargo bench --no-run` without --quiet")
        })?;
        let copied = fs::copy(folder.join(program), &build.bench_program);
        copied.map(drop).map_err(|error| format!("cannot copy '{program}': {error}; run this from where cargo is run"))
    }
}

/// Cargo prints `Executable benches/NAME.rs (PATH)`, and the file is named after the target, with a hash.
fn bench_program<'a>(printed: &'a str, target: &str) -> Option<&'a str> {
    let lines = printed.lines().rev().filter(|line| line.contains("Executable"));
    lines.filter_map(|line| line.trim_end().split_once(" (")?.1.strip_suffix(')')).find(|path| {
        let stem = Path::new(path).file_stem().and_then(|stem| stem.to_str()?.rsplit_once('-'));
        stem.is_some_and(|(name, _hash)| name == target.replace('-', "_"))
    })
}

#[test]
fn a_bench_targets_program_is_told_from_the_others() {
    let printed = "  Executable benches src/lib.rs (target/release/deps/field-0f)\n\
        \u{1b}[1m  Executable\u{1b}[0m benches/field-ops.rs (/a (b)/release/deps/field_ops-1e.exe)\r\n";
    assert_eq!(bench_program(printed, "field-ops"), Some("/a (b)/release/deps/field_ops-1e.exe"));
    assert_eq!(bench_program(printed, "ops"), None);
}
