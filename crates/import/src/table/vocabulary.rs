//! The words by which headings are understood. Each list is in lower case, with spaces between its words.

pub(super) const SIZE: &str = "size sizes length len payload filesize blocksize datasize größe groesse dateigröße länge \
    taille tamaño";
/// Of sizes that are the message's only where the table has no other.
pub(super) const LESSER_SIZE: &str = "block blocksize buffer chunk sector total output ciphertext encrypted compressed";
/// Of sizes that are never the message's.
pub(super) const OTHER_SIZE: &str = "key tag iv nonce digest percent percentage share fraction memory mem ram rss heap \
    alloc allocated allocs overhead";
pub(super) const TIME: &str =
    "time times duration elapsed latency runtime walltime zeit dauer laufzeit temps durée tiempo";
pub(super) const RATE: &str = "throughput thrpt tput rate bandwidth durchsatz débit rendimiento qps tps rps iops";
/// The likeliest first.
pub(super) const NAME: &str = "algorithm algorithms algo alg cipher algorithmus algorithme algoritmo name series hash";

/// Of columns that say how a time was taken, so that rows which differ in them are never pooled.
pub(super) const SETTING: &str = "machine host platform implementation impl library provider backend version operation \
    op direction mode threads thread cores workers processes users split place key keysize keylen rounds compiler language";
/// May stand beside a word of [`SETTING`].
pub(super) const SETTING_FILLER: &str = "fresh in bits bit bytes size length count n num number of name";

/// Of the ends of a range of samples.
pub(super) const EXTREME: &str = "low high lower upper min max";
/// Of columns that follow from the samples, and are neither a time nor a rate, whatever their unit.
pub(super) const DERIVED: &str = "std stddev stdev sd sigma deviation variance var variation cv cov rsd sem se iqr mad \
    jitter spread margin error err stderr ci cycles cpb ticks clocks coefficient samples speedup efficiency ratio percent pct";
/// Of columns that sum up several samples, besides `min`.
pub(super) const STATISTIC: &str = "max maximum mean avg average median best worst";
/// Of what else is measured or set beside a time.
pub(super) const OTHER_QUANTITY: &str = "memory mem ram rss heap alloc allocs allocations energy joules power watts \
    temperature temp mhz ghz frequency entropy avalanche usage utilization utilisation instructions ipc misses \
    width height pixels resolution outliers";
/// Of a time of day, beside a word of [`TIME`].
pub(super) const MOMENT: &str = "start end finish stamp epoch unix date";

/// Of columns that count calls.
pub(super) const CALLS: &str = "iterations iters ops operations calls loops messages repetitions reps runs count n";
/// Of columns that count calls, unless they rise with the size, as the parts of one message do.
pub(super) const CALLS_OR_PARTS: &str = "files packets pkts frames requests msgs blocks chunks";
/// May stand beside a word of [`CALLS`].
pub(super) const CALLS_FILLER: &str = "number num no of total iteration call op loop";
/// Of columns that count anything.
pub(super) const COUNT: &str = "iterations iters ops operations calls loops messages msgs repetitions reps runs trials \
    count counts cnt number num packets pkts frames files requests hits occurrences quantity qty anzahl";

/// Of remarks that may say how a time was taken.
pub(super) const NOTE: &str = "note notes comment comments remark remarks";
/// Whole headings of columns that only count or describe the rows, with `_` for a space.
pub(super) const REMARK: &str = "note notes comment comments remark remarks grade standing date timestamp run runs trial \
    repeat attempt repetition rep sample iteration id index no nr row unnamed_0 as_run_ns run_no run_number run_id trial_no \
    trial_number s_no sr_no sl_no frame_number packet_number";

/// Of columns that name the file which a row is about.
pub(super) const FILE: &str = "file filename filepath path image document video";

/// The names of algorithms and operations, up to their first digit.
const SERIES: &str = "aes aesni des tdes triple tripledes sha shake md rc chacha xchacha salsa blowfish twofish serpent \
    camellia blake hmac poly rsa sm idea cast ecb cbc cfb ofb ctr gcm ccm xts ocb enc encrypt encryption dec decrypt \
    decryption seal open sign verify hash hashing digest";

pub(super) fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether a word can be part of the name of an algorithm or an operation, as each of `3des 128 encrypt` is.
pub(super) fn names_a_series(word: &str) -> bool {
    let letters = word.trim_start_matches(|c: char| c.is_ascii_digit());
    letters.is_empty() || letters.split(|c: char| c.is_ascii_digit()).next().is_some_and(|stem| is_in(SERIES, stem))
}
