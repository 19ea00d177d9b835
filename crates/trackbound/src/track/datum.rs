//! The second stage of baking: which way is right at each distance, before any bank.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::DVec3;

use super::line::{Line, Piece};
use crate::math::rotation::{angle_about, turned};
use crate::math::{Cubic, wrap_signed};

/// Past this sine of the slope (60°), the horizon says little of which way is level.
const STEEP: f64 = 0.866;

/// The direction from which bank is measured.
pub(super) struct Datum<'a> {
    line: &'a Line,
    /// The rule for each piece. The list is empty if all are [`UPRIGHT`].
    rules: Vec<Rule>,
}

/// How the right vector is found along one piece.
#[derive(Clone, Copy)]
enum Rule {
    /// The right vector is horizontal. The sign is −1 where the track has gone over the top and is upside down.
    Level { sign: f64 },
    /// `right` is transported without twist from the piece's start, and then turned by `angle`.
    Transported { right: DVec3, angle: Cubic<f64> },
}

const UPRIGHT: Rule = Rule::Level { sign: 1.0 };

/// A run of steep pieces, as positions in the walk along the line.
struct SteepRun {
    run: Range<usize>,
    /// The level direction where the run begins, unless that is an open end.
    entry: Option<LevelAngle>,
    /// The level direction where the run ends, unless that is an open end.
    exit: Option<LevelAngle>,
    /// Whether the track leaves the run the other way up.
    flips: bool,
}

/// The level direction at one end of a steep run.
#[derive(Clone, Copy)]
struct LevelAngle {
    /// The angle from the transported direction, in radians.
    angle: f64,
    /// The level direction's twist about the line, in radians per metre.
    twist: f64,
}

impl<'a> Datum<'a> {
    /// A datum that is level at the start, and then never twists. A circuit's leftover twist is spread evenly over the
    /// lap.
    pub fn transported(line: &'a Line) -> Self {
        let rights = transport_along(line, 0);
        let leftover = if line.extent.closed {
            angle_about(line.pieces[0].forward(0.0), rights[rights.len() - 1], rights[0])
        } else {
            0.0
        };
        let twist = leftover / line.extent.length;
        let rule = |(piece, right): (&Piece, DVec3)| Rule::Transported {
            right,
            angle: Cubic([twist * piece.start, twist, 0.0, 0.0]),
        };
        Self { line, rules: line.pieces.iter().zip(rights).map(rule).collect() }
    }

    /// A datum that is horizontal wherever that has a meaning. Through a steep run it takes the least twist that comes
    /// out level, either way up, so a loop needs no help.
    pub fn level(line: &'a Line) -> Self {
        let count = line.pieces.len();
        let is_steep = |piece: &Piece| [0.0, piece.length].iter().any(|&x| piece.forward(x).y.abs() > STEEP);
        let Some(first_gentle) = line.pieces.iter().position(|piece| !is_steep(piece)) else {
            return Self::transported(line);
        };
        if !line.pieces.iter().any(is_steep) {
            return Self { line, rules: Vec::new() };
        }
        let mut rules = vec![UPRIGHT; count];

        // A circuit is walked from a gentle piece, so that no run straddles the start of the walk.
        let first = if line.extent.closed { first_gentle } else { 0 };
        let piece = |step: usize| &line.pieces[(first + step) % count];
        let rights = transport_along(line, first);
        let level_angle = |step: usize, x: f64| {
            let (right, twist) = horizontal(piece(step), x);
            LevelAngle {
                angle: angle_about(piece(step).forward(x), transport(piece(step), rights[step], x), right),
                twist,
            }
        };
        let steps: Vec<usize> = (0..count).collect();
        let runs =
            steps.chunk_by(|&a, &b| is_steep(piece(a)) == is_steep(piece(b))).filter(|run| is_steep(piece(run[0])));
        let mut steeps: Vec<SteepRun> = runs
            .map(|run| {
                let run = run[0]..run[0] + run.len();
                let entry = run.start.checked_sub(1).map(|before| level_angle(before, piece(before).length));
                let exit = (line.extent.closed || run.end < count).then(|| level_angle(run.end, 0.0));
                let flips = entry.zip(exit).is_some_and(|(entry, exit)| libm::cos(exit.angle - entry.angle) < 0.0);
                SteepRun { run, entry, exit, flips }
            })
            .collect();
        if line.extent.closed {
            close_the_right_way_up(&mut steeps);
        }

        let mut upside_down = false;
        for (index, steep) in steeps.iter().enumerate() {
            let angle = steep.angle(upside_down, steep.run.clone().map(|step| piece(step).length).sum());
            let mut x = 0.0;
            for step in steep.run.clone() {
                rules[(first + step) % count] = Rule::Transported { right: rights[step], angle: angle.starting_at(x) };
                x += piece(step).length;
            }
            upside_down ^= steep.flips;
            for step in steep.run.end..steeps.get(index + 1).map_or(count, |next| next.run.start) {
                rules[(first + step) % count] = Rule::Level { sign: if upside_down { -1.0 } else { 1.0 } };
            }
        }
        Self { line, rules }
    }

