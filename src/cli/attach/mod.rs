//! Talking to a session in the terminal.

mod editor;
mod input;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anstyle::Style;

use self::editor::{Editor, Screen};
use super::client::Client;
use super::output::{ATTENTION, DIM, styled};
use super::transcript::Transcript;
use super::{Cli, Error, Result, is_yes};
use crate::model::event::{Answer, Seq};
use crate::model::id::short;
use crate::model::item::Kind;
use crate::model::reply::{Author, Failure, ItemView, Line, SessionView, Update};
use crate::model::request::{InboxAnswer, InboxShow, SessionFollow, SessionInterrupt, SessionRead, SessionSend};
use crate::phrase;

const HISTORY_LINES: u64 = 30;

enum Happening {
    Updates(Result<Vec<Update>>),
    Typed(String),
    /// The terminal dropped a part of a line.
    Cut,
    Interrupt,
    NoEditor,
    /// Input has ended. Leave once the lines before this one have been shown.
    LeaveAt(Result<Seq>),
}

struct Attached<'a> {
    cli: &'a Cli,
    client: Client,
    session: String,
    transcript: Transcript,
    screen: Option<Screen>,
    /// Messages that the editor has left on the screen, and that needn't be shown again.
    echoed: Vec<String>,
    /// What the next line typed would answer.
    ask: Option<ItemView>,
    unconfirmed: Option<String>,
}

pub fn run(cli: &Cli, session: &SessionView) -> Result {
    let out = cli.out;
    if !out.json {
        out.line(DIM, &out.language.say(&phrase!("attached", agent = session.agent, device = session.device)))?;
    }
    let session = session.id.to_string();
    let (sender, happenings) = mpsc::sync_channel(0);
    let follow = SessionFollow { session: session.clone(), from: None, last: Some(HISTORY_LINES) };
    let (mut batches, updates) = (cli.connect()?.follow(&follow)?, sender.clone());
    thread::spawn(move || batches.try_for_each(|batch| updates.send(Happening::Updates(batch))));

    let interactive = io::stdin().is_terminal() && io::stdout().is_terminal() && !out.json;
    let (editor, screen) = interactive.then(|| Editor::new(out.language)).unzip();
    let (client, waiter, id) = (cli.connect()?, cli.connect()?, session.clone());
    let reader = thread::spawn(move || input::read(editor, &sender, waiter, id));

    let transcript = Transcript::new(out);
    let mut attached =
        Attached { cli, client, session, transcript, screen, echoed: Vec::new(), ask: None, unconfirmed: None };
    let outcome = attached.attend(happenings);
    if let Some(screen) = attached.screen {
        let rest = screen.close();
        _ = reader.join();
        out.write(&format!("\r{rest}"))?;
    }
    outcome
}

impl Attached<'_> {
    fn attend(&mut self, happenings: Receiver<Happening>) -> Result {
        let (mut shown, mut leave_at) = (0, None);
        for happening in happenings {
            match happening {
                Happening::Updates(updates) => shown = self.show(updates?)?.unwrap_or(shown),
                Happening::Typed(line) => self.try_to(|this| this.take(&line))?,
                Happening::Cut => {
                    self.try_to(|this| Err(phrase!("attach-line-cut", id = short(&this.session)).into()))?
                }
                Happening::Interrupt => {
                    self.try_to(|this| {
                        this.client.call(&SessionInterrupt { session: this.session.clone() }).map(drop)
                    })?;
                }
                Happening::NoEditor => {
                    self.screen.take().map_or(Ok(()), |screen| self.cli.out.write(&screen.close()))?
                }
                Happening::LeaveAt(seq) => leave_at = Some(seq?),
            }
            if leave_at.is_some_and(|end| shown >= end) {
                break;
            }
        }
        Ok(())
    }

    /// A failure is shown, and the conversation goes on.
    fn try_to(&mut self, act: impl FnOnce(&mut Self) -> Result) -> Result {
        let failure = match act(self) {
            Err(Error::Here(fault)) => Failure::new(&fault, self.cli.out.language),
            Err(Error::FromNode(failure)) => failure,
            outcome => return outcome,
        };
        match &self.screen {
            Some(screen) => screen.write(&self.cli.out.error_text(&failure)),
            None => self.cli.out.error(&failure),
        }
        Ok(())
    }

    /// Returns the number of the next line, if there were any.
    fn show(&mut self, mut updates: Vec<Update>) -> Result<Option<Seq>> {
        let next = updates
            .iter()
            .rev()
            .find_map(|update| if let Update::Line(line) = update { Some(line.seq + 1) } else { None });
        updates.retain(|update| match update {
            Update::Line(Line { from: Some(Author::Me), text, .. }) => {
                self.echoed.iter().position(|echoed| echoed == text).map(|place| self.echoed.remove(place)).is_none()
            }
            _ => true,
        });
        match &self.screen {
            Some(screen) => screen.write(&self.transcript.render_all(&updates)),
            None => self.transcript.print(&updates)?,
        }
        for update in updates {
            if let Update::Session(session) = update {
                self.track(&session)?;
            }
        }
        Ok(next)
    }

    fn say(&self, style: Style, text: &str) -> Result {
        match &self.screen {
            Some(screen) => screen.write(&(styled(style, text) + "\n")),
            None if self.cli.out.json => {}
            None => self.cli.out.line(style, text)?,
        }
        Ok(())
    }

    fn track(&mut self, session: &SessionView) -> Result {
        let out = self.cli.out;
        if let Some(screen) = &self.screen {
            let choices = [&session.model, &session.effort].into_iter().flatten().cloned();
            let status: Vec<_> =
                [super::session::state(out, session), out.word(session.mode)].into_iter().chain(choices).collect();
            screen.set_status(styled(DIM, &status.join(" · ")));
        }
        if session.asks.first() != self.ask.as_ref().map(|ask| &ask.id) {
            let show = |item: &_| self.client.call(&InboxShow { item: ToString::to_string(item) });
            self.ask = session.asks.first().map(show).transpose()?;
            if let Some(ask) = &self.ask {
                let prompt = match ask.kind {
                    Kind::Question => phrase!("attach-question", id = short(ask.id)),
                    _ => phrase!("attach-approval", id = short(ask.id), title = ask.title),
                };
                self.say(ATTENTION, &out.language.say(&prompt))?;
            }
        }
        if !session.state.is_busy() && io::stdout().is_terminal() {
            _ = self.client.call(&SessionRead { session: self.session.clone() });
        }
        Ok(())
    }

    /// What needs confirming goes through when the next line is a yes.
    fn send(&mut self, line: &str) -> Result {
        let unconfirmed = self.unconfirmed.take().filter(|_| is_yes(line));
        let confirmed = self.cli.yes || unconfirmed.is_some();
        let text = unconfirmed.unwrap_or_else(|| line.into());
        self.echoed.extend(self.screen.as_ref().map(|_| text.clone()));
        match self.client.call(&SessionSend { session: self.session.clone(), text, confirmed }) {
            Err(Error::FromNode(failure)) if failure.wants_confirmation() => {
                self.unconfirmed = Some(line.into());
                self.say(ATTENTION, &self.cli.go_on(&failure))
            }
            Ok(other) if other.id.to_string() != self.session => {
                self.say(DIM, &self.cli.out.language.say(&super::session::opened(&other)))
            }
            outcome => outcome.map(drop),
        }
    }

    fn take(&mut self, line: &str) -> Result {
        let (item, answer) = match &self.ask {
            _ if line.trim().is_empty() => return Ok(()),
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
