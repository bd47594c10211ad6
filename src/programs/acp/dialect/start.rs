//! From the handshake to a session that is ready: open or resume it, then set its mode and model.
//! A later change takes the last of those steps again.

use serde_json::{Value, json};

use super::{Acp, Awaited};
use crate::locale::Fault;
use crate::model::agent::Engine;
use crate::model::session::{Change, Report, Switched};
use crate::phrase;
use crate::programs::acp::kimi;
use crate::programs::acp::kimi_journal::Wires;
use crate::programs::acp::options::{Options, Setting};
use crate::programs::driver::Output;
use crate::programs::json::text_of;
use crate::programs::start_refused;

/// In their order.
#[derive(Clone, Copy)]
pub enum Step {
    Hello,
    /// A session that is opened only to learn the program's defaults.
    Defaults,
    Fork,
    /// A fork is left open, and can't be resumed until it is closed.
    ForkClosed,
    Resume,
    New,
    Setting,
}

/// Last first. Setting the model resets the effort.
pub fn to_set(engine: &Engine) -> Vec<(Setting, String)> {
    let chosen = [(Setting::Effort, &engine.effort), (Setting::Model, &engine.model)];
    chosen.into_iter().filter_map(|(setting, value)| Some((setting, value.clone()?))).collect()
}

impl Acp {
    pub(super) fn go_on(&mut self, step: Step, mut result: Value, out: &mut Output) {
        if let Some(options) = result.get_mut("configOptions") {
            self.options = Options(options.take());
            self.launch.reported_model = self.options.current(Setting::Model);
        }
        match step {
            Step::Hello => {
                self.can_resume = !result["agentCapabilities"]["sessionCapabilities"]["resume"].is_null();
                self.can_fork = !result["agentCapabilities"]["sessionCapabilities"]["fork"].is_null();
                self.takes_images = result["agentCapabilities"]["promptCapabilities"]["image"] == true;
                match self.launch.undoes_a_choice() {
                    true => self.rpc.request(out, Awaited::Start(Step::Defaults), "session/new", self.place(None)),
                    false => self.resume(out),
                }
            }
            Step::Defaults => {
                self.rpc.request(out, Awaited::Nothing, "session/close", json!({"sessionId": result["sessionId"]}));
                // Another model has its own default effort, and setting a model brings that back.
                if self.launch.engine.model.is_none() {
                    let effort = self.options.current(Setting::Effort).filter(|_| self.unset.is_empty());
                    self.unset.extend(effort.map(|effort| (Setting::Effort, effort)));
                    self.unset.extend(self.options.current(Setting::Model).map(|model| (Setting::Model, model)));
                }
                self.resume(out);
            }
            Step::Fork => {
                out.reports.extend(self.launch.forked(text_of(&result["sessionId"])));
                self.rpc.request(
                    out,
                    Awaited::Start(Step::ForkClosed),
                    "session/close",
                    json!({"sessionId": result["sessionId"]}),
                );
            }
            Step::ForkClosed => self.resume(out),
            Step::Resume | Step::New => {
                match step {
                    Step::Resume => self.launch.resumed(),
                    _ => self.session = text_of(&result["sessionId"]).into(),
                }
                self.preface.extend(self.launch.instructions_news().filter(|_| !self.manner.plugin));
                self.preface.extend(self.launch.recollection.take());
                out.journal = self.manner.journals.clone().map(|folder| Wires::of(folder, &self.session));
                let current = self.options.mode().unwrap_or(text_of(&result["modes"]["currentModeId"])).to_owned();
                self.set_mode(&current, out);
            }
            Step::Setting => self.set_next(out),
        }
    }

    pub(super) fn refused(&mut self, step: Step, error: &str, out: &mut Output) {
        match step {
            // A session that is locked or needs a login is still there, and must not be given up.
            Step::Resume if error.starts_with("Invalid params") => self.begin_anew(out),
            _ => self.give_up(start_refused(error), out),
        }
    }

