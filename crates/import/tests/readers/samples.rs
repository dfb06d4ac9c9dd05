//! One small output of each tool.

pub const OPENSSL: &str = include_str!("../samples/openssl.txt");
pub const OPENSSL_MULTI: &str = include_str!("../samples/openssl-multi.txt");
pub const BOTAN: &str = include_str!("../samples/botan.txt");
pub const BOTAN_JSON: &str = include_str!("../samples/botan-json.txt");
pub const CRYPTSETUP: &str = include_str!("../samples/cryptsetup.txt");
pub const BSSL: &str = include_str!("../samples/bssl.txt");
pub const BSSL_JSON: &str = include_str!("../samples/bssl-json.txt");
pub const BENCH_SLOPE: &str = include_str!("../samples/bench-slope.txt");
pub const WOLFCRYPT: &str = include_str!("../samples/wolfcrypt.txt");
pub const CRYPTOPP: &str = include_str!("../samples/cryptopp.txt");
pub const OPENSSL_PROGRESS: &str = include_str!("../samples/openssl-progress.txt");
pub const MBEDTLS: &str = include_str!("../samples/mbedtls.txt");
pub const GO: &str = include_str!("../samples/go.txt");
pub const JMH: &str = include_str!("../samples/jmh.txt");
pub const GOOGLE: &str = include_str!("../samples/google.txt");
pub const GOOGLE_JSON: &str = include_str!("../samples/google-json.txt");
pub const CRITERION: &str = include_str!("../samples/criterion.txt");
pub const LIBTEST: &str = include_str!("../samples/libtest.txt");

pub const ALL: [&str; 18] = [
    OPENSSL,
    OPENSSL_MULTI,
    OPENSSL_PROGRESS,
    BOTAN,
    BOTAN_JSON,
    CRYPTSETUP,
    BSSL,
    BSSL_JSON,
    BENCH_SLOPE,
    WOLFCRYPT,
    CRYPTOPP,
    MBEDTLS,
    GO,
    JMH,
    GOOGLE,
    GOOGLE_JSON,
    CRITERION,
    LIBTEST,
];
