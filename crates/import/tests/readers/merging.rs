use ciphergauge_results::{Case, Estimate, Grade, Machine, Measurement, Results, Run, Shard, Unmeasured, merge};

use crate::assert_says;

fn shard(index: u32, count: u32) -> Results {
    let id = format!("run-{index}");
    let case = Case { machine: "node".into(), bytes: Some(index.into()), threads: 1, ..Case::default() };
    let measurement = Measurement::new(case.clone(), Estimate::bare(5.0), Grade::Quiet);
    Results {
        machines: vec![Machine { id: "node".into(), cpu: Some("A".into()), ..Machine::default() }],
        measurements: vec![Measurement { run: Some(id.clone()), ..measurement }],
        runs: vec![Run {
            id,
            machine: "node".into(),
            shard: Some(Shard { index, count, plan: "p".into() }),
            ..Run::default()
        }],
        failures: vec![Unmeasured { case: case.clone(), reason: "crashed".into() }],
        skipped: vec![Unmeasured { case, reason: "not offered".into() }],
        ..Results::default()
    }
}

#[test]
fn nothing_is_lost_and_nothing_counts_twice() {
    assert_eq!(merge([shard(1, 1)]), shard(1, 1));
    let both = merge([shard(1, 2), shard(2, 2)]);
    let counts =
        [both.machines.len(), both.runs.len(), both.measurements.len(), both.failures.len(), both.skipped.len()];
    assert_eq!(counts, [1, 2, 2, 2, 2]);
    assert_eq!(merge([shard(1, 2), both.clone(), shard(2, 2), both.clone()]), both);
}

#[test]
fn a_missing_shard_is_named_until_it_comes() {
    let partial = merge([shard(1, 4), shard(3, 4)]);
    assert_says(partial.warnings()[0], &["shards 2/4, 4/4", "plan p"]);
    assert_eq!(merge([partial, shard(2, 4), shard(4, 4)]).warnings(), [""; 0]);
    assert_says(merge([shard(1, u32::MAX)]).warnings()[0], &["more"]);
}

#[test]
fn a_shard_whose_digest_leaves_out_its_input_joins_those_of_the_same_input() {
    let with_input = |index, plan: &str, file: &str| {
        let mut results = shard(index, 2);
        results.runs[0].shard.as_mut().unwrap().plan = plan.into();
        results.runs[0].input = Some(ciphergauge_results::Input { file: file.into(), bytes: file.len() as u64 });
        results
    };
    assert_eq!(merge([with_input(1, "p", "a"), with_input(2, "p-1", "b")]).warnings(), [""; 0]);
    assert_eq!(merge([with_input(1, "p", "a"), with_input(2, "p-2", "bb")]).warnings().len(), 2);
    assert_eq!(merge([with_input(1, "p-1", "a"), with_input(2, "p-2", "a")]).warnings().len(), 2);
}

#[test]
fn different_machines_with_one_name_are_kept_apart() {
    let mut other = shard(2, 2);
    other.machines[0].cpu = Some("B".into());
    let merged = merge([shard(1, 2), other.clone(), other]);
    let machines: Vec<&str> = merged.measurements.iter().map(|measurement| measurement.case.machine.as_str()).collect();
    assert_eq!(machines, ["node", "node-2"]);
    assert_eq!((&*merged.machines[1].id, &*merged.runs[1].machine), ("node-2", "node-2"));
}

#[test]
fn nodes_that_differ_only_in_memory_are_one_machine() {
    let mut other = shard(2, 2);
    other.machines[0].memory_bytes = Some(4096);
    let merged = merge([shard(1, 2), other]);
    assert_eq!(merged.machines.len(), 1);
    assert_says(merged.warnings()[0], &["4096"]);
}
