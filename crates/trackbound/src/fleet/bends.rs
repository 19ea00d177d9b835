//! How far the road has turned and climbed since its start, from which follows how far it does between any two places.

use super::lanes::Lanes;
use super::road::{LanePlace, Road};

/// The angles by which a stretch of the centre line turns to the right and curves upwards, in radians.
#[derive(Clone, Copy, Default)]
pub(super) struct Bend<R> {
    pub turn: R,
    pub dip: R,
}

/// The running totals of a road's bends.
#[derive(Default)]
pub(super) struct Bends {
    /// For each cell, the turn and the dip from the start to its middle, and then the turn and the dip within it.
    totals: Vec<[f32; 4]>,
    whole_road: Bend<f32>,
}

impl Bends {
    /// The totals of the bend within each of a road's `cells`.
    pub fn new(cells: impl Iterator<Item = Bend<f32>>) -> Self {
        let mut sum = Bend::<f64>::default();
        let total = |Bend { turn, dip }: Bend<f32>| {
            sum.turn += f64::from(turn);
            sum.dip += f64::from(dip);
            [sum.turn as f32 - 0.5 * turn, sum.dip as f32 - 0.5 * dip, turn, dip]
        };
        let totals = cells.map(total).collect();
        Self { totals, whole_road: Bend { turn: sum.turn as f32, dip: sum.dip as f32 } }
    }

    #[inline(always)]
    fn totals_at<R: Lanes>(&self, spot: &LanePlace<R>) -> [R; 4] {
        let cells = spot.cell.indices();
        let last = self.totals.len() - 1;
        R::gather(|lane| &self.totals[cells.get(lane, last)])
    }
}

impl Road {
    /// The bend from the road's start to a `spot`, after so many whole `laps`.
    #[inline(always)]
    pub fn bend_up_to<R: Lanes>(&self, spot: &LanePlace<R>, laps: R) -> Bend<R> {
        let [turn, dip, own_turn, own_dip] = self.bends.totals_at(spot);
        let lap = self.bends.whole_road;
        Bend { turn: turn + own_turn * spot.along + laps * lap.turn, dip: dip + own_dip * spot.along + laps * lap.dip }
    }

    /// How often the start line lies between one spot and another, which it has been [shifted](Self::shift) to by so many
    /// `metres`.
    #[inline(always)]
    pub fn laps_between<R: Lanes>(&self, from: &LanePlace<R>, to: &LanePlace<R>, metres: f32) -> R {
        let laps_per_cell = if self.is_closed { self.count().recip() } else { 0.0 };
        ((from.cell - to.cell + metres * self.cells_per_metre()) * laps_per_cell).rounded()
    }

    /// How sharply the centre line turns to the right so many `metres` past a `spot`, in 1/m.
    #[inline(always)]
    pub fn turn_near<R: Lanes>(&self, spot: &LanePlace<R>, metres: R) -> R {
        let mut there = *spot;
        self.shift(&mut there, metres);
        let [_, _, turn, _] = self.bends.totals_at(&there);
        turn * self.cells_per_metre()
    }
}
