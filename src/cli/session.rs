//! `banz session`.

use std::io::IsTerminal;

use super::args::Session;
use super::output::Output;
use super::transcript::Transcript;
use super::{Cli, Result, attach, text};
use crate::locale::Phrase;
use crate::model::id::short;
use crate::model::reply::{SessionView, Update};
use crate::model::request::{
    AgentDefault, SessionFile, SessionFollow, SessionFork, SessionInterrupt, SessionList, SessionLog, SessionNew,
    SessionRead, SessionResume, SessionSend, SessionSet, SessionShow, SessionStop, SessionWait,
};
use crate::model::session::FilingEdit;
use crate::phrase;

const LINES_PER_PAGE: usize = 1000;

pub fn run(cli: &Cli, command: Session) -> Result {
    let out = cli.out;
    let describe = |session: SessionView| out.show(&session, |session| details(out, session));
    let file = |session, edit| describe(cli.call(SessionFile { session, edit })?);
    match command {
        Session::New { agent, text: first } => {
            let first = first.map(text).transpose()?;
            let agent = match agent {
                Some(agent) => agent,
                None => cli.call(AgentDefault { folder: super::agent::folder(".".into())? })?.id.to_string(),
            };
            out.report(&cli.call(SessionNew { agent, text: first })?, opened)
        }
        Session::Fork { session } => out.report(&cli.call(SessionFork { session })?, opened),
        Session::Send { session, text: message } => {
            let text = text(message)?;
            let send = |confirmed| SessionSend { session: session.clone(), text: text.clone(), confirmed };
            out.report(&cli.call_confirming(send)?, sent)
        }
        Session::Rename { session, title } => file(session, FilingEdit { title: Some(title), ..FilingEdit::default() }),
        Session::Mark { session, status, label, unlabel } => {
            file(session, FilingEdit { status, add_labels: label, remove_labels: unlabel, ..FilingEdit::default() })
        }
        Session::Archive { session } => file(session, FilingEdit { archived: Some(true), ..FilingEdit::default() }),
        Session::Restore { session } => file(session, FilingEdit { archived: Some(false), ..FilingEdit::default() }),
        Session::Attach { session } => attach::run(cli, &cli.call(SessionShow { session })?),
        Session::Log { session, last, follow: true } => {
            let mut transcript = Transcript::new(out);
            let mut batches = cli.connect()?.follow(&SessionFollow { session, from: None, last })?;
            batches.try_for_each(|updates| transcript.print(&updates?))
        }
        Session::Log { session, last, follow: false } => log(cli, session, last),
        Session::Wait { session, timeout } => describe(cli.call(SessionWait { session, timeout_seconds: timeout })?),
        Session::Show { session } => describe(cli.call(SessionShow { session })?),
        Session::List { last, status, label, archived } => {
            list(out, &cli.call(SessionList { limit: last, status, label, archived })?)
        }
        Session::Set { session, model, effort } => out
            .report(&cli.call(SessionSet { session, model, effort })?, |change| {
                Phrase::new(format!("applies-{}", change.applies), Vec::new())
            }),
        Session::Interrupt { session } => {
            out.report(&cli.call(SessionInterrupt { session })?, |_| phrase!("interrupted"))
        }
        Session::Stop { session } => out.report(&cli.call(SessionStop { session })?, |_| phrase!("session-stopped")),
        Session::Resume { session } => describe(cli.call(SessionResume { session })?),
    }
}

pub fn opened(session: &SessionView) -> Phrase {
    phrase!("session-opened", id = short(session.id), agent = session.agent, device = session.device)
}

pub fn sent(session: &SessionView) -> Phrase {
    phrase!("message-sent", id = short(session.id))
}

fn list(out: Output, sessions: &Vec<SessionView>) -> Result {
    let row = |it: &SessionView| {
        let title = it.labels.iter().fold(it.title.clone(), |title, label| format!("{title} #{label}"));
        [
            short(it.id),
            it.agent.clone(),
            it.device.clone(),
            state(out, it),
            out.word(it.status),
            out.ago(it.updated),
            title,
        ]
    };
    let columns = ["id", "agent", "device", "state", "status", "updated", "title"];
    out.show(sessions, |sessions| out.table(columns, sessions.iter().map(row), &phrase!("no-sessions")))
}

fn log(cli: &Cli, session: String, last: Option<u64>) -> Result {
    let mut client = cli.connect()?;
    let mut read =
        |from, before, limit| client.call(&SessionLog { session: session.clone(), from, before, limit, clip: None });
    let end = read(None, None, Some(1))?.last().map_or(0, |line| line.seq + 1);
    let mut from = last.map_or(0, |last| end.saturating_sub(last));
    let mut transcript = Transcript::new(cli.out);
    while from < end {
        let lines = read(Some(from), Some(end), Some(LINES_PER_PAGE))?;
        from = lines.last().map_or(end, |line| line.seq + 1);
        transcript.print(&lines.into_iter().map(Update::Line).collect::<Vec<_>>())?;
    }
    // A script that reads the log isn't the person reading it.
    if std::io::stdout().is_terminal() {
        _ = client.call(&SessionRead { session });
    }
    Ok(())
}

pub fn state(out: Output, session: &SessionView) -> String {
    out.unless_offline(out.word(session.state), session.online)
}

fn details(out: Output, session: &SessionView) -> Result {
    let asks: Vec<_> = session.asks.iter().map(short).collect();
    out.fields([
        ("id", session.id.to_string()),
        ("title", session.title.clone()),
        ("agent", session.agent.clone()),
        ("device", session.device.clone()),
        ("state", state(out, session)),
        ("status", out.word(session.status)),
        ("labels", session.labels.join(", ")),
        ("archived", if session.archived { out.label("yes") } else { String::new() }),
        ("waits-for", asks.join(", ")),
        ("queued", Some(session.queued).filter(|&count| count > 0).map(|count| count.to_string()).unwrap_or_default()),
        ("error", session.error.clone().unwrap_or_default()),
        ("model", session.model.clone().unwrap_or_default()),
        ("effort", session.effort.clone().unwrap_or_default()),
        ("mode", out.word(session.mode)),
    ])
}
