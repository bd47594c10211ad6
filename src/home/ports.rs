//! Port 0 means a free port, and the same one next time, so that peers and bookmarks keep working.

use std::io;
use std::net::{SocketAddr, TcpListener};

use super::{Home, replace_file};
use crate::locale::Result;
use crate::phrase;

impl Home {
    /// The listener doesn't block.
    pub fn bind_tcp(&self, name: &str, wanted: SocketAddr) -> Result<(SocketAddr, TcpListener)> {
        self.bind(name, wanted, |address| {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?, listener))
        })
    }

    /// `name` is the setting that `wanted` came from. `bind` gives the socket and its address.
    pub fn bind<T>(
        &self,
        name: &str,
        wanted: SocketAddr,
        bind: impl Fn(SocketAddr) -> io::Result<(SocketAddr, T)>,
    ) -> Result<(SocketAddr, T)> {
        let file = format!("{name}.port");
        let last = self.read(&file)?.and_then(|text| str::from_utf8(&text).ok()?.parse().ok());
        let again = last.filter(|_| wanted.port() == 0).and_then(|port| bind(SocketAddr::new(wanted.ip(), port)).ok());
        let bound = again.map_or_else(|| bind(wanted), Ok);
        let (address, socket) =
            bound.map_err(|error| phrase!("cannot-listen", address = wanted, setting = name, detail = error))?;
        if last != Some(address.port()) {
            replace_file(&self.0.join(file), address.port().to_string().as_bytes())?;
        }
        Ok((address, socket))
    }
}
