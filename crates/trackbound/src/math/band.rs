//! Linear equations in which each unknown meets only its near neighbours, along a line or round a ring.

use glam::DVec3;

/// A square matrix that is zero away from its diagonal.
///
/// A ring's unknowns are stored in the order 0, n − 1, 1, n − 2, …, which keeps neighbours across the seam close
/// together at the price of a band twice as wide.
pub(crate) struct Band {
    size: usize,
    reach: usize,
    ring: bool,
    cells: Vec<f64>,
}

impl Band {
    /// A zero matrix for `size` unknowns, each tied to at most `reach` others on either side.
    pub fn new(size: usize, reach: usize, ring: bool) -> Self {
        let reach = if ring { 2 * reach } else { reach };
        Self { size, reach, ring, cells: vec![0.0; size * (2 * reach + 1)] }
    }

    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        let cell = self.cell(self.slot(row), self.slot(column));
        self.cells[cell] += value;
    }

    /// Solves for three right-hand sides at once.
    ///
    /// There is no pivoting, so the matrix must be positive definite or diagonally dominant.
    pub fn solve(mut self, sides: &[DVec3]) -> Vec<DVec3> {
        let mut x = vec![DVec3::ZERO; self.size];
        for (index, &side) in sides.iter().enumerate() {
            x[self.slot(index)] = side;
        }
        let after = |pivot: usize| pivot + 1..(pivot + self.reach + 1).min(self.size);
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

    fn slot(&self, index: usize) -> usize {
        match index {
            _ if !self.ring => index,
            _ if 2 * index < self.size => 2 * index,
            _ => 2 * (self.size - index) - 1,
        }
    }

    fn cell(&self, row: usize, column: usize) -> usize {
        row * 2 * self.reach + self.reach + column
    }
}
