//! Finds which of many uneven stretches holds a distance, in constant time.

/// Rising distances, each the start of a stretch, with an even grid of short cuts into them.
#[derive(Clone, Debug)]
pub(super) struct Stations {
    starts: Vec<f64>,
    /// For each cell of the grid, the last stretch that starts in an earlier cell.
    cells: Vec<u32>,
    cells_per_metre: f64,
}

impl Stations {
    /// Stretches that begin at `starts`, which must rise and not be empty.
    pub fn new(starts: Vec<f64>) -> Self {
        let count = 4 * starts.len();
        let extent = starts[starts.len() - 1] - starts[0];
        let cells_per_metre = if extent > 0.0 { count as f64 / extent } else { 0.0 };
        let mut stations = Self { starts, cells: vec![0; count + 2], cells_per_metre };
        for index in 0..stations.starts.len() {
            let cell = stations.cell(stations.starts[index]);
            stations.cells[cell + 1] = index as u32;
        }
        for cell in 1..count + 2 {
            stations.cells[cell] = stations.cells[cell].max(stations.cells[cell - 1]);
        }
        stations
    }

    pub fn starts(&self) -> &[f64] {
        &self.starts
    }

    /// The stretch that holds `distance`, or the first if none does, and how far into it the distance is.
    #[inline(always)]
    pub fn find(&self, distance: f64) -> (usize, f64) {
        let cell = self.cell(distance);
        let (first, last) = (self.cells[cell] as usize, self.cells[cell + 1] as usize);
        // Nearly every cell holds one join or none, and that needs no branch for the processor to guess at.
        let index = match last - first {
            0 | 1 => std::hint::select_unpredictable(self.starts[last] <= distance, last, first),
            _ => first + self.starts[first + 1..last + 1].partition_point(|&start| start <= distance),
        };
        (index, distance - self.starts[index])
    }

    #[inline]
    fn cell(&self, distance: f64) -> usize {
        (((distance - self.starts[0]) * self.cells_per_metre) as u32 as usize).min(self.cells.len() - 2)
    }
}
