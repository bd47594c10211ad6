//! Talking to a session in the terminal.

mod dialogs;
mod editor;
mod input;
mod palette;
mod screen;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Instant;

use anstyle::Style;

use self::dialogs::{Dialog, LOCAL_COMMANDS};
use self::editor::Editor;
use self::screen::Screen;
use super::client::Client;
use super::output::{DIM, fitted, styled, wrapped};
use super::transcript::Transcript;
use super::{Cli, Error, Result, session};
use crate::locale::Phrase;
use crate::model::Word;
use crate::model::attachment::Attachment;
use crate::model::event::Seq;
use crate::model::id::{ItemId, short};
use crate::model::line::{Author, Line, Update};
use crate::model::offer::Entry;
use crate::model::reply::{CommandView, Failure, Group, ItemView, Palette, SessionView};
use crate::model::request::{InboxShow, SessionFollow, SessionInterrupt, SessionLog, SessionPalette, SessionRead};
use crate::model::slash::Slash;
use crate::phrase;

const LINES_SHOWN: u64 = 30;
/// The arrow keys recall what the person wrote among this many.
const LINES_RECALLED: usize = 1000;

enum Happening {
    Updates(Result<Vec<Update>>),
    Palette(Box<Palette>),
    Typed {
        line: String,
        begun: Instant,
    },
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
    session: SessionView,
    transcript: Transcript,
    screen: Option<Screen>,
    /// Has the palette fetched again, since what can be used changes with the session.
    refresh: SyncSender<()>,
    /// Messages that the editor has left on the screen, and that needn't be shown again.
    echoed: Vec<String>,
    /// For the next message.
    attachments: Vec<Attachment>,
    ask: Option<ItemView>,
    /// When that was shown.
    asked_at: Instant,
    /// To its first questions.
    answers: Vec<String>,
    /// The item of the latest line, if that asks.
    last_ask_shown: Option<ItemId>,
    dialog: Option<Dialog>,
    leave_at: Option<Seq>,
}

pub fn run(cli: &Cli, session: SessionView) -> Result {
    let (out, id) = (cli.out, session.id.to_string());
    if !out.json {
        out.line(DIM, &out.language.say(&phrase!("attached", agent = session.agent, device = session.device)))?;
    }
    let (sender, happenings) = mpsc::sync_channel(0);
    let follow = SessionFollow { session: id.clone(), from: None, last: Some(LINES_SHOWN) };
    let (mut batches, updates) = (cli.connect()?.follow(&follow)?, sender.clone());
    thread::spawn(move || batches.try_for_each(|batch| updates.send(Happening::Updates(batch))));

    let (mut client, (refresh, refreshes)) = (cli.connect()?, mpsc::sync_channel(1));
    let (mut editor, mut screen) = (None, None);
    if io::stdin().is_terminal() && io::stdout().is_terminal() && !out.json {
        let log = SessionLog { session: id.clone(), from: None, before: None, limit: Some(LINES_RECALLED), clip: None };
        let written = client.call(&log)?.into_iter().filter(|line| line.from == Some(Author::Me));
        (editor, screen) = Some(Editor::new(out, written.map(|line| line.text))).unzip();
        let (mut client, request, sender) = (cli.connect()?, SessionPalette { session: id.clone() }, sender.clone());
        thread::spawn(move || {
            for palette in [()].into_iter().chain(refreshes).filter_map(|()| client.call(&request).ok()) {
                // A program that won't start isn't started again after each turn.
                let is_last = palette.problem.is_some();
                if sender.send(Happening::Palette(palette.into())).is_err() || is_last {
                    break;
                }
            }
        });
    }
    let waiter = cli.connect()?;
    let reader = thread::spawn(move || input::read(editor, &sender, waiter, id));

    let (transcript, echoed, attachments) = (Transcript::new(out), Vec::new(), Vec::new());
    let mut attached = Attached {
        cli,
        client,
        session,
        transcript,
        screen,
        refresh,
        echoed,
        attachments,
        ask: None,
        asked_at: Instant::now(),
        answers: Vec::new(),
        last_ask_shown: None,
        dialog: None,
        leave_at: None,
    };
    // banz's own commands needn't wait for the program to name its.
    let own = Slash::ALL.iter().map(|slash| own_command(slash.entry(out.language)));
    attached.take_palette(Palette { commands: own.collect(), ..Palette::default() });
    let outcome = attached.attend(happenings);
    if let Some(screen) = &attached.screen {
        let rest = screen.close();
        _ = reader.join();
        out.write(&format!("\r{rest}"))?;
    }
    outcome
}

fn own_command(entry: Entry) -> CommandView {
    CommandView { entry, group: Group::Banz, unavailable: None }
}

