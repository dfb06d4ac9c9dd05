//! The workers for other runtimes, and what happens when they cannot be built.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use ciphergauge_catalog::Algorithm;
use ciphergauge_runtimes::{packages, runtimes};

use crate::{
    run::BRIEFLY,
    support::{Ran, Scratch, column, skip},
};

fn is_here(runtime: &str) -> bool {
    let is_here = runtimes().iter().any(|(name, found)| *name == runtime && found.is_ok());
    if !is_here {
        skip(runtime);
    }
    is_here
}

/// A folder in which every file that some toolchain would pick up is broken.
fn cluttered() -> Scratch {
    let scratch = Scratch::new();
    let files = ["go.mod", "go.work", "global.json", "package.json", "hashlib.py", "Worker.class", ".python-version"];
    files.into_iter().for_each(|name| scratch.write(name, "} broken"));
    scratch
}

/// It offers each algorithm and passes every check, gets a figure with `options`, and `apply` agrees if it can be fed.
fn serves(runtime: &str, algorithms: &str, options: &str) {
    if !is_here(runtime) {
        return;
    }
    let scratch = cluttered();
    let mut verify = scratch.command(&format!("verify --quick --impl {runtime} --format json"));
    let ran = Ran::from(verify.env("PYTHONPATH", ".").env("CLASSPATH", ".").output().unwrap());
    let checked = column(&ran.expect_status(0).json()["checks"], "algorithm");
    for algorithm in algorithms.split(' ').chain((runtime != "botan-cpp").then_some("null")) {
        assert!(checked.iter().any(|name| name == algorithm), "{runtime} lacks {algorithm}");
    }

    let first = algorithms.split(' ').next().unwrap();
    let results = scratch.json(&format!("run {first} --impl {runtime} --sizes 64 --runs 1 --budget 60s {options}"));
    assert!(column(&results["measurements"], "algorithm").contains(&first.into()), "{results}");
    assert_eq!(results["failures"], serde_json::json!([]));

    if !["botan-cpp", "fortran"].contains(&runtime) {
        scratch.write("message", [7; 100_003]);
        let digest = |implementation| scratch.run(&format!("apply sha256 message --impl {implementation}"));
        assert_eq!(digest(runtime).expect_status(0).stdout, digest("rustcrypto").stdout);
    }
}

#[test]
fn botan_in_cpp() {
    let algorithms = "aes-128-gcm aes-256-xts aes-128-ccm aes-128-ocb des-ede3-cbc sm4-ctr xchacha20-poly1305";
    serves("botan-cpp", algorithms, "--threads 2 --fresh-key --in-place");
}

#[test]
fn cryptopp() {
    let algorithms = "aes-128-gcm aes-256-xts aes-128-ccm des-xex3-cbc safer-k64-ecb gost28147-ctr md2 hmac-sha256";
    serves("cryptopp", algorithms, "--threads 2 --fresh-key --in-place");
}

#[test]
fn fortran() {
    serves("fortran", "additive-double additive-word additive-long additive-random", "--threads 2 --fresh-key");
}

#[test]
fn go() {
    let algorithms = "aes-128-gcm aes-256-ctr des-ede-cbc sha512-256 hmac-md5 rsa-2048-pss rsa-3072-oaep ecdsa-p384";
    serves("go", algorithms, "--threads 2 --fresh-key --in-place");
}

#[test]
fn java() {
    let algorithms = "aes-128-gcm chacha20 chacha20-poly1305 blowfish-448-ecb des-ede-cbc rc2-128-cbc md2 hmac-sha3-256 \
                      rsa-4096 rsa-2048-pss rsa-3072-oaep ecdsa-p384 x25519 ecdh-p256";
    serves("java", algorithms, "--threads 2 --fresh-key --in-place");
}

#[test]
fn mono() {
    let algorithms = "aes-256-cbc blowfish-448-cbc des-ecb des-ede-cbc rc2-128-cbc ripemd160 hmac-sha512";
    serves("mono", algorithms, "--threads 2 --fresh-key --in-place");
}

#[test]
fn dotnet() {
    let algorithms = "aes-128-gcm aes-256-cbc blowfish-448-ecb des-ede3-cbc sha384 hmac-sha256";
    serves("dotnet", algorithms, "--threads 2 --fresh-key --in-place");
}

#[test]
fn node() {
    serves("node", "aes-128-gcm aes-128-ccm aes-256-xts chacha20 des-ede3-cbc blake2b hmac-sha256", "--fresh-key");
}

