//! Several results as one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ciphergauge_catalog::setting::SHARD;
use serde::Serialize;

use crate::{Machine, Results, Run, wording};

/// Begins the warning, so that a later merge that brings the shard can withdraw it.
const MISSING_SHARDS: &str = "Missing from these results: shard";

/// Keeps all that the parts hold, and what they share once. A plan's first run is warned of its missing shards.
pub fn merge(parts: impl IntoIterator<Item = Results>) -> Results {
    let mut merged = Results::default();
    let mut known = Machines::default();
    let mut machine_of_run: HashMap<String, String> = HashMap::new();
    let (mut measurements, mut failures, mut skipped) = (HashSet::new(), HashSet::new(), HashSet::new());
    let (mut levels, mut leaks) = (HashSet::new(), HashSet::new());
    for mut part in parts {
        adopt_machines(&mut known, &machine_of_run, &mut part);
        for run in part.runs {
            if !machine_of_run.contains_key(&run.id) {
                machine_of_run.insert(run.id.clone(), run.machine.clone());
                merged.runs.push(run);
            }
        }
        append_new(&mut merged.measurements, part.measurements, &mut measurements);
        append_new(&mut merged.levels, part.levels, &mut levels);
        append_new(&mut merged.leaks, part.leaks, &mut leaks);
        append_new(&mut merged.failures, part.failures, &mut failures);
        append_new(&mut merged.skipped, part.skipped, &mut skipped);
    }
    warn_of_missing_shards(&mut merged.runs);
    Results { machines: known.all, ..merged }
}

#[derive(Default)]
struct Machines {
    all: Vec<Machine>,
    /// In `all`, by `id`.
    places: HashMap<String, usize>,
}

impl Results {
    /// The warnings of all runs, each once.
    pub fn warnings(&self) -> Vec<&str> {
        let mut said = HashSet::new();
        self.runs.iter().flat_map(|run| &run.warnings).map(String::as_str).filter(|text| said.insert(*text)).collect()
    }
}

/// Leaves out what earlier parts held. What one part holds twice, it measured twice.
fn append_new<T: Serialize>(all: &mut Vec<T>, part: Vec<T>, earlier: &mut HashSet<String>) {
    let keys: Vec<String> =
        part.iter().map(|item| serde_json::to_string(item).expect("plain data serialises")).collect();
    all.extend(part.into_iter().zip(&keys).filter(|(_, key)| !earlier.contains(*key)).map(|(item, _)| item));
    earlier.extend(keys);
}

/// Adds the part's new machines to `known`, and gives each of its machines the name that it has there.
fn adopt_machines(known: &mut Machines, machine_of_run: &HashMap<String, String>, part: &mut Results) {
    let mut names = HashMap::new();
    let mut runs_on: HashMap<String, Vec<&mut Run>> = HashMap::new();
    part.runs.iter_mut().for_each(|run| runs_on.entry(run.machine.clone()).or_default().push(run));
    for machine in std::mem::take(&mut part.machines) {
        let mut runs = runs_on.remove(&machine.id).unwrap_or_default();
        let name = match runs.iter().find_map(|run| machine_of_run.get(&run.id)) {
            Some(name) => name.clone(),
            None => {
                let (name, warning) = adopt(known, &machine);
                runs.iter_mut().for_each(|run| run.warnings.extend(warning.clone()));
                name
            }
        };
        names.insert(machine.id, name);
    }
    let unmeasured = part.failures.iter_mut().chain(&mut part.skipped).map(|unmeasured| &mut unmeasured.case);
    let cases = part.measurements.iter_mut().map(|measurement| &mut measurement.case).chain(unmeasured);
    let cases = cases.chain(part.levels.iter_mut().map(|level| &mut level.case));
    let cases = cases.chain(part.leaks.iter_mut().map(|test| &mut test.case));
    for id in cases.map(|case| &mut case.machine).chain(part.runs.iter_mut().map(|run| &mut run.machine)) {
        if let Some(name) = names.get(id) {
            id.clone_from(name);
        }
    }
}

/// The machine's name among `known`, and a warning where that name was taken by one with another description.
fn adopt(known: &mut Machines, machine: &Machine) -> (String, Option<String>) {
    let mut id = machine.id.clone();
    for attempt in 2.. {
        let Some(other) = known.places.get(&id).map(|place| &known.all[*place]) else { break };
        let named = Machine { id: id.clone(), ..machine.clone() };
        if *other == named {
            return (id, None);
        }
        // The nodes of one cluster differ in these, and their shards belong together.
        let Machine { cores, memory_bytes, kernel, .. } = other.clone();
        if *other == (Machine { cores, memory_bytes, kernel, ..named }) {
            let own = serde_json::json!({"cores": machine.cores, "memory_bytes": machine.memory_bytes, "kernel": machine.kernel});
            let warning = format!("Machine '{id}' stands for several that are alike; one of them had {own}.");
            return (id, Some(warning));
        }
        id = format!("{}-{attempt}", machine.id);
    }
    known.places.insert(id.clone(), known.all.len());
    known.all.push(Machine { id: id.clone(), ..machine.clone() });
    let warning = format!("Two different machines were named '{}'; the later is now '{id}'.", machine.id);
    let renamed = id != machine.id;
    (id, renamed.then_some(warning))
}

fn warn_of_missing_shards(runs: &mut [Run]) {
    let mut plans: BTreeMap<(String, u32), (usize, BTreeSet<u32>)> = BTreeMap::new();
    // Shards stored before a digest covered the messages lack its second part, but they record the length of their input.
    let with_input = runs.iter().filter_map(|run| Some((run.shard.as_ref()?.plan.clone(), run.input.as_ref()?.bytes)));
    let with_input = Vec::from_iter(with_input.filter(|(plan, _)| plan.contains('-')));
    for (position, run) in runs.iter_mut().enumerate() {
        run.warnings.retain(|warning| !warning.starts_with(MISSING_SHARDS));
        if let Some(shard) = &run.shard {
            let is_same = |(plan, bytes): &&(String, _)| {
                plan.split('-').next() == Some(&shard.plan) && Some(*bytes) == run.input.as_ref().map(|it| it.bytes)
            };
            let plan = with_input.iter().find(is_same).map_or(&shard.plan, |(plan, _)| plan);
            let (_, present) = plans.entry((plan.clone(), shard.count)).or_insert((position, BTreeSet::new()));
            present.extend(Some(shard.index).filter(|index| (1..=shard.count).contains(index)));
        }
    }
    for ((plan, count), (first_run, present)) in plans {
        let missing = (1..=count).filter(|index| !present.contains(index)).map(|index| format!("{index}/{count}"));
        let how_many = count as usize - present.len();
        if how_many > 0 {
            let (plural, shards) = (if how_many == 1 { "" } else { "s" }, wording::list(missing, how_many));
            let warning =
                format!("{MISSING_SHARDS}{plural} {shards} of plan {plan}. Run with {SHARD} and import again.");
            runs[first_run].warnings.push(warning);
        }
    }
}
