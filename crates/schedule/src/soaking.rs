//! Soaks the cases of one pass: unbroken runs of calls, which show what short batches cannot.

use ciphergauge_analysis::{
    quiet::Reading,
    statistics::median,
    summary::{LEAST_BACKGROUND, LEAST_EXCESS, Sample, Soak, WITNESSED_NS},
};

use crate::{Batch, Failed, Record, Rig, Scheduler, calibration::Calibration};

/// Of the budget: what a first soak of every size may take, and what all may take that follow up no strong sign.
const SHARE_FOR_ALL_SIZES: f64 = 0.25;
const SHARE_FOR_WEAK_SIGNS: f64 = 0.4;
/// A strong sign is followed this far even beyond a budget that the user did not set.
const SOAKS_TO_CONFIRM: usize = 3;
const SOAK_WAIT_NS: f64 = 5e6;
const TAIL_NS: f64 = 4e6;
/// Of the length of a soak: how long a quiet tail is sought for it.
const SHARE_FOR_A_TAIL: f64 = 0.5;
const CONTROL_NS: f64 = 25e6;
const LONGEST_CONTROL_PIECE_NS: f64 = 3e6;
/// The kernel books another thread's CPU time at its ticks, which are at most this far apart.
const REST_NS: f64 = 10e6;
/// Background threads are awaited for this many times the length of the soak.
const LONGEST_DRAIN: f64 = 2.0;

