//! What a call costs each thread while all of a machine's threads make such calls.

use std::collections::HashMap;

use ciphergauge_results::{Grade, Measurement, Results};

use super::sizing::Step;
use crate::{model::Prediction, relations::ratio};

pub(super) struct AllThreads<'a> {
    /// By machine, implementation, algorithm and operation.
    measured: HashMap<[&'a str; 4], Vec<&'a Measurement>>,
    cores: HashMap<&'a str, u32>,
}

impl<'a> AllThreads<'a> {
    pub fn of(results: &'a Results) -> Self {
        let cores = HashMap::from_iter(results.machines.iter().filter_map(|it| Some((it.id.as_str(), it.cores?))));
        let mut measured = HashMap::<_, Vec<_>>::new();
        for each @ Measurement { case, .. } in results.measurements.iter().filter(|each| each.grade != Grade::Imported)
        {
            let is_plain = !case.split && case.call_options().next().is_none();
            if is_plain && cores.get(case.machine.as_str()) == Some(&case.threads) {
                let key = [&case.machine, &case.implementation, &case.algorithm, &case.operation].map(String::as_str);
                measured.entry(key).or_default().push(each);
            }
        }
        Self { measured, cores }
    }

    /// With the number of threads. The nearest size that was measured so gives the slowdown.
    pub fn cost_of(
        &self,
        Step { contender, operation, bytes, call, processes, .. }: &Step,
    ) -> Option<(u32, Prediction)> {
        let is_alone = self.cores.get(contender.machine.as_str()) == Some(&1);
        if let Some(threads) = processes.or(is_alone.then_some(1)) {
            return Some((threads, *call));
        }
        let key = [&contender.machine, &contender.implementation, &contender.algorithm, operation.name()];
        let distance =
            |each: &Measurement| (each.case.bytes.unwrap_or(0) as f64).ln_1p() - (bytes.unwrap_or(0) as f64).ln_1p();
        let nearest = self.measured.get(&key)?.iter().min_by(|a, b| distance(a).abs().total_cmp(&distance(b).abs()))?;
        // Threads never speed each other up, though a disturbed single thread can make it seem so.
        let efficiency =
            nearest.scaling?.speed_up.map(|speed_up| (speed_up / f64::from(nearest.case.threads)).min(1.0));
        let ns = ratio(call.ns, efficiency);
        let as_run_ns = nearest.as_run_ns.map(|as_run| as_run.scaled(ns.value / nearest.ns.value));
        Some((nearest.case.threads, Prediction { ns, cycles: None, as_run_ns, ..*call }))
    }
}
