//! Asking an ACP program what it offers. Only a session can tell, so one is opened and dropped.

use serde_json::{Value, json};

use super::options::{Options, Setting};
use super::{Manner, hello, kimi};
use crate::model::offer::{Entry, Model, Offer};
use crate::model::session::Report;
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{each, entry, remove, text_of};
use crate::programs::rpc::{self, Incoming, Rpc};
use crate::programs::{Launch, start_refused};

pub struct Survey {
    launch: Launch,
    manner: Manner,
    rpc: Rpc<Awaited>,
    session: Value,
    can_delete: bool,
    options: Options,
    /// A model's efforts show only while it is chosen. This many have been.
    models_tried: usize,
    has_commands: bool,
    offer: Offer,
}

#[derive(Clone, Copy)]
enum Awaited {
    Hello,
    Session,
    Model,
    Gone,
}

impl Survey {
    pub(super) fn new(launch: Launch, manner: Manner) -> Self {
        let (rpc, session, options, offer) = Default::default();
        Self { launch, manner, rpc, session, can_delete: false, options, models_tried: 0, has_commands: false, offer }
    }

    fn take_reply(&mut self, awaited: Awaited, reply: Result<Value, String>, out: &mut Output) {
        match (awaited, reply) {
            (Awaited::Hello, Ok(reply)) => {
                self.can_delete = !reply["agentCapabilities"]["sessionCapabilities"]["delete"].is_null();
                let place = json!({"cwd": self.launch.folder.to_string_lossy(), "mcpServers": []});
                self.rpc.request(out, Awaited::Session, "session/new", place);
            }
            (Awaited::Session, Ok(mut reply)) => {
                (self.session, self.options) =
                    (remove(&mut reply, "sessionId"), Options(remove(&mut reply, "configOptions")));
                self.offer.logged_in = true;
                let models = &mut self.offer.models;
                models.default_model = self.options.current(Setting::Model);
                models.any_model = self.manner.plugin;
                let known = self.options.entries(Setting::Model).into_iter();
                models.known = known.map(|entry| Model { entry, ..Model::default() }).collect();
                if self.manner.plugin {
                    out.send_aside(&json!({"survey": {"session": self.session}}));
                }
                self.go_on(out);
            }
            (Awaited::Model, reply) => {
                let efforts = Options(remove(&mut reply.unwrap_or_default(), "configOptions")).entries(Setting::Effort);
                self.offer.models.known[self.models_tried].efforts = efforts.into_iter().map(|it| it.name).collect();
                self.models_tried += 1;
                self.go_on(out);
            }
            (Awaited::Gone, _) => self.finish(out),
            (Awaited::Session, Err(error)) if error.starts_with("Authentication required") => self.finish(out),
            (Awaited::Hello | Awaited::Session, Err(error)) => out.report(Report::Failed(start_refused(&error))),
        }
    }

    fn go_on(&mut self, out: &mut Output) {
        if self.session.is_null() || self.rpc.is_waiting() {
            return;
        }
        if let Some(model) = self.offer.models.known.get(self.models_tried) {
            let mut params = self.options.change(Setting::Model, &model.entry.name).unwrap_or_default();
            params["sessionId"] = self.session.clone();
            self.rpc.request(out, Awaited::Model, "session/set_config_option", params);
        // The protocol lets a program say nothing of its commands.
        } else if self.has_commands || !self.manner.plugin && !self.manner.announces_skills {
            let method = if self.can_delete { "session/delete" } else { "session/close" };
            self.rpc.request(out, Awaited::Gone, method, json!({"sessionId": self.session.take()}));
        }
    }

    fn take_notice(&mut self, method: &str, params: &Value, out: &mut Output) {
        if method == "_banz/surveyed" {
            self.offer.logged_in = params["loggedIn"] != false;
            self.offer.commands = each(&params["commands"]).iter().map(entry).collect();
            self.offer.skills = each(&params["skills"]).iter().map(entry).collect();
        } else if let Some(commands) = params["update"]["availableCommands"].as_array() {
            let skill = |command: &Value| kimi::skill(text_of(&command["name"])).map(String::from);
            (self.offer.commands, self.offer.skills) = Default::default();
            for command in commands {
                match skill(command).filter(|_| self.manner.announces_skills) {
                    Some(name) => self.offer.skills.push(Entry { name, ..entry(command) }),
                    None => self.offer.commands.push(entry(command)),
                }
            }
        } else {
            return;
        }
        self.has_commands = true;
        self.go_on(out);
    }

    fn finish(&mut self, out: &mut Output) {
        out.report(Report::Offered(std::mem::take(&mut self.offer).into()));
    }
}

impl Dialect for Survey {
    fn open(&mut self, out: &mut Output) {
        self.rpc.request(out, Awaited::Hello, "initialize", hello());
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        match self.rpc.read(line) {
            Some(Incoming::Reply(awaited, reply)) => self.take_reply(awaited, reply, out),
            Some(Incoming::Notification { method, params }) => self.take_notice(&method, &params, out),
            Some(Incoming::Request { ticket, .. }) => rpc::refuse(out, &ticket),
            None => {}
        }
    }
}
