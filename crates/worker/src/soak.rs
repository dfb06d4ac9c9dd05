//! Makes calls without a pause for far longer than a batch lasts, and times them piece by piece.

use ciphergauge_catalog::Outcome;
use ciphergauge_platform::Witnesses;
use ciphergauge_protocol::{Job, Piece, Text};

use crate::{lane::Lane, team::time_alone, work::Work};

/// Bounds the number of pieces, should the calls become far faster than they were.
const SHORTEST_PIECE_NS: f64 = 20e3;

/// What a `soak` request asks for.
pub(crate) struct Soak {
    /// Of each piece.
    calls: u64,
    /// Of all pieces together.
    ns: f64,
    witnesses: Option<Witnesses>,
}

impl Soak {
    pub fn from_request(request: &Text) -> Outcome<Self> {
        let witnesses = request.optional("witness_length")?.zip(request.optional("multiplication_cycles")?);
        Ok(Self {
            calls: request.required("calls")?,
            ns: request.required("ns")?,
            witnesses: witnesses.map(|(length, multiplication_cycles)| Witnesses { length, multiplication_cycles }),
        })
    }

    /// Every call is timed, since an untimed one could hold the stall that is looked for.
    pub fn run(&self, job: &Job, lane: &mut Lane, work: &mut Work<'_>) -> Outcome<Vec<Piece>> {
        let (mut pieces, mut left_ns) = (Vec::new(), self.ns);
        while pieces.is_empty() || left_ns > 0.0 {
            let first = pieces.len() as u64 * self.calls;
            work.pool.iter_mut().for_each(|pool| pool.redraw());
            let timed = time_alone(job, lane, work, first..first, first..first + self.calls)?;
            left_ns -= timed.whole_ns().max(SHORTEST_PIECE_NS);
            pieces.push(Piece { timed, reading: self.witnesses.as_ref().map(Witnesses::read) });
        }
        Ok(pieces)
    }
}
