//! Events as a session's log holds them: the long ones compressed.
//!
//! A writer signs them as they are packed, so no other device has to pack or unpack one to pass it on.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::codec::{decode, encode};
use crate::model::Millis;
use crate::model::event::{Body, Event};
use crate::phrase;

/// A shorter one would gain too little.
const PLAIN_BYTES_MAX: usize = 512;
/// Far more than any event that is written.
const UNPACKED_BYTES_MAX: u64 = 64 << 20;

/// It begins with the time as a plain event does, since that is how the older branch of a fork wins.
#[derive(Serialize, Deserialize)]
struct Packed {
    at: Millis,
    zstd: ByteBuf,
}

pub fn pack(event: &Event) -> Vec<u8> {
    let plain = encode(event);
    match (plain.len() > PLAIN_BYTES_MAX).then(|| zstd::bulk::compress(&plain, 1)) {
        Some(Ok(packed)) if packed.len() < plain.len() => encode(&Packed { at: event.at, zstd: packed.into() }),
        _ => plain,
    }
}

/// With the size that it has unpacked. One from a newer banz is shown as such.
pub fn unpack(entry: &[u8]) -> (Event, usize) {
    let unpacked = decode(entry).ok().and_then(|Packed { zstd, .. }| {
        let size = zstd::zstd_safe::get_frame_content_size(&zstd).ok()?.filter(|&size| size <= UNPACKED_BYTES_MAX)?;
        zstd::bulk::decompress(&zstd, size as usize).ok()
    });
    let plain = unpacked.as_deref().unwrap_or(entry);
    (decode(plain).unwrap_or_else(|_| Event { at: 0, body: Body::Notice(phrase!("unknown-event")) }), plain.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(at: Millis, bytes: usize) -> Event {
        Event { at, body: Body::Assistant { text: "汉字 words ".chars().cycle().take(bytes).collect() } }
    }

    #[test]
    fn a_long_event_shrinks_and_any_comes_back_whole_with_its_size() {
        for event in [0, 200, 400, 1 << 20].map(|bytes| said(7, bytes)) {
            assert!(pack(&event).len() <= PLAIN_BYTES_MAX);
            assert_eq!(unpack(&pack(&event)), (event.clone(), encode(&event).len()));
        }
    }

    #[test]
    fn the_older_event_is_the_lesser_entry_whichever_is_packed() {
        for [first, second] in [[10, 10_000], [10_000, 10]] {
            assert!(pack(&said(1 << 40, first)) < pack(&said((1 << 40) + 1, second)));
        }
    }

    #[test]
    fn one_that_would_unpack_past_the_limit_is_not_unpacked() {
        let zstd = zstd::bulk::compress(&vec![0; UNPACKED_BYTES_MAX as usize + 1], 1).unwrap().into();
        let entry = encode(&Packed { at: 1, zstd });
        assert_eq!(unpack(&entry).1, entry.len());
    }
}
