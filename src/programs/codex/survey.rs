//! Asking Codex what it offers.

use serde_json::{Value, json};

use super::commands::COMMANDS;
use super::thread::{ThreadPlan, hello};
use crate::model::offer::{Entry, Model, Offer};
use crate::model::session::Report;
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{each, entry, text_of};
use crate::programs::rpc::{self, Incoming, Rpc};
use crate::programs::start_refused;

pub struct Survey {
    plan: ThreadPlan,
    /// Each request is awaited under its method's name.
    rpc: Rpc<&'static str>,
    offer: Offer,
}

impl Survey {
    pub fn new(plan: ThreadPlan) -> Self {
        Self { plan, rpc: Rpc::default(), offer: Offer::default() }
    }

    fn go_on(&mut self, answered: &str, reply: &Value, out: &mut Output) {
        let (method, params) = match answered {
            "initialize" => {
                rpc::notify(out, "initialized", json!({}));
                ("account/read", json!({}))
            }
            "account/read" => {
                let needs_login = reply["account"].is_null() && reply["requiresOpenaiAuth"] == true;
                self.offer.logged_in = !needs_login || self.plan.has_profile();
                ("config/read", json!({"cwd": self.plan.folder()}))
            }
            "config/read" => {
                self.plan.heed_config(&reply["config"]);
                ("model/list", json!({}))
            }
            "model/list" => {
                self.plan.heed_models(reply);
                self.offer.models.known = each(&reply["data"]).iter().map(model).collect();
                self.offer.models.default_model = self.plan.model().map(String::from);
                self.offer.models.any_model = true;
                ("skills/list", json!({"cwds": [self.plan.folder()]}))
            }
            _ => {
                self.offer.skills = self.plan.skills(reply).map(entry).collect();
                self.offer.commands = COMMANDS.map(|(name, description)| Entry::new(name, description)).into();
                return out.report(Report::Offered(std::mem::take(&mut self.offer).into()));
            }
        };
        self.rpc.request(out, method, method, params);
    }
}

impl Dialect for Survey {
    fn open(&mut self, out: &mut Output) {
        self.rpc.request(out, "initialize", "initialize", hello());
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        match self.rpc.read(line) {
            Some(Incoming::Reply(answered, Ok(reply))) => self.go_on(answered, &reply, out),
            Some(Incoming::Reply(_, Err(error))) => out.report(Report::Failed(start_refused(&error))),
            _ => {}
        }
    }
}

fn model(model: &Value) -> Model {
    let efforts = each(&model["supportedReasoningEfforts"]).iter().map(|it| text_of(&it["reasoningEffort"]).into());
    Model {
        entry: Entry::new(text_of(&model["id"]), text_of(&model["description"])),
        id: None,
        efforts: efforts.collect(),
    }
}
