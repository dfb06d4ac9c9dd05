//! Tells the code's own stalls, ageing and background work from the machine's noise, over the soaks of several processes.
//!
//! What is the code's own returns in every fresh process, and is missing from a control that is timed beside it.

use ciphergauge_results::{Background, Stalls};

use super::{
    BUSY_SLOWDOWN, Conditions, LEAST_PROCESSES, Sample, Soak, Timings, WITNESSED_NS,
    processes::{MOST_SENSITIVITY, Process, Processes},
    soak::Profile,
};
use crate::{
    quiet::QuietLevel,
    statistics::{mean, median, quantile, sorted},
};

/// Interrupts add 1 to 4% to any work on a virtual machine, so a smaller excess over the control's is left alone.
pub const LEAST_EXCESS: f64 = 0.025;
/// A sign this strong is followed up further, and is reported even if there was no time to confirm it.
const STRONG: f64 = 0.15;
/// A soak has no warm calls, and processes differ, so only a greater change is put down to age.
const LEAST_AGEING: f64 = 0.08;
/// The same where the neighbours' memory traffic, which the control does not feel, comes and goes.
const LEAST_AGEING_IN_SHARED_MEMORY: f64 = 0.4;
/// Of the soak's wall time.
pub const LEAST_BACKGROUND: f64 = 0.05;
/// Fewer in a soak may be something that happens once in each process.
const LEAST_STALLS: usize = 3;
/// The attempts at a first soak with a quiet end, and the soaks in all.
const MOST_ATTEMPTS: usize = 4;
const MOST_SOAKS: usize = 12;
/// A soak of fewer calls than this is too costly to repeat for want of a quiet end.
const MANY_PIECES: usize = 40;

/// The samples and the pieces that show what a process cost when it began.
const FIRST_BATCHES: usize = 4;

/// One soak, reduced. Costs are of one call.
struct Reduced<'a> {
    soak: &'a Soak,
    whole: Profile,
    late: Profile,
    /// Whether the soak's own later half was quiet, and not only its tail.
    ended_quiet: bool,
    machine_excess: f64,
    /// These three are shares, and zero where they are too small to be a sign.
    stalls: f64,
    ageing: f64,
    background: f64,
}

/// What the soaks of a case show.
pub struct SteadyUse<'a> {
    soaks: Vec<Reduced<'a>>,
    conditions: Conditions,
    /// The cost of one call in a young process, if the samples have one.
    young: Option<f64>,
}

/// What the soaks so far mean for further ones.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signs {
    /// One has shown enough to be worth longer ones.
    pub is_strong: bool,
    pub are_confirmed: bool,
    pub want_another_soak: bool,
    /// Ageing could not be ruled out, for want of a quiet core.
    pub may_hide_ageing: bool,
}

/// The mean cost of a call, for code whose short batches do not show it.
pub(super) struct Finding {
    /// Their costs are of one call.
    pub processes: Processes,
    /// What taking off the control's excess may have got wrong, as a share.
    pub control_error: f64,
    /// The share of the mean that busy spells may have added inside stalls, where no witness is read.
    pub unwatched: f64,
    pub stalls: Option<Stalls>,
    pub ageing: Option<f64>,
    pub background: Option<Background>,
    pub doubt: Option<Doubt>,
}

/// Why a finding's mean cannot be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    Unconfirmed,
    RareStalls,
    StillAgeing,
    Backlog,
    SeldomQuiet,
}

type Sign = fn(&Reduced<'_>) -> f64;
const STALLS: Sign = |soak| soak.stalls;
const AGEING: Sign = |soak| soak.ageing;
const BACKGROUND: Sign = |soak| soak.background;

/// Of a short batch in the first moments of a process. One that waits for quiet samples may have aged by its middle one.
fn cost_at_first(samples: &[Sample], level: QuietLevel) -> Option<f64> {
    let of_process = |all: &[Sample]| {
        let first = all.iter().take(FIRST_BATCHES).filter(|sample| sample.is_quiet(level) && !sample.is_long());
        Some(Vec::from_iter(first.map(Sample::cost))).filter(|costs| costs.len() > 1).map(median)
    };
    let costs = sorted(samples.chunk_by(|a, b| a.process == b.process).filter_map(of_process));
    (costs.len() > 1).then(|| quantile(&costs, 0.25))
}

/// Whether the soak's process had most of the share `aged` over a `young` call from its start, and so is slow in itself.
fn was_slow_at_first(soak: &Soak, timings: &Timings, young: f64, aged: f64, level: QuietLevel) -> bool {
    let samples = timings.samples.iter().filter(|sample| sample.process == soak.pieces[0].process);
    let batches =
        samples.map(|sample| (sample, timings.calls)).chain(soak.pieces.iter().map(|piece| (piece, soak.calls)));
    let first = (batches.take(FIRST_BATCHES))
        .map(|(batch, calls)| (batch.running_cost() / calls as f64 / young, batch.is_quiet(level)));
    let least = first.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| young > 0.0);
    least.is_some_and(|(ratio, is_quiet)| ratio > 1.0 + 0.75 * aged && (is_quiet || ratio > BUSY_SLOWDOWN))
}

