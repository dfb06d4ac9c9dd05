//! The figures in progress lines and in the reports of `-multi`'s children, for a run whose table is missing or cut.

use std::collections::{HashMap, HashSet, VecDeque};

use super::run::Run;
use crate::tools::{
    figure::{Figure, Speed},
    lines::{Line, number, pattern},
    names,
};

const UNNAMED: &str = "a progress line does not name its curve or scheme in full, and the table that does is missing";
const DAMAGED: &str = "a progress line or a child's report there is damaged or cut short";
const UNPAIRED: &str = "the progress lines do not show the size of every process's figure";
const INCOMPLETE: &str = "the figures of some processes of -multi are missing";

/// What a figure is of. The loop is the same for all of one run's figures with that much in common.
fn subject(figure: &Figure) -> (String, Option<u64>, String) {
    (figure.algorithm.clone(), figure.bytes, figure.operation.clone())
}

impl Run {
    /// Adds what only those lines hold. The others are covered by the table's figures, which have more digits.
    pub(super) fn complete_from_partial(&mut self, lines: &[Line]) {
        let partial = std::mem::take(&mut self.partial);
        let skip = |number: usize, reason| lines[lines.partition_point(|line| line.number < number)].skip(reason);
        let reports = self.reports(&partial, &skip);
        self.complete(reports, &skip);
        let progress = self.progress(&partial, &skip);
        self.complete(progress, &skip);
        self.draft.figures.sort_by_key(|figure| figure.line);
    }