#[test]
fn python() {
    serves("python", "hmac-sha256 sha3-512 blake2s md5", "--fresh-key");
}

/// A package of a runtime passes every check, with some of each of `algorithms`, and the first gets a figure.
fn package_serves(package: &str, algorithms: &str) {
    if !packages().iter().any(|(name, found)| name == package && found.is_ok()) {
        return skip(package);
    }
    let scratch = Scratch::new();
    let checked = column(&scratch.json(&format!("verify --quick --impl {package}"))["checks"], "algorithm");
    for algorithm in algorithms.split(' ') {
        assert!(checked.iter().any(|name| name == algorithm), "{package} lacks {algorithm}");
    }
    let first = algorithms.split(' ').next().unwrap();
    let results = scratch.json(&format!("run {first} --impl {package} --sizes 64 --runs 1 --budget 60s"));
    assert!(column(&results["measurements"], "implementation").contains(&package.into()), "{results}");
}

#[test]
fn the_packages_of_go() {
    package_serves("go/x-crypto", "chacha20-poly1305 xchacha20-poly1305 blake2b argon2id scrypt");
}

#[test]
fn the_packages_of_java() {
    package_serves("java/bouncycastle", "aes-128-ocb blake2b sm4-cbc shake128 ed448");
    package_serves("java/conscrypt", "aes-128-gcm chacha20-poly1305 sha256 ecdsa-p256");
}

#[test]
fn the_packages_of_python() {
    package_serves("python/pynacl", "xchacha20-poly1305 blake2b");
    package_serves("python/pycryptodome", "aes-128-gcm sha3-256 aes-128-cmac");
    package_serves("python/blake3", "blake3");
    package_serves("python/bcrypt", "bcrypt");
}

#[test]
fn java_runs_under_the_collector_that_the_user_chose() {
    if is_here("java") {
        let scratch = Scratch::new();
        let mut list = scratch.command("list sha256 --impl java --format json");
        let listed = Ran::from(list.env("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC").output().unwrap()).json();
        assert_eq!(column(&listed["entries"], "available"), ["true"], "{listed}");
    }
}

/// Each of `algorithms` gets a figure for each of its operations, and what was timed is found right.
fn measures(runtime: &str, algorithms: &str, options: &str) {
    let line = format!("run {algorithms} --impl {runtime} --runs 1 --budget 300s {options}");
    let results = Scratch::new().json(&line);
    assert_eq!(results["failures"], serde_json::json!([]));
    let measured = column(&results["measurements"], "algorithm");
    for name in algorithms.split(' ') {
        let algorithm: Algorithm = name.parse().unwrap();
        let figures = measured.iter().filter(|measured| *measured == name).count();
        assert_eq!(figures, algorithm.default_operations().len(), "{runtime}, {name}: {results}");
    }
}

#[test]
fn go_and_java_sign_on_several_threads() {
    for runtime in ["go", "java"].into_iter().filter(|runtime| is_here(runtime)) {
        measures(runtime, "ed25519", "--threads 2");
    }
}

#[test]
fn runtimes_derive_keys_with_given_parameters() {
    let (pbkdf2, both) = ("pbkdf2-sha512:iterations=9", "pbkdf2-sha512:iterations=9 scrypt:n=16:r=2:p=3");
    let offers = [("cryptopp", both), ("node", both), ("python", both), ("mono", pbkdf2), ("dotnet", pbkdf2)];
    for (runtime, algorithms) in offers.into_iter().chain([("java", pbkdf2)]).filter(|offer| is_here(offer.0)) {
        measures(runtime, algorithms, "");
    }
}

#[test]
fn python_offers_ciphers_where_cryptography_is_installed() {
    let imported = Command::new("python3").args(["-E", "-c", "import cryptography"]).output();
    if !imported.is_ok_and(|output| output.status.success()) {
        return skip("Python's cryptography");
    }
    let entries = Scratch::new().json("list aes-128-gcm aes-256-cbc chacha20 poly1305 --impl python");
    assert_eq!(column(&entries["entries"], "available"), ["true"; 4]);
}

/// A machine with an empty cache, whose only toolchain is a `go` that runs `script`.
struct Bare(Scratch);

