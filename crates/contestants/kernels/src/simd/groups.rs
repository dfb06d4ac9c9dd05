//! Several vectors that take each instruction in turn, which hides its latency and shares its constants.
#![deny(unsafe_code)]

use std::ops::{BitAnd, BitOr, BitXor};

use super::Vector;

/// The same slice of `GROUPS` groups of blocks.
#[derive(Clone, Copy)]
pub(crate) struct Groups<V, const GROUPS: usize>(pub(crate) [V; GROUPS]);

/// Evaluates `$vector` for each value of `$group`, in place of that vector of `$groups`.
macro_rules! each_group {
    ($groups:expr, |$group:ident| $vector:expr) => {{
        let mut results = $groups;
        for $group in 0..results.0.len() {
            results.0[$group] = $vector;
        }
        results
    }};
}

pub(crate) use each_group;

macro_rules! bitwise {
    ($($operator:ident $method:ident),+) => {$(
        impl<V: Vector, const GROUPS: usize> $operator for Groups<V, GROUPS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each_group!(self, |group| self.0[group].$method(other.0[group]))
            }
        }
    )+};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);
