//! `banz contact`, `banz org` and `banz chat`.

use std::io::IsTerminal;

use super::args::{Chat, Contact, Org};
use super::output::{BOLD, DIM, Output, inert, styled};
use super::{Cli, Result, node, text};
use crate::model::Word;
use crate::model::id::short;
use crate::model::line::Author;
use crate::model::reply::{ChatLine, ContactView, OrgView};
use crate::model::request::{
    ChatLog, ChatRead, ChatSend, ContactAdd, ContactInvite, ContactList, ContactRemove, ContactRename, OrgCreate,
    OrgDelete, OrgList, OrgSet,
};
use crate::model::text::listed;
use crate::phrase;

pub fn contact(cli: &Cli, command: Contact) -> Result {
    let out = cli.out;
    match command {
        Contact::Invite { known_as } => out.show(&cli.call(ContactInvite { name: known_as })?, |invitation| {
            out.say(&phrase!("contact-invite-intro", minutes = invitation.valid_seconds.div_ceil(60)))?;
            node::list_ways_in(out, "contact add", invitation)
        }),
        Contact::Add { code, addr, known_as } => {
            let contact = cli.call(ContactAdd { code, address: addr, name: known_as })?;
            out.report(&contact, |contact| phrase!("contact-added", name = contact.name))
        }
        Contact::List { all } => out.show(&cli.call(ContactList { all })?, |contacts| {
            let row = |it: &ContactView| {
                let state = match it {
                    ContactView { left: true, .. } => "left",
                    ContactView { online: true, .. } => "online",
                    ContactView { online: false, .. } => "offline",
                };
                [it.name.clone(), short(it.id), out.label(state), listed(&it.orgs), listed(&it.agents)]
            };
            out.table(["name", "id", "state", "orgs", "may-use"], contacts.iter().map(row), &phrase!("no-contacts"))
        }),
        Contact::Rename { contact, name } => {
            out.report(&cli.call(ContactRename { contact, name })?, |it| phrase!("renamed", name = it.name))
        }
        Contact::Remove { contact } => {
            let done = cli.call_confirming(|confirmed| ContactRemove { contact: contact.clone(), confirmed })?;
            out.report(&done, |_| phrase!("contact-removed", name = contact))
        }
    }
}

pub fn org(cli: &Cli, command: Org) -> Result {
    let out = cli.out;
    let table = |orgs: &[OrgView]| {
        let row = |it: &OrgView| [it.name.clone(), listed(&it.members), listed(&it.agents)];
        out.table(["name", "members", "may-use"], orgs.iter().map(row), &phrase!("no-orgs"))
    };
    let show = |org: OrgView| out.show(&org, |org| table(std::slice::from_ref(org)));
    let set = |org, name, add, remove| show(cli.call(OrgSet { org, name, add, remove })?);
    match command {
        Org::Create { name, contacts } => show(cli.call(OrgCreate { name, members: contacts })?),
        Org::Add { org, contacts } => set(org, None, contacts, Vec::new()),
        Org::Remove { org, contacts } => set(org, None, Vec::new(), contacts),
        Org::Rename { org, name } => set(org, Some(name), Vec::new(), Vec::new()),
        Org::List => out.show(&cli.call(OrgList {})?, |orgs| table(orgs)),
        Org::Delete { org } => {
            let done = cli.call_confirming(|confirmed| OrgDelete { org: org.clone(), confirmed })?;
            out.report(&done, |_| phrase!("agent-gone", name = org))
        }
    }
}

pub fn chat(cli: &Cli, command: Chat) -> Result {
    let out = cli.out;
    match command {
        Chat::Send { contact, text: words } => {
            out.report(&cli.call(ChatSend { to: contact.clone(), text: text(words)? })?, |line| match line.delivered {
                true => phrase!("chat-delivered", name = contact),
                false => phrase!("chat-waits", name = contact),
            })
        }
        Chat::Log { contact, last } => {
            let lines = latest_lines(cli, &contact, last.unwrap_or(usize::MAX))?;
            match &lines[..] {
                _ if out.json => Output::json_lines(&lines)?,
                [] => out.say(&phrase!("nothing"))?,
                lines => out.write(&lines.iter().map(|line| render(out, line)).collect::<String>())?,
            }
            // A script that reads the chat isn't the person reading it.
            if let Some(last) = lines.last()
                && std::io::stdout().is_terminal()
            {
                _ = cli.call(ChatRead { with: contact, through: Some(last.id) });
            }
            Ok(())
        }
    }
}

fn latest_lines(cli: &Cli, with: &str, count: usize) -> Result<Vec<ChatLine>> {
    let (mut client, mut lines) = (cli.connect()?, Vec::<ChatLine>::new());
    loop {
        let (before, limit) = (lines.last().map(|line| line.id), Some(count - lines.len()));
        match client.call(&ChatLog { with: with.into(), before, limit, clip: None })? {
            page if page.is_empty() => return Ok(lines.into_iter().rev().collect()),
            page => lines.extend(page.into_iter().rev()),
        }
    }
}

/// The text is indented, so that none of it can pass for the heading of another message.
fn render(out: Output, line: &ChatLine) -> String {
    let secretary = line.secretary.as_ref().map(|name| out.language.say(&phrase!("chat-by-secretary", name = name)));
    let notes =
        secretary.into_iter().chain([out.ago(line.at)]).chain((!line.delivered).then(|| out.label("undelivered")));
    let notes = notes.collect::<Vec<_>>().join(" · ");
    format!(
        "{}  {}\n{}\n",
        styled(BOLD, &if line.from == Author::Me.word() { out.word(Author::Me) } else { line.from.clone() }),
        styled(DIM, &notes),
        textwrap::indent(&inert(&line.text), "  ")
    )
}
