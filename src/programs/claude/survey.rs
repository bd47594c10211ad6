//! Asking Claude Code what it offers.

use serde_json::{Value, json};

use super::frames::request;
use crate::model::offer::{Entry, Model, Offer};
use crate::model::session::Report;
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{each, entry, text_of};
use crate::programs::start_refused;

/// These work only in its own terminal, or need tools that banz withholds.
const USELESS_HERE: [&str; 7] = ["agents", "color", "focus", "heapdump", "list-agents", "loop", "workflow-launch-exec"];

#[derive(Default)]
pub struct Survey {
    offer: Offer,
}

impl Dialect for Survey {
    fn open(&mut self, out: &mut Output) {
        ask("initialize", out);
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        let frame: Value = serde_json::from_slice(line).unwrap_or_default();
        let (envelope, reply) = (&frame["response"], &frame["response"]["response"]);
        match text_of(&envelope["request_id"]) {
            "initialize" if envelope["subtype"] != "success" => {
                out.report(Report::Failed(start_refused(text_of(&envelope["error"]))))
            }
            "initialize" => {
                self.take_handshake(reply);
                ask("get_settings", out);
            }
            "get_settings" => {
                self.offer.models.default_model = reply["applied"]["model"].as_str().map(String::from);
                ask("reload_skills", out);
            }
            // Only this tells its bundled skills from its commands.
            "reload_skills" => {
                let is_skill = |it: &mut Entry| each(&reply["skills"]).iter().any(|skill| skill["name"] == it.name);
                self.offer.skills.extend(self.offer.commands.extract_if(.., is_skill));
                out.report(Report::Offered(std::mem::take(&mut self.offer).into()));
            }
            _ => {}
        }
    }
}

impl Survey {
    fn take_handshake(&mut self, reply: &Value) {
        let account = &reply["account"];
        self.offer.logged_in = account["tokenSource"] != "none"
            || account["apiKeySource"].is_string()
            || account["apiProvider"] != "firstParty";
        self.offer.models.any_model = true;
        // That one is the built-in default, whatever the user's settings say.
        let models = each(&reply["models"]).iter().filter(|model| model["value"] != "default");
        self.offer.models.known.extend(models.map(|model| Model {
            entry: Entry::new(text_of(&model["value"]), text_of(&model["description"])),
            id: model["resolvedModel"].as_str().map(String::from),
            efforts: each(&model["supportedEffortLevels"]).iter().map(|level| text_of(level).into()).collect(),
        }));
        for command in each(&reply["commands"]) {
            let entry = match command["menuDescription"].as_str() {
                Some(short) => Entry::new(text_of(&command["name"]), short),
                None => entry(command),
            };
            if command["builtin"] != true {
                self.offer.skills.push(entry);
            } else if !entry.name.starts_with('_') && !USELESS_HERE.contains(&&*entry.name) {
                self.offer.commands.push(entry);
            }
        }
    }
}

fn ask(subtype: &str, out: &mut Output) {
    out.send(&request(subtype, json!({"subtype": subtype})));
}
