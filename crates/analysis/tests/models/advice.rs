use ciphergauge_analysis::advice::{
    Advice, Doubt, MessageAdvice, NoAdvice, Origin, Ranking, Subject, UseCase, Workload,
};
use ciphergauge_catalog::{Algorithm, Class, Operation, Standing};
use ciphergauge_results::{Measurement, Results};

use crate::{assert_near, at_sizes, measured, results};

/// All of a use case's calls, at a fixed cost and a cost for each byte.
fn job_of(use_case: UseCase, algorithm: &str, fixed: f64, per_byte: f64) -> Vec<Measurement> {
    let calls = use_case.workload().calls().into_iter();
    calls
        .map(|call| {
            measured(&format!("{algorithm} a {}", call.operation), call.bytes, fixed + per_byte * call.bytes as f64)
        })
        .collect()
}

fn answer(workload: &Workload, results: &Results) -> Result<Advice, NoAdvice> {
    Subject::Messages(workload.clone()).advise(results, Origin::File, &[])
}

fn advise(workload: &Workload, results: &Results) -> Result<MessageAdvice, NoAdvice> {
    let Ranking::Messages(Some(advice), _) = answer(workload, results)?.ranking else { panic!("it ranks no messages") };
    Ok(*advice)
}

fn advice(use_case: UseCase, measurements: &[Vec<Measurement>]) -> MessageAdvice {
    advise(&use_case.workload(), &results(measurements.concat())).unwrap()
}

fn ranking(advice: &MessageAdvice) -> Vec<&str> {
    advice.choices.iter().map(|choice| choice.algorithm.as_str()).collect()
}

#[test]
fn the_jobs_own_sizes_decide() {
    let rivals = |use_case| {
        advice(
            use_case,
            &[job_of(use_case, "aes-128-gcm", 1000.0, 0.5), job_of(use_case, "chacha20-poly1305", 200.0, 1.0)],
        )
    };
    assert_eq!(ranking(&rivals(UseCase::Tls)), ["aes-128-gcm", "chacha20-poly1305"]);
    let vpn = rivals(UseCase::Vpn);
    assert_eq!(ranking(&vpn), ["chacha20-poly1305", "aes-128-gcm"]);
    let (margin, mean_bytes) = (vpn.choices[0].lead_over(&vpn.choices[1]), 4084.0 / 12.0);
    assert_near(margin.ratio.value, (1000.0 + mean_bytes / 2.0) / (200.0 + mean_bytes), 1e-9);
    assert!(!margin.is_tie && vpn.choices[0].doubts.is_empty());
    assert_eq!(vpn.unmeasured, ["aes-256-gcm"]);
}

#[test]
fn the_share_of_writes_decides() {
    let costs = [
        ("aes-128-xts a encrypt", 100.0),
        ("aes-128-xts a decrypt", 300.0),
        ("aes-256-xts a encrypt", 300.0),
        ("aes-256-xts a decrypt", 100.0),
    ];
    let results = results(costs.map(|(names, cycles)| measured(names, 4096, cycles)).into());
    for (writes, best) in [(0.3, "aes-256-xts"), (0.7, "aes-128-xts")] {
        assert_eq!(ranking(&advise(&Workload { writes, ..UseCase::Disk.workload() }, &results).unwrap())[0], best);
    }
}

#[test]
fn nothing_unsound_is_ranked_however_fast() {
    for use_case in UseCase::ALL {
        let all: Vec<_> =
            Algorithm::listed().iter().map(|algorithm| job_of(use_case, &algorithm.to_string(), 10.0, 1.0)).collect();
        let advice = advice(use_case, &all);
        for algorithm in ranking(&advice).into_iter().map(|name| name.parse::<Algorithm>().unwrap()) {
            let class = match use_case {
                UseCase::Hash => Class::Hash,
                UseCase::Disk => Class::Cipher,
                _ => Class::Aead,
            };
            assert_eq!((algorithm.standing(), algorithm.class()), (Standing::Recommended, class), "{algorithm}");
            assert_eq!(
                use_case == UseCase::Disk,
                algorithm.to_string().ends_with("xts") || matches!(algorithm, Algorithm::Wide(_))
            );
        }
        assert!(use_case.algorithms().iter().all(|usual| ranking(&advice).contains(usual)));
    }
    let broken = results(job_of(UseCase::Hash, "md5", 1.0, 1.0));
    assert!(advise(&UseCase::Hash.workload(), &broken).unwrap_err().to_string().contains("md5: broken"));
}

#[test]
fn a_difference_within_the_intervals_or_one_per_cent_is_a_tie() {
    let is_tie = |slower: f64, width: Option<f64>| {
        let mut pair =
            [job_of(UseCase::Disk, "aes-128-xts", 0.0, 1.0), job_of(UseCase::Disk, "aes-256-xts", 0.0, slower)];
        for each in pair.iter_mut().flatten() {
            each.cycles = Some(ciphergauge_results::Estimate::with_relative_width(each.cost().value, width));
        }
        let advice = advice(UseCase::Disk, &pair);
        advice.choices[0].lead_over(&advice.choices[1]).is_tie
    };
    let cases = [(1.008, Some(0.001)), (1.03, Some(0.005)), (1.03, Some(0.05)), (1.05, None), (1.3, None)];
    assert_eq!(cases.map(|(slower, width)| is_tie(slower, width)), [true, false, true, true, false]);
}

