use ciphergauge_catalog::SizeList;
use proptest::prelude::*;

fn read(text: &str) -> SizeList {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn a_plain_list_has_no_warning() {
    for (text, bytes) in [
        ("0,16", &[0, 16][..]),
        ("0,256", &[0, 256]),
        ("064", &[64]),
        ("16, 384", &[16, 384]),
        ("16B,384B", &[16, 384]),
        ("64,1K", &[64, 1024]),
        ("16,64,256,1024", &[16, 64, 256, 1024]),
        ("1024,512,256", &[1024, 512, 256]),
        ("1_000_000", &[1_000_000]),
        ("0, 64 16 KiB,0.5MB,", &[0, 64, 16_384, 500_000]),
    ] {
        assert_eq!(read(text), SizeList { bytes: bytes.into(), warning: None }, "{text}");
    }
}

#[test]
fn a_list_that_could_be_one_number_stays_a_list_with_a_warning() {
    let warning =
        "'16,384' was read as 2 sizes: 16 B, 384 B. If you meant 16384, write that. For these sizes, write 16B,384B.";
    assert_eq!(read("16,384"), SizeList { bytes: vec![16, 384], warning: Some(warning.into()) });
    for (text, meant) in [
        ("16 384", "16384"),
        ("4,194,304", "4194304"),
        ("1,500KB", "1500KB"),
        ("1,5MB", "1.5MB"),
        ("1420,16,384", "1420,16384"),
        ("16,384,65,536", "16384,65536"),
    ] {
        let warning = read(text).warning.unwrap_or_default();
        assert!(warning.contains(&format!("If you meant {meant},")), "{text}: {warning}");
    }
}

#[test]
fn what_can_only_be_a_mistake_is_refused_with_the_remedy() {
    for (text, said) in [
        ("1,000,000", "write it as 1000000"),
        ("1 000 000", "write it as 1000000"),
        ("1,048,576", "write it as 1048576"),
        ("64,1,024,4K", "write it as 1024"),
        ("2,500,000 bytes", "write it as 2500000 bytes"),
        ("1, 000", "write each as in 1000000"),
        ("1,05MB", "1.05MB"),
        ("64, large", "'large' is not a size"),
        (" , ", "no size was given"),
    ] {
        let message = text.parse::<SizeList>().unwrap_err().to_string();
        assert!(message.contains(said), "{text}: {message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn written_sizes_read_back_without_a_warning(bytes in prop::collection::vec(0..1500_u64, 1..5)) {
        prop_assert_eq!(read(&SizeList::words(&bytes).join(",")), SizeList { bytes, warning: None });
    }

    #[test]
    fn a_number_with_grouped_digits_never_passes_in_silence(text in "[1-9][0-9]{0,2}(,[0-9]{3}){1,3}(B|KB| bytes)?") {
        prop_assert!(text.parse::<SizeList>().ok().is_none_or(|list| list.warning.is_some()));
    }
}
