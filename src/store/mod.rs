//! Logs and their views, in LMDB.
//!
//! Invariant: a view changes only in the transaction that appends the entry behind it. So a start
//! replays nothing, and the views can always be folded again from the logs.

mod blocks;
mod catalogue;
pub mod codec;
mod entry;
mod erase;
mod faults;
mod fold;
#[cfg(test)]
mod format_tests;
mod log;
mod people;
mod search;
mod secretary;
mod sessions;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod workflows;
mod writer;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use futures_util::{Stream, StreamExt, stream};
use heed::{Env, EnvOpenOptions, RoTxn, WithoutTls};
use serde::{Deserialize, Serialize};
use tokio::sync::{broadcast, oneshot, watch};
use tokio_stream::wrappers::{BroadcastStream, WatchStream};

pub use self::log::{Head, LogKind, Page};
pub use self::search::{Found, Source};
use self::tables::Tables;
pub use self::view::View;
use self::writer::{Job, Work};
use crate::home::Identity;
use crate::locale::{Fault, Result};
use crate::model::event::{Event, Seq};
use crate::model::id::{DeviceId, LogId, SessionId};
use crate::model::record::Record;
use crate::phrase;

/// The layout of the logs. A store with a higher one is refused.
const FORMAT: u32 = 1;
/// Raised whenever the views or the records that feed them change, which folds them anew.
const VIEWS: u32 = 8;
/// Address space, not disk: the file grows as it fills.
const MAP_BYTES: usize = 256 << 30;
/// A listener that is this many commits behind is told to look at everything.
const COMMITS_BUFFERED: usize = 256;

/// All that is known of a later release's [`Meta`].
#[derive(Deserialize)]
struct Format {
    format: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Meta {
    format: u32,
    views: u32,
    device: DeviceId,
    control: LogId,
}

/// What is written together or not at all.
#[derive(Default)]
pub struct Batch {
    pub tail: Option<Tail>,
    pub records: Vec<Record>,
}

/// The next events of a session that is hosted here.
pub struct Tail {
    pub session: SessionId,
    pub first: Seq,
    pub events: Vec<Arc<Event>>,
    /// The device that writes the log after these.
    pub successor: Option<DeviceId>,
}

impl<R: IntoIterator<Item = Record>> From<R> for Batch {
    fn from(records: R) -> Self {
        Self { tail: None, records: records.into_iter().collect() }
    }
}

#[derive(Clone)]
pub struct Commit {
    /// Those that it made longer, each with the length that it had.
    pub logs: Arc<BTreeMap<(LogKind, LogId), u64>>,
    /// The agents' sessions that look different after it. `None` if any of them may.
    sessions: Option<Arc<[SessionId]>>,
}

impl Commit {
    /// So that a hundred followers don't all read the store whenever one session changes its state.
    pub fn may_change(&self, session: SessionId) -> bool {
        self.sessions.as_ref().is_none_or(|sessions| sessions.contains(&session))
    }

