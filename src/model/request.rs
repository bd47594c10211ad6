//! The one set of requests. The command line, the API, the secretary's tools and other devices
//! all send these. A field that names a thing takes its name, its id or a unique prefix of the id.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Millis;
use super::access::Caller;
use super::agent::{AgentEdit, EngineEdit, Mode, Program};
use super::attachment::Attachment;
use super::event::{Answer, Seq};
use super::id::{AttachmentId, ItemId, MessageId, RequestId, SessionId};
use super::item::{Action, Kind};
use super::line::Line;
use super::offer::Offer;
use super::profile::{Profile, Secret};
use super::reply::*;
use super::secretary::Level;
use super::session::{FilingEdit, GoalChange, WorkStatus};
use crate::locale::{Language, Result};
use crate::phrase;

/// A request with its sender's particulars.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// A repeat with the same id has no second effect.
    pub id: RequestId,
    pub caller: Caller,
    pub language: Language,
    pub request: Request,
}

impl Call {
    /// The id covers the request too, so that a key that is used again for something else
    /// doesn't pass that off as done.
    pub fn keyed(key: RequestId, caller: Caller, language: Language, request: Request) -> Self {
        let content = serde_json::to_vec(&request).expect("requests are plain data");
        Self { id: RequestId::derive(&[key.as_ref(), &content]), caller, language, request }
    }
}

pub trait Method: Serialize + Into<Request> {
    const NAME: &str;
    type Reply: Serialize + DeserializeOwned;
}

