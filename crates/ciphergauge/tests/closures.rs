//! Closures under `cargo bench`. This program is the bench target too, which it starts as Cargo would.

use std::{
    cell::Cell,
    env,
    path::Path,
    process::{Command, ExitCode},
    rc::Rc,
    time::{Duration, Instant},
};

use ciphergauge::Benchmarks;
use ciphergauge_results::Results;

/// Set for the target: the rounds of work in `spin`.
const WORK: &str = "CLOSURES_TEST_WORK";

/// Goes by the clock. An unoptimised loop is three times as slow in some processes, which can leave a verdict open.
fn spin(rounds: u64) -> u64 {
    let end = Instant::now() + Duration::from_nanos(20 * rounds);
    while Instant::now() < end {}
    rounds
}

fn target(work: u64) -> ExitCode {
    let neither_send_nor_static = Rc::new(Cell::new(1_u64));
    let mut benchmarks = Benchmarks::new();
    benchmarks.bench("spin", || spin(work));
    benchmarks.bench("sha256", || neither_send_nor_static.replace(spin(50)));
    benchmarks.bench_with_setup("set-up, slow", || std::thread::sleep(Duration::from_millis(2)), |()| spin(50));
    benchmarks.bench("panics", || panic!("not written yet"));
    benchmarks.run()
}

/// The status, and all that was printed.
fn cargo_bench(folder: &Path, work: u64, words: &[&str]) -> (i32, String) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(words).current_dir(folder).env(WORK, work.to_string()).env("CARGO_TARGET_DIR", folder);
    let output = command.env("CARGO_PKG_NAME", "mine").env("XDG_CACHE_HOME", folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn main() -> ExitCode {
    if let Ok(work) = env::var(WORK) {
        return target(work.parse().unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    let plain = |words: &[&str]| cargo_bench(folder.path(), 100, words);
    let bench = |work, line: &str| {
        let line = format!("{line} --runs 14 --bench");
        cargo_bench(folder.path(), work, &Vec::from_iter(line.split(' ')))
    };
    let stored =
        |name: &str| Results::read(&folder.path().join(format!("ciphergauge/mine/closures/{name}.json"))).unwrap();

    assert_eq!(plain(&["--list", "^s", "--bench"]).1, "spin: benchmark\nsha256: benchmark\nset-up, slow: benchmark\n");
    assert_eq!(plain(&["spin"]), (0, "Testing spin\n".into()));
    assert_eq!(plain(&["--exact", "spi", "--list"]), (0, String::new()));
    for (line, said) in [
        ("spin --baseline main", "make it with --save-baseline main"),
        ("--save-baseline ../x", "cannot name a baseline"),
        ("--sample-size 10", "no flag --sample-size"),
        ("--baseline", "needs a value"),
    ] {
        let (status, printed) = bench(100, line);
        assert!(status == 2 && printed.contains(said), "{printed}");
    }

    let (status, printed) = bench(100, "--revision v1");
    assert!(status == 1 && printed.contains("panics failed") && printed.contains("not written yet"), "{printed}");
    let first = stored("base");
    let names = Vec::from_iter(first.measurements.iter().map(|each| &*each.case.algorithm));
    assert_eq!(
        (names, first.runs[0].revision.as_deref()),
        (vec!["bench:spin", "bench:sha256", "bench:set-up, slow"], Some("v1"))
    );
    assert!(first.measurements[2].ns.value < 1e6, "the set-up was timed: {printed}");

    let (status, printed) = bench(10_000, "spin --fail-if-slower 3%");
    assert!(status == 1 && printed.contains("against last run") && printed.contains("slower"), "{printed}");
    assert_eq!(bench(10_000, "spin --fail-if-slower 3% --save-baseline base").0, 1);
    assert_eq!(stored("base"), first);
    assert_eq!(bench(10_000, "spin").0, 0);
    let kept = stored("base").measurements;
    assert!(kept[0] != first.measurements[0] && kept[1..] == first.measurements[1..]);

    assert_eq!(bench(10_000, "spin --save-baseline main").0, 0);
    let main = stored("main");
    let (status, printed) = bench(100, "spin --baseline=main --strict --output now.json");
    assert!(status == 0 && printed.contains("against main") && printed.contains("faster"), "{printed}");
    assert_eq!((stored("main"), stored("base").measurements), (main, kept));
    assert_eq!(Results::read(&folder.path().join("now.json")).unwrap().measurements.len(), 1);
    assert_eq!(bench(100, "sha256 --baseline main --strict").0, 2);
    #[cfg(unix)]
    a_search_times_the_closures_of_each_revision(folder.path());
    ExitCode::SUCCESS
}

/// Each commit holds a script that starts this program with its own work, and the build names that as Cargo would.
#[cfg(unix)]
fn a_search_times_the_closures_of_each_revision(folder: &Path) {
    if Command::new("git").arg("--version").output().is_err() {
        assert!(env::var_os("CIPHERGAUGE_TEST_EVERYTHING").is_none(), "git is missing");
        return eprintln!("skipped a_search_times_the_closures_of_each_revision: git is missing");
    }
    let commit = |work| {
        let script = format!("#!/bin/sh\n{WORK}={work} exec '{}' \"$@\"\n", env::current_exe().unwrap().display());
        std::fs::write(folder.join("mine-0f"), script).unwrap();
        let git =
            "git init -q; chmod +x mine-0f; git add mine-0f; git -c user.name=t -c user.email=t@t.test commit -qm m";
        assert!(Command::new("sh").args(["-ec", git]).current_dir(folder).status().unwrap().success());
    };
    [100, 10_000].into_iter().for_each(commit);
    let mut search = Command::new(env!("CARGO_BIN_EXE_ciphergauge"));
    search.args("history spin --revisions HEAD^..HEAD --bench mine --runs 10 --format json --build".split(' '));
    search.arg("echo '  Executable benches/mine.rs (mine-0f)'").current_dir(folder).env("XDG_CACHE_HOME", folder);
    let output = search.output().unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(
        (&answer["steps"][0]["algorithm"], answer["series"].as_array().unwrap().len()),
        (&"bench:spin".into(), 1)
    );
}
