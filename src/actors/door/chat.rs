//! Requests about chats.

use tokio::time::timeout;

use super::{Aim, Reader, Serve, Visit};
use crate::actors::now;
use crate::actors::peers::REACH_TIMEOUT;
use crate::locale::Result;
use crate::model::Word;
use crate::model::access::{Act, Caller};
use crate::model::id::{ContactId, ItemId, MessageId};
use crate::model::item::{Action, Item, Kind, Matter};
use crate::model::line::Author;
use crate::model::people::chat::{Envelope, Message, check_text};
use crate::model::record::Record;
use crate::model::reply::{ChatLine, Done};
use crate::model::request::{ChatLog, ChatRead, ChatSend};
use crate::model::text::clip;
use crate::phrase;

const LINES_DEFAULT: usize = 50;
/// So a page is at most as large as the largest attachment.
const LINES_MAX: usize = 250;

impl Reader<'_> {
    fn chat_line(&self, Envelope { message, delivered }: Envelope) -> Result<ChatLine> {
        let Message { id, contact, at, writer, text, secretary, .. } =
            message.ok_or_else(|| phrase!("history-not-here"))?;
        let from = match writer {
            Some(_) => Author::Me.word().into(),
            None => {
                self.note_hearsay();
                self.view.contact(contact)?.name().into()
            }
        };
        Ok(ChatLine { id, at, from, text, secretary, delivered })
    }

    /// The last of those before a message, in their order.
    pub(in crate::actors) fn chat_lines(
        &self,
        contact: ContactId,
        before: Option<&Message>,
        limit: usize,
        bytes_max: usize,
    ) -> Result<Vec<ChatLine>> {
        let mut lines: Vec<_> =
            self.view.chat(contact, before)?.take(limit).map(|it| self.chat_line(it?)).collect::<Result<_>>()?;
        lines.iter_mut().for_each(|line| clip(&mut line.text, bytes_max));
        lines.reverse();
        Ok(lines)
    }

    fn chat_items(&self, contact: ContactId, through: Option<MessageId>) -> Result<Vec<ItemId>> {
        let last = through.map(|id| self.view.message(id)).transpose()?.and_then(|it| it.message);
        let is_read = |item: &Item| matches!(item.matter, Matter::Chat { order, .. } if last.as_ref().is_none_or(|last| order <= last.order));
        Ok(self.view.mail(contact)?.into_iter().map(|filed| filed.item).filter(is_read).map(|item| item.id).collect())
    }
}

impl Serve for ChatSend {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        check_text(&self.text)?;
        visit.host.check_not_removed()?;
        let to = reader.find_current_contact(&self.to)?.id;
        self.to = to.to_string();
        let action = Action::Chat { to, text: self.text.clone() };
        let taken = reader.view.mail(to)?.iter().any(|it| it.item.kind() == Kind::Chat && it.custody.is_taken());
        Ok(Aim::act(Act { taken, ..Act::plain(action, reader.view.me) }))
    }

    async fn serve(self, visit: &Visit) -> Result<ChatLine> {
        let (host, id) = (&visit.host, MessageId::derive(&[visit.id.as_ref()]));
        let contact = visit.read(|reader| reader.find_contact(&self.to))?;
        let records = visit.read(|reader| {
            let latest = reader.view.chat(contact.id, None)?.next().transpose()?.and_then(|it| it.message);
            let secretary = Some(reader.view.secretary()?).filter(|_| matches!(visit.caller, Caller::Secretary(_)));
            let message = Message {
                id,
                contact: contact.id,
                order: Message::order_after(latest.as_ref(), now()),
                at: now(),
                writer: Some(host.me),
                text: self.text,
                signed: secretary.as_ref().is_some_and(|secretary| secretary.signs()),
                secretary: secretary.map(|secretary| secretary.name(secretary.language())),
            };
            // What the secretary writes unasked doesn't mean that the person has read the chat.
            let answered = |item: &ItemId| match visit.caller {
                Caller::Secretary(mandate) => mandate.turn.handing().is_some_and(|handing| handing.item == *item),
                _ => true,
            };
            let closings = reader.chat_items(contact.id, None)?.into_iter().filter(answered);
            Ok(closings
                .map(|it| Record::close(it, now(), phrase!("closed-replied")))
                .chain([Record::chat(message)])
                .collect())
        })?;
        visit.commit(records).await?;
        let receipt = host.store.until(|view| Ok(view.message(id)?.delivered.then_some(())));
        _ = tokio::join!(host.reach_contact(&contact), timeout(REACH_TIMEOUT, receipt));
        visit.read(|reader| reader.chat_line(reader.view.message(id)?))
    }
}

impl Serve for ChatLog {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<ChatLine>> {
        visit.read(|reader| {
            let contact = reader.find_contact(&self.with)?.id;
            let before = self.before.map(|id| reader.view.message(id)).transpose()?.map(|known| {
                known
                    .message
                    .filter(|it| it.contact == contact)
                    .ok_or_else(|| phrase!("bad-request", detail = "before"))
            });
            let limit = self.limit.unwrap_or(LINES_DEFAULT).min(LINES_MAX);
            reader.chat_lines(contact, before.transpose()?.as_ref(), limit, self.clip.unwrap_or(usize::MAX))
        })
    }
}

impl Serve for ChatRead {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        visit
            .mark_read(visit.read(|reader| reader.chat_items(reader.find_contact(&self.with)?.id, self.through))?)
            .await
    }
}
