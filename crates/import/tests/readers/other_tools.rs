use crate::{assert_refused, assert_says, imported, samples, summary, warnings};

#[test]
fn botan_text() {
    let expected = [
        "aes-256-gcm botan encrypt 1024 1000",
        "aes-128-ecb botan/openssl decrypt 1024 500",
        "aes-128-ctr botan stream 1024 500",
        "hmac-sha256 botan stream 1024 500",
        "ecdsa-p256 botan sign - 125000",
        "rsa-2048-pss botan sign - 2000000",
        "rsa-4096 botan keygen - 2500000000",
    ];
    assert_eq!(summary(&imported(samples::BOTAN)), expected);
    assert_eq!(summary(&imported(&samples::BOTAN.replace(" bytes: ", " bytes:\n"))), expected, "wrapped");
}

#[test]
fn botan_json_in_any_layout() {
    let pretty = format!("{:#}", serde_json::from_str::<serde_json::Value>(samples::BOTAN_JSON).unwrap());
    for text in [samples::BOTAN_JSON, &pretty, &samples::BOTAN_JSON.replace('\n', "")] {
        let results = imported(text);
        assert_eq!(summary(&results), ["sha3-256 botan digest 64 200", "x25519 botan agree - 50000"]);
        assert_eq!(results.runs[0].tool_version.as_deref(), Some("3.6.1"));
    }
}

#[test]
fn cryptsetup_counts_both_keys_of_xts() {
    let results = imported(samples::CRYPTSETUP);
    let expected = [
        "pbkdf2-sha256 cryptsetup iterate - 500",
        "aes-256-cbc cryptsetup/kernel encrypt 65536 125000",
        "aes-256-cbc cryptsetup/kernel decrypt 65536 62500",
        "aes-256-xts cryptsetup/kernel encrypt 65536 31250",
        "aes-256-xts cryptsetup/kernel decrypt 65536 25000",
    ];
    assert_eq!(summary(&results), expected);
    let skipped: Vec<&str> = results.skipped.iter().map(|skipped| skipped.case.algorithm.as_str()).collect();
    assert_eq!(skipped, ["argon2id", "serpent-256-xts", "serpent-256-xts"]);
    assert_eq!(imported(&samples::CRYPTSETUP.replace(".0", ",0")).runs[0].id, results.runs[0].id);
    assert_refused(&samples::CRYPTSETUP.replace(" 500.0", " -500.0"), &["line 4", "negative"]);
}

#[test]
fn bssl_text() {
    let expected = [
        "aes-128-gcm boringssl encrypt 1350 500",
        "sha256 boringssl digest 16 100",
        "rsa-2048 boringssl verify+key - 50000",
        "ecdh-p256 boringssl keygen-and-agree - 100000",
    ];
    assert_eq!(summary(&imported(samples::BSSL)), expected);
}

#[test]
fn bssl_json_that_was_cut_short() {
    let results = imported(samples::BSSL_JSON);
    assert_eq!(summary(&results), ["aes-256-gcm aws-lc/evp decrypt 256 250", "ed25519 aws-lc sign - 20000"]);
    assert_says(results.warnings()[0], &["line 4"]);
}

#[test]
fn a_slope_has_a_rate_but_no_size() {
    let results = imported(samples::BENCH_SLOPE);
    let expected = [
        "sha512 libgcrypt digest-per-byte - 2",
        "aes-256-xts libgcrypt decrypt-per-byte - 0.25",
        "ed25519 libgcrypt sign - 400000",
    ];
    assert_eq!(summary(&results), expected);
    assert_eq!(results.measurements[1].bytes_per_second, Some(3815.0 * 1048576.0));
}

#[test]
fn wolfcrypt_and_its_units() {
    let expected = [
        "aes-256-gcm wolfcrypt decrypt 1024 7812.5",
        "sha1 wolfcrypt stream 1024 4000000",
        "ecdsa-p256 wolfcrypt sign - 10000000",
        "ml-kem-768 wolfcrypt encapsulate - 250000",
    ];
    assert_eq!(summary(&imported(samples::WOLFCRYPT)), expected);
    let decimal = imported(&format!("$ ./benchmark -base10\n{}", samples::WOLFCRYPT));
    assert_eq!(decimal.measurements[1].bytes_per_second, Some(250_000.0));
}

#[test]
fn cryptopp_with_open_and_closed_tags() {
    let results = imported(samples::CRYPTOPP);
    let expected = [
        "aes-256-xts cryptopp stream 2048 1562.5",
        "aes-256-xts cryptopp key-setup - 250",
        "blake2s (256-bit key) cryptopp stream 2048 3125",
        "dh-2048 cryptopp agree - 50000",
    ];
    assert_eq!(summary(&results), expected);
    assert_says(&results.measurements[3].notes[0], &["20%"]);
    assert_eq!(results.runs[0].tool_version.as_deref(), Some("8.7.0"));

    let cut = imported(&samples::CRYPTOPP[..samples::CRYPTOPP.find("25</TABLE>").unwrap()]);
    assert_eq!(summary(&cut), expected[..2]);
    assert_says(cut.warnings()[0], &["cut short"]);
}

