//! Adds gates until a wire meets a goal, after the idea in Kwan's "Reducing the Gate Count of Bitslice DES" (2000).
//!
//! A goal that is not within reach of the circuit so far is split on one wire. Each part then has only about half of
//! the inputs, so it is likelier to be close to wires that exist.

use crate::circuit::{Circuit, Gate, INPUTS, Wires};
use crate::goal::Goal;
use crate::random::Random;

pub struct Builder {
    /// The operands of a gate: 2 or 3.
    pub arity: usize,
    pub random: Random,
    /// Wires that may not be read.
    pub barred: Wires,
    /// How many ways of splitting each goal are compared.
    pub splits: usize,
}

impl Builder {
    /// Adds as few gates as it finds, and none if that would be more than `most`.
    pub fn build(&mut self, circuit: &mut Circuit, goal: Goal, most: usize) -> Option<u8> {
        let mut wires = Vec::from_iter((0..circuit.tables.len() as u8).filter(|wire| self.barred >> wire & 1 == 0));
        self.random.shuffle(&mut wires);
        if let Some(&wire) = wires.iter().find(|&&wire| goal.is_met_by(circuit.tables[usize::from(wire)])) {
            return Some(wire);
        }
        if most == 0 {
            return None;
        }
        let tables = &circuit.tables;
        if let Some(gate) = goal.find_operands(self.arity, tables, &wires, |operands| goal.fit(operands, tables)) {
            return Some(circuit.add(gate));
        }
        if self.arity == 2
            && most >= 2
            && let Some(wire) = two_binary_gates(circuit, goal, &wires)
        {
            return Some(wire);
        }
        let (before, mut most, mut best) = (circuit.gates.len(), most, None::<Vec<Gate>>);
        for _ in 0..self.splits {
            if most < 5 - self.arity {
                break;
            }
            if self.split(circuit, goal, &wires, most).is_some() {
                most = circuit.gates.len() - before - 1;
                best = Some(circuit.gates[before..].to_vec());
            }
            circuit.truncate(before);
        }
        best?.into_iter().map(|gate| circuit.add(gate)).last()
    }

    /// Makes the last wire meet the goal: a base serves for one value of a selector, and a correction for the other.
    fn split(&mut self, circuit: &mut Circuit, goal: Goal, wires: &[u8], most: usize) -> Option<u8> {
        let room = circuit.gates.len() + most - (4 - self.arity);
        let (selector, base) = if self.random.below(4) == 0 || most <= 5 - self.arity {
            self.best_existing_base(circuit, goal, wires)?
        } else {
            let selector =
                if self.random.below(10) < 7 { self.random.below(INPUTS) as u8 } else { self.random.pick(wires) };
            let part = goal.within(circuit.tables[usize::from(selector)] ^ self.random.pick(&[0, !0]));
            if part.is_trivial() || part.care() == goal.care() {
                return None;
            }
            let left = room - circuit.gates.len();
            (selector, self.build(circuit, part, (left * 2).div_ceil(3).min(left - 1))?)
        };
        let rest = self.left_to_correct(circuit, goal, (selector, base));
        // Splits that gain little would make the search deep, and so very slow.
        if 5 * rest.care().count_ones() > 4 * goal.care().count_ones() {
            return None;
        }
        let correction = self.build(circuit, rest, room - circuit.gates.len())?;
        if self.arity == 3 {
            return Some(circuit.add(goal.fit([selector, base, correction], &circuit.tables)?));
        }
        let difference = Goal::new(goal.0 ^ circuit.tables[usize::from(base)], goal.care());
        let gated = circuit.add(difference.fit([selector, correction, correction], &circuit.tables)?);
        Some(circuit.add(goal.fit([base, gated, gated], &circuit.tables)?))
    }

    /// One ternary gate joins the three wires in any way. Binary gates XOR the base with the masked correction.
    fn left_to_correct(&mut self, circuit: &Circuit, goal: Goal, (selector, base): (u8, u8)) -> Goal {
        let [selector, base] = [selector, base].map(|wire| circuit.tables[usize::from(wire)]);
        if self.arity == 3 {
            goal.remainder(selector, base, self.random.below(16))
        } else {
            Goal::new(goal.0 ^ base, goal.care()).remainder(selector, selector, 0)
        }
    }

    /// Of some pairs of a selector and a base, the one that leaves the fewest inputs to the correction.
    fn best_existing_base(&mut self, circuit: &Circuit, goal: Goal, wires: &[u8]) -> Option<(u8, u8)> {
        let pairs = (0..8 * wires.len()).map(|_| {
            let pair = (self.random.pick(wires), self.random.pick(wires));
            (self.left_to_correct(circuit, goal, pair).care().count_ones(), pair)
        });
        pairs.min_by_key(|(left, _)| *left).map(|(_, pair)| pair)
    }
}

fn two_binary_gates(circuit: &mut Circuit, goal: Goal, wires: &[u8]) -> Option<u8> {
    let tables = &circuit.tables;
    let (inner, outer) = goal.find_operands(3, tables, wires, |[a, b, c]| {
        goal.fit([a, b, c], tables)?;
        [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[outer, b, c]| {
            let table = tables[usize::from(outer)];
            (0..2)
                .find_map(|inversions| Some((goal.remainder(table, table, inversions).fit([b, c, c], tables)?, outer)))
        })
    })?;
    let inner = circuit.add(inner);
    Some(circuit.add(goal.fit([outer, inner, inner], &circuit.tables).expect("the inner gate met the remainder")))
}
