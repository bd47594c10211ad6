//! What an ACP program or our plugin can wait for, and how each is answered.

use serde_json::{Value, json};

use crate::model::event::Answer;
use crate::programs::driver::Output;
use crate::programs::json::{DECLINED, answers, declined_because, each, text_of};
use crate::programs::rpc;

pub enum Pending {
    /// With the options that the program offers.
    Permission(Value),
    /// A form, as questions whose ids are its fields.
    Form(Vec<Value>),
    /// With the call's id.
    PluginGate(Value),
    PluginQuestions(Value),
}

impl Pending {
    /// Returns what the person said that the protocol had no place for.
    pub fn answer(self, ticket: &str, answer: Answer, out: &mut Output) -> Option<String> {
        let aside = |out: &mut Output, answer| out.send_aside(&json!({"ticket": ticket, "answer": answer}));
        match (self, answer) {
            (Self::Permission(options), answer) => {
                // Never an "always", which would outlast this call.
                let kind = if answer == Answer::Allow { "allow_once" } else { "reject_once" };
                let option = each(&options).iter().find(|option| option["kind"] == kind);
                let selected = |option: &Value| json!({"outcome": "selected", "optionId": option["optionId"]});
                rpc::respond(out, ticket, json!({"outcome": option.map_or(json!({"outcome": "cancelled"}), selected)}));
                return declined_because(&answer);
            }
            // A form takes only the options that it offers.
            (Self::Form(fields), Answer::Text(text)) if !answers(&fields, &text).all(is_offered) => {
                rpc::respond(out, ticket, json!({"action": "decline"}));
                return Some(format!("My answer to your question is: {text}"));
            }
            (Self::Form(fields), Answer::Text(text)) => {
                let fill = |(field, text): (&Value, &str)| {
                    let value = if field["multiSelect"] == true {
                        text.split(',').map(str::trim).collect()
                    } else {
                        json!(text)
                    };
                    (text_of(&field["id"]).to_owned(), value)
                };
                rpc::respond(
                    out,
                    ticket,
                    json!({"action": "accept", "content": answers(&fields, &text).map(fill).collect::<Value>()}),
                );
            }
            (Self::Form(_), answer) => {
                rpc::respond(out, ticket, json!({"action": "decline"}));
                return declined_because(&answer);
            }
            (Self::PluginGate(_), Answer::Allow) => aside(out, json!({"kind": "allow"})),
            (Self::PluginGate(_), Answer::Deny { reason: Some(reason) }) => {
                aside(out, json!({"kind": "deny", "reason": reason}))
            }
            (Self::PluginGate(_), _) => aside(out, json!({"kind": "deny", "reason": DECLINED})),
            (Self::PluginQuestions(asked), answer) => {
                let text = if let Answer::Text(text) = &answer { text } else { DECLINED };
                let answers = answers(each(&asked), text)
                    .map(|(question, text)| json!({"id": question["id"], "selected": [text]}));
                aside(out, json!({"answers": answers.collect::<Value>()}));
            }
        }
        None
    }

    /// What the protocol asks of a client that cancels the turn.
    pub fn cancel(self, ticket: &str, out: &mut Output) {
        match self {
            Self::Permission(_) => rpc::respond(out, ticket, json!({"outcome": {"outcome": "cancelled"}})),
            other => _ = other.answer(ticket, Answer::Deny { reason: None }, out),
        }
    }
}

fn is_offered((field, text): (&Value, &str)) -> bool {
    let options = each(&field["options"]);
    let offered = |label: &str| options.iter().any(|option| option["label"] == label.trim());
    options.is_empty() || if field["multiSelect"] == true { text.split(',').all(offered) } else { offered(text) }
}

/// An elicitation's fields. Its message has a line for each.
pub fn form_fields(request: &Value) -> Vec<Value> {
    let mut lines = text_of(&request["message"]).lines();
    let fields = request["requestedSchema"]["properties"].as_object().into_iter().flatten();
    let question = |(id, field): (&String, &Value)| {
        let options = each(&field["oneOf"]).iter().chain(each(&field["items"]["anyOf"]));
        let options: Value =
            options.map(|option| json!({"label": option["const"], "description": option["description"]})).collect();
        let text = lines.next().unwrap_or(text_of(&field["title"]));
        json!({"id": id, "question": text, "options": options, "multiSelect": field["type"] == "array"})
    };
    fields.map(question).collect()
}
