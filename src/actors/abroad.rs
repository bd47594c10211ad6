//! Being a guest: asking a contact's devices about the person's sessions with their agents.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt};
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;
use tokio_stream::wrappers::WatchStream;

use super::Host;
use super::contact::{ContactActor, Hear};
use super::door::Reader;
use super::link::{Dial, LinkActor};
use super::peers::REACH_TIMEOUT;
use crate::locale::{Language, Result};
use crate::model::event::Seq;
use crate::model::fault::Class;
use crate::model::id::{ContactId, RequestId, SessionId};
use crate::model::line::{Line, Update};
use crate::model::people::Contact;
use crate::model::people::chat::check_text;
use crate::model::people::sharing::{Excerpt, Favour, GuestLine, GuestUpdate, Refusal, Stay};
use crate::model::reply::SessionView;
use crate::net::wire::{Approach, Tiding};
use crate::net::{Counterpart, Peer};
use crate::phrase;

/// Longer than the owner's program can take to stop.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);
const REFOLLOW_PAUSE: Duration = Duration::from_millis(500);

/// The connections to contacts' devices that are up.
pub type ContactLinks = watch::Sender<BTreeMap<Counterpart, Peer>>;

impl Host {
    pub(super) fn links_to(&self, contact: ContactId) -> Vec<Peer> {
        self.contact_links.borrow().values().filter(|peer| peer.who.contact == Some(contact)).cloned().collect()
    }

    /// Dials their devices if none is connected, and waits briefly for one.
    pub(super) async fn reach_contact(&self, contact: &Contact) -> Result<Vec<Peer>> {
        self.check_not_removed()?;
        let mut lines = self.contact_links.subscribe();
        if self.links_to(contact.id).is_empty() {
            for &device in contact.devices().keys() {
                self.send::<LinkActor, _, _>(Counterpart { contact: Some(contact.id), device }, Dial { hints: None })
                    .await?;
            }
            _ = timeout(REACH_TIMEOUT, lines.wait_for(|lines| lines.keys().any(|who| who.contact == Some(contact.id))))
                .await;
        }
        Some(self.links_to(contact.id))
            .filter(|lines| !lines.is_empty())
            .ok_or_else(|| Refusal::Offline.explained(contact.name()))
    }

    /// Tries their devices in turn, since only some of those may reach the agent's.
    async fn approach<T: DeserializeOwned>(&self, owner: &Contact, approach: &Approach) -> Result<T> {
        let mut fault = Refusal::Offline.explained(owner.name());
        for peer in self.reach_contact(owner).await? {
            match timeout(ANSWER_TIMEOUT, async { peer.open(approach).await?.receive().await }).await {
                Ok(Ok(Result::<T, _>::Err(Refusal::Offline))) => {}
                Ok(Ok(outcome)) => return outcome.map_err(|refusal| refusal.explained(owner.name())),
                _ => fault = phrase!("no-reply", device = owner.name()),
            }
        }
        Err(fault)
    }

    /// Returns once the session's new state is stored here.
    pub(super) async fn ask_favour(&self, owner: &Contact, key: RequestId, favour: Favour) -> Result<SessionId> {
        favour.text().map(check_text).transpose()?;
        let stay: Stay = self.approach(owner, &Approach::Favour(key, favour)).await?;
        let session = stay.session;
        self.send::<ContactActor, _, _>(owner.id, Hear { tiding: Tiding::Stay(stay), was_asked_for: true })
            .await
            .map(|()| session)
    }

    pub(super) async fn read_abroad(&self, owner: &Contact, excerpt: Excerpt, language: Language) -> Result<Vec<Line>> {
        let lines: Vec<GuestLine> = self.approach(owner, &Approach::Read(excerpt, language)).await?;
        Ok(lines.into_iter().map(|line| line.shown(owner.id)).collect())
    }
}

type Batch = (Vec<Update>, Seq);

/// Follows a session at a contact's, across lost connections.
pub struct GuestFollower {
    host: Host,
    session: SessionId,
    language: Language,
    /// Feeds `batches`, and ends only with a fault.
    relay: BoxFuture<'static, Result<()>>,
    batches: mpsc::Receiver<Batch>,
    changes: WatchStream<()>,
    lines: watch::Receiver<BTreeMap<Counterpart, Peer>>,
    stored: Seq,
    shown: Option<SessionView>,
}

impl GuestFollower {
    pub(super) fn new(host: Host, owner: Contact, session: SessionId, from: Seq, language: Language) -> Self {
        let (sender, batches) = mpsc::channel(1);
        Self {
            relay: relay(host.clone(), owner, session, from, language, sender).boxed(),
            changes: host.store.people_changes(),
            lines: host.contact_links.subscribe(),
            host,
            session,
            language,
            batches,
            stored: from,
            shown: None,
        }
    }

    pub fn stored(&self) -> Seq {
        self.stored
    }

    pub async fn next(&mut self) -> Result<Vec<Update>> {
        let mut updates = Vec::new();
        while updates.is_empty() {
            tokio::select! {
                Err(fault) = &mut self.relay => return Err(fault),
                Some(batch) = self.batches.recv() => (updates, self.stored) = batch,
                _ = self.changes.next() => {}
                _ = self.lines.changed() => {}
            }
            let (current, events) = self.host.store.read(|view| {
                let reader = Reader::new(&self.host, view, self.language);
                let (owner, stay) = reader.find_stay(&self.session.to_string())?;
                Ok((reader.stay(&owner, &stay)?, stay.events))
            })?;
            // A state is shown only after the lines that led to it.
            if (events <= self.stored || !current.online)
                && self.shown.replace(current.clone()).as_ref() != Some(&current)
            {
                updates.push(Update::Session(current.into()));
            }
        }
        Ok(updates)
    }
}

async fn relay(
    host: Host,
    owner: Contact,
    session: SessionId,
    from: Seq,
    language: Language,
    batches: mpsc::Sender<Batch>,
) -> Result<()> {
    let (mut stored, mut next) = (from, from);
    loop {
        for peer in host.links_to(owner.id) {
            let excerpt = Excerpt { session, from: Some(stored), before: None, limit: None };
            let Ok(mut channel) = peer.open(&Approach::Follow(excerpt, language)).await else { continue };
            // What wasn't stored there may have been lost with the connection.
            let mut batch = Vec::from_iter(
                (std::mem::replace(&mut next, stored) > stored).then_some(Update::Rewind { seq: stored }),
            );
            loop {
                _ = batches.send((std::mem::take(&mut batch), stored)).await;
                (batch, stored) = match channel.receive::<Result<(Vec<GuestUpdate>, Seq), Refusal>>().await {
                    Ok(Ok((updates, stored))) => (updates.into_iter().map(|it| it.shown(owner.id)).collect(), stored),
                    Ok(Err(Refusal::Offline | Refusal::TooFast)) => break,
                    Ok(Err(refusal)) => return Err(refusal.explained(owner.name())),
                    Err(fault) if fault.class() == Class::Malformed => return Err(fault),
                    Err(_) => break,
                };
                next = batch.iter().fold(next, |next, update| match update {
                    Update::Line(line) => line.seq.saturating_add(1),
                    Update::Rewind { seq } => *seq,
                    _ => next,
                });
            }
        }
        tokio::time::sleep(REFOLLOW_PAUSE).await;
    }
}
