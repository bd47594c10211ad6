//! QUIC between equal devices: identity, pairing, discovery, frames and log sync.
//!
//! Invariant: a stranger can pair, and can do nothing else. A contact never gets a member's link.

mod channel;
pub mod discovery;
pub mod pairing;
mod peer;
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
use quinn::{Connection, Endpoint, EndpointConfig, Incoming, TokioRuntime, TransportConfig, VarInt};
use rustls::pki_types::CertificateDer;
use tokio::time::timeout;

pub use self::channel::Channel;
use self::channel::{CONTACT_FRAME_BYTES, STRANGER_FRAME_BYTES, lost};
pub use self::peer::{Counterpart, Peer, Rebuff};
use self::tls::Tls;
pub use self::tls::https_config;
pub use self::tls::provider as crypto_provider;
use self::wire::{Calling, Hello};
use crate::home::{Home, Identity, now, random_bytes};
use crate::locale::Result;
use crate::model::id::{DeviceId, short};
use crate::model::invite::Occasion;
use crate::phrase;

const LINK_PROTOCOL: &[u8] = b"banz/link/1";
const CONTACT_PROTOCOL: &[u8] = b"banz/contact/1";
const JOIN_PROTOCOL: &[u8] = b"banz/pair/1";
const MEET_PROTOCOL: &[u8] = b"banz/meet/1";
/// How often the dialler pings, and how much silence ends a connection. A ping restarts the
/// dialler's timer once, so a dead peer is noticed within the sum of the two.
const MEMBER_PULSE: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(7));
const CONTACT_PULSE: (Duration, Duration) = (Duration::from_secs(5), Duration::from_secs(15));
const DIAL_TIMEOUT: Duration = Duration::from_secs(4);
/// What a connection may send ahead of what is read, until it has shown who it is.
const STRANGER_WINDOW_BYTES: u32 = 64 << 10;
const STRANGER_STREAMS_MAX: u32 = 8;

#[derive(Clone)]
pub struct Network {
    endpoint: Endpoint,
    tls: Arc<Tls>,
    me: DeviceId,
    /// Random for each start.
    pub boot: u64,
    pub address: SocketAddr,
}

pub enum Arrival {
    Known(Peer),
    Newcomer(pairing::Knock),
}

/// The shorter of the two sides' silences holds for both.
fn transport(ping: Option<Duration>, silence: Duration) -> Arc<TransportConfig> {
    let mut transport = TransportConfig::default();
    transport
        .keep_alive_interval(ping)
        .max_idle_timeout(silence.try_into().ok())
        .max_concurrent_bidi_streams(STRANGER_STREAMS_MAX.into())
        .max_concurrent_uni_streams(0u32.into())
        .datagram_receive_buffer_size(None)
        .receive_window(STRANGER_WINDOW_BYTES.into());
    Arc::new(transport)
}

impl Network {
    pub fn bind(home: &Home, wanted: SocketAddr, identity: &Identity) -> Result<Self> {
        Self::bind_as(home, wanted, Tls::new(identity, identity.id()), identity.id())
    }

    fn bind_as(home: &Home, wanted: SocketAddr, tls: Tls, me: DeviceId) -> Result<Self> {
        let protocols = [LINK_PROTOCOL, CONTACT_PROTOCOL, JOIN_PROTOCOL, MEET_PROTOCOL];
        let mut server = quinn::ServerConfig::with_crypto(Arc::new(tls.server(&protocols)));
        server.transport_config(transport(None, CONTACT_PULSE.1));
        let (address, endpoint) = home.bind("listen", wanted, |address| {
            let socket = UdpSocket::bind(address)?;
            let endpoint =
                Endpoint::new(EndpointConfig::default(), Some(server.clone()), socket, Arc::new(TokioRuntime))?;
            Ok((endpoint.local_addr()?, endpoint))
        })?;
        Ok(Self { endpoint, tls: Arc::new(tls), me, boot: u64::from_be_bytes(random_bytes()), address })
    }

    pub fn addresses(&self) -> Vec<SocketAddr> {
        addresses_of(self.address)
    }

