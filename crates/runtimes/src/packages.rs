//! The packages that people add to a runtime, and where each is found. Nothing is ever downloaded.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use ciphergauge_platform::{Package, folders_in};

/// A package of Python's.
pub(super) struct Module {
    /// Follows `python/` in the implementation's name, and is its name for pip.
    pub name: &'static str,
    /// The names under which it may be imported.
    pub imports: &'static str,
    of_the_system: Package,
}

const fn module(name: &'static str, imports: &'static str, names: [&'static str; 5]) -> Module {
    Module { name, imports, of_the_system: Package::new("it", names) }
}

pub(super) const MODULES: [Module; 4] = [
    module("pynacl", "nacl", ["python3-nacl", "python3-pynacl", "python-pynacl", "py3-pynacl", ""]),
    module(
        "pycryptodome",
        "Cryptodome Crypto",
        ["python3-pycryptodome", "python3-pycryptodomex", "python-pycryptodome", "py3-pycryptodome", ""],
    ),
    module("blake3", "blake3", [""; 5]),
    module("bcrypt", "bcrypt", ["python3-bcrypt", "python3-bcrypt", "python-bcrypt", "py3-bcrypt", ""]),
];

impl Module {
    pub fn absence(&self) -> String {
        let other = self.of_the_system.command().map(|command| format!(", or with `{command}`")).unwrap_or_default();
        format!("found no {0} for this Python; install it with `python3 -m pip install {0}`{other}", self.name)
    }
}

/// A security provider for Java.
pub(super) struct Jar {
    pub class: &'static str,
    /// Maven's group and artifact.
    coordinates: [&'static str; 2],
    /// What its file's name begins with, in every packaging.
    stem: &'static str,
}

pub(super) const BOUNCY_CASTLE: Jar = Jar {
    class: "org.bouncycastle.jce.provider.BouncyCastleProvider",
    coordinates: ["org.bouncycastle", "bcprov-jdk18on"],
    stem: "bcprov",
};
pub(super) const CONSCRYPT: Jar = Jar {
    class: "org.conscrypt.OpenSSLProvider",
    coordinates: ["org.conscrypt", "conscrypt-openjdk-uber"],
    stem: "conscrypt-openjdk",
};

impl Jar {
    /// On the `CLASSPATH`; else the newest in Maven's local repository; else the system's.
    pub fn find(&self) -> Result<PathBuf, String> {
        let [group, artifact] = self.coordinates;
        let is_it = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(self.stem) && name.ends_with(".jar") && path.is_file()
        };
        let repository = env::home_dir().unwrap_or_default().join(".m2/repository");
        let versions = newest_first(&repository.join(group.replace('.', "/")).join(artifact), "");
        let of_maven = versions.into_iter().map(|(version, folder)| folder.join(format!("{artifact}-{version}.jar")));
        let of_the_system = Path::new("/usr/share/java").join(self.stem).with_extension("jar");
        folders_in("CLASSPATH").into_iter().chain(of_maven).chain([of_the_system]).find(is_it).ok_or_else(|| {
            format!(
                "found no {artifact}; install it with `mvn dependency:get -Dartifact={group}:{artifact}:RELEASE`, or \
                 put its jar on the CLASSPATH"
            )
        })
    }
}

/// The newest version of one of golang.org/x in Go's module cache, and its folder.
pub(super) fn go_module(name: &str) -> Result<(String, PathBuf), String> {
    let workspaces = folders_in("GOPATH").into_iter().chain(env::home_dir().map(|home| home.join("go")));
    let mut caches = folders_in("GOMODCACHE").into_iter().chain(workspaces.map(|folder| folder.join("pkg/mod")));
    let newest = caches
        .next()
        .and_then(|cache| newest_first(&cache.join("golang.org/x"), &format!("{name}@")).into_iter().next());
    newest.ok_or_else(|| {
        format!(
            "found no golang.org/x/{name}; install it with `go mod download golang.org/x/crypto@latest \
             golang.org/x/sys@latest`"
        )
    })
}

/// What lies in `folder` under `prefix` and a version, each with that version.
fn newest_first(folder: &Path, prefix: &str) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let versioned =
        |entry: fs::DirEntry| Some((entry.file_name().to_str()?.strip_prefix(prefix)?.to_owned(), entry.path()));
    let mut all = Vec::from_iter(entries.filter_map(versioned));
    let numbers = |version: &str| {
        Vec::from_iter(version.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u64>().ok()))
    };
    all.sort_by_key(|(version, _)| std::cmp::Reverse(numbers(version)));
    all
}

#[test]
fn versions_are_ordered_by_their_numbers() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["crypto@v0.9.0", "crypto@v0.41.0", "crypto@v0.0.0-20220722155217-630584e8d5aa", "sys@v0.50.0"] {
        fs::create_dir(folder.path().join(name)).unwrap();
    }
    let versions = Vec::from_iter(newest_first(folder.path(), "crypto@").into_iter().map(|(version, _)| version));
    assert_eq!(versions[..2], ["v0.41.0", "v0.9.0"]);
    assert_eq!(versions.len(), 3);
}
