//! Finding messages. The index is made from the logs when a search needs it, and can be deleted.
//!
//! Invariant: it only proposes places. What is shown is read from the logs, and matched again.

use std::ops::Range;
use std::path::Path;

use super::catalogue::{Catalogue, Indexed, Progress};
use super::log::{Head, LogKind};
use super::view::event;
use super::{Store, View, entry, lock};
use crate::home::file_fault;
use crate::locale::Result;
use crate::model::Millis;
use crate::model::event::{Body, Event, Seq};
use crate::model::id::{LogId, SessionId};
use crate::model::people::chat::Message;
use crate::model::record::Record;
use crate::model::search::Query;

/// Fewer entries than this are scanned sooner than they are indexed.
const UNINDEXED_MAX: u64 = 2_000;

pub struct Found {
    pub at: Millis,
    pub source: Source,
    pub snippet: String,
}

pub enum Source {
    Session(SessionId, Seq),
    Chat(Message),
}

impl Store {
    /// The latest first. It blocks, at first for as long as the history takes to index.
    pub fn search(&self, folder: &Path, query: &Query, limit: usize) -> Result<Vec<Found>> {
        let mut kept = lock(&self.shared.catalogue);
        let mut attempt = || {
            let mut catalogue = kept.take().map_or_else(|| Catalogue::open(folder), Ok)?;
            self.search_with(&mut catalogue, query, limit).inspect(|_| *kept = Some(catalogue))
        };
        attempt().or_else(|fault| {
            tracing::warn!("making the search index anew: {fault}");
            std::fs::remove_dir_all(folder).map_err(file_fault(folder))?;
            attempt()
        })
    }

    /// Deletes the index if it holds words of a session that has been deleted. It blocks.
    pub fn purge_index(&self, folder: &Path) -> Result<()> {
        let mut kept = lock(&self.shared.catalogue);
        let is_clean = |it: Catalogue| {
            self.read(|view| it.progress.keys().try_for_each(|log| view.check_not_deleted(SessionId(log.0))))
        };
        if !folder.exists() || Catalogue::open(folder).and_then(is_clean).is_ok() {
            return Ok(());
        }
        *kept = None;
        std::fs::remove_dir_all(folder).map_err(file_fault(folder))
    }

    fn search_with(&self, catalogue: &mut Catalogue, query: &Query, limit: usize) -> Result<Vec<Found>> {
        let (stale, mut tails) = self.read(|view| view.beyond(&catalogue.progress))?;
        if !stale.is_empty() || tails.iter().map(|(_, tail)| tail.end - tail.start).sum::<u64>() > UNINDEXED_MAX {
            catalogue.update(self, stale, std::mem::take(&mut tails))?;
        }
        let (proposed, mut found) = (catalogue.propose(query)?, Vec::new());
        self.read(|view| {
            for (log, seq) in proposed {
                // A text can have all the terms and still not match.
                found.extend(view.matches(log, seq..seq + 1, query)?);
                if found.len() >= limit {
                    break;
                }
            }
            tails.into_iter().try_for_each(|(log, tail)| view.matches(log, tail, query).map(|more| found.extend(more)))
        })?;
        found.sort_by_key(|found| std::cmp::Reverse(found.at));
        found.truncate(limit);
        Ok(found)
    }
}

impl View<'_> {
    /// The logs whose indexed part is no longer what they hold, and what is left to index.
    #[expect(clippy::type_complexity, reason = "it has one caller")]
    fn beyond(&self, progress: &Progress) -> Result<(Vec<LogId>, Vec<(LogId, Range<u64>)>)> {
        let (mut stale, mut tails, mut still_there) = (Vec::new(), Vec::new(), 0);
        for head in self.heads()? {
            let Head { log, seal, .. } = head?;
            let first = match progress.get(&log) {
                Some(known) if known.mark == Some(seal.mark()) => known.entries,
                Some(known) if known.digest == self.indexed(log, known.entries)?.digest => known.entries,
                known => {
                    stale.extend(known.map(|_| log));
                    0
                }
            };
            still_there += usize::from(progress.contains_key(&log));
            tails.extend((first < seal.len).then_some((log, first..seal.len)));
        }
        if still_there < progress.len() {
            stale.extend(progress.keys().filter(|&&log| self.head(log) == Ok(None)));
        }
        Ok((stale, tails))
    }

    pub(super) fn indexed(&self, log: LogId, entries: u64) -> Result<Indexed> {
        let digest = entry::abridged(entry::digest(self.entries(log).get(entries - 1)?.unwrap_or_default()));
        let mark = self.head(log)?.filter(|head| head.seal.len == entries).map(|head| head.seal.mark());
        Ok(Indexed { entries, digest, mark })
    }

    /// What people and agents have said in this part of a log.
    pub(super) fn texts(&self, log: LogId, part: Range<u64>) -> Result<Vec<(Seq, Millis, String, Source)>> {
        let (is_control, mut texts) = (self.head(log)?.is_some_and(|head| head.kind == LogKind::Control), Vec::new());
        let mut entries = self.entries(log);
        for seq in part {
            let entry = entries.get(seq)?.unwrap_or_default();
            if is_control {
                if let Some(Record::Chat { envelope, .. }) = entry::record(entry) {
                    texts.extend(envelope.message.map(|it| (seq, it.at, it.text.clone(), Source::Chat(it))));
                }
                continue;
            }
            let Event { at, body } = event(entry);
            let text = match body {
                Body::User { text, from, .. } if !from.is_the_node() => text,
                Body::Assistant { text } | Body::Goal { objective: text } => text,
                _ => continue,
            };
            texts.push((seq, at, text, Source::Session(SessionId(log.0), seq)));
        }
        Ok(texts)
    }

    fn matches(&self, log: LogId, part: Range<u64>, query: &Query) -> Result<Vec<Found>> {
        let texts = self.texts(log, part)?.into_iter();
        Ok(texts
            .filter_map(|(_, at, text, source)| Some(Found { at, source, snippet: query.snippet(&text)? }))
            .collect())
    }
}
