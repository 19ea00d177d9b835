//! A stopwatch for laps and their sectors.

/// One vehicle's laps and sectors. Times are in seconds, to a fraction of a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    pub(crate) laps: u32,
    pub(crate) sector: usize,
    /// Since the start; and what that was when this lap and this sector began.
    pub(crate) clock: f64,
    pub(crate) began: [f64; 2],
    pub(crate) last: Option<f64>,
    pub(crate) best: Option<f64>,
    /// The last time of each sector.
    pub(crate) sectors: Vec<Option<f64>>,
}

impl Timing {
    pub(super) fn new(sectors: usize) -> Self {
        Self { laps: 0, sector: 0, clock: 0.0, began: [0.0; 2], last: None, best: None, sectors: vec![None; sectors] }
    }

    pub(super) fn run(&mut self, dt: f64) {
        self.clock += dt;
    }

    pub(super) fn restart(&mut self) {
        self.began = [self.clock; 2];
        self.sector = 0;
    }

    /// Ends a sector `late` seconds ago. If that ends a lap, it gives its time.
    pub(super) fn split(&mut self, late: f64) -> Option<f64> {
        let now = self.clock - late;
        self.sectors[self.sector] = Some(now - std::mem::replace(&mut self.began[1], now));
        self.sector = (self.sector + 1) % self.sectors.len();
        let time = (self.sector == 0).then(|| now - std::mem::replace(&mut self.began[0], now))?;
        self.laps = self.laps.saturating_add(1);
        self.last = Some(time);
        self.best = Some(self.best.map_or(time, |best| best.min(time)));
        Some(time)
    }

    /// How many laps are done.
    pub fn laps(&self) -> u32 {
        self.laps
    }

    /// The sector that it is in, from 0.
    pub fn sector(&self) -> usize {
        self.sector
    }

    /// This lap's time so far.
    pub fn running(&self) -> f64 {
        self.clock - self.began[0]
    }

    /// The time from the start to the beginning of this lap.
    pub fn total(&self) -> f64 {
        self.began[0]
    }

    /// That of the last lap.
    pub fn last(&self) -> Option<f64> {
        self.last
    }

    /// That of the quickest.
    pub fn best(&self) -> Option<f64> {
        self.best
    }

    /// Each sector's, when it was last completed.
    pub fn sectors(&self) -> &[Option<f64>] {
        &self.sectors
    }
}
