//! Solves a piece's free numbers for its aim, by tracing it again and again: the shooting method.

use std::rc::Rc;

use super::aim::{Aim, Gap};
use super::channel::{Basis, Forces, MAX_DURATION, MAX_FORCE, MAX_RATE};
use super::trace::{Stride, Trace, Tracer};
use crate::Error;
use crate::error::at_most;
use crate::math::least_squares::{Fit, Unknown, least_squares};

/// The most numbers that one piece may leave free.
const MAX_UNKNOWNS: usize = 16;
/// The most steps that may be traced for one track.
const MAX_STEPS: usize = 10_000_000;
/// An aim is solved to within this share of its tolerance.
const PRECISION: f64 = 0.02;
/// An aim for a position is solved to within this share of its tolerance, so that it can close a circuit.
const CLOSING_PRECISION: f64 = 1e-4;
/// Where the first guesses lead nowhere, the durations and the values are multiplied by each of these pairs in turn.
const OTHER_STARTS: [[f64; 2]; 7] =
    [[0.5, 1.0], [2.0, 1.0], [0.2, 1.0], [4.0, 1.0], [1.0, -1.0], [1.0, 2.0], [8.0, 1.0]];
/// A piece that runs by distance counts this many metres as one that runs by time counts a second.
pub(crate) const METRES_A_SECOND: f64 = 20.0;

/// Gives the forces that a stretch has for any values of its unknowns.
type ForcesFor<'a> = Rc<dyn Fn(&[f64]) -> Forces + 'a>;

/// A stretch of a force-designed piece that has an aim of its own. An element has several.
pub(super) struct Shot<'a> {
    pub unknowns: Vec<Unknown>,
    pub forces: ForcesFor<'a>,
    pub aim: Aim,
    /// Whether the stretch must turn its riders upside down. A hill could otherwise meet the aim of a loop.
    pub must_invert: bool,
    /// The shots that this one is made of, if any. They are solved one after another, for its first guesses.
    pub stages: Vec<Self>,
}

/// A shot with its numbers found.
pub(super) struct Solution {
    pub values: Vec<f64>,
    pub trace: Trace,
    /// The parts of the aim that the line misses.
    pub misses: Vec<Gap>,
}

impl Unknown {
    /// A duration, of which `scale` seconds or metres is a large change.
    pub(super) fn duration(guess: f64, scale: f64) -> Self {
        Self { guess: guess.max(0.0), scale, least: 0.0, most: MAX_DURATION }
    }

    /// A force, in g.
    fn force(guess: f64) -> Self {
        Self { guess, scale: 1.0, least: -MAX_FORCE, most: MAX_FORCE }
    }

    /// A rate, of which a radian in `scale` seconds or metres is a large change.
    fn rate(guess: f64, scale: f64) -> Self {
        Self { guess, scale: 1.0 / scale, least: -MAX_RATE.to_radians(), most: MAX_RATE.to_radians() }
    }
}

impl Forces {
    /// The numbers that the forces leave free, in the order of their steps.
    fn unknowns(&self) -> Vec<Unknown> {
        let second = if self.basis == Basis::Time { 1.0 } else { METRES_A_SECOND };
        let mut unknowns = Vec::new();
        for (step, is_force) in self.steps() {
            if let Some(to) = step.to.filter(|_| step.has_free_value) {
                unknowns.push(if is_force { Unknown::force(to) } else { Unknown::rate(to, second) });
            }
            if step.has_unknown_duration() {
                unknowns.push(Unknown::duration(step.over, second));
            }
        }
        unknowns
    }

    /// These forces, with these `values` for their [unknowns](Self::unknowns).
    pub(super) fn with_values(&self, values: &[f64]) -> Self {
        let mut forces = self.clone();
        let mut values = values.iter().copied();
        for step in forces.steps_mut() {
            if step.has_free_value {
                step.to = values.next();
            }
            if step.has_unknown_duration() {
                step.over = values.next().unwrap_or(step.over);
            }
        }
        forces
    }

    /// Refuses free numbers that there is no `aim` to solve for, and an aim that there is nothing to solve with.
    pub(super) fn check_freedom(&self, aim: Option<&Aim>) -> Result<(), Error> {
        at_most(MAX_UNKNOWNS, "free numbers in one piece", self.unknowns().len())?;
        let has_free_duration = self.steps().any(|(step, _)| step.has_free_duration);
        let has_free_value = self.steps().any(|(step, _)| step.has_free_value);
        match (aim, has_free_duration || has_free_value) {
            (None, true) => Err(Error::invalid("a number is left free, so the piece needs an `aim` to solve it for")),
            (Some(_), false) => {
                let cause = "nothing can be changed to meet this: leave a step's `over` or `to` \"free\"";
                Err(Error::invalid(cause).within("aim"))
            }
            _ => Ok(()),
        }
    }

