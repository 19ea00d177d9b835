//! Finds which of many uneven stretches holds a distance, in constant time.

/// The grid has this many cells for each stretch, so that few cells hold more than one join.
const CELLS_EACH: usize = 3;

/// Rising distances, each the start of a stretch, with an even grid of short cuts into them.
#[derive(Clone, Debug)]
pub(super) struct Stations {
    starts: Vec<f64>,
    cells: Vec<Cell>,
    origin: f64,
    cells_per_metre: f64,
}

/// One cell of the grid.
#[derive(Clone, Copy, Debug)]
struct Cell {
    /// The index of the last stretch that starts in an earlier cell.
    first: u32,
    /// How many more stretches start in this cell.
    joins: u32,
    /// The distances at which stretch number `first` and the one after it start.
    starts: [f64; 2],
}

impl Stations {
    /// Stretches that begin at `starts`, which must rise and not be empty.
    pub fn new(starts: Vec<f64>) -> Self {
        let count = CELLS_EACH * starts.len();
        let origin = starts[0];
        let extent = starts[starts.len() - 1] - origin;
        let cells_per_metre = if extent > 0.0 { count as f64 / extent } else { 0.0 };
        let mut stations = Self { starts, cells: Vec::with_capacity(count + 1), origin, cells_per_metre };
        let mut first = 0;
        for cell in 0..=count {
            let later = &stations.starts[first + 1..];
            let joins = later.iter().take_while(|&&start| stations.cell(start).min(count) == cell).count();
            let starts = [stations.starts[first], later.first().copied().unwrap_or(f64::INFINITY)];
            stations.cells.push(Cell { first: first as u32, joins: joins as u32, starts });
            first += joins;
        }
        stations
    }

    pub fn starts(&self) -> &[f64] {
        &self.starts
    }

    /// The stretch that holds `distance`, or the first if none does, and how far into it the distance is.
    #[inline(always)]
    pub fn find(&self, distance: f64) -> (usize, f64) {
        match self.cells.get(self.cell(distance)) {
            // This needs no branch for the processor to guess at.
            Some(cell) if cell.joins < 2 => {
                let later = usize::from(distance >= cell.starts[1]);
                (cell.first as usize + later, distance - cell.starts[later])
            }
            _ => self.search(distance),
        }
    }

    /// The slow form of [`find`](Self::find): a binary search, for a cell with several joins or a distance off the
    /// grid.
    #[inline(never)]
    fn search(&self, distance: f64) -> (usize, f64) {
        let Cell { first, joins, .. } = self.cells[self.cell(distance).min(self.cells.len() - 1)];
        let later = &self.starts[first as usize + 1..][..joins as usize];
        let index = first as usize + later.partition_point(|&start| start <= distance);
        (index, distance - self.starts[index])
    }

    #[inline(always)]
    fn cell(&self, distance: f64) -> usize {
        ((distance - self.origin) * self.cells_per_metre) as u32 as usize
    }
}
