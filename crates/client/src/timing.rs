//! The requests that time calls.

use std::time::{Duration, Instant};

use ciphergauge_platform::Witnesses;
use ciphergauge_protocol::{Piece, Text, Timed};

use crate::{Trouble, Worker};

/// What a `run` request asks for, and how long the answer is awaited.
#[derive(Clone, Copy, Debug, Default)]
pub struct Calls {
    /// The number of the first call.
    pub first: u64,
    pub warm: u64,
    pub timed: u64,
    /// The seed of inputs that differ from call to call. Without one, every call has the prepared input.
    pub vary: Option<u32>,
    /// The longest that they could take without having hung.
    pub longest_ns: f64,
    /// When the budget ends them, even if they have not hung.
    pub cut_off: Option<Instant>,
}

impl Calls {
    fn request(&self, verb: &str, case: usize) -> Text {
        let request = Text::new(verb).with("case", case).with("warm", self.warm).with("calls", self.timed);
        request.with_optional("first", Some(self.first).filter(|first| *first > 0)).with_optional("vary", self.vary)
    }
}

impl Worker {
    pub fn run(&mut self, case: usize, calls: Calls) -> Result<Timed, Trouble> {
        self.run_with_ticks(case, calls, None)
    }

    /// Calls the function of `ticks` at its interval until the reply comes, on systems that can.
    pub fn run_with_ticks(
        &mut self,
        case: usize,
        calls: Calls,
        ticks: Option<(Duration, &mut dyn FnMut())>,
    ) -> Result<Timed, Trouble> {
        let mut allowed = self.allow(calls.longest_ns);
        let left =
            calls.cut_off.map(|end| end.saturating_duration_since(Instant::now())).filter(|left| *left < allowed);
        if let Some(left) = left {
            allowed = left;
            self.channel.get_mut().allow(left);
        }
        let answered = self.send(&calls.request("run", case), &[], allowed).and_then(|()| {
            if let Some((interval, tick)) = ticks {
                while self.channel.get_mut().stays_silent_for(interval) {
                    tick();
                }
            }
            self.reply("run", allowed)
        });
        let (reply, _) = answered.map_err(|trouble| match trouble {
            Trouble::Hung(_) if left.is_some() => Trouble::CutOff,
            other => other,
        })?;
        match Timed::from_reply(&reply)? {
            timed if timed.ns.is_finite() && timed.ns >= 0.0 => Ok(timed),
            Timed { ns, .. } => Err(Trouble::Wrong(format!("the worker reported an impossible time, {ns} ns"))),
        }
    }

    /// Repeats `calls` without a pause for `ns`, and reads `witnesses` between the pieces.
    pub fn soak(
        &mut self,
        case: usize,
        calls: Calls,
        ns: f64,
        witnesses: Option<Witnesses>,
    ) -> Result<Vec<Piece>, Trouble> {
        self.require("soak")?;
        let request = (calls.request("soak", case).with("ns", ns as u64))
            .with_optional("witness_length", witnesses.map(|each| each.length))
            .with_optional("multiplication_cycles", witnesses.map(|each| each.multiplication_cycles));
        Ok(Piece::decode(&self.ask(&request, &[], 2.0 * ns + calls.longest_ns)?.1))
    }
}
