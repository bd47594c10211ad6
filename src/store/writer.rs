//! The one thread that writes. It gathers what is waiting into a single durable commit.

use std::collections::BTreeMap;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use blake3::Hash;
use heed::RwTxn;
use tokio::sync::oneshot;

use super::codec::encode;
use super::log::{Head, LogKind, Page};
use super::tables::place;
use super::{Batch, Commit, Meta, Shared, entry, lock};
use crate::home::Identity;
use crate::locale::Result;
use crate::model::id::{LogId, SessionId};
use crate::model::record::Record;
use crate::phrase;

/// How long writes that nobody waits for may gather. It is also all that a crash can lose.
const LINGER: Duration = Duration::from_millis(4);
/// Bounds how long one commit keeps the next from starting.
const JOBS_PER_COMMIT_MAX: usize = 1024;

pub enum Work {
    Append(Batch),
    Ingest(Box<Page>, Vec<Hash>),
    Fork(Box<Page>, Option<u64>, Batch),
}

pub struct Job {
    pub work: Work,
    pub receipt: Option<oneshot::Sender<Result<()>>>,
}

/// Returns when every [`Store`](super::Store) is gone, or with the fault that ends all writing.
pub fn run(shared: &Shared, identity: &Identity, queue: &Receiver<Job>) -> Result<()> {
    while let Ok(first) = queue.recv() {
        let (work, receipts): (Vec<_>, Vec<_>) =
            gather(first, queue).into_iter().map(|job| (job.work, job.receipt)).unzip();
        let outcomes = commit(shared, identity, work);
        for (index, receipt) in receipts.into_iter().enumerate() {
            let outcome = outcomes.as_ref().map_or_else(|fault| Err(fault.clone()), |each| each[index].clone());
            match (receipt, outcome) {
                (Some(receipt), outcome) => _ = receipt.send(outcome),
                // Its session has been overtaken by an echo, and is about to be built again.
                (None, outcome) => outcome.unwrap_or_else(|fault| tracing::error!("{fault}")),
            }
        }
        outcomes?;
    }
    Ok(())
}

fn gather(first: Job, queue: &Receiver<Job>) -> Vec<Job> {
    let mut deadline = Instant::now() + LINGER;
    let mut jobs = Vec::new();
    let mut next = Some(first);
    while let Some(job) = next.take() {
        if job.receipt.is_some() {
            deadline = Instant::now();
        }
        jobs.push(job);
        if jobs.len() < JOBS_PER_COMMIT_MAX {
            next = queue.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
        }
    }
    jobs
}

/// The outer error is the store's, and fatal. An inner one refuses a single job.
fn commit(shared: &Shared, identity: &Identity, work: Vec<Work>) -> Result<Vec<Result<()>>> {
    // It would keep the pages that this commit frees from being used again.
    lock(&shared.spare).take();
    let (txn, control) = (shared.env.write_txn()?, *shared.control.borrow());
    let mut writing = Writing {
        shared,
        identity,
        txn,
        control,
        touched: BTreeMap::new(),
        sessions: Some(Vec::new()),
        concerns_people: false,
        has_echo: false,
    };
    let outcomes = work.into_iter().map(|work| match work {
        Work::Append(batch) => writing.append(batch),
        Work::Ingest(page, digests) => writing.ingest(&page, &digests),
        Work::Fork(rival, length, batch) => writing.settle_fork(&rival, length, batch),
    });
    let outcomes = outcomes.collect::<Result<_>>()?;
    writing.finish()?;
    Ok(outcomes)
}

struct Writing<'a> {
    shared: &'a Shared,
    identity: &'a Identity,
    txn: RwTxn<'a>,
    /// Each with whether it still has to be signed.
    touched: BTreeMap<LogId, (Head, bool)>,
    control: LogId,
    sessions: Option<Vec<SessionId>>,
    concerns_people: bool,
    has_echo: bool,
}

