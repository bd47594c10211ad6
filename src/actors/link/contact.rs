//! All that goes on over a connection to a contact's device. Nothing here leads to a log, and the
//! door is reached only as their guest.

use std::collections::HashMap;
use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use futures_util::future::FusedFuture;
use futures_util::{FutureExt, StreamExt};
use tokio::time::sleep;

use super::serve::answer_streams;
use crate::actors::Host;
use crate::actors::contact::{ContactActor, Hear, Receive, Toll};
use crate::locale::{Fault, Language, Result};
use crate::model::access::Caller;
use crate::model::fault::Class;
use crate::model::id::{ContactId, RequestId};
use crate::model::line::Line;
use crate::model::people::chat::check_text;
use crate::model::people::sharing::{
    Excerpt, Favour, GuestLine, GuestUpdate, Refusal, SESSIONS_MAX, SharedAgent, Stay,
};
use crate::model::request::{Call, SessionFollow, SessionNew, parse_params};
use crate::net::wire::{Approach, Tiding};
use crate::net::{Channel, Peer};
use crate::phrase;

/// How long tidings wait for the sender's allowance to fill again.
const ALLOWANCE_PAUSE: Duration = Duration::from_secs(1);
/// A connection begins with all that there is to tell, which is mostly known. Past this, even
/// what isn't news is paid for. Anything but a session's state counts as fifty.
const FREE_TIDINGS_MAX: usize = 2 * SESSIONS_MAX;

/// Returns why the connection is of no more use.
pub async fn serve(host: Host, peer: Peer, contact: ContactId) -> Fault {
    let Err(fault) = tokio::select! {
        ended = tell(&host, &peer, contact) => ended,
        ended = answer_streams(&peer, |channel| answer(&host, &peer, contact, channel)) => ended,
    };
    fault
}

/// Says what they are to know, and again whenever that changes.
async fn tell(host: &Host, peer: &Peer, contact: ContactId) -> Result<Infallible> {
    let (mut channel, mut changes) = (peer.open(&Approach::Tidings).await?, host.store.people_changes());
    let (mut card, mut agents, mut revisions) = (None, None, HashMap::new());
    // What is shared may have changed while this device was off. A card only ever adds to what is known.
    let mut conferring = pin!(host.confer_after_absence().fuse());
    loop {
        tokio::select! {
            _ = changes.next() => {}
            conferred = &mut conferring => conferred?,
        }
        host.standing(peer.who).map_err(|_| phrase!("not-shared"))?;
        let tidings = host.store.read(|view| {
            let mut tidings = Vec::from_iter(if_new(&mut card, view.card()?).map(Tiding::Card));
            if !conferring.is_terminated() {
                return Ok(tidings);
            }
            let shared: Vec<_> = view.shared_with(contact)?.iter().map(SharedAgent::from).collect();
            tidings.extend(if_new(&mut agents, shared).map(Tiding::Agents));
            for (session, revision) in view.sessions_of(contact)? {
                if revisions.get(&session) != Some(&revision)
                    && let Ok(stay) = revision.map(|_| view.stay_for(contact, session)).transpose()
                {
                    revisions.insert(session, revision);
                    tidings.push(stay.map_or(Tiding::Deleted(session), Tiding::Stay));
                }
            }
            Ok(tidings)
        })?;
        for tiding in tidings {
            channel.send(&tiding).await?;
        }
    }
}

fn if_new<T: Clone + PartialEq>(told: &mut Option<T>, current: T) -> Option<T> {
    (told.replace(current.clone()).as_ref() != Some(&current)).then_some(current)
}

async fn answer(host: &Host, peer: &Peer, contact: ContactId, mut channel: Channel) -> Result<()> {
    let approach = channel.receive().await;
    host.standing(peer.who).map_err(|_| phrase!("not-shared"))?;
    match approach {
        Err(fault) => reply(&mut channel, Err::<(), _>(fault)).await,
        Ok(Approach::Tidings) => match hear(host, contact, channel).await? {},
        Ok(Approach::Chat(post)) => {
            reply(&mut channel, host.send::<ContactActor, _, _>(contact, Receive(post)).await).await
        }
        Ok(Approach::Favour(key, favour)) => reply(&mut channel, grant(host, contact, key, favour).await).await,
        Ok(Approach::Read(excerpt, language)) => {
            reply(&mut channel, read(host, contact, excerpt, language).await).await
        }
        Ok(Approach::Follow(excerpt, language)) => {
            let Err(fault) = follow(host, contact, excerpt, language, &mut channel).await;
            reply(&mut channel, Err::<(), _>(fault)).await
        }
    }
}

