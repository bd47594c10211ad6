//! Two ways to a program's first token: the least that its protocol takes, and banz's API.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Machine, Program, text};

pub const TOKEN: &str = "FIRST-TOKEN";

/// JSON, a line at a time.
struct Wire {
    output: Box<dyn Write>,
    input: BufReader<Box<dyn Read>>,
}

impl Wire {
    fn send(&mut self, frame: Value) {
        self.output.write_all(format!("{frame}\n").as_bytes()).unwrap();
    }

    fn until(&mut self, part: &str) -> String {
        let mut lines = self.input.by_ref().lines().map(Result::unwrap);
        lines.find(|line| line.contains(part)).unwrap_or_else(|| panic!("it ended before {part}"))
    }

    fn request(&mut self, method: &str, params: Value) -> String {
        let id = uuid::Uuid::new_v4().to_string();
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        id
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.request(method, params);
        self.until(&id).parse::<Value>().unwrap()["result"].take()
    }
}

pub struct Direct {
    program: Program,
    child: Child,
    wire: Wire,
    session: Value,
}

impl Direct {
    /// Returns at the first token.
    pub fn open(program: Program, desk: &Machine) -> Self {
        let arguments = match program {
            Program::Claude => {
                "-p --input-format stream-json --output-format stream-json --verbose --include-partial-messages"
            }
            Program::Codex => "app-server",
            Program::Dsh => "--profile acp",
            Program::Kimi => "acp",
        };
        let (mut command, folder) = (Command::new(program.name()), desk.path("project"));
        command.args(arguments.split(' ')).env_clear().envs(desk.env.clone()).current_dir(&folder);
        command.env("DSH_HOME", desk.path(".dsh")).env("KIMI_CODE_NO_AUTO_UPDATE", "1");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let input: Box<dyn Read> = Box::new(child.stdout.take().unwrap());
        let mut wire = Wire { output: Box::new(child.stdin.take().unwrap()), input: BufReader::new(input) };
        let session = match program {
            Program::Claude => Value::Null,
            Program::Codex => {
                wire.call("initialize", json!({"clientInfo": {"name": "bench", "version": "0"}}));
                wire.send(json!({"method": "initialized"}));
                wire.call("thread/start", json!({"cwd": folder}))["thread"]["id"].take()
            }
            Program::Dsh | Program::Kimi => {
                wire.call("initialize", json!({"protocolVersion": 1, "clientCapabilities": {}}));
                wire.call("session/new", json!({"cwd": folder, "mcpServers": []}))["sessionId"].take()
            }
        };
        let mut direct = Self { program, child, wire, session };
        direct.prompt();
        direct
    }

    pub fn prompt(&mut self) {
        let (session, blocks) = (&self.session, json!([{"type": "text", "text": "go"}]));
        match self.program {
            Program::Claude => self.wire.send(json!({"type": "user", "message": {"role": "user", "content": blocks}})),
            Program::Codex => drop(self.wire.request("turn/start", json!({"threadId": session, "input": blocks}))),
            _ => drop(self.wire.request("session/prompt", json!({"sessionId": session, "prompt": blocks}))),
        }
        self.wire.until(TOKEN);
    }

    pub fn finish_turn(&mut self) {
        self.wire.until(match self.program {
            Program::Claude => r#""type":"result""#,
            Program::Codex => "turn/completed",
            Program::Dsh | Program::Kimi => "stopReason",
        });
    }
}

/// Each ends when its input does.
impl Drop for Direct {
    fn drop(&mut self) {
        self.wire.output = Box::new(std::io::sink());
        _ = std::io::copy(&mut self.wire.input, &mut std::io::sink());
        _ = self.child.wait();
    }
}

pub struct Hosted {
    wire: Wire,
    pub session: String,
}

impl Hosted {
    /// Returns at the first token.
    pub fn open(desk: &Machine) -> Self {
        let socket = UnixStream::connect(desk.path(".banz/node.sock")).unwrap();
        let input: Box<dyn Read> = Box::new(socket.try_clone().unwrap());
        let mut hosted =
            Self { wire: Wire { output: Box::new(socket), input: BufReader::new(input) }, session: "".into() };
        hosted.request("session_new", json!({"agent": "dev", "text": "go"}));
        hosted.session = text(&hosted.wire.until("result").parse::<Value>().unwrap()["result"]["id"]);
        hosted.request("session_follow", json!({"session": hosted.session}));
        hosted.wire.until(TOKEN);
        hosted
    }

    pub fn prompt(&mut self) {
        self.request("session_send", json!({"session": self.session, "text": "go"}));
        self.wire.until(TOKEN);
    }

    pub fn finish_turn(&mut self) {
        self.wire.until(r#""state":"idle""#);
    }

    fn request(&mut self, method: &str, params: Value) {
        self.wire.send(json!({"id": uuid::Uuid::new_v4(), "method": method, "params": params}));
    }
}
