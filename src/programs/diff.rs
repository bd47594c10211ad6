//! An edit as the hunks of a unified diff. Nothing that it would write is left out.

use std::time::{Duration, Instant};

use itertools::Itertools;
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, DiffableStr, group_diff_ops};

use super::reach::Reach;
use crate::model::event::ToolUse;
use crate::model::text::TEXT_BYTES_MAX;

/// Past this, the diff is longer than it need be, and still right.
const PATIENCE: Duration = Duration::from_millis(20);

/// What follows is all that the file will hold, whatever it held.
const WHOLE_FILE: &str = "@@ whole file @@";
/// Lines that are shown around a change to a whole file.
const CONTEXT_LINES: usize = 3;

pub fn writing(content: &str) -> String {
    format!("{WHOLE_FILE}\n{}", replacing("", content)).trim_end_matches('\n').into()
}

pub fn is_whole_file(call: &ToolUse) -> bool {
    call.diff.starts_with(WHOLE_FILE)
}

/// For a call that hasn't run: shows what it would overwrite, if that is an ordinary text. Whatever the
/// answer, this goes into the log and to every device. It blocks.
pub fn against_the_file(call: &ToolUse, reach: &Reach) -> Option<String> {
    let path = reach.ordinary_file(&call.subject)?;
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= TEXT_BYTES_MAX as u64)?;
    let old = std::fs::read_to_string(path).ok()?;
    let new: String =
        call.diff.split('\n').filter_map(|line| line.strip_prefix('+')).flat_map(|line| [line, "\n"]).collect();
    let lines = Lines::of(&old, &new);
    let hunk = |steps: Vec<DiffOp>| format!("{}\n{}", UnifiedHunkHeader::new(&steps), lines.marked(&steps));
    Some(group_diff_ops(lines.steps(), CONTEXT_LINES).into_iter().map(hunk).join("\n"))
}

pub fn replacing(old: &str, new: &str) -> String {
    let lines = Lines::of(old, new);
    lines.marked(&lines.steps())
}

/// In place of `similar::TextDiff`, which brings all of that crate's algorithms into the binary.
struct Lines<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
}

impl<'a> Lines<'a> {
    fn of(old: &'a str, new: &'a str) -> Self {
        Self { old: old.tokenize_lines(), new: new.tokenize_lines() }
    }

    fn steps(&self) -> Vec<DiffOp> {
        let (Self { old, new }, deadline) = (self, Some(Instant::now() + PATIENCE));
        let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
        let Ok(()) = myers::diff_deadline(&mut steps, old, 0..old.len(), new, 0..new.len(), deadline);
        steps.into_inner().into_inner().into_ops()
    }

    fn marked(&self, steps: &[DiffOp]) -> String {
        let changes = steps.iter().flat_map(|step| step.iter_changes(&self.old, &self.new));
        changes.map(|change| format!("{}{}", change.tag(), change.value().trim_end_matches('\n'))).join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::json::tool_use;

    fn reach_in(folder: &std::path::Path) -> Reach {
        Reach::new(folder, &folder.join("node"), None)
    }

    #[test]
    fn what_may_hold_a_secret_is_not_read_to_be_shown() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("project");
        std::fs::create_dir_all(folder.join("node")).unwrap();
        std::os::unix::fs::symlink(".env", folder.join("link")).unwrap();
        for path in [".env", "link", "../outside", "node/token"] {
            std::fs::write(folder.join(path), "SECRET\n").unwrap();
            let write = tool_use("Write", serde_json::json!({"file_path": path, "content": "new"}));
            assert_eq!(against_the_file(&write, &reach_in(&folder)), None, "{path}");
        }
    }

    #[test]
    fn a_whole_file_is_shown_as_the_hunks_that_it_changes() {
        let (folder, old) = (tempfile::tempdir().unwrap(), (1..=20).map(|line| format!("{line}\n")).join(""));
        std::fs::write(folder.path().join("a"), &old).unwrap();
        let write =
            serde_json::json!({"file_path": "a", "content": old.replace("\n2\n", "\ntwo\n").replace("20\n", "")});
        assert_eq!(
            against_the_file(&tool_use("Write", write), &reach_in(folder.path())).unwrap(),
            "@@ -1,5 +1,5 @@\n 1\n-2\n+two\n 3\n 4\n 5\n@@ -17,4 +17,3 @@\n 17\n 18\n 19\n-20"
        );
    }
}
