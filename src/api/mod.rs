//! The API: the same requests over a Unix socket, a WebSocket and plain HTTP. `docs/api.md`
//! describes it.
//!
//! Invariant: this only establishes who is calling. What they may do is decided behind the door.

mod conversation;
pub mod frames;
mod http;
mod socket;

use std::net::TcpListener;

use tokio::signal::unix::{SignalKind, signal};

use crate::actors::{Host, News, Settings};
use crate::home::Home;
use crate::home::config::Config;
use crate::locale::Result;
use crate::phrase;

/// Room for the longest message, however it is escaped. A longer frame ends the connection.
const FRAME_BYTES_MAX: usize = 32 << 20;

/// Runs a node until it is told to stop. `ready` is called once it takes requests.
pub async fn run_node(home: Home, config: Config, news: News, ready: impl AsyncFnOnce(&Host)) -> Result<()> {
    let _lock = home.lock()?;
    let watch = |kind| signal(kind).map_err(|error| phrase!("io-error", detail = error));
    let (mut terminate, mut interrupt) = (watch(SignalKind::terminate())?, watch(SignalKind::interrupt())?);
    let socket = socket::Listener::bind(&home)?;
    let (web, listener) = home.bind("web", config.node.web.0, |address| {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok((listener.local_addr()?, tokio::net::TcpListener::from_std(listener)?))
    })?;
    let host = Host::boot(Settings { token: home.token()?, home, config, news, web }).await?;
    tracing::info!(id = ?host.me, version = env!("CARGO_PKG_VERSION"), "started");
    ready(&host).await;

    let outcome = tokio::select! {
        outcome = host.stop_wanted() => outcome,
        never = socket.serve(&host) => match never {},
        never = http::serve(listener, host.clone()) => match never {},
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    };
    host.stop().await;
    tracing::info!("stopped");
    outcome
}
