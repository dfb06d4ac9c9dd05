//! Parts the figures of a file into runs, and gives runs that differ implementations of different names.

use std::collections::{BTreeSet, HashMap, HashSet};

use ciphergauge_results::Case;

use super::{
    figure::{Draft, Setting},
    lines::{Line, pattern},
    names,
    skipped::line_ranges,
};

/// Runs whose typical figures are further apart than this factor are not taken for repeats of each other.
const MOST_BETWEEN_REPEATS: f64 = 1.2;

/// In the order of the file, each with what the lines before it say.
pub(super) fn runs(drafts: Vec<Draft>, lines: &[Line]) -> Vec<Draft> {
    let mut runs: Vec<Draft> = drafts.into_iter().flat_map(part_at_repeats).collect();
    runs.sort_by_key(|run| run.figures[0].line);
    // Such a loop changes something from run to run, which the output need not show.
    let is_varied =
        lines.iter().any(|line| line.text.contains(" do ") && pattern!(r" do .*\$\{?\w").is_match(&line.text));
    let (mut end, mut conditions) = (0, Vec::new());
    for run in &mut runs {
        let start = lines.partition_point(|line| line.number < run.figures[0].line);
        let lead = &lines[end.min(start)..start];
        let statements =
            BTreeSet::from_iter(lead.iter().map(|line| line.text.clone()).filter(|text| is_statement(text)));
        if !statements.is_empty() || lead.iter().any(Line::is_unread) {
            conditions = lead.iter().flat_map(|line| conditions_in(&line.text)).collect();
        }
        let follows_text = is_varied || lead.iter().any(Line::is_unread);
        run.setting = Setting { conditions: conditions.clone(), statements, follows_text };
        end = lines.partition_point(|line| run.figures.last().is_some_and(|last| line.number <= last.line));
    }
    runs
}

/// Where runs were pasted together without their banners, a case that comes again begins the next.
fn part_at_repeats(mut draft: Draft) -> Vec<Draft> {
    let figures = std::mem::take(&mut draft.figures);
    let (mut parts, mut seen) = (Vec::new(), HashSet::new());
    for figure in figures {
        let case = figure.case("", "");
        if seen.contains(&case) {
            seen.clear();
            let figures = std::mem::take(&mut draft.figures);
            let warnings = std::mem::take(&mut draft.warnings);
            parts.push(Draft { figures, warnings, ..draft.clone() });
        }
        seen.insert(case);
        draft.figures.push(figure);
    }
    parts.push(draft);
    parts
}

/// A command, or a line that describes the build or the CPU.
fn is_statement(text: &str) -> bool {
    pattern!(r"^(?:CPUINFO|CPUID|compiler|built on|cpu|goarch|# VM \w+):|^Run on | (?:speed|benchmark|bench|-bench\S*)(?: |$)")
        .is_match(text)
}

/// What a command or a banner says of the core, or of the instructions that were allowed.
fn conditions_in(text: &str) -> Vec<String> {
    let pinned = pattern!(
        r"(?:taskset (?:-c ?|--cpu-list[ =])|--physcpubind[ =]|cpuset -l )(\d[\d,-]*)|taskset ((?:0x)?[\da-f]+) "
    );
    let pinned = pinned.captures(text).map(|found| match found.get(1) {
        Some(list) => format!("cpu-{}", list.as_str()),
        None => format!("cpu-mask-{}", &found[2]),
    });
    let masked = pattern!(r"\b(?:OPENSSL_\w+cap|GODEBUG|GOAMD64|BOTAN_CLEAR_CPUID|clear-cpuid)=\S+").find(text);
    let masked = masked.filter(|_| !text.starts_with("CPUINFO")).map(|found| found.as_str());
    [pinned.as_deref(), masked, text.strip_prefix("cpu: ")].into_iter().flatten().map(names::slug).collect()
}

/// Where a file holds several versions of a library, the version joins the name.
pub(super) fn name_versions(runs: &mut [Draft]) {
    let varied = libraries_that_vary(runs, |run| run.version.clone());
    for run in runs {
        run.implementation = match &run.version {
            Some(version) if varied.contains(&run.library) => format!("{}-{version}", run.library),
            _ => run.library.clone(),
        };
    }
}