#[test]
fn a_stream_cannot_vouch_for_short_messages() {
    let streams = [("aes-128-gcm a stream", 1.0), ("aes-256-gcm a stream", 2.0)];
    let advice =
        advice(UseCase::Vpn, &streams.map(|(name, slope)| at_sizes(name, [40, 576, 1500], |bytes| slope * bytes)));
    let (best, margin) = (advice.choices[0].call.ns, advice.choices[0].lead_over(&advice.choices[1]));
    assert!(best.high.unwrap() > best.value + 500.0);
    assert!(margin.is_undecided(), "{margin:?}");
}

#[test]
fn what_the_results_lack_is_said() {
    let partial = at_sizes("aes-128-gcm a encrypt", [64, 1420, 16_384], |bytes| 500.0 + bytes);
    let one_size = at_sizes("aes-256-gcm a encrypt", [16_384], |bytes| bytes);
    let both = advice(UseCase::Vpn, &[partial.clone(), one_size.clone()]);
    let doubts = [Doubt::StandIn(Operation::Decrypt, "encrypt".into()), Doubt::Interpolated, Doubt::Extrapolated];
    assert_eq!(both.choices[0].doubts, doubts.into());
    assert_eq!(both.only_size, None);
    let left_out = answer(&UseCase::Vpn.workload(), &results([partial, one_size.clone()].concat())).unwrap().left_out;
    assert_eq!((left_out.len(), left_out[0].name()), (1, "aes-256-gcm in a".into()));
    assert!(left_out[0].reason.contains("only at 16 KiB"));
    assert_near(left_out[0].speed_over_best.unwrap(), 16_884.0 / 16_384.0, 1e-9);
    assert_eq!(advice(UseCase::Vpn, &[one_size]).only_size, Some(16_384));
}

#[test]
fn machines_are_compared_in_time_and_not_in_cycles() {
    let mut slow_clock = job_of(UseCase::Hash, "sha256", 0.0, 1.0);
    for each in &mut slow_clock {
        (each.case.machine, each.ns) = ("other".into(), each.ns.scaled(3.0));
    }
    let advice = advice(UseCase::Hash, &[slow_clock, job_of(UseCase::Hash, "sha512", 0.0, 1.5)]);
    assert_eq!(ranking(&advice), ["sha512", "sha256"]);
    assert_near(advice.choices[0].lead_over(&advice.choices[1]).ratio.value, 2.0, 1e-9);
}

#[test]
fn every_algorithm_is_ranked_or_left_out_and_never_both() {
    let others = ["twofish-256-xts", "xchacha12,aes-256-adiantum", "aes-256-hctr2", "cast5-128-xts", "my cipher"];
    let names = Algorithm::listed().into_iter().map(|each| each.to_string()).chain(others.map(String::from));
    let (names, mut random) = (Vec::from_iter(names), fastrand::Rng::with_seed(22));
    let operations = ["encrypt", "digest", "stream", "sign", "verify", "derive", "agree", "key-setup"];
    for subject in Subject::all().iter().cycle().take(140) {
        let mut all = Vec::new();
        for _ in 0..60 {
            let mut each = measured(&format!("x a {}", operations[random.usize(..8)]), 64 << random.u8(..3), 500.0);
            each.case.algorithm = names[random.usize(..names.len())].clone();
            each.case.threads = 1 + u32::from(random.u8(..8) == 0);
            all.push(each);
        }
        let results = results(all);
        let Ok(advice) = subject.advise(&results, Origin::File, &[]) else { continue };
        let ranked: Vec<String> = match &advice.ranking {
            Ranking::Messages(records, handshakes) => {
                let parts = handshakes.iter().flat_map(|each| each.costs()).flat_map(|cost| &cost.0);
                let choices = records.iter().flat_map(|it| &it.choices).map(|choice| choice.algorithm.clone());
                choices.chain(parts.map(|part| part.algorithm.replace("-pss", ""))).collect()
            }
            Ranking::Signing(it) => it.choices.iter().map(|choice| choice.algorithm.clone()).collect(),
            Ranking::Password(it) => it.choices.iter().map(|choice| choice.cost.algorithm.clone()).collect(),
        };
        for Measurement { case, .. } in &results.measurements {
            let is_left_out = advice.left_out.iter().any(|each| each.algorithm == case.algorithm);
            let is_part = subject.has_handshakes() && ranked.contains(&case.algorithm.replace("-pss", ""));
            assert_ne!(ranked.contains(&case.algorithm) || is_part, is_left_out, "{} {case:?}", subject.name());
        }
    }
}
