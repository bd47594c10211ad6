//! What a session's program is started with. It is read afresh for each start.

use crate::actors::Host;
use crate::actors::door::Reader;
use crate::locale::{Language, Result};
use crate::model::agent::Mode;
use crate::model::event::{Body, Sender};
use crate::model::id::SessionId;
use crate::model::item::Kind;
use crate::model::memory;
use crate::model::secretary::{briefing, tools};
use crate::model::session::{Owner, Session};
use crate::model::text::clip;
use crate::phrase;
use crate::programs::Launch;
use crate::store::View;

const RECOLLECTED_MESSAGES: usize = 60;
/// They are looked for at every start, so only in this many pages of the log.
const PAGES_MAX: usize = 32;
const PAGE_EVENTS: u64 = 128;
const RECOLLECTED_TEXT_BYTES: usize = 4 << 10;

pub fn plan(host: &Host, session: &Session) -> Result<Launch> {
    host.store.read(|view| {
        let id = session.id;
        let own_past = session.conversation.as_ref().map(|_| id);
        let with_memories = |instructions, topic: Option<String>| {
            let known = if session.gets_memories() { view.memories()? } else { Vec::new() };
            Result::<_>::Ok(memory::with_memories(instructions, &memory::given(known, topic.as_deref())))
        };
        match session.owner {
            Owner::Agent(agent) => {
                let agent = view.agent(agent)?.ok_or_else(|| phrase!("no-such-agent", name = agent))?;
                let agent = match session.guest {
                    Some(guest) => {
                        host.programs.check_takes_guests(&agent.engine.program)?;
                        view.agent_for(guest, agent.id)?.as_guests_get_it()
                    }
                    None => agent,
                };
                let folder = session.folder(&agent).into();
                Ok(Launch {
                    worktree: session.worktree.clone(),
                    guarded: session.is_guarded(),
                    context_from: session.context_from,
                    conversation: session.conversation_of(&agent.engine.program).cloned(),
                    mode: session.next_mode(&agent),
                    trust: agent.trust,
                    instructions: with_memories(agent.instructions, Some(agent.topic))?,
                    skills: agent.skills,
                    attachments: Some(host.home.attachments(id).folder().into()),
                    recollection: recollection(view, own_past, session)?,
                    ..Launch::plain(id, session.engine(&agent.engine)?, folder)
                })
            }
            Owner::Secretary => {
                let secretary = view.secretary()?;
                let claim = secretary.require_claim()?;
                if claim.holder != host.me || claim.session != id && session.side.is_none() {
                    return Err(phrase!("secretary-superseded"));
                }
                let (engine, mode) = (secretary.engine_on(host.me), secretary.mode_in(session));
                let past = claim.previous.filter(|_| session.context_from == 0);
                let note = || {
                    let reader = Reader::new(host, view, Language::English);
                    let requests = view.desk()?.into_iter().filter(|filed| filed.item.kind() == Kind::Confirm);
                    let requests: Vec<_> = requests.map(|filed| reader.item(&filed)).collect::<Result<_>>()?;
                    let business = past.and(briefing::unfinished_business(&reader.board()?, &requests));
                    let parts: Vec<_> =
                        business.into_iter().chain(recollection(view, own_past.or(past), session)?).collect();
                    Result::<_>::Ok((!parts.is_empty()).then(|| parts.join("\n")))
                };
                Ok(Launch {
                    context_from: session.context_from,
                    conversation: session.conversation_of(&engine.program).cloned(),
                    mode,
                    guarded: true,
                    confined: mode == Mode::Plan,
                    instructions: with_memories(briefing::instructions(&secretary, session.side.is_some()), None)?,
                    tools: Some(tools::TOOLS),
                    recollection: if session.side.is_some() { None } else { note()? },
                    ..Launch::plain(id, session.engine(&engine)?, host.home.folder("secretary")?)
                })
            }
        }
    })
}

/// The latest messages of `past`, word for word, without those that `session` has yet to deliver.
fn recollection(view: &View, past: Option<SessionId>, session: &Session) -> Result<Option<String>> {
    let Some(past) = past else { return Ok(None) };
    let stored = view.session(past)?;
    let known = if past == session.id { Some(session) } else { stored.as_ref() };
    let is_queued =
        |seq| known.is_some_and(|it| it.device == session.device && it.queue.iter().any(|message| message.seq == seq));
    let (cleared, mut end) = (stored.as_ref().map_or(0, |past| past.context_from), view.log_length(past)?);
    let (mut messages, mut has_task) = (Vec::new(), false);
    for _ in 0..PAGES_MAX {
        // What the model was asked for is kept, however much it has said since.
        let is_enough = |messages: &Vec<_>, has_task| has_task && messages.len() >= RECOLLECTED_MESSAGES;
        if end <= cleared || is_enough(&messages, has_task) {
            break;
        }
        for (seq, event) in view.last_events(past, end.saturating_sub(PAGE_EVENTS).max(cleared)..end)?.into_iter().rev()
        {
            end = seq;
            let (speaker, mut text) = match event.body {
                _ if is_queued(seq) || is_enough(&messages, has_task) => continue,
                Body::User { text, from: Sender::Person | Sender::Secretary | Sender::Guest, .. } => ("user", text),
                Body::Assistant { text } if messages.len() < RECOLLECTED_MESSAGES => ("you", text),
                _ => continue,
            };
            has_task |= speaker == "user";
            clip(&mut text, RECOLLECTED_TEXT_BYTES);
            messages.push(serde_json::json!({speaker: text}).to_string());
        }
    }
    messages.reverse();
    let preface = "[banz] This conversation began earlier, but its transcript isn't available here. These were its \
                   latest messages, for context only. The new message follows them.";
    Ok((!messages.is_empty() || end > cleared).then(|| format!("{preface}\n{}", messages.join("\n"))))
}
