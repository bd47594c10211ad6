//! Requests that read sessions. Any device answers them, from its own copy.

use super::{Aim, Reader, Serve, Visit};
use crate::locale::Result;
use crate::model::item::Kind;
use crate::model::line::Line;
use crate::model::reply::{DiffView, Done, SessionView};
use crate::model::request::{SessionDiff, SessionList, SessionLog, SessionRead, SessionShow, SessionWait};
use crate::model::session::{Owner, State, WorkStatus};
use crate::model::text::clip;

const LINES_DEFAULT: usize = 50;
const LINES_MAX: usize = 1000;

impl Serve for SessionWait {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let session = visit.read(|reader| reader.find_session(&self.session))?;
        let limit = self.limit()?;
        let settled = async {
            // This device's copy may not yet show a message that was sent elsewhere.
            if session.device != visit.host.me && visit.host.is_online(session.device) {
                visit.host.catch_up_with(session.device).await;
            }
            let settled = visit.host.store.until(|view| {
                let (length, is_orphan) = (view.log_length(session.id)?, view.is_orphan(&session)?);
                Ok(Some(view.existing_session(session.id)?)
                    .filter(|session| is_orphan || session.state != State::Working && length >= session.events))
            });
            settled.await
        };
        match tokio::time::timeout(limit, settled).await {
            Ok(session) => visit.read(|reader| reader.session(&session?)),
            Err(_) => visit.show_session(session.id),
        }
    }
}

impl Serve for SessionShow {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        visit.show_session(visit.session_id(&self.session)?)
    }
}

impl Serve for SessionList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<SessionView>> {
        let limit = self.limit.unwrap_or(usize::MAX);
        let takes_unfiled =
            !self.archived && self.label.is_none() && self.status.unwrap_or_default() == WorkStatus::default();
        let mut sessions: Vec<_> = visit.read(|reader| {
            let own = reader.view.shelved_sessions(self.archived, self.status, self.label.as_deref())?.take(limit);
            let abroad = reader.view.stays_from(&[0])?.take_while(|_| takes_unfiled);
            let abroad = abroad.map(|row| row.and_then(|(owner, stay)| reader.stay(&owner, &stay)));
            own.map(|session| reader.session(&session?)).chain(abroad).collect()
        })?;
        sessions.sort_by_key(|session| std::cmp::Reverse(session.updated));
        sessions.truncate(limit);
        Ok(sessions)
    }
}

impl Serve for SessionLog {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<Line>> {
        let session = visit.read(|reader| reader.find_session(&self.session))?;
        if visit.host.is_online(session.device) {
            visit.host.come_level((session.id.into(), session.events)).await;
        }
        let events = visit.read(|reader| {
            let end = reader.view.log_length(session.id)?.min(self.before.unwrap_or(u64::MAX));
            let count = self.limit.unwrap_or(LINES_DEFAULT).min(LINES_MAX) as u64;
            match self.from {
                Some(from) => reader.view.events(session.id, from..end.min(from.saturating_add(count))),
                None => reader.view.last_events(session.id, end.saturating_sub(count)..end),
            }
        })?;
        let mut lines: Vec<_> = events.iter().map(|(seq, event)| Line::new(*seq, event, visit.language)).collect();
        let texts = lines.iter_mut().flat_map(|line| [&mut line.text, &mut line.diff]);
        texts.for_each(|text| clip(text, self.clip.unwrap_or(usize::MAX)));
        Ok(lines)
    }
}

/// The person has seen the conversation's end, which closes its `reply` or `error` item.
impl Serve for SessionRead {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        let session = visit.read(|reader| reader.find_session(&self.session))?;
        let mut items = Vec::from_iter(session.report);
        if session.owner == Owner::Secretary {
            let open = visit.read(|reader| reader.view.inbox(usize::MAX))?.into_iter().map(|filed| filed.item);
            items.extend(
                open.filter(|item| item.session == Some(session.id) && item.kind() == Kind::Reply).map(|item| item.id),
            );
        }
        visit.mark_read(items).await
    }
}

impl Serve for SessionDiff {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<DiffView> {
        let (session, agent) = visit.read(|reader| reader.with_agent(&self.session))?;
        visit.host.programs.diff(&agent, session.folder(&agent), self.ignore_space).await
    }
}
