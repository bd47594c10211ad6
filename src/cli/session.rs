//! `banz session`.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;

use super::args::Session;
use super::output::{BOLD, DIM, Output, aligned};
use super::transcript::Transcript;
use super::upload::File;
use super::{Cli, Result, attach, choices, pending, text};
use crate::home::local_time;
use crate::locale::Phrase;
use crate::model::Word;
use crate::model::attachment::check_count;
use crate::model::id::short;
use crate::model::line::Update;
use crate::model::reply::{CommandView, GoalView, PastView, Sent, SessionView};
use crate::model::request::{
    AgentDefault, Request, SessionCarryOn, SessionDelete, SessionFile, SessionFollow, SessionFork, SessionImport,
    SessionImportable, SessionInterrupt, SessionList, SessionLog, SessionMove, SessionNew, SessionPalette, SessionRead,
    SessionResume, SessionSend, SessionSet, SessionShow, SessionStop, SessionWait,
};
use crate::model::session::{Applies, FilingEdit, GoalStatus, State, Tokens, Usage, WorkStatus};
use crate::model::slash::{self, Slash};
use crate::phrase;

const LINES_PER_PAGE: usize = 1000;

pub fn run(cli: &Cli, command: Session) -> Result {
    let out = cli.out;
    let describe = |session: SessionView| out.show(&session, |session| details(out, session));
    let file = |session, edit| describe(cli.call(SessionFile { session, edit })?);
    match command {
        Session::New { agent, text: first, attach, worktree } => {
            let (first, files) = (first.map(text).transpose()?, read_files(&attach)?);
            let agent = match agent {
                Some(agent) => agent,
                None => {
                    cli.call(AgentDefault { folder: super::agent::folder(".".into())?, program: None })?.id.to_string()
                }
            };
            let (at_once, later) = if files.is_empty() { (first, None) } else { (None, first) };
            let mut session = cli.call(SessionNew { agent, text: at_once, worktree })?;
            if let Some(text) = later {
                session = send(cli, SessionSend::plain(session.id.to_string(), text), files)?.session;
            }
            out.report(&session, opened)
        }
        Session::Fork { session } => out.report(&cli.call(SessionFork { session })?, opened),
        Session::Send { session, text: message, .. } if let Some(settings) = slash::pickers(&message) => {
            list_choices(cli, session, &settings)
        }
        Session::Send { session, text: message, attach, steer } => {
            let message = SessionSend { steer, ..SessionSend::plain(session, text(message)?) };
            let command = slash::parse(&message)?;
            out.show(&send(cli, message, read_files(&attach)?)?, |it| {
                out.say(&outcome(out, command.as_ref(), it).unwrap_or_else(|| sent(&it.session)))
            })
        }
        Session::Commands { session } => out.show(&cli.call(SessionPalette { session })?, |palette| {
            let row = |it: CommandView| {
                let why_not = it.unavailable.map(|why| format!("✗ {why}"));
                [format!("/{}", it.entry.name), out.word(it.group), why_not.unwrap_or(it.entry.description)]
            };
            out.table(["name", "kind", "description"], palette.commands.iter().cloned().map(row), &phrase!("nothing"))?;
            palette.problem.iter().try_for_each(|problem| out.line(DIM, problem))
        }),
        Session::Delete { session } => {
            let done = cli.call_confirming(|confirmed| SessionDelete { session: session.clone(), confirmed })?;
            out.report(&done, |_| phrase!("agent-gone", name = session))
        }
        Session::Move { session, member } => {
            let moved = cli.call_confirming(|confirmed| SessionMove {
                session: session.clone(),
                to: member.clone(),
                confirmed,
            })?;
            out.report(&moved, |it| phrase!("session-now-on", id = short(it.id), device = it.device))
        }
        Session::Board { label } => {
            board(out, cli.call(SessionList { limit: None, status: None, label, archived: false })?)
        }
        Session::Rename { session, title } => file(session, FilingEdit { title: Some(title), ..FilingEdit::default() }),
        Session::Mark { session, status, label, unlabel } => {
            file(session, FilingEdit { status, add_labels: label, remove_labels: unlabel, ..FilingEdit::default() })
        }
        Session::Archive { session } => file(session, FilingEdit::archiving()),
        Session::Restore { session } => file(session, FilingEdit { archived: Some(false), ..FilingEdit::default() }),
        Session::Attach { session } => attach::run(cli, cli.call(SessionShow { session })?),
        Session::Import { agent, conversation: Some(conversation) } => {
            out.report(&cli.call(SessionImport { agent, conversation })?, opened)
        }
        Session::Import { agent, conversation: None } => out.show(&cli.call(SessionImportable { agent })?, |pasts| {
            let row =
                |it: &PastView| [it.id.clone(), out.ago(it.updated), it.problem.clone().unwrap_or(it.title.clone())];
            out.table(["id", "updated", "title"], pasts.iter().map(row), &phrase!("no-pasts"))
        }),
        Session::Diff { session } => super::reports::diff(cli, session),
        Session::Log { session, last, from, follow: true } => {
            let mut transcript = Transcript::new(out);
            let mut batches = cli.connect()?.follow(&SessionFollow { session, from, last })?;
            batches.try_for_each(|updates| transcript.print(&updates?))
        }
        Session::Log { session, last, from, follow: false } => log(cli, session, from, last),
        Session::Wait { session, timeout } => describe(cli.call(SessionWait { session, timeout_seconds: timeout })?),
        Session::Show { session } => describe(cli.call(SessionShow { session })?),
        Session::List { last, status, label, archived } => {
            list(out, &cli.call(SessionList { limit: last, status, label, archived })?)
        }
        Session::Set { session, model, effort, mode } => {
            let set = SessionSet { session, model, effort, mode, confirmed: false };
            out.report(&cli.call_confirming(|confirmed| SessionSet { confirmed, ..set.clone() })?, |it| {
                it.pending.as_ref().map_or(applied(it.applies), |device| phrase!("change-pending", device = device))
            })
        }
        Session::Interrupt { session } => {
            out.report(&cli.call(SessionInterrupt { session })?, |_| phrase!("interrupted"))
        }
        Session::Stop { session } => out.report(&cli.call(SessionStop { session })?, |_| phrase!("session-stopped")),
        Session::Resume { session } => describe(cli.call(SessionResume { session })?),
        Session::CarryOn { session, off } => describe(cli.call(SessionCarryOn { session, on: !off })?),
    }
}

