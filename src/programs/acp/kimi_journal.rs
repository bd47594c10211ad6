//! What Kimi notes in its transcripts, and doesn't say in the protocol.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use crate::model::session::Tokens;
use crate::programs::journal::JournalFiles;
use crate::programs::json::{count, text_of};
use crate::programs::lines::well_formed;

pub const WRITE_TOOL: &str = "Write";

/// A session's `wire.jsonl`, and those of its subagents.
pub struct Wires {
    sessions: PathBuf,
    session: String,
    /// A session that has moved away and back can have left an older copy beside itself.
    copies: OnceLock<Vec<PathBuf>>,
}

pub enum Note {
    Spent(Tokens),
    Task {
        id: String,
        running: bool,
    },
    /// A subagent asks to write a file, and its request in the protocol leaves out what.
    Write(Write),
    OwnTurnBegan,
    TurnEnded,
}

pub struct Write {
    call: String,
    pub input: Value,
}

impl Write {
    /// Some models number their calls, so two subagents can have the same id.
    pub fn is_asked_in(&self, call: &Value) -> bool {
        call["toolCallId"] == self.call && call["locations"][0]["path"] == self.input["path"]
    }
}

impl Wires {
    pub fn of(sessions: PathBuf, session: &str) -> Arc<dyn JournalFiles> {
        Arc::new(Self { sessions, session: session.into(), copies: OnceLock::new() })
    }
}

impl JournalFiles for Wires {
    fn files(&self) -> Vec<PathBuf> {
        // Sessions are filed by a name that is made from their folder's.
        if self.copies.get().is_none() {
            let places = children(&self.sessions).map(|folder| folder.join(&self.session).join("agents"));
            let found: Vec<_> = places.filter(|place| place.is_dir()).collect();
            _ = (!found.is_empty()).then(|| self.copies.set(found));
        }
        self.copies
            .get()
            .into_iter()
            .flatten()
            .flat_map(|it| children(it))
            .map(|agent| agent.join("wire.jsonl"))
            .collect()
    }

    fn is_of_interest(&self, line: &[u8]) -> bool {
        Note::of(line).is_some()
    }
}

impl Note {
    pub fn of(line: &[u8]) -> Option<Self> {
        let record: Value = serde_json::from_str(&well_formed(line)).ok()?;
        let (usage, request, task) = (&record["usage"], &record["request"], text_of(&record["info"]["taskId"]));
        let is_prompted = matches!(text_of(&record["origin"]["kind"]), "user" | "skill_activation");
        Some(match (text_of(&record["type"]), record["agentId"] == "main") {
            ("usage.record", _) => Self::Spent(Tokens {
                input_tokens: count(&usage["inputOther"]).saturating_add(count(&usage["inputCacheCreation"])),
                cached_tokens: count(&usage["inputCacheRead"]),
                output_tokens: count(&usage["output"]),
            }),
            ("task.started", _) => Self::Task { id: task.into(), running: true },
            ("task.terminated", _) => Self::Task { id: task.into(), running: false },
            ("interaction.request", false) if request["toolName"] == WRITE_TOOL => Self::Write(Write {
                call: format!("{}:{}", request["turnId"], text_of(&request["toolCallId"])),
                input: json!({"path": request["display"]["path"], "content": request["display"]["content"].as_str()?}),
            }),
            ("turn.prompt", true) if !is_prompted => Self::OwnTurnBegan,
            ("turn.ended", true) => Self::TurnEnded,
            _ => return None,
        })
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
