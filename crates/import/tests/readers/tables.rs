use ciphergauge_import::TableOptions;

use crate::{assert_refused, assert_says, table};

/// Each series as `title: bytes=ns ...`.
#[track_caller]
pub fn series_with(text: &str, options: &TableOptions) -> Vec<String> {
    let table = table(text, options);
    let line = |series: &ciphergauge_import::Series| {
        let points: Vec<String> =
            series.points.iter().map(|point| format!("{}={:.0}", point.bytes, point.ns)).collect();
        format!("{}: {}", table.title(series), points.join(" "))
    };
    table.series.iter().map(line).collect()
}

#[track_caller]
pub fn series(text: &str) -> Vec<String> {
    series_with(text, &TableOptions::default())
}

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    for text in [
        "Size,DES,AES\n512,1.5 us,750 ns\n16384,1.25ms,24 µs\n",
        "algorithm,bytes,time_us\nDES,512,1.5\nDES,16384,1250\nAES,512,0.75\nAES,16384,24\n",
        "time (us),size,cipher\n1.5,512,DES\n.75,512,AES\n1.25e3,16384,DES\n24,16384,AES\n",
        "sep=;\nMessung;;\n;;\nGröße;DES;AES\nByte;µs;µs\n512;1,5;0,75\n\n16.384;1.250;24\nMittelwert;625,75;12,38\n",
        "Times (in microseconds), 2 runs of 10\nInput size (bytes)\tDES\tAES\n512\t1.5\t0.75\n16,384\t1,250\t24\nAverage Time\t626\t12\nBytes/sec\t13\t680\n",
        "Size in KiB\tTime required In microseconds\t\n\tDES\tAES\n0.5\t1.5\t0.75\n16\t1 250\t24\n",
        "Input size (bytes) DES AES\n512 1.5 0.75\n16 KiB 1250 24\n\nTable 3. Times (us) at 2405 MHz on 2 cores\n",
        "  Message size   Algorithm   Time taken [us]\n  512 B   DES   1.5 ± .1\n  16K   DES   1250\n  512   AES   0.75\n  16K   AES   24\n",
        "| size | DES | AES |\n|---:|---|---|\n| 512 | 1.5us | .75us |\n| 16KiB | 1250us | 24us |\n",
        ",Algorithm,Size,Time,Unit,Notes\n0,DES,512,1.5,us,cold\n1,,\"16,384\",1.25,ms,\n2,AES,512,750,ns,\n3,,16384,24,us,\n",
        "name,size,us,time/byte (ns)\nDES,512,1.5,3\nname,size,us,time/byte (ns)\nDES,16384,1250,76\nAES,512,.75,1\nAES,16384,24,1\nOverall average,8448,319,20\n",
        "DES,512,1.5us\nDES,16384,1250us\nAES,512,.75us\nAES,16384,24us\n",
        "cipher , size , us\nDES , 512 , 1.5\n , 16384 , 1250\nAES , 512 , .75\n , 16384 , 24\n",
        "# size DES AES\n512 1.5us .75us\n# later\n16384 1250us 24us\n",
    ] {
        assert_eq!(series(text), ["DES: 512=1500 16384=1250000", "AES: 512=750 16384=24000"], "{text}");
    }
}

#[test]
fn names_stay_as_written() {
    let found = series("size,\"3DES, <b> (ms)\",128 (s)\n1,1,1\n2,2,2\n");
    assert_eq!(found, ["3DES, <b> (ms): 1=1000000 2=2000000", "128 (s): 1=1000000000 2=2000000000"]);
    assert_eq!(series("algorithm,size,ns\nnull,1,1\nnull,2,2\n"), ["null: 1=1 2=2"]);
    let mixed = table("name,size,ns\nAES,1,1\nAES,2,2\naes,3,3\n", &TableOptions::default());
    assert_says(&mixed.warnings[0], &["'AES' and 'aes'"]);
    for (one, other) in [("seal", "Seal."), ("scellé", "scelle\u{301}"), ("seal", "ｓｅａｌ")] {
        let text = format!("op,size,ns\n{one},1,1\n{one},2,2\n{other},3,3\n");
        assert_says(&table(&text, &TableOptions::default()).warnings[0], &[other, "kept apart"]);
    }
}