    /// A listener that has fallen behind can't tell, and so has to look.
    pub fn may_change_views<E>(heard: &Result<Self, E>) -> bool {
        heard.as_ref().ok().is_none_or(|commit| commit.logs.keys().any(|(kind, _)| *kind == LogKind::Control))
    }
}

struct Shared {
    env: Env<WithoutTls>,
    tables: Tables,
    /// The last read's snapshot, for the next. To begin one writes to LMDB's lock file, and so to an idle node's disk.
    spare: Mutex<Option<RoTxn<'static, WithoutTls>>>,
    me: DeviceId,
    /// The control log that this device writes. It begins another on meeting entries of its own
    /// that it never wrote, which shows that its folder was restored or copied.
    control: watch::Sender<LogId>,
    echoes: watch::Sender<()>,
    commits: broadcast::Sender<Commit>,
    people: watch::Sender<()>,
    failure: watch::Sender<Option<Fault>>,
    /// From the first search on.
    catalogue: Mutex<Option<catalogue::Catalogue>>,
}

#[derive(Clone)]
pub struct Store {
    shared: Arc<Shared>,
    /// Bounded by its senders: each waits for a receipt before it has sent much.
    jobs: mpsc::Sender<Job>,
}

impl Store {
    /// The caller holds the home's lock.
    pub fn open(folder: &Path, identity: Arc<Identity>) -> Result<Self> {
        faults::explain_crashes();
        let file = folder.join("data.mdb");
        faults::check_not_emptied(&file)?;
        let mut options = EnvOpenOptions::new().read_txn_without_tls();
        options.map_size(MAP_BYTES).max_dbs(tables::NAMES.len() as u32);
        // SAFETY: the lock keeps other nodes out, and nothing else in banz touches these files.
        #[expect(unsafe_code)]
        let env = unsafe { options.open(folder) }?;
        // LMDB leaves its data file open across exec, where an agent's program would inherit it.
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        faults::check_not_cut(&env, &file)?;
        let tables = Tables::open(&env)?;
        let me = identity.id();
        let control = watch::Sender::new(prepare(&env, &tables, me)?);
        let (people, echoes) = Default::default();
        let (commits, failure) = (broadcast::Sender::new(COMMITS_BUFFERED), watch::Sender::default());
        let shared = Arc::new(Shared {
            env,
            tables,
            spare: Mutex::default(),
            me,
            control,
            echoes,
            commits,
            people,
            failure,
            catalogue: Mutex::default(),
        });
        let (jobs, queue) = mpsc::channel();
        let store = Self { shared: shared.clone(), jobs };
        let write = move || {
            let outcome =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| writer::run(&shared, &identity, &queue)));
            shared.failure.send_replace(outcome.unwrap_or_else(|_| Err(phrase!("store-closed"))).err());
        };
        std::thread::Builder::new().name("store".into()).spawn(write).map_err(heed::Error::Io)?;
        Ok(store)
    }

    /// This device's control log.
    pub fn control(&self) -> LogId {
        *self.shared.control.borrow()
    }

    /// Takes a closure so that no snapshot is held across an `await`, which would grow the file.
    pub fn read<T>(&self, read: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        let Shared { env, tables, me, spare, .. } = &*self.shared;
        let current = lock(spare).take().filter(|txn| txn.id() == env.info().last_txn_id);
        let txn = current.map_or_else(|| env.clone().static_read_txn(), Ok)?;
        let view = View { txn, tables, me: *me, outbox: Default::default() };
        let outcome = read(&view);
        *lock(spare) = Some(view.txn);
        outcome
    }

    /// Writes the store as it is at one moment. It blocks.
    pub fn copy_to(&self, file: &mut std::fs::File) -> Result<()> {
        Ok(self.shared.env.copy_to_file(file, heed::CompactionOption::Enabled)?)
    }

    /// Checks every entry against its log's hashes and signatures, and counts them. It blocks.
    pub fn verify(&self) -> Result<u64> {
        let verified = |Head { log, kind, .. }| {
            let mut head: Option<Head> = None;
            let length = |head: &Option<Head>| head.as_ref().map_or(0, |head| head.seal.len);
            while let Some(page) = self.read(|view| view.page(log, length(&head)))? {
                let before = head.unwrap_or_else(|| Head::empty(log, kind, page.seal.signer));
                let damaged = |_| phrase!("log-damaged", log = log, entry = before.seal.len);
                head = Some(before.extended(&page, &page.digests()).map_err(damaged)?.0);
            }
            Ok(length(&head))
        };
        self.read(|view| view.heads()?.collect::<Result<Vec<_>>>())?.into_iter().map(verified).sum()
    }

    /// Queues the batch at once. The future ends when it is on disk.
    pub fn write<B: Into<Batch>>(&self, batch: B) -> impl Future<Output = Result<()>> + use<B> {
        self.submit(Work::Append(batch.into()))
    }

    /// For what nobody has been promised yet. It is on disk within a few milliseconds.
    pub fn write_behind(&self, batch: Batch) {
        _ = self.jobs.send(Job { work: Work::Append(batch), receipt: None });
    }

    /// Ends when all that was queued before it is on disk.
    pub async fn flush(&self) -> Result<()> {
        self.write(Batch::default()).await
    }

    /// Stores other devices' entries, once their seal is checked. They are queued at once.
    pub fn ingest(&self, page: Page) -> impl Future<Output = Result<()>> + use<> {
        // Here, since the writer's thread is what a device that catches up waits for.
        let digests = page.digests();
        self.submit(Work::Ingest(page.into(), digests))
    }

    /// Takes the page's branch of a forked log if that wins, and writes `batch` with it. It fails with
    /// `again` if the branch here is no longer of the `length` given.
    pub async fn settle_fork(&self, rival: Page, length: Option<u64>, batch: Batch) -> Result<()> {
        self.submit(Work::Fork(Box::new(rival), length, batch)).await
    }

    /// Gives one after entries have arrived that this device signed, and that this store never had.
    pub fn echoes(&self) -> WatchStream<()> {
        WatchStream::from_changes(self.shared.echoes.subscribe())
    }

    fn submit(&self, work: Work) -> impl Future<Output = Result<()>> + use<> {
        let (receipt, outcome) = oneshot::channel();
        _ = self.jobs.send(Job { work, receipt: Some(receipt) });
        async { outcome.await.unwrap_or_else(|_| Err(phrase!("store-closed"))) }
    }

    pub fn commits(&self) -> broadcast::Receiver<Commit> {
        self.shared.commits.subscribe()
    }

    /// Gives one at once, and another for all the commits that have changed views since.
    pub fn view_changes(&self) -> impl Stream<Item = ()> + use<> {
        let bursts = BroadcastStream::new(self.commits()).ready_chunks(COMMITS_BUFFERED);
        stream::iter([()])
            .chain(bursts.filter(|commits| std::future::ready(commits.iter().any(Commit::may_change_views))).map(drop))
    }

    /// Gives one at once, and another after commits that [concern people](Record::concerns_people).
    pub fn people_changes(&self) -> WatchStream<()> {
        WatchStream::new(self.shared.people.subscribe())
    }

    /// Reads after each commit, until `found` gives something.
    pub async fn until<T>(&self, mut found: impl FnMut(&View) -> Result<Option<T>>) -> Result<T> {
        loop {
            let mut commits = self.commits();
            if let Some(value) = self.read(&mut found)? {
                return Ok(value);
            }
            _ = commits.recv().await;
        }
    }

    /// Ends if a commit fails. Nothing is written after that, so nothing is written out of order.
    pub async fn failure(&self) -> Fault {
        let mut failure = self.shared.failure.subscribe();
        let fault = failure.wait_for(Option::is_some).await.ok().and_then(|fault| fault.clone());
        fault.unwrap_or_else(|| phrase!("store-closed"))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Checks that the store is ours to open, brings its views up to date, and names our control log.
fn prepare(env: &Env<WithoutTls>, tables: &Tables, me: DeviceId) -> Result<LogId> {
    let mut txn = env.write_txn()?;
    let fresh = || Meta { format: FORMAT, views: 0, device: me, control: LogId(uuid::Uuid::new_v4()) };
    let meta = tables.meta.get(&txn, "meta")?.unwrap_or_else(fresh);
    if meta.device != me {
        return Err(phrase!("store-of-another-device", path = env.path().display()));
    }
    if meta.views != VIEWS {
        tables.refold(&mut txn, me)?;
        tables.meta.put(&mut txn, "meta", &Meta { views: VIEWS, ..meta })?;
        txn.commit()?;
    }
    Ok(meta.control)
}
