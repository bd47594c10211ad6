//! Forking: a new session with a copy of another's history, in banz's log and in the program's.

use std::sync::Arc;

use super::{Aim, Reader, Serve, Visit};
use crate::actors::{Host, now};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::event::Seq;
use crate::model::id::SessionId;
use crate::model::record::Record;
use crate::model::reply::SessionView;
use crate::model::request::{SessionFork, SessionNew};
use crate::model::session::{Input, Session};
use crate::store::{Batch, Tail};

impl Serve for SessionFork {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_current(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let (store, id) = (&visit.host.store, SessionNew::session_id(visit.id));
        if store.read(|view| view.session(id))?.is_none() {
            let (source, agent) = visit.read(|reader| reader.with_agent(&self.session))?;
            source.check_can_fork(&agent)?;
            visit.host.programs.check_agent(&agent).await?;
            if source.running.is_some() && !visit.host.programs.capabilities(&agent.engine.program)?.forks_while_open {
                visit.host.end_program(source.id, Input::Rest).await?;
            }
            let length = visit.host.copy_log(source.id, id).await?;
            let [files, copies] = [source.id, id].map(|session| visit.host.home.attachments(session));
            unblock(move || files.copy_to(&copies)).await?;
            store.write([Record::Session(source.fork(id, length, now()).into())]).await?;
        }
        visit.await_copy(id).await
    }
}

impl Visit {
    /// The program makes its copy as it starts. Until then, the source could still move on.
    pub(super) async fn await_copy(&self, id: SessionId) -> Result<SessionView> {
        self.tell(id, Input::Resume).await?;
        let copied =
            |fork: &Session| fork.running.is_none() || fork.conversation.as_ref().is_none_or(|it| !it.borrowed);
        let fork = self.host.store.until(|view| Ok(Some(view.existing_session(id)?).filter(copied))).await?;
        fork.problem.map_or_else(|| self.show_session(id), Err)
    }
}

impl Host {
    /// A page at a time, and on from where an earlier try stopped. Returns the length.
    pub(in crate::actors) async fn copy_log(&self, source: SessionId, copy: SessionId) -> Result<Seq> {
        let store = &self.store;
        let end = store.read(|view| view.log_length(source))?;
        loop {
            let first = store.read(|view| view.log_length(copy))?;
            if first >= end {
                return Ok(first);
            }
            // Either can be deleted meanwhile.
            store.read(|view| view.check_not_deleted(source).and(view.check_not_deleted(copy)))?;
            let events =
                store.read(|view| view.events(source, first..end))?.into_iter().map(|(_, event)| Arc::new(event));
            let tail = Tail { session: copy, first, events: events.collect(), successor: None };
            store.write(Batch { tail: Some(tail), records: Vec::new() }).await?;
        }
    }
}
