//! Sines, arctangents and exponentials as short series, for numbers that may be lanes.
//!
//! They use only exactly rounded operations, so every processor and every width of lanes gives the same bits. Each is
//! within a millionth of the true value.

use super::Real;

/// The value at `x` of the polynomial that has these `factors`, from the constant term up.
#[inline(always)]
fn polynomial<R: Real, const COUNT: usize>(x: R, factors: [f32; COUNT]) -> R {
    let mut sum = R::splat(factors[COUNT - 1]);
    for index in (0..COUNT - 1).rev() {
        sum = sum * x + factors[index];
    }
    sum
}

/// The sine and the cosine of an `angle` that is within 1.4 radians of zero.
#[inline(always)]
pub(crate) fn sin_cos<R: Real>(angle: R) -> (R, R) {
    const SINE: [f32; 6] = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
    const COSINE: [f32; 6] = [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0];

    let square = angle * angle;
    (angle * polynomial(square, SINE), polynomial(square, COSINE))
}

/// The angle of the vector (`x`, `y`) from the X axis, where `x` is not negative. The zero vector has the angle 0.
#[inline(always)]
pub(crate) fn angle_ahead<R: Real>(y: R, x: R) -> R {
    const ARCTANGENT: [f32; 8] = [1.0, -1.0 / 3.0, 0.2, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0];

    // Adding its length to a vector's x halves its angle. After two halvings the series is short.
    let half_x = x + (x * x + y * y).sqrt();
    let quarter_x = half_x + (half_x * half_x + y * y).sqrt();
    let tangent = y / quarter_x.max_scalar(f32::MIN_POSITIVE);
    tangent * polynomial(tangent * tangent, ARCTANGENT) * 4.0
}

/// The angle of the vector (`x`, `y`) from the X axis, from −π to π.
#[cfg(any(test, feature = "fleet"))]
#[inline(always)]
pub(crate) fn atan2<R: Real>(y: R, x: R) -> R {
    let ahead = angle_ahead(y, x.abs());
    R::select(x.is_under(0.0), y.sign() * std::f32::consts::PI - ahead, ahead)
}

/// The share of an exponential decay that is gone after a `time`, which is counted in time constants.
#[inline(always)]
pub(crate) fn decayed_share<R: Real>(time: R) -> R {
    /// After this long, what is left is less than a rounding error.
    const LONGEST: f32 = 20.0;
    const GROWTH: [f32; 6] = [1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0];
    const HALVINGS: u8 = 3;

    // This is the exponential less one, which keeps the precision of a short time.
    let part = time.min(R::splat(LONGEST)) * (1.0 / f32::from(1_u8 << HALVINGS));
    let mut growth = part * polynomial(part, GROWTH);
    for _ in 0..HALVINGS {
        growth = growth * (growth + 2.0);
    }
    growth / (growth + 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: f32, expected: f64, at: f32) {
        assert!((f64::from(found) - expected).abs() < 1e-6, "{found}, and not {expected}, at {at}");
    }

    #[test]
    fn each_series_is_within_a_millionth_over_its_whole_range() {
        for share in (-2000_i16..=2000).map(|step| f32::from(step) / 2000.0) {
            let angle = 1.4 * share;
            assert_near(sin_cos(angle).0, libm::sin(angle.into()), angle);
            assert_near(sin_cos(angle).1, libm::cos(angle.into()), angle);
            let (y, x) = libm::sincosf(3.1 * share);
            assert_near(atan2(30.0 * y, 30.0 * x), libm::atan2(y.into(), x.into()), share);
            let time = 30.0 * share * share;
            assert_near(decayed_share(time), -libm::expm1(-f64::from(time)), time);
        }
        assert_eq!([atan2(0.0, 0.0), decayed_share(f32::INFINITY), decayed_share(1e-12)], [0.0, 1.0, 1e-12]);
    }
}
