//! Edits for a device that is off: keeping them, showing them, and applying them when it is back.

use std::time::Duration;

use futures_util::FutureExt;

use super::{Reader, Serve, Visit, json};
use crate::actors::agent::{self, AgentActor};
use crate::actors::{Host, now};
use crate::locale::{Language, Result};
use crate::model::access::Caller;
use crate::model::fault::Class;
use crate::model::id::{DeviceId, RequestId, short};
use crate::model::outbox::{Edit, Open, Outcome, PENDING_MAX, Pending};
use crate::model::record::Record;
use crate::model::reply::{Applied, Done, PendingView};
use crate::model::request::{Call, PendingDrop, PendingKeep, PendingList, Request};
use crate::model::revisions::Base;
use crate::model::session::{Applies, Choice};
use crate::phrase;

/// For a session that is in the middle of another change.
const RETRY_PAUSE: Duration = Duration::from_millis(200);

impl Reader<'_> {
    /// For a request that can wait. What can be checked here is.
    pub(super) fn as_edit(&self, request: Request) -> Result<Edit> {
        Ok(match request {
            Request::AgentSet(set) => {
                let agent = self.find_agent(&set.agent)?;
                let base = Base { revision: set.base_revision, seen: None };
                agent.succeeded_by(agent.clone().edited(set.edit.clone())?, base)?;
                Edit::Agent {
                    agent: agent.id,
                    seen: agent.revision,
                    base_revision: set.base_revision,
                    edit: set.edit.into(),
                }
            }
            Request::SessionSet(set) => {
                let ((session, agent), choice) =
                    (self.with_agent(&set.session)?, Choice { model: set.model, effort: set.effort });
                agent.engine.edited(choice.clone().into())?;
                Edit::Choice(session.id, choice)
            }
            Request::SessionFile(file) => {
                let session = self.find_session(&file.session)?;
                session.filing.edited(&file.edit)?;
                Edit::Filing(session.id, file.edit)
            }
            _ => unreachable!("no other request can wait"),
        })
    }

    pub(super) fn pending(&self, wanted: impl Fn(&Edit) -> bool) -> Result<Vec<PendingView>> {
        let describe = |(pending, problem): &Open| {
            let agent = pending.edit.agent().map(|agent| self.view.agent(agent)).transpose()?.flatten();
            Ok(PendingView {
                id: pending.id,
                device: self.device_name(pending.to),
                target: agent
                    .map(|agent| format!("{}@{}", agent.name, self.device_name(agent.device)))
                    .or(pending.edit.session().map(short))
                    .unwrap_or_default(),
                changes: self
                    .view
                    .parties()?
                    .iter()
                    .fold(pending.edit.summary(), |text, (id, name)| text.replace(&id.to_string(), name)),
                problem: problem.as_ref().map(|why| self.language.say(why)),
            })
        };
        self.view.outbox()?.iter().filter(|(pending, _)| wanted(&pending.edit)).map(describe).collect()
    }

    fn find_pending(&self, prefix: &str) -> Result<Pending> {
        let mut found: Vec<_> = self.view.outbox()?.iter().map(|(pending, _)| pending.clone()).collect();
        found.retain(|pending| !prefix.is_empty() && pending.id.to_string().starts_with(prefix));
        super::names::one(found, prefix, |it| it.id.to_string(), phrase!("no-such-pending", name = prefix))
    }
}

impl Visit {
    /// Gives the reply that the request would have had.
    pub(super) async fn defer(&self, to: DeviceId, edit: Edit) -> Result<String> {
        let waiting = self.read(|reader| reader.view.outbox().map(<[_]>::to_vec))?;
        if waiting.len() >= PENDING_MAX {
            return Err(phrase!("too-many-pending", max = PENDING_MAX));
        }
        let at = now().max(waiting.last().map_or(0, |(latest, _)| latest.at.saturating_add(1)));
        let pending = Pending { id: self.id, from: self.host.me, to, at, edit: edit.clone() };
        // Not marked as applied: its own id keeps a repeat from being a second edit.
        self.host.store.write([Record::defer(pending)]).await?;
        self.read(|reader| {
            Ok(match edit {
                Edit::Agent { agent, .. } => json(&reader.agent(reader.find_agent(&agent.to_string())?)?),
                Edit::Choice(..) => {
                    json(&Applied { applies: Applies::NextStart, pending: Some(reader.device_name(to)) })
                }
                Edit::Filing(session, _) => json(&reader.session(&reader.view.existing_session(session)?)?),
            })
        })
    }
}

impl Host {
    /// Applies, in their order, the edits that have waited for this device.
    pub(in crate::actors) async fn settle_outbox(&self) -> Result<()> {
        let _alone = self.settling.lock().await;
        while let Some(pending) = self.store.read(|view| view.next_pending())?.filter(|_| !self.is_stopping()) {
            let id = pending.id;
            let session = pending.edit.session().map(|id| self.store.read(|view| view.session(id))).transpose()?;
            if let Some(moved) = session.flatten().filter(|session| session.device != self.me) {
                let onward = Pending { id: RequestId::derive(&[id.as_ref()]), to: moved.device, ..pending };
                self.store.write([Record::defer(onward), Record::settle(id, Outcome::Dropped)]).await?;
                continue;
            }
            let outcome = match self.apply(pending).await {
                Err(fault) if fault.class() == Class::Again => {
                    tokio::time::sleep(RETRY_PAUSE).await;
                    continue;
                }
                Err(_) if self.is_stopping() => break,
                applied => applied.map_or_else(Outcome::Refused, |()| Outcome::Applied),
            };
            self.store.write([Record::settle(id, outcome)]).await?;
        }
        Ok(())
    }

    async fn apply(&self, Pending { id, from, edit, .. }: Pending) -> Result<()> {
        if let Edit::Agent { agent, seen, base_revision, edit } = edit {
            let base = Base { revision: base_revision, seen: Some((seen, from)) };
            return self
                .send::<AgentActor, _, _>(agent, agent::Edit { id, base, edit: *edit, through: None })
                .await
                .map(drop);
        }
        let call = Call { id, caller: Caller::Person, language: Language::default(), request: edit.into() };
        Visit::new(self, &call).pass(call.request, false).boxed().await.map(drop)
    }
}

impl Serve for PendingList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<PendingView>> {
        visit.read(|reader| reader.pending(|_| true))
    }
}

impl Serve for PendingDrop {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        let pending = visit.read(|reader| reader.find_pending(&self.edit))?;
        visit.commit(vec![Record::settle(pending.id, Outcome::Dropped)]).await.map(|()| Done {})
    }
}

impl Serve for PendingKeep {
    async fn serve(self, visit: &Visit) -> Result<Vec<PendingView>> {
        let Pending { id, edit, .. } = visit.read(|reader| reader.find_pending(&self.edit))?;
        let again = RequestId::derive(&[visit.id.as_ref()]);
        let call = Call { id: again, caller: visit.caller, language: visit.language, request: edit.into() };
        visit.host.call(call).boxed().await?;
        visit.commit(vec![Record::settle(id, Outcome::Dropped)]).await?;
        Ok(visit.read(|reader| reader.pending(|_| true))?.into_iter().filter(|pending| pending.id == again).collect())
    }
}
