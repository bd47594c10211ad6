//! Printing. Everything goes through [`inert`], because much of it was written by a model.

use std::borrow::Cow;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use comfy_table::{Table, presets};
use serde::Serialize;
use textwrap::WordSplitter;
use unicode_width::UnicodeWidthChar;

use super::Result;
use crate::home::now;
use crate::locale::{Language, Phrase};
use crate::model::reply::Failure;
use crate::model::{Millis, Word};
use crate::phrase;

pub const PLAIN: Style = Style::new();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();
pub const ATTENTION: Style = AnsiColor::Yellow.on_default().bold();
pub const TROUBLE: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy)]
pub struct Output {
    pub language: Language,
    pub json: bool,
}

impl Output {
    /// Prints `value` under `--json`, and otherwise lets `for_people` print.
    pub fn show<T: Serialize>(self, value: &T, for_people: impl FnOnce(&T) -> Result) -> Result {
        if self.json { Self::json_lines([value]) } else { for_people(value) }
    }

    /// [`Self::show`], for what takes one sentence.
    pub fn report<T: Serialize>(self, value: &T, sentence: impl FnOnce(&T) -> Phrase) -> Result {
        self.show(value, |value| self.say(&sentence(value)))
    }

    pub fn json_lines(values: impl IntoIterator<Item = impl Serialize>) -> Result {
        let mut lines = String::new();
        for value in values {
            // JSON leaves DEL, C1 controls and direction marks as they are.
            for letter in serde_json::to_string(&value).expect("replies are plain data").chars() {
                if is_active(letter) { lines += &format!("\\u{:04x}", letter as u32) } else { lines.push(letter) }
            }
            lines.push('\n');
        }
        Ok(std::io::stdout().write_all(lines.as_bytes())?)
    }

    pub fn say(self, phrase: &Phrase) -> Result {
        self.line(PLAIN, &self.language.say(phrase))
    }

    pub fn line(self, style: Style, text: &str) -> Result {
        self.write(&(styled(style, text) + "\n"))
    }

    /// For text that has been through [`styled`]. Colour is dropped unless this is a terminal.
    pub fn write(self, text: &str) -> Result {
        let mut stdout = anstream::stdout().lock();
        stdout.write_all(text.as_bytes())?;
        Ok(stdout.flush()?)
    }

    pub fn prompt(self, text: &str) {
        _ = write!(anstream::stderr(), "{}", styled(ATTENTION, text));
    }

    pub fn error(self, failure: &Failure) {
        _ = write!(anstream::stderr(), "{}", self.error_text(failure));
    }

    pub fn error_text(self, failure: &Failure) -> String {
        let mut text = styled(TROUBLE, &self.language.say(&phrase!("error-label"))) + &inert(&failure.message);
        if let Some(hint) = &failure.hint {
            text += &format!("\n{}{}", styled(BOLD, &self.language.say(&phrase!("hint-label"))), inert(hint));
        }
        text + "\n"
    }

    /// `columns` are attributes of the message `label`.
    pub fn table<const N: usize>(
        self,
        columns: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
        empty: &Phrase,
    ) -> Result {
        let rows: Vec<_> = rows.map(|row| row.map(|cell| cell.replace('\n', " "))).collect();
        if rows.is_empty() {
            return self.say(empty);
        }
        let lines = aligned([columns.map(|column| self.label(column))].into_iter().chain(rows));
        let (header, body) = lines.split_once('\n').unwrap_or_default();
        self.write(&format!("{}\n{body}\n", styled(DIM, header)))
    }

    /// Leaves out those that are empty.
    pub fn fields<const N: usize>(self, fields: [(&str, String); N]) -> Result {
        let filled = fields.into_iter().filter(|(_, value)| !value.is_empty());
        self.write(&(aligned(filled.map(|(name, value)| [self.label(name), value])) + "\n"))
    }

    pub fn label(self, name: &str) -> String {
        self.language.format(&phrase!("label"), Some(name)).unwrap_or_else(|| name.into())
    }

    /// In English, these read as they are typed.
    pub fn word(self, word: impl Word) -> String {
        self.language.format(&phrase!("word"), Some(word.word())).unwrap_or_else(|| word.word().into())
    }

    /// Marks what is only the last that was heard of a device.
    pub fn unless_offline(self, text: String, online: bool) -> String {
        if online { text } else { self.language.say(&phrase!("state-offline", state = text)) }
    }

    pub fn ago(self, then: Millis) -> String {
        self.language.say(&match now().saturating_sub(then) / 60_000 {
            0 => phrase!("just-now"),
            minutes @ ..60 => phrase!("minutes-ago", count = minutes),
            minutes @ ..2880 => phrase!("hours-ago", count = minutes / 60),
            minutes => phrase!("days-ago", count = minutes / 1440),
        })
    }
}

pub fn aligned<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows.map(|row| row.map(|cell| inert(&cell).into_owned())));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

/// The columns and rows of the terminal, if the output goes to one.
pub fn window() -> Option<(usize, usize)> {
    terminal_size::terminal_size_of(std::io::stdout()).map(|(width, height)| (width.0.into(), height.0.into()))
}

/// On a terminal, broken between words. The rows after the first begin with `indent`.
pub fn wrapped(line: &str, indent: &str) -> String {
    let Some((columns, _)) = window() else { return line.into() };
    let options = textwrap::Options::new(columns).subsequent_indent(indent).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(line, options)
}

/// Cut to one row of the terminal.
pub fn fitted(row: &str) -> String {
    // The editor indents what it shows below the line.
    let (room, mut width) = (window().map_or(usize::MAX, |(columns, _)| columns.saturating_sub(4)), 0);
    let fits = |letter: &char| {
        width += letter.width().unwrap_or_default();
        width <= room
    };
    let kept: String = row.chars().take_while(fits).collect();
    if kept.len() < row.len() { kept + "…" } else { kept }
}

pub fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", inert(text))
}

/// Whether a terminal would act on it, let it reorder what is shown, or hide it. The joiners, which some
/// scripts and emoji need, are left alone.
fn is_active(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(letter, '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

pub fn inert(text: &str) -> Cow<'_, str> {
    let must_escape = |letter| is_active(letter) && !matches!(letter, '\n' | '\t');
    if !text.contains(must_escape) {
        return text.into();
    }
    let escape = |letter: char| if must_escape(letter) { letter.escape_default().to_string() } else { letter.into() };
    text.replace("\r\n", "\n").chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_printed_can_drive_the_terminal() {
        assert_eq!(inert("r\u{200b}m\u{e0041}"), "r\\u{200b}m\\u{e0041}");
        assert_eq!(inert("a\u{1b}[2J\rb\u{9b}\u{202e}\r\n\t说"), "a\\u{1b}[2J\\rb\\u{9b}\\u{202e}\n\t说");
    }

    #[test]
    fn columns_line_up_in_chinese() {
        let rows = [["前端助手", "x"], ["api", "y"]].map(|row| row.map(String::from));
        assert_eq!(aligned(rows.into_iter()), "前端助手  x\napi       y");
    }
}
