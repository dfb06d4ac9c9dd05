//! `history --revisions`, in real git repositories. The planted changes are large, so that a busy core cannot hide them.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::support::{Ran, Scratch, column, has_program};

const BUILD: &str = "--build 'mkdir -p build && cc -O1 -shared -fPIC mix.c -o build/libmix.so'";
const FUNCTION: &str = "--function mix/c=build/libmix.so:mix --sizes 64 --runs 10";
const SUBJECT: &str = "<b>$(touch x)</b> | `y` \u{1b}[31m";

struct Repository(Scratch);

fn source(rounds: u32, ending: &str) -> String {
    format!(
        "void mix(char *out, const char *in, long size) {{ for (volatile int i = 0; i < {rounds}; i++); *out = *in; {ending} }}"
    )
}

impl Repository {
    /// A commit for each source, tagged with its number. The product is in a folder of the repository. `None` without git.
    fn of(file: &str, sources: &[String]) -> Option<Self> {
        if !has_program("git") {
            return None;
        }
        let repository = Self(Scratch::new());
        fs::create_dir_all(repository.0.path("code/lib")).unwrap();
        repository.shell("git init -q .. && git config user.name t && git config user.email t@t.test");
        for (number, source) in sources.iter().enumerate() {
            repository.0.write(&format!("code/lib/{file}"), source);
            repository.shell(&format!(
                "git add . && git commit -q --allow-empty -m '{number} {SUBJECT}' && git tag c{number}"
            ));
        }
        Some(repository)
    }

    fn prepare(&self, mut command: Command) -> Command {
        command.current_dir(self.0.path("code/lib")).env("XDG_CACHE_HOME", self.0.path("cache"));
        command
    }

    fn shell(&self, line: &str) -> String {
        Ran::from(self.prepare(Command::new("sh")).args(["-ec", line]).output().unwrap()).expect_status(0).stdout
    }

    fn command(&self, line: &str) -> Command {
        self.prepare(self.0.command(&format!("history {line}")))
    }

