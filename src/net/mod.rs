//! QUIC between equal devices: identity, pairing, discovery, frames and log sync.
//!
//! Invariant: a device that isn't a member can pair, and can do nothing else.

mod channel;
pub mod discovery;
pub mod pairing;
pub mod sync;
#[cfg(test)]
mod tests;
mod tls;
pub mod wire;

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::select_ok;
use quinn::crypto::rustls::HandshakeData;
use quinn::{Connection, ConnectionError, Endpoint, EndpointConfig, Incoming, TokioRuntime, TransportConfig, VarInt};
use rustls::pki_types::CertificateDer;
use tokio::time::timeout;

pub use self::channel::Channel;
use self::channel::{MEMBER_FRAME_BYTES, lost};
use self::tls::Tls;
use self::wire::{Hello, Purpose};
use crate::home::{Home, Identity, random_bytes};
use crate::locale::Result;
use crate::model::id::DeviceId;
use crate::phrase;

const LINK_PROTOCOL: &[u8] = b"banz/link/1";
const PAIR_PROTOCOL: &[u8] = b"banz/pair/1";
/// A ping restarts the idle timer once, so a dead peer is noticed within the sum of these two.
const KEEP_ALIVE: Duration = Duration::from_secs(2);
const IDLE_TIMEOUT: Duration = Duration::from_secs(7);
const DIAL_TIMEOUT: Duration = Duration::from_secs(4);
/// The code with which a removed device is turned away.
const REMOVED: VarInt = VarInt::from_u32(2);
/// Calls in flight to one peer. More wait their turn.
const STREAMS_MAX: u32 = 256;
/// How much a connection may send ahead of what is read.
const MEMBER_WINDOW_BYTES: u32 = 8 << 20;
const STRANGER_WINDOW_BYTES: u32 = 64 << 10;

#[derive(Clone)]
pub struct Network {
    endpoint: Endpoint,
    tls: Arc<Tls>,
    transport: Arc<TransportConfig>,
    me: DeviceId,
    hello: Hello,
    pub address: SocketAddr,
}

/// A connection to a member.
#[derive(Clone)]
pub struct Peer {
    connection: Connection,
    pub device: DeviceId,
    dialler: DeviceId,
    hello: Hello,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Member,
    Removed,
    Stranger,
}

pub enum Arrival {
    Member(Peer),
    Joiner(pairing::Knock),
}

impl Network {
    pub fn bind(home: &Home, wanted: SocketAddr, identity: &Identity) -> Result<Self> {
        Self::bind_as(home, wanted, Tls::new(identity, identity.id()), identity.id())
    }

    fn bind_as(home: &Home, wanted: SocketAddr, tls: Tls, me: DeviceId) -> Result<Self> {
        let mut transport = TransportConfig::default();
        transport
            .keep_alive_interval(Some(KEEP_ALIVE))
            .max_idle_timeout(IDLE_TIMEOUT.try_into().ok())
            .max_concurrent_bidi_streams(STREAMS_MAX.into())
            .max_concurrent_uni_streams(0u32.into())
            .datagram_receive_buffer_size(None)
            .receive_window(STRANGER_WINDOW_BYTES.into());
        let transport = Arc::new(transport);
        let mut server = quinn::ServerConfig::with_crypto(Arc::new(tls.server(&[LINK_PROTOCOL, PAIR_PROTOCOL])));
        server.transport_config(transport.clone());
        let (address, endpoint) = home.bind("listen", wanted, |address| {
            let socket = UdpSocket::bind(address)?;
            let endpoint =
                Endpoint::new(EndpointConfig::default(), Some(server.clone()), socket, Arc::new(TokioRuntime))?;
            Ok((endpoint.local_addr()?, endpoint))
        })?;
        let hello = Hello { boot: u64::from_be_bytes(random_bytes()) };
        Ok(Self { endpoint, tls: Arc::new(tls), transport, me, hello, address })
    }

