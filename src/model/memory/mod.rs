//! Notes that sessions are given at their start.

mod likeness;
mod secrets;

use std::path::Path;

use serde::{Deserialize, Serialize};

use self::likeness::{Likeness, Wording};
use super::Millis;
use super::id::{ItemId, MemoryId};
use super::text::{check_length, headline, on_one_line};
use crate::locale::{Phrase, Result};
use crate::phrase;

pub const MEMORIES_MAX: usize = 5_000;
const TITLE_CHARS_MAX: usize = 200;
const TEXT_CHARS_MAX: usize = 2_000;
/// Of titles and texts, for one session.
const GIVEN_BYTES_MAX: usize = 12 << 10;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Memory {
    pub id: MemoryId,
    /// The name of a project. `None` is the person's own memory, which concerns every session.
    pub topic: Option<String>,
    pub title: String,
    pub text: String,
    pub updated: Millis,
    /// While there is one, it awaits review and no session gets it.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Doubt {
    Contradicts(MemoryId),
    FromSecretary,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Saved(Memory),
    /// The known one, as it is to be from now on.
    Merged(Memory),
    Review(Memory),
    Rejected(Phrase),
}

/// By the folder's name alone, since paths differ between devices.
pub fn topic_of(project: &str) -> Option<String> {
    Some(Path::new(project).file_name().map_or(project.into(), |name| name.to_string_lossy().into()))
}

impl Memory {
    /// With no title, it gets its first line.
    pub fn new(id: MemoryId, topic: Option<String>, title: &str, text: &str, now: Millis) -> Result<Self> {
        check_length("title", title, TITLE_CHARS_MAX)?;
        check_length("text", text, TEXT_CHARS_MAX)?;
        let title = if title.trim().is_empty() { headline(text) } else { on_one_line(title) };
        Ok(Self { id, topic, title, text: text.trim().into(), updated: now, doubt: None })
    }

    /// Why it can't be stored, whatever else is known.
    pub fn check(&self) -> Result<()> {
        match &*self.text {
            "" => Err(phrase!("note-empty")),
            text if secrets::holds_one(&format!("{}: {text}", self.title)) => Err(phrase!("note-secret")),
            _ => Ok(()),
        }
    }

    /// The item that stands for it while it awaits review.
    pub fn item(&self) -> ItemId {
        ItemId::derive(&[self.id.as_ref()])
    }

    pub fn concerns(&self, topic: Option<&str>) -> bool {
        self.topic.is_none() || self.topic.as_deref() == topic
    }

    /// What becomes of a new note. Only an exact repeat or a plain addition is settled unasked.
    pub fn judged(self, known: &[Self]) -> Verdict {
        if let Err(why) = self.check() {
            return Verdict::Rejected(why);
        }
        let wording = Wording::of(&self.text);
        let compare = |other: &Self| match wording.compared_with(&Wording::of(&other.text)) {
            Likeness::Unrelated if other.title.to_lowercase() == self.title.to_lowercase() => Likeness::Differs,
            // It isn't in force, or applies more widely, and so isn't for this note to change.
            Likeness::Adds if other.doubt.is_some() || other.topic != self.topic => Likeness::Unrelated,
            Likeness::Differs if other.doubt.is_some() => Likeness::Unrelated,
            likeness => likeness,
        };
        let related = known.iter().filter(|other| other.concerns(self.topic.as_deref()));
        match related.map(|other| (compare(other), other)).max_by_key(|(likeness, _)| *likeness) {
            Some((Likeness::Known, other)) => Verdict::Rejected(phrase!("note-known", title = other.title)),
            Some((Likeness::Differs, other)) => {
                Verdict::Review(Self { doubt: Some(Doubt::Contradicts(other.id)), ..self })
            }
            _ if self.doubt.is_some() => Verdict::Review(self),
            Some((Likeness::Adds, other)) => {
                Verdict::Merged(Self { text: self.text, updated: self.updated, ..other.clone() })
            }
            Some((Likeness::Unrelated, _)) | None => Verdict::Saved(self),
        }
    }
}

