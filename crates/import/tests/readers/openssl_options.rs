//! `openssl speed` with the options that change what a figure means, and without its table.

use ciphergauge_results::InFlight;

use crate::{assert_refused, assert_says, imported, samples, summary, warnings};

fn run(options: &str, banner: &str, rate: &str) -> String {
    format!("# openssl speed -elapsed {options}\n{banner}\ntype 1000 bytes\naes-256-cbc {rate}k\n")
}

#[test]
fn an_engine_or_a_provider_is_a_series_of_its_own() {
    let both = imported(&(run("", "", "10000.00") + &run("-engine afalg", "engine \"afalg\" set.", "40000.00")));
    assert_eq!(
        summary(&both),
        ["aes-256-cbc openssl stream 1000 100000", "aes-256-cbc openssl/afalg stream 1000 25000"]
    );
    assert_eq!(warnings(&both), "");
    for (options, banner, implementation) in [
        ("", "Engine \"qatengine\" set.", "openssl/qatengine"),
        ("-engine /home/me/hw.so", "", "openssl/hw.so"),
        ("-engine afalg", "invalid engine \"afalg\"", "openssl"),
        ("-provider legacy -provider default", "", "openssl"),
        ("-provider fips", "", "openssl/fips"),
        ("-misalign 3", "", "openssl/misalign-3"),
    ] {
        assert_eq!(imported(&run(options, banner, "1.00")).measurements[0].case.implementation, implementation);
    }
}

#[test]
fn jobs_in_flight_are_marked() {
    let in_flight = |options| imported(&run(options, "", "1000.00")).measurements[0].in_flight;
    assert_eq!(in_flight("-async_jobs 16"), Some(InFlight { calls: Some(16) }));
    assert_eq!(in_flight("-async_jobs 16 -multi 2"), Some(InFlight { calls: Some(32) }));
    assert_eq!(in_flight("-async_jobs $JOBS"), Some(InFlight { calls: None }));
    assert_eq!([in_flight("-async_jobs 1"), in_flight("-multi 2")], [None; 2]);
    assert_says(&warnings(&imported(&run("-async_jobs 16", "", "1.00"))), &["'openssl/async-16'", "16 jobs in flight"]);
}

#[test]
fn multi_never_passes_for_one_process() {
    let row = "md5 10.00k 20.00k 30.00k 40.00k 50.00k 60.00k\n";
    for lead in ["$ openssl speed -multi $(nproc) md5 | tail -1\n", "version: 3.0.2\ncompiler: cc\n"] {
        let first = &imported(&format!("{lead}{row}")).measurements[0];
        assert_eq!((first.in_flight, first.bytes_per_second), (Some(InFlight { calls: None }), Some(1e4)));
    }
    assert_says(&warnings(&imported(samples::OPENSSL_MULTI)), &["2 processes", "only if each had a core to itself"]);
}

#[test]
fn multi_block_has_sizes_of_its_own() {
    let row = "AES-256-CBC-HMAC-SHA1 81920.00k 163840.00k 327680.00k 655360.00k 1310720.00k 0.00\n";
    let report = "Forked child 0\nGot: +H:8192:16384:32768:65536:131072 from 0\n";
    for lead in ["$ openssl speed -mb -multi 1 -evp aes-256-cbc-hmac-sha1\n", report] {
        let results = imported(&format!("{lead}{row}"));
        let found = Vec::from_iter(results.measurements.iter().map(|each| (each.case.bytes.unwrap(), each.ns.value)));
        assert_eq!(found, [8192, 16384, 32768, 65536, 131072].map(|bytes| (bytes, 1e5)));
    }
}

#[test]
fn progress_lines_serve_where_the_table_is_missing() {
    let results = imported(samples::OPENSSL_PROGRESS);
    let expected = ["md5 openssl digest 100 500", "md5 openssl digest 1000 2000", "rsa-2048 openssl sign - 500000"];
    assert_eq!(summary(&results), expected);
    assert_says(&warnings(&results), &["line 4: a progress line does not name its curve"]);
    assert_refused(samples::OPENSSL_PROGRESS.lines().last().unwrap(), &["openssl speed", "line 1", "curve"]);

    let cut = imported(&format!("{}type 100 bytes 1000 bytes\nmd5 200000.50k 50", samples::OPENSSL_PROGRESS));
    let printed = Vec::from_iter(cut.measurements.iter().map(|each| each.printed.as_ref().unwrap().text.as_str()));
    assert_eq!((printed, cut.skipped.len()), (vec!["1000000", "4000", "200000.50"], 0));
}

#[test]
fn the_children_of_multi_are_added_up_if_all_are_there() {
    let counts = "+DT:sha1:1:50\n+DT:sha1:1:50\n+R:3000000:sha1:1.000000\n+DT:sha1:1:500\n+R:1000000:sha1:1.000000\n\
                  +DT:sha1:1:500\n+R:400000:sha1:1.000000\n";
    let results = imported(counts);
    assert_eq!(summary(&results), ["sha1 openssl digest x2 50 500"]);
    assert_says(&warnings(&results), &["line 7: the figures of some processes"]);
    assert_eq!(
        summary(&imported("$ openssl speed -multi 1\n+DT:sha1:1:50\n+R:4000000:sha1:2.000000\n")),
        ["sha1 openssl digest 50 500"]
    );
    assert_refused(&format!("$ openssl speed -multi 2\n{}", &counts[14..]), &["line 3", "size of every process"]);

    let reports = &samples::OPENSSL_MULTI[..samples::OPENSSL_MULTI.find("\n+F").unwrap()];
    assert_eq!(summary(&imported(reports)), ["sha1 openssl digest x2 1000 2000"]);
}

#[test]
fn brainpool_is_not_taken_for_a_nist_curve() {
    let name = |index, bits| {
        imported(&format!("+F4:{index}:{bits}:9000.000000:3000.000000\n")).measurements[0].case.algorithm.clone()
    };
    assert_eq!(
        [name(1, 256), name(3, 256), name(4, 384), name(5, 521)],
        ["ecdsa-p256", "ecdsa-p256", "ecdsa-p384", "ecdsa-p521"]
    );
    assert_eq!(
        [name(4, 256), name(5, 256), name(5, 384)],
        ["ecdsa-256-curve-4", "ecdsa-256-curve-5", "ecdsa-384-curve-5"]
    );
}

#[test]
fn a_table_in_markdown_is_read() {
    let results = imported("| type | 16 bytes | 64 bytes |\n|---|--:|--:|\n| md5 | 16000.00k | 32000.00k |\n");
    assert_eq!(summary(&results), ["md5 openssl digest 16 1000", "md5 openssl digest 64 2000"]);
}

#[test]
fn a_last_cell_that_was_cut_before_its_k_is_skipped() {
    let results = imported("type 16 bytes 64 bytes\nmd5 1600.00k 3200.00");
    assert_eq!(summary(&results), ["md5 openssl digest 16 10000"]);
    assert_says(&warnings(&results), &["lost its k"]);
}
