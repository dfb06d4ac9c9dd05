//! Builds a circuit output by output in a beam search, and then shrinks it by building parts of it again.

use crate::builder::Builder;
use crate::circuit::{Circuit, INPUTS};
use crate::goal::Goal;
use crate::random::Random;

/// How many circuits are kept after each output.
const BEAM_WIDTH: usize = 64;
/// More gates than any one output needs.
const MOST_FOR_AN_OUTPUT: usize = 24;

pub fn smallest_circuit(outputs: [u64; 4], arity: usize) -> Circuit {
    let (extensions, rebuilds) = if arity == 3 { (8_000, 30_000) } else { (4_000, 40_000) };
    let mut builder = Builder { arity, random: Random(1), barred: 0, splits: 4 };
    let mut beam = vec![Circuit::empty()];
    for _ in outputs {
        beam = with_one_more_output(&beam, outputs, extensions, &mut builder);
    }
    builder.splits = if arity == 3 { 8 } else { 4 };
    // Each stage shares the same effort among the better half of the last.
    while beam.len() > 1 {
        let each = rebuilds / beam.len();
        for circuit in &mut beam {
            (0..each).for_each(|_| rebuild_one_wire(circuit, &mut builder));
        }
        beam.sort_by_key(|circuit| circuit.gates.len());
        beam.truncate(beam.len() / 2);
    }
    beam.swap_remove(0)
}

fn with_one_more_output(beam: &[Circuit], outputs: [u64; 4], extensions: usize, builder: &mut Builder) -> Vec<Circuit> {
    let mut extended: Vec<Circuit> = Vec::new();
    for mut circuit in beam.iter().cycle().take(extensions).cloned() {
        let missing = Vec::from_iter((0..4).filter(|&output| circuit.outputs[output] == 0));
        let output = builder.random.pick(&missing);
        let to_beat = extended.get(BEAM_WIDTH - 1).map_or(usize::MAX, |last| last.gates.len());
        let most = to_beat.saturating_sub(circuit.gates.len() + 1).min(MOST_FOR_AN_OUTPUT);
        if let Some(wire) = builder.build(&mut circuit, Goal::new(outputs[output], !0), most) {
            circuit.outputs[output] = wire;
            extended.push(circuit);
            extended.sort_by_key(|circuit| circuit.gates.len());
            extended.truncate(BEAM_WIDTH);
        }
    }
    extended
}

/// Builds a wire anew in no more gates than it alone needs. It may change wherever no output depends on it, so even a
/// step that keeps the size opens others.
fn rebuild_one_wire(circuit: &mut Circuit, builder: &mut Builder) {
    let size = circuit.gates.len();
    let old = INPUTS + builder.random.below(size);
    let (dependents, care) = circuit.influence(old);
    let own = circuit.needed_only_by(old);
    let keeps_own = builder.random.below(2) == 0;
    builder.barred = if keeps_own { dependents } else { dependents | own };
    let most = own.count_ones() as usize + usize::from(builder.random.below(4) == 0);
    // Input 0 settles which way round the wire is.
    let goal = Goal::new(circuit.tables[old], care | 1);
    if let Some(new) = builder.build(circuit, goal, most) {
        let mut next = Circuit::empty();
        circuit.substitute(old as u8, new, &mut next);
        if next.gates.len() <= size {
            return *circuit = next;
        }
    }
    circuit.truncate(size);
}
