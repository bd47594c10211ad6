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
use crate::model::memory::{self, Doubt, Known, MEMORIES_MAX, Memory, Verdict};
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
                Ok(Some(self.with_agent(&session.id.to_string())?.1.topic))
            }
            _ => Ok(None),
        }
    }

    /// `known` are all, since what it contradicts can have changed since it was noted.
    fn memory_view(&self, memory: &Memory, known: &Known) -> MemoryView {
        let why = |doubt| {
            let rivals =
                memory.rivals(known).into_iter().map(|rival| phrase!("review-contradicts", text = rival.in_full()));
            let reasons =
                (doubt == Doubt::FromSecretary).then(|| phrase!("review-secretary")).into_iter().chain(rivals);
            let said = reasons.map(|reason| self.language.say(&reason)).reduce(|all, next| format!("{all} {next}"));
            said.unwrap_or_else(|| self.language.say(&phrase!("review-rival-gone")))
        };
        let Memory { id, topic, text, updated, doubt, .. } = memory.clone();
        MemoryView { id, topic, title: memory.label(), text, updated, review: doubt.map(why), replaced: Vec::new() }
    }

    /// `None` deletes it. Either way, a review of it is over.
    fn replacing(&self, old: &Memory, new: Option<Memory>) -> Result<Vec<Record>> {
        let memory = Latest::after(self.view.memory(old.id)?.as_ref(), now(), new);
        let closing = old.doubt.map(|_| Record::close(Memory::item(old.id), now(), phrase!("closed-reviewed")));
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
        let (topic, known) = visit.read(|it| Ok((it.topic(self.session.as_deref())?, it.view.memories()?)))?;
        let note = Memory {
            doubt: (visit.caller != Caller::Person).then_some(Doubt::FromSecretary),
            ..Memory::new(MemoryId::derive(&[visit.id.as_ref()]), topic, &self.title, &self.text, now())?
        };
        if known.len() >= MEMORIES_MAX {
            return Err(phrase!("memory-full", max = MEMORIES_MAX));
        }
        let (outcome, reason, memory) = match unblock(move || note.judged(&known)).await {
            Verdict::Rejected(why) => {
                return Ok(Noted { outcome: NoteOutcome::Rejected, reason: visit.language.explain(&why), id: None });
            }
            Verdict::Merged(memory) => (NoteOutcome::Merged, phrase!("note-merged", title = memory.label()), memory),
            Verdict::Saved(memory) => {
                let reason = memory
                    .topic
                    .as_ref()
                    .map_or(phrase!("note-saved"), |topic| phrase!("note-saved-under", topic = topic));
                (NoteOutcome::Saved, reason, memory)
            }
            Verdict::Review(memory) => {
                let why = visit
                    .read(|it| Ok(it.memory_view(&memory, &Known::new(&it.view.memories()?))))?
                    .review
                    .unwrap_or_default();
                (NoteOutcome::Review, phrase!("note-review", why = why), memory)
            }
        };
        let (id, earlier) = (memory.id, visit.read(|reader| reader.view.memory(memory.id))?);
        let mut records = Vec::new();
        if outcome == NoteOutcome::Review {
            let item =
                Item::new(Memory::item(id), now(), phrase!("review-item", title = memory.label()), Matter::Review);
            // Or each of its own notes could cost it a turn, in which it makes another.
            let is_its_own = memory.doubt == Some(Doubt::FromSecretary);
            records.push(if is_its_own {
                Record::raise(item, Default::default())
            } else {
                visit.host.route(item, None).await
            });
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
                if !reader.find_session(session)?.gets_memories() {
                    return Ok(Vec::new());
                }
                memories = memory::given(memories, reader.topic(Some(session))?.as_deref());
            }
            let known = Known::new(&memories);
            Ok(memories.iter().map(|memory| reader.memory_view(memory, &known)).collect())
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
        visit.read(|reader| Ok(reader.memory_view(&new, &Known::new(&reader.view.memories()?))))
    }
}

impl Serve for MemoryAccept {
    async fn serve(self, visit: &Visit) -> Result<MemoryView> {
        let (records, accepted) = visit.read(|reader| {
            let old = reader.find_memory(&self.memory)?;
            let accepted = Memory { doubt: None, updated: now(), ..old.clone() };
            let mut records = reader.replacing(&old, Some(accepted.clone()))?;
            let (known, mut shown) = (reader.view.memories()?, reader.memory_view(&accepted, &Known::new(&[])));
            // One with another topic still holds elsewhere.
            for rival in old
                .rivals(&Known::new(&known))
                .into_iter()
                .filter(|it| old.doubt.is_some() && !self.keep_both && it.topic == old.topic)
            {
                records.extend(reader.replacing(rival, None)?);
                shown.replaced.push(rival.in_full());
            }
            Ok((records, shown))
        })?;
        visit.commit(records).await.map(|()| accepted)
    }
}

impl Serve for MemoryDelete {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        if !visit.is_repeat()? {
            let memory = visit.read(|reader| reader.find_memory(&self.memory))?;
            if !self.confirmed {
                return Err(phrase!("confirm-forget", title = memory.label()));
            }
            visit.commit(visit.read(|reader| reader.replacing(&memory, None))?).await?;
        }
        Ok(Done {})
    }
}
