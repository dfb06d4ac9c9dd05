//! Several vectors that take each instruction in turn, which hides its latency and shares its constants.
#![deny(unsafe_code)]

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Vector, Zmm};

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

impl<const GROUPS: usize> Groups<Zmm, GROUPS> {
    #[inline(always)]
    pub(crate) fn logic<const TABLE: i32>(self, b: Self, c: Self) -> Self {
        each_group!(self, |group| self.0[group].logic::<TABLE>(b.0[group], c.0[group]))
    }
}

impl<V: Vector + Not<Output = V>, const GROUPS: usize> Not for Groups<V, GROUPS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        each_group!(self, |group| !self.0[group])
    }
}