    /// The right vector at `x` metres into piece number `index`, and its twist about the line in radians per metre.
    pub fn at(&self, index: usize, x: f64) -> (DVec3, f64) {
        let piece = &self.line.pieces[index];
        match *self.rules.get(index).unwrap_or(&UPRIGHT) {
            Rule::Level { sign } => {
                let (right, twist) = horizontal(piece, x);
                (right * sign, twist)
            }
            Rule::Transported { right, angle } => {
                (turned(transport(piece, right, x), piece.forward(x), angle.value(x)), angle.slope(x))
            }
        }
    }
}

impl SteepRun {
    /// How far the track must twist through the run, in radians.
    fn twist(&self) -> f64 {
        let half_turn = if self.flips { PI } else { 0.0 };
        self.entry.zip(self.exit).map_or(0.0, |(entry, exit)| wrap_signed(exit.angle + half_turn - entry.angle, TAU))
    }

    /// The angle from the transported direction, by the distance into a run of `length`.
    fn angle(&self, upside_down: bool, length: f64) -> Cubic<f64> {
        let start = self.entry.or(self.exit).map_or(0.0, |end| end.angle) + if upside_down { PI } else { 0.0 };
        let rate = |end: Option<LevelAngle>| end.map_or(0.0, |end| end.twist);
        Cubic::hermite((start, rate(self.entry)), (start + self.twist(), rate(self.exit)), length)
    }
}

/// A circuit must flip an even number of times. If it does not, the run that was least sure changes its mind.
fn close_the_right_way_up(steeps: &mut [SteepRun]) {
    if steeps.iter().filter(|steep| steep.flips).count() % 2 == 1
        && let Some(least_sure) = steeps.iter_mut().max_by(|a, b| a.twist().abs().total_cmp(&b.twist().abs()))
    {
        least_sure.flips ^= true;
    }
}

/// The horizontal right vector and its twist.
fn horizontal(piece: &Piece, x: f64) -> (DVec3, f64) {
    let forward = piece.forward(x);
    let across = forward.cross(DVec3::Y);
    let right = across.normalize_or(DVec3::X);
    (right, -piece.centre.bend(x).cross(DVec3::Y).dot(right.cross(forward)) / across.length().max(1e-9))
}

/// A right vector transported without twist to the start of each piece from number `first` on, and once more to the
/// end.
fn transport_along(line: &Line, first: usize) -> Vec<DVec3> {
    let count = line.pieces.len();
    let start = line.pieces[first].forward(0.0);
    let mut rights = vec![horizontal(&line.pieces[first], 0.0).0.reject_from_normalized(start).normalize()];
    for step in 0..count {
        let piece = &line.pieces[(first + step) % count];
        let next = &line.pieces[(first + step + 1) % count];
        let from = piece.forward(piece.length);
        let to = next.forward(0.0);
        let transported = transport(piece, rights[step], piece.length);
        // Where there is a corner, the vector takes the shortest turn across it.
        let crossed = reflect(transported, from + to).reject_from_normalized(to);
        rights.push(crossed.normalize_or(transported));
    }
    rights
}

/// Parallel transport by two reflections (Wang, Jüttler, Zheng and Liu), which is accurate to fourth order.
fn transport(piece: &Piece, right: DVec3, x: f64) -> DVec3 {
    let chord = piece.centre.mean_slope(x);
    reflect(reflect(right, chord), piece.forward(x) - reflect(piece.forward(0.0), chord))
}

/// `vector` reflected in the plane with this `normal`, which may have any length.
fn reflect(vector: DVec3, normal: DVec3) -> DVec3 {
    vector - normal * (2.0 * vector.dot(normal) / normal.length_squared().max(f64::MIN_POSITIVE))
}
