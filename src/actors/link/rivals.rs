//! Mending a log that has forked, as when a node's folder was restored from an old copy.
//!
//! Two devices go through it page by page to where they differ. Every pair picks the same branch,
//! so all come to agree, and what the other branch held is written again in a new log.

use crate::actors::{Host, now};
use crate::locale::Result;
use crate::model::event::{Body, Event, Seq};
use crate::model::id::{LogId, SessionId, short};
use crate::model::record::Record;
use crate::model::session::Session;
use crate::net::Channel;
use crate::phrase;
use crate::store::{Batch, Divergence, LogKind, Page, Tail, View};

/// Both ends run this.
pub async fn compare(host: &Host, mut channel: Channel, log: LogId) -> Result<()> {
    let mut from = 0;
    loop {
        let ours = host.store.read(|view| Ok((view.page(log, from)?, view.log_length(log)?)))?;
        channel.send(&ours).await?;
        let ((Some(ours), _), (Some(theirs), length)) = (ours, channel.receive::<(Option<Page>, u64)>().await?) else {
            return Ok(());
        };
        match host.store.read(|view| view.divergence(&theirs))?.filter(|_| theirs.log == log) {
            Some(_) => {
                // On its own, since the other end hangs up if it has lost another log.
                host.spawn(async move |host| settle(&host, theirs, length).await);
                return Ok(());
            }
            None if ours.seal.len == theirs.seal.len => from = ours.seal.len,
            None => return Ok(()),
        }
    }
}

/// One at a time, since both ends can find the same fork.
async fn settle(host: &Host, rival: Page, length: u64) -> Result<()> {
    let _alone = host.mending.lock().await;
    let Some(Divergence { at, rival_wins }) = host.store.read(|view| view.divergence(&rival))? else { return Ok(()) };
    let device = host.device_name(rival.seal.signer);
    tracing::warn!("{}", phrase!("log-forked", log = rival.log, device = device));
    let session = host.store.read(|view| view.session(SessionId(rival.log.0)))?;
    let mut records = Vec::new();
    if let Some(session) = session.filter(|_| rival_wins && rival.kind == LogKind::Session) {
        records.extend(keep_branch(host, &session, at).await?);
        records.extend((session.device == host.me).then(|| Record::Session(session.rebased(length).into())));
    }
    host.store.settle_fork(rival, records).await?;
    if rival_wins {
        // Each side's idea of what the other has is wrong now.
        host.presence.borrow().hang_up();
    }
    Ok(())
}

/// Copies the conversation as it is here into a new session, if anyone wrote to it after `fork`.
async fn keep_branch(host: &Host, session: &Session, fork: Seq) -> Result<Option<Record>> {
    let has_message = |view: &View| {
        let mut events = (fork..view.log_length(session.id)?).map(|seq| view.event(session.id, seq));
        Ok(events
            .find(
                |it| matches!(it, Ok(Some(event)) if matches!(event.body, Body::User { .. } | Body::Assistant { .. })),
            )
            .is_some())
    };
    if !host.store.read(has_message)? {
        return Ok(None);
    }
    let id = SessionId(uuid::Uuid::new_v4());
    let first = host.copy_log(session.id, id).await?;
    let notice = Event { at: now(), body: Body::Notice(phrase!("kept-branch", id = short(session.id))) };
    let tail = Tail { session: id, first, events: vec![notice.into()], successor: Some(session.device) };
    host.store.write(Batch { tail: Some(tail), records: Vec::new() }).await?;
    Ok(Some(Record::Session(Session { guest: session.guest, ..session.fork(id, first + 1, now()) }.into())))
}
