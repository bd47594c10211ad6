//! Following a session: the fast lane and the store, joined into one stream with no gap and no repeat.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::{broadcast, watch};

use super::Host;
use super::abroad::GuestFollower;
use super::door::Reader;
use super::feed::{Burst, Interest};
use crate::locale::{Language, Result};
use crate::model::event::{Event, Live, Seq};
use crate::model::id::SessionId;
use crate::model::line::{Line, Update};
use crate::model::reply::SessionView;
use crate::store::{Commit, LogKind};

const LINES_PER_BATCH_MAX: usize = 512;
/// Past this, a follower waits for the store instead of running further ahead of it.
const UNSTORED_MAX: usize = 8192;

pub enum Follower {
    Own(OwnFollower),
    Guest(GuestFollower),
}

impl Follower {
    /// The lines below this are on disk, and so will never be taken back.
    pub fn stored(&self) -> Seq {
        match self {
            Self::Own(follower) => follower.stored(),
            Self::Guest(follower) => follower.stored(),
        }
    }

    /// Waits until there is something. Safe to cancel.
    pub async fn next(&mut self) -> Result<Vec<Update>> {
        match self {
            Self::Own(follower) => follower.next().await,
            Self::Guest(follower) => follower.next().await,
        }
    }
}

pub struct OwnFollower {
    host: Host,
    session: SessionId,
    language: Language,
    lane: broadcast::Receiver<Burst>,
    commits: broadcast::Receiver<Commit>,
    presence: watch::Receiver<super::presence::Lines>,
    _interest: Interest,
    next: Seq,
    /// The last events before `next`: shown, but not yet seen in the store.
    unstored: VecDeque<Arc<Event>>,
    shown: Option<SessionView>,
    store_has_news: bool,
    state_is_stale: bool,
}

impl OwnFollower {
    pub(super) fn new(host: Host, session: SessionId, from: Seq, language: Language) -> Self {
        Self {
            lane: host.feed.subscribe(session),
            commits: host.store.commits(),
            presence: host.presence.subscribe(),
            _interest: host.feed.declare_interest(session),
            host,
            session,
            language,
            next: from,
            unstored: VecDeque::new(),
            shown: None,
            store_has_news: true,
            state_is_stale: true,
        }
    }

    pub fn stored(&self) -> Seq {
        self.next - self.unstored.len() as Seq
    }

    pub async fn next(&mut self) -> Result<Vec<Update>> {
        let mut updates = Vec::new();
        while updates.is_empty() {
            if std::mem::take(&mut self.store_has_news) {
                self.read_store(&mut updates)?;
                continue;
            }
            // What the secretary waits for is among the items.
            let is_secretarys = self.shown.as_ref().is_none_or(|session| session.secretary);
            tokio::select! {
                biased;
                Ok(burst) = self.lane.recv(), if self.unstored.len() < UNSTORED_MAX => self.take_bursts(burst, &mut updates),
                commit = self.commits.recv() => {
                    let (grown, is_control) = ((LogKind::Session, self.session.into()), Commit::may_change_views(&commit));
                    self.state_is_stale |= is_secretarys && is_control || commit.as_ref().ok().is_none_or(|it| it.may_change(self.session));
                    self.store_has_news = self.state_is_stale || commit.is_ok_and(|it| it.logs.contains_key(&grown));
                }
                _ = self.presence.changed() => (self.store_has_news, self.state_is_stale) = (true, true),
            }
        }
        Ok(updates)
    }

    fn take_bursts(&mut self, first: Burst, updates: &mut Vec<Update>) {
        let mut next = Some(first);
        while let Some(burst) = next.take() {
            for live in burst.live.iter() {
                match live {
                    Live::Event(seq, event) if *seq == self.next => {
                        self.show(event, updates);
                        self.unstored.push_back(event.clone());
                    }
                    Live::Delta(seq, piece) if *seq == self.next => updates.push(piece.clone().into()),
                    // Shown already, or beyond a gap that the store will fill.
                    _ => {}
                }
            }
            if updates.len() < LINES_PER_BATCH_MAX {
                next = self.lane.try_recv().ok();
            }
        }
    }

    fn read_store(&mut self, updates: &mut Vec<Update>) -> Result<()> {
        let host = self.host.clone();
        host.store.read(|view| {
            let first = self.stored();
            let events = view.events(self.session, first..first.saturating_add(LINES_PER_BATCH_MAX as Seq))?;
            let read_to = first + events.len() as Seq;
            for (seq, event) in events {
                match self.unstored.pop_front() {
                    Some(shown) if *shown == event => continue,
                    Some(_) => {
                        self.unstored.clear();
                        self.next = seq;
                        updates.push(Update::Rewind { seq });
                    }
                    None => {}
                }
                self.show(&event, updates);
            }
            self.store_has_news = read_to < view.log_length(self.session)?;
            // A state is shown only after the lines that led to it.
            let session = self.state_is_stale.then(|| view.existing_session(self.session)).transpose()?;
            if let Some(session) = session.filter(|session| session.events <= self.next && !self.store_has_news) {
                // A goal's text is read from the log.
                self.state_is_stale = view.log_length(self.session)? < session.events;
                let current = Reader::new(&host, view, self.language).session(&session)?;
                if self.shown.replace(current.clone()).as_ref() != Some(&current) {
                    updates.push(Update::Session(current.into()));
                }
            }
            Ok(())
        })
    }

    fn show(&mut self, event: &Event, updates: &mut Vec<Update>) {
        updates.push(Update::Line(Line::new(self.next, event, self.language)));
        self.next += 1;
    }
}