#[test]
fn several_tools_in_one_paste_are_all_read() {
    let parts = [
        samples::CRYPTSETUP,
        samples::OPENSSL,
        samples::BOTAN,
        samples::WOLFCRYPT,
        samples::BSSL,
        samples::GO,
        samples::MBEDTLS,
        samples::JMH,
        samples::CRITERION,
        samples::LIBTEST,
        samples::GOOGLE,
    ];
    assert_eq!(summary(&imported(&parts.concat())), parts.map(|part| summary(&imported(part))).concat());
}

#[test]
fn botan_3_names_and_units() {
    let text = "\
ML-DSA-6x5 2000 sign/sec; 500.00 us/op (1000 ops in 500.00 ms)
ML-DSA-8x7 4 keygen/sec; 212000000 ns/op (2 ops in 424 ms)
scrypt-16384-8-1 (16 MiB) 24 /sec; 40.25 ms/op 90000000 cycles/op (12 ops in 483 ms)
Argon2id(65536,2,1) 12 /sec; 80.00 ms/op (6 ops in 480 ms)
Argon2id M=65536 t=2 p=4 40 /sec; 25.00 ms/op (20 ops in 500 ms)
PBKDF2(SHA-256,10000) 312 /sec; 3.20 ms/op (156 ops in 499 ms)
bcrypt wf=10 16 /sec; 62.00 ms/op (1 op in 62 ms)
";
    let expected = [
        "ml-dsa-65 botan sign - 500000",
        "ml-dsa-87 botan keygen - 212000000",
        "scrypt:n=16384:r=8:p=1 botan derive - 40250000",
        "argon2id:m=65536:t=2:p=1 botan derive - 80000000",
        "argon2id:m=65536:t=2:p=4 botan derive-on-threads - 25000000",
        "pbkdf2-sha256:iterations=10000 botan derive - 3200000",
        "bcrypt botan derive - 62000000",
    ];
    assert_eq!(summary(&imported(text)), expected);
}

#[test]
fn botan_times_a_mac_on_whole_messages_from_3_6() {
    let row = "HMAC(SHA-512) mac buffer size 1024 bytes: 976.562 MiB/sec (97.66 MiB in 100.00 ms)\n";
    for (banner, operation, is_assumed) in [
        ("Botan 3.5.0", "stream", false),
        ("Botan 3.6.0", "digest", false),
        ("Botan 3.10.0", "digest", false),
        ("", "stream", true),
    ] {
        let results = imported(&format!("{banner}\n{row}"));
        assert_eq!(summary(&results), [format!("hmac-sha512 botan {operation} 1024 1000")]);
        assert_eq!(warnings(&results).contains("version is not in the file"), is_assumed);
    }
}

#[test]
fn cryptsetup_iterates_once_for_each_block_of_its_key() {
    let ns = |row: &str| imported(row).measurements[0].ns.value;
    assert_eq!(ns("PBKDF2-sha1 1000000 iterations per second for 256-bit key"), 500.0);
    assert_eq!(ns("PBKDF2-ripemd160 1000000 Iterationen pro Sekunde für 256-Bit-Schlüssel"), 500.0);
    assert_eq!(ns("PBKDF2-sha256 1000000 iterations per second for 512-bit key"), 500.0);
    assert_eq!(ns("PBKDF2-sha512 1000000 iterations per second for 256-bit key"), 1000.0);
    assert_eq!(ns("PBKDF2-sha1 1000000 iterations per second"), 1000.0);
    assert_eq!(imported(samples::CRYPTSETUP).measurements[0].standing, None);
}

#[test]
fn cryptsetup_keeps_adiantum_and_lists_a_row_that_was_commented_out() {
    let results =
        imported("xchacha20,aes-adiantum 256b 125.0 MiB/s 250.0 MiB/s\n# aes-xts 512b 40.0 MiB/s 41.0 MiB/s\n");
    assert_eq!(summary(&results)[0], "adiantum-20 cryptsetup/kernel encrypt 65536 500000");
    assert_says(&warnings(&results), &["Skipped line 2: the figures there"]);
}

