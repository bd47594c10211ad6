//! From the handshake to a session that is ready: open or resume it, then set its mode and model.

use serde_json::{Value, json};

use super::{Acp, Awaited};
use crate::model::session::{Conversation, Report};
use crate::phrase;
use crate::programs::acp::options::{Options, Setting};
use crate::programs::driver::Output;
use crate::programs::json::text_of;

impl Acp {
    pub(super) fn go_on(&mut self, awaited: Awaited, mut result: Value, out: &mut Output) {
        if let Some(options) = result.get_mut("configOptions") {
            self.options = Options(options.take());
        }
        match awaited {
            Awaited::Hello => {
                self.can_resume = !result["agentCapabilities"]["sessionCapabilities"]["resume"].is_null();
                self.can_fork = !result["agentCapabilities"]["sessionCapabilities"]["fork"].is_null();
                match self.launch.undoes_a_choice() {
                    true => self.rpc.request(out, Awaited::Defaults, "session/new", self.place(None)),
                    false => self.resume(out),
                }
            }
            Awaited::Defaults => {
                self.rpc.request(out, Awaited::Nothing, "session/close", json!({"sessionId": result["sessionId"]}));
                // Another model has its own default effort, and setting a model brings that back.
                if self.launch.engine.model.is_none() {
                    let effort = self.options.current(Setting::Effort).filter(|_| self.unset.is_empty());
                    self.unset.extend(effort.map(|effort| (Setting::Effort, effort)));
                    self.unset.extend(self.options.current(Setting::Model).map(|model| (Setting::Model, model)));
                }
                self.resume(out);
            }
            Awaited::Fork => {
                out.reports.extend(self.launch.forked(text_of(&result["sessionId"])));
                self.rpc.request(out, Awaited::ForkClosed, "session/close", json!({"sessionId": result["sessionId"]}));
            }
            Awaited::ForkClosed => self.resume(out),
            Awaited::Resume | Awaited::New => {
                match awaited {
                    Awaited::Resume => self.launch.resumed(),
                    _ => self.session = text_of(&result["sessionId"]).into(),
                }
                self.preface.extend(self.launch.instructions_news().filter(|_| !self.manner.plugin));
                self.preface.extend(self.launch.recollection.take());
                // Setting the mode that it is in can fail.
                let current = self.options.mode().unwrap_or(text_of(&result["modes"]["currentModeId"]));
                match self.manner.mode_ids.iter().find(|(mode, id)| *mode == self.launch.mode && *id != current) {
                    Some((_, id)) => self.rpc.request(
                        out,
                        Awaited::Setting,
                        "session/set_mode",
                        json!({"sessionId": self.session, "modeId": id}),
                    ),
                    None => self.set_next(out),
                }
            }
            Awaited::Setting | Awaited::Prompt | Awaited::Compaction | Awaited::Nothing => self.set_next(out),
        }
    }

    fn place(&self, session: Option<&str>) -> Value {
        let mut params = json!({"cwd": self.launch.folder.to_string_lossy(), "mcpServers": []});
        if let Some(session) = session {
            params["sessionId"] = session.into();
        }
        params
    }

    pub(super) fn resume(&mut self, out: &mut Output) {
        // In another folder dsh refuses, and Kimi goes on working in the old one.
        let resumable =
            |earlier: &&Conversation| self.can_resume && earlier.folder == self.launch.folder.to_string_lossy();
        let Some(earlier) = self.launch.conversation.as_ref().filter(resumable) else {
            return self.begin_anew(out);
        };
        self.session = earlier.id.clone();
        let place = self.place(Some(&self.session));
        match earlier.borrowed {
            false => self.rpc.request(out, Awaited::Resume, "session/resume", place),
            true if self.can_fork => self.rpc.request(out, Awaited::Fork, "session/fork", place),
            true if self.manner.plugin => {
                out.send_aside(&json!({"fork": {"source": self.session, "id": self.launch.new_conversation_id()}}))
            }
            true => self.begin_anew(out),
        }
    }

    pub(super) fn begin_anew(&mut self, out: &mut Output) {
        out.reports.extend(self.launch.begun_anew());
        self.rpc.request(out, Awaited::New, "session/new", self.place(None));
    }

    fn set_next(&mut self, out: &mut Output) {
        while let Some((setting, wanted)) = self.unset.pop() {
            if self.options.current(setting).as_ref() == Some(&wanted) {
                continue;
            }
            match self.options.change(setting, &wanted) {
                Ok(mut params) => {
                    params["sessionId"] = self.session.as_str().into();
                    return self.rpc.request(out, Awaited::Setting, "session/set_config_option", params);
                }
                Err(fault) => return out.report(Report::Failed(fault)),
            }
        }
        // A plugin that fails to load costs dsh only a warning, and it would then run ungated.
        let ungated = self.manner.plugin && !self.plugin_ready;
        out.report(if ungated {
            Report::Failed(phrase!("gate-missing", mode = self.launch.mode))
        } else {
            Report::Ready
        });
    }
}
