//! Results as tables: one for each algorithm and operation, with the fastest implementation first at each size.

use std::collections::BTreeSet;

use ciphergauge_catalog::format_size;
use ciphergauge_results::{Cost, Estimate, Grade, Measurement, Results};

use crate::{
    Align, Cell, Document, Table, Tone,
    descriptions::{describe_footprint, describe_operation, describe_run, describe_standing},
    figures::{VERY_ROUGH, count, counted, number, plus_or_minus, time, width},
    grouped, left,
    lists::applicable,
    models::rough_size,
    names::Notes,
    reasons::{by_reason, partial, skipped_by_reason, skipped_in_short},
    right,
};

/// A ratio whose interval is wider than this is marked as rough.
const ROUGH: f64 = 0.15;
/// Those that come before the figures.
pub(crate) const NAME_COLUMNS: usize = 4;

/// With the reason for every case that has no figure.
pub fn run_document(results: &Results) -> Document {
    with_absences(results, skipped_by_reason(results))
}

/// The same, but with one line for all the implementations that merely lack an algorithm.
pub fn run_tables(results: &Results) -> Document {
    with_absences(results, skipped_in_short(results))
}

fn with_absences(results: &Results, absences: Vec<String>) -> Document {
    let mut document = Document::default();
    let directory = results.directory();
    document.cautions(partial(results));
    crate::survey::answer(results).into_iter().for_each(|answer| document.lead(answer));
    for (description, _) in grouped(results.runs.iter(), |run| describe_run(&directory, run)) {
        document.paragraph(description);
    }
    let (mut notes, mut described) = (Notes::default(), BTreeSet::new());
    let names_machines = results.machines.len() > 1;
    let by_table = |each: &&Measurement| (each.case.algorithm.clone(), describe_operation(&each.case));
    for ((algorithm, operation), mut rows) in grouped(results.measurements.iter(), by_table) {
        rows.sort_by(|a, b| {
            let place = |each: &Measurement| (each.case.bytes, each.case.threads, each.case.split);
            place(a).cmp(&place(b)).then(a.ns.value.total_cmp(&b.ns.value))
        });
        document.heading(format!("{algorithm}, {operation}{}", describe_standing(&algorithm)));
        if let Some(footprint) = describe_footprint(&rows[0].case).filter(|_| described.insert(algorithm.clone())) {
            document.paragraph(footprint);
        }
        document.table(Table::of(self::rows(&rows, names_machines, &mut notes)));
    }
    if !results.measurements.is_empty() {
        document.list(notes.lines().chain(legend(results)));
    }
    crate::load::add_levels(&mut document, results, false);
    crate::leaks::add_tests(&mut document, results, false);
    if !results.failures.is_empty() {
        document.heading(format!("Failed: {} with no figure", counted(results.failures.len() as u64, "case")));
        document.list(by_reason(results.failures.iter()));
    }
    if !absences.is_empty() {
        document.heading("Not measured");
        document.list(absences);
    }
    document
}

fn mark(low: Option<f64>, high: Option<f64>) -> &'static str {
    if low.zip(high).is_none_or(|(low, high)| high > low * (1.0 + ROUGH).powi(2)) { "~" } else { "" }
}

/// The parts are timed apart from the whole handshake, so their errors can put them above it.
pub(crate) fn share_of_crypto(crypto: Cost, ns: Estimate, cycles: Option<Estimate>) -> String {
    let (part, whole) = crypto.cycles.zip(cycles).unwrap_or((crypto.ns, ns));
    let (share, factor) = (part.value / whole.value, part.factor().zip(whole.factor()).map(|(a, b)| a.max(b)));
    match factor.filter(|factor| *factor < VERY_ROUGH && share < 1.0 + ROUGH) {
        Some(factor) => format!("{}{:.0}%", if factor > 1.0 + ROUGH { "~" } else { "" }, 100.0 * share.min(1.0)),
        None => "unsure".into(),
    }
}

