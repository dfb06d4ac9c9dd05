//! Two sets of inputs that a wire must tell apart, and the operands from which it can.

use crate::circuit::{Gate, Wires, rows};

/// A wire meets the goal if it is 1 on one set and 0 on the other. Whatever reads it can absorb a complement.
#[derive(Clone, Copy, Default)]
pub struct Goal(pub u64, pub u64);

impl Goal {
    pub fn new(table: u64, care: u64) -> Self {
        Self(table & care, !table & care)
    }

    pub fn care(self) -> u64 {
        self.0 | self.1
    }

    pub fn within(self, inputs: u64) -> Self {
        Self(self.0 & inputs, self.1 & inputs)
    }

    pub fn is_trivial(self) -> bool {
        self.0 == 0 || self.1 == 0
    }

    pub fn is_met_by(self, table: u64) -> bool {
        [self.0, self.1].contains(&(table & self.care()))
    }

    /// The gate on these operands that meets the goal, if there is one.
    pub fn fit(self, operands: [u8; 3], tables: &[u64]) -> Option<Gate> {
        let rows = rows(operands, tables);
        let ones = if rows[0] & self.0 == 0 { self.0 } else { self.1 };
        let mut function = 0;
        for (row, inputs) in rows.into_iter().enumerate() {
            if !self.within(inputs).is_trivial() {
                return None;
            }
            function |= u8::from(inputs & ones != 0) << row;
        }
        Some(Gate { operands, function })
    }

    /// What is left to a gate's last operand beside `first` and `second`. The four rows of those two can each take it
    /// either way round, and the bits of `inversions` choose.
    pub fn remainder(self, first: u64, second: u64, inversions: usize) -> Self {
        let mut rest = Self::default();
        for (row, inputs) in
            [!first & !second, !first & second, first & !second, first & second].into_iter().enumerate()
        {
            let part = self.within(inputs);
            if !part.is_trivial() {
                let (a, b) = if inversions >> row & 1 == 1 { (part.1, part.0) } else { (part.0, part.1) };
                rest = Self(rest.0 | a, rest.1 | b);
            }
        }
        rest
    }

    /// Offers `accept` every two of `wires`, or every three, that may hold enough to meet the goal.
    pub fn find_operands<T>(
        self,
        count: usize,
        tables: &[u64],
        wires: &[u8],
        mut accept: impl FnMut([u8; 3]) -> Option<T>,
    ) -> Option<T> {
        let mut separations = [0; Wires::BITS as usize];
        let separations = &mut separations[..wires.len()];
        let all = self.separate(tables, wires, separations);
        // Some operand separates the first pair, and some other the first pair that it does not.
        let mut untried: Wires = !0 >> (Wires::BITS as usize - wires.len());
        let separating = |pairs: u64| {
            let pair = pairs.trailing_zeros() % 64;
            (0..).zip(&*separations).fold(0, |set: Wires, (place, each)| set | Wires::from(each >> pair & 1) << place)
        };
        for a in members(if all == 0 { untried } else { separating(all) }) {
            untried &= !(1 << a);
            let missing = all & !separations[a];
            let mut thirds = untried;
            for b in members(if missing == 0 { untried } else { untried & separating(missing) }) {
                thirds &= !(1 << b);
                let missing = missing & !separations[b];
                let found = if count == 2 {
                    (missing == 0).then(|| accept([wires[a], wires[b], wires[b]])).flatten()
                } else if separations.iter().fold(false, |any, third| any | (missing & !third == 0)) {
                    let mut thirds = members(thirds).filter(|&c| missing & !separations[c] == 0);
                    thirds.find_map(|c| accept([wires[a], wires[b], wires[c]]))
                } else {
                    None
                };
                if found.is_some() {
                    return found;
                }
            }
        }
        None
    }

    /// Samples up to 64 pairs of an input from each set, and notes for each wire those on which it differs. Gives them
    /// all. Some operand must separate each pair, which rules out nearly all operands at little cost.
    fn separate(self, tables: &[u64], wires: &[u8], separations: &mut [u64]) -> u64 {
        let mut listed = [0; Wires::BITS as usize];
        listed.iter_mut().zip(wires).for_each(|(table, &wire)| *table = tables[usize::from(wire)]);
        let mut all = 0_u64;
        for distance in (1..64).map(|step| step * 37 % 64) {
            let pairs = self.0 & self.1.rotate_left(distance) | self.1 & self.0.rotate_left(distance);
            // Moved about, so that they fill the bits outside the goal too.
            let shift = distance * 11 % 64;
            let new = pairs.rotate_left(shift) & !all;
            if new.count_ones() < 2 {
                continue;
            }
            for (separation, table) in separations.iter_mut().zip(&listed) {
                *separation |= (table ^ table.rotate_left(distance)).rotate_left(shift) & new;
            }
            all |= new;
            if all.count_ones() >= 52 {
                break;
            }
        }
        all
    }
}

fn members(mut set: Wires) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}