    pub(super) fn switch(&mut self, change: &Change, out: &mut Output) {
        let mode_takes_a_start = |mode| {
            self.manner.plugin
                || !self.manner.mode_ids.is_empty() && [mode, self.launch.mode].into_iter().any(kimi::has_rules)
        };
        if change.mode.is_some_and(mode_takes_a_start) || !self.launch.adopt(change) {
            return out.report(Report::Switched(Switched::NeedsRestart));
        }
        // dsh says whether it takes images only of the model that it starts with.
        self.takes_images &= !self.manner.plugin || change.choice.model.is_none();
        self.unset = to_set(&self.launch.engine);
        match change.mode {
            Some(mode) => {
                self.launch.mode = mode;
                self.set_mode("", out);
            }
            None => self.set_next(out),
        }
    }

    /// Setting the mode that it is in can fail.
    fn set_mode(&mut self, current: &str, out: &mut Output) {
        match self.manner.mode_ids.iter().find(|(mode, id)| *mode == self.launch.mode && *id != current) {
            Some((_, id)) => {
                self.ask_session(out, Awaited::Start(Step::Setting), "session/set_mode", json!({"modeId": id}))
            }
            None => self.set_next(out),
        }
    }

    /// What a running program won't take, it may take at a start. If not, that says why.
    fn give_up(&self, cause: Fault, out: &mut Output) {
        out.report(if self.is_ready { Report::Switched(Switched::NeedsRestart) } else { Report::Failed(cause) });
    }

    fn place(&self, session: Option<&str>) -> Value {
        let mut params = json!({"cwd": self.launch.folder.to_string_lossy(), "mcpServers": []});
        if let Some(session) = session {
            params["sessionId"] = session.into();
        }
        params
    }

    pub(super) fn resume(&mut self, out: &mut Output) {
        let Some(earlier) = self.launch.conversation.as_ref().filter(|_| self.can_resume) else {
            return self.begin_anew(out);
        };
        self.session = earlier.id.clone();
        let (place, has_moved) =
            (self.place(Some(&self.session)), earlier.folder != self.launch.folder.to_string_lossy());
        match (earlier.borrowed, has_moved) {
            (false, false) => self.rpc.request(out, Awaited::Start(Step::Resume), "session/resume", place),
            // dsh resumes only in the folder that a conversation began in, but a copy can begin anywhere.
            _ if self.manner.plugin => {
                out.send_aside(&json!({"fork": {"source": self.session, "id": uuid::Uuid::new_v4()}}));
            }
            (true, false) if self.can_fork => self.rpc.request(out, Awaited::Start(Step::Fork), "session/fork", place),
            _ => self.begin_anew(out),
        }
    }

    pub(super) fn begin_anew(&mut self, out: &mut Output) {
        out.reports.extend(self.launch.begun_anew());
        self.rpc.request(out, Awaited::Start(Step::New), "session/new", self.place(None));
    }

    fn set_next(&mut self, out: &mut Output) {
        while let Some((setting, wanted)) = self.unset.pop() {
            if self.options.current(setting).as_ref() == Some(&wanted) {
                continue;
            }
            return match self.options.change(setting, &wanted) {
                Ok(params) => self.ask_session(out, Awaited::Start(Step::Setting), "session/set_config_option", params),
                Err(fault) => self.give_up(fault, out),
            };
        }
        if self.is_ready {
            out.reports.extend([Report::Mode(self.launch.mode), Report::Switched(Switched::FromNextTurn)]);
        // A plugin that fails to load costs dsh only a warning, and it would then run ungated.
        } else if self.manner.plugin && !self.plugin_ready {
            out.report(Report::Failed(phrase!("gate-missing", mode = self.launch.mode)));
        } else {
            self.is_ready = true;
            out.report(Report::Ready);
        }
    }
}