fn opened(session: &SessionView) -> Phrase {
    phrase!("session-opened", id = short(session.id), agent = session.agent, device = session.device)
}

pub fn sent(session: &SessionView) -> Phrase {
    phrase!("message-sent", id = short(session.id))
}

/// What there is to say after a command, beyond what the conversation shows.
pub fn outcome(out: Output, command: Option<&Request>, Sent { session, applies, note }: &Sent) -> Option<Phrase> {
    match command? {
        Request::MemoryNote(_) => note.as_ref().map(|note| Phrase::verbatim(&note.reason)),
        Request::SessionFork(_) => Some(opened(session)),
        Request::SessionShow(_) => Some(goal(out, session).map_or(phrase!("no-goal"), Phrase::verbatim)),
        _ => applies.map(applied),
    }
}

fn goal(out: Output, session: &SessionView) -> Option<String> {
    session.goal.as_ref().map(|goal| format!("{}\n{}", goal.objective, progress(out, goal)))
}

fn applied(applies: Applies) -> Phrase {
    Phrase::new(format!("applies-{applies}"), Vec::new())
}

fn send(cli: &Cli, mut message: SessionSend, files: Vec<File>) -> Result<Sent> {
    for file in files {
        message.attachments.push(file.upload(&mut cli.connect()?, &message.session)?.id);
    }
    cli.call_confirming(|confirmed| SessionSend { confirmed, ..message.clone() })
}

fn read_files(paths: &[PathBuf]) -> Result<Vec<File>> {
    check_count(paths.len())?;
    paths.iter().map(|path| File::read(path)).collect()
}

fn list_choices(cli: &Cli, session: String, settings: &[Slash]) -> Result {
    let (out, shown) = (cli.out, cli.call(SessionShow { session: session.clone() })?);
    out.show(&cli.call(SessionPalette { session })?, |palette| {
        for &setting in settings {
            let choices = choices::of(out, setting, palette, shown.model.as_deref());
            out.write(&choices::listing(out, setting, &choices, &shown))?;
        }
        out.line(
            DIM,
            &palette
                .problem
                .clone()
                .unwrap_or_else(|| out.language.say(&phrase!("how-to-choose", id = short(shown.id)))),
        )
    })
}

