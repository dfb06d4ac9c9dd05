//! The same cases on different machines, compared in wall time.

use std::collections::{HashMap, HashSet};

use ciphergauge_analysis::relations::ratio;
use ciphergauge_results::{Case, Estimate, Grade, Measurement};

use super::{
    names::{CallSize, Survey, doubt, task},
    speed::speed_bars,
    tables::case_cells,
};
use crate::{
    Cell, Document, Table, Tone,
    figures::{counted, number, time, width},
    grouped, right,
};

/// The cases that more than one machine measured.
struct Shared<'a> {
    /// Those that have such a case. The first is the baseline.
    machines: Vec<&'a str>,
    cases: Vec<Vec<&'a Measurement>>,
    /// By machine and place in `cases`. Of repeated measurements, the last that is not noisy.
    chosen: HashMap<(&'a str, usize), &'a Measurement>,
}

impl<'a> Shared<'a> {
    fn of(survey: &Survey<'a>) -> Self {
        let results = survey.results;
        let cases = grouped(results.measurements.iter(), |each| Case { machine: String::new(), ..each.case.clone() });
        let mut cases = Vec::from_iter(cases.into_iter().map(|(_, measurements)| measurements));
        cases.retain(|all| all.iter().any(|each| each.case.machine != all[0].case.machine));
        let mut chosen = HashMap::new();
        for (place, each) in
            cases.iter().enumerate().flat_map(|(place, all)| all.iter().map(move |each| (place, *each)))
        {
            let earlier: &mut &Measurement = chosen.entry((each.case.machine.as_str(), place)).or_insert(each);
            if each.grade != Grade::Noisy || earlier.grade == Grade::Noisy {
                *earlier = each;
            }
        }
        let sharing: HashSet<&str> = chosen.keys().map(|(machine, _)| *machine).collect();
        let machines = results.machines.iter().map(|machine| machine.id.as_str());
        Self { machines: machines.filter(|machine| sharing.contains(machine)).collect(), cases, chosen }
    }

    fn on(&self, machine: &'a str, case: usize) -> Option<&'a Measurement> {
        self.chosen.get(&(machine, case)).copied()
    }

    /// How many times as fast as the baseline a machine is at one case, and the two measurements that say so.
    fn lead(&self, machine: &'a str, case: usize) -> Option<(Estimate, [&'a Measurement; 2])> {
        let (baseline, other) = (self.on(self.machines[0], case)?, self.on(machine, case)?);
        Some((ratio(baseline.ns, other.ns), [baseline, other]))
    }
}

pub fn findings(survey: &Survey) -> Vec<String> {
    let shared = Shared::of(survey);
    let sentence = |machine: &&str| {
        let (leads, evidence): (Vec<Estimate>, Vec<_>) =
            (0..shared.cases.len()).filter_map(|case| shared.lead(machine, case)).unzip();
        let values = || leads.iter().map(|lead| lead.value);
        let (least, most) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
        let mean = (values().map(f64::ln).sum::<f64>() / leads.len() as f64).exp();
        let range = if leads.len() > 1 {
            format!(" (a geometric mean, from {} to {})", number(least), number(most))
        } else {
            String::new()
        };
        let differs = |lead: &Estimate| lead.low.zip(lead.high).is_none_or(|(low, high)| low > 1.0 || high < 1.0);
        let tie = if leads.iter().any(differs) { "" } else { " In no case can they be told apart." };
        Some(format!(
            "Over the {} that both measured, {machine} has {} times the speed of {}{range}.{tie}{}",
            counted(leads.len() as u64, "case"),
            number(mean),
            shared.machines[0],
            doubt(&evidence.concat())
        ))
    };
    shared.machines.iter().skip(1).filter_map(sentence).collect()
}

pub fn write(survey: &Survey, document: &mut Document) {
    if !survey.names_machines() {
        return;
    }
    let shared = Shared::of(survey);
    let [baseline, others @ ..] = &shared.machines[..] else {
        return document
            .paragraph("No case was measured in the same way on two machines. Run one plan on each to compare them.");
    };
    document.paragraph(format!(
        "The cases that more than one machine measured in the same way. A speed above 1× is faster than {baseline}."
    ));
    let all = shared.cases.concat();
    for call_size in CallSize::charted(&all) {
        let names = |case: &Case| (format!("{} in {}", task(case), case.implementation), case.machine.clone());
        document.chart(speed_bars(survey, &all, call_size, "", names));
    }
    let times_on = shared.machines.iter().map(|machine| format!("time on {machine}"));
    let headings = Vec::from_iter(times_on.chain(others.iter().map(|machine| format!("speed of {machine}"))));
    document.table(Table::of(shared.cases.iter().enumerate().map(|(case, measurements)| {
        let times = shared.machines.iter().map(|machine| match shared.on(machine, case) {
            Some(each) if each.grade == Grade::Noisy => {
                Cell::toned(format!("{} noisy", time(each.ns.value)), Tone::Bad)
            }
            each => each.map(|each| time(each.ns.value)).unwrap_or_default().into(),
        });
        let leads = others.iter().map(|machine| {
            let lead = shared
                .lead(machine, case)
                .map(|(lead, _)| format!("{}× {}", number(lead.value), width(lead).unwrap_or_default()));
            lead.unwrap_or_default().trim_end().into()
        });
        let figures = headings.iter().zip(times.chain(leads)).map(|(heading, cell)| right(heading, cell));
        Vec::from_iter(case_cells(&measurements[0].case).into_iter().chain(figures))
    })));
}
