//! Circuits of six inputs, in the gates that AVX2 has. A wire's truth table has a bit for each of the 64 inputs.

pub const INPUTS: usize = 6;

/// The operands are wires: the inputs, then the outputs of earlier gates.
#[derive(Clone, Copy)]
pub enum Gate {
    Not(usize),
    And(usize, usize),
    AndNot(usize, usize),
    Or(usize, usize),
    Xor(usize, usize),
}

#[derive(Clone)]
pub struct Circuit {
    pub gates: Vec<Gate>,
    pub wires: Vec<u64>,
}

pub fn truth_table(function: impl Fn(usize) -> bool) -> u64 {
    (0..64).map(|input| u64::from(function(input)) << input).sum()
}

impl Circuit {
    pub fn empty() -> Self {
        let wires = (0..INPUTS).rev().map(|bit| truth_table(|input| input >> bit & 1 == 1)).collect();
        Self { gates: Vec::new(), wires }
    }

    pub fn evaluate(&self, gate: Gate) -> u64 {
        let wires = &self.wires;
        match gate {
            Gate::Not(a) => !wires[a],
            Gate::And(a, b) => wires[a] & wires[b],
            Gate::AndNot(a, b) => wires[a] & !wires[b],
            Gate::Or(a, b) => wires[a] | wires[b],
            Gate::Xor(a, b) => wires[a] ^ wires[b],
        }
    }

    /// Gives the new wire.
    pub fn add(&mut self, gate: Gate) -> usize {
        self.wires.push(self.evaluate(gate));
        self.gates.push(gate);
        self.wires.len() - 1
    }

    /// A wire that equals `target` on the inputs in `care`.
    pub fn find(&self, target: u64, care: u64) -> Option<usize> {
        self.wires.iter().position(|wire| (wire ^ target) & care == 0)
    }

    /// Every gate that could be added, with its truth table.
    pub fn candidates(&self) -> Vec<(Gate, u64)> {
        let mut candidates = Vec::new();
        for a in 0..self.wires.len() {
            candidates.push((Gate::Not(a), !self.wires[a]));
            for b in 0..a {
                let gates = [Gate::And(a, b), Gate::AndNot(a, b), Gate::AndNot(b, a), Gate::Or(a, b), Gate::Xor(a, b)];
                candidates.extend(gates.map(|gate| (gate, self.evaluate(gate))));
            }
        }
        candidates
    }
}
