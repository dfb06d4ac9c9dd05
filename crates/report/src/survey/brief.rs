//! The answer of a run in few words: the fastest for each job, and what a reader must not miss.

use std::collections::BTreeSet;

use ciphergauge_catalog::{Algorithm, Class, Operation, Standing, format_size, setting::BUDGET};
use ciphergauge_results::{Case, Grade, Measurement, Results};

use super::{
    algorithms, exchanges,
    findings::{lead, purpose, ranked, times_as_fast},
    names::{CallSize, Survey, doubt, operation, speed, speed_in_words, standing},
    threads,
};
use crate::{
    Cell, Document, Table, Tone, distinct,
    figures::{count, counted, number, time, width},
    grouped, left,
    lists::first_few,
    partial, right,
    run_table::tone_of,
};

const MOST_JOBS: usize = 3;
const MOST_SERIES_OF_LOAD: usize = 2;
const NEXT: [(&str, &str); 4] = [
    ("run --details", "every figure of every library"),
    ("advise vpn --rate 10Gbit/s", "what to choose, and how many cores"),
    ("run x25519 ml-kem-768", "any algorithm that `list` shows"),
    ("serve", "all this in a browser, with charts"),
];

/// A sentence or two. `None` if there are no figures.
pub(crate) fn answer(results: &Results) -> Option<String> {
    let survey = Survey::new(results);
    let of_load = crate::load::findings(results).into_iter().take(MOST_SERIES_OF_LOAD);
    let of_exchanges = exchanges::findings(&survey).into_iter().next();
    let is_said = |case: &Case| of_exchanges.is_some() && exchanges::is_of_an_exchange(case);
    let of_others = fastest(&survey, results.measurements.iter().filter(|each| !is_said(&each.case)));
    let sentences = [of_others, of_exchanges, threads::finding(&survey)].into_iter().flatten().chain(of_load);
    let sentences = Vec::from_iter(sentences);
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// For a run in which nothing was chosen, so that it fits on one screen.
pub fn run_summary(results: &Results) -> Document {
    let (survey, mut document) = (Survey::new(results), Document::default());
    document.cautions(partial(results));
    answer(results).into_iter().for_each(|answer| document.lead(answer));
    document.cautions(alarms(results));
    if !results.measurements.is_empty() {
        document.table(winners(&survey));
        let implementations = distinct(results.measurements.iter().map(|each| &each.case.implementation));
        document.paragraph(format!(
            "{} checked, then timed on {}. \"within\" is the speed's 95% interval.",
            counted(implementations.len() as u64, "implementation"),
            results.machines.first().and_then(|machine| machine.cpu.as_deref()).unwrap_or("this machine"),
        ));
    }
    document.heading("Next");
    let longest = NEXT.iter().map(|(command, _)| command.len()).max().unwrap_or(0);
    NEXT.iter().for_each(|(command, gives)| document.command(format!("ciphergauge {command:longest$}  # {gives}")));
    document
}

/// What figures must share to be alternatives. `None` for a figure that is no better for being faster.
fn job(case: &Case) -> Option<String> {
    let algorithm = case.algorithm.parse::<Algorithm>().ok();
    let kind = match algorithm.as_ref().map(Algorithm::class) {
        _ if algorithm == Some(Algorithm::NULL) || case.operation == Operation::Derive.name() => return None,
        _ if algorithm.as_ref().is_some_and(|it| it.is_function() || it.is_closure()) => return None,
        Some(Class::Aead) => "authenticated encryption",
        Some(Class::Cipher) if is_for_disks(&case.algorithm) => "disks",
        Some(Class::Cipher) => "plain encryption",
        Some(Class::Hash) => "hashing",
        Some(Class::Mac) => "MACs",
        Some(Class::Tls) => "TLS",
        Some(_) => return Some(format!("{}{}", operation(case), purpose(case))),
        None => return None,
    };
    let operation = operation(case);
    Some(if ["encrypt", "digest"].contains(&&*operation) { kind.into() } else { format!("{kind} ({operation})") })
}

fn is_for_disks(algorithm: &str) -> bool {
    ["xts", "hctr2", "adiantum"].iter().any(|mode| algorithm.split('-').any(|part| part == *mode))
}

/// The alternatives for one job at one call size, fastest first.
struct Contest<'a> {
    job: Option<String>,
    call_size: CallSize,
    ranking: Vec<&'a Measurement>,
    /// The second fastest of all, which may be the winning algorithm in another implementation.
    closest: Option<&'a Measurement>,
}

