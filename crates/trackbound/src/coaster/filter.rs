//! A four-pole Butterworth low-pass filter, whose readings need not be evenly spaced in time.
//!
//! Each of its two stages is a damped spring that follows its input, integrated by the trapezium rule. With even steps,
//! that is the bilinear transform.

use std::f64::consts::PI;

/// The damping ratios of the two stages.
const DAMPING: [f64; 2] = [0.923_879_532_511_286_7, 0.382_683_432_365_089_8];
/// Readings that are further apart than this many periods of the cutoff hold nothing to filter out.
const LONGEST_STEP: f64 = 0.45;

/// The filter, for one length of step.
#[derive(Clone, Copy, Debug)]
pub(super) struct LowPass {
    /// Half the angle that the cutoff frequency turns through in a step, warped so that the cutoff stays where it is.
    half_step: f64,
}

impl LowPass {
    /// A filter at `cutoff` hertz for a step of `dt` seconds, or `None` if that would change nothing.
    pub fn new(cutoff: f64, dt: f64) -> Option<Self> {
        let periods = cutoff * dt;
        (periods > 0.0 && periods < LONGEST_STEP).then(|| Self { half_step: libm::tan(PI * periods) })
    }
}

/// The state of one two-pole stage of the filter.
#[derive(Clone, Copy, Debug)]
struct Stage {
    input: f64,
    output: f64,
    /// How fast the output changes, for each radian of the cutoff frequency.
    rate: f64,
}

/// One signal on its way through the filter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Filtered([Stage; 2]);

impl Filtered {
    /// A signal that has always had this `value`.
    pub fn steady(value: f64) -> Self {
        Self([Stage { input: value, output: value, rate: 0.0 }; 2])
    }

    /// Takes the next reading, and gives the filter's output. With no `filter`, that is the reading.
    pub fn advance(&mut self, filter: Option<LowPass>, mut value: f64) -> f64 {
        let Some(LowPass { half_step }) = filter else {
            *self = Self::steady(value);
            return value;
        };
        for (stage, damping) in self.0.iter_mut().zip(DAMPING) {
            let pull = half_step * (stage.input + value - 2.0 * stage.output);
            let both_rates = (2.0 * stage.rate + pull) / (1.0 + half_step * (2.0 * damping + half_step));
            *stage =
                Stage { input: value, output: stage.output + half_step * both_rates, rate: both_rates - stage.rate };
            value = stage.output;
        }
        value
    }
}