#[test]
fn wolfcrypt_streams_its_hmac_and_names_rsa_by_key() {
    let text = "\
HMAC-SHA256   250 MiB took 1.000 seconds,  250.000 MiB/s
RSA     2048   public   20000 ops took 1.000 sec, avg 0.050 ms, 20000.000 ops/sec
RSA     2048  private     500 ops took 1.000 sec, avg 2.000 ms, 500.000 ops/sec
";
    let expected = [
        "hmac-sha256 wolfcrypt stream 1048576 4000000",
        "rsa-2048 wolfcrypt verify - 50000",
        "rsa-2048 wolfcrypt sign - 2000000",
    ];
    assert_eq!(summary(&imported(text)), expected);
}

#[test]
fn mbed_tls() {
    let results = imported(samples::MBEDTLS);
    let expected = [
        "sha512 mbedtls digest 1024 4000",
        "aes-192-cfb mbedtls stream 1024 8000",
        "aes-256-xts mbedtls encrypt 1024 2000",
        "rsa-2048 mbedtls sign - 2500000",
        "ecdh-p256 mbedtls keygen-and-agree - 2000000",
        "x25519 mbedtls agree - 500000",
    ];
    assert_eq!(summary(&results), expected);
    assert_says(&warnings(&results), &["1 KiB is assumed", "'camellia-128-cbc' on line 5"]);
    assert_eq!(
        summary(&imported("ARIA-CBC-128 : 62.50 KB/s, 9.25 cycles/byte")),
        ["aria-128-cbc mbedtls stream 1024 16000000"]
    );
}

#[test]
fn output_that_is_not_read_is_refused_by_name_and_never_taken_for_a_table() {
    for (tool, text) in [
        (
            "nanobench",
            "| ns/byte | byte/s | err% | total | benchmark\n|--:|--:|--:|--:|:--\n| 4.00 | 250,000,000.00 | 0.4% | 0.01 | `SHA1_32B`\n",
        ),
        ("gocryptfs", "AES-SIV-512-Go \t 90.25 MB/s\nXChaCha20-Poly1305-Go \t 410.00 MB/s\n"),
        (
            "kopia",
            "     Hash   Throughput\n  0. BLAKE2B-256   700.5 MB / second\n  1. HMAC-SHA224   300.1 MB / second\n",
        ),
        (
            "benchstat",
            "name old time/op new time/op delta\nSeal/64-8 120ns ± 1% 100ns ± 2% -16.67% (p=0.000 n=10+10)\n",
        ),
        (
            "JMH as CSV",
            "Benchmark,Mode,Threads,Samples,Score,Score Error (99.9%),Unit,Param: size\nb.f,avgt,1,5,2.5,0.1,us/op,64\n",
        ),
        ("Google Benchmark as CSV", "name,iterations,real_time,cpu_time,time_unit\nBM_F/8,100,12.5,12.5,ns\n"),
        ("--format=table", "algo operation 64 bytes 1024 bytes\nSHA-1 hash 400000.00 900000.00\n"),
    ] {
        assert_refused(text, &[tool, "does not read; "]);
    }
}

#[test]
fn macs_and_sponges_get_the_catalogs_names_in_any_spelling() {
    let botan = "Botan 3.6.1\n\
        CMAC(AES-128) mac buffer size 1024 bytes: 976.5625 MiB/sec\n\
        GMAC(AES-256) mac buffer size 1024 bytes: 976.5625 MiB/sec\n\
        SHAKE-128(256) hash buffer size 1024 bytes: 976.5625 MiB/sec\n\
        SHAKE-256(256) hash buffer size 1024 bytes: 976.5625 MiB/sec\n\
        CMAC(Blowfish) mac buffer size 1024 bytes: 976.5625 MiB/sec\n\
        SM2_Sig-sm2p256v1 SM3 1000 sign/sec; 1.00 ms/op (1000 ops in 1000 ms)\n\
        ECDSA-secp256k1 SHA-256 1000 sign/sec; 1.00 ms/op (1000 ops in 1000 ms)\n\
        SLH-DSA-SHA2-128f 100 sign/sec; 10.00 ms/op (100 ops in 1000 ms)\n";
    let openssl = "type 16 bytes 64 bytes\ncmac(aes-128-cbc) 16000.00k 64000.00k\n\
        sign verify sign/s verify/s\n 256 bits SM2 (CurveSM2) 0.0005s 0.0004s 2000.0 2500.0\n";
    let names = |text| Vec::from_iter(imported(text).measurements.into_iter().map(|each| each.case.algorithm));
    assert_eq!(
        names(botan),
        [
            "aes-128-cmac",
            "aes-256-gmac",
            "shake128",
            "shake256:bytes=32",
            "cmac(blowfish)",
            "sm2",
            "ecdsa-secp256k1",
            "slh-dsa-sha2-128f"
        ]
    );
    assert_eq!(names(openssl), ["aes-128-cmac", "aes-128-cmac", "sm2", "sm2"]);
}
