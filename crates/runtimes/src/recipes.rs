//! Each runtime's sources, and the commands that build and start its worker.

use std::path::{Path, PathBuf};

use ciphergauge_platform::{Package, folders_in, is_program};

use super::{
    dotnet,
    packages::{BOUNCY_CASTLE, CONSCRYPT, Jar, go_module},
    toolchain::{Plan, Step, program},
};

/// A file's path in the build folder, and its text.
type Source = (&'static str, &'static str);

pub(super) struct Recipe {
    pub name: &'static str,
    /// What a user installs to get the toolchain.
    pub package: Package,
    pub sources: &'static [&'static [Source]],
    /// Finds the toolchain, without starting any program. The error is what is missing, or a whole reason that begins with "found no".
    pub plan: fn() -> Result<Plan, String>,
}

impl Recipe {
    const fn new(
        name: &'static str,
        package: Package,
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
    "message_lane.go" "mlkem.go" "mlkem_vectors.go" "kdf.go" "primitives.go" "rsa.go" "sha3.go" "team.go"
    "thread_linux.go" "thread_other.go" "tls_lane.go" "tls_party.go"
);
const JAVA_SOURCES: &[Source] = sources!("java":
    "Catalog.java" "Ciphers.java" "Der.java" "Digests.java" "Frame.java" "Job.java" "Kems.java" "KeyHolder.java"
    "KeyLane.java" "Lane.java" "Linux.java" "MessageLane.java" "Pbkdf2.java" "Primitive.java" "Providers.java" "Team.java" "TlsLane.java"
    "TlsParty.java" "Varying.java"
    "Worker.java"
);
const CSHARP_SOURCES: &[Source] = sources!("csharp":
    "Aead.cs" "BlockMode.cs" "Blowfish.cs" "Catalog.cs" "Digest.cs" "Frame.cs" "Job.cs" "Lane.cs" "Linux.cs" "Pbkdf2.cs"
    "Pi.cs" "Primitive.cs" "Team.cs" "Worker.cs"
);

const FOR_BOTAN: Package =
    Package::new("them", ["libbotan-3-dev g++", "botan3-devel gcc-c++", "botan gcc", "botan3-dev g++", "botan"])
        .before_debian_13("libbotan-2-dev g++");
const FOR_CRYPTOPP: Package = Package::new(
    "them",
    ["libcrypto++-dev g++", "cryptopp-devel gcc-c++", "crypto++ gcc", "crypto++-dev g++", "cryptopp"],
);
const FOR_FORTRAN: Package =
    Package::new("gfortran and g++", ["gfortran g++", "gcc-gfortran gcc-c++", "gcc-fortran", "gfortran g++", "gcc"]);
const FOR_GO: Package = Package::new("Go 1.19 or later", ["golang-go", "golang", "go", "go", "go"]);
const FOR_JAVA: Package = Package::new(
    "JDK 17 or later",
    ["default-jdk-headless", "java-latest-openjdk-devel", "jdk-openjdk", "openjdk21-jdk", "openjdk"],
);
const FOR_MONO: Package = Package::new("Mono", ["mono-mcs mono-runtime", "mono-core", "mono", "", "mono"]);
const FOR_DOTNET: Package =
    Package::new("the .NET SDK 8 or later", ["", "dotnet-sdk-8.0", "dotnet-sdk", "dotnet8-sdk", "dotnet"]);
const FOR_NODE: Package = Package::new("Node 18 or later", ["nodejs", "nodejs", "nodejs", "nodejs", "node"]);
const FOR_PYTHON: Package = Package::new("Python 3.9 or later", ["python3", "python3", "python", "python3", "python"]);

pub(super) static BOTAN: Recipe =
    Recipe::new("botan-cpp", FOR_BOTAN, &[NATIVE_SOURCES, sources!("botan": "library.cpp")], botan);
pub(super) static CRYPTOPP: Recipe = Recipe::new(
    "cryptopp",
    FOR_CRYPTOPP,
    &[NATIVE_SOURCES, sources!("cryptopp": "derivations.hpp" "library.cpp" "primitives.hpp")],
    cryptopp,
);
pub(super) static FORTRAN: Recipe = Recipe::new(
    "fortran",
    FOR_FORTRAN,
    &[NATIVE_SOURCES, sources!("fortran": "additive.F90" "exclusive_or.f90" "library.cpp")],
    fortran,
);
pub(super) static GO: Recipe = Recipe::new("go", FOR_GO, &[GO_SOURCES], || go(&[], "go 1.19\n\nuse ./go\n".into()));
pub(super) static GO_X_CRYPTO: Recipe =
    Recipe::new("go/x-crypto", FOR_GO, &[GO_SOURCES, sources!("go": "x_crypto.go")], go_with_x_crypto);
pub(super) static JAVA: Recipe = Recipe::new("java", FOR_JAVA, &[JAVA_SOURCES], || java(None));
pub(super) static JAVA_BOUNCY_CASTLE: Recipe =
    Recipe::new("java/bouncycastle", FOR_JAVA, &[JAVA_SOURCES], || java(Some(BOUNCY_CASTLE)));
pub(super) static JAVA_CONSCRYPT: Recipe =
    Recipe::new("java/conscrypt", FOR_JAVA, &[JAVA_SOURCES], || java(Some(CONSCRYPT)));
pub(super) static MONO: Recipe = Recipe::new("mono", FOR_MONO, &[CSHARP_SOURCES], mono);
pub(super) static DOTNET: Recipe =
    Recipe::new("dotnet", FOR_DOTNET, &[CSHARP_SOURCES], || dotnet::plan(&Vec::from_iter(paths(CSHARP_SOURCES))));
pub(super) static NODE: Recipe = Recipe::new(
    "node",
    FOR_NODE,
    &[sources!("node": "package.json" "case.js" "derivations.js" "frames.js" "linux.js" "main.js" "primitives.js")],
    node,
);
pub(super) static PYTHON: Recipe = Recipe::new(
    "python",
    FOR_PYTHON,
    &[sources!("python":
        "case.py" "ciphers.py" "derivations.py" "digests.py" "frames.py" "main.py" "primitive.py" "with_bcrypt.py"
        "with_blake3.py" "with_pycryptodome.py" "with_pynacl.py"
    )],
    python,
);

const CPP_COMPILERS: &[&str] = &["c++", "g++", "clang++"];
const CPP_FLAGS: &str = "-std=c++17 -O2 -pthread";

fn paths(sources: &[Source]) -> impl Iterator<Item = &'static str> {
    sources.iter().map(|(path, _)| *path)
}

