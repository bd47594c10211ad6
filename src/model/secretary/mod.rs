//! The secretary: its settings, where it runs, and what it is to do next.

pub mod briefing;
pub mod chores;
mod claim;
pub mod ledger;
pub mod presence;
pub mod tools;
mod watch;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::claim::{Claim, Rank, Reign, TakeOver};
use self::presence::{Recap, Spell};
pub use self::watch::{Interest, Watch};
use super::agent::{Engine, INSTRUCTIONS_CHARS_MAX, Mode};
use super::handoff::DEFAULT_PROFILE;
use super::id::DeviceId;
use super::item::{Filed, Handing};
use super::request::SecretarySet;
use super::session::Session;
use super::text::{check_length, display_name};
use super::{Latest, Merge, Millis, merge_maps};
use crate::locale::{Language, Result};
use crate::phrase;

const ROTATE_AFTER_DEFAULT: Millis = 8 * 3_600_000;

words! {
    #[derive(Default)]
    Level {
        #[default]
        AskFirst = "ask-first",
        Autonomous = "autonomous",
        ActForMe = "act-for-me",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pause {
    #[default]
    None,
    /// By the person, until it is handed something other than these.
    Stopped(Vec<Handing>),
    /// Its turns kept failing. Nothing is routed to it until the person turns to it again.
    Failed,
}

/// A record holds the fields that changed, and the parts merge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Secretary {
    pub claim: Option<Claim>,
    pub reigns: BTreeMap<Reign, TakeOver>,
    pub enabled: Option<Latest<bool>>,
    pub pause: Option<Latest<Pause>>,
    pub level: Option<Latest<Level>>,
    pub mode: Option<Latest<Mode>>,
    pub handoff: Option<Latest<String>>,
    pub name: Option<Latest<String>>,
    /// Whether the chat messages that it sends carry its name.
    pub signs: Option<Latest<bool>>,
    pub instructions: Option<Latest<String>>,
    /// That of the interface in which it was last set up.
    pub language: Option<Latest<Language>>,
    /// For these two, 0 is never.
    pub rotate_after: Option<Latest<Millis>>,
    pub recap_after: Option<Latest<Millis>>,
    /// Kept for each device, because profiles are.
    pub engines: BTreeMap<DeviceId, Latest<Engine>>,
    pub presence: BTreeMap<DeviceId, Spell>,
    pub recap: Option<Recap>,
}

impl Merge for Secretary {
    fn merge(&mut self, other: Self) {
        macro_rules! greater {
            ($($field:ident),+ ; $($map:ident),+) => {
                let Self { $($field,)+ $($map,)+ } = other;
                $(self.$field = self.$field.take().max($field);)+
                $(merge_maps(&mut self.$map, $map);)+
            };
        }
        greater!(claim, enabled, pause, level, mode, handoff, name, signs, instructions, language, rotate_after, recap_after, recap; reigns, engines, presence);
    }
}

fn value<T: Clone>(setting: &Option<Latest<T>>) -> Option<T> {
    setting.as_ref().map(|latest| latest.value.clone())
}

fn set<T>(current: &Option<Latest<T>>, now: Millis, new: Option<T>) -> Option<Latest<T>> {
    new.map(|value| Latest::after(current.as_ref(), now, value))
}

impl Secretary {
    pub fn active_claim(&self) -> Option<Claim> {
        self.claim.filter(|_| value(&self.enabled) == Some(true))
    }

    pub fn is_held_by(&self, device: DeviceId) -> bool {
        self.active_claim().is_some_and(|claim| claim.holder == device)
    }

    pub fn require_claim(&self) -> Result<Claim> {
        self.active_claim().ok_or_else(|| phrase!("secretary-off"))
    }

    pub fn level(&self) -> Level {
        value(&self.level).unwrap_or_default()
    }

    pub fn mode(&self) -> Mode {
        value(&self.mode).unwrap_or(Mode::Plan)
    }

    /// What a contact writes never leads to a tool of the program's own.
    pub fn mode_in(&self, conversation: &Session) -> Mode {
        conversation.side.map_or(self.mode(), |_| Mode::Plan)
    }

    pub fn name(&self, language: Language) -> String {
        value(&self.name).unwrap_or_else(|| language.say(&phrase!("secretary-name")))
    }

    pub fn signs(&self) -> bool {
        value(&self.signs).unwrap_or(true)
    }

    pub fn instructions(&self) -> String {
        value(&self.instructions).unwrap_or_default()
    }

    pub fn language(&self) -> Language {
        value(&self.language).unwrap_or_default()
    }

    pub fn handoff(&self) -> &str {
        self.handoff.as_ref().map_or(DEFAULT_PROFILE, |name| &name.value)
    }

    pub fn rotate_after(&self) -> Millis {
        value(&self.rotate_after).unwrap_or(ROTATE_AFTER_DEFAULT)
    }

    pub fn recap_after(&self) -> Millis {
        value(&self.recap_after).unwrap_or_default()
    }

    pub fn pause(&self) -> Pause {
        value(&self.pause).unwrap_or_default()
    }

    /// `desk` is as in [`chores`].
    pub fn is_paused(&self, desk: &[Filed]) -> bool {
        match self.pause() {
            Pause::None => false,
            Pause::Stopped(held) => desk.iter().filter_map(Filed::handing).all(|handing| held.contains(&handing)),
            Pause::Failed => desk.iter().all(|filed| filed.handing().is_none()),
        }
    }

    /// Whether its next turn is to begin a new conversation.
    pub fn has_idled(&self, conversation: &Session, now: Millis) -> bool {
        let is_old = (1..=now.saturating_sub(conversation.updated)).contains(&self.rotate_after());
        is_old && conversation.events > 0 && !conversation.has_work()
    }

    /// On a device where it has never run: as on the holder. If that names a profile which the
    /// device lacks, the move is refused rather than sent to some other endpoint.
    pub fn engine_on(&self, device: DeviceId) -> Engine {
        let own = |device| self.engines.get(&device).map(|engine| engine.value.clone());
        own(device).or_else(|| own(self.claim?.holder)).unwrap_or_default()
    }

    /// The part of a record that sets the engine on `device`.
    pub fn engine_change(&self, device: DeviceId, now: Millis, engine: Engine) -> BTreeMap<DeviceId, Latest<Engine>> {
        [(device, Latest::after(self.engines.get(&device), now, engine))].into()
    }

    pub fn pausing(&self, now: Millis, pause: Pause) -> Self {
        Self { pause: set(&self.pause, now, Some(pause)), ..Self::default() }
    }

    /// Also ends any pause.
    pub fn switching(&self, now: Millis, on: bool) -> Self {
        Self { enabled: set(&self.enabled, now, Some(on)), ..self.pausing(now, Pause::None) }
    }

    /// All of an edit but its engine, which is a device's own.
    pub fn edited(&self, now: Millis, language: Language, edit: SecretarySet) -> Result<Self> {
        check_length("instructions", edit.instructions.as_deref().unwrap_or_default(), INSTRUCTIONS_CHARS_MAX)?;
        if let Some(mode) = edit.mode.filter(|mode| !matches!(mode, Mode::Plan | Mode::Ask)) {
            return Err(phrase!("not-a-secretary-mode", mode = mode));
        }
        let millis = |seconds: Option<u64>| seconds.map(|seconds| seconds.saturating_mul(1000));
        Ok(Self {
            language: set(&self.language, now, Some(language)),
            level: set(&self.level, now, edit.level),
            mode: set(&self.mode, now, edit.mode),
            handoff: set(&self.handoff, now, edit.handoff),
            name: set(&self.name, now, edit.name.as_deref().map(display_name).transpose()?),
            signs: set(&self.signs, now, edit.signs),
            instructions: set(&self.instructions, now, edit.instructions),
            rotate_after: set(&self.rotate_after, now, millis(edit.rotate_after_seconds)),
            recap_after: set(&self.recap_after, now, millis(edit.recap_after_seconds)),
            ..Self::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::id::SessionId;
    use crate::model::session::{Owner, State};

    #[test]
    fn a_later_edit_wins_from_a_device_whose_clock_is_behind() {
        let high = Latest::after(None, 5_000, Level::ActForMe);
        let low = Latest::after(Some(&high), 1_000, Level::AskFirst);
        let mut secretary = Secretary { level: Some(low), ..Secretary::default() };
        secretary.merge(Secretary { level: Some(high), ..Secretary::default() });
        assert_eq!(secretary.level(), Level::AskFirst);
    }

    #[test]
    fn a_conversation_is_left_after_eight_idle_hours_unless_that_is_turned_off() {
        let fresh = Session::new(SessionId::derive(&[]), DeviceId([1; 32]), Owner::Secretary, 0);
        let (used, hours) = (Session { events: 2, ..fresh.clone() }, 8 * 3_600_000);
        let (usual, never) =
            (Secretary::default(), Secretary { rotate_after: set(&None, 0, Some(0)), ..Secretary::default() });
        assert_eq!([hours - 1, hours].map(|now| usual.has_idled(&used, now)), [false, true]);
        assert!(!never.has_idled(&used, 100 * hours) && !usual.has_idled(&fresh, hours));
        assert!(!usual.has_idled(&Session { state: State::Working, ..used }, hours));
    }
}
