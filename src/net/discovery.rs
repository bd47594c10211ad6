//! Multicast DNS. What it finds is a hint at an address, never proof of who is there.

use std::net::SocketAddr;

use futures_util::{Stream, stream};
use mdns_sd::{IfKind, ResolvedService, ServiceDaemon, ServiceEvent, ServiceInfo};

use crate::locale::{Fault, Result};
use crate::model::id::DeviceId;
use crate::phrase;

const SERVICE: &str = "_banz._udp.local.";
const ID_PROPERTY: &str = "id";

/// Announces this device until it is dropped.
pub struct Discovery {
    daemon: ServiceDaemon,
    instance: String,
}

#[derive(Clone)]
pub struct Sighting {
    pub device: DeviceId,
    pub addresses: Vec<SocketAddr>,
}

impl Discovery {
    pub fn start(me: DeviceId, listening: SocketAddr) -> Result<Self> {
        let daemon = ServiceDaemon::new()?;
        if !listening.ip().is_unspecified() {
            daemon.disable_interface(IfKind::All)?;
            daemon.enable_interface(IfKind::Addr(listening.ip()))?;
        } else if listening.is_ipv4() {
            daemon.disable_interface(IfKind::IPv6)?;
        }
        // Not the device's name: that is nobody else's business.
        let (id, label) = (me.to_string(), format!("banz-{}", &me.to_string()[..16]));
        let service = ServiceInfo::new(
            SERVICE,
            &label,
            &format!("{label}.local."),
            (),
            listening.port(),
            &[(ID_PROPERTY, id)][..],
        )?;
        let instance = service.get_fullname().to_owned();
        daemon.register(service.enable_addr_auto())?;
        Ok(Self { daemon, instance })
    }

    /// Asks the network anew, and replaces any earlier stream. It also ends if it isn't read.
    pub fn browse(&self) -> Result<impl Stream<Item = Sighting> + use<>> {
        Ok(stream::unfold(self.daemon.browse(SERVICE)?, async |events| {
            loop {
                if let ServiceEvent::ServiceResolved(service) = events.recv_async().await.ok()?
                    && let Some(sighting) = sighting(&service)
                {
                    return Some((sighting, events));
                }
            }
        }))
    }
}

impl Drop for Discovery {
    fn drop(&mut self) {
        _ = self.daemon.unregister(&self.instance);
        _ = self.daemon.shutdown();
    }
}

fn sighting(service: &ResolvedService) -> Option<Sighting> {
    const ADDRESSES_MAX: usize = 16;
    let addresses = service.addresses.iter().take(ADDRESSES_MAX).map(|ip| (ip.to_ip_addr(), service.port).into());
    Some(Sighting { device: service.get_property_val_str(ID_PROPERTY)?.parse().ok()?, addresses: addresses.collect() })
}

impl From<mdns_sd::Error> for Fault {
    fn from(error: mdns_sd::Error) -> Self {
        phrase!("mdns-failed", detail = error)
    }
}
