//! Tests for timing leaks as sentences, a table and charts.

use ciphergauge_catalog::format_size;
use ciphergauge_results::{Case, Estimate, LeakTest, LeakVerdict, Results};

use crate::{
    Axis, Cell, Document, Plot, Style, Table, Tone, csv,
    descriptions::describe_run,
    distinct,
    figures::{count, counted, number},
    grouped, left,
    lists::{at_most, in_words},
    names::Notes,
    reasons::{by_reason, reason_line},
    right,
    spreadsheet::optional,
};

const MOST_CHARTS: usize = 12;
const FIGURES: &str = "The difference is the mean time of the second class less that of the first, in cycles, with its \
    95% interval.";
const MEANINGS: [(LeakVerdict, &str); 2] = [
    (
        LeakVerdict::Leaks,
        "“Leaks” says that the time differs in this build on this CPU. It does not say why, nor that an attacker could \
         use it. A few cycles may be the CPU's own doing.",
    ),
    (
        LeakVerdict::NoneFound,
        "“None found” holds only for these classes, this build and this CPU, and the bound is the most that the \
         difference could be, either way. Such a test cannot see look-ups that warm caches hide, a leak on rare inputs, \
         or one through power, speculation or a cache that an attacker shares.",
    ),
];

/// The answer of `leak`.
pub fn leak_document(results: &Results) -> Document {
    let (mut document, directory) = (Document::default(), results.directory());
    document.heading(format!("Timing leaks: {}", summary(results)));
    let leaking = results.leaks.iter().filter(|test| test.verdict == LeakVerdict::Leaks);
    let leaking = distinct(leaking.map(|LeakTest { case, secret, .. }| {
        format!("the {} in {} of {}", secret.name(), case.algorithm, case.implementation)
    }));
    if !leaking.is_empty() {
        document.lead(format!("The time depends on {}.", in_words(leaking)));
    }
    distinct(results.runs.iter().map(|run| describe_run(&directory, run)))
        .into_iter()
        .for_each(|it| document.paragraph(it));
    add_tests(&mut document, results, false);
    if !results.failures.is_empty() {
        document.heading("Failed, with no verdict");
        document.list(by_reason(results.failures.iter()));
    }
    if !results.skipped.is_empty() {
        document.heading("Not tested");
        document.list(grouped(results.skipped.iter(), |&each| &each.reason).into_iter().map(|(reason, cases)| {
            let implementations = distinct(cases.iter().map(|each| each.case.implementation.as_str())).join(", ");
            reason_line(&implementations, &cases.iter().map(|each| each.case.algorithm.as_str()).collect(), reason)
        }));
    }
    document
}

/// Such as `2 found in 9 tests, and 1 inconclusive`.
pub(crate) fn summary(results: &Results) -> String {
    let with = |verdict| results.leaks.iter().filter(|test| test.verdict == verdict).count() as u64;
    let tests = counted(results.leaks.len() as u64, "test");
    match (with(LeakVerdict::Leaks), with(LeakVerdict::NoneFound), with(LeakVerdict::Inconclusive)) {
        (0, 0, 0) => "nothing was tested".into(),
        (0, 0, _) => format!("{tests}, with no conclusion"),
        (found, _, unsure) => {
            let rest = if unsure > 0 { format!(", and {} inconclusive", count(unsure)) } else { String::new() };
            format!("{} found in {tests}{rest}", if found > 0 { count(found) } else { "none".into() })
        }
    }
}

pub(crate) fn add_tests(document: &mut Document, results: &Results, with_charts: bool) {
    if results.leaks.is_empty() {
        return;
    }
    let (mut notes, names_machines) = (Notes::default(), results.machines.len() > 1);
    let groups = grouped(results.leaks.iter(), |&test| {
        (&test.case.algorithm, &test.case.operation, test.case.bytes, test.secret)
    });
    document.table(Table::of(groups.iter().flat_map(|(_, tests)| tests).map(|test| {
        let (case, verdict) = (&test.case, format!("{}{}", test.verdict.in_words(), notes.marks(&test.notes)));
        let tone = match test.verdict {
            LeakVerdict::Leaks => Tone::Bad,
            LeakVerdict::NoneFound => Tone::Plain,
            LeakVerdict::Inconclusive => Tone::Doubtful,
        };
        [
            left("algorithm", &case.algorithm),
            left("operation", &case.operation),
            right("size", case.bytes.map(format_size)),
            left("secret", test.secret.name()),
            left("machine", names_machines.then_some(&case.machine)),
            left("implementation", &case.implementation),
            left("verdict", Cell::toned(verdict, tone)),
            right("difference", test.difference_cycles.map(difference)),
            right("in one process", test.one_process_cycles.map(difference)),
            right("bound", test.bound_cycles.filter(|_| test.verdict == LeakVerdict::NoneFound).map(rounded_up)),
            right("calls", count(test.calls)),
        ]
    })));
    let classes = |test: &LeakTest| {
        let set_up = if test.case.fresh_key { " Each call sets up its key." } else { "" };
        format!("{}: {} against {}.{set_up}", test.secret.name(), test.classes[0], test.classes[1])
    };
    let figures = results.leaks.iter().any(|test| test.difference_cycles.is_some()).then_some(FIGURES);
    let meanings = MEANINGS.iter().filter(|(verdict, _)| results.leaks.iter().any(|test| test.verdict == *verdict));
    let legend = figures.into_iter().chain(meanings.map(|(_, meaning)| *meaning)).map(String::from);
    document.list(distinct(results.leaks.iter().map(classes)).into_iter().chain(notes.lines()).chain(legend));
    if with_charts {
        add_charts(document, results, names_machines);
    }
}