    /// The shot that solves the free numbers for an `aim`.
    pub(super) fn shot(&self, aim: Aim) -> Shot<'_> {
        Shot {
            unknowns: self.unknowns(),
            forces: Rc::new(|values| self.with_values(values)),
            aim,
            must_invert: false,
            stages: Vec::new(),
        }
    }
}

impl Shot<'_> {
    /// Finds the line that goes on from an `earlier` one, or the nearest to the aim that there is. `known` has the values
    /// that were found for nearly the same speeds.
    pub fn solve(&self, tracer: &Tracer, earlier: &Trace, known: Option<&[f64]>) -> Result<Solution, Error> {
        let mut values = self.guesses();
        if !self.unknowns.is_empty() {
            let draft = Tracer { stride: Stride::DRAFT, ..*tracer };
            let known = known.filter(|known| known.len() == values.len()).map(<[f64]>::to_vec);
            let staged = std::iter::once_with(|| self.staged(&draft, earlier)).flatten();
            let others = OTHER_STARTS.map(|factors| self.start(factors));
            let starts = known.into_iter().chain(staged).chain([self.guesses()]).chain(others);
            if let Some(fit) = self.best_fit(&draft, earlier, starts) {
                let needs_refining = tracer.stride != draft.stride && fit.is_within(1.0);
                let refined = needs_refining.then(|| self.fit(tracer, earlier, fit.values.clone())).flatten();
                values = refined.unwrap_or(fit).values;
            }
        }
        at_most(MAX_STEPS, "steps in aiming a track's pieces", tracer.steps.get())?;
        let trace = self.trace(tracer, earlier, &values)?;
        let misses = self.gaps(&trace).filter(|gap| !gap.is_closed()).collect();
        Ok(Solution { values, trace, misses })
    }

    /// The line that these `values` give, on from an `earlier` one.
    fn trace(&self, tracer: &Tracer, earlier: &Trace, values: &[f64]) -> Result<Trace, Error> {
        let trace = tracer.trace(&(self.forces)(values), earlier)?;
        if self.must_invert && !trace.progress.has_inverted {
            return Err(Error::invalid("the train does not get over the top"));
        }
        Ok(trace)
    }

    fn guesses(&self) -> Vec<f64> {
        self.unknowns.iter().map(|unknown| unknown.guess).collect()
    }

    /// The values that come of solving each of the stages in turn, if there are any and they can be traced.
    fn staged(&self, tracer: &Tracer, earlier: &Trace) -> Option<Vec<f64>> {
        let mut values = Vec::new();
        let mut line = None;
        for stage in &self.stages {
            let solution = stage.solve(tracer, line.as_ref().unwrap_or(earlier), None).ok()?;
            values.extend(solution.values);
            line = Some(solution.trace);
        }
        line.map(|_| values)
    }

    /// The first guesses, with the durations and the other values multiplied by two `factors`.
    fn start(&self, factors: [f64; 2]) -> Vec<f64> {
        let start = |unknown: &Unknown| {
            let is_duration = unknown.least == 0.0;
            let factor = factors[usize::from(!is_duration)];
            // No factor would move a guess of nothing.
            let guess = if unknown.guess == 0.0 && factor != 1.0 { unknown.scale } else { unknown.guess };
            (guess * factor).clamp(unknown.least, unknown.most)
        };
        self.unknowns.iter().map(start).collect()
    }

    /// The fit from the first of the `starts` that meets the aim, or else the nearest.
    fn best_fit(&self, tracer: &Tracer, earlier: &Trace, starts: impl Iterator<Item = Vec<f64>>) -> Option<Fit> {
        let mut best: Option<Fit> = None;
        for fit in starts.filter_map(|start| self.fit(tracer, earlier, start)) {
            if fit.is_within(1.0) {
                return Some(fit);
            }
            best = best.filter(|best| best.cost() <= fit.cost()).or(Some(fit));
        }
        best
    }

    fn fit(&self, tracer: &Tracer, earlier: &Trace, start: Vec<f64>) -> Option<Fit> {
        let precision = if self.aim.position.is_some() { CLOSING_PRECISION } else { PRECISION };
        least_squares(&self.unknowns, start, precision, |values| {
            if tracer.steps.get() > MAX_STEPS {
                return None;
            }
            let trace = self.trace(tracer, earlier, values).ok().filter(|trace| trace.miss.is_none())?;
            Some(self.gaps(&trace).map(|gap| gap.share()).collect())
        })
    }

    /// How far a `trace` is from each thing that is aimed for.
    fn gaps<'a>(&self, trace: &'a Trace) -> impl Iterator<Item = Gap> + use<'a> {
        trace.gaps.iter().copied().chain(self.aim.gaps(&trace.progress))
    }
}

/// The words for how near a piece came to its aim, given the parts that it `misses`.
pub(super) fn nearest(misses: &[Gap]) -> String {
    format!("the nearest that it comes has {}", misses.iter().map(Gap::to_string).collect::<Vec<_>>().join("; "))
}