    fn reports(&mut self, partial: &[(usize, String)], skip: &impl Fn(usize, &'static str)) -> Vec<Figure> {
        let table = std::mem::take(&mut self.draft.figures);
        let has_public_keys = table.iter().any(|figure| figure.bytes.is_none());
        for (line, text) in partial {
            let Some(report) = text.strip_prefix("Got: ") else { continue };
            let Some((record, _)) = report.rsplit_once(" from ") else {
                skip(*line, DAMAGED);
                continue;
            };
            let before = self.draft.figures.len();
            self.read_record(*line, record);
            // The table names the curves that a record only numbers.
            if has_public_keys && !record.starts_with("+F:") {
                self.draft.figures.truncate(before);
            } else if self.draft.figures.len() == before {
                skip(*line, "a child's report does not name its algorithm, and the table that does is missing");
            }
        }
        self.records = Default::default();
        std::mem::replace(&mut self.draft.figures, table)
    }

    fn progress(&mut self, partial: &[(usize, String)], skip: &impl Fn(usize, &'static str)) -> Vec<Figure> {
        let counted = |figure: Figure, line: usize, calls: &str, seconds: &str| {
            let unit = format!("calls in {seconds} s");
            Figure { line, ..figure.printed(calls, &unit, |calls| Speed::Calls(calls / number(seconds))) }
        };
        let sized = pattern!(r"^Doing (.+?)(?: ops)? for \d+ ?s on (\d+) size blocks: (-?\d+) .+? in NUMBERs");
        let rsa = pattern!(r"^Doing .*: (\d+) (\d+) bits? (private|public) RSA(?:'s| (\w+) ops) in NUMBERs");
        let (mut figures, mut waiting, mut others) = (Vec::new(), VecDeque::new(), Vec::new());
        // Where the start is missing, a count may be that of another process at the size before.
        let (mut is_paired, mut started, mut alike) = (true, HashMap::<_, u32>::new(), 0);
        for (line, text) in partial {
            if let Some(found) = sized.captures(text) {
                let figure = self.meaning(&found[1]).sized(found[2].parse().ok());
                figures.push(counted(figure, *line, &found[3], &found[4]));
            } else if let Some(found) = rsa.captures(text) {
                let by_key = if &found[3] == "private" { "sign" } else { "verify" };
                let operation = found.get(4).map_or(by_key.into(), |verb| names::operation(verb.as_str()));
                figures.push(counted(
                    Figure::new(format!("rsa-{}", &found[2]), operation),
                    *line,
                    &found[1],
                    &found[5],
                ));
            } else if let Some(found) = pattern!(r"^\+DT:(.+):\d+:(\d+)$").captures(text) {
                let figure = self.meaning(&found[1]).sized(found[2].parse().ok());
                *started.entry(subject(&figure)).or_default() += 1;
                // Only separate processes begin one size again before any has finished it.
                let is_again = waiting.back().is_some_and(|last| subject(last) == subject(&figure));
                alike = if is_again { (alike + 1).min(waiting.len() as u32 + 1) } else { 1 };
                self.children = self.children.max(if is_again { alike } else { 0 });
                waiting.push_back(figure);
            } else if let Some(found) = pattern!(r"^\+R:(-?\d+):.+:NUMBER$").captures(text) {
                let figure = waiting.pop_front();
                is_paired &= figure.as_ref().is_some_and(|figure| Some(started[&subject(figure)]) >= self.processes());
                let figure = figure.unwrap_or_else(|| Figure::new("", ""));
                figures.push(counted(figure, *line, &found[1], &found[2]));
            } else if text.starts_with("+R") || pattern!(r"^Doing .* in NUMBERs").is_match(text) {
                others.push(*line);
            } else if pattern!(r"^Doing .*: \d").is_match(text) {
                skip(*line, DAMAGED);
            }
        }
        let tabled = self.draft.figures.iter().filter(|figure| figure.bytes.is_none()).count();
        let read = figures.iter().filter(|figure| figure.bytes.is_none() && !figure.algorithm.is_empty()).count();
        if read + others.len() > tabled * self.processes().unwrap_or(1) as usize {
            others.into_iter().for_each(|line| skip(line, UNNAMED));
        }
        if !is_paired && (self.processes() > Some(1) || self.draft.figures.is_empty()) {
            let is_covered = !self.draft.figures.is_empty();
            figures.drain(..).filter(|_| !is_covered).for_each(|figure| skip(figure.line, UNPAIRED));
        }
        figures.retain(|figure| !figure.algorithm.is_empty());
        figures
    }

    /// Adds the sum over all processes of each of `parts` that the run lacks.
    fn complete(&mut self, parts: Vec<Figure>, skip: &impl Fn(usize, &'static str)) {
        let rate = |figure: &Figure| match figure.speed {
            Speed::Bytes(rate) | Speed::Calls(rate) => Some(rate),
            _ => None,
        };
        let figures = &self.draft.figures;
        let known = HashSet::<_>::from_iter(figures.iter().filter(|figure| rate(figure).is_some()).map(subject));
        let processes = self.processes().unwrap_or(1) as usize;
        let (mut groups, mut sums) = (HashMap::<_, Vec<Figure>>::new(), Vec::new());
        let is_tabled = HashSet::<_>::from_iter(figures.iter().map(subject));
        for part in parts.into_iter().filter(|part| !known.contains(&subject(part))) {
            if rate(&part).is_none() {
                if !is_tabled.contains(&subject(&part)) {
                    skip(part.line, DAMAGED);
                }
                continue;
            }
            let group = groups.entry(subject(&part)).or_default();
            group.push(part);
            if group.len() == processes {
                let total = group.iter().filter_map(rate).sum();
                let text = Vec::from_iter(group.iter().map(|each| each.printed.text.as_str())).join(" ");
                let mut sum = std::mem::take(group).swap_remove(0);
                sum.speed = if let Speed::Bytes(_) = sum.speed { Speed::Bytes(total) } else { Speed::Calls(total) };
                sum.printed.text = text;
                sums.push(sum);
            }
        }
        groups.values().flatten().for_each(|part| skip(part.line, INCOMPLETE));
        let added = HashSet::<_>::from_iter(sums.iter().map(subject));
        self.draft.figures.retain(|figure| !added.contains(&subject(figure)));
        self.draft.figures.extend(sums);
    }
}
