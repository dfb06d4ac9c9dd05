//! The Cholesky factor of a covariance matrix, which is all the linear algebra that a curve needs.

/// The rows of a lower triangular matrix `L`, with `L × Lᵀ` the matrix.
#[derive(Clone, Debug, Default)]
pub(super) struct Cholesky(Vec<Vec<f64>>);

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Cholesky {
    /// Adds a row and column to the matrix: its covariances with the earlier ones, and its own variance.
    /// `None` if the matrix would not be positive definite.
    pub fn push(&mut self, covariances: Vec<f64>, variance: f64) -> Option<()> {
        let mut row = self.solve(covariances, 0);
        row.push(Some(variance - dot(&row, &row)).filter(|rest| rest.is_normal() && *rest > 0.0)?.sqrt());
        self.0.push(row);
        Some(())
    }

    /// `L⁻¹ × vector`, whose first `zeros` elements are zero.
    pub fn solve(&self, mut vector: Vec<f64>, zeros: usize) -> Vec<f64> {
        for (index, row) in self.0.iter().enumerate().skip(zeros) {
            vector[index] = (vector[index] - dot(&row[zeros..index], &vector[zeros..index])) / row[index];
        }
        vector
    }

    /// A column of `L⁻¹`.
    pub fn inverse_column(&self, index: usize) -> Vec<f64> {
        let mut unit = vec![0.0; self.0.len()];
        unit[index] = 1.0;
        self.solve(unit, index)
    }
}
