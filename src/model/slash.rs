//! banz's own slash commands. Any other text that starts with `/` goes to the program.

use super::Word;
use super::agent::Mode;
use super::offer::Entry;
use super::request::{
    MemoryNote, Request, SessionClear, SessionCompact, SessionFile, SessionFork, SessionGoal, SessionSend, SessionSet,
    SessionShow, SessionUnqueue,
};
use super::session::{FilingEdit, GoalChange};
use super::text::listed;
use crate::locale::{Language, Result};
use crate::phrase;

words! {
    Slash {
        Model = "model",
        Effort = "effort",
        Mode = "mode",
        Config = "config",
        Goal = "goal",
        Steer = "steer",
        Unqueue = "unqueue",
        Compact = "compact",
        Clear = "clear",
        Fork = "fork",
        Rename = "rename",
        Note = "note",
    }
}

/// What can follow `/goal`, besides a goal.
pub const GOAL_WORDS: [&str; 5] = ["pause", "resume", "clear", "top-up", "--budget"];

impl Slash {
    pub fn entry(self, language: Language) -> Entry {
        Entry::new(self.word(), &language.format(&phrase!("slash"), Some(self.word())).unwrap_or_default())
    }

    fn named(name: &str) -> Option<Self> {
        match name {
            "settings" => Some(Self::Config),
            "name" => Some(Self::Rename),
            "new" | "reset" => Some(Self::Clear),
            name => Self::from_word(name),
        }
    }

    /// Whether a program's command of this name is out of reach, since banz has its own.
    pub fn covers(name: &str) -> bool {
        Self::named(name).is_some()
    }
}

/// The name, without its `/`, and the arguments.
pub fn split(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('/').map(first_word)
}

pub fn for_program(text: &str) -> Option<(&str, &str)> {
    split(text).filter(|(name, _)| !Slash::covers(name))
}

/// The settings that `text` asks to pick, if it names no value for them.
pub fn pickers(text: &str) -> Option<Vec<Slash>> {
    match Slash::named(split(text).filter(|(_, rest)| rest.is_empty())?.0)? {
        Slash::Config => Some(vec![Slash::Model, Slash::Effort, Slash::Mode]),
        setting @ (Slash::Model | Slash::Effort | Slash::Mode) => Some(vec![setting]),
        _ => None,
    }
}

/// The request that the message stands for, if it is one of banz's commands.
pub fn parse(send: &SessionSend) -> Result<Option<Request>> {
    let Some((name, rest)) = split(&send.text) else { return Ok(None) };
    let Some(slash) = Slash::named(name) else { return Ok(None) };
    let (session, confirmed) = (send.session.clone(), send.confirmed);
    let argument =
        || Some(rest).filter(|rest| !rest.is_empty()).ok_or_else(|| phrase!("slash-needs-value", name = name));
    let set = SessionSet { session: session.clone(), model: None, effort: None, mode: None, confirmed };
    Ok(Some(match slash {
        // With words after it, it is far likelier to be a sentence than a wish to forget.
        Slash::Clear | Slash::Fork | Slash::Unqueue if !rest.is_empty() => return Ok(None),
        Slash::Steer => SessionSend { text: argument()?.into(), steer: true, ..send.clone() }.into(),
        _ if !send.attachments.is_empty() => return Err(phrase!("slash-takes-no-files", name = name)),
        Slash::Model | Slash::Effort | Slash::Mode => with_setting(set, (name, argument()?))?.into(),
        Slash::Config => {
            let mut settings = argument()?.split_whitespace().map(|pair| pair.split_once('=').unwrap_or(("", "")));
            settings.try_fold(set, with_setting)?.into()
        }
        Slash::Goal if matches!(rest, "" | "status") => SessionShow { session }.into(),
        Slash::Goal => SessionGoal { session, change: goal_change(argument()?)?, confirmed }.into(),
        Slash::Compact => SessionCompact { session, focus: rest.into(), confirmed }.into(),
        Slash::Clear => SessionClear { session, confirmed }.into(),
        Slash::Unqueue => SessionUnqueue { session }.into(),
        Slash::Fork => SessionFork { session }.into(),
        Slash::Note => {
            let (title, text) = titled(argument()?);
            MemoryNote { title: title.into(), text: text.into(), session: Some(session) }.into()
        }
        Slash::Rename => {
            SessionFile { session, edit: FilingEdit { title: Some(argument()?.into()), ..FilingEdit::default() } }
                .into()
        }
    }))
}

/// The title is what comes before the first line break, or before a colon that ends a phrase.
fn titled(text: &str) -> (&str, &str) {
    ["\n", ": ", "："]
        .iter()
        .filter_map(|mark| text.split_once(mark))
        .min_by_key(|(title, _)| title.len())
        .unwrap_or(("", text))
}

fn with_setting(mut set: SessionSet, (setting, value): (&str, &str)) -> Result<SessionSet> {
    match Slash::from_word(setting) {
        Some(Slash::Model) => set.model = Some(value.into()),
        Some(Slash::Effort) => set.effort = Some(value.into()),
        Some(Slash::Mode) => {
            let unknown = || phrase!("unknown-mode", mode = value, choices = listed(Mode::ALL));
            set.mode = Some(Mode::from_word(value).ok_or_else(unknown)?);
        }
        _ => return Err(phrase!("bad-setting")),
    }
    Ok(set)
}

fn goal_change(text: &str) -> Result<GoalChange> {
    let (first, rest) = first_word(text);
    Ok(match (&*first.to_lowercase(), rest) {
        ("pause", "") => GoalChange::Pause,
        ("resume", "") => GoalChange::Resume,
        ("clear", "") => GoalChange::Clear,
        ("stop" | "cancel" | "end" | "off" | "show" | "continue", "") => {
            return Err(phrase!("not-a-goal", word = first));
        }
        ("top", more)
            if let ("up", more) = first_word(more)
                && let Ok(more) = tokens(more) =>
        {
            GoalChange::TopUp(more)
        }
        ("top-up" | "topup", more) if !more.contains(' ') => GoalChange::TopUp(tokens(more)?),
        ("--budget", rest) => {
            let (budget, objective) = first_word(rest);
            GoalChange::Set { objective: objective.into(), budget: Some(tokens(budget)?) }
        }
        // Taken as part of the goal, it would leave the agent running with no limit.
        _ if text.contains("--budget") => return Err(phrase!("budget-comes-first")),
        _ => GoalChange::Set { objective: text.into(), budget: None },
    })
}

/// Such as `50000`, `50k` or `1.5M`.
fn tokens(text: &str) -> Result<u64> {
    let scaled = |(suffixes, scale): (&str, f64)| Some((text.strip_suffix(|last| suffixes.contains(last))?, scale));
    let (digits, scale) = [("kK", 1e3), ("mM", 1e6)].into_iter().find_map(scaled).unwrap_or((text, 1.0));
    let number =
        digits.parse().ok().filter(|number: &f64| number.is_finite()).map(|number| (number * scale).round() as u64);
    number.ok_or_else(|| phrase!("bad-budget", value = text))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim()))
}