impl<R: Rig> Scheduler<'_, R> {
    /// Says whether any case wanted a soak. One that `is_early` takes time that the figures still need.
    pub(crate) fn soak_all(&mut self, is_early: bool) -> bool {
        self.level = self.histograms.level();
        let all_ns: f64 = self.records.iter().filter(|each| each.can_be_soaked()).map(Record::soak_ns).sum();
        let has_time_for_all = !is_early && all_ns <= SHARE_FOR_ALL_SIZES * self.budget_ns();
        let mut cases = Vec::from_iter(0..self.records.len());
        self.random.shuffle(&mut cases);
        cases.sort_by_key(|case| (self.records[*case].timings.soaks.len(), self.records[*case].brief.leader.is_some()));
        let mut has_soaked = false;
        for case in cases {
            if !self.must_stop() && self.wants_soak(case, has_time_for_all, is_early) {
                self.attempt(case, |this| this.soak(case));
                has_soaked = true;
            }
        }
        has_soaked
    }

    fn wants_soak(&self, case: usize, has_time_for_all: bool, is_early: bool) -> bool {
        let (record, is_overdue) = (&self.records[case], self.time_used() >= 1.0);
        match (record.timings.soaks.len(), record.brief.leader.map(|leader| &self.records[leader])) {
            _ if !record.can_be_soaked() => false,
            (0, None) => true,
            (0, Some(leader)) => !is_overdue && (has_time_for_all || leader.has_failed || leader.signs.are_confirmed),
            _ if record.signs.may_hide_ageing && record.timings.must_show_age => !is_overdue && !is_early,
            (soaks, _) => {
                let is_affordable = match record.signs.is_strong {
                    true => !is_overdue || (soaks < SOAKS_TO_CONFIRM && self.time_used() < 1.1),
                    false => !is_overdue && !is_early && self.soaked_ns < SHARE_FOR_WEAK_SIGNS * self.budget_ns(),
                };
                is_affordable && record.signs.want_another_soak
            }
        }
    }

    fn soak(&mut self, case: usize) -> Result<(), Failed> {
        let began_ns = self.rig.now_ns();
        let calibration = self.settle(case)?;
        let ns = self.records[case].next_soak_ns();
        if !calibration.warms_itself() {
            self.rig.time(case, calibration.batch(true))?;
        }
        let (before_ns, _) = self.await_rest(case, 0.0, ns);
        self.await_quiet_spell(case, SOAK_WAIT_NS);
        let mut soak = self.take_pieces(case, calibration, ns)?;
        let (after_ns, has_backlog) = self.await_rest(case, before_ns + LEAST_BACKGROUND * soak.ns(), ns);
        // Both sides of a connection leave garbage, in about the shares of their time.
        let own_share = soak.ns() / (soak.ns() + soak.pieces.iter().map(|piece| piece.peer_ns).sum::<f64>());
        (soak.background_ns, soak.has_backlog) = (own_share * (after_ns - before_ns).max(0.0), has_backlog);
        self.level = self.histograms.level();
        if soak.excess(self.level).abs() > LEAST_EXCESS {
            soak.control = self.take_control(case, median(soak.pieces.iter().map(|piece| piece.ns)));
        }
        if !has_backlog {
            self.add_tail(case, calibration, &mut soak)?;
        }
        self.report(case, (soak.ns() / soak.all_calls() as f64, true));
        self.records[case].add_soak(soak, self.level);
        self.check_output(case)?;
        if has_backlog {
            // Its threads would disturb every later case.
            self.end_processes();
        }
        self.soaked_ns += self.rig.now_ns() - began_ns;
        Ok(())
    }

    /// A quiet spell that outlasts half a soak is rare on a crowded host. An aged process can wait for a short one.
    fn add_tail(&mut self, case: usize, calibration: Calibration, soak: &mut Soak) -> Result<(), Failed> {
        let ends_ns = self.rig.now_ns() + SHARE_FOR_A_TAIL * soak.ns();
        let can_help = !calibration.is_long() && self.records[case].quiet_processes(self.level) > 0;
        while can_help && !soak.shows_age(self.level) && self.rig.now_ns() < ends_ns && !self.must_stop() {
            if !self.await_quiet_spell(case, SOAK_WAIT_NS) {
                self.change_core();
                continue;
            }
            soak.tail = self.take_pieces(case, calibration, TAIL_NS)?.pieces;
        }
        Ok(())
    }

    fn take_pieces(&mut self, case: usize, calibration: Calibration, ns: f64) -> Result<Soak, Failed> {
        let mut before = self.witness(case);
        let piece = Batch { warm: 0, ..calibration.batch(true) };
        if let Some(pieces) = self.rig.soak(case, piece, ns)? {
            let mut soak = Soak { calls: piece.calls, ..Soak::default() };
            for each in pieces {
                let after = each.reading.map(Reading::from);
                soak.pieces.push(self.sample_of(case, each.timed, [std::mem::replace(&mut before, after), after]));
            }
            return match soak.pieces.iter().all(|piece| piece.ns > 0.0) && !soak.pieces.is_empty() {
                true => Ok(soak),
                false => Err(self.rig.reject(case, "the worker reported an impossible time in a soak")),
            };
        }
        // Each piece then costs a hand-over, which longer ones make up for.
        let calls = piece.calls.max((0.9 * WITNESSED_NS / calibration.call_ns) as u64);
        let piece = Batch { calls, expected_ns: Some(calls as f64 * calibration.call_ns), ..piece };
        let (mut soak, mut left_ns) = (Soak { calls, ..Soak::default() }, ns);
        while left_ns > 0.0 && !self.rig.is_cancelled() || soak.pieces.is_empty() {
            let sample = self.take_sample(case, piece, false, &mut before)?;
            left_ns -= sample.ns + sample.peer_ns;
            soak.pieces.push(sample);
        }
        Ok(soak)
    }

    fn take_control(&mut self, case: usize, piece_ns: f64) -> Vec<Sample> {
        let (piece_ns, mut before) = (piece_ns.min(LONGEST_CONTROL_PIECE_NS), self.witness(case));
        let piece = |_| {
            let (timed, after) = (self.rig.control(piece_ns), self.witness(case));
            self.sample_of(case, timed, [std::mem::replace(&mut before, after), after])
        };
        (0..(CONTROL_NS / piece_ns).min(1000.0) as usize).map(piece).collect()
    }

    /// Waits for the background threads, if their CPU time is over `idle_ns`. Gives that, and whether they are still at work.
    fn await_rest(&mut self, case: usize, idle_ns: f64, soak_ns: f64) -> (f64, bool) {
        let ends_ns = self.rig.now_ns() + LONGEST_DRAIN * soak_ns;
        let mut used_ns = self.rig.background_ns(case).unwrap_or(0.0);
        let mut is_at_work = used_ns > idle_ns.max(WITNESSED_NS);
        while is_at_work && self.rig.now_ns() < ends_ns && !self.rig.is_cancelled() {
            self.rig.pause(REST_NS);
            let earlier_ns = std::mem::replace(&mut used_ns, self.rig.background_ns(case).unwrap_or(0.0));
            is_at_work = used_ns - earlier_ns > LEAST_BACKGROUND * REST_NS;
        }
        (used_ns, is_at_work)
    }
}
