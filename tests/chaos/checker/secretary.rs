//! There is one secretary, and what it was handed is settled or back with the person.

use super::{Breach, Findings};
use crate::history::{History, View};

pub fn check(history: &History, end: &View, findings: &mut Findings) {
    for rivals in &history.rivals {
        let [one, other] = &rivals.conversations;
        let is_excused = one != other && rivals.may_follow_take_over && history.conversations.len() > 1;
        findings.require(is_excused, Breach::TwoAtOnce, rivals);
    }
    let forced = history.sent("node_migrate").filter(|exchange| exchange.params["force"] == true).count();
    findings.require(history.conversations.len() <= 1 + forced, Breach::UnforcedTakeOver, &history.conversations);

    for (exchange, _) in history.acknowledged("secretary_hand") {
        let id = exchange.params["item"].as_str().unwrap();
        let is_settled = end.items.get(id).is_some_and(|item| {
            let is_back = item["holder"] == "me" && item["note"].is_string();
            let claims_a_look = item["note"].as_str().is_some_and(|note| note.contains("looked at this"));
            let was_shown = history.heard.iter().any(|prompt| prompt.contains(id));
            item["closed"].is_string() || is_back && (was_shown || !claims_a_look)
        });
        findings.require(is_settled, Breach::ItemLost, (id, end.items.get(id)));
    }
}
