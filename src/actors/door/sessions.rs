//! Requests that change sessions.

use futures_util::FutureExt;

use super::{Aim, Reader, Serve, Visit};
use crate::actors::agent::{AgentActor, Open};
use crate::locale::Result;
use crate::model::access::{Act, Caller};
use crate::model::agent::Mode;
use crate::model::event::Sender;
use crate::model::handoff::ROUNDS_MAX;
use crate::model::id::SessionId;
use crate::model::item::{Action, Kind};
use crate::model::reply::{Applied, Done, SessionView};
use crate::model::request::{
    Request, SessionAnswer, SessionClear, SessionCompact, SessionFile, SessionInterrupt, SessionNew, SessionResume,
    SessionSend, SessionSet, SessionStop,
};
use crate::model::session::{Choice, Input, Owner, Session};
use crate::model::slash;
use crate::model::text::check_message;
use crate::phrase;

impl Reader<'_> {
    /// Finds the session, and leaves its whole id in place of `name`.
    fn pin_session(&self, name: &mut String) -> Result<Session> {
        let session = self.find_session(name)?;
        *name = session.id.to_string();
        Ok(session)
    }

    pub(super) fn aim_at_session(&self, name: &mut String) -> Result<Aim> {
        Ok(Aim::personal_on(self.pin_session(name)?.device))
    }

    pub(super) fn aim_at_current(&self, name: &mut String) -> Result<Aim> {
        let session = self.pin_session(name)?;
        self.check_current(&session)?;
        Ok(Aim::personal_on(session.device))
    }

    /// A session that can't go on can still be read.
    pub fn check_current(&self, session: &Session) -> Result<()> {
        match self.agent_of(session)? {
            Some(agent) if agent.deleted => Err(phrase!("agent-deleted", name = agent.name)),
            None if session.owner == Owner::Secretary
                && self.view.secretary()?.require_claim()?.session != session.id =>
            {
                Err(phrase!("conversation-over"))
            }
            _ => Ok(()),
        }
    }

    /// Whether its program, as it runs or as it would start, never asks.
    pub fn is_bypass(&self, session: &Session) -> Result<bool> {
        Ok(session.running == Some(Mode::Bypass)
            || self.agent_of(session)?.is_some_and(|agent| agent.mode == Mode::Bypass))
    }
}

impl Visit {
    pub fn session_id(&self, name: &str) -> Result<SessionId> {
        self.read(|reader| Ok(reader.find_session(name)?.id))
    }

    pub fn show_session(&self, id: SessionId) -> Result<SessionView> {
        self.read(|reader| reader.session(&reader.stored_session(id)?))
    }

    async fn tell_and_show(&self, session: SessionId, input: Input) -> Result<SessionView> {
        self.tell(session, input).await?;
        self.show_session(session)
    }

    fn message(&self, text: String) -> Input {
        Input::Send { id: self.id, text, from: self.caller.sender() }
    }
}

impl Serve for SessionNew {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        self.text.as_deref().map(check_message).transpose()?;
        let agent = reader.find_agent(&self.agent)?;
        self.agent = agent.id.to_string();
        let action = Action::Open { agent: agent.id, text: self.text.clone().unwrap_or_default() };
        Ok(Aim::act(Act {
            action,
            device: agent.device,
            answers: None,
            bypass: agent.mode == Mode::Bypass,
            unseen: false,
        }))
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let agent = visit.read(|reader| reader.find_agent(&self.agent))?;
        let session = Self::session_id(visit.id);
        // Or each reply could lead to a new session, whose reply leads to another.
        let unbidden =
            matches!(visit.caller, Caller::Secretary(mandate) if mandate.turn != Sender::Person && !mandate.allowed);
        let secretary_rounds = if unbidden { ROUNDS_MAX } else { 0 };
        visit.host.send::<AgentActor, _, _>(agent.id, Open { session, secretary_rounds }).await?;
        visit.tell_and_show(session, self.text.map_or(Input::Resume, |text| visit.message(text))).await
    }
}

