//! Tables whose figures are not plain times beside plain sizes.

use ciphergauge_import::TableOptions;

use crate::{
    assert_refused, assert_says, read, table,
    tables::{series, series_with},
};

/// From settings such as `time-unit=ms;time-column=2`.
fn with(settings: &str) -> TableOptions {
    let mut options = TableOptions::default();
    for (key, value) in settings.split(';').map(|setting| setting.split_once('=').unwrap()) {
        match key {
            "time-unit" => options.time_unit = Some(value.parse().unwrap()),
            "size-unit" => options.size_unit = Some(value.parse().unwrap()),
            "rate-unit" => options.rate_unit = Some(value.parse().unwrap()),
            "size-column" => options.size_column = Some(value.into()),
            "time-column" => options.time_columns.push(value.into()),
            "rate-column" => options.rate_columns.push(value.into()),
            _ => panic!("no setting {key}"),
        }
    }
    options
}

#[track_caller]
fn assert_refused_with(text: &str, settings: &str, parts: &[&str]) {
    assert_says(&read(text, &with(settings)).expect_err(text), parts);
}

/// Checks every case before it fails, and shows each that is wrong.
#[track_caller]
fn assert_points(cases: impl IntoIterator<Item = (String, TableOptions, String)>) {
    let wrong = cases.into_iter().filter_map(|(text, options, points)| {
        let found = read(&text, &options).map(|_| series_with(&text, &options));
        let is_right = matches!(found.as_deref(), Ok([only]) if only.ends_with(&format!(": {points}")));
        (!is_right).then(|| format!("{text:?} gave {found:?}, not {points}"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_rate_in_any_unit_gives_the_time_of_a_call() {
    // 1,000 bytes take 2,000 ns, and 8,000 take 4,000.
    let cases = [
        ("Speed (MB/s)", "500", "2000"),
        ("throughput_mb_s", "500", "2000"),
        ("mb_per_sec", "500", "2000"),
        ("AES [GB/s]", "0.5", "2"),
        ("MBps", "500", "2000"),
        ("Rate (Mbps)", "4000", "16000"),
        ("Gbit/s", "4", "16"),
        ("Débit (Mo/s)", "500", "2000"),
        ("Throughput (MB s⁻¹)", "500", "2000"),
        ("Throughput in megabytes per second", "500", "2000"),
        ("bytes_per_second", "5e8", "2e9"),
        ("Throughput (10^6 B/s)", "500", "2000"),
        ("1000s of bytes per second (1000 B/s)", "500000", "2000000"),
        ("Speed (Mega Bytes/sec)", "500", "2000"),
        ("M bytes/s", "500", "2000"),
        ("K ops/s", "500", "250"),
        ("Time per 100 KB (ms)", "0.2", "0.05"),
        ("KB/ms", "500", "2000"),
        ("ops/sec", "500000", "250000"),
        ("opsPerSec", "500000", "250000"),
        ("Calls (1/s)", "500000", "250000"),
        ("kops/s", "500", "250"),
        ("Mpps", "0.5", "0.25"),
        ("ns/byte", "2", "0.5"),
        ("Time per byte (ns)", "2", "0.5"),
        ("ms per MB", "2", "0.5"),
        ("AES", "500 MB/s", "2 GB/s"),
        ("AES", "500000/s", "4 us"),
    ];
    assert_points(cases.map(|(heading, first, second)| {
        (
            format!("Size,{heading}\n1000,{first}\n8000,{second}\n"),
            TableOptions::default(),
            "1000=2000 8000=4000".into(),
        )
    }));
}

#[test]
fn a_rates_unit_may_stand_in_a_caption_a_row_or_a_column() {
    for text in [
        "Throughput (MB/s)\nSize,AES\n1000,500\n8000,2000\n",
        "Size\tAES\n1000\t500\n8000\t2000\nTable 2: encryption speed in MB/s\n",
        "Size,AES\nbytes,MB/s\n1000,500\n8000,2000\n",
        "Algorithm,Size,Score,Units\nAES,1000,500000,ops/s\nAES,8000,4000,ns/op\n",
        "Algorithm  Size  Speed\nAES  1000  500 MB/s\nAES  8000  2000 MB/s\n",
        "Algorithm,Size,MB/s,MB/s stddev\nAES,0,0,0\nAES,1000,500,3\nAES,8000,2000,9\n",
    ] {
        assert_eq!(series(text), ["AES: 1000=2000 8000=4000"], "{text}");
    }
}

#[test]
fn a_rate_whose_unit_is_in_doubt_is_refused_and_never_called_a_time() {
    for heading in [
        "Throughput",
        "throughput_mbps",
        "Speed (Mb/s)",
        "Blocks/s",
        "chars per second",
        "k/s",
        "Operations in 10 s",
        "Blocks (3 s)",
    ] {
        let text = format!("Size,{heading}\n1000,500\n8000,2000\n");
        let message = read(&text, &with("time-unit=ms")).expect_err(&text);
        assert!(message.contains("`rate-unit`") && !message.contains("`time-unit`"), "{message}");
        assert_eq!(series_with(&text, &with("rate-unit=MB/s")), [format!("{heading}: 1000=2000 8000=4000")]);
    }
    assert_refused("Size,MB/s\n1000,0\n8000,2000\n", &["'0' at line 2", "no call can take"]);
    assert_refused("Size,AES,DES\n1,2,3\n4,5,6\n", &["2 'AES', 3 'DES'", "`time-unit`", "`rate-unit`"]);
    assert_eq!(
        series_with("Size,MB/s\n1048576,1\n0,1\n2097152,1\n", &with("rate-unit=MiB/s")),
        ["MB/s: 1048576=1000000000 2097152=2000000000"]
    );
}

#[test]
fn times_come_before_rates_unless_those_are_chosen() {
    let text = ",Time (us),,Speed (MB/s),\nSize,AES,DES,AES,DES\n1000,2,4,250,100\n8000,4,8,1000,400\n";
    assert_eq!(series(text), ["AES: 1000=2000 8000=4000", "DES: 1000=4000 8000=8000"]);
    assert_eq!(series_with(text, &with("rate-column=5")), ["DES: 1000=10000 8000=20000"]);
    assert_eq!(series("Size,Time / s\n1,1\n2,2\n"), ["Time / s: 1=1000000000 2=2000000000"]);
    assert_eq!(series("Size,AES-128 / ms\n1,1\n2,2\n"), ["AES-128 / ms: 1=1000000 2=2000000"]);
}

#[test]
fn a_power_of_ten_before_a_unit_multiplies_it() {
    let times = [
        "Time (10^-3 s)",
        "Time (×10⁻³ s)",
        "Time [x 10^(-3) sec]",
        "Time ($\\times 10^{-3}$ s)",
        "Time (10**-3 s)",
        "Time (1e-3 s)",
        "Time (10−3 s)",
        "Time (E-03 s)",
        "Time (milli seconds)",
        "Time (m sec)",
        "Time (0.001 s)",
        "Time (1/1000 s)",
        "t / 10⁻³ s",
        "Time in 10^6 ns",
        "Time (1000 us)",
        "Time (thousands of microseconds)",
        "Time for 10^3 calls (s)",
        "Time (ms) on 1000 MHz",
        "AES-128 (ms, mean of 100 runs)",
    ];
    assert_points(times.map(|heading| {
        (format!("Size\t{heading}\n16\t1\n32\t2\n"), TableOptions::default(), "16=1000000 32=2000000".into())
    }));
    let sizes = [
        "Size (10^3 bytes)",
        "Size (×10³ B)",
        "Size (1000 bytes)",
        "Size in thousands of bytes",
        "Size (10^-3 MB)",
        "Size (Kilo Bytes)",
    ];
    assert_points(
        sizes.map(|heading| (format!("{heading},ns\n1,1\n2,2\n"), TableOptions::default(), "1000=1 2000=2".into())),
    );
    for text in ["Size,AES\nB,10^-3 s\n16,1\n32,2\n", "Times (10^-3 s)\nSize,AES\n16,1\n32,2\n"] {
        assert_eq!(series(text), ["AES: 16=1000000 32=2000000"], "{text}");
    }
}

#[test]
fn a_factor_apart_from_its_unit_is_refused_whatever_unit_is_given() {
    for heading in [
        "Time ×10³ (s)",
        "Time (s) x1000",
        "Time (×10^-3)",
        "Time (s x 10^-3)",
        "time_s*1e3",
        "Time (thousands)",
        "Time (1000s)",
        "Time (20 ms)",
        "MB/s (x100)",
    ] {
        assert_refused_with(&format!("Size,{heading}\n16,1\n32,2\n"), "time-unit=s", &[heading, "multiply or divide"]);
    }
    for heading in ["Size ×10^3", "Size (bytes) x1000", "Size (millions)"] {
        assert_refused_with(&format!("{heading},ns\n16,1\n32,2\n"), "size-unit=B", &[heading, "multiply or divide"]);
    }
    assert_refused("Times in seconds (×10^-3)\nSize,AES\n16,1\n32,2\n", &["no unit"]);
    assert_refused("Sizes in 10^3 bytes\nSize,ns\n16,1\n32,2\n", &["line 1", "brackets"]);
    assert_refused("Size (16-byte blocks),ns\n1,1\n2,2\n", &["give the sizes in bytes"]);
    for header in ["log2 size,ms", "Size (2^n bytes),ms", "size,log10 time (s)"] {
        assert_refused(&format!("{header}\n1,1\n2,2\n"), &["logarithms"]);
    }
    for lost in ["?s", "\u{fffd}s"] {
        assert_refused(&format!("Size,Time ({lost})\n16,1\n32,2\n"), &["`time-unit`"]);
    }
}

#[test]
fn a_merged_cell_holds_for_the_rows_below_it() {
    for text in [
        "| Cipher | Operation | Bytes | ns |\n|---|---|---|---|\n| A | Seal | 1 | 10 |\n| | | 2 | 20 |\n| | Open | 1 | 30 |\n| | | 2 | 40 |\n",
        "Cipher,Operation,Bytes,ns\nA,Seal,1,10\nA,,2,20\nA,Open,1,30\nA,,2,40\n",
        "Operation;Cipher;Bytes;ns\nSeal;A;1;10\n〃;〃;2;20\nOpen;A;1;30\n〃;〃;2;40\n",
        "Bytes,Cipher,Operation,ns\n1,A,Seal,10\n,,Open,30\n2,A,Seal,20\n,,Open,40\n",
        "Cipher,Bytes,Operation,ns\nA,1,Seal,10\n,,Open,30\n,2,Seal,20\n,,Open,40\n",
    ] {
        assert_eq!(series(text), ["A (Operation Seal): 1=10 2=20", "A (Operation Open): 1=30 2=40"], "{text}");
    }
    let unknown = "Cipher,Board,Bytes,ns\nA,pi,1,10\n,,2,20\n,pc,1,30\n,,2,40\n";
    assert_eq!(series(unknown), ["A (Board pi): 1=10 2=20", "A (Board pc): 1=30 2=40"]);
    assert_eq!(series("Bytes,Run,ns\n1,1,10\n,2,12\n2,1,20\n,2,22\n"), ["ns: 1=10 1=12 2=20 2=22"]);
}

#[test]
fn an_empty_cell_that_is_not_merged_continues_nothing() {
    let hash = table("Cipher,Mode,Bytes,ns\nA,CBC,1,1\n,,2,2\nH,,1,3\n,,2,4\n", &TableOptions::default());
    assert_eq!(Vec::from_iter(hash.series.iter().map(|series| series.labels.len())), [1, 0]);
    assert_eq!(
        series("name,version,bytes,ns\nA,1,1,1\nA,1,2,2\nA,,1,3\nA,,2,4\n"),
        ["A (version 1): 1=1 2=2", "A: 1=3 2=4"]
    );
    assert_eq!(series("Bytes,A ns,B ns\n1,1,3\n2,2,4\n,1.5,3.5\n"), ["A ns: 1=1 2=2", "B ns: 1=3 2=4"]);
    let centred = "Operation,Bytes,ns\n,1,1\nSeal,2,2\n,3,3\n,1,4\nOpen,2,5\n,3,6\n";
    assert_refused(centred, &["no name at line 2, column 1"]);
}

#[test]
fn a_size_is_found_within_a_name() {
    let names = [
        ("2mb_plain.txt", "10mb_plain.txt", "2000000=1 10000000=2"),
        ("data/file500KB.bin", "data/file1.5MB.bin", "500000=1 1500000=2"),
        ("test-64k.dat", "test-1M.dat", "65536=1 1048576=2"),
        ("aes128_16B", "aes128_4KiB", "16=1 4096=2"),
        ("my photo 3 MB.jpg", "my scan 12 MB.pdf", "3000000=1 12000000=2"),
        ("Small (1 KB)", "Large (1 GB)", "1000=1 1000000000=2"),
        ("run_1_100_bytes.txt", "run_2_200_bytes.txt", "100=1 200=2"),
    ];
    let headers = ["file,ns", "Size,ns"];
    assert_points(names.into_iter().flat_map(|(first, second, points)| {
        headers.map(|header| (format!("{header}\n{first},1\n{second},2\n"), TableOptions::default(), points.into()))
    }));
    let text = "cipher,key_size,input,time_taken\nAES,32,2mb_plain.txt,1\nAES,32,4mb_plain.txt,2\n";
    assert_eq!(series_with(text, &with("time-unit=ns")), ["AES: 2000000=1 4000000=2"]);
    assert_eq!(series_with(text, &with("time-unit=ns;size-unit=MiB")), ["AES: 2097152=1 4194304=2"]);
    assert_says(&table(text, &with("time-unit=ns")).warnings.concat(), &["'2mb_plain.txt' is 2000000 bytes"]);
    let two = "case,ns\naes_1KB,1\naes_2KB,2\ndes_1KB,3\ndes_2KB,4\n";
    assert_eq!(series(two), ["ns (case aes_*): 1000=1 2000=2", "ns (case des_*): 1000=3 2000=4"]);
}

#[test]
fn the_name_of_a_file_beside_its_size_parts_no_series() {
    assert_eq!(series("File name,Size,ns\na.txt,10,1\nb.txt,20,2\n"), ["ns: 10=1 20=2"]);
    assert_refused("File name,Size,ns\naes1,10,1\ndes1,10,3\naes2,20,2\ndes2,20,4\n", &["only one size"]);
}

#[test]
fn a_name_without_a_plain_size_gives_none() {
    for (first, second) in [
        ("key_128bit", "key_256bit"),
        ("4k_clip.mp4", "8k_clip.mp4"),
        ("f_1_5mb", "f_2_5mb"),
        ("1k_of_2mb", "4k_of_2mb"),
        ("a1.txt", "a2.txt"),
    ] {
        assert_refused(
            &format!("file,runs,time (ms)\n{first},5,1\n{second},9,2\n"),
            &["no column of sizes", "1 'file'"],
        );
    }
    assert_refused("file,ns\nphoto.jpg,7\n1mb.txt,1\n2mb.txt,2\n4mb.txt,3\n", &["'photo.jpg' at line 2"]);
    assert_refused("file,ns\n1mb.txt,NaN\n2mb.txt,2\n4mb.txt,3\n", &["'NaN' at line 2"]);
    assert_eq!(series("file,ns\n1mb.txt,\n2mb.txt,2\n4mb.txt,3\n"), ["ns: 2000000=2 4000000=3"]);
    assert_refused("file,ns\n1mb.txt,1\nphoto.jpg,7\n2mb.txt,2\n4mb.txt,3\n", &["'photo.jpg' at line 3"]);
}

#[test]
fn a_count_a_rate_or_a_spread_is_never_a_time() {
    let others = [
        "seal_cv",
        "sealCV",
        "C.V.",
        "RSD",
        "CoV",
        "seal_iqr",
        "σ",
        "seal_iterations",
        "Packets",
        "Number of files",
        "Peak memory",
        "Energy (J)",
        "Start time",
        "Time (cycles)",
        "ops",
        "Hashes/s",
        "Speed",
    ];
    assert_points(others.into_iter().flat_map(|other| {
        ["seal_mean_us", "seal mean"].map(|time| {
            let time = if other == "Speed" || other.ends_with("/s") { "seal_mean_us" } else { time };
            (format!("size,{time},{other}\n16,1,70\n32,2,90\n"), with("time-unit=us"), "16=1000 32=2000".into())
        })
    }));
    for other in ["cv", "Time stddev", "Time (cycles)", "Number of times", "iterations"] {
        assert_refused_with(&format!("size,{other}\n16,1\n32,2\n"), "time-unit=us", &["no column of times", other]);
    }
    assert_eq!(series("Size,Time (ns),,,\n,mean,CV,n,Files\n16,1,0.1,30,4\n32,2,0.2,40,5\n"), ["mean: 16=1 32=2"]);
    let tidy = "size,metric,value\n16,time,1\n16,cv,0.1\n32,time,2\n32,cv,0.2\n";
    assert_refused_with(tidy, "time-unit=us", &["'cv' at line 3"]);
    assert_refused_with("size,value,unit\n16,1,us\n16,7,%\n32,2,us\n", "time-unit=us", &["'%' at line 3"]);
}

#[test]
fn a_count_a_rate_or_a_spread_is_never_a_size() {
    for other in [
        "iterations",
        "Count",
        "Packets",
        "MB/s",
        "Throughput (KB)",
        "cv",
        "size_cv",
        "sample size",
        "Memory (bytes)",
        "Key length",
        "AES",
    ] {
        assert_refused(&format!("{other},Time (ms)\n10,1\n20,2\n"), &["no column of sizes", other, "`size-column`"]);
        assert_eq!(series(&format!("{other},Data,ns/op\n10,16,1\n10,32,2\n")), ["ns/op: 16=1 32=2"], "{other}");
    }
    assert_eq!(series("Output size,Input size,ns\n32,16,1\n48,32,2\n"), ["ns: 16=1 32=2"]);
}

#[test]
fn columns_in_doubt_are_shown_and_can_be_chosen() {
    let text = "size,seal_us,wobble\n16,1,7\n32,2,9\n";
    assert_refused_with(text, "time-unit=us", &["column 3", "1 'size', 2 'seal_us', 3 'wobble'", "`time-column`"]);
    assert_eq!(series_with(text, &with("time-column=SEAL_US")), ["seal_us: 16=1000 32=2000"]);
    assert_eq!(series_with(text, &with("time-column=3;time-unit=ns")), ["wobble: 16=7 32=9"]);
    assert_refused_with(text, "time-column=4", &["no column '4'", "3 'wobble'"]);
    assert_refused_with(text, "size-column=bytes", &["no column 'bytes'", "1 'size'"]);

    let text = "Run of 3 May\nfile size,chunk size,ns\n900,16,1\n900,32,2\n";
    assert_refused(text, &["only one size", "`size-column`", "2 'chunk size'"]);
    for choice in ["size-column=chunk size", "size-column=2"] {
        assert_eq!(series_with(text, &with(choice)), ["ns: 16=1 32=2"]);
    }
    assert_eq!(series_with("1,16\n2,32\n", &with("size-column=2;time-column=1;time-unit=ns")), ["column 1: 16=1 32=2"]);
}

#[test]
fn remarks_that_tell_rows_apart_make_series_and_unlike_repeats_are_pointed_out() {
    let noted = series("size,time (ns),Remarks\n1,1,on\n2,2,on\n1,8,off\n2,16,off\n");
    assert_eq!(noted, ["time (ns) (Remarks on): 1=1 2=2", "time (ns) (Remarks off): 1=8 2=16"]);
    assert_eq!(series("size,ns,Notes\n1,1,quick\n2,2,quick\n3,3,slow\n4,4,slow\n"), ["ns: 1=1 2=2 3=3 4=4"]);
    let warnings = |text| crate::table(text, &TableOptions::default()).warnings.concat();
    assert!(warnings("size,ns\n1,1\n2,2\n1,8\n2,16\n").contains("over threefold"));
    assert_eq!(warnings("size,ns\n1,9\n2,2\n1,1\n2,2\n"), "");
}

#[test]
fn a_time_of_many_messages_is_divided_or_refused() {
    assert_eq!(series("size,Packets,Total time (us)\n64,1000,10\n128,1000,20\n"), ["Total time (us): 64=10 128=20"]);
    assert_eq!(series("size,Blocks,Total time (ns)\n64,4,10\n128,8,20\n"), ["Total time (ns): 64=10 128=20"]);
    for unclear in [
        "size,Blocks,Time (s)\n16,3000000,3\n1024,300000,3\n",
        "size,Time (ms) x1000 runs\n16,1\n1024,2\n",
        "Time for 1000 encryptions\nsize,AES (ms)\n16,1\n1024,2\n",
    ] {
        assert_refused(unclear, &["one call or of many"]);
    }
    assert_refused("size,rounds,time_ms\n16,100,1\n32,10,2\n", &["rounds 100", "`Calls`"]);
}

#[test]
fn fractions_in_words_scale_and_a_chunk_is_not_the_message() {
    for (heading, ns) in
        [("thousandths of a second", "1000000"), ("tenths of a ms", "100000"), ("thousands of ns", "1000")]
    {
        assert!(
            series(&format!("size,Time in {heading}\n1,1\n2,0\n"))[0].ends_with(&format!("1={ns} 2=0")),
            "{heading}"
        );
    }
    assert_eq!(series("Chunk size,File size,ns\n4,100,1\n8,200,2\n"), ["ns: 100=1 200=2"]);
}
