//! The API: the same requests over a Unix socket, a WebSocket and HTTP, which also serves the
//! workbench. `docs/api.md` describes it.
//!
//! Invariant: this only establishes who is calling. What they may do is decided behind the door.

mod conversation;
pub mod frames;
mod http;
mod https;
mod page;
mod peer;
mod socket;
#[cfg(test)]
mod typescript;

use futures_util::future::OptionFuture;
use tokio::net::TcpListener;
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::actors::{Host, News, Settings};
use crate::home::Home;
use crate::home::config::Config;
use crate::locale::Result;
use crate::phrase;
use crate::platform::{ignore_hangup, raise_open_files_limit};

/// Room for the longest message, however it is escaped. A longer frame ends the connection.
const FRAME_BYTES_MAX: usize = 32 << 20;

/// Runs a node until it is told to stop. `ready` is called once it takes requests.
pub async fn run_node(home: Home, config: Config, news: News, ready: impl AsyncFnOnce(&Host)) -> Result<()> {
    let _lock = home.lock()?;
    let io_fault = |error: std::io::Error| phrase!("io-error", detail = error);
    let watch = |kind| signal(kind).map_err(io_fault);
    let (mut terminate, mut interrupt) = (watch(SignalKind::terminate())?, watch(SignalKind::interrupt())?);
    let mut hangup = (!ignore_hangup()).then(|| watch(SignalKind::hangup())).transpose()?;
    raise_open_files_limit();
    let socket = socket::Listener::bind(&home)?;
    let (web, listener) = home.bind_tcp("web", config.node.web.0)?;
    let listener = TcpListener::from_std(listener).map_err(io_fault)?;
    let host = Host::boot(Settings { token: home.token()?, home, config, news, web }).await?;
    tracing::info!(id = ?host.me, version = env!("CARGO_PKG_VERSION"), "started");
    ready(&host).await;

    let outcome = tokio::select! {
        outcome = host.stop_wanted() => outcome,
        never = socket.serve(&host) => match never {},
        never = http::serve(listener, host.clone()) => match never {},
        never = https::serve(host.clone()) => match never {},
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
        Some(_) = OptionFuture::from(hangup.as_mut().map(Signal::recv)) => Ok(()),
    };
    host.stop().await;
    tracing::info!("stopped");
    outcome
}

/// Root could become the user anyway.
fn is_the_user(uid: u32) -> bool {
    [0, rustix::process::geteuid().as_raw()].contains(&uid)
}
