//! What Linux says of a node's process. A node is given as its status.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

const REST: Duration = Duration::from_secs(30);

/// How much each total grows in a second, once the nodes have had time to settle.
pub fn at_rest<const N: usize>(totals: impl Fn() -> [f64; N]) -> [f64; N] {
    let [before, after] = [(); 2].map(|()| {
        std::thread::sleep(REST);
        totals()
    });
    std::array::from_fn(|it| (after[it] - before[it]) / REST.as_secs_f64())
}

pub fn anonymous_mib(node: &Value) -> f64 {
    number(&file(node, "status"), "RssAnon:", 0) / 1024.0
}

pub fn core_percent_seconds(node: &Value) -> f64 {
    let threads = file(node, "task").read_dir().unwrap();
    threads.map(|thread| number(&thread.unwrap().path().join("schedstat"), "", 0)).sum::<f64>() / 1e7
}

/// In the namespace of a [`Lan`](crate::support::Lan).
pub fn bytes_sent(node: &Value) -> f64 {
    number(&file(node, "net/dev"), "cable:", 8)
}

pub fn bytes_written(node: &Value) -> f64 {
    number(&file(node, "io"), "write_bytes:", 0)
}

fn file(node: &Value, name: &str) -> PathBuf {
    format!("/proc/{}/{name}", node["pid"]).into()
}

fn number(path: &Path, after: &str, index: usize) -> f64 {
    let text = std::fs::read_to_string(path).unwrap();
    text.split_once(after).unwrap().1.split_whitespace().nth(index).unwrap().parse().unwrap()
}
