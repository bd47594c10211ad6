//! An agent: a saved set-up of a program, a folder and settings, on one device.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::id::{AgentId, DeviceId, PartyId};
use super::revisions::Changed;
use super::text::{check_length, check_name};
use crate::locale::Result;
use crate::phrase;

pub const DESCRIPTION_CHARS_MAX: usize = 500;
pub const INSTRUCTIONS_CHARS_MAX: usize = 20_000;
const MODEL_CHARS_MAX: usize = 200;

/// The value that takes a profile, a model or an effort back to the program's own.
pub const PROGRAM_DEFAULT: &str = "default";

/// A program's name. Only `programs` knows what any of them means.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Program(pub String);

impl Default for Program {
    fn default() -> Self {
        Self("claude".into())
    }
}

impl From<String> for Program {
    fn from(name: String) -> Self {
        Self(name)
    }
}

impl std::fmt::Display for Program {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(&self.0)
    }
}

words! {
    /// Each mode is a promise. Where a program's own is looser, its driver tightens it.
    #[derive(Default)]
    Mode {
        Plan = "plan",
        #[default]
        Ask = "ask",
        AcceptEdits = "accept-edits",
        Auto = "auto",
        DontAsk = "dont-ask",
        Bypass = "bypass",
    }
}

/// What does the thinking. `None` leaves the choice to the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Engine {
    pub program: Program,
    pub profile: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
}

/// `None` leaves a field as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, deny_unknown_fields)]
pub struct EngineEdit {
    pub program: Option<Program>,
    pub profile: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
}

impl Engine {
    pub fn edited(mut self, edit: EngineEdit) -> Result<Self> {
        // One program's profiles, models and efforts mean nothing to another.
        if let Some(program) = edit.program.filter(|program| *program != self.program) {
            self = Self { program, ..Self::default() };
        }
        choose("profile", &mut self.profile, edit.profile)?;
        choose("model", &mut self.model, edit.model)?;
        choose("effort", &mut self.effort, edit.effort)?;
        Ok(self)
    }
}

pub fn choose(field: &str, slot: &mut Option<String>, choice: Option<String>) -> Result<()> {
    let Some(choice) = choice else { return Ok(()) };
    check_length(field, &choice, MODEL_CHARS_MAX)?;
    if choice.contains(char::is_control) {
        return Err(phrase!("control-character", field = field));
    }
    *slot = Some(choice).filter(|choice| !choice.is_empty() && choice != PROGRAM_DEFAULT);
    Ok(())
}

/// Which of the skills that the program can read are on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Skills {
    #[default]
    All,
    Only(BTreeSet<String>),
}

impl Skills {
    pub fn include(&self, name: &str) -> bool {
        self.only().is_none_or(|names| names.contains(name))
    }

    pub fn only(&self) -> Option<&BTreeSet<String>> {
        if let Self::Only(names) = self { Some(names) } else { None }
    }
}

/// Only its own device writes an agent, so the highest revision wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub id: AgentId,
    pub revision: u64,
    pub device: DeviceId,
    pub name: String,
    pub description: String,
    pub folder: String,
    /// The repository that the folder is in, or else the folder.
    #[serde(default)]
    pub project: String,
    /// What its memories are filed under.
    #[serde(default)]
    pub topic: String,
    pub engine: Engine,
    pub mode: Mode,
    /// Whether the program loads its own settings from the folder.
    pub trust: bool,
    pub instructions: String,
    pub skills: Skills,
    /// Who else may use it.
    #[serde(default)]
    pub scope: BTreeSet<PartyId>,
    /// By field.
    pub changed: BTreeMap<String, Changed>,
    /// It is kept for its sessions, which can still be read.
    pub deleted: bool,
}

/// `None` leaves a field as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, deny_unknown_fields)]
pub struct AgentEdit {
    pub name: Option<String>,
    pub description: Option<String>,
    pub folder: Option<String>,
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub engine: EngineEdit,
    pub mode: Option<Mode>,
    pub trust: Option<bool>,
    pub instructions: Option<String>,
    pub skills: Option<Skills>,
    /// Contacts and organisations. The door replaces their names with their ids.
    pub scope: Option<Vec<String>>,
    /// The second confirmation that `bypass` takes.
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub confirmed: bool,
}

impl AgentEdit {
    pub fn parties(&self) -> Option<BTreeSet<PartyId>> {
        Some(self.scope.as_ref()?.iter().filter_map(|id| id.parse().ok().map(PartyId)).collect())
    }
}

impl Agent {
    /// An agent before its first edit, which has to give it a name and a folder.
    pub fn blank(id: AgentId, device: DeviceId) -> Self {
        Self {
            id,
            revision: 0,
            device,
            name: String::new(),
            description: String::new(),
            folder: String::new(),
            project: String::new(),
            topic: String::new(),
            engine: Engine::default(),
            mode: Mode::default(),
            trust: true,
            instructions: String::new(),
            skills: Skills::All,
            scope: BTreeSet::new(),
            changed: BTreeMap::new(),
            deleted: false,
        }
    }

    /// Nothing of the folder's is loaded, and no skill.
    pub fn as_guests_get_it(self) -> Self {
        Self { trust: false, skills: Skills::Only([].into()), ..self }
    }

    pub fn edited(self, edit: AgentEdit) -> Result<Self> {
        if edit.mode == Some(Mode::Bypass) && self.mode != Mode::Bypass && !edit.confirmed {
            return Err(phrase!("confirm-bypass"));
        }
        // One program's skills mean nothing to another.
        let keeps_program = edit.engine.program.as_ref().is_none_or(|program| *program == self.engine.program);
        let agent = Self {
            scope: edit.parties().unwrap_or(self.scope),
            revision: self.revision + 1,
            name: edit.name.unwrap_or(self.name),
            description: edit.description.unwrap_or(self.description),
            folder: edit.folder.unwrap_or(self.folder),
            engine: self.engine.edited(edit.engine)?,
            mode: edit.mode.unwrap_or(self.mode),
            trust: edit.trust.unwrap_or(self.trust),
            instructions: edit.instructions.unwrap_or(self.instructions),
            skills: edit.skills.or(keeps_program.then_some(self.skills)).unwrap_or_default(),
            ..self
        };
        check_name(&agent.name)?;
        check_length("description", &agent.description, DESCRIPTION_CHARS_MAX)?;
        check_length("instructions", &agent.instructions, INSTRUCTIONS_CHARS_MAX)?;
        Ok(agent)
    }
}
