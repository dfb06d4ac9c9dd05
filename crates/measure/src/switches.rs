//! The environment variables that change a library's speed. Only these are recorded, and of some only a part.

use std::{collections::BTreeMap, path::Path};

use sha2::{Digest, Sha256};

use crate::plan::file_name;

/// Their values are masks, numbers and settings.
const PLAIN: &str = "OPENSSL_ia32cap OPENSSL_armcap OPENSSL_ppccap OPENSSL_s390xcap OPENSSL_riscvcap \
    OPENSSL_FORCE_FIPS_MODE LIBGCRYPT_FORCE_FIPS_MODE GNUTLS_FORCE_FIPS_MODE GNUTLS_CPUID_OVERRIDE NETTLE_FAT_OVERRIDE \
    BOTAN_CLEAR_CPUID GLIBC_TUNABLES GODEBUG GOGC GOMAXPROCS GOMEMLIMIT GOAMD64 GOARM64 GOEXPERIMENT GOFIPS140 \
    DOTNET_EnableHWIntrinsic DOTNET_EnableAES DOTNET_EnableAVX2 DOTNET_gcServer PYCRYPTODOME_DISABLE_GMP";
/// Their values are paths, which can name the user.
const FILES: [&str; 4] = ["OPENSSL_CONF", "OPENSSL_MODULES", "GNUTLS_SYSTEM_PRIORITY_FILE", "LD_PRELOAD"];
/// Their other words can hold passwords.
const JAVA: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

pub(crate) fn of_this_process() -> BTreeMap<String, String> {
    among(|name| std::env::var(name).ok())
}

fn among(value_of: impl Fn(&str) -> Option<String>) -> BTreeMap<String, String> {
    let words = |value: &str, keep: fn(&str) -> Option<String>| {
        Vec::from_iter(value.split_whitespace().filter_map(keep)).join(" ")
    };
    let recorded = |name: &str| {
        let value = value_of(name)?;
        let value = match name {
            "LD_PRELOAD" => words(&value.replace(':', " "), |path| Some(described(path))),
            _ if FILES.contains(&name) => described(&value),
            _ if JAVA.contains(&name) => words(&value, |word| is_tuning(word).then(|| word.into())),
            _ => value,
        };
        (!value.is_empty()).then(|| (name.to_owned(), value.replace(char::is_control, " ")))
    };
    PLAIN.split_whitespace().chain(FILES).chain(JAVA).filter_map(recorded).collect()
}

/// Its name and, for a file, the start of its digest, which shows a change of content.
fn described(path: &str) -> String {
    let content = Some(Path::new(path)).filter(|path| path.is_file()).and_then(|path| std::fs::read(path).ok());
    let digest = content.map(|content| format!(" ({})", hex::encode(&Sha256::digest(content)[..4])));
    file_name(Path::new(path)) + &digest.unwrap_or_default()
}

/// A switch of the virtual machine that is on, off or a size.
fn is_tuning(word: &str) -> bool {
    let is_amount =
        |(_, value): (&str, &str)| value.trim_end_matches(['k', 'm', 'g', 'K', 'M', 'G']).parse::<f64>().is_ok();
    ["-XX:", "-Xm", "-Xint", "-Xcomp"].iter().any(|start| word.starts_with(start))
        && word.split_once('=').is_none_or(is_amount)
}

#[test]
fn no_secret_and_no_folder_is_recorded() {
    let environment = BTreeMap::from([
        ("JAVA_TOOL_OPTIONS", "-Dpassword=hunter2 -XX:+UseG1GC -XX:OnError=/home/ann/mail -XX:UseAVX=2 -Xmx1g"),
        ("JDK_JAVA_OPTIONS", "-Dtoken=1"),
        ("OPENSSL_CONF", "/home/ann/fips.cnf"),
        ("OPENSSL_ia32cap", "~0x200000200000000"),
        ("AWS_SECRET_ACCESS_KEY", "hunter2"),
    ]);
    let recorded = among(|name| environment.get(name).map(ToString::to_string));
    let expected = [
        ("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC -XX:UseAVX=2 -Xmx1g"),
        ("OPENSSL_CONF", "fips.cnf"),
        ("OPENSSL_ia32cap", "~0x200000200000000"),
    ];
    assert_eq!(Vec::from_iter(recorded.iter().map(|(name, value)| (name.as_str(), value.as_str()))), expected);
}
