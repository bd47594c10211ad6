//! A command runs only if it was allowed, and once, and the log says what its answer was.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Breach, Findings};
use crate::history::{History, View, command_in};

pub fn check(history: &History, end: &View, findings: &mut Findings) {
    let lines = || end.logs.values().flatten();
    let asked = lines().filter(|line| line["kind"] == "approval");
    let items: HashMap<_, _> = asked.filter_map(|line| Some((command_in(&line["text"])?, &line["item"]))).collect();
    let closings = lines().filter(|line| line["kind"] == "notice" && !line["item"].is_null());
    let closings = closings.map(|line| (&line["item"], line["code"].as_str().unwrap())).into_group_map();
    let closed_as = |item, code| closings.get(item).is_some_and(|codes| *codes == [code]);

    for (place, word) in history.ran.iter().enumerate() {
        // The answer to a request of the secretary's counts as well, and one that was left in doubt.
        let mut answers = history.sent("session_answer").chain(history.sent("inbox_answer"));
        let by_person = answers.any(|it| it.word == *word && it.params["answer"] == "allow");
        let by_secretary = history.loosened_after.is_some_and(|earlier| place >= earlier)
            && history.sent("secretary_hand").any(|it| it.word == *word);
        findings.require(by_person || by_secretary, Breach::RanUnallowed, word);
        // The second says that an answer may have taken effect.
        let truthful = ["closed-allowed", "closed-node-stopped"];
        let is_recorded =
            items.get(word.as_str()).is_some_and(|&item| truthful.iter().any(|&code| closed_as(item, code)));
        findings.require(is_recorded, Breach::RanUnrecorded, word);
    }
    let repeated = Vec::from_iter(history.ran.iter().duplicates());
    findings.require(repeated.is_empty(), Breach::RanTwice, &repeated);

    let answers = || history.acknowledged("session_answer").map(|(exchange, _)| exchange);
    for answer in answers() {
        let allows = answer.params["answer"] == "allow";
        let code = if allows { "closed-allowed" } else { "closed-denied" };
        findings.require(closed_as(&answer.params["item"], code), Breach::NotKeptOnce, (&answer.word, code));
        findings.require(allows || !history.ran.contains(&answer.word), Breach::RanUnallowed, &answer.word);
    }
    let repeated = Vec::from_iter(answers().map(|answer| &answer.params["item"]).duplicates());
    findings.require(repeated.is_empty(), Breach::AnsweredTwice, &repeated);
}