/// Hands the table of requests to a macro, so that it is written once.
#[macro_export]
#[doc(hidden)]
macro_rules! with_requests {
    ($then:ident) => {
        $then! {
            "node_status" NodeStatus {} -> NodeView;
            "node_list" NodeList {} -> Vec<DeviceView>;
            "node_invite" NodeInvite {} -> Invitation;
            "node_join" NodeJoin { code: String, address: Option<SocketAddr>, #[serde(default)] confirmed: bool } -> DeviceView;
            "node_rename" NodeRename { device: Option<String>, name: String } -> DeviceView;
            "node_remove" NodeRemove { device: String, #[serde(default)] confirmed: bool } -> DeviceView;
            "node_history" NodeHistory {} -> HistoryView;
            "node_web_invite" NodeWebInvite { name: Option<String> } -> WebInvitation;
            "node_web_list" NodeWebList {} -> Vec<BrowserView>;
            "node_web_revoke" NodeWebRevoke { browser: String } -> BrowserView;
            "account_name" AccountName { name: String } -> NodeView;
            "pending_list" PendingList {} -> Vec<PendingView>;
            "pending_keep" PendingKeep { edit: String } -> Vec<PendingView>;
            "pending_drop" PendingDrop { edit: String } -> Done;
            "node_backup" NodeBackup { path: PathBuf } -> Done;
            "node_stop" NodeStop {} -> Done;
            "node_migrate" NodeMigrate {
                to: Option<String>,
                #[serde(default)] engine: EngineEdit,
                #[serde(default)] force: bool,
                #[serde(default)] confirmed: bool
            } -> SecretaryView;

            "contact_invite" ContactInvite { name: Option<String> } -> Invitation;
            "contact_add" ContactAdd { code: String, address: Option<SocketAddr>, name: Option<String> } -> ContactView;
            "contact_list" ContactList { #[serde(default)] all: bool } -> Vec<ContactView>;
            "contact_rename" ContactRename { contact: String, name: String } -> ContactView;
            "contact_remove" ContactRemove { contact: String, #[serde(default)] confirmed: bool } -> Done;
            "org_create" OrgCreate { name: String, #[serde(default)] members: Vec<String> } -> OrgView;
            "org_set" OrgSet {
                org: String,
                name: Option<String>,
                #[serde(default)] add: Vec<String>,
                #[serde(default)] remove: Vec<String>
            } -> OrgView;
            "org_list" OrgList {} -> Vec<OrgView>;
            "org_delete" OrgDelete { org: String, #[serde(default)] confirmed: bool } -> Done;
            "chat_send" ChatSend { to: String, text: String } -> ChatLine;
            "chat_log" ChatLog { with: String, before: Option<MessageId>, limit: Option<usize>, clip: Option<usize> } -> Vec<ChatLine>;
            "chat_read" ChatRead { with: String, through: Option<MessageId> } -> Done;

            "program_list" ProgramList { device: Option<String> } -> Vec<ProgramView>;
            "program_offer" ProgramOffer {
                program: Program,
                profile: Option<String>,
                folder: Option<String>,
                device: Option<String>
            } -> Offer;
            "folder_list" FolderList { path: Option<String>, device: Option<String> } -> FolderView;
            "profile_create" ProfileCreate { profile: Profile } -> ProfileView;
            "profile_set" ProfileSet { name: String, base_url: Option<String>, key: Option<Secret>, model: Option<String> } -> ProfileView;
            "profile_copy" ProfileCopy { name: String, to: String } -> ProfileView;
            "profile_list" ProfileList { device: Option<String> } -> Vec<ProfileView>;
            "profile_delete" ProfileDelete { name: String, #[serde(default)] confirmed: bool } -> Done;

            "agent_create" AgentCreate { edit: AgentEdit } -> AgentView;
            "agent_set" AgentSet { agent: String, base_revision: Option<u64>, edit: AgentEdit } -> AgentView;
            "agent_delete" AgentDelete { agent: String, #[serde(default)] confirmed: bool } -> Done;
            "agent_show" AgentShow { agent: String } -> AgentView;
            "agent_skills" AgentSkills { agent: String } -> Vec<SkillView>;
            "agent_list" AgentList {} -> Vec<AgentView>;
            "agent_default" AgentDefault { folder: String, program: Option<Program> } -> AgentView;

            "session_new" SessionNew { agent: String, text: Option<String>, #[serde(default)] worktree: bool } -> SessionView;
            "session_send" SessionSend {
                session: String,
                text: String,
                #[serde(default)] attachments: Vec<AttachmentId>,
                #[serde(default)] steer: bool,
                #[serde(default)] confirmed: bool
            } -> Sent;
            "attachment_put" AttachmentPut { session: String, name: String, base64: Arc<str> } -> Attachment;
            "attachment_get" AttachmentGet { session: String, attachment: AttachmentId } -> AttachmentContent;
            "session_palette" SessionPalette { session: String } -> Palette;
            "session_goal" SessionGoal { session: String, change: GoalChange, #[serde(default)] confirmed: bool } -> SessionView;
            "session_unqueue" SessionUnqueue { session: String } -> SessionView;
            "session_move" SessionMove { session: String, to: String, #[serde(default)] confirmed: bool } -> SessionView;
            "session_delete" SessionDelete { session: String, #[serde(default)] confirmed: bool } -> Done;
            "session_file" SessionFile { session: String, edit: FilingEdit } -> SessionView;
            "session_compact" SessionCompact { session: String, #[serde(default)] focus: String, #[serde(default)] confirmed: bool } -> SessionView;
            "session_fork" SessionFork { session: String } -> SessionView;
            "session_clear" SessionClear { session: String, #[serde(default)] confirmed: bool } -> SessionView;
            "session_answer" SessionAnswer { session: String, item: ItemId, answer: Answer } -> Done;
            "session_set" SessionSet {
                session: String,
                model: Option<String>,
                effort: Option<String>,
                mode: Option<Mode>,
                #[serde(default)] confirmed: bool
            } -> Applied;
            "session_interrupt" SessionInterrupt { session: String } -> SessionView;
            "session_stop" SessionStop { session: String } -> SessionView;
            "session_resume" SessionResume { session: String } -> SessionView;
            "session_carry_on" SessionCarryOn { session: String, on: bool } -> SessionView;
            "session_wait" SessionWait { session: String, timeout_seconds: Option<f64> } -> SessionView;
            "session_show" SessionShow { session: String } -> SessionView;
            "session_list" SessionList {
                limit: Option<usize>,
                status: Option<WorkStatus>,
                label: Option<String>,
                #[serde(default)] archived: bool
            } -> Vec<SessionView>;
            "session_log" SessionLog {
                session: String,
                from: Option<Seq>,
                before: Option<Seq>,
                limit: Option<usize>,
                clip: Option<usize>
            } -> Vec<Line>;
            "session_importable" SessionImportable { agent: String } -> Vec<PastView>;
            "session_import" SessionImport { agent: String, conversation: String } -> SessionView;
            "session_diff" SessionDiff { session: String, #[serde(default)] ignore_space: bool } -> DiffView;
            "session_read" SessionRead { session: String } -> Done;

            "inbox_list" InboxList { limit: Option<usize> } -> Vec<ItemView>;
            "inbox_show" InboxShow { item: String } -> ItemView;
            "inbox_answer" InboxAnswer { item: String, answer: Answer } -> Done;
            "inbox_done" InboxDone { item: String } -> Done;
            "inbox_return" InboxReturn { item: String, note: String } -> Done;

            "memory_note" MemoryNote { #[serde(default)] title: String, text: String, session: Option<String> } -> Noted;
            "memory_list" MemoryList { session: Option<String> } -> Vec<MemoryView>;
            "memory_edit" MemoryEdit { memory: String, title: Option<String>, text: Option<String> } -> MemoryView;
            "memory_accept" MemoryAccept { memory: String, #[serde(default)] keep_both: bool } -> MemoryView;
            "memory_delete" MemoryDelete { memory: String, #[serde(default)] confirmed: bool } -> Done;
            "workflow_list" WorkflowList {} -> Vec<WorkflowView>;
            "workflow_show" WorkflowShow { name: String } -> WorkflowView;
            "workflow_save" WorkflowSave { name: String, text: String, #[serde(default)] publish: bool } -> WorkflowView;
            "workflow_draft" WorkflowDraft { name: String, text: String } -> WorkflowView;
            "workflow_publish" WorkflowPublish { name: String } -> WorkflowView;
            "workflow_delete" WorkflowDelete { name: String, #[serde(default)] confirmed: bool } -> Done;
            "workflow_run" WorkflowRun { name: String, input: Option<String> } -> RunView;
            "workflow_runs" WorkflowRuns { limit: Option<usize> } -> Vec<RunView>;
            "workflow_status" WorkflowStatus { run: String } -> RunView;
            "workflow_cancel" WorkflowCancel { run: String } -> RunView;
            "notifications_show" NotificationsShow {} -> NotificationsView;
            "notifications_set" NotificationsSet { desktop: Option<bool>, webhook: Option<String>, kinds: Option<Vec<Kind>> } -> NotificationsView;
            "doctor" Doctor {} -> Vec<Check>;
            "usage" UsageShow { days: Option<u16> } -> UsageView;
            "search" Search { text: String, limit: Option<usize> } -> Vec<Hit>;

            "secretary_enable" SecretaryEnable {
                device: Option<String>,
                #[serde(default)] engine: EngineEdit,
                level: Option<Level>
            } -> SecretaryView;
            "secretary_set" SecretarySet {
                #[serde(default)] engine: EngineEdit,
                level: Option<Level>,
                handoff: Option<String>,
                name: Option<String>,
                signs: Option<bool>,
                instructions: Option<String>,
                mode: Option<Mode>,
                rotate_after_seconds: Option<u64>,
                recap_after_seconds: Option<u64>
            } -> SecretaryView;
            "secretary_disable" SecretaryDisable {} -> SecretaryView;
            "secretary_status" SecretaryStatus {} -> SecretaryView;
            "secretary_say" SecretarySay { text: String } -> SessionView;
            "secretary_open" SecretaryOpen {} -> SessionView;
            "secretary_rotate" SecretaryRotate { #[serde(default)] confirmed: bool } -> SecretaryView;
            "secretary_restart" SecretaryRestart {} -> SecretaryView;
            "secretary_stop" SecretaryStop {} -> SecretaryView;
            "secretary_recap" SecretaryRecap {} -> RecapView;
            "secretary_hand" SecretaryHand { item: String } -> CardView;
            "secretary_take" SecretaryTake { item: String } -> TakeBack;
            "secretary_follow" SecretaryFollow { session: String } -> CardView;
            "secretary_unfollow" SecretaryUnfollow { session: String } -> TakeBack;
            "secretary_board" SecretaryBoard {} -> BoardView;
            "secretary_ledger" SecretaryLedger { before: Option<Millis>, limit: Option<usize> } -> Vec<DeedView>;
            "handoff_list" HandoffList {} -> Vec<HandoffView>;
            "handoff_show" HandoffShow { name: String } -> HandoffView;
            "handoff_save" HandoffSave { name: String, rules: String, base_revision: Option<u64>, #[serde(default)] activate: bool } -> HandoffView;
            "handoff_draft" HandoffDraft { name: String, rules: String } -> HandoffView;
            "handoff_copy" HandoffCopy { name: String, to: String } -> HandoffView;
            "handoff_delete" HandoffDelete { name: String, #[serde(default)] confirmed: bool } -> Done;
            "handoff_explain" HandoffExplain { name: Option<String>, rules: Option<String> } -> Explanation;
            "handoff_try" HandoffTry { name: Option<String>, rules: Option<String>, limit: Option<usize> } -> Vec<Trial>;
        }
    };
}

macro_rules! define {
    ($($method:literal $name:ident { $($(#[$default:meta])? $field:ident: $kind:ty),* } -> $reply:ty;)+) => {
        $(
            #[derive(Clone, Debug, Serialize, Deserialize)]
            #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
            #[serde(deny_unknown_fields)]
            pub struct $name {
                $($(#[$default] #[cfg_attr(test, ts(as = "Option<_>", optional))])? pub $field: $kind),*
            }

            impl Method for $name {
                const NAME: &str = $method;
                type Reply = $reply;
            }

            impl From<$name> for Request {
                fn from(request: $name) -> Self {
                    Self::$name(request)
                }
            }
        )+

        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Request { $($name($name)),+ }

        impl Request {
            pub const METHODS: &[&str] = &[$($method),+];

            pub fn method(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $method,)+
                }
            }

            pub fn parse(method: &str, params: &str) -> Result<Self> {
                match method {
                    $($method => parse_params(params).map(Self::$name),)+
                    _ => Err(phrase!("no-such-method", method = method)),
                }
            }
        }
    };
}

with_requests!(define);

pub fn parse_params<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| phrase!("bad-request", detail = error))
}

/// Not a [`Request`], because it has no one reply: it gives [`Update`]s until it is dropped.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SessionFollow {
    pub session: String,
    /// The first event wanted. After a lost connection: the last `stored` that was given.
    pub from: Option<Seq>,
    /// Without `from`, how many past events to start with. Without either, all of them.
    pub last: Option<u64>,
}

impl SessionFollow {
    pub const NAME: &str = "session_follow";

    /// The first event wanted, of a log that has this many.
    pub fn first(&self, length: Seq) -> Seq {
        self.from.unwrap_or(self.last.map_or(0, |last| length.saturating_sub(last)))
    }
}

impl SessionNew {
    pub fn plain(agent: String, text: Option<String>) -> Self {
        Self { agent, text, worktree: false }
    }

    pub fn session_id(request: RequestId) -> SessionId {
        SessionId::derive(&[request.as_ref()])
    }
}

impl Request {
    /// Whether it is an [`Edit`](super::outbox::Edit).
    pub fn can_wait(&self) -> bool {
        matches!(self, Self::AgentSet(_) | Self::SessionSet(_) | Self::SessionFile(_))
    }

    /// The others are what a command that is left running asks by itself.
    pub fn shows_presence(&self) -> bool {
        !matches!(
            self,
            Self::NodeStatus(_)
                | Self::NodeHistory(_)
                | Self::NodeStop(_)
                | Self::SessionWait(_)
                | Self::WorkflowStatus(_)
                | Self::SessionRead(_)
                | Self::SessionPalette(_)
                | Self::InboxShow(_)
        )
    }

    /// Whether it has to come after the edits that have waited.
    pub fn may_edit(&self) -> bool {
        self.can_wait() || matches!(self, Self::SessionSend(send) if send.text.starts_with('/'))
    }
}

impl SecretarySet {
    pub fn nothing() -> Self {
        parse_params("{}").expect("each field can be left out")
    }
}

impl SessionWait {
    pub fn limit(&self) -> Result<Duration> {
        let limit = self.timeout_seconds.map_or(Ok(Duration::MAX), Duration::try_from_secs_f64);
        limit.map_err(|error| phrase!("bad-request", detail = error))
    }
}

impl SessionSend {
    pub fn plain(session: String, text: String) -> Self {
        Self { session, text, attachments: Vec::new(), steer: false, confirmed: false }
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        match action {
            Action::Open { agent, text } => SessionNew::plain(agent.to_string(), Some(text)).into(),
            Action::Send { session, text } => SessionSend::plain(session.to_string(), text).into(),
            Action::Answer { item, answer } => InboxAnswer { item: item.to_string(), answer }.into(),
            Action::Chat { to, text } => ChatSend { to: to.to_string(), text }.into(),
            Action::Archive { session } => {
                SessionFile { session: session.to_string(), edit: FilingEdit::archiving() }.into()
            }
            Action::Stop { session } => SessionStop { session: session.to_string() }.into(),
            Action::Follow { session } => SecretaryFollow { session: session.to_string() }.into(),
            Action::Note { session, title, text } => {
                MemoryNote { title, text, session: session.map(|id| id.to_string()) }.into()
            }
            Action::Workflow { name, text } => WorkflowDraft { name, text }.into(),
            Action::Draft { name, rules } => HandoffDraft { name, rules }.into(),
        }
    }
}
