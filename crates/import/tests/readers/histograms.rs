use ciphergauge_import::{TableOptions, read_histogram};

use crate::assert_says;

fn histogram(text: &str) -> Result<Vec<(u64, f64)>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    let (sizes, _) = read_histogram(file.path(), &TableOptions::default()).map_err(|error| error.to_string())?;
    Ok(sizes.iter().map(|size| (size.bytes, size.share)).collect())
}

#[test]
fn counts_and_shares_come_to_the_same() {
    for text in [
        "64,3\n1024,1\n",
        "1024 0.25\n64 0.75\n9000 0\n",
        "Traffic\r\nSize;Share\r\n64 B;75 %\r\n1 KiB;25 %\r\nTotal;100 %\r\n",
        "packets\tlength\n3,000\t64\n1,000\t1,024\n",
        "size,count,bytes total\n64,1,64\n1024,1,1024\n64,2,128\n",
    ] {
        assert_eq!(histogram(text), Ok(vec![(64, 0.75), (1024, 0.25)]), "{text}");
    }
    assert_eq!(histogram("1500,1\n"), Ok(vec![(1500, 1.0)]));
}

#[test]
fn a_bad_histogram_is_refused() {
    for (text, said) in [
        ("64,3\n128,-1\n", "'-1' at line 2, column 2"),
        ("64,0\n128,0\n", "above zero"),
        ("size,count\n64,3\n65-127,1\n", "'65-127'"),
        ("64,50%\n128,0.5\n", "percentages"),
        ("64,1,2\n128,3,4\n", "several columns"),
        ("", "not a histogram"),
    ] {
        assert_says(&histogram(text).expect_err(text), &[said]);
    }
}

#[test]
fn shares_of_bytes_become_shares_of_messages() {
    for text in [
        "size,% of bytes\n64,50\n192,50\n",
        "byte share,size\n0.5,64\n0.5,192\n",
        "size,total bytes\n64,192\n192,192\n",
        "size,% of bytes,% of packets\n64,1,75\n192,99,25\n",
    ] {
        let shares: Vec<_> =
            histogram(text).unwrap().iter().map(|(bytes, share)| format!("{bytes}={share:.6}")).collect();
        assert_eq!(shares, ["64=0.750000", "192=0.250000"], "{text}");
    }
    assert_says(&histogram("size,% of traffic\n64,50\n192,50\n").unwrap_err(), &["`% of bytes`"]);
    assert_says(&histogram("size,% of bytes\n0,50\n192,50\n").unwrap_err(), &["line 2", "empty messages"]);
}
