//! The search index, in tantivy.
//!
//! Invariant: each segment is sorted with the latest first, so a search reads no further than its last hit.

use std::collections::BTreeMap;
use std::fs::DirBuilder;
use std::iter::{from_fn, successors};
use std::ops::{Bound, Range};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tantivy::directory::MmapDirectory;
use tantivy::query::{BooleanQuery, EnableScoring, Query as Lookup, RangeQuery};
use tantivy::schema::{FAST, Field, INDEXED, Schema, TextFieldIndexing, TextOptions};
use tantivy::{
    Index, IndexReader, IndexSettings, IndexSortByField, IndexWriter, Order, ReloadPolicy, SegmentReader, TERMINATED,
    TantivyError, Term, doc,
};

use super::Store;
use crate::home::file_fault;
use crate::locale::{Fault, Result};
use crate::model::event::Seq;
use crate::model::id::LogId;
use crate::model::search::{Query, each_term};
use crate::phrase;

const ENTRIES_PER_READ: usize = 4_096;
const WRITER_BYTES: usize = 32 << 20;
/// The lists of this many words are read side by side, and only as far as needed. More are read whole.
const COMPLETIONS_MAX: usize = 64;

pub type Progress = BTreeMap<LogId, Indexed>;

#[derive(Serialize, Deserialize)]
pub struct Indexed {
    pub entries: u64,
    /// Of the last of those. A fork would change it.
    pub digest: u64,
    /// That of the log's seal, if it was indexed to its end. While that stays, no entry has to be read.
    pub mark: Option<u64>,
}

pub struct Catalogue {
    index: Index,
    reader: IndexReader,
    pub progress: Progress,
    /// `high` and `low` are the halves of a log's id.
    fields: [Field; 5],
}

impl Catalogue {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut schema = Schema::builder();
        let terms = TextFieldIndexing::default().set_tokenizer("whitespace").set_fieldnorms(false);
        let fields = [
            schema.add_text_field("terms", TextOptions::default().set_indexing_options(terms)),
            schema.add_u64_field("high", FAST),
            schema.add_u64_field("low", FAST | INDEXED),
            schema.add_u64_field("seq", FAST),
            schema.add_u64_field("at", FAST),
        ];
        DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(file_fault(folder))?;
        let sort_by_field = Some(IndexSortByField { field: "at".into(), order: Order::Desc });
        let index =
            Index::builder().schema(schema.build()).settings(IndexSettings { sort_by_field, ..Default::default() });
        let index = index.open_or_create(MmapDirectory::open(folder).map_err(TantivyError::from)?)?;
        let progress = index.load_metas()?.payload.map(|json| serde_json::from_str(&json)).transpose();
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { reader, progress: progress.map_err(TantivyError::from)?.unwrap_or_default(), index, fields })
    }

    pub fn update(&mut self, store: &Store, stale: Vec<LogId>, tails: Vec<(LogId, Range<u64>)>) -> Result<()> {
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
            self.progress.insert(log, store.read(|view| view.indexed(log, tail.end))?);
        }
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&serde_json::to_string(&self.progress).map_err(TantivyError::from)?);
        commit.commit()?;
        writer.wait_merging_threads()?;
        crate::platform::release_memory();
        Ok(self.reader.reload()?)
    }

    /// The places that have all of the terms, the latest first.
    pub fn propose(&self, query: &Query) -> tantivy::Result<impl Iterator<Item = (LogId, Seq)>> {
        let (searcher, mut lists) = (self.reader.searcher(), Vec::new());
        for segment in searcher.segment_readers() {
            let terms = query.terms.iter().map(|term| self.beginning_with(term, segment)).try_collect()?;
            let lookup = BooleanQuery::intersection(terms).weight(EnableScoring::disabled_from_searcher(&searcher))?;
            let mut cursor = lookup.scorer(segment, 1.0)?;
            if cursor.doc() == TERMINATED {
                continue;
            }
            let (fields, segment) = (segment.fast_fields(), segment.clone());
            let columns = [fields.u64("at")?, fields.u64("high")?, fields.u64("low")?, fields.u64("seq")?];
            let documents =
                successors(Some(cursor.doc()), move |_| Some(cursor.advance()).filter(|&it| it != TERMINATED));
            let row = move |document| columns.each_ref().map(|column| column.first(document).unwrap_or_default());
            lists.push(documents.filter(move |&document| !segment.is_deleted(document)).map(row));
        }
        let rows = lists.into_iter().kmerge_by(|one, other| one > other);
        Ok(rows.map(|[_, high, low, seq]| (LogId(uuid::Uuid::from_u64_pair(high, low)), seq)))
    }

    fn beginning_with(&self, start: &str, segment: &SegmentReader) -> tantivy::Result<Box<dyn Lookup>> {
        let end = format!("{start}{}", char::MAX);
        let term = |text: &str| Term::from_field_text(self.fields[0], text);
        let index = segment.inverted_index(self.fields[0])?;
        let mut known = index.terms().range().ge(start).lt(&end).into_stream()?;
        let words = from_fn(|| known.next().map(|(word, _)| term(&String::from_utf8_lossy(word))));
        Ok(match words.take(COMPLETIONS_MAX + 1).collect_vec() {
            few if few.len() <= COMPLETIONS_MAX => Box::new(BooleanQuery::new_multiterms_query(few)),
            _ => Box::new(RangeQuery::new(Bound::Included(term(start)), Bound::Excluded(term(&end)))),
        })
    }
}

impl From<TantivyError> for Fault {
    fn from(error: TantivyError) -> Self {
        phrase!("search-error", detail = error)
    }
}
