//! Each runtime's sources, and the commands that build and start its worker.

use std::path::{Path, PathBuf};

use ciphergauge_platform::{folders_in, is_program};

use super::{
    dotnet,
    toolchain::{Plan, Step, program},
};

/// A file's path in the build folder, and its text.
type Source = (&'static str, &'static str);

pub(super) struct Recipe {
    pub name: &'static str,
    /// What a user installs to get the toolchain.
    pub package: &'static str,
    pub sources: &'static [&'static [Source]],
    /// Finds the toolchain, without starting any program.
    pub plan: fn() -> Result<Plan, String>,
}

impl Recipe {
    const fn new(
        name: &'static str,
        package: &'static str,
        sources: &'static [&'static [Source]],
        plan: fn() -> Result<Plan, String>,
    ) -> Self {
        Self { name, package, sources, plan }
    }
}

macro_rules! sources {
    ($folder:literal: $($file:literal)+) => {
        &[$((concat!($folder, "/", $file), include_str!(concat!("../workers/", $folder, "/", $file)))),+]
    };
}

const NATIVE_SOURCES: &[Source] =
    sources!("native": "cipher_name.hpp" "frames.hpp" "guarded.hpp" "lane.hpp" "library.hpp" "serve.cpp" "team.hpp");
const GO_SOURCES: &[Source] = sources!("go":
    "go.mod" "catalog.go" "curves.go" "ecdh.go" "frames.go" "key_catalog.go" "key_lane.go" "lane.go" "main.go"
    "message_lane.go" "mlkem.go" "mlkem_vectors.go" "pbkdf2.go" "primitives.go" "rsa.go" "sha3.go" "team.go"
    "thread_linux.go" "thread_other.go" "tls_lane.go" "tls_party.go"
);
const JAVA_SOURCES: &[Source] = sources!("java":
    "Catalog.java" "Ciphers.java" "Der.java" "Digests.java" "Frame.java" "Job.java" "Kems.java" "KeyHolder.java"
    "KeyLane.java" "Lane.java" "Linux.java" "MessageLane.java" "Pbkdf2.java" "Primitive.java" "Team.java" "TlsLane.java"
    "TlsParty.java" "Varying.java"
    "Worker.java"
);
const CSHARP_SOURCES: &[Source] = sources!("csharp":
    "Aead.cs" "BlockMode.cs" "Blowfish.cs" "Catalog.cs" "Digest.cs" "Frame.cs" "Job.cs" "Lane.cs" "Linux.cs" "Pbkdf2.cs"
    "Pi.cs" "Primitive.cs" "Team.cs" "Worker.cs"
);

pub(super) static BOTAN: Recipe =
    Recipe::new("botan-cpp", "libbotan-2-dev and g++", &[NATIVE_SOURCES, sources!("botan": "library.cpp")], botan);
pub(super) static CRYPTOPP: Recipe = Recipe::new(
    "cryptopp",
    "libcrypto++-dev and g++",
    &[NATIVE_SOURCES, sources!("cryptopp": "derivations.hpp" "library.cpp" "primitives.hpp")],
    cryptopp,
);
pub(super) static FORTRAN: Recipe = Recipe::new(
    "fortran",
    "gfortran and g++",
    &[NATIVE_SOURCES, sources!("fortran": "additive.F90" "exclusive_or.f90" "library.cpp")],
    fortran,
);
pub(super) static GO: Recipe = Recipe::new("go", "golang-go (Go 1.19 or later)", &[GO_SOURCES], go);
pub(super) static JAVA: Recipe = Recipe::new("java", "default-jdk-headless (JDK 17 or later)", &[JAVA_SOURCES], java);
pub(super) static MONO: Recipe = Recipe::new("mono", "mono-mcs and mono-runtime", &[CSHARP_SOURCES], mono);
pub(super) static DOTNET: Recipe = Recipe::new("dotnet", "dotnet-sdk (8 or later)", &[CSHARP_SOURCES], || {
    dotnet::plan(&Vec::from_iter(paths(CSHARP_SOURCES)))
});
pub(super) static NODE: Recipe = Recipe::new(
    "node",
    "nodejs (18 or later)",
    &[sources!("node": "package.json" "case.js" "derivations.js" "frames.js" "linux.js" "main.js" "primitives.js")],
    node,
);
pub(super) static PYTHON: Recipe = Recipe::new(
    "python",
    "python3 (3.9 or later)",
    &[sources!("python": "case.py" "ciphers.py" "derivations.py" "digests.py" "frames.py" "main.py" "primitive.py")],
    python,
);

const CPP_COMPILERS: &[&str] = &["c++", "g++", "clang++"];
const CPP_FLAGS: &str = "-std=c++17 -O2 -pthread";

fn paths(sources: &[Source]) -> impl Iterator<Item = &'static str> {
    sources.iter().map(|(path, _)| *path)
}

fn botan() -> Result<Plan, String> {
    with_cpp_library("botan", "botan-2", "botan/build.h", "botan-2", "headers of Botan 2")
}

fn cryptopp() -> Result<Plan, String> {
    with_cpp_library("cryptopp", "", "cryptopp/config_ver.h", "cryptopp", "headers of Crypto++ 8.3 or later")
}

