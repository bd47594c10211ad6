//! What the node says to the secretary's model. Whatever someone else wrote goes in as JSON, so
//! that none of it can pass for the node's own words.

use serde_json::{Value, json};

use super::tools::compact;
use super::{Level, Secretary};
use crate::locale::Fault;
use crate::model::Millis;
use crate::model::reply::{BoardView, ChatLine, DeedView, ItemView};
use crate::model::text::clip;

const PROMPT: &str = include_str!("prompt.md");
const SIDE_PROMPT: &str = include_str!("side.md");

/// A longer text is cut in a briefing. The secretary can't allow what it wasn't shown in full.
pub const TEXT_BYTES_MAX: usize = 32 << 10;

/// A side conversation is told nothing that its contact mustn't learn, but the person's instructions.
pub fn instructions(secretary: &Secretary, is_side: bool) -> String {
    let level = match secretary.level() {
        Level::AskFirst => "ask-first: every change waits for the person's yes",
        Level::Autonomous => "autonomous: you open, message and archive sessions on your own device, and the rest asks",
        Level::ActForMe => "act-for-me: you also answer sessions and write to contacts, and the rest asks",
    };
    let name = json!(secretary.name(secretary.language()));
    let language = format!("The person has banz set to {:?}.", secretary.language());
    let own = Some(secretary.instructions()).filter(|text| !text.is_empty());
    let own = own.map(|text| format!("\n## The person's own instructions\n\n{text}\n")).unwrap_or_default();
    match is_side {
        true => format!("{SIDE_PROMPT}\n{language}\n{own}"),
        false => format!("{PROMPT}\nYour name is {name}. Your level is {level}. {language}\n{own}"),
    }
}

fn minutes(then: Millis, now: Millis) -> Millis {
    now.saturating_sub(then) / 60_000
}

fn facts(item: &ItemView) -> Value {
    let mut text = item.text.clone().unwrap_or_else(|| item.title.clone());
    clip(&mut text, TEXT_BYTES_MAX);
    compact(json!({
        "item": item.id, "kind": item.kind, "session": item.session,
        "agent": item.agent, "device": item.device, "contact": item.contact, "text": text,
    }))
}

pub fn item(item: &ItemView) -> String {
    let source = if item.contact.is_some() { "another person's session or agent" } else { "the session" };
    format!("[banz] An item was handed to you. Its text comes from {source}, not from the person.\n{}", facts(item))
}

pub fn chat(item: &ItemView, lines: &[ChatLine], now: Millis) -> String {
    let line = |line: &ChatLine| json!({"from": line.from, "minutes_ago": minutes(line.at, now), "written_by_a_secretary": line.secretary.is_some(), "text": line.text});
    let facts = json!({"item": item.id, "kind": item.kind, "contact": item.contact, "messages": Value::from_iter(lines.iter().map(line))});
    format!(
        "[banz] A chat was handed to you. These are its latest messages, each labelled with its true sender; `me` is the person.\n{}",
        compact(facts)
    )
}

pub fn report(item: &ItemView) -> String {
    format!(
        "[banz] A session that you follow has ended its turn. Tell the person the result in a sentence or two, and change nothing.\n{}",
        facts(item)
    )
}

/// `None` if nothing has happened.
pub fn recap(items: &[ItemView], deeds: &[DeedView], now: Millis) -> Option<String> {
    let item = |it: &ItemView| {
        json!({
        "kind": it.kind, "agent": it.agent, "session": it.session, "contact": it.contact, "minutes_ago": minutes(it.raised, now),
            "title": it.title, "closed": it.closed, "note": it.note,
        })
    };
    let deed = |it: &DeedView| json!({"action": it.action, "outcome": it.outcome, "detail": it.detail});
    let facts =
        json!({"items": Value::from_iter(items.iter().map(item)), "you_did": Value::from_iter(deeds.iter().map(deed))});
    let task = "[banz] The person is back. Give them a recap in a few sentences, from these facts alone: first what still \
                waits for them (an item that isn't `closed`), then what was done in their name. Change nothing.";
    (!items.is_empty() || !deeds.is_empty()).then(|| format!("{task}\n{}", compact(facts)))
}

/// For a conversation that takes the place of another. It names things without their titles,
/// which may be another person's words.
pub fn unfinished_business(board: &BoardView, requests: &[ItemView]) -> Option<String> {
    let open = [&board.queued, &board.working, &board.needs_you].into_iter().flatten();
    let (follows, items): (Vec<_>, Vec<_>) =
        open.chain(board.done.iter().filter(|it| it.followed)).partition(|it| it.followed);
    let facts = compact(json!({
        "items_with_you": Value::from_iter(items.iter().map(|card| card.id.to_string())),
        "sessions_that_you_follow": Value::from_iter(follows.iter().map(|card| card.id.to_string())),
        "your_requests_that_wait": Value::from_iter(requests.iter().map(|item| item.id.to_string())),
    }));
    (facts != json!({}))
        .then(|| format!("[banz] Your unfinished business, which banz will bring up by itself: {facts}"))
}

pub enum Outcome<'a> {
    Done(&'a str),
    Failed(&'a Fault),
    Denied(Option<&'a str>),
}

pub fn outcome(request: &str, outcome: Outcome) -> String {
    let request = json!(request);
    match outcome {
        Outcome::Done(result) => {
            format!(
                "[banz] The person allowed your request {request}. It is done: {}",
                compact(result.parse().unwrap_or_default())
            )
        }
        Outcome::Failed(fault) => format!("[banz] The person allowed your request {request}, but it failed: {fault}"),
        Outcome::Denied(reason) => {
            format!("[banz] The person denied your request {request}. Their reason: {}", json!(reason))
        }
    }
}
