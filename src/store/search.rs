//! Finding messages. The index is made from the logs when a search needs it, and can be deleted.
//!
//! Invariant: it only proposes places. What is shown is read from the logs, and matched again.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::{Bound, Range};
use std::path::Path;
use std::sync::PoisonError;

use tantivy::collector::TopDocs;
use tantivy::directory::MmapDirectory;
use tantivy::query::{BooleanQuery, Query as Lookup, RangeQuery, TermQuery};
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, IndexReader, IndexWriter, Order, ReloadPolicy, TantivyError, Term, doc};

use super::codec::decode;
use super::log::LogKind;
use super::tables::place;
use super::{Store, View};
use crate::home::file_fault;
use crate::locale::{Fault, Result};
use crate::model::Millis;
use crate::model::event::{Body, Event, Seq};
use crate::model::id::{LogId, SessionId};
use crate::model::people::chat::Message;
use crate::model::record::Record;
use crate::model::search::{Query, each_term};
use crate::model::text::is_unspaced;
use crate::phrase;

/// Fewer entries than this are scanned sooner than they are indexed.
const UNINDEXED_MAX: u64 = 2_000;
const ENTRIES_PER_READ: usize = 4_096;
const WRITER_BYTES: usize = 32 << 20;

pub struct Found {
    pub at: Millis,
    pub source: Source,
    pub snippet: String,
}

pub enum Source {
    Session(SessionId, Seq),
    Chat(Message),
}

/// For each log: how much is indexed, and a digest of the last of that, which a fork would change.
type Progress = BTreeMap<LogId, (u64, u64)>;

pub struct Catalogue {
    index: Index,
    reader: IndexReader,
    progress: Progress,
    /// `high` and `low` are the halves of a log's id.
    fields: [Field; 5],
}

impl Store {
    /// The latest first. It blocks, at first for as long as the history takes to index.
    pub fn search(&self, folder: &Path, query: &Query, limit: usize) -> Result<Vec<Found>> {
        let mut kept = self.shared.catalogue.lock().unwrap_or_else(PoisonError::into_inner);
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
        let mut kept = self.shared.catalogue.lock().unwrap_or_else(PoisonError::into_inner);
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
        let (searcher, mut columns) = (catalogue.reader.searcher(), BTreeMap::new());
        let (lookup, mut found) = (catalogue.lookup(query), Vec::new());
        self.read(|view| {
            // Each round asks for more, since a text can have all the terms and still not match.
            let (mut seen, mut wanted) = (0, limit);
            while found.len() < limit {
                let latest = TopDocs::with_limit(wanted).and_offset(seen).order_by_u64_field("at", Order::Desc);
                let documents = searcher.search(&lookup, &latest)?;
                for (_, document) in &documents {
                    let columns = match columns.entry(document.segment_ord) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(unknown) => {
                            let fields = searcher.segment_reader(document.segment_ord).fast_fields();
                            unknown.insert([fields.u64("high")?, fields.u64("low")?, fields.u64("seq")?])
                        }
                    };
                    let [high, low, seq] = columns.each_ref().map(|it| it.first(document.doc_id).unwrap_or_default());
                    let log = LogId(uuid::Uuid::from_u64_pair(high, low));
                    found.extend(view.matches(log, seq..seq + 1, query)?);
                }
                if documents.len() < wanted {
                    break;
                }
                (seen, wanted) = (seen + wanted, wanted * 8);
            }
            tails.into_iter().try_for_each(|(log, tail)| view.matches(log, tail, query).map(|more| found.extend(more)))
        })?;
        found.sort_by_key(|found| std::cmp::Reverse(found.at));
        found.truncate(limit);
        Ok(found)
    }
}

