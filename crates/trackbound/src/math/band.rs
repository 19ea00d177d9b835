//! Linear equations in which each unknown meets only its near neighbours, along a line or round a ring.

use glam::DVec3;

/// A square matrix that is zero away from its diagonal.
///
/// A ring's unknowns are stored in the order 0, n − 1, 1, n − 2, …, which keeps neighbours across the seam close
/// together at the price of a band twice as wide.
pub(crate) struct BandedMatrix {
    size: usize,
    /// How many cells on either side of the diagonal are stored.
    bandwidth: usize,
    is_ring: bool,
    cells: Vec<f64>,
}

impl BandedMatrix {
    /// A zero matrix for `size` unknowns, each tied to at most `bandwidth` others on either side.
    pub fn new(size: usize, bandwidth: usize, is_ring: bool) -> Self {
        let bandwidth = if is_ring { 2 * bandwidth } else { bandwidth };
        Self { size, bandwidth, is_ring, cells: vec![0.0; size * (2 * bandwidth + 1)] }
    }

    /// Adds `value` to one cell, which must be within the band.
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        let cell = self.cell(self.slot(row), self.slot(column));
        self.cells[cell] += value;
    }

    /// Solves for three right-hand sides at once, by Gaussian elimination.
    ///
    /// There is no pivoting, so the matrix must be positive definite or diagonally dominant.
    pub fn solve(mut self, right_sides: &[DVec3]) -> Vec<DVec3> {
        let mut x = vec![DVec3::ZERO; self.size];
        for (index, &side) in right_sides.iter().enumerate() {
            x[self.slot(index)] = side;
        }
        let after = |pivot: usize| pivot + 1..(pivot + self.bandwidth + 1).min(self.size);
        for pivot in 0..self.size {
            for row in after(pivot) {
                let factor = self.cells[self.cell(row, pivot)] / self.cells[self.cell(pivot, pivot)];
                for column in after(pivot) {
                    let to = self.cell(row, column);
                    let from = self.cell(pivot, column);
                    self.cells[to] -= factor * self.cells[from];
                }
                x[row] = x[row] - x[pivot] * factor;
            }
        }
        for row in (0..self.size).rev() {
            let known: DVec3 = after(row).map(|column| x[column] * self.cells[self.cell(row, column)]).sum();
            x[row] = (x[row] - known) / self.cells[self.cell(row, row)];
        }
        (0..self.size).map(|index| x[self.slot(index)]).collect()
    }

    /// The position at which an unknown is stored.
    fn slot(&self, index: usize) -> usize {
        match index {
            _ if !self.is_ring => index,
            _ if 2 * index < self.size => 2 * index,
            _ => 2 * (self.size - index) - 1,
        }
    }

    /// The index in `cells` of a stored row and column.
    fn cell(&self, row: usize, column: usize) -> usize {
        row * 2 * self.bandwidth + self.bandwidth + column
    }
}