#[test]
fn rows_that_differ_in_a_setting_are_never_pooled() {
    let header = "machine,algorithm,implementation,operation,operation_version,fresh_key,in_place,bytes,threads,split,\
                  ns,ns_low,ns_high,cycles,as_run_ns,bytes_per_second,coefficient,grade,samples\n";
    let row = |library: &str, bytes: &str, threads: u32, grade: &str| {
        format!("m,sha256,{library},digest,1,false,false,{bytes},{threads},false,{bytes}0,1,999,3,4,5,,{grade},9\n")
    };
    let rows = [
        ("ring", "", 1, "quiet"),
        ("ring", "1", 1, "quiet"),
        ("ring", "2", 1, "noisy"),
        ("ring", "1", 2, "quiet"),
        ("go", "1", 1, "quiet"),
    ];
    let text =
        header.to_owned() + &rows.map(|(library, bytes, threads, grade)| row(library, bytes, threads, grade)).concat();
    let expected = [
        "sha256 (implementation ring, threads 1): 1=10 2=20",
        "sha256 (implementation ring, threads 2): 1=10",
        "sha256 (implementation go, threads 1): 1=10",
    ];
    assert_eq!(series(&text), expected);
    let unknown = "algorithm,board,size,ns\nA,pi,1,1\nA,pi,2,2\nA,pc,1,3\nA,pc,2,4\n";
    assert_eq!(series(unknown), ["A (board pi): 1=1 2=2", "A (board pc): 1=3 2=4"]);
    let costs = "iterations,size,mean ns\n10,1,1\n10,2,2\n20,1,3\n20,2,4\n";
    assert_eq!(series(costs), ["mean ns (iterations 10): 1=1 2=2", "mean ns (iterations 20): 1=3 2=4"]);
    let two_times = "algorithm,size,seal ns,open ns\nA,1,1,3\nA,2,2,4\n";
    assert_eq!(series(two_times), ["A (time seal ns): 1=1 2=2", "A (time open ns): 1=3 2=4"]);
}

#[test]
fn tables_pasted_together_stay_apart() {
    let options = TableOptions { time_unit: "ns".parse().ok(), ..TableOptions::default() };
    let text = "BYTES\tA\n1\t2\n3\t4\nTable 1. At 1997 MHz\n\tA\nSlope\t1\nBYTES\tA\tB\n1\t5\t6\n3\t7\t\n";
    assert_eq!(series_with(text, &options), ["A (table line 1): 1=2 3=4", "A (table line 7): 1=5 3=7", "B: 1=6"]);
    assert_eq!(series_with("size,A\n1,2\n3,4\nDecryption\n1,5\n3,6\n", &options).len(), 2);
}

#[test]
fn what_is_ambiguous_names_its_cell_and_its_flag() {
    assert_refused("size,DES\n\n16,4\n32,5\n", &["'4' at line 3, column 2", "`time-unit`"]);
    assert_refused("size,ns\n0.5,4\n1,5\n", &["'0.5' at line 2, column 1", "`size-unit`"]);
    for text in
        ["size;ns\n16;1,024\n32;2,048\n", "size,ns\n16,\"1,024\"\n32,\"2,048\"\n", "size\tns\n8\t512\n16\t1.024\n"]
    {
        assert_refused(text, &["024' at line", "column 2", "`decimal`"]);
    }
    let text = "size;time\n1;1,024\n2;2,048\n";
    let options = |decimal: &str| TableOptions {
        time_unit: "us".parse().ok(),
        size_unit: "KB".parse().ok(),
        decimal: decimal.parse().ok(),
        ..TableOptions::default()
    };
    assert_eq!(series_with(text, &options("comma")), ["time: 1000=1024 2000=2048"]);
    assert_eq!(series_with(text, &options("point")), ["time: 1000=1024000 2000=2048000"]);
    assert_eq!(series("size,us\n16,1.024\n32,2.048\n"), ["us: 16=1024 32=2048"]);
}

#[test]
fn a_stated_unit_outranks_the_flag_and_says_so() {
    let options =
        TableOptions { time_unit: "s".parse().ok(), size_unit: "KiB".parse().ok(), ..TableOptions::default() };
    let text = "Size (KB),Time (ns)\n1,1\n2,2\n";
    assert_eq!(series_with(text, &options), ["Time (ns): 1024=1 2048=2"]);
    assert_says(&table(text, &options).warnings[0], &["`time-unit`"]);
}

#[test]
fn a_bad_table_gets_a_message() {
    for (rows, said) in [
        ("1,2\n2,-3\n", "'-3' at line 3, column 2, but a time cannot be negative"),
        ("1,2\n2,NaN\n", "'NaN' at line 3, column 2"),
        ("1,2\n2,1e999\n", "too large"),
        ("1,2\n2,5 KB\n", "not a time"),
        ("-1,2\n2,3\n", "a size cannot be negative"),
        ("1,2\n#REF!,3\n4,5\n", "'#REF!' at line 3, column 1"),
        ("1,2\n1,024,3\n", "line 3, column 3"),
        ("16,2\n16,3\n", "only one size"),
        ("16,2\n", "too few points"),
        ("", "no rows"),
    ] {
        assert_refused(&format!("size,ms\n{rows}"), &[said]);
    }
    assert_refused("size A B\n1 2ms 3ms\n2 4ms\n3 5ms 6ms\n", &["line 3", "which is missing"]);
    assert_refused("algorithm,16,64\nAES,1,2\n", &["transpose"]);
    assert_refused("Size (bytes)DESAES\n10,2401234\n20,4802468\n", &["run together"]);
}

