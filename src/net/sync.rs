//! Log sync. Each side says how long its logs are, and from then on is sent what it lacks,
//! control logs first. Any member passes on any log.

use std::collections::{BTreeSet, HashMap};
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::OptionFuture;
use futures_util::stream::FuturesOrdered;
use futures_util::{FutureExt, StreamExt};
use itertools::Itertools;
use tokio::time::{Instant, sleep_until};

use super::channel::lost;
use super::wire::Purpose;
use super::{Channel, Peer};
use crate::locale::Result;
use crate::model::fault::Class;
use crate::model::id::LogId;
use crate::store::{Head, LogKind, Page, Store};

const LENGTHS_PER_FRAME: usize = 512;
/// Pages that have arrived and aren't yet on disk. Those that wait together share a commit.
const PAGES_IN_FLIGHT_MAX: usize = 64;

/// A peer that has more of a removed device's logs than we accept vouches for that as soon as it
/// hears of the removal. After this long, the pages that were refused are asked for again.
const VOUCHING_TIME: Duration = Duration::from_secs(1);

/// How much of each log the peer is known to have. Both directions of a connection share it, so
/// that nothing is sent back where it came from.
#[derive(Default)]
pub struct PeerLengths(Mutex<HashMap<LogId, u64>>);

impl PeerLengths {
    pub fn all(&self) -> MutexGuard<'_, HashMap<LogId, u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, log: LogId) -> u64 {
        self.all().get(&log).copied().unwrap_or_default()
    }

    fn raise(&self, log: LogId, len: u64) {
        self.all().entry(log).and_modify(|known| *known = len.max(*known)).or_insert(len);
    }
}

/// Stores what the peer has and gets, for as long as the connection lasts. `doubt` is told of each
/// log that may have forked.
pub async fn pull(peer: &Peer, store: &Store, doubt: impl Fn(LogId)) -> Result<Infallible> {
    let mut channel = peer.open(&Purpose::Sync).await?;
    let ours: Vec<_> = store.read(|view| view.heads()?.map_ok(|it| (it.log, it.seal.len, it.seal.mark())).collect())?;
    // An empty frame ends the list.
    for lengths in ours.chunks(LENGTHS_PER_FRAME).chain([&[][..]]) {
        channel.send(&lengths).await?;
    }
    drop(ours);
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

/// The other end of [`pull`].
pub async fn push(
    mut channel: Channel,
    store: &Store,
    theirs: &PeerLengths,
    doubt: impl Fn(LogId),
) -> Result<Infallible> {
    channel.yield_to_others();
    while let lengths @ [_, ..] = &channel.receive::<Vec<(LogId, u64, u64)>>().await?[..] {
        store.read(|view| {
            for &(log, len, mark) in lengths {
                theirs.raise(log, len);
                // At any other length, the next page shows it.
                view.head(log)?.filter(|it| it.seal.len == len && it.seal.mark() != mark).inspect(|_| doubt(log));
            }
            Ok(())
        })?;
    }
    let lacked = |head: Head| (head.seal.len > theirs.get(head.log)).then_some((head.kind, head.log));
    let all_lacked = || store.read(|view| view.heads()?.filter_map_ok(lacked).collect());
    let mut commits = store.commits();
    let mut unsent: BTreeSet<(LogKind, LogId)> = all_lacked()?;
    loop {
        match unsent.first() {
            // New commits come first, so that a control log overtakes a long history.
            Some(&(_, log)) if commits.is_empty() => match store.read(|view| view.page(log, theirs.get(log)))? {
                Some(page) => {
                    theirs.raise(log, page.seal.len);
                    channel.send(&page).await?;
                }
                None => _ = unsent.pop_first(),
            },
            _ => match commits.recv().await {
                Ok(commit) => unsent.extend(commit.logs.iter()),
                Err(_lagged) => unsent = all_lacked()?,
            },
        }
    }
}
