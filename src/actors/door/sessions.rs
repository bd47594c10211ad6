//! Requests that stop, resume, file and tidy sessions.

use itertools::Itertools;

use super::{Aim, Reader, Serve, Visit};
use crate::locale::Result;
use crate::model::access::Act;
use crate::model::agent::Agent;
use crate::model::checkout::Worktree;
use crate::model::id::{SessionId, short};
use crate::model::item::Action;
use crate::model::record::Record;
use crate::model::reply::{Done, SessionView};
use crate::model::request::{
    SessionAnswer, SessionCarryOn, SessionClear, SessionCompact, SessionDelete, SessionFile, SessionInterrupt,
    SessionResume, SessionStop, SessionUnqueue,
};
use crate::model::session::{FilingEdit, Input, Owner, Session};
use crate::phrase;

impl Reader<'_> {
    /// Finds the session, and leaves its whole id in place of `name`.
    pub(super) fn pin_session(&self, name: &mut String) -> Result<Session> {
        let session = self.find_session(name)?;
        *name = session.id.to_string();
        Ok(session)
    }

    pub(super) fn aim_at_session(&self, name: &mut String) -> Result<Aim> {
        Ok(Aim::personal_on(self.pin_session(name)?.device))
    }

    /// The secretary may end neither a guest's session nor its own. Ending one closes its open
    /// approval or question, and so counts as answering that.
    fn aim_to_end(&self, name: &mut String, action: fn(SessionId) -> Action) -> Result<Aim> {
        let session = self.pin_session(name)?;
        let answers = session.asks.first().map(|&item| self.view.item(item)).transpose()?.flatten();
        let act =
            Act { answers, taken: self.is_report_taken(&session)?, ..Act::plain(action(session.id), session.device) };
        Ok(if session.is_guarded() { Aim::personal_on(session.device) } else { Aim::act(act) })
    }

    pub(super) fn aim_at_current(&self, name: &mut String) -> Result<Aim> {
        let session = self.pin_session(name)?;
        self.check_current(&session)?;
        Ok(Aim::personal_on(session.device))
    }

    /// For what only an agent's session can do, and not the secretary's.
    pub(super) fn with_agent(&self, name: &str) -> Result<(Session, Agent)> {
        let session = self.find_session(name)?;
        let agent = self.agent_of(&session)?.ok_or_else(|| phrase!("not-in-secretary"))?;
        Ok((session, agent))
    }

    /// A session that can't go on can still be read.
    pub fn check_current(&self, session: &Session) -> Result<()> {
        self.check_still_shared(session)?;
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

    pub(super) fn check_still_shared(&self, session: &Session) -> Result<()> {
        session.guest.map_or(Ok(()), |guest| self.view.session_of(guest, session.id).map(drop))
    }

    /// Unless a fork works in it too, or git isn't to be run there.
    fn worktree_left_by(&self, id: SessionId) -> Result<Option<Worktree>> {
        let session = self.view.existing_session(id)?;
        if session.worktree.is_none() || self.agent_of(&session)?.is_none_or(|agent| !agent.trust) {
            return Ok(None);
        }
        let shares_it = |other: Session| other.id != id && other.worktree == session.worktree;
        let is_shared = self.view.all_sessions()?.process_results(|mut others| others.any(shares_it))?;
        Ok(session.worktree.filter(|_| !is_shared))
    }

    pub fn is_bypass(&self, session: &Session) -> Result<bool> {
        Ok(self.agent_of(session)?.is_some_and(|agent| session.is_bypass(&agent)))
    }
}

impl Visit {
    pub fn session_id(&self, name: &str) -> Result<SessionId> {
        self.read(|reader| Ok(reader.find_session(name)?.id))
    }

    pub fn show_session(&self, id: SessionId) -> Result<SessionView> {
        self.read(|reader| reader.session(&reader.view.existing_session(id)?))
    }

    pub(super) async fn tell_and_show(&self, session: SessionId, input: Input) -> Result<SessionView> {
        self.tell(session, input).await?;
        self.show_session(session)
    }

    /// Returns once the program is gone. A repeat doesn't wait for one that was started since.
    async fn end_program(&self, session: SessionId, input: Input) -> Result<SessionView> {
        if !self.is_repeat()? {
            self.host.end_program(session, self.telling(input)).await?;
        }
        self.show_session(session)
    }
}

impl Serve for SessionFile {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        match self.edit == FilingEdit::archiving() {
            true => reader.aim_to_end(&mut self.session, |session| Action::Archive { session }),
            false => reader.aim_at_session(&mut self.session),
        }
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let session = visit.session_id(&self.session)?;
        match self.edit.archived {
            Some(true) => visit.end_program(session, Input::File(self.edit)).await,
            _ => visit.tell_and_show(session, Input::File(self.edit)).await,
        }
    }
}

impl Serve for SessionCompact {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_current(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let session = visit.read(|reader| reader.find_session(&self.session))?;
        if let Some(agent) = visit.read(|reader| reader.agent_of(&session))?
            && !visit.host.programs.capabilities(&agent.engine.program)?.compacts
        {
            return Err(phrase!("cannot-compact", program = agent.engine.program));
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
        reader.check_still_shared(&reader.find_session(&self.session)?)?;
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<Done> {
        let input = Input::Answer { item: self.item, answer: self.answer, from: visit.caller.sender() };
        visit.tell(visit.session_id(&self.session)?, input).await.map(|_| Done {})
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

/// Not the secretary's, whose queue also holds the items that it was handed.
impl Serve for SessionUnqueue {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let (session, _) = visit.read(|reader| reader.with_agent(&self.session))?;
        visit.tell_and_show(session.id, Input::Unqueue).await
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

impl Serve for SessionCarryOn {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_current(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let (session, _) = visit.read(|reader| reader.with_agent(&self.session))?;
        visit.tell_and_show(session.id, Input::CarryOn(self.on)).await
    }
}

impl Serve for SessionStop {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_to_end(&mut self.session, |session| Action::Stop { session })
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        visit.end_program(visit.session_id(&self.session)?, Input::Stop).await
    }
}

impl Serve for SessionDelete {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        let session = reader.pin_session(&mut self.session)?;
        if reader.view.secretary()?.active_claim().is_some_and(|claim| claim.session == session.id) {
            return Err(phrase!("not-in-secretary"));
        }
        // Nobody else can delete what a removed device has left behind.
        let host = if reader.view.is_member(session.device)? { session.device } else { reader.view.me };
        let confirmed = self.confirmed.then_some(Aim::personal_on(host));
        let id = format!("{} \"{}\"", short(session.id), session.title);
        confirmed.ok_or_else(|| match session.worktree {
            Some(it) => phrase!("confirm-delete-with-worktree", id = id, path = it.root),
            None => phrase!("confirm-delete-session", id = id),
        })
    }

    async fn serve(self, visit: &Visit) -> Result<Done> {
        let session = visit.session_id(&self.session)?;
        let items = visit.read(|reader| reader.view.items_raised_in(session))?;
        if visit.read(|reader| reader.view.has_arrived(session))? {
            visit.host.end_program(session, Input::Stop).await?;
            // First, since afterwards nothing would lead to them.
            visit.host.remove_attachments(session).await?;
            if let Some(worktree) = visit.read(|reader| reader.worktree_left_by(session))? {
                visit.host.programs.remove_worktree(&worktree).await;
            }
            visit.tell(session, Input::Delete).await?;
        } else {
            visit.commit(vec![Record::Deleted(session)]).await?;
        }
        visit.host.store.write([Record::Forgotten(items)]).await?;
        visit.host.sweep_deleted().await.map(|()| Done {})
    }
}
