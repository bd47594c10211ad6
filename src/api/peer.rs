//! Who is at the other end of a connection on loopback. The token doesn't tell: a program may have read it.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::connect_info::Connected;
use axum::serve::IncomingStream;
use tokio::net::TcpListener;
use tokio::sync::OnceCell;

use super::is_the_user;
use crate::actors::Host;
use crate::home::unblock;
use crate::model::access::Caller;
use crate::platform::loopback_peer;

#[derive(Clone)]
pub struct Peer {
    address: SocketAddr,
    caller: Arc<OnceCell<Option<Caller>>>,
}

impl Connected<IncomingStream<'_, TcpListener>> for Peer {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        _ = stream.io().set_nodelay(true);
        Self { address: *stream.remote_addr(), caller: Arc::default() }
    }
}

impl Peer {
    /// `None` for another user of the machine.
    pub async fn caller(&self, host: &Host) -> Option<Caller> {
        let (local, address) = (host.web, self.address);
        let look = || unblock(move || loopback_peer(local, address));
        let identify = async || {
            let Some(peer) = look().await else { return Some(Caller::Person) };
            // Nobody holds a socket that was closed before the search, or during it.
            let is_hosted =
                peer.inode == 0 || host.is_a_programs_socket(peer.inode).await || look().await != Some(peer);
            is_the_user(peer.uid).then_some(if is_hosted { Caller::Program } else { Caller::Person })
        };
        *self.caller.get_or_init(identify).await
    }
}
