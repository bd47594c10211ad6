//! What a member or a contact sends, and what their logs hold.
#![no_main]

use banz::locale::Language;
use banz::model::event::{Event, Live};
use banz::model::id::{ContactId, SessionId};
use banz::model::line::Line;
use banz::model::people::Contact;
use banz::model::people::chat::Message;
use banz::model::record::Record;
use banz::model::request::Request;
use banz::net::wire::{Approach, Calling, Hello, Purpose, Tiding};
use banz::store::Page;
use banz::store::codec::{decode, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What can be read can be passed on, and is then read the same.
fn read<T: Serialize + DeserializeOwned>(frame: &[u8]) -> Option<T> {
    let value = decode(frame).ok()?;
    let again = encode(&value);
    assert_eq!(encode(&decode::<T>(&again).unwrap()), again);
    Some(value)
}

libfuzzer_sys::fuzz_target!(|frame: &[u8]| {
    let (contact, now) = (ContactId::derive(&[]), 1 << 40);
    _ = (read::<Hello>(frame), read::<Purpose>(frame), read::<(SessionId, Vec<Live>)>(frame));
    _ = read::<Page>(frame).map(|page| (page.start(), page.origin().extended(&page, &page.digests()).is_ok()));
    _ = read::<Record>(frame).map(|record| (record.edition(), record.outdates()));
    _ = read::<Event>(frame).map(|event| Line::new(0, &event, Language::Chinese).in_full());
    _ = read::<Calling>(frame).map(|calling| Contact::blank(contact).learn(&calling.card, |_| true));
    match read(frame) {
        Some(Tiding::Stay(stay)) => _ = stay.tamed(now).items(contact).count(),
        Some(Tiding::Agents(agents)) => agents.into_iter().for_each(|agent| _ = agent.tamed()),
        _ => {}
    }
    match read(frame) {
        Some(Approach::Chat(post)) => _ = Message::received(contact, post, now).map(|message| message.item()),
        Some(Approach::Favour(_, favour)) => _ = Request::from(favour),
        _ => {}
    }
});
