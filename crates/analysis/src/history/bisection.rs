//! Finds steps among revisions that must first be built, with few builds. Every ratio is of two that were timed together.

use std::collections::{BTreeMap, HashMap};

use ciphergauge_catalog::setting::BUDGET;
use ciphergauge_results::{Case, Estimate, Results, figures::counted};

use super::{History, Revision, Step, Trend, names, ratio, short, stored::series_of};
use crate::{
    comparison::{Comparison, Findings, Gate, NOISE_FLOOR, Outcome, Rivals, Ruling, Verdict, compare},
    distinct,
};

/// The whole range is cut into so many at first, which also shows a change that was later undone.
const FIRST_PIECES: usize = 4;
/// After so many pairs without one sound revision, the fault is taken to lie with the command.
const MOST_HOPELESS_PAIRS: usize = 3;

/// Builds and times revisions, which it knows by their indices.
pub trait Laboratory {
    type Error: From<TooFewSound>;

    /// Times the `members` side by side, until it is clear whether the others are within `limit` of the first.
    fn time(&mut self, members: &[usize], limit: Option<f64>) -> Result<Round, Self::Error>;
}

pub enum Round {
    /// For each member. They are of one run, and name their implementations alike.
    Timed(Vec<Results>),
    /// At least one of the members, with the reasons.
    Unsound(Vec<(usize, String)>),
}

/// Fewer than two revisions could be timed. These say why.
#[derive(Debug)]
pub struct TooFewSound(pub Vec<Revision>);

/// Two revisions against each other.
struct Link {
    findings: Findings,
    /// Whether they were timed for their own sake. Otherwise a step was picked out from several links, which inflates it.
    is_confirmed: bool,
}

struct Search<'a, L> {
    laboratory: &'a mut L,
    revisions: Vec<Revision>,
    /// The latest results of each sound revision.
    timed: BTreeMap<usize, Results>,
    links: HashMap<[usize; 2], Link>,
}

/// `revisions` are oldest first, and at least two. Also gives the results of those that were timed.
pub fn bisect<L: Laboratory>(
    laboratory: &mut L,
    revisions: Vec<Revision>,
    gate: Option<Gate>,
) -> Result<(History, BTreeMap<usize, Results>), L::Error> {
    let mut search = Search { laboratory, revisions, timed: BTreeMap::new(), links: HashMap::new() };
    let ends = search.time_the_ends(gate.map(|gate| gate.limit))?;
    let mut whole = search.links[&ends].findings.clone();
    while search.narrow(ends, &whole)? {}
    let mut history = search.conclude(ends, whole.clone());
    history.gate = gate.map(|gate| search.rule(gate, ends, &mut whole, &history.steps));
    Ok((History { comparisons: whole.comparisons, ..history }, search.timed))
}

