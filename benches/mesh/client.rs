//! A client of a node's socket.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use serde_json::{Value, json};

use crate::support::Machine;

pub struct Client(BufReader<UnixStream>);

impl Client {
    pub fn of(machine: &Machine) -> Self {
        Self::if_running(machine).unwrap()
    }

    pub fn if_running(machine: &Machine) -> Option<Self> {
        UnixStream::connect(machine.path(".banz/node.sock")).ok().map(|stream| Self(BufReader::new(stream)))
    }

    pub fn send(&mut self, method: &str, params: Value) {
        let frame = json!({"id": uuid::Uuid::new_v4(), "method": method, "params": params});
        self.0.get_mut().write_all(format!("{frame}\n").as_bytes()).unwrap();
    }

    pub fn receive_line(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line
    }

    pub fn receive(&mut self) -> Value {
        self.receive_line().parse().unwrap()
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let mut frame = self.receive();
        assert!(frame["error"].is_null(), "{method}: {frame}");
        frame["result"].take()
    }
}
