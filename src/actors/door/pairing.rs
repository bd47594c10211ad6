//! Giving out a one-time code and using one, for a device and for a contact alike.

use std::net::SocketAddr;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::timeout;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::BroadcastStream;

use super::Visit;
use crate::actors::node::{Browse, NewInvite, NodeActor};
use crate::locale::Result;
use crate::model::id::DeviceId;
use crate::model::invite::{Code, Occasion};
use crate::model::reply::Invitation;
use crate::net::pairing::Paired;
use crate::phrase;

const SEARCH_TIMEOUT: Duration = Duration::from_secs(8);
const PAIRING_TIMEOUT: Duration = Duration::from_secs(15);

pub struct Pairing {
    pub occasion: Occasion,
    pub code: Code,
    /// Without one, the inviter is looked for on the local network.
    pub address: Option<SocketAddr>,
}

impl Visit {
    /// `name` is the person's own for whoever uses the code.
    pub(super) async fn invite(&self, occasion: Occasion, name: Option<String>) -> Result<Invitation> {
        let host = &self.host;
        host.check_not_removed()?;
        Ok(Invitation {
            code: host.send::<NodeActor, _, _>((), NewInvite(occasion, name)).await?.to_string(),
            valid_seconds: host.config.node.invite_valid.as_secs(),
            addresses: host.network.addresses(),
            mdns: host.config.node.mdns,
        })
    }

    pub(super) async fn pair<T: DeserializeOwned>(
        &self,
        Pairing { occasion, code, address }: Pairing,
        vet: impl FnOnce(DeviceId) -> Result<()>,
        said: impl Serialize,
    ) -> Result<Paired<T>> {
        self.host.check_not_removed()?;
        let addresses = match address {
            Some(address) => vec![address],
            None => self.search(code).await?,
        };
        let pairing = timeout(PAIRING_TIMEOUT, self.host.network.pair((occasion, code), &addresses, vet, said));
        pairing.await.map_err(|error| phrase!("link-lost", detail = error))?
    }

    async fn search(&self, code: Code) -> Result<Vec<SocketAddr>> {
        let host = &self.host;
        if code.is_from(host.me) {
            return Err(phrase!("join-self"));
        }
        if !host.config.node.mdns {
            return Err(phrase!("needs-address"));
        }
        let sightings = BroadcastStream::new(host.send::<NodeActor, _, _>((), Browse).await?);
        let mut inviters = sightings.filter_map(|sighting| sighting.ok().filter(|it| code.is_from(it.device)));
        let found = timeout(SEARCH_TIMEOUT, inviters.next()).await.ok().flatten();
        found.map(|inviter| inviter.addresses).ok_or_else(|| phrase!("inviter-not-found"))
    }
}