/// Conditions join the name only where they differ, so that two files which were made alike still match.
pub(super) fn name_conditions(runs: &mut [Draft]) {
    let varied = libraries_that_vary(runs, |run| Some(run.setting.conditions.clone()));
    for run in runs.iter_mut().filter(|run| varied.contains(&run.library)) {
        run.figures.iter_mut().for_each(|figure| figure.series.extend(run.setting.conditions.iter().cloned()));
    }
}

fn libraries_that_vary<T: Clone + PartialEq>(runs: &[Draft], fact: impl Fn(&Draft) -> Option<T>) -> HashSet<String> {
    let mut first = HashMap::new();
    let facts = runs.iter().filter_map(|run| Some((&run.library, fact(run)?)));
    let unlike = facts.filter(|(library, fact)| first.entry(*library).or_insert_with(|| fact.clone()) != fact);
    unlike.map(|(library, _)| library.clone()).collect()
}

/// The last run to measure a case.
#[derive(Clone, Copy)]
struct Sighting {
    run: usize,
    /// Of its series, from 1.
    number: u32,
    /// How often other text had stood between runs by then.
    stretch: usize,
    ns: f64,
}

/// A run that measures cases again is a repeat only if nothing suggests otherwise. Else it begins a series `run-N`.
pub(super) fn number_unlike_runs(runs: &mut [Draft]) -> Vec<String> {
    let times = |run: &Draft| -> Vec<(Case, f64)> {
        run.figures
            .iter()
            .filter_map(|figure| Some((figure.case("", &run.implementation), figure.ns().ok()?)))
            .collect()
    };
    let times: Vec<Vec<(Case, f64)>> = runs.iter().map(times).collect();
    let last_run: HashMap<&Case, usize> =
        times.iter().enumerate().flat_map(|(place, times)| times.iter().map(move |(case, _)| (case, place))).collect();
    let mut seen: HashMap<&Case, Sighting> = HashMap::new();
    let (mut number, mut stretch, mut repeats, mut unlike) = (1, 0, 0, BTreeSet::new());
    for (place, times) in times.iter().enumerate() {
        stretch += usize::from(runs[place].setting.follows_text);
        let earlier: Vec<(Sighting, f64)> =
            times.iter().filter_map(|(case, ns)| Some((*seen.get(case)?, *ns))).collect();
        if let Some(highest) = earlier.iter().map(|(sighting, _)| sighting.number).max() {
            let is_alike = |(sighting, _): &(Sighting, f64)| {
                let (then, now) = (&runs[sighting.run].setting.statements, &runs[place].setting.statements);
                sighting.stretch == stretch && (then.is_subset(now) || now.is_subset(then))
            };
            let is_near = |(sighting, ns): &&(Sighting, f64)| (ns / sighting.ns).ln().abs() < MOST_BETWEEN_REPEATS.ln();
            let is_repeat = earlier.iter().all(is_alike) && 2 * earlier.iter().filter(is_near).count() > earlier.len();
            number = highest + u32::from(!is_repeat);
            repeats += if is_repeat { earlier.len() } else { 0 };
        } else if times.iter().any(|(case, _)| last_run[case] > place)
            || runs[place.saturating_sub(1)].library != runs[place].library
        {
            number = 1;
        }
        seen.extend(times.iter().map(|(case, ns)| (case, Sighting { run: place, number, stretch, ns: *ns })));
        if number > 1 {
            runs[place].figures.iter_mut().for_each(|figure| figure.series.push(format!("run-{number}")));
            unlike.insert(runs[place].figures[0].line);
        }
    }
    let repeated = (repeats > 0).then(|| {
        format!(
            "Later runs measure {repeats} of the cases again, and all are kept as repeats on one machine. \
             If the machine or the options differed, give each run a file of its own."
        )
    });
    let parted = (!unlike.is_empty()).then(|| {
        format!(
            "Some cases come again after other text, after another command or with unlike figures, so they are not \
             taken for repeats. The runs from {} are series of their own, whose implementations end in /run-2 and so on.",
            line_ranges(unlike)
        )
    });
    let is_parted_by_text = runs.iter().skip(1).any(|run| run.setting.follows_text) && repeated.is_none();
    let one_machine = (is_parted_by_text && parted.is_none()).then(|| {
        "Other text stands between the runs, which are all taken to be of one machine. If they are not, give each \
         machine a file of its own."
            .to_owned()
    });
    repeated.into_iter().chain(parted).chain(one_machine).collect()
}
