//! Notes that sessions are given at their start.

mod likeness;
mod secrets;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use itertools::Itertools;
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
    /// Empty if it was given none.
    pub title: String,
    pub text: String,
    pub updated: Millis,
    /// While there is one, it awaits review and no session gets it.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Doubt {
    Contradicts,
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

/// The memories that notes are compared with. Each is split into words once, and only if one is.
pub struct Known<'a>(Vec<(&'a Memory, OnceCell<Wording>)>);

impl<'a> Known<'a> {
    pub fn new(memories: &'a [Memory]) -> Self {
        Self(memories.iter().map(|memory| (memory, OnceCell::new())).collect())
    }
}

/// The same for every clone of a repository, and not for another of the same name: its
/// `origin`'s address, or else its path.
pub fn topic_of(project: &str, origin: Option<String>, home: Option<PathBuf>) -> String {
    if let Some(address) = origin {
        // Without what differs between ways to reach it: a scheme, a user and password, and a port.
        let place = address.rsplit("://").next().and_then(|rest| rest.rsplit('@').next()).unwrap_or_default();
        let parts = place.trim().trim_end_matches('/').trim_end_matches(".git").split(['/', ':']).enumerate();
        return parts
            .filter(|(place, part)| *place != 1 || part.parse::<u16>().is_err())
            .map(|(_, part)| part)
            .join("/");
    }
    let below_home = home.and_then(|home| Some(Path::new("~").join(Path::new(project).strip_prefix(home).ok()?)));
    below_home.map_or(project.into(), |path| path.to_string_lossy().into())
}

impl Memory {
    pub fn new(id: MemoryId, topic: Option<String>, title: &str, text: &str, now: Millis) -> Result<Self> {
        check_length("title", title, TITLE_CHARS_MAX)?;
        check_length("text", text, TEXT_CHARS_MAX)?;
        Ok(Self { id, topic, title: on_one_line(title), text: text.trim().into(), updated: now, doubt: None })
    }

    pub fn label(&self) -> String {
        if self.title.is_empty() { headline(&self.text) } else { self.title.clone() }
    }

    pub fn in_full(&self) -> String {
        if self.title.is_empty() { self.text.clone() } else { format!("{}: {}", self.title, self.text) }
    }

    /// Why it can't be stored, whatever else is known.
    pub fn check(&self) -> Result<()> {
        match &*self.text {
            "" => Err(phrase!("note-empty")),
            _ if secrets::holds_one(&self.in_full()) => Err(phrase!("note-secret")),
            _ => Ok(()),
        }
    }

    /// The item that stands for it while it awaits review.
    pub fn item(id: MemoryId) -> ItemId {
        ItemId::derive(&[id.as_ref()])
    }

    pub fn concerns(&self, topic: Option<&str>) -> bool {
        self.topic.is_none() || self.topic.as_deref() == topic
    }

    /// With each that a session would get beside it.
    fn likenesses<'a>(&self, known: &Known<'a>) -> impl Iterator<Item = (Likeness, &'a Self)> {
        let (wording, title) = (Wording::of(&self.text), self.title.to_lowercase());
        let meets =
            |other: &Self| other.id != self.id && (self.topic.is_none() || other.concerns(self.topic.as_deref()));
        known.0.iter().filter(move |(other, _)| meets(other)).map(move |&(other, ref words)| {
            let likeness = match wording.compared_with(words.get_or_init(|| Wording::of(&other.text))) {
                Likeness::Known if other.concerns(self.topic.as_deref()) => Likeness::Known,
                _ if other.doubt.is_some() => Likeness::Unrelated,
                Likeness::Unrelated if !title.is_empty() && other.title.to_lowercase() == title => Likeness::Differs,
                Likeness::Known | Likeness::Adds if other.topic != self.topic => Likeness::Unrelated,
                likeness => likeness,
            };
            (likeness, other)
        })
    }

    /// Those in force that it seems to contradict.
    pub fn rivals<'a>(&self, known: &Known<'a>) -> Vec<&'a Self> {
        self.likenesses(known).filter(|(likeness, _)| *likeness == Likeness::Differs).map(|(_, other)| other).collect()
    }

    /// What becomes of a new note.
    pub fn judged(self, known: &[Self]) -> Verdict {
        if let Err(why) = self.check() {
            return Verdict::Rejected(why);
        }
        match self.likenesses(&Known::new(known)).max_by_key(|(likeness, _)| *likeness) {
            Some((Likeness::Known, other)) if other.doubt.is_some() => Verdict::Rejected(phrase!("note-in-review")),
            Some((Likeness::Known, other)) => Verdict::Rejected(phrase!("note-known", title = other.label())),
            _ if self.doubt.is_some() => Verdict::Review(self),
            Some((Likeness::Differs, _)) => Verdict::Review(Self { doubt: Some(Doubt::Contradicts), ..self }),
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
    let line = |memory: &Memory| format!("- {}\n", memory.in_full().replace('\n', "\n  "));
    let notes: String = memories.iter().map(line).collect();
    format!("{instructions}\n\n## Notes that the user keeps\n\nWhere two disagree, the upper holds.\n\n{notes}")
        .trim_start()
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clones_share_a_topic_and_namesakes_do_not() {
        for (project, origin, topic) in [
            ("/home/me/a/api", None, "~/a/api"),
            ("/srv/api", None, "/srv/api"),
            ("/srv/api", Some("git@example.com:shop/api.git\n"), "example.com/shop/api"),
            ("/home/me/other", Some("https://example.com/shop/api/"), "example.com/shop/api"),
            ("/srv/api", Some("ssh://git@example.com:2222/a/shop/api"), "example.com/a/shop/api"),
            ("/srv/api", Some("https://me:secret@example.com/api"), "example.com/api"),
        ] {
            assert_eq!(topic_of(project, origin.map(String::from), Some("/home/me".into())), topic);
        }
    }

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
            ("Run the tests first, and then clippy.", "Run the tests first.", "rejected"),
            ("Run tests before pushing to main.", "Run tests before pushing.", "review"),
            ("Write it in C#", "Write it in C++", "review"),
            ("Use Redis for caching.", "Use Redis for caching is deprecated.", "review"),
            ("周五下午发布新版本", "周五下午暂停发布新版本", "review"),
            ("Run the tests before committing.", "Run tests before you commit.", "merged"),
            (
                "Run the tests before committing.",
                "Run the tests before committing. They take a minute or two.",
                "merged",
            ),
            ("Run the tests before committing.", "Don’t run the tests before committing.", "review"),
            ("Never push to main.", "Push to main.", "review"),
            ("Use npm to install packages.", "Use pnpm to install packages.", "review"),
            ("Prefer tabs to spaces in Go files.", "Prefer spaces to tabs in Go files.", "review"),
            ("The API listens on port 8080.", "The API listens on port 9090.", "review"),
            ("We deploy Python 3.", "We deploy Python 3.12.", "review"),
            ("Push to main.", "Push to main only on Fridays.", "review"),
            ("Use npm to install packages.", "The staging database is reset nightly.", "saved"),
            ("提交前先运行测试", "提交前先运行测试。", "rejected"),
            ("提交前先运行测试", "提交前先运行测试，大约需要两分钟", "merged"),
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
