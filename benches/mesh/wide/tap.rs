//! Times the requests that commands send, by standing between them and their node.

use std::io::{BufRead, BufReader, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use serde_json::Value;

use crate::support::{Machine, text};

pub struct Tap {
    socket: PathBuf,
    /// Each request's method, and the milliseconds until its first answer.
    pub heard: Receiver<(String, f64)>,
}

impl Tap {
    pub fn on(machine: &Machine) -> Self {
        let (socket, (times, heard)) = (machine.path(".banz/node.sock"), channel());
        let real = socket.with_extension("real");
        std::fs::rename(&socket, &real).unwrap();
        let listener = UnixListener::bind(&socket).unwrap();
        std::thread::spawn(move || {
            listener
                .incoming()
                .for_each(|client| join(client.unwrap(), UnixStream::connect(&real).unwrap(), times.clone()))
        });
        Self { socket, heard }
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        std::fs::rename(self.socket.with_extension("real"), &self.socket).unwrap();
    }
}

fn join(client: UnixStream, node: UnixStream, times: Sender<(String, f64)>) {
    let (asked, awaited) = channel();
    pass_on(&client, &node, move |line| {
        _ = asked.send((text(&line.parse::<Value>().unwrap()["method"]), Instant::now()))
    });
    pass_on(&node, &client, move |_| {
        _ = awaited.try_recv().map(|(method, began)| times.send((method, began.elapsed().as_secs_f64() * 1e3)));
    });
}

fn pass_on(from: &UnixStream, to: &UnixStream, see: impl Fn(&str) + Send + 'static) {
    let [from, mut to] = [from, to].map(|stream| stream.try_clone().unwrap());
    std::thread::spawn(move || {
        let mut lines = BufReader::new(from).lines().map_while(Result::ok).inspect(|line| see(line));
        _ = lines.try_for_each(|line| to.write_all((line + "\n").as_bytes()));
        to.shutdown(Shutdown::Both)
    });
}
