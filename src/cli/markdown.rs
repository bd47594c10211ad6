//! Markdown for a terminal, a line at a time, so that a reply can be shown while it is written.

use anstyle::{AnsiColor, Style};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::output::{BOLD, DIM, PLAIN, styled, window, wrapped};

const BAR: &str = "│ ";
const CODE: Style = AnsiColor::Cyan.on_default();

#[derive(Default)]
pub struct Markdown {
    fence: Option<Fence>,
    /// A table waits for its last row, which may be its widest.
    table: Vec<String>,
}

struct Fence {
    mark: String,
    is_diff: bool,
}

impl Markdown {
    /// What can be printed now, as whole lines.
    pub fn line(&mut self, line: &str) -> String {
        let text = line.trim();
        if self.fence.is_none() && text.starts_with('|') {
            self.table.push(text.into());
            return String::new();
        }
        let mark = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
        let language = &text[mark.len()..];
        match &self.fence {
            Some(fence) if language.is_empty() && mark.starts_with(&fence.mark) => self.fence = None,
            None if mark.len() >= 3 && !language.contains('`') => {
                self.fence = Some(Fence { mark: mark.into(), is_diff: language == "diff" });
            }
            _ => return self.end_table() + &self.preview(line) + "\n",
        }
        self.end_table()
    }

    /// How a line would look, which may not be whole yet.
    pub fn preview(&self, line: &str) -> String {
        match &self.fence {
            Some(Fence { is_diff: true, .. }) => format!("  {}", diff_line(line)),
            Some(_) => format!("  {}", styled(CODE, line)),
            None => {
                let text = line.trim_start_matches([' ', '\t']);
                let (indent, spans) = (&line[..line.len() - text.len()], spans(text));
                // Its later rows line up behind a list's bullet, and repeat a quotation's bar.
                let marks = spans.iter().take_while(|(style, _)| *style == DIM).map(|(_, mark)| match &**mark {
                    BAR => styled(DIM, BAR),
                    mark => " ".repeat(mark.width()),
                });
                let painted: String = spans.iter().map(paint).collect();
                wrapped(&format!("{indent}{painted}"), &format!("{indent}{}", marks.collect::<String>()))
            }
        }
    }

    pub fn finish(&mut self) -> String {
        std::mem::take(self).end_table()
    }

    fn end_table(&mut self) -> String {
        let source = std::mem::take(&mut self.table);
        let is_rule = |row: &String| row.chars().all(|letter| "|-: ".contains(letter));
        if !source.get(1).is_some_and(is_rule) {
            return source.iter().map(|line| self.preview(line) + "\n").collect();
        }
        let cells = |row: &String| {
            let row = row.replace("\\|", "\0");
            let cells = row.strip_suffix('|').unwrap_or(&row).split('|').skip(1);
            cells.map(|cell| inline(&cell.trim().replace('\0', "|"))).collect::<Vec<_>>()
        };
        let rows: Vec<_> = [&source[0]].into_iter().chain(&source[2..]).map(cells).collect();
        let width = |cell: &Vec<Span>| cell.iter().map(|(_, text)| text.width()).sum::<usize>();
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or_default()];
        for row in &rows {
            widths.iter_mut().zip(row).for_each(|(widest, cell)| *widest = width(cell).max(*widest));
        }
        if window().is_some_and(|(columns, _)| widths.iter().map(|width| width + 2).sum::<usize>() > columns + 2) {
            return records(&rows);
        }
        let line = |row: &Vec<Vec<Span>>| {
            let pad = |(cell, widest): (&Vec<Span>, &usize)| {
                cell.iter().map(paint).collect::<String>() + &" ".repeat(widest - width(cell))
            };
            row.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
        };
        let rule = widths.iter().map(|&width| "─".repeat(width)).collect::<Vec<_>>().join("  ");
        [line(&rows[0]), styled(DIM, &rule) + "\n"].into_iter().chain(rows[1..].iter().map(line)).collect()
    }
}

/// A table that is too wide: each row as a paragraph, with each cell behind its heading.
fn records(rows: &[Vec<Vec<Span>>]) -> String {
    let field = |(place, cell): (usize, &Vec<Span>)| {
        let heading: String = rows[0].get(place).into_iter().flatten().map(|(_, text)| &**text).collect();
        wrapped(
            &format!("{} {}", styled(DIM, &format!("{heading}:")), cell.iter().map(paint).collect::<String>()),
            "  ",
        ) + "\n"
    };
    rows[1..].iter().map(|row| row.iter().enumerate().map(field).collect::<String>()).collect::<Vec<_>>().join("\n")
}

