//! Log sync. Two sides find the logs in which they differ, and from then on each is sent what it
//! lacks, control logs first. Any member passes on any log.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::OptionFuture;
use futures_util::stream::FuturesOrdered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use super::channel::lost;
use super::wire::Purpose;
use super::{Channel, Peer};
use crate::locale::Result;
use crate::model::fault::Class;
use crate::model::id::LogId;
use crate::store::{LogKind, Page, Store};

/// Pages that have arrived and aren't yet on disk. Those that wait together share a commit.
const PAGES_IN_FLIGHT_MAX: usize = 64;

/// A peer that has more of a removed device's logs than we accept vouches for that as soon as it
/// hears of the removal. After this long, the pages that were refused are asked for again.
const VOUCHING_TIME: Duration = Duration::from_secs(1);

/// How much the peer is known to have of the logs that have differed or grown since it connected. Both
/// directions of a connection share it, so that nothing is sent back where it came from.
#[derive(Default)]
pub struct PeerLengths(Mutex<HashMap<LogId, u64>>);

impl PeerLengths {
    pub fn all(&self) -> MutexGuard<'_, HashMap<LogId, u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, log: LogId) -> Option<u64> {
        self.all().get(&log).copied()
    }

    fn raise(&self, log: LogId, len: u64) {
        self.all().entry(log).and_modify(|known| *known = len.max(*known)).or_insert(len);
    }
}

/// Stores what the peer has and gets, for as long as the connection lasts. `doubt` is told of each
/// log that may have forked.
pub async fn pull(peer: &Peer, store: &Store, doubt: impl Fn(LogId)) -> Result<Infallible> {
    let mut channel = peer.open(&Purpose::Sync).await?;
    channel.send(&store.read(|view| view.buckets())?).await?;
    for bucket in channel.receive::<BTreeSet<u8>>().await? {
        let heads = store.read(|view| view.heads_in(bucket))?;
        channel.send(&Vec::from_iter(heads.iter().map(|head| (head.log, head.seal.len, head.seal.mark())))).await?;
    }
    let (mut storing, mut last_complaint, mut start_over) = (FuturesOrdered::new(), None, None);
    loop {
        tokio::select! {
            page = channel.receive::<Page>(), if storing.len() < PAGES_IN_FLIGHT_MAX => {
                let page = page?;
                let (log, seal) = (page.log, page.seal.clone());
                peer.lengths.raise(log, seal.len);
                storing.push_back(store.ingest(page).map(move |outcome| (log, seal, outcome)));
            }
            Some((log, seal, outcome)) = storing.next() => match outcome {
                Ok(()) => {}
                Err(fault) if fault.class() == Class::Unvouched => _ = start_over.get_or_insert(Instant::now() + VOUCHING_TIME),
                Err(fault) => {
                    if last_complaint.replace(fault.clone()).as_ref() != Some(&fault) {
                        tracing::warn!(from = ?peer.who.device, "{fault}");
                    }
                    if store.read(|view| view.head(log))?.is_some_and(|head| head.seal != seal) {
                        doubt(log);
                    }
                }
            },
            Some(()) = OptionFuture::from(start_over.map(sleep_until)) => return Err(lost("syncing anew after a removal")),
        }
    }
}

/// The logs that the peer may lack a part of, in the order of sending. Unless [`PeerLengths`] has one, the
/// peer was level with it at the length given here.
type Unsent = RefCell<BTreeMap<(LogKind, LogId), u64>>;

/// The other end of [`pull`].
pub async fn push(
    mut channel: Channel,
    store: &Store,
    theirs: &PeerLengths,
    doubt: impl Fn(LogId),
) -> Result<Infallible> {
    channel.yield_to_others();
    let (mut commits, unsent, news) = (store.commits(), Unsent::default(), Notify::new());
    // Beside the sending, so that it misses no commit while a slow peer holds that up. If it does miss one,
    // only a new connection can tell what the peer lacks.
    let note = async {
        loop {
            let commit = commits.recv().await.map_err(lost)?;
            commit.logs.iter().for_each(|(&log, &before)| _ = unsent.borrow_mut().entry(log).or_insert(before));
            news.notify_one();
        }
    };
    let send = async {
        compare(&mut channel, store, theirs, &unsent, doubt).await?;
        loop {
            let Some(((kind, log), level)) = unsent.borrow_mut().pop_first() else {
                news.notified().await;
                continue;
            };
            if let Some(page) = store.read(|view| view.page(log, theirs.get(log).unwrap_or(level)))? {
                theirs.raise(log, page.seal.len);
                unsent.borrow_mut().insert((kind, log), level);
                channel.send(&page).await?;
            }
        }
    };
    tokio::select! {
        biased;
        ended = note => ended,
        ended = send => ended,
    }
}

/// Only the buckets whose digests differ are listed, so a long history that both have costs little.
async fn compare(
    channel: &mut Channel,
    store: &Store,
    theirs: &PeerLengths,
    unsent: &Unsent,
    doubt: impl Fn(LogId),
) -> Result<()> {
    let (digests, ours) = (channel.receive::<BTreeMap<u8, u64>>().await?, store.read(|view| view.buckets())?);
    let differing: BTreeSet<_> = (0..=u8::MAX).filter(|bucket| digests.get(bucket) != ours.get(bucket)).collect();
    channel.send(&differing).await?;
    for bucket in differing {
        let listed = channel.receive::<Vec<(LogId, u64, u64)>>().await?;
        let mut listed: HashMap<_, _> = listed.into_iter().map(|(log, len, mark)| (log, (len, mark))).collect();
        for head in store.read(|view| view.heads_in(bucket))? {
            let (len, mark) = listed.remove(&head.log).unwrap_or_default();
            if len != head.seal.len {
                theirs.raise(head.log, len);
                unsent.borrow_mut().insert((head.kind, head.log), len);
            } else if mark != head.seal.mark() {
                // At any other length, the next page shows it.
                doubt(head.log);
            }
        }
        listed.into_iter().for_each(|(log, (len, _))| theirs.raise(log, len));
    }
    Ok(())
}
