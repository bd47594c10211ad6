//! Search over sessions, chats and memory.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Serve, Visit};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::reply::Hit;
use crate::model::request::Search;
use crate::model::search::Query;
use crate::store::{Found, Source};

const HITS_DEFAULT: usize = 20;
const HITS_MAX: usize = 1000;

impl Serve for Search {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<Hit>> {
        let (query, limit) =
            (Arc::new(Query::parse(&self.text)?), self.limit.unwrap_or(HITS_DEFAULT).clamp(1, HITS_MAX));
        let (store, folder, sought) = (visit.host.store.clone(), visit.host.home.folder("search")?, query.clone());
        let found = unblock(move || store.search(&folder, &sought, limit)).await?;
        visit.read(|reader| {
            let mut hits = Vec::new();
            for memory in reader.view.memories()? {
                if let Some(text) = query.snippet(&memory.in_full()) {
                    hits.push(Hit {
                        memory: Some(memory.id),
                        title: memory.label(),
                        at: memory.updated,
                        text,
                        ..Hit::default()
                    });
                }
            }
            // Two devices can each have taken the same chat message.
            let mut messages = HashSet::new();
            for Found { at, source, snippet: text } in found {
                let hit = Hit { at, text, ..Hit::default() };
                hits.extend(match source {
                    Source::Session(id, seq) => reader.view.session(id)?.map(|it| Hit {
                        session: Some(id),
                        seq: Some(seq),
                        title: it.title,
                        ..hit
                    }),
                    Source::Chat(message) if messages.insert(message.id) => Some(Hit {
                        message: Some(message.id),
                        title: reader.view.contact(message.contact)?.name().into(),
                        ..hit
                    }),
                    Source::Chat(_) => None,
                });
            }
            hits.sort_by_key(|hit| std::cmp::Reverse(hit.at));
            hits.truncate(limit);
            Ok(hits)
        })
    }
}
