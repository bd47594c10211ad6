//! What the benchmarks share.

use std::time::Instant;

/// In milliseconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let outcome = work();
    (began.elapsed().as_secs_f64() * 1e3, outcome)
}

pub fn median(times: Vec<f64>) -> f64 {
    percentile(times, 50)
}

pub fn percentile(mut times: Vec<f64>, percent: usize) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() * percent / 100]
}