impl<'a> Contest<'a> {
    fn of(job: Option<String>, mut all: Vec<&'a Measurement>) -> Option<Self> {
        let is_recommended = |each: &&Measurement| standing(&each.case) == Some(Standing::Recommended);
        let call_size = CallSize::covering(&all).first().copied().unwrap_or(CallSize::of(&all[0].case));
        all.retain(|each| CallSize::of(&each.case) == call_size);
        let of_all = ranked(&all, call_size, |case| &case.algorithm);
        let narrows = (2..of_all.len()).contains(&of_all.iter().copied().filter(is_recommended).count());
        all.retain(|each| !narrows || is_recommended(each));
        let job = job.map(|job| if narrows { job + " with a recommended algorithm" } else { job });
        let by_algorithm = ranked(&all, call_size, |case| &case.algorithm);
        let ranking = match by_algorithm.len() {
            0 => return None,
            1 => ranked(&all, call_size, |case| &case.implementation),
            _ => by_algorithm,
        };
        all.retain(|each| each.case.algorithm == ranking[0].case.algorithm);
        let namesake = ranked(&all, call_size, |case| &case.implementation).get(1).copied();
        let rivals = ranking.get(1).copied().into_iter().chain(namesake);
        let closest = rivals.min_by(|a, b| lead(ranking[0], a).value.total_cmp(&lead(ranking[0], b).value));
        Some(Self { job, call_size, ranking, closest })
    }

    fn winner(&self) -> &'a Measurement {
        self.ranking[0]
    }

    fn alone(&self, survey: &Survey) -> String {
        let (first, size) = (self.winner(), self.call_size);
        let (winner, cost) = (name(survey, first), cost_in_words(first));
        let Some(second) = self.ranking.get(1) else {
            return format!(
                "{winner} takes {} ({}){size}{}.",
                time(first.ns.value),
                operation(&first.case),
                rate(first)
            );
        };
        // Between algorithms, an implementation that only ties with another is not named as the fastest.
        let is_tied = self.closest.is_some_and(|closest| lead(first, closest).low <= Some(1.0));
        let is_shared = is_tied && self.closest.is_some_and(|closest| closest.case != second.case);
        let winner = if is_shared { winner + " (tied with another implementation)" } else { winner };
        let lead = lead(first, second);
        let rival = match first.case.algorithm == second.case.algorithm {
            true => survey.owner(&second.case),
            false => name(survey, second),
        };
        let job = self.job.clone().unwrap_or_else(|| operation(&first.case));
        match lead.low {
            Some(1.0..) => format!(
                "For {job}{size}, {winner} is the fastest, at {cost}: {} as the next, {rival}.",
                times_as_fast(first, second)
            ),
            Some(_) => format!("For {job}{size}, {winner} ({cost}) and {rival} lead, and cannot be told apart."),
            None => format!("For {job}{size}, {winner} has the best figure, {cost}, with no interval to judge by."),
        }
    }

    fn among_others(&self, survey: &Survey, names_size: bool) -> String {
        let (first, size) = (self.winner(), if names_size { self.call_size.to_string() } else { String::new() });
        let (job, winner) = match &self.job {
            Some(job) => (job.clone(), name(survey, first)),
            None => (format!("{} ({})", first.case.algorithm, operation(&first.case)), survey.owner(&first.case)),
        };
        let tie = match self.closest {
            Some(second) if lead(first, second).low <= Some(1.0) => ", with no clear lead",
            _ => "",
        };
        format!("for {job}{size}, {winner} ({}{tie})", cost_in_words(first))
    }
}

fn name(survey: &Survey, measurement: &Measurement) -> String {
    algorithms::name(&measurement.case) + &survey.on_machine(&measurement.case)
}

fn has_bytes(measurement: &Measurement) -> bool {
    CallSize::of(&measurement.case).bytes_per_call().is_some()
}

fn cost_in_words(measurement: &Measurement) -> String {
    if has_bytes(measurement) || measurement.in_flight.is_some() {
        speed_in_words(measurement)
    } else {
        format!("{} a call", time(measurement.ns.value))
    }
}

fn rate(measurement: &Measurement) -> String {
    format!(", which is {}", speed_in_words(measurement))
}

