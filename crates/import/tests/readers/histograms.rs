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
        ("64,1,2\n128,3,4\n", "which columns"),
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

fn mean_with(text: &str, columns: &[&str]) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    let [size_column, count_column] = [0, 1].map(|place| columns.get(place).map(|column| column.to_string()));
    let options = TableOptions { size_column, count_column, ..TableOptions::default() };
    let (sizes, _) = read_histogram(file.path(), &options).map_err(|error| error.to_string())?;
    Ok(format!("{:.1}", sizes.iter().map(|size| size.bytes as f64 * size.share).sum::<f64>()))
}

#[test]
fn every_form_of_a_mix_gives_its_mean() {
    // Half of the messages have 60 bytes, a quarter 600 and a quarter 1,500.
    for text in [
        "    200 60\n    100 600\n    100 1500\n",
        "$ tshark -r a.pcap -T fields -e ip.len | sort | uniq -c\n      3 \n      1 1500\n      2 60\n      1 600\n",
        "2 60\n      1 600\n      1 1500\n",
        "size,cdf\n60,0.5\n600,0.75\n1500,1\n",
        "a_60B 82\nb_600B 20\nc_1500B 41\nd_600B 21\n",
        "Packet size;Cum. %\n0;0\n60;50\n600;75\n1500;100\n",
        "length,cumulative count\n60,20\n600,30\n1500,40\n",
        "percentile,bytes\n50,60\n75,600\n100,1500\n",
        "size,cum %,%\n60,50,50\n600,75,25\n1500,100,25\n",
        "60\n1500\n60\n600\n",
        "frame.len\n60\n1500\n60\n600\n",
        "frame.number,frame.len\n1,60\n2,1500\n3,60\n4,600\n",
        "frame.time_relative\tframe.len\ttcp.srcport\n0.0\t60\t443\n0.1\t1500\t80\n0.2\t60\t443\n0.3\t600\t22\n",
        "time,length\n0.5,60\n1.5,1500\n2.5,60\n3.5,600\n",
        "\"No.\",\"Time\",\"Source\",\"Destination\",\"Protocol\",\"Length\",\"Info\"\n\
         \"1\",\"0.000000\",\"192.0.2.1\",\"192.0.2.2\",\"TCP\",\"60\",\"5000  >  443 [SYN] Seq=0 Len=0\"\n\
         \"2\",\"0.000120\",\"192.0.2.2\",\"192.0.2.1\",\"TLSv1.3\",\"1500\",\"Server Hello, Change Cipher Spec\"\n\
         \"3\",\"0.000300\",\"192.0.2.1\",\"192.0.2.2\",\"TCP\",\"60\",\"5000  >  443 [ACK] Seq=1 Ack=1447 Len=0\"\n\
         \"4\",\"0.020000\",\"192.0.2.1\",\"192.0.2.2\",\"TLSv1.3\",\"600\",\"Application Data\"\n",
    ] {
        assert_eq!(mean_with(text, &[]).as_deref(), Ok("555.0"), "{text}");
    }
}

#[test]
fn a_mix_in_doubt_is_refused_until_its_columns_are_chosen() {
    for (text, columns) in [
        ("200 60\n100 600\n100 1500\n", &["2", "1"][..]),
        ("   2 60\n   1 600\n   1 1500\n", &["2", "1"]),
        ("100,600\n200,60\n100,1500\n", &["2", "1"]),
        ("1\t60\n2\t1500\n3\t60\n4\t600\n", &["2"]),
        ("0.25,60\n0.5,1500\n0.75,60\n0.8,600\n", &["2"]),
        ("60,0.1\n1500,0.2\n60,0.3\n600,0.4\n", &["1"]),
        ("length,window\n60,501\n1500,502\n60,501\n600,83\n", &["length"]),
        ("size,time (ms)\n60,1\n1500,7\n60,1\n600,3\n", &["size"]),
    ] {
        assert_says(&mean_with(text, &[]).expect_err(text), &["`mix-columns`"]);
        assert_eq!(mean_with(text, columns).as_deref(), Ok("555.0"), "{text}");
    }
}

#[test]
fn what_may_be_cumulative_or_lacks_its_tail_is_refused() {
    for (text, said) in [
        ("60 0.5\n600 0.75\n1500 1\n", "may be cumulative"),
        ("size,percent\n60,50\n600,75\n1500,100\n", "may be cumulative"),
        ("size,ccdf\n60,0.5\n600,0.25\n1500,0\n", "may be cumulative"),
        ("percentile,size\n50,60\n90,600\n99,1500\n", "largest messages are missing"),
        ("size,cdf\n60,0.5\n600,0.4\n1500,1\n", "'0.4' at line 3"),
        ("size,cdf\n600,0.5\n60,0.75\n1500,1\n", "must rise with the size"),
    ] {
        assert_says(&mean_with(text, &[]).expect_err(text), &[said]);
    }
}

#[test]
fn a_capture_without_a_column_of_sizes_is_refused() {
    for text in [
        "10:00:00.1 IP 192.0.2.1.5000 > 192.0.2.2.443: Flags [.], ack 1, win 501, length 0\n\
         10:00:00.2 IP 192.0.2.2.443 > 192.0.2.1.5000: Flags [P.], seq 1:1449, ack 1, win 83, length 1448\n",
        "    1   0.000000 192.0.2.1 → 192.0.2.2 TCP 74 5000 → 443 [SYN]\n    2   0.000100 192.0.2.2 → 192.0.2.1 TCP 66 443 → 5000 [ACK]\n",
        "Topic / Item,Count,Average,Percent\nPacket Lengths,4,555,100%\n40-79,2,60,50%\n320-639,1,600,25%\n",
    ] {
        assert!(mean_with(text, &[]).is_err(), "{text}");
    }
}

#[test]
fn a_folder_gives_the_sizes_of_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let sizes = || read_histogram(folder.path(), &TableOptions::default());
    std::fs::create_dir(folder.path().join("below")).unwrap();
    assert_says(&sizes().unwrap_err().to_string(), &["holds no files"]);
    for (name, bytes) in [("a", 10), (".hidden", 0), ("below/b", 10), ("below/c", 5000)] {
        std::fs::write(folder.path().join(name), vec![0; bytes]).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("below/loop")).unwrap();
    let (sizes, warnings) = sizes().unwrap();
    assert_eq!(Vec::from_iter(sizes.iter().map(|size| (size.bytes, size.share))), [(0, 0.25), (10, 0.5), (5000, 0.25)]);
    assert_eq!(warnings.len(), usize::from(cfg!(unix)));
}
