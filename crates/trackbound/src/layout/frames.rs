//! A track from sampled frames, as a recording or another program gives them.

use glam::DVec3;

use crate::Error;
use crate::curve::{Smoother, Spline};
use crate::track::{Drawn, Heartline, Mark, Section, Track, TrackBuilder};

/// A smooth line and roll through sampled positions and up directions. Frame number `i` is at parameter `i`.
#[derive(Clone, Debug)]
pub struct Frames {
    line: Spline,
    marks: Vec<Mark>,
}

impl Frames {
    /// The frames through (position, up) pairs. Smoothing takes out noise, but moves no position further than
    /// `tolerance` metres, and turns no up direction so far that a point 6 m to the side would move further. 0 follows
    /// the pairs exactly.
    ///
    /// # Errors
    /// As for a [`Spline`], or if the tolerance is not from 0 to 100 m.
    pub fn new(frames: &[(DVec3, DVec3)], closed: bool, tolerance: f64) -> Result<Self, Error> {
        let positions: Vec<DVec3> = frames.iter().map(|frame| frame.0).collect();
        let mut marks: Vec<Mark> =
            frames.iter().zip(0..).map(|(frame, i)| Mark::at(i.into()).with_up(frame.1)).collect();
        let smoother = Smoother::new(&positions, closed, tolerance)?;
        smooth_roll(&smoother, &mut marks, tolerance);
        Ok(Self { line: Spline::new(&smoother.smooth(&positions, tolerance), closed)?, marks })
    }

    /// Starts a track that follows the frames.
    pub fn builder(&self) -> TrackBuilder<'_> {
        Track::builder(&self.line).with_marks(self.marks.iter().cloned())
    }
}

impl Track {
    /// This coaster, with its rails or its heartline as its own line. If that is another line, it has no
    /// zones, pieces or names of places.
    ///
    /// # Errors
    /// If the track rolls so fast that the other line turns back on itself.
    pub fn redrawn(&self, drawn: Drawn) -> Result<Self, Error> {
        /// The new line goes through points that are this many metres apart.
        const SPACING: f64 = 0.25;
        /// It goes through at least this many points.
        const FEWEST: f64 = 200.0;
        /// It goes through no more than this many points.
        const MOST: f64 = 500_000.0;

        let heartline = Heartline { drawn, ..self.heartline() };
        let raised = self.heartline().over_line() - heartline.over_line();
        if raised == 0.0 {
            return Ok(self.clone());
        }
        let count = (self.length() / SPACING).ceil().clamp(FEWEST, MOST) as u32;
        let frames = (0..count + u32::from(!self.is_closed()))
            .map(|index| self.frame(self.length() * f64::from(index) / f64::from(count)));
        let points: Vec<_> = frames.map(|frame| (frame.point_above(raised), frame.up)).collect();
        let line = Frames::new(&points, self.is_closed(), 0.0)?;
        let builder = line.builder().with_name(self.name()).with_kind(self.kind()).with_corner_radius(0.0);
        builder.with_heartline(heartline).with_style(self.style()).build()
    }
}

/// Smooths banks and up directions, so far that an edge moves by no more than `tolerance` metres.
pub(crate) fn smooth_roll(smoother: &Smoother, marks: &mut [Mark], tolerance: f64) {
    let sides = marks.iter().map(|mark| mark.section.unwrap_or_default()).map(|section: Section| section.widest_side());
    let angle = tolerance / sides.fold(1.0, f64::max);
    let banks: Vec<DVec3> = marks.iter().map(|mark| DVec3::X * mark.bank.unwrap_or(0.0)).collect();
    if banks.iter().any(|bank| *bank != banks[0]) {
        for (mark, bank) in marks.iter_mut().zip(smoother.smooth(&banks, angle)) {
            mark.bank = Some(bank.x);
        }
    }
    if let Some(ups) = marks.iter().map(|mark| mark.up?.try_normalize()).collect::<Option<Vec<DVec3>>>() {
        for (mark, up) in marks.iter_mut().zip(smoother.smooth(&ups, angle)) {
            mark.up = Some(up);
        }
    }
}
