//! An edit as the hunks of a unified diff. Nothing that it would write is left out.

use std::time::Duration;

use similar::TextDiff;

/// Past this, the diff is longer than it need be, and still right.
const PATIENCE: Duration = Duration::from_millis(20);

pub fn replacing(old: &str, new: &str) -> String {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
    let line = |change: similar::Change<&str>| format!("{}{}", change.tag(), change.value().trim_end_matches('\n'));
    diff.iter_all_changes().map(line).collect::<Vec<_>>().join("\n")
}