impl<L: Laboratory> Search<'_, L> {
    /// Says whether all of `members` proved sound.
    fn time(&mut self, members: &[usize], limit: Option<f64>) -> Result<bool, L::Error> {
        match self.laboratory.time(members, limit)? {
            Round::Timed(results) => {
                for (pair, sides) in members.windows(2).zip(results.windows(2)) {
                    let findings = compare(&sides[0], &sides[1], &Rivals::found(&sides[0], &sides[1]), None);
                    self.links.insert([pair[0], pair[1]], Link { findings, is_confirmed: members.len() == 2 });
                }
                self.timed.extend(members.iter().copied().zip(results));
                Ok(true)
            }
            Round::Unsound(reasons) => {
                for (member, reason) in reasons {
                    self.revisions[member].stepped_over = Some(reason);
                    self.timed.remove(&member);
                }
                Ok(false)
            }
        }
    }

    /// An end that is unsound gives way to a revision further in, by strides that double.
    fn time_the_ends(&mut self, limit: Option<f64>) -> Result<[usize; 2], L::Error> {
        let last = self.revisions.len() - 1;
        let (mut old, mut new, mut hopeless_pairs) = (0, last, 0);
        while !self.time(&[old, new], limit)? {
            let [is_old_bad, is_new_bad] = [old, new].map(|end| self.revisions[end].stepped_over.is_some());
            let stride = |is_bad: bool, gone: usize| if is_bad { gone.max(1).min((new - old) / 2) } else { 0 };
            let (forward, back) = (stride(is_old_bad, old), stride(is_new_bad, last - new));
            (old, new) = (old + forward, new - back);
            hopeless_pairs += usize::from(is_old_bad && is_new_bad);
            if forward + back == 0 || old >= new || hopeless_pairs == MOST_HOPELESS_PAIRS {
                return Err(TooFewSound(self.revisions.clone()).into());
            }
        }
        // A stride may have gone past sound revisions.
        while let Some(pair) = self.wider_than([old, new]) {
            [old, new] = if self.time(&pair, limit)? { pair } else { [old, new] };
            if [old, new].iter().any(|end| !self.timed.contains_key(end)) {
                return Err(TooFewSound(self.revisions.clone()).into());
            }
        }
        Ok([old, new])
    }

    /// Moves one end halfway to the nearest unsound revision beyond it.
    fn wider_than(&self, [old, new]: [usize; 2]) -> Option<[usize; 2]> {
        let is_untried = |revision: &&Revision| revision.stepped_over.is_none();
        let after = self.revisions[new + 1..].iter().take_while(is_untried).count();
        let before = self.revisions[..old].iter().rev().take_while(is_untried).count();
        let wider = if after > 0 { [old, new + after.div_ceil(2)] } else { [old - before.div_ceil(2), new] };
        Some(wider).filter(|wider| *wider != [old, new])
    }

    /// Each two sound revisions that have none between them.
    fn spans(&self) -> Vec<[usize; 2]> {
        self.timed.keys().zip(self.timed.keys().skip(1)).map(|(old, new)| [*old, *new]).collect()
    }

    /// Takes one round, and says whether there was any use in one.
    fn narrow(&mut self, ends: [usize; 2], whole: &Findings) -> Result<bool, L::Error> {
        if self.timed.len() < 2 {
            return Err(TooFewSound(self.revisions.clone()).into());
        }
        let is_suspect = |span: &[usize; 2]| {
            self.links.get(span).is_none_or(|link| link.findings.comparisons.iter().any(|it| may_be_a_step(it, whole)))
        };
        let (mut members, mut unconfirmed) = (Vec::new(), None);
        for span in self.spans().into_iter().filter(|span| *span == ends || is_suspect(span)) {
            let cuts = self.cuts(span, if span == ends { FIRST_PIECES } else { 2 });
            if !cuts.is_empty() {
                members.extend([span[0]].into_iter().chain(cuts).chain([span[1]]));
            } else if !self.links.get(&span).is_some_and(|link| link.is_confirmed) {
                unconfirmed = unconfirmed.or(Some(span));
            }
        }
        members.dedup();
        match unconfirmed {
            _ if !members.is_empty() => self.time(&members, None).map(|_| true),
            Some(span) => self.time(&span, Some(NOISE_FLOOR)).map(|_| true),
            None => Ok(false),
        }
    }

    /// The untried revisions that cut a span most evenly.
    fn cuts(&self, [old, new]: [usize; 2], pieces: usize) -> Vec<usize> {
        let untried = (old + 1..new).filter(|index| self.revisions[*index].stepped_over.is_none());
        let nearest = |cut| untried.clone().min_by_key(|index| index.abs_diff(old + (new - old) * cut / pieces));
        distinct((1..pieces).filter_map(nearest))
    }

    fn conclude(&self, [first, last]: [usize; 2], whole: Findings) -> History {
        let name = |index: usize| self.revisions[index].name.clone();
        let mut history = History { revisions: self.revisions.clone(), ..History::default() };
        let mut placed: Vec<&Comparison> = Vec::new();
        for span @ [old, new] in self.spans().into_iter().filter(|span| self.links[span].is_confirmed) {
            let (comparisons, candidates) = (&self.links[&span].findings.comparisons, &self.revisions[old + 1..=new]);
            for each in comparisons.iter().filter(|each| each.verdict.is_change() || may_be_a_step(each, &whole)) {
                placed.push(each);
                let (case, candidates) = (each.new.clone(), names(candidates));
                match each.verdict.is_change() {
                    true => history.steps.push(Step {
                        case,
                        revision: name(new),
                        after: name(old),
                        candidates,
                        ratio: each.ratio,
                    }),
                    false => history.warnings.push(format!(
                        "Whether {} changed at {} is undecided. A longer {BUDGET} may decide it.",
                        case.algorithm,
                        short(&name(new))
                    )),
                }
            }
        }
        for each in &whole.comparisons {
            let steps = placed.iter().filter(|step| step.new == each.new).map(|step| log_and_arm(step.ratio));
            let (log, arm) = steps.fold(log_and_arm(each.ratio), |(log, arm), step| (log - step.0, arm.hypot(step.1)));
            let trend = Trend { case: each.new.clone(), first: name(first), last: name(last), ratio: ratio(log, arm) };
            history.trends.extend((log.abs() > arm.max(NOISE_FLOOR.ln_1p())).then_some(trend));
        }
        let left_out = [(first, "oldest"), (self.revisions.len() - 1 - last, "newest")];
        history.warnings.extend(left_out.into_iter().filter(|(count, _)| *count > 0).map(|(count, end)| {
            format!("Nothing here holds for the {} at the {end} end of the range.", counted(count as u64, "revision"))
        }));
        let lone = distinct(whole.only_old.iter().chain(&whole.only_new).map(|case| case.algorithm.as_str()));
        history
            .warnings
            .extend((!lone.is_empty()).then(|| format!("Only one end has figures for {}.", lone.join(", "))));
        history.warnings.extend(whole.warnings);
        let series = series_of(self.timed.iter().map(|(index, results)| (*index, results)), &mut history.warnings);
        let (series, warnings) =
            (series.into_iter().map(|(series, _)| series).collect(), distinct(history.warnings.into_iter()));
        History { series, warnings, ..history }
    }

    /// Only the range's own ends can pass it. A case that is gone, or came later and then slowed, leaves it undecided.
    fn rule(&self, gate: Gate, [first, last]: [usize; 2], whole: &mut Findings, steps: &[Step]) -> Ruling {
        let ruling = gate.rule(whole);
        let has_slowed =
            |case: &&Case| steps.iter().any(|step| step.case == **case && step.ratio.value > 1.0 + gate.limit);
        let lone = whole.only_old.len() + whole.only_new.iter().filter(has_slowed).count();
        let undecided = lone + if first > 0 { whole.comparisons.len() } else { 0 };
        match ruling.outcome {
            _ if !self.timed.contains_key(&(self.revisions.len() - 1)) || last + 1 < self.revisions.len() => {
                Ruling { outcome: Outcome::Failed, passed: false, ..ruling }
            }
            Outcome::Passed if undecided > 0 => {
                Ruling { outcome: Outcome::Inconclusive, undecided, passed: !gate.is_strict, ..ruling }
            }
            _ => ruling,
        }
    }
}

/// Whether its ratio is beyond the noise floor, or so vague that it could hold all that changed over the `whole` range.
fn may_be_a_step(part: &Comparison, whole: &Findings) -> bool {
    let covers =
        |value: f64| part.ratio.low.zip(part.ratio.high).is_none_or(|(low, high)| (low..=high).contains(&value));
    let changed = whole.comparisons.iter().find(|each| each.new == part.new && each.verdict.is_change());
    (part.ratio.value - 1.0).abs() > NOISE_FLOOR
        || (part.verdict == Verdict::Unsure && changed.is_some_and(|whole| covers(whole.ratio.value)))
}

fn log_and_arm(ratio: Estimate) -> (f64, f64) {
    (ratio.value.ln(), ratio.factor().map_or(f64::INFINITY, f64::ln))
}
