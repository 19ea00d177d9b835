//! Numbers and users' text, as a person should read them.

/// A user's `text`, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A `number` with its `noun`, such as "1 lap" or "2 laps".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A `speed` in m/s, in both of the usual units: "25.0 m/s (90 km/h)".
pub fn speed(speed: f64) -> String {
    format!("{speed:.1} m/s ({:.0} km/h)", speed * KMH_PER_MPS)
}

/// The km/h in one m/s.
pub const KMH_PER_MPS: f64 = 3.6;

/// A time in `seconds`, as on a stopwatch: "2:07.350".
pub fn stopwatch(seconds: f64) -> String {
    let thousandths = (seconds * 1000.0).round() as u64;
    format!("{}:{:02}.{:03}", thousandths / 60_000, thousandths / 1000 % 60, thousandths % 1000)
}

/// A time gap in `seconds`, with its sign: "+1.25 s".
pub fn signed_seconds(seconds: f64) -> String {
    format!("{:+.2} s", rounded(seconds, 2))
}

/// A `number` rounded to so many `decimals`. It is never a negative zero, which would be shown with its sign.
pub fn rounded(number: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (number * scale).round() / scale + 0.0
}

/// An `f32` as the `f64` with the same shortest digits, so that JSON shows 0.1 and not 0.10000000149.
pub(crate) fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

/// A simulation's `hash`, as the sixteen digits that every front end shows.
pub fn hash_digits(hash: u64) -> String {
    format!("{hash:016x}")
}
