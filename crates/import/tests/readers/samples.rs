//! One small output of each tool.

pub const OPENSSL: &str = "\
me@box:~$ openssl speed -elapsed -evp aes-128-ctr
version: 3.2.0
type             16 bytes     64 bytes
AES-128-CTR     160000.00k   320000.00k
sha256            8000.00     16000.00k
                  sign    verify    sign/s verify/s
rsa 2048 bits 0.000500s 0.000020s   2000.0  50000.0
                              op      op/s
 253 bits ecdh (X25519)   0.0000s  25000.0
";

pub const OPENSSL_MULTI: &str = "\
Forked child 0
+DT:sha1:3:1000
Forked child 1
Got: +H:1000 from 0
Got: +F:3:sha1:400000000.00 from 0
Got: +H:1000 from 1
Got: +F:3:sha1:600000000.00 from 1
+F:3:sha1:1000000000.00
+F2:2:2048:4000.000000:100000.000000
";

pub const BOTAN: &str = "\
AES-256/GCM(16) [clmul] encrypt buffer size 1024 bytes: 976.562 MiB/sec 3.00 cycles/byte (97.66 MiB in 100.00 ms)
AES-128 [openssl] decrypt buffer size 1024 bytes: 1953.125 MiB/sec (195.31 MiB in 100.00 ms)
CTR-BE(AES-128) encrypt buffer size 1024 bytes: 1953.125 MiB/sec (195.31 MiB in 100.00 ms)
HMAC(SHA-256) mac buffer size 1024 bytes: 1953.125 MiB/sec (195.31 MiB in 100.00 ms)
ECDSA-secp256r1 EMSA1(SHA-256) 8000 sign/sec; 0.12 ms/op 375000 cycles/op (800 ops in 100 ms)
RSA-2048 500 PSSR(SHA-256) sign/sec; 2.00 ms/op (50 ops in 100.00 ms)
RSA-4096 0 keygen/sec; 2500.00 ms/op (1 op in 2500 ms)
";

pub const BOTAN_JSON: &str = r#"[
{"arch": "x86_64", "version": "3.6.1", "compiler": "gcc"}
,{"algo": "SHA-3(256)", "op": "hash", "events": 640, "bps": 320000000, "buf_size": 64, "nanos": 2000}
,{"algo": "Curve25519", "op": "key agreements", "events": 4, "nanos": 200000}
]
"#;

pub const CRYPTSETUP: &str = "\
PBKDF2-sha256    2000000 iterations per second for 256-bit key
argon2id      4 iterations, 1048576 memory, 4 parallel threads (CPUs) for 256-bit key (requested 2000 ms time)
#     Algorithm |       Key |      Encryption |      Decryption
        aes-cbc        256b       500.0 MiB/s      1000.0 MiB/s
    serpent-xts        512b               N/A               N/A
        aes-xts        512b      2000.0 MiB/s      2500.0 MiB/s
";

pub const BSSL: &str = "\
Did 1000 AES-128-GCM (1350 bytes) seal operations in 500us (2000000.0 ops/sec): 2700.0 MB/s
Did 1000 SHA-256 (16 bytes) operations in 100us (10000000.0 ops/sec): 160.0 MB/s
Did 20 RSA 2048 verify (fresh key) operations in 1000us (20000.0 ops/sec)
Did 10 ECDH P-256 operations in 1000us (10000.0 ops/sec)
";

