//! A setting that is a curve.

use super::{Rule, Tunable, Value, no_parts, wrong_kind};
use crate::Error;
use crate::error::{Allowed, at_most};

const MAX_POINTS: usize = 256;
const Y_RANGE: Allowed = Allowed(0.0..=1e9, "");

/// Straight lines through (x, y) points, in order of x, and level beyond the ends. In a file: `[[0, 1], [30, 0.7]]`.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "lookup table", alias = "curve", alias = "piecewise linear")]
pub struct Graph(pub Vec<[f32; 2]>);

impl Graph {
    /// The graph's value at `x`, or `None` if it has no points.
    #[inline]
    pub fn at(&self, x: f32) -> Option<f32> {
        let next = self.0.partition_point(|point| point[0] < x);
        let from = self.0.get(next.saturating_sub(1))?;
        let to = self.0.get(next).or(self.0.last())?;
        Some(if to[0] > from[0] { from[1] + (to[1] - from[1]) * (x - from[0]) / (to[0] - from[0]) } else { to[1] })
    }
}

/// The setting's rule applies to each point's x.
impl Tunable for Graph {
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error> {
        no_parts(key)?;
        let Value::List(points) = value else { return Err(wrong_kind("pairs, as in [[0, 1], [30, 0.7]]", value)) };
        let read = |point: &Value| {
            let Value::List(pair) = point else { return Err(wrong_kind("two numbers", point)) };
            let [x, Value::Number(y)] = pair.as_slice() else { return Err(wrong_kind("two numbers", point)) };
            let mut read = [0.0, *y as f32];
            read[0].assign("", x, rule)?;
            Ok(read)
        };
        let point = |(index, point)| read(point).map_err(|error| error.at_index(index));
        self.0 = points.iter().enumerate().map(point).collect::<Result<_, _>>()?;
        Ok(())
    }

    fn verify(&self, rule: &Rule) -> Result<(), Error> {
        at_most(MAX_POINTS, "points", self.0.len())?;
        for (index, [x, y]) in self.0.iter().enumerate() {
            let in_point = |error: Error| error.at_index(index);
            x.verify(rule).map_err(in_point)?;
            Y_RANGE.admit((*y).into()).map_err(in_point)?;
            if index > 0 && *x <= self.0[index - 1][0] {
                return Err(in_point(Error::invalid("each point must be further along than the last")));
            }
        }
        Ok(())
    }

    fn value(&self, rule: &Rule) -> Option<Value> {
        let pair = |[x, y]: &[f32; 2]| Some(Value::List(vec![x.value(rule)?, Value::Number((*y).into())]));
        self.0.iter().map(pair).collect::<Option<_>>().map(Value::List)
    }
}
