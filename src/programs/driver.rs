//! The one interface behind which every program is driven.

use std::fmt::Display;
use std::io::PipeWriter;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use serde_json::Value;
use tokio_util::bytes::BytesMut;

use super::Launch;
use super::import::Remark;
use super::journal::JournalFiles;
use crate::locale::Result;
use crate::model::agent::Mode;
use crate::model::event::Body;
use crate::model::profile::Profile;
use crate::model::session::{Order, Report, Tokens};
use crate::phrase;

/// Their arguments follow as a question or a plan, in a form that can be read.
const ASKING_TOOLS: [&str; 3] = ["AskUserQuestion", "ask_user_question", "ExitPlanMode"];

/// What a program can do. The rest of banz asks this, and never which program it is.
pub struct Capabilities {
    /// Those whose promises its driver can keep.
    pub modes: &'static [Mode],
    /// Whether it takes a model that it doesn't list.
    pub any_model: bool,
    pub profiles: bool,
    /// Whether it can be held to banz's own tools, as the secretary must.
    pub secretary: bool,
    /// Whether it can be made to ask before every call, and to keep the user's memory to itself.
    pub guests: bool,
    pub compacts: bool,
    /// Whether it says what it spends, without which a goal has no budget.
    pub counts_tokens: bool,
    /// Whether it can copy a conversation that another process has open.
    pub forks_while_open: bool,
    /// The version that `scripts/setup` pins.
    pub tested_version: Option<&'static str>,
    /// How the names of the environment variables that it heeds begin.
    pub variables: &'static [&'static str],
    /// How to get it.
    pub install: &'static str,
}

/// Methods may block.
pub trait Driver: Send + Sync {
    fn capabilities(&self) -> Capabilities;

    /// Adds what every run of it needs, also one that only asks for its version.
    fn adapt(&self, _command: &mut Command) {}

    /// The files and folders that its login, models and skills come from.
    fn sources(&self, _folder: &Path) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    /// Adds the arguments and environment of a run. `scratch` is an empty folder for this run.
    fn prepare(
        &self,
        command: &mut Command,
        launch: Launch,
        profile: Option<&Profile>,
        scratch: &Path,
    ) -> Result<Prepared>;

    /// The folder under which the files with this id are, or would be, if they can be moved.
    fn transcripts(&self, _id: &str) -> Result<Option<PathBuf>> {
        Ok(None)
    }

    /// Where it keeps all of its conversations, if banz can read them.
    fn own_transcripts(&self) -> Result<Option<PathBuf>> {
        Ok(None)
    }

    fn remark(&self, _line_of_a_transcript: &Value) -> Remark {
        Remark::default()
    }

    /// The ids of all that a conversation's files need, its own included.
    fn lineage(&self, conversation: String) -> Result<Vec<String>> {
        Ok(vec![conversation])
    }
}

pub struct Prepared {
    pub dialect: Box<dyn Dialect>,
    /// A second pipe into the program, for a plugin of ours.
    pub side: Option<PipeWriter>,
}

impl<D: Dialect + 'static> From<D> for Prepared {
    fn from(dialect: D) -> Self {
        Self { dialect: Box::new(dialect), side: None }
    }
}

/// One run's side of a wire protocol. It does no I/O, but to see where a path leads.
pub trait Dialect: Send {
    fn open(&mut self, out: &mut Output);
    fn hear(&mut self, line: &[u8], out: &mut Output);
    /// A survey takes no orders.
    fn obey(&mut self, _order: Order, _out: &mut Output) {}
    /// A line of the [`Output::journal`] that it asked for.
    fn hear_journal(&mut self, _line: &[u8], _out: &mut Output) {}
    /// Whether the end of the latest turn has yet to be noted there.
    fn is_ahead_of_journal(&self) -> bool {
        false
    }
    /// Whether a request waits for the journal to say what it is about.
    fn holds_a_request(&self) -> bool {
        false
    }
    /// The journal hasn't said in time.
    fn refuse_held_requests(&mut self, _out: &mut Output) {}
}

#[derive(Default)]
pub struct Output {
    pub stdin: BytesMut,
    pub side: BytesMut,
    pub reports: Vec<Report>,
    /// To be read along in, from now on.
    pub journal: Option<Arc<dyn JournalFiles>>,
}

impl Output {
    pub fn send(&mut self, frame: &Value) {
        self.stdin.extend_from_slice(format!("{frame}\n").as_bytes());
    }

    pub fn send_aside(&mut self, frame: &Value) {
        self.side.extend_from_slice(format!("{frame}\n").as_bytes());
    }

    pub fn report(&mut self, report: Report) {
        self.reports.push(report);
    }

    pub fn spend(&mut self, tokens: Tokens) {
        self.reports.extend((tokens != Tokens::default()).then_some(Report::Spent(tokens)));
    }

    pub fn limit_resets(&mut self, unix_seconds: Option<u64>) {
        self.reports.extend(unix_seconds.map(|seconds| Report::LimitResets(seconds.saturating_mul(1000))));
    }

    pub fn say_compacted(&mut self, before: impl Display, after: impl Display) {
        self.say(Body::Notice(phrase!("compacted", before = before, after = after)));
    }

    pub fn say(&mut self, mut body: Body) {
        if let Body::Tool { call, .. } = &mut body
            && ASKING_TOOLS.contains(&&*call.tool)
        {
            call.rest.clear();
        }
        self.report(Report::Said(body));
    }
}
