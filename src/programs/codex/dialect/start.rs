//! From the handshake to a thread that is ready, with its gate in force.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{AppServer, Awaited};
use crate::model::agent::Mode;
use crate::model::session::Report;
use crate::phrase;
use crate::programs::codex::gate;
use crate::programs::codex::spending::Rollout;
use crate::programs::driver::Output;
use crate::programs::json::{each, text_of};
use crate::programs::{rpc, start_refused};

/// In their order.
#[derive(Clone, Copy)]
pub enum Step {
    Hello,
    Config,
    Models,
    Hooks,
    Resume,
    Thread,
    Gate,
    Sandbox,
}

impl AppServer {
    pub(super) fn go_on(&mut self, step: Step, result: &Value, out: &mut Output) {
        let (folder, mode) = (self.launch.folder.to_string_lossy().into_owned(), self.launch.mode);
        let (next, method, params) = match step {
            Step::Hello => {
                rpc::notify(out, "initialized", json!({}));
                (Step::Config, "config/read", json!({"cwd": folder}))
            }
            Step::Config => {
                self.plan.heed_config(&result["config"]);
                if !self.launch.undoes_a_choice() {
                    return self.go_on(Step::Models, &Value::Null, out);
                }
                (Step::Models, "model/list", json!({}))
            }
            Step::Models => {
                self.plan.heed_models(result);
                (Step::Hooks, "hooks/list", json!({"cwds": [folder]}))
            }
            Step::Hooks => {
                if mode != Mode::Bypass {
                    self.plan.set_hook_states(gate::hook_states(result));
                }
                match &self.launch.conversation {
                    Some(earlier) if earlier.borrowed => {
                        (Step::Thread, "thread/fork", self.plan.params(Some(&earlier.id)))
                    }
                    Some(earlier) => (Step::Resume, "thread/resume", self.plan.params(Some(&earlier.id))),
                    None => return self.begin_anew(out),
                }
            }
            Step::Resume | Step::Thread => {
                self.thread = text_of(&result["thread"]["id"]).into();
                self.launch.reported_model = result["model"].as_str().map(String::from);
                out.journal = result["thread"]["path"].as_str().map(|path| Arc::new(Rollout(path.into())) as _);
                self.has_seen_files = !each(&result["instructionSources"]).is_empty();
                out.reports.extend(self.launch.forked(&self.thread));
                self.renew_instructions(out);
                (Step::Gate, "hooks/list", json!({"threadId": self.thread}))
            }
            Step::Gate if mode != Mode::Bypass && !gate::is_in_force(result) => {
                return out.report(Report::Failed(phrase!("gate-missing", mode = mode)));
            }
            Step::Gate if mode == Mode::Plan => {
                (Step::Sandbox, "command/exec", json!({"command": ["true"], "sandboxPolicy": {"type": "readOnly"}}))
            }
            Step::Sandbox if result["exitCode"] != 0 => {
                return out.report(Report::Failed(phrase!(
                    "sandbox-missing",
                    mode = mode,
                    detail = text_of(&result["stderr"]).trim()
                )));
            }
            Step::Gate | Step::Sandbox => return out.report(Report::Ready),
        };
        self.rpc.request(out, Awaited::Start(next), method, params);
    }

    pub(super) fn refused(&mut self, step: Step, error: &str, out: &mut Output) {
        let earlier = self.launch.conversation.as_ref().map(|conversation| conversation.id.as_str());
        match step {
            // Only a fork can carry a thread over to another provider.
            Step::Resume if error.to_lowercase().contains("provider") => {
                self.rpc.request(out, Awaited::Start(Step::Thread), "thread/fork", self.plan.params(earlier));
            }
            Step::Resume if error.contains("rollout") => self.begin_anew(out),
            _ => out.report(Report::Failed(start_refused(error))),
        }
    }

    fn begin_anew(&mut self, out: &mut Output) {
        out.reports.extend(self.launch.begun_anew());
        self.rpc.request(out, Awaited::Start(Step::Thread), "thread/start", self.plan.params(None));
    }

    /// A resumed thread would otherwise see changed instructions only after its next compaction.
    fn renew_instructions(&mut self, out: &mut Output) {
        if self.launch.conversation.is_some() {
            self.launch.resumed();
            if let Some(text) = self.launch.instructions_news() {
                self.inject("developer", &text, out);
            }
        }
    }
}
