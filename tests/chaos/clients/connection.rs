//! A client of a node's Unix socket, which unlike the command line chooses its keys.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use serde_json::{Value, json};
use uuid::Uuid;

use crate::device::Device;
use crate::dice::Dice;
use crate::history::Exchange;
use crate::world::World;

/// After this long a client hangs up, as a person would.
const WAIT: Duration = Duration::from_secs(4);
const WAIT_FOR_MOVE: Duration = Duration::from_secs(15);
const TRIES: usize = 3;

pub struct Connection {
    socket: BufReader<UnixStream>,
    /// Of a frame that a timeout has cut in two.
    line: Vec<u8>,
}

impl Connection {
    pub fn open(device: &Device, wait: Duration) -> io::Result<Self> {
        let socket = UnixStream::connect(device.machine.path(".banz/node.sock"))?;
        socket.set_read_timeout(Some(wait))?;
        Ok(Self { socket: BufReader::new(socket), line: Vec::new() })
    }

    pub fn send(&mut self, key: Uuid, method: &str, params: &Value) -> io::Result<()> {
        let frame = json!({"id": key, "method": method, "params": params});
        self.socket.get_mut().write_all(format!("{frame}\n").as_bytes())
    }

    pub fn receive(&mut self) -> io::Result<Value> {
        self.socket.read_until(b'\n', &mut self.line)?;
        match std::mem::take(&mut self.line) {
            line if line.ends_with(b"\n") => Ok(serde_json::from_slice(&line).unwrap()),
            _ => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}

impl Device {
    /// Once, and off the record.
    pub fn ask(&self, method: &str, params: Value) -> Result<Value, String> {
        self.call(Uuid::new_v4(), method, &params)
    }

    fn call(&self, key: Uuid, method: &str, params: &Value) -> Result<Value, String> {
        let wait = if ["session_move", "node_migrate"].contains(&method) { WAIT_FOR_MOVE } else { WAIT };
        let exchange = || {
            let mut connection = Connection::open(self, wait)?;
            connection.send(key, method, params).and_then(|()| connection.receive())
        };
        let mut frame = exchange().map_err(|error| format!("{}: {}", self.name(), error.kind()))?;
        match frame["error"]["code"].as_str() {
            Some(code) => Err(format!("{}: {code}", self.name())),
            None => Ok(frame["result"].take()),
        }
    }
}

pub struct Client<'a> {
    pub world: &'a World,
    pub dice: Dice,
}

impl Client<'_> {
    pub fn fork(&mut self) -> Self {
        Self { world: self.world, dice: self.dice.fork() }
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Option<Value> {
        self.dice.pick(self.world.members()).ask(method, params).ok()
    }

    pub fn request(&mut self, method: &'static str, word: &str, params: Value) -> Option<Value> {
        self.request_through(self.world.members(), method, word, params)
    }

    /// Tries again with the same key after a failure, and now and then after a success, as if its reply were lost.
    pub fn request_through(
        &mut self,
        devices: &[Device],
        method: &'static str,
        word: &str,
        params: Value,
    ) -> Option<Value> {
        let (key, at) = (Uuid::new_v4(), self.world.millis());
        let mut exchange = Exchange { at, method, params, word: word.into(), ..Exchange::default() };
        for _ in 0..TRIES {
            match self.dice.pick(devices).call(key, method, &exchange.params) {
                Ok(reply) => _ = exchange.reply.get_or_insert(reply),
                Err(failure) => exchange.failures.push(failure),
            }
            if exchange.reply.is_some() && !self.dice.one_in(5) {
                break;
            }
            std::thread::sleep(self.dice.millis_below(200));
        }
        self.world.history().exchanges.push(exchange.clone());
        exchange.reply
    }
}
