//! The examples in the README and in `docs/`, run as a reader would type them, with the timing cut short.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use crate::support::{Ran, Scratch, skip};

/// What is replaced, so that a debug build gets through an example quickly on any machine.
const SHORTENED: &[(&str, &str)] = &[
    ("ciphergauge run ", "ciphergauge run --runs 1 "),
    ("--runs 1 aes-128-gcm --op encrypt,rekey", "aes-128-gcm --impl rustcrypto --budget 2s --op encrypt,rekey"),
    ("--sizes 10MB", "--sizes 10KB"),
    ("argon2id:m=64M:t=3 scrypt pbkdf2-sha256", "argon2id:m=1M:t=3 scrypt:n=16 pbkdf2-sha256:iterations=9"),
    ("argon2id:m=64M", "argon2id:m=1M"),
    ("ciphergauge advise tls", "ciphergauge advise tls --impl ring"),
    ("tls --impl ring tls.json", "tls tls.json"),
    (
        "--impl ring --rate 20000/s --rate 10Gbit/s --resumed 30% --headroom",
        "--impl rustls --rate 20000/s --rate 10Gbit/s --resumed 30% --headroom",
    ),
    ("--sizes 1K,16K,256K", "--sizes 1K,2K,4K"),
    // Whether it fails the gate, with status 1, depends on the timing.
    ("base,head --fail-if-slower 3%", "base,head --runs 1 --fail-if-slower 3% || test $? = 1"),
    ("ciphergauge advise vpn", "ciphergauge advise vpn --impl ring"),
    ("ciphergauge advise signing", "ciphergauge advise signing --impl ring"),
    ("--target 250ms --memory 64M", "--target 5ms --memory 1M --impl ring"),
    ("argon2id --users 1,8 --duration 10s", "argon2id:m=64K --users 1,8"),
    ("ciphergauge load ", "ciphergauge load --duration 300ms "),
    // Too short for a verdict, on which the exit status would depend.
    ("ciphergauge leak ", "ciphergauge leak --budget 1ms "),
    ("--sizes 16 --strict", "--sizes 16"),
    ("study all --from", "study sea --from"),
    ("study all --quick", "study sea --quick"),
    ("study all -o", "study sea --quick -o"),
    ("study roe --quick", "study sea --quick"),
    ("study roe --print", "study sea --print"),
    ("study mine.toml", "study mine.toml --quick"),
    ("--algorithm 'aes-*'", "--algorithm 'aes-128-c*'"),
    ("openssl speed -elapsed", "openssl speed -seconds 1 -bytes 16 -elapsed"),
];

/// Examples that are run elsewhere, by how they begin.
const ELSEWHERE: &[(&str, &str)] = &[
    ("cargo ", ".ci/run and .ci/shipping"),
    ("mv circuits.rs", "the test of the circuits"),
    ("sha256sum --check", ".ci/shipping"),
    ("tar ", ".ci/shipping"),
    ("QEMU_LD_PREFIX=", ".ci/platforms"),
    ("CIPHERGAUGE_TEST_OPENSSL_1=", "it is the benchmark"),
    ("recipes/", "recipes.rs"),
    ("curl ", "web/jobs.rs"),
    ("ciphergauge history --revisions", "history.rs"),
    ("ciphergauge serve", "web/"),
    ("ciphergauge console", "console/"),
    ("ciphergauge verify  ", "verify.rs"),
];