fn botan() -> Result<Plan, String> {
    let with = |version| with_cpp_library("botan", version, "botan/build.h", version, "headers of Botan");
    // Botan 3's headers are in C++20.
    let in_cpp_20 = |plan: Plan| Plan {
        steps: Vec::from_iter(plan.steps.into_iter().map(|step| step.with(["-std=c++20"]))),
        ..plan
    };
    with("botan-3").map(in_cpp_20).or_else(|_| with("botan-2"))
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

fn go_with_x_crypto() -> Result<Plan, String> {
    program(&["go"])?;
    let ((version, crypto), (_, sys)) = (go_module("crypto")?, go_module("sys")?);
    // A workspace may not ask for an older Go than its modules do.
    let go_lines = [&crypto, &sys].map(|module| std::fs::read_to_string(module.join("go.mod")).unwrap_or_default());
    let minor = |line: &str| line.strip_prefix("go 1.")?.split('.').next()?.parse::<u32>().ok();
    let least = go_lines.iter().flat_map(|text| text.lines()).filter_map(minor).fold(21, u32::max);
    let module = format!(
        "module ciphergauge/worker\ngo 1.{least}.0\nrequire golang.org/x/crypto v0.0.0\nrequire golang.org/x/sys v0.0.0\n\
         replace golang.org/x/crypto => {crypto:?}\nreplace golang.org/x/sys => {sys:?}\n"
    );
    let flags = ["-tags=xcrypto", &format!("-ldflags=-X=main.packageVersion={version}")];
    let mut plan = go(&flags, format!("go 1.{least}.0\n\nuse ./go\n"))?;
    // It is written after the sources, and so takes the place of theirs.
    plan.generated.push(("go/go.mod", module));
    Ok(plan)
}

fn go(flags: &[&str], workspace: String) -> Result<Plan, String> {
    let go = program(&["go"])?;
    // These change what the compiler makes, so each setting of them gets a worker of its own.
    let switches = ["GOAMD64", "GOARM64", "GOEXPERIMENT", "GOFIPS140"].map(std::env::var_os);
    Ok(Plan {
        steps: vec![
            Step::new(&go, "build -buildvcs=false -trimpath -o worker").with(flags).with(["ciphergauge/worker"]),
        ],
        generated: vec![("go.work", workspace), ("switches", format!("{switches:?}"))],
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

fn java(provider: Option<Jar>) -> Result<Plan, String> {
    // -Xbatch compiles in the foreground, so that warming ends with the compiler's work done. The young generation
    // is small and fixed, so that a sample holds collections. The performance file would go to /tmp. The CPU
    // time of a compiler's thread that ended could not be told from the code's.
    const FLAGS: &str = "-Xbatch -XX:CompileThresholdScaling=0.25 -XX:MaxRAMPercentage=75 \
                         -XX:-UsePerfData -XX:+DisableAttachMechanism -XX:-UseDynamicNumberOfCompilerThreads";
    const COLLECTOR: [&str; 2] = ["-XX:+UseSerialGC", "-Xmn8m"];
    const JAVAC_FLAGS: &str = "-J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -proc:none -cp classes -d classes";
    let chosen = folders_in("JAVA_HOME").into_iter().find_map(|home| javac_in(&home));
    let javac = chosen.map_or_else(|| program(&["javac"]), Ok)?;
    let of_same_jdk = |name: &str| {
        let beside = javac.canonicalize().ok().map(|javac| javac.with_file_name(name));
        beside.filter(|path| is_program(path)).map_or_else(|| program(&[name]), Ok)
    };
    let (java, jar) = (of_same_jdk("java")?, of_same_jdk("jar")?);
    // Java does not start if two collectors are chosen.
    let options =
        ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"].map(|name| std::env::var(name).unwrap_or_default());
    let has_collector =
        options.iter().flat_map(|it| it.split_whitespace()).any(|it| it.starts_with("-XX:+Use") && it.ends_with("GC"));
    let mut runner = Step::new(&java, FLAGS).with(COLLECTOR.into_iter().filter(|_| !has_collector));
    if let Some(provider) = provider {
        runner = runner.with([
            format!("-Dprovider.class={}", provider.class),
            format!("-Dprovider.jar={}", provider.find()?.display()),
        ]);
    }
    Ok(Plan {
        steps: vec![
            Step::new(&javac, JAVAC_FLAGS).with(paths(JAVA_SOURCES)),
            Step::new(&jar, "-J-XX:-UsePerfData -0cfe worker.jar Worker -C classes ."),
        ],
        runner: Some(runner.with(["-jar"])),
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
