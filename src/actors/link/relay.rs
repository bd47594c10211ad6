//! A server passes streams between devices that can both reach it, and not each other.
//!
//! Logs need none of this, since every member passes those on.

use std::collections::BTreeSet;
use std::convert::Infallible;

use crate::actors::Host;
use crate::locale::Result;
use crate::model::id::DeviceId;
use crate::net::wire::Purpose;
use crate::net::{Channel, Peer};
use crate::phrase;

/// Keeps track of whom the peer can reach for us.
pub async fn hear_neighbours(host: &Host, peer: &Peer) -> Result<Infallible> {
    let mut channel = peer.open(&Purpose::Neighbours).await?;
    while let Ok(neighbours) = channel.receive().await {
        host.presence.send_modify(|lines| lines.set_neighbours(peer, neighbours));
    }
    // It isn't a server. If the connection has ended instead, sync says so.
    std::future::pending().await
}

/// The other end of [`hear_neighbours`].
pub async fn tell_neighbours(host: &Host, mut channel: Channel) -> Result<()> {
    let (mut lines, mut told) = (host.presence.subscribe(), BTreeSet::new());
    while host.is_server()? {
        let neighbours = lines.borrow_and_update().connected();
        if neighbours != told {
            channel.send(&neighbours).await?;
            told = neighbours;
        }
        _ = lines.changed().await;
    }
    Ok(())
}

pub async fn pass_on(host: &Host, mut channel: Channel, to: DeviceId) -> Result<()> {
    let line = host.presence.borrow().direct(to);
    match line {
        Some(peer) if host.is_server()? => channel.splice(peer.open_bare().await?).await,
        _ => {
            channel
                .send(&host.causal(Result::<()>::Err(phrase!("device-offline", device = host.device_name(to))))?)
                .await
        }
    }
}
