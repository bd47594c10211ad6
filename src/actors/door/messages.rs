//! Requests that give a session something to do: messages, their attachments, and goals.

use data_encoding::BASE64;

use super::{Aim, Reader, Serve, Visit};
use crate::actors::agent::{AgentActor, Open};
use crate::actors::session::Tell;
use crate::home::unblock;
use crate::locale::Result;
use crate::model::access::{Act, Caller, Stake};
use crate::model::agent::{Mode, Program};
use crate::model::attachment::Attachment;
use crate::model::event::Sender;
use crate::model::handoff::ROUNDS_MAX;
use crate::model::item::{Action, Kind};
use crate::model::record::Record;
use crate::model::reply::{AttachmentContent, Sent, SessionView};
use crate::model::request::{AttachmentGet, AttachmentPut, Request, SessionGoal, SessionNew, SessionSend};
use crate::model::secretary::Watch;
use crate::model::session::{GoalChange, Input, Letter, Owner};
use crate::model::slash;
use crate::model::text::check_message;
use crate::phrase;

impl Visit {
    /// What the secretary or a guest writes is only ever a message.
    fn command_in(&self, send: &SessionSend) -> Result<Option<Request>> {
        if self.caller == Caller::Person { slash::parse(send) } else { Ok(None) }
    }

    fn goal_input(&self, program: &Program, change: GoalChange) -> Result<Input> {
        let has_budget = matches!(change, GoalChange::Set { budget: Some(_), .. } | GoalChange::TopUp(_));
        if has_budget && !self.host.programs.capabilities(program)?.counts_tokens {
            return Err(phrase!("cannot-count-tokens", program = program));
        }
        Ok(Input::Goal(change))
    }

    async fn post(&self, send: SessionSend) -> Result<SessionView> {
        let session = self.session_id(&send.session)?;
        let mut letter = Letter { steers: send.steer, ..Letter::new(self.id, send.text, self.caller.sender()) };
        if !send.attachments.is_empty() {
            let files = self.host.home.attachments(session);
            let find = move || send.attachments.into_iter().map(|id| files.find(id)).collect::<Result<_>>();
            letter.attachments = unblock(find).await?;
        }
        self.tell_and_show(session, Input::Send(letter)).await
    }
}

impl Serve for SessionNew {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        self.text.as_deref().map(check_message).transpose()?;
        let agent = reader.find_agent(&self.agent)?;
        self.agent = agent.id.to_string();
        let action = Action::Open { agent: agent.id, text: self.text.clone().unwrap_or_default() };
        let bypass = agent.mode == Mode::Bypass;
        Ok(Aim::act(Act { bypass, ..Act::plain(action, agent.device) }))
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let agent = visit.read(|reader| reader.find_agent(&self.agent))?;
        let session = Self::session_id(visit.id);
        let first = self.text.map(|text| SessionSend::plain(session.to_string(), text));
        let goal = match first.as_ref().map(|send| visit.command_in(send)).transpose()?.flatten() {
            Some(Request::SessionGoal(goal)) => Some(visit.goal_input(&agent.engine.program, goal.change)?),
            Some(_) => return Err(phrase!("slash-needs-session")),
            None => None,
        };
        // Or each reply could lead to a new session, whose reply leads to another.
        let unbidden =
            matches!(visit.caller, Caller::Secretary(mandate) if mandate.turn != Sender::Person && !mandate.allowed);
        let secretary_rounds = if unbidden { ROUNDS_MAX } else { 0 };
        let guest = if let Caller::Guest(guest) = visit.caller { Some(guest) } else { None };
        let worktree = match self.worktree && !visit.is_repeat()? {
            true => Some(visit.host.programs.add_worktree(&agent, session).await?),
            false => None,
        };
        visit.host.send::<AgentActor, _, _>(agent.id, Open { session, secretary_rounds, guest, worktree }).await?;
        let message = first.map(|send| Input::Send(Letter::new(visit.id, send.text, visit.caller.sender())));
        let also =
            Vec::from_iter(matches!(visit.caller, Caller::Secretary(_)).then(|| Record::Watch(Watch::opened(session))));
        visit.host.tell(session, Tell { also, ..visit.telling(goal.or(message).unwrap_or(Input::Resume)) }).await?;
        visit.show_session(session)
    }
}

impl Serve for SessionSend {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        check_message(&self.text)?;
        let session = reader.pin_session(&mut self.session)?;
        reader.check_current(&session)?;
        match visit.caller {
            Caller::Secretary(_) if session.owner == Owner::Secretary => return Err(phrase!("own-request")),
            Caller::Secretary(_) if session.guest.is_some() => return Err(phrase!("guest-is-personal")),
            _ => {}
        }
        // A command is held to its own rules, also to those about where it may be given.
        match visit.command_in(self)? {
            None | Some(Request::SessionSend(_)) => {}
            Some(mut command) => return visit.aim(&mut command, reader),
        }
        let asks = session.asks.iter().map(|&item| reader.view.item(item)).collect::<Result<Vec<_>>>()?;
        Ok(Aim::act(Act {
            action: Action::Send { session: session.id, text: self.text.clone() },
            device: session.device,
            answers: asks.into_iter().flatten().find(|filed| filed.item.kind() == Kind::Question),
            bypass: reader.is_bypass(&session)?,
            unseen: false,
            taken: reader.is_report_taken(&session)?,
        }))
    }

    async fn serve(self, visit: &Visit) -> Result<Sent> {
        let id = visit.session_id(&self.session)?;
        let (session, applies) = match visit.command_in(&self)? {
            None => (visit.post(self).await?, None),
            Some(Request::SessionSend(steer)) => (visit.post(steer).await?, None),
            Some(Request::MemoryNote(note)) => {
                return Ok(Sent {
                    note: Some(note.serve(visit).await?),
                    session: visit.show_session(id)?,
                    applies: None,
                });
            }
            Some(Request::SessionFork(fork)) => (fork.serve(visit).await?, None),
            Some(Request::SessionSet(set)) => {
                let applies = set.serve(visit).await?.applies;
                (visit.show_session(id)?, Some(applies))
            }
            Some(command) => (visit.serve(command).await.and_then(|_| visit.show_session(id))?, None),
        };
        Ok(Sent { session, applies, note: None })
    }
}

impl Serve for AttachmentPut {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_current(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<Attachment> {
        let files = visit.host.home.attachments(visit.session_id(&self.session)?);
        let unreadable = |error| phrase!("bad-request", detail = format!("base64: {error}"));
        unblock(move || files.put(self.name, &BASE64.decode(self.base64.as_bytes()).map_err(unreadable)?)).await
    }
}

impl Serve for AttachmentGet {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        Ok(Aim { stake: Stake::Read, ..reader.aim_at_session(&mut self.session)? })
    }

    async fn serve(self, visit: &Visit) -> Result<AttachmentContent> {
        let files = visit.host.home.attachments(visit.session_id(&self.session)?);
        unblock(move || {
            let attachment = files.find(self.attachment)?;
            Ok(AttachmentContent { base64: BASE64.encode(&files.read(&attachment)?), attachment })
        })
        .await
    }
}

impl Serve for SessionGoal {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_current(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let (session, agent) = visit.read(|reader| reader.with_agent(&self.session))?;
        let replaces =
            matches!(self.change, GoalChange::Set { .. }) && session.goal.is_some_and(|it| !it.status.is_final());
        if replaces && !self.confirmed && !visit.is_repeat()? {
            return Err(phrase!("confirm-replace-goal"));
        }
        visit.tell_and_show(session.id, visit.goal_input(&agent.engine.program, self.change)?).await
    }
}