fn board(out: Output, sessions: Vec<SessionView>) -> Result {
    let mut columns: BTreeMap<_, Vec<_>> = WorkStatus::ALL.iter().map(|&status| (status, Vec::new())).collect();
    sessions.into_iter().for_each(|session| columns.entry(session.status).or_default().push(session));
    out.show(&columns, |columns| {
        columns.iter().try_for_each(|(status, cards)| {
            out.line(BOLD, &format!("{} ({})", out.word(*status), cards.len()))?;
            let card = |it: &SessionView| [format!("  {}", short(it.id)), agent(out, it), state(out, it), labelled(it)];
            out.write(&aligned(cards.iter().map(card)).lines().map(|line| format!("{line}\n")).collect::<String>())
        })
    })
}

fn agent(out: Output, session: &SessionView) -> String {
    let for_guest = |name: &String| out.language.say(&phrase!("for-guest", agent = session.agent, name = name));
    session.guest.as_ref().map_or(session.agent.clone(), for_guest)
}

fn labelled(session: &SessionView) -> String {
    session.labels.iter().fold(session.title.clone(), |title, label| format!("{title} #{label}"))
}

fn list(out: Output, sessions: &Vec<SessionView>) -> Result {
    let row = |it: &SessionView| {
        [
            short(it.id),
            agent(out, it),
            it.device.clone(),
            state(out, it),
            out.word(it.status),
            out.ago(it.updated),
            labelled(it),
        ]
    };
    let columns = ["id", "agent", "device", "state", "status", "updated", "title"];
    out.show(sessions, |sessions| out.table(columns, sessions.iter().map(row), &phrase!("no-sessions")))
}

fn log(cli: &Cli, session: String, from: Option<u64>, last: Option<u64>) -> Result {
    let mut client = cli.connect()?;
    let mut read =
        |from, before, limit| client.call(&SessionLog { session: session.clone(), from, before, limit, clip: None });
    let end = read(None, None, Some(1))?.last().map_or(0, |line| line.seq + 1);
    let mut from = SessionFollow { session: session.clone(), from, last }.first(end);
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
    let pursues =
        session.state == State::Working && session.goal.as_ref().is_some_and(|it| it.status == GoalStatus::Active);
    out.unless_offline(if pursues { out.label("pursuing") } else { out.word(session.state) }, session.online)
}

pub fn progress(out: Output, goal: &GoalView) -> String {
    let spent = goal.budget.map_or(goal.spent.to_string(), |budget| format!("{}/{budget}", goal.spent));
    out.language.say(&phrase!("goal-progress", status = out.word(goal.status), rounds = goal.rounds, spent = spent))
}

pub fn spending(out: Output, Usage { tokens, turns }: Usage) -> String {
    let Tokens { input_tokens, cached_tokens, output_tokens } = tokens;
    out.language.say(&phrase!(
        "spending",
        input = input_tokens,
        cached = cached_tokens,
        output = output_tokens,
        turns = turns
    ))
}

fn details(out: Output, session: &SessionView) -> Result {
    let asks: Vec<_> = session.asks.iter().map(short).collect();
    out.fields([
        ("id", session.id.to_string()),
        ("title", session.title.clone()),
        ("agent", agent(out, session)),
        ("device", session.device.clone()),
        ("state", state(out, session)),
        ("status", out.word(session.status)),
        ("labels", session.labels.join(", ")),
        ("archived", if session.archived { out.label("yes") } else { String::new() }),
        ("waits-for", asks.join(", ")),
        ("queued", Some(session.queued).filter(|&count| count > 0).map(|count| count.to_string()).unwrap_or_default()),
        ("error", session.error.clone().unwrap_or_default()),
        (
            "limit-resets",
            session.limit.resets.map(|at| local_time(at).strftime("%F %R").to_string()).unwrap_or_default(),
        ),
        ("carries-on", if session.limit.carries_on { out.label("yes") } else { String::new() }),
        ("worktree", session.worktree.clone().unwrap_or_default()),
        ("model", session.model.clone().unwrap_or_default()),
        ("effort", session.effort.clone().unwrap_or_default()),
        ("mode", out.word(session.mode)),
        ("goal", goal(out, session).unwrap_or_default()),
        ("usage", if session.owner.is_some() { String::new() } else { spending(out, session.usage) }),
    ])?;
    pending::list(out, &session.pending)
}