impl Attached<'_> {
    fn attend(&mut self, happenings: Receiver<Happening>) -> Result {
        let mut shown = 0;
        for happening in happenings {
            match happening {
                Happening::Updates(updates) => shown = self.show(updates?)?.unwrap_or(shown),
                Happening::Palette(palette) => self.take_palette(*palette),
                Happening::Typed { line, begun } => self.try_to(|this| this.take(&line, begun))?,
                Happening::Cut => self.try_to(|this| Err(phrase!("attach-line-cut", id = short(this.id())).into()))?,
                Happening::Interrupt if self.dialog.is_some() => self.try_to(Self::cancel)?,
                Happening::Interrupt if !self.attachments.is_empty() && !self.session.state.is_busy() => {
                    self.attachments.clear();
                }
                Happening::Interrupt => {
                    self.try_to(|this| this.client.call(&SessionInterrupt { session: this.id() }).map(drop))?;
                }
                Happening::NoEditor => {
                    self.screen.take().map_or(Ok(()), |screen| self.cli.out.write(&screen.close()))?;
                }
                Happening::LeaveAt(seq) => self.leave_at = Some(seq?),
            }
            if self.leave_at.is_some_and(|end| shown >= end) {
                break;
            }
            self.show_status();
        }
        Ok(())
    }

    fn id(&self) -> String {
        self.session.id.to_string()
    }

    /// A failure is shown, and the conversation goes on.
    fn try_to(&mut self, act: impl FnOnce(&mut Self) -> Result) -> Result {
        let (keys, outcome) = (self.keys(), act(self));
        if self.dialog.is_some() || keys != self.keys() {
            self.arm_keys();
        }
        let failure = match outcome {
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
        let last =
            updates.iter().rev().find_map(|update| if let Update::Line(line) = update { Some(line) } else { None });
        let next = last.map(|line| line.seq + 1);
        self.last_ask_shown = last.map_or(self.last_ask_shown, |line| line.item);
        updates.retain(|update| match update {
            Update::Line(Line { from: Some(Author::Me), text, .. }) => {
                self.echoed.iter().position(|echoed| echoed == text).map(|place| self.echoed.remove(place)).is_none()
            }
            _ => true,
        });
        match &self.screen {
            Some(screen) => screen.write_on(&self.transcript.render_all(&updates), self.transcript.preview()),
            None => self.transcript.print(&updates)?,
        }
        for update in updates {
            if let Update::Session(session) = update {
                self.track(*session)?;
            }
        }
        Ok(next)
    }

    fn track(&mut self, session: SessionView) -> Result {
        if std::mem::replace(&mut self.session, session).state.is_busy() != self.session.state.is_busy() {
            _ = self.refresh.try_send(());
        }
        if self.session.asks.first() != self.ask.as_ref().map(|ask| &ask.id) {
            let show = |item: &_| self.client.call(&InboxShow { item: ToString::to_string(item) });
            self.ask = self.session.asks.first().map(show).transpose()?;
            // Or a key that was meant for the one would answer the other.
            if self.dialog.is_some() && (self.ask.is_some() || matches!(self.dialog, Some(Dialog::Reason(_)))) {
                self.cancel()?;
            }
            self.asked_at = Instant::now();
            self.answers.clear();
            self.prompt()?;
            self.arm_keys();
        }
        if !self.session.state.is_busy() && io::stdout().is_terminal() {
            _ = self.client.call(&SessionRead { session: self.id() });
        }
        Ok(())
    }

    fn take_palette(&self, mut palette: Palette) {
        let description = |name| self.cli.out.language.format(&phrase!("slash"), Some(name)).unwrap_or_default();
        palette.commands.retain(|command| !LOCAL_COMMANDS.contains(&&*command.entry.name));
        palette.commands.extend(LOCAL_COMMANDS.map(|name| own_command(Entry::new(name, &description(name)))));
        self.screen.iter().for_each(|screen| screen.set_palette(palette.clone()));
    }

    fn arm_keys(&self) {
        self.screen.iter().for_each(|screen| screen.set_keys(&self.keys()));
    }

    fn show_status(&self) {
        let (Some(screen), out, it) = (&self.screen, self.cli.out, &self.session) else { return };
        let parts = [
            Some(session::state(out, it)),
            it.model.clone().or_else(|| screen.default_model()),
            it.effort.clone(),
            Some(out.word(it.mode)),
            Some(out.word(it.status)),
            (it.queued > 0).then(|| format!("{} {}", out.label("queued"), it.queued)),
        ];
        let files = self.attachments.iter().map(|file| format!("[{}]", file.name));
        let status: Vec<_> = parts.into_iter().flatten().chain(files).collect();
        let goal = it.goal.as_ref().filter(|goal| !goal.status.is_final()).map(|goal| session::progress(out, goal));
        let rows: Vec<_> = goal.into_iter().chain([status.join(" · ")]).map(|row| styled(DIM, &fitted(&row))).collect();
        screen.set_status(rows.join("\n"), it.model.clone());
    }

    fn tell(&self, style: Style, phrase: &Phrase) -> Result {
        self.say(style, &self.cli.out.language.say(phrase))
    }

    fn say(&self, style: Style, text: &str) -> Result {
        self.write(&(wrapped(&styled(style, text), "") + "\n"))
    }

    /// For whole lines that have been made inert.
    fn write(&self, lines: &str) -> Result {
        match &self.screen {
            Some(screen) => screen.write(lines),
            None if self.cli.out.json => {}
            None => self.cli.out.write(lines)?,
        }
        Ok(())
    }
}