impl<'a> SteadyUse<'a> {
    pub fn of(timings: &'a Timings, conditions: &Conditions) -> Self {
        let (Timings { samples, soaks, calls, .. }, level) = (timings, conditions.level);
        let sampled = Processes::usable(samples, conditions);
        let at_first = cost_at_first(samples, level).unwrap_or(f64::INFINITY);
        let young = (sampled.count() > 0).then(|| sampled.lower_quartile().min(at_first) / *calls as f64);
        let quiet_costs = sorted(samples.iter().filter(|sample| sample.is_quiet(level)).map(Sample::cost));
        let least_young = if quiet_costs.is_empty() { 0.0 } else { quantile(&quiet_costs, 0.1) / *calls as f64 };
        // No witness is read inside a piece, however long it is.
        let is_shared = conditions.reaches_shared_memory || samples.iter().all(Sample::is_long);
        let least_ageing = if is_shared { LEAST_AGEING_IN_SHARED_MEMORY } else { LEAST_AGEING };
        let over = |least: f64, share: f64| if share.abs() > least { share } else { 0.0 };
        let reduce = |soak: &'a Soak| {
            let (whole, late) = (Profile::of(&soak.pieces, level), soak.aged(level));
            let machine_excess = soak.machine_excess(level);
            // Without witnesses, or beyond their sight, only what no neighbour could cause is a sign.
            let is_blind = is_shared || !whole.is_quiet || soak.pieces[0].brackets.is_none();
            let stalls = match whole.excess() {
                _ if soak.control.is_empty() => 0.0,
                excess if is_blind && excess.abs() < STRONG => {
                    (whole.in_long_stalls / whole.median - machine_excess).max(0.0)
                }
                excess if excess > 0.0 => (excess - machine_excess).max(0.0),
                excess => excess,
            };
            let change = |late: f64, young: f64| late / soak.calls as f64 / young - 1.0;
            let is_beyond_neighbours = least_young > 0.0 && 1.0 + change(late.least, least_young) > BUSY_SLOWDOWN;
            let aged = young.filter(|_| late.is_quiet || is_beyond_neighbours).map(|young| change(late.median, young));
            // Where about half of the batches hold a stall, either median may have one. The fastest have none.
            let aged = aged.filter(|aged| stalls.abs() <= LEAST_EXCESS || change(late.least, least_young) / aged > 0.5);
            let aged = aged.filter(|aged| *aged < 0.0 || !was_slow_at_first(soak, timings, least_young, *aged, level));
            let background = over(LEAST_BACKGROUND, soak.background_ns / soak.ns());
            // Short batches each wake the other threads anew, which a soak is spared.
            let aged = aged.filter(|aged| *aged > 0.0 || background == 0.0);
            Reduced {
                stalls: over(LEAST_EXCESS, stalls),
                ageing: over(least_ageing, aged.unwrap_or(0.0)),
                background,
                soak,
                whole,
                late,
                ended_quiet: soak.later_half(level).is_quiet,
                machine_excess,
            }
        };
        Self { soaks: soaks.iter().map(reduce).collect(), conditions: *conditions, young }
    }

    fn soaks_that_show_age(&self) -> usize {
        self.soaks.iter().filter(|each| each.late.is_quiet).count()
    }

    /// The most that an aged call can cost, if no soak met a quiet core and none was fast enough to rule ageing out.
    pub(super) fn unseen_ageing(&self) -> Option<f64> {
        let is_witnessed =
            |each: &Reduced<'_>| each.soak.pieces[0].brackets.is_some() && !each.soak.pieces[0].is_long();
        let most = self.soaks.iter().map(|each| each.late.least / each.soak.calls as f64).reduce(f64::min)?;
        let is_unseen = self.soaks_that_show_age() == 0 && self.soaks.iter().all(is_witnessed);
        (is_unseen && !self.conditions.reaches_shared_memory && most > self.young? * (1.0 + LEAST_AGEING))
            .then_some(most)
    }

    /// Those that show the sign in its commoner direction, and those that could have.
    fn votes(&self, sign: Sign, is_ageing: bool) -> (usize, usize) {
        let count = |direction: f64| self.soaks.iter().filter(|each| sign(each) * direction > 0.0).count();
        let needs_quiet = is_ageing && self.soaks.iter().all(|each| each.late.is_quiet || each.ageing == 0.0);
        (count(1.0).max(count(-1.0)), if needs_quiet { self.soaks_that_show_age() } else { self.soaks.len() })
    }

    fn strongest(&self, sign: Sign) -> f64 {
        self.soaks.iter().map(|each| sign(each).abs()).fold(0.0, f64::max)
    }

    fn suspects(&self, sign: Sign, is_ageing: bool) -> bool {
        let (shown, of) = self.votes(sign, is_ageing);
        2 * shown > of || (shown > 0 && self.strongest(sign) > STRONG && of < 2 * shown + 2)
    }

    /// A strong sign must return in most processes. A weak one, which noise can give too, in nearly all of a full set.
    fn confirms(&self, sign: Sign, is_ageing: bool) -> bool {
        let (shown, of) = self.votes(sign, is_ageing);
        let strong = self.soaks.iter().filter(|each| sign(each).abs() > STRONG).count().min(shown);
        // A process that is slow in itself looks aged too, so ageing must show in nearly every one.
        let is_in_nearly_all = 5 * shown >= 4 * of;
        (strong > 1 && 2 * strong >= of && (is_in_nearly_all || !is_ageing))
            || (is_in_nearly_all && of >= LEAST_PROCESSES)
    }

    fn is_irregular(&self) -> bool {
        self.confirms(STALLS, false) || self.confirms(AGEING, true) || self.confirms(BACKGROUND, false)
    }

    pub fn signs(&self) -> Signs {
        Signs {
            is_strong: [STALLS, AGEING, BACKGROUND].into_iter().any(|sign| self.strongest(sign) > STRONG),
            are_confirmed: self.is_irregular(),
            want_another_soak: self.wants_another(),
            may_hide_ageing: self.unseen_ageing().is_some(),
        }
    }

    fn wants_another(&self) -> bool {
        let (all, quiet) = (self.soaks.len(), self.soaks.iter().filter(|each| each.ended_quiet).count());
        let has_backlog = self.soaks.iter().filter(|each| each.soak.has_backlog).count() > 1;
        let is_cheap = |each: &Reduced<'_>| each.soak.pieces.len() >= MANY_PIECES && !each.soak.pieces[0].is_long();
        let is_unconfirmed = (self.suspects(AGEING, true) && self.soaks_that_show_age() < LEAST_PROCESSES)
            || ((self.suspects(STALLS, false) || self.suspects(BACKGROUND, false)) && quiet < LEAST_PROCESSES);
        let is_worth_a_retry = quiet == 0 && all < MOST_ATTEMPTS && self.soaks.iter().all(is_cheap);
        !has_backlog && (is_worth_a_retry || (is_unconfirmed && all < MOST_SOAKS))
    }

    /// `None` for steady code.
    pub(super) fn finding(&self) -> Option<Finding> {
        let is_confirmed = self.is_irregular();
        let holds = |sign: Sign, is_ageing| match is_confirmed {
            true => self.confirms(sign, is_ageing),
            false => match self.votes(sign, is_ageing) {
                (_, 1) => self.strongest(sign) > STRONG,
                // The budget ended before a full set of soaks, and none had spoken against it.
                (shown, of) => is_ageing && shown > 1 && shown == of,
            },
        };
        let (ages, has_background) = (holds(AGEING, true), holds(BACKGROUND, false));
        (ages || has_background || holds(STALLS, false)).then_some(())?;
        let profile = |each: &Reduced<'_>| if ages { each.late } else { each.whole };
        let quiet = Vec::from_iter(self.soaks.iter().filter(|each| profile(each).is_quiet));
        let used = if quiet.len() > 1 { quiet.clone() } else { self.soaks.iter().collect() };
        let average = |of: &dyn Fn(&Reduced<'_>) -> f64| mean(&Vec::from_iter(used.iter().map(|each| of(each)))).value;

        let cycle_ns = |each: &Reduced<'_>| {
            each.soak.pieces.iter().map(|piece| piece.cycle_ns()).collect::<Option<Vec<_>>>().map(median)
        };
        let unit_ns = |each: &Reduced<'_>| cycle_ns(each).unwrap_or(1.0);
        let own_excess = |each: &Reduced<'_>| match profile(each) {
            _ if each.soak.control.is_empty() => 0.0,
            profile => profile.mean - profile.median * (1.0 + each.machine_excess),
        };
        let typical = average(&|each| profile(each).median);
        let stalls = holds(STALLS, false) && average(&own_excess).abs() > LEAST_EXCESS * typical;
        let wall = |each: &Reduced<'_>| {
            (profile(each).median + if stalls { own_excess(each) } else { 0.0 }) / each.soak.calls as f64
        };
        let background_ns = |each: &Reduced<'_>| each.soak.background_ns / each.soak.all_calls() as f64;
        let process = |each: &&Reduced<'_>| {
            let Soak { pieces, .. } = each.soak;
            let awake = 1.0 - pieces.iter().map(|piece| piece.asleep_ns).sum::<f64>() / each.soak.ns();
            let all_threads = wall(each) * awake + background_ns(each) / unit_ns(each);
            let cost = if has_background { wall(each).max(all_threads) } else { wall(each) };
            Process { number: pieces[0].process, cost, cycle_ns: cycle_ns(each), samples: pieces.len(), scatter: None }
        };
        let processes = Processes::new(used.iter().map(process).collect(), &self.conditions);

        let stall_ns = median(used.iter().map(|each| profile(each).stall * unit_ns(each)));
        let added_ns = average(&|each| (wall(each) - profile(each).least / each.soak.calls as f64) * unit_ns(each));
        let is_still_ageing = |each: &&&Reduced<'_>| {
            let pieces = &each.soak.pieces[each.soak.pieces.len() / 2..];
            let (before, after) = pieces.split_at(pieces.len() / 2);
            let cost = |part| Profile::of(part, self.conditions.level).median;
            !before.is_empty() && (cost(after) / cost(before) - 1.0) * each.ageing.signum() > LEAST_AGEING / 2.0
        };
        let doubts = [
            (Doubt::Unconfirmed, !is_confirmed),
            (Doubt::Backlog, has_background && used.iter().any(|each| each.soak.has_backlog)),
            (Doubt::StillAgeing, ages && 2 * used.iter().filter(is_still_ageing).count() > used.len()),
            (
                Doubt::RareStalls,
                stalls && median(used.iter().map(|each| profile(each).stalls as f64)) < LEAST_STALLS as f64,
            ),
            (Doubt::SeldomQuiet, quiet.len() < 2),
        ];
        let unwatched = |each: &Reduced<'_>| {
            let (pieces, Profile { in_long_stalls, mean, .. }) = (&each.soak.pieces, profile(each));
            let longest_plain_ns = BUSY_SLOWDOWN * median(pieces.iter().map(|piece| piece.ns));
            let plain = pieces.iter().filter(|piece| piece.ns <= longest_plain_ns);
            let busy = plain.clone().filter(|piece| !piece.has_quiet_brackets(self.conditions.level));
            let busy_share = busy.map(|piece| piece.ns).sum::<f64>() / plain.map(|piece| piece.ns).sum::<f64>();
            let awake_ns = in_long_stalls * unit_ns(each)
                - pieces.iter().map(|it| it.asleep_ns).sum::<f64>() / pieces.len() as f64;
            MOST_SENSITIVITY * busy_share * awake_ns.max(0.0) / unit_ns(each) / mean
        };
        let aged = average(&|each| profile(each).median / each.soak.calls as f64);
        (ages || has_background || stalls).then(|| Finding {
            control_error: average(&|each| each.machine_excess * profile(each).median / profile(each).mean),
            unwatched: if stalls && stall_ns > WITNESSED_NS { average(&unwatched) } else { 0.0 },
            stalls: (stalls && added_ns > 0.0 && stall_ns > 0.0)
                .then(|| Stalls { every_calls: (stall_ns / added_ns).max(1.0), ns: stall_ns }),
            ageing: self.young.filter(|_| ages).map(|young| aged / young),
            background: has_background.then(|| Background {
                ns: average(&background_ns),
                wall_ns: average(&|each| wall(each) * unit_ns(each)),
            }),
            doubt: doubts.into_iter().find_map(|(doubt, applies)| applies.then_some(doubt)),
            processes,
        })
    }
}

#[test]
fn a_process_that_aged_while_it_was_sampled_still_shows_its_young_cost() {
    let sample =
        |at: u32| Sample { process: at / 20, ns: if at % 20 < 6 { 100e3 } else { 112e3 }, ..Sample::default() };
    assert_eq!(cost_at_first(&Vec::from_iter((0..100).map(sample)), QuietLevel::default()), Some(100e3));
}
