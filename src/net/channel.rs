//! Length-prefixed frames on one QUIC stream.

use std::fmt::Display;
use std::io::ErrorKind;

use futures_util::{FutureExt, SinkExt, StreamExt, TryStreamExt};
use quinn::{Connection, RecvStream, SendStream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::bytes::{Bytes, BytesMut};
use tokio_util::codec::{FramedRead, FramedWrite, LengthDelimitedCodec};

use crate::locale::{Fault, Result};
use crate::phrase;
use crate::store::codec::{decode, encode};

/// Room for the largest attachment. A larger frame ends the stream.
pub const MEMBER_FRAME_BYTES: usize = 32 << 20;
/// Room for a page of a session.
pub const CONTACT_REPLY_BYTES: usize = 8 << 20;
/// For what a contact sends unasked.
pub const CONTACT_FRAME_BYTES: usize = 512 << 10;
/// For a device that hasn't joined.
pub const STRANGER_FRAME_BYTES: usize = 64 << 10;

pub struct Channel {
    out: FramedWrite<SendStream, LengthDelimitedCodec>,
    input: FramedRead<RecvStream, LengthDelimitedCodec>,
}

impl Channel {
    /// The other side sees it once something is sent.
    pub async fn open(connection: &Connection, frame_bytes_max: usize) -> Result<Self> {
        Ok(Self::new(connection.open_bi().await.map_err(lost)?, frame_bytes_max))
    }

    pub async fn accept(connection: &Connection, frame_bytes_max: usize) -> Result<Self> {
        Ok(Self::new(connection.accept_bi().await.map_err(lost)?, frame_bytes_max))
    }

    fn new((out, input): (SendStream, RecvStream), frame_bytes_max: usize) -> Self {
        let codec = |bytes_max| LengthDelimitedCodec::builder().max_frame_length(bytes_max).new_codec();
        Self {
            out: FramedWrite::new(out, codec(MEMBER_FRAME_BYTES)),
            input: FramedRead::new(input, codec(frame_bytes_max)),
        }
    }

    /// Lets bulk wait for whatever else there is to send.
    pub fn yield_to_others(&self) {
        _ = self.out.get_ref().set_priority(-1);
    }

    pub async fn send(&mut self, frame: &impl Serialize) -> Result<()> {
        self.out.send(Bytes::from(encode(frame))).await.map_err(lost)
    }

    /// Passes each one's frames to the other, until `onward` has no more to say.
    pub async fn splice(self, onward: Self) -> Result<()> {
        let there = self.input.map_ok(BytesMut::freeze).forward(onward.out).then(|_| std::future::pending());
        let back = onward.input.map_ok(BytesMut::freeze).forward(self.out);
        tokio::select! {
            ended = there => ended,
            ended = back => ended.map_err(lost),
        }
    }

    /// Safe to cancel.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<T> {
        let frame =
            self.input.next().await.ok_or_else(|| lost("the stream ended"))?.map_err(|error| match error.kind() {
                // The codec's own: a frame that is too large, or that ends early. The rest are QUIC's.
                ErrorKind::InvalidData | ErrorKind::Other => phrase!("broken-frame", detail = error),
                _ => lost(error),
            })?;
        decode(&frame).map_err(|error| phrase!("bad-frame", detail = error))
    }
}

pub fn lost(cause: impl Display) -> Fault {
    phrase!("link-lost", detail = cause)
}
