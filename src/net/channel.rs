//! Length-prefixed frames on one QUIC stream.

use std::fmt::Display;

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
        let codec = LengthDelimitedCodec::builder().max_frame_length(frame_bytes_max).new_codec();
        Self { out: FramedWrite::new(out, codec.clone()), input: FramedRead::new(input, codec) }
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
        let frame = self.input.next().await.ok_or_else(|| lost("the stream ended"))?.map_err(lost)?;
        decode(&frame).map_err(|error| phrase!("bad-frame", detail = error))
    }
}

pub fn lost(cause: impl Display) -> Fault {
    phrase!("link-lost", detail = cause)
}
