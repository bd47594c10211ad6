//! Carrying on a conversation from a program's own terminal, as a fork of it.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::names::one;
use super::{Aim, Reader, Serve, Visit};
use crate::actors::now;
use crate::locale::Result;
use crate::model::record::Record;
use crate::model::reply::{PastView, SessionView};
use crate::model::request::{SessionImport, SessionImportable, SessionNew};
use crate::model::session::{Owner, Session};
use crate::phrase;
use crate::programs::Past;
use crate::store::{Batch, Tail};

const LISTED_MAX: usize = 100;

impl Reader<'_> {
    fn aim_at_own_agent(&self, name: &mut String) -> Result<Aim> {
        let agent = self.find_own_agent(name)?;
        *name = agent.id.to_string();
        Ok(Aim::personal_on(agent.device))
    }
}

impl Visit {
    /// Without those that are sessions' own.
    async fn pasts(&self, agent: &str) -> Result<Vec<Past>> {
        let agent = self.read(|reader| reader.find_agent(agent))?;
        let own_id = |session: Session| session.conversation.filter(|it| !it.borrowed).map(|it| it.id);
        let own: HashSet<_> =
            self.read_at_length(move |it| it.view.all_sessions()?.filter_map_ok(own_id).collect()).await?;
        Ok(self.host.programs.pasts(&agent).await?.into_iter().filter(|past| !own.contains(&past.id)).collect())
    }
}

impl Serve for SessionImportable {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_own_agent(&mut self.agent)
    }

    async fn serve(self, visit: &Visit) -> Result<Vec<PastView>> {
        let shown = |Past { id, updated, title, .. }| PastView {
            id,
            updated,
            problem: title.as_ref().err().map(|it| visit.language.say(it)),
            title: title.unwrap_or_default(),
        };
        Ok(visit.pasts(&self.agent).await?.into_iter().take(LISTED_MAX).map(shown).collect())
    }
}

impl Serve for SessionImport {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_own_agent(&mut self.agent)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let (host, id) = (&visit.host, SessionNew::session_id(visit.id));
        if host.store.read(|view| view.session(id))?.is_none() {
            let (agent, mut pasts) =
                (visit.read(|reader| reader.find_agent(&self.agent))?, visit.pasts(&self.agent).await?);
            pasts.retain(|past| past.id.starts_with(&self.conversation));
            let missing = phrase!("no-such-past", name = self.conversation, agent = agent.name);
            let past = one(pasts, &self.conversation, |past| past.id.clone(), missing)?;
            host.programs.check_agent(&agent).await?;
            let fresh =
                Session { title: past.title.clone()?, ..Session::new(id, host.me, Owner::Agent(agent.id), now()) };
            let (events, conversation) = host.programs.recall(agent, past, id).await?;
            let session = Session { events: events.len() as u64, conversation: Some(conversation), ..fresh };
            let tail =
                Tail { session: id, first: 0, events: events.into_iter().map(Arc::new).collect(), successor: None };
            host.store.write(Batch { tail: Some(tail), records: vec![Record::Session(session.into())] }).await?;
        }
        visit.await_copy(id).await
    }
}