    /// Where other devices might reach this one.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        if !self.address.ip().is_unspecified() {
            return vec![self.address];
        }
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let ips =
            interfaces.filter(|interface| !interface.is_loopback() && !interface.is_link_local()).map(|it| it.ip());
        let mut addresses: Vec<SocketAddr> = ips
            .filter(|ip| ip.is_ipv4() || self.address.is_ipv6())
            .map(|ip| (ip, self.address.port()).into())
            .collect();
        addresses.sort();
        addresses
    }

    pub async fn dial(&self, device: DeviceId, addresses: &[SocketAddr]) -> Result<Peer> {
        let connection = self.connect(LINK_PROTOCOL, Some(device), addresses).await?;
        let greeting = async {
            let mut channel = Channel::open(&connection, MEMBER_FRAME_BYTES).await?;
            channel.send(&self.hello).await?;
            channel.receive().await
        };
        let hello = timeout(DIAL_TIMEOUT, greeting).await.map_err(lost)?;
        let hello = hello.map_err(|fault| match connection.close_reason() {
            Some(ConnectionError::ApplicationClosed(close)) if close.error_code == REMOVED => phrase!("removed-here"),
            reason => reason.map_or(fault, lost),
        })?;
        Ok(Peer::new(connection, device, self.me, hello))
    }

    /// Tries every address at once, and keeps the first that answers.
    async fn connect(&self, protocol: &[u8], pinned: Option<DeviceId>, addresses: &[SocketAddr]) -> Result<Connection> {
        let mut config = quinn::ClientConfig::new(Arc::new(self.tls.client(protocol, pinned)));
        config.transport_config(self.transport.clone());
        let attempts =
            addresses.iter().filter_map(|&address| self.endpoint.connect_with(config.clone(), address, "banz").ok());
        let attempts: Vec<_> = attempts.collect();
        if attempts.is_empty() {
            return Err(lost("no usable address"));
        }
        Ok(timeout(DIAL_TIMEOUT, select_ok(attempts)).await.map_err(lost)?.map_err(lost)?.0)
    }

    pub async fn accept(&self) -> Option<Incoming> {
        self.endpoint.accept().await
    }

    /// Completes a handshake, and turns away whoever is neither a member nor here to pair.
    pub async fn greet(&self, incoming: Incoming, standing: impl Fn(DeviceId) -> Standing) -> Result<Arrival> {
        let connection = incoming.await.map_err(lost)?;
        let device = remote_device(&connection)?;
        let handshake = connection.handshake_data().and_then(|data| data.downcast::<HandshakeData>().ok());
        if handshake.and_then(|data| data.protocol).as_deref() == Some(PAIR_PROTOCOL) {
            return Ok(Arrival::Joiner(pairing::Knock { connection, inviter: self.me, joiner: device }));
        }
        if standing(device) == Standing::Removed {
            connection.close(REMOVED, b"removed from this account");
            return Err(lost("a removed device called"));
        }
        if standing(device) == Standing::Stranger {
            connection.close(VarInt::from_u32(1), b"not a member of this account; pair with `banz node join`");
            return Err(phrase!(
                "stranger",
                device = crate::model::id::short(device),
                address = connection.remote_address()
            ));
        }
        let mut channel = Channel::accept(&connection, MEMBER_FRAME_BYTES).await?;
        let hello = channel.receive().await?;
        channel.send(&self.hello).await?;
        Ok(Arrival::Member(Peer::new(connection, device, device, hello)))
    }

    /// Tells every peer that this device is going, so that they needn't wait to notice.
    pub async fn close(&self) {
        let connected = self.endpoint.open_connections() > 0;
        self.endpoint.close(VarInt::from_u32(0), b"node stopped");
        if connected {
            _ = timeout(Duration::from_millis(100), self.endpoint.wait_idle()).await;
        }
    }
}

impl Peer {
    fn new(connection: Connection, device: DeviceId, dialler: DeviceId, hello: Hello) -> Self {
        connection.set_receive_window(MEMBER_WINDOW_BYTES.into());
        Self { connection, device, dialler, hello }
    }

    pub async fn open(&self, purpose: &Purpose) -> Result<Channel> {
        let mut channel = self.open_bare().await?;
        channel.send(purpose).await?;
        Ok(channel)
    }

    /// For a stream that brings its own purpose.
    pub async fn open_bare(&self) -> Result<Channel> {
        Channel::open(&self.connection, MEMBER_FRAME_BYTES).await
    }

    /// Its first frame is a [`Purpose`].
    pub async fn accept(&self) -> Result<Channel> {
        Channel::accept(&self.connection, MEMBER_FRAME_BYTES).await
    }

    pub fn address(&self) -> SocketAddr {
        let address = self.connection.remote_address();
        SocketAddr::new(address.ip().to_canonical(), address.port())
    }

    /// When two devices dial each other at once, both keep the one that the lower id dialled.
    /// A peer that has restarted always gets its new connection.
    pub fn supersedes(&self, current: &Self) -> bool {
        self.hello != current.hello || self.dialler <= current.dialler || current.connection.close_reason().is_some()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.connection.stable_id() == other.connection.stable_id()
    }

    pub fn close(&self) {
        self.connection.close(VarInt::from_u32(0), b"link closed");
    }
}

fn remote_device(connection: &Connection) -> Result<DeviceId> {
    let keys = connection.peer_identity().and_then(|identity| identity.downcast::<Vec<CertificateDer>>().ok());
    keys.and_then(|keys| tls::device_of(keys.first()?)).ok_or_else(|| lost("the peer showed no key"))
}
