//! Chats. Any of the sender's devices offers a message until a receipt is in the logs, and any of
//! the receiver's takes it. Copies have one id, and fold into one.

use serde::{Deserialize, Serialize};

use crate::locale::{Phrase, Result};
use crate::model::id::{ContactId, DeviceId, ItemId, MessageId};
use crate::model::item::{Item, Matter, Other};
use crate::model::text::{NAME_CHARS_MAX, check_length, check_message_within, headline};
use crate::model::{Merge, Millis};

/// A longer message from or to another person is refused.
pub const TEXT_BYTES_MAX: usize = 64 << 10;
/// A year. So there is always a later place in the chat.
const AHEAD_MILLIS_MAX: Millis = 365 * 86_400_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Message {
    pub id: MessageId,
    pub contact: ContactId,
    /// Its place in the chat: after all that its sender had, whatever the clocks say.
    pub order: Millis,
    /// When it was written, by this account's clock.
    pub at: Millis,
    /// The device that it was written on. `None` if the contact wrote it.
    pub writer: Option<DeviceId>,
    pub text: String,
    /// The name of the secretary that wrote it.
    pub secretary: Option<String>,
    /// Whether the receiver is told of that.
    pub signed: bool,
}

/// A message on the wire.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Post {
    pub id: MessageId,
    pub order: Millis,
    /// Rather than a time, which would mean something else on the receiver's clock.
    pub age: Millis,
    pub text: String,
    pub secretary: Option<String>,
}

/// All that is known of one message. Its receipt can arrive ahead of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    pub message: Option<Message>,
    pub delivered: bool,
}

impl Merge for Envelope {
    fn merge(&mut self, other: Self) {
        self.message = self.message.take().into_iter().chain(other.message).min();
        self.delivered |= other.delivered;
    }
}

pub fn check_text(text: &str) -> Result<()> {
    check_message_within(text, TEXT_BYTES_MAX)
}

impl Message {
    pub fn order_after(latest: Option<&Self>, now: Millis) -> Millis {
        latest.map_or(now, |latest| now.max(latest.order.saturating_add(1)))
    }

    pub fn post(&self, now: Millis) -> Post {
        let (age, secretary) = (now.saturating_sub(self.at), self.secretary.clone().filter(|_| self.signed));
        Post { id: self.id, order: self.order, age, text: self.text.clone(), secretary }
    }

    /// Its id covers the contact's, so that nobody can name another's message.
    pub fn received(contact: ContactId, Post { id, order, age, text, secretary }: Post, now: Millis) -> Result<Self> {
        check_text(&text)?;
        check_length("name", secretary.as_deref().unwrap_or_default(), NAME_CHARS_MAX)?;
        let (id, at) = (MessageId::derive(&[contact.as_ref(), id.as_ref()]), now.saturating_sub(age));
        let order = order.min(now.saturating_add(AHEAD_MILLIS_MAX));
        Ok(Self { id, contact, order, at, writer: None, text, signed: secretary.is_some(), secretary })
    }

    pub fn item(&self) -> Item {
        let (title, matter) =
            (Phrase::verbatim(headline(&self.text)), Matter::Chat { order: self.order, message: self.id });
        Item {
            other: Some(Other::Sender(self.contact)),
            ..Item::new(ItemId::derive(&[self.id.as_ref()]), self.at, title, matter)
        }
    }
}

/// Of a chat's open items, all but that of its latest message. Devices agree on which that is.
pub fn superseded<'a>(open: impl Iterator<Item = &'a Item>) -> Vec<ItemId> {
    let place = |item: &Item| if let Matter::Chat { order, .. } = item.matter { Some((order, item.id)) } else { None };
    let mut chats: Vec<_> = open.filter_map(place).collect();
    chats.sort();
    chats.pop();
    chats.into_iter().map(|(_, id)| id).collect()
}

/// How often the secretary has written in the past day, since the person last did. `chat` has the last first.
pub fn secretary_replies(chat: impl Iterator<Item = Envelope>, now: Millis) -> u32 {
    const DAY: Millis = 86_400_000;
    const LOOKED_AT_MAX: usize = 500;
    let ours =
        chat.take(LOOKED_AT_MAX).filter_map(|envelope| envelope.message).filter(|message| message.writer.is_some());
    ours.take_while(|message| message.secretary.is_some() && now.saturating_sub(message.at) < DAY).count() as u32
}