/// Those that a session gets: its project's before the person's own, and the latest first.
pub fn given(mut all: Vec<Memory>, topic: Option<&str>) -> Vec<Memory> {
    all.retain(|memory| memory.doubt.is_none() && memory.concerns(topic));
    all.sort_by_key(|memory| (memory.topic.is_none(), std::cmp::Reverse(memory.updated)));
    let mut room = GIVEN_BYTES_MAX;
    all.retain(|memory| {
        room.checked_sub(memory.title.len() + memory.text.len()).inspect(|left| room = *left).is_some()
    });
    all
}

pub fn with_memories(instructions: String, memories: &[Memory]) -> String {
    if memories.is_empty() {
        return instructions;
    }
    let line = |memory: &Memory| format!("- {}: {}\n", memory.title, memory.text.replace('\n', "\n  "));
    let notes: String = memories.iter().map(line).collect();
    format!("{instructions}\n\n## Notes that the user keeps\n\n{notes}").trim_start().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn memory(topic: Option<&str>, title: &str, text: &str) -> Memory {
        Memory::new(MemoryId::derive(&[text.as_bytes()]), topic.map(Into::into), title, text, 0).unwrap()
    }

    fn outcome(old: &str, new: &str) -> &'static str {
        match memory(None, "new", new).judged(&[memory(None, "old", old)]) {
            Verdict::Saved(_) => "saved",
            Verdict::Merged(_) => "merged",
            Verdict::Review(_) => "review",
            Verdict::Rejected(_) => "rejected",
        }
    }

    #[test]
    fn a_note_is_weighed_against_what_is_known() {
        for (old, new, expected) in [
            ("Run the tests before committing.", "run the tests before committing", "rejected"),
            ("Run the unit tests before committing.", "Run the tests before committing.", "rejected"),
            ("Run the tests before committing.", "Run tests before you commit.", "merged"),
            ("Run the tests before committing.", "Run the tests and clippy before committing.", "merged"),
            ("Run the tests before committing.", "Don’t run the tests before committing.", "review"),
            ("Never push to main.", "Push to main.", "review"),
            ("Use npm to install packages.", "Use pnpm to install packages.", "review"),
            ("Prefer tabs to spaces in Go files.", "Prefer spaces to tabs in Go files.", "review"),
            ("The API listens on port 8080.", "The API listens on port 9090.", "review"),
            ("We deploy Python 3.", "We deploy Python 3.12.", "review"),
            ("Push to main.", "Push to main only on Fridays.", "review"),
            ("Use npm to install packages.", "The staging database is reset nightly.", "saved"),
            ("提交前先运行测试", "提交前先运行测试。", "rejected"),
            ("提交前先运行测试", "提交前先运行全部测试", "merged"),
            ("提交前先运行测试", "提交前不要运行测试", "review"),
            ("提交前先运行测试", "周五下午发布", "saved"),
            ("x", " \n", "rejected"),
        ] {
            assert_eq!(outcome(old, new), expected, "{new}");
        }
    }

    #[test]
    fn another_project_is_no_concern_and_the_secretary_changes_nothing_unreviewed() {
        let known = [memory(Some("web"), "Indent", "Indent with tabs")];
        let spaces = |topic| memory(Some(topic), "indent", "Four spaces").judged(&known);
        assert!(matches!((spaces("api"), spaces("web")), (Verdict::Saved(_), Verdict::Review(_))));
        let addition = Memory { doubt: Some(Doubt::FromSecretary), ..memory(Some("web"), "", "Indent Go with tabs") };
        assert_eq!(addition.clone().judged(&known), Verdict::Review(addition));
    }

    #[test]
    fn a_session_gets_its_projects_first_and_no_more_than_fits() {
        let long = |topic, letter: &str| memory(topic, "t", &letter.repeat(TEXT_CHARS_MAX));
        let all = [vec![long(None, "o"); 5], vec![long(Some("api"), "a"); 4], vec![long(Some("web"), "w")]].concat();
        let letters: String = given(all, Some("api")).iter().map(|memory| &memory.text[..1]).collect();
        assert_eq!(letters, "aaaaoo");
    }
}