/// A part of an example, and the implementation without which it is skipped.
const NEEDS: &[(&str, &str)] = &[
    ("openssl/noaccel", "openssl/noaccel"),
    ("openssl", "openssl"),
    ("gcrypt", "gcrypt"),
    ("go,", "go"),
    ("java", "java"),
    ("python3", "python"),
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// The lines of shell blocks, those after a prompt, and the commands in the README's table.
fn commands(page: &str) -> Vec<&str> {
    let rows = page.lines().filter(|line| line.starts_with("| ") && line.contains("? | `ciphergauge "));
    let prompted = blocks(page, "console").into_iter().flat_map(str::lines).filter_map(|line| line.strip_prefix("$ "));
    let lines = blocks(page, "sh").into_iter().flat_map(str::lines);
    lines.chain(prompted).chain(rows.flat_map(|row| row.split('`').skip(1).step_by(2))).collect()
}

/// A folder with the files that the examples take for granted.
fn readers_folder() -> Scratch {
    let scratch = Scratch::new();
    for folder in ["bin", "acvp", ".local/share/bash-completion/completions"] {
        fs::create_dir_all(scratch.path(folder)).unwrap();
    }
    symlink(env!("CARGO_BIN_EXE_ciphergauge"), scratch.path("bin/ciphergauge")).unwrap();
    symlink(root().join("examples"), scratch.path("examples")).unwrap();
    scratch.write("photo.jpg", [7; 5000]);
    scratch.write("packets.csv", "size,count\n64,7\n1420,3\n");
    scratch.write("plan.toml", "algorithms = ['aes-*-ctr', 'aes-*-ecb', 'md5', 'sha1']\nsizes = 64");
    // FIPS 197, appendix C.1. With a zero IV, one block of CBC is the same.
    let (key, text, sealed) =
        ("000102030405060708090a0b0c0d0e0f", "00112233445566778899aabbccddeeff", "69c4e0d86a7b0430d8cdb78070b4c55a");
    scratch.write(
        "CBCMMT128.rsp",
        format!("# AESVS\nKEY = {key}\nIV = {:032}\nPLAINTEXT = {text}\nCIPHERTEXT = {sealed}\n", 0),
    );
    let test = format!(r#"{{"tcId": 1, "key": "{key}", "pt": "{text}", "ct": "{sealed}"}}"#);
    let set = format!(r#"{{"algorithm": "ACVP-AES-ECB", "testGroups": [{{"testType": "AFT", "tests": [{test}]}}]}}"#);
    scratch.write("acvp/internalProjection.json", set);
    scratch.run("run aes-128-xts --impl rustcrypto --sizes 512,4K --runs 1 -o results.json").expect_status(0);
    for name in ["laptop.json", "server.json", "old.json", "new.json", "base.json", "head.json"] {
        scratch.write(name, scratch.read("results.json"));
    }
    scratch
}

/// The example with this machine's copies of the libraries that it names, or what is missing.
fn with_local_libraries(scratch: &Scratch, line: &str) -> Result<String, String> {
    for (_, needed) in NEEDS.iter().filter(|(part, _)| line.contains(part)) {
        let entries = scratch.json(&format!("list sha256 --impl {needed}"));
        if entries["entries"][0]["implementation_missing"] == true {
            return Err((*needed).into());
        }
    }
    let mut line = line.to_owned();
    if line.starts_with("openssl ") && Command::new("openssl").arg("version").output().is_err() {
        return Err("the openssl program".into());
    }
    if line.contains("openssl-1.1/") {
        let path = std::env::var("CIPHERGAUGE_TEST_OPENSSL_1").map_err(|_| "CIPHERGAUGE_TEST_OPENSSL_1")?;
        line = line.replace("openssl-1.1/lib/libcrypto.so.1.1", &format!("'{path}' --runs 1"));
    }
    if line.contains("/opt/gcrypt/") {
        let path = Command::new("cc").arg("-print-file-name=libgcrypt.so.20").output().unwrap().stdout;
        let path =
            Some(String::from_utf8(path).unwrap()).filter(|path| path.starts_with('/')).ok_or("libgcrypt.so.20")?;
        line = line.replace("/opt/gcrypt/lib/libgcrypt.so.20", path.trim());
    }
    Ok(line)
}

fn run_examples(name: &str) {
    let Ok(page) = fs::read_to_string(root().join(name)) else { return skip(name) };
    let is_run_here = |line: &&str| !ELSEWHERE.iter().any(|(start, _)| format!("{line}  ").starts_with(start));
    let examples = Vec::from_iter(commands(&page).into_iter().filter(is_run_here));
    if examples.is_empty() {
        return;
    }
    let scratch = readers_folder();
    for example in examples {
        let line = match with_local_libraries(&scratch, example) {
            Ok(line) => SHORTENED.iter().fold(line + " ", |line, (long, short)| line.replace(long, short)),
            // Later examples may need its output.
            Err(missing) => return skip(&missing),
        };
        let mut shell = Command::new("sh");
        let line = line.replace("~/", "./");
        shell.args(["-c", &format!("PATH=\"$PWD/bin:$PATH\"; {line}")]).current_dir(scratch.path(""));
        shell.envs(scratch.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
        let ran = Ran::from(shell.env("GITHUB_STEP_SUMMARY", "summary.md").output().unwrap());
        assert_eq!(ran.status, Some(0), "{name}: {example}\n{line}\n{}{}", ran.stdout, ran.stderr);
    }
}

fn pages() -> Vec<String> {
    let names = fs::read_dir(root().join("docs")).into_iter().flatten().map(|entry| entry.unwrap().file_name());
    let mut pages =
        Vec::from_iter(names.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md")));
    pages.sort();
    pages
}

#[test]
fn the_readme() {
    run_examples("README.md");
}

#[test]
fn half_of_the_pages() {
    pages().iter().step_by(2).for_each(|page| run_examples(page));
}

#[test]
fn the_other_half_of_the_pages() {
    pages().iter().skip(1).step_by(2).for_each(|page| run_examples(page));
}

#[test]
fn the_example_files_work() {
    let read = |name: &str| fs::read_to_string(root().join(name));
    let (Ok(plans), Ok(studies), Ok(rust)) = (read("docs/plans.md"), read("docs/studies.md"), read("docs/rust.md"))
    else {
        return skip("docs");
    };
    let scratch = Scratch::new();
    scratch.write("plan.toml", blocks(&plans, "toml")[0]);
    assert_ne!(
        scratch.json("run --plan plan.toml --impl rustcrypto --runs 1")["measurements"][0]["ns"],
        serde_json::Value::Null
    );
    scratch.write("study.toml", blocks(&studies, "toml")[0]);
    assert_eq!(scratch.json("study study.toml --quick")["claims"][0]["published"], "two thirds of the time");
    // The crate's own documentation has the same program, which `cargo test` compiles.
    let compiled = include_str!("../../src/lib.rs");
    assert!(blocks(&rust, "rust")[0].lines().all(|line| compiled.contains(line)));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    for name in pages().into_iter().chain(["README.md".into(), "CONTRIBUTING.md".into()]) {
        let page = root().join(&name);
        let Ok(text) = fs::read_to_string(&page) else { return skip(&name) };
        for link in
            text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://"))
        {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == section)
            };
            assert!(target.exists() && (section.is_empty() || has_section()), "{name}: {link}");
        }
    }
}
