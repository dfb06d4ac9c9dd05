//! The history of results that were measured apart, one for each revision.

use ciphergauge_results::{Case, Grade, Measurement, Results, wording::list};

use super::{
    History, Point, Revision, Series, Step, Trend, names, ratio,
    segments::{Fit, Observation, fit},
    short,
};
use crate::{
    comparison::{NOISE_FLOOR, Unit, one_for_each_case, with_medians_like},
    distinct, grouped,
};

/// The chance that a history in which nothing changed shows anything, in any of its cases.
const RISK: f64 = 0.05;
const NORMAL_QUANTILE: f64 = 1.96;

/// `snapshots` are oldest first.
pub fn of_results(snapshots: &[(Revision, Results)]) -> History {
    let revisions = snapshots.iter().map(|(revision, _)| revision.clone()).collect();
    let mut history = History { revisions, ..History::default() };
    let all = series_of(snapshots.iter().map(|(_, results)| results).enumerate(), &mut history.warnings);
    let tests = all.iter().filter(|(series, _)| series.points.len() > 1).count();
    let (mut lone, mut unjudged) = (Vec::new(), Vec::new());
    for (mut series, observations) in all {
        match Some(&observations)
            .filter(|all| all.len() > 1)
            .and_then(|all| fit(all, RISK / tests as f64, NOISE_FLOOR.ln_1p()))
        {
            Some(fit) => {
                let name = |place: &usize| short(&history.revisions[series.points[*place].index].name);
                lone.extend(fit.lone.iter().map(|place| format!("{} at {}", series.case.algorithm, name(place))));
                history.add_findings(&series, &fit);
                series.least_step = Some(fit.least_step.exp_m1());
            }
            None => unjudged.push(series.case.algorithm.clone()),
        }
        history.series.push(series);
    }
    let machines = distinct(history.series.iter().map(|series| &series.case.machine));
    let of_machines = (machines.len() > 1).then(|| {
        format!(
            "These results are of {} machines ({}). Each is held only against itself, so a change that came together \
             with a change of machine does not show.",
            machines.len(),
            list(&machines, machines.len())
        )
    });
    let about = |things: Vec<String>, what: &str| {
        let things = distinct(things.into_iter());
        (!things.is_empty()).then(|| format!("{what}: {}.", list(&things, things.len())))
    };
    let end = |series: &Series| series.points.last().map(|point| point.index);
    let by_machine = grouped(history.series.iter(), |series| &series.case.machine);
    let ended = by_machine.iter().flat_map(|(_, all)| {
        let newest = all.iter().map(|series| end(series)).max().flatten();
        all.iter().filter(move |series| end(series) < newest).map(|series| series.case.algorithm.clone())
    });
    let ended = about(ended.collect(), "The newest results lack cases of");
    history.warnings.extend(of_machines.into_iter().chain(ended));
    history.warnings.extend(about(unjudged, "Cases with one result, or a few without intervals, were not judged"));
    history
        .warnings
        .extend(about(lone, "Results that lie far from both their neighbours were left out; measure them again"));
    history
}

impl History {
    fn add_findings(&mut self, series: &Series, fit: &Fit) {
        let index = |place: usize| series.points[place].index;
        let name = |place: usize| self.revisions[index(place)].name.clone();
        self.steps.extend(fit.steps.iter().map(|jump| Step {
            case: series.case.clone(),
            revision: name(jump.between[1]),
            after: name(jump.between[0]),
            candidates: names(&self.revisions[index(jump.within[0]) + 1..=index(jump.within[1])]),
            ratio: ratio(jump.size, jump.arm),
        }));
        self.trends.extend(fit.drift.map(|(size, arm)| Trend {
            case: series.case.clone(),
            first: name(0),
            last: name(series.points.len() - 1),
            ratio: ratio(size, arm),
        }));
    }
}

/// The results come with the indices of their revisions. Machines that share a name but not a CPU are told apart.
pub(super) fn series_of<'a>(
    snapshots: impl Iterator<Item = (usize, &'a Results)> + Clone,
    warnings: &mut Vec<String>,
) -> Vec<(Series, Vec<Observation>)> {
    let lacks_means = |each: &&Measurement| each.errors.is_none();
    let medians = snapshots.clone().flat_map(|(_, results)| &results.measurements).filter(lacks_means);
    let medians = Results { measurements: medians.cloned().collect(), ..Results::default() };
    let (mut figures, mut machines, mut has_medians) = (Vec::new(), Vec::new(), false);
    for (index, results) in snapshots {
        let (results, warning) = with_medians_like(results, &medians, "");
        let directory = results.directory();
        has_medians |= warning.is_some();
        for mut each in one_for_each_case(&results) {
            let cpu = directory.machine(&each.case.machine).map(|it| (it.cpu.clone(), it.cpu_model.clone()));
            let machine = (each.case.machine.clone(), cpu);
            machines.extend((!machines.contains(&machine)).then(|| machine.clone()));
            let mut namesakes = machines.iter().filter(|other| other.0 == machine.0);
            if let Some(earlier @ 1..) = namesakes.position(|other| *other == machine) {
                each.case.machine += &format!("-{}", earlier + 1);
            }
            figures.push((index, each));
        }
    }
    warnings.extend(has_medians.then(|| {
        "Some results hold only medians, as an earlier version stored them, so the others' medians are used too.".into()
    }));
    grouped(figures.iter(), |(_, each)| (&each.case, each.in_flight))
        .into_iter()
        .map(|((case, _), figures)| series(case, &figures))
        .collect()
}

fn series(case: &Case, figures: &[&(usize, Measurement)]) -> (Series, Vec<Observation>) {
    let unit = if figures.iter().all(|(_, each)| each.cycles.is_some()) { Unit::Cycles } else { Unit::Ns };
    let of_figure = |(index, each): &&(usize, Measurement)| {
        let cost = if unit == Unit::Cycles { each.cost() } else { each.ns };
        // Every run has the method's bias, so it cancels.
        let shared = each.errors.filter(|_| each.grade == Grade::Quiet).map_or(0.0, |errors| errors.method.ln_1p());
        let arm = cost.factor().map(|factor| (factor.ln().powi(2) - shared.powi(2)).max(0.0).sqrt());
        let observation =
            Observation { x: *index as f64, y: cost.value.ln(), error: arm.map(|arm| arm / NORMAL_QUANTILE) };
        (Point { index: *index, cost, grade: each.grade }, observation)
    };
    let (points, observations) = figures.iter().map(of_figure).unzip();
    (Series { case: case.clone(), unit, points, least_step: None }, observations)
}
