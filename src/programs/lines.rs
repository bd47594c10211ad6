//! Lines of bytes with a limit. An oversized line is reported and skipped; the stream goes on.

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
