//! All that one start of a program depends on.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::reach::Reach;
use super::skills;
use crate::model::agent::{Engine, Mode, PROGRAM_DEFAULT, Skills};
use crate::model::checkout::Worktree;
use crate::model::event::{Body, Seq};
use crate::model::id::SessionId;
use crate::model::secretary::tools::Tool;
use crate::model::session::{Change, Conversation, Report};
use crate::phrase;

pub struct Launch {
    pub session: SessionId,
    /// Where in the session's log this conversation begins.
    pub context_from: Seq,
    /// The conversation to resume, if this program has had a turn of it.
    pub conversation: Option<Conversation>,
    pub engine: Engine,
    /// The model that the running program has said it uses.
    pub reported_model: Option<String>,
    pub folder: PathBuf,
    /// The one that `folder` is in.
    pub worktree: Option<Worktree>,
    pub mode: Mode,
    pub trust: bool,
    pub instructions: String,
    pub skills: Skills,
    /// The rest of its skills, for a program that can only be told those. Filled in as it starts.
    pub skills_off: Vec<String>,
    /// Where the session's attachments are kept.
    pub attachments: Option<PathBuf>,
    /// Filled in as it starts.
    pub reach: Reach,
    /// Every call asks, and the model is given nothing of the user's.
    pub guarded: bool,
    /// The model has none of the program's own tools.
    pub confined: bool,
    /// It is started only to say what it offers.
    pub surveys: bool,
    /// banz's own, for the secretary.
    pub tools: Option<&'static [Tool]>,
    /// What was said before, for the model in case the program's own transcript is gone.
    pub recollection: Option<String>,
}

impl Launch {
    /// A new conversation, in the usual mode and with nothing added.
    pub fn plain(session: SessionId, engine: Engine, folder: PathBuf) -> Self {
        Self {
            session,
            context_from: 0,
            conversation: None,
            engine,
            reported_model: None,
            folder,
            worktree: None,
            mode: Mode::default(),
            trust: false,
            instructions: String::new(),
            skills: Skills::All,
            skills_off: Vec::new(),
            attachments: None,
            reach: Reach::default(),
            guarded: false,
            confined: false,
            surveys: false,
            tools: None,
            recollection: None,
        }
    }

    pub(super) fn survey(engine: Engine, folder: PathBuf, trust: bool) -> Self {
        Self { trust, surveys: true, ..Self::plain(SessionId(uuid::Uuid::new_v4()), engine, folder) }
    }

    /// Takes on the model and effort, unless only a start could: to a running program, no name
    /// means "the one that you would take by yourself".
    pub(super) fn adopt(&mut self, Change { program, choice, .. }: &Change) -> bool {
        let mut names = choice.model.iter().chain(&choice.effort);
        let is_live = *program == self.engine.program && names.all(|name| !name.is_empty() && name != PROGRAM_DEFAULT);
        if is_live {
            self.engine.model = choice.model.clone().or(self.engine.model.take());
            self.engine.effort = choice.effort.clone().or(self.engine.effort.take());
        }
        is_live
    }

    /// Rules that turn skills off, in the form that Codex and Kimi share. It blocks.
    pub(super) fn skill_rules(&self, own_folder: &str) -> Vec<Value> {
        let untrusted = if self.trust { Vec::new() } else { skills::brought_by(&self.folder, own_folder) };
        let by_path = untrusted.into_iter().map(|path| json!({"path": path, "enabled": false}));
        self.skills_off.iter().map(|name| json!({"name": name, "enabled": false})).chain(by_path).collect()
    }

    /// For a program that lets us name a new conversation. It is the same after a crash.
    pub(super) fn new_conversation_id(&self) -> String {
        SessionId::derive(&[self.session.as_ref(), &self.context_from.to_be_bytes()]).to_string()
    }

    /// What to remember of this run, once the program has named the conversation.
    pub(super) fn conversation_named(&self, id: &str) -> Conversation {
        Conversation {
            program: self.engine.program.clone(),
            id: id.into(),
            folder: self.folder.to_string_lossy().into(),
            model: self.engine.model.clone().or(self.reported_model.clone()),
            fixed_mode: None,
            borrowed: false,
            instructions: self.instructions_digest(),
            has_choice: self.engine.model.is_some() || self.engine.effort.is_some(),
        }
    }

    /// Programs restore a conversation's model when they resume it, so a choice has to be undone.
    pub(super) fn undoes_a_choice(&self) -> bool {
        self.conversation.as_ref().is_some_and(|earlier| earlier.has_choice)
            && (self.engine.model.is_none() || self.engine.effort.is_none())
    }

    /// The instructions as a message, if the conversation hasn't had them as they are now.
    pub(super) fn instructions_news(&self) -> Option<String> {
        match (&self.conversation, &*self.instructions) {
            (Some(earlier), _) if earlier.instructions == self.instructions_digest() => None,
            (Some(_), "") => Some("[banz] The user has withdrawn their earlier standing instructions.".into()),
            (None, "") => None,
            (_, text) => {
                Some(format!("[banz] The user's standing instructions, in place of any earlier ones:\n{text}"))
            }
        }
    }

    /// The program has its own memory of the conversation.
    pub(super) fn resumed(&mut self) {
        self.recollection = None;
    }

    /// The program begins from nothing. Says so, if there was something before.
    pub(super) fn begun_anew(&mut self) -> Option<Report> {
        if self.conversation.take().is_some_and(|earlier| earlier.borrowed) {
            return Some(Report::Failed(phrase!("fork-failed")));
        }
        self.recollection.as_ref().map(|_| Report::Said(Body::Notice(phrase!("recollected"))))
    }

    /// The id of the conversation that has to be copied before anything else.
    pub(super) fn borrowed(&self) -> Option<&str> {
        self.conversation.as_ref().filter(|earlier| earlier.borrowed).map(|earlier| &*earlier.id)
    }

    /// The copy has this id, and is the conversation from now on.
    pub(super) fn forked(&mut self, id: &str) -> Option<Report> {
        let conversation = self.conversation.as_mut().filter(|earlier| earlier.id != id)?;
        (conversation.id, conversation.borrowed) = (id.into(), false);
        conversation.folder = self.folder.to_string_lossy().into();
        Some(Report::Forked(conversation.clone()))
    }

    fn instructions_digest(&self) -> String {
        blake3::hash(self.instructions.as_bytes()).to_hex()[..16].into()
    }
}