/// The library's headers lie in `subfolder` of a folder of includes, and `header` changes with its version.
fn with_cpp_library(worker: &str, subfolder: &str, header: &str, link: &str, missing: &str) -> Result<Plan, String> {
    let compiler = program(CPP_COMPILERS)?;
    let usual = ["/usr/local/include", "/opt/homebrew/include", "/usr/include"].map(PathBuf::from);
    let header = |includes: &Path| includes.join(subfolder).join(header);
    let mut folders = folders_in("CPATH").into_iter().chain(usual);
    let includes = folders.find(|folder| header(folder).is_file()).ok_or(missing)?;
    let mut step =
        Step::new(&compiler, CPP_FLAGS).with(["-o", "worker", "native/serve.cpp", &format!("{worker}/library.cpp")]);
    step = step.with([format!("-I{}", includes.join(subfolder).display())]);
    if includes != Path::new("/usr/include") {
        let libraries = includes.with_file_name("lib");
        let libraries = libraries.display();
        step = step.with([format!("-L{libraries}"), format!("-Wl,-rpath,{libraries}")]);
    }
    let steps = vec![step.with([&format!("-l{link}"), "-ldl"])];
    Ok(Plan { toolchain: vec![compiler, header(&includes)], steps, ..Plan::default() })
}

fn fortran() -> Result<Plan, String> {
    // The null must stay a loop over words, and not become a call of `memcpy`.
    const FLAGS: &str = "-c -O2 -fwrapv -fno-tree-loop-distribute-patterns -falign-functions=64 -falign-loops=64";
    let (gfortran, cpp) = (program(&["gfortran"])?, program(CPP_COMPILERS)?);
    let mut steps = vec![
        Step::new(&cpp, CPP_FLAGS).with(["-c", "native/serve.cpp", "fortran/library.cpp"]),
        Step::new(&gfortran, FLAGS).with(["fortran/exclusive_or.f90"]),
    ];
    for (variant, combine) in [("call", "-DCOMBINE=exclusive_or"), ("intrinsic", "-DCOMBINE=ieor")] {
        steps.push(Step::new(&gfortran, FLAGS).with([combine, "fortran/additive.F90"]));
        steps.push(Step::new(&cpp, "-pthread serve.o library.o additive.o exclusive_or.o -o").with([variant]));
    }
    Ok(Plan { toolchain: vec![gfortran, cpp], steps, ..Plan::default() })
}

fn go() -> Result<Plan, String> {
    let go = program(&["go"])?;
    Ok(Plan {
        steps: vec![Step::new(&go, "build -buildvcs=false -trimpath -o worker ciphergauge/worker")],
        generated: vec![("go.work", "go 1.19\n\nuse ./go\n".into())],
        toolchain: vec![go],
        // An empty GOWORK finds the go.work above, which ends the search through the folders further up.
        environment: &[
            ("CGO_ENABLED", "0"),
            ("GO111MODULE", "on"),
            ("GOENV", "off"),
            ("GOFLAGS", ""),
            ("GOPROXY", "off"),
            ("GOTMPDIR", ""),
            ("GOTOOLCHAIN", "local"),
            ("GOWORK", ""),
        ],
        ..Plan::default()
    })
}

fn java() -> Result<Plan, String> {
    // -Xbatch compiles in the foreground, so that warming ends with the compiler's work done. The young generation
    // is small and fixed, so that a sample holds collections. The performance file would go to /tmp.
    const FLAGS: &str = "-Xbatch -XX:CompileThresholdScaling=0.25 -XX:+UseSerialGC -Xmn8m -XX:MaxRAMPercentage=75 \
                         -XX:-UsePerfData -XX:+DisableAttachMechanism -jar";
    const JAVAC_FLAGS: &str = "-J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -proc:none -cp classes -d classes";
    let chosen = folders_in("JAVA_HOME").into_iter().find_map(|home| javac_in(&home));
    let javac = chosen.map_or_else(|| program(&["javac"]), Ok)?;
    let of_same_jdk = |name: &str| {
        let beside = javac.canonicalize().ok().map(|javac| javac.with_file_name(name));
        beside.filter(|path| is_program(path)).map_or_else(|| program(&[name]), Ok)
    };
    let (java, jar) = (of_same_jdk("java")?, of_same_jdk("jar")?);
    Ok(Plan {
        steps: vec![
            Step::new(&javac, JAVAC_FLAGS).with(paths(JAVA_SOURCES)),
            Step::new(&jar, "-J-XX:-UsePerfData -0cfe worker.jar Worker -C classes ."),
        ],
        runner: Some(Step::new(&java, FLAGS)),
        toolchain: vec![javac, java],
        ..Plan::default()
    })
}

/// A `JAVA_HOME` may be left at a JRE, or at an old release for some other program's sake.
fn javac_in(home: &Path) -> Option<PathBuf> {
    const OLDEST_JDK: u32 = 17;
    let release = std::fs::read_to_string(home.join("release")).unwrap_or_default();
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
    let major = version.and_then(|version| version.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok());
    Some(home.join("bin/javac")).filter(|javac| is_program(javac) && major.is_none_or(|major| major >= OLDEST_JDK))
}

fn mono() -> Result<Plan, String> {
    let (mcs, mono) = (program(&["mcs"])?, program(&["mono"])?);
    Ok(Plan {
        steps: vec![Step::new(&mcs, "-optimize -out:worker.exe").with(paths(CSHARP_SOURCES))],
        runner: Some(Step::new(&mono, "")),
        toolchain: vec![mcs, mono],
        environment: &[("MONO_DISABLE_SHARED_AREA", "1")],
        ..Plan::default()
    })
}

fn node() -> Result<Plan, String> {
    let runner = Some(Step::new(&program(&["node", "nodejs"])?, ""));
    Ok(Plan { runner, reveals_runner: Some(&["-p", "process.execPath"]), ..Plan::default() })
}

/// `-E` ignores PYTHONPATH, and unlike `-I` keeps what `pip install --user` put in place.
fn python() -> Result<Plan, String> {
    let runner = Some(Step::new(&program(&["python3"])?, "-E"));
    Ok(Plan { runner, reveals_runner: Some(&["-E", "-c", "import sys; print(sys.executable)"]), ..Plan::default() })
}