#[test]
fn sizes_may_be_in_bits_or_octets_but_no_unknown_unit() {
    for (heading, bytes) in [
        ("Size (Mbit)", 125_000),
        ("Size of file to encrypt", 1),
        ("Size (Kbits)", 125),
        ("Size in kilobits", 125),
        ("Size [Kibit]", 128),
        ("Taille (Mo)", 1_000_000),
        ("Taille (Kio)", 1024),
        ("Taille (Go)", 1_000_000_000),
    ] {
        assert_eq!(series(&format!("{heading},ns\n1,1\n2,2\n")), [format!("ns: {bytes}=1 {}=2", 2 * bytes)]);
    }
    let options = TableOptions { size_unit: "KB".parse().ok(), ..TableOptions::default() };
    for heading in ["Size (lines)", "Размер (КБ)"] {
        let text = format!("{heading},ns\n1,1\n2,2\n");
        assert_refused(&text, &["no known unit", "`size-unit`"]);
        assert_eq!(series_with(&text, &options), ["ns: 1000=1 2000=2"]);
    }
    assert_eq!(series("Size (input),C,Go\n1 Ko,1ns,3ns\n2 Ko,2ns,4ns\n"), ["C: 1000=1 2000=2", "Go: 1000=3 2000=4"]);
}

#[test]
fn a_total_is_divided_by_its_count_and_says_so() {
    for (text, is_divided) in [
        ("size,iterations,total time (ms)\n16,1000000,100\n64,100000,100\n", true),
        ("size,runs,total_ms\n16,\"1,000,000\",100\n64,\"100,000\",100\n", true),
        ("size,Time for 1000 ops (ms)\n16,0.1\n64,1\n", true),
        ("size;Time per 10,000 calls (ms)\n16;1\n64;10\n", true),
        ("size,Total time of 1M iterations (ms)\n16,100\n64,1000\n", true),
        ("size,iterations,ns/op\n16,500,100\n64,50,1000\n", false),
        ("size,count,mean time (ns)\n16,500,100\n64,50,1000\n", false),
        ("size,Average time of 10 runs (ns)\n16,100\n64,1000\n", false),
        ("size,total time (ns)\n16,100\n64,1000\n", false),
    ] {
        let found = series(text);
        assert!(found.len() == 1 && found[0].ends_with(": 16=100 64=1000"), "{found:?}");
        assert_eq!(table(text, &TableOptions::default()).warnings.concat().contains("divided"), is_divided, "{text}");
    }
    assert_refused("size,count,time (s)\n16,1000,3\n64,100,3\n", &["'time (s)'", "`Time per call`", "`Total time`"]);
    assert_refused("size,Time of 10 runs (s)\n16,3\n64,4\n", &["one call or of many"]);
    assert_refused("size,calls,total ms\n16,0,3\n64,5,4\n", &["'0' at line 2, column 2"]);
}

#[test]
fn min_beside_max_or_mean_is_no_unit() {
    let text = "Size,Time (min),Time (max)\n1,1,3\n2,2,4\n";
    assert_refused(text, &["`time-unit`"]);
    let options = TableOptions { time_unit: "ns".parse().ok(), ..TableOptions::default() };
    assert_eq!(series_with(text, &options), ["Time (min): 1=1 2=2", "Time (max): 1=3 2=4"]);
    assert_eq!(series_with(&text.replace("max", "mean"), &options), ["Time (mean): 1=3 2=4"]);
    assert_eq!(series("Size,Time (min) [ns]\n1,1\n2,2\n"), ["Time (min) [ns]: 1=1 2=2"]);
    assert_eq!(series("Size,Mean time (min)\n1,1\n2,2\n"), ["Mean time (min): 1=60000000000 2=120000000000"]);
}

#[test]
fn a_terminals_colours_do_not_part_a_series() {
    let found =
        table("algorithm,size,time_us\n\x1b[1maes\x1b[0m,64,1\naes,128,\x1b[32m2\x1b[0m\n", &Default::default());
    assert_eq!(Vec::from_iter(found.series.iter().map(|series| (&*series.name, series.points.len()))), [("aes", 2)]);
}

#[test]
fn a_time_that_no_call_can_take_is_refused() {
    for time in ["1e-300", "1e19"] {
        assert_refused(&format!("size,time (ns)\n1,{time}\n2,90\n"), &["line 2, column 2", "no call can take"]);
    }
}