pub const BSSL_JSON: &str = r#"[
{"description": "EVP-AES-256-GCM Decrypt", "numCalls": 4000, "microseconds": 1000, "bytesPerCall": 256},
{"description": "Ed25519 signing", "numCalls": 50, "microseconds": 1000},
{"description": "Ed25519 verify", "numCalls": 2"#;

pub const BENCH_SLOPE: &str = "\
Hash:
                |  nanosecs/byte   mebibytes/sec   cycles/byte
 SHA512         |      2.00 ns/B     476.8 MiB/s         - c/B
Cipher:
 AES256         |  nanosecs/byte   mebibytes/sec   cycles/byte
        XTS dec |     0.250 ns/B      3815 MiB/s     0.750 c/B
 Ed25519        |  nanosecs/iter   cycles/iter
           sign |         400000       1200000
";

pub const WOLFCRYPT: &str = "\
wolfCrypt Benchmark (block bytes 1024, min 1.0 sec each)
AES-256-GCM-dec    125 MiB took 1.000 seconds,  125.000 MiB/s
SHA                250 KB took 1.000 seconds,  250.000 KB/s
ECDSA [      SECP256R1]   256 sign   100 ops took 1.000 sec, avg 10.000 ms, 100.000 ops/sec
ML-KEM 768    192    encap   4000 ops took 1.000 sec, avg 0.250 ms, 4000.000 ops/sec
";

pub const CRYPTOPP: &str = "\
<H1><A href=\"x\">Crypto++ 8.7.0</A> Benchmarks</H1>
<TABLE><TR><TH>Algorithm<TH>Provider<TH>MiB/Second<TH>Microseconds to<BR>Setup Key and IV
<TR><TD>AES/XTS (512-bit key)<TD>AESNI<TD>1250<TD>0.250
<TR><TD>BLAKE2s (256-bit key)<TD>SSE4<TD>625</TABLE>
<table><tr><th>Operation</th><th>Milliseconds/Operation</th></tr>
<tr><td>DH 2048 Key Agreement</td><td>0.05</td></tr></table>
";

pub const OPENSSL_PROGRESS: &str = "\
Doing md5 for 2s on 100 size blocks: 4000000 md5's in 2.00s
Doing md5 ops for 2s on 1000 size blocks: 1000000 md5 ops in 2.00s
Doing 2048 bits private rsa's for 2s: 4000 2048 bits private RSA's in 2.00s
Doing 256 bits sign ecdsa's for 2s: 50000 256 bits ECDSA signs in 2.00s
";

pub const MBEDTLS: &str = "
  SHA-512                  :     250000 KiB/s,          9 cycles/byte
  AES-CFB128-192           :     125000 KiB/s,         18 cycles/byte
  AES-XTS-256              :     500000 KiB/s,          4 cycles/byte
  CAMELLIA-CBC-128         :  FAILED: -0x0024
  RSA-2048                 :     400 private/s
  ECDHE-secp256r1          :     500 ephemeral handshake/s
  ECDH-x25519              :    2000 static handshake/s
";

pub const GO: &str = "\
goos: linux
pkg: crypto/sha512
BenchmarkHash1K-4   \t  900000\t      1240 ns/op\t 825.81 MB/s\t       0 B/op
BenchmarkHash1K-4   \t  900000\t      1250 ns/op\t 819.20 MB/s\t       0 B/op
BenchmarkHash1K-4   \t  900000\t      1260 ns/op\t 812.70 MB/s\t       0 B/op
BenchmarkMarshal/short-4   \t20000000\t        52.5 ns/op
PASS
ok  \tcrypto/sha512\t4.512s
";

pub const JMH: &str = "\
Benchmark                (dataSize)  (keyLength)  (provider)   Mode  Cnt       Score      Error  Units
AESGCMBench.decrypt            4096          256              thrpt    5  250000.000 ± 8610.000  ops/s
AESGCMBench.decrypt            4096          256          BC  thrpt    5   50000.000 ±  861.000  ops/s
Pool.take                       N/A          N/A         N/A   avgt            1.500             us/op
Pool.take:gc.alloc.rate         N/A          N/A         N/A   avgt          310.250            MB/sec
";

pub const GOOGLE: &str = "\
Run on (4 X 3000 MHz CPU s)
Benchmark                 Time             CPU   Iterations UserCounters...
BM_Blake3/512           250 ns          250 ns      2800000 bytes_per_second=1.90735Gi/s
BM_Blake3/512           260 ns          260 ns      2800000 bytes_per_second=1.83399Gi/s
BM_Blake3/512_mean      255 ns          255 ns            2 bytes_per_second=1.87067Gi/s
BM_Blake3/512_stddev   7.07 ns         7.07 ns            2 bytes_per_second=53.1181Mi/s
BM_Blake3/512_cv       2.77 %          2.77 %             2 bytes_per_second=2.77%
BM_Sort/64             1.25 ms         1.25 ms          560
BM_Sort_BigO           0.31 N          0.31 N
";

pub const GOOGLE_JSON: &str = r#"{
"context": {"host_name": "box", "caches": [{"type": "Data", "size": 32768}]},
"benchmarks": [
{"name": "BM_Sha1/2048", "run_type": "iteration", "iterations": 90, "real_time": 2.0e+00, "cpu_time": 1.6, "time_unit": "us", "bytes_per_second": 1.28e+09},
{"name": "BM_Open", "error_occurred": true, "iterations": 1, "real_time": 0.0, "cpu_time": 0.0, "time_unit": "ns"}
]}
"#;

pub const CRITERION: &str = "\
Benchmarking chacha20poly1305/open/ring/4096: Analyzing
chacha20poly1305/open/ring/4096
                        time:   [990.00 ns 1.0000 µs 1.0200 µs]
                        thrpt:  [3.7399 GiB/s 3.8147 GiB/s 3.8532 GiB/s]
                 change:
                        time:   [-1.2000% +0.1000% +1.4000%] (p = 0.80 > 0.05)
parse header            time:   [24.500 ns 25.000 ns 25.500 ns]
Found 2 outliers among 100 measurements (2.00%)
";

pub const LIBTEST: &str = "\
running 3 tests
test vectors ... ignored
test gcm_open_2048_bytes ... bench:       1,600 ns/iter (+/- 80) = 1280 MB/s
test schedule            ... bench:          12.50 ns/iter (+/- 0.25)
";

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