pub fn diff_line(line: &str) -> String {
    let style = match line.as_bytes() {
        [b'+', ..] => AnsiColor::Green.on_default(),
        [b'-', ..] => AnsiColor::Red.on_default(),
        _ => DIM,
    };
    styled(style, line)
}

type Span = (Style, String);

fn paint((style, text): &Span) -> String {
    styled(*style, text)
}

/// Parsed behind two spans that are then dropped, so that a cell's `-` or `1.` begins no list.
fn inline(text: &str) -> Vec<Span> {
    spans(&format!("`.`&#32;{text}")).into_iter().skip(2).collect()
}

fn spans(line: &str) -> Vec<Span> {
    let (mut spans, mut styles) = (Vec::new(), vec![PLAIN]);
    let (mut number, mut address) = (None, None);
    for event in Parser::new_ext(line, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS) {
        let style = styles.last().copied().unwrap_or_default();
        match event {
            Event::Start(tag) => {
                styles.push(match &tag {
                    Tag::Heading { .. } => BOLD.underline(),
                    Tag::Strong => style.bold(),
                    Tag::Emphasis => style.italic(),
                    Tag::Strikethrough => style.strikethrough(),
                    Tag::Link { .. } => style.underline(),
                    _ => style,
                });
                match tag {
                    Tag::List(first) => number = first,
                    Tag::Item => spans.push((DIM, number.map_or("• ".into(), |number| format!("{number}. ")))),
                    Tag::BlockQuote(_) => spans.push((DIM, BAR.into())),
                    Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => address = Some(dest_url),
                    _ => {}
                }
            }
            Event::End(tag) => {
                styles.pop();
                // Where a link leads is never hidden behind its words.
                let address = address.take_if(|_| matches!(tag, TagEnd::Link | TagEnd::Image));
                let unsaid = address.filter(|address| spans.last().is_none_or(|(_, text)| **text != **address));
                spans.extend(unsaid.map(|address| (DIM, format!(" ({address})"))));
            }
            Event::Code(text) => spans.push((CODE, text.to_string())),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => spans.push((style, text.to_string())),
            Event::TaskListMarker(done) => spans.push((DIM, if done { "[x] " } else { "[ ] " }.into())),
            Event::Rule => spans.push((DIM, "─".repeat(20))),
            _ => {}
        }
    }
    embolden(&mut spans);
    // Such as the definition of a link, which only another line would use.
    if spans.is_empty() { vec![(PLAIN, line.into())] } else { spans }
}

/// CommonMark leaves `**加粗：**后文` as it is, for want of a space behind it. Models write that.
fn embolden(spans: &mut [Span]) {
    let is_star = |span: &Span| *span == (PLAIN, "*".into());
    for at in 0..spans.len().saturating_sub(4) {
        if let [a, b, (style @ PLAIN, text), c, d] = &mut spans[at..at + 5]
            && [&*a, b, c, d].into_iter().all(is_star)
            && !text.is_ascii()
        {
            *style = BOLD;
            [a, b, c, d].into_iter().for_each(|(_, star)| star.clear());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(source: &str) -> String {
        let mut markdown = Markdown::default();
        source.lines().map(|line| markdown.line(line)).collect::<String>() + &markdown.finish()
    }

    #[test]
    fn marks_become_styles_and_no_words_are_lost() {
        for (source, shown) in [
            ("# Title\n**bold** `a*b` snake_case_name Vec<T>", "Title\nbold a*b snake_case_name Vec<T>\n"),
            ("- one\n    - [x] two\n7. seven\n> said", "• one\n    • [x] two\n7. seven\n│ said\n"),
            ("[docs](https://a.example) <https://b.example>", "docs (https://a.example) https://b.example\n"),
            ("````md\n```\n# kept\n````\n[a]: /b", "  ```\n  # kept\n[a]: /b\n"),
            ("| 名字 | n |\n|--|--:|\n| `a\\|b` | - |\nend", "名字  n\n────  ─\na|b   -\nend\n"),
            ("以及**加粗：**后文 2 ** 3 ** 4", "以及加粗：后文 2 ** 3 ** 4\n"),
            ("| no table", "| no table\n"),
        ] {
            assert_eq!(anstream::adapter::strip_str(&rendered(source)).to_string(), shown);
        }
        assert!(rendered("**bold**").contains(&styled(BOLD, "bold")));
    }

    #[test]
    fn an_entity_cannot_drive_the_terminal() {
        assert_eq!(rendered("&#27;[2J"), "\\u{1b}[2J\n");
    }
}
