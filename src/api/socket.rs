//! The Unix socket, which the command line uses.

use std::convert::Infallible;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use tokio::net::{UnixListener, UnixStream};
use tokio_stream::StreamExt;
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

use super::conversation::converse;
use super::{FRAME_BYTES_MAX, is_the_user};
use crate::actors::Host;
use crate::home::{Home, file_fault};
use crate::locale::Result;
use crate::model::access::Caller;
use crate::phrase;

pub struct Listener {
    listener: UnixListener,
    path: PathBuf,
}

impl Listener {
    /// The caller holds the home's lock, so a socket that is already there is a dead node's.
    pub fn bind(home: &Home) -> Result<Self> {
        let path = home.socket();
        _ = std::fs::remove_file(&path);
        let listener =
            UnixListener::bind(&path).map_err(|error| phrase!("bad-socket", path = path.display(), detail = error))?;
        std::fs::set_permissions(&path, Permissions::from_mode(0o600)).map_err(file_fault(&path))?;
        Ok(Self { listener, path })
    }

    pub async fn serve(&self, host: &Host) -> Infallible {
        loop {
            match self.listener.accept().await {
                Ok((stream, _)) => _ = actix::spawn(attend(host.clone(), stream)),
                Err(error) => {
                    tracing::warn!("cannot accept a client: {error}");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}

async fn attend(host: Host, stream: UnixStream) {
    let Some(peer) = stream.peer_cred().ok().filter(|peer| is_the_user(peer.uid())) else { return };
    let hosted = host.descends_from_a_program(peer.pid().map(i32::cast_unsigned)).await;
    let (input, output) = stream.into_split();
    let input = FramedRead::new(input, LinesCodec::new_with_max_length(FRAME_BYTES_MAX)).map_while(Result::ok);
    let caller = if hosted { Caller::Program } else { Caller::Person };
    converse(host, caller, input, FramedWrite::new(output, LinesCodec::new())).await;
}