impl Bare {
    fn with_go(script: &str) -> Self {
        let scratch = Scratch::new();
        fs::create_dir(scratch.path("bin")).unwrap();
        let log = scratch.path("started");
        scratch.write("bin/go", format!("#!/bin/sh\necho go >> '{}'\n{script}\n", log.display()));
        fs::set_permissions(scratch.path("bin/go"), fs::Permissions::from_mode(0o755)).unwrap();
        Self(scratch)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.0.command(line);
        command.env("PATH", self.0.path("bin")).env("XDG_CACHE_HOME", self.0.path("cache")).env_remove("DOTNET_ROOT");
        command.env_remove("JAVA_HOME").env("GOMODCACHE", self.0.path("no modules"));
        command
    }

    fn starts(&self) -> usize {
        fs::read_to_string(self.0.path("started")).map_or(0, |log| log.lines().count())
    }

    /// Why Go got no figure, in a run that goes on without it.
    fn reason(&self, adjust: impl FnOnce(&mut Command) -> &mut Command) -> String {
        let mut command = self.command(&format!("run sha256 md5 --impl all --sizes 64 {BRIEFLY} --format json"));
        let results = Ran::from(adjust(&mut command).output().unwrap()).expect_status(0).json();
        let measured = column(&results["measurements"], "implementation");
        assert!(measured.contains(&"rustcrypto".into()) && !measured.contains(&"go".into()), "{measured:?}");
        let absences = results.as_object().unwrap().values().filter_map(|value| value.as_array()).flatten();
        absences.filter(|entry| entry["implementation"] == "go").filter_map(|entry| entry["reason"].as_str()).collect()
    }
}

#[test]
fn a_relative_path_entry_finds_no_toolchain() {
    let machine = Bare::with_go("exit 0");
    let reason = machine.reason(|command| command.current_dir(machine.0.path("bin")).env("PATH", ".::../bin"));
    assert!(reason.contains("found no go on the PATH; install Go"), "{reason}");
    assert_eq!(machine.starts(), 0);
}

#[test]
fn java_home_chooses_the_jdk_unless_that_is_too_old() {
    let machine = Bare::with_go("exit 0");
    fs::create_dir_all(machine.0.path("jdk/bin")).unwrap();
    for program in ["javac", "java", "jar"] {
        fs::copy(machine.0.path("bin/go"), machine.0.path(&format!("jdk/bin/{program}"))).unwrap();
    }
    for (version, found) in [("25.0.1", "go, java."), ("17", "go, java."), ("11.0.2", "go."), ("1.8.0_392", "go.")] {
        machine.0.write("jdk/release", format!("JAVA_VERSION=\"{version}\"\n"));
        let output = machine.command("list sha256").env("JAVA_HOME", machine.0.path("jdk")).output().unwrap();
        let listed = Ran::from(output).expect_status(0).stdout;
        assert!(listed.contains(&format!("Runtimes found: {found}")), "{version}: {listed}");
    }
}

#[test]
fn a_failed_build_is_tried_once_and_quoted() {
    let machine = Bare::with_go("echo 'the linker is missing' >&2; exit 1");
    let reason = machine.reason(|command| command);
    assert!(reason.contains("go failed (the linker is missing); install or repair Go"), "{reason}");
    assert_eq!(machine.starts(), 1);
    assert_eq!(fs::read_dir(machine.0.path("cache/ciphergauge/workers")).unwrap().count(), 0);
}

#[test]
fn a_cache_that_cannot_be_written_or_trusted_is_a_reason() {
    let machine = Bare::with_go("exit 0");
    machine.0.write("file", "");
    let reason = machine.reason(|command| command.env("XDG_CACHE_HOME", machine.0.path("file")));
    assert!(reason.contains("cannot be written to the cache folder") && reason.contains("XDG_CACHE_HOME"), "{reason}");

    let workers = machine.0.path("cache/ciphergauge/workers");
    fs::create_dir_all(&workers).unwrap();
    fs::set_permissions(&workers, fs::Permissions::from_mode(0o777)).unwrap();
    assert!(machine.reason(|command| command).contains("others can write"));
    assert_eq!(machine.starts(), 0);
}

#[test]
fn a_plain_list_names_the_runtimes_and_builds_none() {
    let machine = Bare::with_go("exit 0");
    let listed = Ran::from(machine.command("list sha256").output().unwrap()).expect_status(0).stdout;
    assert!(listed.contains("Runtimes found: go.") && listed.contains("java is missing: found no javac"), "{listed}");
    assert_eq!(machine.starts(), 0);
}
