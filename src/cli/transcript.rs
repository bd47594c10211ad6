//! Prints a conversation as it arrives.

use std::io::IsTerminal;

use anstyle::Style;

use super::Result;
use super::markdown::{Markdown, diff_line};
use super::output::{ATTENTION, BOLD, DIM, Output, PLAIN, TROUBLE, styled, wrapped};
use crate::model::id::short;
use crate::model::line::{Author, Line, LineKind, Update};
use crate::phrase;

/// A tool's output beyond this is only in `--json`.
const RESULT_LINES_SHOWN: usize = 12;
/// So is its diff, unless it waits to be allowed.
const DIFF_LINES_SHOWN: usize = 60;
/// An unfinished line is redrawn with the prompt, so it has to fit on the screen.
const PREVIEW_BYTES_MAX: usize = 800;

pub struct Transcript {
    out: Output,
    /// For a terminal. Anything else gets a reply as it was written.
    markdown: Option<Markdown>,
    /// What has come of each in pieces. A program can stream both before it finishes either.
    reply: String,
    thought: String,
    /// The line that is being written, and whether it is a part of a reply or of a thought.
    unfinished: (LineKind, String),
    /// That of the line before. A call and its approval come one after the other, with the same.
    diff: String,
    online: bool,
}

impl Transcript {
    pub fn new(out: Output) -> Self {
        let markdown = std::io::stdout().is_terminal().then(Markdown::default);
        let (reply, thought, diff) = Default::default();
        Self { out, markdown, reply, thought, unfinished: (LineKind::Assistant, String::new()), diff, online: true }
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

    /// For a terminal, only whole lines. [`Self::preview`] has the rest.
    pub fn render_all(&mut self, updates: &[Update]) -> String {
        updates.iter().map(|update| self.render(update)).collect()
    }

    pub fn preview(&self) -> String {
        let (kind, text) = &self.unfinished;
        match (&self.markdown, text.len().saturating_sub(PREVIEW_BYTES_MAX)) {
            _ if text.is_empty() => String::new(),
            (Some(markdown), 0) if *kind == LineKind::Assistant => markdown.preview(text),
            (_, 0) => styled(style_of(*kind), text),
            (_, cut) => styled(style_of(*kind), &format!("…{}", &text[text.ceil_char_boundary(cut)..])),
        }
    }

    fn render(&mut self, update: &Update) -> String {
        let notice = match update {
            Update::Delta { kind, text } => {
                *self.streamed(*kind) += text;
                return self.write(*kind, text);
            }
            Update::Line(line) => return self.line(line),
            Update::Rewind { .. } => phrase!("rewound"),
            Update::Session(session) => match (std::mem::replace(&mut self.online, session.online), session.online) {
                (true, false) => phrase!("host-went-offline", device = session.device),
                (false, true) => phrase!("host-is-back", device = session.device),
                _ => return String::new(),
            },
        };
        self.end_text() + &styled(DIM, &marked("·", &self.out.language.say(&notice))) + "\n"
    }

    fn line(&mut self, line: &Line) -> String {
        let text = match line.kind {
            LineKind::Assistant | LineKind::Thinking => return self.complete(line),
            // It can come in the middle of a reply, which goes on.
            LineKind::User => return self.end_line() + &styled(BOLD, &self.message(line)) + "\n",
            LineKind::Approval if line.plan => {
                let heading = self.out.language.say(&phrase!("title-plan", text = ""));
                let heading = format!("? {} {}", line.item.map(short).unwrap_or_default(), heading.trim_end());
                let heading = self.end_text() + &styled(ATTENTION, &heading) + "\n";
                return heading + &self.write(LineKind::Assistant, &line.text) + &self.end_text();
            }
            LineKind::Tool => marked("●", &line.text),
            LineKind::Result => marked(" ", &self.shortened(&line.text, RESULT_LINES_SHOWN)),
            LineKind::Approval | LineKind::Question => marked(
                &format!("? {} {}:", self.out.word(line.kind), line.item.map(short).unwrap_or_default()),
                &line.text,
            ),
            LineKind::Notice => marked("·", &line.text),
            LineKind::Error => marked("!", &line.text),
        };
        // A stream that was cut off never gets its line.
        (self.reply, self.thought) = Default::default();
        let mut text = styled(style_of(line.kind), &text);
        // A command or its output has to stay as it is.
        if matches!(line.kind, LineKind::Notice | LineKind::Error | LineKind::Question) {
            text = text.lines().map(|row| wrapped(row, "  ")).collect::<Vec<_>>().join("\n");
        }
        self.end_text() + &text + "\n" + &self.diff(line)
    }

    fn message(&self, line: &Line) -> String {
        let author = line.from.filter(|&author| author != Author::Me).map(|author| self.out.word(author) + " ");
        let files = line.attachments.iter().map(|file| format!(" [{}]", file.name));
        marked(&(author.unwrap_or_default() + ">"), &line.text) + &files.collect::<String>()
    }

    fn diff(&mut self, line: &Line) -> String {
        if std::mem::take(&mut self.diff) == line.diff {
            return String::new();
        }
        self.diff = if line.kind == LineKind::Approval {
            line.diff.clone()
        } else {
            self.shortened(&line.diff, DIFF_LINES_SHOWN)
        };
        self.diff.lines().map(|line| format!("  {}\n", diff_line(line))).collect()
    }

    /// Adds what the pieces left out, or all of it if one was missed.
    fn complete(&mut self, line: &Line) -> String {
        let streamed = std::mem::take(self.streamed(line.kind));
        match line.text.strip_prefix(&streamed) {
            Some("") if self.unfinished.0 != line.kind => String::new(),
            Some(rest) => self.write(line.kind, rest) + &self.end_text(),
            None => self.end_text() + &self.write(line.kind, &line.text) + &self.end_text(),
        }
    }

    fn streamed(&mut self, kind: LineKind) -> &mut String {
        if kind == LineKind::Thinking { &mut self.thought } else { &mut self.reply }
    }

    fn write(&mut self, kind: LineKind, text: &str) -> String {
        let mut printed = if kind == self.unfinished.0 { String::new() } else { self.end_text() };
        self.unfinished.0 = kind;
        for piece in text.split_inclusive('\n') {
            let words = piece.trim_end_matches(['\r', '\n']);
            if kind == LineKind::Thinking && self.unfinished.1.is_empty() && !words.is_empty() {
                printed += &self.add("… ");
            }
            printed += &self.add(words);
            if piece.ends_with('\n') {
                printed += &self.break_line();
            }
        }
        printed
    }

    fn add(&mut self, words: &str) -> String {
        self.unfinished.1 += words;
        if self.markdown.is_some() { String::new() } else { styled(style_of(self.unfinished.0), words) }
    }

    fn break_line(&mut self) -> String {
        match (&mut self.markdown, self.unfinished.0, std::mem::take(&mut self.unfinished.1)) {
            (None, ..) => "\n".into(),
            (Some(markdown), LineKind::Assistant, line) => markdown.line(&line),
            (Some(_), kind, line) => wrapped(&styled(style_of(kind), &line), "  ") + "\n",
        }
    }

    fn end_line(&mut self) -> String {
        if self.unfinished.1.is_empty() { String::new() } else { self.break_line() }
    }

    fn end_text(&mut self) -> String {
        self.end_line() + &self.markdown.as_mut().map(Markdown::finish).unwrap_or_default()
    }

    fn shortened(&self, text: &str, lines_max: usize) -> String {
        let mut lines: Vec<_> = text.lines().take(lines_max).map(String::from).collect();
        if let hidden @ 1.. = text.lines().count() - lines.len() {
            lines.push(self.out.language.say(&phrase!("more-lines", count = hidden)));
        }
        lines.join("\n")
    }
}

/// So that an error doesn't begin in the middle of a reply.
impl Drop for Transcript {
    fn drop(&mut self) {
        _ = self.out.write(&self.end_text());
    }
}

fn style_of(kind: LineKind) -> Style {
    match kind {
        LineKind::User => BOLD,
        LineKind::Assistant | LineKind::Tool => PLAIN,
        LineKind::Thinking | LineKind::Result | LineKind::Notice => DIM,
        LineKind::Approval | LineKind::Question => ATTENTION,
        LineKind::Error => TROUBLE,
    }
}

fn marked(mark: &str, text: &str) -> String {
    format!("{mark} {}", text.replace('\n', "\n  "))
}
