//! What was acknowledged is kept, once, and the model gets each message at most once.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;

use super::{Breach, Findings};
use crate::history::{History, View};

pub fn check(history: &History, end: &View, findings: &mut Findings) {
    let times_in = |lines: &[Value], word: &str| lines.iter().filter(|line| line["text"] == word).count();
    for (exchange, session) in history.acknowledged_messages() {
        let log = end.logs.get(session["id"].as_str().unwrap());
        findings.require(
            log.is_some_and(|log| times_in(log, &exchange.word) == 1),
            Breach::NotKeptOnce,
            &exchange.word,
        );
    }
    for exchange in history.sent("chat_send") {
        let least = usize::from(exchange.reply.is_some());
        let is_once = history.views.values().all(|view| (least..=1).contains(&times_in(&view.chat, &exchange.word)));
        findings.require(is_once, Breach::NotKeptOnce, &exchange.word);
    }
    for (exchange, session) in history.acknowledged("session_file") {
        let labels = end.sessions.get(session["id"].as_str().unwrap()).and_then(|it| it["labels"].as_array());
        findings.require(
            labels.is_some_and(|all| all.contains(&exchange.word.as_str().into())),
            Breach::NotKeptOnce,
            &exchange.word,
        );
    }

    let heard = Vec::from_iter(history.heard.iter().map(String::as_str).filter(|text| text.starts_with("message-")));
    let homes = end.logs.iter().flat_map(|(id, log)| log.iter().filter_map(move |line| Some((message_in(line)?, id))));
    let homes = homes.into_group_map();
    for (word, sessions) in &homes {
        // One that was sent again across a take-over has gone to each of the two secretaries.
        let is_excused = sessions.iter().all_unique() && sessions.iter().all(|id| history.conversations.contains(*id));
        findings.require(sessions.len() == 1 || is_excused, Breach::NotKeptOnce, word);
    }
    for (word, times) in heard.iter().counts() {
        let recorded = homes.get(word).map_or(0, Vec::len);
        findings.require(recorded > 0, Breach::GivenUnrecorded, word);
        findings.require(times <= recorded.max(1), Breach::GivenTwice, word);
    }
    findings.require(history.echoed.is_empty(), Breach::GivenTwice, &history.echoed);

    findings.require(history.stuck.is_empty(), Breach::Stuck, &history.stuck);

    let places: HashMap<_, _> = heard.into_iter().zip(0..).collect();
    for (id, log) in &end.logs {
        let own = log.iter().filter_map(message_in).filter(|word| homes[word].len() == 1);
        findings.require(own.filter_map(|word| places.get(word)).is_sorted(), Breach::GivenOutOfOrder, id);
        let dropped = unexplained(log, &end.sessions[id], |word| places.contains_key(word));
        findings.require(dropped.is_empty(), Breach::DroppedInSilence, (id, &dropped));
    }
}

fn message_in(line: &Value) -> Option<&str> {
    line["text"].as_str().filter(|_| line["kind"] == "user" && line["from"] == "me")
}

/// The messages that the model never got. Each later line that tells of a turn cut short explains one.
fn unexplained<'a>(log: &'a [Value], session: &Value, was_heard: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let is_shelved =
        |line: &Value| session["archived"] == true && session["queue"].as_array().unwrap().contains(&line["seq"]);
    let mut missing = Vec::new();
    for line in log {
        missing.extend(message_in(line).filter(|word| !was_heard(word) && !is_shelved(line)));
        if !missing.is_empty() && (line["kind"] == "error" || line["code"] == "turn-stopped") {
            missing.remove(0);
        }
    }
    missing
}
