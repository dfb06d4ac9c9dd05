//! What else differs between the two sides, besides the code under test.

use std::collections::BTreeSet;

use ciphergauge_catalog::setting::{BUDGET, INPUT};
use ciphergauge_results::{Directory, Grade, Inputs, Machine, Measurement, Run};

use super::{Comparison, Unit, matching::Match, verdict::unit};
use crate::{distinct, imported::BETWEEN_RUNS};

/// Each warning once, in the order met.
pub(super) fn cautions(old: &Directory, new: &Directory, matches: &[Match], judged: &[Comparison]) -> Vec<String> {
    let other_data = format!("The two sides were given different data with {INPUT}.");
    let of_pair = |(pair, judged): (&Match, &Comparison)| {
        let (old_run, new_run) = (old.run_of(pair.old).map(|(_, run)| run), new.run_of(pair.new).map(|(_, run)| run));
        let input = |run: Option<&Run>| run.and_then(|run| run.input.clone());
        let is_interrupted = [old_run, new_run].into_iter().flatten().any(|run| run.interrupted);
        let general = [
            (input(old_run) != input(new_run), other_data.as_str()),
            (is_interrupted, "A run was interrupted, so it may lack cases or samples."),
            (
                pair.old.is_repeated || pair.new.is_repeated,
                "Some cases were measured more than once. Each counts as the median of its best-graded repeats.",
            ),
        ];
        let general = general.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned());
        let particular = [
            machines(old, new, pair),
            switches(old_run, new_run),
            operations(pair),
            grades(pair, judged.paired),
            inputs(pair),
        ];
        particular.into_iter().flatten().chain(unsteady(pair.old)).chain(unsteady(pair.new)).chain(general)
    };
    distinct(matches.iter().zip(judged).flat_map(of_pair))
}

fn machines(old: &Directory, new: &Directory, pair: &Match) -> Option<String> {
    let machine = |directory: &Directory, id: &String| {
        let described = directory.machine(id).cloned();
        described.unwrap_or_else(|| Machine { id: id.clone(), ..Machine::default() })
    };
    let (a, b) = (machine(old, &pair.old.case.machine), machine(new, &pair.new.case.machine));
    let names = format!("'{}' and '{}'", a.id, b.id);
    if pair.old.grade == Grade::Imported || pair.new.grade == Grade::Imported {
        return (a.id != b.id).then(|| format!("Nothing shows whether {names} are the same machine."));
    }
    let differences = [
        (a.id != b.id, "name"),
        ((&a.cpu, &a.cpu_model) != (&b.cpu, &b.cpu_model), "CPU"),
        (a.features != b.features, "instruction sets"),
        (a.cores != b.cores, "cores"),
        (a.os != b.os, "operating system"),
        (a.kernel != b.kernel, "kernel"),
    ];
    let differences: Vec<&str> = differences.iter().filter(|(differs, _)| *differs).map(|(_, what)| *what).collect();
    let basis = match unit(old, new, pair) {
        Unit::Cycles => "The CPU model is the same, so cycles are compared.",
        Unit::Ns => "Nanoseconds are compared, so a difference may be the machine's and not the code's.",
    };
    (!differences.is_empty()).then(|| format!("The machines {names} differ in {}. {basis}", differences.join(", ")))
}

fn switches(old: Option<&Run>, new: Option<&Run>) -> Option<String> {
    let sides = [old, new].map(|run| run.and_then(|run| run.switches.as_ref()));
    let names = BTreeSet::from_iter(sides.iter().flatten().flat_map(|set| set.keys()));
    let difference = |name: &String| {
        let [old, new] = sides.map(|side| match side.map(|set| set.get(name)) {
            Some(Some(value)) => format!("'{value}'"),
            Some(None) => "not set".into(),
            None => "not recorded".into(),
        });
        (old != new).then(|| format!("{name} is {old} in old and {new} in new"))
    };
    let differences = Vec::from_iter(names.into_iter().filter_map(difference));
    (!differences.is_empty())
        .then(|| format!("{}. That can change a library's speed many times over.", differences.join("; ")))
}

fn operations(pair: &Match) -> Option<String> {
    let described = |Measurement { case, in_flight, .. }: &Measurement| {
        let in_flight = in_flight.map(|in_flight| format!(" with {in_flight}")).unwrap_or_default();
        let version = case.operation_version.map(|version| format!(" version {version}")).unwrap_or_default();
        let fresh_key = if case.fresh_key { " with a fresh key" } else { "" };
        format!("{}{version}{fresh_key}{}{in_flight}", case.operation, if case.in_place { " in place" } else { "" })
    };
    (!pair.is_same_operation()).then(|| {
        format!(
            "The operations differ: old timed {}, and new {}. That alone can change a figure several times over, so \
             those cases get no verdict. Measure both sides in the same way.",
            described(pair.old),
            described(pair.new)
        )
    })
}

fn unsteady(Measurement { case, behaviour, .. }: &Measurement) -> Option<String> {
    let cause = behaviour.cause()?;
    Some(format!(
        "The mean of {} in {} is not its median, through {cause}. Means are compared.",
        case.algorithm, case.implementation
    ))
}

fn inputs(pair: &Match) -> Option<String> {
    let is_repeated = |side: &Measurement| side.behaviour.inputs == Some(Inputs::Repeated);
    (is_repeated(pair.old) || is_repeated(pair.new)).then(|| {
        "A worker could not vary its input, so a cache or a cost that depends on the data would go unseen.".into()
    })
}

fn grades(pair: &Match, is_paired: bool) -> Option<String> {
    let (old, new) = (pair.old.grade, pair.new.grade);
    let doubtful = [Grade::Imported, Grade::Noisy, Grade::Unwitnessed];
    let from_errors = format!(
        "Verdicts rest on the tool's own errors or repeats, with at least {:.0}% more on each side for what differs between \
         runs. A busy or shared machine can differ by more, so repeat both sides in turn before you act on a small change.",
        100.0 * BETWEEN_RUNS
    );
    let consequence = match doubtful.into_iter().find(|it| [old, new].contains(it))? {
        Grade::Imported if pair.old.ns.low.and(pair.new.ns.low).is_some() => &from_errors,
        Grade::Imported => {
            "Another tool's figures have no interval, so they get a ratio but no verdict. For a verdict, measure both \
             sides with ciphergauge, or put several runs of the tool in each file."
        }
        Grade::Noisy if pair.old.behaviour.is_erratic || pair.new.behaviour.is_erratic => {
            "The code's own cost varies too much for its mean to be pinned down, so only a large difference can show."
        }
        Grade::Noisy if is_paired => {
            "Their ratios are of calls made side by side on a busy core. On a quiet one a change can count for more, which \
             the intervals allow for, or for less. Small stalls could have been missed."
        }
        Grade::Noisy => {
            &format!("Only a large difference can show. Measure again with a longer {BUDGET}, or on a quieter machine.")
        }
        _ => "The witnesses cannot vouch for such samples, so a busy neighbour may have slowed one side more.",
    };
    Some(match old == new {
        true => format!("There are cases graded {} on both sides. {consequence}", old.name()),
        false => {
            format!("The grades differ: there are cases {} in old and {} in new. {consequence}", old.name(), new.name())
        }
    })
}
