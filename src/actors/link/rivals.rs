//! Mending a log that has forked, as when a node's folder was restored from an old copy.
//!
//! Two devices go through it page by page to where they differ. Every pair picks the same branch,
//! so all come to agree, and what the other branch held is written again in a new log.

use std::time::Duration;

use tokio::time::timeout;

use crate::actors::{Host, now};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::event::{Body, Event, Seq};
use crate::model::fault::Class;
use crate::model::id::{LogId, SessionId, short};
use crate::model::record::Record;
use crate::model::session::{Input, Owner, Session};
use crate::net::Channel;
use crate::phrase;
use crate::store::codec::encode;
use crate::store::{Batch, Head, Page, Tail, View};

/// How long the device that wrote a branch is left to keep it, before another does.
const WRITER_PATIENCE: Duration = Duration::from_secs(5);

/// Both ends run this. One `leads`, since a page can be more than a stream takes unread.
pub async fn compare(host: &Host, mut channel: Channel, log: LogId, leads: bool) -> Result<()> {
    let mut from = 0;
    loop {
        let ours = host.store.read(|view| Ok(view.page(log, from)?.zip(view.head(log)?)))?;
        let theirs: Option<(Page, Head)> = if leads {
            channel.send(&ours).await?;
            channel.receive().await?
        } else {
            let theirs = channel.receive().await?;
            channel.send(&ours).await.map(|()| theirs)?
        };
        let Some(((ours, _), (theirs, head))) = ours.zip(theirs).filter(|(_, (theirs, _))| theirs.log == log) else {
            return Ok(());
        };
        match host.store.read(|view| view.divergence(&theirs))? {
            Some(_) => {
                // On its own, since the other end hangs up if it has lost another log.
                host.spawn(async move |host| settle(&host, theirs, head).await);
                return Ok(());
            }
            None if ours.seal.len == theirs.seal.len => from = ours.seal.len,
            None => return Ok(()),
        }
    }
}

/// `head` is that of the rival's branch. One at a time, since both ends can find the same fork.
async fn settle(host: &Host, rival: Page, head: Head) -> Result<()> {
    let _alone = host.mending.lock().await;
    while let Some(fork) = host.store.read(|view| view.divergence(&rival))? {
        tracing::warn!("{}", phrase!("log-forked", log = rival.log, device = host.device_name(rival.seal.signer)));
        let (length, batch) =
            match host.store.read(|view| view.session(SessionId(rival.log.0)))?.filter(|_| fork.rival_wins) {
                Some(session) => {
                    give_way(host, session, fork.at, &head).await.map(|(length, batch)| (Some(length), batch))?
                }
                None => (None, Batch::default()),
            };
        match host.store.settle_fork(rival.clone(), length, batch).await {
            // More was written to it meanwhile, which has to be kept too.
            Err(fault) if fault.class() == Class::Again => continue,
            settled => settled?,
        }
        if fork.rival_wins {
            // Each side's idea of what the other has is wrong now.
            host.presence.borrow().hang_up();
        }
        break;
    }
    Ok(())
}

/// What to write in place of the session's branch here, as long as that is still this long.
async fn give_way(host: &Host, session: Session, fork: Seq, winner: &Head) -> Result<(Seq, Batch)> {
    let id = session.id;
    if session.device == host.me && host.actors.sessions.keys().contains(&id) {
        _ = host.end_program(id, Input::Stop).await;
    }
    host.store.flush().await?;
    let (length, mut batch) = match host.store.read(|view| has_messages(view, id, fork))? {
        true => keep_branch(host, &session, fork).await?,
        false => (host.store.read(|view| view.log_length(id))?, Batch::default()),
    };
    let (session, (device, events)) =
        (host.store.read(|view| view.existing_session(id))?, (winner.seal.writer, winner.seal.len));
    if session.device == host.me || session.device != device || session.events > events {
        let owner = host.store.read(|view| {
            let Owner::Agent(agent) = session.owner else { return Ok(session.owner) };
            let name = view.agent(agent)?.filter(|agent| agent.device != device).map(|agent| agent.name);
            let twin = view.agents()?.into_iter().find(|it| it.device == device && Some(&it.name) == name.as_ref());
            Ok(twin.map_or(session.owner, |twin| Owner::Agent(twin.id)))
        })?;
        batch.records.push(Record::Session(Session { device, owner, ..session.rebased(events) }.into()));
    }
    Ok((length, batch))
}

fn has_messages(view: &View, session: SessionId, from: Seq) -> Result<bool> {
    let mut events = (from..view.log_length(session)?).map(|seq| view.event(session, seq));
    Ok(events.any(|it| matches!(it, Ok(Some(Event { body: Body::User { .. } | Body::Assistant { .. }, .. })))))
}

/// Copies the conversation as it is here into a new session, unless its writer has.
async fn keep_branch(host: &Host, session: &Session, fork: Seq) -> Result<(Seq, Batch)> {
    let (first, head) = host.store.read(|view| Ok((view.event(session.id, fork)?, view.head(session.id)?)))?;
    let copy_by = |device: &[u8]| SessionId::derive(&[session.id.as_ref(), &encode(&first), device]);
    let writer = head.map_or(host.me, |head| head.seal.writer);
    let patience = if host.is_online(writer) { WRITER_PATIENCE } else { Duration::ZERO };
    if writer != host.me
        && timeout(patience, host.store.until(|view| view.session(copy_by(writer.as_ref())))).await.is_ok()
    {
        return Ok((host.store.read(|view| view.log_length(session.id))?, Batch::default()));
    }
    let id = copy_by(host.me.as_ref());
    let length = host.copy_log(session.id, id).await?;
    let [files, copies] = [session.id, id].map(|session| host.home.attachments(session));
    unblock(move || files.copy_to(&copies)).await?;
    let notice = Event { at: now(), body: Body::Notice(phrase!("kept-branch", id = short(session.id))) };
    let tail = Tail { session: id, first: length, events: vec![notice.into()], successor: Some(session.device) };
    let copy = Session { guest: session.guest, ..session.fork(id, length + 1, now()) };
    Ok((length, Batch { tail: Some(tail), records: vec![Record::Session(copy.into())] }))
}
