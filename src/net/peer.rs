//! A connection whose other end has shown who it is.

use std::net::SocketAddr;
use std::sync::Arc;

use quinn::{Connection, ConnectionError, VarInt};
use serde::Serialize;

use super::channel::{CONTACT_FRAME_BYTES, CONTACT_REPLY_BYTES, MEMBER_FRAME_BYTES, lost};
use super::sync::PeerLengths;
use super::wire::Hello;
use super::{Channel, canonical};
use crate::locale::{Fault, Result};
use crate::model::id::{ContactId, DeviceId};
use crate::phrase;

/// How much a peer may send ahead of what is read, and how many calls it may have in flight.
const MEMBER_ROOM: (u32, u32) = (8 << 20, 256);
const CONTACT_ROOM: (u32, u32) = (1 << 20, 32);

/// A device of this account, or of a contact's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counterpart {
    pub contact: Option<ContactId>,
    pub device: DeviceId,
}

impl From<DeviceId> for Counterpart {
    fn from(device: DeviceId) -> Self {
        Self { contact: None, device }
    }
}

/// Why a device is turned away. Each is its code on the wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rebuff {
    Stranger = 1,
    Removed = 2,
    NoLongerAContact = 3,
    /// Another node is running with the same key.
    Twin = 4,
}

impl Rebuff {
    pub(super) fn close(self, connection: &Connection) {
        connection.close(VarInt::from_u32(self as u32), b"");
    }

    /// As the device that was turned away sees it.
    pub fn fault(self) -> Fault {
        match self {
            Self::Stranger => phrase!("not-known-there"),
            Self::Removed => phrase!("removed-here"),
            Self::NoLongerAContact => phrase!("no-longer-a-contact"),
            Self::Twin => phrase!("twin-running"),
        }
    }

    pub(super) fn explain(connection: &Connection, fault: Fault) -> Fault {
        let Some(reason) = connection.close_reason() else { return fault };
        let is_it = |rebuff: &Self| matches!(&reason, ConnectionError::ApplicationClosed(close) if close.error_code == VarInt::from_u32(*rebuff as u32));
        let rebuff = [Self::Stranger, Self::Removed, Self::NoLongerAContact, Self::Twin].into_iter().find(is_it);
        rebuff.map_or_else(|| lost(reason), Self::fault)
    }
}

#[derive(Clone)]
pub struct Peer {
    connection: Connection,
    pub who: Counterpart,
    dialler: DeviceId,
    pub hello: Hello,
    pub lengths: Arc<PeerLengths>,
}

impl Peer {
    pub(super) fn new(connection: Connection, who: Counterpart, dialler: DeviceId, hello: Hello) -> Self {
        let (window, streams) = if who.contact.is_some() { CONTACT_ROOM } else { MEMBER_ROOM };
        connection.set_receive_window(window.into());
        connection.set_max_concurrent_bi_streams(streams.into());
        Self { connection, who, dialler, hello, lengths: Arc::default() }
    }

    pub async fn open(&self, purpose: &impl Serialize) -> Result<Channel> {
        let mut channel = self.open_bare().await?;
        channel.send(purpose).await?;
        Ok(channel)
    }

    /// For a stream that brings its own purpose.
    pub async fn open_bare(&self) -> Result<Channel> {
        Channel::open(&self.connection, self.who.contact.map_or(MEMBER_FRAME_BYTES, |_| CONTACT_REPLY_BYTES)).await
    }

    /// Its first frame is its purpose.
    pub async fn accept(&self) -> Result<Channel> {
        Channel::accept(&self.connection, self.who.contact.map_or(MEMBER_FRAME_BYTES, |_| CONTACT_FRAME_BYTES)).await
    }

    /// Sends bytes as they are on a stream of their own, and gives all that comes back.
    #[cfg(test)]
    pub async fn send_raw(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let (mut out, mut input) = self.connection.open_bi().await.map_err(lost)?;
        out.write_all(bytes).await.map_err(lost)?;
        drop(out);
        input.read_to_end(1 << 10).await.map_err(lost)
    }

    pub fn address(&self) -> SocketAddr {
        canonical(self.connection.remote_address())
    }

    /// When two devices dial each other at once, both keep the one that the lower id dialled.
    /// A peer that has restarted always gets its new connection.
    pub fn supersedes(&self, current: &Self) -> bool {
        self.hello.boot != current.hello.boot
            || self.dialler <= current.dialler
            || current.connection.close_reason().is_some()
    }

    pub fn was_dialled_by(&self, device: DeviceId) -> bool {
        self.dialler == device
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.connection.stable_id() == other.connection.stable_id()
    }

    /// `fault`, unless the other side has said why it hung up.
    pub fn explain(&self, fault: Fault) -> Fault {
        Rebuff::explain(&self.connection, fault)
    }

    pub fn close(&self) {
        self.connection.close(VarInt::from_u32(0), b"link closed");
    }

    pub fn rebuff(&self, why: Rebuff) {
        why.close(&self.connection);
    }
}
