//! What a session's model, effort or mode can be set to.

use super::output::{BOLD, DIM, Output, aligned, fitted, styled};
use crate::model::agent::PROGRAM_DEFAULT;
use crate::model::offer::Entry;
use crate::model::reply::{Palette, SessionView};
use crate::model::slash::Slash;
use crate::phrase;

pub fn of(out: Output, setting: Slash, palette: &Palette, model: Option<&str>) -> Vec<Entry> {
    let default = |name: Option<&str>| {
        let description = out.language.say(&phrase!("program-default", name = name.unwrap_or_default()));
        Entry::new(PROGRAM_DEFAULT, &description)
    };
    let models = &palette.models;
    match setting {
        Slash::Model => {
            let known = models.known.iter().map(|model| model.entry.clone());
            [default(models.default_model.as_deref())].into_iter().chain(known).collect()
        }
        Slash::Effort => {
            let efforts = models.efforts(model.filter(|&model| model != PROGRAM_DEFAULT));
            [default(None)].into_iter().chain(efforts.into_iter().map(|effort| Entry::new(effort, ""))).collect()
        }
        _ => {
            let meaning = |mode: &str| out.language.format(&phrase!("mode-meaning"), Some(mode)).unwrap_or_default();
            palette.modes.iter().map(ToString::to_string).map(|mode| Entry::new(&mode, &meaning(&mode))).collect()
        }
    }
}

/// Numbered from 1, with the one in use marked.
pub fn listing(out: Output, setting: Slash, choices: &[Entry], session: &SessionView) -> String {
    let current = match setting {
        Slash::Model => session.model.clone(),
        Slash::Effort => session.effort.clone(),
        _ => Some(session.mode.to_string()),
    };
    let row = |(place, choice): (usize, &Entry)| {
        let mark = if choice.name == current.as_deref().unwrap_or(PROGRAM_DEFAULT) { "*" } else { " " };
        [format!("{mark} {}", place + 1), choice.name.clone(), choice.description.clone()]
    };
    let rows = aligned(choices.iter().enumerate().map(row));
    let line = |row: &str| if row.starts_with('*') { styled(BOLD, &fitted(row)) + "\n" } else { fitted(row) + "\n" };
    styled(DIM, &out.label(&setting.to_string())) + "\n" + &rows.lines().map(line).collect::<String>()
}