    /// `calling` is for a contact's device.
    pub async fn dial(&self, device: DeviceId, calling: Option<Calling>, addresses: &[SocketAddr]) -> Result<Peer> {
        let who = Counterpart { contact: calling.as_ref().map(|calling| calling.contact), device };
        let protocol = if calling.is_some() { CONTACT_PROTOCOL } else { LINK_PROTOCOL };
        let connection = self.connect(protocol, Some(device), addresses).await?;
        let greeting = async {
            let mut channel = Channel::open(&connection, STRANGER_FRAME_BYTES).await?;
            channel.send(&self.hello()).await?;
            if let Some(calling) = &calling {
                channel.send(calling).await?;
            }
            channel.receive().await
        };
        let hello = timeout(DIAL_TIMEOUT, greeting).await.map_err(lost)?;
        let hello = hello.map_err(|fault| Rebuff::explain(&connection, fault))?;
        Ok(Peer::new(connection, who, self.me, hello))
    }

    fn hello(&self) -> Hello {
        Hello { boot: self.boot, now: now() }
    }

    /// Tries every address at once, and keeps the first that answers.
    async fn connect(&self, protocol: &[u8], pinned: Option<DeviceId>, addresses: &[SocketAddr]) -> Result<Connection> {
        let mut config = quinn::ClientConfig::new(Arc::new(self.tls.client(protocol, pinned)));
        let (ping, silence) = if protocol == CONTACT_PROTOCOL { CONTACT_PULSE } else { MEMBER_PULSE };
        config.transport_config(transport(Some(ping), silence));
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

    /// Completes a handshake, and turns away whoever isn't here to pair and isn't admitted.
    pub async fn greet(
        &self,
        incoming: Incoming,
        admit: impl AsyncFnOnce(Counterpart, Option<Calling>) -> Result<(), Rebuff>,
    ) -> Result<Arrival> {
        let connection = incoming.await.map_err(lost)?;
        let device = remote_device(&connection)?;
        let handshake = connection.handshake_data().and_then(|data| data.downcast::<HandshakeData>().ok());
        let knock =
            |occasion| pairing::Knock { connection: connection.clone(), occasion, inviter: self.me, joiner: device };
        let is_contact = match handshake.and_then(|data| data.protocol).as_deref() {
            Some(JOIN_PROTOCOL) => return Ok(Arrival::Newcomer(knock(Occasion::Join))),
            Some(MEET_PROTOCOL) => return Ok(Arrival::Newcomer(knock(Occasion::Meet))),
            protocol => protocol != Some(LINK_PROTOCOL),
        };
        let mut channel =
            Channel::accept(&connection, if is_contact { CONTACT_FRAME_BYTES } else { STRANGER_FRAME_BYTES }).await?;
        let hello = channel.receive().await?;
        let calling: Option<Calling> = if is_contact { Some(channel.receive().await?) } else { None };
        let who = Counterpart { contact: calling.as_ref().map(|calling| calling.contact), device };
        if let Err(rebuff) = admit(who, calling).await {
            rebuff.close(&connection);
            return Err(if rebuff == Rebuff::Stranger {
                phrase!("stranger", device = short(device))
            } else {
                lost(rebuff.fault())
            });
        }
        channel.send(&self.hello()).await?;
        Ok(Arrival::Known(Peer::new(connection, who, device, hello)))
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

fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

fn remote_device(connection: &Connection) -> Result<DeviceId> {
    let keys = connection.peer_identity().and_then(|identity| identity.downcast::<Vec<CertificateDer>>().ok());
    keys.and_then(|keys| tls::device_of(keys.first()?)).ok_or_else(|| lost("the peer showed no key"))
}

/// Where other devices might reach a socket of this one.
pub fn addresses_of(bound: SocketAddr) -> Vec<SocketAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let ips = interfaces.filter(|interface| !interface.is_loopback() && !interface.is_link_local()).map(|it| it.ip());
    let mut addresses: Vec<SocketAddr> =
        ips.filter(|ip| ip.is_ipv4() || bound.is_ipv6()).map(|ip| (ip, bound.port()).into()).collect();
    addresses.sort();
    addresses
}
