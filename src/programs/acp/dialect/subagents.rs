//! Requests for permission from Kimi's subagents, whose calls the protocol doesn't announce.

use std::mem::take;

use serde_json::Value;

use super::Acp;
use crate::model::event::{Answer, Ask, Body};
use crate::phrase;
use crate::programs::acp::asks::Pending;
use crate::programs::acp::kimi_journal::WRITE_TOOL;
use crate::programs::acp::updates::Updates;
use crate::programs::driver::Output;
use crate::programs::json::remove;

impl Acp {
    pub(super) fn hear_subagents_request(&mut self, ticket: String, request: Value, out: &mut Output) {
        if request["toolCall"]["title"] != WRITE_TOOL {
            return self.ask_for_subagent(ticket, request, out);
        }
        self.unseen_writes.push((ticket, request));
        self.ask_about_noted_writes(out);
    }

    pub(super) fn ask_about_noted_writes(&mut self, out: &mut Output) {
        for (ticket, mut request) in take(&mut self.unseen_writes) {
            match self.noted_writes.iter().position(|write| write.is_asked_in(&request["toolCall"])) {
                Some(place) => {
                    request["toolCall"]["rawInput"] = self.noted_writes.remove(place).input;
                    self.ask_for_subagent(ticket, request, out);
                }
                None => self.unseen_writes.push((ticket, request)),
            }
        }
    }

    /// Nobody should allow what they weren't shown.
    pub(super) fn refuse_unseen_writes(&mut self, out: &mut Output) {
        for (ticket, mut request) in take(&mut self.unseen_writes) {
            out.say(Body::Notice(phrase!("write-unseen")));
            Pending::Permission(remove(&mut request, "options")).answer(&ticket, Answer::Deny { reason: None }, out);
        }
    }

    fn ask_for_subagent(&mut self, ticket: String, mut request: Value, out: &mut Output) {
        // No update will end the call, so it isn't kept.
        let call = Updates::default().call_to_approve(&request["toolCall"], out);
        self.ask(ticket, Ask::Tool(call), Pending::Permission(remove(&mut request, "options")), out);
    }
}
