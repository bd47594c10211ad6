//! Lines of bytes with a limit. An oversized line is reported and skipped; the stream goes on.

use std::borrow::Cow;

use tokio_util::bytes::BytesMut;
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, Decoder};

pub struct Lines(AnyDelimiterCodec);

pub struct Oversized;

impl Lines {
    pub fn new(bytes_max: usize) -> Self {
        Self(AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), bytes_max))
    }
}

impl Decoder for Lines {
    type Item = Result<tokio_util::bytes::Bytes, Oversized>;
    type Error = std::io::Error;

    fn decode(&mut self, buffer: &mut BytesMut) -> std::io::Result<Option<Self::Item>> {
        match self.0.decode(buffer) {
            Ok(line) => Ok(line.map(Ok)),
            // As an error, this would end the stream.
            Err(AnyDelimiterCodecError::MaxChunkLengthExceeded) => Ok(Some(Err(Oversized))),
            Err(AnyDelimiterCodecError::Io(error)) => Err(error),
        }
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> std::io::Result<Option<Self::Item>> {
        self.decode(buffer)
    }
}

/// A line of JSON that serde will take. JavaScript that cuts a string in the middle of an emoji
/// writes half of a surrogate pair, which would otherwise cost the whole line.
pub fn well_formed(line: &[u8]) -> Cow<'_, str> {
    let mut text = str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed);
    let unit = |text: &str, at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut next = 0;
    while let Some(at) = text.get(next..).and_then(|rest| rest.find('\\')).map(|offset| next + offset) {
        next = at + 2;
        match unit(&text, at) {
            Some(0xd800..=0xdbff) if matches!(unit(&text, at + 6), Some(0xdc00..=0xdfff)) => next = at + 12,
            Some(0xd800..=0xdfff) => text.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_ill_formed_is_replaced() {
        let read = |json: &[u8]| serde_json::from_str::<String>(&well_formed(json)).unwrap();
        assert_eq!(read(br#""\ud83d\ude00 \\ud83d \ud83d \ude00\ud83d""#), "😀 \\ud83d \u{fffd} \u{fffd}\u{fffd}");
        assert_eq!(read(b"\"a\xff\""), "a\u{fffd}");
    }
}
