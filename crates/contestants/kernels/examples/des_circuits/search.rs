//! A randomised search, after the idea in Kwan's "Reducing the Gate Count of Bitslice DES" (2000).
//!
//! A function that is not within two gates of the circuit so far is split on one input. Each part then matters on only
//! half of the inputs, so it is likelier to be close to a wire that exists.

use crate::circuit::{Circuit, Gate, INPUTS};

/// How many circuits are kept after each output, and how often each is extended by the next.
const BEAM_WIDTH: usize = 12;
const EXTENSIONS: usize = 24;
/// How many ways of splitting a function are compared.
const SPLITS: usize = 2;

pub fn smallest_circuit(outputs: &[u64]) -> Circuit {
    let mut search = Search { random: 1 };
    let mut beam = vec![Circuit::empty(); BEAM_WIDTH];
    for _ in outputs {
        let mut extended = Vec::new();
        for circuit in &beam {
            let missing: Vec<_> = outputs.iter().filter(|&&output| circuit.find(output, !0).is_none()).collect();
            for &&output in missing.iter().cycle().take(EXTENSIONS) {
                let mut circuit = circuit.clone();
                search.build(&mut circuit, output, !0);
                extended.push(circuit);
            }
        }
        extended.sort_by_key(|circuit| circuit.gates.len());
        extended.truncate(BEAM_WIDTH);
        beam = extended;
    }
    beam.swap_remove(0)
}

struct Search {
    random: u64,
}

impl Search {
    /// Knuth's MMIX generator. A library's could change between versions, and the circuits with it.
    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as usize % limit
    }

    /// Extends the circuit until a wire equals `target` on the inputs in `care`.
    fn build(&mut self, circuit: &mut Circuit, target: u64, care: u64) -> usize {
        if let Some(wire) = circuit.find(target, care).or_else(|| within_two_gates(circuit, target, care)) {
            return wire;
        }
        let attempts = (0..SPLITS).map(|_| self.split(circuit.clone(), target, care));
        *circuit = attempts.min_by_key(|circuit| circuit.gates.len()).expect("there is a split");
        circuit.wires.len() - 1
    }

    /// Makes `target` the last wire: a base that serves one value of an input, XOR a correction for the other value.
    fn split(&mut self, mut circuit: Circuit, target: u64, care: u64) -> Circuit {
        let undecided: Vec<_> =
            (0..INPUTS).filter(|&input| ![0, care].contains(&(circuit.wires[input] & care))).collect();
        let input = undecided[self.below(undecided.len())];
        let (set, clear) = (care & circuit.wires[input], care & !circuit.wires[input]);
        type Gating = fn(usize, usize) -> Gate;
        let forms: [(u64, u64, u64, Gating); 3] =
            [(target, clear, set, Gate::And), (target, set, clear, Gate::AndNot), (!target, set, clear, Gate::Or)];
        let (base_target, base_care, correction_care, gating) = forms[self.below(forms.len())];

        let base = self.build(&mut circuit, base_target, base_care);
        let difference = target ^ circuit.wires[base];
        let correction = self.build(&mut circuit, difference, correction_care);
        let gated = circuit.add(gating(correction, input));
        circuit.add(Gate::Xor(base, gated));
        circuit
    }
}

fn within_two_gates(circuit: &mut Circuit, target: u64, care: u64) -> Option<usize> {
    let candidates = circuit.candidates();
    let (ones, zeros) = (target & care, !target & care);
    if let Some(&(gate, _)) = candidates.iter().find(|(_, table)| table & care == ones) {
        return Some(circuit.add(gate));
    }
    let new = circuit.wires.len();
    let mut last_gates = Vec::new();
    for (old, &table) in circuit.wires.iter().enumerate() {
        // Each entry says what the new wire must be, and on which inputs.
        last_gates.push((Gate::Xor(old, new), target ^ table, care));
        if ones & !table == 0 {
            last_gates.push((Gate::And(old, new), target, care & table));
            last_gates.push((Gate::AndNot(old, new), !target, care & table));
        }
        if zeros & table == 0 {
            last_gates.push((Gate::Or(old, new), target, care & !table));
        }
        if ones & table == 0 {
            last_gates.push((Gate::AndNot(new, old), target, care & !table));
        }
    }
    let (first, last) = last_gates.into_iter().find_map(|(last, needed, care)| {
        candidates.iter().find(|(_, table)| (table ^ needed) & care == 0).map(|&(first, _)| (first, last))
    })?;
    circuit.add(first);
    Some(circuit.add(last))
}