impl Serve for SessionSend {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        check_message(&self.text)?;
        let session = reader.pin_session(&mut self.session)?;
        reader.check_current(&session)?;
        if session.owner == Owner::Secretary && matches!(visit.caller, Caller::Secretary(_)) {
            return Err(phrase!("own-request"));
        }
        let asks = session.asks.iter().map(|&item| reader.view.item(item)).collect::<Result<Vec<_>>>()?;
        Ok(Aim::act(Act {
            action: Action::Send { session: session.id, text: self.text.clone() },
            device: session.device,
            answers: asks.into_iter().flatten().find(|filed| filed.item.kind() == Kind::Question),
            bypass: reader.is_bypass(&session)?,
            unseen: false,
        }))
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let session = visit.session_id(&self.session)?;
        // What the secretary writes is only ever a message.
        match if visit.caller == Caller::Person {
            slash::parse(&self.session, &self.text, self.confirmed)?
        } else {
            None
        } {
            Some(Request::SessionFork(fork)) => fork.serve(visit).await,
            Some(command) => visit.pass(command, false).boxed().await.and_then(|_| visit.show_session(session)),
            None => visit.tell_and_show(session, visit.message(self.text)).await,
        }
    }
}

impl Serve for SessionFile {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let session = visit.session_id(&self.session)?;
        if self.edit.archived == Some(true) && !visit.is_repeat()? {
            visit.host.end_program(session, visit.telling(Input::File(self.edit))).await?;
            return visit.show_session(session);
        }
        visit.tell_and_show(session, Input::File(self.edit)).await
    }
}

impl Serve for SessionCompact {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_current(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let session = visit.read(|reader| reader.find_session(&self.session))?;
        if let Some(agent) = visit.read(|reader| reader.agent_of(&session))? {
            visit.host.programs.check_compacts(&agent.engine.program)?;
        }
        if session.conversation.is_some() && session.running.is_none() && !self.confirmed {
            return Err(phrase!("confirm-compact"));
        }
        visit.tell_and_show(session.id, Input::Compact { id: visit.id, focus: self.focus }).await
    }
}

impl Serve for SessionClear {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        let aim = reader.aim_at_session(&mut self.session)?;
        self.confirmed.then_some(aim).ok_or_else(|| phrase!("confirm-clear"))
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        visit.tell_and_show(visit.session_id(&self.session)?, Input::Clear).await
    }
}

/// For a follower, who hears of an approval before the inbox has stored it.
impl Serve for SessionAnswer {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        reader.view.item(self.item)?.map(|filed| visit.check_open(&filed, reader)).transpose()?;
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<Done> {
        let input = Input::Answer { item: self.item, answer: self.answer, from: visit.caller.sender() };
        visit.tell(visit.session_id(&self.session)?, input).await.map(|_| Done {})
    }
}

impl Serve for SessionSet {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<Applied> {
        let choice = Choice { model: self.model, effort: self.effort };
        let session = visit.read(|reader| reader.find_session(&self.session))?;
        let agent = visit.read(|reader| reader.agent_of(&session))?.ok_or_else(|| phrase!("use-secretary-set"))?;
        visit.host.programs.check(agent.engine.edited(choice.clone().into())?).await?;
        Ok(Applied { applies: visit.tell(session.id, Input::Choose(choice)).await?.applies })
    }
}

impl Serve for SessionInterrupt {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        visit.tell_and_show(visit.session_id(&self.session)?, Input::Interrupt).await
    }
}

impl Serve for SessionResume {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_current(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        visit.tell_and_show(visit.session_id(&self.session)?, Input::Resume).await
    }
}

impl Serve for SessionStop {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let session = visit.session_id(&self.session)?;
        if !visit.is_repeat()? {
            visit.host.end_program(session, visit.telling(Input::Stop)).await?;
        }
        visit.show_session(session)
    }
}