pub(crate) fn rows(
    rows: &[&Measurement],
    names_machines: bool,
    notes: &mut Notes,
) -> Vec<[(&'static str, Align, Cell); 22]> {
    let has_threads = rows.iter().any(|row| row.case.threads > 1);
    let copiers = grouped(rows.iter().filter(|row| row.coefficient_null.is_some()), |row| row.case.bytes);
    let has_two_copiers =
        copiers.iter().any(|(_, alike)| alike.iter().any(|row| row.coefficient_null != alike[0].coefficient_null));
    Vec::from_iter(rows.iter().map(|row| {
        let (case, cycles) = (&row.case, row.cycles.map(|cycles| cycles.value));
        let bytes = case.bytes.filter(|bytes| *bytes > 0 && row.bytes_per_second.is_some());
        let bytes = bytes.or(case.operation.ends_with("-per-byte").then_some(1));
        let messages = f64::from(case.messages_per_call());
        let crypto = row.connection.and_then(|connection| connection.crypto);
        let coefficient_mark = mark(row.coefficient_low, row.coefficient_high);
        let scaling_mark = row.scaling.map_or("", |scaling| mark(scaling.speed_up.low, scaling.speed_up.high));
        [
            right("size", case.bytes.map(format_size)),
            right(
                "threads",
                has_threads.then(|| format!("{}{}", case.threads, if case.split { " split" } else { "" })),
            ),
            left("machine", names_machines.then_some(&case.machine)),
            left("implementation", &case.implementation),
            right("MB/s", bytes.and(row.bytes_per_second).map(|rate| number(rate / 1e6))),
            right("calls/s", bytes.is_none().then(|| number(messages * 1e9 / row.ns.value))),
            right("time", row.in_flight.is_none().then(|| time(row.ns.value))),
            right("median", row.behaviour.median.map(|median| time(median.ns.value))),
            right("quartiles", row.quartiles_ns.map(|ns| [ns.first, ns.median, ns.third].map(time).join(" / "))),
            right("cycles/B", cycles.zip(bytes).map(|(cycles, bytes)| number(cycles / bytes as f64 / messages))),
            right("cycles", cycles.filter(|_| bytes.is_none()).map(number)),
            right("95%", width(row.cost())),
            right("× copy", row.coefficient.map(|coefficient| format!("{coefficient_mark}{}", number(coefficient)))),
            left("copy by", row.coefficient_null.as_ref().filter(|_| has_two_copiers)),
            right("crypto", crypto.map(|crypto| share_of_crypto(crypto, row.ns, row.cycles))),
            right("bytes", row.connection.map(|it| count(it.client_bytes + it.server_bytes))),
            right("tickets", row.connection.and_then(|it| it.tickets).map(|tickets| tickets.to_string())),
            right("memory", row.connection.and_then(|it| it.memory_bytes).map(|bytes| rough_size(bytes as f64))),
            right("speed-up", row.scaling.map(|scaling| format!("{scaling_mark}{:.2}×", scaling.speed_up.value))),
            right("efficiency", row.scaling.map(|scaling| format!("{scaling_mark}{:.0}%", 100.0 * scaling.efficiency))),
            right("saved", row.scaling.map(|scaling| format!("{scaling_mark}{:.1}%", scaling.time_saved_percent))),
            left("grade", Cell::toned(format!("{}{}", row.grade.name(), notes.marks(&row.notes)), tone_of(row.grade))),
        ]
    }))
}

pub(crate) fn tone_of(grade: Grade) -> Tone {
    match grade {
        Grade::Quiet => Tone::Good,
        Grade::Noisy => Tone::Bad,
        Grade::Unwitnessed | Grade::Imported => Tone::Doubtful,
    }
}

pub(crate) fn legend(results: &Results) -> Vec<String> {
    let any = |test: fn(&Measurement) -> bool| results.measurements.iter().any(test);
    let drift = results.measurements.iter().filter_map(|each| Some(each.errors?.clock_drift)).reduce(f64::max);
    let drift = drift.map_or_else(|| "10% or more".into(), plus_or_minus);
    applicable([
        (
            any(|each| each.cycles.is_some()),
            &*format!(
                "95% is the interval in cycles. MB/s (10^6 bytes) and time also move with the clock, by {drift}."
            ),
        ),
        (
            any(|each| each.behaviour.median.is_some()),
            "time is the mean in steady use. median is that of short batches in a young process, where the two differ.",
        ),
        (any(|each| each.errors.is_some() && each.quartiles_ns.is_none()), &rarest_stall(results)),
        (
            any(|each| each.quartiles_ns.is_some()),
            "Where quartiles are given, each call's cost is a matter of luck, and the time is the mean over varied inputs.",
        ),
        (
            any(|each| each.connection.is_some_and(|connection| connection.tickets.is_some())),
            "A handshake's time is one side's. crypto is the share of its public-key calls, each timed alone. bytes are \
             on the wire, from both sides. memory is what that side keeps for an idle connection.",
        ),
        (
            any(|each| each.coefficient.is_some()),
            "× copy is the time over that of merely copying the message: the encryption time coefficient. ~ marks a rough one.",
        ),
        (
            any(|each| each.coefficient_null.as_ref() == Some(&each.case.implementation)),
            "An implementation with a copy of its own is held against that, so equal times can differ in × copy.",
        ),
        (any(|each| each.grade == Grade::Quiet), "quiet: timed while nothing else was using the core."),
        (
            any(|each| each.grade == Grade::Noisy),
            "noisy: disturbed or uneven, so the interval is wide. Its note says why.",
        ),
        (
            any(|each| each.grade == Grade::Unwitnessed),
            "unwitnessed: the times agree, but this machine cannot show whether other work shared the core.",
        ),
    ])
}

/// Of each implementation's operation, the soak with the most calls says how rare a stall could have been seen.
fn rarest_stall(results: &Results) -> String {
    let soaked = results.measurements.iter().filter_map(|each| Some((&each.case, each.behaviour.soak?.calls)));
    let families = grouped(soaked, |(case, _)| (&case.algorithm, &case.implementation, &case.operation));
    let most = families.iter().filter_map(|(_, soaks)| soaks.iter().map(|(_, calls)| *calls).max());
    match (most.clone().min(), most.max()) {
        (Some(least), Some(most)) => format!(
            "Soaks could have missed a stall that is rarer than one in {}{} calls.",
            count(least),
            if most > least { format!(" to {}", count(most)) } else { String::new() }
        ),
        _ => "There was no soak, so a rare stall or a cost that rises with age would have been missed.".into(),
    }
}
