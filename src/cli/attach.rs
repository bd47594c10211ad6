//! Talking to a session in the terminal, a line at a time.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::thread;

use super::client::Client;
use super::output::{ATTENTION, DIM};
use super::transcript::Transcript;
use super::{Cli, Error, Result, is_yes};
use crate::model::event::{Answer, Seq};
use crate::model::id::short;
use crate::model::item::Kind;
use crate::model::reply::{Failure, ItemView, SessionView, Update};
use crate::model::request::{InboxAnswer, InboxShow, SessionFollow, SessionLog, SessionRead, SessionSend, SessionWait};
use crate::model::session::State;
use crate::phrase;

const HISTORY_LINES: u64 = 30;
/// A terminal that edits the line itself silently drops whatever is typed beyond this.
const TERMINAL_LINE_BYTES: usize = if cfg!(target_os = "macos") { 1023 } else { 4095 };

enum Happening {
    Updates(Result<Vec<Update>>),
    Typed(String),
    /// Input has ended. Leave once the lines before this one have been shown.
    LeaveAt(Result<Seq>),
}

struct Attached<'a> {
    cli: &'a Cli,
    client: Client,
    session: String,
    /// What the next line typed would answer.
    ask: Option<ItemView>,
    unconfirmed: Option<String>,
}

pub fn run(cli: &Cli, session: &SessionView) -> Result {
    if !cli.out.json {
        let intro = phrase!("attached", agent = session.agent, device = session.device);
        cli.out.line(DIM, &cli.out.language.say(&intro))?;
    }
    let session = session.id.to_string();
    let (sender, happenings) = mpsc::sync_channel(0);
    let follow = SessionFollow { session: session.clone(), from: None, last: Some(HISTORY_LINES) };
    let (mut batches, updates) = (cli.connect()?.follow(&follow)?, sender.clone());
    thread::spawn(move || batches.try_for_each(|batch| updates.send(Happening::Updates(batch))));
    let (client, id) = (cli.connect()?, session.clone());
    thread::spawn(move || read_input(&sender, client, id));

    let mut attached = Attached { cli, client: cli.connect()?, session, ask: None, unconfirmed: None };
    let mut transcript = Transcript::new(cli.out);
    let (mut shown, mut leave_at) = (0, None);
    for happening in happenings {
        match happening {
            Happening::Updates(updates) => {
                let updates = updates?;
                transcript.print(&updates)?;
                for update in updates {
                    match update {
                        Update::Line(line) => shown = line.seq + 1,
                        Update::Session(session) => attached.track(&session)?,
                        Update::Delta { .. } | Update::Rewind { .. } => {}
                    }
                }
            }
            Happening::Typed(line) => match attached.take(&line) {
                Err(Error::Here(fault)) => cli.out.error(&Failure::new(&fault, cli.out.language)),
                Err(Error::FromNode(failure)) => cli.out.error(&failure),
                outcome => outcome?,
            },
            Happening::LeaveAt(seq) => leave_at = Some(seq?),
        }
        if leave_at.is_some_and(|end| shown >= end) {
            break;
        }
    }
    Ok(())
}

/// When piped input ends, the reply to it is still wanted. On a terminal, Ctrl-D leaves at once.
fn read_input(happenings: &mpsc::SyncSender<Happening>, mut client: Client, session: String) {
    // The channel has no buffer, so once the empty line is taken, all before it have been sent.
    for line in io::stdin().lines().map_while(io::Result::ok).chain([String::new()]) {
        _ = happenings.send(Happening::Typed(line));
    }
    let settled_length = || {
        client.call(&SessionWait { session: session.clone(), timeout_seconds: None })?;
        let last = client.call(&SessionLog { session, from: None, before: None, limit: Some(1), clip: Some(0) })?;
        Ok(last.last().map_or(0, |line| line.seq + 1))
    };
    _ = happenings.send(Happening::LeaveAt(if io::stdin().is_terminal() { Ok(0) } else { settled_length() }));
}

impl Attached<'_> {
    fn track(&mut self, session: &SessionView) -> Result {
        let out = self.cli.out;
        if session.asks.first() != self.ask.as_ref().map(|ask| &ask.id) {
            let show = |item: &_| self.client.call(&InboxShow { item: ToString::to_string(item) });
            self.ask = session.asks.first().map(show).transpose()?;
            if let Some(ask) = self.ask.as_ref().filter(|_| !out.json) {
                let prompt = match ask.kind {
                    Kind::Question => phrase!("attach-question", id = short(ask.id)),
                    _ => phrase!("attach-approval", id = short(ask.id), title = ask.title),
                };
                out.line(ATTENTION, &out.language.say(&prompt))?;
            }
        }
        if !matches!(session.state, State::Working | State::Waiting) && io::stdout().is_terminal() {
            _ = self.client.call(&SessionRead { session: self.session.clone() });
        }
        Ok(())
    }

    /// What needs confirming goes through when the next line is a yes.
    fn send(&mut self, line: &str) -> Result {
        let unconfirmed = self.unconfirmed.take().filter(|_| is_yes(line));
        let confirmed = self.cli.yes || unconfirmed.is_some();
        let text = unconfirmed.unwrap_or_else(|| line.into());
        match self.client.call(&SessionSend { session: self.session.clone(), text, confirmed }) {
            Err(Error::FromNode(failure)) if failure.wants_confirmation() => {
                self.unconfirmed = Some(line.into());
                self.cli.out.line(ATTENTION, &self.cli.go_on(&failure))
            }
            outcome => outcome.map(drop),
        }
    }

    fn take(&mut self, line: &str) -> Result {
        let (item, answer) = match &self.ask {
            _ if line.trim().is_empty() => return Ok(()),
            _ if line.len() >= TERMINAL_LINE_BYTES && io::stdin().is_terminal() => {
                return Err(phrase!("attach-line-cut", id = short(&self.session)).into());
            }
            None => return self.send(line),
            Some(ask) if ask.kind == Kind::Question => (ask.id, Answer::Text(line.into())),
            Some(ask) => (ask.id, verdict(line).ok_or_else(|| phrase!("attach-yes-or-no"))?),
        };
        self.client.call(&InboxAnswer { item: item.to_string(), answer }).map(drop)
    }
}

/// Only what can't be a sentence counts: "no idea what this does" denies nothing.
fn verdict(line: &str) -> Option<Answer> {
    match line.trim().split_once(' ') {
        Some(("n" | "N" | "否", reason)) => Some(Answer::Deny { reason: Some(reason.trim().into()) }),
        _ if is_yes(line) => Some(Answer::Allow),
        _ if line.trim() == "a" => Some(Answer::AllowForSession),
        _ => matches!(&*line.trim().to_lowercase(), "n" | "no" | "否").then_some(Answer::Deny { reason: None }),
    }
}
