//! An edit as the hunks of a unified diff. Nothing that it would write is left out.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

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

/// For a call that hasn't run: shows what it would overwrite, if that is a text. It blocks.
pub fn against_the_file(call: &ToolUse, folder: &Path) -> Option<String> {
    let path = folder.join(&call.subject);
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= TEXT_BYTES_MAX as u64)?;
    let old = std::fs::read_to_string(path).ok()?;
    let new: String =
        call.diff.split('\n').filter_map(|line| line.strip_prefix('+')).flat_map(|line| [line, "\n"]).collect();
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&old, &new);
    Some(
        diff.unified_diff()
            .context_radius(CONTEXT_LINES)
            .missing_newline_hint(false)
            .to_string()
            .trim_end_matches('\n')
            .into(),
    )
}

pub fn replacing(old: &str, new: &str) -> String {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
    let line = |change: similar::Change<&str>| format!("{}{}", change.tag(), change.value().trim_end_matches('\n'));
    diff.iter_all_changes().map(line).collect::<Vec<_>>().join("\n")
}