/// They get only the kind of a failure. Its words are for this device's log.
async fn reply(channel: &mut Channel, outcome: Result<impl serde::Serialize>) -> Result<()> {
    let sent = channel.send(&outcome.as_ref().map_err(|fault| Refusal::from(fault.clone()))).await;
    outcome.and(sent)
}

/// The other end of [`tell`].
async fn hear(host: &Host, contact: ContactId, mut channel: Channel) -> Result<Infallible> {
    let mut free_frames = FREE_TIDINGS_MAX;
    loop {
        let tiding: Result<Tiding> = channel.receive().await;
        free_frames =
            free_frames.saturating_sub(if matches!(tiding, Ok(Tiding::Stay(_) | Tiding::Deleted(_))) { 1 } else { 50 });
        while free_frames == 0 && host.send::<ContactActor, _, _>(contact, Toll(0)).await.is_err() {
            sleep(ALLOWANCE_PAUSE).await;
        }
        let tiding = match tiding {
            // From a newer banz.
            Err(fault) if fault.class() == Class::Malformed => continue,
            tiding => tiding?,
        };
        while host
            .send::<ContactActor, _, _>(contact, Hear { tiding: tiding.clone(), was_asked_for: false })
            .await
            .is_err()
        {
            sleep(ALLOWANCE_PAUSE).await;
        }
    }
}

/// `key` is the guest's own id for the request.
async fn grant(host: &Host, guest: ContactId, key: RequestId, favour: Favour) -> Result<Stay> {
    let counter = host.send::<ContactActor, _, _>(guest, Toll(favour.text().map_or(0, str::len))).await?;
    favour.text().map(check_text).transpose()?;
    let _turn = counter.lock().await;
    let (key, session) = (RequestId::derive(&[guest.as_ref(), key.as_ref()]), favour.session());
    let call = Call::keyed(key, Caller::Guest(guest), Language::default(), favour.into());
    let session = session.unwrap_or(SessionNew::session_id(call.id));
    host.confer_after_absence().await?;
    // Its reply is for the person's eyes.
    host.call(call).await?;
    host.store.read(|view| view.stay_for(guest, session))
}

async fn read(host: &Host, guest: ContactId, excerpt: Excerpt, language: Language) -> Result<Vec<GuestLine>> {
    host.send::<ContactActor, _, _>(guest, Toll(0)).await?;
    host.confer_after_absence().await?;
    let call = Call { id: RequestId::derive(&[]), caller: Caller::Guest(guest), language, request: excerpt.into() };
    let lines: Vec<Line> = parse_params(&host.call(call).await?)?;
    Ok(lines.into_iter().map(|line| GuestLine::new(line, language)).collect())
}

async fn follow(
    host: &Host,
    guest: ContactId,
    excerpt: Excerpt,
    language: Language,
    channel: &mut Channel,
) -> Result<Infallible> {
    let Excerpt { session, from, .. } = excerpt;
    read(host, guest, Excerpt { limit: Some(0), ..excerpt }, language).await?;
    let mut follower = host.follow_own(&SessionFollow { session: session.to_string(), from, last: None }, language)?;
    let mut changes = host.store.people_changes();
    loop {
        tokio::select! {
            biased;
            _ = changes.next() => host.store.read(|view| view.session_of(guest, session).map(drop))?,
            left = channel.receive::<()>() => return Err(left.err().unwrap_or(phrase!("not-shared"))),
            updates = follower.next() => {
                let updates: Vec<_> = updates?.into_iter().filter_map(|it| GuestUpdate::new(it, language)).collect();
                channel.send(&Ok::<_, Refusal>((updates, follower.stored()))).await?;
            }
        }
    }
}
