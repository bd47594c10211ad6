//! Prints a conversation as it arrives.

use super::Result;
use super::output::{ATTENTION, BOLD, DIM, Output, PLAIN, TROUBLE, styled};
use crate::model::id::short;
use crate::model::reply::{Author, Line, LineKind, Update};
use crate::phrase;

/// A tool's output beyond this is only in `--json`.
const RESULT_LINES_SHOWN: usize = 12;

pub struct Transcript {
    out: Output,
    /// The part of a reply that is already on the screen.
    streamed: String,
    online: bool,
}

impl Transcript {
    pub fn new(out: Output) -> Self {
        Self { out, streamed: String::new(), online: true }
    }

    pub fn print(&mut self, updates: &[Update]) -> Result {
        if self.out.json {
            return Output::json_lines(updates.iter().filter_map(|update| match update {
                Update::Line(line) => Some(line),
                _ => None,
            }));
        }
        self.out.write(&self.render_all(updates))
    }

    pub fn render_all(&mut self, updates: &[Update]) -> String {
        updates.iter().map(|update| self.render(update)).collect()
    }

    fn render(&mut self, update: &Update) -> String {
        let notice = match update {
            Update::Delta { text } => {
                self.streamed += text;
                return styled(PLAIN, text);
            }
            Update::Line(line) => return self.line(line),
            Update::Rewind { .. } => phrase!("rewound"),
            Update::Session(session) => match (std::mem::replace(&mut self.online, session.online), session.online) {
                (true, false) => phrase!("host-went-offline", device = session.device),
                (false, true) => phrase!("host-is-back", device = session.device),
                _ => return String::new(),
            },
        };
        self.end_stream() + &styled(DIM, &marked("·", &self.out.language.say(&notice))) + "\n"
    }

    fn line(&mut self, line: &Line) -> String {
        if line.kind == LineKind::Assistant
            && let Some(rest) = line.text.strip_prefix(&self.streamed)
        {
            self.streamed.clear();
            return styled(PLAIN, rest) + "\n";
        }
        let author = |author| format!("{} >", self.out.word(author));
        let (style, text) = match line.kind {
            LineKind::User if line.from == Some(Author::Me) => (BOLD, marked(">", &line.text)),
            LineKind::User => (BOLD, marked(&line.from.map(author).unwrap_or_default(), &line.text)),
            LineKind::Assistant => (PLAIN, line.text.clone()),
            LineKind::Thinking => (DIM, marked("…", &line.text)),
            LineKind::Tool => (PLAIN, marked("●", &line.text)),
            LineKind::Result => (DIM, marked(" ", &self.shortened(&line.text))),
            LineKind::Approval | LineKind::Question => {
                let mark = format!("? {} {}:", self.out.word(line.kind), line.item.map(short).unwrap_or_default());
                (ATTENTION, marked(&mark, &line.text))
            }
            LineKind::Notice => (DIM, marked("·", &line.text)),
            LineKind::Error => (TROUBLE, marked("!", &line.text)),
        };
        self.end_stream() + &styled(style, &text) + "\n"
    }

    fn shortened(&self, text: &str) -> String {
        let mut lines: Vec<_> = text.lines().take(RESULT_LINES_SHOWN).map(String::from).collect();
        if let hidden @ 1.. = text.lines().count() - lines.len() {
            lines.push(self.out.language.say(&phrase!("more-lines", count = hidden)));
        }
        lines.join("\n")
    }

    fn end_stream(&mut self) -> String {
        if std::mem::take(&mut self.streamed).is_empty() { String::new() } else { "\n".into() }
    }
}

/// So that an error doesn't begin in the middle of a reply.
impl Drop for Transcript {
    fn drop(&mut self) {
        _ = self.out.write(&self.end_stream());
    }
}

fn marked(mark: &str, text: &str) -> String {
    format!("{mark} {}", text.replace('\n', "\n  "))
}
