//! Requests about memory.

use super::names::{by_name_or_id, one};
use super::{Aim, Reader, Serve, Visit};
use crate::actors::now;
use crate::home::unblock;
use crate::locale::Result;
use crate::model::Latest;
use crate::model::access::{Act, Caller};
use crate::model::id::{MemoryId, short};
use crate::model::item::{Action, Item, Matter};
use crate::model::memory::{self, Doubt, MEMORIES_MAX, Memory, Verdict};
use crate::model::record::Record;
use crate::model::reply::{Done, MemoryView, NoteOutcome, Noted};
use crate::model::request::{MemoryAccept, MemoryDelete, MemoryEdit, MemoryList, MemoryNote};
use crate::model::session::Owner;
use crate::phrase;

impl Reader<'_> {
    fn find_memory(&self, name: &str) -> Result<Memory> {
        let found = by_name_or_id(self.view.memories()?, name, |it| it.title == name, |it| it.id.to_string());
        one(found, name, |it| short(it.id), phrase!("no-such-memory", name = name))
    }

    fn topic(&self, session: Option<&str>) -> Result<Option<String>> {
        match session.map(|name| self.find_session(name)).transpose()? {
            Some(session) if session.owner != Owner::Secretary => {
                Ok(memory::topic_of(&self.with_agent(&session.id.to_string())?.1.project))
            }
            _ => Ok(None),
        }
    }

    fn rival(&self, memory: &Memory) -> Result<Option<Memory>> {
        let Some(Doubt::Contradicts(rival)) = memory.doubt else { return Ok(None) };
        Ok(self.view.memory(rival)?.and_then(|latest| latest.value))
    }

    fn memory_view(&self, memory: Memory) -> Result<MemoryView> {
        let why = match (memory.doubt, self.rival(&memory)?) {
            (_, Some(rival)) => Some(phrase!("review-contradicts", title = rival.title, text = rival.text)),
            (Some(Doubt::Contradicts(_)), None) => Some(phrase!("review-rival-gone")),
            (doubt, None) => doubt.map(|_| phrase!("review-secretary")),
        };
        let Memory { id, topic, title, text, updated, .. } = memory;
        Ok(MemoryView { id, topic, title, text, updated, review: why.map(|why| self.language.say(&why)) })
    }

    /// `None` deletes it. Either way, a review of it is over.
    fn replacing(&self, old: &Memory, new: Option<Memory>) -> Result<Vec<Record>> {
        let memory = Latest::after(self.view.memory(old.id)?.as_ref(), now(), new);
        let closing = old.doubt.map(|_| Record::close(old.item(), now(), phrase!("closed-reviewed")));
        Ok(closing.into_iter().chain([Record::Memory { id: old.id, memory }]).collect())
    }
}

impl Serve for MemoryNote {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        // Or the ledger would keep a secret that memory refuses.
        if visit.caller != Caller::Person {
            Memory::new(MemoryId::derive(&[]), None, &self.title, &self.text, 0)?.check()?;
        }
        let session = self.session.as_deref().map(|name| reader.find_session(name)).transpose()?.map(|it| it.id);
        Ok(Aim::act(Act::plain(
            Action::Note { session, title: self.title.clone(), text: self.text.clone() },
            reader.view.me,
        )))
    }

    async fn serve(self, visit: &Visit) -> Result<Noted> {
        let (topic, mut known) = visit.read(|it| Ok((it.topic(self.session.as_deref())?, it.view.memories()?)))?;
        let note = Memory {
            doubt: (visit.caller != Caller::Person).then_some(Doubt::FromSecretary),
            ..Memory::new(MemoryId::derive(&[visit.id.as_ref()]), topic, &self.title, &self.text, now())?
        };
        // A repeat isn't weighed against itself.
        known.retain(|memory| memory.id != note.id);
        if known.len() >= MEMORIES_MAX {
            return Err(phrase!("memory-full", max = MEMORIES_MAX));
        }
        let (outcome, reason, memory) = match unblock(move || note.judged(&known)).await {
            Verdict::Rejected(why) => {
                return Ok(Noted { outcome: NoteOutcome::Rejected, reason: visit.language.explain(&why), id: None });
            }
            Verdict::Merged(memory) => (NoteOutcome::Merged, phrase!("note-merged", title = memory.title), memory),
            Verdict::Saved(memory) => {
                let reason = memory
                    .topic
                    .as_ref()
                    .map_or(phrase!("note-saved"), |topic| phrase!("note-saved-under", topic = topic));
                (NoteOutcome::Saved, reason, memory)
            }
            Verdict::Review(memory) => {
                let why = visit.read(|reader| reader.memory_view(memory.clone()))?.review.unwrap_or_default();
                (NoteOutcome::Review, phrase!("note-review", why = why), memory)
            }
        };
        let (id, earlier) = (memory.id, visit.read(|reader| reader.view.memory(memory.id))?);
        let mut records = Vec::new();
        if outcome == NoteOutcome::Review {
            let item = Item::new(memory.item(), now(), phrase!("review-item", title = memory.title), Matter::Review);
            records.push(visit.host.route(item, None).await);
        }
        records.push(Record::Memory { id, memory: Latest::after(earlier.as_ref(), now(), Some(memory)) });
        visit.commit(records).await?;
        Ok(Noted { outcome, reason: visit.language.say(&reason), id: Some(id) })
    }
}

impl Serve for MemoryList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<MemoryView>> {
        visit.read(|reader| {
            let mut memories = reader.view.memories()?;
            memories.sort_by_key(|memory| std::cmp::Reverse(memory.updated));
            if let Some(session) = &self.session {
                memories.retain(|_| reader.find_session(session).is_ok_and(|it| it.gets_memories()));
                memories = memory::given(memories, reader.topic(Some(session))?.as_deref());
            }
            memories.into_iter().map(|memory| reader.memory_view(memory)).collect()
        })
    }
}

impl Serve for MemoryEdit {
    async fn serve(self, visit: &Visit) -> Result<MemoryView> {
        let old = visit.read(|reader| reader.find_memory(&self.memory))?;
        let (title, text) = (self.title.as_ref().unwrap_or(&old.title), self.text.as_ref().unwrap_or(&old.text));
        let new = Memory { doubt: old.doubt, ..Memory::new(old.id, old.topic.clone(), title, text, now())? };
        new.check()?;
        visit.commit(visit.read(|reader| reader.replacing(&Memory { doubt: None, ..old }, Some(new.clone())))?).await?;
        visit.read(|reader| reader.memory_view(new))
    }
}

impl Serve for MemoryAccept {
    async fn serve(self, visit: &Visit) -> Result<MemoryView> {
        let (records, accepted) = visit.read(|reader| {
            let old = reader.find_memory(&self.memory)?;
            let accepted = Memory { doubt: None, updated: now(), ..old.clone() };
            let mut records = reader.replacing(&old, Some(accepted.clone()))?;
            // One of the person's own still holds in their other projects.
            if let Some(rival) = reader.rival(&old)?.filter(|rival| !self.keep_both && rival.topic == old.topic) {
                records.extend(reader.replacing(&rival, None)?);
            }
            Ok((records, reader.memory_view(accepted)?))
        })?;
        visit.commit(records).await.map(|()| accepted)
    }
}

impl Serve for MemoryDelete {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        if !visit.is_repeat()? {
            let memory = visit.read(|reader| reader.find_memory(&self.memory))?;
            if !self.confirmed {
                return Err(phrase!("confirm-forget", title = memory.title));
            }
            visit.commit(visit.read(|reader| reader.replacing(&memory, None))?).await?;
        }
        Ok(Done {})
    }
}
