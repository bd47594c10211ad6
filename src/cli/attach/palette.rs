//! The slash palette: what `/` shows below the line, and what Tab completes.

use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::path::Path;

use reedline::{Completer, CompletionResult, Hinter, History, Span, Suggestion};

use super::dialogs::{ATTACH, typed_path};
use super::screen::Screen;
use crate::cli::choices;
use crate::cli::output::{DIM, Output, PLAIN, aligned, fitted, inert, styled, window};
use crate::model::Word;
use crate::model::offer::Entry;
use crate::model::reply::{CommandView, Group};
use crate::model::slash::{self, Slash};
use crate::phrase;

/// Of each group, so that all three show on a small screen.
const ROWS_PER_GROUP_MAX: usize = 4;

/// For the line that is typed, the status and the end of the conversation.
const ROWS_KEPT_FREE: usize = 5;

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
            _ if command == ATTACH => paths(typed),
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
        let row = |row: &str| format!("\n{}", styled(if row.contains('✗') { DIM } else { PLAIN }, &fitted(row)));
        let room = window().map_or(usize::MAX, |(_, rows)| rows.saturating_sub(ROWS_KEPT_FREE));
        aligned(self.rows(typed).into_iter()).lines().take(room).map(row).collect()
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
            append_whitespace: !value.ends_with('/'),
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

/// The files and folders whose paths begin with what was typed.
fn paths(typed: &str) -> Vec<Entry> {
    let (folder, start) =
        typed.rsplit_once('/').map_or(("", typed), |(folder, start)| (&typed[..=folder.len()], start));
    let entries = Path::new(".").join(typed_path(folder)).read_dir().into_iter().flatten().flatten();
    let path = |entry: DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.starts_with(start))?;
        Some(format!("{folder}{name}{}", if entry.path().is_dir() { "/" } else { "" }))
    };
    entries.filter_map(path).collect::<BTreeSet<_>>().iter().map(|path| Entry::new(path, "")).collect()
}
