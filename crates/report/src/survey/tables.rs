//! Every case, whether it has a figure or not.

use ciphergauge_catalog::{Standing, format_size};
use ciphergauge_results::{Case, Unmeasured};

use super::names::{Survey, operation, standing};
use crate::{
    Align, Cell, Document, Table, Tone,
    descriptions::describe_footprint,
    grouped, left,
    names::Notes,
    reasons::skipped_by_reason,
    right,
    run_table::{self, legend},
};

pub fn case_cells<'a>(case: &Case) -> [(&'a str, Align, Cell); 6] {
    let tone = |standing| if standing == Standing::Recommended { Tone::Plain } else { Tone::Doubtful };
    let threads = (case.threads > 1).then(|| format!("{}{}", case.threads, if case.split { " split" } else { "" }));
    [
        left("algorithm", &case.algorithm),
        left("security", standing(case).map(|standing| Cell::toned(standing.name(), tone(standing)))),
        left("operation", operation(case)),
        right("size", case.bytes.map(format_size)),
        right("threads", threads),
        left("implementation", &case.implementation),
    ]
}

pub fn write(survey: &Survey, document: &mut Document) {
    let results = survey.results;
    if !results.measurements.is_empty() {
        let (rows, mut notes) = (Vec::from_iter(&results.measurements), Notes::default());
        let known = results.known_leaks();
        let rows =
            rows.iter().zip(run_table::rows(&rows, survey.names_machines(), &mut notes)).map(|(each, mut cells)| {
                let [algorithm, standing, operation, ..] = case_cells(&each.case);
                let run = survey.run_number(each).filter(|_| survey.names_runs).map(|run| run.to_string());
                // The grade is last in a run's table, which in one as wide as this would be out of sight.
                cells[run_table::NAME_COLUMNS..].rotate_right(1);
                let mut cells = Vec::from(cells);
                let leak = known.of(&each.case).map(|secrets| Cell::toned(secrets, Tone::Bad));
                cells.insert(run_table::NAME_COLUMNS, left("leaks", leak));
                [algorithm, operation].into_iter().chain(cells).chain([standing, right("run", run)])
            });
        document.table(Table::of(rows));
        document.list(notes.lines().chain(legend(results)));
    }
    let algorithms = grouped(results.measurements.iter(), |each| &each.case.algorithm);
    let footprints = Vec::from_iter(algorithms.iter().filter_map(|(name, all)| {
        Some(format!("{name}. {}", all.iter().find_map(|each| describe_footprint(&each.case))?))
    }));
    if !footprints.is_empty() {
        document.heading("Sizes and parameters");
        document.list(footprints);
    }
    if !results.failures.is_empty() {
        document.heading("Failed");
        document.table(Table::of(results.failures.iter().map(|Unmeasured { case, reason }| {
            let machine = left("machine", survey.names_machines().then_some(&case.machine));
            case_cells(case).into_iter().chain([
                machine,
                left("grade", Cell::toned("failed", Tone::Bad)),
                left("reason", reason),
            ])
        })));
    }
    if !results.skipped.is_empty() {
        document.heading("Not measured");
        document.list(skipped_by_reason(results));
    }
}
