//! The slash palette: what `/` shows below the line, and what Tab completes.

use reedline::{Completer, CompletionResult, Hinter, History, Span, Suggestion};
use unicode_width::UnicodeWidthChar;

use super::screen::Screen;
use crate::cli::choices;
use crate::cli::output::{DIM, Output, PLAIN, aligned, inert, styled};
use crate::model::Word;
use crate::model::offer::Entry;
use crate::model::reply::{CommandView, Group};
use crate::model::slash::{self, Slash};
use crate::phrase;

/// Of each group, so that all three show on a small screen.
const ROWS_PER_GROUP_MAX: usize = 4;

#[derive(Clone)]
pub struct Menu {
    pub out: Output,
    pub screen: Screen,
}

impl Menu {
    /// Those whose names begin with what was typed, or failing that, hold it.
    fn commands(&self, typed: &str) -> Vec<CommandView> {
        let typed = typed.to_lowercase();
        let matching = |matches: fn(&str, &str) -> bool| {
            let mut commands = self.screen.palette().0.commands;
            commands.retain(|command| matches(&command.entry.name.to_lowercase(), &typed));
            commands
        };
        Some(matching(|name, typed| name.starts_with(typed)))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| matching(|name, typed| name.contains(typed)))
    }

    fn arguments(&self, command: &str, typed: &str) -> Vec<Entry> {
        let (palette, model) = self.screen.palette();
        let mut all = match Slash::from_word(command) {
            Some(Slash::Goal) => slash::GOAL_WORDS.map(|word| Entry::new(word, "")).into(),
            Some(it @ (Slash::Model | Slash::Effort | Slash::Mode)) => {
                choices::of(self.out, it, &palette, model.as_deref())
            }
            _ => Vec::new(),
        };
        all.retain(|entry| entry.name.starts_with(typed));
        all
    }

    fn rows(&self, typed: &str) -> Vec<[String; 3]> {
        let (commands, mut rows) = (self.commands(typed), Vec::new());
        for &group in Group::ALL {
            let members: Vec<_> = commands.iter().filter(|command| command.group == group).collect();
            for (place, command) in members.iter().enumerate().take(ROWS_PER_GROUP_MAX) {
                let heading = if place == 0 { self.out.word(group) } else { String::new() };
                rows.push([heading, format!("/{}", command.entry.name), note(command)]);
            }
            if let hidden @ 1.. = members.len().saturating_sub(ROWS_PER_GROUP_MAX) {
                rows.push([
                    String::new(),
                    String::new(),
                    self.out.language.say(&phrase!("more-lines", count = hidden)),
                ]);
            }
        }
        rows
    }
}

impl Hinter for Menu {
    fn handle(&mut self, line: &str, _: usize, _: &dyn History, _: bool, _: &str) -> String {
        self.screen.note_typing(line);
        let Some(typed) = line.strip_prefix('/').filter(|typed| !typed.contains(char::is_whitespace)) else {
            return String::new();
        };
        let columns = terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into());
        let row =
            |row: &str| format!("\n{}", styled(if row.contains('✗') { DIM } else { PLAIN }, &fitted(row, columns)));
        aligned(self.rows(typed).into_iter()).lines().map(row).collect()
    }

    fn complete_hint(&self) -> String {
        String::new()
    }

    fn next_hint_token(&self) -> String {
        String::new()
    }
}

impl Completer for Menu {
    fn complete(&mut self, line: &str, cursor: usize) -> CompletionResult {
        let suggest = |start: usize, value: &str, description: &str| Suggestion {
            value: inert(value).into(),
            description: Some(inert(description).into()),
            span: Span::new(start, cursor),
            append_whitespace: true,
            ..Suggestion::default()
        };
        let typed = line[..cursor].strip_prefix('/');
        CompletionResult::fresh(match typed.map(|typed| (typed, typed.split_once(' '))) {
            Some((_, Some((command, argument)))) => {
                let suggest = |entry: &Entry| suggest(cursor - argument.len(), &entry.name, &entry.description);
                self.arguments(command, argument).iter().map(suggest).collect()
            }
            Some((name, None)) => {
                let suggest = |command: &CommandView| suggest(0, &format!("/{}", command.entry.name), &note(command));
                self.commands(name).iter().map(suggest).collect()
            }
            None => Vec::new(),
        })
    }
}

fn note(command: &CommandView) -> String {
    command.unavailable.as_ref().map_or_else(|| command.entry.description.clone(), |why| format!("✗ {why}"))
}

/// A row that wrapped would push the others off the screen.
fn fitted(row: &str, columns: usize) -> String {
    let mut width = 0;
    let fits = |letter: &char| {
        width += letter.width().unwrap_or_default();
        width < columns
    };
    row.chars().take_while(fits).collect()
}