impl Catalogue {
    fn open(folder: &Path) -> Result<Self> {
        let mut schema = Schema::builder();
        let terms = TextFieldIndexing::default().set_tokenizer("whitespace").set_fieldnorms(false);
        let fields = [
            schema.add_text_field("terms", TextOptions::default().set_indexing_options(terms)),
            schema.add_u64_field("high", FAST),
            schema.add_u64_field("low", FAST | INDEXED),
            schema.add_u64_field("seq", FAST),
            schema.add_u64_field("at", FAST),
        ];
        std::fs::create_dir_all(folder).map_err(file_fault(folder))?;
        let index = Index::open_or_create(MmapDirectory::open(folder).map_err(TantivyError::from)?, schema.build())?;
        let progress = index.load_metas()?.payload.map(|json| serde_json::from_str(&json)).transpose();
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { reader, progress: progress.map_err(TantivyError::from)?.unwrap_or_default(), index, fields })
    }

    fn update(&mut self, store: &Store, stale: Vec<LogId>, tails: Vec<(LogId, Range<u64>)>) -> Result<()> {
        let [terms, high, low, seq, at] = self.fields;
        let mut writer: IndexWriter = self.index.writer_with_num_threads(1, WRITER_BYTES)?;
        for log in stale {
            writer.delete_term(Term::from_field_u64(low, log.0.as_u64_pair().1));
            self.progress.remove(&log);
        }
        for (log, tail) in tails {
            let id = log.0.as_u64_pair();
            for first in tail.clone().step_by(ENTRIES_PER_READ) {
                let part = first..tail.end.min(first + ENTRIES_PER_READ as u64);
                for (place, time, text, _) in store.read(|view| view.texts(log, part))? {
                    let mut spaced = String::new();
                    each_term(&text.to_lowercase(), |term| spaced.extend([term, " "]));
                    writer.add_document(doc!(terms => spaced, high => id.0, low => id.1, seq => place, at => time))?;
                }
            }
            self.progress.insert(log, (tail.end, store.read(|view| view.digest_before(log, tail.end))?));
        }
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&serde_json::to_string(&self.progress).map_err(TantivyError::from)?);
        commit.commit()?;
        writer.wait_merging_threads()?;
        Ok(self.reader.reload()?)
    }

    fn lookup(&self, query: &Query) -> BooleanQuery {
        let term = |text: &str| Term::from_field_text(self.fields[0], text);
        let beginning_with = |text: &String| -> Box<dyn Lookup> {
            match text.starts_with(is_unspaced) && text.chars().count() == 2 {
                true => Box::new(TermQuery::new(term(text), IndexRecordOption::Basic)),
                false => Box::new(RangeQuery::new(
                    Bound::Included(term(text)),
                    Bound::Excluded(term(&format!("{text}{}", char::MAX))),
                )),
            }
        };
        BooleanQuery::intersection(query.terms.iter().map(beginning_with).collect())
    }
}

impl View<'_> {
    /// The logs whose indexed part is no longer what they hold, and what is left to index.
    #[expect(clippy::type_complexity, reason = "it has one caller")]
    fn beyond(&self, progress: &Progress) -> Result<(Vec<LogId>, Vec<(LogId, Range<u64>)>)> {
        let (mut stale, mut tails) = (progress.clone(), Vec::new());
        for head in self.heads()? {
            let (mut first, digest) = progress.get(&head.log).copied().unwrap_or_default();
            if first > 0 && self.digest_before(head.log, first)? == digest {
                stale.remove(&head.log);
            } else {
                first = 0;
            }
            tails.extend((first < head.seal.len).then_some((head.log, first..head.seal.len)));
        }
        Ok((stale.into_keys().collect(), tails))
    }

    fn digest_before(&self, log: LogId, end: u64) -> Result<u64> {
        let entry = self.tables.entries.get(&self.txn, &place(log, end - 1))?.unwrap_or_default();
        Ok(u64::from_le_bytes(*blake3::hash(entry).as_bytes().first_chunk().expect("a hash is longer")))
    }

    /// What people and agents have said in this part of a log.
    fn texts(&self, log: LogId, part: Range<u64>) -> Result<Vec<(Seq, Millis, String, Source)>> {
        let (is_control, mut texts) = (self.head(log)?.is_some_and(|head| head.kind == LogKind::Control), Vec::new());
        for seq in part {
            let entry = self.tables.entries.get(&self.txn, &place(log, seq))?.unwrap_or_default();
            if is_control {
                if let Ok(Record::Chat { envelope, .. }) = decode(entry) {
                    texts.extend(envelope.message.map(|it| (seq, it.at, it.text.clone(), Source::Chat(it))));
                }
                continue;
            }
            let Ok(Event { at, body }) = decode(entry) else { continue };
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

impl From<TantivyError> for Fault {
    fn from(error: TantivyError) -> Self {
        phrase!("search-error", detail = error)
    }
}