    fn history(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    fn hash(&self, number: usize) -> String {
        self.shell(&format!("git rev-parse c{number}")).trim().into()
    }

    fn state(&self) -> String {
        self.shell("cksum ../.git/index; git for-each-ref; git worktree list; git reflog; ls -AR .; cat *; ls ../.git")
    }
}

fn large_steps(answer: &Value) -> Value {
    let is_large = |step: &&Value| step["ratio"]["value"].as_f64().unwrap() > 5.0;
    answer["steps"].as_array().unwrap().iter().filter(is_large).cloned().collect()
}

#[test]
fn a_step_is_placed_the_users_checkout_is_left_alone_and_builds_are_kept() {
    let Some(repository) =
        Repository::of("mix.c", &Vec::from_iter((0..7).map(|at| source(if at < 5 { 100 } else { 9000 }, ""))))
    else {
        return;
    };
    let hook = repository.0.path("code/.git/hooks/post-checkout");
    fs::write(&hook, "#!/bin/sh\nexit 1")
        .and_then(|()| fs::set_permissions(&hook, PermissionsExt::from_mode(0o755)))
        .unwrap();
    repository.shell("echo staged >>mix.c; git add mix.c; echo unstaged >>mix.c; echo new >notes");
    let before = repository.state();
    let line = format!("--revisions c0.. {BUILD} {FUNCTION} --fail-if-slower 3% --format json");
    let mut command = repository.command(&format!("{line} -o ../../all.json -o ../../page.html -o ../../summary.md"));
    // As in a hook.
    let ran = Ran::from(command.env("GIT_INDEX_FILE", repository.0.path("code/.git/index")).output().unwrap())
        .expect_status(1);
    let (answer, steps) = (ran.json(), large_steps(&ran.json()));
    assert_eq!([column(&steps, "revision"), column(&steps, "after")], [[repository.hash(5)], [repository.hash(4)]]);
    assert_eq!((&steps[0]["implementation"], &answer["gate"]["outcome"]), (&"mix/c".into(), &"failed".into()));
    assert_eq!(answer["revisions"][5]["subject"], format!("5 {SUBJECT}"));
    assert_eq!(repository.state(), before);
    let [page, summary] = ["page.html", "summary.md"].map(|name| String::from_utf8(repository.0.read(name)).unwrap());
    assert!(page.contains("5 &lt;b&gt;$(touch x)") && page.contains("<svg") && !summary.contains(" <b>"));
    assert!(![page, summary, ran.stdout, ran.stderr].concat().contains('\u{1b}'));

    let stored = repository.0.json("history all.json");
    let order = column(&stored["revisions"], "revision");
    assert_eq!(order.len(), 7);
    assert_eq!((order.first(), order.last()), (Some(&repository.hash(0)), Some(&repository.hash(6))));

    let builds = |line: &str| repository.history(line).stderr.matches("Building").count();
    let ends = format!("--revisions c4..c5 {BUILD} {FUNCTION}");
    assert_eq!([builds(&ends), builds(&format!("{ends} --rebuild")), builds(&ends.replace("-O1", "-O0"))], [0, 2, 2]);
}

#[test]
fn revisions_that_are_broken_or_wrong_are_stepped_over() {
    let faults = ["out[1] = 1;", "}", "*(volatile int *)0 = 0;"].map(|fault| source(9000, fault));
    let sources =
        [&[source(100, "")][..], &faults, &[source(9000, "").replace("mix", "renamed"), source(9000, "")]].concat();
    let Some(repository) = Repository::of("mix.c", &sources) else { return };
    let ran = repository.history(&format!("--revisions c0..c5 {BUILD} {FUNCTION} --format json")).expect_status(0);
    let reasons = column(&ran.json()["revisions"], "stepped_over");
    let expected =
        ["null", "mix in mix/c: wrong answer", "does not build (mix.c:", "crashed", "the function 'mix'", "null"];
    assert!(reasons.iter().zip(expected).all(|(reason, part)| reason.contains(part)), "{reasons:#?}");
    assert_eq!(ran.json()["steps"][0]["candidates"], Value::from_iter((1..=5).map(|number| repository.hash(number))));
    let ran =
        repository.history(&format!("--revisions c0..c1 {BUILD} {FUNCTION} --fail-if-slower 3%")).expect_status(1);
    assert!(
        ran.stderr.contains(&format!("{}: mix in mix/c: wrong answer", &repository.hash(1)[..10])),
        "{}",
        ran.stderr
    );
    assert_eq!(repository.shell("git worktree list").lines().count(), 1);
}

#[test]
fn an_interrupted_or_killed_search_resumes_and_leaves_no_worktree() {
    let Some(repository) = Repository::of("mix.c", &[source(100, ""), source(100, "/* waits */"), source(100, "")])
    else {
        return;
    };
    let (started, go) = (repository.0.path("started"), repository.0.path("go"));
    let wait =
        format!("grep -q waits mix.c && test ! -e {} && touch {} && sleep 600; mkdir", go.display(), started.display());
    let line = format!("--revisions c0..c2 {} {FUNCTION}", BUILD.replace("mkdir", &wait));
    for (signal, status, worktrees) in [(libc::SIGINT, Some(130), 1), (libc::SIGKILL, None, 2)] {
        let mut child = repository.command(&line).stderr(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(said.any(|line| line.starts_with(&format!("Building {}", &repository.hash(1)[..10]))));
        assert!((0..6000).any(|_| {
            fs::remove_file(&started).map_err(|_| std::thread::sleep(std::time::Duration::from_millis(10))).is_ok()
        }));
        repository.shell(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().code(), status);
        assert_eq!(repository.shell("git worktree list").lines().count(), worktrees);
    }
    fs::write(go, "").unwrap();
    let resumed = repository.history(&line).expect_status(0).stderr;
    assert!(resumed.starts_with("Already timed") && resumed.matches("Building").count() == 1, "{resumed}");
    assert_eq!(repository.shell("git worktree list").lines().count(), 1);
    assert!(repository.history(&line).expect_status(0).stderr.starts_with("Timing"));
}

#[test]
fn a_library_and_a_worker_are_those_of_each_revision() {
    let read = |name: &str| fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap();
    let plug_in = read("benches/targets/uneven_sha256.c");
    let with_work = |work| format!("#define KIND EVERY_CALL\n#define EVERY 1\n#define WORK {work}\n{plug_in}");
    let Some(repository) = Repository::of("mine.c", &[with_work(0), with_work(20_000)]) else { return };
    if repository.shell("cc -shared -fPIC mine.c -lcrypto -o ../../probe.so && echo built || true").is_empty() {
        return crate::support::skip("OpenSSL's development package");
    }
    let start = "sha256 --revisions c0..c1 --build 'cc -O1 -shared -fPIC mine.c -lcrypto -o m.so' --sizes 64 --runs 10 --format json";
    let worker = format!("--worker 'mine={} worker library m.so'", env!("CARGO_BIN_EXE_ciphergauge"));
    let library = format!(
        "--library 'sha256/mine={}'",
        repository.0.path("code/lib").canonicalize().unwrap().join("m.so").display()
    );
    for product in [library, worker] {
        let answer = repository.history(&format!("{start} {product}")).expect_status(0).json();
        assert_eq!(column(&large_steps(&answer), "revision"), [repository.hash(1)], "{product}");
    }
}

#[test]
fn a_branch_that_took_in_its_base_is_held_against_that() {
    let Some(repository) = Repository::of("mix.c", &[source(90_000, ""), source(100, "")]) else { return };
    repository.shell("git checkout -qb topic c0 && git commit -q --allow-empty -m early && git merge -q c1 -m merge");
    repository.0.write("code/lib/mix.c", source(9000, ""));
    repository.shell("git commit -qam slow");
    let ran = repository.history(&format!("--revisions c1..HEAD {BUILD} {FUNCTION} --fail-if-slower 3% --format json"));
    let subjects = column(&ran.expect_status(1).json()["revisions"], "subject");
    assert_eq!(subjects, [&format!("1 {SUBJECT}"), "merge", "slow"]);
}

#[test]
fn a_build_never_sees_the_users_target_folder() {
    let Some(repository) = Repository::of("mix.c", &[source(1, ""), source(2, "")]) else { return };
    for (product, folder) in [("--bench b", "/revisions/"), (FUNCTION, "is .")] {
        let mut command =
            repository.command(&format!("--revisions c0..c1 --build 'echo it is $CARGO_TARGET_DIR.; false' {product}"));
        let ran = Ran::from(command.env("CARGO_TARGET_DIR", "/the-users").output().unwrap()).expect_status(2);
        let said = ran.stderr.split_once("does not build (").unwrap().1.split_once(");").unwrap().0;
        assert!(said.contains(folder) && !said.contains("the-users"), "{said}");
    }
}

#[test]
fn mistakes_are_refused_before_any_build() {
    let Some(repository) = Repository::of("mix.c", &[source(1, ""), source(2, "")]) else { return };
    for (line, said) in [
        (format!("--revisions c1..c0 {BUILD} {FUNCTION}"), "put the older revision first"),
        (format!("--revisions c0...c1 {BUILD} {FUNCTION}"), "is no range"),
        (format!("--revisions '--output=x..$(touch x)' {BUILD} {FUNCTION}"), "git knows no commit '--output=x'"),
        (format!("--revisions c0..c1 {BUILD}"), "say what --build makes"),
        (format!("--revisions c0..c1 {BUILD} --library a=../../m.so"), "outside the repository"),
        (format!("sha257 --revisions c0..c1 {BUILD} --library a=m.so"), "sha257"),
        (format!("--revisions c0..c1 {BUILD} {FUNCTION} --impl openssl"), "leave out --impl"),
        ("--revisions c0..c1 --bench 'a; touch x'".into(), "the target's name"),
        (format!("--revisions c0..c1 {FUNCTION}"), "--build"),
    ] {
        let ran = repository.history(&line).expect_status(2);
        assert!(ran.stderr.contains(said) && !ran.stderr.contains("Building"), "{line}: {}", ran.stderr);
    }
    let ran = repository.history(&format!("--revisions c0..c1 --build maek {FUNCTION}")).expect_status(2);
    assert!(ran.stderr.contains("maek: ") && ran.stderr.contains("build.log"), "{}", ran.stderr);
    Scratch::new().refuses(&format!("history --revisions a..b {BUILD} {FUNCTION}"), "inside your repository");
}

#[test]
fn the_workflow_compares_a_merge_with_its_base_in_a_shallow_clone() {
    let Ok(workflow) =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/github-actions/performance.yml"))
    else {
        return crate::support::skip("examples");
    };
    if !has_program("make") {
        return;
    }
    let Some(repository) = Repository::of("mix.c", &[source(100, "")]) else { return };
    repository
        .0
        .write("code/Makefile", "all:\n\tmkdir -p build && cc -O1 -shared -fPIC lib/mix.c -o build/libmix.so\n");
    repository.shell("git add .. && git commit -qm make && git checkout -qb topic");
    repository.0.write("code/lib/mix.c", source(9000, ""));
    repository.shell("git commit -qam slow && git checkout -q - && git merge -q --no-ff topic -m merge");
    repository.shell("cd ../..; mkdir bin; git clone -q --depth 2 \"file://$PWD/code\" clone");
    symlink(env!("CARGO_BIN_EXE_ciphergauge"), repository.0.path("bin/ciphergauge")).unwrap();
    let variables = workflow.split("\nenv:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let variables =
        variables.map(str::trim).filter(|line| !line.starts_with('#')).map(|line| line.split_once(": ").unwrap());
    let script = format!("PATH=\"$PWD/../bin:$PATH\"\n{}", workflow.rsplit_once("run: |").unwrap().1);
    let mut step = repository.prepare(Command::new("bash"));
    step.args(["-ec", &script])
        .envs(variables)
        .env("GITHUB_STEP_SUMMARY", "../summary")
        .current_dir(repository.0.path("clone"));
    Ran::from(step.output().unwrap()).expect_status(1);
    let summary = String::from_utf8(repository.0.read("summary")).unwrap();
    assert!(summary.contains("Failed: ") && summary.contains("| merge"), "{summary}");
}

#[test]
fn sizes_that_could_be_one_number_get_a_warning_before_any_build() {
    let Some(repository) = Repository::of("mix.c", &[source(1, ""), source(2, "")]) else { return };
    let ran = repository.history("--revisions c0.. --build false --function mix/c=libmix.so:mix --sizes 16,384");
    assert!(ran.stderr.starts_with("warning: '16,384' was read as 2 sizes"), "{}", ran.stderr);
}
