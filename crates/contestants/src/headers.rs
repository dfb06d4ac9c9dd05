//! Holds the bindings against a library's own headers, by having a C++ compiler assert what they assume.

use std::{
    fmt::Write as _,
    io::Write as _,
    process::{Command, Stdio},
};

/// Each type is its Rust text and its size.
pub(crate) struct Signature {
    pub name: &'static str,
    pub arguments: &'static [(&'static str, usize)],
    pub result: &'static [(&'static str, usize)],
}

/// `matches` compares the result and the arguments of a function with a text that has one letter for each.
const PRELUDE: &str = r"
#include <cstddef>
#include <type_traits>
template <class T> constexpr bool is(char kind) {
    if constexpr (std::is_void_v<T>) return kind == 'v';
    else if constexpr (std::is_pointer_v<T>)
        return kind == 'p' || kind == (std::is_const_v<std::remove_pointer_t<T>> ? 'c' : 'm');
    else return (std::is_integral_v<T> || std::is_enum_v<T>) && kind == char('0' + sizeof(T));
}
template <class R, class... A> constexpr bool matches(R (*)(A...), const char *kinds) {
    return is<R>(*kinds++) && (is<A>(*kinds++) && ...) && !*kinds;
}
";
const ABSENT: &str = "the header is absent";

fn kind(&(text, size): &(&str, usize)) -> char {
    match text.split_whitespace().next() {
        Some("*const") => 'c',
        Some("*mut" | "&mut") => 'm',
        Some("Handle" | "BlockFunction") => 'p',
        _ => char::from(b'0' + size as u8),
    }
}

/// Where another version of a library is installed, from `CIPHERGAUGE_TEST_PREFIX_{name}`. If not, a line says so.
pub(crate) fn prefix_of(name: &str) -> Option<String> {
    let variable = format!("CIPHERGAUGE_TEST_PREFIX_{name}");
    let prefix = std::env::var(&variable).ok();
    if prefix.is_none() {
        writeln!(std::io::stderr(), "skipped the headers of {name}: {variable} is not set").unwrap();
    }
    prefix
}

pub(crate) struct Headers {
    first: &'static str,
    source: String,
    folder: String,
}

impl Headers {
    pub fn new(files: &[&'static str]) -> Self {
        let include = |file| format!("#if !__has_include(<{file}>)\n#error {ABSENT}\n#endif\n#include <{file}>\n");
        Self {
            first: files[0],
            source: files.iter().map(include).collect::<String>() + PRELUDE,
            folder: "/usr/include/botan-2".into(),
        }
    }

    /// Looks for headers there before the usual places.
    pub fn searching(self, folder: impl Into<String>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Every function of `tables` is declared alike under each of `prefixes`.
    pub fn declare(self, prefixes: &[&str], tables: &[&[Signature]]) -> Self {
        let signatures = tables.iter().copied().flatten();
        self.hold(signatures.flat_map(|Signature { name, arguments, result }| {
            let kinds: String =
                [result.first().map_or('v', kind)].into_iter().chain(arguments.iter().map(kind)).collect();
            let name = name.trim_start_matches("r#");
            prefixes.iter().map(move |prefix| format!("matches({prefix}{name}, \"{kinds}\")"))
        }))
    }

    pub fn define(self, constants: &[(&str, i128)]) -> Self {
        self.hold(constants.iter().map(|(name, value)| format!("{name} == {value}")))
    }

    pub fn fit(self, structures: &[&str], bytes: usize) -> Self {
        self.hold(structures.iter().map(|name| format!("sizeof({name}) <= {bytes} && alignof({name}) <= 64")))
    }

    pub fn hold(mut self, conditions: impl IntoIterator<Item = String>) -> Self {
        conditions.into_iter().for_each(|condition| writeln!(self.source, "static_assert({condition});").unwrap());
        self
    }

    pub fn check(self) {
        if let Some(errors) = self.errors() {
            assert!(errors.is_empty(), "{errors}");
        }
    }

    /// `None`, and a line that says so, without the compiler or the headers.
    fn errors(self) -> Option<String> {
        let mut compiler = Command::new("c++");
        compiler.args(["-std=c++17", "-fsyntax-only", "-w", "-I", &self.folder, "-xc++", "-"]);
        // Under an emulator the headers are those of the real machine, which hide their part for Arm.
        compiler.args(cfg!(target_arch = "aarch64").then_some("-DBOTAN_TARGET_CPU_IS_ARM_FAMILY"));
        let errors = compiler.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().ok().map(|mut compiler| {
            compiler.stdin.take().unwrap().write_all(self.source.as_bytes()).unwrap();
            let output = compiler.wait_with_output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            if output.status.success() { String::new() } else { format!("{}\n{said}", output.status) }
        });
        let errors = errors.filter(|errors| !errors.contains(ABSENT));
        if errors.is_none() {
            let missing = format!("a C++ compiler or {} is missing", self.first);
            assert!(std::env::var_os("CIPHERGAUGE_TEST_EVERYTHING").is_none(), "{missing}");
            // Not `eprintln!`, which the test runner would hide.
            writeln!(std::io::stderr(), "skipped {}: {missing}", std::thread::current().name().unwrap_or("a test"))
                .unwrap();
        }
        errors
    }
}

#[test]
fn a_wrong_binding_is_caught() {
    let (output, input, length) = (("*mut u8", 8), ("*const u8", 8), ("usize", size_of::<usize>()));
    let is_accepted = |arguments: Vec<(&'static str, usize)>| {
        let signature = Signature { name: "memcpy", arguments: arguments.leak(), result: &[("Handle", 8)] };
        Headers::new(&["string.h"]).declare(&[""], &[&[signature]]).errors().map(|errors| errors.is_empty())
    };
    assert_ne!(is_accepted(vec![output, input, length]), Some(false));
    for wrong in [vec![input, output, length], vec![output, input, ("u16", 2)], vec![output, input, length, length]] {
        assert_ne!(is_accepted(wrong), Some(true));
    }
}
