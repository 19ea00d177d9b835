//! A stopwatch for the benchmarks, which take turns with a peer so that both meet the same machine.

use std::time::Instant;

pub fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9
}

/// The median, then the least and the greatest.
pub fn spread(values: impl Iterator<Item = f64>, digits: usize) -> String {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let [median, least, most] = [values.len() / 2, 0, values.len() - 1].map(|index| values[index]);
    format!("{median:7.digits$} ({least:.digits$} to {most:.digits$})")
}
