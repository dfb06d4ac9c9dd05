//! Circuits of six inputs and four outputs. A wire's truth table has a bit for each of the 64 inputs.
//!
//! Every wire is 0 when all inputs are. The two-input gates that keep it so are AND, AND NOT, OR and XOR: those of AVX2.

pub const INPUTS: usize = 6;

/// A set of wires, one bit for each.
pub type Wires = u128;

/// The operands are wires. A two-input gate repeats its second.
#[derive(Clone, Copy)]
pub struct Gate {
    pub operands: [u8; 3],
    /// Bit 4a + 2b + c is the output for operands a, b and c, as in `vpternlog`.
    pub function: u8,
}

impl Gate {
    pub fn evaluate(self, tables: &[u64]) -> u64 {
        let rows = rows(self.operands, tables);
        (1..8).fold(0, |table, row| table | rows[row] & u64::from(self.function >> row & 1).wrapping_neg())
    }

    fn reads(self, wires: Wires) -> bool {
        self.operands.iter().any(|operand| wires >> operand & 1 == 1)
    }
}

/// For each row of a gate's function, the inputs that select it.
pub fn rows(operands: [u8; 3], tables: &[u64]) -> [u64; 8] {
    let [a, b, c] = operands.map(|operand| tables[usize::from(operand)]);
    let pairs = [!a & !b, !a & b, a & !b, a & b];
    std::array::from_fn(|row| pairs[row / 2] & if row % 2 == 1 { c } else { !c })
}

pub fn truth_table(function: impl Fn(usize) -> bool) -> u64 {
    (0..64).map(|input| u64::from(function(input)) << input).sum()
}

/// The wires are the inputs, then the outputs of the gates.
#[derive(Clone)]
pub struct Circuit {
    pub gates: Vec<Gate>,
    pub tables: Vec<u64>,
    pub outputs: [u8; 4],
}

impl Circuit {
    pub fn empty() -> Self {
        let tables = (0..INPUTS).rev().map(|bit| truth_table(|input| input >> bit & 1 == 1)).collect();
        Self { gates: Vec::new(), tables, outputs: [0; 4] }
    }

    /// Gives the new wire.
    pub fn add(&mut self, gate: Gate) -> u8 {
        self.tables.push(gate.evaluate(&self.tables));
        self.gates.push(gate);
        (self.tables.len() - 1) as u8
    }

    /// Keeps the first `gates` gates.
    pub fn truncate(&mut self, gates: usize) {
        self.gates.truncate(gates);
        self.tables.truncate(INPUTS + gates);
    }

    /// The wires that depend on `wire`, itself included, and the inputs on which an output does.
    pub fn influence(&self, wire: usize) -> (Wires, u64) {
        let (mut dependents, mut flipped) = (1 << wire, [0; Wires::BITS as usize]);
        flipped[..self.tables.len()].copy_from_slice(&self.tables);
        flipped[wire] = !flipped[wire];
        for (later, gate) in (INPUTS..).zip(&self.gates).skip(wire + 1 - INPUTS) {
            if gate.reads(dependents) {
                dependents |= 1 << later;
                flipped[later] = gate.evaluate(&flipped);
            }
        }
        let changes = self.outputs.map(|output| flipped[usize::from(output)] ^ self.tables[usize::from(output)]);
        (dependents, changes.into_iter().fold(0, |all, change| all | change))
    }

    /// The gates' wires that reach an output only through `wire`, itself included.
    pub fn needed_only_by(&self, wire: usize) -> Wires {
        let mut needed = self.outputs.iter().fold((1 << INPUTS) - 1, |needed: Wires, output| needed | 1 << output);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if INPUTS + index != wire && needed >> (INPUTS + index) & 1 == 1 {
                needed = gate.operands.iter().fold(needed, |needed, operand| needed | 1 << operand);
            }
        }
        !needed & ((1 << self.tables.len()) - 1) | 1 << wire
    }

    /// Writes to `result` this circuit with `new` read in place of `old`, in order and without unused gates.
    pub fn substitute(&self, old: u8, new: u8, result: &mut Self) {
        result.truncate(0);
        let mut copies = [None; Wires::BITS as usize];
        (0..INPUTS).for_each(|input| copies[input] = Some(input as u8));
        result.outputs = self.outputs.map(|output| self.copy(output, (old, new), &mut copies, result));
    }

    fn copy(&self, wire: u8, (old, new): (u8, u8), copies: &mut [Option<u8>], result: &mut Self) -> u8 {
        let wire = usize::from(if wire == old { new } else { wire });
        if let Some(copy) = copies[wire] {
            return copy;
        }
        let mut gate = self.gates[wire - INPUTS];
        for operand in &mut gate.operands {
            *operand = self.copy(*operand, (old, new), copies, result);
        }
        *copies[wire].insert(result.add(gate))
    }
}
