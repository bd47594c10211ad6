//! In place of Claude Code, which can't be made to stamp its messages or to flood.

use std::io::{BufWriter, Stdin, Stdout, Write};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::turn::Turn;

const PACE: Duration = Duration::from_millis(10);
/// Of a model that writes fast, were each of its tokens a message.
const STREAM_PACE: Duration = Duration::from_millis(20);

pub fn nanoseconds() -> u128 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos()
}

pub fn text(number: u128) -> String {
    format!("<{number}>{}", " The quick brown fox jumps over the lazy dog.".repeat(4))
}

/// A prompt begins with a verb and a number. `paced` messages hold the time, and those of `approve` how long an
/// approval took. The number of `work` is the seed of a [`Turn`].
pub fn run() {
    let mut pipes = Pipes(std::io::stdin(), BufWriter::new(std::io::stdout()));
    while let Some(frame) = pipes.receive() {
        if frame["type"] != "user" {
            let response = json!({"subtype": "success", "request_id": frame["request_id"]});
            pipes.send(json!({"type": "control_response", "response": response}));
            continue;
        }
        let blocks = frame["message"]["content"].as_array().into_iter().flatten();
        let mut words = blocks.filter_map(|block| block["text"].as_str()).next_back().unwrap_or_default().split(' ');
        let (verb, number) = (words.next(), words.next().and_then(|word| word.parse().ok()).unwrap_or(1));
        let mut result = json!({"type": "result"});
        match verb.unwrap_or_default() {
            "work" => result["model_usage_since_last_result"] = pipes.work(&Turn::new(number)),
            verb @ ("paced" | "stream" | "approve") => (0..number).for_each(|_| pipes.stamp(verb)),
            "flood" => (0..number).for_each(|index| pipes.say(&text(index.into()))),
            _ => pipes.say("Done."),
        }
        pipes.send(result);
    }
}

struct Pipes(Stdin, BufWriter<Stdout>);

impl Pipes {
    fn receive(&mut self) -> Option<Value> {
        let mut line = String::new();
        self.1.flush().and_then(|()| self.0.read_line(&mut line)).ok().and_then(|_| line.parse().ok())
    }

    fn send(&mut self, frame: Value) {
        writeln!(self.1, "{frame}").unwrap();
    }

    fn block(&mut self, role: &str, block: Value) {
        self.send(json!({"type": role, "message": {"content": [block]}}));
    }

    fn say(&mut self, text: &str) {
        self.block("assistant", json!({"type": "text", "text": text}));
    }

    fn ask(&mut self, command: &str) {
        let request = json!({"subtype": "can_use_tool", "tool_name": "Bash", "input": {"command": command}});
        self.send(json!({"type": "control_request", "request_id": nanoseconds().to_string(), "request": request}));
        self.receive();
    }

    fn stamp(&mut self, verb: &str) {
        std::thread::sleep(if verb == "stream" { STREAM_PACE } else { PACE });
        let began = nanoseconds();
        if verb == "approve" {
            self.ask("true");
        }
        self.say(&text(if verb == "approve" { nanoseconds() - began } else { began }));
        self.1.flush().unwrap();
    }

    /// Gives what it spent.
    fn work(&mut self, turn: &Turn) -> Value {
        let conversation = uuid::Uuid::from_u128(std::process::id().into());
        self.send(json!({"type": "system", "subtype": "init", "session_id": conversation, "model": "stand-in"}));
        for step in &turn.steps {
            let id = format!("toolu_{}", &uuid::Uuid::new_v4().simple().to_string()[..24]);
            self.say(step.remark);
            self.block(
                "assistant",
                json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": step.command}}),
            );
            self.block("user", json!({"type": "tool_result", "tool_use_id": id, "content": step.output}));
        }
        self.ask(turn.asked);
        self.block("assistant", json!({"type": "thinking", "thinking": turn.thought}));
        self.say(turn.reply);
        json!({"stand-in": {"inputTokens": turn.text_bytes(), "outputTokens": turn.text_bytes() / 8}})
    }
}
