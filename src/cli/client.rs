//! A blocking client of the node's Unix socket.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, Result};
use crate::api::frames::{ClientFrame, NodeFrame};
use crate::home::Home;
use crate::locale::Language;
use crate::model::id::RequestId;
use crate::model::line::Update;
use crate::model::request::{Method, SessionFollow};
use crate::phrase;

pub struct Client {
    stream: BufReader<UnixStream>,
    language: Language,
}

impl Client {
    pub fn connect(home: &Home, language: Language) -> Result<Self> {
        let stream = UnixStream::connect(home.socket()).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => phrase!("no-node", home = home.path().display()),
            _ => phrase!("bad-socket", path = home.socket().display(), detail = error),
        })?;
        Ok(Self { stream: BufReader::with_capacity(64 << 10, stream), language })
    }

    pub fn call<M: Method>(&mut self, request: &M) -> Result<M::Reply> {
        self.send(M::NAME, request)?;
        parse(self.receive()?.result.as_deref().map_or("", |json| json.get()))
    }

    /// Ends with the first error.
    pub fn follow(mut self, follow: &SessionFollow) -> Result<impl Iterator<Item = Result<Vec<Update>>> + use<>> {
        self.send(SessionFollow::NAME, follow)?;
        Ok(std::iter::repeat_with(move || Ok(self.receive()?.updates.unwrap_or_default())))
    }

    /// Returns when the node hangs up, which it does last of all.
    pub fn wait_for_exit(mut self) {
        _ = std::io::copy(&mut self.stream, &mut std::io::sink());
    }

    fn send(&mut self, method: &str, params: &impl Serialize) -> Result {
        let params = serde_json::value::to_raw_value(params).expect("requests are plain data");
        let id = RequestId(uuid::Uuid::new_v4());
        let frame = ClientFrame {
            id,
            method: method.into(),
            params: Some(&params),
            language: self.language,
            unattended: false,
        };
        let line = serde_json::to_string(&frame).expect("frames are plain data") + "\n";
        self.stream.get_mut().write_all(line.as_bytes()).map_err(|_| phrase!("node-gone").into())
    }

    fn receive(&mut self) -> Result<NodeFrame> {
        let mut line = String::new();
        if self.stream.read_line(&mut line).is_err() || !line.ends_with('\n') {
            return Err(phrase!("node-gone").into());
        }
        let mut frame: NodeFrame = parse(&line)?;
        frame.error.take().map_or(Ok(frame), |failure| Err(Error::FromNode(failure)))
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| phrase!("bad-reply", detail = error).into())
}
