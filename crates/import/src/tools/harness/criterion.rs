//! criterion, which gives each estimate between the ends of its 95% interval.

use ciphergauge_catalog::size_unit;

use super::{benchmark, ends, finished, libtest::is_of_cargo, work};
use crate::tools::{
    Tool,
    figure::{Draft, Figure, Speed, Work},
    lines::{Line, ns_in, number, pattern},
};

pub(in crate::tools) const TOOL: Tool = Tool { name: "criterion", marks: &["time:", "thrpt:"], read };

/// A number and its unit, for the lower end, the estimate and the upper end.
type Cells<'a> = [(&'a str, &'a str); 3];

fn read(lines: &[Line]) -> Vec<Draft> {
    let mut draft = Draft::of("criterion");
    // Whether the last figure is a time that its throughput may still follow.
    let mut is_open = false;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.is_unread()) {
        let Some(row) = pattern!(r"^(.*?) ?\b(time|thrpt): \[([^\]]*)\]").captures(&line.text) else {
            if pattern!(r"^change: \[.*%\]").is_match(&line.text) {
                line.skip(CHANGE);
            } else if pattern!(r"^(?:slope|mean|median) \[").is_match(&line.text) {
                line.skip("criterion's other statistics are not taken beside its estimate");
            } else if is_chatter(&line.text) {
                line.mark_understood();
            }
            is_open = false;
            continue;
        };
        let follows_time = std::mem::take(&mut is_open);
        if row[3].contains('%') {
            line.skip(CHANGE);
            continue;
        }
        let Some(cells) = cells(&row[3]) else { continue };
        line.mark_understood();
        if let Some(timed) =
            draft.figures.last_mut().filter(|_| follows_time && &row[2] == "thrpt" && row[1].is_empty())
        {
            timed.work = work_of(timed, cells[1]);
            continue;
        }
        // A long name has a line of its own.
        let above = lines[..index].last().filter(|above| row[1].is_empty() && above.is_unread());
        let name = above.map_or(&row[1], |above| &above.text);
        if name.is_empty() {
            line.skip("the benchmark's name is missing");
            continue;
        }
        above.inspect(|above| above.mark_understood());
        is_open = &row[2] == "time";
        draft.add(line.number, [if is_open { time(name, cells) } else { throughput(name, cells) }]);
    }
    finished(vec![draft], lines)
}

const CHANGE: &str = "a change against criterion's own baseline is no time; compare the outputs of both runs";

fn is_chatter(text: &str) -> bool {
    is_of_cargo(text)
        || pattern!(r"^(?:Benchmarking |Found \d+ outliers|\d+ \([\d.]+%\) (?:low|high) |change:$|No change in|Performance has |Change within noise|Gnuplot not found|Warning: Unable to complete)|\bcargo bench\b").is_match(text)
}

fn cells(bracket: &str) -> Option<Cells<'_>> {
    let [low, low_unit, value, unit, high, high_unit] = bracket.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    Some([(low, low_unit), (value, unit), (high, high_unit)])
}

/// `times` are in any unit.
fn with_interval(mut figure: Figure, cells: Cells, times: [f64; 3]) -> Figure {
    let [(low, low_unit), _, (high, high_unit)] = cells;
    figure.spread.interval = Some([times[0] / times[1], times[2] / times[1]]);
    figure.printed.error = Some(format!("{low} {low_unit} to {high} {high_unit}, a 95% interval"));
    figure
}

fn time(name: &str, cells: Cells) -> Figure {
    with_interval(
        benchmark(name).timed(cells[1].0, cells[1].1),
        cells,
        cells.map(|(time, unit)| number(time) * ns_in(unit)),
    )
}

/// What a unit counts in a second, and whether that is bytes or elements.
fn rate_unit(unit: &str) -> (f64, bool) {
    let unit = unit.strip_suffix("/s").unwrap_or("?");
    let (bytes, counts_bytes) =
        unit.strip_suffix("elem").map_or((unit.into(), true), |prefix| (format!("{prefix}B"), false));
    // A small b is criterion's unit for bits.
    (
        size_unit(&bytes.replace('b', "B"))
            .map_or(f64::NAN, |factor| factor as f64 / if bytes.ends_with('b') { 8.0 } else { 1.0 }),
        counts_bytes,
    )
}

fn work_of(timed: &Figure, (rate, unit): (&str, &str)) -> Option<Work> {
    let (factor, counts_bytes) = rate_unit(unit);
    if counts_bytes {
        return work(ends(&timed.printed.text, ns_in(&timed.printed.unit)), ends(rate, factor));
    }
    (timed.ns().ok()? * number(rate) * factor / 1e9 > 1.5).then_some(Work::Batch)
}

/// Where only the throughput was pasted.
fn throughput(name: &str, cells: Cells) -> Figure {
    let (rate, unit) = cells[1];
    let (factor, counts_bytes) = rate_unit(unit);
    let figure = if counts_bytes {
        benchmark(name).printed(rate, unit, |rate| Speed::Bytes(rate * factor))
    } else {
        benchmark(name)
            .printed(rate, unit, |rate| Speed::Calls(rate * factor))
            .assuming("criterion's times are not in the file, so each element of its throughput is taken for one call.")
    };
    let [low, value, high] = cells.map(|(rate, unit)| number(rate) * rate_unit(unit).0);
    with_interval(figure, cells, [1.0 / high, 1.0 / value, 1.0 / low])
}
