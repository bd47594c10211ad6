//! Requests about items.

use super::{Aim, Reader, Serve, Visit};
use crate::actors::now;
use crate::actors::secretary::{Confirm, SecretaryActor};
use crate::locale::Result;
use crate::model::access::{Act, Caller};
use crate::model::event::Answer;
use crate::model::item::{Action, Filed, Kind, Other};
use crate::model::record::Record;
use crate::model::reply::{Done, ItemView};
use crate::model::request::{InboxAnswer, InboxDone, InboxList, InboxShow};
use crate::model::secretary::briefing;
use crate::model::session::{Input, Owner};
use crate::phrase;

impl Reader<'_> {
    fn check_not_abroad(&self, filed: &Filed) -> Result<()> {
        let Some(Other::Owner(owner)) = filed.item.other else { return Ok(()) };
        Err(phrase!("owner-only", name = self.view.contact(owner)?.name()))
    }
}

impl Visit {
    /// A repeat of the request that closed the item is let through, to get the same reply.
    pub fn check_open(&self, filed: &Filed, reader: &Reader) -> Result<()> {
        match &filed.closed {
            Some(closed) if !reader.view.applied(self.id)? => {
                Err(phrase!("item-closed", why = self.language.say(&closed.why)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn open_item(&self, name: &str) -> Result<Filed> {
        self.read(|reader| {
            let filed = reader.find_item(name)?;
            self.check_open(&filed, reader).map(|()| filed)
        })
    }
}

impl Serve for InboxList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<ItemView>> {
        let limit = self.limit.unwrap_or(usize::MAX);
        visit.read(|reader| reader.view.inbox(limit)?.iter().map(|filed| reader.item(filed)).collect())
    }
}

impl Serve for InboxShow {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<ItemView> {
        let filed = visit.read(|reader| reader.find_item(&self.item))?;
        visit.read(|reader| reader.check_not_abroad(&filed))?;
        if let Some((session, seq)) = filed.item.place() {
            visit.host.come_level((session.into(), seq + 1)).await;
        }
        visit.read(|reader| reader.item_in_full(&filed))
    }
}

impl Serve for InboxAnswer {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        let filed = reader.find_item(&self.item)?;
        self.item = filed.item.id.to_string();
        visit.check_open(&filed, reader)?;
        filed.item.kind().check_answer(&self.answer)?;
        reader.check_not_abroad(&filed)?;
        let session = reader.view.session_behind(&filed.item)?.ok_or_else(|| phrase!("history-not-here"))?;
        reader.check_still_shared(&session)?;
        if session.owner == Owner::Secretary && matches!(visit.caller, Caller::Secretary(_)) {
            return Err(phrase!("own-request"));
        }
        let whole_text_shown =
            || Ok(reader.item_in_full(&filed)?.text.is_some_and(|text| text.len() <= briefing::TEXT_BYTES_MAX));
        Ok(Aim::act(Act {
            // The secretary's requests move with it.
            device: if filed.item.kind() == Kind::Confirm {
                reader.view.secretary()?.require_claim()?.holder
            } else {
                session.device
            },
            bypass: reader.is_bypass(&session)?,
            unseen: self.answer == Answer::Allow && whole_text_shown() != Result::<bool>::Ok(true),
            taken: false,
            action: Action::Answer { item: filed.item.id, answer: self.answer.clone() },
            answers: Some(filed),
        }))
    }

    async fn serve(self, visit: &Visit) -> Result<Done> {
        let (item, answer) = (visit.open_item(&self.item)?.item, self.answer);
        match item.place() {
            Some((session, _)) => {
                visit.tell(session, Input::Answer { item: item.id, answer, from: visit.caller.sender() }).await?;
            }
            None => {
                visit.host.send::<SecretaryActor, _, _>((), Confirm { id: visit.id, item: item.id, answer }).await?
            }
        }
        Ok(Done {})
    }
}

impl Serve for InboxDone {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        let filed = visit.read(|reader| reader.find_item(&self.item))?;
        if filed.closed.is_none() {
            if filed.item.kind().takes_answer() {
                return Err(phrase!("needs-answer"));
            }
            visit.commit(vec![Record::close(filed.item.id, now(), phrase!("closed-read"))]).await?;
        }
        Ok(Done {})
    }
}