impl Writing<'_> {
    fn append(&mut self, batch: Batch) -> Result<Result<()>> {
        let me = self.shared.me;
        // Another device can delete a session that runs here, if it takes its host to be removed.
        if let Some(tail) = batch.tail
            && !self.shared.tables.is_deleted(&self.txn, tail.session.into())?
        {
            let mut head =
                self.head(tail.session.into())?.unwrap_or(Head::empty(tail.session.into(), LogKind::Session, me));
            if head.seal.len != tail.first || head.seal.writer != me {
                return Ok(Err(phrase!("log-conflict", log = head.log)));
            }
            let entries: Vec<_> = tail.events.iter().map(encode).collect();
            self.shared.tables.append_events(&mut self.txn, head.log, tail.first, &entries)?;
            for (index, entry) in entries.iter().enumerate() {
                if index + 1 == entries.len() {
                    head.seal.writer = tail.successor.unwrap_or(me);
                }
                self.push_own(&mut head, entry)?;
            }
            self.touched.insert(head.log, (head, true));
        }
        let entries = batch.records.iter().map(entry::of).collect();
        batch.records.into_iter().try_for_each(|record| self.fold(record, true))?;
        self.append_control(entries).map(Ok)
    }

    fn append_control(&mut self, entries: Vec<Vec<u8>>) -> Result<()> {
        if !entries.is_empty() {
            let mut head =
                self.head(self.control)?.unwrap_or(Head::empty(self.control, LogKind::Control, self.shared.me));
            for entry in entries {
                self.shared.tables.keep(&mut self.txn, head.log, head.seal.len, &entry)?;
                self.push_own(&mut head, &entry)?;
            }
            self.touched.insert(head.log, (head, true));
        }
        Ok(())
    }

    /// For a page that has been checked, and has entries that are new here.
    fn note_echo(&mut self, page: &Page) -> Result<()> {
        self.has_echo |= page.seal.signer == self.shared.me;
        if page.log == self.control
            && let Some(meta) = self.shared.tables.meta.get(&self.txn, "meta")?
        {
            self.control = LogId(uuid::Uuid::new_v4());
            self.shared.tables.meta.put(&mut self.txn, "meta", &Meta { control: self.control, ..meta })?;
        }
        Ok(())
    }

    fn settle_fork(&mut self, rival: &Page, length: Option<u64>, batch: Batch) -> Result<Result<()>> {
        let (tables, log) = (&self.shared.tables, rival.log);
        let Some(head) = self.head(log)? else { return Ok(Ok(())) };
        let Some(fork) = tables.divergence(&self.txn, &head, rival)? else { return Ok(Ok(())) };
        if length.is_some_and(|length| length != head.seal.len) {
            return Ok(Err(phrase!("again")));
        }
        self.note_echo(rival)?;
        if fork.rival_wins {
            if head.kind == LogKind::Control {
                // Records mean the same in any log, and these are in the views already.
                let entry = |index| Ok(tables.entries.get(&self.txn, &place(log, index))?.unwrap_or_default().to_vec());
                let lost = (fork.at..head.seal.len).map(entry).collect::<Result<_>>()?;
                self.append_control(lost)?;
            }
            tables.truncate(&mut self.txn, log, rival.start())?;
            self.touched.insert(log, (fork.base, false));
            self.ingest(rival, &rival.digests())??;
        }
        self.append(batch)
    }

    fn fold(&mut self, record: Record, own: bool) -> Result<()> {
        // Only this device writes a session that it hosts, so another's record of one is its own, come back.
        if let Record::Session(session) = &record
            && !own
            && session.device == self.shared.me
        {
            let known = self.shared.tables.sessions.get(&self.txn, session.id)?;
            self.has_echo |=
                known.is_some_and(|known| known.device == session.device && known.revision < session.revision);
        }
        match &record {
            Record::Session(session) => self.sessions.iter_mut().for_each(|sessions| sessions.push(session.id)),
            Record::Item { .. } | Record::Spent(_) | Record::Applied(_) => {}
            _ => self.sessions = None,
        }
        self.concerns_people |= record.concerns_people();
        self.shared.tables.fold(&mut self.txn, record, own)
    }

    fn push_own(&mut self, head: &mut Head, entry: &[u8]) -> Result<()> {
        head.push(entry);
        if head.page_is_full() || head.seal.writer != self.shared.me {
            head.sign(self.identity);
            self.keep_seal(head)?;
        }
        Ok(())
    }

    fn ingest(&mut self, page: &Page, digests: &[Hash]) -> Result<Result<()>> {
        let tables = &self.shared.tables;
        if tables.is_deleted(&self.txn, page.log)? {
            return Ok(Ok(()));
        }
        let before = self.head(page.log)?.unwrap_or_else(|| page.origin());
        let (mut head, entries) = match before.extended(page, digests) {
            Err(misfit) => return Ok(Err(phrase!("log-misfit", log = page.log, detail = format!("{misfit:?}")))),
            Ok((_, [])) => return Ok(Ok(())),
            Ok(extended) => extended,
        };
        if !tables.may_sign(&self.txn, page.seal.signer, page.log, page.seal.len)? {
            return Ok(Err(phrase!("log-of-removed", log = page.log)));
        }
        self.note_echo(page)?;
        if head.kind == LogKind::Session {
            tables.append_events(&mut self.txn, head.log, before.seal.len, entries)?;
        } else {
            for (index, entry) in (before.seal.len..).zip(entries) {
                // One from a newer banz is passed over here, and folded after an upgrade.
                entry::record(entry).map(|record| self.fold(record, head.seal.signer == self.shared.me)).transpose()?;
                tables.keep(&mut self.txn, head.log, index, entry)?;
            }
        }
        self.keep_seal(&mut head)?;
        self.touched.insert(head.log, (head, false));
        Ok(Ok(()))
    }

    fn keep_seal(&mut self, head: &mut Head) -> Result<()> {
        if head.end_page() {
            self.shared.tables.seals.put(&mut self.txn, place(head.log, head.seal.len), &head.seal)?;
        }
        Ok(())
    }

    fn head(&self, log: LogId) -> Result<Option<Head>> {
        match self.touched.get(&log) {
            Some((head, _)) => Ok(Some(head.clone())),
            None => self.shared.tables.heads.get(&self.txn, log),
        }
    }

    fn finish(mut self) -> Result<()> {
        let mut logs = BTreeMap::new();
        for (head, unsigned) in self.touched.values_mut() {
            let before = self.shared.tables.heads.get(&self.txn, head.log)?;
            logs.insert((head.kind, head.log), before.map_or(0, |head| head.seal.len));
            if *unsigned {
                head.sign(self.identity);
            }
            // A later job of this commit may have deleted it.
            if !self.shared.tables.is_deleted(&self.txn, head.log)? {
                self.shared.tables.heads.put(&mut self.txn, head.log, head)?;
            }
        }
        self.txn.commit()?;
        self.shared.control.send_replace(self.control);
        self.shared.echoes.send_if_modified(|()| self.has_echo);
        self.shared.people.send_if_modified(|()| self.concerns_people);
        if !logs.is_empty() {
            _ = self.shared.commits.send(Commit { logs: logs.into(), sessions: self.sessions.map(Into::into) });
        }
        Ok(())
    }
}
