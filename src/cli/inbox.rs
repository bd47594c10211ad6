//! `banz inbox`.

use std::io::IsTerminal;

use super::args::Inbox;
use super::output::{Output, PLAIN};
use super::{Cli, Result, text};
use crate::model::event::Answer;
use crate::model::id::short;
use crate::model::line::Author;
use crate::model::reply::ItemView;
use crate::model::request::{InboxAnswer, InboxDone, InboxList, InboxShow};
use crate::phrase;

pub fn run(cli: &Cli, command: Inbox) -> Result {
    let out = cli.out;
    let answer = |item, answer, done| out.report(&cli.call(InboxAnswer { item, answer })?, |_| done);
    match command {
        Inbox::List => out.show(&cli.call(InboxList { limit: None })?, |items| {
            let row = |item: &ItemView| {
                let note = item
                    .note
                    .as_ref()
                    .map(|note| out.language.say(&phrase!("with-note", title = item.title, note = note)));
                [
                    short(item.id),
                    out.word(item.kind),
                    source(out, item),
                    holder(out, item),
                    out.ago(item.raised),
                    note.unwrap_or(item.title.clone()),
                ]
            };
            out.table(
                ["id", "kind", "from", "holder", "since", "title"],
                items.iter().map(row),
                &phrase!("inbox-empty"),
            )
        }),
        Inbox::Show { item } => show(cli, &cli.call(InboxShow { item })?),
        Inbox::Allow { item, for_session: false } => answer(item, Answer::Allow, phrase!("allowed")),
        Inbox::Allow { item, for_session: true } => {
            answer(item, Answer::AllowForSession, phrase!("closed-allowed-for-session"))
        }
        Inbox::Deny { item, reason } => {
            answer(item, Answer::Deny { reason: reason.map(text).transpose()? }, phrase!("denied"))
        }
        Inbox::Answer { item, text: words } => answer(item, Answer::Text(text(words)?), phrase!("answered")),
        Inbox::Done { item } => out.report(&cli.call(InboxDone { item })?, |_| phrase!("closed-read")),
    }
}

fn show(cli: &Cli, item: &ItemView) -> Result {
    let out = cli.out;
    out.show(item, |item| {
        out.fields([
            ("id", item.id.to_string()),
            ("kind", out.word(item.kind)),
            ("from", source(out, item)),
            ("session", item.session.map(short).unwrap_or_default()),
            ("holder", if item.closed.is_some() { String::new() } else { holder(out, item) }),
            ("note", item.note.clone().unwrap_or_default()),
            ("closed", item.closed.clone().unwrap_or_default()),
        ])?;
        out.line(PLAIN, &format!("\n{}", item.text.as_ref().unwrap_or(&item.title)))
    })?;
    if !item.kind.takes_answer() && item.holder == Author::Me && std::io::stdout().is_terminal() {
        _ = cli.call(InboxDone { item: item.id.to_string() });
    }
    Ok(())
}

fn source(out: Output, item: &ItemView) -> String {
    let agent = item.session.map(|_| out.unless_offline(format!("{}@{}", item.agent, item.device), item.online));
    match (agent, item.contact.clone()) {
        (Some(agent), Some(name)) if name != item.device => {
            out.language.say(&phrase!("for-guest", agent = agent, name = name))
        }
        (agent, sender) => agent.or(sender).unwrap_or_else(|| out.word(Author::Banz)),
    }
}

fn holder(out: Output, item: &ItemView) -> String {
    if item.suggested { out.label("suggested") } else { out.word(item.holder) }
}
