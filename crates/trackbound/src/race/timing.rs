//! A stopwatch for laps and their sectors.

/// One vehicle's laps and sectors. Times are in seconds, to a fraction of a tick.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "lap time", alias = "split time")]
pub struct Timing {
    pub(crate) laps: u32,
    pub(crate) sector: usize,
    /// The time since the start.
    pub(crate) clock: f64,
    /// What the clock read when this lap began.
    pub(crate) lap_began: f64,
    /// What the clock read when this sector began.
    pub(crate) sector_began: f64,
    pub(crate) last: Option<f64>,
    pub(crate) best: Option<f64>,
    /// The last time of each sector. It is empty if the lap is one sector, whose time is the lap's.
    pub(crate) splits: Box<[Option<f64>]>,
}

impl Timing {
    pub(super) fn new(sectors: usize) -> Self {
        let splits = vec![None; if sectors > 1 { sectors } else { 0 }].into();
        Self { laps: 0, sector: 0, clock: 0.0, lap_began: 0.0, sector_began: 0.0, last: None, best: None, splits }
    }

    /// Runs the clock for `dt` seconds.
    pub(super) fn run(&mut self, dt: f64) {
        self.clock += dt;
    }

    /// Begins the lap afresh, and keeps the laps that are done.
    pub(super) fn restart(&mut self) {
        self.lap_began = self.clock;
        self.sector_began = self.clock;
        self.sector = 0;
    }

    /// Ends the sector `late` seconds ago. If that ends a lap, it returns the lap's time.
    pub(super) fn split(&mut self, late: f64) -> Option<f64> {
        let now = self.clock - late;
        if let Some(split) = self.splits.get_mut(self.sector) {
            *split = Some(now - self.sector_began);
        }
        self.sector_began = now;
        self.sector = (self.sector + 1) % self.sectors().len();
        if self.sector != 0 {
            return None;
        }
        let time = now - self.lap_began;
        self.lap_began = now;
        self.laps = self.laps.saturating_add(1);
        self.last = Some(time);
        self.best = Some(self.best.map_or(time, |best| best.min(time)));
        Some(time)
    }

    /// How many laps are done.
    pub fn laps(&self) -> u32 {
        self.laps
    }

    /// The sector that the vehicle is in, from 0.
    pub fn sector(&self) -> usize {
        self.sector
    }

    /// The time of this lap so far, in seconds.
    pub fn running(&self) -> f64 {
        self.clock - self.lap_began
    }

    /// The time from the start to the beginning of this lap, in seconds.
    pub fn total(&self) -> f64 {
        self.lap_began
    }

    /// The time of the last lap, in seconds.
    pub fn last(&self) -> Option<f64> {
        self.last
    }

    /// The time of the quickest lap, in seconds.
    pub fn best(&self) -> Option<f64> {
        self.best
    }

    /// The time of each sector when it was last completed, in seconds.
    pub fn sectors(&self) -> &[Option<f64>] {
        if self.splits.is_empty() { std::slice::from_ref(&self.last) } else { &self.splits }
    }
}
