//! Requests about items, and about who holds them.

use futures_util::future::join_all;

use super::{Aim, Reader, Serve, Visit};
use crate::actors::now;
use crate::actors::secretary::{Confirm, SecretaryActor};
use crate::locale::{Phrase, Result};
use crate::model::access::{Act, Stake};
use crate::model::event::Answer;
use crate::model::item::{Action, Filed, Kind, Other, Phase};
use crate::model::record::Record;
use crate::model::reply::{Done, ItemView, TakeBack};
use crate::model::request::{InboxAnswer, InboxDone, InboxList, InboxReturn, InboxShow, SecretaryHand, SecretaryTake};
use crate::model::secretary::briefing;
use crate::model::session::{Input, Owner};
use crate::model::text::check_length;
use crate::phrase;

const NOTE_CHARS_MAX: usize = 2000;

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

    fn open_item(&self, name: &str) -> Result<Filed> {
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

impl Serve for InboxReturn {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        Ok(Aim { device: None, stake: Stake::Return(reader.find_item(&self.item)?.custody) })
    }

    async fn serve(self, visit: &Visit) -> Result<Done> {
        check_length("note", &self.note, NOTE_CHARS_MAX)?;
        let filed = visit.open_item(&self.item)?;
        let custody = filed.custody.then(Phase::Returned(Phrase::verbatim(self.note)));
        visit.commit(vec![Record::custody(filed.item.id, custody)]).await.map(|()| Done {})
    }
}

impl Serve for SecretaryHand {
    async fn serve(self, visit: &Visit) -> Result<ItemView> {
        visit.read(|reader| reader.view.secretary()?.require_claim())?;
        let filed = visit.open_item(&self.item)?;
        if visit.read(|reader| reader.view.session_behind(&filed.item))?.is_some_and(|it| it.owner == Owner::Secretary)
        {
            return Err(phrase!("hand-own-item"));
        }
        visit.commit(vec![Record::custody(filed.item.id, filed.custody.handed())]).await?;
        visit.read(|reader| reader.item(&reader.find_item(&self.item)?))
    }
}

impl Serve for SecretaryTake {
    async fn serve(self, visit: &Visit) -> Result<TakeBack> {
        let host = &visit.host;
        let filed = visit.read(|reader| reader.find_item(&self.item))?;
        // Also if it is closed, since the secretary's turn about it may still be running.
        visit.commit(vec![Record::custody(filed.item.id, filed.custody.taken())]).await?;
        // It is taken once the device that would act and the one that would let it have heard.
        let (session, secretary) =
            visit.read(|reader| Ok((reader.view.session_behind(&filed.item)?, reader.view.secretary()?)))?;
        let devices = secretary
            .active_claim()
            .into_iter()
            .flat_map(|claim| [Some(claim.holder), session.as_ref().map(|it| it.device)])
            .flatten();
        let told = join_all(devices.map(async |device| (device, host.catch_up_with(device).await))).await;
        let unaware = told.into_iter().find(|(_, heard)| !heard).map(|(device, _)| host.device_name(device));
        Ok(match (visit.read(|reader| reader.find_item(&self.item))?.closed, unaware) {
            (Some(closed), _) => TakeBack::TooLate { done: visit.language.say(&closed.why) },
            (None, Some(device)) => TakeBack::Pending { device },
            (None, None) => TakeBack::Taken,
        })
    }
}