fn fastest<'a>(survey: &Survey, measurements: impl Iterator<Item = &'a Measurement>) -> Option<String> {
    let key = |each: &&Measurement| {
        let (case, job) = (&each.case, job(&each.case));
        let own = job.is_none().then(|| (case.algorithm.clone(), operation(case)));
        (job, own, case.machine.clone())
    };
    let groups = grouped(measurements, key);
    let mut contests = Vec::from_iter(groups.into_iter().filter_map(|((job, ..), all)| Contest::of(job, all)));
    if contests.iter().any(|contest| contest.winner().case.algorithm != Algorithm::NULL.to_string()) {
        contests.retain(|contest| contest.winner().case.algorithm != Algorithm::NULL.to_string());
    }
    let more = contests.split_off(contests.len().min(MOST_JOBS)).len();
    let sentence = match &contests[..] {
        [] => return None,
        [only] => only.alone(survey),
        [first, ..] => {
            let has_one_size = contests.iter().all(|contest| contest.call_size == first.call_size);
            let parts = Vec::from_iter(contests.iter().map(|contest| contest.among_others(survey, !has_one_size)));
            format!(
                "The fastest{}{}: {}{}.",
                if survey.results.skipped.iter().any(|each| each.was_not_reached()) {
                    " of those measured"
                } else {
                    ""
                },
                if has_one_size { first.call_size.to_string() } else { String::new() },
                parts.join("; "),
                if more > 0 { format!("; and {more} more below") } else { String::new() }
            )
        }
    };
    Some(sentence + doubt(&Vec::from_iter(contests.iter().flat_map(|contest| contest.ranking.iter().take(2).copied()))))
}

fn winners(survey: &Survey) -> Table {
    let key = |each: &&Measurement| (each.case.algorithm.clone(), operation(&each.case), CallSize::of(&each.case));
    let mut groups = grouped(survey.results.measurements.iter(), key);
    let algorithms = distinct(groups.iter().map(|((algorithm, ..), _)| algorithm.clone()));
    groups.sort_by_key(|((algorithm, _, size), _)| (algorithms.iter().position(|it| it == algorithm), *size));
    Table::of(groups.into_iter().map(|((algorithm, _, call_size), all)| {
        let ranking = ranked(&all, call_size, |case| &case.implementation);
        let first = ranking[0];
        let margin = ranking.get(1).map(|second| match (lead(first, second), &second.case.implementation) {
            (lead, rival) if lead.low > Some(1.0) => Cell::from(format!("{}× {rival}", number(lead.value))),
            (_, rival) if second.grade == Grade::Noisy || first.grade == Grade::Noisy => {
                Cell::toned(format!("unsure: {rival}"), Tone::Doubtful)
            }
            (_, rival) => format!("tie with {rival}").into(),
        });
        let grade = (first.grade == Grade::Noisy).then(|| Cell::toned(first.grade.name(), tone_of(first.grade)));
        [
            left("algorithm", algorithm),
            right("size", first.case.bytes.map(format_size)),
            left("fastest", &first.case.implementation),
            right("MB/s", number(speed(first).value)),
            right("within", width(first.ns)),
            left("against the next", margin),
            left("", grade),
        ]
    }))
}

/// A short line for each kind.
fn alarms(results: &Results) -> Vec<String> {
    let whose = |cases: &mut dyn Iterator<Item = &Case>| {
        let names = BTreeSet::from_iter(cases.map(|case| case.implementation.clone()));
        (!names.is_empty()).then(|| first_few(3, names))
    };
    let with = |test: fn(&Measurement) -> bool| results.measurements.iter().filter(move |each| test(each));
    let noisy = with(|each| each.grade == Grade::Noisy && !each.behaviour.is_erratic).count() as u64;
    let all = counted(results.measurements.len() as u64, "figure");
    let lines = [
        whose(&mut results.failures.iter().map(|each| &each.case))
            .map(|names| format!("Failed: {names} gave a wrong answer or crashed. Those cases have no figure.")),
        (noisy > 0).then(|| {
            format!("Noisy: other work disturbed {} of {all}. Try again, or allow a longer {BUDGET}.", count(noisy))
        }),
        whose(&mut with(|each| each.behaviour.cause().is_some()).map(|each| &each.case))
            .map(|names| format!("Uneven: some calls or processes of {names} cost more than others.")),
    ];
    lines.into_iter().flatten().collect()
}
