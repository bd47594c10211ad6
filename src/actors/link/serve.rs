//! All that goes on over a connection to a member.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::convert::Infallible;
use std::pin::pin;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::mpsc;
use tokio_stream::StreamMap;
use tokio_stream::wrappers::BroadcastStream;

use super::{relay, rivals};
use crate::actors::Host;
use crate::actors::complaints::Complaints;
use crate::locale::{Fault, Result};
use crate::model::event::Live;
use crate::model::fault::Class;
use crate::model::id::{LogId, SessionId};
use crate::net::wire::{Errand, Purpose};
use crate::net::{Channel, Peer, sync};
use crate::phrase;

/// Returns why the connection is of no more use.
pub async fn serve(host: Host, peer: Peer) -> Fault {
    let (doubts, doubted) = mpsc::unbounded_channel();
    let seen = RefCell::new(HashSet::new());
    let doubt = |log| _ = seen.borrow_mut().insert(log).then(|| doubts.send(log));
    let Err(fault) = tokio::select! {
        ended = sync::pull(&peer, &host.store, doubt) => ended,
        ended = compare_each(&host, &peer, doubted) => ended,
        ended = watch(&host, &peer) => ended,
        ended = relay::hear_neighbours(&host, &peer) => ended,
        ended = answer_streams(&peer, |channel| answer(&host, &peer, channel, doubt)) => ended,
    };
    fault
}

/// A stream that goes wrong costs only itself, and a line in the log.
pub async fn answer_streams<F: Future<Output = Result<()>>>(
    peer: &Peer,
    answer: impl Fn(Channel) -> F,
) -> Result<Infallible> {
    // Bounded by QUIC's limit on streams.
    let (mut streams, mut complaints) = (FuturesUnordered::new(), Complaints::default());
    loop {
        tokio::select! {
            channel = peer.accept() => streams.push(answer(channel?)),
            Some(outcome) = streams.next() => {
                if let Some(fault) = outcome.err().filter(|fault| complaints.admit(fault)) {
                    tracing::warn!(device = ?peer.who.device, "{fault}");
                }
            }
        }
    }
}

async fn compare_each(host: &Host, peer: &Peer, mut logs: mpsc::UnboundedReceiver<LogId>) -> Result<Infallible> {
    while let Some(log) = logs.recv().await {
        if let Err(fault) = rivals::compare(host, peer.open(&Purpose::Compare(log)).await?, log, true).await {
            tracing::warn!(device = ?peer.who.device, "{fault}");
        }
    }
    std::future::pending().await
}

async fn answer(host: &Host, peer: &Peer, mut channel: Channel, doubt: impl Fn(LogId)) -> Result<()> {
    let purpose = match channel.receive().await {
        Err(fault) if fault.class() == Class::Malformed => {
            let reply: Result<String> = Err(phrase!("peer-too-old", device = host.device_name(host.me)));
            _ = channel.send(&host.causal(reply)?).await;
            return Err(fault);
        }
        purpose => purpose?,
    };
    match purpose {
        Purpose::Neighbours => relay::tell_neighbours(host, channel).await,
        Purpose::Relay(to) => relay::pass_on(host, channel, to).await,
        Purpose::Sync => match sync::push(channel, &host.store, &peer.lengths, doubt).await? {},
        Purpose::Compare(log) => rivals::compare(host, channel, log, false).await,
        Purpose::Watch => match send_bursts(host, channel).await? {},
        Purpose::Errand(errand) => {
            let level = host.come_level(errand.after).await;
            let reply = match errand.body {
                Errand::CatchUp if !level => Err(phrase!("again")),
                Errand::Call(call) if !level && call.request.may_edit() => Err(phrase!("again")),
                errand => host.run_errand(errand).await,
            };
            channel.send(&host.causal(reply)?).await
        }
        Purpose::Files(parcel, files) => {
            let outcome = host.receive_parcel(&mut channel, parcel, files).await;
            channel.send(&outcome).await
        }
    }
}

/// Brings the peer's fast lane here, for the sessions that are followed here.
async fn watch(host: &Host, peer: &Peer) -> Result<Infallible> {
    let mut channel = peer.open(&Purpose::Watch).await?;
    let mut interests = pin!(host.feed.interests());
    loop {
        tokio::select! {
            Some(sessions) = interests.next() => channel.send(&sessions).await?,
            burst = channel.receive::<(SessionId, Vec<Live>)>() => match burst {
                Ok((session, live)) => host.feed.publish(session, false, live),
                // From a newer banz. Sync brings the same events, and keeps them whole.
                Err(fault) if fault.class() == Class::Malformed => {}
                Err(fault) => return Err(fault),
            },
        }
    }
}

/// The other end of [`watch`].
async fn send_bursts(host: &Host, mut channel: Channel) -> Result<Infallible> {
    let mut lanes = StreamMap::new();
    loop {
        tokio::select! {
            wanted = channel.receive::<BTreeSet<SessionId>>() => {
                let mut earlier = std::mem::take(&mut lanes);
                for session in wanted? {
                    let lane = earlier.remove(&session).unwrap_or_else(|| BroadcastStream::new(host.feed.subscribe(session)));
                    lanes.insert(session, lane);
                }
            }
            Some((session, burst)) = lanes.next() => {
                if let Some(burst) = burst.ok().filter(|burst| burst.hosted_here) {
                    channel.send(&(session, burst.live)).await?;
                }
            }
        }
    }
}