fn add_charts(document: &mut Document, results: &Results, names_machines: bool) {
    let mut drawn =
        Vec::from_iter(results.leaks.iter().filter_map(|test| Some((test, test.percentile_cycles.as_ref()?))));
    drawn.sort_by_key(|(test, _)| (test.verdict != LeakVerdict::Leaks, test.verdict == LeakVerdict::NoneFound));
    if !drawn.is_empty() {
        let some = if drawn.len() > MOST_CHARTS {
            format!(" Only {MOST_CHARTS} are drawn, leaks first.")
        } else {
            String::new()
        };
        document.paragraph(format!(
            "Each chart shows the share of each class's calls that had ended by a time. Steps are those of the CPU's \
             counter, and a difference below one step shows in their heights.{some}"
        ));
    }
    for (test, percentiles) in drawn.into_iter().take(MOST_CHARTS) {
        let title =
            format!("{}, {}: {}", subject(&test.case, names_machines), test.secret.name(), test.verdict.in_words());
        let mut plot = Plot::new(title, Axis::new("time of one call", "cycles").tight(), Axis::new("calls ended", "%"));
        for ((class, cycles), style) in test.classes.iter().zip(percentiles).zip([Style::Line, Style::DashedLine]) {
            plot.series(class, style, cycles.iter().copied().zip((1..).map(f64::from)));
        }
        document.chart(plot);
    }
}

fn subject(case: &Case, names_machines: bool) -> String {
    let size = case.bytes.map(|bytes| format!(" of {}", format_size(bytes))).unwrap_or_default();
    let machine = if names_machines { format!(" on {}", case.machine) } else { String::new() };
    format!("{} {}{size} in {}{machine}", case.algorithm, case.operation, case.implementation)
}

/// A line for each leak that was found.
pub(crate) fn cautions(results: &Results) -> Vec<String> {
    let line = |test: &LeakTest| {
        let size = match (test.one_process_cycles, test.difference_cycles) {
            (Some(plainest), _) => format!(", by {} cycles in one process", difference(plainest)),
            (_, Some(mean)) if mean.low > Some(0.0) || mean.high < Some(0.0) => {
                format!(", by {} cycles", difference(mean))
            }
            _ => String::new(),
        };
        let subject = subject(&test.case, results.machines.len() > 1);
        format!("Timing leak: the time of {subject} depends on the {}{size}.", test.secret.name())
    };
    let found = results.leaks.iter().filter(|test| test.verdict == LeakVerdict::Leaks);
    at_most(6, found.map(line).collect(), "leaks are in their own section")
}

/// The decimals that give a margin two digits, and the margin rounded up there.
fn two_digits(margin: f64) -> (usize, f64) {
    let decimals = (1.0 - margin.log10().floor()).clamp(0.0, 4.0);
    (decimals as usize, (margin * 10_f64.powf(decimals) - 1e-9).ceil().abs() / 10_f64.powf(decimals))
}

fn fixed(value: f64, decimals: usize) -> String {
    if decimals == 0 && value >= 100.0 { number(value) } else { format!("{value:.decimals$}") }
}

fn rounded_up(bound: f64) -> String {
    let (decimals, bound) = two_digits(bound);
    fixed(bound, decimals)
}

/// Such as `+4.31 ± 0.12`.
fn difference(Estimate { value, low, high }: Estimate) -> String {
    let sign = if value < 0.0 { "-" } else { "+" };
    let Some((low, high)) = low.zip(high) else { return format!("{sign}{}", number(value.abs())) };
    let (decimals, margin) = two_digits((high - value).max(value - low).max(0.0));
    let size = fixed(value.abs(), decimals);
    format!("{}{size} ± {}", if size.parse() == Ok(0.0) { "" } else { sign }, fixed(margin, decimals))
}

/// A row for each test, and one for each failed case with `failed` as its verdict.
pub fn leaks_csv(results: &Results) -> String {
    let header = "machine algorithm implementation operation bytes secret verdict difference_cycles difference_cycles_low \
        difference_cycles_high bound_cycles calls notes";
    let start = |case: &Case| {
        let names = [&case.machine, &case.algorithm, &case.implementation, &case.operation].map(String::clone);
        names.into_iter().chain([optional(case.bytes)])
    };
    let tested = results.leaks.iter().map(|test| {
        let words = [test.secret.name().into(), test.verdict.in_words().replace(' ', "_")];
        let difference = test.difference_cycles.map_or([None; 3], |it| [Some(it.value), it.low, it.high]);
        let figures = difference.into_iter().chain([test.bound_cycles]).map(optional);
        start(&test.case).chain(words).chain(figures).chain([test.calls.to_string(), test.notes.join(" ")]).collect()
    });
    let failed = results.failures.iter().map(|failure| {
        start(&failure.case).chain(["", "failed", "", "", "", "", "", &failure.reason].map(String::from)).collect()
    });
    csv([header.split_whitespace().map(String::from).collect()].into_iter().chain(tested).chain(failed))
}

#[test]
fn margins_and_bounds_are_never_rounded_down() {
    let around =
        |value: f64, margin: f64| difference(Estimate { value, low: Some(value - margin), high: Some(value + margin) });
    assert_eq!([around(4.314, 0.111), around(-21_400.4, 130.2)], ["+4.31 ± 0.12", "-21,400 ± 131"]);
    assert_eq!([0.0, 0.0301, 1.91, 12.1].map(rounded_up), ["0.0000", "0.031", "2.0", "13"]);
}
